"""04_food: placing food, growing, and merging two functions into one."""

import ast
import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from types import CodeType, FrameType
from typing import Any

from snake_lessons import board as cell_values
from snake_lessons import reference
from snake_lessons.board import EMPTY, FOOD, HEAD, cells_holding, neighbour, parse_board
from snake_lessons.course import scenes
from snake_lessons.course.scenes import GENERATED, Case, long_snake, random_board, random_move
from snake_lessons.engine.exercise import Call, Exercise, Judge, Problem, Rule, Trial
from snake_lessons.engine.faults import line_of
from snake_lessons.engine.judges import by_result, in_any_order
from snake_lessons.engine.source import is_students, syntax_tree
from snake_lessons.engine.tracer import Place, following_lines
from snake_lessons.engine.values import plain, same, written
from snake_lessons.locale import Joined, Message

MOST_DRAWS = 1000  # calls that place food: enough to reach even cells that an answer seldom picks
FEW_CELLS = 6  # with no more free cells than this, the food must be seen on each of them
SMALL_BOARD_DRAWS, FEWEST_DRAWS = 20, 2  # the further calls that are judged in any case
LINES_IN_A_COPY = 2  # this many repeated lines make a second copy of the code
PAIRS_SHOWN = 3


def with_their_food(trial: Trial) -> Trial:
    """Change a trial so that food is expected where the answer put it, if that cell is free."""
    expected, got = plain(trial.expected.after["board"]), trial.got.after["board"]
    for x, y in cells_holding(expected, FOOD):
        expected[y][x] = EMPTY
    free = cells_holding(expected, EMPTY)
    placed = cells_holding(got, FOOD) if all(isinstance(row, list) for row in got) else []
    if free:
        x, y = next((cell for cell in placed if cell in free), free[0])
        expected[y][x] = FOOD
    after = trial.expected.after | {"board": expected}
    return replace(trial, expected=Call(trial.expected.result, after))


def food_on_a_free_cell(trial: Trial) -> Problem | None:
    """Judge one call that places food and returns its position."""
    trial = with_their_food(trial)
    places = cells_holding(trial.expected.after["board"], FOOD)
    problem = by_result(
        replace(trial, expected=Call(places[0] if places else None, trial.expected.after))
    )
    if problem and places and not same(trial.expected.after, trial.got.after):
        wanted = problem.expected_text and Message("expected_its_position")
        return replace(problem, message=Message("wrong_food"), expected_text=wanted)
    return problem


def food_anywhere_free(judge_one: Judge, trial: Trial) -> Problem | None:
    """Judge many calls, and where few cells are free, see that the food reaches them all."""
    board = plain(trial.expected.after["board"])
    for x, y in cells_holding(board, FOOD):
        board[y][x] = EMPTY
    free = cells_holding(board, EMPTY)
    is_small = len(free) <= FEW_CELLS
    never = set(free) if is_small else set()  # the cells that the food has yet to reach
    for draw in range(MOST_DRAWS):
        if problem := judge_one(trial):
            return problem
        never.difference_update(cells_holding(trial.got.after["board"], FOOD))
        if not never and draw >= (SMALL_BOARD_DRAWS if is_small else FEWEST_DRAWS):
            return None
        trial = trial.again()
    expected, got = plain(board), plain(board)
    for x, y in free:
        expected[y][x] = FOOD
        got[y][x] = EMPTY if (x, y) in never else FOOD
    message = Message("food_never_there", draws=MOST_DRAWS, cells=written(sorted(never)))
    return Problem(message, expected, got, kind="misplaced_food")


def really_merged(step: Callable[..., Any]) -> Problem | None:
    """Refuse a `step` that holds one copy of the code for eating, and another for moving."""
    eating, renumbers_eating = _lines_of_a_step(step, scenes.FOOD_AHEAD)
    moving, renumbers_moving = _lines_of_a_step(step, scenes.FOOD_BEHIND)
    pairs = _repeated_lines(eating, moving)
    if len(pairs) < LINES_IN_A_COPY:
        # One repeated line is no second copy, unless each path renumbers the snake its own way.
        if not renumbers_eating or not renumbers_moving or renumbers_eating == renumbers_moving:
            return None
        pairs = [(renumbers_eating, renumbers_moving)]
    described = (Joined(*map(_describe, pair), between="\n") for pair in pairs[:PAIRS_SHOWN])
    lines = Joined(*described, between="\n\n")
    return Problem(Message("two_copies", lines=lines), kind="two_copies")


def _lines_of_a_step(step: Callable[..., Any], picture: str) -> tuple[list[Place], Place | None]:
    """The lines that one step to the left runs, and the line that renumbers the old head."""
    grid = parse_board(picture)
    [(x, y)] = cells_holding(grid, HEAD)
    places: dict[Place, None] = {}  # a set that keeps its order
    renumbering: list[Place] = []

    def note(place: Place, frame: FrameType) -> None:
        places[place] = None
        if not renumbering and grid[y][x : x + 1] == [HEAD + 1]:
            renumbering.append(place)

    with following_lines(note, _does_the_work):
        step(grid, "left")
    return list(places), next(iter(renumbering), None)


def _does_the_work(code: CodeType) -> bool:
    """Is it code to follow? The student's and the solutions' is. `show` and libraries are not."""
    return is_students(code) or code.co_filename == reference.__file__


def _describe(place: Place) -> str:
    line = line_of(*place)
    is_in_a_cell = is_students(place[0]) and not line.file
    kind = "numbered_line" if is_in_a_cell else "earlier_line"
    return Message(kind, function=line.function, line=line.number, code=line.text)


def _repeated_lines(eating: list[Place], moving: list[Place]) -> list[tuple[Place, Place]]:
    """Pair lines that only eating runs with lines that only moving runs, where they look alike."""
    unpaired = {place: _shape(place) for place in moving if place not in eating}
    pairs = []
    for place in eating:
        if place not in moving and (shape := _shape(place)):
            alike = [other for other in unpaired if unpaired[other] == shape]
            if alike:
                del unpaired[alike[0]]
                pairs.append((place, alike[0]))
    return pairs


def _shape(place: Place) -> str | None:
    """Blank out a line's variables: `grid[y][x] = HEAD` is `_[_][_] = 2`. None if trivial."""
    code, number = place
    statements = (
        node
        for node in ast.walk(syntax_tree(code.co_filename))
        if isinstance(node, ast.stmt) and node.lineno == number
    )
    part: ast.AST
    match next(statements, None):
        case ast.If(test=header) | ast.While(test=header) | ast.For(iter=header):
            part = header
        case ast.Assign(targets=[ast.Name()], value=ast.Constant() | ast.Name()):
            return None
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return None
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() as statement:
            part = statement
        case _:
            return None
    part = copy.deepcopy(part)
    called = [node.func for node in ast.walk(part) if isinstance(node, ast.Call)]
    for node in ast.walk(part):
        if isinstance(node, ast.Name) and node not in called:
            node.id = str(getattr(cell_values, node.id, "_")) if node.id.isupper() else "_"
    return ast.unparse(part)


def any_meal(random: Random) -> Case:
    """Make a move into food or into a crash, since `grow_snake` has no other use."""
    while True:
        case = Case(GENERATED, **random_move(random, chance_of_food_ahead=1))
        board = case.arguments["board"]
        x, y = neighbour(cells_holding(board, HEAD)[0], case.arguments["direction"])
        if board[y][x] != EMPTY:
            return case


FOOD_BOARDS = [
    Case("Four free cells", board=scenes.FOUR_FREE),
    Case("One free cell", board=scenes.ONE_FREE),
    Case("A full board", board=scenes.FULL),
    Case("A tall board", board="# # # #\n# . . #\n# . . #\n# 2 3 #\n# . . #\n# # # #"),
    Case("A full classic board", board=long_snake(free=0)),
]

EXERCISES = [
    Exercise(
        reference.free_cells,
        cases=[Case("A cell with food is not free", board=scenes.FOOD_AHEAD), *FOOD_BOARDS],
        generate=lambda random: Case(GENERATED, board=random_board(random, food=True)),
        judge=in_any_order,
        rules=[Rule("rule_no_free_cells", hint=2, result=[[]]), Rule("rule_free_cells", hint=2)],
    ),
    Exercise(
        reference.place_food,
        cases=[*FOOD_BOARDS, Case("One free cell on a classic board", board=long_snake(free=1))],
        generate=lambda random: Case(GENERATED, board=random_board(random)),
        judge=partial(food_anywhere_free, food_on_a_free_cell),
        rules=[Rule("rule_full_board", hint=2, result=None), Rule("rule_place_food", hint=2)],
    ),
    Exercise(
        reference.grow_snake,
        cases=[*scenes.MEALS, *scenes.CRASHES],
        generate=any_meal,
        rules=[scenes.CRASH_RULE, scenes.MEAL_RULE],
    ),
    Exercise(
        reference.step,
        cases=[
            Case(
                "Food somewhere else stays where it is", board=scenes.FOOD_BEHIND, direction="left"
            ),
            *scenes.MEALS,
            *scenes.CRASHES,
            Case("A very long snake moves", board=long_snake(free=2), direction="left"),
        ],
        generate=lambda random: Case(GENERATED, **random_move(random, chance_of_food_ahead=0.5)),
        review=really_merged,
        rules=[scenes.CRASH_RULE, scenes.MEAL_RULE, scenes.MOVE_RULE],
    ),
]
