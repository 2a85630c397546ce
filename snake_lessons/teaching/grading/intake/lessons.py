"""Knows a lesson by what its cells say, and finds the written answers in it."""

from collections import Counter
from itertools import takewhile

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.checking.cells import names_defined
from snake_lessons.locale import Message
from snake_lessons.teaching.grading.messages import Work
from snake_lessons.workspace.course import given_notebook
from snake_lessons.workspace.notebooks import Cell, has_title

SHORT_LINE = 30


def _gist(cell: Cell) -> str:
    return " ".join(cell.source.split())


class Lessons:
    """A course's notebooks as they are given out, to hold handed-in ones against."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        notebooks = {key: given_notebook(catalogue, key) for key in catalogue.lessons}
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
        titles = self._catalogue.questions.get(lesson, {})
        places = {
            name: next(index for index, cell in enumerate(starter) if has_title(cell, title))
            for name, title in titles.items()
        }
        ids = {cell.id for cell in starter} - {""}

        def asked_in(cell: Cell) -> str | None:
            """A cell that was split or copied keeps its words, so they come before its id."""
            by_title = (name for name, title in titles.items() if has_title(cell, title))
            by_id = (name for name in titles if cell.id and cell.id == starter[places[name]].id)
            return next(by_title, None) or next(by_id, None)

        def is_theirs(cell: Cell) -> bool:
            lines = filter(None, cell.source.split("\n"))
            is_prose = cell.kind != "code" or all(line.startswith("#") for line in lines)
            is_given = _gist(cell) in self._gists[lesson] or cell.id in ids
            return is_prose and not is_given and not asked_in(cell)

        for name, place in places.items():
            follows_a_question = place - 1 in places.values()
            before = None if follows_a_question or not place else _gist(starter[place - 1])
            theirs: list[Cell] = []
            for index, cell in enumerate(cells):
                if asked_in(cell) == name:
                    theirs.append(cell)
                if asked_in(cell) == name or _gist(cell) == before:
                    theirs += takewhile(is_theirs, cells[index + 1 :])
            texts = (_without_prompt(cell.source, starter[place].source) for cell in theirs)
            answers[name] = "\n\n".join(dict.fromkeys(filter(None, texts)))
        return answers


def _without_prompt(text: str, prompt: str) -> str:
    """A short line of the prompt, such as a list's item, may be words of the answer too."""
    given = list(filter(str.strip, prompt.splitlines()))
    text = "\n".join(line for line in text.split("\n") if line not in given)
    for line in (line for line in given if line.startswith("*") or len(line) > SHORT_LINE):
        text = text.replace(line, "", 1).replace(line.strip("*"), "", 1)
    return text.strip() if text.strip("* \n") else ""
