"""A small class, graded again and again. All the names are invented."""

import csv
import html
import re

from tests.teacher.grade.handins import rows_of, run, write, zipped
from tests.teacher.grade.stored import FIVE, FOUR
from tests.teacher.grade.test_rosters import saved

PAIR = {"leeann_41_901_a.ipynb": FIVE, "parkbo_42_902_a.ipynb": FOUR}
ANN, BO, CY = ("Lee, Ann", 41), ("Park, Bo", 42), ("Dunn, Cy", 43)


def gradebook(*people, columns=("Snake (7)",)):
    """A person is a name, an id, and then their first cells."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *columns, "Final Score"]
    points = ["5" if name.endswith(")") else "" for name in columns]
    rows = [header, ["    Points Possible", "", "", "", "", *points, "(read only)"]]
    for name, number, *cells in people:
        cells += [""] * (len(columns) - len(cells))
        rows.append([name, str(number), f"S{number}", f"user{number}", "A", *cells, ""])
    return rows


class Desk:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"

    def attempt(self, files=PAIR, roster=None, *options, name="submissions.zip"):
        write(self.folder, {name: files if isinstance(files, bytes) else zipped(files)})
        if roster:
            content = roster if isinstance(roster, bytes) else saved(roster)
            options += ("--roster", write(self.folder, {"roster.csv": content}) / "roster.csv")
        return run("grade", self.folder / name, "--out", self.out, *options)

    def grade(self, *arguments, **named):
        result = self.attempt(*arguments, **named)
        assert result.exit_code == 0, result.output
        return result.output

    def refusal(self, *arguments, **named):
        before = self.contents()
        result = self.attempt(*arguments, **named)
        assert (result.exit_code, self.contents()) == (1, before), result.output
        return result.output

    def contents(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}

    def totals(self):
        return {row["student"]: row["total"] for row in rows_of(self.out / "gradebook.csv")}

    def points(self):
        return list(self.totals().values())

    def marks(self, column="Snake (7)"):
        rows = rows_of(self.out / "upload.csv")
        return [row[column] for row in rows if "Possible" not in row.get("Student", "")]

    def edit(self, change, name="review.csv"):
        edit(self.out / name, change)

    def type_in(self, who, exercise, /, **cells):
        self.edit(lambda rows: row_of(rows, who, exercise).update(cells))

    def row(self, who, exercise):
        return row_of(rows_of(self.out / "review.csv"), who, exercise)

    def copy(self, name, *entries):
        """A marker's copy of review.csv as it is now. An entry is who, an exercise, and cells."""
        path = write(self.folder, {name: (self.out / "review.csv").read_bytes()}) / name
        for who, exercise, cells in entries:
            type_in(path, who, exercise, **cells)
        return path

    def settings(self, text, name="course.toml"):
        return "--course", write(self.folder, {name: text}) / name

    def feedback(self, name):
        return html.unescape(next(self.out.glob(f"feedback/{name}*")).read_text(encoding="utf-8"))

    def report(self):
        page = (self.out / "report.html").read_text(encoding="utf-8")
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())


def edit(path, change, encoding="utf-8"):
    rows = rows_of(path)
    columns = dict(rows[0]) if rows else {}
    change(rows)
    with path.open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, rows[0] if rows else columns)
        writer.writeheader()
        writer.writerows(rows)


def type_in(path, who, exercise, /, **cells):
    edit(path, lambda rows: row_of(rows, who, exercise).update(cells))


def row_of(rows, who, exercise):
    return next(row for row in rows if who in row["student"] and row["exercise"] == exercise)
