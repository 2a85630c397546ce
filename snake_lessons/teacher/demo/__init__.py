"""`snake-lessons demo`: seven demos for a projector, worked out in advance as one web page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from snake_lessons import reference
from snake_lessons.board import (
    EMPTY,
    FOOD,
    HEAD,
    Block,
    Board,
    Position,
    cells_holding,
    parse_board,
    snake_positions,
)
from snake_lessons.course.scenes import arena, zigzag
from snake_lessons.engine.pictures import Panel, differing_cells
from snake_lessons.engine.values import plain as copy_of
from snake_lessons.locale import _
from snake_lessons.snake.champion import make_champion
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.plots import race_data
from snake_lessons.snake.race import Entrant, Run, Track, fly
from snake_lessons.teacher.pages import panel_data, slide_show

BENT = """
    # # # # # # #
    # . . . . . #
    # . 4 3 2 . #
    # . 5 . . . #
    # # # # # # #"""
STRAIGHT = """
    # # # # # # #
    # . . . . . #
    # 5 4 3 2 . #
    # # # # # # #"""
STRIPE_MOVES = 4  # that the striped snakes make
LANE_WIDTH = 10  # in cells


@dataclass(frozen=True)
class Slide:
    """One step of a demo. `lit` lists the lines of the demo's code to highlight, from 0."""

    words: str
    panels: Sequence[Panel]
    lit: Sequence[int] = ()
    code: Sequence[str] = ()  # in place of the demo's own lines


@dataclass(frozen=True)
class Demo:
    """A run of slides. The first asks the class a question, and a race has no others."""

    title: str
    slides: Sequence[Slide]
    code: Sequence[str] = ()
    numbers: bool = True  # whether each cell shows its number
    race: dict[str, Any] | None = None


def _stages(board: Board) -> Iterator[Panel]:
    """Move the snake right, in place, and yield a picture after each of the move's four stages."""
    snake = snake_positions(board)
    ahead = reference.next_position(snake[HEAD], "right")
    x, y = ahead
    yield Panel(copy_of(board), marks=[ahead])
    tail_x, tail_y = snake[max(snake)]
    if board[y][x] != FOOD:
        board[tail_y][tail_x] = EMPTY
    yield Panel(copy_of(board), marks=[(tail_x, tail_y)])
    before = copy_of(board)
    reference.renumber(board)
    yield Panel(copy_of(board), marks=differing_cells(before, board))
    board[y][x] = HEAD
    yield Panel(copy_of(board), marks=[ahead])


def numbers_crawl() -> Demo:
    board = parse_board(BENT)
    start = copy_of(board)
    words = [
        _("Look ahead first. A 0 is free, so we may move."),
        _("The tail's cell becomes 0."),
        _("Every snake number goes up by 1. For a moment there is no head."),
        _("Write a 2 in the cell ahead. The snake has moved."),
    ]
    stages = enumerate(zip(words, _stages(board), strict=True), 1)
    snake = snake_positions(start)
    ends = [snake[HEAD], snake[max(snake)]]
    slides = [
        Slide(
            _("This snake moves one cell to the right. How many numbers change?"), [Panel(start)]
        ),
        Slide(
            _("The head is the 2. The tail is the biggest number."), [Panel(start, marks=ends)], [0]
        ),
        *(Slide(text, [panel], [line]) for line, (text, panel) in stages),
    ]
    changed = differing_cells(start, board)
    answer = _("{count} numbers changed, and nothing really moved.").format(count=len(changed))
    code = [
        _("find head and tail"),
        _("look ahead"),
        _("clear the tail"),
        _("add 1 to each"),
        _("write the head"),
    ]
    return Demo(
        _("The numbers crawl"), [*slides, Slide(answer, [Panel(board, marks=changed)])], code
    )


def eating_against_moving() -> Demo:
    plain_move, meal = parse_board(BENT), parse_board(BENT)
    meal[2][5] = FOOD  # just ahead of the snake

    def both(left: Panel, right: Panel) -> list[Panel]:
        return [
            Panel(left.grid, _("Moving"), left.marks),
            Panel(right.grid, _("Eating"), right.marks),
        ]

    question = _("One snake moves, and one eats. Which of these steps will differ?")
    slides = [Slide(question, both(Panel(copy_of(plain_move)), Panel(copy_of(meal))))]
    words = [
        _("Both look ahead, and neither is blocked."),
        _("Here is the difference: the snake that eats keeps its tail."),
        _("Both add 1 to every snake number. Walls and food stay as they are."),
        _("Both write the new head."),
    ]
    stages = zip(words, _stages(plain_move), _stages(meal), strict=True)
    for line, (text, moving, eating) in enumerate(stages):
        slides.append(Slide(text, both(moving, eating), [line]))
    lengths = [
        Panel(
            board,
            _("{way}: length {length}").format(way=title, length=reference.snake_length(board)),
        )
        for title, board in [(_("Moving"), plain_move), (_("Eating"), meal)]
    ]
    # The `if` comes last, since it is the answer to the opening question.
    code = [_("look ahead"), _("clear the tail"), _("add 1 to each"), _("write the head")]
    merged = [code[0], _("no food? clear tail"), *code[2:]]
    slides.append(
        Slide(_("One step differs. So write one function, with one if."), lengths, [1], merged)
    )
    return Demo(_("Eating against moving"), slides, code)


def two_quick_keys() -> Demo:
    board, keys = parse_board(STRAIGHT), ["w", "a"]
    [head] = cells_holding(board, HEAD)

    def aiming(hasty: str, careful: str) -> list[Panel]:
        names = {"right": _("right"), "up": _("up"), "left": _("left")}
        ways = [(_("Compare with the last key"), hasty), (_("Compare with the last move"), careful)]
        return [
            Panel(
                board,
                _("{rule}: {way}").format(rule=title, way=names[way]),
                [reference.next_position(head, way)],
            )
            for title, way in ways
        ]

    # Each game's direction at the start, and after each key.
    hasty = ["right"]
    for key in keys:
        hasty.append(reference.steer(hasty[-1], [key]))
    careful = [reference.steer("right", keys[:count]) for count in range(len(hasty))]
    after = []
    for way in (hasty[-1], careful[-1]):
        ending = copy_of(board)
        caption = _("It moved") if reference.step(ending, way) == "moved" else _("It crashed")
        after.append(Panel(ending, caption, [reference.next_position(head, way)]))
    words = [
        _("Both games forbid reversing. Both snakes are going right."),
        _("UP is pressed. That is no reversal, so both accept it. No tick yet!"),
        _("LEFT is pressed. It is not the opposite of up, but it is the opposite of right."),
    ]
    question = _(
        "Reversing is forbidden. We press UP, then LEFT, before the next move. What happens?"
    )
    slides = [
        Slide(question, [Panel(board, _("Going right"))]),
        *(Slide(text, aiming(*ways)) for text, *ways in zip(words, hasty, careful, strict=True)),
        Slide(_("Tick. The neck is where the last real move left it."), after),
    ]
    return Demo(_("Two quick keys"), slides, numbers=False)


def _lane(blocks: list[Block], caption: str, moved: list[Position]) -> Panel:
    """Draw a striped snake in a single row, with a frame around each block that moved."""
    row: list[Paint | None] = [None] * LANE_WIDTH
    for block in blocks:
        row[block["position"][0]] = Paint(block["colour"], ">" if block is blocks[0] else "")
    return Panel([row], caption, moved)


def striped_snakes() -> Demo:
    ways = {_("Follow"): reference.follow_the_leader, _("Jump"): reference.jump_tail}
    snakes = {
        (length, way): reference.make_stripes([(x, 0) for x in reversed(range(length))])
        for length in (4, 5)
        for way in ways
    }
    counts = dict.fromkeys(snakes, 0)
    question = _(
        "Every block follows the one ahead, or only the tail jumps. Will they look the same?"
    )
    title = _("{way}, length {length}")
    start = [_lane(snakes[n, way], title.format(way=way, length=n), []) for n, way in snakes]
    slides = [Slide(question, start)]
    for move in range(1, STRIPE_MOVES + 1):
        panels = []
        for (length, way), blocks in snakes.items():
            before = {id(block): block["position"] for block in blocks}
            ways[way](blocks, reference.next_position(blocks[0]["position"], "right"))
            moved = [each["position"] for each in blocks if each["position"] != before[id(each)]]
            counts[length, way] += len(moved)
            caption = _("{way}, length {length}: {count} moved").format(
                way=way, length=length, count=counts[length, way]
            )
            panels.append(_lane(blocks, caption, moved))
        slides.append(
            Slide(_("Move {move}. The framed blocks have moved.").format(move=move), panels)
        )
    answer = _(
        "Jumping is cheap. But an even snake's head blinks, and an odd snake's stripes break."
    )
    ending = Slide(answer, [replace(panel, marks=[]) for panel in panels])
    return Demo(_("Two ways to move stripes"), [*slides, ending], numbers=False)


def clearing_against_changes() -> Demo:
    board = arena(10, 7, [(4, 3), (3, 3), (2, 3), (1, 3)])
    board[1][7] = FOOD
    width, height = len(board[0]), len(board)
    wiped = kept = 0  # the cells painted so far, on the left and on the right

    def both(rows: int, shown: Board, marks: list[Position]) -> list[Panel]:
        """On the left, only `rows` rows are painted yet. On the right is the board `shown`."""
        partly = [*copy_of(board)[:rows], *([None] * width for _row in range(rows, height))]
        return [
            Panel(partly, _("Clear and redraw: {count} so far").format(count=wiped + rows * width)),
            Panel(copy_of(shown), _("Changed cells: {count} so far").format(count=kept), marks),
        ]

    start = [
        Panel(copy_of(board), _("Clear and redraw")),
        Panel(copy_of(board), _("Changed cells only")),
    ]
    slides = [Slide(_("The snake moves one cell. How many cells must we paint?"), start)]
    for _move in range(3):
        before = copy_of(board)
        reference.step(board, "right")
        changed = reference.changed_cells(before, board)
        words = _("The left side clears. For this moment, its player sees nothing.")
        slides.append(Slide(words, both(0, before, [])))
        kept += len(changed)
        words = _("The left is still painting. The right is done: {count} numbers changed.")
        slides.append(Slide(words.format(count=len(changed)), both(4, board, changed)))
        slides.append(Slide(_("Both now show the same picture."), both(height, board, [])))
        wiped += width * height
    answer = _(
        "For this snake, {few} cells a move, not {all}. The blank moments are the flicker."
    ).format(few=len(changed), all=width * height)
    return Demo(_("Clearing, or changed cells"), [*slides, replace(slides[-1], words=answer)])


def room_for_food() -> Demo:
    side = 8
    inside = zigzag(side, side)  # every cell within the walls, in an order that a snake can fill
    random = Random(5)  # seeded, so that the demo is always the same
    most_guesses = 1000

    def filled(free: int) -> Board:
        return arena(side, side, inside[: len(inside) - free][::-1])

    question = _("We guess cells until one is free. How many guesses as the board fills?")
    slides = [Slide(question, [Panel(filled(32))])]
    for free in (32, 18, 9, 4, 1, 0):
        guessed, listed = filled(free), filled(free)
        guesses: list[Position] = []
        while len(guesses) < most_guesses:
            guesses.append(random.choice(inside))
            x, y = guesses[-1]
            if guessed[y][x] == EMPTY:
                guessed[y][x] = listed[y][x] = FOOD
                break
        if free:
            words = _("Free cells: {free}. On average, guessing needs {tries:.2g} tries.").format(
                free=free, tries=len(inside) / free
            )
        else:
            words = _("Full. The guessing never ends. The list is just empty.")
        count = str(len(guesses)) if free else _("for ever")
        choices = reference.free_cells(filled(free))
        panels = [
            Panel(guessed, _("Guesses: {count}").format(count=count), sorted(set(guesses))),
            Panel(
                listed, _("List the free cells: {count} looks").format(count=len(inside)), choices
            ),
        ]
        slides.append(Slide(words, panels))
    return Demo(_("Finding room for food"), slides, numbers=False)


def autopilot_race() -> Demo:
    pilots = {
        _("Greedy"): reference.greedy_pilot,
        _("Zigzag"): reference.zigzag_pilot,
        _("Shortcuts"): reference.pilot,
        _("Champion"): make_champion(),
    }
    track = Track(0)
    entrants = [Entrant(name, fly(pilot, [track])[0]) for name, pilot in pilots.items()]
    question = _("Greedy heads straight for the food. Zigzag visits every cell. Who eats all 95?")
    slide = Slide(question, [Panel(Run(track).board())])
    race = race_data(entrants)
    for lane in race["lanes"]:
        lane.pop("note", None)  # it would answer the question
    return Demo(_("The autopilot race"), [slide], race=race)


DEMOS = [
    numbers_crawl,
    striped_snakes,
    eating_against_moving,
    clearing_against_changes,
    room_for_food,
    two_quick_keys,
    autopilot_race,
]


def _demo_data(demo: Demo) -> dict[str, Any]:
    slides = []
    for slide in demo.slides:
        panels = [] if demo.race else [panel_data(each, demo.numbers) for each in slide.panels]
        code = slide.code or demo.code
        slides.append({"words": slide.words, "code": code, "lit": slide.lit, "panels": panels})
    return {"title": demo.title, "slides": slides, "race": demo.race}


def demo_page() -> bytes:
    return slide_show([_demo_data(make()) for make in DEMOS])
