"""What a class costs a server: python -m tests.benchmark_hub [STUDENTS]

Each student has a server and a kernel on a real hub, and plays lesson 7's game at 150 ms a move.
A websocket stands in for each browser, which would be on another computer.
"""

import json
import sys
import tempfile
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import websocket

from tests.browser.hub import Hub
from tests.browser.lab import wait_for

SECONDS, DELAY = 30, 0.15
GAME = f"""
from snake_lessons import *
from snake_lessons.reference import *
from snake_lessons.snake.race import Run, Track
check("step"); check("tick")
play(Run(Track(0, 20, 20)).board, steer, lambda board, way: tick(board, zigzag_pilot(board)),
     delay={DELAY * 1000}, colours=make_theme(), worth=food_worth, screen=screen_text)
"""


class Student:
    def __init__(self, hub, name):
        hub.ask("POST", f"/hub/api/users/{name}")
        hub.ask("POST", f"/hub/api/users/{name}/server")
        wait_for(lambda: time.sleep(0.5) or hub.ask("GET", f"/hub/api/users/{name}")["server"], 300)
        kernel = hub.ask("POST", f"/user/{name}/api/kernels")["id"]
        self.socket = websocket.create_connection(
            f"ws{hub.address[4:]}/user/{name}/api/kernels/{kernel}/channels",
            header=[f"Authorization: token {hub.password}"],
            http_no_proxy=["127.0.0.1"],
        )
        self.frames, self.keyboard, self.counter, self.is_ready = 0, None, None, False
        threading.Thread(target=self._listen, daemon=True).start()
        self._send("execute_request", code=GAME, silent=False)
        # The reply can overtake the widgets' own messages.
        wait_for(lambda: time.sleep(0.2) or (self.is_ready and self.keyboard), 300)

    def _send(self, kind, **content):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": "s", "version": "5.3"}
        empty = {"parent_header": {}, "metadata": {}}
        self.socket.send(
            json.dumps({"header": header, "content": content, "channel": "shell"} | empty)
        )

    def say(self, event, **more):
        self._send(
            "comm_msg",
            comm_id=self.keyboard,
            data={"method": "custom", "content": {"event": event, **more}},
        )

    def _listen(self):
        with suppress(websocket.WebSocketConnectionClosedException, ConnectionError):
            for data in iter(self.socket.recv, ""):  # until the hub stops
                if isinstance(data, bytes):  # only the canvas sends buffers
                    self.frames += 1
                else:
                    self._hear(json.loads(data))

    def _hear(self, message):
        state = message["content"].get("data", {}).get("state", {})
        if state.get("_anywidget_id", "").endswith(".Keyboard"):
            self.keyboard, self.counter = message["content"]["comm_id"], state["counter_id"]
        if "value" in state and message["content"]["comm_id"] == self.counter:
            self.say("seen", number=state["value"])
        self.is_ready |= message["msg_type"] == "execute_reply"


def usage(hub):
    """Processor seconds, and megabytes with shared pages divided among their users."""
    family = [hub.process, *hub.process.children(recursive=True)]
    seconds = sum(sum(each.cpu_times()[:2]) for each in family)
    return seconds, sum(each.memory_full_info().pss for each in family) / 2**20


def main(size=30):
    with tempfile.TemporaryDirectory() as folder, Hub(Path(folder)).running() as hub:
        empty_cpu, empty_memory = usage(hub)
        start = time.monotonic()
        with ThreadPoolExecutor(size) as pool:
            students = list(pool.map(lambda n: Student(hub, f"student{n}"), range(size)))
        waited = time.monotonic() - start
        cpu, _ = usage(hub)
        frames, start = sum(each.frames for each in students), time.monotonic()
        for student in students:
            student.say("toggle")
        time.sleep(SECONDS)
        seconds, frames = time.monotonic() - start, sum(each.frames for each in students) - frames
        later_cpu, memory = usage(hub)
        print(f"hub and proxy alone: {empty_memory:.0f} MB")
        print(f"all logged in at once: {waited:.0f} s, {(cpu - empty_cpu) / size:.1f} CPU s each")
        print(f"each student: {(memory - empty_memory) / size:.0f} MB")
        print(f"each game: {(later_cpu - cpu) / seconds / size:.3f} of a core")
        print(f"frames delivered, to frames due: {frames / (size * seconds / DELAY):.3f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
