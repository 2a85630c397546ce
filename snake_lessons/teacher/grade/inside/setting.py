"""Gives a submission what a kernel would: the real kit, its own files, and a namespace."""

import base64
import builtins
import functools
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import snake_lessons
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.cells import KERNEL_NAMES
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.verdict import Verdict
from snake_lessons.notebook.session import Session
from snake_lessons.teacher.grade.messages import Work


def new_namespace(
    catalogue: Catalogue, work: Work, judge: Callable[[Exercise, dict[str, Any]], Verdict]
) -> dict[str, Any]:
    """Give a submission what a kernel would: the kit, its files, and names. Checks call `judge`."""
    folder = Path.cwd()
    for name, content in work.files.items():
        with suppress(OSError, ValueError):  # this system may not allow the name
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(base64.b64decode(content))
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True

    def lend(name: str) -> Callable[..., Any]:
        # At home this may have been their own function, which was free to return the board too.
        model = catalogue.model(name)
        may_be_theirs = name in work.brought or not work.ran_in_order
        works_in_place = getattr(model, "__annotations__", {}).get("return") == "None"
        return _returning_its_list(model) if may_be_theirs and works_in_place else model

    Session.current = Session(catalogue, folder, screen=None, judge=judge)
    Session.current.saved_code.lend = lend
    vars(builtins).update(KERNEL_NAMES, exit=sys.exit, quit=sys.exit)
    for name in [name for name in sys.modules if name == "json" or name.startswith("json.")]:
        del sys.modules[name]  # a submission gets its own, and so cannot change the replies
    sys.modules["__main__"] = main = ModuleType("__main__")
    if not work.ran_in_order:  # its set-up cell may have been run, and then deleted
        own = catalogue.lessons[work.lesson]
        earlier = [name for name in catalogue.before(own[0]) if name not in own]
        vars(main).update({name: getattr(snake_lessons, name) for name in snake_lessons.__all__})
        vars(main).update({name: lend(name) for name in earlier}, random=random)
    random.seed(0)
    return vars(main)


def _returning_its_list(model: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(model)
    def lent(*arguments: Any, **options: Any) -> Any:
        model(*arguments, **options)
        return arguments[0] if arguments and isinstance(arguments[0], list) else None

    vars(lent)["is_lenient"] = True
    return lent


def is_lenient(function: object) -> bool:
    """Is this a substitute that returns its list, where the kit's own returns nothing?"""
    return isinstance(function, FunctionType) and "is_lenient" in vars(function)


def keep_the_kit() -> Callable[[], None]:
    """Note the kit's names and the built-ins, and give a function that puts them back."""
    names = [name for name in sys.modules if name.startswith(("snake_lessons", "builtins"))]
    kept = [(vars(sys.modules[name]), dict(vars(sys.modules[name]))) for name in names]

    def restore() -> None:
        for now, then in kept:
            now.update(then)

    return restore
