"""05_input: from key presses to one whole tick of the game."""

from dataclasses import replace

from snake_lessons import reference
from snake_lessons.board import DIRECTIONS, FOOD
from snake_lessons.course.food import food_anywhere_free, with_their_food
from snake_lessons.course.scenes import (
    FOOD_BEHIND,
    GENERATED,
    MEALS,
    ONE_FREE,
    Case,
    long_snake,
    random_direction,
    random_move,
)
from snake_lessons.engine.exercise import Call, Exercise, Problem, Rule, Trial
from snake_lessons.engine.judges import by_result, difference, named
from snake_lessons.engine.pictures import is_grid
from snake_lessons.engine.values import same
from snake_lessons.locale import Message, _

ARROW_KEYS = ["ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"]
GAME_KEYS = [*"wasdWASD", *ARROW_KEYS]
NEW_GAMES = 500  # to judge. Food that is placed before the snake is lost in only one game of 81
FEW_PLACES = 3  # food that lands on no more in all those games is not random
OTHER_KEYS = ["x", "Q", "7", " ", "Shift", "Enter", "Delete", "PageUp"]


def new_food_after_eating(trial: Trial) -> Problem | None:
    """Judge one tick with a meal. The new food may be on any free cell."""
    problem = by_result(with_their_food(trial))
    if problem and problem.expected_grid != problem.got_grid:
        return replace(problem, message=Message("wrong_meal"))
    return problem


def one_whole_tick(trial: Trial) -> Problem | None:
    """Judge `tick`. A meal is tried many times, since the new food is placed at random."""
    if trial.expected.result == "ate":
        return food_anywhere_free(new_food_after_eating, trial)
    return by_result(trial)


def the_classic_start(trial: Trial) -> Problem | None:
    """Judge `new_game`: a fresh classic board each time, with its food on a random free cell."""
    if not is_grid(trial.got.result):
        return Problem(Message("board_not_returned"), trial.expected.result)
    as_board = with_their_food(
        replace(
            trial,
            got=Call(None, {"board": trial.got.result}),
            expected=Call(None, {"board": trial.expected.result}),
        )
    )
    if not same(expected := as_board.expected.after["board"], trial.got.result):
        return difference(trial, Message("not_the_classic_start"), expected, trial.got.result)
    if trial.answer() is trial.answer():
        return named(Problem(Message("same_board_again")))
    boards = []
    for _turn in range(NEW_GAMES):
        board = trial.again().got.result
        boards.append(board)
        if not any(FOOD in row for row in board):
            return named(Problem(Message("sometimes_no_food"), got_grid=board))
    if len(set(map(repr, boards))) <= FEW_PLACES:
        return Problem(Message("food_always_the_same"), kind="misplaced_food")
    return None


EXERCISES = [
    Exercise(
        reference.key_to_direction,
        cases=[
            Case(title, key=key, current=current)
            for title, keys in [(_("A steering key"), GAME_KEYS), (_("Any other key"), OTHER_KEYS)]
            for key in keys
            for current in reversed(DIRECTIONS)
        ],
        generate=lambda random: Case(
            GENERATED, key=random.choice("bcefghijklmnopqrtuvxyz"), current=random_direction(random)
        ),
        rules=[
            Rule("rule_arrow_keys", hint=1, key=ARROW_KEYS),
            Rule("rule_letter_keys", hint=1, case="A steering key"),
            Rule("rule_other_keys", hint=2),
        ],
    ),
    Exercise(
        reference.safe_turn,
        cases=[
            Case(
                Message("case_turn", current=current, wanted=wanted), current=current, wanted=wanted
            )
            for current in DIRECTIONS
            for wanted in DIRECTIONS
        ],
        rules=[Rule("rule_safe_turn", hint=2)],
    ),
    Exercise(
        reference.steer,
        cases=[
            Case("No key was pressed", last_move="right", keys=[]),
            Case("One turn", last_move="right", keys=["w"]),
            Case("No reversing", last_move="right", keys=["a"]),
            Case("Two quick keys", last_move="right", keys=["w", "a"]),
            Case("The player changes their mind", last_move="right", keys=["w", "s"]),
            Case("Straight on after all", last_move="right", keys=["w", "d"]),
            Case("Another key does not cancel a turn", last_move="up", keys=["ArrowLeft", "x"]),
        ],
        generate=lambda random: Case(
            GENERATED,
            last_move=random_direction(random),
            keys=random.choices([*GAME_KEYS, "x", "Shift"], k=random.randint(2, 5)),
        ),
        rules=[Rule("rule_no_key", hint=3, case="No key was pressed"), Rule("rule_steer", hint=2)],
    ),
    Exercise(
        reference.new_game,
        cases=[Case("A new game")],
        judge=the_classic_start,
        rules=[Rule("rule_new_game", hint=2)],
    ),
    Exercise(
        reference.tick,
        cases=[
            Case("An ordinary move adds no food", board=FOOD_BEHIND, direction="left"),
            *MEALS,
            Case("Into its own neck", board=FOOD_BEHIND, direction="right"),
            Case("Into a wall", board=FOOD_BEHIND, direction="up"),
            Case("A crash beside the last food", board=ONE_FREE.replace(".", "*"), direction="up"),
            Case("Winning the classic game", board=long_snake(1, food=True), direction="left"),
        ],
        generate=lambda random: Case(GENERATED, **random_move(random, chance_of_food_ahead=0.5)),
        judge=one_whole_tick,
        rules=[
            Rule("rule_won", hint=2, result="won"),
            Rule("rule_tick_with_a_meal", hint=2, result="ate"),
            Rule("rule_tick_without_a_meal", hint=3),
        ],
    ),
]
