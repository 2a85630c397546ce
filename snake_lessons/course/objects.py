"""08_objects: the game again, as classes, and three ways to store a body.

A class is tried with a `Script`, which is a few lines of Python. The value of each line is compared
with the model's, unless the line ends with a semicolon.
"""

from collections import deque
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

from snake_lessons import reference
from snake_lessons.board import DIRECTIONS, neighbour
from snake_lessons.course.scenes import GENERATED, Script, random_cells, random_size, random_snake
from snake_lessons.engine.exercise import Exercise, Problem, Rule
from snake_lessons.engine.judges import named
from snake_lessons.engine.scripts import by_each_line
from snake_lessons.locale import Message, _

SHORT, CURLED = "[(2, 1), (1, 1)]", "[(1, 1), (1, 2), (2, 2), (2, 1)]"


def any_wall(random: Random) -> Script:
    width, height = random_size(random)
    places = [(random.randrange(width), random.randrange(height)) for _count in range(4)]
    questions = "".join(f"wall.blocks({place})\n" for place in places)
    return Script(GENERATED, f"wall = Wall({width}, {height})\n{questions}", "Wall")


def body_cases(name: str) -> list[Script]:
    """What every way of storing a body must do."""
    start = f"snake = {name}([(3, 1), (2, 1), (1, 1)])"
    programs = {
        _("A new snake"): f"{start}\nsnake.cells()",
        _("One move"): f"{start}\nsnake.move((3, 2));\nsnake.cells()",
        _("One meal"): f"{start}\nsnake.grow((4, 1));\nsnake.cells()",
        _("A snake of one cell"): f"snake = {name}([(1, 1)])\nsnake.move((2, 1));\nsnake.cells()",
        _("A move into the cell that the tail leaves"): (
            f"snake = {name}({CURLED})\nsnake.move((2, 1));\nsnake.cells()"
        ),
        _("Two snakes"): f"{start}\nother = {name}([(1, 3), (2, 3)])\nother.cells()\nsnake.cells()",
        _("The snake keeps a copy, so the list that was passed in stays as it was"): (
            f"cells = [(2, 1), (1, 1)]\nsnake = {name}(cells)\nsnake.move((3, 1));\ncells"
        ),
        _("A very long snake"): (
            f"snake = {name}([(1, 1)])\nfor x in range(2, 1201): snake.grow((x, 1))\n"
            "len(snake.cells())"
        ),
    }
    return [Script(title, program, name) for title, program in programs.items()]


def any_journey(name: str, questions: str, random: Random) -> Script:
    """Make a script of three moves or meals. `questions` are lines to add, about one cell."""
    cells = random_cells(random)[:8]
    lines = [f"snake = {name}({cells[3:]})"]
    for cell in cells[2::-1]:
        lines += [f"snake.{random.choice(['move', 'grow'])}({cell});", "snake.cells()"]
    return Script(GENERATED, "\n".join(lines) + questions.format(cells[-1]), name)


def keeps_a_deque(answer: Callable[..., Any]) -> Problem | None:
    """Refuse a snake that has no deque, or that makes a new one for each move."""
    snake = answer([(2, 1), (1, 1)])
    deques = [each for each in vars(snake).values() if isinstance(each, deque)]
    if not deques:
        return named(Problem(Message("no_deque")))
    snake.move((3, 1))
    if not any(each is deques[0] for each in vars(snake).values()):
        return named(Problem(Message("deque_rebuilt")))
    return None


def keeps_only_links(answer: Callable[..., Any]) -> Problem | None:
    """Refuse a linked snake that also keeps its whole body in a list."""
    snake = answer([(x, 1) for x in range(9, 0, -1)])
    for name, value in vars(snake).items():
        if isinstance(value, list | deque | tuple | dict) and len(value) > 2:
            return named(Problem(Message("whole_body_kept", name=name)))
    return None


def a_game(title: str, cells: str, food: str, *lines: str, size: str = "6, 5") -> Script:
    """Make a script that sets up a game with this snake and food, and then runs the lines."""
    opening = [f"game = Game({size}, {cells})", f"game.food.position = {food}"]
    return Script(title, "\n".join([*opening, *lines]), "Game")


def any_game(random: Random) -> Script:
    width, height = random_size(random)
    cells = random_snake(random, width, height)[:6]
    way = random.choice(list(DIRECTIONS))
    ahead = neighbour(cells[0], way)
    is_free = ahead not in cells and 0 < ahead[0] < width - 1 and 0 < ahead[1] < height - 1
    food = ahead if is_free and random.random() < 0.5 else None
    lines = [f'game.tick("{way}")', "game.snake.cells()"]
    return a_game(GENERATED, str(cells), str(food), *lines, size=f"{width}, {height}")


STATE = ("game.snake.cells()", "game.food.position")  # lines that show how a game stands
BODY_RULES = [
    Rule("rule_head", hint=1, line="snake.head"),
    Rule("rule_covers", hint=2, line="snake.covers"),
    Rule("rule_copy_of_cells", hint=2, line="cells"),
    Rule("rule_first_cells", hint=1, case=["A new snake", "Two snakes"]),
    Rule("rule_into_the_tail", hint=2, case="A move into the cell that the tail leaves"),
    Rule("rule_grow_and_move", hint=3),
]
THREE = "[(1, 1), (2, 1), (3, 1)]"

EXERCISES = [
    Exercise(
        reference.Wall,
        cases=[
            Script("A wall knows its size", "wall = Wall(6, 4)\nwall.width\nwall.height", "Wall"),
            *(
                Script(title, f"wall = Wall(6, 4)\nwall.blocks({place})", "Wall")
                for title, place in [
                    (_("Just inside the top left corner"), (1, 1)),
                    (_("Just inside the bottom right corner"), (4, 2)),
                    (_("The left edge"), (0, 2)),
                    (_("The right edge"), (5, 2)),
                    (_("The top edge"), (2, 0)),
                    (_("The bottom edge"), (2, 3)),
                ]
            ),
            Script(
                "A big board",
                "wall = Wall(40, 40)\nwall.blocks((19, 38))\nwall.blocks((39, 20))",
                "Wall",
            ),
            Script("Two walls", "one = Wall(4, 5)\ntwo = Wall(9, 9)\none.blocks((3, 1))", "Wall"),
        ],
        generate=any_wall,
        judge=by_each_line,
        rules=[
            Rule("rule_wall_edges", hint=2, line=["wall.blocks", "one.blocks"]),
            Rule("rule_wall_size", hint=1),
        ],
    ),
    Exercise(
        reference.Snake,
        cases=[
            Script("Its head", f"snake = Snake({SHORT})\nsnake.head()\nsnake.head()", "Snake"),
            *body_cases("Snake"),
            *(
                Script("What it covers", f"snake = Snake({SHORT})\nsnake.covers({place})", "Snake")
                for place in [(2, 1), (1, 1), (1, 2)]
            ),
        ],
        generate=partial(any_journey, "Snake", "\nsnake.head()\nsnake.covers({})"),
        judge=by_each_line,
        rules=BODY_RULES,
    ),
    Exercise(
        reference.Food,
        cases=[
            Script(title, program, "Food")
            for title, program in {
                _("One choice"): "food = Food([(3, 2)])\nfood.position\nfood.is_at((3, 2))",
                _("Somewhere else"): "food = Food([(3, 2)])\nfood.is_at((2, 3))",
                _("No room"): "food = Food([])\nfood.position\nfood.is_at((1, 1))",
                _("The food is asked 50 times, to see that it stays put"): (
                    f"food = Food({THREE})\nall(food.is_at(food.position) for n in range(50))"
                ),
                _("200 foods are made, to see that each choice comes up at random"): (
                    f"sorted({{Food({THREE}).position for n in range(200)}})"
                ),
            }.items()
        ],
        generate=lambda random: Script(
            GENERATED, f"food = Food([{random_size(random)}])\nfood.position", "Food"
        ),
        judge=by_each_line,
        rules=[Rule("rule_no_choices", hint=2, case="No room"), Rule("rule_food_choice", hint=2)],
    ),
    Exercise(
        reference.Game,
        cases=[
            Script(
                "A new game with one free cell",
                f"game = Game(5, 3, {SHORT})\ngame.wall.width\ngame.wall.height\n"
                + "\n".join(STATE),
                "Game",
            ),
            a_game("One move", SHORT, "(4, 3)", 'game.tick("down")', *STATE),
            a_game("Into the wall", SHORT, "(4, 3)", 'game.tick("up")', *STATE),
            a_game("Into its own tail", CURLED, "(4, 3)", 'game.tick("right")', *STATE),
            a_game(
                "A meal brings new food",
                SHORT,
                "(3, 1)",
                'game.tick("right")',
                *STATE,
                size="6, 3",
            ),
            a_game(
                "A big board",
                "[(37, 38), (36, 38)]",
                "(4, 3)",
                'game.tick("right")',
                *STATE,
                size="40, 40",
            ),
            a_game(
                "The last food",
                SHORT,
                "(3, 1)",
                'game.tick("right")',
                STATE[0],
                size="5, 3",
            ),
            Script(
                "200 games are made, to see that the food can be on any free cell",
                f"sorted({{Game(5, 4, {SHORT}).food.position for n in range(200)}})",
                "Game",
            ),
        ],
        generate=any_game,
        judge=by_each_line,
        rules=[
            Rule("rule_game_crash", hint=2, case=["Into the wall", "Into its own tail"]),
            Rule("rule_game_meal", hint=3, case=["A meal brings new food", "The last food"]),
            Rule("rule_game_parts", hint=1, case="A new game with one free cell"),
            Rule("rule_game_tick", hint=2),
        ],
    ),
    Exercise(
        reference.DequeSnake,
        cases=body_cases("DequeSnake"),
        generate=partial(any_journey, "DequeSnake", ""),
        judge=by_each_line,
        review=keeps_a_deque,
        rules=BODY_RULES[2:],  # it has no `head` or `covers`
    ),
    Exercise(
        reference.LinkedSnake,
        cases=body_cases("LinkedSnake"),
        generate=partial(any_journey, "LinkedSnake", ""),
        judge=by_each_line,
        review=keeps_only_links,
        rules=[Rule("rule_links", hint=2)],
    ),
]
