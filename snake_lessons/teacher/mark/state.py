"""What the desk last read from the record, kept so that a page is sent only what has changed."""

from pathlib import Path
from typing import Any

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import Message
from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.grade.record.assignment import Assignment
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.entries import Entry
from snake_lessons.teacher.grade.record.hand_ins import answers_in, files_in
from snake_lessons.teacher.grade.record.markers import is_typed_in
from snake_lessons.teacher.grade.results.alike import are_alike
from snake_lessons.teacher.grade.results.scores import Score, version_of
from snake_lessons.teacher.grade.results.totals import Marks, marks_in
from snake_lessons.teacher.mark import contents
from snake_lessons.teacher.mark.briefs import Brief, briefs_of
from snake_lessons.teacher.mark.cards import Card, cards_of, id_of
from snake_lessons.teacher.release.own_course import open_course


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
