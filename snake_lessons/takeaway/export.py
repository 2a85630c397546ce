"""Writes the game's file from a student's saved functions, borrowing any that are missing."""

import builtins
import hashlib
import inspect
import os
import re
import textwrap
from functools import partial
from pathlib import Path
from typing import Any

from PIL import ImageColor

from snake_lessons import reference
from snake_lessons.checking.guard import guarded
from snake_lessons.checking.runner import judge_answer
from snake_lessons.checking.source import SAVED_CODE, remember_source
from snake_lessons.colours import rgb
from snake_lessons.errors import UserError
from snake_lessons.exercises import EXERCISES
from snake_lessons.student.session import session
from snake_lessons.takeaway import terminal
from snake_lessons.takeaway.merging import Merger, NeedsMore, Statement, statements_of
from snake_lessons.workspace.storage import read_text, unused_name, write_whole

FILE_NAME = "my_snake.py"
FORMAT = 1
BORROWED = "# Borrowed from the kit."
_STAMP = re.compile(r"# Made by snake-lessons export \(format (\d+), checksum (\w+)\)\.\n")
_OPENING = '''\
"""Snake, for a terminal. Play it with: python3 my_snake.py (on Windows: py my_snake.py)

It needs only Python 3.11 or newer. It is yours to change, and to give away.
"""
'''
_CONSTANTS = """\
EMPTY = 0
WALL = 1
HEAD = 2
FOOD = 1000
Board = list[list[int]]
Position = tuple[int, int]
Block = dict"""
_TERMINAL = re.search(r"^# ---- .*", inspect.getsource(terminal), re.MULTILINE | re.DOTALL)[0]  # type: ignore[index]
_USED_BY_THE_TERMINAL = [name for name in EXERCISES if name in vars(terminal)]


def _saved_programs(folder: Path, news: list[str]) -> dict[str, list[Statement]]:
    """Each function that the game needs: the student's statements, or none if it is borrowed."""
    session.move_to(folder)
    programs, waiting = {}, list(_USED_BY_THE_TERMINAL)
    while waiting:
        if (name := waiting.pop()) in programs:
            continue
        programs[name], brought = list[Statement](), session.saved_code.bring(name)
        if brought.function is not EXERCISES[name].model:
            try:
                programs[name] = list(statements_of(read_text(folder / SAVED_CODE / f"{name}.py")))
            except NeedsMore as error:
                news.append(
                    f"{name}: borrowed, because yours uses {error}, and plain Python has none."
                )
        elif "because" in brought.whose:
            news.append(f"{brought.whose}.")
        # The kit's version is kept ready, in case theirs has to give way to it.
        used = [other for each in [*programs[name], _the_kits(name)] for other in each.mentions]
        waiting += filter(EXERCISES.__contains__, used)
    return {name: programs[name] for name in EXERCISES if name in programs}


def _the_kits(name: str) -> Statement:
    return Statement((name,), f"{BORROWED}\n{inspect.getsource(EXERCISES[name].model).rstrip()}")


def _in_use(programs: dict[str, list[Statement]]) -> list[str]:
    needed = list(_USED_BY_THE_TERMINAL)
    for name in needed:
        used = {other for each in programs[name] or [_the_kits(name)] for other in each.mentions}
        needed += [other for other in programs if other in used and other not in needed]
    return [name for name in programs if name in needed]


def _rules(programs: dict[str, list[Statement]]) -> str:
    given = [*statements_of(_CONSTANTS), Statement(("random",), "import random")]
    terminals = [each for each in statements_of(_TERMINAL) if each.is_import]
    merger = Merger([*vars(builtins), *vars(terminal), *EXERCISES], [*given, *terminals])
    statements = [
        statement
        for name in _in_use(programs)
        for statement in merger.add(name, programs[name] or [_the_kits(name)])
    ]
    used = {name for each in statements for name in each.mentions}
    imports = [each for each in statements if each.is_import]
    imports += [each for each in terminals if each.names[0] in used]
    top = "\n".join(sorted({"import random", *(each.text for each in imports)}))
    definitions = "\n\n\n".join(each.text for each in statements if not each.is_import)
    return f"{top}\n\n{_CONSTANTS}\n\n\n# ---- The rules ----\n\n\n{definitions}\n"


def _tried(rules: str, names: list[str]) -> tuple[dict[str, Any], str | None]:
    """The joined functions, and the first of these that no longer passes among the others."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    if guarded(partial(exec, remember_source(f"<{hash(rules)}>", rules), namespace)).fault:
        return namespace, names[-1]
    failing = (n for n in names if judge_answer(EXERCISES[n], namespace).status != "passed")
    return namespace, next(failing, None)


def _colour_table(namespace: dict[str, Any]) -> str:
    theme = guarded(namespace["make_theme"]).result or reference.make_theme()
    names = sorted({*ImageColor.colormap, *(colour.lower() for colour in theme.values())})
    pairs = [
        f'"{name}":\0"#{bytes(min(part, 255) for part in rgb(name) or ()).hex()}",'
        for name in names
    ]
    lines = textwrap.fill(" ".join(pairs), 99, initial_indent="    ", subsequent_indent="    ")
    return "COLOURS = {\n" + lines.replace("\0", " ") + "\n}\n"


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


def _is_ours_to_replace(path: Path) -> bool:
    if not os.path.lexists(path):
        return True
    text = read_text(path)
    stamp = _STAMP.match(text)
    return bool(stamp and int(stamp[1]) <= FORMAT and stamp[2] == _checksum(text[stamp.end() :]))


def export(folder: Path, out: Path | None) -> list[str]:
    """Returns what to tell the student."""
    if not folder.is_dir():
        raise UserError(f"There is no folder {folder}. Say where your work is, with --folder.")
    out, news = (out or folder / FILE_NAME).absolute(), list[str]()
    programs = _saved_programs(folder, news)
    while True:
        rules, theirs = _rules(programs), [name for name in _in_use(programs) if programs[name]]
        namespace, failing = _tried(rules, theirs)
        if not failing:
            break
        programs[failing] = []
        news.append(f"{failing}: borrowed, because yours does not work together with the others.")
    text = "\n\n".join([_OPENING + "\n" + rules, _colour_table(namespace), _TERMINAL])
    stamp = f"# Made by snake-lessons export (format {FORMAT}, checksum {_checksum(text)}).\n"
    try:
        if not _is_ours_to_replace(out):
            news.append(f"You have changed {out.name}, so it is left as it is.")
            out = unused_name(out, "new version")
        write_whole(out, (stamp + text).encode(errors="replace"))
    except OSError as error:
        raise UserError(f"{out} cannot be written: {error.strerror}. Try --out.") from error
    borrowed = [name for name in _in_use(programs) if name not in theirs]
    return [
        f"Yours: {', '.join(theirs) or 'none yet. A function is saved when its check passes'}.",
        *([f"Borrowed from the kit: {', '.join(borrowed)}."] if borrowed else []),
        *news,
        "To play, type this in a terminal:",
        f'    {"py" if os.name == "nt" else "python3"} "{out}"',
    ]
