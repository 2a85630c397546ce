"""What the site keeps in a browser: each course apart, for how long, and only sound files."""

import shutil
import zipfile

from tests.browser.lab import wait_for
from tests.browser.site import PLACE, Host, Site, build, profile
from tests.browser.test_keeping import sources
from tests.browser.test_stored_site import FILES, second_releases_browser
from tests.teacher.grade.handins import model
from tests.wording import says

COUNT_REQUESTS = """navigator.storage.persist = async () => {
    localStorage.asked = Number(localStorage.asked ?? 0) + 1;
    return localStorage.asked > 1;
}"""


def test_two_courses_keep_their_own_quiz_and_a_site_that_moves_keeps_its_work(browser, tmp_path):
    with zipfile.ZipFile(FILES) as archive:
        archive.extractall(tmp_path, [n for n in archive.namelist() if n.startswith("course/")])
    course = tmp_path / "course"
    build(tmp_path / "host/a", "--course", course / "course.toml", home=tmp_path)
    shutil.copytree(tmp_path / "host/a", tmp_path / "host/moved")
    quiz = course / "solutions/quiz.ipynb"
    quiz.write_bytes(quiz.read_bytes().replace(b"clear_food", b"sweep"))
    build(tmp_path / "host/b", "--course", course / "course.toml", home=tmp_path)
    with Host(tmp_path / "host") as host, second_releases_browser(browser, host) as context:
        site = Site(context.new_page(), "")

        def visit(name, is_updated=False):
            site.address = f"{host.origin}/{name}/"
            site.open("quiz.ipynb")
            if is_updated:  # its folded cell is the second release's
                assert says(site.result_in(site.page.locator(".jp-Dialog")), "work_carried_over")
            assert not site.page.locator(".jp-Dialog").count()
            return "".join(sources(site))

        def write(line):
            site.add_cell(line)
            site.wait_until_saved()

        # What that browser has of a quiz is the first course's.
        assert "# 我的" not in visit("b") and "# 我的" in site.kept_before("elsewhere")
        assert "another course" in site.notice().inner_text()
        assert site.file("my_code/length_after.py") and not site.file("my_code/count_food.py")
        write("# for b")
        assert "# 我的" in (text := visit("a", is_updated=True)) and "# for b" not in text
        write("# for a")
        assert "# for a" in (text := visit("moved")) and "# for b" not in text
        assert site.file("my_code/count_food.py")


def test_lasting_storage_is_asked_for_after_work_and_until_then_a_download_is_offered(
    playwright, hosts_root, tmp_path
):
    with Host(hosts_root) as host, profile(playwright, "chromium", tmp_path / "it") as browser:
        browser.add_init_script(COUNT_REQUESTS)
        site = Site(browser.new_page(), host.address)
        offer = site.page.locator(".snake-lasting:visible")
        site.open("00_welcome.ipynb")
        site.run_cell(1)
        site.wait_until_saved()
        assert not offer.count() and site.page.evaluate("localStorage.asked") is None

        site.write(site.index_of("def length_after"), model("length_after"))
        work = site.take(offer.get_by_text("Download my work"), tmp_path / "my-snake.zip")
        offer.wait_for(state="detached")

        # Restore work waits for a cell that is stuck, and can be closed to stop that.
        site.start("input()")
        site.page.locator(".jp-Stdin-input").wait_for()
        offer.wait_for()
        with site.page.expect_file_chooser() as chooser:
            dialog = site.button("Restore work")
        chooser.value.set_files(work)
        assert "close this" in dialog.inner_text()
        dialog.get_by_role("button", name="Close").click()
        dialog.wait_for(state="detached")

        site.open("00_welcome.ipynb")
        site.write(site.index_of("def room_inside"), model("room_inside"))
        wait_for(lambda: site.page.evaluate("localStorage.asked") == "2")
        site.wait_until_saved()
        assert not offer.count()


def test_a_site_that_was_half_uploaded_works_once_it_is_whole(playwright, hosts_root, tmp_path):
    shutil.copytree(hosts_root / PLACE, place := tmp_path / "host" / PLACE)
    whole = (path := place / "files/00_welcome.ipynb").read_bytes()
    path.write_bytes(whole[:1000])
    with Host(tmp_path / "host") as host, profile(playwright, "chromium", tmp_path / "it") as it:
        site = Site(it.new_page(), host.address)
        site.page.goto(f"{host.address}lab/index.html?path=00_welcome.ipynb")
        site.page.locator(".jp-DirListing-item").first.wait_for()
        wait_for(lambda: path in host.asked)
        path.write_bytes(whole)
        site.open("00_welcome.ipynb")
        assert "Welcome" in sources(site)[0]
