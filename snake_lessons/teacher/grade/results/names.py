"""When two ways of writing a name are the same name."""

import re
import unicodedata
from collections.abc import Callable

from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.results.roster import Person


def spelt(name: str) -> str:
    """Its letters and digits, with their marks: in Hindi or Japanese those make another name."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(each for each in letters if unicodedata.category(each)[0] in "LMN")


def plain(name: str) -> str:
    """Without European accents, which people leave out when they type."""
    return re.sub("[\u0300-\u036f]", "", spelt(name))


def names_of(person: Person, form: Callable[[str], str] = plain) -> set[str]:
    last, _, first = person.name.partition(",")
    words = person.name.split()
    names = [person.name, first + last, "".join([*words[-1:], *words[:-1]])]
    return set(map(form, names)) - {""}


def with_these_accents(name: str, people: list[Person]) -> list[Person]:
    """Thuy may be Thủy or Thúy, but neither of those is the other."""
    if spelt(name) == plain(name):
        return people
    exact = [each for each in people if spelt(name) in names_of(each, spelt)]
    return exact or [each for each in people if plain(name) in names_of(each, spelt)]


def is_called(person: Person, student: Student) -> bool:
    """Moodle may put a group or a login before the name, or hide the name."""
    return plain(student.name).endswith(tuple({*names_of(person), plain(person.title)} - {""}))


def shares_a_word(person: Person, student: Student) -> bool:
    theirs, ours = (set(map(plain, each.name.split())) for each in (person, student))
    return is_called(person, student) or bool(theirs & ours)


def as_a_folder(group: str) -> str:
    """Only what Moodle takes out of a group's name, since Group 1.1 is not Group 11."""
    kept = re.sub(r"""[&<>"`|':\\/*?]""", "", unicodedata.normalize("NFKC", group))
    return " ".join(kept.replace("_", " ").casefold().split())
