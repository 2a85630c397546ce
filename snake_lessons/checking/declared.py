"""A teacher's own exercises, made from the data that their notebook declares. None has a model.

A declaration names its `lesson`, and lists its `exercises`, each with cases and their results.
It may add `questions` for written answers, and the lesson of each function that is `brought`.
"""

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NoReturn

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.checking.exercise import Case, Exercise, Judge, Problem, Trial, ValuesCase
from snake_lessons.checking.judges import difference
from snake_lessons.checking.own_judges import JUDGES_TOOLS, by_what_it_does
from snake_lessons.checking.transport import Data, call_from, case_from
from snake_lessons.locale import Message

FORMAT = 1


class NotLent(Exception):
    """A private solution was called, where there is none."""


class WithOwnLessons(Catalogue):
    """Another catalogue's lessons, and then the declared ones. `handouts` are their notebooks."""

    def __init__(
        self, base: Catalogue, declared: Mapping[str, Data], handouts: Mapping[str, bytes] = {}
    ) -> None:
        if isinstance(base, WithOwnLessons):
            declared, handouts = {**base.declared, **declared}, {**base.handouts, **handouts}
            base = base.base
        self.base: Catalogue = base
        self.declared: Mapping[str, Data] = declared
        self._own: dict[str, Data] = {}
        lessons, questions = dict(base.lessons), dict(base.questions)
        for lesson, declaration in declared.items():
            for name, home in declaration.get("brought", {}).items():
                self._own.setdefault(name, {"name": name, "lesson": home})
            exercises = {each["name"]: each for each in declaration["exercises"]}
            self._own |= {name: each | {"lesson": lesson} for name, each in exercises.items()}
            if lesson:  # functions may be brought from no lesson that is known
                lessons[lesson] = list(exercises)
                questions[lesson] = declaration.get("questions", {})
        points = {name: each["points"] for name, each in self._own.items() if "points" in each}
        super().__init__(
            lessons, questions=questions, notebooks=base.notebooks, handouts=handouts, points=points
        )
        self.editions, self.record = base.editions, base.record

    def __reduce__(self) -> tuple[Any, ...]:
        return WithOwnLessons, (self.base, self.declared)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self.base, *self._own]))

    def __contains__(self, name: object) -> bool:
        return name in self._own or name in self.base

    def __getitem__(self, name: str) -> Exercise:
        if name not in self._own:
            return self.base[name]
        if name not in self.loaded:
            self.loaded[name] = exercise_from(self._own[name], self)
        return self.loaded[name]

    def data_of(self, name: str) -> Data:
        return self._own[name]

    def is_private(self, name: str) -> bool:
        return name in self._own

    def model(self, name: str) -> Callable[..., Any]:
        return self[name].model if name in self._own else self.base.model(name)

    def for_lesson(self, lesson: str) -> Catalogue:
        if lesson not in self.declared:
            return self.base
        return WithOwnLessons(self.base, {lesson: self.declared[lesson]})


def exercise_from(data: Data, catalogue: Catalogue) -> Exercise:
    """One that is only brought has no more than its name and lesson."""
    kind = Case if data.get("pictures") else ValuesCase
    cases = {
        case_from(each["arguments"], _title_of(each), kind): each for each in data.get("cases", [])
    }
    starter = f"def {data['starter']}" if "starter" in data else ""
    exercise = Exercise(
        _in_place_of_a_model(data["name"], data["lesson"], data.get("parameters", [])),
        list(cases),
        judge=_judge_from(data),
        hints=data.get("hints", ()),
        starter=starter if data.get("is_broken") else "",
        cell=starter,
        catalogue=catalogue,
    )
    exercise.expected.update({case: call_from(each, case) for case, each in cases.items()})
    return exercise


def label_of(case: Data) -> str:
    """Such as "Example 2", in any language. An older handout has only the English."""
    kind, number = case.get("numbered", ("", 0))
    return Message(kind, number=number) if kind else str(case["label"])


def _title_of(case: Data) -> str:
    return label_of(case) if case["title"] == case.get("label") else str(case["title"])


def _in_place_of_a_model(name: str, lesson: str, parameters: list[str]) -> Callable[..., Any]:
    def model(*arguments: Any, **options: Any) -> NoReturn:
        raise NotLent(Message("not_lent", name=name, lesson=lesson))

    kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature([inspect.Parameter(each, kind) for each in parameters])
    model.__name__ = model.__qualname__ = name
    vars(model)["__signature__"] = signature
    return model


def _judge_from(data: Data) -> Judge:
    """A teacher's own is a program that sets `judge`, or in their own notebook the function."""
    if not (judge := data.get("judge")):
        return partial(by_what_it_does, **data.get("compared", {}))
    if isinstance(judge, str):
        exec(judge, names := dict[str, Any](JUDGES_TOOLS))
        judge = names["judge"]
    return partial(_as_a_problem, judge)


def _as_a_problem(judge: Callable[[Trial], object], trial: Trial) -> Problem | None:
    """A teacher's judge may simply say True or False, or what is wrong."""
    said = judge(trial)
    if isinstance(said, Problem):
        return said
    if said is None or (said and not isinstance(said, str)):
        return None
    return difference(
        str(said) if said else Message("wrong_result"), trial.expected.result, trial.got.result
    )
