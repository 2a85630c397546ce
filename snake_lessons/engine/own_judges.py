"""The judges of a teacher's own exercises, which compare an answer with the solution's results.

A judge looks at one `Trial` (what was `expected`, and what the answer `got`). It returns a
`Problem`, or None if all is well.
"""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from snake_lessons.engine.exercise import Case, Problem, Trial, ask
from snake_lessons.engine.judges import (
    by_changes,
    by_result,
    difference,
    named,
    problem_with_arguments,
)
from snake_lessons.engine.own_cases import Version, from_data
from snake_lessons.engine.pictures import Pictures
from snake_lessons.engine.runner import problem_from
from snake_lessons.engine.scripts import Script, by_each_line
from snake_lessons.engine.values import File, same, written
from snake_lessons.locale import Message, _, kind_of

LINES_SHOWN, WIDTH_SHOWN = 12, 120  # of two texts that differ
LARGEST_FLOAT = 1e308  # a larger whole number cannot be turned into a float


def by_what_it_does(
    trial: Trial,
    result: bool = True,
    changes: Collection[str] = (),
    keeps: Collection[str] | None = None,
    prints: bool = False,
) -> Problem | None:
    """Compare what the solution was seen to do: its result, changed arguments, files and prints.

    The arguments named in `changes` must end as the solution leaves them. Those in `keeps` must
    stay as they were; by default, that is the argument which the course draws.
    """
    trial = _with_rounding_forgiven(trial)
    expected, got = trial.expected, trial.got
    keeps = [trial.case.pictures.subject] if keeps is None else keeps
    if isinstance(trial.case, Script):
        problem = by_each_line(trial)
    else:
        changeable = [name for name in trial.before if name in changes or name in keeps]
        problem = problem_with_arguments(trial, changeable) or _wrong_file(trial)
        if result and not problem and not same(expected.result, got.result):
            kind = "returned_none" if got.result is None else "wrong_result"
            problem = difference(trial, Message(kind), expected.result, got.result)
    if not problem and prints and _lines(expected.printed) != _lines(got.printed):
        kind = "wrong_print" if got.printed.strip() else "printed_nothing"
        return _first_difference(kind, expected.printed, got.printed)
    return problem


def in_any_order(trial: Trial) -> Problem | None:
    """Judge a list whose order is free. Unlike the one in `judges`, it forgives rounding."""
    expected, got = trial.expected.result, trial.got.result
    are_lists = isinstance(expected, list) and isinstance(got, list)
    is_shuffled = are_lists and _are_paired(expected, got, trial.case.tolerance)
    return by_what_it_does(trial, result=not is_shuffled)


def by_its_error(trial: Trial, kind: str) -> Problem | None:
    """Judge a case that must raise. Any error that `except` would catch by that name will do."""
    case, got = trial.case, trial.got
    if not got.fault:
        if getattr(got.result, "description", "") == kind or str(got.result).startswith(kind):
            return named(Problem(Message("error_is_returned", error=kind)))
        result = got.result[-1] if isinstance(case, Script) else got.result
        wanted = Message("the_error", error=kind)
        message = Message("no_error", error=kind)
        return Problem(message, expected_text=wanted, got_text=written(result))
    if isinstance(case, Script) and len(case.lines) > 1:
        # Only the last line may raise. If an earlier one does, `ask` raises Stopped.
        ask(trial.function, case.with_lines(case.lines[:-1]), trial.share)
    if kind in got.fault.classes.split():
        return None
    if not got.fault.classes:  # it did not finish
        return problem_from(got.fault)
    return Problem(Message("wrong_error", error=kind), fault=got.fault)


def by_what_it_catches(trial: Trial) -> Problem | None:
    """Judge a student's test. It rejects a version by raising, or by returning False."""
    assert isinstance(trial.case, Version)
    version, fault = trial.case.data, trial.got.fault
    is_rejected = bool(fault) or trial.got.result is False
    if is_rejected == version.get("is_broken", False):
        return None
    if fault and fault.kind != "assertion":
        return problem_from(fault)
    if not version.get("is_broken"):
        if fault and kind_of(fault.advice) != "assert_found":  # which says what the value was
            fault = replace(fault, advice="")
        return named(Problem(Message("right_version_rejected"), fault=fault))
    if not (shows := version.get("shows")):
        return named(Problem(Message("bug_got_through")))
    message = Message("bug_got_through_in", call=shows["call"])
    problem = difference(trial, message, from_data(shows["right"]), from_data(shows["broken"]))
    return replace(problem, kind="bug_got_through", captions=(_("With no bug"), _("With the bug")))


def _wrong_file(trial: Trial) -> Problem | None:
    for name, before in trial.before.items():
        expected, got = trial.expected.after[name], trial.got.after[name]
        if not isinstance(before, File) or expected == got:
            continue
        if not isinstance(got, File) or got.text is None:
            return Problem(Message("file_not_written", name=before.name))
        if expected.text is None:
            return Problem(Message("file_not_wanted", name=before.name))
        if _lines(expected.text) != _lines(got.text):
            kind = "file_unchanged" if got == before else "wrong_file"
            return _first_difference(kind, expected.text, got.text, name=before.name)
    return None


def _lines(text: str) -> list[str]:
    """A text's lines, without the spaces that nobody can see."""
    return [line.rstrip() for line in text.rstrip().splitlines()]


def _first_difference(kind: str, expected: str, got: str, **values: str) -> Problem:
    """Set two texts side by side. Of long ones, show the part around the first difference."""
    pairs = list(zip_longest(_lines(expected), _lines(got)))
    row = next(index for index, (one, other) in enumerate(pairs) if one != other)
    expected_line, got_line = pairs[row]
    letters = enumerate(zip_longest(expected_line or "", got_line or ""))
    column = next((index for index, (one, other) in letters if one != other), 0)

    def excerpt(text: str) -> str:
        lines = _around(_lines(text), row, LINES_SHOWN)
        return "\n".join("".join(_around(line, column, WIDTH_SHOWN)) for line in lines)

    message = Message(kind, line=row + 1, **values)
    return Problem(message, expected_text=excerpt(expected), got_text=excerpt(got))


def _around(items: Any, index: int, most: int) -> list[str]:
    """Keep `most` lines or letters around an index, with "..." where some were cut off."""
    start = 0 if index < most else index - most // 4
    before = ["..."] if start > 0 else []
    after = ["..."] if len(items) > start + most else []
    return [*before, *items[start : start + most], *after]


def _with_rounding_forgiven(trial: Trial) -> Trial:
    """Give the answer the expected floats, where its own differ only in their last digits."""
    if (tolerance := trial.case.tolerance) is None:
        return trial
    expected, got = trial.expected, trial.got
    result = _rounded_to(expected.result, got.result, tolerance)
    after = _rounded_to(expected.after, got.after, tolerance)
    return replace(trial, got=got._replace(result=result, after=after))


def _rounded_to(expected: Any, got: Any, tolerance: float) -> Any:
    """Return `got`, with each number that is close to the expected one replaced by that one."""
    if {type(expected), type(got)} in ({float}, {int, float}):
        is_in_range = max(abs(expected), abs(got)) < LARGEST_FLOAT
        return expected if is_in_range and math.isclose(expected, got, abs_tol=tolerance) else got
    if type(expected) is type(got) and type(got) in (list, tuple) and len(expected) == len(got):
        pairs = zip(expected, got, strict=True)
        return type(got)(_rounded_to(*pair, tolerance) for pair in pairs)
    if type(expected) is type(got) is dict:
        if _are_paired(expected.items(), got.items(), tolerance):  # a key may be a float too
            return expected
        return {key: _rounded_to(expected.get(key), got[key], tolerance) for key in got}
    if type(expected) is type(got) and type(got) in (set, frozenset):
        return expected if _are_paired(expected, got, tolerance) else got
    return got


def _are_paired(expected: Iterable[Any], got: Iterable[Any], tolerance: float | None) -> bool:
    """Do both hold the same items, in any order? Sorting only makes each match quick to find."""
    unmatched = sorted(got, key=_roughly)
    for wanted in sorted(expected, key=_roughly):
        for index, item in enumerate(unmatched):
            if same(wanted, item if tolerance is None else _rounded_to(wanted, item, tolerance)):
                del unmatched[index]
                break
        else:
            return False
    return not unmatched


def _roughly(value: Any) -> str:
    """A key to sort by, in which nearly equal floats are equal."""
    if type(value) in (int, float) and abs(value) < LARGEST_FLOAT:
        return f"{value:.6g}"
    if type(value) in (dict, set, frozenset):
        return str(sorted(map(_roughly, value.items() if type(value) is dict else value)))
    return " ".join(map(_roughly, value)) if type(value) in (list, tuple) else repr(value)


def judges_tools(pictures: Pictures) -> dict[str, Any]:
    """The names from `snake_lessons.author` that a teacher's judge may use without an import."""
    tools = (Problem, Trial, by_changes, by_result, in_any_order)
    pictured_case = type("Case", (Case,), {"pictures": pictures})
    return {each.__name__: each for each in (pictured_case, *tools)}
