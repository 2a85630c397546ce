import pytest

from snake_lessons import reference
from snake_lessons.board import FOOD, HEAD, cells_holding, parse_board
from snake_lessons.course.scenes import zigzag
from snake_lessons.snake.game import Game, Rules
from tests.cells import run_cell


def game_with(source):
    namespace = run_cell(source)
    return Game(Rules(namespace["new_game"], namespace["steer"], namespace["tick"]))


def test_a_key_takes_effect_on_the_next_tick():
    game = game_with("")
    game.keys.append("d")
    game.advance()
    assert reference.find_cell(game.board, 2) == (9, 7)
    assert not game.keys


def test_a_game_starts_the_way_its_snake_faces_and_can_be_won():
    board = parse_board("# # # # # #\n# 3 2 * . #\n# # # # # #")
    game = Game(Rules(lambda: board, reference.steer, reference.tick, reference.add_score))
    game.advance()
    assert (game.now.result, game.now.score, game.over) == ("ate", 10, False)
    game.advance()
    assert (game.now.result, game.now.score, game.over) == ("won", 20, True)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def steer(a, b): return ['up']", 'steer returned ["up"]'),
        ("def tick(b, d): step(b, d)", "tick returned None"),
        ("def tick(b, d): b[1][2] = float('nan'); return 'moved'", "board[1][2] holds nan"),
        ("def tick(b, d): b[1].pop(); return 'moved'", "no board to draw"),
        ("def tick(b, d): step(b, d); 1 / 0", "ZeroDivisionError"),
        ("def tick(b, d):\n while True: step(b, d)", "still running"),
    ],
)
def test_a_fault_is_explained_and_the_board_is_kept(source, words, low_limits):
    game = game_with(source)
    before = [row[:] for row in game.board]
    game.advance()
    assert words in game.fault.summary
    assert game.board == before


def test_a_new_game_that_returns_nothing_is_explained():
    assert "After new_game" in game_with("def new_game(): make_board(9, 9)").fault.summary


def test_each_food_has_its_own_worth_and_the_speed_follows_the_length():
    worths = iter([7, 3])
    board = parse_board("# # # # # #\n# . * 2 3 #\n# # # # # #")
    extras = {"worth": lambda: next(worths), "delay": lambda length: length * 100}
    game = Game(
        Rules(lambda: board, reference.steer, reference.tick, reference.add_score, **extras)
    )
    seen = [(game.now.score, game.now.delay)]
    for _ in range(2):
        game.advance()
        seen.append((game.now.score, game.now.delay))
    assert seen == [(0, 200), (7, 300), (10, 400)]


@pytest.mark.parametrize("socket", ["score", "worth", "delay", "screen", "control", "changed"])
def test_a_useless_answer_from_any_socket_is_explained(socket):
    def mine(*arguments):
        return [(99, 99)]

    game = Game(Rules(reference.new_game, reference.steer, reference.tick, **{socket: mine}))
    if game.board:
        game.advance()
        game.screen_for("start")
    if socket == "control":
        game.state_after("start", "p")
    assert game.fault.summary == "mine returned [(99, 99)]."


def test_a_snake_of_objects_may_be_longer_than_the_numbers_allow():
    cells = zigzag(40, 40)[:1200][::-1]
    game = Game(Rules(lambda: reference.Game(40, 40, cells), reference.steer, reference.Game.tick))
    game.advance()
    assert (game.fault, game.over) == (None, False)
    assert reference.snake_length(game.board) == len(game.objects.snake.cells()) >= 1200
    assert len(cells_holding(game.board, FOOD)) == len(cells_holding(game.board, HEAD)) == 1


def test_a_game_knows_when_its_function_has_been_changed_and_run():
    tick = "def tick(board, direction): return {}"
    namespace = run_cell(tick.format("'moved'"))
    game = Game(Rules(namespace["new_game"], lambda way, keys: way, namespace["tick"]))
    run_cell(tick.format("'moved'"), namespace)
    assert game.outdated is None
    run_cell(tick.format("step(board, direction)"), namespace)
    assert game.outdated == "tick"
