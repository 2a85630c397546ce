"""Applies what the instructor has typed to the scores."""

from collections.abc import Sequence

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.results import sheets
from snake_lessons.teaching.grading.results.difficulties import SameMistake, same_mistakes
from snake_lessons.teaching.grading.results.entries import (
    CHANGED,
    MISTAKE,
    NEW_MAXIMUM,
    NUMBERS,
    Entry,
    digest,
    identity,
)
from snake_lessons.teaching.grading.results.late import Lateness
from snake_lessons.teaching.grading.results.memory import FILE_NAME
from snake_lessons.teaching.grading.results.pooling import Pool
from snake_lessons.teaching.grading.results.scores import TOTAL, Record, Score


def content_of(record: Record, score: Score) -> str:
    is_total = score is record.total
    answers = [each.answer for each in record.counted_scores] if is_total else [score.answer]
    return digest(*(" ".join(answer.split()) for answer in answers))


def identity_of(record: Record, score: Score) -> str:
    return identity(record.student, score.lesson, score.row_name)


def name_of(mistake: SameMistake) -> str:
    """It stands under `student`."""
    return f"{MISTAKE}{digest(mistake.facts)[:6]}"


def identity_of_mistake(mistake: SameMistake) -> str:
    return identity(name_of(mistake), "", mistake.example.row_name)


class Review:
    def __init__(self, pool: Pool) -> None:
        self.pool, self._entries, self._counted = pool, pool.entries, pool.counted
        self.used = set[str]()
        self.mistakes: list[SameMistake] = []
        self.moved: list[str] = []  # from under `automatic`
        self.outgrown: list[str] = []  # entered out of another maximum

    def apply_to(self, records: Sequence[Record], lateness: Lateness | None = None) -> None:
        """Points for a mistake come first, so that those for one student outrank them."""
        self.mistakes = same_mistakes(records)
        for mistake in self.mistakes:
            self._give_to_all(mistake)
        for record in records:
            for score in [*record.scores, record.total]:
                self._apply(record, score)
            if lateness:
                lateness.apply_to(record, self._counted)
            elif record.days_late:
                record.doubts.append(Message("days_late_without_a_rule"))
            self._doubt_totals_for_other_lessons(record)
            record.add_up(self._counted)

    def _give_to_all(self, mistake: SameMistake) -> None:
        if not (entry := self._entries.get(whose := identity_of_mistake(mistake))):
            return
        self.used.add(whose)
        self._flag_a_new_maximum(entry, mistake.example)
        for score in mistake.scores:
            score.entered, score.comment = entry.points, entry.cells["comment"].strip()
            if entry.points is not None or entry.is_disputed:
                score.automatic = entry.points

    def _doubt_totals_for_other_lessons(self, record: Record) -> None:
        """One for a different week is no concern of this one's."""
        for entry in self.unused if record.total.entered is None else []:
            before, now = entry.cells["lesson"], record.total.lesson
            if entry.exercise != TOTAL or entry.student != str(record.student).strip():
                continue
            is_related = before != now and not set(before.split(" + ")).isdisjoint(self._counted)
            if is_related and any(map(entry.value, NUMBERS)):
                doubt = Message("total_for_other_lessons", file=FILE_NAME, before=before, now=now)
                record.doubts.append(doubt)

    def _flag_a_new_maximum(self, entry: Entry, score: Score) -> bool:
        most = sheets.number_text(score.max_points)
        if entry.points and entry.key and entry.key["max_points"] not in (None, most):
            entry.cells["flag"] += NEW_MAXIMUM
        if is_outgrown := bool(entry.points and NEW_MAXIMUM in entry.cells["flag"]):
            self.outgrown.append(f"{entry.student}, {score.exercise}")
        return is_outgrown

    def _apply(self, record: Record, score: Score) -> None:
        if not (entry := self._entries.get(whose := identity_of(record, score))):
            return
        self.used.add(whose)
        record.add_up(self._counted)
        is_stale = bool(entry.key and entry.key["content"] != content_of(record, score))
        if entry.was_under_automatic:
            is_sure = entry.key and entry.key["max_points"]
            if not is_sure and entry.points == score.automatic:  # an entry was only cleared
                entry.cells["points"] = ""
            else:
                self.moved.append(f"{record.student}, {score.exercise}")
        _enter(entry, record, score)
        if is_stale:
            entry.cells["flag"] += CHANGED
        if self._flag_a_new_maximum(entry, score) and score is record.total:
            score.entered = None  # it may have meant that many points, or that share
            record.doubts.append(Message("total_of_another_maximum", file=FILE_NAME))
        score.has_changed = CHANGED in entry.cells["flag"]
        if score.has_changed:
            score.flags.append(Message("changed_since_marked", name=score.exercise, file=FILE_NAME))
        if score.entered is not None and score.entered > score.max_points:
            score.flags.append(Message("entered_too_many", name=score.exercise))

    @property
    def unused(self) -> list[Entry]:
        return [entry for whose, entry in self._entries.items() if whose not in self.used]

    @property
    def disputed(self) -> list[str]:
        return [f"{e.student}, {e.exercise}" for e in self._entries.values() if e.is_disputed]


def _enter(entry: Entry, record: Record, score: Score) -> None:
    """What is added follows the automatic points, and so outlives a regrade."""
    added = sheets.number_in(entry.cells["add_points"]) or 0
    score.entered = score.entered if entry.points is None else entry.points
    score.comment = entry.cells["comment"].strip() or score.comment
    if score is record.total:
        score.added, record.days_late = added, sheets.number_in(entry.cells["days_late"])
    elif added and score.points is not None:
        score.entered = max(0, score.points + added)
    if entry.is_disputed and (score is record.total or score in record.counted_scores):
        record.doubts.append(Message("markers_differ", name=score.exercise, file=FILE_NAME))
