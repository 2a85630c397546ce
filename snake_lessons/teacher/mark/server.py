"""Serves the desk to this computer only, and only to the page that has its token."""

import asyncio
import json
import secrets
import signal
import threading
import webbrowser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, Finish, HTTPError, RequestHandler

from snake_lessons.locale import Message
from snake_lessons.notebook.lab import LOOPBACK, refuse_busy_port
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade.record.database import FILE_NAME
from snake_lessons.teacher.grade.results.publisher import ENDING_SIGNALS
from snake_lessons.teacher.mark import Desk

_REQUESTS = "sync|contents|history|write|merge|share"  # each is a method of the Desk
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Handler(RequestHandler):
    def initialize(self, desk: Desk, token: str, worker: ThreadPoolExecutor) -> None:
        self._desk, self._token, self._clerk = desk, token, worker

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        """Refuse all but the desk's page. Another site might forge a request, or rebind its DNS."""
        request = self.request
        origin = f"http://{request.host}"
        is_local = request.host_name in (LOOPBACK, "localhost")
        token = request.query_arguments.get("token", [b""])[0]
        has_the_token = secrets.compare_digest(token, self._token.encode())
        if not (is_local and request.headers.get("Origin", origin) == origin and has_the_token):
            self.set_status(403)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            raise Finish(Message("desk_needs_its_address"))

    async def get(self, name: str) -> None:
        if name:
            raise HTTPError(405)
        self.write(await self._in_turn(self._desk.page))

    async def post(self, name: str) -> None:
        try:
            call = partial(getattr(self._desk, name), **json.loads(self.request.body))
            # Contents need no record, so they need not wait while it is busy.
            self.write(call() if name == "contents" else await self._in_turn(call))
        except UserError as error:
            self.set_status(409)
            self.write({"error": str(error)})

    def _in_turn(self, call: Any) -> "asyncio.Future[Any]":
        """Queue a call for the one worker thread, so that changes to the record never overlap."""
        return asyncio.wrap_future(self._clerk.submit(call))


def serve(desk: Desk, port: int | None, opens_a_browser: bool) -> Iterator[str]:
    """Serve until Ctrl+C. Then write the results, so that no upload.csv is left out of date."""
    if port:
        refuse_busy_port(port)
    sockets = bind_sockets(port or 0, LOOPBACK)
    token = secrets.token_hex(24)
    address = f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/?token={token}"

    async def listen(worker: ThreadPoolExecutor) -> None:
        route = (f"/({_REQUESTS}|)", Handler, {"desk": desk, "token": token, "worker": worker})
        HTTPServer(Application([route], log_function=lambda _: None)).add_sockets(sockets)
        if opens_a_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        await asyncio.Event().wait()

    for each in ENDING_SIGNALS:  # closing the terminal is as good as Ctrl+C
        signal.signal(each, signal.default_int_handler)
    yield from (Message("desk_is_open", address=address), Message("desk_how_to_stop"))
    with ThreadPoolExecutor(1) as worker, suppress(KeyboardInterrupt):
        asyncio.run(listen(worker))
    if not desk.sync(0)["facts"]["is_written"]:
        yield from desk.write()["lines"]
    yield Message("desk_is_closed", path=desk.out / FILE_NAME)
