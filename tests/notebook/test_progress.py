import pytest

from snake_lessons.locale import Message
from snake_lessons.notebook.saved_work import Progress
from tests.cells import EXERCISES, LESSONS, run_cell, solution_with


def test_two_open_notebooks_keep_each_others_progress(work):
    first, second = Progress(work, print), Progress(work, print)
    first.record("make_board", "passed")
    second.record("find_cell", "failed")
    second.record("make_board", "failed")
    later = Progress(work, print)
    statuses = [later.status(name) for name in ("make_board", "find_cell", "tick")]
    assert statuses == ["passed", "failed", "not_attempted"]


def test_the_progress_view_shows_the_whole_course_and_what_is_next(outputs):
    run_cell("def length_after(n): return n + 4\ncheck(length_after)\ncheck(room_inside)\ncheck()")
    view = outputs[-1]
    assert view["text/plain"].split("\n") == [
        Message("progress", passed=1, total=len(EXERCISES)),
        Message("next_exercise", name="room_inside", lesson="0. Welcome to Snake"),
    ]
    page = view["text/html"]
    assert all(f'href="{lesson}.ipynb"' in page for lesson in LESSONS)
    assert "✓ length_after" in page
    assert "… room_inside" in page
    assert page.count("exercises, not begun") == len(LESSONS) - 1


def test_the_progress_view_lists_every_exercise_of_a_lesson_that_is_begun(outputs):
    for first, *_ in LESSONS.values():
        run_cell(f"check({first.name!r})", run_cell(solution_with(first.name)))
    run_cell("check()")
    assert all(f" {name}</span>" in outputs[-1]["text/html"] for name in EXERCISES)


@pytest.fixture
def stored(work):
    (work / ".progress").mkdir(parents=True)
    return work / ".progress/tick.json"


@pytest.mark.parametrize("content", [b"", b"\0\0", b"[]", b'{"format": 1', b'{"format": 1}'])
def test_a_damaged_file_is_set_aside_with_a_message(work, stored, content):
    stored.write_bytes(content)
    messages = []
    progress = Progress(work, messages.append)
    progress.record("tick", "passed")
    assert len(messages) == 1 and "damaged" in messages[0]
    assert stored.with_stem("tick (damaged)").read_bytes() == content
    assert Progress(work, print).status("tick") == "passed"


def test_format_1_opens_and_a_newer_one_is_left_alone(work, stored):
    stored.write_bytes(b'{"format": 1, "status": "failed"}')
    assert Progress(work, print).status("tick") == "failed"
    stored.write_bytes(b'{"format": 2}')
    Progress(work, print).record("tick", "passed")
    assert stored.read_bytes() == b'{"format": 2}'
