"""05_input: from key presses to one whole tick of the game."""

from dataclasses import replace

from snake_lessons import reference
from snake_lessons.board import DIRECTIONS, FOOD
from snake_lessons.checking.exercise import Call, Case, Exercise, Problem, Trial
from snake_lessons.checking.judges import by_result, wrong_result
from snake_lessons.exercises.boards import GENERATED, long_snake, random_direction, random_move
from snake_lessons.exercises.random_food import food_anywhere_free, with_their_food
from snake_lessons.exercises.scenes import FOOD_BEHIND, MEALS, ONE_FREE
from snake_lessons.game.grids import is_grid
from snake_lessons.locale import Message

GAME_KEYS = [*"wasdWASD", "ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight"]
NEW_GAMES = 500  # food lands where the snake will be in only one game of 81
OTHER_KEYS = ["x", "Q", "7", " ", "Shift", "Enter", "Delete", "PageUp"]


def new_food_after_eating(trial: Trial) -> Problem | None:
    problem = by_result(with_their_food(trial))
    if problem and problem.expected_grid != problem.got_grid:
        message = Message("wrong_meal")
        return replace(problem, message=message)
    return problem


def one_whole_tick(trial: Trial) -> Problem | None:
    if trial.expected.result == "ate":
        return food_anywhere_free(new_food_after_eating, trial)
    return by_result(trial)


def the_classic_start(trial: Trial) -> Problem | None:
    if not is_grid(trial.got.result):
        return Problem(Message("board_not_returned"), trial.expected.result)
    as_board = with_their_food(
        replace(
            trial,
            got=Call(None, {"board": trial.got.result}),
            expected=Call(None, {"board": trial.expected.result}),
        )
    )
    if problem := wrong_result(as_board.expected.after["board"], trial.got.result):
        message = Message("not_the_classic_start")
        return replace(problem, message=message)
    if trial.answer() is trial.answer():
        return Problem(Message("same_board_again"))
    boards = [trial.again().got.result for _ in range(NEW_GAMES)]
    for board in boards:
        if not any(FOOD in row for row in board):
            message = Message("sometimes_no_food")
            return Problem(message, got_grid=board)
    if len(set(map(repr, boards))) <= 3:
        return Problem(Message("food_always_the_same"), kind="misplaced_food")
    return None


EXERCISES = [
    Exercise(
        reference.key_to_direction,
        cases=[
            Case(title, key=key, current=current)
            for title, keys in [("A steering key", GAME_KEYS), ("Any other key", OTHER_KEYS)]
            for key in keys
            for current in reversed(DIRECTIONS)
        ],
        generate=lambda random: Case(
            GENERATED, key=random.choice("bcefghijklmnopqrtuvxyz"), current=random_direction(random)
        ),
        hints=[
            "Each direction has three keys: a small letter, a capital letter and an arrow.",
            'Ask `if key in ["w", "W", "ArrowUp"]:` and return that direction. What should happen '
            "when none of your four questions says yes?",
            "Write four `if` parts, each with its list of three keys and its own `return`. The "
            "last line, outside them all, is `return current`.",
        ],
    ),
    Exercise(
        reference.safe_turn,
        cases=[
            Case(f"Going {current}, asked to go {wanted}", current=current, wanted=wanted)
            for current in DIRECTIONS
            for wanted in DIRECTIONS
        ],
        hints=[
            "There are only four forbidden turns. Write them down. What do they have in common?",
            "Make a dictionary that gives the opposite of each direction, and look up `current`.",
            "If `wanted` is the same as `opposite[current]`, return `current`. Otherwise return "
            "`wanted`.",
        ],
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
        hints=[
            "Start from the first try in the lesson. It asks whether a turn is safe, but it "
            "compares with the wrong direction. Which way did the snake really last move?",
            "A key is safe when `safe_turn(last_move, wanted)` gives back `wanted`. When it is "
            "not safe, leave `direction` alone, so that an earlier good key still counts.",
            "In the loop, get `wanted` from `key_to_direction(key, direction)`. Then "
            "`if safe_turn(last_move, wanted) == wanted:` set `direction` to `wanted`. Return "
            "`direction` after the loop.",
        ],
    ),
    Exercise(
        reference.new_game,
        cases=[Case("A new game")],
        judge=the_classic_start,
        hints=[
            "You have a function for each part: the board, the wall, the snake and the food.",
            "Only `make_board` gives you a board. The other three change the board that you pass "
            "to them. Place the food last, so that it cannot land where the snake will be.",
            "Start with `board = make_board(20, 20)`. Call `add_border`, `place_snake` and "
            "`place_food` with that board, each on a line of its own. Then return the board.",
        ],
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
        hints=[
            "`step` does the moving. Call it once, and keep its answer in a variable.",
            'Only when the answer is `"ate"` is there more to do: call `place_food`. What does '
            "that return when the board is full?",
            'If the result is `"ate"`, call `place_food(board)` once, and return `"won"` if it '
            "gave None. In every other case, return the result from `step`.",
        ],
    ),
]
