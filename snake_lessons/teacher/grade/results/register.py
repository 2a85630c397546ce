"""Matches the students in a download with the people on a roster. It never guesses between two.

A `Student` is a name from a file or folder, an `Owner` is a student with the details of one upload,
and a `Person` is a row of the roster. A *reading* is one way to split a file's name into name and
id. A student *claims* each row that they may be.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from snake_lessons.locale import Message, kind_of
from snake_lessons.teacher.grade.intake.attempts import is_a_container
from snake_lessons.teacher.grade.intake.platforms import ANONYMOUS, Owner, Student
from snake_lessons.teacher.grade.results.roster import (
    Person,
    Roster,
    as_a_folder,
    is_called,
    keys_of,
    names_of,
    plain,
    shares_a_word,
    with_these_accents,
)

MOST_PEOPLE_LISTED = 5  # in a message


class Match(NamedTuple):
    """A student's rows on the roster. A group has several."""

    people: list[Person]
    problem: str = ""  # why a row was not found, or was withheld
    is_a_group: bool = False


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
            for name in names_of(person):
                self._by_name[name].append(person)
            for key in keys_of(person, person.id):
                self._by_alias[key].append(person)
            for group in set(map(as_a_folder, person.groups)) - {""}:
                self._by_group[group].append(person)

    def matches(self, students: Collection[Student]) -> dict[Student, Match]:
        """Find each student's rows. A row that two students claim goes to neither."""
        claims = self._claims(students)
        claimants = defaultdict(list)
        for student in sorted(claims):
            for person_id in {person.id for person in claims[student].people}:
                claimants[person_id].append(str(student))
        for student, match in claims.items():
            if shared := [each for each in match.people if len(claimants[each.id]) > 1]:
                names = "; ".join(claimants[shared[0].id])
                claims[student] = match._replace(
                    people=[each for each in match.people if each not in shared],
                    problem=Message("row_claimed_twice", person=shared[0], names=names),
                )
        return claims

    def identify(self, owners: Collection[Owner]) -> dict[Owner, Owner]:
        """Put each owner under the roster's name. Names of one person become one student."""
        identified = {owner: self._best_reading(owner) for owner in owners}
        identified |= self._people_in_folders(owners)
        claims = self._claims({owner.student for owner in identified.values()})
        main_students = self._main_students(claims)
        other_names = defaultdict(set)
        for other, student in main_students.items():
            other_names[student].add(str(other))
        for original, owner in identified.items():
            student, match = main_students.get(owner.student, owner.student), claims[owner.student]
            if student.platform and not owner.student.platform:
                # Work that the teacher has added by hand counts as later than any upload.
                owner = owner._replace(attempt=math.inf)
            if match.people and not owner.student.platform:
                owner = owner._replace(doubt="")  # that folder is one person after all
            name = self._name_for(student, claims[student])
            named = replace(student, roster_name=name, other_names=frozenset(other_names[student]))
            identified[original] = owner._replace(student=named)
        return identified

    def named(self, name: str) -> Match:
        """Find the one person whom an id, a login, an address or a name fits."""
        people = with_these_accents(name, self._by_alias[plain(name)])
        if not people:  # such as "my snake - Ann Lee"
            for part in name.split(" - "):
                people = [*people, *with_these_accents(part, self._by_name[plain(part)])]
        if len({person.id for person in people}) > 1:
            return Match([], Message("name_fits_several", people=_listing(people)))
        return Match(people, "" if people else Message("name_fits_nobody"))

    def _claims(self, students: Collection[Student]) -> dict[Student, Match]:
        """The rows that each student may be: by id on the roster's platform, or else by name."""
        on_the_platform = [each for each in students if each.platform == self.roster.platform]
        may_be_groups = self.roster.platform == "Moodle" and self._may_be_groups(on_the_platform)
        claims = {}
        for student in students:
            if student.platform == ANONYMOUS:
                claims[student] = Match([], Message("is_anonymous"))
            elif student.platform != self.roster.platform:
                claims[student] = self.named(student.name)
            elif may_be_groups:
                claims[student] = self._as_a_group(student)
            else:
                claims[student] = self._by_its_id(student)
        return claims

    def _with_the_id(self, student: Student) -> list[Person]:
        return self._by_id[student.id.lstrip("0")]

    def _by_its_id(self, student: Student) -> Match:
        """Find a student by id. Their name may have changed, but must not be somebody else's."""
        people, namesakes = self._with_the_id(student), self._by_name[plain(student.name)]
        if not people:
            return Match([], Message("id_fits_nobody"))
        if len({plain(person.name) for person in people}) > 1:
            return Match([], Message("id_fits_several", people=_listing(people)))
        if namesakes and not is_called(people[0], student):
            return Match([], Message("id_against_name", person=people[0], other=namesakes[0]))
        return Match(people)

    def _may_be_groups(self, students: list[Student]) -> bool:
        """Might these be groups? Moodle names a group's folder just as it does a person's."""
        if self.roster.has_groups or any(self._by_group[as_a_folder(s.name)] for s in students):
            return True
        # If most ids lead to a person with quite another name, they are the ids of groups.
        pairs = [(person, each) for each in students for person in self._with_the_id(each)]
        return sum(shares_a_word(*pair) for pair in pairs) < len(pairs) / 2

    def _as_a_group(self, student: Student) -> Match:
        name = as_a_folder(student.name)
        members = self._by_group[name]
        is_a_person = any(is_called(person, student) for person in self._with_the_id(student))
        if is_a_person and not (members and self.roster.has_groups):
            return self._by_its_id(student)  # before Moodle 4.1, each member has a folder
        groups = {cell for each in members for cell in each.groups if as_a_folder(cell) == name}
        if len(groups) != 1:
            return Match([], Message("group_not_found"))
        return Match(members, is_a_group=True)

    def _fits(self, student: Student, by_name_too: bool = True) -> bool:
        """Say whether the roster has this student: on Canvas by id, and elsewhere by name."""
        if student.platform == "Canvas" and self.roster.platform == "Canvas":
            people = self._with_the_id(student)
            return any(is_called(each, student) or not by_name_too for each in people)
        return bool(self.named(student.name).people)

    def _best_reading(self, owner: Owner) -> Owner:
        """Choose, by the roster, among the ways in which a platform's name can be split."""
        if not owner.student.platform or not owner.others:
            return owner
        readings = [owner, *owner.others]
        fitting = [each for each in readings if self._fits(each.student)]
        if not fitting:
            fitting = [each for each in readings if self._fits(each.student, by_name_too=False)]
        if len(fitting) < 2:
            return fitting[0] if fitting else owner
        doubt = Message("two_readings", one=fitting[0].student, other=fitting[1].student)
        return owner._replace(doubt=doubt)

    def _people_in_folders(self, owners: Collection[Owner]) -> dict[Owner, Owner]:
        """Find the real owners inside a folder that is nobody, such as "section 2"."""
        inside: dict[Student, dict[Owner, Owner]] = defaultdict(dict)
        for owner in owners:
            if not owner.student.platform and not self._is_anybody(owner.student):
                # A folder called 1 is a week, though somebody has that id.
                named = (
                    each for each in owner.others if not re.fullmatch(r"\d\d?", each.student.name)
                )
                if person := next((each for each in named if self._fits(each.student)), None):
                    inside[owner.student][owner] = person
        # One name proves little: under a nickname, it may be a friend's notebook.
        return {
            owner: person
            for folder, people in inside.items()
            for owner, person in people.items()
            if person.student.platform
            or is_a_container(folder.name)
            or len({each.student for each in people.values()}) > 1
        }

    def _is_anybody(self, student: Student) -> bool:
        return kind_of(self.named(student.name).problem) != "name_fits_nobody"

    def _main_students(self, claims: dict[Student, Match]) -> dict[Student, Student]:
        """Where several students claim one row, as with emailed work, map them all to one of them.

        The platform's name is preferred. Two ids on the same platform are never joined.
        """
        by_person = defaultdict(list)
        for student, match in claims.items():
            if match.people and not match.is_a_group:
                by_person[match.people[0].id].append(student)
        main: dict[Student, Student] = {}
        for students in by_person.values():
            person = claims[students[0]].people[0]
            first = min(students, key=lambda s: (not s.platform, not is_called(person, s), s))
            with_ids = [student for student in students if student.id]
            platforms = Counter(platform for platform, _ in {(s.platform, s.id) for s in with_ids})
            are_namesakes = any(count > 1 for count in platforms.values())
            if not are_namesakes and (len(with_ids) < 2 or is_called(person, first)):
                main |= dict.fromkeys(students, first)
        return main

    def _name_for(self, student: Student, match: Match) -> str:
        """Return the roster's name for a student, or "" if the download's name is to be kept."""
        if match.is_a_group:
            members = "; ".join(person.name or str(person) for person in match.people)
            return f"{student.name} ({members})"
        if not match.people or plain(student.name) == plain(match.people[0].title):
            return ""  # in blind marking, "Participant 12" must stay anonymous
        person = match.people[0]
        is_shared = len({each.id for each in self._by_name[plain(person.name)]}) > 1
        return str(person) if is_shared else person.name


def students_called(
    name: str, matches: Mapping[Student, Match], register: Register | None
) -> Iterator[Student]:
    """Yield the students whom a teacher may mean by a name or id, in the download or the roster."""
    on_the_roster = register.named(name).people if register else []
    for student, match in matches.items():
        own_names = {*map(plain, (student.name, student.id, str(student)))} - {""}
        if plain(name) in own_names or any(each in match.people for each in on_the_roster):
            yield student


def _listing(people: list[Person]) -> str:
    return "; ".join(list(dict.fromkeys(map(str, people)))[:MOST_PEOPLE_LISTED])
