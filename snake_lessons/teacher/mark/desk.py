"""One open desk: all that its page can ask of a results folder."""

import base64
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import Message
from snake_lessons.locale.code import static
from snake_lessons.notebook.errors import UserError, explaining
from snake_lessons.notebook.storage import write_whole
from snake_lessons.teacher.grade.cache import Cache, kit_fingerprint
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.record.actions import keys_taken, take_actions
from snake_lessons.teacher.grade.record.database import (
    FILE_NAME,
    Database,
    opened,
    refuse_unless_graded,
)
from snake_lessons.teacher.grade.record.edits import SheetReader
from snake_lessons.teacher.grade.record.markers import FOR_TYPING_IN, take_a_file, take_sheets
from snake_lessons.teacher.grade.results.pages import file_name_for
from snake_lessons.teacher.grade.results.writing import write_results
from snake_lessons.teacher.mark.history import history_of
from snake_lessons.teacher.mark.shares import shares_of, still_to_mark
from snake_lessons.teacher.mark.state import State
from snake_lessons.teacher.slides import render_page

ASSISTANTS = "assistants"  # the folder for their pages
_SCRIPTS = ("dom", "store", "marks", "fields", "answer", "panel", "pages", "keys", "desk")

Reply = dict[str, Any]


class Desk:
    """Answers the page. It keeps no mark of its own: the record is opened for each change."""

    def __init__(self, out: Path, base: Catalogue) -> None:
        self.out, self.state, self._stamp = out, State(out, base), list[object]()
        with self._record() as database:
            if "id" not in database.read("published"):
                database.write("published", {"id": secrets.token_hex(8)})
            before = len(database.entries())
            take_sheets(database, out, [], None)
            if len(database.entries()) > before:  # so that the sheets show them as taken
                self._write(database)

    @contextmanager
    def _record(self) -> Iterator[Database]:
        refuse_unless_graded(self.out)
        with opened(self.out) as database:
            yield database
            database.commit()
            self.state.read(database)
            self._stamp = self._stamp_now()

    def _stamp_now(self) -> list[object]:
        """Sizes and times that change when any other program saves the record or a sheet."""
        paths = filter(Path.exists, (self.out / name for name in (FILE_NAME, *FOR_TYPING_IN)))
        return [(facts.st_mtime_ns, facts.st_size) for facts in map(Path.stat, paths)]

    def page(self, **given: Any) -> bytes:
        """Make the desk's page, or with `given`, an assistant's copy, which has all inside it."""
        return render_page(
            "desk.html",
            given=self.state.since(0) | given,
            script=static(*(f"teacher/mark/static/{name}.js" for name in _SCRIPTS)),
            style=static("teacher/mark/static/desk.css"),
            nonce=secrets.token_hex(16),
        )

    def sync(self, since: int, actions: Sequence[Any] = ()) -> Reply:
        """Records a page's actions, and tells it all that has changed, there or elsewhere."""
        if actions or self._stamp != self._stamp_now():
            with self._record() as database:
                take_actions(database, actions)
        return self.state.since(since)

    def contents(self, ids: Sequence[str]) -> Reply:
        return {each: self.state.content_of(each) for each in ids}

    def history(self, student: str) -> Reply:
        """How each of a student's marks came about, and their total."""
        state = self.state
        found = {}
        for own_id in [*state.cards[student]["answers"], student]:
            score, group = state.scores[own_id], state.cards[own_id].get("group")
            entries = history_of(score, group and state.cards[group]["row"], state.entries)
            found[own_id] = {"entries": list(entries), "is_public": state.is_public(score)}
        return found

    def write(self) -> Reply:
        """Writes every sheet and page, as `grade` does."""
        with self._record() as database:
            return {"lines": [*self._write(database), Message("results_are_in", out=self.out)]}

    def _write(self, database: Database) -> list[str]:
        cache = Cache(known := database.texts("cache"), kit_fingerprint())
        cache.used |= known  # the next `grade` wants the rest of it
        return write_results(database, self.out, take_sheets(database, self.out, [], None), cache)

    def merge(self, name: str, content: str) -> Reply:
        """Takes in a file that was dropped on the page. Its entries' numbers are for Undo."""
        with tempfile.TemporaryDirectory() as scratch, self._record() as database:
            path, before = Path(scratch, Path(name).name), len(database.entries())
            with explaining("sheet_unreadable", path=name):
                path.write_bytes(base64.b64decode(content))
            news, withdrawn = take_a_file(database, SheetReader(database, None), path)
            numbers = [entry.number for entry in database.entries()[before:]]
        lines = [Message("file_merged", name=name, count=len(numbers)), *news]
        if withdrawn:
            names = "; ".join(withdrawn)
            lines.append(Message("entries_withdrawn", count=len(withdrawn), names=names))
        return {"lines": lines, "numbers": numbers}

    def share(self, names: Sequence[str], questions: Sequence[str], by: str) -> Reply:
        """Writes a page for each assistant."""
        if not (names := list(dict.fromkeys(filter(None, map(str.strip, names))))) or not questions:
            raise UserError("share_needs_names")
        self.sync(0)
        state, lines = self.state, []
        for name, cards in zip(
            names, shares_of(state.cards, questions, len(names), by), strict=True
        ):
            if not (answers := [card for card in cards.values() if card["kind"] == "answer"]):
                lines.append(Message("share_is_empty", name=name))
                continue
            theirs = keys_taken(state.entries) & {e.key for e in state.entries if e.marker == name}
            page = self.page(
                marker=name, cards=cards, contents=self.contents(list(cards)), taken=sorted(theirs)
            )
            path = self.out / ASSISTANTS / f"{file_name_for(Student(name))}.html"
            with explaining("cannot_write", out=path):
                write_whole(path, page)
            counts = {"count": len(answers), "left": still_to_mark(answers)}
            lines.append(Message("share_written", name=name, path=path, **counts))
        return {"lines": lines}
