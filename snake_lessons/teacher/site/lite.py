"""JupyterLite itself, with the course's lessons, settings and extensions."""

import json
import sys
from pathlib import Path

from snake_lessons.locale import ENGLISH, language
from snake_lessons.notebook.course import Course, notebook_of
from snake_lessons.notebook.lab import menus_in_this_language
from snake_lessons.notebook.language import OF_THE_SITE
from snake_lessons.notebook.settings import FILE_NAME, settings_for_students
from snake_lessons.notebook.storage import decoded
from snake_lessons.notebook.supplies import write_files
from snake_lessons.teacher.kit import PACKAGE
from snake_lessons.teacher.site.runtime import PACKAGES, SITE_PACKAGES, kernel_extension
from snake_lessons.teacher.site.tools import run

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


def _config() -> dict[str, object]:
    startup = f"{SITE_PACKAGES}/snake_lessons/notebook/browser/startup.py"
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
    (contents := work / "contents").mkdir()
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
        # Or else whatever is installed here would be published. Its language packs may be.
        "ignore_sys_prefix": True if language() == ENGLISH else ["federated_extensions", "icons"],
        "federated_extensions": list(map(str, extensions)),
    }
    usual = json.loads((_JUPYTER / "labconfig/default_setting_overrides.json").read_bytes())
    (lite := work / "lite").mkdir()
    for name, content in {
        "jupyter_lite_config.json": {"LiteBuildConfig": options},
        "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": _config()},
        "overrides.json": usual | _SETTINGS | menus_in_this_language(),
    }.items():
        (lite / name).write_text(json.dumps(content), encoding="utf-8")
    run("site_failed", lite, sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build")
