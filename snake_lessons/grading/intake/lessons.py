"""Knows a lesson by what its cells say, and finds the written answers in it."""

import re
from collections import Counter
from functools import cache
from itertools import takewhile

from snake_lessons.exercises import LESSONS, QUESTIONS
from snake_lessons.grading.intake.notebooks import Cell, read_cells
from snake_lessons.workspace.packaged import packaged_lessons

_MENTION = re.compile(r"""^[ \t]*(?:(?:def|class)[ \t]+|check\(["']?)(\w+)""", re.MULTILINE)
_DEFINITION = re.compile(r"(?:def|class)\s+(\w+)|^(\w+) *=", re.MULTILINE)


def _gist(cell: Cell) -> str:
    return " ".join(cell.source.split())


@cache
def _starters() -> dict[str, list[Cell]]:
    return {
        path.stem: read_cells(path.name, path.read_bytes()) or [] for path in packaged_lessons()
    }


@cache
def _gists(lesson: str) -> frozenset[str]:
    return frozenset(map(_gist, _starters()[lesson]))


@cache
def _gists_of_no_other(lesson: str) -> frozenset[str]:
    return _gists(lesson).difference(*(_gists(other) for other in LESSONS if other != lesson))


def lessons_in(cells: list[Cell], file_name: str) -> list[str]:
    """Usually one. None if it is no lesson, and several if whole lessons were pasted together."""
    gists = set(map(_gist, cells))
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    mentioned = set(_MENTION.findall(code))
    likeness: Counter[str] = Counter()
    whole = []
    for lesson, exercises in LESSONS.items():
        own = _gists_of_no_other(lesson)
        names, same = sum(each.name in mentioned for each in exercises), len(gists & own)
        # One name proves nothing: many programs have a function called `step`.
        hints = ("snake_lessons" in code) + (lesson in file_name)
        if same >= 3 or (names and names + same + hints >= 2):
            likeness[lesson] = same + 2 * names + hints
        if same > len(own) / 2:
            whole.append(lesson)
    return whole or [lesson for lesson, _ in likeness.most_common(1)]


def answers_begun(cells: list[Cell], lesson: str) -> int:
    """How many exercises and questions have something of the student's own, by their look."""
    theirs = "\n".join(cell.source for cell in cells if _gist(cell) not in _gists(lesson))
    defined = {name or other for name, other in _DEFINITION.findall(theirs)}
    begun = [exercise.name in defined for exercise in LESSONS[lesson]]
    return sum(begun) + sum(map(bool, written_answers(cells, lesson).values()))


def written_answers(cells: list[Cell], lesson: str) -> dict[str, str]:
    """What was typed under each question, in its own cell or in new ones just below."""
    starter, answers = _starters()[lesson], {}

    def is_theirs(cell: Cell) -> bool:
        is_prose = cell.kind != "code" or all(
            line[0] == "#" for line in cell.source.split("\n") if line
        )
        return is_prose and _gist(cell) not in _gists(lesson)

    for name, title in QUESTIONS.get(lesson, {}).items():
        place = next(index for index, cell in enumerate(starter) if title in cell.source)
        given, before = starter[place], _gist(starter[place - 1])
        texts = []
        for index, cell in enumerate(cells):
            is_the_cell = title in cell.source or cell.id == given.id
            if is_the_cell or _gist(cell) == before:
                theirs = [cell] * is_the_cell + list(takewhile(is_theirs, cells[index + 1 :]))
                texts += [_without_prompt(each.source, given.source) for each in theirs]
        answers[name] = "\n\n".join(dict.fromkeys(filter(None, texts)))
    return answers


def _without_prompt(text: str, prompt: str) -> str:
    for line in filter(None, prompt.splitlines()):
        text = text.replace(line, "").replace(line.strip("*"), "")
    return text.strip() if text.strip("* \n") else ""
