"""Turns a teacher's call of `exercise` into data: each case, with what the solution does in it.

A `Task` holds the call's arguments. A "script" is a case of several lines, as a class needs. If the
student is to write a test, the cases are "versions": Right and Broken functions to tell apart.
"""

import ast
import inspect
import random
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from snake_lessons.engine.calls import COMPARED_PRINT_LIMIT, Stopped, guarded_or_raise
from snake_lessons.engine.catalogue import Catalogue, nearest
from snake_lessons.engine.declared import WithOwnLessons, label_of, own_case
from snake_lessons.engine.exercise import FURTHER_CASES, GENERATED_CASES, Call, Case, ask
from snake_lessons.engine.limits import off_the_meter
from snake_lessons.engine.own_cases import Data, call_as_data
from snake_lessons.engine.runner import try_cases
from snake_lessons.engine.scripts import Script
from snake_lessons.engine.source import functions_in, globals_used, signature_of
from snake_lessons.engine.values import Other, same, written
from snake_lessons.locale import Message, in_english
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.settings import is_an_amount
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.release.cases import (
    LONGEST_VALUE,
    Broken,
    CaseReader,
    Part,
    Right,
    evidence_of_the_bug,
    parts_of,
    refuse_what_cannot_be_set,
)

BEING_WRITTEN = "this notebook"  # the lesson's name, while the teacher runs it
MOST_CASES = 500
MOST_PRINTED = COMPARED_PRINT_LIMIT // 5  # characters; this leaves an answer room for more spaces
FEWEST_SHUFFLED_VERSIONS = 16  # so that a student's test cannot guess their order
FLOAT_TOLERANCE = 1e-12
_OPTIONS = ("examples", "hidden", "hints", "points", "parts", "generate", "judge", "pictures")


class Place(NamedTuple):
    """Where `exercise` was called, with the global names there."""

    file: str
    line: int
    names: Data


class Task(NamedTuple):
    """The arguments of `exercise`, unchecked, and where it was called."""

    solution: Any
    examples: Any
    hidden: Any
    hints: Any
    points: Any
    parts: Any
    generate: Any
    judge: Any
    pictures: bool | None
    unknown: Collection[str]  # the names of any options that do not exist
    place: Place

    @property
    def name(self) -> str:
        return str(self.solution.__name__)

    @property
    def all_hidden(self) -> list[Any]:
        return [*self.hidden, *(case for part in self.parts for case in part.cases)]

    @property
    def is_a_test(self) -> bool:
        """Is the student to write a test, which tells Right versions from Broken ones?"""
        return any(isinstance(each, Right | Broken) for each in self.examples)


def declared_so_far(session: Session) -> dict[str, Data]:
    """Return the exercises of the notebook that is being run, by name. Each has its `task`."""
    catalogue = session.catalogue
    declared = catalogue.declared if isinstance(catalogue, WithOwnLessons) else {}
    return {each["name"]: each for each in declared.get(BEING_WRITTEN, {}).get("exercises", [])}


def declare(session: Session, files: Iterable[str], *more: Data) -> None:
    """Tell the session the names of the course's files, and add any more exercises to it."""
    exercises = declared_so_far(session) | {each["name"]: each for each in more}
    declaration = {"exercises": list(exercises.values()), "files": list(files)}
    session.use(WithOwnLessons(session.catalogue, {BEING_WRITTEN: declaration}))


def add(session: Session, task: Task, kit_names: Collection[str]) -> None:
    """Add an exercise, so that the teacher's own `check` knows it, hidden cases and all."""
    if not callable(task.solution):
        raise UserError("variables_cannot_be_set", given=written(task.solution, LONGEST_VALUE))
    name = getattr(task.solution, "__name__", "")
    is_defined = inspect.isroutine(task.solution) or inspect.isclass(task.solution)
    if not (is_defined and functions_in(task.solution) and name.isidentifier()):
        given = name or written(task.solution, LONGEST_VALUE)
        raise UserError("exercise_needs_a_function", given=given)
    lesson = session.catalogue.lesson_of.get(name, BEING_WRITTEN)
    is_free = lesson in session.catalogue.optional and not session.catalogue.is_private(name)
    if (lesson != BEING_WRITTEN and not is_free) or name in kit_names:
        kind = "name_is_the_kits" if name in kit_names else "name_is_taken"
        raise UserError(kind, name=name, lesson=lesson)
    data = data_of(task, session.catalogue) | {"judge": task.judge, "task": task}
    declare(session, session.catalogue.files, data)


def data_of(task: Task, catalogue: Catalogue, seed: int = 0) -> Data:
    """Turn an exercise into data. Examples come first, and a seed adds further generated cases."""
    _refuse_odd_options(task)
    state = random.getstate()
    with off_the_meter():  # this work does not count against the limits of the teacher's cell
        listed = _cases_of(task, catalogue, seed)
        # Each Case can be run. Its data, the same dict as in `listed`, gets the result added below.
        about = {"name": task.name, "prints_count": True}
        cases = {own_case(data, about, catalogue): data for data in listed}
        calls = {case: _call_the_solution(task, case, data) for case, data in cases.items()}
    random.setstate(state)
    _ignore_results_of_commands(cases, calls)
    compared = _what_to_compare(task, calls)
    prints_count = bool(task.judge or compared["prints"])
    for case, call in calls.items():
        if prints_count and len(call.printed) > MOST_PRINTED:
            raise UserError("prints_too_much", name=task.name, most=MOST_PRINTED)
        cases[case] |= call_as_data(call if prints_count else call._replace(printed=""), case)
    exercise = {
        "name": task.name,
        "parameters": _parameters_of(task, cases),
        "hints": list(task.hints),
        "pictures": _mentions_a_board(task) if task.pictures is None else bool(task.pictures),
        "compared": compared,
        "prints_count": prints_count,
        "prints_in_vain": not prints_count and any(call.printed.strip() for call in calls.values()),
        "parts": [[part.title, part.points] for part in task.parts],
        "uses": [name for name in globals_used(task.solution) if name in catalogue],
        "cases": listed,
    }
    if task.points is not None:
        exercise["points"] = task.points
    return exercise


def _parameters_of(task: Task, cases: Iterable[Case]) -> list[str]:
    """List the parameters that an answer must take, with any optional ones that a case fills."""
    parameters = signature_of(task.solution).parameters.values()
    needed = [each.name for each in parameters if each.default is each.empty]
    return max([needed, *(list(case.arguments) for case in cases)], key=len)


def _mentions_a_board(task: Task) -> bool:
    """Guess from the exercise's words whether its lists of lists should be drawn as boards."""
    examples = [  # a Raises holds its case in `case`, and a Broken in `shown_by`
        getattr(each, "case", None) or getattr(each, "shown_by", each) for each in task.examples
    ]
    named = [name for case in examples for name in getattr(case, "arguments", ())]
    scripts = [case.lines for case in examples if isinstance(case, Script)]
    text = f"{task.name} {signature_of(task.solution)} {named} {scripts}"
    words = {*re.findall("[a-z]+", text.lower())}
    return "board" in words or bool(scripts and "snake" in words)


def _refuse_odd_options(task: Task) -> None:
    """Raise an error for the first thing that is wrong with the arguments of `exercise`."""
    name = task.name
    for option in task.unknown:
        if "input" in option or "stdin" in option:
            raise UserError("input_cannot_be_set")
        raise UserError("no_such_option", name=option, nearest=nearest(option, _OPTIONS))
    for option in ("examples", "hidden", "hints", "parts"):
        if not isinstance(getattr(task, option), list | tuple):
            raise UserError("option_not_a_list", option=option, name=name)
    for option in ("generate", "judge"):
        if getattr(task, option) is not None and not callable(getattr(task, option)):
            raise UserError("option_not_a_function", option=option, name=name)
    if not task.examples:
        raise UserError("no_examples", name=name)
    if not all(map(_is_a_part, task.parts)) or len({p.title for p in task.parts}) < len(task.parts):
        raise UserError("odd_part", name=name)
    cases = [*task.examples, *task.all_hidden]
    if len(cases) > MOST_CASES:
        raise UserError("too_many_cases", name=name, most=MOST_CASES)
    are_versions = [isinstance(case, Right | Broken) for case in cases]
    shows_both = {Right, Broken} <= set(map(type, task.examples))
    is_a_sound_test = all(are_versions) and shows_both and not (task.generate or task.judge)
    if any(are_versions) and not is_a_sound_test:
        raise UserError("test_needs_versions", name=name)
    if not all(isinstance(each, str) for each in task.hints):
        raise UserError("hints_not_texts", name=name)
    if task.points is not None and not is_an_amount(task.points):
        raise UserError("points_not_a_number", name=name, value=task.points)
    parameters = signature_of(task.solution).parameters.values()
    if any(each.kind > each.POSITIONAL_OR_KEYWORD for each in parameters):  # after a * or **
        raise UserError("starred_parameters", name=name)


def _is_a_part(part: object) -> bool:
    match part:
        case Part(str(title), points, [_, *_]):
            return bool(title) and title == " ".join(title.split()) and is_an_amount(points)
    return False


def _cases_of(task: Task, catalogue: Catalogue, seed: int) -> list[Data]:
    """List the cases as data. Each has a label that gives nothing away, as "Hidden case 2" does."""
    others = [name for name in catalogue if catalogue.lesson_of.get(name) != BEING_WRITTEN]
    reader = CaseReader(task.solution, task.place.names, others)
    rights = [each for each in task.examples if isinstance(each, Right)]
    counts: Counter[str] = Counter()

    def read(kind: str, cases: Iterable[object], **more: Any) -> Iterator[Data]:
        for given in cases:
            counts[kind] += 1
            label = Message(kind, number=counts[kind])
            data = reader.data_of(given, label) | more
            if isinstance(given, Broken) and given.shown_by is not None:
                about = {"name": task.name, "case": label}
                data["version"]["shows"] = evidence_of_the_bug(given, rights[0], about)
            english = in_english(label)
            names = {"title": data["title"] or english, "label": english}
            yield data | names | {"numbered": [kind, counts[kind]]}

    # Right versions come first: they best show up a test that rejects everything.
    rights_first = sorted(task.examples, key=lambda each: not isinstance(each, Right))
    examples = list(read("example_number", rights_first))
    hidden = list(read("hidden_number", task.hidden))
    if task.generate:
        hidden += read("generated_number", _generated(task, seed))
    groups = [hidden]
    for number, part in enumerate(task.parts, 1):
        groups.append(list(read("hidden_number", part.cases, part=number)))
    if task.is_a_test:
        groups = [_among_right_ones(group, examples[0], seed) for group in groups if group]
    return [*examples, *(case for group in groups for case in group)]


def _among_right_ones(hidden: list[Data], right: Data, seed: int) -> list[Data]:
    """Shuffle hidden versions among right ones, so that a test cannot just reject them all."""
    right = right | {"part": hidden[0].get("part", 0)}
    pairs = max(len(hidden), FEWEST_SHUFFLED_VERSIONS // 2)
    cases = [dict(each) for n in range(pairs) for each in (hidden[n % len(hidden)], right)]
    random.Random(f"{seed} {hidden}").shuffle(cases)
    return cases


def _generated(task: Task, seed: int) -> Iterator[object]:
    """Yield the generator's cases. A seed always gives the same ones, even if it uses `random`."""
    batches = [(seed, FURTHER_CASES), (0, GENERATED_CASES)] if seed else [(0, GENERATED_CASES)]
    for batch_seed, count in batches:
        chance = random.Random(batch_seed)
        for _ in range(count):
            random.seed(chance.random())
            try:
                yield guarded_or_raise(partial(task.generate, chance)).result
            except Stopped as stop:
                error = stop.fault.summary
                raise UserError("generator_failed", name=task.name, error=error) from None


def _call_the_solution(task: Task, case: Case, data: Data) -> Call:
    """Call the solution within a student's limits. Call it twice, to detect randomness."""
    about = {"name": task.name, "case": label_of(data)}
    if case.may_stop:  # a Raises or a version: the case itself says what must happen
        _refuse_a_miss(task, case, data, about)
        return Call(None, case.arguments)
    calls = []
    for seed in (0, 1):
        random.seed(seed)
        try:
            calls.append(ask(task.solution, case))
        except Stopped as stop:
            if stop.fault.kind == "asks_for_input":
                raise UserError("input_cannot_be_set") from None
            raise UserError("solution_stopped", **about, error=stop.fault.summary) from None
    for part in parts_of(calls[0].result):
        refuse_what_cannot_be_set(part, task.name)
        if isinstance(part, Other) and part.description == task.name:
            raise UserError("script_gives_an_object", **about)
    first, second = (tuple(each) for each in calls)
    if not same(first, first):  # it holds something that cannot be compared
        raise UserError("result_not_plain", **about, result=written(calls[0].result, LONGEST_VALUE))
    if not same(first, second) and not task.judge:
        raise UserError("result_varies", **about)
    return calls[0]


def _refuse_a_miss(task: Task, case: Case, data: Data, about: Data) -> None:
    """Raise unless the solution raises the case's error, or judges the case's version rightly."""
    only = {"name": task.name, "cases": [data | call_as_data(Call(None, case.arguments), case)]}
    files = getattr(case, "beside", ())
    exercise = WithOwnLessons(Catalogue(), {"": {"exercises": [only], "files": files}})[task.name]
    if failure := try_cases(exercise, {task.name: task.solution}, exercise.cases):
        trouble = failure.fault.summary if failure.fault else ""
        raise UserError("solution_misses", **about, why=f"{failure.problem.message} {trouble}")


def _ignore_results_of_commands(cases: dict[Case, Data], calls: dict[Case, Call]) -> None:
    """End a script's line with ";", which means "any result will do", if it calls a command.

    A command is a function or method that never returns a value in the solution, as in `s.push(1)`.
    """
    scripts = {case: call for case, call in calls.items() if isinstance(case, Script)}
    not_commands = {_called_in(case.lines[-1]) for case in scripts if not case.may_stop}
    for case, call in scripts.items():
        results = zip(case.lines, call.result or [], strict=False)
        not_commands |= {_called_in(line) for line, result in results if result is not None}
    for case in scripts:
        lines = []
        for line in case.lines:
            name = _called_in(line)
            lines.append(f"{line};" if name and name not in not_commands else line)
        cases[case]["script"] = "\n".join(lines)


def _called_in(line: str) -> str:
    """Return "push" for `s.push(1)`, and "" for a line that is no call or that ends in ";"."""
    match ast.parse(line).body:
        case [ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name)))] if line[-1] != ";":
            return name
    return ""


def _what_to_compare(task: Task, calls: dict[Case, Call]) -> Data:
    """Decide, from what the solution does, whether results, changed arguments and prints count."""
    scripts = [call for case, call in calls.items() if isinstance(case, Script)]
    plain_calls = {case: call for case, call in calls.items() if not isinstance(case, Script)}
    has_a_result = any(call.result is not None for call in plain_calls.values())
    has_a_result |= any(result is not None for call in scripts for result in call.result or [])
    # If there is a result, a change that no example shows is incidental, like sorting a list.
    telling_cases = list(calls)[: len(task.examples)] if has_a_result else list(calls)
    changes = {
        parameter
        for case in telling_cases
        for parameter, value in case.arguments.items()
        if not case.may_stop and not same(value, calls[case].after[parameter])
    }
    # Prints count in a script, or where there is nothing else to compare.
    printing = scripts if has_a_result or changes else list(calls.values())
    prints = any(call.printed.strip() for call in printing)
    if not (has_a_result or changes or prints or task.judge or any(c.may_stop for c in calls)):
        raise UserError("solution_does_nothing", name=task.name)
    keeps_the_board = all(
        same(case.arguments.get("board"), call.after.get("board"))
        for case, call in plain_calls.items()
    )
    values = [[call.result, *map(call.after.get, changes)] for call in calls.values()]
    return {
        "result": has_a_result,
        "changes": sorted(changes),
        "keeps": ["board"] if keeps_the_board else [],
        "prints": prints,
        "tolerance": _tolerance_for(values),
    }


def _tolerance_for(values: Sequence[Any]) -> float | None:
    """Say how near to zero a float counts as zero. If all results are tiny, this is tinier."""
    floats = [abs(part) for part in parts_of(values) if type(part) is float]
    return FLOAT_TOLERANCE * min(1, max(floats) or 1) if floats else None
