"""Turns a call of `exercise` into data: each case, with what the solution does in it."""

import inspect
import random
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from snake_lessons.checking.declared import WithOwnLessons
from snake_lessons.checking.exercise import FURTHER_CASES, GENERATED_CASES, Call, Case, ask
from snake_lessons.checking.limits import off_the_meter
from snake_lessons.checking.seam import Stopped, finished
from snake_lessons.checking.source import functions_in, signature_of
from snake_lessons.checking.transport import Data, arguments_as_data, call_as_data
from snake_lessons.checking.values import plain, same, written
from snake_lessons.locale import Message, in_english
from snake_lessons.student.session import Session
from snake_lessons.workspace.course import is_an_amount
from snake_lessons.workspace.errors import UserError

BEING_WRITTEN = "this notebook"  # the lesson's name, while the teacher runs it
MOST_CASES = 500


class Task(NamedTuple):
    """The arguments of `exercise`, unchecked, and the file and line of that call."""

    solution: Any
    examples: Any
    hidden: Any
    hints: Any
    points: Any
    generate: Any
    judge: Any
    pictures: bool | None
    place: tuple[str, int]


def being_written(session: Session) -> list[Data]:
    """The exercises of the notebook that is being run. Each has its `task`."""
    catalogue = session.catalogue
    declared = catalogue.declared if isinstance(catalogue, WithOwnLessons) else {}
    return list(declared.get(BEING_WRITTEN, {}).get("exercises", []))


def add(session: Session, task: Task, kit_names: Collection[str]) -> None:
    """From here on the teacher's own `check` knows it, hidden cases and all."""
    name = getattr(task.solution, "__name__", "")
    if not (
        inspect.isroutine(task.solution) and functions_in(task.solution) and name.isidentifier()
    ):
        raise UserError("exercise_needs_a_function", given=name or written(task.solution, 60))
    exercises = {each["name"]: each for each in being_written(session)}
    lesson = session.catalogue.lesson_of.get(name, BEING_WRITTEN)
    if lesson != BEING_WRITTEN or name in kit_names:
        kind = "name_is_the_kits" if name in kit_names else "name_is_taken"
        raise UserError(kind, name=name, lesson=lesson)
    exercises[name] = data_of(task) | {"judge": task.judge, "task": task}
    declaration = {"exercises": list(exercises.values())}
    session.use(WithOwnLessons(session.catalogue, {BEING_WRITTEN: declaration}))


def data_of(task: Task, seed: int = 0) -> Data:
    """The examples are the first of its `cases`. A seed adds further generated ones."""
    name = task.solution.__name__
    _refuse_odd_options(task, name)
    state = random.getstate()
    with off_the_meter():
        labels = _cases_of(task, seed)
        calls = {case: _what_it_does(task, case, label) for case, label in labels.items()}
    random.setstate(state)
    parameters = max((list(case.arguments) for case in calls), key=len)
    return {
        "name": name,
        "parameters": parameters,
        "hints": list(task.hints),
        "pictures": _mentions_a_board(task) if task.pictures is None else bool(task.pictures),
        "compared": {} if task.judge else _what_to_compare(name, calls, len(task.examples)),
        "cases": [
            call_as_data(call, case)
            | _names_of(case, labels[case])
            | {"arguments": arguments_as_data(case.arguments)}
            for case, call in calls.items()
        ],
        **({} if task.points is None else {"points": task.points}),
    }


def _names_of(case: Case, label: Message) -> Data:
    english = in_english(label)
    title = in_english(case.title)
    return {
        "title": title or english,
        "label": english,
        "numbered": [label.kind, label.values["number"]],
    }


def _mentions_a_board(task: Task) -> bool:
    named = [name for case in task.examples for name in getattr(case, "arguments", ())]
    text = f"{task.solution.__name__} {signature_of(task.solution)} {named}"
    return "board" in re.findall("[a-z]+", text.lower())


def _refuse_odd_options(task: Task, name: str) -> None:
    for option in ("examples", "hidden", "hints"):
        if not isinstance(getattr(task, option), list | tuple):
            raise UserError("option_not_a_list", option=option, name=name)
    for option in ("generate", "judge"):
        if getattr(task, option) is not None and not callable(getattr(task, option)):
            raise UserError("option_not_a_function", option=option, name=name)
    if not task.examples:
        raise UserError("no_examples", name=name)
    if len(task.examples) + len(task.hidden) > MOST_CASES:
        raise UserError("too_many_cases", name=name, most=MOST_CASES)
    if not all(isinstance(each, str) for each in task.hints):
        raise UserError("hints_not_texts", name=name)
    if task.points is not None and not is_an_amount(task.points):
        raise UserError("points_not_a_number", name=name, value=task.points)
    parameters = signature_of(task.solution).parameters.values()
    if any(each.kind > each.POSITIONAL_OR_KEYWORD for each in parameters):
        raise UserError("starred_parameters", name=name)


def _cases_of(task: Task, seed: int) -> dict[Case, Message]:
    """Each with a label that gives nothing away."""
    kinds = {
        "example_number": task.examples,
        "hidden_number": task.hidden,
        "generated_number": _generated(task, seed) if task.generate else [],
    }
    labels: dict[Case, Message] = {}
    for kind, cases in kinds.items():
        for number, given in enumerate(cases, 1):
            label = Message(kind, number=number)
            labels[_as_a_case(task.solution, given, label)] = label
    return labels


def _generated(task: Task, seed: int) -> Iterator[object]:
    """The same cases for the same seed, even if the generator uses `random` itself."""
    for own_seed, count in {seed: FURTHER_CASES, 0: GENERATED_CASES}.items():
        chance = random.Random(own_seed)
        for _ in range(count):
            random.seed(chance.random())
            try:
                yield finished(lambda chance=chance: task.generate(chance)).result  # type: ignore[misc]
            except Stopped as stop:
                name, error = task.solution.__name__, stop.fault.summary
                raise UserError("generator_failed", name=name, error=error) from None


def _as_a_case(solution: Callable[..., Any], given: object, label: str) -> Case:
    """With its arguments under the solution's own names, in its order."""
    signature, about = signature_of(solution), {"name": solution.__name__, "case": label}
    try:
        if isinstance(given, tuple):
            case, bound = Case(""), signature.bind(*given)
        elif type(given) is Case:
            case, named = Case(in_english(given.title)), dict(given.arguments)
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
    case.arguments = {name: plain(value) for name, value in bound.arguments.items()}
    if case.arguments != bound.arguments:
        raise UserError("case_not_plain", **about)
    return case


def _what_it_does(task: Task, case: Case, label: str) -> Call:
    """It is held to a student's limits, and asked twice, to show up chance."""
    about, calls = {"name": task.solution.__name__, "case": label}, []
    for seed in (0, 1):
        random.seed(seed)
        try:
            calls.append(ask(task.solution, case))
        except Stopped as stop:
            raise UserError("solution_stopped", **about, error=stop.fault.summary) from None
    first, second = (tuple(each) for each in calls)
    if not same(first, first):
        raise UserError("result_not_plain", **about, result=written(calls[0].result, 60))
    if not same(first, second) and not task.judge:
        raise UserError("result_varies", **about)
    return calls[0]


def _what_to_compare(name: str, calls: dict[Case, Call], examples: int) -> Data:
    """The options of `by_what_it_does`. Prints count only where there is nothing else."""
    result = any(call.result is not None for call in calls.values())
    # Beside a result, a change that no example shows is by the way, as when a list is sorted.
    changes = {
        parameter
        for case, call in list(calls.items())[: examples if result else None]
        for parameter, value in case.arguments.items()
        if not same(value, call.after[parameter])
    }
    prints = not (result or changes) and any(call.printed.strip() for call in calls.values())
    if not (result or changes or prints):
        raise UserError("solution_does_nothing", name=name)
    floats = _floats_in(
        [[each.result, [each.after.get(n) for n in changes]] for each in calls.values()]
    )
    # For a result that is zero but for rounding. Where all are tiny, this must be tinier.
    largest = max(map(abs, floats), default=None)
    tolerance = None if largest is None else 1e-12 * min(1, largest or 1)
    is_kept = all(
        same(case.arguments.get("board"), calls[case].after.get("board")) for case in calls
    )
    return {
        "result": result,
        "changes": sorted(changes),
        "keeps": ["board"] if is_kept else [],
        "prints": prints,
        "tolerance": tolerance,
    }


def _floats_in(value: Any) -> Iterator[float]:
    if type(value) is float:
        yield value
    elif type(value) in (list, tuple, dict):
        for part in value.values() if type(value) is dict else value:
            yield from _floats_in(part)
