"""Two tabs, a rename, a delete and Earlier versions, with real keys, on both editions."""

from tests.browser.lab import SMALL_LAPTOP, Lab, serving, start_command, wait_for
from tests.browser.site import Host, Site, profile
from tests.browser.test_buttons import press
from tests.teacher.grade.handins import model
from tests.wording import says

LESSON, RENAMED = "03_movement.ipynb", "我的 moves.ipynb"
READ = """path => jupyterapp.serviceManager.contents
    .get(path, {content: true, type: "notebook", format: "json"})
    .then(({content}) => content.cells.map(cell => [cell.source].flat().join("")), () => [])"""
TYPED = " # and d d x, with a space or two, for as long as a save takes"


def sources(lab):
    return [source for _, source in lab.layout()["cells"]]


def saved(lab, path):
    return lab.finish(READ, path)


def click_into(lab, words):
    lab.scroll_to(index := lab.index_of(words))
    lab.page.locator(f".jp-Cell[data-windowed-list-index='{index}'] .cm-content").click()
    lab.press("Control+End")


def item(lab, name):
    return lab.page.locator(".jp-DirListing-item", has_text=name)


def rename(lab, name, new_name):
    item(lab, name).click(button="right")
    lab.page.get_by_role("menuitem", name="Rename").click()
    lab.page.locator(".jp-DirListing-editor").fill(new_name)
    lab.press("Enter")


def close(dialog):
    dialog.get_by_role("button", name="Close").click()
    dialog.wait_for(state="detached")


def two_tabs_and_a_rename(one, two):
    two.open(LESSON)
    two.command("docmanager:toggle-autosave")  # for both, so that the saves come in one order
    one.page.bring_to_front()
    one.open(LESSON)
    click_into(one, "def next_position")
    one.page.keyboard.type(" # mine")
    for name in ("crawl", "next_position"):
        two.write(two.index_of(f"def {name}"), model(name))
    two.command("docmanager:save")
    one.page.evaluate("void jupyterapp.shell.currentWidget.context.save()")  # as an autosave
    one.page.keyboard.type(TYPED, delay=30)
    one.press("Control+s")
    wait_for(lambda: saved(one, LESSON) == sources(one))
    note, theirs, mine = sources(one)[one.index_of("two versions") :][:3]
    assert says(note, "both_versions") and model("crawl") in sources(one)
    assert theirs == model("next_position") and mine.endswith(f" # mine{TYPED}")
    two.page.bring_to_front()
    wait_for(lambda: sources(two) == sources(one))
    one.page.bring_to_front()

    rename(one, LESSON, "04_food.ipynb")
    close(one.page.locator(".jp-Dialog", has_text="There is already"))
    assert "def free_cells" in "".join(saved(one, "04_food.ipynb"))
    rename(one, LESSON, RENAMED)
    item(one, LESSON).wait_for(state="detached")
    two.write(two.index_of("def renumber"), model("renumber"))
    two.command("docmanager:save")
    assert model("renumber") in saved(one, RENAMED) and not saved(one, LESSON)
    one.command("docmanager:open", path="02_snake.ipynb")
    one.wait_for_kernel()
    one.scroll_to(len(one.cells()) - 1)
    one.page.get_by_role("link", name="3. Movement").click()
    wait_for(lambda: model("renumber") in sources(one))


def a_delete_and_earlier_versions(one):
    one.finish("path => jupyterapp.serviceManager.contents.delete(path)", RENAMED)
    one.command("application:close-all")
    one.command("docmanager:open", path=LESSON)
    one.wait_for_kernel()
    assert {model("crawl"), model("renumber")} <= {*sources(one)}

    one.write(2, "typed just before Save As")
    one.page.evaluate("void jupyterapp.commands.execute('docmanager:save-as')")
    one.page.locator(".jp-Dialog input").fill("04_food.ipynb")
    one.finish("() => jupyterapp.shell.currentWidget.context.save()")  # as an autosave
    one.press("Enter")
    close(one.page.locator(".jp-Dialog", has_text="There is already"))
    assert one.page.evaluate("jupyterapp.shell.currentWidget.context.path") == LESSON

    dialog = press(one, "Reset lesson")
    dialog.get_by_role("button", name="Reset lesson").click()
    wait_for(lambda: says(dialog.inner_text(), "old_notebook_kept"), 60)
    close(dialog)
    version = press(one, "Earlier versions").locator("details").first
    assert says(version.locator("summary").inner_text(), "version", why="Before a reset", count=3)
    version.locator("summary").press("Enter")
    version.locator(".snake-cell-title", has_text="crawl").get_by_role("button").click()
    wait_for(lambda: says(dialog.last.inner_text(), "answer_is_back"))
    close(dialog)
    assert model("crawl") in sources(one) and model("renumber") not in sources(one)
    press(one, "Earlier versions").get_by_text("Before it was deleted").click()
    dialog.get_by_role("button", name="Bring back this whole version").click()
    wait_for(lambda: model("renumber") in sources(one))
    close(dialog)


def test_on_the_desktop_with_a_restart_and_the_language_menu(browser, tmp_path):
    command = start_command(folder := tmp_path / "my snake")
    with browser.new_context(viewport=SMALL_LAPTOP) as tabs:
        with serving(command, tmp_path) as address:
            one, two = (Lab(tabs.new_page(), address, folder) for _ in range(2))
            two_tabs_and_a_rename(one, two)
            two.page.close()
            a_delete_and_earlier_versions(one)
            for label in ("Settings", "Language", "Chinese"):
                one.page.locator(".lm-MenuBar-item, .lm-Menu-item", has_text=label).first.click()
            one.page.get_by_role("button", name="交作业").wait_for(timeout=60_000)
            one.wait_for_kernel()
            assert "移动" in sources(one)[0] and one.page.get_by_text("文件", exact=True).count()
        one.write(2, "typed while it was stopped")
        one.press("Control+s")
        assert f'start "{folder}" --port' in one.page.locator(".snake-stopped").inner_text()
        with serving([*command, "--language", "en"], tmp_path) as address:
            (page := tabs.new_page()).goto(address)
            page.get_by_role("menuitem", name="File").wait_for()
            wait_for(lambda: "while it was stopped" in (folder / LESSON).read_text("utf-8"))
            one.wait_for_kernel()
            assert not one.page.locator(".jp-Dialog").count()
            assert "Movement" in sources(one)[0] and one.python("print(1 + 1)") == "2"
    assert len([*folder.glob("*.ipynb")]) == 13


def test_on_the_site(playwright, either, hosts_root, tmp_path):
    with Host(hosts_root) as host, profile(playwright, either, tmp_path) as browser:
        one, two = (Site(browser.new_page(), host.address) for _ in range(2))
        two_tabs_and_a_rename(one, two)
        if either == "chromium":  # Firefox is slower
            two.page.close()
            one.page.goto(host.address)
            one.page.get_by_role("link", name="Go on where you left off").click()
            one.wait_for_kernel()
            assert one.page.evaluate("jupyterapp.shell.currentWidget.context.path") == RENAMED
            a_delete_and_earlier_versions(one)
