"""Knows a lesson by what its cells say, and finds the written answers in it."""

from collections import Counter
from itertools import takewhile

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.checking.cells import names_defined
from snake_lessons.locale import Message
from snake_lessons.teaching.grading.messages import Work
from snake_lessons.workspace.course import notebook_of
from snake_lessons.workspace.notebooks import Cell, notebook_at


def _gist(cell: Cell) -> str:
    return " ".join(cell.source.split())


class Lessons:
    """A course's notebooks as they are given out, to hold handed-in ones against."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        notebooks = {key: notebook_at(notebook_of(catalogue, key)) for key in catalogue.lessons}
        self._starters = {key: each.cells if each else [] for key, each in notebooks.items()}
        self._gists = {key: set(map(_gist, cells)) for key, cells in self._starters.items()}
        count = Counter(gist for gists in self._gists.values() for gist in gists)
        self._shared = {gist for gist in count if count[gist] > 1}

    def found_in(self, cells: list[Cell], file_name: str) -> list[str]:
        """Usually one. None if it is no lesson, and several if lessons were pasted together."""
        gists = set(map(_gist, cells))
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
            own = self._gists[lesson] - self._shared
            names, same = len(mentioned.intersection(exercises)), len(gists & own)
            # One name proves nothing: many programs have a function called `step`.
            hints = sum(["snake_lessons" in code, lesson in file_name])
            if same >= 3 or (names and names + same + hints >= 2):
                likeness[lesson] = same + 2 * names + hints
            if same > len(own) / 2:
                whole.append(lesson)
        return whole or [lesson for lesson, _ in likeness.most_common(1)]

    def work_in(self, cells: list[Cell], lesson: str) -> Work:
        numbered = [(number, cell) for number, cell in enumerate(cells, 1) if cell.source.strip()]
        code = {number: cell for number, cell in numbered if cell.kind == "code"}
        given = {number for number, cell in numbered if _gist(cell) in self._gists[lesson]}
        theirs = "\n".join(cell.source for number, cell in numbered if number not in given)
        defined = set(names_defined(theirs)).intersection(self._catalogue.lessons[lesson])
        written = self._written_answers(cells, lesson)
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
            brought=[name for name in self._catalogue if Message("yours", name=name) in printed],
        )

    def _written_answers(self, cells: list[Cell], lesson: str) -> dict[str, str]:
        """What was typed under each question, in its own cell or in new ones just below."""
        starter, answers = self._starters[lesson], {}

        def is_theirs(cell: Cell) -> bool:
            lines = filter(None, cell.source.split("\n"))
            is_prose = cell.kind != "code" or all(line.startswith("#") for line in lines)
            return is_prose and _gist(cell) not in self._gists[lesson]

        for name, title in self._catalogue.questions.get(lesson, {}).items():
            place = next(index for index, cell in enumerate(starter) if title in cell.source)
            given, before = starter[place], _gist(starter[place - 1])
            theirs: list[Cell] = []
            for index, cell in enumerate(cells):
                is_the_cell = title in cell.source or cell.id == given.id
                if is_the_cell:
                    theirs.append(cell)
                if is_the_cell or _gist(cell) == before:
                    theirs += takewhile(is_theirs, cells[index + 1 :])
            texts = (_without_prompt(cell.source, given.source) for cell in theirs)
            answers[name] = "\n\n".join(dict.fromkeys(filter(None, texts)))
        return answers


def _without_prompt(text: str, prompt: str) -> str:
    for line in filter(None, prompt.splitlines()):
        text = text.replace(line, "").replace(line.strip("*"), "")
    return text.strip() if text.strip("* \n") else ""
