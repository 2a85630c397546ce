"""Makes a teacher's own exercises from their declaration, which is the JSON data in a handout.

Their solutions are private, so each case comes with its result, and the model is only a stand-in.
A declaration names its `lesson`, and lists its `exercises`. It may add `questions`, the course's
`files`, and the lesson of each function that is `brought` from an earlier one. If it adapts a
built-in lesson, it has the hints and starters of the exercises that are `kept`, and their `order`.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any, NoReturn

from snake_lessons.engine.calls import COMPARED_PRINT_LIMIT, Stopped
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.exercise import Case, Exercise, Judge, Problem, Trial
from snake_lessons.engine.faults import fault_from_error
from snake_lessons.engine.judges import difference
from snake_lessons.engine.own_cases import Data, Version, call_from, case_from
from snake_lessons.engine.own_judges import (
    by_its_error,
    by_what_it_catches,
    by_what_it_does,
    judges_tools,
)
from snake_lessons.engine.pictures import Pictures
from snake_lessons.locale import Message

FORMAT = 2  # the version of a declaration


class NotLent(Exception):
    """Raised when a student's code calls a private solution, which is not on their computer."""


class WithOwnLessons(Catalogue):
    """A catalogue with a teacher's declared lessons after the built-in ones."""

    def __init__(
        self, base: Catalogue, declared: Mapping[str, Data], handouts: Mapping[str, bytes] = {}
    ) -> None:
        if isinstance(base, WithOwnLessons):
            declared, handouts = {**base.declared, **declared}, {**base.handouts, **handouts}
            base = base.base
        self.declared: Mapping[str, Data] = declared
        self._own: dict[str, Data] = {}  # the teacher's exercises, by name
        self._kept: dict[str, Data] = {}  # the built-in exercises that an adapted lesson keeps
        lessons, questions = dict(base.lessons), dict(base.questions)
        for lesson, declaration in declared.items():
            for name, home in declaration.get("brought", {}).items():
                opening = "class" if name in declaration.get("classes", []) else "def"
                self._own.setdefault(name, {"name": name, "lesson": home, "opening": opening})
            exercises = {each["name"]: each for each in declaration["exercises"]}
            self._own |= {name: each | {"lesson": lesson} for name, each in exercises.items()}
            self._kept |= declaration.get("kept", {})
            if lesson:  # functions may be brought from no lesson that is known
                lessons[lesson] = declaration.get("order", list(exercises))
                questions[lesson] = declaration.get("questions", {})
                if declaration.get("project"):  # an adapted lesson that has kept it
                    name = base.projects[lesson]
                    questions[lesson] = {name: base.questions[lesson][name], **questions[lesson]}
        for lesson in set(base.optional).difference(declared):
            lessons[lesson] = [name for name in lessons[lesson] if name not in self._own]
            questions[lesson] = self._not_taken(questions.get(lesson, {}))
        points = self._not_taken(base.points)
        points |= {name: each["points"] for name, each in self._own.items() if "points" in each}
        for exercise in self._own.values():
            points.update(parts_of(exercise))
        for declaration in declared.values():
            points.update(declaration.get("points", {}))
        super().__init__(
            lessons, questions=questions, notebooks=base.notebooks, handouts=handouts, points=points
        )
        self.base, self.editions, self.record = base, base.editions, base.record
        self.projects = {key: name for key, name in base.projects.items() if name in questions[key]}
        self.rubrics, self.optional = self._not_taken(base.rubrics), base.optional
        self.pictures, self.diagnoses = base.pictures, base.diagnoses
        self.files = sorted({name for each in declared.values() for name in each.get("files", [])})
        self.solutions = all(each.get("solutions", True) for each in declared.values())
        self.lesson_of = base.lesson_of | self.lesson_of  # a dropped exercise can be brought

    def _not_taken(self, by_name: Mapping[str, Any]) -> dict[str, Any]:
        """Leave out what has the name of one of the teacher's exercises."""
        return {name: each for name, each in by_name.items() if name not in self._own}

    def __reduce__(self) -> tuple[Any, ...]:
        return WithOwnLessons, (self.base, self.declared)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self.base, *self._own]))

    def __contains__(self, name: object) -> bool:
        return name in self._own or name in self.base

    def __getitem__(self, name: str) -> Exercise:
        if name in self.loaded:
            return self.loaded[name]
        if name in self._own:
            return self.loaded.setdefault(name, exercise_from(self._own[name], self))
        if name in self._kept:
            kept = replace(self.base[name], catalogue=self, **_hints_and_starter(self._kept[name]))
            return self.loaded.setdefault(name, kept)
        return self.base[name]

    def data_of(self, name: str) -> Data:
        return self._own[name]

    def is_private(self, name: str) -> bool:
        return name in self._own

    def model(self, name: str) -> Callable[..., Any]:
        return self[name].model if name in self._own else self.base.model(name)

    def parts(self, name: str) -> list[str]:
        return [part for part, _ in parts_of(self._own.get(name, {}))]

    def uses(self, name: str) -> list[str]:
        return list(self._own[name].get("uses", [])) if name in self._own else self.base.uses(name)

    def for_lesson(self, lesson: str) -> Catalogue:
        if lesson not in self.declared:
            return self.base
        return WithOwnLessons(self.base, {lesson: self.declared[lesson]})


def parts_of(data: Data) -> list[tuple[str, float]]:
    """An exercise's parts with their points, each under the name that it has in the marks."""
    return [(f"{data['name']}: {title}", points) for title, points in data.get("parts", [])]


def exercise_from(data: Data, catalogue: Catalogue) -> Exercise:
    """Make an exercise from its data. For one from an earlier lesson, that is just its name."""
    cases = {own_case(entry, data, catalogue): entry for entry in data.get("cases", [])}
    errors = {case: entry["raises"] for case, entry in cases.items() if "raises" in entry}
    exercise = Exercise(
        _in_place_of_a_model(data),
        list(cases),
        judge=partial(_by_its_kind, errors, _judge_from(data, catalogue.pictures)),
        catalogue=catalogue,
        **_hints_and_starter(data),
    )
    exercise.expected.update({case: call_from(entry, case) for case, entry in cases.items()})
    return exercise


def own_case(data: Data, exercise: Data, catalogue: Catalogue) -> Case:
    """Make one of a declared exercise's cases, with that exercise's settings."""
    case = case_from(data, exercise["name"], catalogue.files, _title_of(data))
    # A notebook's metadata does not keep the order of the arguments, so restore it.
    in_order = [name for name in exercise.get("parameters", []) if name in case.arguments]
    case.arguments = {name: case.arguments[name] for name in [*in_order, *case.arguments]}
    case.pictures = catalogue.pictures
    case.has_pictures = bool(exercise.get("pictures"))
    case.tolerance = exercise.get("compared", {}).get("tolerance")
    case.may_stop |= "raises" in data
    if exercise.get("prints_count"):  # absent in format 1, which cut all prints short
        case.print_limit = COMPARED_PRINT_LIMIT
    return case


def _hints_and_starter(data: Data) -> Data:
    """Return an exercise's hints and starter, as arguments for `Exercise`.

    The starter is stored without `def`, or the handout's first cell would seem to define it.
    """
    starter = f"{data.get('opening', 'def')} {data['starter']}" if "starter" in data else ""
    broken = starter if data.get("is_broken") else ""
    return {"hints": data.get("hints", ()), "starter": broken, "cell": starter}


def label_of(case: Data) -> str:
    """A case's label, such as "Example 2", in any language. An older handout has only English."""
    kind, number = case.get("numbered", ("", 0))
    return Message(kind, number=number) if kind else str(case["label"])


def _title_of(case: Data) -> str:
    title = str(case.get("title", ""))
    return label_of(case) if title == case.get("label") else title


def _in_place_of_a_model(data: Data) -> Callable[..., Any]:
    """A stand-in for a private solution, with its name and parameters. It refuses to run."""

    def refuse(*arguments: Any, **options: Any) -> NoReturn:
        raise NotLent(Message("not_lent", name=data["name"], lesson=data["lesson"]))

    is_a_class = data.get("opening", "").endswith("class")
    model: Any = type(data["name"], (), {"__init__": refuse}) if is_a_class else refuse
    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    parameters = [inspect.Parameter(each, kind) for each in data.get("parameters", [])]
    model.__name__ = model.__qualname__ = data["name"]
    model.__signature__ = inspect.Signature(parameters)
    return model  # type: ignore[no-any-return]


def _by_its_kind(errors: Mapping[Case, str], usual: Judge, trial: Trial) -> Problem | None:
    """Choose the judge for a case: a student's test, a call that must raise, or a usual call."""
    if isinstance(trial.case, Version):
        return by_what_it_catches(trial)
    return by_its_error(trial, errors[trial.case]) if trial.case in errors else usual(trial)


def _judge_from(data: Data, pictures: Pictures) -> Judge:
    """Make the exercise's judge. A teacher may supply a function, or code that sets `judge`."""
    if not (judge := data.get("judge")):
        options = dict(data.get("compared", {}))
        options.pop("tolerance", None)  # each case carries that
        return partial(by_what_it_does, **options)
    # The code is not run before it is needed, since it may import one of the course's files.
    return partial(_by_teachers_judge, cache(partial(_load_judge, judge, pictures)))


def _load_judge(program: Any, pictures: Pictures) -> Any:
    if callable(program):
        return program
    names = judges_tools(pictures)
    exec(program, names)
    return names["judge"]


def _by_teachers_judge(load_judge: Callable[[], Any], trial: Trial) -> Problem | None:
    """Ask a teacher's judge, which may simply say True or False, or what is wrong."""
    try:
        reply = load_judge()(trial)
    except (Stopped, ImportError):  # the answer crashed, or a module is missing: no bug of a judge
        raise
    except Exception as error:
        return Problem(Message("judge_tripped", error=fault_from_error(error).summary))
    if isinstance(reply, Problem):
        return reply
    if reply is None or (reply and not isinstance(reply, str)):
        return None
    message = str(reply) if reply else Message("wrong_result")
    return difference(trial, message, trial.expected.result, trial.got.result)
