"""Writes review.csv and mistakes.csv. Every entry in them outlives a new run."""

import textwrap
from collections.abc import Iterator, Sequence

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.results import sheets
from snake_lessons.teaching.grading.results.entries import (
    ABSENT,
    CHANGED,
    COLUMNS,
    DISPUTED,
    FORMAT,
    KEY,
    NEW_MAXIMUM,
    OTHER_LESSONS,
    STAMP,
    Entry,
)
from snake_lessons.teaching.grading.results.memory import FILE_NAME, MISTAKES_NAME
from snake_lessons.teaching.grading.results.review import (
    Review,
    content_of,
    identity_of,
    identity_of_mistake,
    name_of,
)
from snake_lessons.teaching.grading.results.scores import TOTAL, Record, Score

_NOT_FOR_A_MISTAKE = ("automatic", "add_points", "days_late")


class ReviewSheets:
    def __init__(self, review: Review) -> None:
        self._review, self._pool, self._entries = review, review.pool, review.pool.entries

    def written(self, records: Sequence[Record]) -> tuple[dict[str, bytes], dict[str, object]]:
        """The two sheets by name, and what the next run is to remember of them."""
        rows = {FILE_NAME: list(self._rows(records)), MISTAKES_NAME: list(self._mistake_rows())}
        typed = [row for each in rows.values() for row in each if _stamps_in(row)]
        seen = dict(self._pool.gathered.seen)
        for row in typed:
            stamps, whose = textwrap.wrap(_stamps_in(row), STAMP), row["key"].split("-")[1]
            seen[whose] = sorted({*seen.get(whose, []), *stamps})
        memory = {"rows": [row | {"answer": ""} for row in typed], "seen": seen}
        contents = {name: self._sheet(name, each) for name, each in rows.items()}
        return contents, memory | {"merged": self._pool.gathered.merged}

    def _sheet(self, name: str, rows: list[dict[str, str]]) -> bytes:
        own = [*self._pool.gathered.sheets[name].own_columns]
        own += [column for row in rows for column in row if row[column] and column not in COLUMNS]
        usual = [each for each in COLUMNS if name == FILE_NAME or each not in _NOT_FOR_A_MISTAKE]
        columns = list(dict.fromkeys([*usual, *own]))
        header = [column.split("\0")[0] for column in columns]
        cells = [[row.get(column) for column in columns] for row in rows]
        return sheets.sheet_bytes([header, *cells], self._pool.gathered.sheets[FILE_NAME].separator)

    def _mistake_rows(self) -> Iterator[dict[str, str]]:
        for mistake in self._review.mistakes:
            example, name = mistake.example, name_of(mistake)
            about = Message("made_this_mistake", count=len(mistake.scores), title=mistake.title)
            code = example.answer.replace("\f", "\n")
            whose = identity_of_mistake(mistake)
            yield self._row(whose, name, example, f"{about}\n\n{code}".strip(), "any", None)
        yield from self._unused_rows(for_mistakes=True)

    def _row(
        self, whose: str, name: str, score: Score, answer: str, content: str, points: float | None
    ) -> dict[str, str]:
        entry = self._entries.get(whose)
        automatic = "" if points is None else sheets.number_text(points)
        most = sheets.number_text(score.max_points)
        point = "," if self._pool.gathered.sheets[FILE_NAME].separator == ";" else "."
        return (entry.cells if entry else {}) | {
            "lesson": score.lesson,
            "exercise": score.row_name,
            "student": name,
            "answer": answer,
            "automatic": automatic.replace(".", point),
            "max_points": most.replace(".", point),
            "flag": _flag(entry) if entry else "",
            "key": _stamped(f"v{FORMAT}-{whose}-{content}-{automatic}of{most}", entry),
        }

    def _rows(self, records: Sequence[Record]) -> Iterator[dict[str, str]]:
        """Written answers by question, then each student's code and total."""
        every = [(record, score) for record in records for score in [*record.scores, record.total]]
        written = [each for each in every if each[1].is_written]
        written.sort(key=lambda each: (each[1].lesson, each[1].exercise))
        others = [each for each in every if not each[1].is_written]
        for record, score in [*written, *others]:
            whose, content = identity_of(record, score), content_of(record, score)
            answer = score.answer if score.is_written else score.message
            yield self._row(whose, str(record.student), score, answer, content, score.automatic)
        yield from self._unused_rows(for_mistakes=False)
        yield from {tuple(note.cells.values()): note.cells for note in self._pool.notes}.values()

    def _unused_rows(self, for_mistakes: bool) -> Iterator[dict[str, str]]:
        for whose, entry in self._entries.items():
            if whose not in self._review.used and entry.is_for_a_mistake == for_mistakes:
                is_a_total = entry.exercise == TOTAL and entry.student in self._pool.students
                why = OTHER_LESSONS if is_a_total else ABSENT
                key = entry.cells["key"].replace(entry.key["identity"], whose) if entry.key else ""
                flag = f"{why} {_flag(entry)}".strip()
                moved = {"automatic": ""} if entry.was_under_automatic else {}
                yield entry.cells | moved | {"flag": flag, "key": _stamped(key, entry)}


def _stamped(key: str, entry: Entry | None) -> str:
    """With the stamps of what is typed in its row now. A key of format 1 has no place for them."""
    if not (found := KEY.match(key.strip())) or not found["max_points"]:
        return key
    bare = found[0][: found.end("max_points")]
    return f"{bare}-{entry.stamps}" if entry and entry.stamps else bare


def _stamps_in(row: dict[str, str]) -> str:
    found = KEY.match(row["key"])
    return (found and found["stamps"]) or ""


def _flag(entry: Entry) -> str:
    ours = [each for each in (CHANGED, NEW_MAXIMUM) if each in entry.cells["flag"]]
    ours += [DISPUTED] if entry.is_disputed else []
    return " ".join([*ours, entry.own_flag]).strip()
