"""What a diagnosis may and may not say, and what looking for one may and may not do."""

# ruff: noqa: E501

import json
import tracemalloc

import pytest

from snake_lessons.engine import diagnosis, limits
from snake_lessons.engine.check import assess
from snake_lessons.engine.diagnosis import repairs
from snake_lessons.engine.repair import search
from snake_lessons.engine.repair.evaluator import Evaluator
from snake_lessons.engine.runner import judge_answer
from snake_lessons.engine.verdict import verdict_text
from snake_lessons.notebook.html import render
from tests.benchmark_diagnoses import JUDGED_ANSWERS, changed_since_judged
from tests.cells import EXERCISES, run_cell, solution_with, verdict_on
from tests.engine.diagnosis.tasks import TASKS, verdict_for


def test_two_faults_are_named_one_after_the_other():
    head_left_out, food_counted = ("HEAD <= cell", "HEAD < cell"), (" < FOOD", "")
    both = verdict_on("snake_length", solution_with("snake_length", *head_left_out, *food_counted))
    assert (both.mistake, both.diagnosis.kind) == ("off_by_one", "one_of_two")
    rest = verdict_on("snake_length", solution_with("snake_length", *food_counted))
    assert rest.diagnosis.kind == "forgotten_case"


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        (solution_with("Snake", ".pop()", ".pop(0)"), "wrong_end"),
        (solution_with("new_game", "board = make_board", "make_board"), "result_unused"),
        (
            solution_with("foods_to_win", "(width, height)", "(width - 2, height - 2)"),
            "needless_term",
        ),
        (
            solution_with(
                "find_cell",
                "    for y in",
                "    if value not in board:\n        return None\n    for y in",
            ),
            "needless_branch",
        ),
        (solution_with("Snake", "body[0]", "body[-1]"), "wrong_end"),
        (
            """
            def add_border(board):
                rows = len(board)
                columns = len(board[0])
                for y in range(rows):
                    for x in range(columns):
                        if x == 0 or y == 0 or y == rows - 1 or x == columns:
                            board[y][x] = WALL""",
            "off_by_one",
        ),
        (
            """
            def renumber(board):
                for y in range(len(board)):
                    for x in range(len(board[y])):
                        cell = board[y][x]
                        if HEAD < cell < FOOD:
                            cell = cell + 1""",
            "changes_a_copy",
        ),
        (
            solution_with(
                "Game",
                "    self.food = Food(self.free_cells())\n        if",
                "    Food(self.free_cells())\n        if",
            ),
            "result_unused",
        ),
    ],
)
def test_of_the_edits_that_would_do_the_idea_behind_the_fault_is_told(source, kind):
    assert verdict_for(source).mistake == kind


def test_a_number_is_blamed_where_it_is_worked_out_and_not_where_it_is_used():
    verdict = verdict_for("""
        def place_food(board):
            if free := free_cells(board):
                index = random.randint(0, len(free))
                x, y = free[index]
                board[y][x] = FOOD
                return x, y""")
    assert (verdict.mistake, verdict.diagnosis.values["line"]) == ("off_by_one", 3)


def test_a_return_in_a_loop_that_never_ran_is_not_blamed():
    verdict = verdict_for("""
        def count_below(limit, numbers):
            for count, number in enumerate(sorted(numbers)):
                if number >= limit:
                    return count
                if number == max(numbers):
                    return len(numbers)""")
    assert verdict.diagnosis.kind == "ends_in_an_empty_loop"


def test_an_empty_case_does_not_hide_a_fault_that_most_cases_show():
    verdict = verdict_for("""
        def total(numbers):
            result = 0
            for number in numbers:
                result += number
                return result""")
    assert (verdict.mistake, verdict.call) == ("return_inside_loop", "total([3, 8])")


@pytest.mark.parametrize(
    "source",
    [
        "def evens(numbers):\n    if numbers:\n        return numbers[:1]",
        'def screen_text(state, score):\n    if state != "playing":\n        return f"{state} {score}"',
        'def stripe_colour(index):\n    print("red")\n    return "white" if index else "pink"',
    ],
)
def test_only_a_function_that_prints_in_place_of_returning_is_told_so(source):
    verdict = verdict_for(source)
    assert verdict.status == "failed"
    assert "print" not in verdict.diagnosis


@pytest.mark.parametrize(
    "test",
    [
        "is_blocked(board, ahead) and ahead != (tail_x, tail_y)",
        "is_blocked(board, ahead) and (snake_length(board) > 2 or board[ahead[1]][ahead[0]] == WALL)",
    ],
)
@pytest.mark.parametrize("seed", [0, 5])
def test_a_snake_that_may_reverse_is_not_told_of_x_and_y(test, seed):
    namespace = run_cell(solution_with("move_snake", "is_blocked(board, ahead)", test))
    verdict = assess(EXERCISES["move_snake"], namespace, seed)
    assert verdict.status == "failed"
    assert verdict.mistake != "swapped"


def test_a_guess_that_passes_a_few_cases_by_luck_is_refuted(monkeypatch):
    """One more makes this pass every real case, and leaves it just as wrong."""
    source = (
        "def evens(numbers):\n    return [n for n in numbers if n % 2 == 0 and n != len(numbers)]"
    )
    assert verdict_for(source).mistake != "off_by_one"
    monkeypatch.setattr(search, "MOST_CASES", 0)
    assert verdict_for(source).mistake == "off_by_one"


def test_an_error_gets_one_explanation():
    source = solution_with("Wall", "self.width - 1", "width - 1")
    verdict = verdict_on("Wall", source)
    general = judge_answer(EXERCISES["Wall"], run_cell(source)).fault.advice
    assert verdict_text(verdict).count(verdict.diagnosis) == 1
    assert general not in verdict_text(verdict)
    assert render("findings", verdict).count("lives only until") == 1


@pytest.mark.parametrize("before", ["", "name = '蛇蛇'; "])
def test_code_is_quoted_as_it_was_typed(before):
    verdict = verdict_for(f"def room_inside(w, h):\n    {before}return w -2*h- 2  # the inside")
    assert verdict.diagnosis.values["code"] == "w -2*h- 2"


def test_an_edit_made_throughout_points_at_a_place_that_matters():
    verdict = verdict_for("""
        def count_below(limit, numbers):
            if len(numbers) > 99:
                return 0
            small = [n for n in numbers[:3] if n <= limit]
            return len(small + [n for n in numbers[3:] if n <= limit])""")
    told = verdict.diagnosis.values.get("explanation", verdict.diagnosis)
    assert told.values["line"] in (4, 5)


def test_an_error_is_shown_with_the_case_that_raises_it():
    colours = '{EMPTY: "black", WALL: "gray", HEAD: "gold", FOOD: "red"}'
    verdict = verdict_for(f"def cell_colour(value):\n    return {colours}[value]")
    assert (verdict.call, verdict.fault.summary) == ("cell_colour(3)", "KeyError: 3")


def test_their_text_stays_text():
    verdict = verdict_for('def stripe_colour(index):\n    return "<b>{x}" if index % 2 else "red"')
    assert "<b>{x}" in verdict.diagnosis
    assert "<b>" not in render("findings", verdict)


def test_an_answer_with_no_source_still_gets_what_its_results_show():
    verdict = assess(TASKS["total"], {"total": eval("lambda numbers: 7")})
    assert verdict.mistake == "same_result_always"


def test_a_helper_of_their_own_is_searched_too():
    verdict = verdict_for("""
        def is_even(number):
            return number % 2 != 0
        def evens(numbers):
            return [number for number in numbers if is_even(number)]""")
    assert (verdict.diagnosis.values["function"], verdict.diagnosis.values["line"]) == (
        "is_even",
        2,
    )


def test_the_search_changes_nothing_in_the_notebook(capsys):
    namespace = run_cell("""
        log, calls = [], 0
        def total(numbers):
            global calls
            calls += 1
            log.append(numbers)
            print("adding")
            return max(numbers, default=1) * 3""")
    before = dict(namespace)
    assert assess(TASKS["total"], namespace).status == "failed"
    assert (namespace, namespace["log"], capsys.readouterr().out) == (before, [], "")


GREEDY = [
    "text = 'ab'\n    for n in range(40):\n        text = text + str(n)\n    return len(text)",
    "size = 9\n    for n in numbers:\n        size = size + n\n        row = [0] * size\n    return size",
    "result = 2\n    for n in numbers * 3:\n        result = result + n ** 2\n    return result",
    "seen = [1]\n    for n in range(40):\n        seen.extend([n, numbers])\n    return len(seen)",
    "pair = ()\n    for n in range(40):\n        pair = (pair, n)\n    return pair",
]


@pytest.mark.parametrize("body", GREEDY)
def test_no_edit_can_fill_the_memory(body):
    tracemalloc.start()
    try:
        assert verdict_for(f"def total(numbers):\n    {body}").status == "failed"
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["make_tour", "zigzag_pilot", "follow_the_leader"])
def test_the_work_is_counted_and_not_timed(name, monkeypatch):
    """The same edits are tried whether or not the computer's speed may end a call."""
    source = solution_with(name, "1", "3")

    def work_done():
        charges = []
        with monkeypatch.context() as patch:
            charge = Evaluator.charge
            patch.setattr(
                Evaluator, "charge", lambda b, n: (charges.append(b.budget), charge(b, n))
            )
            return verdict_on(name, source).diagnosis, charges

    usual = work_done()
    monkeypatch.setattr(limits, "is_too_much", lambda seconds, share: False)
    assert work_done() == usual
    assert len(usual[1]) > 50


def test_python_does_not_warn_the_student_about_an_edit(recwarn):
    verdict = verdict_for("""
        def leaping_tick(board, direction):
            result = step(board, direction)
            if place_food(board) is None:
                return "won"
            return result""")
    assert (verdict.status, list(recwarn)) == ("failed", [])


def test_a_spent_budget_ends_the_search(monkeypatch):
    source = solution_with("is_blocked", " or board[y][x] == FOOD", "")
    assert verdict_on("is_blocked", source).mistake == "forgotten_case"
    monkeypatch.setattr(diagnosis, "SEARCH_BUDGET", 1000)
    assert verdict_on("is_blocked", source).mistake != "forgotten_case"


def test_the_stop_button_gives_up_the_explanation_and_keeps_the_verdict(monkeypatch):
    def stop(evidence):
        raise KeyboardInterrupt

    monkeypatch.setattr(diagnosis, "_causes", lambda evidence: [stop, repairs.any_repair])
    verdict = verdict_for("def total(numbers):\n    return sum(numbers) + 1")
    assert (verdict.status, verdict.diagnosis) == ("failed", "")


@pytest.mark.slow
def test_the_answers_that_were_judged_are_still_told_the_same():
    """If one is not, read it again, and record what you make of it."""
    assert changed_since_judged(json.loads(JUDGED_ANSWERS.read_bytes())) == {}
