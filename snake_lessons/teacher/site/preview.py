"""Serves a site to this computer only."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from snake_lessons.notebook.lab import LOOPBACK, refuse_busy_port


class Handler(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # the page asks for many files at once

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Say nothing: a page that is closed while it loads is no news."""


def server_for(site: Path, port: int) -> Server:
    refuse_busy_port(port)
    return Server((LOOPBACK, port), partial(Handler, directory=str(site)))
