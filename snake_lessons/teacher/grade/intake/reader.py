"""Says what one file is: the work of a lesson, something else, or unreadable."""

from collections.abc import Iterator
from functools import cached_property, partial

from snake_lessons.engine.cells import names_defined
from snake_lessons.locale import Message
from snake_lessons.notebook.course import Course
from snake_lessons.notebook.errors import Unreadable
from snake_lessons.notebook.handouts import DECLARING_IMPORT, lesson_declared_by
from snake_lessons.notebook.language import edition_of
from snake_lessons.notebook.notebooks import Notebook, clean_copy_in, read_notebook
from snake_lessons.notebook.storage import checksum
from snake_lessons.teacher.grade.cache import Cache, digest
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.intake.files import Found
from snake_lessons.teacher.grade.intake.lessons import Lessons
from snake_lessons.teacher.grade.messages import Work, words_as_data, words_from


class Reader:
    """Tells what each file is. A file that an earlier run has read is not read again."""

    def __init__(self, course: Course, cache: Cache) -> None:
        self._catalogue, self._graded, self._cache = course.catalogue, course.lessons, cache
        handouts = {name: checksum(content) for name, content in course.catalogue.handouts.items()}
        self._known = course.catalogue.lessons if course.takes_adapted else handouts
        self._course = digest(self._graded, handouts)

    @cached_property
    def _lessons(self) -> Lessons:
        return Lessons(self._catalogue)

    def files_in(self, name: str, found: Found) -> list[File]:
        """A file with its fate. It becomes several if lessons were pasted together."""
        if found.problem:
            return [File(name, "unreadable", found.problem, name_encoding=found.name_encoding)]
        readings = self._cache.get(
            lambda: [(fate, words_as_data(why), work) for fate, why, work in self._read(found)],
            *("reading", self._course, found.parts, checksum(found.content)),
        )
        file = partial(File, name, modified=found.modified, name_encoding=found.name_encoding)
        return [file(fate, words_from(why), work and Work(*work)) for fate, why, work in readings]

    def _read(self, found: Found) -> Iterator[tuple[str, str, Work | None]]:
        """Gives each fate, with its reason or its work."""
        name = found.parts[-1]
        try:
            notebook = read_notebook(name, found.content)
        except Unreadable as error:
            yield "unreadable", error.args[0], None
            return
        if notebook is None:
            yield "not_a_lesson", Message("not_a_notebook"), None
            return
        code = "\n".join(cell.source for cell in notebook.cells)
        own = lesson_declared_by(notebook)
        if found.parts[1:-1][-1:] == ("solutions",) and "proof.begin()" in code:
            yield "ignored", Message("kits_solution"), None
        elif (own or DECLARING_IMPORT in code) and not self._is_known(own, code):
            yield "not_a_lesson", Message("lesson_of_another_course", lesson=own or name), None
        elif not (recognised := self._lessons.found_in(notebook.cells, name)):
            yield "not_a_lesson", Message("no_lesson"), None
        else:
            yield from (self._as_work(notebook, lesson) for lesson in recognised)

    def _as_work(self, notebook: Notebook, lesson: str) -> tuple[str, str, Work | None]:
        if lesson not in self._graded:
            return "not_a_lesson", Message("lesson_not_graded", lesson=lesson), None
        edition, as_given = edition_of(notebook, self._catalogue, lesson), clean_copy_in(notebook)
        return "graded", "", self._lessons.work_in(notebook.cells, lesson, as_given, edition)

    def _is_known(self, lesson: str, code: str) -> bool:
        """Is this one of the teacher's own lessons? It may have been renamed since."""
        names = names_defined(code, variables=False)
        # With its metadata stripped, its first cell still says which lesson it is.
        is_ours = (key == lesson or f"'lesson': {key!r}" in code for key in self._known)
        return any(is_ours) or any(map(self._catalogue.is_private, names))
