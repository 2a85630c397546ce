"""Builds JupyterLite with the course's lessons and settings, and adds our own pages to it."""

import json
import sys
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from snake_lessons.locale import ENGLISH, Message, language, language_tag
from snake_lessons.notebook.handouts import given_notebook, notebook_of, title_of
from snake_lessons.notebook.lab import menus_in_this_language
from snake_lessons.notebook.language import OF_THE_SITE
from snake_lessons.notebook.notebooks import clean_copy_in
from snake_lessons.notebook.settings import FILE_NAME, Course, settings_for_students
from snake_lessons.notebook.storage import checksum, decoded
from snake_lessons.notebook.supplies import write_files
from snake_lessons.teacher.kit import PACKAGE
from snake_lessons.teacher.site.runtime import (
    HERE,
    LITE,
    PACKAGES,
    SITE_PACKAGES,
    kernel_extension,
    run,
)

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
