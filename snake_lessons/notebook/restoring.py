"""Puts a zip of a student's work into their folder. It adds what is missing or newer."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.source import SAVED_CODE
from snake_lessons.locale import ENGLISH, Message, language, speaking
from snake_lessons.notebook import history, progress
from snake_lessons.notebook.archives import DAMAGE, members_of, time_of
from snake_lessons.notebook.combining import Side, combined
from snake_lessons.notebook.course import Course
from snake_lessons.notebook.errors import UserError, explaining
from snake_lessons.notebook.folder import copy_lessons, place_for, recover_deleted
from snake_lessons.notebook.language import FILE_NAME as CHOICE_OF_LANGUAGE
from snake_lessons.notebook.language import language_of
from snake_lessons.notebook.live import holds_lessons, live_notebooks
from snake_lessons.notebook.notebooks import Notebook, notebook_at
from snake_lessons.notebook.rewriting import file_of, is_a_note
from snake_lessons.notebook.settings import FILE_NAME
from snake_lessons.notebook.storage import keep_copy, read_text, unused_name, write_whole
from snake_lessons.notebook.updating import up_to_date

MOST_BYTES, MOST_FILES = 200 * 2**20, 5000
_CLUTTER = ("__MACOSX", "__pycache__", ".ipynb_checkpoints", ".virtual_documents", ".DS_Store")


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
            is_damaged = name.suffix == ".ipynb" and not notebook_at(source)
            self.news += [Message("damaged_in_the_zip", name=name)] if is_damaged else []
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
        if name.parts[0] == progress.FOLDER:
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
        path = path or self._live[lesson]
        live = notebook_at(path)
        if not live or not zipped.is_changed or live.fingerprint == zipped.fingerprint:
            return
        if not live.is_changed:
            return self._copy(source, path)
        ours = self._side(self._folder, lesson, path, live)
        theirs = self._side(self._unpacked, lesson, source, zipped)
        joined, left_out = combined(ours, theirs, self._catalogue, lesson)
        if left_out:
            history.keep(self._folder, lesson, source.read_bytes(), "zip")
            self.news.append(Message("newer_answers_stay", name=path.name))
        if joined.fingerprint != ours.notebook.fingerprint:
            history.keep_file(self._folder, lesson, path, "restore")
            write_whole(path, file_of(joined))
            has_both = any(map(is_a_note, joined.cells))
            kind = "work_joined_with_both" if has_both else "work_joined"
            self.news.append(Message(kind, name=path.name))
            self.count += 1
        return None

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
