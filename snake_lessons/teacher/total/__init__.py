"""`snake-lessons total`: adds up each student's marks from several assignments.

Each assignment is a folder that `grade` wrote, and is known here by its index. The hard part is to
find the same student in each folder, since names and ids differ between platforms.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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

# A student's ids by kind, as in {"Canvas": "41"}. Not Moodle's, which last for one assignment.
Ids = Mapping[str, str]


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
        """Say why the student has no points in a folder, or return "" if they have some."""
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
        if roster:
            for person in roster.people:
                if person.id not in by_id:
                    by_id[person.id] = self._add(Sighting(person, _ids_of(person, roster.platform)))
                by_id[person.id].on_the_roster.append(person)
        seen = [(each, n) for n, marks in enumerate(folders) for each in _sightings(marks)]
        # Those with ids come first, so that it is known when a name belongs to two people.
        for sighting, folder in sorted(seen, key=lambda each: not each[0].ids):
            self._place(sighting, folder)
        with_work = (member for member in self._all if member.points or member.unclear)
        self.members = sorted(with_work, key=lambda member: member.name.casefold())

    def _add(self, sighting: Sighting) -> Member:
        member = Member(sighting.person, sighting.ids)
        self._all.append(member)
        names = keys_of(sighting.person, *sighting.ids.values())
        for key in [*names, *_kinds_and_ids(sighting.ids)]:
            self._index[key].append(member)
        return member

    def _place(self, sighting: Sighting, folder: int) -> None:
        """Give a sighting's points to the one member that it fits, or else to a new member."""
        candidates = self._candidates(sighting)
        if len(candidates) == 1 and folder not in candidates[0].points:
            [member] = candidates
            for key in _kinds_and_ids(sighting.ids) - _kinds_and_ids(member.ids):
                self._index[key].append(member)
            member.ids = {**member.ids, **sighting.ids}
        else:
            member = self._add(sighting)
            if candidates:
                for each in [*candidates, member]:
                    each.unclear.add(folder)
        member.points[folder] = sighting.points

    def _look_up(self, keys: Iterable[object]) -> list[Member]:
        return list(dict.fromkeys(member for key in keys for member in self._index[key]))

    def _candidates(self, sighting: Sighting) -> list[Member]:
        """Find the members that a sighting may be: by id, or else by name."""
        if by_id := self._look_up(_kinds_and_ids(sighting.ids)):
            return by_id
        name = sighting.person.name
        by_name = [
            member
            for member in self._look_up(sorted(names_of(sighting.person)))
            if not member.ids.keys() & sighting.ids.keys()  # another id is another person
            if with_these_accents(name, [member.person])
            or with_these_accents(member.person.name, [sighting.person])
        ]
        exact = [member for member in by_name if member.person.name == name and not member.ids]
        return exact or by_name


def _kinds_and_ids(ids: Ids) -> set[tuple[str, str]]:
    """Turn ids into keys of the index. An email address is the same person on any platform."""
    return {("" if "@" in value else kind, value) for kind, value in ids.items()}


def _ids_of(person: Person, platform: str) -> Ids:
    ids = {"Canvas": person.id} if platform == "Canvas" else {}
    addresses = [alias.strip().lower() for alias in person.aliases if "@" in alias]
    if addresses:
        ids[f"{platform} address"] = addresses[0]
    return ids


def _sightings(marks: Marks) -> Iterator[Sighting]:
    """Yield a folder's students, as its roster knows them if it can. A group yields each member."""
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


class Assignment(NamedTuple):
    """One assignment of the term."""

    title: str
    most: float
    worth: float  # in the term's total


def add_up(folders: Sequence[Path], out: Path, options: Options) -> list[str]:
    """Write the term's sheet, and fill in any roster. Returns the summary."""
    upload_path = out.with_name(f"{out.stem} (upload).csv")
    _check_the_paths(folders, [out, upload_path], options.roster)
    every_marks = list(map(_marks_in, folders))
    assignments = list(_assignments(folders, every_marks, options.weights))
    roster = read_roster(options.roster, options.encoding) if options.roster else None
    members = ClassList(roster, every_marks).members
    most = sum(assignment.worth for assignment in assignments)
    totals = [_total_of(member, assignments) for member in members]
    summary = Summary()
    counts = {"students": len(members), "count": len(totals) - totals.count(None)}
    summary.result.append(Message("term_written", path=out, most=number_text(most), **counts))
    for index, assignment in enumerate(assignments):
        amounts = {"worth": number_text(assignment.worth), "most": number_text(assignment.most)}
        summary.result.append(Message("term_worth", folder=assignment.title, **amounts))
        for trouble in ("unclear", "no_total", "absent"):
            names = [each.name for each in members if each.trouble_in(index) == trouble]
            summary.name(f"term_{trouble}", names, folder=assignment.title)
    files = {out: sheet_bytes(_rows(members, assignments))}
    if roster:
        upload = _filled_in(roster, options.column, dict(zip(members, totals, strict=True)), most)
        about_the_upload(summary, upload, upload_path.name)
        summary.to_do += roster.sheet.news
        files[upload_path] = upload.content
    for path, content in files.items():
        with writing_to(path, ".csv"):
            write_whole(path, content)
    return summary.printed(most_names=None)


def _rows(members: list[Member], assignments: list[Assignment]) -> Iterator[list[object]]:
    yield ["student", *(each.title for each in assignments), "total", "max_points", "notes"]
    most = sum(each.worth for each in assignments)
    for member in members:
        points = [member.points.get(index) for index in range(len(assignments))]
        total = _total_of(member, assignments)
        yield [member.name, *points, total, most, _notes_on(member, assignments)]


def _check_the_paths(folders: Sequence[Path], written: Sequence[Path], roster: Path | None) -> None:
    """Raise if a folder is ungraded or given twice, or if writing might replace an input."""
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


def _assignments(
    folders: Sequence[Path], marks: Sequence[Marks], weights: str | None
) -> Iterator[Assignment]:
    """Give each folder a title and a worth: from `weights`, such as "30,70", or else its points."""
    names = [folder.resolve().name for folder in folders]
    titles = names if len({*names}) == len(names) else [each.as_posix() for each in folders]
    maxima = [each.records[0].total.max_points for each in marks]
    if weights is None:
        return map(Assignment, titles, maxima, maxima)
    given = [number_in(each.strip("% ")) for each in re.split("[,\uff0c]", weights)]  # either comma
    worths = [each for each in given if each is not None and each >= 0]
    if not len(given) == len(worths) == len(folders):
        raise UserError("odd_weights", count=len(folders), weights=weights)
    return map(Assignment, titles, maxima, worths)


def _total_of(member: Member, assignments: Sequence[Assignment]) -> float | None:
    """A student's total. Work that was not handed in counts 0, as a lesson does in one folder."""
    troubles = {member.trouble_in(index) for index in range(len(assignments))}
    if not member.points or troubles - {"", "absent"}:
        return None
    earned = ((assignments[index], points or 0) for index, points in member.points.items())
    return sum(
        points / assignment.most * assignment.worth
        for assignment, points in earned
        if assignment.most
    )


def _notes_on(member: Member, assignments: Sequence[Assignment]) -> str:
    troubles = (
        (member.trouble_in(index), assignment.title) for index, assignment in enumerate(assignments)
    )
    return " ".join(Message(f"term_note_{kind}", folder=title) for kind, title in troubles if kind)


def _filled_in(
    roster: Roster, column: str | None, totals: dict[Member, float | None], most: float
) -> Upload:
    """Fill the totals into the roster, to be uploaded to Canvas or Moodle."""
    upload = Upload(roster, column, most)
    for member, total in totals.items():
        # The key is made even if nobody is added, which fixes its place in the summary.
        missing = upload.told["term_not_on_the_roster"]
        if not member.on_the_roster:
            missing.append(member.name)
        for person in member.on_the_roster:
            if total is not None:
                upload.fill(person, total)
    upload.note_the_missing({person.id for member in totals for person in member.on_the_roster})
    return upload
