"""Demos of one move: the numbers, eating, and two quick keys."""

from collections.abc import Iterator

from snake_lessons import reference
from snake_lessons.board import (
    EMPTY,
    FOOD,
    HEAD,
    Board,
    cells_holding,
    parse_board,
    snake_positions,
)
from snake_lessons.engine.pictures import Panel, differing_cells
from snake_lessons.engine.values import plain
from snake_lessons.locale import _
from snake_lessons.teacher.demo.slides import Demo, Slide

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


def _stages(board: Board) -> Iterator[Panel]:
    """A step to the right: the cell ahead, the tail, the numbers, and the new head."""
    snake = snake_positions(board)
    x, y = ahead = reference.next_position(snake[HEAD], "right")
    yield Panel(plain(board), marks=[ahead])
    tail_x, tail_y = snake[max(snake)]
    if board[y][x] != FOOD:
        board[tail_y][tail_x] = EMPTY
    yield Panel(plain(board), marks=[(tail_x, tail_y)])
    before = plain(board)
    reference.renumber(board)
    yield Panel(plain(board), marks=differing_cells(before, board))
    board[y][x] = HEAD
    yield Panel(plain(board), marks=[ahead])


def numbers_crawl() -> Demo:
    board = parse_board(BENT)
    start = plain(board)
    words = [
        _("Look ahead first. A 0 is free, so we may move."),
        _("The tail's cell becomes 0."),
        _("Every snake number goes up by 1. For a moment there is no head."),
        _("Write a 2 in the cell ahead. The snake has moved."),
    ]
    stages = enumerate(zip(words, _stages(board), strict=True), 1)
    ends = [snake_positions(start)[number] for number in (HEAD, 5)]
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
    meal[2][5] = FOOD

    def both(left: Panel, right: Panel) -> list[Panel]:
        return [
            Panel(left.grid, _("Moving"), left.marks),
            Panel(right.grid, _("Eating"), right.marks),
        ]

    question = _("One snake moves, and one eats. Which of these steps will differ?")
    slides = [Slide(question, both(Panel(plain(plain_move)), Panel(plain(meal))))]
    words = [
        _("Both look ahead, and neither is blocked."),
        _("Here is the difference: the snake that eats keeps its tail."),
        _("Both add 1 to every snake number. Walls and food stay as they are."),
        _("Both write the new head."),
    ]
    for line, (text, *panels) in enumerate(
        zip(words, _stages(plain_move), _stages(meal), strict=True)
    ):
        slides.append(Slide(text, both(*panels), [line]))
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

    hasty = ["right"]
    for key in keys:
        hasty.append(reference.steer(hasty[-1], [key]))
    careful = [reference.steer("right", keys[:count]) for count in range(len(hasty))]
    after = []
    for way in (hasty[-1], careful[-1]):
        result = reference.step(copy := plain(board), way)
        after.append(
            Panel(
                copy,
                _("It moved") if result == "moved" else _("It crashed"),
                [reference.next_position(head, way)],
            )
        )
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
