"""Earlier versions, as a student sees them: listed, shown, and brought back whole or in part."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import Message, sentences
from snake_lessons.notebook import history
from snake_lessons.notebook.folder import place_for
from snake_lessons.notebook.handouts import title_of
from snake_lessons.notebook.history import live_notebooks
from snake_lessons.notebook.notebooks import Notebook, notebook_at
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import UserError, explaining, write_whole
from snake_lessons.notebook.updates import (
    answered_in,
    cell_digest,
    cells_as_given,
    file_of,
    is_a_note,
    twins_of,
    up_to_date,
    with_work_of,
)


class Work(NamedTuple):
    """A cell that the student has typed in."""

    place: int  # its index in the notebook
    names: list[str]  # the exercises or questions that it answers, if any
    source: str


class Earlier(NamedTuple):
    """One earlier version, brought up to date with the lesson, and the student's cells in it."""

    version: history.Version
    notebook: Notebook
    work: list[Work]

    @property
    def summary(self) -> Message:
        kind = f"kept_for_{self.version.reason}"
        why = Message(kind if kind in sentences() else "kept_for_work")
        return Message("version", why=why, count=len({n for w in self.work for n in w.names}))


class Versions:
    """The earlier versions of one lesson, or of a student's own notebook. The oldest is 1."""

    def __init__(self, catalogue: Catalogue, folder: Path, lesson: str) -> None:
        self._catalogue, self._folder, self._lesson = catalogue, folder, lesson
        self._path = live_notebooks(folder, catalogue.lessons).get(lesson)
        self._live = notebook_at(self._path) if self._path else None
        self.earlier = list(self._worth_listing())

    def _worth_listing(self) -> Iterator[Earlier]:
        """List the versions, but skip an ordinary save that has no work, or repeats another."""
        versions = history.versions_of(self._folder, self._lesson)
        readable = {each: notebook for each in versions if (notebook := notebook_at(each.path))}
        routine = [each for each in readable if each.reason in (history.WORK, "merge")]
        seen = {readable[each].fingerprint for each in readable if each not in routine}
        if self._live:
            seen.add(self._live.fingerprint)
        for version, notebook in readable.items():
            if version not in routine or (notebook.is_changed and notebook.fingerprint not in seen):
                seen.add(notebook.fingerprint)
                latest = up_to_date(notebook, self._catalogue, self._lesson)
                yield Earlier(version, latest, list(self._work_in(latest)))

    def _work_in(self, notebook: Notebook) -> Iterator[Work]:
        given = cells_as_given(notebook, self._catalogue)
        for place, cell in enumerate(notebook.cells):
            is_the_kits = cell_digest(cell.source) in given or is_a_note(cell)
            if cell.source.strip() and not is_the_kits:
                yield Work(place, answered_in(cell, self._catalogue, self._lesson), cell.source)

    def listing(self) -> list[str]:
        title = title_of(self._catalogue, self._lesson)
        lines = [
            Message("version_line", number=n, time=each.version.time.astimezone(), it=each.summary)
            for n, each in enumerate(self.earlier, 1)
        ]
        advice = Message("how_to_use_a_version", number=len(lines))
        return [title, *lines, advice] if lines else [Message("no_versions", title=title)]

    def for_the_page(self) -> list[dict[str, Any]]:
        return [
            {
                "name": each.version.path.name,
                "time": each.version.time.isoformat(),
                "summary": each.summary,
                "work": [cell._asdict() for cell in each.work],
            }
            for each in reversed(self.earlier)
        ]

    def called(self, name: int | str) -> Earlier:
        """Find a version by its number, or by its file's name."""
        for number, each in enumerate(self.earlier, 1):
            if name in (number, each.version.path.name):
                return each
        raise UserError("no_such_version", name=name, count=len(self.earlier))

    def bring_back(self, earlier: Earlier) -> str:
        return Message("version_is_back", name=self._write(earlier.notebook))

    def take(self, earlier: Earlier, place: int) -> str:
        """Put one earlier cell into the live notebook: over its match, or else where it stood."""
        if not self._live:
            return self.bring_back(earlier)
        live = up_to_date(self._live, self._catalogue, self._lesson)
        cells, cell = list(live.cells), earlier.notebook.cells[place]
        twins = twins_of(earlier.notebook, live, self._catalogue, self._lesson)
        if place in twins:
            cells[twins[place]] = with_work_of(cell, cells[twins[place]])
        else:
            before = max((index for index in twins if index < place), default=None)
            cells.insert(0 if before is None else twins[before] + 1, cell)
        return Message("answer_is_back", name=self._write(live.with_cells(cells)))

    def _write(self, notebook: Notebook) -> str:
        with explaining("cannot_save_lessons", folder=self._folder):
            if self._path:
                history.keep_file(self._folder, self._lesson, self._path, "version")
            path = self._path or place_for(self._folder, self._lesson)
            write_whole(path, file_of(notebook))
            history.keep_work(self._folder, self._lesson, path)
        return path.name


def at_a_terminal(
    catalogue: Catalogue,
    folder: Path,
    name: str,
    show: int | None,
    bring_back: int | None,
    answer: str | None,
) -> list[str]:
    """`snake-lessons versions`. The name may be that of a notebook of the student's own."""
    is_kept = (lesson := name.removesuffix(".ipynb")) in history.lessons_kept(folder)
    lesson = lesson if is_kept else Course(catalogue).lesson_called(name)
    versions = Versions(catalogue, folder, lesson)
    if bring_back is None and answer:
        raise UserError("answer_needs_a_version")
    if bring_back is None:
        return versions.listing() if show is None else list(_shown(versions.called(show)))
    earlier = versions.called(bring_back)
    if not answer:
        return [versions.bring_back(earlier)]
    places = {each: cell.place for cell in earlier.work for each in cell.names}
    if answer not in places:
        raise UserError("no_such_answer", name=answer, names=", ".join(places) or "-")
    return [versions.take(earlier, places[answer])]


def _shown(earlier: Earlier) -> Iterator[str]:
    yield earlier.summary
    for cell in earlier.work:
        yield ""
        yield f"---- {', '.join(cell.names) or Message('own_cell')} ----"
        yield from cell.source.expandtabs(4).split("\n")
