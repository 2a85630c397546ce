"""The history, `versions`, and lessons that were renamed, deleted or damaged."""

import json

import nbformat
import pytest

from snake_lessons.course import SNAKE
from snake_lessons.notebook import history
from snake_lessons.notebook.history import last_worked_on
from tests.locale.editions import has_chinese
from tests.notebook.test_restoring import LESSON, WRONG, live, work_in
from tests.notebook.test_updates import kept, sources
from tests.teacher.grade.handins import as_bytes, model, run, solved, starter, write
from tests.teacher.release.courses import RIGHT, WORDS, Course
from tests.wording import says


def start(folder, *options):
    return run("start", folder, "--copy-only", *options).output


def versions(folder, *options):
    return run("versions", "3", folder, *options).output


@pytest.fixture
def after_a_reset(work):
    work_in(work, crawl=model("crawl"), renumber=model("renumber"))
    run("reset", "3", work)
    work_in(work, crawl=WRONG, is_blocked=model("is_blocked"))
    return work


def test_versions_are_listed_with_their_reason_and_answers_and_without_repeats(after_a_reset):
    [found] = says(versions(after_a_reset), "version", count=2)
    assert says(found["why"], "kept_for_reset")
    shown = versions(after_a_reset, "--show", 1)
    assert model("crawl") in shown and "def is_blocked" not in shown
    assert says(run("versions", "4", after_a_reset).output, "no_versions", title="4. Food")


def test_one_answer_comes_back_and_what_it_replaced_is_kept(after_a_reset):
    before = (after_a_reset / LESSON).read_bytes()
    assert says(versions(after_a_reset, "--bring-back", 1, "--answer", "crawl"), "answer_is_back")
    expected = solved(next_position=None, move_snake=None, renumber=None)
    assert live(after_a_reset) == sources(expected)
    assert kept(after_a_reset / LESSON, "version") == [before]


def test_a_whole_version_comes_back_in_todays_language(after_a_reset):
    start(after_a_reset, "--language", "zh")
    versions(after_a_reset, "--bring-back", 1)
    notebook = json.loads((after_a_reset / LESSON).read_bytes())
    nbformat.validate(notebook)
    assert has_chinese(sources(notebook)[0]) and notebook["cells"][0]["attachments"]
    assert model("renumber").split("\n")[-2] in "".join(sources(notebook))
    assert WRONG not in sources(notebook)


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        (["--show", 0], "no_such_version"),
        (["--bring-back", 9], "no_such_version"),
        (["--bring-back", 1, "--answer", "is_blocked"], "no_such_answer"),
        (["--answer", "crawl"], "answer_needs_a_version"),
    ],
)
def test_a_wrong_request_is_explained_and_changes_nothing(after_a_reset, options, kind):
    before = live(after_a_reset)
    assert says(versions(after_a_reset, *options), kind)
    assert live(after_a_reset) == before


def test_ordinary_work_does_not_push_out_what_a_reset_kept(after_a_reset):
    for number in range(history.MOST_VERSIONS + 2):
        history.keep(after_a_reset, "03_movement", str(number).encode(), history.WORK)
    path = after_a_reset / LESSON
    assert kept(path, history.WORK) == [str(n + 2).encode() for n in range(history.MOST_VERSIONS)]
    assert len(kept(path, "reset")) == 1


def test_a_stray_or_damaged_file_in_the_history_is_passed_over(after_a_reset):
    place = history.versions_of(after_a_reset, "03_movement")[0].path.parent
    write(place, {"a (conflicted copy).ipynb": solved(), "20990101T000000.0Z work.ipynb": "{"})
    assert len(says(versions(after_a_reset), "version")) == 1
    (after_a_reset / LESSON).unlink()
    start(after_a_reset)
    assert WRONG in live(after_a_reset)


@pytest.mark.parametrize("name", ["我的 moves.ipynb", "done/week 3/a.ipynb", "04_food.ipynb"])
def test_a_renamed_lesson_is_still_that_lesson(work, name):
    work_in(work, crawl=WRONG)
    (work / name).parent.mkdir(parents=True, exist_ok=True)
    (work / LESSON).replace(work / name)
    start(work, "--language", "zh")
    assert not (work / LESSON).exists()
    assert WRONG in live(work, name) and has_chinese(live(work, name)[0])
    assert last_worked_on(work, list(SNAKE.lessons)) == name
    assert len([*work.glob("[!.]*.ipynb"), *work.glob("done/*/*")]) == len(SNAKE.lessons)
    run("reset", "3", work)
    assert WRONG not in live(work, name) and not (work / LESSON).exists()


def test_a_deleted_lesson_comes_back_with_its_work_and_not_as_an_old_backup(work):
    work_in(work, crawl=WRONG)
    write(work, {(backup := "03_movement (before reset).ipynb"): solved()})
    (work / LESSON).unlink()
    assert says(start(work), "lesson_is_back", name=LESSON)
    assert WRONG in live(work) and (work / backup).read_bytes() == as_bytes(solved())


def test_a_teachers_notebook_comes_back_and_is_handed_in(work, tmp_path):
    course = Course(tmp_path, words=WORDS)
    course.release()
    write(work, {"words.ipynb": course.answered("words", **RIGHT)})
    start(work)
    (work / "words.ipynb").unlink()
    assert says(run("submit", work).output, "expect", points=3)


def test_a_damaged_lesson_is_left_alone_and_its_work_goes_beside_it(work):
    work_in(work, crawl=WRONG)
    write(work, {LESSON: "{"})
    assert says(
        start(work), "lesson_unreadable", newer=(newer := "03_movement (new version).ipynb")
    )
    assert WRONG in live(work, newer) and (work / LESSON).read_bytes() == b"{"
    assert not says(start(work), "lesson_unreadable")


def test_other_peoples_notebooks_below_a_new_folder_are_not_taken_for_its_lessons(work):
    write(work, {f"submissions/ann/{LESSON}": solved()})
    start(work)
    assert live(work) == sources(starter())


def test_changes_of_language_leave_no_notebook_in_sight(work):
    work_in(work, crawl=WRONG)
    for language in ("zh", "en"):
        start(work, "--language", language)
    assert sorted(path.stem for path in work.glob("*.ipynb")) == list(SNAKE.lessons)
    assert len(kept(work / LESSON, "language")) == 2
