"""07_polish: score, speed, colours, screens, pause, and drawing only what changed."""

from contextlib import suppress
from itertools import combinations
from math import dist
from random import Random

from snake_lessons import reference
from snake_lessons.board import parse_board
from snake_lessons.course.scenes import (
    FOOD_AHEAD,
    FOOD_BEHIND,
    GENERATED,
    Case,
    long_snake,
    random_move,
)
from snake_lessons.engine.calls import Stopped
from snake_lessons.engine.exercise import Exercise, Problem, Rule, Trial
from snake_lessons.engine.judges import (
    by_result,
    in_any_order,
    named,
    nothing_returned,
    problem_in_words,
)
from snake_lessons.engine.values import plain, written
from snake_lessons.locale import Message
from snake_lessons.snake.game import RESULTS, STATES
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.look import PARTS, brightness, rgb

DRAWS = 1000  # calls of `food_worth`
HEAD_CONTRAST = 40  # the least difference in brightness between the head and the body
PART_CONTRAST = 70  # the least distance between any two colours, as points (red, green, blue)


def one_to_ten(trial: Trial) -> Problem | None:
    """Judge `food_worth`: over many calls, it gives every number from 1 to 10, and no other."""
    if trial.got.result is None:
        return nothing_returned(Message("expected_one_to_ten"))
    values = []
    for _ in range(DRAWS):
        value = trial.again().got.result
        values.append(value)
        if type(value) is not int or not 1 <= value <= 10:
            return problem_in_words(
                Message("one_call_was_wrong"), Message("expected_one_to_ten"), value
            )
    if len(set(values)) == 1:
        return named(Problem(Message("always_one_value", draws=DRAWS, value=values[0])))
    if never := sorted(set(range(1, 11)) - set(values)):
        return named(Problem(Message("values_never_came", draws=DRAWS, values=never)))
    return None


def a_theme_that_can_be_seen(trial: Trial) -> Problem | None:
    """Judge a theme: any five colours will do that are easy to tell apart."""
    theme = trial.got.result
    if not isinstance(theme, dict) or sorted(theme) != sorted(PARTS):
        wanted = Message("expected_parts", parts=written(list(PARTS)))
        missing = [part for part in PARTS if part not in theme] if isinstance(theme, dict) else []
        message = (
            Message("theme_lacks_a_part", part=missing[0]) if missing else Message("not_a_theme")
        )
        return problem_in_words(message, wanted, theme)
    for part, colour in theme.items():
        if rgb(colour) is None:
            return named(
                Problem(Message("unknown_theme_colour", colour=written(colour), part=part))
            )
    picture = [[Paint(theme[part], part) for part in PARTS]]
    for one, other in combinations(PARTS, 2):
        apart = dist(rgb(theme[one]) or (), rgb(theme[other]) or ())
        if apart < PART_CONTRAST:
            return named(Problem(Message("colours_alike", one=one, other=other), got_grid=picture))
    if abs(brightness(theme["head"]) - brightness(theme["body"])) < HEAD_CONTRAST:
        return named(Problem(Message("equally_bright"), got_grid=picture))
    return None


def a_text_of_its_own(trial: Trial) -> Problem | None:
    """Judge a screen: any words will do that no other screen has. An ending shows the score."""
    state, score, text = trial.before["state"], trial.before["score"], trial.got.result
    if state == "playing":
        return by_result(trial)
    if text is None:
        return nothing_returned(Message("expected_a_text"))
    if not isinstance(text, str) or not text.strip():
        return problem_in_words(Message("not_a_screen"), Message("expected_a_text"), text)
    if state in ("crashed", "won", "quit") and str(score) not in text:
        kind = "screen_without_an_f" if "{score}" in text else "screen_without_the_score"
        wanted = Message("expected_the_score", score=score)
        return named(problem_in_words(Message(kind, score=score), wanted, text))
    for other in STATES:
        with suppress(Stopped):  # the other state's own case will report that
            if other != state and plain(trial.answer(other, score)) == text:
                return named(Problem(Message("same_screen", state=state, other=other)))
    return None


def a_move(title: str, before: list[list[int]], direction: str) -> Case:
    """Make a case for `changed_cells`: a board, and the same board one step later."""
    after = plain(before)
    reference.step(after, direction)
    return Case(title, before=before, after=after)


def any_two_boards(random: Random) -> Case:
    move = random_move(random, chance_of_food_ahead=0.3)
    return a_move(GENERATED, move["board"], move["direction"])


EXERCISES = [
    Exercise(
        reference.add_score,
        cases=[
            Case(Message("case_tick", result=each), score=20, result=each, worth=10)
            for each in RESULTS
        ],
        generate=lambda random: Case(
            GENERATED,
            score=random.randint(30, 900),
            result=random.choice(RESULTS),
            worth=random.randint(1, 10),
        ),
        rules=[Rule("rule_add_score", hint=2)],
    ),
    Exercise(
        reference.food_worth,
        cases=[Case("Many foods")],
        judge=one_to_ten,
        rules=[Rule("rule_food_worth", hint=2)],
    ),
    Exercise(
        reference.delay_for,
        cases=[
            Case(Message("case_length", length=n), length=n)
            for n in (2, 4, 10, 11, 20, 21, 40, 41, 324)
        ],
        generate=lambda random: Case(GENERATED, length=random.randint(3, 60)),
        rules=[Rule("rule_delay_for", hint=2)],
    ),
    Exercise(
        reference.make_theme,
        cases=[Case("Your theme")],
        judge=a_theme_that_can_be_seen,
        rules=[Rule("rule_make_theme", hint=1)],
    ),
    Exercise(
        reference.screen_text,
        cases=[Case(Message("case_state", state=state), state=state, score=37) for state in STATES],
        generate=lambda random: Case(
            GENERATED, state=random.choice(STATES), score=random.randint(40, 3200)
        ),
        judge=a_text_of_its_own,
        rules=[
            Rule("rule_empty_screen", hint=2, state="playing"),
            Rule("rule_screen_text", hint=1),
        ],
    ),
    Exercise(
        reference.next_state,
        cases=[
            Case(Message("case_key", state=state), state=state, key=key)
            for key in ["p", "q", "w", "P", "Q", "Escape", "ArrowUp", "x"]
            for state in STATES
        ],
        rules=[
            Rule("rule_quit", hint=2, key=["q", "Q", "Escape"]),
            Rule("rule_start", hint=1, state="start"),
            Rule("rule_pause", hint=3, state=["playing", "paused"], key=["p", "P"]),
            Rule("rule_same_state", hint=3),
        ],
    ),
    Exercise(
        reference.changed_cells,
        cases=[
            a_move("One move", parse_board(FOOD_BEHIND), "left"),
            a_move("A meal", parse_board(FOOD_AHEAD), "left"),
            a_move("Nothing changed", parse_board(FOOD_AHEAD), "up"),
            Case("The corners", before=[[0, 0, 0, 0, 0, 0]] * 3, after=[[1, 0, 0, 0, 0, 1]] * 3),
            a_move("A very long snake", long_snake(free=2), "left"),
        ],
        generate=any_two_boards,
        judge=in_any_order,
        rules=[Rule("rule_changed_cells", hint=2)],
    ),
]
