"""11_real_programs: a best score in a file, levels, and tests that are judged by what they catch.

Each case with a `File` runs in a folder of its own, so the student's real files are never touched.
"""

from functools import partial
from random import Random
from typing import Any

from snake_lessons import reference
from snake_lessons.board import (
    DIRECTIONS,
    EMPTY,
    FOOD,
    HEAD,
    Board,
    Position,
    cells_holding,
    neighbour,
    parse_board,
)
from snake_lessons.course.scenes import GENERATED
from snake_lessons.engine.exercise import Exercise, Problem, Rule, Trial
from snake_lessons.engine.judges import named
from snake_lessons.engine.own_cases import OwnCall, Version
from snake_lessons.engine.own_judges import by_its_error, by_what_it_catches, by_what_it_does
from snake_lessons.engine.values import File, plain, written
from snake_lessons.locale import Message, _
from snake_lessons.snake.grids import BOARDS


class Case(OwnCall):
    """One call to try. A `File` among its arguments becomes a real file."""

    pictures = BOARDS


def refused(case: Case) -> Case:
    """Mark a case as one that must raise ValueError."""
    case.may_stop = True
    return case


def by_result_or_error(trial: Trial) -> Problem | None:
    return by_its_error(trial, "ValueError") if trial.case.may_stop else by_what_it_does(trial)


def best(text: str | None = None) -> File:
    return File("scores.txt", text)  # not the lesson's best.txt, to notice a name that is fixed


def level(*lines: str) -> File:
    return File("level.txt", "\n".join(lines))


def any_line(random: Random, width: int) -> str:
    return "".join(random.choices("#.", k=width))


def any_level(random: Random) -> Case:
    width, height = random.sample(range(4, 21), 2)
    return Case(GENERATED, filename=level(*(any_line(random, width) for _row in range(height)), ""))


def any_game(random: Random) -> Case:
    old, new = random.randint(1, 3000), random.randint(1, 3000)
    return Case(GENERATED, filename=best(str(old)), score=new)


# ---- Versions of `step`, each with one bug ----


def tail_of(board: Board) -> Position:
    return cells_holding(board, reference.snake_length(board) + 1)[0]


def right_step(board: Board, direction: str) -> str:
    """The right version. A test's own board may be one that no game could have."""
    if direction not in DIRECTIONS:
        raise ValueError(Message("unknown_direction", direction=written(direction)))
    numbers = sorted(cell for row in board for cell in row if HEAD <= cell < FOOD)
    if not numbers or numbers != list(range(HEAD, HEAD + len(numbers))):
        raise ValueError(Message("test_board_has_no_snake"))
    x, y = neighbour(cells_holding(board, HEAD)[0], direction)
    if not (0 <= y < len(board) and 0 <= x < len(board[y])):
        raise ValueError(Message("test_board_has_no_wall"))
    return reference.step(board, direction)


def keeps_its_tail(board: Board, direction: str) -> str:
    x, y = tail_of(board)
    result = right_step(board, direction)
    if result == "moved":
        board[y][x] = reference.snake_length(board) + HEAD
    return result


def stands_still(board: Board, direction: str) -> str:
    if right_step(plain(board), direction) == "moved":  # on a copy
        return "moved"
    return right_step(board, direction)


def says(wrong: str, right: str, board: Board, direction: str) -> str:
    result = right_step(board, direction)
    return wrong if result == right else result


def does_not_grow(board: Board, direction: str) -> str:
    result = right_step(board, direction)
    if result == "ate":
        x, y = tail_of(board)
        board[y][x] = EMPTY
    return result


def eats_from_afar(board: Board, direction: str) -> str:
    result = right_step(board, direction)
    for x, y in cells_holding(board, FOOD) if result == "moved" else []:
        board[y][x] = EMPTY
    return result


def passes_through(is_wall: bool, board: Board, direction: str) -> str:
    x, y = neighbour(cells_holding(board, HEAD)[0], direction)
    if not reference.is_blocked(board, (x, y)) or (board[y][x] < HEAD) != is_wall:
        return right_step(board, direction)
    tail_x, tail_y = tail_of(board)
    board[tail_y][tail_x] = EMPTY
    reference.renumber(board)
    board[y][x] = HEAD
    return "moved"


def shrinks_in_a_crash(board: Board, direction: str) -> str:
    result = right_step(board, direction)
    if result == "crashed":
        x, y = tail_of(board)
        board[y][x] = EMPTY
    return result


class Step:
    """The function that a student's test is given. It counts its calls."""

    def __init__(self, version: Any) -> None:
        self.version, self.calls = version, 0

    def __call__(self, board: Board, direction: str) -> str:
        self.calls += 1
        return str(self.version(board, direction))


class Bug(Version):
    """A case for a student's test: one version of `step`, and a move in which its bug appears."""

    pictures = BOARDS

    def __init__(self, title: str, version: Any, board: str = "", direction: str = "") -> None:
        super().__init__(title, "step", {"program": "", "name": "", "is_broken": bool(board)})
        self.arguments = {"step": partial(Step, version)}
        self.version, self.board, self.direction = version, board, direction

    def text(self, name: str) -> str:
        return f"step(board, {written(self.direction)})" if self.board else f"{name}(step)"

    def pictured(self) -> dict[str, Any]:
        return {"board": parse_board(self.board)} if self.board else {}


def by_the_bugs_it_catches(trial: Trial) -> Problem | None:
    """Judge a test. If a bug gets through, picture a move by the right `step` and by that one."""
    if trial.got.result is False:  # a test that calls this one would not notice
        return named(Problem(Message("test_must_assert")))
    problem, bug = by_what_it_catches(trial), trial.case
    if not problem or problem.kind != "bug_got_through":
        return problem
    assert isinstance(bug, Bug)
    if not trial.got.after["step"].calls:
        return named(Problem(Message("step_never_called")))
    right, broken = parse_board(bug.board), parse_board(bug.board)
    results = written(right_step(right, bug.direction)), written(bug.version(broken, bug.direction))
    problem = Problem(Message("bug_slipped_through"), right, broken, *results)
    problem.kind, problem.captions = "bug_got_through", (_("With no bug"), _("With the bug"))
    return problem


OPEN_ROAD = "# # # # # # #\n# 4 3 2 . * #\n# # # # # # #"
AT_THE_FOOD = "# # # # # # #\n# . 4 3 2 * #\n# # # # # # #"
CURLED_UP = "# # # # #\n# 2 5 6 #\n# 3 4 . #\n# # # # #"
RIGHT = Bug(_("A step that is right"), right_step)
TEST_RULES = [
    Rule("rule_right_step", hint=2, case="A step that is right"),
    Rule("rule_broken_step", hint=2),
]

EXERCISES = [
    Exercise(
        reference.write_score,
        cases=[
            Case("The first score", filename=best(), score=30),
            Case("There is a score already", filename=best("1250"), score=70),
        ],
        generate=any_game,
        judge=partial(by_what_it_does, result=False),
        rules=[Rule("rule_write_score", hint=2)],
    ),
    Exercise(
        reference.read_score,
        cases=[
            Case("A score", filename=best("120")),
            Case("A score with a line break", filename=best("70\n")),
            Case("A missing file", filename=best()),
            Case("A damaged file", filename=best("banana")),
            Case("A damaged file", filename=best("12 apples")),
            Case("A damaged file", filename=best("")),
        ],
        generate=lambda random: Case(GENERATED, filename=best(str(random.randint(1, 3000)))),
        judge=by_what_it_does,
        rules=[
            Rule("rule_no_score_file", hint=2, case="A missing file"),
            Rule("rule_damaged_score", hint=2, case="A damaged file"),
            Rule("rule_read_score", hint=1),
        ],
    ),
    Exercise(
        reference.keep_best,
        cases=[
            Case("A new best", filename=best("20"), score=30),
            Case("Not good enough", filename=best("50"), score=40),
            Case("The same again", filename=best("50"), score=50),
            Case("A new best", filename=best(), score=60),
            Case("A new best", filename=best("banana"), score=70),
            Case("Not good enough", filename=best("100"), score=90),
        ],
        generate=any_game,
        judge=by_what_it_does,
        rules=[Rule("rule_keep_best", hint=2)],
    ),
    Exercise(
        reference.level_row,
        cases=[
            Case("A row of a level", line="#..#."),
            Case("An empty line", line=""),
            refused(Case("A strange character", line="#.x#")),
            refused(Case("A strange character", line="#. #")),
            refused(Case("A strange character", line="#..0")),
        ],
        generate=lambda random: Case(GENERATED, line=any_line(random, random.randint(1, 20))),
        judge=by_result_or_error,
        rules=[
            Rule("rule_bad_letter", hint=2, case="A strange character"),
            Rule("rule_level_row", hint=1),
        ],
    ),
    Exercise(
        reference.load_level,
        cases=[
            Case("A small level", filename=level("####", "#..#", "##.#", "")),
            Case("No line break at the end", filename=level("####", "#..#")),
            Case("Only one row", filename=level("#..#", "")),
            Case("Blank lines and spaces", filename=level("", "####  ", " ", " #..#", "", "")),
            refused(Case("A bad level", filename=level("####", "#.#", "####", ""))),
            refused(Case("A bad level", filename=level("####", "#..#", "#####", ""))),
            refused(Case("A bad level", filename=level("###", "#..#", ""))),
            refused(Case("A bad level", filename=level("####", "#.x#", ""))),
            refused(Case("A bad level", filename=level(""))),
            refused(Case("A bad level", filename=level("", " ", ""))),
        ],
        generate=any_level,
        judge=by_result_or_error,
        rules=[Rule("rule_bad_level", hint=3, case="A bad level"), Rule("rule_load_level", hint=2)],
    ),
    Exercise(
        reference.test_moving,
        cases=[
            RIGHT,
            Bug(_("A step that does not move the snake"), stands_still, OPEN_ROAD, "right"),
            Bug(_("A step that never clears the tail"), keeps_its_tail, OPEN_ROAD, "right"),
            Bug(
                _("A step that calls a move a meal"),
                partial(says, "ate", "moved"),
                OPEN_ROAD,
                "right",
            ),
            Bug(_("A step that wipes out the food"), eats_from_afar, OPEN_ROAD, "right"),
        ],
        judge=by_the_bugs_it_catches,
        rules=TEST_RULES,
    ),
    Exercise(
        reference.test_step,
        cases=[
            RIGHT,
            Bug(_("A step that never clears the tail"), keeps_its_tail, OPEN_ROAD, "right"),
            Bug(_("A step that eats without growing"), does_not_grow, AT_THE_FOOD, "right"),
            Bug(
                _("A step that calls a meal a move"),
                partial(says, "moved", "ate"),
                AT_THE_FOOD,
                "right",
            ),
            Bug(
                _("A step that goes into a wall"), partial(passes_through, True), CURLED_UP, "left"
            ),
            Bug(
                _("A step that goes into the snake"),
                partial(passes_through, False),
                CURLED_UP,
                "right",
            ),
            Bug(_("A step that loses its tail in a crash"), shrinks_in_a_crash, CURLED_UP, "left"),
        ],
        judge=by_the_bugs_it_catches,
        rules=TEST_RULES,
    ),
]
