"""Reads the people in a Canvas gradebook or a Moodle worksheet, and compares their names."""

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
    """One row of a roster. `row` is the very list that is written back."""

    row: Row
    name: str  # empty under Moodle's blind marking
    id: str
    aliases: list[str]  # logins, school numbers and addresses
    groups: list[str]  # the cells that may name their group
    title: str = ""  # what Moodle calls them for want of a name
    is_real: bool = True  # Canvas adds a Test Student

    def __str__(self) -> str:
        return f"{self.name or self.title} ({self.id})"


class Roster(NamedTuple):
    path: Path
    platform: str
    sheet: Sheet
    people: list[Person]
    has_groups: bool = False  # for certain; a translated worksheet does not show it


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
    return _canvas(path, sheet) if _is_canvas(sheet.titles) else _moodle(path, sheet)


def _is_canvas(titles: Row) -> bool:
    return "id" in titles and ("student" in titles or "lastname" in titles)


def _is_moodle(titles: Row, first_row: Row) -> bool:
    if "identifier" in titles and "grade" in titles:
        return True
    is_a_header = sum(map(bool, titles)) >= FEWEST_MOODLE_COLUMNS and not _PARTICIPANT.fullmatch(
        titles[0]
    )
    return is_a_header and bool(first_row and _PARTICIPANT.fullmatch(first_row[0].strip()))


def _canvas(path: Path, sheet: Sheet) -> Roster:
    titles, id_column = sheet.titles, column_of(sheet, "id") or 0
    name_columns = [
        i for i, each in enumerate(titles) if each in ("student", "lastname", "firstname")
    ]
    alias_columns = [i for i, each in enumerate(titles) if each.startswith("sis ")]
    people = []
    for number, row in sheet.rows:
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


def _moodle(path: Path, sheet: Sheet) -> Roster:
    is_english = column_of(sheet, "grade") is not None
    id_column = column_of(sheet, "identifier") or 0
    name_column = column_of(sheet, "full name") if is_english else 1
    group_column = column_of(sheet, "group", "team")
    found = [(row, _PARTICIPANT.fullmatch(row[id_column].strip())) for _, row in sheet.rows]
    grade_column = moodle_grade_column(sheet, [row for row, match in found if match])
    people = []
    for row, match in found:
        if match:
            name = "" if name_column is None else row[name_column].strip()
            details = row[id_column + 2 : grade_column]
            groups = [] if is_english else details
            groups = groups if group_column is None else [row[group_column]]
            people.append(Person(row, name, match[2], details, groups, match[1].strip()))
    return Roster(path, "Moodle", sheet, people, has_groups=group_column is not None)


def moodle_grade_column(sheet: Sheet, rows: list[Row]) -> int | None:
    """Find the grade in any language: it comes before the maximum, which all rows share."""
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


def spelt(name: str) -> str:
    """A name's letters and digits, with their marks: in Hindi or Japanese those matter."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(each for each in letters if unicodedata.category(each)[0] in "LMN")


def plain(name: str) -> str:
    """A name's letters without European accents, which people leave out when they type."""
    return re.sub("[\u0300-\u036f]", "", spelt(name))


def names_of(person: Person, form: Callable[[str], str] = plain) -> set[str]:
    """A person's name in each order in which it may be written."""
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
    if spelt(name) == plain(name):
        return people
    exact = [each for each in people if spelt(name) in names_of(each, spelt)]
    return exact or [each for each in people if plain(name) in names_of(each, spelt)]


def is_called(person: Person, student: Student) -> bool:
    """Is this the person's name? Moodle may put a group or a login before it, or hide it."""
    return plain(student.name).endswith(tuple({*names_of(person), plain(person.title)} - {""}))


def shares_a_word(person: Person, student: Student) -> bool:
    theirs, ours = (set(map(plain, each.name.split())) for each in (person, student))
    return is_called(person, student) or bool(theirs & ours)


def as_a_folder(group: str) -> str:
    """A group's name as Moodle writes it in a folder's. Group 1.1 is still not Group 11."""
    kept = re.sub(r"""[&<>"`|':\\/*?]""", "", unicodedata.normalize("NFKC", group))
    return " ".join(kept.replace("_", " ").casefold().split())
