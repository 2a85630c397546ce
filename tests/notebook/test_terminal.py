"""What `start` shows in a real terminal, and how it stops."""

import json
import os
import re
import select
import sys
import time
import urllib.request

import psutil
import pytest

from tests.browser.lab import private_environment, start_command, wait_for
from tests.wording import says

pty = pytest.importorskip("pty")


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
@pytest.mark.slow
def test_it_shows_the_address_opens_that_and_stops_at_a_second_ctrl_c(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho noise >&2\necho "$1" > {opened}\n', encoding="utf-8")
    browser.chmod(0o700)
    command = [word for word in start_command(tmp_path / "work") if word != "--no-browser"]
    environment = private_environment(tmp_path) | {"BROWSER": str(browser)}
    pid, terminal = pty.fork()
    if not pid:
        os.execve(sys.executable, command, environment)
    server, shown = psutil.Process(pid), ""

    def sees(kind):
        nonlocal shown
        deadline = time.monotonic() + 60
        while not says(shown.replace("\r", ""), kind):
            assert time.monotonic() < deadline, shown
            if select.select([terminal], [], [], 0.1)[0]:
                shown += os.read(terminal, 4096).decode()

    try:
        sees("course_is_running")
        address = re.search(r"http://\S+", shown)[0]
        wait_for(lambda: opened.exists() and opened.read_text(encoding="utf-8").strip() == address)
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        with fetch(address.replace("lab/tree/00_welcome.ipynb", "api/kernels"), b"{}") as reply:
            assert json.load(reply)["id"]
        [kernel] = [each for each in server.children() if "ipykernel_launcher" in each.cmdline()]
        wait_for(lambda: len(kernel.net_connections()) >= 5, 60)
        os.write(terminal, b"\x03")
        sees("press_again_to_stop")
        os.write(terminal, b"\x03")
        sees("course_has_stopped")
        assert server.wait(60) == 0
        assert not kernel.is_running()
        assert len([line for line in shown.splitlines() if line.strip("^C ")]) == 6, shown
    finally:
        if server.is_running():
            server.terminate()
        os.close(terminal)
