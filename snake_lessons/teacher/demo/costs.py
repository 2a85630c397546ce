"""Demos that count work: moving stripes, drawing, finding room for food, and the race."""

from dataclasses import replace
from random import Random

from snake_lessons import reference
from snake_lessons.board import EMPTY, FOOD, Block, Board, Position
from snake_lessons.course.scenes import arena, zigzag
from snake_lessons.engine.pictures import Panel
from snake_lessons.engine.values import plain
from snake_lessons.locale import _
from snake_lessons.snake.champion import make_champion
from snake_lessons.snake.grids import Paint
from snake_lessons.snake.race import Entrant, Run, Track, fly
from snake_lessons.snake.standings import race_data
from snake_lessons.teacher.demo.slides import Demo, Slide

STRIPE_MOVES, LANE = 4, 10


def _lane(blocks: list[Block], caption: str, moved: list[Position]) -> Panel:
    row: list[Paint | None] = [None] * LANE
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
    wiped = kept = 0

    def both(rows: int, shown: Board, marks: list[Position]) -> list[Panel]:
        partly = [*plain(board)[:rows], *[[None] * width] * (height - rows)]
        return [
            Panel(partly, _("Clear and redraw: {count} so far").format(count=wiped + rows * width)),
            Panel(plain(shown), _("Changed cells: {count} so far").format(count=kept), marks),
        ]

    start = [
        Panel(plain(board), _("Clear and redraw")),
        Panel(plain(board), _("Changed cells only")),
    ]
    slides = [Slide(_("The snake moves one cell. How many cells must we paint?"), start)]
    for _move in range(3):
        before = plain(board)
        reference.step(board, "right")
        changed = reference.changed_cells(before, board)
        slides.append(
            Slide(
                _("The left side clears. For this moment, its player sees nothing."),
                both(0, before, []),
            )
        )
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
    side, random = 8, Random(5)
    inside, most_guesses = zigzag(side, side), 1000

    def filled(free: int) -> Board:
        return arena(side, side, inside[: len(inside) - free][::-1])

    question = _("We guess cells until one is free. How many guesses as the board fills?")
    slides = [Slide(question, [Panel(filled(32))])]
    for free in (32, 18, 9, 4, 1, 0):
        guessed, listed, guesses = filled(free), filled(free), list[Position]()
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
