"""With solutions = false, nothing in the kit shows one."""

import pytest

from snake_lessons import reference
from snake_lessons.course import SNAKE
from tests.cells import open_notebook, run_cell
from tests.teacher.grade.handins import run, solved, write
from tests.wording import says

WAYS = [
    'show(bring("step"))',
    'show(bring("step"), bring("tick"))',
    'def mine(): pass\nshow(mine, bring("step"))',
    'show(bring("Snake"))',
    'show(bring("Snake")([(1, 1)]).move)',
    'show(functools.cache(bring("step")))',
    'show(bring("step").__code__)',
    "show(reference)",
    'step = bring("step")\nreplay("step")',
    'replay(bring("move_snake"), [[2, 3, 0]], "up")',
]


def shown_by(source, folder, outputs):
    open_notebook(folder)
    run_cell(f"import functools\nfrom snake_lessons import *\n{source}", {"reference": reference})
    return str(outputs)


def start(folder, released):
    write(folder.parent, {"course.toml": f"released = {released}\nsolutions = false"})
    run("start", folder, "--copy-only", "--course", folder.parent / "course.toml")
    (folder.parent / "course.toml").unlink()


@pytest.mark.parametrize("source", WAYS)
def test_no_function_shows_one(work, outputs, source):
    start(work, [0, 1])
    (work / "week 1").mkdir()
    shown = shown_by(source, work / "week 1", outputs)
    assert says(shown, "write_your_own")
    assert "def " not in shown


def test_what_a_released_lesson_shows_and_a_students_own_code_are_shown(work, outputs):
    start(work, [4])
    own = "def double(n): return 2 * n\nshow(double)"
    shown = shown_by(f'show(bring("move_snake"))\nshow(bring("step"))\n{own}', work, outputs)
    assert ["def move_snake" in shown, "def step" in shown, "def double" in shown] == [1, 0, 1]


def test_hints_and_code_to_mend_are_kept_back_with_their_lesson(work, outputs):
    start(work, [0, 1])
    assert "def leaping_tick(" not in shown_by('check("leaping_tick")', work, outputs)
    first = SNAKE["step"].hints[0][:20]
    assert first not in shown_by('hint("step")\ncheck("step")', work, outputs)
    assert says(run("reset", 9, work).output, "lesson_is_not_out")
    start(work, [4, 9])
    start(work, [5])  # the lessons that were given out before are still there
    assert first in shown_by('hint("step")', work, outputs)
    assert "def leaping_tick(" in shown_by('check("leaping_tick")', work, outputs)


def test_export_says_what_is_left_until_all_of_it_is_the_students(work):
    start(work, [0, 1, 2])
    write(work, {"01_border.ipynb": solved("01_border")})
    output = run("export", work).output
    assert "place_snake" in output.partition("not out")[0]
    assert "make_board" not in output
    assert len(says(output, "left_for_later")) == 4
    assert not list(work.glob("*.py"))
    write(work, {f"{lesson}.ipynb": solved(lesson) for lesson in SNAKE.lessons})
    assert not says(run("export", work).output, "export_borrowed")
    assert "def step(" in (work / "my_snake.py").read_text("utf-8")
