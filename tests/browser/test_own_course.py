"""A teacher's own quiz: written in JupyterLab, done on the site, and graded."""

import shutil
import sys
import tarfile

from tests.browser.conftest import require
from tests.browser.lab import SMALL_LAPTOP, Lab, free_port, serving, wait_for
from tests.browser.site import PLACE, Host, Site, build, profile
from tests.teaching.authoring.courses import ONLY_O, RIGHT, WORDS, Course
from tests.teaching.grading.handins import as_bytes, grade, run
from tests.wording import says


def test_the_example_runs_in_the_teachers_jupyterlab(browser, tmp_path):
    run("new", folder := tmp_path / "my course")
    options = ["--no-browser", "--port", str(free_port())]
    command = [sys.executable, "-m", "snake_lessons.cli", "edit", folder, *options]
    with serving(command, tmp_path) as address, browser.new_page(viewport=SMALL_LAPTOP) as page:
        page.goto(address)
        lab = Lab(page, address, folder)
        lab.wait_for_kernel()
        lab.run_all()
        lab.command("docmanager:save")
        assert len(says(str(lab.cells()), "passed_the_examples")) >= 3
    assert says(run("release", folder, "--out", tmp_path / "out").output, "released", count=1)


def test_a_site_gives_out_what_is_released_and_it_is_handed_in(playwright, tmp_path):
    require(shutil.which("npm"), "npm")
    course = Course(tmp_path, 'released = ["words"]', words=WORDS, zebra=WORDS[-1:])
    build(place := tmp_path / "host" / PLACE, "--course", course.settings, home=tmp_path)
    with tarfile.open(place / "python/kit.tar") as kit:
        assert not [name for name in kit.getnames() if "zebra" in name or "/example" in name]
    ours = [place / "python/kit.tar", place / "index.html", *place.glob("files/*")]
    assert not [path for path in ours if b"zebra" in path.read_bytes().lower()]

    with Host(tmp_path / "host") as host, profile(playwright, "chromium", tmp_path / "it") as it:
        site = Site(it.new_page(), host.address)
        site.open("words.ipynb")
        site.write(site.index_of("def vowels"), ONLY_O)
        site.write(site.index_of("def richest"), RIGHT["richest"])
        site.run_all()
        assert says(site.output_of(site.index_of('check("vowels")')), "passed_the_examples")
        site.scroll_to(site.index_of("Why is y"))
        site.page.locator("strong", has_text="Why is y").dblclick()
        site.page.keyboard.type("It is shy.")
        site.press("Shift+Enter")
        dialog = site.button("Hand in")
        work = site.take(dialog.get_by_role("link"), tmp_path / "snake-submission.zip")
        assert says(site.result_in(dialog), "expect", points=3, most=4)
    rows = grade(tmp_path, {"ann.zip": work.read_bytes()}, "--course", course.settings)
    assert [row["status"] for row in rows] == ["failed", "passed", "needs_review"]
    assert b",It is shy.," in (tmp_path / "out/review.csv").read_bytes()


def test_a_handout_works_on_a_site_that_knows_nothing_of_it(playwright, hosts_root, tmp_path):
    (course := Course(tmp_path, words=WORDS)).release()
    (upload := tmp_path / "words.ipynb").write_bytes(as_bytes(course.answered("words", **RIGHT)))
    with Host(hosts_root) as host, profile(playwright, "chromium", tmp_path / "it") as it:
        site = Site(it.new_page(), host.address)
        site.open("00_welcome.ipynb")
        with site.page.expect_file_chooser() as chooser:
            site.page.get_by_title("Upload Files").first.click()
        chooser.value.set_files(upload)
        wait_for(lambda: site.file("words.ipynb"))
        site.open("words.ipynb")
        site.run_all()
        assert says(site.output_of(site.index_of('check("richest")')), "passed_the_examples")
        assert says(site.result_in(site.button("Hand in")), "expect", points=3, most=4)
