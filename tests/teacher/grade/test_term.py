"""Random terms of marking, held against a simple model of the totals."""

import random
from collections import defaultdict

import pytest

from tests.teacher.grade.desk import edit, gradebook, type_in
from tests.teacher.grade.handins import NAMES, rows_of, write
from tests.teacher.grade.stored import FIVE, FOUR, THREE

STUDENTS = {
    "leeann (41)": ("Lee, Ann", 41),
    "parkbo (42)": ("Park, Bo", 42),
    "吴波 (43)": ("吴, 波", 43),
}
FAILED = {FIVE: [], FOUR: ["next_position"], THREE: ["next_position", "crawl"]}
VALUES = {"points": ["0", "0.5", "2"], "add_points": ["-1", "0.25"], "comment": ["Neat.", "=很好"]}
MARKERS_VALUES = {"points": ["1", "0.75"], "add_points": ["-2", "1"], "comment": ["Slow.", "Hm."]}
PLACES = [(exercise, column) for exercise in ("next_position", "total") for column in VALUES]
STRAYS = ["review (conflicted copy).csv", "scores preview.csv", "mistakes-2.csv", "maria.csv"]
OPTIONS = [["--seed", 2], ["--seed", 1], ["--language", "zh"], ["--lesson", 3], ["--workers", 1]]


class Term:
    """The model: each cell has what each person last gave it. The teacher's word replaces all."""

    def __init__(self, desk, choose):
        self.desk, self.choose = desk, choose
        self.work = dict(zip(STUDENTS, [FOUR, FIVE, THREE], strict=True))
        self.given, self.credit = defaultdict(dict), ""
        self.typed, self.old_sheets = {}, []
        desk.grade(
            self.files(),
            gradebook(*STUDENTS.values()),
            *desk.settings("[late]\npercent_a_day = 10"),
        )
        self.markers = {desk.copy(name): ({}, {}) for name in ("maria.csv", "tom.csv")}

    def files(self):
        return {
            f"{name.split()[0]}_{STUDENTS[name][1]}_9_a.ipynb": each
            for name, each in self.work.items()
        }

    def shown(self, *cell):
        """None where two people differ."""
        values = set(self.given[cell].values())
        return None if len(values) > 1 else "".join(values)

    def total(self, student):
        cells = {place: self.shown(student, *place) for place in PLACES if place[1] != "comment"}
        points = {name: float(name not in FAILED[self.work[student]]) for name in NAMES}
        if self.work[student] != FIVE:
            points["next_position"] = float(self.credit or 0)
        own, added = cells["next_position", "points"], cells["next_position", "add_points"]
        points["next_position"] = max(0, float(own or points["next_position"]) + float(added or 0))
        fixed, change = cells["total", "points"], cells["total", "add_points"]
        if None in (fixed, change) or (not fixed and None in (own, added)):
            return None
        late = float(self.shown(student, "total", "days_late") or 0) / 10
        return max(0, float(fixed or sum(points.values()) * (1 - late)) + float(change or 0))

    def any_entry(self, values=VALUES):
        exercise, column = self.choose.choice(PLACES)
        student = self.choose.choice(list(self.work))
        return (student, exercise, column), self.choose.choice(values[column])

    def type(self, cell=None, value=None):
        cell, value = (cell, value) if cell else self.any_entry()
        type_in(self.desk.out / "review.csv", *cell[:2], **{cell[2]: value})
        self.typed[cell] = value

    def clear(self):
        if cells := [cell for cell in self.given if self.given[cell] and cell[0] in self.work]:
            self.type(self.choose.choice(cells), "")

    def type_days(self):
        self.type(
            (self.choose.choice(list(self.work)), "total", "days_late"), self.choose.choice("013")
        )

    def give_credit(self):
        if rows_of(self.desk.out / "mistakes.csv"):
            self.credit = self.choose.choice(["", "0.25", "0.5"])
            self.desk.edit(lambda rows: rows[0].update(points=self.credit), "mistakes.csv")

    def sort(self):
        self.desk.edit(self.choose.shuffle)

    def put_back_a_stale_sheet(self):
        self.grade()
        write(self.desk.out, self.choose.choice(self.old_sheets))
        self.grade()

    def leave_a_stray_copy(self):
        for content in self.choose.choice(self.old_sheets or [{}]).values():
            write(self.desk.out, {self.choose.choice(STRAYS): content})

    def mark_in_a_copy(self):
        path = self.choose.choice(list(self.markers))
        now, _ = self.markers[path]
        cell, value = self.any_entry(MARKERS_VALUES)
        if now and self.choose.random() < 0.3:
            cell, value = self.choose.choice(list(now)), ""
        now[cell] = value
        type_in(path, *cell[:2], **{cell[2]: value})
        edit(path, self.choose.shuffle)

    def resubmit(self):
        student = self.choose.choice(list(STUDENTS))
        self.work[student] = self.choose.choice(list(FAILED))
        if len(self.work) == len(STUDENTS) and self.choose.random() < 0.3:
            del self.work[student]
        self.grade()

    def grade(self):
        for cell, value in self.typed.items():
            if value != self.shown(*cell):
                self.given[cell] = {"teacher": value} if value else {}
        self.typed, options = {}, [*self.choose.choice(OPTIONS)]
        for path in self.choose.sample(list(self.markers), self.choose.randrange(3)):
            now, merged = self.markers[path]
            for cell in (cell for cell in now if now[cell] != merged.get(cell, "")):
                self.given[cell].pop(path.name, None)
                self.given[cell] |= {path.name: now[cell]} if now[cell] else {}
            merged |= now
            options += ["--merge", path]
        for name in ("review.csv", "mistakes.csv"):
            self.old_sheets.append({name: (self.desk.out / name).read_bytes()})
        self.desk.grade(self.files(), None, *options)
        self.compare()

    def compare(self):
        def number(cell):
            return pytest.approx(float(cell), abs=0.006) if cell else None

        wanted = {student: self.total(student) for student in self.work}
        assert {student: number(total) for student, total in self.desk.totals().items()} == wanted
        assert list(map(number, self.desk.marks())) == [wanted.get(student) for student in STUDENTS]
        for (student, exercise, column), said in self.given.items():
            if column == "comment" and student in self.work:
                page = self.desk.feedback(student.split()[0])
                cell = self.desk.row(student, exercise)["comment"]
                assert {
                    each for each in VALUES[column] + MARKERS_VALUES[column] if each in cell
                } == set(said.values())
                assert all(each in page for each in said.values())


STEPS = [
    *[Term.type, Term.mark_in_a_copy, Term.grade] * 3,
    *[Term.clear, Term.clear, Term.type_days, Term.give_credit, Term.sort],
    *[Term.put_back_a_stale_sheet, Term.leave_a_stray_copy, Term.resubmit],
]


@pytest.mark.parametrize("seed", range(12))
def test_every_total_is_the_models(desk, seed):
    term = Term(desk, choose := random.Random(seed))
    for _ in range(40):
        choose.choice(STEPS)(term)
    term.grade()
