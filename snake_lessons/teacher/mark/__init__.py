"""`snake-lessons mark`: the marking desk, a page in the browser on one assignment's record.

The `server` passes each of the page's requests to the `Desk` here. The page is sent small `cards`,
and asks for the `contents` of those that it shows. Its script is in static/.
"""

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
from snake_lessons.notebook.storage import UserError, explaining, write_whole
from snake_lessons.teacher.grade.cache import Cache, kit_fingerprint
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.record import Entry
from snake_lessons.teacher.grade.record.actions import keys_taken, take_actions
from snake_lessons.teacher.grade.record.assignment import Assignment
from snake_lessons.teacher.grade.record.database import (
    FILE_NAME,
    Database,
    answers_in,
    files_in,
    opened,
    refuse_unless_graded,
)
from snake_lessons.teacher.grade.record.edits import (
    FOR_TYPING_IN,
    SheetReader,
    is_typed_in,
    take_a_file,
    take_sheets,
)
from snake_lessons.teacher.grade.results import Score, version_of
from snake_lessons.teacher.grade.results.alike import are_alike
from snake_lessons.teacher.grade.results.feedback import file_name_for
from snake_lessons.teacher.grade.results.publisher import write_results
from snake_lessons.teacher.grade.results.totals import Marks, marks_in
from snake_lessons.teacher.mark import contents
from snake_lessons.teacher.mark.cards import Card, cards_of, id_of, shares_of, still_to_mark
from snake_lessons.teacher.mark.contents import Brief, briefs_of, history_of
from snake_lessons.teacher.pages import render_page
from snake_lessons.teacher.release.own_course import open_course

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


class State:
    """The cards as the desk last read them, so that a page is sent only what has changed."""

    def __init__(self, out: Path, base: Catalogue) -> None:
        self._out, self._base = out, base
        self.cards: dict[str, Card] = {}
        self.scores: dict[str, Score] = {}
        self.entries: list[Entry] = []
        self.facts: dict[str, Any] = {"run": None}  # about the whole assignment
        self._revision, self._changed_at = 0, dict[str, int]()

    def read(self, database: Database) -> None:
        published = database.read("published")
        if not (assignment := database.read("assignment")):
            raise UserError("no_record", out=self._out)
        if (run := published.get("graded", "")) != self.facts["run"]:
            self._read_the_work(database, Assignment(**assignment))
        marks, self.entries = marks_in(database, self._work), database.entries()
        cards, self._revision = cards_of(marks, database.rubrics()), self._revision + 1
        changed = (key for key in cards | self.cards if cards.get(key) != self.cards.get(key))
        self._changed_at = self._changed_at | dict.fromkeys(changed, self._revision)
        self.scores = {id_of(s.row): s for r in marks.records for s in [*r.scores, r.total]}
        self.cards = cards
        self.facts = {
            "run": run,
            "record": published.get("id"),
            "folder": self._out.name,
            "lessons": ", ".join(marks.records[0].counted),
            "is_settled": marks.assignment.is_settled,
            "is_written": published.get("entries") == len(self.entries)
            and not is_typed_in(database, self._out),
            "notices": [*_about_the_lessons(marks), *self._about_the_course],
        }

    def _read_the_work(self, database: Database, assignment: Assignment) -> None:
        """Read all that only `grade` changes."""
        self._work = files, _ = files_in(database)
        self._answers = {version_of(answer): answer for answer in answers_in(database)}
        self._private, self._about_the_course = assignment.private, list[str]()
        settings = (self._out / assignment.course).resolve() if assignment.course else None
        try:
            if settings and not settings.is_file():
                raise UserError("course_has_moved", path=settings)
            own = open_course(self._base, settings, seed=assignment.seed)
        except UserError as error:
            self._about_the_course = [Message("desk_without_the_course", cause=error)]
            own = open_course(self._base, None)
        briefs: dict[str, Brief] = {}
        for lesson in {file.work.lesson for file in files if file.work and file.fate == "graded"}:
            briefs |= briefs_of(own, lesson)
        self._briefs = briefs

    def since(self, revision: int) -> dict[str, Any]:
        """The cards that have changed since this revision. One that has gone is None."""
        changed = (key for key, at in self._changed_at.items() if at > revision)
        cards = {key: self.cards.get(key) for key in changed}
        return {"revision": self._revision, "facts": self.facts, "cards": cards}

    def content_of(self, own_id: str) -> dict[str, Any]:
        card = self.cards.get(own_id, {})
        if card.get("kind") == "question":  # a part has its exercise's
            return contents.of_a_question(self._briefs.get(card["name"].partition(":")[0]))
        if card.get("kind") != "answer":
            return {}
        score = self.scores[own_id]
        versions = {e.version for cell in score.typed.entries.values() for e in cell}
        earlier = sorted((versions - {score.version}) & self._answers.keys())
        return contents.of_an_answer(score, [self._answers[version] for version in earlier])

    def is_public(self, score: Score) -> bool:
        """Whether an answer is the kit's own solution, but for names and comments."""
        name = score.exercise
        brief = self._briefs.get(name) if name in self._base and name not in self._private else None
        return bool(brief and are_alike(score.answer, brief.model, name))


def _about_the_lessons(marks: Marks) -> list[str]:
    if marks.assignment.is_settled:
        return []
    lessons = sorted({score.lesson for record in marks.records for score in record.scores})
    return [Message("desk_not_settled", lessons=", ".join(lessons))]
