"""12_own_game: walls that wrap, from the cases to the code. A person marks their own game."""

from random import Random
from typing import Any

from snake_lessons import reference
from snake_lessons.board import DIRECTIONS, EMPTY, FOOD, WALL, Position, neighbour
from snake_lessons.course.scenes import (
    FOOD_AHEAD,
    GENERATED,
    ROOM_TO_TURN,
    Case,
    arena,
    random_direction,
    random_size,
    random_snake,
    zigzag,
)
from snake_lessons.engine.exercise import Exercise, Problem, Rule, Trial
from snake_lessons.engine.judges import named, problem_in_words
from snake_lessons.engine.values import written
from snake_lessons.locale import Message, _

WIDTH, HEIGHT = 7, 5  # of the board in the lesson's picture


def landing(head: Position, direction: str, width: int, height: int) -> Position:
    x, y = neighbour(head, direction)
    return (x - 1) % (width - 2) + 1, (y - 1) % (height - 2) + 1


def cases_that_cover_the_rule(trial: Trial) -> Problem | None:
    """Judge the student's cases: each is right, and they try every wall and an ordinary move."""
    cases = trial.got.result
    if not isinstance(cases, list) or not cases:
        return _not_cases(cases)
    if problem := next(filter(None, map(_problem_with, cases)), None):
        return problem
    wrapped = [way for head, way, lands in cases if lands != neighbour(head, way)]
    if missing := [way for way in DIRECTIONS if way not in wrapped]:
        return named(Problem(Message("wall_without_a_case", direction=missing[0])))
    return named(Problem(Message("no_ordinary_case"))) if len(wrapped) == len(cases) else None


def _not_cases(got: Any) -> Problem:
    example = written([((2, 2), "up", (2, 1))])
    return problem_in_words(Message("not_a_list_of_cases"), example, got)


def _problem_with(case: Any) -> Problem | None:
    match case:
        case [tuple([int(), int()]) as head, str(direction), tuple([int(), int()]) as said]:
            pass
        case _:
            return _not_cases(case)
    if head not in zigzag(WIDTH, HEIGHT):
        return named(Problem(Message("head_not_inside", head=written(head))))
    if direction not in DIRECTIONS:
        return named(Problem(Message("unknown_direction", direction=written(direction))))
    if said == (lands := landing(head, direction, WIDTH, HEIGHT)):
        return None
    is_on_the_board = 0 <= said[0] < WIDTH and 0 <= said[1] < HEIGHT
    boards = arena(WIDTH, HEIGHT, [lands]), arena(WIDTH, HEIGHT, [said] if is_on_the_board else [])
    texts = written((head, direction, lands)), written(case)
    return named(Problem(Message("case_lands_elsewhere"), *boards, *texts))


def through(title: str, cells: list[Position], direction: str, beyond: int = EMPTY) -> Case:
    """Make a case on the lesson's board, with something where the head will land."""
    board = arena(WIDTH, HEIGHT, cells)
    if beyond != EMPTY:
        x, y = landing(cells[0], direction, WIDTH, HEIGHT)
        board[y][x] = beyond
    return Case(title, board=board, direction=direction)


def any_move(random: Random) -> Case:
    """Make a move that often goes through a wall, and often meets food."""
    width, height = random_size(random)
    cells, direction = random_snake(random, width, height), random_direction(random)
    board = arena(width, height, cells)
    for way in DIRECTIONS:
        if landing(cells[0], way, width, height) != neighbour(cells[0], way):
            direction = way
    x, y = landing(cells[0], direction, width, height)
    if board[y][x] == EMPTY:
        board[y][x] = random.choice([EMPTY, EMPTY, FOOD, WALL])
    return Case(GENERATED, board=board, direction=direction)


EXERCISES = [
    Exercise(
        reference.wrapping_cases,
        cases=[Case("Your cases")],
        judge=cases_that_cover_the_rule,
        rules=[Rule("rule_wrapping_cases", hint=2)],
    ),
    Exercise(
        reference.wrapping_step,
        cases=[
            Case("An ordinary move", board=ROOM_TO_TURN, direction="up"),
            Case("A meal", board=FOOD_AHEAD, direction="left"),
            Case("Into its own neck", board=ROOM_TO_TURN, direction="left"),
            through(_("Through the right wall"), [(5, 2), (4, 2)], "right"),
            through(_("Through the left wall"), [(1, 2), (2, 2)], "left"),
            through(_("Through the top wall"), [(2, 1), (3, 1)], "up"),
            through(_("Through the bottom wall"), [(2, 3), (3, 3)], "down"),
            through(_("Along a wall"), [(4, 1), (3, 1)], "right"),
            through(_("Along a wall"), [(1, 2), (1, 1)], "down"),
            through(_("Along a wall"), [(2, 3), (3, 3)], "left"),
            through(_("Food on the far side"), [(5, 2), (4, 2)], "right", FOOD),
            through(_("The snake on the far side"), [(2, 1), (2, 2), (2, 3), (3, 3)], "up"),
            through(_("Its tail on the far side"), [(2, 1), (2, 2), (2, 3)], "up"),
            through(_("An inner wall"), [(2, 2), (1, 2)], "right", WALL),
            through(_("An inner wall"), [(5, 2), (4, 2)], "right", WALL),
        ],
        generate=any_move,
        is_from_scratch=True,
        rules=[
            Rule("rule_wrap_crash", hint=2, result="crashed"),
            Rule("rule_wrap_meal", hint=2, result="ate"),
            Rule("rule_wrap", hint=3),
        ],
    ),
]
