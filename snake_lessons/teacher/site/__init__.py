"""`snake-lessons site`: builds the course as a static JupyterLite site, and can serve it.

`runtime` packs Python for the browser, and this file builds the pages. The site is built in a
temporary folder, and copied into place only when it is complete.
"""

import json
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from snake_lessons.locale import ENGLISH, Message, language, language_tag
from snake_lessons.notebook.handouts import given_notebook, notebook_of, title_of
from snake_lessons.notebook.lab import LOOPBACK, menus_in_this_language, refuse_busy_port
from snake_lessons.notebook.language import OF_THE_SITE
from snake_lessons.notebook.notebooks import clean_copy_in
from snake_lessons.notebook.settings import FILE_NAME, Course, settings_for_students
from snake_lessons.notebook.storage import (
    UserError,
    checksum,
    decoded,
    explaining,
    prepare_folder,
    read_record,
    write_record,
)
from snake_lessons.notebook.supplies import write_files
from snake_lessons.teacher import PACKAGE
from snake_lessons.teacher.site import runtime
from snake_lessons.teacher.site.runtime import (
    HERE,
    LITE,
    PACKAGES,
    SITE_PACKAGES,
    kernel_extension,
    require_tools,
    run,
)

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


_JUPYTER = PACKAGE / "notebook/jupyter"
_WIDGETS = ("@jupyter-widgets/jupyterlab-manager", "anywidget", "ipycanvas")
_CONFIG = {
    "appName": "snake-lessons",
    "enableMemoryStorage": True,
    "contentsStorageDrivers": ["asyncStorage", "memoryStorageDriver"],
    "settingsStorageDrivers": ["asyncStorage", "memoryStorageDriver"],
    # Yesterday's tabs would each start a kernel, and hide the lesson until they had loaded.
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "exposeAppInBrowser": True,
}
_SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 1},
    # The Edit menu has these, and on a small laptop the site's own buttons need their room.
    "@jupyterlab/notebook-extension:panel": {
        "toolbar": [{"name": name, "disabled": True} for name in ("cut", "copy", "paste")]
    },
}
_templates = Environment(
    loader=FileSystemLoader(HERE / "static"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
)
_templates.globals.update(say=Message, language_tag=language_tag)


def _config() -> dict[str, object]:
    startup = f"{SITE_PACKAGES}/snake_lessons/notebook/jupyter/startup.py"
    environment = {"PYTHONSTARTUP": startup, OF_THE_SITE: language()}
    kernel = {
        "pyodideUrl": "./python/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": PACKAGES, "env": environment},
    }
    return _CONFIG | {
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel}
    }


def build_lite(course: Course, libraries: Path, work: Path, site: Path) -> None:
    """Write the lessons and the settings into `work`, and have JupyterLite build `site` of them."""
    contents = work / "contents"
    contents.mkdir()
    write_files(contents, course.files)
    for lesson in course.lessons:
        (contents / f"{lesson}.ipynb").write_bytes(notebook_of(course.catalogue, lesson))
    if course.path:
        (contents / FILE_NAME).write_bytes(decoded(settings_for_students(course)).encode())
    extensions = [
        kernel_extension(),
        _JUPYTER / "labextensions/snake-lessons",
        *(libraries / "share/jupyter/labextensions" / name for name in _WIDGETS),
    ]
    options = {
        "output_dir": str(site),
        "contents": [str(contents)],
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        # Publish no extension that happens to be installed here, except language packs.
        "ignore_sys_prefix": True if language() == ENGLISH else ["federated_extensions", "icons"],
        "federated_extensions": list(map(str, extensions)),
    }
    usual = json.loads((_JUPYTER / "labconfig/default_setting_overrides.json").read_bytes())
    lite = work / "lite"
    lite.mkdir()
    for name, content in {
        "jupyter_lite_config.json": {"LiteBuildConfig": options},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": _config()},
        "overrides.json": usual | _SETTINGS | menus_in_this_language(),
    }.items():
        (lite / name).write_text(json.dumps(content), encoding="utf-8")
    run("site_failed", lite, sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build")


def _render(site: Path, name: str, **values: object) -> None:
    (site / name).write_bytes(_templates.get_template(name).render(values).encode())


def _patch(path: Path, changes: dict[str, str]) -> None:
    """Replace pieces of text in a file that JupyterLite wrote. Each must be there."""
    text = path.read_text(encoding="utf-8")
    for old, new in changes.items():
        assert old in text, old
        text = text.replace(old, new, 1)
    path.write_bytes(text.encode())


def write_pages(course: Course, site: Path) -> None:
    """Add the front page, the start-up script and the caching service worker to a built site."""
    notebooks = {name: given_notebook(course.catalogue, name) for name in course.lessons}
    lessons = {name: notebook for name, notebook in notebooks.items() if notebook}
    _render(site, "index.html", titles={name: title_of(course.catalogue, name) for name in lessons})
    fingerprints = {name: each.fingerprint for name, each in lessons.items()}
    clean_texts = {  # empty for a built-in lesson
        name: "".join(cell.source for cell in clean_copy_in(each) if cell.id != "declaration")
        for name, each in lessons.items()
    }
    version = LITE["jupyterlite-core"]
    _render(
        site, "boot.js", fingerprints=fingerprints, own_lessons=clean_texts, lite_version=version
    )
    _patch(
        site / "lab/index.html",
        {
            "await import(": "await (await import('../boot.js')).prepare();\n        await import(",
            'rel="preload"': "",  # nothing may be fetched before the cache is in charge
            'rel="manifest" href="../manifest.webmanifest"': 'rel="icon" href="data:,"',
            "<title>JupyterLite": "<title>snake-lessons",
        },
    )
    naming = "config.contentsStorageName = snakeSite.database;"
    _patch(site / "config-utils.js", {"// rewrite the config": naming})
    (site / ".nojekyll").touch()  # or GitHub Pages leaves some files out
    (site / "service-worker.js").rename(site / "lite-service-worker.js")
    _render(site, "service-worker.js", checksums=checksums_in(site))


def checksums_in(site: Path) -> dict[str, str]:
    return {
        path.relative_to(site).as_posix(): checksum(path.read_bytes())
        for path in sorted(site.rglob("*"))
        if path.is_file()
    }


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
