"""JupyterLab asks which version to keep only when another program has changed the notebook."""

import pytest

from tests.browser.lab import wait_for
from tests.browser.test_buttons import press
from tests.teaching.grading.handins import model
from tests.wording import says

LESSON = "00_welcome.ipynb"
CONTEXT = "jupyterapp.shell.currentWidget.context"
# As on a slow disk or network: the file is already written, and the page is yet to hear of it.
HOLD_THE_NEXT_ANSWER = """method => {
    const {contents} = jupyterapp.serviceManager, usual = contents[method];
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
    course.page.evaluate(HOLD_THE_NEXT_ANSWER, "get")
    dialog = press(course, "Reset lesson")
    dialog.get_by_role("button", name="Reset lesson").click()
    course.page.wait_for_function("'answer' in window")
    autosave(course)
    let_the_answer_arrive(course)
    wait_for(lambda: "(before reset)" in dialog.inner_text(), 60)
    dialog.get_by_role("button", name="Close").click()
    course.finish("() => saving")
    assert b"'old'" not in (course.folder / LESSON).read_bytes()


def test_a_real_change_is_asked_about_but_not_once_for_each_autosave_meanwhile(own_server):
    course = own_server
    course.open(LESSON)
    course.command("docmanager:toggle-autosave")
    course.command("docmanager:save")
    path = course.folder / LESSON
    path.write_bytes(changed := path.read_bytes().replace(b"length_after", b"changed_outside"))
    type_answer(course, model("length_after"))
    autosave(course)
    question(course).wait_for()
    for _ in range(20):
        autosave(course)
    for _ in range(2):  # the first save, and one for all that waited behind it
        asked = question(course).element_handle()
        question(course).get_by_role("button", name="Cancel").click()
        asked.wait_for_element_state("hidden")
    course.finish("() => saving", seconds=10)
    assert path.read_bytes() == changed

    course.press("Control+s")
    question(course).get_by_role("button", name="Overwrite").click()
    wait_for(lambda: b"4 + foods" in path.read_bytes())
