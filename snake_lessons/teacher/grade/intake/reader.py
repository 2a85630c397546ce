"""Works out which lesson a notebook is from its cells, and extracts the `Work` to be marked.

A cell's *gist* is its text with the spacing evened out. An *edition* is the course in one language.
A file's *fate* is what becomes of it, such as "graded" or "not_a_lesson".
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.source import names_defined
from snake_lessons.locale import ENGLISH, Message, languages, retold, speaking
from snake_lessons.notebook.handouts import DECLARING_IMPORT, given_cells, lesson_declared_by
from snake_lessons.notebook.language import edition_of
from snake_lessons.notebook.notebooks import Cell, Notebook, clean_copy_in, has_title, read_notebook
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import Unreadable, checksum
from snake_lessons.teacher.grade import Cache, digest
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.intake.downloads import Found
from snake_lessons.teacher.grade.intake.written_answers import gist, with_a_project, written_answers
from snake_lessons.teacher.grade.protocol import Work, words_as_data, words_from

CELLS_THAT_PROVE = 3  # this many cells that only one lesson has are proof of that lesson
CLUES_NEEDED = 2  # one name proves nothing: many programs have a function called `step`


class Reader:
    """Tells what each file is. A file that an earlier run has read is not read again."""

    def __init__(self, course: Course, cache: Cache) -> None:
        self._catalogue, self._graded, self._cache = course.catalogue, course.lessons, cache
        handouts = {name: checksum(content) for name, content in course.catalogue.handouts.items()}
        self._known = course.catalogue.lessons if course.takes_adapted else handouts
        self._course = digest(self._graded, handouts)

    @cached_property
    def _lessons(self) -> "Lessons":
        return Lessons(self._catalogue)

    def files_in(self, name: str, found: Found) -> list[File]:
        """A file with its fate. It becomes several if lessons were pasted together."""
        if found.problem:
            return [File(name, "unreadable", found.problem, name_encoding=found.name_encoding)]

        def read() -> list[tuple[str, Any, Work | None]]:
            return [(fate, words_as_data(why), work) for fate, why, work in self._read(found)]

        facts = self._course, found.parts, checksum(found.content)
        readings = self._cache.get(read, "reading", *facts)
        file = partial(File, name, modified=found.modified, name_encoding=found.name_encoding)
        return [file(fate, words_from(why), work and Work(*work)) for fate, why, work in readings]

    def _read(self, found: Found) -> Iterator[tuple[str, str, Work | None]]:
        """Yield (fate, reason, work) for the file, or for each of the lessons in it."""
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
        declared = lesson_declared_by(notebook)  # only a teacher's handout declares one
        is_in_solutions = len(found.parts) > 2 and found.parts[-2] == "solutions"
        if is_in_solutions and "proof.begin()" in code:
            yield "ignored", Message("kits_solution"), None
        elif (declared or DECLARING_IMPORT in code) and not self._is_known(declared, code):
            yield "not_a_lesson", Message("lesson_of_another_course", lesson=declared or name), None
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


class _Clues(NamedTuple):
    """How far a notebook resembles one lesson."""

    names: int  # how many of the lesson's exercises it defines or checks
    cells: int  # how many of its cells are in this lesson and no other
    hints: int  # one for importing snake_lessons, and one for the lesson's name in the file's

    @property
    def are_enough(self) -> bool:
        return self.cells >= CELLS_THAT_PROVE or (self.names > 0 and sum(self) >= CLUES_NEEDED)

    @property
    def weight(self) -> int:
        """The sum of the clues, in which each name counts twice."""
        return sum(self) + self.names


class _Edition:
    """A course's notebooks as they are given out in one language."""

    def __init__(self, catalogue: Catalogue, code: str) -> None:
        with speaking(code):
            self.starters = {key: given_cells(catalogue, key) for key in catalogue.lessons}
            # The line that a set-up cell prints for each function that is the student's own.
            self.yours = {Message("yours", name=name): name for name in catalogue}
            self.titles = {
                lesson: {name: retold(title) for name, title in titles.items()}
                for lesson, titles in catalogue.questions.items()
            }
        # By lesson: the text of all its cells, and of those that no other lesson has.
        self.gists = {key: set(map(gist, cells)) for key, cells in self.starters.items()}
        count = Counter(each for gists in self.gists.values() for each in gists)
        self.unique = {key: {g for g in self.gists[key] if count[g] == 1} for key in self.gists}

    def asks(self, lesson: str, cells: list[Cell]) -> bool:
        """Whether a written question is there in this edition's words."""
        titles = self.titles.get(lesson, {}).values()
        return any(has_title(cell, title) for title in titles for cell in cells)


class Lessons:
    """Compares a handed-in notebook with the course's lessons, in every language."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._editions = {code: _Edition(catalogue, code) for code in languages()}

    def found_in(self, cells: list[Cell], file_name: str) -> list[str]:
        """Name the lesson that a notebook is. It may be none, or several pasted together."""
        gists = set(map(gist, cells))
        code = "\n".join(cell.source for cell in cells if cell.kind == "code")
        checks = (line for line in map(str.strip, code.split("\n")) if line.startswith("check("))
        mentioned = {line.removeprefix("check(").strip("\"')") for line in checks}
        mentioned.update(names_defined(code, variables=False))
        mostly_present = []
        likely = Counter[str]()
        for lesson, exercises in self._catalogue.lessons.items():
            in_each_language = (edition.unique[lesson] for edition in self._editions.values())
            unique = max(in_each_language, key=lambda each: len(gists & each))
            names = len(mentioned.intersection(exercises))
            if not exercises:  # it has only written questions
                titles = self._catalogue.questions.get(lesson, {}).values()
                names = sum(any(has_title(cell, title) for cell in cells) for title in titles)
            hints = ("snake_lessons" in code) + (lesson in file_name)
            clues = _Clues(names, len(gists & unique), hints)
            if clues.are_enough:
                likely[lesson] = clues.weight
                if clues.cells > len(unique) / 2:
                    mostly_present.append(lesson)
        return mostly_present or [lesson for lesson, _ in likely.most_common(1)]

    def work_in(
        self, cells: list[Cell], lesson: str, as_given: Sequence[Cell] = (), language: str = ENGLISH
    ) -> Work:
        """Extract what is to be marked. `as_given` is the clean copy that a handout carries."""
        editions, stated = self._editions.values(), self._editions[language]
        # The cells outrank the metadata, since they may have been pasted from another edition.
        edition = next((each for each in [stated, *editions] if each.asks(lesson, cells)), stated)
        titles = edition.titles.get(lesson, {})
        project = self._catalogue.projects.get(lesson)
        answers = written_answers(cells, titles, edition.starters[lesson], as_given, bool(project))

        lessons_gists = {each for other in editions for each in other.gists[lesson]}
        numbered = [(number, cell) for number, cell in enumerate(cells, 1) if cell.source.strip()]
        code = {number: cell for number, cell in numbered if cell.kind == "code"}
        given = {number for number, cell in numbered if gist(cell) in lessons_gists}

        untouched = lessons_gists | set(map(gist, as_given))
        if project:
            changed = [cell for _, cell in numbered if gist(cell) not in untouched]
            exercises, starter = self._catalogue.lessons[lesson], edition.starters[lesson]
            answers = with_a_project(answers, project, exercises, changed, starter)
        written = {name: each.text for name, each in answers.items()}
        typed = "\n".join(cell.source for cell in cells if gist(cell) not in untouched)
        defined = set(names_defined(typed)).intersection(self._catalogue.lessons[lesson])
        printed = {line for cell in code.values() for line in cell.printed.split("\n")}
        return Work(
            lesson,
            code=[(number, cell.source) for number, cell in code.items()],
            code_in_prose=[
                (n, cell.source) for n, cell in numbered if n not in given and n not in code
            ],
            written=written,
            answers_begun=len(defined) + sum(map(bool, written.values())),
            given=sorted(given),
            ran_in_order=all(cell.turn == turn for turn, cell in enumerate(code.values(), 1)),
            brought=[
                name for each in editions for line, name in each.yours.items() if line in printed
            ],
            language=language,
            pictures={name: each.pictures for name, each in answers.items() if each.pictures},
            in_code=[name for name, each in answers.items() if each.is_code],
        )
