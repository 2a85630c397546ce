"""A student's passing functions, kept as readable Python, one file each."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from snake_lessons.checking.guard import guarded
from snake_lessons.checking.packing import pack
from snake_lessons.checking.runner import judge_answer
from snake_lessons.checking.source import SAVED_CODE, defined_in, remember_source
from snake_lessons.exercises import EXERCISES
from snake_lessons.workspace.storage import read_text, set_aside, unused_name, write_whole

FORMAT = 1
HEADER = "# Saved by snake-lessons when its check passed (format {}, checksum {}).\n"
_STAMP = re.compile(r"# Saved by snake-lessons .*\(format (\d+), checksum (\w+)\)\.\n")


@dataclass(frozen=True)
class Brought:
    function: Callable[..., Any]
    whose: str  # a whole line, for the set-up cell to print


def _checksum(program: str) -> str:
    return hashlib.sha256(program.encode()).hexdigest()[:8]


def _is_newer(text: str) -> bool:
    return bool((stamp := _STAMP.match(text)) and int(stamp[1]) > FORMAT)


def _is_as_saved(text: str) -> bool:
    stamp = _STAMP.match(text)
    return bool(stamp and stamp[2] == _checksum(text[stamp.end() :]))


def _program(name: str, namespace: dict[str, Any]) -> str:
    package = pack(name, namespace, EXERCISES)
    kit = sorted({*package.from_the_kit, *(["bring"] if package.exercises else [])})
    opening = [
        sorted(package.imports),
        [f"from snake_lessons import {', '.join(kit)}"] if kit else [],
        [f'{other} = bring("{other}")' for other in package.exercises],
    ]
    top = "\n\n".join("\n".join(lines) for lines in opening if lines)
    return "\n" + "\n\n\n".join(filter(None, [top, *package.definitions])) + "\n"


class SavedCode:
    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        self._folder, self._tell = folder / SAVED_CODE, tell
        self._loading: list[str] = []
        self._helpers: dict[str, Brought] = {}  # those of the programs being loaded
        self._known_to_pass: set[tuple[str, str]] = set()

    @property
    def is_loading(self) -> bool:
        return bool(self._loading)

    def save(self, name: str, namespace: dict[str, Any]) -> str:
        """Keep a function that has just passed. Returns a sentence about how that went."""
        path, shown = self._folder / f"{name}.py", f"`{SAVED_CODE}/{name}.py`"
        program = guarded(partial(_program, name, namespace)).result or "\n"
        text = HEADER.format(FORMAT, _checksum(program)) + program
        if not self._passing_function(name, text):
            return (
                "It was not saved for later lessons, because it does not work away from this "
                "notebook. Let it use only its parameters, constants and your other functions."
            )
        try:
            old = read_text(path) if path.exists() else None
            if old and _is_newer(old):
                return f"It was not saved, because {shown} is from a newer version of the course."
            if old and not _is_as_saved(old):
                kept = unused_name(path, "edited")
                write_whole(kept, path.read_bytes())
                self._tell(f"{shown} had been changed, so that version is kept as `{kept.name}`.")
            if old != text:
                write_whole(path, text.encode())
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", error)
            return f"It could not be saved for later lessons: {cause}. They will borrow the kit's."
        return f"It is saved in {shown}, for later lessons to use."

    def bring(self, name: str) -> Brought:
        """The student's own function if it still passes, and otherwise the kit's."""
        path, shown = self._folder / f"{name}.py", f"{SAVED_CODE}/{name}.py"

        def borrowed(reason: str) -> Brought:
            return Brought(EXERCISES[name].model, f"{name}: borrowed from the kit{reason}")

        # Two functions saved at different times may each call the other.
        if name in self._loading:
            return borrowed("")
        if name in self._helpers:
            return self._helpers[name]
        try:
            text = read_text(path)
            if _is_newer(text):
                return borrowed(f", because {shown} is from a newer version of the course")
            if not compile(text, path.name, "exec").co_names:
                raise ValueError("no code")
        except (FileNotFoundError, NotADirectoryError):
            return borrowed("")
        except OSError as error:
            return borrowed(f", because {shown} cannot be read: {error.strerror}")
        except (SyntaxError, ValueError, RecursionError):
            try:
                kept = set_aside(path, "damaged")
            except OSError:
                return borrowed(f", because {shown} is damaged")
            return borrowed(f", because {shown} was damaged. It is kept as {kept.name}")
        if function := self._passing_function(name, text):
            return Brought(function, f"{name}: yours")
        return borrowed(f", because {shown} no longer passes its check")

    def _passing_function(self, name: str, text: str) -> Any:
        """Run a saved program in a namespace of its own, and check it there."""
        namespace: dict[str, Any] = {"__name__": "__main__"}
        code = remember_source(str(self._folder / f"{name}.py"), text)
        self._loading.append(name)
        try:
            # Its helpers are checked first, each with its own time limit.
            for helper in re.findall(r'^(\w+) = bring\("\1"\)$', text, re.MULTILINE):
                if helper in EXERCISES:
                    self._helpers[helper] = self.bring(helper)
            if guarded(partial(exec, code, namespace)).fault:
                return None
        finally:
            self._loading.pop()
            if not self._loading:
                self._helpers.clear()
        if not defined_in(namespace, namespace.get(name)):
            return None
        # A shared helper is checked once. The function that was asked for is always checked.
        if not self._loading or (name, text) not in self._known_to_pass:
            if judge_answer(EXERCISES[name], namespace).status != "passed":
                return None
            self._known_to_pass.add((name, text))
        return namespace[name]
