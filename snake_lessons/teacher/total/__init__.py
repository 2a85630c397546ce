"""`snake-lessons total`: finds each student again in several assignments, and adds up the marks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.storage import UserError, write_whole, writing_to
from snake_lessons.teacher.grade.record.database import FILE_NAME, opened, refuse_unless_graded
from snake_lessons.teacher.grade.record.edits import take_sheets
from snake_lessons.teacher.grade.results.roster import (
    Person,
    Roster,
    keys_of,
    names_of,
    read_roster,
    with_these_accents,
)
from snake_lessons.teacher.grade.results.summary import Summary, about_the_upload
from snake_lessons.teacher.grade.results.totals import Marks, marks_in
from snake_lessons.teacher.grade.results.upload import Upload
from snake_lessons.teacher.sheets import number_in, number_text, sheet_bytes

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


class Options(NamedTuple):
    weights: str | None = None
    roster: Path | None = None
    column: str | None = None
    encoding: str | None = None


class Part(NamedTuple):
    """One assignment of the term."""

    title: str
    most: float
    worth: float  # in the term's total


def add_up(folders: Sequence[Path], out: Path, options: Options) -> list[str]:
    """Write the term's sheet, and fill in any roster. Returns the summary."""
    upload_path = out.with_name(f"{out.stem} (upload).csv")
    _refuse_slips(folders, [out, upload_path], options.roster)
    every_marks = list(map(_marks_in, folders))
    parts = list(_parts(folders, every_marks, options.weights))
    roster = read_roster(options.roster, options.encoding) if options.roster else None
    members = ClassList(roster, every_marks).members
    summary, most = Summary(), sum(part.worth for part in parts)
    totals = [_total_of(member, parts) for member in members]
    rows = [
        [each.name, *map(each.points.get, range(len(parts))), total, most, _notes_on(each, parts)]
        for each, total in zip(members, totals, strict=True)
    ]
    header = ["student", *(part.title for part in parts), "total", "max_points", "notes"]
    counts = {"students": len(members), "count": len(totals) - totals.count(None)}
    summary.result.append(Message("term_written", path=out, most=number_text(most), **counts))
    for index, part in enumerate(parts):
        amounts = {"worth": number_text(part.worth), "most": number_text(part.most)}
        summary.result.append(Message("term_worth", folder=part.title, **amounts))
        for trouble in ("unclear", "no_total", "absent"):
            names = [each.name for each in members if each.trouble_in(index) == trouble]
            summary.name(f"term_{trouble}", names, folder=part.title)
    files = {out: sheet_bytes([header, *rows])}
    if roster:
        upload = _filled_in(roster, options.column, dict(zip(members, totals, strict=True)), most)
        about_the_upload(summary, upload, upload_path.name)
        summary.to_do += roster.sheet.news
        files[upload_path] = upload.content
    for path, content in files.items():
        with writing_to(path, ".csv"):
            write_whole(path, content)
    return summary.printed(most_names=None)


def _refuse_slips(folders: Sequence[Path], written: Sequence[Path], roster: Path | None) -> None:
    places = [folder.resolve() for folder in folders]
    for folder in folders:
        refuse_unless_graded(folder)
        if places.count(folder.resolve()) > 1:
            raise UserError("folder_twice", out=folder)
    for path in (path.resolve() for path in written):
        if (roster and path == roster.resolve()) or (path.parent / FILE_NAME).exists():
            raise UserError("out_is_needed", path=path)


def _marks_in(folder: Path) -> Marks:
    """A folder's marks, with what has been typed in its sheets since. The folder is not changed."""
    with opened(folder) as database:
        if not database.read("assignment").get("is_settled"):
            raise UserError("folder_not_settled", out=folder)
        take_sheets(database, folder, [], None)
        return marks_in(database)


def _parts(folders: Sequence[Path], marks: Sequence[Marks], weights: str | None) -> Iterator[Part]:
    names = [folder.resolve().name for folder in folders]
    titles = names if len({*names}) == len(names) else [each.as_posix() for each in folders]
    maxima = [each.records[0].total.max_points for each in marks]
    given = [number_in(each.strip("% ")) for each in re.split("[,\uff0c]", weights or "")]
    worths = [each for each in given if each is not None and each >= 0]
    if weights is not None and not len(given) == len(worths) == len(folders):
        raise UserError("odd_weights", count=len(folders), weights=weights)
    return map(Part, titles, maxima, worths or maxima)


def _total_of(member: Member, parts: Sequence[Part]) -> float | None:
    """A student's total. Work that was not handed in counts 0, as a lesson does in one folder."""
    troubles = {member.trouble_in(index) for index in range(len(parts))}
    if not member.points or troubles - {"", "absent"}:
        return None
    earned = ((parts[index], points or 0) for index, points in member.points.items())
    return sum(points / part.most * part.worth for part, points in earned if part.most)


def _notes_on(member: Member, parts: Sequence[Part]) -> str:
    troubles = ((member.trouble_in(index), part.title) for index, part in enumerate(parts))
    return " ".join(Message(f"term_note_{kind}", folder=title) for kind, title in troubles if kind)


def _filled_in(
    roster: Roster, column: str | None, totals: dict[Member, float | None], most: float
) -> Upload:
    upload = Upload(roster, column, most)
    for member, total in totals.items():
        upload.told["term_not_on_the_roster"] += [] if member.on_the_roster else [member.name]
        for person in member.on_the_roster:
            if total is not None:
                upload.fill(person, total)
    upload.note_the_missing({person.id for member in totals for person in member.on_the_roster})
    return upload
