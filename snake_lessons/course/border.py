"""01_border: the board, its wall, and two ways to look at it."""

from random import Random
from typing import Any

from snake_lessons import reference
from snake_lessons.board import EMPTY, WALL, Board
from snake_lessons.course.scenes import GENERATED, Case, any_drawing, any_size, arena, random_size
from snake_lessons.engine.exercise import Exercise, Problem, Rule, Trial
from snake_lessons.engine.judges import by_changes, by_result, difference, named
from snake_lessons.engine.pictures import Grid
from snake_lessons.engine.values import plain, same
from snake_lessons.locale import Message
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.offscreen import RecordingCanvas, painted_cells


def a_new_board_with_its_own_rows(trial: Trial) -> Problem | None:
    """Judge `make_board`: the right cells, no row used twice, and a new board from each call."""
    if problem := by_result(trial):
        return problem
    clean = trial.expected.result

    def build_walls(make_board: Any) -> tuple[int, Board, Board] | None:
        """Put a wall in each row in turn, and stop if it shows up in another row too."""
        board = make_board(*trial.before.values())
        expected = plain(board)
        for y in range(min(len(clean), len(board))):
            expected[y][0] = board[y][0] = WALL
            if expected != board:
                return y, expected, board
        return None

    if shared := trial.probe(build_walls):
        y, expected, got = shared
        return difference(trial, Message("rows_change_together", y=y), expected, got)
    if not same(clean, second := trial.again().got.result):
        return named(difference(trial, Message("board_not_fresh"), clean, second))
    return None


def the_same_text(trial: Trial) -> Problem | None:
    """Judge `board_to_text`. A newline at the very end is allowed."""
    expected, got = trial.expected.result, trial.got.result
    if not isinstance(got, str) or not same(trial.before, trial.got.after):
        return by_result(trial)
    if got.removesuffix("\n") == expected.removesuffix("\n"):
        return None
    return Problem(Message("wrong_text"), expected_text=expected, got_text=got)


def only_walls_painted(trial: Trial) -> Problem | None:
    """Judge `draw_walls`: the same squares as the model's, in any colour."""
    board, size = trial.before["board"], trial.before["size"]

    def in_gray(canvas: RecordingCanvas) -> Grid:
        cells = painted_cells(canvas.painted, len(board[0]), len(board), size)
        return [[Paint("gray", cell.label) if cell else None for cell in row] for row in cells]

    expected, got = in_gray(trial.expected.after["canvas"]), in_gray(trial.got.after["canvas"])
    if expected != got:
        return Problem(Message("wrong_squares"), expected, got)
    return None


def empty_board(random: Random) -> Board:
    width, height = random_size(random)
    return [[EMPTY] * width for _ in range(height)]


def scattered_walls(random: Random) -> Board:
    return [[random.choice([EMPTY, WALL]) for _ in row] for row in empty_board(random)]


WALL_INSIDE = """
    # # # # #
    # . . # #
    # . . . #
    # # # # #"""

EXERCISES = [
    Exercise(
        reference.make_board,
        cases=[
            Case("Wider than it is tall", width=3, height=2),
            Case("Taller than it is wide", width=2, height=4),
            Case("A single row", width=5, height=1),
            Case("A single column", width=1, height=5),
            Case("The classic board", width=20, height=20),
            Case("A big board", width=40, height=40),
        ],
        generate=any_size,
        judge=a_new_board_with_its_own_rows,
        rules=[Rule("rule_make_board", hint=2)],
    ),
    Exercise(
        reference.add_border,
        cases=[
            Case(
                "Wider than it is tall",
                board="""
                    . . . .
                    . . . .
                    . . . .""",
            ),
            Case("Taller than it is wide", board=[[EMPTY] * 3 for _ in range(5)]),
            Case(
                "What is inside stays as it is",
                board="""
                    . . . . .
                    . . # . .
                    . . . . .
                    . . . . .""",
            ),
            Case("The classic board", board=[[EMPTY] * 20 for _ in range(20)]),
            Case("A big board", board=[[EMPTY] * 40 for _ in range(40)]),
        ],
        generate=lambda random: Case(GENERATED, board=empty_board(random)),
        judge=by_changes,
        rules=[Rule("rule_add_border", hint=2)],
    ),
    Exercise(
        reference.board_to_text,
        cases=[
            Case("One free cell in a row of walls", board=arena(3, 3)),
            Case("A wall inside the border", board=WALL_INSIDE),
            Case("The classic board", board=arena(20, 20)),
        ],
        generate=lambda random: Case(GENERATED, board=scattered_walls(random)),
        judge=the_same_text,
        rules=[Rule("rule_board_to_text", hint=2)],
    ),
    Exercise(
        reference.draw_walls,
        cases=[
            Case("A small arena", canvas=RecordingCanvas, board=arena(4, 3), size=20),
            Case(
                "A wall inside, and bigger cells",
                canvas=RecordingCanvas,
                board=WALL_INSIDE,
                size=50,
            ),
            Case("The classic board", canvas=RecordingCanvas, board=arena(20, 20), size=20),
        ],
        generate=lambda random: any_drawing(random, board=scattered_walls(random)),
        judge=only_walls_painted,
        rules=[Rule("rule_draw_walls", hint=2)],
    ),
]
