"""10_autopilot: three pilots, and the parts that they are made of.

A pilot is a function from a board to a direction. A tour is a closed route through every cell.
"""

from dataclasses import replace
from random import Random

from snake_lessons import reference
from snake_lessons.board import EMPTY, FOOD, HEAD, Board, cells_holding, neighbour
from snake_lessons.course.scenes import (
    CURLED_UP,
    FOOD_AHEAD,
    FOOD_BEHIND,
    FULL,
    GENERATED,
    IN_THE_CORNER,
    ROOM_TO_TURN,
    Case,
    arena,
    random_board,
)
from snake_lessons.engine.calls import Stopped
from snake_lessons.engine.exercise import Exercise, Problem, Rule, Trial
from snake_lessons.engine.judges import in_any_order, problem_in_words, problem_with_arguments
from snake_lessons.engine.runner import problem_from
from snake_lessons.engine.values import written
from snake_lessons.locale import Joined, Message, _
from snake_lessons.snake.champion import Champion
from snake_lessons.snake.race import SIDE, Run, Track, is_direction

MOST_MOVES = 1900  # to win on the race's board, where the zigzag takes about 2,328
TRACKS = [  # the whole games that the last pilot must win
    Track(seed=1, width=6, height=6),
    Track(seed=2, width=9, height=6),
    Track(seed=3, width=6, height=8),
    Track(seed=6, width=8, height=8),
    Track(seed=10),
]


def safe_and_nearest(trial: Trial) -> Problem | None:
    """Judge a greedy move: any safe one will do that brings the head nearest to the food."""
    board, got = trial.before["board"], trial.got.result
    if not is_direction(got):
        kind = "returned_none" if got is None else "not_a_direction"
        return problem_in_words(Message(kind), Message("expected_a_direction"), got)
    [head] = cells_holding(board, HEAD)
    [(food_x, food_y)] = cells_holding(board, FOOD)
    places = {way: neighbour(head, way) for way in reference.safe_directions(board)}
    distance = {way: abs(x - food_x) + abs(y - food_y) for way, (x, y) in places.items()}
    best = [way for way in distance if distance[way] == min(distance.values())]
    if not best or got in best:
        return problem_with_arguments(trial)
    message = Message("not_the_nearest") if got in distance else Message("unsafe_way")
    return problem_in_words(message, Joined(*map(written, best), between=_(" or ")), got)


def a_start(track: Track) -> Case:
    """Make the case for one whole game, which holds just its first board."""
    title = Message("case_whole_game", width=track.width, height=track.height)
    return Case(title, board=Run(track).board())


def wins_quickly(trial: Trial) -> Problem | None:
    """Judge a pilot by a whole game. A failure is shown on the board where it happened."""
    board = trial.before["board"]
    track = next((track for track in TRACKS if Run(track).board() == board), None)
    if problem := problem_with_arguments(trial):
        return problem
    if not track:  # a board from the middle of a game, which a diagnosis is trying again
        return None
    run = Run(track)
    while not run.ending:
        try:
            direction = trial.probe(lambda pilot: pilot(run.board()))
        except Stopped as stop:
            return problem_from(stop.fault, _midway(run))
        if not is_direction(direction):
            wanted = Message("expected_a_direction")
            problem = problem_in_words(Message("not_a_direction"), wanted, direction)
            return replace(problem, case=_midway(run))
        run.move(direction)
    if run.ending == "crashed":
        return Problem(Message("pilot_crashed", direction=run.moves[-1]), case=_midway(run))
    if run.ending == "circled":
        return Problem(Message("pilot_circled"), case=_midway(run), kind="circles")
    if track.width == SIDE and len(run.moves) > MOST_MOVES:
        message = Message("pilot_too_slow", moves=len(run.moves), most=MOST_MOVES)
        return Problem(message, kind="slow_pilot")
    return None


def _midway(run: Run) -> Case:
    return Case(Message("case_midway", foods=run.foods), board=run.board())


def size_with_a_tour(random: Random) -> tuple[int, int]:
    """A width and a height. The zigzag's tour needs an even number of rows."""
    return random.randint(5, 13), random.randrange(4, 13, 2)


def any_place(random: Random) -> Case:
    width, height = size_with_a_tour(random)
    position = random.randint(1, width - 2), random.randint(1, height - 2)
    return Case(GENERATED, position=position, width=width, height=height)


def head_at(position: tuple[int, int], width: int, height: int) -> Board:
    """A snake of two cells that lies along the tour."""
    tour = reference.make_tour(width, height)
    board = arena(width, height, [position, tour[tour.index(position) - 1]])
    x, y = cells_holding(board, EMPTY)[0]
    board[y][x] = FOOD
    return board


def any_size_of_tour(random: Random) -> Case:
    width, height = size_with_a_tour(random)
    return Case(GENERATED, width=width, height=height)


def any_stretch(random: Random) -> Case:
    tour = reference.make_tour(random.randint(5, 6), random.choice([4, 6]))
    return Case(GENERATED, tour=tour, start=random.choice(tour), end=random.choice(tour))


def far_from_its_food() -> Board:
    """A long corridor, for a pilot that begins with too small a "best distance so far"."""
    board = arena(64, 3, [(2, 1), (3, 1)])
    board[1][-2] = FOOD
    return board


SMALL_TOUR = [(1, 1), (2, 1), (3, 1), (3, 2), (2, 2), (1, 2)]

EXERCISES = [
    Exercise(
        reference.safe_directions,
        cases=[
            Case("Food is safe", board=FOOD_AHEAD),
            Case("No way out", board=FULL),
            Case("Room to turn", board=ROOM_TO_TURN),
            Case("The tail is not safe", board=CURLED_UP),
            Case("In the corner", board=IN_THE_CORNER),
        ],
        generate=lambda random: Case(GENERATED, board=random_board(random, food=True)),
        judge=in_any_order,
        rules=[Rule("rule_safe_directions", hint=2)],
    ),
    Exercise(
        reference.greedy_pilot,
        cases=[
            Case("Food just ahead", board=FOOD_AHEAD),
            Case("No way out", board="# # # # # #\n# 2 3 4 * #\n# # # # # #"),
            Case("The food is behind it", board=FOOD_BEHIND),
            Case("The food is far away", board=far_from_its_food()),
        ],
        generate=lambda random: Case(GENERATED, board=random_board(random, food=True)),
        judge=safe_and_nearest,
        rules=[
            Rule("rule_no_way_out", hint=3, case="No way out"),
            Rule("rule_greedy_pilot", hint=2),
        ],
    ),
    Exercise(
        reference.zigzag_pilot,
        cases=[
            Case("One cell of the tour", board=head_at((x, y), 7, 6))
            for y in range(1, 5)
            for x in range(1, 6)
        ],
        generate=lambda random: Case(GENERATED, board=head_at(**any_place(random).arguments)),
        rules=[
            Rule("rule_way_home", hint=1, result="up"),
            Rule("rule_odd_rows", hint=2, result="right"),
            Rule("rule_even_rows", hint=2, result="left"),
            Rule("rule_next_row", hint=2),
        ],
    ),
    Exercise(
        reference.make_tour,
        cases=[Case("Two rows", width=5, height=4), Case("The picture", width=8, height=6)],
        generate=any_size_of_tour,
        rules=[Rule("rule_make_tour", hint=2)],
    ),
    Exercise(
        reference.steps_along,
        cases=[
            Case("Further on", tour=SMALL_TOUR, start=(2, 1), end=(3, 2)),
            Case("Past the end of the list", tour=SMALL_TOUR, start=(2, 2), end=(2, 1)),
            Case("There already", tour=SMALL_TOUR, start=(3, 1), end=(3, 1)),
        ],
        generate=any_stretch,
        rules=[Rule("rule_steps_along", hint=2)],
    ),
    Exercise(
        reference.pilot,
        cases=list(map(a_start, TRACKS)),
        judge=wins_quickly,
        twins=[Champion],  # the kit's own pilot, which an answer may not call
        rules=[Rule("rule_pilot", hint=3)],
    ),
]
