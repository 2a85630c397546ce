"""The ways in which an answer is tried, for every kind of exercise. A pass in any of them counts.

They differ in the *moment*, a place in the notebook whose variables the answer sees, and in whose
helpers it calls. To *lend* a helper is to put the model's in place of the student's.

A built-in answer is tried beside its model (inside/marker.py), which is three times as quick. A
teacher's own is tried from outside (running/decisions.py), so that no hidden result is in reach.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.source import functions_in, globals_used
from snake_lessons.engine.verdict import Status

RANKS = {"passed": 0, "needs_review": 1, "failed": 2, "not_attempted": 3}


class Outcome(Protocol):
    @property
    def status(self) -> Status: ...

    @property
    def lacks_a_name(self) -> bool: ...


Try = TypeVar("Try", bound=Outcome)


def at_the_best_moment(at_checks: Sequence[Try], later: Iterable[Try], ran_in_order: bool) -> Try:
    """Choose the best try: of those `at_checks`, last first, or else of those made `later`.

    Later ones count only if the cells were not run in order, or a name was missing at the check.
    Such cells may have stood in any state at the student's own check.
    """
    tried, waiting = list(at_checks), iter(later)
    if not (ran_in_order and tried and not tried[0].lacks_a_name):
        while all(each.status != "passed" for each in tried) and (one := next(waiting, None)):
            tried.append(one)
    return min(tried, key=lambda each: (RANKS[each.status], each.lacks_a_name))


def with_either_helpers(
    try_lending: Callable[[list[str]], Try], helpers: dict[str, bool], ran_in_order: bool
) -> list[Try]:
    """Try an answer with its own helpers, and with right ones. `helpers` says which have passed.

    One bug costs once, so right ones are lent. But their own may suit the answer better, so that
    try is listed first.
    """
    lent = [name for name, has_passed in helpers.items() if not (has_passed and ran_in_order)]
    ways = [lent, []] if not all(helpers.values()) else [[], lent] if lent else [[]]
    tried: list[Try] = []
    for way in ways:  # the likelier first
        tried.insert(len(tried) if way else 0, try_lending(way))
        if any(each.status == "passed" for each in tried):
            break
    return tried


def may_be_lent(catalogue: Catalogue, name: str, helper: str) -> bool:
    """May a right helper be lent? It must be an earlier exercise, or not rest on this one."""
    if helper not in catalogue or helper == name:
        return False
    return helper in catalogue.before(name) or not _rests_on(catalogue, helper, name)


def _rests_on(catalogue: Catalogue, user: str, name: str) -> bool:
    used = [each for each in catalogue.uses(user) if each != user and each in catalogue]
    return name in used or any(_rests_on(catalogue, each, name) for each in used)


def helpers_to_lend(catalogue: Catalogue, lesson: str, name: str, answer: object) -> list[str]:
    """The answer's helpers that may be lent. A later one must be written, and must not call it."""
    earlier, found = catalogue.before(name), []
    for helper, theirs in globals_used(answer).items():
        if not may_be_lent(catalogue, name, helper):
            continue
        if helper in earlier:  # if it is the kit's already, there is nothing to gain
            is_needed = helper in catalogue.lessons[lesson] or catalogue.is_private(helper)
            found += [helper] if is_needed or functions_in(theirs) else []
        elif functions_in(theirs) and catalogue[helper].is_attempted(theirs):
            found += [helper] if name not in globals_used(theirs) else []
    return found
