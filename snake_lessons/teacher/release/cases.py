"""The kinds of case and question that a teacher can set, and the plain data that each becomes.

A case is a tuple of arguments, a Case, a Script of several lines, or one of the classes here. In
these functions, `about` holds the exercise's name and the case's label, for use in an error.
"""

import math
import re
import textwrap
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from inspect import isclass
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from snake_lessons.engine.calls import Stopped
from snake_lessons.engine.exercise import Case, ask
from snake_lessons.engine.own_cases import Data, arguments_as_data, as_data, case_from
from snake_lessons.engine.scripts import Script
from snake_lessons.engine.source import defined_in, signature_of, source_of
from snake_lessons.engine.values import File, Other, plain, same, written
from snake_lessons.locale import Message, in_english
from snake_lessons.notebook.excerpts import Package, pack
from snake_lessons.notebook.settings import is_an_amount
from snake_lessons.notebook.storage import UserError
from snake_lessons.snake.grids import BOARDS
from snake_lessons.teacher.release import (
    SourceCell,
    placeholder_for,
    split_answer,
    without_comments,
)
from snake_lessons.teacher.sheets import number_text

LONGEST_VALUE = 60  # characters of a value that an error quotes
WORDS_IN_A_NAME = 5  # of a question
LONGEST_NAME = 60  # characters

Arguments = tuple[Any, ...] | Case


@dataclass
class Raises:
    """A case that must stop with this kind of error. In a Script, its last line must."""

    kind: type[BaseException]
    case: Arguments


@dataclass
class Right:
    """A version of a function that a student's test must accept."""

    function: Callable[..., Any]


@dataclass
class Broken:
    """A version that a student's test must catch. `shown_by` is a case that shows its bug."""

    title: str
    function: Callable[..., Any]
    shown_by: Arguments | None = None


Given = Arguments | Raises | Right | Broken


@dataclass
class Part:
    """Hidden cases that earn points of their own. Students see its title."""

    title: str
    points: float
    cases: Sequence[Given]


class CaseReader:
    """Turns one solution's cases into data. `others` names the exercises from other notebooks."""

    def __init__(self, solution: Callable[..., Any], names: Data, others: Container[str]) -> None:
        self._solution, self._names, self._others = solution, names, others

    def data_of(self, given: object, label: str) -> Data:
        about = {"name": self._solution.__name__, "case": label}
        match given:
            case Raises(kind, case):
                is_an_error = isclass(kind) and issubclass(kind, BaseException)
                if not is_an_error or isinstance(case, Raises | Right | Broken):
                    raise UserError("raises_needs_a_kind", **about)
                if isinstance(case, Script):
                    return self.data_of(case, label) | {"raises": kind.__name__}
                return _call(self._solution, case, about) | {"raises": kind.__name__}
            case Script() if given.lines:
                return {
                    "title": in_english(given.title),
                    "script": "\n".join(given.lines),
                    "arguments": {},
                }
            case Right() | Broken():
                return self._version(given, about)
        if isclass(self._solution):
            raise UserError("class_needs_scripts", **about)
        return _call(self._solution, given, about)

    def _version(self, given: Right | Broken, about: Data) -> Data:
        """Turn a version into data: a program that defines it, and the source to show students."""
        name = getattr(given.function, "__name__", "")
        parameters = list(signature_of(self._solution).parameters)
        is_a_function = callable(given.function) and not isclass(given.function)
        is_global = self._names.get(name) is given.function
        if len(parameters) != 1 or not is_a_function or not is_global:
            raise UserError("version_needs_a_function", **about)
        source = ""
        if name in self._others:
            package = Package(exercises=[name])
        else:
            package = pack(name, self._names, self._others)
            if defined_in(self._names, given.function):
                source = textwrap.dedent(source_of(given.function) or "")
        version = {
            "program": package.program,
            "name": name,
            "source": f"{source}\n{self._solution.__name__}({name})".strip(),
            "is_broken": isinstance(given, Broken),
        }
        title = in_english(given.title) if isinstance(given, Broken) else ""
        return {"title": title, "tested": parameters[0], "version": version, "arguments": {}}


def evidence_of_the_bug(broken: Broken, right: Right, about: Data) -> Data:
    """Call both versions on `shown_by`, and record the first result or argument that differs."""
    data = _call(right.function, broken.shown_by, about)
    case = case_from(data, "", ())
    case.pictures = BOARDS
    outcomes = []
    for function in (right.function, broken.function):
        try:
            call = ask(function, case)
            outcomes.append([call.result, *call.after.values()])
        except Stopped as stop:
            outcomes.append([Other("error", stop.fault.error or stop.fault.summary)])
    for good, bad in zip(*outcomes, strict=False):
        if not same(good, bad):
            call_text = case.text(right.function.__name__).partition("\n")[0]
            return data | {"call": call_text, "right": as_data(good), "broken": as_data(bad)}
    raise UserError("shows_no_bug", **about)


def _call(function: Callable[..., Any], given: object, about: Data) -> Data:
    """Turn a tuple or a Case into data, with each argument under its parameter's name."""
    signature, title = signature_of(function), ""
    try:
        if isinstance(given, tuple):
            bound = signature.bind(*given)
        elif isinstance(given, Case) and not isinstance(given, Script):
            title, named = in_english(given.title), dict(given.arguments)
            # A Case calls its picture `board`, whatever the function calls that parameter.
            if "board" in named and "board" not in signature.parameters:
                free = (each for each in signature.parameters if each not in named)
                named[next(free, "board")] = named.pop("board")
            bound = signature.bind(**named)
            if bound.kwargs:  # a parameter before these was skipped, so fill in its default
                bound.apply_defaults()
        else:
            raise UserError("case_not_a_tuple", **about, given=written(given, LONGEST_VALUE))
    except TypeError as error:
        parameters = ", ".join(signature.parameters)
        raise UserError("case_does_not_fit", **about, parameters=parameters, error=error) from None
    for value in bound.arguments.values():
        _refuse_an_odd_argument(value, about)
    return {"title": title, "arguments": arguments_as_data(bound.arguments)}


def _refuse_an_odd_argument(value: object, about: Data) -> None:
    """Raise unless an argument is plain data, or a File with a bare name and a text."""
    if isinstance(value, File):
        is_a_name = isinstance(value.name, str) and PureWindowsPath(value.name).name == value.name
        if not (is_a_name and value.name.strip(".") and isinstance(value.text, str | None)):
            raise UserError("odd_file", **about)
        return
    for part in parts_of(plain(value)):
        refuse_what_cannot_be_set(part, about["name"])
        if isinstance(part, Other | File):
            raise UserError("case_not_plain", **about)


def refuse_what_cannot_be_set(value: object, name: str) -> None:
    kinds = {"ndarray": "arrays_cannot_be_set", "generator": "generators_cannot_be_set"}
    if isinstance(value, Other) and value.description in kinds:
        raise UserError(kinds[value.description], name=name)


def parts_of(value: Any) -> Iterator[Any]:
    """Yield a plain value, and then everything inside it, at any depth."""
    yield value
    if type(value) in (list, tuple, set, frozenset, dict):
        for part in value.items() if type(value) is dict else value:
            yield from parts_of(part)


class Question(NamedTuple):
    """The arguments of `question`. A written one needs no such call."""

    title: Any = ""
    points: Any = None
    rubric: Any = {}  # noqa: RUF012 - never changed
    show_rubric: bool = False

    @property
    def most(self) -> float | None:
        """Its points: as given, or else those of the rubric's items that earn any."""
        earned = sum(points for points in self.rubric.values() if points > 0)
        return (earned or None) if self.points is None else self.points


new_questions: list[Question] = []  # steps.py empties this before each statement that it runs


def add_question(question: Question) -> None:
    is_sound = isinstance(question.rubric, Mapping) and all(
        isinstance(text, str) and _is_a_number(points) for text, points in question.rubric.items()
    )
    if not is_sound or not isinstance(question.title, str):
        raise UserError("odd_question")
    if question.points is not None and not is_an_amount(question.points):
        raise UserError("points_not_a_number", name=question.title, value=question.points)
    new_questions.append(question._replace(title=" ".join(question.title.split())))


def _is_a_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


class Prompt(NamedTuple):
    """The cell in which a student answers a question."""

    title: str  # by which the grader finds the answer, so no other cell may have it
    text: str
    words: str  # from which the question's name is made; empty if the teacher gave it no title


def prompt_for(
    question: Question, cell: SourceCell, starter: str, cells: list[SourceCell], number: int
) -> Prompt:
    """Make the cell in which a student answers. `number` counts the notebook's questions."""
    rubric: list[str] = []
    if question.show_rubric and question.rubric:
        rubric.append(Message("rubric_heading"))
        for text, points in question.rubric.items():
            text = " ".join(text.split())
            rubric.append(Message("rubric_item", points=number_text(points), text=text))
    if cell.is_code:
        if not question.title:
            raise UserError("question_needs_a_title")
        title = str(Message("your_code_for", title=question.title))
        heading = "\n".join(f"# {line}" for line in [title, *rubric])
        # At the margin, the three dots would be shown as the cell's result.
        starter = starter.replace("\n".join(placeholder_for("code")), f"# {Message('write_here')}")
        return Prompt(title, f"{heading}\n\n{starter}", question.title)
    prompt = without_comments(split_answer(cell.cell.source, [])[0]).strip()
    # The first line is the title, unless it is too short or too common to find the cell by.
    title = words = prompt.partition("\n")[0].strip("#*_: ")
    is_unique = sum(title in each.starter for each in cells) == 1
    if len(title) < len("Question") or not is_unique:
        title, words = str(Message("your_answer_to", number=number)), ""
        prompt = f"{prompt}\n\n**{title}:**".strip()
    parts = [prompt, "\n".join(rubric), *placeholder_for("markdown")]
    return Prompt(title, "\n\n".join(filter(None, parts)), question.title or words)


def name_for(lesson: str, words: str) -> str:
    """Name a question: ("quiz", "Why is y left out?") gives "quiz_why_is_y_left_out"."""
    first = re.findall(r"\w+", words.lower())[:WORDS_IN_A_NAME] if words else ["question"]
    return re.sub(r"\W+", "_", "_".join([lesson, *first]))[:LONGEST_NAME]
