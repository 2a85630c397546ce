"""Saves that overlap, and files that change behind a tab. No box ever asks which to keep."""

import pytest

from tests.browser.lab import in_settings, wait_for
from tests.browser.test_buttons import press
from tests.teacher.grade.handins import model, run
from tests.wording import says

LESSON = "00_welcome.ipynb"
CONTEXT = "jupyterapp.shell.currentWidget.context"
# As on a slow disk or network: the file is already written, and the page is yet to hear of it.
HOLD_THE_NEXT_ANSWER = """method => {
    const contents = jupyterapp.serviceManager.contents._defaultDrive, usual = contents[method];
    contents[method] = async (path, options) => {
        const reply = await usual.call(contents, path, options);
        if (!path.endsWith(".ipynb") || !options?.content) return reply;
        contents[method] = usual;
        await new Promise((answer) => Object.assign(window, {answer}));
        return reply;
    };
}"""


def type_answer(lab, source):
    lab.write(lab.index_of("def length_after"), source)


def autosave(lab):
    lab.page.evaluate(f"() => {{ window.saving = {CONTEXT}.save().catch(() => {{}}) }}")


def let_the_answer_arrive(lab):
    lab.page.wait_for_timeout(1000)  # time for a second save to look at the file, if it would
    lab.page.evaluate("answer()")


def question(lab):
    return lab.page.locator(".jp-Dialog", has_text="File Changed")


@pytest.fixture
def saving(course):
    """A lesson in the middle of an autosave, with a right answer typed since that began."""
    course.open(LESSON)
    course.page.evaluate(HOLD_THE_NEXT_ANSWER, "save")
    type_answer(course, "def length_after(foods):\n    return 'half'")
    autosave(course)
    course.page.wait_for_function("'answer' in window")
    type_answer(course, model("length_after"))
    return course


def test_ctrl_s_during_an_autosave_saves_the_newest_work(saving):
    saving.press("Control+s")
    let_the_answer_arrive(saving)
    assert not question(saving).count()
    wait_for(lambda: b"4 + foods" in (saving.folder / LESSON).read_bytes())


def test_hand_in_during_an_autosave_holds_the_newest_work(saving):
    dialog = press(saving, "Hand in")
    let_the_answer_arrive(saving)
    assert not question(saving).count()
    dialog.get_by_role("link").wait_for(timeout=90_000)
    assert says(dialog.inner_text(), "expect", points=1, most=3)


def test_an_autosave_during_a_reset_does_not_offer_to_undo_it(course):
    course.open(LESSON)
    type_answer(course, "def length_after(foods):\n    return 'old'")
    course.command("docmanager:save")
    course.page.evaluate(HOLD_THE_NEXT_ANSWER, "get")
    dialog = press(course, "Reset lesson")
    dialog.get_by_role("button", name="Reset lesson").click()
    course.page.wait_for_function("'answer' in window")
    autosave(course)
    let_the_answer_arrive(course)
    wait_for(lambda: says(dialog.inner_text(), "old_notebook_kept"), 60)
    dialog.get_by_role("button", name="Close").click()
    course.finish("() => saving")
    assert b"'old'" not in (course.folder / LESSON).read_bytes()


@in_settings("any tab", "Notebook 7")
def test_a_command_or_another_program_changes_the_file_and_the_tab_follows(course):
    course.open(LESSON)
    path, place = course.folder / LESSON, course.index_of("def length_after")
    course.write(place + 1, "# unsaved")
    text = path.read_text("utf-8").replace("foods = 3", "foods = 9")
    path.write_text(text, encoding="utf-16")  # as Notepad may
    course.command("docmanager:save")
    assert {"foods = 9", "# unsaved"} <= {c["source"].split("\n")[0] for c in course.cells()}

    run("start", course.folder, "--copy-only", "--language", "zh")
    wait_for(lambda: "欢迎" in course.cells()[0]["source"])
    assert course.cells()[place + 1]["source"] == "# unsaved"
    assert not course.page.locator(".jp-Dialog").count()


def test_a_text_file_that_changed_elsewhere_is_kept_beside_the_tabs(course):
    (path := course.folder / "helpers.py").write_text("a = 1")
    course.open(LESSON)
    course.command("docmanager:open", path=path.name)
    course.page.locator(".jp-FileEditor .cm-content").get_by_text("a = 1").click()
    path.write_text("b = 2")
    course.press("End", "0", "Control+s")
    wait_for(lambda: {p.read_text() for p in course.folder.glob("help*")} == {"a = 10", "b = 2"})
