"""A beginner's dead ends, on a small laptop: each has a next step, and it is in view."""

import pytest

from tests.browser.lab import NOTEBOOK, wait_for
from tests.cells import solution_with
from tests.teacher.grade.handins import model
from tests.wording import says

KIT = "from snake_lessons import *\nfrom snake_lessons.reference import *"
FILLER = "# filler\n" * 12


def test_a_replaced_function_is_named_and_the_advice_brings_it_back(lab):
    lab.open_cells(KIT, "ready = 1", "ready('step')")
    wait_for(lambda: "was a function, until this line replaced it: ready = 1" in lab.text_under(2))
    lab.run_cell(0)
    lab.run_cell(2)
    wait_for(lambda: lab.text_under(2).endswith("True"))


def test_an_emptied_cell_gets_its_starter_back_and_a_deleted_one_the_students_code(course):
    course.open("00_welcome.ipynb")
    answer = course.index_of("def length_after")
    starter = course.cells()[answer]["source"]
    course.run_all()
    assert "def length_after(" not in course.text_under(answer + 1)
    course.write(answer, "")
    course.run_cell(answer + 1)
    rescue = course.cell(answer + 1).locator("pre:visible").first
    wait_for(lambda: rescue.inner_text() == starter)
    wait_for(lambda: course.is_in_view(rescue))

    course.write(answer, mine := "def length_after(foods):\n    return 2 + foods + 2")
    course.run_cell(answer)
    course.page.evaluate(f"{NOTEBOOK}.model.sharedModel.deleteCell({answer})")
    course.run_cell(answer)
    wait_for(lambda: "passed" in course.text_under(answer) and mine in course.text_under(answer))


def test_a_set_up_cell_that_was_emptied_and_saved_is_shown(course):
    course.open("02_snake.ipynb")
    set_up = course.cells()[1]["source"]
    course.write(1, "")
    course.write(place := course.index_of("def place_snake"), "make_board(3, 3)")
    course.command("docmanager:save")
    course.run_cell(place)
    wait_for(lambda: set_up in course.text_under(place))


def test_stop_shows_only_the_students_lines_and_names_the_loop(lab, tmp_path):
    loop = f"""

def wander(board):
    while True:
        open({str(tmp_path / "begun")!r}, "w").close()
        find_cell(board, 99)
wander(make_board(99, 99))"""
    lab.open_unrun(KIT, loop)
    lab.run_cell(0)
    lab.page.evaluate(f"{NOTEBOOK}.activeCellIndex = 1")
    lab.press("Control+Enter")
    wait_for((tmp_path / "begun").exists)
    lab.page.get_by_title("Interrupt the kernel").click()
    wait_for(lambda: says(lab.text_under(1), "endless_loop"))
    assert "In wander, on line 4 of its cell" in lab.text_under(1)
    assert "snake_lessons" not in lab.text_under(1)


def test_an_endless_crawl_has_a_short_traceback(lab):
    crawl = "def crawl(canvas):\n    while True:\n        canvas.sleep(300)\ncrawl(Canvas())"
    lab.open_cells(KIT, crawl)
    wait_for(lambda: says(lab.text_under(1), "title_too_much_drawing"), 60)
    assert "In crawl, on line 2" in lab.text_under(1)
    assert ".py" not in lab.text_under(1)


def test_the_merge_check_cites_only_lines_that_are_in_a_cell(course):
    course.open_cells(KIT, model("move_snake"), "check('move_snake')")
    course.close()
    step = """def step(board, direction):
    x, y = next_position(find_cell(board, HEAD), direction)
    if board[y][x] == FOOD:
        return grow_snake(board, direction)
    return move_snake(board, direction)
check("step")"""
    brought = "move_snake = bring('move_snake')"
    course.open_cells(KIT, brought, f"\n\n{model('grow_snake')}", step)
    wait_for(lambda: "two copies" in course.text_under(3))
    lines, text = course.cells()[2]["source"].split("\n"), course.text_under(3)
    cited = [line.split(": ", 1) for line in text.split("\n") if line.startswith("grow_snake, ")]
    assert cited
    assert all(lines[int(place.split()[-1]) - 1].strip() == code for place, code in cited)
    assert "move_snake, from an earlier lesson" in text
    assert "move_snake, line" not in text


def test_a_slow_method_is_blamed_and_not_the_loop_that_calls_it(lab):
    slow = "any(list(self.body)[n] == position for n in range(len(self.body)))"
    snake = solution_with("Snake", "position in self.body", slow)
    game = "play(lambda: Game(40, 40, [(1, 1)] * 1200), steer, Game.tick)"
    lab.open_cells(f"import random\n{KIT}", snake, model("Game"), game)
    report = lab.game().locator(".snake-report")
    wait_for(lambda: "In Snake.covers" in report.inner_text() and slow in report.inner_text())


@pytest.mark.parametrize(
    ("start", "keys"), [(4, ["Shift+Enter"]), (4, ["Control+Enter"]), (3, ["Shift+Enter"] * 2)]
)
def test_a_failed_checks_headline_is_in_view(lab, start, keys):
    wrong = solution_with("new_game", "place_food(board)", "print('a\\n' * 40)")
    lab.open_cells(KIT, FILLER, FILLER, wrong, "", *[FILLER] * 3)
    lab.write(4, "check('new_game')")
    for _ in range(2):
        lab.cell(start).locator(".cm-content").click()
        lab.press(*keys)
        lab.cell(4).get_by_text("is not right yet.").wait_for()
        lab.page.wait_for_timeout(2500)  # for any late scroll
        assert lab.is_in_view(lab.cell(4).get_by_text("is not right yet."))


def test_lesson_nine_gives_the_traceback_that_it_promises(course):
    course.open("09_bug_hunt.ipynb")
    course.run_all()
    game = course.cell(place := course.index_of("play(new_game, frozen_steer"))
    course.scroll_to(place)
    game.get_by_role("button", name="Start", exact=True).click()
    course.press("x")
    wait_for(lambda: "KeyError: 'x'" in game.inner_text() and "ways[name]" in game.inner_text())
    call = 'frozen_steer("up", ["x"])'
    assert call in course.cells()[place - 2]["source"]
    course.write(place, call)
    course.run_cell(place)
    wait_for(lambda: "Traceback" in game.inner_text() and "KeyError: 'x'" in game.inner_text())


def test_a_double_click_on_the_written_answer_lets_it_be_typed(course):
    course.open("06_stripes.ipynb")
    place, before = course.index_of("Double-click here"), course.layout()["cells"]
    course.scroll_to(place)
    course.cell(place).locator("em").dblclick()
    course.page.keyboard.type(typed := "a bad stripe adds a block")
    course.press("Shift+Enter")
    after = course.layout()["cells"]
    assert after.pop(place)[1] == f"**Why the stripes break:**\n\n{typed}"
    assert after == before[:place] + before[place + 1 :]
