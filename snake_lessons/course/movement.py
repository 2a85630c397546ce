"""03_movement: look ahead, move the numbers, and do it again."""

import inspect
from functools import cache
from itertools import groupby
from random import Random

from snake_lessons import reference
from snake_lessons.board import DIRECTIONS, neighbour
from snake_lessons.course import scenes
from snake_lessons.course.scenes import (
    CRASHES,
    CURLED_UP,
    GENERATED,
    ROOM_TO_TURN,
    SNAKE_AND_FOOD,
    Case,
    arena,
    long_snake,
    random_board,
)
from snake_lessons.engine.exercise import Exercise, Problem, Rule, Trial
from snake_lessons.engine.judges import by_changes, by_result, named
from snake_lessons.engine.pictures import Grid
from snake_lessons.engine.values import plain
from snake_lessons.locale import Message, _
from snake_lessons.snake.offscreen import SHORTEST_WAIT, Frame, RecordingCanvas, painted_cells


def every_move_is_shown(trial: Trial) -> Problem | None:
    """Judge `crawl`: the canvas must show the board after each move, long enough to be seen."""
    if problem := by_result(trial):
        return problem
    canvas, model_canvas = trial.got.after["canvas"], trial.expected.after["canvas"]
    if (canvas.frames, canvas.painted) == (model_canvas.frames, model_canvas.painted):
        return None  # the usual right answer
    board, size = trial.before["board"], trial.before["size"]
    wanted = _frames_wanted(trial)
    moves = len(wanted) - 1

    def picture(frame: Frame) -> Grid:
        return painted_cells(frame, len(board[0]), len(board), size)

    wanted_pictures = cache(lambda: list(map(picture, wanted)))  # slow, and seldom needed

    def move_shown(frame: Frame) -> int | Grid:
        """Say after which move the board looks like this. If it never does, give the picture."""
        on_top = frame[-len(wanted[0]) :]  # a whole board covers what was not cleared
        if on_top in wanted:
            return wanted.index(on_top)
        got = picture(frame)
        return wanted_pictures().index(got) if got in wanted_pictures() else got

    # The start may be shown or not, a picture may be shown twice, and the last needs no wait.
    drawn = [move_shown(frame) for frame in [*canvas.frames, canvas.painted] if frame]
    shown = [move for move, _ in groupby(drawn) if move != 0]
    if moves > 1 and not canvas.frames:
        return named(Problem(Message("too_fast_to_see")))
    if len(shown) != moves:
        return Problem(Message("wrong_number_of_pictures", moves=moves, pictures=len(shown)))
    for number, move in enumerate(shown, 1):
        if move != number:
            got = picture(wanted[move]) if isinstance(move, int) else move
            message = Message("wrong_picture_after_a_move", number=number)
            return Problem(message, picture(wanted[number]), got)
    return None


def _frames_wanted(trial: Trial) -> list[Frame]:
    """Draw the board at the start and after each move, with the student's own `draw_board`."""
    board, canvas = plain(trial.before["board"]), RecordingCanvas()
    draw_board = inspect.unwrap(trial.namespace.get("draw_board", reference.draw_board))

    def draw(_: object) -> None:
        draw_board(canvas, board, trial.before["size"])
        canvas.sleep(SHORTEST_WAIT)
        canvas.clear()

    trial.probe(draw)  # that is, within the limits
    if draw_board is reference.draw_board:
        return [*canvas.frames, *trial.expected.after["canvas"].frames]
    while reference.move_snake(board, trial.before["direction"]) == "moved":
        trial.probe(draw)
    return canvas.frames


def any_cell(random: Random) -> Case:
    board = random_board(random, food=True)
    position = random.randrange(len(board[0])), random.randrange(len(board))
    return Case(GENERATED, board=board, position=position)


def any_crawl(random: Random) -> Case:
    width, height = random.sample(range(5, 9), 2)  # small, since every move draws every cell
    board = arena(width, height, scenes.random_snake(random, width, height))
    size = random.randint(10, 40)
    direction = scenes.random_direction(random)
    return Case(GENERATED, canvas=RecordingCanvas, board=board, direction=direction, size=size)


EXERCISES = [
    Exercise(
        reference.next_position,
        cases=[
            *(
                Case(Message("case_one_cell", way=way), position=(3, 2), direction=way)
                for way in DIRECTIONS
            ),
            *(
                Case("Far out on a big board", position=(38, 38), direction=way)
                for way in DIRECTIONS
            ),
        ],
        twins=[neighbour],  # the kit's function for the same job, which an answer may not call
        generate=lambda random: Case(
            GENERATED,
            position=(random.randint(3, 18), random.randint(3, 18)),
            direction=scenes.random_direction(random),
        ),
        rules=[
            Rule("rule_up_and_down", hint=2, direction=["up", "down"]),
            Rule("rule_left_and_right", hint=2),
        ],
    ),
    Exercise(
        reference.is_blocked,
        cases=[
            Case("An empty cell", board=SNAKE_AND_FOOD, position=(2, 1)),
            Case("A wall", board=SNAKE_AND_FOOD, position=(5, 1)),
            Case("The head", board=SNAKE_AND_FOOD, position=(4, 1)),
            Case("The body", board=SNAKE_AND_FOOD, position=(3, 1)),
            Case("The tail", board=SNAKE_AND_FOOD, position=(3, 2)),
            Case("Food does not block", board=SNAKE_AND_FOOD, position=(1, 2)),
            Case("The tail of a very long snake", board=long_snake(free=3), position=(1, 1)),
        ],
        generate=any_cell,
        rules=[Rule("rule_blocked", hint=2, result=True), Rule("rule_not_blocked", hint=2)],
    ),
    Exercise(
        reference.renumber,
        cases=[
            Case("A short snake", board="# # # # #\n# 2 3 . #\n# # # # #"),
            Case("Walls and food keep their numbers", board=SNAKE_AND_FOOD),
            Case("A very long snake", board=long_snake(free=3, food=True)),
        ],
        generate=lambda random: Case(GENERATED, board=random_board(random, food=True)),
        judge=by_changes,
        rules=[Rule("rule_renumber", hint=2)],
    ),
    Exercise(
        reference.move_snake,
        cases=[
            Case("One move", board="# # # # #\n# 3 2 . #\n# # # # #", direction="right"),
            Case("Straight on", board=ROOM_TO_TURN, direction="right"),
            Case("A turn upwards", board=ROOM_TO_TURN, direction="up"),
            Case("A turn downwards", board=ROOM_TO_TURN, direction="down"),
            Case("A turn to the left", board=CURLED_UP, direction="left"),
            *CRASHES,
            Case("A very long snake", board=long_snake(free=1), direction="left"),
        ],
        generate=lambda random: Case(
            GENERATED, board=random_board(random), direction=scenes.random_direction(random)
        ),
        rules=[scenes.CRASH_RULE, scenes.MOVE_RULE],
    ),
    Exercise(
        reference.crawl,
        cases=[
            Case(title, canvas=RecordingCanvas, board=board, direction=direction, size=20)
            for title, board, direction in [
                (_("Three moves to the wall"), arena(7, 3, [(2, 1), (1, 1)]), "right"),
                (_("Already at the wall"), CURLED_UP, "up"),
                (_("A long way"), arena(5, 30, [(2, 26), (2, 27), (2, 28)]), "up"),
            ]
        ],
        generate=any_crawl,
        judge=every_move_is_shown,
        rules=[
            Rule("rule_moves_counted", hint=2, problem=["wrong_result", "returned_none"]),
            Rule("rule_crawl", hint=3),
        ],
    ),
]
