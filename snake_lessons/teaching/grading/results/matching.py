"""Finds each student's rows on a roster. Given two readings, it finds none, and says why."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.platforms import ANONYMOUS, Owner, Student
from snake_lessons.teaching.grading.results.roster import Person, Roster


class Match(NamedTuple):
    people: list[Person]
    problem: str = ""  # why a row, or any row, is not among them
    is_a_group: bool = False


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _names_of(person: Person) -> set[str]:
    last, _, first = person.name.partition(",")
    words = person.name.split()
    names = [person.name, first + last, "".join([*words[-1:], *words[:-1]])]
    return set(map(_plain, names)) - {""}


def is_called(person: Person, student: Student) -> bool:
    """Moodle may put a group or a login before the name, or hide the name."""
    return _plain(student.name).endswith(tuple({*_names_of(person), _plain(person.title)} - {""}))


def _shares_a_word(person: Person, student: Student) -> bool:
    theirs, ours = (set(map(_plain, each.name.split())) for each in (person, student))
    return is_called(person, student) or bool(theirs & ours)


class Register:
    """A roster, ready for looking people up."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._by_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        self._by_alias: dict[str, list[Person]] = defaultdict(list)
        self._by_group: dict[str, list[Person]] = defaultdict(list)
        for person in roster.people:
            self._by_id[person.id.lstrip("0")].append(person)
            logins = [re.sub("@.*", "", alias) for alias in person.aliases]
            for index, names in [
                (self._by_name, _names_of(person)),
                (self._by_alias, {*_names_of(person), person.id, *person.aliases, *logins}),
                (self._by_group, person.groups),
            ]:
                for name in set(map(_plain, names)) - {""}:
                    index[name].append(person)

    def matches(self, students: Collection[Student]) -> dict[Student, Match]:
        """No row is in two of them."""
        found = self._claims(students)
        claimants = defaultdict(list)
        for student in sorted(found):
            for own_id in {person.id for person in found[student].people}:
                claimants[own_id].append(str(student))
        for student, match in found.items():
            if shared := [each for each in match.people if len(claimants[each.id]) > 1]:
                names = "; ".join(claimants[shared[0].id])
                found[student] = match._replace(
                    people=[each for each in match.people if each not in shared],
                    problem=Message("row_claimed_twice", person=shared[0], names=names),
                )
        return found

    def identify(self, owners: Collection[Owner]) -> dict[Owner, Owner]:
        """Each under the roster's name. Names that lead to one person become one student."""
        read = {owner: self._reading_of(owner) for owner in owners}
        claims = self._claims({owner.student for owner in read.values()})
        usual = self._usual_students(claims)
        others = defaultdict(set)
        for other, student in usual.items():
            others[student].add(str(other))
        for before, owner in read.items():
            student, match = usual.get(owner.student, owner.student), claims[owner.student]
            if student.platform and not owner.student.platform:
                # What the instructor has added by hand comes after all that the platform has.
                owner = owner._replace(attempt=math.inf)
            if match.people and not owner.student.platform:
                owner = owner._replace(doubt="")  # that folder is one person after all
            name = self._name_for(student, claims[student])
            named = replace(student, roster_name=name, other_names=frozenset(others[student]))
            read[before] = owner._replace(student=named)
        return read

    def named(self, name: str) -> Match:
        """An id, login, address or name must fit one person only."""
        people = self._by_alias[_plain(name)]
        if not people:  # such as "my snake - Ann Lee"
            people = [each for part in name.split(" - ") for each in self._by_name[_plain(part)]]
        if len({person.id for person in people}) > 1:
            return Match([], Message("name_fits_several", people=_listing(people)))
        return Match(people, "" if people else Message("name_fits_nobody"))

    def _claims(self, students: Collection[Student]) -> dict[Student, Match]:
        own = [student for student in students if student.platform == self.roster.platform]
        may_be_groups = self.roster.platform == "Moodle" and self._may_be_groups(own)
        claims = {}
        for student in students:
            if student.platform == ANONYMOUS:
                claims[student] = Match([], Message("is_anonymous"))
            elif student.platform != self.roster.platform:
                claims[student] = self.named(student.name)
            else:
                claims[student] = (
                    self._as_a_group(student) if may_be_groups else self._by_its_id(student)
                )
        return claims

    def _with_the_id(self, student: Student) -> list[Person]:
        return self._by_id[student.id.lstrip("0")]

    def _by_its_id(self, student: Student) -> Match:
        """A name may have changed. But it must not be somebody else's."""
        people, namesakes = self._with_the_id(student), self._by_name[_plain(student.name)]
        if not people:
            return Match([], Message("id_fits_nobody"))
        if len({_plain(person.name) for person in people}) > 1:
            return Match([], Message("id_fits_several", people=_listing(people)))
        if namesakes and not is_called(people[0], student):
            return Match([], Message("id_against_name", person=people[0], other=namesakes[0]))
        return Match(people)

    def _may_be_groups(self, students: list[Student]) -> bool:
        """Moodle names a group's folder just as a person's, with the group's own name and id."""
        if self.roster.has_groups or any(self._by_group[_plain(s.name)] for s in students):
            return True
        pairs = [(person, each) for each in students for person in self._with_the_id(each)]
        return sum(_shares_a_word(*pair) for pair in pairs) < len(pairs) / 2

    def _as_a_group(self, student: Student) -> Match:
        members = self._by_group[_plain(student.name)]
        is_a_person = any(is_called(person, student) for person in self._with_the_id(student))
        if is_a_person and not (members and self.roster.has_groups):
            return self._by_its_id(student)  # before 4.1, each member has a folder
        groups = {
            cell for each in members for cell in each.groups if _plain(cell) == _plain(student.name)
        }
        if len(groups) != 1:
            return Match([], Message("group_not_found"))
        return Match(members, is_a_group=True)

    def _reading_of(self, owner: Owner) -> Owner:
        """Where a Canvas name holds two ids, the roster tells which is a person's."""
        if not owner.or_else or self.roster.platform != "Canvas":
            return owner
        possible = [each for each in (owner, owner.or_else) if self._with_the_id(each.student)]
        named = [e for e in possible if is_called(self._with_the_id(e.student)[0], e.student)]
        if len(readings := named or possible or [owner]) == 1:
            return readings[0]
        doubt = Message("two_ids", one=owner.student.id, other=owner.or_else.student.id)
        return owner._replace(doubt=doubt)

    def _usual_students(self, claims: dict[Student, Match]) -> dict[Student, Student]:
        """Where two names lead to one row, as for work that was emailed, the platform's stands."""
        by_person = defaultdict(list)
        for student, match in claims.items():
            if match.people and not match.is_a_group:
                by_person[match.people[0].id].append(student)
        usual: dict[Student, Student] = {}
        for students in by_person.values():
            person = claims[students[0]].people[0]
            first = min(students, key=lambda s: (not s.platform, not is_called(person, s), s))
            with_ids = [student for student in students if student.id]
            platforms = Counter(platform for platform, _ in {(s.platform, s.id) for s in with_ids})
            are_namesakes = any(count > 1 for count in platforms.values())
            if not are_namesakes and (len(with_ids) < 2 or is_called(person, first)):
                usual |= dict.fromkeys(students, first)
        return usual

    def _name_for(self, student: Student, match: Match) -> str:
        if match.is_a_group:
            members = "; ".join(person.name or str(person) for person in match.people)
            return f"{student.name} ({members})"
        if not match.people or _plain(student.name) == _plain(match.people[0].title):
            return ""  # which blind marking must not undo
        person = match.people[0]
        is_shared = len({each.id for each in self._by_name[_plain(person.name)]}) > 1
        return str(person) if is_shared else person.name


def _listing(people: list[Person]) -> str:
    return "; ".join(list(dict.fromkeys(map(str, people)))[:5])
