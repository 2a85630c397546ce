"""What the cases show when they are taken together."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from snake_lessons.checking.exercise import Case, Trial
from snake_lessons.checking.scripts import Script
from snake_lessons.checking.values import same, written
from snake_lessons.game.grids import is_grid
from snake_lessons.locale import Message, kind_of
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.nouns import shown
from snake_lessons.mistakes.shapes import compared, counted

MOST_LISTED = 6
FEW_KINDS = 6  # of result: so few are choices, and no calculation


def _is_a_sequence(value: Any) -> bool:
    return type(value) in (list, tuple) and not is_grid(value)


# What can be true of one argument, by the kind of its sentence.
_FEATURES: dict[str, Callable[[Any], bool]] = {
    "is_empty": lambda value: value in ([], (), "", {}),
    "is_a_tuple": lambda value: type(value) is tuple,
    "is_a_list": lambda value: type(value) is list,
    "has_one_item": lambda value: _is_a_sequence(value) and len(value) == 1,
    "has_repeats": lambda value: _is_a_sequence(value) and len(counted(value)) < len(value),
    "is_zero": lambda value: type(value) is int and value == 0,
    "is_negative": lambda value: type(value) is int and value < 0,
    "is_odd": lambda value: type(value) is int and value % 2 == 1,
    "is_even": lambda value: type(value) is int and value % 2 == 0,
    "has_odd_length": lambda value: _is_a_sequence(value) and len(value) % 2 == 1,
    "has_even_length": lambda value: _is_a_sequence(value) and len(value) % 2 == 0,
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


def _failed_trials(evidence: Evidence) -> list[Trial]:
    """Empty if any case fails in another way than by its result."""
    failures = [each for each in evidence.outcomes.values() if each]
    trials = [
        each.trial
        for each in failures
        if each.trial
        and not same(each.trial.expected.result, each.trial.got.result)
        and each.problem.got_text is not None
    ]
    return trials if len(trials) == len(failures) and not isinstance(evidence.case, Script) else []


def _results(evidence: Evidence) -> list[tuple[Any, Any]]:
    """What was expected and what came, in each case, where just one result is right."""
    trials = {trial.case: trial for trial in _failed_trials(evidence)}
    expected = {case: evidence.exercise.expect(case).result for case in evidence.cases}
    is_exact = all(
        kind_of(each.problem.message) in ("wrong_result", "returned_none")
        for each in evidence.outcomes.values()
        if each
    )
    if not trials or not is_exact:
        return []
    return [
        (ours, trials[case].got.result if case in trials else ours)
        for case, ours in expected.items()
    ]


def same_result_always(evidence: Evidence) -> Message | None:
    results = _results(evidence)
    if (
        len(results) > 3
        and len(counted(got for _, got in results)) == 1
        and results[0][1] is not None
    ):
        if len(counted(expected for expected, _ in results)) > 1:
            return Message("same_result_always", value=shown(results[0][1]))
    return None


def returns_what_it_was_given(evidence: Evidence) -> Message | None:
    results = _results(evidence)
    for name in evidence.case.arguments if len(results) > 3 else []:
        given = (case.arguments.get(name) for case in evidence.cases)
        if all(same(value, got) for value, (_, got) in zip(given, results, strict=True)):
            return Message("returns_what_it_was_given", name=name)
    return None


def changes_nothing(evidence: Evidence) -> Message | None:
    message = evidence.failure.problem.message
    if not isinstance(message, Message) or message.kind != "argument_unchanged":
        return None
    name = message.values["name"]
    for case, failure in evidence.outcomes.items():
        after = (
            failure.trial.got if failure and failure.trial else evidence.exercise.expect(case)
        ).after
        if (failure and failure.fault) or not same(case.arguments[name], after[name]):
            return None
    return Message("changes_nothing", name=name)


def unknown_word(evidence: Evidence) -> Message | None:
    """For a function whose result is one of a few words."""
    expected, got, name = compared(evidence) or (None, None, "")
    words = counted(evidence.exercise.expect(case).result for case in evidence.cases)
    if (
        not name
        and type(expected) is type(got) is str
        and 1 < len(words) <= FEW_KINDS < len(evidence.cases)
    ):
        if (
            written(got) not in words
            and kind_of(evidence.failure.problem.message) == "wrong_result"
        ):
            return Message("unknown_word", value=shown(got), words=", ".join(sorted(words)))
    return None


def result_never_given(evidence: Evidence) -> Message | None:
    expected, got, name = compared(evidence) or (None, None, "")
    words = counted(evidence.exercise.expect(case).result for case in evidence.cases)
    if (
        name
        or type(expected) is not str
        or len(words) > FEW_KINDS
        or evidence.exercise.keyword == "class"
    ):
        return None
    came = [
        failure.trial.got.result
        if failure and failure.trial
        else None
        if failure
        else evidence.exercise.expect(case).result
        for case, failure in evidence.outcomes.items()
    ]
    if expected not in came and evidence.failure.problem.expected_text == written(expected):
        return Message("result_never_given", value=shown(expected))
    return None


def always_off_by(evidence: Evidence) -> Message | None:
    results = _results(evidence)
    if not all(type(each) is int for pair in results for each in pair):
        return None
    gaps = [got - expected for expected, got in results if got != expected]
    if len(gaps) > 3 and len(set(gaps)) == 1:
        kind = "always_too_big" if gaps[0] > 0 else "always_too_small"
        return Message(kind, amount=abs(gaps[0]), wrong=len(gaps), cases=len(results))
    return None


def wrong_for_some_values(evidence: Evidence) -> Message | None:
    """All the failures have one of a few values in one argument."""
    outcomes, arguments = evidence.outcomes, evidence.case.arguments
    for name, value in arguments.items():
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


def wrong_for_one_result(evidence: Evidence) -> Message | None:
    """Of a few possible results, just one is ever missed."""
    outcomes = evidence.further_outcomes
    results = {case: written(evidence.exercise.expect(case).result) for case in outcomes}
    missed = [results[case] for case in outcomes if outcomes[case]]
    if 1 < len({*results.values()}) <= FEW_KINDS and len({*missed}) == 1 and len(missed) > 2:
        if type(evidence.exercise.expect(evidence.whole_case).result) in (bool, str, type(None)):
            return Message("wrong_for_one_result", value=missed[0])
    return None


def _listed(values: list[Any]) -> str:
    return ", ".join(f"`{shown(value)}`" for value in dict.fromkeys(values))


def wrong_for_a_kind_of_case(evidence: Evidence) -> Message | None:
    """It fails just where something is true of an argument, in the made-up cases too."""
    outcomes = evidence.further_outcomes
    failing = {case for case, failure in outcomes.items() if failure}
    described = {case: set(_descriptions(case)) for case in outcomes}
    for description in _descriptions(evidence.whole_case):
        fitting = {case for case in outcomes if description in described[case]}
        if (
            description.kind == "is_empty"
            and fitting <= failing
            and len(failing) < len(outcomes) / 2
        ):
            return Message("wrong_when_empty", **description.values)
        if fitting == failing and 2 < len(fitting) < len(outcomes) - 2:
            return Message("wrong_only_when", condition=description)
    return None


def _descriptions(case: Case) -> list[Message]:
    found = []
    for name, value in case.arguments.items():
        found += [Message(kind, name=name) for kind, fits in _FEATURES.items() if fits(value)]
        for other, items in case.arguments.items():
            if (
                type(value) in (int, str)
                and _is_a_sequence(items)
                and {*map(type, items)} == {type(value)}
            ):
                kinds = (kind for kind, fits in _RELATIONS.items() if fits(value, items))
                found += [Message(kind, name=name, other=other) for kind in kinds]
    return found


def wrong_items(evidence: Evidence) -> Message | None:
    """Every list that is wrong is wrong in the same way."""
    pairs = [(trial.expected.result, trial.got.result) for trial in _failed_trials(evidence)]
    if not pairs or not all(
        _is_a_sequence(ours) and type(ours) is type(theirs) for ours, theirs in pairs
    ):
        return None
    expected, got, _ = compared(evidence) or (*pairs[0], "")
    extra, missing = counted(got) - counted(expected), counted(expected) - counted(got)
    if len(pairs) > 1 and all(ours[::-1] == theirs for ours, theirs in pairs):
        return Message("items_reversed")
    if all(counted(ours) == counted(theirs) for ours, theirs in pairs):
        return Message("items_out_of_order")
    if all(counted(ours) < counted(theirs) for ours, theirs in pairs):
        kind = "items_repeated" if extra.keys() <= counted(expected).keys() else "extra_items"
        return Message(kind, value=next(iter(extra)))
    if all(counted(ours) > counted(theirs) for ours, theirs in pairs):
        return Message("missing_items", value=next(iter(missing)))
    return None
