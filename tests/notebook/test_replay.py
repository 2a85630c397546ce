import pytest

from snake_lessons.board import parse_board
from snake_lessons.engine.tracer import MAX_LINES, record
from snake_lessons.notebook.replay import Replay
from snake_lessons.snake.grids import BOARDS
from tests.cells import EXERCISES, run_cell, solution_with
from tests.wording import says

BOARD = "# # # # #\n# 3 2 . #\n# # # # #"


def recorded(source):
    arguments = {"board": parse_board(BOARD), "direction": "right"}
    return record(run_cell(source)["move_snake"], arguments, EXERCISES, BOARDS)


def test_next_change_stops_on_each_line_that_changes_the_board():
    replay = Replay(recorded(solution_with("renumber") + solution_with("move_snake")))
    stops = []
    for _ in range(3):
        replay.buttons["Next change"].click()
        line = replay.frame.value.split("▶")[1].split("</span>")[0].split(maxsplit=1)[1]
        stops.append((line, replay._panel(replay.slider.value).marks))
    assert stops == [
        ("board[tail_y][tail_x] = EMPTY", [(1, 1)]),
        ("renumber(board)", [(2, 1)]),
        ("board[ahead_y][ahead_x] = HEAD", [(3, 1)]),
    ]
    shown = replay.frame.value
    replay.buttons["Next"].click()
    assert "returned" in replay.frame.value
    replay.buttons["Back"].click()
    assert replay.frame.value == shown


def test_a_students_own_helper_is_stepped_into():
    recording = recorded("def helper(b):\n    b[1][1] = 0\ndef move_snake(b, d):\n    helper(b)")
    places = [(code.co_name, line) for code, line in (each.place for each in recording.moments)]
    assert places == [("move_snake", 3), ("helper", 2), ("move_snake", 4)]


def test_a_replay_ends_at_an_error_or_in_an_endless_loop():
    broken = recorded("def move_snake(board, direction):\n    x = 9\n    board[x]")
    assert broken.moments[-1].variables["x"] == 9
    assert broken.fault.summary.startswith("IndexError")
    endless = recorded("def move_snake(board, direction):\n    while True:\n        x = 1")
    assert len(endless.moments) == MAX_LINES
    assert "for ever" in endless.ending


def test_a_failed_check_offers_a_replay_of_its_own_case(outputs):
    source = solution_with("move_snake", "is_blocked(board, ahead)", "False")
    run_cell(source + "check('move_snake')\nreplay('move_snake')")
    verdict, _, still = (output["text/plain"] for output in outputs)
    assert 'replay("move_snake")' in verdict
    assert still.splitlines()[0] in verdict


def test_a_replay_leaves_the_students_board_alone(outputs):
    namespace = run_cell(f"board = {parse_board(BOARD)}\nreplay(move_snake, board, 'right')")
    assert namespace["board"] == parse_board(BOARD)
    assert '`"moved"`' in outputs[-1]["text/plain"]


@pytest.mark.parametrize("name", EXERCISES)
def test_every_exercise_can_be_replayed(name, outputs):
    run_cell(solution_with(name) + f"replay({name!r})")
    assert says(outputs[-1]["text/plain"], "replay_returned")
