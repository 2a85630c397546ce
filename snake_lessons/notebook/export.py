"""Writes my_snake.py: a game for the terminal, made of the student's own functions.

The rest of that file is the text of course/terminal_game.py. Each function is tried among the
others. One that fails gives way to an earlier version, and at last to the kit's own. A *stand-in*
is a function that a student may write to replace one in the game, such as `my_delay`.

A student's own game, from lesson 12, goes into a zip as well: see `game_folder`.
"""

import ast
import builtins
import dis
import inspect
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import webcolors

from snake_lessons import board
from snake_lessons.engine.calls import guarded
from snake_lessons.engine.exercise import Problem, Trial
from snake_lessons.engine.runner import judge_answer, try_cases
from snake_lessons.engine.source import SAVED_CODE, names_set_by, remember_source, text_of
from snake_lessons.locale import Message
from snake_lessons.locale.code import code_in_this_language
from snake_lessons.notebook import storage
from snake_lessons.notebook.archives import zip_of
from snake_lessons.notebook.checks import withheld_in
from snake_lessons.notebook.excerpts import draft_of, is_an_import, one_name_each
from snake_lessons.notebook.game_folder import PARTS, GameFolder
from snake_lessons.notebook.handouts import title_of
from snake_lessons.notebook.history import live_notebooks
from snake_lessons.notebook.notebooks import notebook_at
from snake_lessons.notebook.saved_work import SavedCode
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import UserError, writing_to
from snake_lessons.snake.look import rgb

_GLOBAL_STEPS = ("_GLOBAL", "_GLOBALS", "LOAD_NAME", "STORE_NAME")  # how their opcodes end
FILE_NAME = "my_snake.py"
PYTHON = "py" if os.name == "nt" else "python3"
HEADER = "# Made by snake-lessons export (format 1, checksum {}).\n"
_CONSTANTS = """\
EMPTY = 0
WALL = 1
HEAD = 2
FOOD = 1000
Board = list[list[int]]
Position = tuple[int, int]
Block = dict"""


class NeedsMore(Exception):
    """A program uses something that plain Python does not have. The argument names it."""


class Statement(NamedTuple):
    names: tuple[str, ...]  # those that it defines
    text: str

    @property
    def is_import(self) -> bool:
        return is_an_import(self.text)

    @property
    def mentions(self) -> list[str]:
        return [node.id for node in ast.walk(ast.parse(self.text)) if isinstance(node, ast.Name)]


def statements_of(program: str) -> Iterator[Statement]:
    """A program's statements, less those that fetch the kit's constants or another exercise."""
    for node in (part for each in ast.parse(program).body for part in one_name_each(each)):
        match node:
            case ast.Import([alias]) | ast.ImportFrom(names=[alias]):
                package = (getattr(node, "module", None) or alias.name).split(".")[0]
                if package in sys.stdlib_module_names:
                    yield Statement(tuple(names_set_by(node)), ast.unparse(node))
                elif package != "snake_lessons" or alias.name not in (*vars(board), "bring"):
                    raise NeedsMore(alias.name if package == "snake_lessons" else package)
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Name("bring"), [ast.Constant(brought)])
            ) if name == brought:
                pass
            case _:
                yield Statement(tuple(names_set_by(node)), text_of(node, program))


def _renamed(statement: Statement, new: dict[str, str]) -> Statement:
    """Give global names new ones. A parameter or an attribute that is spelt the same stays."""
    [tree] = ast.parse(statement.text).body
    code = compile(statement.text, "", "exec", dont_inherit=True)
    places = {place for place in _global_places(code) if place[0] in new}
    if not places:
        return statement
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) if (name, node.lineno, node.col_offset) in places:
                node.id = new[name]
            case ast.FunctionDef(name) | ast.ClassDef(name) if node is tree:
                node.name = new.get(name, name)
            case ast.alias() if statement.is_import:
                node.asname = new[statement.names[0]]
            case ast.Global():
                node.names = [new.get(name, name) for name in node.names]
    return Statement(tuple(new.get(name, name) for name in statement.names), ast.unparse(tree))


def _global_places(code: CodeType, is_outermost: bool = True) -> Iterator[tuple[Any, ...]]:
    """List each use of a global name, with its line and column, as Python's compiler sees it."""
    of_a_class = set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME" and not is_outermost:
            of_a_class.add(step.argval)
        elif step.opname.endswith(_GLOBAL_STEPS) and step.argval not in of_a_class:
            yield step.argval, *(step.positions or ())[::2]
    for inner in (each for each in code.co_consts if isinstance(each, CodeType)):
        yield from _global_places(inner, is_outermost=False)


class Merger:
    """Joins programs that were saved apart, and renames a name that two use differently."""

    def __init__(self, taken: Collection[str], given: Collection[Statement]) -> None:
        self._defined: dict[str, Statement | None] = dict.fromkeys(taken)
        self._defined |= {name: each for each in given for name in each.names}

    def add(self, owner: str, statements: list[Statement]) -> list[Statement]:
        """Add a program, and return its statements that are new. `owner` keeps its name."""
        new_names: dict[str, str] = {}
        while True:
            now = [_renamed(each, new_names) for each in statements]
            clashes = [
                name
                for old, each in zip(statements, now, strict=True)
                for name in old.names
                if name not in (owner, *new_names) and self._defined.get(name, each) != each
            ]
            if not clashes:
                break
            new_names |= {name: f"{name}_for_{owner}" for name in clashes}
        fresh = [each for each in now if each not in self._defined.values()]
        self._defined |= {name: each for each in fresh for name in each.names}
        return fresh


class _Version(NamedTuple):
    statements: list[Statement]
    notebook: str = ""  # where it is written, if no check has saved it


class _Game:
    """The game's module, and the student's version of each function that it needs, if any."""

    def __init__(self, module: ModuleType, saved_code: SavedCode, folder: Path) -> None:
        self.module, self.catalogue = module, saved_code.catalogue
        self.news: list[str] = []
        self._versions: dict[str, list[_Version]] = {}  # the first of each is in use
        self._saved_code, self._folder = saved_code, folder
        self._notebooks = live_notebooks(folder, self.catalogue.lessons)
        source = inspect.getsource(module)
        table = next(each for each in ast.parse(source).body if "COLOURS" in names_set_by(each))
        self.own_code = code_in_this_language(
            source.split("\n", table.end_lineno or 0)[-1].lstrip()
        )
        self.own_game = self._own_game()

    def _own_game(self) -> GameFolder | None:
        """The student's project, if they have written it and it can do without the kit."""
        for lesson, name in self.catalogue.projects.items():
            if (path := self._notebooks.get(lesson)) and (notebook := notebook_at(path)):
                try:
                    game = GameFolder(name, notebook, self._folder, path.parent)
                    return game if game.files else None
                except (SyntaxError, ValueError):
                    self.news.append(Message("draft_unreadable", name=name, file=path.name))
                except UserError as error:
                    self.news.append(Message("own_game_not_exported", name=name, cause=error))
        return None

    def versions(self, name: str) -> list[_Version]:
        """A function's versions: what its notebook has now, and then what last passed its check."""
        if name not in self._versions:
            programs = dict([self._draft(name), ("", self._saved(name))])
            self._versions[name] = []
            for notebook, program in programs.items():
                try:
                    statements = list(statements_of(program))
                    self._versions[name] += [_Version(statements, notebook)] if program else []
                except NeedsMore as error:
                    self.news.append(Message("needs_more_than_python", name=name, error=error))
        return self._versions[name]

    def _saved(self, name: str) -> str:
        if name not in self.catalogue:
            return ""
        brought = self._saved_code.bring(name)
        if brought.whose.kind not in ("yours", "borrowed"):
            self.news.append(f"{brought.whose}.")
        return brought.program

    def _draft(self, name: str) -> tuple[str, str]:
        """The notebook that has a function, and its program, unless the saved one is newer."""
        lesson = self.catalogue.lesson_of[self.module.STAND_INS.get(name, name)]
        saved = self._folder / SAVED_CODE / f"{name}.py"
        since = saved.stat().st_mtime if saved.is_file() else 0
        path = self._notebooks.get(lesson, self._folder / f"{lesson}.ipynb")
        if path.is_file() and path.stat().st_mtime >= since:
            try:
                if not (notebook := notebook_at(path)):
                    self.news.append(Message("notebook_not_exported", file=path.name))
                elif program := draft_of(name, notebook, self.catalogue):
                    return path.name, program
            except (SyntaxError, ValueError):
                self.news.append(Message("draft_unreadable", name=name, file=path.name))
        return "", ""

    def give_up_on(self, name: str) -> None:
        """Drop the version of a function that is in use, and note why, for the student."""
        notebook = self.versions(name).pop(0).notebook
        if name not in self.catalogue:
            kind = "stand_in_fails"
        elif notebook:
            kind = "draft_fails" if self.versions(name) else "only_draft_fails"
        else:
            kind = "does_not_fit_in"
        self.news.append(Message(kind, name=name, file=notebook))

    def statements(self, name: str) -> list[Statement]:
        """The code to export for a function: the student's, or else the kit's."""
        if versions := self.versions(name):
            return versions[0].statements
        if name not in self.catalogue:
            return []
        model = code_in_this_language(inspect.getsource(self.catalogue.model(name)).rstrip())
        return [Statement((name,), f"# {Message('borrowed_function')}\n{model}")]

    def needed(self) -> list[str]:
        """The functions that the game uses, in the course's order, and then the stand-ins."""
        every = [*self.catalogue, *self.module.STAND_INS]
        wanted = [*vars(self.module), *self.module.STAND_INS]
        wanted += self.own_game.brought if self.own_game else []
        names = [name for name in every if name in wanted]
        for name in names:
            used = {other for each in self.statements(name) for other in each.mentions}
            names += [other for other in self.catalogue if other in used and other not in names]
        return [name for name in every if name in names]

    def rules(self) -> str:
        """Join the functions that are in use into the first part of the game's file."""
        given = [*statements_of(_CONSTANTS), Statement(("random",), "import random")]
        own_imports = [each for each in statements_of(self.own_code) if each.is_import]
        taken = [*vars(builtins), *vars(self.module), *self.module.STAND_INS, *self.catalogue]
        merger = Merger(taken, [*given, *own_imports])
        statements = [
            each for name in self.needed() for each in merger.add(name, self.statements(name))
        ]
        used = {name for each in statements for name in each.mentions}
        imports = [each for each in statements if each.is_import]
        imports += [each for each in own_imports if each.names[0] in used]
        top = "\n".join(sorted({"import random", *(each.text for each in imports)}))
        definitions = "\n\n\n".join(each.text for each in statements if not each.is_import)
        constants = _CONSTANTS
        if "Block" not in used and not self.own_game:
            constants = constants.removesuffix("\nBlock = dict")
        heading = f"# ---- {Message('the_rules')} ----"
        return f"{top}\n\n{constants}\n\n\n{heading}\n\n\n{definitions}\n"

    def ending(self, colours: Iterable[str]) -> str:
        """The rest of the file, with any stand-ins plugged in, and the table of colours."""
        text = self.own_code
        for name, usual in self.module.STAND_INS.items():
            if self.versions(name):
                text = text.replace(f"={usual},", f"={name},")
        *terminal, guard = text.split("\n\n\n")
        return "\n\n\n".join([*terminal, _colour_table(colours), guard])


def _tried(rules: str, names: list[str], game: _Game) -> tuple[dict[str, Any], str | None]:
    """Run the joined functions, and name the first of these that does not work among the others."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    if fault := guarded(partial(exec, remember_source(f"<{hash(rules)}>", rules), namespace)).fault:
        line = fault.lines[0].text if fault.lines else ""
        owners = (name for name in names for each in game.statements(name) if line in each.text)
        return namespace, next(owners, names[-1])

    def fails(name: str) -> bool:
        if name in game.catalogue:
            return judge_answer(game.catalogue[name], namespace).status == "failed"
        exercise = replace(game.catalogue[game.module.STAND_INS[name]], judge=_gives_a_number)
        return bool(try_cases(exercise, {exercise.name: namespace[name]}, exercise.cases_for(0)))

    return namespace, next(filter(fails, names), None)


def _gives_a_number(trial: Trial) -> Problem | None:
    is_usable = type(trial.got.result) in (int, float) and trial.got.result >= 0
    return None if is_usable else Problem(Message("wanted_a_number"))


def _colour_table(own_colours: Iterable[str]) -> str:
    """Write the game's table of colour names, since it must run without the kit."""
    names = sorted({*webcolors.names(), *map(str.lower, own_colours)})
    codes = [bytes(rgb(name) or ()).hex() for name in names]
    pairs = [f'"{name}": "#{code}",' for name, code in zip(names, codes, strict=True)]
    lines = [" ".join(pairs[start : start + 3]) for start in range(0, len(pairs), 3)]
    return "COLOURS = {\n    " + "\n    ".join(lines) + "\n}"


def _left_to_write(names: list[str], course: Course) -> Iterator[str]:
    for lesson, exercises in course.catalogue.lessons.items():
        if left := [name for name in names if name in exercises]:
            kind = "left_to_write" if lesson in course.lessons else "left_for_later"
            yield Message(kind, lesson=title_of(course.catalogue, lesson), names=", ".join(left))
    if dropped := {*names}.difference(*course.catalogue.lessons.values()):
        yield Message("left_unset", names=", ".join(sorted(dropped)))


def export(
    module: ModuleType, saved_code: SavedCode, course: Course, folder: Path, out: Path
) -> tuple[list[str], Path]:
    """Write the game. Returns what to tell the student, and the file that was written."""
    game = _Game(module, saved_code, folder)
    while True:
        rules = game.rules()
        written = [name for name in game.needed() if game.versions(name)]
        namespace, failing = _tried(rules, written, game)
        if not failing:
            break
        game.give_up_on(failing)
    borrowed = [name for name in game.needed() if name in game.catalogue and name not in written]
    if left := list(filter(withheld_in(course).__contains__, borrowed)):
        lines = [*_left_to_write(left, course), *dict.fromkeys(game.news)]
        raise UserError("export_needs_more", lessons="\n".join(lines))
    theme = guarded(namespace[module.THEME]).result or {}
    opening = f'"""{Message("about_the_export")}\n"""'
    colours = [*theme.values(), *filter(rgb, game.own_game.texts if game.own_game else ())]
    text = "\n\n".join([opening, rules, game.ending(colours)])
    with writing_to(out):
        if os.path.lexists(out) and not storage.is_as_stamped(HEADER, storage.read_text(out)):
            game.news.append(Message("export_changed", name=out.name))
            out = storage.unused_name(out, "new version")
        storage.write_whole(out, storage.stamped(HEADER, text).encode(errors="replace"))
    lines = [
        Message("export_yours" if written else "export_none_yours", names=", ".join(written)),
        *([Message("export_borrowed", names=", ".join(borrowed))] if borrowed else []),
        *dict.fromkeys(game.news),
        Message("how_to_play_the_export"),
        f'    {PYTHON} "{out}"',
    ]
    if not (own := game.own_game):
        return lines, out
    packed = out.with_name(f"{own.name}.zip")
    files = own.files | {f"{PARTS}.py": text.encode(errors="replace")}
    with writing_to(packed):
        storage.write_whole(packed, zip_of((f"{own.name}/{n}", files[n]) for n in sorted(files)))
    how = Message("own_game_exported", zip=packed, name=own.name, files=", ".join(sorted(files)))
    return [how, f"    {PYTHON} {own.name}.py", "", Message("usual_game_too"), *lines], packed
