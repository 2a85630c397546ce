"""09_bug_hunt: eight broken games. Most are judged as the sound function that they resemble."""

import json
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from snake_lessons import reference
from snake_lessons.board import FOOD
from snake_lessons.checking.exercise import Case, Exercise
from snake_lessons.checking.judges import by_changes
from snake_lessons.exercises import SNAKE, boards, food, scenes, stripes
from snake_lessons.exercises.boards import GENERATED, arena, long_snake, random_board
from snake_lessons.exercises.input import EXERCISES as INPUT

SOUND = {exercise.name: exercise for exercise in [*food.EXERCISES, *INPUT]}


def like(sound: str, model: Callable[..., Any], *hints: str) -> Exercise:
    return replace(SOUND[sound], model=model, hints=hints)


def any_script(random: Random) -> Case:
    moves = [boards.random_direction(random) for _ in range(random.randint(1, 8))]
    return Case(GENERATED, board=random_board(random, food=True), moves=moves)


def any_ending(random: Random) -> Case:
    width, height = boards.random_size(random)
    cells, free = boards.zigzag(width, height), random.choice([0, 0, 1, 2, 9])
    board = arena(width, height, cells[free:])
    if free:
        board[1][1] = FOOD
    return Case(GENERATED, board=board)


MENDED = [
    like(
        "tick",
        reference.leaping_tick,
        "Pause just before the food, show the numbers, and press Step. How much does it grow?",
        'What has `step` already done by the time that it answers `"ate"`?',
        "`step` grows the snake by itself. The lines that give it another new head must go.",
    ),
    like(
        "tick",
        reference.cramped_tick,
        "On the shrunken board, what does the `while` loop wait for? Can it ever happen?",
        "Before the search starts, ask whether there is any free cell at all.",
        'If `free_cells(board)` has a length of 0, return `"won"`. Put that before the loop.',
    ),
    like(
        "steer",
        reference.frozen_steer,
        "The error names the key that the dictionary does not have. Which line looks it up?",
        "A key that does not steer should be skipped. `name in ways` asks whether a "
        "dictionary has it.",
        "Put `if name in ways:` before the look-up, and move the rest of the loop inside it.",
    ),
    like(
        "place_food",
        reference.careless_food,
        "The assert says that the snake got shorter. So where did the food land?",
        "Look at the question that decides which cells go into `choices`.",
        "A cell that is not a wall may still be snake. Ask whether it is EMPTY.",
    ),
    Exercise(
        reference.ghost_game,
        cases=[
            Case("No moves", board=scenes.FOOD_AHEAD, moves=[]),
            Case("A meal", board=scenes.FOOD_AHEAD, moves=["left"]),
            Case("A crash, and then a meal", board=scenes.FOOD_AHEAD, moves=["up", "left"]),
            Case(
                "A meal, and then a move",
                board=scenes.FOUR_FREE.replace(". 2", "* 2"),
                moves=["left", "down"],
            ),
            Case("A meal, and then a crash", board=scenes.FOOD_AHEAD, moves=["left", "up"]),
            Case(
                "A move, and then a meal",
                board="# # # # # #\n# * . 2 3 #\n# # # # # #",
                moves=["left"] * 2,
            ),
        ],
        generate=any_script,
        hints=[
            "In the replay, watch `result`. What happens on the line after the crash?",
            "Printing that the game is over does not make it so. The loop must end there.",
            "Add `break`, or return the score, inside the `if` that sees the crash.",
        ],
    ),
    like(
        "new_game",
        reference.boring_game,
        "Which line has anything to do with chance?",
        "In a new cell, try `random.seed(7)` and then `random.random()`. Run it a few times.",
        "The same seed gives the same numbers. Python seeds itself, so remove that line.",
    ),
    Exercise(
        reference.lumpy_grow,
        cases=stripes.MOVES,
        generate=stripes.any_move,
        judge=by_changes,
        hints=[
            "In the replay, compare `spot` with the place that the tail has just left.",
            "The new block belongs where the tail was before the move.",
            "The right lines are in the wrong order. Remember the tail's position first.",
        ],
    ),
    Exercise(
        reference.is_victory,
        cases=[
            Case("A small full board", board=scenes.FULL),
            Case("One cell is free", board=scenes.ONE_FREE),
            Case("One food is left", board=scenes.ONE_FREE.replace(".", "*")),
            Case("A full classic board", board=long_snake(free=0)),
            Case(
                "A long snake on a bigger board", board=arena(22, 20, boards.zigzag(22, 20)[:324])
            ),
        ],
        generate=any_ending,
        hints=[
            "Where does the number 324 come from? For which board is it right?",
            "Work it out from the board that you were given. You wrote a function for it in the "
            "very first lesson.",
            "Use `room_inside`, with `len(board[0])` as the width and `len(board)` as the height.",
        ],
    ),
]
_CELLS = json.loads((SNAKE.notebooks / "09_bug_hunt.ipynb").read_bytes())["cells"]
_GIVEN = {cell["id"]: "".join(cell["source"]) for cell in _CELLS}
EXERCISES = [replace(each, starter=_GIVEN[f"answer-{each.name}"]) for each in MENDED]
