"""A program written against the first release, which uses each door that it offered.

It passes on 406c707, and must pass on every later commit. Never change it to make it pass.
"""

import dataclasses
import inspect
import json

import snake_lessons
from snake_lessons import board, proof, reference
from snake_lessons.checking import judges
from snake_lessons.checking.exercise import Case, Exercise, Problem
from snake_lessons.checking.runner import judge_answer
from snake_lessons.checking.scripts import Script, by_each_line
from snake_lessons.cli import app
from snake_lessons.exercises import EXERCISES, LESSON_OF, LESSONS, QUESTIONS, boards
from snake_lessons.mistakes import assess
from snake_lessons.pilots import make_champion

NAMES = "EMPTY FOOD HEAD WALL Block Board Canvas Position bring check hint play race ready"
assert {*NAMES.split(), "replay", "show", "solution"} <= set(snake_lessons.__all__)
assert all(hasattr(snake_lessons, name) for name in snake_lessons.__all__)
assert callable(app)

# Boards, the finished functions and the champion
small = board.parse_board("# # # # # #\n# 3 2 . * #\n# . . . . #\n# # # # # #")
assert board.cells_holding(small, board.FOOD) == [(4, 1)]
assert board.snake_positions(small) == {2: (2, 1), 3: (1, 1)}
assert board.neighbour((2, 1), board.heading(small)) == (3, 1)
assert (board.DIRECTIONS["up"], board.SYMBOLS[board.WALL]) == ((0, -1), "#")
assert make_champion()(small) in board.DIRECTIONS
assert reference.Link((1, 1)).ahead is None

# The course
assert (len(LESSONS), len(EXERCISES)) == (11, 58)
assert list(EXERCISES) == [each.name for lesson in LESSONS.values() for each in lesson]
assert all(each.model is getattr(reference, name) for name, each in EXERCISES.items())
assert LESSON_OF["step"] == "04_food"
assert QUESTIONS["06_stripes"] == {"why_stripes_break": "Why the stripes break"}
assert judge_answer(EXERCISES["step"], {"step": reference.step}).status == "passed"


def next_position(position, direction):
    return board.neighbour(position, {"up": "down"}.get(direction, direction))


def grow_snake(grid, direction):
    x, y = next_position(reference.find_cell(grid, board.HEAD), direction)
    if reference.is_blocked(grid, (x, y)):
        return "crashed"
    reference.renumber(grid)
    grid[y][x] = board.HEAD
    return "ate"


verdict = assess(EXERCISES["next_position"], globals(), 3)
assert (verdict.status, verdict.mistake) == ("failed", "up_adds_to_y")
assert (verdict.expected, verdict.got) == ("(3, 1)", "(3, 3)")
assert "y grows downwards" in verdict.diagnosis
FIELDS = "exercise status message case call panels expected got fault printed mistake diagnosis"
assert list(json.loads(json.dumps(dataclasses.asdict(verdict))))[:12] == FIELDS.split()
assert assess(EXERCISES["grow_snake"], globals(), seed=0).mistake == "wrong_helper"


# Exercises of one's own
def count_food(board):
    return len(snake_lessons.board.cells_holding(board, snake_lessons.FOOD))


def twice_the_same(trial):
    if trial.answer(*trial.before.values()) != trial.expected.result:
        return Problem("The second call gave another count.")
    return judges.by_result(trial)


def status_of(exercise, answer):
    return judge_answer(exercise, {exercise.name: answer}, 1).status


def any_board(random):
    return Case(boards.GENERATED, board=boards.random_board(random, food=True))


for judge in (judges.by_result, twice_the_same):
    counting = Exercise(count_food, [Case("Two", board="* . *")], any_board, judge, ["Count."])
    assert status_of(counting, lambda rows: sum(row.count(1000) for row in rows)) == "passed"
    assert status_of(counting, lambda rows: 1) == "failed"
fault = assess(counting, {"count_food": lambda rows: rows[99]}).fault
assert fault.summary.startswith("IndexError") and fault.advice and not fault.endless
assert fault.lines[-1].number and "rows[99]" in fault.lines[-1].text
picky = dataclasses.replace(counting, review=lambda answer: Problem("No.", kind="picky"))
assert assess(picky, globals()).mistake == "picky"

for model, judge in [
    (reference.renumber, judges.by_changes),
    (reference.free_cells, judges.in_any_order),
]:
    cases = [Case("A long snake", board=boards.long_snake(free=3))]
    exercise = Exercise(model=model, cases=cases, generate=None, judge=judge, hints=[])
    assert [status_of(exercise, each) for each in (model, len)] == ["passed", "failed"]

script = Script("Its head", "Snake", "snake = Snake([(1, 1)])\nsnake.move((2, 1));\nsnake.head()")
heads = Exercise(reference.Snake, [script], None, by_each_line, [])
assert status_of(heads, reference.Snake) == "passed"
assert status_of(heads, reference.DequeSnake) == "failed"


# What a notebook calls
def length_after(foods):
    return foods + 4


def room_inside(width, height):
    return (width - 2) * (height - 2)


def foods_to_win(width, height):
    return room_inside(width, height) - 4


proof.begin()
for each in LESSONS["00_welcome"]:
    snake_lessons.check(each.name)
proof.assert_all_passed("00_welcome")
EXERCISES["count_food"] = dataclasses.replace(counting, model=count_food)
snake_lessons.hint("count_food")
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
