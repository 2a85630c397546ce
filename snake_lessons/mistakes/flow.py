"""Where a run first goes astray: a missing `return`, a loop, a branch, a cell that is written."""

import ast
from typing import Any

from snake_lessons.checking.judges import by_changes
from snake_lessons.checking.values import same, written
from snake_lessons.game.grids import differing_cells, is_grid
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.nouns import shown
from snake_lessons.mistakes.program import LOOPS, changed, expression, quoted
from snake_lessons.mistakes.search import distance
from snake_lessons.mistakes.shapes import compared

STEADY_ROUNDS = 100


def _gives_none(evidence: Evidence) -> bool:
    trial = evidence.failure.trial
    if not trial or evidence.exercise.judge is by_changes:
        return False
    expected, got, _ = compared(evidence) or (trial.expected.result, trial.got.result, "")
    return got is None and expected is not None


def _last_statement(evidence: Evidence) -> Any:
    """Of the answer itself, and not of a helper."""
    program = evidence.program
    lines = reversed(evidence.draft.watch.path)
    return next(
        (each for each in lines if program.function_of(each) is program.tree.body[-1]), None
    )


def ends_in_an_empty_loop(evidence: Evidence) -> Message | None:
    last = _last_statement(evidence) if _gives_none(evidence) else None
    if isinstance(last, ast.For) and not evidence.draft.has_run(last.body[0]):
        for name, value in evidence.case.arguments.items():
            if value in ([], (), ""):
                return evidence.program.point_at(last, "ends_in_an_empty_loop", name=name)
    return None


def has_no_return(evidence: Evidence) -> Message | None:
    if not _gives_none(evidence):
        return None
    printed, [expected, *_] = evidence.failure.printed.strip(), compared(evidence) or [None]
    if printed and printed == str(expected).strip():
        return Message("prints_the_result")
    for answer in evidence.program.tree.body[-1:]:
        if isinstance(answer, ast.FunctionDef) and not any(
            isinstance(each, ast.Return) for each in ast.walk(answer)
        ):
            return Message("has_no_return")
    return None


def no_return(evidence: Evidence) -> Message | None:
    if not _gives_none(evidence):
        return None
    program, last = evidence.program, _last_statement(evidence)
    [expected, *_] = compared(evidence) or [True]
    if evidence.exercise.keyword == "class":
        return None
    if isinstance(last, ast.Return):
        return program.point_at(last, "returns_none" if last.value else "bare_return")
    if not last:
        return None
    if expected is False:
        return Message("none_for_false")
    loops = [each for each in program.around(last) if isinstance(each, LOOPS)]
    if loops and not isinstance(last, ast.Break):
        return program.point_at(loops[-1], "no_return_after_the_loop")
    return Message("no_return")


def _always_leaves(block: list[ast.stmt]) -> bool:
    """Does every way through these lines meet a `return` or a `break`?"""
    for line in block:
        if any(isinstance(each, ast.Continue) for each in ast.walk(line)):
            return False
        if isinstance(line, ast.Return | ast.Break):
            return True
        if isinstance(line, ast.If) and _always_leaves(line.body) and _always_leaves(line.orelse):
            return True
    return False


def loop_runs_once(evidence: Evidence) -> Message | None:
    draft = evidence.draft
    for loop in evidence.program.nodes:
        if isinstance(loop, ast.For) and _always_leaves(loop.body) and draft.has_run(loop.body[0]):
            items = draft.watch.values(loop.iter)[-1]
            has_more = len(items) > 1 if hasattr(items, "__len__") else any(True for _ in items)
            if has_more and not evidence.failure.fault:
                return evidence.program.point_at(loop, "loop_runs_once")
    return None


def loop_never_runs(evidence: Evidence) -> Message | None:
    draft = evidence.draft
    for loop in evidence.program.nodes:
        if isinstance(loop, LOOPS) and draft.has_run(loop) and not draft.has_run(loop.body[0]):
            header = loop.iter if isinstance(loop, ast.For) else loop.test
            values = draft.watch.values(header)
            if (
                values
                and draft.watch.culprit is not loop
                and loop.body[0] not in evidence.watch_of_all.ran
            ):
                if (
                    isinstance(items := values[-1], range)
                    and items.start > items.stop
                    and items.step > 0
                ):
                    return evidence.program.point_at(header, "range_counts_up")
                kind = "loop_never_runs" if isinstance(loop, ast.For) else "while_never_runs"
                return evidence.program.point_at(header, kind)
    return None


def loop_never_ends(evidence: Evidence) -> Message | None:
    draft = evidence.draft
    if not draft.is_endless or not draft.watch.path:
        return None
    lately = set(draft.watch.path[-STEADY_ROUNDS:])
    for loop in evidence.program.around(draft.watch.path[-1]):
        if (
            isinstance(loop, ast.While)
            and loop not in lately
            and isinstance(loop.test, ast.Compare)
        ):
            sides = [loop.test.left, *loop.test.comparators]
            seen = {side: draft.watch.values(side)[-STEADY_ROUNDS:] for side in sides}
            varying = [side for side in sides if not isinstance(side, ast.Constant)]
            if varying and all(_is_steady(seen[side]) for side in varying):
                facts = {"part": quoted(varying[0]), "value": shown(seen[varying[0]][-1])}
                return evidence.program.point_at(loop.test, "loop_never_ends", **facts)
    return None


def _is_steady(values: list[Any]) -> bool:
    return len(values) > 10 and type(values[0]) in (int, str, bool) and len(set(values)) == 1


def _with_the_other_answer(evidence: Evidence, branch: ast.If) -> ast.Module:
    return evidence.program.edited({branch.test: expression("not _0", changed(branch.test))})


def _branches(evidence: Evidence) -> list[ast.If]:
    watch = evidence.draft.watch
    return [n for n in evidence.program.nodes if isinstance(n, ast.If) and watch.values(n.test)]


def one_sided_question(evidence: Evidence) -> Message | None:
    """An `if` that goes the same way in every case, where the other way would have helped."""
    draft = evidence.draft
    if evidence.failure.fault or (
        evidence.case is not evidence.whole_case and evidence.exercise.keyword != "class"
    ):
        return None  # a game that ends early never gets to the other side
    for branch in _branches(evidence):
        answers = list(map(bool, evidence.watch_of_all.values(branch.test)))
        if len(answers) > 3 and len(set(answers)) == 1:
            [failure] = evidence.bench.run(
                _with_the_other_answer(evidence, branch), [draft.case], draft.rounds
            )
            if distance(failure) < distance(draft.failure):
                kind = "always_true" if answers[0] else "never_true"
                return evidence.program.point_at(branch.test, kind)
    return None


def wrong_turn(evidence: Evidence) -> Message | None:
    """An `if` whose other way is right in every case that fails, and which other cases pass."""
    failing = [case for case, failure in evidence.outcomes.items() if failure]
    if not 1 < len(failing) < len(evidence.cases):
        return None
    for branch in reversed(_branches(evidence)):
        answers = evidence.draft.watch.values(branch.test)
        if len(answers) == 1 and not any(
            evidence.bench.run(_with_the_other_answer(evidence, branch), failing)
        ):
            kind = "wrongly_true" if answers[0] else "wrongly_false"
            return evidence.program.point_at(branch.test, kind)
    return None


def first_wrong_cell(evidence: Evidence) -> Message | None:
    """The line after which a wrong cell first holds what it ends with."""
    expected, got, _ = compared(evidence) or (None, None, "")
    if (
        not is_grid(expected)
        or not is_grid(got)
        or evidence.failure.problem.expected_grid != expected
    ):
        return None
    before = next((each for each in evidence.case.arguments.values() if is_grid(each)), [])
    wrong = [at for at in differing_cells(expected, got) if _cell(before, at) != _cell(got, at)]
    for moment in evidence.moments if evidence.program.nodes else []:
        for board in filter(is_grid, moment.variables.values()):
            for at in wrong:
                if (
                    (value := _cell(got, at)) is not None
                    and _cell(expected, at) is not None
                    and same(value, _cell(board, at))
                ):
                    facts = {"position": at, "got": written(value), "expected": _cell(expected, at)}
                    place = {"function": evidence.exercise.name, "line": moment.place[1]}
                    return Message("first_wrong_cell", **facts, **place)
    return None


def first_wrong_item(evidence: Evidence) -> Message | None:
    """The line after which a list first holds an item that has no place in the result."""
    expected, got, name = compared(evidence) or (None, None, "")
    if type(expected) is not list or type(got) is not list or is_grid(expected):
        return None
    given = [each for each in evidence.case.arguments.values() if isinstance(each, list | tuple)]
    innocent = {written(item) for items in [expected, *given] for item in items}
    wrong = {written(item) for item in got} - innocent
    for moment in evidence.moments if evidence.program.nodes else []:
        for items in [each for each in moment.variables.values() if type(each) is list]:
            for item in [each for each in map(written, items) if each in wrong]:
                place = {"function": evidence.exercise.name, "line": moment.place[1]}
                return Message("first_wrong_item", item=item, **place)
    return None


def leaves_here(evidence: Evidence) -> Message | None:
    """Which of several `return`s gave a wrong result."""
    found, last = compared(evidence), _last_statement(evidence)
    if (
        found
        and not found[2]
        and isinstance(last, ast.Return)
        and evidence.case is evidence.whole_case
    ):
        if evidence.program.nearest(last, ast.If):
            return evidence.program.point_at(last, "leaves_here")
    return None


def _cell(board: Any, position: tuple[int, int]) -> Any:
    x, y = position
    return board[y][x] if y < len(board) and x < len(board[y]) else None
