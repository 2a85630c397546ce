"""`snake-lessons mark`: the marking desk, a page in the browser for marking one assignment by hand.

`server` passes each of the page's requests to the `Desk` here. The page is sent small `cards`, and
asks for the `contents` of those that it shows. It sends back "actions", such as giving points, and
each becomes an "entry" in the "record", which is marks.db. The page's script is in static/.
"""

import base64
import secrets
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.limits import no_collection
from snake_lessons.locale import Message
from snake_lessons.locale.code import static
from snake_lessons.notebook.storage import UserError, explaining, write_whole
from snake_lessons.teacher.grade import Cache, kit_fingerprint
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
_SCRIPTS = ("dom", "store", "marks", "fields", "film", "answer", "panel", "pages", "keys", "desk")

Reply = dict[str, Any]


class Desk:
    """Answers the page's requests. It holds no marks: the record is opened for each change."""

    def __init__(self, out: Path, base: Catalogue) -> None:
        self.out = out
        self.state = State(out, base)
        self._last_seen: list[object] = []
        with self._record() as database:
            if "id" not in database.read("published"):
                database.write("published", {"id": secrets.token_hex(8)})
            before = len(database.entries())
            take_sheets(database, out, [], None)
            if len(database.entries()) > before:  # so that the sheets show them as taken
                self._write(database)

    @contextmanager
    def _record(self) -> Iterator[Database]:
        """Open the record for a change. Afterwards save it, and bring the cards up to date."""
        refuse_unless_graded(self.out)
        with opened(self.out) as database:
            yield database
            database.commit()
            self.state.read(database)
            self._last_seen = self._file_times()

    def _file_times(self) -> list[object]:
        """Return times and sizes that change when any program saves the record or a sheet."""
        paths = filter(Path.exists, (self.out / name for name in (FILE_NAME, *FOR_TYPING_IN)))
        return [(facts.st_mtime_ns, facts.st_size) for facts in map(Path.stat, paths)]

    def page(self, **given: Any) -> bytes:
        """Make the desk's page. An assistant's copy works offline, from the cards in `given`."""
        return render_page(
            "desk.html",
            given=self.state.since(0) | given,
            script=static(*(f"teacher/mark/static/{name}.js" for name in _SCRIPTS)),
            style=static("teacher/mark/static/desk.css"),
            nonce=secrets.token_hex(16),
        )

    def sync(self, since: int, actions: Sequence[Any] = ()) -> Reply:
        """Record the page's actions, and return every card that changed after revision `since`."""
        if actions or self._last_seen != self._file_times():
            with self._record() as database:
                take_actions(database, actions)
        return self.state.since(since)

    def contents(self, ids: Sequence[str]) -> Reply:
        return {each: self.state.content_of(each) for each in ids}

    def history(self, student: str) -> Reply:
        """Tell how each of a student's marks, and their total, came about."""
        state = self.state
        reply = {}
        for card_id in [*state.cards[student]["answers"], student]:
            score = state.scores[card_id]
            group = state.cards[card_id].get("group")
            entries = history_of(score, state.cards[group]["row"] if group else None, state.entries)
            reply[card_id] = {"entries": list(entries), "is_public": state.is_public(score)}
        return reply

    def write(self) -> Reply:
        """Write every sheet and page, as `grade` does."""
        with self._record() as database:
            return {"lines": [*self._write(database), Message("results_are_in", out=self.out)]}

    def _write(self, database: Database) -> list[str]:
        cached = database.texts("cache")
        cache = Cache(cached, kit_fingerprint())
        cache.used |= cached  # keep all of it, for the next `grade`
        return write_results(database, self.out, take_sheets(database, self.out, [], None), cache)

    def merge(self, name: str, content: str) -> Reply:
        """Take in a marker's file, in base 64. Undo needs the numbers of the new entries."""
        with tempfile.TemporaryDirectory() as scratch, self._record() as database:
            path = Path(scratch, Path(name).name)
            before = len(database.entries())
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
        """Divide these questions' answers among the named assistants, and write a page for each."""
        names = list(dict.fromkeys(name.strip() for name in names if name.strip()))
        if not names or not questions:
            raise UserError("share_needs_names")
        self.sync(0)
        shares = shares_of(self.state.cards, questions, len(names), by)
        return {"lines": list(map(self._write_a_share, names, shares))}

    def _write_a_share(self, name: str, cards: dict[str, Card]) -> str:
        """Write one assistant's page, and return the line that tells the teacher so."""
        answers = [card for card in cards.values() if card["kind"] == "answer"]
        if not answers:
            return Message("share_is_empty", name=name)
        entries = self.state.entries
        # The assistant's actions that were merged before, which their page need not send again.
        taken = keys_taken(entries) & {each.key for each in entries if each.marker == name}
        shown = self.contents(list(cards))
        page = self.page(marker=name, cards=cards, contents=shown, taken=sorted(taken))
        path = self.out / ASSISTANTS / f"{file_name_for(Student(name))}.html"
        with explaining("cannot_write", out=path):
            write_whole(path, page)
        left = still_to_mark(answers)
        return Message("share_written", name=name, path=path, count=len(answers), left=left)


class State:
    """The cards as the desk last read them, so that a page is sent only what has changed."""

    def __init__(self, out: Path, base: Catalogue) -> None:
        self._out, self._base = out, base
        self.cards: dict[str, Card] = {}
        self.scores: dict[str, Score] = {}
        self.entries: list[Entry] = []
        self.facts: dict[str, Any] = {"run": None}  # about the whole assignment
        self._revision = 0  # counts the readings of the record
        self._changed_at: dict[str, int] = {}  # for each card, the revision of its last change

    @no_collection()  # with a large class, collecting garbage would take a third of the time
    def read(self, database: Database) -> None:
        """Make the cards afresh from the record, and note which of them have changed."""
        published = database.read("published")
        if not (assignment := database.read("assignment")):
            raise UserError("no_record", out=self._out)
        run = published.get("graded", "")  # which differs for each run of `grade`
        if run != self.facts["run"]:
            self._read_the_work(database, Assignment(**assignment))
        marks = marks_in(database, self._work)
        self.entries = database.entries()
        cards = cards_of(marks, database.rubrics())
        self._revision += 1
        changed = (key for key in cards | self.cards if cards.get(key) != self.cards.get(key))
        self._changed_at = self._changed_at | dict.fromkeys(changed, self._revision)
        self.scores = {id_of(s.row): s for r in marks.records for s in [*r.scores, r.total]}
        self._records = {id_of(record.total.row): record for record in marks.records}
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
        """Read the students' answers and the course's questions, which only `grade` changes."""
        self._work = files_in(database)
        files, _ = self._work
        self._answers = {version_of(answer): answer for answer in answers_in(database)}
        self._private = assignment.private
        self._about_the_course: list[str] = []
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

    def content_of(self, card_id: str) -> dict[str, Any]:
        card = self.cards.get(card_id, {})
        if card.get("kind") == "question":  # a part, "name:title", shows its whole exercise
            return contents.of_a_question(self._briefs.get(card["name"].partition(":")[0]))
        if card.get("kind") != "answer":
            return {}
        score, record = self.scores[card_id], self._records[card["student"]]
        versions = {e.version for cell in score.typed.entries.values() for e in cell}
        earlier = sorted((versions - {score.version}) & self._answers.keys())
        return contents.of_an_answer(score, record, [self._answers[version] for version in earlier])

    def is_public(self, score: Score) -> bool:
        """Is an answer a built-in exercise's public solution, but for names and comments?"""
        name = score.exercise
        if name not in self._base or name in self._private or name not in self._briefs:
            return False
        return are_alike(score.answer, self._briefs[name].model, name)


def _about_the_lessons(marks: Marks) -> list[str]:
    """Warn the marker if nobody has yet said which lessons the assignment consists of."""
    if marks.assignment.is_settled:
        return []
    lessons = sorted({score.lesson for record in marks.records for score in record.scores})
    return [Message("desk_not_settled", lessons=", ".join(lessons))]
