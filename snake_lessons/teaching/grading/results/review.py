"""review.csv and mistakes.csv: what an instructor edits. Every entry outlives a new run."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.platforms import Student
from snake_lessons.teaching.grading.results import sheets
from snake_lessons.teaching.grading.results.difficulties import SameMistake, same_mistakes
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
    digest,
    identity,
)
from snake_lessons.teaching.grading.results.late import Lateness
from snake_lessons.teaching.grading.results.memory import FILE_NAME, MISTAKES_NAME, Gathered
from snake_lessons.teaching.grading.results.merging import merged
from snake_lessons.teaching.grading.results.scores import TOTAL, Record, Score
from snake_lessons.workspace.errors import UserError

_NOT_FOR_A_MISTAKE = ("automatic", "add_points", "days_late")


def _content(record: Record, score: Score) -> str:
    is_total = score is record.total
    answers = [each.answer for each in record.counted_scores] if is_total else [score.answer]
    return digest(*(" ".join(answer.split()) for answer in answers))


def _identity_of(record: Record, score: Score) -> str:
    return identity(record.student, score.lesson, score.row_name)


def _name_of(mistake: SameMistake) -> str:
    """It stands under `student`."""
    return f"mistake {digest(mistake.facts)[:6]}"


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

    def __init__(
        self, gathered: Gathered, students: Collection[Student], counted: Sequence[str]
    ) -> None:
        self.gathered, self._counted = gathered, counted
        self._students = {str(student).strip(): student for student in students}
        self.renamed: dict[str, Student] = {}
        self.moved: list[str] = []  # from under `automatic`
        self.outgrown: list[str] = []  # entered out of another maximum
        self.put_back: list[str] = []  # which an older copy of the sheet had replaced
        self.conflicts: list[str] = []
        self._entries: dict[str, Entry] = {}
        self._seen = dict(gathered.seen)
        self._used = set[str]()
        self._mistakes: list[SameMistake] = []
        every = [entry for sheet in gathered.sheets.values() for entry in sheet.entries]
        self._notes = [each for each in every if not (each.student or each.exercise)]
        versions: dict[str, dict[str, Entry]] = defaultdict(dict)
        for name, sheet in gathered.sheets.items():
            for whose, entry in self._by_identity(sheet.entries).items():
                versions[whose][name] = entry
        remembered = self._by_identity(gathered.remembered)
        for whose in {**versions, **remembered}:
            self._merge(whose, remembered.get(whose), versions[whose])

    def _by_identity(self, entries: list[Entry]) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for entry in (entry for entry in entries if entry.student or entry.exercise):
            if entry.exercise == TOTAL and not entry.cells["lesson"].strip():
                entry.cells["lesson"] = " + ".join(self._counted)
            if student := self._student_of(entry):
                entry.cells["student"] = str(student)
            whose = identity(entry.student, entry.cells["lesson"], entry.exercise)
            whose = entry.key["identity"] if entry.key and not student else whose
            if whose not in found or found[whose].is_empty:
                found[whose] = entry
            elif found[whose] != entry and not entry.is_empty:
                values = {"student": entry.student, "exercise": entry.exercise}
                raise UserError("two_entries", place=entry.place, **values)
        return found

    def _merge(self, whose: str, remembered: Entry | None, versions: dict[str, Entry]) -> None:
        """A row that was of no use, and has been deleted, stays deleted."""
        flag = remembered.cells["flag"] if remembered else ""
        if not versions and (ABSENT in flag or OTHER_LESSONS in flag):
            return
        entry, differing = merged(remembered, list(versions.values()), self._seen.get(whose, ()))
        who = f"{entry.student}, {entry.exercise}"
        for column in differing:
            said = [
                f"{e.value(column)} ({name})" for name, e in versions.items() if e.value(column)
            ]
            if remembered and (old := remembered.value(column)):
                said += [] if old in [e.value(column) for e in versions.values()] else [old]
            self.conflicts.append(f"{who}, {column}: {' / '.join(each[:80] for each in said)}")
        is_as_it_was = remembered and entry.stamps == remembered.stamps
        if is_as_it_was and entry.stamps not in [each.stamps for each in versions.values()]:
            self.put_back.append(who)
        if not entry.is_empty:
            self._entries[whose] = entry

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

    def apply_to(self, records: Sequence[Record], lateness: Lateness | None = None) -> None:
        """Points for a mistake come first, so that those for one student outrank them."""
        self._mistakes = same_mistakes(records)
        for mistake in self._mistakes:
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
        example = mistake.example
        if not (
            entry := self._entries.get(whose := identity(_name_of(mistake), "", example.row_name))
        ):
            return
        self._used.add(whose)
        self._flag_a_new_maximum(entry, example)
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
            if is_related and any(
                entry.value(each) for each in ("points", "add_points", "days_late")
            ):
                doubt = Message("total_for_other_lessons", file=FILE_NAME, before=before, now=now)
                record.doubts.append(doubt)

    def _flag_a_new_maximum(self, entry: Entry, score: Score) -> bool:
        if entry.points and entry.key and entry.key["max_points"] not in (None, _maximum(score)):
            entry.cells["flag"] += NEW_MAXIMUM
        if is_outgrown := bool(entry.points and NEW_MAXIMUM in entry.cells["flag"]):
            self.outgrown.append(f"{entry.student}, {score.exercise}")
        return is_outgrown

    def _apply(self, record: Record, score: Score) -> None:
        if not (entry := self._entries.get(whose := _identity_of(record, score))):
            return
        self._used.add(whose)
        record.add_up(self._counted)
        is_stale = bool(entry.key and entry.key["content"] != _content(record, score))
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
        return [entry for whose, entry in self._entries.items() if whose not in self._used]

    @property
    def disputed(self) -> list[str]:
        return [f"{e.student}, {e.exercise}" for e in self._entries.values() if e.is_disputed]

    def sheets(self, records: Sequence[Record]) -> tuple[dict[str, bytes], dict[str, object]]:
        """The two sheets by name, and what the next run is to remember of them."""
        rows = {FILE_NAME: list(self._rows(records)), MISTAKES_NAME: list(self._mistake_rows())}
        typed = [row for each in rows.values() for row in each if _stamps_in(row)]
        for row in typed:
            stamps, whose = textwrap.wrap(_stamps_in(row), STAMP), row["key"].split("-")[1]
            self._seen[whose] = sorted({*self._seen.get(whose, []), *stamps})
        memory = {"rows": [row | {"answer": ""} for row in typed], "seen": self._seen}
        contents = {name: self._sheet(name, each) for name, each in rows.items()}
        return contents, memory | {"merged": self.gathered.merged}

    def _sheet(self, name: str, rows: list[dict[str, str]]) -> bytes:
        own = [*self.gathered.sheets[name].own_columns]
        own += [column for row in rows for column in row if row[column] and column not in COLUMNS]
        usual = [each for each in COLUMNS if name == FILE_NAME or each not in _NOT_FOR_A_MISTAKE]
        columns = list(dict.fromkeys([*usual, *own]))
        header = [column.split("\0")[0] for column in columns]
        cells = [[row.get(column) for column in columns] for row in rows]
        return sheets.sheet_bytes([header, *cells], self.gathered.sheets[FILE_NAME].separator)

    def _mistake_rows(self) -> Iterator[dict[str, str]]:
        for mistake in self._mistakes:
            example, name = mistake.example, _name_of(mistake)
            about = Message("made_this_mistake", count=len(mistake.scores), title=mistake.title)
            code = example.answer.replace("\f", "\n")
            whose = identity(name, "", example.row_name)
            yield self._row(whose, name, example, f"{about}\n\n{code}".strip(), "any", None)

    def _row(
        self, whose: str, name: str, score: Score, answer: str, content: str, points: float | None
    ) -> dict[str, str]:
        entry = self._entries.get(whose)
        automatic, most = "" if points is None else sheets.number_text(points), _maximum(score)
        point = "," if self.gathered.sheets[FILE_NAME].separator == ";" else "."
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
            whose, content = _identity_of(record, score), _content(record, score)
            answer = score.answer if score.is_written else score.message
            yield self._row(whose, str(record.student), score, answer, content, score.automatic)
        for whose, entry in self._entries.items():
            if whose not in self._used:
                is_a_total = entry.exercise == TOTAL and entry.student in self._students
                why = OTHER_LESSONS if is_a_total else ABSENT
                key = entry.cells["key"].replace(entry.key["identity"], whose) if entry.key else ""
                flag = f"{why} {_flag(entry)}".strip()
                moved = {"automatic": ""} if entry.was_under_automatic else {}
                yield entry.cells | moved | {"flag": flag, "key": _stamped(key, entry)}
        yield from {tuple(note.cells.values()): note.cells for note in self._notes}.values()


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


def _stamped(key: str, entry: Entry | None) -> str:
    """With the stamps of what is typed in its row now. A key of format 1 has no place for them."""
    if not (found := KEY.match(key.strip())) or not found["max_points"]:
        return key
    bare = found[0][: found.end("max_points")]
    return f"{bare}-{entry.stamps}" if entry and entry.stamps else bare


def _stamps_in(row: dict[str, str]) -> str:
    found = KEY.match(row["key"])
    return (found and found["stamps"]) or ""


def _maximum(score: Score) -> str:
    return sheets.number_text(score.max_points)


def _flag(entry: Entry) -> str:
    ours = [each for each in (CHANGED, NEW_MAXIMUM) if each in entry.cells["flag"]]
    ours += [DISPUTED] if entry.is_disputed else []
    return " ".join([*ours, entry.own_flag]).strip()
