"""07_polish: score, speed, colours, screens, pause, and drawing only what changed."""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations
from math import dist
from random import Random
from types import CodeType, FrameType
from typing import Any

from snake_lessons import board, reference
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
from snake_lessons.engine.faults import line_of
from snake_lessons.engine.judges import by_result, in_any_order, named, nothing_returned, unwanted
from snake_lessons.engine.source import is_students, syntax_tree
from snake_lessons.engine.tracer import Place, following_lines
from snake_lessons.engine.values import plain, written
from snake_lessons.locale import Joined, Message
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.look import brightness, rgb

LINES_IN_A_COPY, PAIRS_SHOWN = 2, 3
RESULTS = ["moved", "ate", "crashed", "won"]
STATES = ["start", "playing", "paused", "crashed", "won", "quit"]
PARTS = ["floor", "wall", "body", "head", "food"]
DRAWS = 1000
HEAD_CONTRAST = 40  # in brightness
PART_CONTRAST = 70  # in distance between two colours


def really_merged(step: Callable[..., Any]) -> Problem | None:
    """Refuse a `step` that holds one copy of the code for eating, and another for moving."""
    eating, renumbers_eating = _lines_of_a_step(step, FOOD_AHEAD)
    moving, renumbers_moving = _lines_of_a_step(step, FOOD_BEHIND)
    pairs = _twins(eating, moving)
    if len(pairs) < LINES_IN_A_COPY:
        # One repeated line is no second copy, unless each path renumbers the snake its own way.
        if not renumbers_eating or not renumbers_moving or renumbers_eating == renumbers_moving:
            return None
        pairs = [(renumbers_eating, renumbers_moving)]
    described = (Joined(*map(_describe, pair), between="\n") for pair in pairs[:PAIRS_SHOWN])
    lines = Joined(*described, between="\n\n")
    return Problem(Message("two_copies", lines=lines), kind="two_copies")


def _lines_of_a_step(step: Callable[..., Any], picture: str) -> tuple[list[Place], Place | None]:
    """The lines that one step to the left runs, and the line that renumbers the old head."""
    grid = board.parse_board(picture)
    [(x, y)] = board.cells_holding(grid, board.HEAD)
    places: dict[Place, None] = {}  # a set that keeps its order
    renumbering: list[Place] = []

    def note(place: Place, frame: FrameType) -> None:
        places[place] = None
        if not renumbering and grid[y][x : x + 1] == [board.HEAD + 1]:
            renumbering.append(place)

    with following_lines(note, _does_the_work):
        step(grid, "left")
    return list(places), next(iter(renumbering), None)


def _does_the_work(code: CodeType) -> bool:
    """Is it code to follow? The student's and the solutions' is. `show` and libraries are not."""
    return is_students(code) or code.co_filename == reference.__file__


def _describe(place: Place) -> str:
    line = line_of(*place)
    is_in_a_cell = is_students(place[0]) and not line.file
    kind = "numbered_line" if is_in_a_cell else "earlier_line"
    return Message(kind, function=line.function, line=line.number, code=line.text)


def _twins(first: Iterable[Place], second: Iterable[Place]) -> list[tuple[Place, Place]]:
    """Pairs of statements that match but for their names, each run by one call only."""
    ours, theirs = dict.fromkeys(first), dict.fromkeys(second)
    unmatched = {place: _shape(place) for place in theirs if place not in ours}
    available = Counter(unmatched.values())
    pairs = []
    for place in ours:
        shape = None if place in theirs else _shape(place)
        if shape and available[shape]:
            available[shape] -= 1
            twin = next(other for other in unmatched if unmatched[other] == shape)
            del unmatched[twin]
            pairs.append((place, twin))
    return pairs


def _shape(place: Place) -> str | None:
    """A statement with variables blanked and cell values as numbers, or None if it is trivial."""
    code, number = place
    statements = (
        node
        for node in ast.walk(syntax_tree(code.co_filename))
        if isinstance(node, ast.stmt) and node.lineno == number
    )
    part: ast.AST
    match next(statements, None):
        case ast.If(test=header) | ast.While(test=header) | ast.For(iter=header):
            part = header
        case ast.Assign(targets=[ast.Name()], value=ast.Constant() | ast.Name()):
            return None
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
            return None
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Expr() as statement:
            part = statement
        case _:
            return None
    part = copy.deepcopy(part)
    called = [node.func for node in ast.walk(part) if isinstance(node, ast.Call)]
    for node in ast.walk(part):
        if isinstance(node, ast.Name) and node not in called:
            node.id = str(getattr(board, node.id, "_")) if node.id.isupper() else "_"
    return ast.unparse(part)


def one_to_ten(trial: Trial) -> Problem | None:
    if trial.got.result is None:
        return nothing_returned(Message("expected_one_to_ten"))
    values = []
    for _ in range(DRAWS):
        values.append(value := trial.again().got.result)
        if type(value) is not int or not 1 <= value <= 10:
            return unwanted(Message("one_call_was_wrong"), Message("expected_one_to_ten"), value)
    if len(set(values)) == 1:
        return named(Problem(Message("always_one_value", draws=DRAWS, value=values[0])))
    if never := sorted(set(range(1, 11)) - set(values)):
        return named(Problem(Message("values_never_came", draws=DRAWS, values=never)))
    return None


def a_theme_that_can_be_seen(trial: Trial) -> Problem | None:
    """Judge a theme: any five colours will do that are easy to tell apart."""
    theme = trial.got.result
    if not isinstance(theme, dict) or sorted(theme) != sorted(PARTS):
        wanted = Message("expected_parts", parts=written(PARTS))
        missing = [part for part in PARTS if part not in theme] if isinstance(theme, dict) else []
        message = (
            Message("theme_lacks_a_part", part=missing[0]) if missing else Message("not_a_theme")
        )
        return unwanted(message, wanted, theme)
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
        return unwanted(Message("not_a_screen"), Message("expected_a_text"), text)
    if state in ("crashed", "won", "quit") and str(score) not in text:
        kind = "screen_without_an_f" if "{score}" in text else "screen_without_the_score"
        wanted = Message("expected_the_score", score=score)
        return named(unwanted(Message(kind, score=score), wanted, text))
    for other in STATES:
        with suppress(Stopped):  # the other state's own case will report that
            if other != state and plain(trial.answer(other, score)) == text:
                return named(Problem(Message("same_screen", state=state, other=other)))
    return None


def a_move(title: str, before: list[list[int]], direction: str) -> Case:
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
        rules=[Rule("rule_add_score", 2)],
    ),
    Exercise(
        reference.food_worth,
        cases=[Case("Many foods")],
        judge=one_to_ten,
        rules=[Rule("rule_food_worth", 2)],
    ),
    Exercise(
        reference.delay_for,
        cases=[
            Case(Message("case_length", length=n), length=n)
            for n in (2, 4, 10, 11, 20, 21, 40, 41, 324)
        ],
        generate=lambda random: Case(GENERATED, length=random.randint(3, 60)),
        rules=[Rule("rule_delay_for", 2)],
    ),
    Exercise(
        reference.make_theme,
        cases=[Case("Your theme")],
        judge=a_theme_that_can_be_seen,
        rules=[Rule("rule_make_theme", 1)],
    ),
    Exercise(
        reference.screen_text,
        cases=[Case(Message("case_state", state=state), state=state, score=37) for state in STATES],
        generate=lambda random: Case(
            GENERATED, state=random.choice(STATES), score=random.randint(40, 3200)
        ),
        judge=a_text_of_its_own,
        rules=[Rule("rule_empty_screen", 2, state="playing"), Rule("rule_screen_text", 1)],
    ),
    Exercise(
        reference.next_state,
        cases=[
            Case(Message("case_key", state=state), state=state, key=key)
            for key in ["p", "q", "w", "P", "Q", "Escape", "ArrowUp", "x"]
            for state in STATES
        ],
        rules=[
            Rule("rule_quit", 2, key=["q", "Q", "Escape"]),
            Rule("rule_start", 1, state="start"),
            Rule("rule_pause", 3, state=["playing", "paused"], key=["p", "P"]),
            Rule("rule_same_state", 3),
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
        rules=[Rule("rule_changed_cells", 2)],
    ),
]
