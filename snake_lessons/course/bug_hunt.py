"""09_bug_hunt: eight broken games. Most are judged as the sound function that they resemble."""

from dataclasses import replace
from random import Random

from snake_lessons import reference
from snake_lessons.board import FOOD
from snake_lessons.course import food, scenes, stripes
from snake_lessons.course.input import EXERCISES as INPUT
from snake_lessons.course.scenes import GENERATED, Case, arena, long_snake, random_board
from snake_lessons.engine.exercise import Exercise, Rule
from snake_lessons.engine.judges import by_changes

# The earlier exercises, by name. A bug hunt takes over one's cases and judge.
SOUND = {exercise.name: exercise for exercise in [*food.EXERCISES, *INPUT]}


def any_script(random: Random) -> Case:
    moves = [scenes.random_direction(random) for _ in range(random.randint(1, 8))]
    return Case(GENERATED, board=random_board(random, food=True), moves=moves)


def any_ending(random: Random) -> Case:
    width, height = scenes.random_size(random)
    cells = scenes.zigzag(width, height)
    free = random.choice([0, 0, 1, 2, 9])  # a full board is the likeliest
    board = arena(width, height, cells[free:])
    if free:
        board[1][1] = FOOD
    return Case(GENERATED, board=board)


EXERCISES = [
    replace(SOUND["tick"], model=reference.leaping_tick),
    replace(SOUND["tick"], model=reference.cramped_tick),
    replace(SOUND["steer"], model=reference.frozen_steer),
    replace(SOUND["place_food"], model=reference.careless_food),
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
        rules=[Rule("rule_ghost_game", hint=2)],
    ),
    replace(SOUND["new_game"], model=reference.boring_game),
    Exercise(
        reference.lumpy_grow,
        cases=stripes.MOVES,
        generate=stripes.any_move,
        judge=by_changes,
        rules=[Rule("rule_lumpy_grow", hint=2)],
    ),
    Exercise(
        reference.is_victory,
        cases=[
            Case("A small full board", board=scenes.FULL),
            Case("One cell is free", board=scenes.ONE_FREE),
            Case("One food is left", board=scenes.ONE_FREE.replace(".", "*")),
            Case("A full classic board", board=long_snake(free=0)),
            Case(
                "A long snake on a bigger board", board=arena(22, 20, scenes.zigzag(22, 20)[:324])
            ),
        ],
        generate=any_ending,
        rules=[Rule("rule_is_victory", hint=2)],
    ),
]
