"""06_stripes: the snake as a list of coloured blocks."""

from collections.abc import Sequence
from random import Random

from snake_lessons import reference
from snake_lessons.board import Block, Position
from snake_lessons.course.scenes import GENERATED, Case, random_cells, zigzag
from snake_lessons.engine.exercise import Exercise, Rule
from snake_lessons.engine.judges import by_changes


def blocks(colours: str, cells: Sequence[Position] = ()) -> list[Block]:
    """Blocks from their initials, head first. By default they face right, along row 1."""
    cells = cells or [(x, 1) for x in range(len(colours), 0, -1)]
    names = {"R": "red", "W": "white"}
    return [
        {"position": cell, "colour": names[letter]}
        for cell, letter in zip(cells, colours, strict=False)
    ]


def any_move(random: Random) -> Case:
    new_head, *cells = random_cells(random)
    colours = random.choice(["RW", "WR"]) * len(cells)
    return Case(GENERATED, blocks=blocks(colours, cells), new_head=new_head)


MOVES = [
    Case("An odd snake", blocks=blocks("RWR"), new_head=(4, 1)),
    Case("An even snake turns", blocks=blocks("RWRW"), new_head=(4, 2)),
    Case("A white head", blocks=blocks("WRWRW"), new_head=(6, 1)),
    Case("Only two blocks", blocks=blocks("RW"), new_head=(3, 1)),
    Case("A very long snake", blocks=blocks("RW" * 50, zigzag(20, 20)[1:]), new_head=(1, 1)),
]


EXERCISES = [
    Exercise(
        reference.stripe_colour,
        cases=[
            Case("The head", index=0),
            Case("The next block", index=1),
            Case("The block after that", index=2),
        ],
        generate=lambda random: Case(GENERATED, index=random.randint(3, 323)),
        rules=[Rule("rule_stripe_colour", hint=2)],
    ),
    Exercise(
        reference.make_stripes,
        cases=[
            Case("Three blocks", cells=[(3, 1), (2, 1), (1, 1)]),
            Case("Four blocks, with a bend", cells=[(3, 2), (3, 1), (2, 1), (1, 1)]),
        ],
        generate=lambda random: Case(GENERATED, cells=random_cells(random)),
        rules=[Rule("rule_make_stripes", hint=3)],
    ),
    Exercise(
        reference.follow_the_leader,
        cases=MOVES,
        generate=any_move,
        judge=by_changes,
        rules=[Rule("rule_follow_the_leader", hint=1)],
    ),
    Exercise(
        reference.jump_tail,
        cases=MOVES,
        generate=any_move,
        judge=by_changes,
        rules=[Rule("rule_jump_tail", hint=2)],
    ),
    Exercise(
        reference.jump_and_repaint,
        cases=MOVES,
        generate=any_move,
        judge=by_changes,
        rules=[Rule("rule_jump_and_repaint", hint=2)],
    ),
]
