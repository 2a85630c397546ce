"""What is ours in the site's pages: the front page, the start of the lab, and the cache."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from snake_lessons.locale import Message, language_tag
from snake_lessons.notebook.course import Course, given_notebook, title_of
from snake_lessons.notebook.notebooks import clean_copy_in
from snake_lessons.notebook.storage import checksum
from snake_lessons.teacher.site.runtime import HERE
from snake_lessons.teacher.site.tools import LITE

_templates = Environment(
    loader=FileSystemLoader(HERE / "static"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    keep_trailing_newline=True,
)
_templates.globals.update(say=Message, language_tag=language_tag)


def _write(site: Path, name: str, **values: object) -> None:
    (site / name).write_bytes(_templates.get_template(name).render(values).encode())


def _change(path: Path, changes: dict[str, str]) -> None:
    text = path.read_text(encoding="utf-8")
    for old, new in changes.items():
        assert old in text, old
        text = text.replace(old, new, 1)
    path.write_bytes(text.encode())


def write_pages(course: Course, site: Path) -> None:
    found = {name: given_notebook(course.catalogue, name) for name in course.lessons}
    lessons = {name: notebook for name, notebook in found.items() if notebook}
    _write(site, "index.html", titles={name: title_of(course.catalogue, name) for name in lessons})
    fingerprints = {name: each.fingerprint for name, each in lessons.items()}
    own = {
        name: "".join(cell.source for cell in clean_copy_in(each) if cell.id != "declaration")
        for name, each in lessons.items()
    }
    version = LITE["jupyterlite-core"]
    _write(site, "boot.js", fingerprints=fingerprints, own_lessons=own, lite_version=version)
    _change(
        site / "lab/index.html",
        {
            "await import(": "await (await import('../boot.js')).prepare();\n        await import(",
            'rel="preload"': "",  # nothing may be fetched before the cache is in charge
            'rel="manifest" href="../manifest.webmanifest"': 'rel="icon" href="data:,"',
            "<title>JupyterLite": "<title>snake-lessons",
        },
    )
    naming = "config.contentsStorageName = snakeSite.database;"
    _change(site / "config-utils.js", {"// rewrite the config": naming})
    (site / ".nojekyll").touch()  # or GitHub Pages leaves some files out
    (site / "service-worker.js").rename(site / "lite-service-worker.js")
    _write(site, "service-worker.js", checksums=checksums_in(site))


def checksums_in(site: Path) -> dict[str, str]:
    return {
        path.relative_to(site).as_posix(): checksum(path.read_bytes())
        for path in sorted(site.rglob("*"))
        if path.is_file()
    }
