"""The ways in which an answer is tried, for every kind of exercise. A pass in any of them counts.

They differ in the *moment*, a place in the notebook whose variables the answer sees, and in whose
helpers it calls. To *lend* a helper is to put the model's in place of the student's.

A built-in exercise is judged in the student's process (inside/marker.py), which is quicker. A
teacher's exercise is judged in the grader (running/decisions.py), so hidden results stay private.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.source import functions_in, globals_used
from snake_lessons.engine.verdict import Status

RANKS = {"passed": 0, "needs_review": 1, "failed": 2, "not_attempted": 3}  # the lowest is the best


class Outcome(Protocol):
    @property
    def status(self) -> Status: ...

    @property
    def lacks_a_name(self) -> bool: ...


Try = TypeVar("Try", bound=Outcome)


def at_the_best_moment(at_checks: Sequence[Try], later: Iterable[Try], ran_in_order: bool) -> Try:
    """Return the best try. `at_checks` were made at the notebook's checks, the last check first.

    The `later` tries are made, one by one until a pass, only if the checks may not show what the
    student saw: cells were run out of order, there was no check, or a name was undefined at it.
    """
    tried, untried = list(at_checks), iter(later)
    checks_are_reliable = ran_in_order and tried and not tried[0].lacks_a_name
    if not checks_are_reliable:
        while all(each.status != "passed" for each in tried) and (another := next(untried, None)):
            tried.append(another)
    return min(tried, key=lambda each: (RANKS[each.status], each.lacks_a_name))


def with_either_helpers(
    try_lending: Callable[[list[str]], Try], helpers: dict[str, bool], ran_in_order: bool
) -> list[Try]:
    """Try an answer with the student's helpers and with lent ones, and stop at the first pass.

    `helpers` says whether each has passed its own check. Lending means that one bug costs only
    once. If both tries are made, the one with the student's helpers is listed first.
    """
    lent = [name for name, has_passed in helpers.items() if not (has_passed and ran_in_order)]
    if not lent:
        return [try_lending([])]
    if all(helpers.values()):  # the student's helpers are likelier to pass, so they go first
        unaided = try_lending([])
        return [unaided] if unaided.status == "passed" else [unaided, try_lending(lent)]
    aided = try_lending(lent)
    return [aided] if aided.status == "passed" else [try_lending([]), aided]


def may_be_lent(catalogue: Catalogue, name: str, helper: str) -> bool:
    """Say whether `helper` is an earlier exercise than `name`, or one that does not use it."""
    if helper not in catalogue or helper == name:
        return False
    return helper in catalogue.before(name) or not _depends_on(catalogue, helper, name)


def _depends_on(catalogue: Catalogue, user: str, name: str) -> bool:
    used = [each for each in catalogue.uses(user) if each != user and each in catalogue]
    return name in used or any(_depends_on(catalogue, each, name) for each in used)


def helpers_to_lend(catalogue: Catalogue, lesson: str, name: str, answer: object) -> list[str]:
    """List the helpers of an answer that are allowed to be lent, and worth lending."""
    earlier = catalogue.before(name)

    def is_worth_lending(helper: str, value: object) -> bool:
        if helper in earlier:  # if the notebook has the model already, there is nothing to gain
            is_needed = helper in catalogue.lessons[lesson] or catalogue.is_private(helper)
            return is_needed or bool(functions_in(value))
        # The student must have written a later exercise, and without calling this answer.
        is_written = bool(functions_in(value)) and catalogue[helper].is_attempted(value)
        return is_written and name not in globals_used(value)

    return [
        helper
        for helper, value in globals_used(answer).items()
        if may_be_lent(catalogue, name, helper) and is_worth_lending(helper, value)
    ]
