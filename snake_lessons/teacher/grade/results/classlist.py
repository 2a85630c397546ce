"""Finds each student again in the results of several assignments."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from snake_lessons.teacher.grade.results.names import keys_of, names_of, with_these_accents
from snake_lessons.teacher.grade.results.roster import Person, Roster
from snake_lessons.teacher.grade.results.totals import Marks

Ids = Mapping[str, str]  # by kind. They last all term, unlike Moodle's, which are an assignment's


class Sighting(NamedTuple):
    """A student, as one folder knows them."""

    person: Person
    ids: Ids
    points: float | None = None


@dataclass(eq=False)
class Member:
    """One student, through the whole term."""

    person: Person
    ids: Ids
    on_the_roster: list[Person] = field(default_factory=list)  # a row for each section
    points: dict[int, float | None] = field(default_factory=dict)  # by folder, where they have work
    unclear: set[int] = field(default_factory=set)  # folders with work that may be theirs, or not

    @property
    def name(self) -> str:
        own_id = next(iter(self.ids.values()), "")
        return f"{self.person.name} ({own_id})".strip() if own_id else self.person.name

    def trouble_in(self, folder: int) -> str:
        if folder in self.unclear:
            return "unclear"
        if folder not in self.points:
            return "absent"
        return "no_total" if self.points[folder] is None else ""


class ClassList:
    """Joins the students of several folders. An id decides, or else a name that fits one person.

    Unlike a `Register`, it needs no roster: it grows with each student that it meets.
    """

    def __init__(self, roster: Roster | None, folders: Sequence[Marks]) -> None:
        self._all: list[Member] = []
        self._index: dict[object, list[Member]] = defaultdict(list)  # by name, and by kind and id
        by_id: dict[str, Member] = {}
        for person in roster.people if roster else []:
            if roster and person.id not in by_id:
                by_id[person.id] = self._add(Sighting(person, _ids_of(person, roster.platform)))
            by_id[person.id].on_the_roster.append(person)
        seen = [(each, n) for n, marks in enumerate(folders) for each in _sightings(marks)]
        # Those with ids come first, so that it is known when a name belongs to two people.
        for sighting, folder in sorted(seen, key=lambda each: not each[0].ids):
            self._place(sighting, folder)
        found = (member for member in self._all if member.points or member.unclear)
        self.members = sorted(found, key=lambda member: member.name.casefold())

    def _add(self, sighting: Sighting) -> Member:
        self._all.append(member := Member(sighting.person, sighting.ids))
        names = keys_of(sighting.person, *sighting.ids.values())
        for key in [*names, *_kinds_and_ids(sighting.ids)]:
            self._index[key].append(member)
        return member

    def _place(self, sighting: Sighting, folder: int) -> None:
        found = self._candidates(sighting)
        if len(found) == 1 and folder not in found[0].points:
            member = found[0]
            for key in _kinds_and_ids(sighting.ids) - _kinds_and_ids(member.ids):
                self._index[key].append(member)
            member.ids = {**member.ids, **sighting.ids}
        else:
            member = self._add(sighting)
            for each in [*found, member] if found else []:
                each.unclear.add(folder)
        member.points[folder] = sighting.points

    def _candidates(self, sighting: Sighting) -> list[Member]:
        if by_id := {
            member: None for key in _kinds_and_ids(sighting.ids) for member in self._index[key]
        }:
            return list(by_id)
        name = sighting.person.name
        named = {m: None for key in sorted(names_of(sighting.person)) for m in self._index[key]}
        found = [
            member
            for member in named
            if not member.ids.keys() & sighting.ids.keys()  # another id is another person
            if with_these_accents(name, [member.person])
            or with_these_accents(member.person.name, [sighting.person])
        ]
        exact = [member for member in found if member.person.name == name and not member.ids]
        return exact or found


def _kinds_and_ids(ids: Ids) -> set[tuple[str, str]]:
    """Keys for a student's ids. An address is one person on any platform."""
    return {("" if "@" in value else kind, value) for kind, value in ids.items()}


def _ids_of(person: Person, platform: str) -> Ids:
    ids = {"Canvas": person.id} if platform == "Canvas" else {}
    addresses = [alias.strip().lower() for alias in person.aliases if "@" in alias]
    return ids | {f"{platform} address": addresses[0]} if addresses else ids


def _sightings(marks: Marks) -> Iterator[Sighting]:
    """A folder's students, by its own roster where that knows them. A group gives its members."""
    register = marks.register
    matches = register.matches([record.student for record in marks.records]) if register else {}
    for record in marks.records:
        student, points = record.student, record.total.points
        if register and (people := {each.id: each for each in matches[student].people}):
            for person in people.values():
                named = person._replace(name=person.name or str(person))
                yield Sighting(named, _ids_of(person, register.roster.platform), points)
        else:
            person = Person([], student.name or str(student), student.id, [], [])
            is_lasting = student.platform in ("Canvas", "Brightspace")
            yield Sighting(person, {student.platform: student.id} if is_lasting else {}, points)
