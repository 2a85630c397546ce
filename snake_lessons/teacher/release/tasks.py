"""Turns a call of `exercise` into data: each case, with what the solution does in it."""

import ast
import inspect
import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from snake_lessons.engine.calls import COMPARED_PRINT_LIMIT, Stopped, finished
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
    Broken,
    CaseReader,
    Part,
    Right,
    parts_of,
    refuse_what_cannot_be_set,
    what_shows,
)

BEING_WRITTEN = "this notebook"  # the lesson's name, while the teacher runs it
MOST_CASES = 500
MOST_PRINTED = COMPARED_PRINT_LIMIT // 5  # which leaves an answer room for spaces
SHUFFLED_VERSIONS = 16  # at least, so that a test cannot guess their order


class Place(NamedTuple):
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
    unknown: Collection[str]
    place: Place

    @property
    def name(self) -> str:
        return str(self.solution.__name__)

    @property
    def is_a_test(self) -> bool:
        return any(isinstance(each, Right | Broken) for each in self.examples)


def being_written(session: Session) -> dict[str, Data]:
    """The exercises of the notebook that is being run. Each has its `task`."""
    catalogue = session.catalogue
    declared = catalogue.declared if isinstance(catalogue, WithOwnLessons) else {}
    return {each["name"]: each for each in declared.get(BEING_WRITTEN, {}).get("exercises", [])}


def begin(session: Session, files: Iterable[str], *more: Data) -> None:
    """Tell the session of the course's files, and of any more exercises."""
    exercises = being_written(session) | {each["name"]: each for each in more}
    declaration = {"exercises": list(exercises.values()), "files": list(files)}
    session.use(WithOwnLessons(session.catalogue, {BEING_WRITTEN: declaration}))


def add(session: Session, task: Task, kit_names: Collection[str]) -> None:
    """Add an exercise, so that the teacher's own `check` knows it, hidden cases and all."""
    if not callable(task.solution):
        raise UserError("variables_cannot_be_set", given=written(task.solution, 60))
    name = getattr(task.solution, "__name__", "")
    is_defined = inspect.isroutine(task.solution) or inspect.isclass(task.solution)
    if not (is_defined and functions_in(task.solution) and name.isidentifier()):
        raise UserError("exercise_needs_a_function", given=name or written(task.solution, 60))
    lesson = session.catalogue.lesson_of.get(name, BEING_WRITTEN)
    if lesson != BEING_WRITTEN or name in kit_names:
        kind = "name_is_the_kits" if name in kit_names else "name_is_taken"
        raise UserError(kind, name=name, lesson=lesson)
    data = data_of(task, session.catalogue) | {"judge": task.judge, "task": task}
    begin(session, session.catalogue.files, data)


def data_of(task: Task, catalogue: Catalogue, seed: int = 0) -> Data:
    """Turn an exercise into data. Examples come first, and a seed adds further generated cases."""
    _refuse_odd_options(task)
    state = random.getstate()
    with off_the_meter():
        listed = _cases_of(task, catalogue, seed)
        about = {"name": task.name, "prints_count": True}
        cases = {own_case(each, about, catalogue): each for each in listed}
        calls = {case: _what_it_does(task, case, data) for case, data in cases.items()}
    random.setstate(state)
    _free_the_commands(cases, calls)
    compared = _what_to_compare(task, calls)
    prints_count = bool(task.judge or compared["prints"])
    for case, call in calls.items():
        if prints_count and len(call.printed) > MOST_PRINTED:
            raise UserError("prints_too_much", name=task.name, most=MOST_PRINTED)
        cases[case] |= call_as_data(call if prints_count else call._replace(printed=""), case)
    return {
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
        **({} if task.points is None else {"points": task.points}),
    }


def _parameters_of(task: Task, cases: Iterable[Case]) -> list[str]:
    """The parameters that an answer must take."""
    parameters = signature_of(task.solution).parameters.values()
    needed = [each.name for each in parameters if each.default is each.empty]
    return max([needed, *(list(case.arguments) for case in cases)], key=len)


def _mentions_a_board(task: Task) -> bool:
    examples = [
        getattr(each, "case", None) or getattr(each, "shown_by", each) for each in task.examples
    ]
    named = [name for case in examples for name in getattr(case, "arguments", ())]
    scripts = [case.lines for case in examples if isinstance(case, Script)]
    text = f"{task.name} {signature_of(task.solution)} {named} {scripts}"
    words = {*re.findall("[a-z]+", text.lower())}
    return "board" in words or bool(scripts and "snake" in words)


def _refuse_odd_options(task: Task) -> None:
    name = task.name
    for option in task.unknown:
        if "input" in option or "stdin" in option:
            raise UserError("input_cannot_be_set")
        raise UserError("no_such_option", name=option, nearest=nearest(option, Task._fields[1:-2]))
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
    hidden = [*task.hidden, *(case for part in task.parts for case in part.cases)]
    if len(task.examples) + len(hidden) > MOST_CASES:
        raise UserError("too_many_cases", name=name, most=MOST_CASES)
    versions = {isinstance(each, Right | Broken) for each in [*task.examples, *hidden]}
    has_both = {Right, Broken} <= {*map(type, task.examples)}
    if True in versions and (False in versions or not has_both or task.generate or task.judge):
        raise UserError("test_needs_versions", name=name)
    if not all(isinstance(each, str) for each in task.hints):
        raise UserError("hints_not_texts", name=name)
    if task.points is not None and not is_an_amount(task.points):
        raise UserError("points_not_a_number", name=name, value=task.points)
    parameters = signature_of(task.solution).parameters.values()
    if any(each.kind > each.POSITIONAL_OR_KEYWORD for each in parameters):
        raise UserError("starred_parameters", name=name)


def _is_a_part(part: object) -> bool:
    match part:
        case Part(str(title), points, [_, *_]):
            return bool(title) and title == " ".join(title.split()) and is_an_amount(points)
    return False


def _cases_of(task: Task, catalogue: Catalogue, seed: int) -> list[Data]:
    """Each case as data, with a label that gives nothing away, and with its `part`, if any."""
    others = [name for name in catalogue if catalogue.lesson_of.get(name) != BEING_WRITTEN]
    reader, counts = CaseReader(task.solution, task.place.names, others), defaultdict[str, int](int)
    rights = [each for each in task.examples if isinstance(each, Right)]

    def read(kind: str, cases: Iterable[object], **more: Any) -> Iterator[Data]:
        for given in cases:
            counts[kind] += 1
            label = Message(kind, number=counts[kind])
            data = reader.data_of(given, label) | more
            if isinstance(given, Broken) and given.shown_by is not None:
                about = {"name": task.name, "case": label}
                data["version"]["shows"] = what_shows(given, rights[0], about)
            english = in_english(label)
            names = {"title": data["title"] or english, "label": english}
            yield data | names | {"numbered": [kind, counts[kind]]}

    # A test that stops whatever it is given is best shown up by a right version.
    examples = list(read("example_number", sorted(task.examples, key=lambda e: e not in rights)))
    groups = [list(read("hidden_number", task.hidden))]
    groups[0] += read("generated_number", _generated(task, seed) if task.generate else [])
    groups += [list(read("hidden_number", p.cases, part=n)) for n, p in enumerate(task.parts, 1)]
    if task.is_a_test:
        groups = [_among_right_ones(group, examples[0], seed) for group in groups if group]
    return [*examples, *(case for group in groups for case in group)]


def _among_right_ones(hidden: list[Data], right: Data, seed: int) -> list[Data]:
    """Shuffle hidden versions among right ones, so that a test cannot just reject them all."""
    right = right | {"part": hidden[0].get("part", 0)}
    pairs = max(len(hidden), SHUFFLED_VERSIONS // 2)
    cases = [dict(each) for n in range(pairs) for each in (hidden[n % len(hidden)], right)]
    random.Random(f"{seed} {hidden}").shuffle(cases)
    return cases


def _generated(task: Task, seed: int) -> Iterator[object]:
    """The generator's cases. A seed gives the same ones, even if it uses `random` itself."""
    for own_seed, count in {seed: FURTHER_CASES, 0: GENERATED_CASES}.items():
        chance = random.Random(own_seed)
        for _ in range(count):
            random.seed(chance.random())
            try:
                yield finished(lambda chance=chance: task.generate(chance)).result  # type: ignore[misc]
            except Stopped as stop:
                error = stop.fault.summary
                raise UserError("generator_failed", name=task.name, error=error) from None


def _what_it_does(task: Task, case: Case, data: Data) -> Call:
    """Call the solution within a student's limits. It is asked twice, to show up chance."""
    about, calls = {"name": task.name, "case": label_of(data)}, []
    if case.may_stop:  # what must come of it is written in the case
        _refuse_a_miss(task, case, data, about)
        return Call(None, case.arguments)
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
    if not same(first, first):
        raise UserError("result_not_plain", **about, result=written(calls[0].result, 60))
    if not same(first, second) and not task.judge:
        raise UserError("result_varies", **about)
    return calls[0]


def _refuse_a_miss(task: Task, case: Case, data: Data, about: Data) -> None:
    """Stop unless the solution raises the case's error, or accepts or catches its version."""
    only = {"name": task.name, "cases": [data | call_as_data(Call(None, case.arguments), case)]}
    files = getattr(case, "beside", ())
    exercise = WithOwnLessons(Catalogue(), {"": {"exercises": [only], "files": files}})[task.name]
    if failure := try_cases(exercise, {task.name: task.solution}, exercise.cases):
        trouble = failure.fault.summary if failure.fault else ""
        raise UserError("solution_misses", **about, why=f"{failure.problem.message} {trouble}")


def _free_the_commands(cases: dict[Case, Data], calls: dict[Case, Call]) -> None:
    """Let a script's call return anything, if the solution's never returns a value."""
    scripts = {case: call for case, call in calls.items() if isinstance(case, Script)}
    asked = {_called_in(case.lines[-1]) for case in scripts if not case.may_stop}
    for case, call in scripts.items():
        results = zip(case.lines, call.result or [], strict=False)
        asked |= {_called_in(line) for line, result in results if result is not None}
    for case in scripts:
        lines = (line + ";" * (_called_in(line) not in {*asked, ""}) for line in case.lines)
        cases[case]["script"] = "\n".join(lines)


def _called_in(line: str) -> str:
    match ast.parse(line).body:
        case [ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name)))] if line[-1] != ";":
            return name
    return ""


def _what_to_compare(task: Task, every: dict[Case, Call]) -> Data:
    """Choose the options of `by_what_it_does`. Prints count in a script, or with nothing else."""
    scripts = [call for case, call in every.items() if isinstance(case, Script)]
    calls = {case: call for case, call in every.items() if not isinstance(case, Script)}
    result = any(call.result is not None for call in calls.values())
    result |= any(each is not None for call in scripts for each in call.result or [])
    # Beside a result, a change that no example shows is by the way, as when a list is sorted.
    changes = {
        parameter
        for case, call in list(every.items())[: len(task.examples) if result else None]
        for parameter, value in case.arguments.items()
        if not case.may_stop and not same(value, call.after[parameter])
    }
    printing = scripts if result or changes else list(every.values())
    prints = any(call.printed.strip() for call in printing)
    if not (result or changes or prints or task.judge or any(case.may_stop for case in every)):
        raise UserError("solution_does_nothing", name=task.name)
    is_kept = all(same(c.arguments.get("board"), calls[c].after.get("board")) for c in calls)
    values = [[each.result, *map(each.after.get, changes)] for each in every.values()]
    return {
        "result": result,
        "changes": sorted(changes),
        "keeps": ["board"] if is_kept else [],
        "prints": prints,
        "tolerance": _tolerance_for(values),
    }


def _tolerance_for(values: Sequence[Any]) -> float | None:
    """How near to zero counts as zero. Where all results are tiny, this must be tinier."""
    floats = [abs(part) for part in parts_of(values) if type(part) is float]
    return 1e-12 * min(1, max(floats) or 1) if floats else None
