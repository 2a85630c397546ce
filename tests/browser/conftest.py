import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import SMALL_LAPTOP, Lab, find_chromium, launch, serving, start_command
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


@pytest.fixture(params=["chromium", "firefox"])
def either(request):
    """The name of each browser in turn."""
    require(request.param == "chromium" or find_firefox(), "Firefox")
    return request.param


@pytest.fixture(scope="package")
def hosts_root(tmp_path_factory):
    """A folder with the site somewhere inside it."""
    require(shutil.which("npm"), "npm")
    root = tmp_path_factory.mktemp("host")
    build(root / PLACE, home=root)
    return root


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with serving(start_command(home / "my snake"), home) as address:
        yield address, home / "my snake"


@pytest.fixture
def slowness():
    """How many times the page's processor is slowed. A test or a module may ask for more."""
    return 1


@pytest.fixture
def lab(browser, server, slowness):
    page = browser.new_page(viewport=SMALL_LAPTOP, has_touch=True)
    page.set_default_timeout(20_000)
    lab = Lab(page, *server)
    lab.slow_down(slowness)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield lab
    try:
        lab.close()
    finally:
        page.close()
    ours = ("blob:", "/snake-lessons/")
    assert [each.stack for each in errors if any(mark in (each.stack or "") for mark in ours)] == []


@pytest.fixture
def course(browser, tmp_path):
    """A folder and a server of its own, for a test that changes the lessons."""
    with serving(start_command(tmp_path / "my snake"), tmp_path) as address:
        page = browser.new_page(viewport=SMALL_LAPTOP)
        page.set_default_timeout(30_000)
        yield Lab(page, address, tmp_path / "my snake")
        page.close()
