"""The rules of a task, so that a failed check which knows no cause can say what its case tests."""

from typing import Any

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.runner import Failure
from snake_lessons.locale import Message, in_english


class Rule:
    """The kind of one sentence of a task, and the number of the hint that is about it.

    `when` says which cases test it: by an argument, the expected `result`, the `case`'s title,
    the kind of `problem`, or the last `line` of a script. A list holds several choices.
    """

    def __init__(self, kind: str, hint: int, **when: Any) -> None:
        self.kind, self.hint, self.when = kind, hint, when

    def fits(self, facts: dict[str, Any]) -> bool:
        choices = {name: each if type(each) is list else [each] for name, each in self.when.items()}
        return all(name in facts and facts[name] in choices[name] for name in choices)


def rule_behind(exercise: Exercise, failure: Failure) -> str:
    """The first of the exercise's rules that fits, if any does."""
    if not exercise.rules or not (case := failure.case):
        return ""
    facts = case.arguments | {
        "case": in_english(case.title),
        "result": failure.trial.expected.result if failure.trial else exercise.expect(case).result,
        "problem": getattr(failure.problem.message, "kind", ""),
        "line": case.text(exercise.name).rpartition("\n")[2].partition("(")[0],
    }
    return next((Message(rule.kind) for rule in exercise.rules if rule.fits(facts)), "")
