"""10_autopilot: three pilots, and the parts that they are made of."""

from random import Random

from snake_lessons import reference
from snake_lessons.board import EMPTY, FOOD, HEAD, Board, cells_holding, neighbour
from snake_lessons.checking.exercise import Case, Exercise, Problem, Trial
from snake_lessons.checking.judges import in_any_order, wrong_arguments, wrong_result
from snake_lessons.checking.runner import problem_from
from snake_lessons.checking.seam import Stopped
from snake_lessons.checking.values import written
from snake_lessons.exercises.boards import GENERATED, arena, random_board
from snake_lessons.exercises.scenes import CURLED_UP, FOOD_AHEAD, FULL, IN_THE_CORNER, ROOM_TO_TURN
from snake_lessons.game.champion import Champion
from snake_lessons.game.race import SIDE, Run, Track, is_direction
from snake_lessons.locale import Message

MOST_MOVES = 1900  # on the race's board, where the zigzag takes about 2,328
TRACKS = [Track(1, 6, 6), Track(2, 9, 6), Track(3, 6, 8), Track(6, 8, 8), Track(10)]


def safe_and_nearest(trial: Trial) -> Problem | None:
    board, got = trial.before["board"], trial.got.result
    if not is_direction(got):
        return wrong_result(trial.expected.result, got)
    [head], [(food_x, food_y)] = cells_holding(board, HEAD), cells_holding(board, FOOD)
    places = {way: neighbour(head, way) for way in reference.safe_directions(board)}
    away = {way: abs(x - food_x) + abs(y - food_y) for way, (x, y) in places.items()}
    best = [way for way in away if away[way] == min(away.values())]
    if not best or got in best:
        return wrong_arguments(trial)
    message = Message("not_the_nearest") if got in away else Message("unsafe_way")
    return Problem(message, None, None, " or ".join(map(written, best)), written(got))


def a_start(track: Track) -> Case:
    return Case(f"A whole game on {track.width} by {track.height}", board=Run(track).board())


def wins_quickly(trial: Trial) -> Problem | None:
    """Plays the whole game. A failure is shown on the board where it happened."""
    board = trial.before["board"]
    track = next((each for each in TRACKS if Run(each).board() == board), None)
    if problem := wrong_arguments(trial):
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
            message = Message("not_a_direction")
            return Problem(message, None, None, wanted, written(direction), case=_midway(run))
        run.move(direction)
    if run.ending == "crashed":
        message = Message("pilot_crashed", direction=run.moves[-1])
        return Problem(message, case=_midway(run))
    if run.ending == "circled":
        message = Message("pilot_circled")
        return Problem(message, case=_midway(run), kind="circles")
    if track.width == SIDE and len(run.moves) > MOST_MOVES:
        message = Message("pilot_too_slow", moves=len(run.moves), most=MOST_MOVES)
        return Problem(message, kind="slow_pilot")
    return None


def _midway(run: Run) -> Case:
    return Case(f"Part of a whole game, with {run.foods} foods eaten", board=run.board())


def even_size(random: Random) -> tuple[int, int]:
    return random.randint(5, 13), random.randrange(4, 13, 2)


def any_place(random: Random) -> Case:
    width, height = even_size(random)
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
    width, height = even_size(random)
    return Case(GENERATED, width=width, height=height)


def any_stretch(random: Random) -> Case:
    tour = reference.make_tour(random.randint(5, 6), random.choice([4, 6]))
    return Case(GENERATED, tour=tour, start=random.choice(tour), end=random.choice(tour))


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
        hints=[
            "Loop over a list of the four directions, and collect those that pass a test.",
            "Find the head once. For each direction, `next_position` gives the cell ahead.",
            "`if not is_blocked(board, ahead):` append the direction. Return the list at the end.",
        ],
    ),
    Exercise(
        reference.greedy_pilot,
        cases=[
            Case("Food just ahead", board=FOOD_AHEAD),
            Case("No way out", board="# # # # # #\n# 2 3 4 * #\n# # # # # #"),
            Case("The food is behind it", board="# # # # # #\n# . 2 3 * #\n# # # # # #"),
            Case(
                "The food is far away",
                board="#" + " #" * 63 + "\n# . 2 3" + " ." * 58 + " * #\n#" + " #" * 63,
            ),
        ],
        generate=lambda random: Case(GENERATED, board=random_board(random, food=True)),
        judge=safe_and_nearest,
        hints=[
            "It is the search for the shortest word, with directions for words.",
            "For each safe direction, find the cell that it leads to, and that cell's distance "
            "from the food. Keep the direction with the smallest.",
            'Start with `best = "up"` and `nearest = None`. A direction takes over if `nearest` is '
            "None, or if its distance is less than `nearest`.",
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
        hints=[
            "Only the head's x and y matter, and the size of the board. Follow the table's order.",
            "The last column inside the wall is `len(board[0]) - 2`, and the last row is "
            "`len(board) - 2`. A row is odd when `y % 2 == 1`.",
            'After the `"up"` rule, ask whether the row is odd. Each of its two answers has one '
            'more `if` inside, for `"down"`.',
        ],
    ),
    Exercise(
        reference.make_tour,
        cases=[Case("Two rows", width=5, height=4), Case("The picture", width=8, height=6)],
        generate=any_size_of_tour,
        hints=[
            "Build the list in three parts: the first cell, the rows, and the way home.",
            "Loop over y from 1 to the last row inside the wall. An odd row counts x up from 2, "
            "and an even row counts x down to 2. After that loop, count y down to 2.",
            "The x values are `range(2, width - 1)` one way, and `range(width - 2, 1, -1)` the "
            "other. The way home is `(1, y)` for y in `range(height - 2, 1, -1)`.",
        ],
    ),
    Exercise(
        reference.steps_along,
        cases=[
            Case("Further on", tour=SMALL_TOUR, start=(2, 1), end=(3, 2)),
            Case("Past the end of the list", tour=SMALL_TOUR, start=(2, 2), end=(2, 1)),
            Case("There already", tour=SMALL_TOUR, start=(3, 1), end=(3, 1)),
        ],
        generate=any_stretch,
        hints=[
            "Find the index of each position, and subtract. When is that answer wrong?",
            "If the end comes earlier in the list, the difference is negative. `%` mends that.",
            "Take the index of `start` from the index of `end`. Put that in brackets, and then "
            "`% len(tour)`.",
        ],
    ),
    Exercise(
        reference.pilot,
        cases=list(map(a_start, TRACKS)),
        judge=wins_quickly,
        twins=[Champion],
        hints=[
            "It has the shape of `greedy_pilot`, but it keeps the longest jump that is allowed.",
            "Before the loop, get the tour, the head, and the steps from the head to the food and "
            "to the tail. Start with the zigzag's own direction, which is a jump of 1.",
            "For each safe direction, `jump` is the steps from the head to the cell ahead. It "
            "takes over if `longest < jump <= to_food and jump + 5 < to_tail`. Skip the loop once "
            "the snake fills half of the tour.",
        ],
    ),
]
