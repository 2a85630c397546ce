"""A teacher's own quiz: written in JupyterLab, done on the site, and graded."""

import shutil
import sys
import tarfile
from pathlib import Path

from snake_lessons.engine.source import names_defined
from tests.browser.conftest import require
from tests.browser.lab import SMALL_LAPTOP, Lab, free_port, serving, wait_for
from tests.browser.site import PLACE, Host, Site, build, profile
from tests.teacher.grade.handins import as_bytes, grade, run, write
from tests.teacher.release import test_kinds as kinds
from tests.teacher.release.courses import ONLY_O, RIGHT, WORDS, Course
from tests.teacher.release.test_adapting import ANSWERS, adapted, without_the_drawing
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
        assert len(says(str(lab.cells()), "passed_the_examples")) >= 4
        lab.python("open('notes.txt', 'w').close()")
    assert [path.name for path in folder.glob("files/*")] == ["crossroads.txt"]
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


def test_every_kind_of_work_and_an_adapted_lesson_are_done_on_a_site(playwright, tmp_path):
    require(shutil.which("npm"), "npm")
    settings = 'released = [2, "quiz"]\nsolutions = false'
    adapted(tmp_path, 2, without_the_drawing)
    course = Course(tmp_path, settings, quiz=kinds.CELLS)
    write(course.folder / "files", kinds.FILES)
    build(place := tmp_path / "host" / PLACE, "--course", course.settings, home=tmp_path)
    ours = [place / "python/kit.tar", *filter(Path.is_file, place.glob("files/**/*"))]
    assert not [path for path in ours if b"zebra" in path.read_bytes().lower()]

    with Host(tmp_path / "host") as host, profile(playwright, "chromium", tmp_path / "it") as it:
        site = Site(it.new_page(), host.address)
        for notebook, answers in [("quiz", kinds.RIGHT), ("02_snake", ANSWERS)]:
            site.open(f"{notebook}.ipynb")
            for name, answer in answers.items():
                cells = enumerate(cell["source"] for cell in site.cells())
                site.write(next(n for n, text in cells if name in names_defined(text)), answer)
            site.run_all()
            for name in answers:
                assert says(site.output_of(site.index_of(f'check("{name}")')), "saved"), name
            site.wait_until_saved()  # a test leaves the page without heeding its warning
        assert says(site.run('show(bring("step"))'), "write_your_own")
        dialog = site.button("Hand in")
        work = site.take(dialog.get_by_role("link"), tmp_path / "snake-submission.zip")
        assert says(site.result_in(dialog), "expect", points=12, most=16.5)
    lessons = ["--lesson", 2, "--lesson", "quiz"]
    rows = grade(tmp_path, {"ann.zip": work.read_bytes()}, "--course", course.settings, *lessons)
    assert [row["status"] for row in rows] == ["passed"] * 15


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
