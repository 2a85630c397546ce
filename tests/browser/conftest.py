import os

import pytest

from tests.browser.lab import SMALL_LAPTOP, Lab, chromium, find_chromium, serving, start_command


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        if os.environ.get("SNAKE_LESSONS_REQUIRE_TOOLS"):
            pytest.fail("Chromium is required, but it is not on PATH.")
        pytest.skip("Browser tests need Chromium or Chrome on PATH, or SNAKE_LESSONS_BROWSER.")
    with chromium() as browser:
        yield browser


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
    page.on("pageerror", (errors := []).append)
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
