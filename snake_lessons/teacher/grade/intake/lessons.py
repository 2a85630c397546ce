"""Knows a lesson by what its cells say, and takes from it the work to be marked."""

from collections import Counter
from collections.abc import Sequence

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.cells import names_defined
from snake_lessons.locale import ENGLISH, Message, languages, retold, speaking
from snake_lessons.notebook.course import given_notebook
from snake_lessons.notebook.notebooks import Cell, has_title
from snake_lessons.teacher.grade.intake.written import gist, written_answers
from snake_lessons.teacher.grade.messages import Work


class _Edition:
    """A course's notebooks as they are given out in one language."""

    def __init__(self, catalogue: Catalogue, code: str) -> None:
        with speaking(code):
            notebooks = {key: given_notebook(catalogue, key) for key in catalogue.lessons}
            self.yours = {Message("yours", name=name): name for name in catalogue}
            self.titles = {
                lesson: {name: retold(title) for name, title in titles.items()}
                for lesson, titles in catalogue.questions.items()
            }
        self.starters = {key: each.cells if each else [] for key, each in notebooks.items()}
        self.gists = {key: set(map(gist, cells)) for key, cells in self.starters.items()}
        count = Counter(each for gists in self.gists.values() for each in gists)
        self.own = {key: {g for g in gists if count[g] == 1} for key, gists in self.gists.items()}

    def asks(self, lesson: str, cells: list[Cell]) -> bool:
        """Whether a written question is there in this edition's words."""
        titles = self.titles.get(lesson, {}).values()
        return any(has_title(cell, title) for title in titles for cell in cells)


class Lessons:
    """Holds a handed-in notebook against every edition."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._editions = {code: _Edition(catalogue, code) for code in languages()}

    def found_in(self, cells: list[Cell], file_name: str) -> list[str]:
        """Usually one. None if it is no lesson, and several if lessons were pasted together."""
        gists = set(map(gist, cells))
        code = "\n".join(cell.source for cell in cells if cell.kind == "code")
        checks = [
            line[6:] for line in map(str.strip, code.split("\n")) if line.startswith("check(")
        ]
        mentioned = {
            *names_defined(code, variables=False),
            *(each.strip("\"')") for each in checks),
        }
        likeness: Counter[str] = Counter()
        whole = []
        for lesson, exercises in self._catalogue.lessons.items():
            owns = (edition.own[lesson] for edition in self._editions.values())
            own = max(owns, key=lambda each: len(gists & each))
            names, same = len(mentioned.intersection(exercises)), len(gists & own)
            if not exercises:  # it has only written questions
                titles = self._catalogue.questions.get(lesson, {}).values()
                names = sum(any(has_title(cell, title) for cell in cells) for title in titles)
            # One name proves nothing: many programs have a function called `step`.
            hints = sum(["snake_lessons" in code, lesson in file_name])
            if same >= 3 or (names and names + same + hints >= 2):
                likeness[lesson] = same + 2 * names + hints
            if same > len(own) / 2 and (names or same >= 3):
                whole.append(lesson)
        return whole or [lesson for lesson, _ in likeness.most_common(1)]

    def work_in(
        self, cells: list[Cell], lesson: str, as_given: Sequence[Cell] = (), language: str = ENGLISH
    ) -> Work:
        """`as_given` is the notebook's own clean copy, if it has one."""
        editions = self._editions.values()
        # The cells outrank the metadata, since they may have been pasted from another edition.
        asking = (
            each for each in [self._editions[language], *editions] if each.asks(lesson, cells)
        )
        edition = next(asking, self._editions[language])
        gists = {each for other in editions for each in other.gists[lesson]}
        numbered = [(number, cell) for number, cell in enumerate(cells, 1) if cell.source.strip()]
        code = {number: cell for number, cell in numbered if cell.kind == "code"}
        given = {number for number, cell in numbered if gist(cell) in gists}
        untouched = gists | set(map(gist, as_given))
        theirs = "\n".join(cell.source for cell in cells if gist(cell) not in untouched)
        defined = set(names_defined(theirs)).intersection(self._catalogue.lessons[lesson])
        titles = edition.titles.get(lesson, {})
        answers = written_answers(cells, titles, edition.starters[lesson], as_given)
        written = {name: each.text for name, each in answers.items()}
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
