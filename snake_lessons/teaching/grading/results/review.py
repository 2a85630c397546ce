"""review.csv: the one output that an instructor edits. Every entry in it outlives a new run."""

import re
from collections.abc import Collection, Iterator, Sequence

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.platforms import Student
from snake_lessons.teaching.grading.results import sheets
from snake_lessons.teaching.grading.results.entries import (
    ABSENT,
    CHANGED,
    COLUMNS,
    FORMAT,
    NEW_MAXIMUM,
    OTHER_LESSONS,
    Entry,
    Typed,
    digest,
    identity,
)
from snake_lessons.teaching.grading.results.scores import TOTAL, Record, Score
from snake_lessons.workspace.errors import UserError

FILE_NAME = "review.csv"
BACKUP_NAME = "review (previous).csv"


def _content(record: Record, score: Score) -> str:
    is_total = score is record.total
    answers = [each.answer for each in record.counted_scores] if is_total else [score.answer]
    return digest(*(" ".join(answer.split()) for answer in answers))


def _identity_of(record: Record, score: Score) -> str:
    return identity(record.student, score.lesson, score.exercise)


def _has_the_id_of(student: Student, name: str) -> bool:
    return bool(student.id) and name.endswith(f"({student.id})")


def _may_have_become(student: Student, name: str) -> bool:
    """Whether a spreadsheet could have made that of their name: 7 of 007, or ?? of 吴波."""
    own = str(student).strip()
    if re.fullmatch(r"[\d.,:/E+-]+", own, re.IGNORECASE):  # a number or a date, to Excel
        is_whole = own.isdecimal() and name.isdecimal()
        return int(own) == int(name) or len(own) > 15 if is_whole else bool(re.search(r"\d", name))
    pattern = ".+".join(map(re.escape, re.split("[^ -~]+", own)))
    return _has_the_id_of(student, name) or bool(re.fullmatch(pattern, name, re.IGNORECASE))


class Review:
    """The instructor's entries, each with the student whom it is for."""

    def __init__(self, typed: Typed, students: Collection[Student], counted: Sequence[str]) -> None:
        self.typed, self._counted = typed, counted
        self._students = {str(student).strip(): student for student in students}
        self.renamed: dict[str, Student] = {}
        self.moved: list[str] = []  # from under `automatic`
        self._entries: dict[str, Entry] = {}
        self._totals: dict[Student, list[Entry]] = {student: [] for student in students}
        self._used = set[str]()
        self._notes = [entry for entry in typed.entries if not (entry.student or entry.exercise)]
        self.outgrown: list[str] = []  # entered out of another maximum
        for entry in (entry for entry in typed.entries if entry.student or entry.exercise):
            if entry.exercise == TOTAL and not entry.cells["lesson"].strip():
                entry.cells["lesson"] = " + ".join(counted)
            if student := self._student_of(entry):
                entry.cells["student"] = str(student)
                self._totals[student] += [entry] if entry.exercise == TOTAL else []
            whose = identity(entry.student, entry.cells["lesson"], entry.exercise)
            whose = entry.key["identity"] if entry.key and not student else whose
            if self._entries.setdefault(whose, entry) != entry:
                values = {"student": entry.student, "exercise": entry.exercise}
                raise UserError("two_entries", place=entry.place, **values)

    def _student_of(self, entry: Entry) -> Student | None:
        """None for one who is not in this batch."""
        if entry.is_keyed_for(entry.student):
            return self._students.get(entry.student) or self._now_called(entry.student)
        possible = [s for s in self._students.values() if _may_have_become(s, entry.student)]
        keyed = [student for name, student in self._students.items() if entry.is_keyed_for(name)]
        if entry.student not in self._students and set(keyed) & set(possible):
            return keyed[0]
        if keyed or any(
            entry.student == str(s) or _has_the_id_of(s, entry.student) for s in possible
        ):
            raise UserError("key_is_anothers", place=entry.place, student=entry.student)
        return None

    def _now_called(self, name: str) -> Student | None:
        """A name may change. The id stays, and so does a name that the roster led to them."""
        found = [
            student
            for student in self._students.values()
            if _has_the_id_of(student, name) or name in student.other_names
        ]
        if len(found) != 1:
            return None
        self.renamed[name] = found[0]
        return found[0]

    def apply_to(self, records: Sequence[Record]) -> None:
        for record in records:
            for score in record.scores:
                self._apply(record, score)
            record.add_up(self._counted)
            self._apply(record, record.total)
            for entry in self._totals[record.student] if record.total.entered is None else []:
                # One for a different week is no concern of this one's.
                before, now = entry.cells["lesson"], record.total.lesson
                is_related = before != now and not set(before.split(" + ")).isdisjoint(
                    self._counted
                )
                if is_related and entry.points is not None:
                    doubt = Message(
                        "total_for_other_lessons", file=FILE_NAME, before=before, now=now
                    )
                    record.doubts.append(doubt)
            record.add_up(self._counted)

    def _apply(self, record: Record, score: Score) -> None:
        if not (entry := self._entries.get(whose := _identity_of(record, score))):
            return
        self._used.add(whose)
        is_stale = bool(entry.key and entry.key["content"] != _content(record, score))
        if entry.was_under_automatic:
            is_sure = entry.key and entry.key["max_points"]
            if not is_sure and entry.points == score.automatic:  # an entry was only cleared
                entry.cells["points"] = ""
            else:
                self.moved.append(f"{record.student}, {score.exercise}")
        score.entered, score.comment = entry.points, entry.cells["comment"].strip()
        if is_stale:
            entry.cells["flag"] += CHANGED
        if entry.points and entry.key and entry.key["max_points"] not in (None, _maximum(score)):
            entry.cells["flag"] += NEW_MAXIMUM
        if NEW_MAXIMUM in entry.cells["flag"] and entry.points:
            self.outgrown.append(f"{record.student}, {score.exercise}")
            if score is record.total:  # it may have meant that many points, or that share
                score.entered = None
                record.doubts.append(Message("total_of_another_maximum", file=FILE_NAME))
        score.has_changed = CHANGED in entry.cells["flag"]
        if score.has_changed:
            score.flags.append(Message("changed_since_marked", name=score.exercise, file=FILE_NAME))
        if score.entered is not None and score.entered > score.max_points:
            score.flags.append(Message("entered_too_many", name=score.exercise))

    @property
    def unused(self) -> list[Entry]:
        return [entry for whose, entry in self._entries.items() if whose not in self._used]

    def sheet(self, records: Sequence[Record]) -> bytes:
        columns = [*COLUMNS, *self.typed.own_columns]
        rows = [[row.get(column) for column in columns] for row in self._rows(records)]
        header = [name.split("\0")[0] for name in columns]
        return sheets.sheet_bytes([header, *rows], self.typed.separator)

    def _rows(self, records: Sequence[Record]) -> Iterator[dict[str, str]]:
        """Written answers by question, then each student's code and total."""
        every = [(record, score) for record in records for score in [*record.scores, record.total]]
        written = [each for each in every if each[1].is_written]
        written.sort(key=lambda each: (each[1].lesson, each[1].exercise))
        others = [each for each in every if not each[1].is_written]
        point = "," if self.typed.separator == ";" else "."
        for record, score in [*written, *others]:
            entry = self._entries.get(whose := _identity_of(record, score))
            automatic = "" if score.automatic is None else sheets.number_text(score.automatic)
            most = _maximum(score)
            yield (entry.cells if entry else {}) | {
                "lesson": score.lesson,
                "exercise": score.exercise,
                "student": str(record.student),
                "answer": score.answer if score.is_written else score.message,
                "automatic": automatic.replace(".", point),
                "max_points": most.replace(".", point),
                "flag": _flag(entry) if entry else "",
                "key": f"v{FORMAT}-{whose}-{_content(record, score)}-{automatic}of{most}",
            }
        for whose, entry in self._entries.items():
            if whose not in self._used:
                is_a_total = entry.exercise == TOTAL and entry.student in self._students
                why = OTHER_LESSONS if is_a_total else ABSENT
                key = entry.cells["key"].replace(entry.key["identity"], whose) if entry.key else ""
                flag = f"{why} {_flag(entry)}".strip()
                moved = {"automatic": ""} if entry.was_under_automatic else {}
                yield entry.cells | moved | {"flag": flag, "key": key}
        yield from (note.cells for note in self._notes)


def _maximum(score: Score) -> str:
    return sheets.number_text(score.max_points)


def _flag(entry: Entry) -> str:
    ours = [each for each in (CHANGED, NEW_MAXIMUM) if each in entry.cells["flag"]]
    return " ".join([*ours, entry.own_flag]).strip()
