"""review.csv: the one output that an instructor edits. Every entry in it outlives a new run."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.results import sheets
from snake_lessons.teaching.grading.results.scores import TOTAL, Record, Score
from snake_lessons.workspace.errors import UserError

FILE_NAME = "review.csv"
BACKUP_NAME = "review (previous).csv"
FORMAT = 1
COLUMNS = [
    "lesson", "exercise", "student", "answer", "automatic", "max_points",
    "points", "comment", "flag", "key",
]  # fmt: skip
# Part of the stored format: a later run reads these two back from the flag column.
CHANGED = "The answer has changed since this entry. Look again, then clear this cell."
ABSENT = "This entry is kept, but not used: its answer is not among the files."
# A spreadsheet may turn the name 007 into 7, so a row is known by its key: the format, then
# digests of whose answer it is and of what it said.
_KEY = re.compile(r"v(\d+)-(\w+)-(\w+)")

Entry = dict[str, str]


def _digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:12]


def _identity(student: object, lesson: str, exercise: str) -> str:
    # A total that was entered for one week's lessons must not count for the next week's.
    lessons = [lesson.strip()] if exercise.strip() == TOTAL else []
    return _digest(str(student).strip(), exercise.strip(), *lessons)


def _content(record: Record, score: Score) -> str:
    is_total = score is record.total
    answers = [each.answer for each in record.counted_scores] if is_total else [score.answer]
    return _digest(*(" ".join(answer.split()) for answer in answers))


@dataclass
class Review:
    entries: dict[str, Entry] = field(default_factory=dict)  # only rows that were typed in
    own_columns: list[str] = field(default_factory=list)
    separator: str = ","

    def apply_to(self, records: Sequence[Record], counted: Sequence[str]) -> None:
        for record in records:
            for score in [*record.scores, record.total]:
                if entry := self.entries.get(
                    _identity(record.student, score.lesson, score.exercise)
                ):
                    _apply(entry, score, _content(record, score))
            record.add_up(counted)

    def sheet(self, records: Sequence[Record]) -> bytes:
        columns = [*COLUMNS, *self.own_columns]
        rows = [[row.get(column) for column in columns] for row in self._rows(records)]
        return sheets.sheet_bytes(
            [[name.split("\0")[0] for name in columns], *rows], self.separator
        )

    def unused(self, records: Sequence[Record]) -> list[Entry]:
        present = {
            _identity(record.student, score.lesson, score.exercise)
            for record in records
            for score in [*record.scores, record.total]
        }
        return [entry for identity, entry in self.entries.items() if identity not in present]

    def _rows(self, records: Sequence[Record]) -> Iterator[dict[str, str]]:
        """Written answers by question, then each student's code and total."""
        every = [(record, score) for record in records for score in [*record.scores, record.total]]
        written = [each for each in every if each[1].is_written]
        written.sort(key=lambda each: (each[1].lesson, each[1].exercise))
        others = [each for each in every if not each[1].is_written]
        for record, score in [*written, *others]:
            identity = _identity(record.student, score.lesson, score.exercise)
            yield self.entries.get(identity, {}) | {
                "lesson": score.lesson,
                "exercise": score.exercise,
                "student": str(record.student),
                "answer": score.answer if score.is_written else score.message,
                "automatic": self._number(score.automatic),
                "max_points": self._number(score.max_points),
                "flag": CHANGED if score.has_changed else "",
                "key": f"v{FORMAT}-{identity}-{_content(record, score)}",
            }
        for entry in self.unused(records):
            yield entry | {"flag": f"{ABSENT} {CHANGED}" if CHANGED in entry["flag"] else ABSENT}

    def _number(self, number: float | None) -> str:
        text = "" if number is None else sheets.number_text(number)
        return text.replace(".", ",") if self.separator == ";" else text


def _apply(entry: Entry, score: Score, content: str) -> None:
    score.entered = sheets.number_in(entry["points"])
    score.comment = entry["comment"].strip()
    key = _KEY.fullmatch(entry["key"].strip())
    score.has_changed = CHANGED in entry["flag"] or bool(key and key[3] != content)
    if score.has_changed:
        score.flags.append(Message("changed_since_marked", name=score.exercise, file=FILE_NAME))
    if score.entered is not None and score.entered > score.max_points:
        score.flags.append(Message("entered_too_many", name=score.exercise))


def read_review(path: Path) -> Review:
    """Raises UserError rather than lose, or guess at, anything that was typed."""
    if not path.exists():
        return Review()
    needed = {"student", "exercise", "points"}
    sheet = sheets.read_sheet(path, lambda row, _: needed <= set(map(str.lower, row)))
    if not sheet:
        raise UserError("review_header_missing", path=path)
    names = [name.lower() for name in sheet.header]
    # The instructor's own columns may have no name, or the same one, so each gets its number.
    columns = [
        name if name in COLUMNS and name not in names[:index] else f"{sheet.header[index]}\0{index}"
        for index, name in enumerate(names)
    ]
    review = Review({}, [name for name in columns if name not in COLUMNS], sheet.separator)
    for number, row in sheet.rows:
        entry = dict.fromkeys(COLUMNS, "") | dict(
            zip(columns, map(sheets.as_typed, row), strict=True)
        )
        typed = [entry[name].strip() for name in ("points", "comment", *review.own_columns)]
        if any(typed):
            identity = _checked_identity(entry, f"{path}, row {number}")
            if review.entries.setdefault(identity, entry) != entry:
                raise UserError(
                    "two_entries",
                    path=path,
                    number=number,
                    student=entry["student"],
                    exercise=entry["exercise"],
                )
    return review


def _checked_identity(entry: Entry, place: str) -> str:
    points = sheets.number_in(entry["points"])
    if entry["points"].strip() and (points is None or points < 0):
        raise UserError("entry_not_a_number", place=place, points=entry["points"])
    key = _KEY.fullmatch(entry["key"].strip())
    if key and int(key[1]) > FORMAT:
        raise UserError("review_too_new", place=place)
    return key[2] if key else _identity(entry["student"], entry["lesson"], entry["exercise"])
