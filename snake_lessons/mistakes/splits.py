"""What sets the cases that fail apart from those that pass."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from snake_lessons.checking.exercise import Case
from snake_lessons.checking.values import same
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.nouns import (
    counted,
    is_a_sequence,
    shown,
)

MOST_LISTED = 6
FEWEST_CASES = 12  # with fewer, some description fits by chance

# What can be true of one argument, by the kind of its sentence.
_FEATURES: dict[str, Callable[[Any], bool]] = {
    "is_empty": lambda value: value in ([], (), "", {}),
    "is_a_tuple": lambda value: type(value) is tuple,
    "is_a_list": lambda value: type(value) is list,
    "has_one_item": lambda value: is_a_sequence(value) and len(value) == 1,
    "has_repeats": lambda value: is_a_sequence(value) and len(counted(value)) < len(value),
    "is_zero": lambda value: type(value) is int and value == 0,
    "is_negative": lambda value: type(value) is int and value < 0,
    "is_odd": lambda value: type(value) is int and value % 2 == 1,
    "is_even": lambda value: type(value) is int and value % 2 == 0,
    "has_odd_length": lambda value: is_a_sequence(value) and len(value) % 2 == 1,
    "has_even_length": lambda value: is_a_sequence(value) and len(value) % 2 == 0,
    "has_capitals": lambda value: type(value) is str and value != value.lower(),
}
# And of one argument beside a list of others.
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "is_among": lambda value, items: value in items,
    "is_not_among": lambda value, items: value not in items,
    "is_above_all": lambda value, items: all(value > item for item in items),
    "is_below_all": lambda value, items: all(value < item for item in items),
    "is_the_last": lambda value, items: value == items[-1],
    "is_the_first": lambda value, items: value == items[0],
}


def wrong_for_some_values(evidence: Evidence) -> Message | None:
    """All the failures have one of a few values in one argument."""
    outcomes, arguments = evidence.outcomes, evidence.case.arguments
    for name, value in arguments.items() if evidence.has_many_cases else []:
        if type(value) not in (str, bool) and (type(value) is not int or len(arguments) > 1):
            continue
        wrong = Counter(case.arguments[name] for case in outcomes if outcomes[case])
        every = Counter(case.arguments[name] for case in outcomes)
        right = [each for each in every if each not in wrong]
        if len(arguments) == 1:
            is_no_chance = 3 * len(wrong) <= len(right)
        else:
            is_no_chance = all(wrong[each] >= max(2, every[each] / 3) for each in wrong)
        if is_no_chance and len(wrong) <= MOST_LISTED and len(right) >= min(2, len(wrong)):
            kind = "right_and_wrong_values" if len(right) <= MOST_LISTED else "wrong_values"
            return Message(kind, name=name, right=_listed(right), wrong=_listed(list(wrong)))
    return None


def _listed(values: list[Any]) -> str:
    return ", ".join(f"`{shown(value)}`" for value in dict.fromkeys(values))


def wrong_for_one_result(evidence: Evidence) -> Message | None:
    """Of a few possible results, just one is ever missed."""
    trial = evidence.failure.trial
    if not trial or same(trial.expected.result, trial.got.result):
        return None
    outcomes = evidence.further_outcomes
    results = {case: evidence.exercise.expect(case).result for case in outcomes}
    missed = counted(results[case] for case in outcomes if outcomes[case])
    is_a_choice = type(results[evidence.whole_case]) in (bool, str, type(None))
    is_a_choice = is_a_choice and 1 < len(counted(results.values())) <= MOST_LISTED
    if is_a_choice and len(missed) == 1 and missed.total() > 2:
        return Message("wrong_for_one_result", value=next(iter(missed)))
    return None


def wrong_for_a_kind_of_case(evidence: Evidence) -> Message | None:
    """It fails just where something is true of an argument, in the made-up cases too."""
    outcomes = evidence.further_outcomes
    failing = {case for case, failure in outcomes.items() if failure}
    described = {case: _descriptions(case) for case in outcomes}
    for description in described[evidence.whole_case]:
        fitting = {case for case in outcomes if description in described[case]}
        if (
            description.kind == "is_empty"
            and fitting <= failing
            and len(failing) < len(outcomes) / 5
        ):
            return Message("wrong_when_empty", **description.values)
        if (
            fitting == failing
            and len(outcomes) >= FEWEST_CASES
            and 2 < len(fitting) < len(outcomes) - 2
        ):
            return Message("wrong_only_when", condition=description)
    return None


def _descriptions(case: Case) -> list[Message]:
    found = []
    for name, value in case.arguments.items():
        found += [Message(kind, name=name) for kind, fits in _FEATURES.items() if fits(value)]
        for other, items in case.arguments.items() if type(value) in (int, str) else []:
            if is_a_sequence(items) and {*map(type, items)} == {type(value)}:
                kinds = (kind for kind, fits in _RELATIONS.items() if fits(value, items))
                found += [Message(kind, name=name, other=other) for kind in kinds]
    return found
