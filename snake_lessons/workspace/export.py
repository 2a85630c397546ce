"""Writes the game's file from a student's saved functions, borrowing any that are missing."""

import ast
import builtins
import inspect
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from PIL import ImageColor

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.checking.cells import names_set_by
from snake_lessons.checking.runner import judge_answer
from snake_lessons.checking.seam import guarded
from snake_lessons.checking.source import remember_source
from snake_lessons.game.grids import rgb
from snake_lessons.locale import Message
from snake_lessons.workspace import storage
from snake_lessons.workspace.errors import writing_to
from snake_lessons.workspace.merging import Merger, NeedsMore, Statement, statements_of
from snake_lessons.workspace.saved_code import SavedCode

FILE_NAME = "my_snake.py"
HEADER = "# Made by snake-lessons export (format 1, checksum {}).\n"
BORROWED = "# Borrowed from the kit."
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


class _Game:
    """The game's module, and the student's version of each function that it needs, if any."""

    def __init__(self, module: ModuleType, saved_code: SavedCode) -> None:
        self.module, self.catalogue = module, saved_code.catalogue
        self.theirs: dict[str, list[Statement]] = {}
        self.news: list[str] = []
        self._saved_code, self._asked_for = saved_code, set[str]()
        source = inspect.getsource(module)
        table = next(each for each in ast.parse(source).body if "COLOURS" in names_set_by(each))
        self.own_code = source.split("\n", table.end_lineno or 0)[-1].lstrip()

    def statements(self, name: str) -> list[Statement]:
        if name not in self._asked_for:
            self._asked_for.add(name)
            brought = self._saved_code.bring(name)
            if brought.whose.kind not in ("yours", "borrowed"):
                self.news.append(f"{brought.whose}.")
            try:
                self.theirs[name] = list(statements_of(brought.program))
            except NeedsMore as error:
                self.news.append(Message("needs_more_than_python", name=name, error=error))
        model = inspect.getsource(self.catalogue.model(name)).rstrip()
        return self.theirs.get(name) or [Statement((name,), f"{BORROWED}\n{model}")]

    def needed(self) -> list[str]:
        """In the course's order."""
        names = [name for name in self.catalogue if name in vars(self.module)]
        for name in names:
            used = {other for each in self.statements(name) for other in each.mentions}
            names += [other for other in self.catalogue if other in used and other not in names]
        return [name for name in self.catalogue if name in names]

    def rules(self) -> str:
        given = [*statements_of(_CONSTANTS), Statement(("random",), "import random")]
        own_imports = [each for each in statements_of(self.own_code) if each.is_import]
        taken = [*vars(builtins), *vars(self.module), *self.catalogue]
        merger = Merger(taken, [*given, *own_imports])
        statements = [
            each for name in self.needed() for each in merger.add(name, self.statements(name))
        ]
        used = {name for each in statements for name in each.mentions}
        imports = [each for each in statements if each.is_import]
        imports += [each for each in own_imports if each.names[0] in used]
        top = "\n".join(sorted({"import random", *(each.text for each in imports)}))
        definitions = "\n\n\n".join(each.text for each in statements if not each.is_import)
        return f"{top}\n\n{_CONSTANTS}\n\n\n# ---- The rules ----\n\n\n{definitions}\n"


def _tried(rules: str, names: list[str], catalogue: Catalogue) -> tuple[dict[str, Any], str | None]:
    """The joined functions, and the first of these that no longer passes among the others."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    if guarded(partial(exec, remember_source(f"<{hash(rules)}>", rules), namespace)).fault:
        return namespace, names[-1]
    failing = (
        name for name in names if judge_answer(catalogue[name], namespace).status == "failed"
    )
    return namespace, next(failing, None)


def _colour_table(own_colours: Iterable[str]) -> str:
    names = sorted({*ImageColor.colormap, *map(str.lower, own_colours)})
    codes = [bytes(min(part, 255) for part in rgb(name) or ()).hex() for name in names]
    pairs = [f'"{name}": "#{code}",' for name, code in zip(names, codes, strict=True)]
    lines = [" ".join(pairs[start : start + 3]) for start in range(0, len(pairs), 3)]
    return "COLOURS = {\n    " + "\n    ".join(lines) + "\n}\n"


def export(module: ModuleType, saved_code: SavedCode, out: Path) -> list[str]:
    """Returns what to tell the student."""
    game = _Game(module, saved_code)
    while True:
        rules = game.rules()
        theirs = [name for name in game.needed() if game.theirs.get(name)]
        namespace, failing = _tried(rules, theirs, game.catalogue)
        if not failing:
            break
        del game.theirs[failing]
        game.news.append(Message("does_not_fit_in", name=failing))
    theme = guarded(namespace[module.THEME]).result or {}
    text = "\n\n".join([f"{_OPENING}\n{rules}", _colour_table(theme.values()), game.own_code])
    with writing_to(out):
        if os.path.lexists(out) and not storage.is_as_stamped(HEADER, storage.read_text(out)):
            game.news.append(Message("export_changed", name=out.name))
            out = storage.unused_name(out, "new version")
        storage.write_whole(out, storage.stamped(HEADER, text).encode(errors="replace"))
    borrowed = [name for name in game.needed() if name not in theirs]
    return [
        Message("export_yours" if theirs else "export_none_yours", names=", ".join(theirs)),
        *([Message("export_borrowed", names=", ".join(borrowed))] if borrowed else []),
        *game.news,
        Message("how_to_play_the_export"),
        f'    {"py" if os.name == "nt" else "python3"} "{out}"',
    ]
