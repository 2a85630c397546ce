"""02_snake: the snake as numbers on the board."""

from random import Random

from snake_lessons import reference
from snake_lessons.board import EMPTY, FOOD, HEAD, WALL
from snake_lessons.course import scenes
from snake_lessons.course.scenes import (
    GENERATED,
    SNAKE_AND_FOOD,
    Case,
    any_drawing,
    arena,
    long_snake,
    random_board,
    zigzag,
)
from snake_lessons.engine.calls import Stopped
from snake_lessons.engine.exercise import Exercise, Problem, Rule, Trial
from snake_lessons.engine.judges import by_changes, named, nothing_returned, problem_in_words
from snake_lessons.engine.values import plain, written
from snake_lessons.locale import Message
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.look import rgb
from snake_lessons.snake.offscreen import RecordingCanvas, painted_cells


def a_colour_of_its_own(trial: Trial) -> Problem | None:
    """Judge a cell's colour: any will do that no other kind of cell has."""
    value, colour = trial.before["value"], trial.got.result
    if colour is None:
        return nothing_returned(Message("expected_a_colour"))
    if rgb(colour) is None:
        return named(
            problem_in_words(Message("unknown_colour"), Message("expected_a_colour"), colour)
        )
    is_body = HEAD < value < FOOD
    for other in {EMPTY, WALL, HEAD, FOOD, value if is_body else HEAD + 1} - {value}:
        try:
            other_colour = plain(trial.answer(other))
        except Stopped as stop:
            if stop.fault.error:
                continue  # the other value's own case will show that error
            raise
        if rgb(other_colour) == rgb(colour):
            return named(
                Problem(Message("same_colour", value=value, other=other, colour=written(colour)))
            )
    return None


def painted_by_cell_colour(trial: Trial) -> Problem | None:
    """Judge `draw_board`: each cell has the colour that the student's own `cell_colour` gives."""
    board, size = trial.before["board"], trial.before["size"]
    cell_colour = trial.namespace.get("cell_colour", reference.cell_colour)
    colours = trial.probe(lambda _: [[str(cell_colour(value)) for value in row] for row in board])
    expected = [list(map(Paint, row)) for row in colours]
    got = painted_cells(trial.got.after["canvas"].painted, len(board[0]), len(board), size)
    if expected != got:
        return Problem(Message("wrong_picture"), expected, got)
    return None


def any_snake(random: Random) -> Case:
    width, height = scenes.random_size(random)
    cells = scenes.random_snake(random, width, height)
    return Case(GENERATED, board=arena(width, height), cells=cells)


def any_search(random: Random) -> Case:
    value = random.choice([HEAD, FOOD, random.randint(3, 15)])
    return Case(GENERATED, board=random_board(random, food=random.random() < 0.7), value=value)


EXERCISES = [
    Exercise(
        reference.place_snake,
        cases=[
            Case("A short snake", board=arena(5, 4), cells=[(2, 1), (1, 1)]),
            Case("A snake with a bend", board=arena(6, 4), cells=[(4, 1), (3, 1), (3, 2)]),
            Case("The classic start", board=arena(20, 20), cells=[(8, 7), (8, 8), (8, 9), (8, 10)]),
            Case("A long snake on a big board", board=arena(40, 40), cells=zigzag(40, 40)[-400:]),
        ],
        generate=any_snake,
        judge=by_changes,
        rules=[Rule("rule_place_snake", hint=2)],
    ),
    Exercise(
        reference.find_cell,
        cases=[
            Case("The head", board=SNAKE_AND_FOOD, value=HEAD),
            Case("The food, in a lower row", board=SNAKE_AND_FOOD, value=FOOD),
            Case("A number that is not there", board=SNAKE_AND_FOOD, value=9),
            Case("In the first corner", board="2 3 . . .\n" + ". . . . .\n" * 4, value=HEAD),
            Case("In the last corner", board=". . . . .\n" * 4 + ". . . 3 2", value=HEAD),
            Case("The tail of a very long snake", board=long_snake(free=0), value=325),
            Case("Far away on a big board", board=scenes.big_board(), value=37),
        ],
        generate=any_search,
        rules=[Rule("rule_not_found", hint=2, result=None), Rule("rule_find_cell", hint=1)],
    ),
    Exercise(
        reference.snake_length,
        cases=[
            Case("A short snake", board="# # # # #\n# 2 3 . #\n# # # # #"),
            Case("Food is not part of the snake", board=SNAKE_AND_FOOD),
            Case("No snake at all", board=arena(6, 5)),
            Case("A snake that fills the board", board=long_snake(free=0)),
            Case("A long snake on a big board", board=scenes.big_board()),
        ],
        generate=lambda random: Case(GENERATED, board=random_board(random, random.random() < 0.5)),
        rules=[Rule("rule_snake_length", hint=2)],
    ),
    Exercise(
        reference.cell_colour,
        cases=[
            Case("An empty cell", value=EMPTY),
            Case("A wall", value=WALL),
            Case("The head", value=HEAD),
            Case("The cell behind the head", value=HEAD + 1),
            Case("The highest body number", value=FOOD - 1),
            Case("Food", value=FOOD),
        ],
        generate=lambda random: Case("Part of the body", value=random.randint(4, 325)),
        judge=a_colour_of_its_own,
        rules=[
            Rule("rule_own_colours", hint=2, value=[EMPTY, WALL, HEAD, FOOD]),
            Rule("rule_body_colour", hint=2),
        ],
    ),
    Exercise(
        reference.draw_board,
        cases=[
            Case("A snake and its food", canvas=RecordingCanvas, board=SNAKE_AND_FOOD, size=30),
            Case("The classic board", canvas=RecordingCanvas, board=long_snake(free=300), size=20),
        ],
        generate=lambda random: any_drawing(random, board=random_board(random, food=True)),
        judge=painted_by_cell_colour,
        rules=[Rule("rule_draw_board", hint=2)],
    ),
]
