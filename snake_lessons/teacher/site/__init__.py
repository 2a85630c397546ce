"""`snake-lessons site`: builds the course as a static JupyterLite site, and can serve it.

`runtime` packs Python for the browser, and `lite` builds the pages. The site is built in a
temporary folder, and copied into place only when it is complete.
"""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from snake_lessons.locale import Message
from snake_lessons.notebook.lab import LOOPBACK, refuse_busy_port
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import (
    UserError,
    explaining,
    prepare_folder,
    read_record,
    write_record,
)
from snake_lessons.teacher.site import runtime
from snake_lessons.teacher.site.lite import build_lite, checksums_in, write_pages
from snake_lessons.teacher.site.runtime import require_tools

RECORD = "snake-site.json"  # lists the files that a build wrote: the next may replace only those
FORMAT = 1  # of that file


def build_site(course: Course, out: Path, tell: Callable[[str], None]) -> None:
    require_tools()
    with explaining("cannot_write", out=out):
        prepare_folder(out)
        old_files = _written_before(out)
        _refuse_to_replace(out, ["index.html"], old_files)  # fail early, before the long build
    with tempfile.TemporaryDirectory(prefix="snake-", ignore_cleanup_errors=True) as scratch:
        work = Path(scratch)
        site, libraries, python = work / "site", work / "libraries", work / "python"
        steps = {
            "fetching_python": partial(runtime.fetch_pyodide, work, python),
            "fetching_libraries": partial(runtime.fetch_libraries, work, libraries),
            "packing_python": partial(runtime.pack, course, libraries, python),
            "building_lite": partial(build_lite, course, libraries, work, site),
            "writing_the_site": partial(_publish, course, python, site, out, old_files),
        }
        for number, (kind, step) in enumerate(steps.items(), 1):
            tell(Message("site_step", number=number, steps=len(steps), step=Message(kind)))
            with explaining("cannot_write", out=out):
                step()


def _written_before(out: Path) -> set[str]:
    """The files that an earlier build has listed as its own."""
    match read_record(out / RECORD):
        case {"format": number, "files": [*names]} if number == FORMAT:
            return {n for n in map(str, names) if (out / n).resolve().is_relative_to(out.resolve())}
    return set()


def _refuse_to_replace(out: Path, names: list[str], old_files: set[str]) -> None:
    for name in names:
        if name not in old_files and (out / name).exists() and name != ".nojekyll":
            raise UserError("site_would_replace", path=out / name)


def _publish(course: Course, python: Path, site: Path, out: Path, old_files: set[str]) -> None:
    """Finish the site, copy it to `out`, and delete what is left of the previous build."""
    shutil.move(python, site / "python")
    write_pages(course, site)
    names = list(checksums_in(site))
    _refuse_to_replace(out, names, old_files)

    # List both builds' files first, in case the copying is interrupted.
    write_record(out / RECORD, format=FORMAT, files=sorted({*names, *old_files}))
    # The service worker goes last, since it tells browsers that there is a new version.
    for name in sorted(names, key=lambda name: name == "service-worker.js"):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, out / name)
    for name in old_files.difference(names):
        (out / name).unlink(missing_ok=True)
    write_record(out / RECORD, format=FORMAT, files=names)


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
        """Print nothing: the usual cause is a page that was closed while it loaded."""


def server_for(site: Path, port: int) -> Server:
    refuse_busy_port(port)
    return Server((LOOPBACK, port), partial(Handler, directory=str(site)))
