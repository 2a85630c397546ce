import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import ROOT, SMALL_LAPTOP, Lab, find_chromium, launch, serving, start_command
from tests.browser.site import PLACE, build, find_firefox


def require(found, name):
    if not found and os.environ.get("SNAKE_LESSONS_REQUIRE_TOOLS"):
        pytest.fail(f"{name} is required, but it is not on PATH.")
    if not found:
        pytest.skip(f"This test needs {name} on PATH.")


@pytest.fixture(scope="package")
def playwright():
    require(find_chromium(), "Chromium or Chrome (or SNAKE_LESSONS_BROWSER)")
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright):
    return launch(playwright)


@pytest.fixture(scope="module")
def axe():
    path = Path(os.environ.get("SNAKE_LESSONS_AXE", "node_modules/axe-core/axe.min.js"))
    if not path.is_file():
        tell = pytest.fail if os.environ.get("SNAKE_LESSONS_REQUIRE_TOOLS") else pytest.skip
        tell("This needs axe-core from npm: name its axe.min.js in SNAKE_LESSONS_AXE.")
    return path.read_text(encoding="utf-8")


@pytest.fixture(params=["chromium", "firefox"])
def either(request):
    """The name of each browser in turn."""
    require(request.param == "chromium" or find_firefox(), "Firefox")
    return request.param


@pytest.fixture(scope="package")
def hosts_root(tmp_path_factory, worker_id):
    """A folder with the site somewhere inside it."""
    require(shutil.which("npm"), "npm")
    run = tmp_path_factory.getbasetemp()
    built = (run.parent if worker_id != "master" else run) / "built site"  # for all the workers
    if not built.exists():
        root = tmp_path_factory.mktemp("host")
        build(root / PLACE, home=root)
        with suppress(OSError):  # another worker was quicker
            root.rename(built)
    return built


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with serving(start_command(home / "my snake"), home) as address:
        yield address, home / "my snake"


@pytest.fixture(scope="package")
def spare_tabs():
    """Loading JupyterLab is most of a test's time, so one that ends well passes its tab on."""
    return []


@pytest.fixture
def setting():
    """A test may ask for "throttled" or "Notebook 7", or for "a new tab" to change or reload."""
    return "any tab"


@pytest.fixture
def lab(browser, server, setting, spare_tabs):
    is_shared = setting in ("any tab", "throttled")
    if is_shared and spare_tabs:
        lab = spare_tabs.pop()
    else:
        lab = Lab(browser.new_page(viewport=SMALL_LAPTOP, has_touch=True), *server)
        lab.keeps_its_page, lab.is_notebook_7 = is_shared, setting == "Notebook 7"
    lab.slow_down(4 if setting == "throttled" else 1)
    errors = []
    lab.page.on("pageerror", note := lambda error: errors.append(error.stack or ""))
    yield lab
    with ExitStack() as cleanup:
        cleanup.callback(lab.page.close)
        assert ("Notebook" in lab.page.evaluate("jupyterapp.name")) == lab.is_notebook_7
        lab.slow_down(1)
        lab.close()
        assert [stack for stack in errors if "blob:" in stack or "/snake-lessons/" in stack] == []
        if is_shared and not lab.page.locator(".jp-Dialog").count():
            lab.page.remove_listener("pageerror", note)
            spare_tabs.append(lab)
            cleanup.pop_all()


@pytest.fixture
def course(lab):
    """With a new student's folder, for a test that changes the lessons."""

    def begin_again():
        for path in lab.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(ROOT / "lessons", lab.folder, dirs_exist_ok=True)

    begin_again()
    yield lab
    lab.close()
    begin_again()


@pytest.fixture
def own_server(browser, tmp_path):
    """For a test that changes JupyterLab's settings, which the server keeps."""
    with serving(start_command(tmp_path / "my snake"), tmp_path) as address:
        page = browser.new_page(viewport=SMALL_LAPTOP)
        page.set_default_timeout(30_000)
        yield Lab(page, address, tmp_path / "my snake")
        page.close()
