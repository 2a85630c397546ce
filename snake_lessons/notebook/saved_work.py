"""What a check keeps in a student's folder: each passing function, and how each exercise went.

A later lesson *brings* a function back. If it is missing or fails, the kit's own is *borrowed*.
"""

import json
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.source import SAVED_CODE, defined_in, remember_source
from snake_lessons.locale import Message
from snake_lessons.notebook import storage
from snake_lessons.notebook.storage import read_text, set_aside, write_record

FORMAT = 1
HEADER = f"# Saved by snake-lessons when its check passed (format {FORMAT}, checksum {{}}).\n"
_ANY_HEADER = re.compile(r"# Saved by snake-lessons .*\(format (\d+),")
PROGRESS = ".progress"
PROGRESS_FORMAT = 1


class Brought(NamedTuple):
    function: Callable[..., Any]
    whose: Message  # a whole line, for the set-up cell to print
    program: str = ""  # empty if the function is the kit's


def _is_newer(text: str) -> bool:
    return bool((header := _ANY_HEADER.match(text)) and int(header[1]) > FORMAT)


class SavedCode:
    """A student's passing functions, kept as readable Python, one file each."""

    def __init__(self, catalogue: Catalogue, folder: Path, tell: Callable[[str], None]) -> None:
        self.catalogue = catalogue
        self.lend: Callable[[str], Callable[..., Any]] = lambda name: self.catalogue.model(name)
        self._folder, self._tell = folder / SAVED_CODE, tell
        self.loading: list[str] = []  # the saved programs that are being run, outermost first
        self._helpers: dict[str, Brought] = {}  # those of the programs being loaded
        self._known_to_pass: set[tuple[str, str]] = set()

    def save(self, name: str, namespace: dict[str, Any]) -> Message:
        """Keep a function that has just passed. Returns a sentence about how that went."""
        from snake_lessons.engine.calls import guarded
        from snake_lessons.notebook.excerpts import pack

        path, file = self._folder / f"{name}.py", f"`{SAVED_CODE}/{name}.py`"
        for_its_cases = [each for case in self.catalogue[name].cases for each in case.needs]
        program = guarded(
            lambda: pack(name, namespace, self.catalogue, for_its_cases).program
        ).result
        text = storage.stamped(HEADER, program or "\n")
        if not self._passing_function(name, text):
            return Message("not_saved_alone")
        try:
            old = storage.read_text(path) if path.exists() else None
            if old and _is_newer(old):
                return Message("not_saved_newer", file=file)
            if old and not storage.is_as_stamped(HEADER, old):
                kept = storage.keep_copy(path, "edited")
                self._tell(Message("edited_copy_kept", file=file, kept=kept.name))
            if old != text:
                storage.write_whole(path, text.encode())
        except (OSError, UnicodeError) as error:
            return Message("not_saved_on_disk", cause=getattr(error, "strerror", error))
        return Message("saved", file=file)

    def as_last_passed(self, name: str) -> str:
        """The saved function and its helpers, to paste into a cell. Empty if there is none."""
        lines = self.bring(name).program.split("\n")[1:]
        # In its own lesson, these would replace the notebook's functions.
        kept = (line for line in lines if "bring(" not in line and "snake_lessons" not in line)
        return "\n".join(kept).strip()

    def bring(self, name: str) -> Brought:
        """The student's own function if it still passes, and otherwise the kit's."""
        if not self.loading:
            return self._bring(name)
        if name not in self._helpers:
            self._helpers[name] = self._bring(name)
        return self._helpers[name]

    def _bring(self, name: str) -> Brought:
        path, file = self._folder / f"{name}.py", f"{SAVED_CODE}/{name}.py"

        def borrowed(kind: str, **values: object) -> Brought:
            kind = "not_there_to_borrow" if self.catalogue.is_private(name) else kind
            return Brought(self.lend(name), Message(kind, name=name, file=file, **values))

        if name in self.loading:  # two functions saved at different times may each call the other
            return borrowed("borrowed")
        try:
            text = storage.read_text(path)
            if _is_newer(text):
                return borrowed("borrowed_for_a_newer_file")
            if not compile(text, path.name, "exec").co_names:
                raise ValueError("no code")
        except (FileNotFoundError, NotADirectoryError):
            return borrowed("borrowed")
        except OSError as error:
            return borrowed("borrowed_for_an_unreadable_file", cause=error.strerror)
        except (SyntaxError, ValueError, RecursionError):
            try:
                kept = storage.set_aside(path, "damaged")
                return borrowed("borrowed_and_set_aside", kept=kept.name)
            except OSError:
                return borrowed("borrowed_for_a_damaged_file")
        if function := self._passing_function(name, text):
            return Brought(function, Message("yours", name=name), text)
        return borrowed("borrowed_for_a_failing_file")

    def _passing_function(self, name: str, text: str) -> Any:
        """Run a saved program in a namespace of its own, and check it there."""
        # Only now, so that a set-up cell with nothing saved does not load the checker.
        from snake_lessons.engine.calls import guarded
        from snake_lessons.engine.runner import judge_answer

        namespace: dict[str, Any] = {"__name__": "__main__"}
        code = remember_source(str(self._folder / f"{name}.py"), text)
        self.loading.append(name)
        try:
            fault = guarded(partial(exec, code, namespace)).fault
        finally:
            self.loading.pop()
            if not self.loading:
                self._helpers.clear()
        if fault or not defined_in(namespace, namespace.get(name)):
            return None
        # A shared helper is checked once. The function that was asked for is always checked.
        is_a_checked_helper = self.loading and (name, text) in self._known_to_pass
        if self.catalogue[name].cases and not is_a_checked_helper:
            # It passed once, so a check that cannot finish is not held against it.
            if judge_answer(self.catalogue[name], namespace).status in ("failed", "not_attempted"):
                return None
            self._known_to_pass.add((name, text))
        return namespace[name]


class Progress:
    """How each exercise has gone: "passed" once any check has, "failed", or "not_attempted".

    Each has a file of its own, so that two notebooks never write the same one.
    """

    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        self._folder, self._tell = folder / PROGRESS, tell
        self._unsaved: dict[str, str] = {}

    def status(self, name: str) -> str:
        return self._unsaved.get(name) or self._stored(name) or "not_attempted"

    def record(self, name: str, status: str) -> None:
        """Save a check's status, or else remember it. A pass is never taken back."""
        if self.status(name) in ("passed", status) and name not in self._unsaved:
            return
        status = "passed" if self.status(name) == "passed" else status
        self._unsaved[name] = status
        if self._stored(name) is None:
            return
        try:
            write_record(self._folder / f"{name}.json", format=PROGRESS_FORMAT, status=status)
            del self._unsaved[name]
        except OSError as error:
            self._tell(Message("progress_not_saved", cause=error.strerror))

    def _stored(self, name: str) -> str | None:
        """Read a status. None for a file that must be left alone, such as a newer version's."""
        path = self._folder / f"{name}.json"
        try:
            record = json.loads(read_text(path))
            if record["format"] > PROGRESS_FORMAT:
                return None
            if record["status"] in ("passed", "failed"):
                return str(record["status"])
        except OSError:
            return "not_attempted"
        except (ValueError, KeyError, TypeError, RecursionError):
            pass
        try:
            kept = set_aside(path, "damaged")
        except OSError:
            return None
        self._tell(Message("progress_damaged", name=name, folder=PROGRESS, kept=kept.name))
        return "not_attempted"
