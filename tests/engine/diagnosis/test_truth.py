"""What is told is borne out by the run, and is put where a student would look. Model-written."""

# ruff: noqa: E501, RUF001

import pytest

from snake_lessons.engine.check import rule_behind
from snake_lessons.engine.exercise import Problem
from snake_lessons.engine.runner import Failure
from snake_lessons.locale import kind_of
from tests.cells import EXERCISES, solution_with, verdict_on
from tests.engine.diagnosis.notebooks import verdict_in_its_lesson
from tests.engine.diagnosis.tasks import verdict_for


def test_a_line_that_is_right_as_its_names_read_is_not_blamed():
    sizes = "height = len(board)\n    last_row = height - 1\n    if x == 1 and"
    source = solution_with("zigzag_pilot", "if x == 1 and", sizes, "len(board) - 2", "last_row")
    told = verdict_on("zigzag_pilot", source).diagnosis
    assert (told.kind, told.values["whole"]) == ("number_too_big", "last_row = height - 1")


@pytest.mark.parametrize(
    ("width", "height", "line"), [("board[0]", "board[1]", 3), ("board", "board", 2)]
)
def test_of_two_sides_the_one_that_belies_its_name_is_blamed(width, height, line):
    source = f"""def is_victory(board):
    width = len({width})
    height = len({height})
    return snake_length(board) == room_inside(width, height)"""
    told = verdict_on("is_victory", source).diagnosis
    assert (told.kind, told.values["line"]) == ("wrong_side", line)


def test_a_call_that_failed_is_not_said_to_have_seeded():
    source = solution_with("boring_game", "place_food(", "random.seed(time())\n    place_food(")
    assert verdict_in_its_lesson("boring_game", source).diagnosis.kind == "never_made"


def test_a_large_first_value_is_not_said_to_come_from_an_example():
    source = """def greedy_pilot(board):
    food, best = find_cell(board, FOOD), "up"
    nearest = 9999
    for way in safe_directions(board):
        x, y = next_position(find_cell(board, HEAD), way)
        if abs(x - food[0]) + abs(y - food[1]) < nearest:
            best = way
    return best"""
    assert verdict_on("greedy_pilot", source).diagnosis.kind == "always_true"


def test_a_row_that_is_shared_because_a_line_is_misplaced_is_told_by_that_line():
    source = """def make_board(width, height):
    rows = []
    for y in range(height):
        row = []
        for x in range(width):
            row.append(EMPTY)
            rows.append(row)
    return rows"""
    told = verdict_on("make_board", source).diagnosis
    assert (told.kind, told.values["line"]) == ("inside_the_loop", 7)


def test_of_a_random_number_it_is_the_limit_that_is_off():
    drawn = "free_cells(board)[random.randint(0, len(free_cells(board)))]"
    source = f"""def place_food(board):
    if not free_cells(board):
        return None
    x, y = {drawn}
    board[y][x] = FOOD
    return x, y"""
    told = verdict_on("place_food", source).diagnosis
    assert (told.kind, told.values["code"]) == ("value_too_big", "len(free_cells(board))")


def test_a_short_name_for_a_part_of_the_object_is_not_blamed():
    source = """class Food:
    def __init__(self, cells):
        self.position = None
        position = self.position
        if cells:
            position = random.choice(cells)

    def is_at(self, position):
        return position == self.position"""
    told = verdict_on("Food", source).diagnosis
    assert (told.kind, told.values["line"]) == ("forgot_self", 6)


def test_given_code_is_not_blamed_and_an_error_in_it_is_traced_to_their_line():
    source = solution_with(
        "Game", "Wall(width, height)", "(width, height)", "Snake(cells)", "cells"
    )
    fault = verdict_on("Game", source).fault
    [origin] = fault.origins.parts
    assert (origin.values["code"], origin.values["line"]) == ("self.wall", 5)
    source = solution_with("Game", "Wall(width, height)", "Wall(width, height + 1)")
    assert verdict_on("Game", source).diagnosis.values["line"] == 5


def test_only_the_values_of_the_round_that_failed_are_shown():
    verdict = verdict_for("""
        def total(numbers):
            result = 0
            for place in range(len(numbers)):
                result = result + min(numbers[place * place * 3], 9) + 0 * max(numbers)
            return result""")
    shown = {each.values["code"]: each.kind for each in verdict.fault.origins.parts}
    assert shown == {"numbers": "value_passed_in", "place": "value_from_a_line"}


def test_a_variable_of_the_lesson_is_named():
    source = solution_with("place_food", "free_cells(board)", "corners")
    told = verdict_in_its_lesson("place_food", source).diagnosis
    assert (told.kind, told.values["name"]) == ("leftover_variable", "corners")


def test_a_fact_that_does_no_harm_is_not_told():
    source = "start = 4\n" + solution_with(
        "length_after", "return 4 +", "spare = 1\n    return start -"
    )
    assert verdict_on("length_after", source).mistake == "wrong_operator"


def test_a_list_that_the_function_emptied_is_not_said_to_have_come_empty():
    verdict = verdict_for("""
        def steer(last_move, keys):
            if not keys:
                return last_move
            while keys:
                keys.pop()
            return key_to_direction(keys[-1], last_move)""")
    assert verdict.diagnosis.kind == "nothing_in_it"


def test_chinese_punctuation_in_their_own_words_is_not_the_mistake():
    verdict = verdict_for("""
        def screen_text(state, score):
            return "" if state == "playing" else f"完！（{score}）"
        """)
    assert (verdict.kind, verdict.diagnosis) == ("same_screen", "")


def test_a_list_of_pairs_is_not_drawn_as_a_board():
    verdict = verdict_on(
        "make_tour", solution_with("make_tour", "return tour", "return list(map(list, tour))")
    )
    assert (verdict.status, verdict.panels) == ("failed", ())


@pytest.mark.parametrize(
    "name", ["cell_colour", "food_worth", "screen_text", "greedy_pilot", "place_food"]
)
def test_where_any_result_will_do_no_one_result_is_expected(name):
    verdict = verdict_on(name, f"def {name}(*values):\n    return None")
    assert verdict.expected.kind.startswith("expected_")


def test_a_script_is_cut_to_the_lines_that_its_failure_needs():
    stale = (
        "list(cells)",
        "list(cells)\n        self.first = cells[0]",
        "self.body[0]",
        "self.first",
    )
    verdict = verdict_on("Snake", solution_with("Snake", *stale))
    assert (len(verdict.call.split("\n")), verdict.rule.kind) == (3, "rule_head")


@pytest.mark.parametrize("name", ["Snake", "DequeSnake"])
def test_removing_the_tail_by_its_value_fails(name):
    source = solution_with(name, "self.body.pop()", "self.body.remove(self.body[-1])")
    assert verdict_on(name, source).status == "failed"


@pytest.mark.parametrize("name", EXERCISES)
def test_every_case_tests_a_rule_whose_hint_exists_and_every_rule_has_a_case(name):
    exercise = EXERCISES[name]
    failures = (Failure(case, None, Problem(""), "") for case in exercise.cases_for(0))
    told = {rule_behind(exercise, failure).kind for failure in failures}
    assert told == {rule.kind for rule in exercise.rules if "problem" not in rule.when}
    assert {rule.hint for rule in exercise.rules} <= {1, 2, 3}


def next_position(*lines):
    return "def next_position(position, direction):\n    x, y = position\n    " + "\n    ".join(
        lines
    )


@pytest.mark.parametrize(
    ("source", "untrue"),
    [
        (next_position("new_y = y + len(direction)", "return new_x, new_y"), "misspelt_variable"),
        (solution_with("free_cells", "cells = []", "cell = 0"), "misspelt_variable"),
        (next_position("dy = +1", "return x, y + dy * len(direction)"), "plus_after_equals"),
        (solution_with("Snake", "self.body.pop", "self.pop"), "never_stored"),
        (solution_with("Snake", "position in self.body", "position in cells"), "needs_self"),
        ("def delay_for(length):\n    return [150, 100, 50][3 + 0 * length]", "fixed_size"),
        ("def delay_for(length):\n    return sum(length < n for n in [10, 20, 30])", "fixed_list"),
        (solution_with("greedy_pilot", "nearest = None", "nearest = [9999, 'up'][0]", "abs(x", "(x", "abs(y", "(y"), "fixed_list"),
        (solution_with("zigzag_pilot", "if y % 2 == 1:", "odd = y % 2\n    if x < 3 and odd:"), "half_a_comparison"),
        (solution_with("follow_the_leader", "    for", "    blocks = list(blocks)\n    for", "1, 0", "1, 1"), "not_in_place"),
        (solution_with("place_snake", "    number = HEAD\n", "", "in cells:", "in cells:\n        number = 2", "[y][x]", "[x][y]"), "changed_in_vain"),
        (solution_with("lumpy_grow", '[-1]["position"]', "[-1]", ': spot', ': spot["position"]', "blocks[-2]", "spot", "spot", "tail"), "number_too_big"),
        (solution_with("lumpy_grow", "[-1]", "[-2]"), "wrong_order"),
        (solution_with("Food", "return self.position", "self.position"), "compares_instead_of_setting"),
    ],
)  # fmt: skip
def test_code_that_only_looks_like_a_usual_mistake_is_not_told_of_it(source, untrue):
    verdict = verdict_for(source)
    told = getattr(verdict.diagnosis, "values", {}).get("explanation", verdict.diagnosis)
    assert verdict.status == "failed"
    assert kind_of(told) != untrue


def test_the_operand_that_has_no_items_is_the_one_after_in():
    source = solution_with("find_cell", "board[y][x] == value", "value in board[y][x]")
    assert verdict_for(source).diagnosis.values["code"] == "board[y][x]"
