"""`snake-lessons total`: adds up the results folders of a term."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.errors import UserError, writing_to
from snake_lessons.notebook.storage import write_whole
from snake_lessons.teacher.grade.record.database import FILE_NAME, opened, refuse_unless_graded
from snake_lessons.teacher.grade.record.markers import take_sheets
from snake_lessons.teacher.grade.results.classlist import ClassList, Member
from snake_lessons.teacher.grade.results.roster import Roster, read_roster
from snake_lessons.teacher.grade.results.summary import Summary, about_the_upload
from snake_lessons.teacher.grade.results.totals import Marks, marks_in
from snake_lessons.teacher.grade.results.upload import Upload
from snake_lessons.teacher.grade.sheets import number_in, number_text, sheet_bytes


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
