"""Gathers a student's own game as a folder of plain Python, which `export` puts in a zip.

Their notebook's code becomes my_game.py, and their modules and levels stay as they are. Only the
lines that reach for the kit change, to import from two files that go with them:

    from snake_lessons import WALL, play    ->   from snake_parts import WALL, play
    step = bring("step")                    ->   from snake_parts import step
"""

import ast
import importlib.util
import inspect
import io
import tokenize
from collections.abc import Iterator, Mapping
from pathlib import Path

from snake_lessons import board
from snake_lessons.engine.source import SAVED_CODE, first_line
from snake_lessons.locale import Message
from snake_lessons.notebook.excerpts import draft_of, is_an_import
from snake_lessons.notebook.notebooks import Notebook
from snake_lessons.notebook.storage import UserError
from snake_lessons.notebook.supplies import companions, files_beside

PARTS = "snake_parts"  # a copy of my_snake.py: the earlier lessons' functions, and `play`
BOARD = "snake_board"  # a copy of the kit's board.py
_IN_THE_PARTS = ("EMPTY", "WALL", "HEAD", "FOOD", "Board", "Position", "Block", "play")


class GameFolder:
    """The files of one game, by path. It is empty if the notebook has no such function yet."""

    def __init__(self, name: str, notebook: Notebook, *folders: Path) -> None:
        self.name = name
        self.files: dict[str, bytes] = {}
        self.brought: list[str] = []  # the exercises that PARTS must have
        self.texts: set[str] = set()  # in the code. Some may be colours
        if not (program := draft_of(name, notebook, exercises=(), between="\n\n\n")):
            return
        available = {path: data for each in folders for path, data in files_beside(each).items()}
        for path, content in companions([program], available).items():
            if path in (f"{name}.py", f"{PARTS}.py", f"{BOARD}.py"):
                raise UserError("export_name_is_taken", file=path)
            if not path.endswith(".py"):
                self.files[path] = content
            elif not path.startswith(f"{SAVED_CODE}/"):
                self.files[path] = self._module(content, path)
        self.files[f"{name}.py"] = self._main_file(program).encode(errors="replace")

    def _module(self, content: bytes, file: str) -> bytes:
        """One of the student's modules, in the encoding that Python finds it to have."""
        try:
            encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
            return self._without_the_kit(importlib.util.decode_source(content), file).encode(
                encoding
            )
        except (SyntaxError, ValueError) as error:
            raise UserError("export_cannot_read", file=file, error=error) from error

    def _main_file(self, program: str) -> str:
        """The notebook's code with its imports gathered at the top, and a main guard."""
        statements = self._without_the_kit(program, self.name).split("\n\n\n")
        imports = [each for each in statements if is_an_import(each) and "\n" not in each]
        rest = [each for each in statements if each.strip() and each not in imports]
        parts = [f'"""{Message("about_an_own_game", name=self.name)}\n"""']
        has_data = any(not path.endswith(".py") for path in self.files)
        if has_data:  # before the imports, since a module may open a file at once
            folder = "os.path.dirname(os.path.abspath(__file__))"
            parts.append(f"import os\n\nos.chdir({folder})  # {Message('finds_its_files')}")
        parts.append("\n".join(dict.fromkeys(imports)))
        guard = f'if __name__ == "__main__":\n    {self.name}()\n'
        return "\n\n\n".join(["\n\n".join(parts), *rest, guard])

    def _without_the_kit(self, source: str, file: str) -> str:
        nodes = list(ast.walk(ast.parse(source)))
        self.texts |= {str(each.value) for each in nodes if isinstance(each, ast.Constant)}
        imports = {each: self._imports_for(each) for each in nodes if isinstance(each, ast.stmt)}
        replaced = {each: lines for each, lines in imports.items() if lines is not None}
        inside = {part for each in replaced for part in ast.walk(each)}
        used = {each.id for each in nodes if isinstance(each, ast.Name) and each not in inside}
        if lacking := used.intersection(_only_for_a_notebook(replaced)):
            raise UserError("export_needs_the_kit", file=file, name=min(lacking))
        lines = source.split("\n")
        for node in sorted(replaced, key=first_line, reverse=True):
            indent = " " * node.col_offset
            new = replaced[node] or (["pass"] if indent else [])
            lines[node.lineno - 1 : node.end_lineno] = [indent + each for each in new]
        return "\n".join(lines)

    def _imports_for(self, node: ast.AST) -> list[str] | None:
        """The lines that replace a statement which reaches for the kit, or None for any other."""
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("bring"), [ast.Constant(wanted)])):
                self.brought.append(str(wanted))
                return [
                    f"from {PARTS} import {wanted!s}" + ("" if name == wanted else f" as {name}")
                ]
            case ast.ImportFrom("snake_lessons.board", names):
                self.files[f"{BOARD}.py"] = inspect.getsource(board).encode()
                return [f"from {BOARD} import {', '.join(map(ast.unparse, names))}"]
            case ast.ImportFrom("snake_lessons", names):
                kept = [ast.unparse(each) for each in names if each.name in (*_IN_THE_PARTS, "*")]
                return [f"from {PARTS} import {', '.join(kept)}"] if kept else []
            case ast.ImportFrom(str(module)) | ast.Import([ast.alias(module)]):
                return [] if module.partition(".")[0] == "snake_lessons" else None
        return None


def _only_for_a_notebook(replaced: Mapping[ast.stmt, list[str]]) -> Iterator[str]:
    """The names that these statements took from the kit, and that a terminal does not have."""
    for node in replaced:
        if getattr(node, "module", "") != "snake_lessons.board":
            for alias in getattr(node, "names", []):
                if alias.name not in _IN_THE_PARTS:
                    yield alias.asname or alias.name.partition(".")[0]
