"""`snake-lessons gradescope`: builds an autograder zip, with a copy of this package inside."""

import stat
import zipfile
from pathlib import Path

from snake_lessons.locale import Message, languages
from snake_lessons.notebook.archives import zip_of
from snake_lessons.notebook.handouts import SOLUTIONS
from snake_lessons.notebook.settings import FILE_NAME, Course, settings_text
from snake_lessons.notebook.storage import write_whole, writing_to
from snake_lessons.notebook.supplies import FILES
from snake_lessons.teacher import kit_files

SCRIPTS = ("setup.sh", "run_autograder")


def _member(name: str) -> zipfile.ZipInfo:
    """Describe a file in the zip. Scripts are executable, and only the owner reads solutions."""
    member = zipfile.ZipInfo(name)
    mode = 0o755 if name in SCRIPTS else 0o644
    if name.startswith(f"{SOLUTIONS}/"):
        mode = 0o600
    member.create_system = 3  # Unix, so that the mode counts
    member.external_attr = (stat.S_IFREG | mode) << 16  # where a zip keeps the Unix mode
    return member


def build_autograder(out: Path, course: Course) -> list[str]:
    files = kit_files(course.catalogue, languages())
    files[FILE_NAME] = settings_text(course, show_hidden=course.show_hidden)
    files |= {f"{FILES}/{name}": content for name, content in course.files.items()}
    if folder := course.solutions_folder:  # ungraded lessons too: `bring` may need them
        for name in (f"{lesson}.ipynb" for lesson in course.private):
            files[f"{SOLUTIONS}/{name}"] = (folder / name).read_bytes()
    for name in (*SCRIPTS, "requirements.txt"):
        # Git on Windows may have given them line ends that bash refuses.
        files[name] = Path(__file__).with_name(name).read_bytes().replace(b"\r\n", b"\n")
    with writing_to(out, ".zip"):
        write_whole(out, zip_of((_member(name), content) for name, content in files.items()))
    exercises = [name for lesson in course.lessons for name in course.catalogue.lessons[lesson]]
    names = [each for name in exercises for each in [name, *course.catalogue.parts(name)]]
    points = sum(map(course.points_for, names))
    lessons = ", ".join(course.lessons)
    return [Message("autograder_written", out=out, lessons=lessons, points=points)]
