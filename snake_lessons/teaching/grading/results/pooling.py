"""Pools every marker's entries, and finds the student whom each is for."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress

from snake_lessons.teaching.grading.intake.platforms import Student
from snake_lessons.teaching.grading.results.entries import (
    ABSENT,
    OTHER_LESSONS,
    Entry,
    identity,
)
from snake_lessons.teaching.grading.results.memory import Gathered
from snake_lessons.teaching.grading.results.merging import merged
from snake_lessons.teaching.grading.results.scores import TOTAL
from snake_lessons.workspace.errors import UserError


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


class Pool:
    """One entry for each row, by the digest of whose it is."""

    def __init__(
        self, gathered: Gathered, students: Collection[Student], counted: Sequence[str]
    ) -> None:
        self.gathered, self.counted = gathered, counted
        self.students = {str(student).strip(): student for student in students}
        self.renamed: dict[str, Student] = {}
        self.put_back: list[str] = []  # which an older copy of the sheet had replaced
        self.conflicts: list[str] = []
        self.entries: dict[str, Entry] = {}
        every = [entry for sheet in gathered.sheets.values() for entry in sheet.entries]
        self.notes = [each for each in every if not (each.student or each.exercise)]
        versions: dict[str, dict[str, Entry]] = defaultdict(dict)
        for name, sheet in gathered.sheets.items():
            for whose, entry in self._by_identity(sheet.entries).items():
                versions[whose][name] = entry
        remembered: dict[str, Entry] = {}
        for entry in gathered.remembered:
            with suppress(UserError):  # only what the instructor can mend may stop a run
                remembered |= self._by_identity([entry])
        for whose in {**versions, **remembered}:
            self._merge(whose, remembered.get(whose), versions[whose])

    def _by_identity(self, entries: list[Entry]) -> dict[str, Entry]:
        found: dict[str, Entry] = {}
        for entry in (entry for entry in entries if entry.student or entry.exercise):
            if entry.exercise == TOTAL and not entry.cells["lesson"].strip():
                entry.cells["lesson"] = " + ".join(self.counted)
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
        entry, differing = merged(
            remembered, list(versions.values()), self.gathered.seen.get(whose, ())
        )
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
            self.entries[whose] = entry

    def _student_of(self, entry: Entry) -> Student | None:
        """None for one who is not in this batch."""
        if entry.is_keyed_for(entry.student):
            return self.students.get(entry.student) or self._now_called(entry.student)
        possible = [s for s in self.students.values() if _may_have_become(s, entry.student)]
        keyed = [student for name, student in self.students.items() if entry.is_keyed_for(name)]
        if entry.student not in self.students and set(keyed) & set(possible):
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
            for student in self.students.values()
            if _has_the_id_of(student, name) or name in student.other_names
        ]
        if len(found) != 1:
            return None
        self.renamed[name] = found[0]
        return found[0]
