"""A program that uses what the students' and teachers' pages show, in either release.

It must pass on every commit. A break needs its upgrade step in CHANGELOG.md.
"""

import inspect

import snake_lessons
from snake_lessons import author, board, proof, reference
from snake_lessons.pilots import make_champion

NAMES = "EMPTY FOOD HEAD WALL Block Board Canvas Position bring check hint play race ready"
assert {*NAMES.split(), "replay", "show", "solution"} <= set(snake_lessons.__all__)
assert all(hasattr(snake_lessons, name) for name in snake_lessons.__all__)
FOR_TEACHERS = "Case Problem Trial by_changes by_result exercise in_any_order"
assert all(hasattr(author, name) for name in FOR_TEACHERS.split())

# Boards, the finished functions and the champion
small = board.parse_board("# # # # # #\n# 3 2 . * #\n# . . . . #\n# # # # # #")
assert board.cells_holding(small, board.FOOD) == [(4, 1)]
assert board.snake_positions(small) == {2: (2, 1), 3: (1, 1)}
assert board.neighbour((2, 1), board.heading(small)) == (3, 1)
assert (board.DIRECTIONS["up"], board.SYMBOLS[board.WALL]) == ((0, -1), "#")
assert make_champion()(small) in board.DIRECTIONS
assert reference.Link((1, 1)).ahead is None


# What a notebook calls
def length_after(foods):
    return foods + 4


def room_inside(width, height):
    return (width - 2) * (height - 2)


def foods_to_win(width, height):
    return room_inside(width, height) - 4


proof.begin()
for name in ("length_after", "room_inside", "foods_to_win"):
    snake_lessons.check(name)
proof.assert_all_passed("00_welcome")
snake_lessons.hint("step")
snake_lessons.check()
snake_lessons.check(exercise=length_after)
snake_lessons.solution(exercise="step")
assert snake_lessons.ready("length_after", room_inside)
assert snake_lessons.bring("foods_to_win")(6, 5) == 8
assert snake_lessons.bring(exercise="tick") is reference.tick
canvas = snake_lessons.Canvas(width=60, height=40)
assert isinstance(canvas, snake_lessons.Canvas)
reference.draw_board(canvas, small, 10)
snake_lessons.show(canvas)
snake_lessons.show(small, small, numbers=False)
snake_lessons.replay(reference.step, small, "right")
snake_lessons.race(reference.greedy_pilot, games=1, seed=2)
snake_lessons.play()
snake_lessons.play(reference.new_game, reference.steer, reference.tick, delay=200, score=None)
PLAY = "new_game steer tick delay colours numbers score worth screen control changed wipe"
assert list(inspect.signature(snake_lessons.play).parameters)[:12] == PLAY.split()
print("The program reached its end.")
