"""Mistakes about x, y and the edges of the board."""

from functools import partial, wraps
from typing import Any

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Board, Position, cells_holding
from snake_lessons.checking.exercise import Case
from snake_lessons.checking.seam import guarded
from snake_lessons.game.grids import Paint, differing_cells, is_grid
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.experiments.bench import BACKSTOP

FEWEST_CELLS = 6
_NAMES = {EMPTY: "empty", HEAD: "head", FOOD: "food"}


def up_adds_to_y(evidence: Evidence) -> Message | None:
    names = list(evidence.case.arguments)
    if evidence.failure.fault or evidence.case.arguments.get("direction") not in ("up", "down"):
        return None
    vertical = [c for c in evidence.cases if c.arguments["direction"] in ("up", "down")]
    for mix_up in ({"up": "down", "down": "up"}, {"up": "down"}):

        @wraps(evidence.exercise.model)
        def upside_down(*values: Any, mix_up: dict[str, str] = mix_up) -> Any:
            arguments = dict(zip(names, values, strict=True))
            arguments["direction"] = mix_up.get(arguments["direction"], arguments["direction"])
            return evidence.exercise.model(**arguments)

        if evidence.passes([evidence.whole_case, *vertical], model=upside_down):
            return Message("up_adds_to_y")
    return None


def _squared(case: Case) -> Case:
    """The same case, with its board padded out to a square."""
    board = case.arguments["board"]
    side = max(len(board), len(board[0]))
    filler = WALL if board[0][0] == WALL else EMPTY
    rows: list[list[int]] = [*board, *[[]] * (side - len(board))]
    square = [row + [filler] * (side - len(row)) for row in rows]
    return Case(case.title, **case.arguments | {"board": square})


def _passes_on_squares(evidence: Evidence) -> bool:
    exercise, case = evidence.exercise, evidence.whole_case
    # Padding can change the question, as when it matters which row is the last.
    results = [exercise.expect(each).result for each in (case, _squared(case))]
    is_the_same_question = not isinstance(results[0], str | bool) or results[0] == results[1]
    return is_the_same_question and evidence.passes(map(_squared, [case, *evidence.cases]))


def square_boards_only(evidence: Evidence) -> Message | None:
    if is_grid(evidence.case.arguments.get("board")) and _passes_on_squares(evidence):
        return Message("square_boards_only")
    return None


def _edge_overrun(evidence: Evidence) -> str | None:
    """The edge past which the answer reads or writes by exactly one, on a square board."""
    if "board" not in evidence.case.arguments or evidence.fault_kind != "index_out_of_range":
        return None
    overruns: list[str] = []

    class Watched(list[Any]):
        def _note(self, index: Any) -> None:
            if index == len(self):
                overruns.append("bottom" if self is board else "right")

        def __getitem__(self, index: Any) -> Any:
            self._note(index)
            return super().__getitem__(index)

        def __setitem__(self, index: Any, value: Any) -> None:
            self._note(index)
            super().__setitem__(index, value)

    for _ in range(20):  # an answer that guesses at random may need a few tries
        arguments = _squared(evidence.case).fresh_arguments()
        board = arguments["board"] = Watched(map(Watched, arguments["board"]))
        fault = guarded(partial(evidence.answer, *arguments.values()), BACKSTOP).fault
        if overruns or (fault and fault.endless):
            break
    return overruns[0] if overruns else None


def _edge_of_the_difference(evidence: Evidence) -> str | None:
    problem, trial = evidence.failure.problem, evidence.failure.trial
    grid = problem.expected_grid or evidence.case.arguments.get("board")
    if not grid or not trial:
        return None
    cells = differing_cells(grid, problem.got_grid) if problem.got_grid else []
    if not cells and isinstance(trial.expected.result, tuple):
        cells = [trial.expected.result]
    last_x, last_y = len(grid[0]) - 1, len(grid) - 1
    distances = {
        "bottom": [last_y - y for _, y in cells],
        "right": [last_x - x for x, _ in cells],
        "top": [y for _, y in cells],
        "left": [x for x, _ in cells],
    }
    near = [edge for edge, each in distances.items() if each and min(each) <= 0 and max(each) <= 1]
    return min(near, key=lambda edge: max(distances[edge]), default=None)


def _wrong_cells(evidence: Evidence) -> list[tuple[Board, Position]]:
    """From every failing case, with the board that it was given. Empty if one has no picture."""
    found = []
    for case, failure in evidence.outcomes.items():
        if failure:
            board = case.arguments.get("board")
            expected, got = failure.problem.expected_grid, failure.problem.got_grid
            if not board or not expected or not got or list(map(len, got)) != list(map(len, board)):
                return []
            found += [(board, position) for position in differing_cells(expected, got)]
    return found


def wrong_on_an_edge(evidence: Evidence) -> Message | None:
    """All the cells that are wrong lie on one edge."""
    cells = _wrong_cells(evidence)
    if len(cells) < FEWEST_CELLS:
        return None
    edges = {
        "top": {y for _, (_, y) in cells},
        "left": {x for _, (x, _) in cells},
        "bottom": {len(board) - 1 - y for board, (_, y) in cells},
        "right": {len(board[0]) - 1 - x for board, (x, _) in cells},
    }
    for edge, distances in edges.items():
        if distances == {0}:
            return Message("wrong_on_an_edge", edge=Message(edge))
    return None


def never_painted(evidence: Evidence) -> Message | None:
    """The cells of one kind stay blank, while others are painted."""
    problem, board = evidence.failure.problem, evidence.case.arguments.get("board")
    expected, got = problem.expected_grid, problem.got_grid
    if "canvas" not in evidence.case.arguments or not board or not expected or not got:
        return None
    walls = [got[y][x] for x, y in cells_holding(board, WALL)]
    for value, name in _NAMES.items():
        cells = [
            got[y][x] for x, y in cells_holding(board, value) if isinstance(expected[y][x], Paint)
        ]
        if walls and all(walls) and cells and not any(cells):
            return Message("never_painted", cells=Message(f"cells_{name}"))
    return None


def off_the_board(evidence: Evidence) -> Message | None:
    """One step too far goes too far on every board, unlike a size that is written out."""
    edge = _edge_overrun(evidence)
    if evidence.failure.fault and edge and all(f.fault for f in evidence.outcomes.values() if f):
        line = evidence.failure.fault.lines[-1]
        place = {"function": line.function, "line": line.number}
        return Message("off_the_board", edge=Message(edge), **place)
    return None


def edge_of_the_failure(evidence: Evidence) -> str | None:
    return _edge_overrun(evidence) or _edge_of_the_difference(evidence)
