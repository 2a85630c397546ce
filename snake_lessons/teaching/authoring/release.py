"""`snake-lessons new` and `release`: starts a course, and proves it before giving it out."""

from collections.abc import Iterator
from pathlib import Path

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.locale import Message
from snake_lessons.teaching.authoring.handout import OwnLesson
from snake_lessons.teaching.authoring.own_course import open_course
from snake_lessons.teaching.authoring.remarks import remarks_on
from snake_lessons.teaching.grading.running.deciding import with_every_case
from snake_lessons.teaching.grading.sheets import number_text
from snake_lessons.teaching.kit import EXAMPLE
from snake_lessons.workspace.course import FILE_NAME, Course, settings_file
from snake_lessons.workspace.errors import UserError, explaining
from snake_lessons.workspace.handouts import SOLUTIONS
from snake_lessons.workspace.notebooks import notebook_at
from snake_lessons.workspace.storage import keep_copy, write_whole


def new_course(folder: Path) -> list[str]:
    sources = [EXAMPLE / FILE_NAME, *(EXAMPLE / SOLUTIONS).glob("*.ipynb")]
    files = {folder / path.relative_to(EXAMPLE): path for path in sources}
    if taken := [path for path in files if path.exists()]:
        raise UserError("course_exists", path=taken[0])
    with explaining("cannot_start_a_course", folder=folder):
        for target, source in files.items():
            write_whole(target, source.read_bytes())
    return [Message("course_started", folder=folder), Message("course_next_steps", folder=folder)]


def release(base: Catalogue, place: Path, out: Path) -> Iterator[str]:
    """Nothing is written unless every released notebook is sound."""
    if not place.exists():
        raise UserError("no_such_path", path=place)
    folder = place if place.is_dir() else place.parent
    settings = place if place.suffix == ".toml" else settings_file(None, folder)
    own = open_course(base, settings, folder)
    course = own.ready(own.course)
    lessons = {name: each for name, each in own.lessons.items() if name in course.lessons}
    if not lessons:
        kind = "nothing_released" if own.lessons else "no_own_notebooks"
        raise UserError(kind, folder=folder / SOLUTIONS, names=", ".join(own.lessons))
    _refuse_to_replace_a_source(out, folder)
    for name, lesson in lessons.items():
        yield from _contents(name, lesson, course)
        yield from remarks_on(name, lesson, with_every_case(course))
    if held_back := [*own.lessons.keys() - lessons.keys(), *own.broken]:
        yield Message("not_released", names=", ".join(sorted(held_back)))
    with explaining("cannot_write", out=out):
        for name, lesson in lessons.items():
            yield from _write(out / f"{name}.ipynb", lesson.handout)
    yield Message("released", count=len(lessons), out=out)


def _refuse_to_replace_a_source(out: Path, folder: Path) -> None:
    if out.resolve().is_relative_to((folder / SOLUTIONS).resolve()):
        raise UserError("out_holds_solutions", out=out)


def _write(target: Path, handout: bytes) -> Iterator[str]:
    old = notebook_at(target)
    if target.exists() and not (old and old.fingerprint == old.given_as):
        yield Message("edited_handout_kept", kept=keep_copy(target, "before release"))
    write_whole(target, handout)


def _contents(name: str, lesson: OwnLesson, course: Course) -> Iterator[str]:
    yield f"{name}.ipynb"
    for data in lesson.private.declaration["exercises"]:
        examples, compared = len(lesson.exercises[data["name"]].task.examples), data["compared"]
        what = [kind for kind in ("result", "prints") if compared.get(kind)]
        parts = [Message(f"compares_{kind}") for kind in what or ([] if compared else ["by_judge"])]
        parts += [Message("compares_argument", name=each) for each in compared.get("changes", [])]
        yield "  " + Message(
            "exercise_proven",
            name=data["name"],
            points=number_text(course.points_for(data["name"])),
            examples=examples,
            hidden=len(data["cases"]) - examples,
            compared=", ".join(parts),
        )
    for question, title in lesson.declaration["questions"].items():
        points = number_text(course.points_for(question))
        yield "  " + Message("question_found", name=question, points=points, title=title)
