"""The files beside a notebook that its code needs. They are handed in, and marked, with it."""

import ast
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from snake_lessons.engine.cells import parse_cell
from snake_lessons.engine.source import SAVED_CODE
from snake_lessons.notebook.storage import decoded

LARGEST_COMPANION = 2**18
MOST_COMPANIONS, MOST_LOOKED_AT = 200, 2000


def files_beside(folder: Path) -> dict[str, bytes]:
    """The small files of a student's folder, other than hidden ones and notebooks, by path."""
    found: dict[str, bytes] = {}
    for pattern in ("[!.]*", "[!.]*/[!.]*", "[!.]*/[!.]*/[!.]*"):
        for path in islice(folder.glob(pattern), MOST_LOOKED_AT):
            with suppress(OSError):
                is_small = path.is_file() and path.stat().st_size <= LARGEST_COMPANION
                if is_small and path.suffix not in (".ipynb", ".zip", ".pyc"):
                    found[path.relative_to(folder).as_posix()] = path.read_bytes()
    return found


def companions(code: Iterable[str], available: Mapping[str, bytes]) -> dict[str, bytes]:
    """Saved functions, and each file that the code imports or names, or that those do."""
    found: dict[str, bytes] = {}
    paths = [PurePosixPath(name) for name in sorted(available)]
    waiting = [*code, f"import {SAVED_CODE}"] if paths else []
    while waiting:
        named = _named_in(waiting.pop())
        for path in paths:
            is_python = path.suffix == ".py"
            names = {*path.with_suffix("").parts, path.name} if is_python else {path.name}
            if names & named and str(path) not in found and len(found) < MOST_COMPANIONS:
                found[str(path)] = available[str(path)]
                waiting += [decoded(found[str(path)])] if is_python else []
    return found


def _named_in(source: str) -> set[str]:
    """The parts of the names of its imports, and the last part of each text, as of a path."""
    named: set[str] = set()
    for node in ast.walk(parse_cell(source)):
        match node:
            case ast.ImportFrom(module=str(name)):
                named.update(name.split("."))
            case ast.Import(names=aliases):
                named.update(part for alias in aliases for part in alias.name.split("."))
            case ast.Constant(value=str(text)):
                named.add(text.replace("\\", "/").rpartition("/")[2])
    return named
