"""When two ways of writing a name are the same name."""

import re
import unicodedata
from collections.abc import Callable

from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.results.roster import Person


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
