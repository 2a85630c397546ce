"""Puts a zip of a student's work into their folder. In each cell, the later work wins.

A student may have worked on two computers, so both copies of a lesson may have changed. They are
joined cell by cell. Where each side has lines that the other has never held, both versions stay.
"""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.source import SAVED_CODE
from snake_lessons.locale import ENGLISH, Message, language, speaking
from snake_lessons.notebook import history
from snake_lessons.notebook.archives import DAMAGE, members_of, time_of
from snake_lessons.notebook.folder import copy_lessons, place_for, recover_deleted
from snake_lessons.notebook.handouts import editions_of
from snake_lessons.notebook.history import holds_lessons, live_notebooks
from snake_lessons.notebook.language import FILE_NAME as CHOICE_OF_LANGUAGE
from snake_lessons.notebook.language import language_of
from snake_lessons.notebook.notebooks import Cell, Notebook, notebook_at
from snake_lessons.notebook.saved_work import PROGRESS
from snake_lessons.notebook.settings import FILE_NAME, Course
from snake_lessons.notebook.storage import (
    UserError,
    explaining,
    keep_copy,
    read_text,
    unused_name,
    write_whole,
)
from snake_lessons.notebook.updates import (
    as_their_own,
    file_of,
    is_a_note,
    note_about_both,
    twins_of,
    up_to_date,
    with_work_of,
)

MOST_BYTES, MOST_FILES = 200 * 2**20, 5000
_CLUTTER = ("__MACOSX", "__pycache__", ".ipynb_checkpoints", ".virtual_documents", ".DS_Store")
Typed = tuple[str, ...]  # a cell's lines, less the lesson's own in any language


class Side(NamedTuple):
    """One copy of a lesson, the folder's or the zip's, with its history. Times are in seconds."""

    notebook: Notebook
    modified: float
    earlier: list[tuple[float, Notebook]]  # oldest first
    passing: str  # the text of all the functions that have passed their checks there


class _Past:
    """What one side's cell has held, and since when it has been as it is."""

    def __init__(self, side: Side, cell: Cell, given_lines: set[str]) -> None:
        def typed(cell: Cell) -> Typed:
            return tuple(line for line in cell.source.split("\n") if line not in given_lines)

        self.text = typed(cell)
        self._held = [
            (time, typed(each))
            for time, notebook in side.earlier
            for each in notebook.cells
            if cell.id and each.id == cell.id
        ]
        unchanged = list(takewhile(lambda held: held[1] == self.text, reversed(self._held)))
        self.is_recorded = bool(unchanged)
        self.has_passed = bool(self.text) and all(line in side.passing for line in self.text)
        self.since = min([side.modified, *(time for time, _ in unchanged)])

    def went_on_from(self, other: "_Past") -> bool:
        """Did this cell once hold what the other holds now, and has it been changed since?"""
        return any(text == other.text and time >= other.since for time, text in self._held)

    def replaces(self, other: "_Past") -> bool:
        """Can the other side's cell be dropped for this one, with no line lost?"""
        return self.went_on_from(other) or {*other.text} <= {*self.text}

    def is_later_than(self, other: "_Past") -> bool:
        """Is this the later work? The histories say, or else the clock does."""
        if self.went_on_from(other) != other.went_on_from(self):
            return self.went_on_from(other)
        return self.since > other.since


def combined(
    live: Side, zipped: Side, catalogue: Catalogue, lesson: str
) -> tuple[Notebook, list[Cell]]:
    """Join two notebooks cell by cell. Also give the zip's cells that were left out as older."""
    editions = {cell.source for cells in editions_of(catalogue, lesson).values() for cell in cells}
    given_lines = {line for source in editions for line in source.split("\n")}
    present = {cell.source for cell in live.notebook.cells} | editions
    twins = twins_of(zipped.notebook, live.notebook, catalogue, lesson)
    # Each live cell, with any cells to add beside it. The first group goes above them all.
    groups: list[list[Cell]] = [[], *([cell] for cell in live.notebook.cells)]
    group, left_out = groups[0], []
    for index, cell in enumerate(zipped.notebook.cells):
        if index in twins:
            group = groups[twins[index] + 1]
        is_here = index in twins if is_a_note(cell) else cell.source in present
        if is_here or not cell.source.strip():
            continue
        if index not in twins:
            group.append(as_their_own(cell))
            continue
        [own] = group
        here, there = _Past(live, own, given_lines), _Past(zipped, cell, given_lines)
        is_blank = own.source in editions or not own.source.strip()
        is_later = there.is_later_than(here)
        if is_blank or (is_later and there.replaces(here)):
            group[:] = [with_work_of(cell, own)]
        elif is_later and (there.has_passed or not here.has_passed):
            group[:] = [*_set_above(own), with_work_of(cell, own)]
        elif here.replaces(there):
            continue
        elif is_later or there.is_recorded:  # each has work that the other lacks
            group[:0] = _set_above(cell)
        else:
            left_out.append(cell)
    return live.notebook.with_cells([cell for group in groups for cell in group]), left_out


def _set_above(spare: Cell) -> list[Cell]:
    """A spare version with its note, to go above the other, which Run All then leaves in force."""
    return [note_about_both(), as_their_own(spare)._replace(id="")]


def restore(source: Path, folder: Path, course: Course) -> list[str]:
    """Add a zip's work to a folder, where it is missing or newer. Returns what to tell."""
    files, is_new = _files_in(source), not holds_lessons(folder, course.lessons)
    with explaining("cannot_save_lessons", folder=folder), tempfile.TemporaryDirectory() as scratch:
        for name, (content, modified) in files.items():
            write_whole(Path(scratch, name), content, modified)
        restorer = _Restorer(Path(scratch), folder, course.catalogue)
        for name in files:
            restorer.bring_in(name)
        restorer.join_histories()
    # A new folder takes the language of the work. One with lessons in it keeps its own.
    with speaking(language_of(folder, course.lessons) or ENGLISH if is_new else language()):
        updates = copy_lessons(folder, course._replace(path=None))[1:]
    total = Message("work_restored", count=restorer.count, zip=source.name)
    return [total, *restorer.news, *updates]


class _Restorer:
    """Brings the files of an unpacked zip into the student's folder."""

    def __init__(self, unpacked: Path, folder: Path, catalogue: Catalogue) -> None:
        self._unpacked, self._folder, self._catalogue = unpacked, folder, catalogue
        self.news, self.count = recover_deleted(folder, catalogue), 0
        self._live = live_notebooks(folder, catalogue.lessons)
        self._passing = {  # before any is replaced
            place: "\n".join(map(read_text, place.glob(f"{SAVED_CODE}/*.py")))
            for place in (folder, unpacked)
        }
        zipped = live_notebooks(unpacked, catalogue.lessons)
        self._lesson_of = {path: lesson for lesson, path in zipped.items()}

    def bring_in(self, name: PurePosixPath) -> None:
        """Take in one of the zip's files: join it to the folder's, copy it, or choose one."""
        source, target = self._unpacked / name, self._folder / name
        if name.parts[0] == history.FOLDER:
            return
        if (lesson := self._lesson_of.get(source)) and (notebook := notebook_at(source)):
            if lesson in self._live:
                self._join(lesson, source, notebook)
            elif notebook.is_changed or lesson not in self._catalogue.lessons:
                is_free = not os.path.lexists(target)
                self._copy(source, target if is_free else place_for(self._folder, lesson))
        elif not target.exists():
            if name.suffix == ".ipynb" and not notebook_at(source):
                self.news.append(Message("damaged_in_the_zip", name=name))
            self._copy(source, target)
        elif target.read_bytes() != source.read_bytes():
            self._choose(name, source, target)

    def join_histories(self) -> None:
        """Copy the zip's history. This comes last, since each side's shows which work is later."""
        for lesson in history.lessons_kept(self._unpacked):
            for version in history.versions_of(self._unpacked, lesson):
                target = self._folder / version.path.relative_to(self._unpacked)
                if not target.exists():
                    write_whole(target, version.path.read_bytes())
            history.prune(self._folder, lesson)

    def _copy(self, source: Path, target: Path) -> None:
        write_whole(target, source.read_bytes(), source.stat().st_mtime)
        self.count += 1

    def _choose(self, name: PurePosixPath, source: Path, target: Path) -> None:
        """Settle two files of one name. Mostly the newer wins, but this folder's settings stay."""
        if name.parts[0] == PROGRESS:
            if b"passed" in source.read_bytes() and b"passed" not in target.read_bytes():
                self._copy(source, target)
        elif name.suffix == ".ipynb":
            if not (notebook := notebook_at(source)):
                self.news.append(Message("damaged_in_the_zip", name=name))
            elif (own := notebook_at(target)) and own.lesson == notebook.lesson:
                self._join(notebook.lesson or name.stem, source, notebook, target)
            else:
                self._copy(source, unused_name(target, "restored"))
        elif str(name) in (FILE_NAME, CHOICE_OF_LANGUAGE):
            return
        elif source.stat().st_mtime > target.stat().st_mtime:
            kept = keep_copy(target, "before restore").relative_to(self._folder)
            self.news.append(Message("kept_before_restoring", name=name, kept=kept.as_posix()))
            self._copy(source, target)
        else:
            self.news.append(Message("newer_file_stays", name=name))

    def _join(self, lesson: str, source: Path, zipped: Notebook, path: Path | None = None) -> None:
        """Join the zip's notebook of a lesson to the folder's, and keep what is replaced."""
        path = path or self._live[lesson]
        live = notebook_at(path)
        if not live or not zipped.is_changed or live.fingerprint == zipped.fingerprint:
            return
        if not live.is_changed:
            self._copy(source, path)
            return
        here = self._side(self._folder, lesson, path, live)
        there = self._side(self._unpacked, lesson, source, zipped)
        joined, left_out = combined(here, there, self._catalogue, lesson)
        if left_out:
            history.keep(self._folder, lesson, source.read_bytes(), "zip")
            self.news.append(Message("newer_answers_stay", name=path.name))
        if joined.fingerprint != here.notebook.fingerprint:
            history.keep_file(self._folder, lesson, path, "restore")
            write_whole(path, file_of(joined))
            has_both = any(map(is_a_note, joined.cells))
            kind = "work_joined_with_both" if has_both else "work_joined"
            self.news.append(Message(kind, name=path.name))
            self.count += 1

    def _side(self, folder: Path, lesson: str, path: Path, notebook: Notebook) -> Side:
        kept = [v for v in history.versions_of(folder, lesson) if v.reason not in history.FOREIGN]
        earlier = [(v.time.timestamp(), each) for v in kept if (each := notebook_at(v.path))]
        latest = up_to_date(notebook, self._catalogue, lesson)
        return Side(latest, path.stat().st_mtime, earlier, self._passing[folder])


def _files_in(source: Path) -> dict[PurePosixPath, tuple[bytes, float]]:
    """Read a zip: each file's content and time, without any folder around them all."""
    with explaining("cannot_read_the_zip", zip=source.name):
        try:
            with zipfile.ZipFile(source) as archive:
                members = _work_among(members_of(archive)[0], source.name)
                files = {name: (archive.read(each), time_of(each)) for name, each in members}
        except (*DAMAGE, RuntimeError) as error:  # the last is for a password
            raise UserError("not_a_zip_of_work", zip=source.name, cause=error) from error
    if not any(name.suffix == ".ipynb" for name in files):
        raise UserError("no_work_in_the_zip", zip=source.name)
    while len({name.parts[0] for name in files}) == 1 and all(name.parts[1:] for name in files):
        files = {PurePosixPath(*name.parts[1:]): file for name, file in files.items()}
    return files


def _work_among(
    members: dict[zipfile.ZipInfo, str], zip_name: str
) -> Iterator[tuple[PurePosixPath, zipfile.ZipInfo]]:
    """The members that are no clutter, each under a path that is safe to write."""
    if len(members) > MOST_FILES or sum(each.file_size for each in members) > MOST_BYTES:
        raise UserError("too_much_to_restore", zip=zip_name, files=MOST_FILES, mb=MOST_BYTES >> 20)
    for member, text in members.items():
        name = PurePosixPath(text.replace(":", "_"))  # on Windows a colon would name a drive
        if name.is_absolute() or ".." in name.parts:
            raise UserError("zip_leaves_its_folder", zip=zip_name, name=text)
        if name.parts and not {*name.parts} & {*_CLUTTER}:
            yield name, member
