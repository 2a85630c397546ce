"""Reads a *roster*, which is Canvas's gradebook or Moodle's grading worksheet, and compares names.

Moodle translates its column titles, so outside English its columns are found by their contents.
"""

import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.sheets import Row, Sheet, number_in, read_sheet

FEWEST_MOODLE_COLUMNS = 5
_PARTICIPANT = re.compile(r"([^\W\d][^\d,;\t|]*)(\d+)")  # "Participant 12", in any language
_TEST_STUDENTS_LOGIN = re.compile(r"[0-9a-f]{40}")  # its name is translated


class Person(NamedTuple):
    """One row of a roster. The mark is written straight into `row`."""

    row: Row
    name: str  # empty under Moodle's blind marking
    id: str
    aliases: list[str]  # logins, school numbers and addresses
    groups: list[str]  # the cells that may name their group
    title: str = ""  # Moodle's word for "Participant", which stands in for a hidden name
    is_real: bool = True  # Canvas adds a Test Student

    def __str__(self) -> str:
        return f"{self.name or self.title} ({self.id})"


class Roster(NamedTuple):
    path: Path
    platform: str
    sheet: Sheet
    people: list[Person]
    has_groups: bool = False  # False if unknown, as in a translated worksheet


def column_of(sheet: Sheet, *titles: str) -> int | None:
    return next((index for index, title in enumerate(sheet.titles) if title in titles), None)


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    def is_either(titles: Row, first_row: Row) -> bool:
        return _is_canvas(titles) or _is_moodle(titles, first_row)

    if not (sheet := read_sheet(path, is_either, encoding)):
        raise UserError("unknown_roster", path=path)
    return _roster(path, sheet)


def roster_from(path: str, header: Row, rows: list[tuple[int, Row]]) -> Roster:
    """Make a roster again from what the record holds."""
    return _roster(Path(path), Sheet(header, rows))


def _roster(path: Path, sheet: Sheet) -> Roster:
    return _canvas_roster(path, sheet) if _is_canvas(sheet.titles) else _moodle_roster(path, sheet)


def _is_canvas(titles: Row) -> bool:
    return "id" in titles and ("student" in titles or "lastname" in titles)


def _is_moodle(titles: Row, first_row: Row) -> bool:
    if "identifier" in titles and "grade" in titles:
        return True
    if sum(map(bool, titles)) < FEWEST_MOODLE_COLUMNS or _PARTICIPANT.fullmatch(titles[0]):
        return False  # this is no header
    return bool(first_row and _PARTICIPANT.fullmatch(first_row[0].strip()))


def _canvas_roster(path: Path, sheet: Sheet) -> Roster:
    titles, id_column = sheet.titles, column_of(sheet, "id") or 0
    name_columns = [
        i for i, each in enumerate(titles) if each in ("student", "lastname", "firstname")
    ]
    alias_columns = [i for i, each in enumerate(titles) if each.startswith("sis ")]
    people = []
    for number, row in sheet.rows:
        # A spreadsheet may have saved the id 41 as 41.00, or a long one as 1.2E+15.
        if own_id := re.sub(r"[.,]0+$", "", row[id_column].strip()):
            if re.fullmatch(r"[\d.,]+E\+\d+", own_id, re.IGNORECASE):
                raise UserError("rounded_id", path=path, number=number, own_id=own_id)
            name = ", ".join(filter(None, (row[index].strip() for index in name_columns)))
            aliases = [row[index].strip() for index in alias_columns]
            filled = list(filter(None, aliases))  # a real student has a number, as well as a login
            is_test = len(filled) == 1 and _TEST_STUDENTS_LOGIN.fullmatch(filled[0])
            is_real = not is_test and name != "Student, Test"
            people.append(Person(row, name, own_id, aliases, [], is_real=is_real))
    return Roster(path, "Canvas", sheet, people)


def _moodle_roster(path: Path, sheet: Sheet) -> Roster:
    is_english = column_of(sheet, "grade") is not None
    id_column = column_of(sheet, "identifier") or 0
    name_column = column_of(sheet, "full name") if is_english else 1
    group_column = column_of(sheet, "group", "team")
    rows = [(row, _PARTICIPANT.fullmatch(row[id_column].strip())) for _, row in sheet.rows]
    grade_column = moodle_grade_column(sheet, [row for row, match in rows if match])
    people = []
    for row, match in rows:
        if match:
            name = "" if name_column is None else row[name_column].strip()
            details = row[id_column + 2 : grade_column]  # all between the name and the grade
            if group_column is not None:
                groups = [row[group_column]]
            else:  # in a translated worksheet, any of the details may be the group
                groups = [] if is_english else details
            title, number = match.groups()
            people.append(Person(row, name, number, details, groups, title.strip()))
    return Roster(path, "Moodle", sheet, people, has_groups=group_column is not None)


def moodle_grade_column(sheet: Sheet, rows: list[Row]) -> int | None:
    """Find the grade's column. In any language it is just before the maximum, which rows share."""
    if (column := column_of(sheet, "grade")) is not None:
        return column
    columns = list(zip(*rows, strict=True))
    candidates = [
        index - 1
        for index in range(2, len(columns))
        if len(set(map(number_in, columns[index]))) == 1 and number_in(columns[index][0])
        if all(not cell.strip() or number_in(cell) is not None for cell in columns[index - 1])
    ]
    return max(candidates, default=None)


def with_accents(name: str) -> str:
    """Return a name's letters, digits and accents, in lower case."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(each for each in letters if unicodedata.category(each)[0] in "LMN")


def plain(name: str) -> str:
    """Return a name without the European accents that people omit. Hindi's marks, for one, stay."""
    return re.sub("[\u0300-\u036f]", "", with_accents(name))


def names_of(person: Person, form: Callable[[str], str] = plain) -> set[str]:
    """Return a person's name in each order: "Lee, Ann" gives leeann and annlee."""
    last, _, first = person.name.partition(",")
    words = person.name.split()
    names = [person.name, first + last, "".join([*words[-1:], *words[:-1]])]
    return set(map(form, names)) - {""}


def keys_of(person: Person, *ids: str) -> set[str]:
    """All that may be typed to mean a person: a name, an id, a login or an address."""
    aliases = [*person.aliases, *ids]
    logins = (alias.partition("@")[0] for alias in aliases)
    return names_of(person) | set(map(plain, [*aliases, *logins])) - {""}


def with_these_accents(name: str, people: list[Person]) -> list[Person]:
    """Keep the people whose accents fit. Thuy may be Thủy or Thúy, but those two differ."""
    if with_accents(name) == plain(name):
        return people
    exact = [each for each in people if with_accents(name) in names_of(each, with_accents)]
    return exact or [each for each in people if plain(name) in names_of(each, with_accents)]


def is_called(person: Person, student: Student) -> bool:
    """Is this the person's name? Moodle may put a group or a login before it, or hide it."""
    return plain(student.name).endswith(tuple({*names_of(person), plain(person.title)} - {""}))


def shares_a_word(person: Person, student: Student) -> bool:
    persons_words = set(map(plain, person.name.split()))
    students_words = set(map(plain, student.name.split()))
    return is_called(person, student) or bool(persons_words & students_words)


def as_a_folder(group: str) -> str:
    """A group's name as Moodle writes it in a folder's. Group 1.1 is still not Group 11."""
    kept = re.sub(r"""[&<>"`|':\\/*?]""", "", unicodedata.normalize("NFKC", group))
    return " ".join(kept.replace("_", " ").casefold().split())
