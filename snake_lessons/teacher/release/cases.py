"""What a teacher can set, and the data that each becomes: the kinds of case, and questions."""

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
                call = None if isinstance(case, Script) else _call(self._solution, case, about)
                return (call or self.data_of(case, label)) | {"raises": kind.__name__}
            case Script(lines=[_, *_]):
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
        name = getattr(given.function, "__name__", "")
        parameters = list(signature_of(self._solution).parameters)
        is_found = callable(given.function) and not isclass(given.function)
        if len(parameters) != 1 or not is_found or self._names.get(name) is not given.function:
            raise UserError("version_needs_a_function", **about)
        is_brought = name in self._others
        package = Package(exercises=[name]) if is_brought else pack(name, self._names, self._others)
        is_ours = defined_in(self._names, given.function) and not is_brought
        call = f"{self._solution.__name__}({name})"
        source = textwrap.dedent(source_of(given.function) or "") if is_ours else ""
        version = {"program": package.program, "name": name, "source": f"{source}\n{call}".strip()}
        title = in_english(given.title) if isinstance(given, Broken) else ""
        version |= {"is_broken": isinstance(given, Broken)}
        return {"title": title, "tested": parameters[0], "version": version, "arguments": {}}


def what_shows(broken: Broken, right: Right, about: Data) -> Data:
    """Record a call that shows a version's bug: what it and a right one give, or leave changed."""
    data = _call(right.function, broken.shown_by, about)
    case, sides = case_from(data, "", ()), []
    case.pictures = BOARDS
    for function in (right.function, broken.function):
        try:
            call = ask(function, case)
            sides.append([call.result, *call.after.values()])
        except Stopped as stop:
            sides.append([Other("error", stop.fault.error or stop.fault.summary)])
    for ours, theirs in zip(*sides, strict=False):
        if not same(ours, theirs):
            call_text = case.text(right.function.__name__).partition("\n")[0]
            return data | {"call": call_text, "right": as_data(ours), "broken": as_data(theirs)}
    raise UserError("shows_no_bug", **about)


def _call(function: Callable[..., Any], given: object, about: Data) -> Data:
    """A call as data, with its arguments under the function's own names, in its order."""
    signature, title = signature_of(function), ""
    try:
        if isinstance(given, tuple):
            bound = signature.bind(*given)
        elif isinstance(given, Case) and not isinstance(given, Script):
            title, named = in_english(given.title), dict(given.arguments)
            if "board" in named and "board" not in signature.parameters:  # it is only a picture
                free = (each for each in signature.parameters if each not in named)
                named[next(free, "board")] = named.pop("board")
            bound = signature.bind(**named)
            if bound.kwargs:  # one in between is left to its default
                bound.apply_defaults()
        else:
            raise UserError("case_not_a_tuple", **about, given=written(given, 60))
    except TypeError as error:
        parameters = ", ".join(signature.parameters)
        raise UserError("case_does_not_fit", **about, parameters=parameters, error=error) from None
    for value in bound.arguments.values():
        _refuse_an_odd_argument(value, about)
    return {"title": title, "arguments": arguments_as_data(bound.arguments)}


def _refuse_an_odd_argument(value: object, about: Data) -> None:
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
    """A plain value, and all that it holds."""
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


asked: list[Question] = []  # since the runner of the notebook last looked


def add_question(question: Question) -> None:
    items = question.rubric.items() if isinstance(question.rubric, Mapping) else [(None, None)]
    is_sound = all(isinstance(text, str) and _is_a_number(points) for text, points in items)
    if not is_sound or not isinstance(question.title, str):
        raise UserError("odd_question")
    if question.points is not None and not is_an_amount(question.points):
        raise UserError("points_not_a_number", name=question.title, value=question.points)
    asked.append(question._replace(title=" ".join(question.title.split())))


def _is_a_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


class Prompt(NamedTuple):
    title: str  # by which the grader finds the answer, so no other cell may have it
    text: str
    words: str  # to name it by; empty if it has none of its own


def prompt_for(
    question: Question, cell: SourceCell, starter: str, cells: list[SourceCell], number: int
) -> Prompt:
    """Make the cell in which a student answers. `number` counts the notebook's questions."""
    rubric = [
        Message("rubric_item", points=number_text(points), text=" ".join(text.split()))
        for text, points in (question.rubric if question.show_rubric else {}).items()
    ]
    rubric = [Message("rubric_heading"), *rubric] if rubric else []
    if cell.is_code:
        if not question.title:
            raise UserError("question_needs_a_title")
        title = str(Message("your_code_for", title=question.title))
        heading = "\n".join(f"# {line}" for line in [title, *rubric])
        # At the margin, the three dots would be shown as the cell's result.
        starter = starter.replace("\n".join(placeholder_for("code")), f"# {Message('write_here')}")
        return Prompt(title, f"{heading}\n\n{starter}", question.title)
    prompt = without_comments(split_answer(cell.cell.source, [])[0]).strip()
    title = words = prompt.partition("\n")[0].strip("#*_: ")
    is_unique = sum(title in each.starter for each in cells) == 1
    if len(title) < len("Question") or not is_unique:
        title, words = str(Message("your_answer_to", number=number)), ""
        prompt = f"{prompt}\n\n**{title}:**".strip()
    parts = [prompt, "\n".join(rubric), *placeholder_for("markdown")]
    return Prompt(title, "\n\n".join(filter(None, parts)), question.title or words)


def name_for(lesson: str, words: str) -> str:
    first = re.findall(r"\w+", words.lower())[:5] if words else ["question"]
    return re.sub(r"\W+", "_", "_".join([lesson, *first]))[:60]
