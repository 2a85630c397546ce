"""`snake-lessons release`: writes a teacher's own lessons for students, and reports on them.

The students' copy of a lesson is its "handout". The report lists each handout's exercises, what was
cut from each cell, and any warnings.
"""

from collections.abc import Collection, Iterator
from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.own_cases import Data
from snake_lessons.locale import Message
from snake_lessons.notebook.handouts import SOLUTIONS, handouts_in
from snake_lessons.notebook.notebooks import notebook_at
from snake_lessons.notebook.settings import Course, settings_file
from snake_lessons.notebook.storage import UserError, explaining, keep_copy, write_whole
from snake_lessons.notebook.supplies import FILES
from snake_lessons.teacher.grade.running.decisions import with_every_case
from snake_lessons.teacher.release import SourceCell, without_comments
from snake_lessons.teacher.release.own_course import OwnCourse, open_course
from snake_lessons.teacher.release.own_lesson import OwnLesson
from snake_lessons.teacher.release.remarks import remarks_on
from snake_lessons.teacher.sheets import number_text

MOST_NAMES = 6  # that are listed as the reason why statements were cut


def release(base: Catalogue, place: Path, out: Path) -> Iterator[str]:
    """Prove a course, write its handouts, and yield the report. With a mistake, write nothing."""
    if not place.exists():
        raise UserError("no_such_path", path=place)
    folder = place if place.is_dir() else place.parent
    settings = place if place.suffix == ".toml" else settings_file(None, folder)
    own = open_course(base, settings, folder)
    course = own.prove_for_students()
    lessons = {name: each for name, each in own.lessons.items() if name in course.lessons}
    if not lessons:
        yield from _notebooks_left_out(own, lessons)
        kind = "nothing_released" if own.lessons else "no_own_notebooks"
        raise UserError(kind, folder=folder / SOLUTIONS, names=", ".join(own.lessons))
    _refuse_to_replace_a_source(out, folder)
    for lesson in lessons.values():
        yield from _list_of_work(lesson, course)
        yield from _cells_left_out(lesson)
        yield from remarks_on(lesson, with_every_case(course))
    yield from _notebooks_left_out(own, lessons)
    with explaining("cannot_write", out=out):
        for name, lesson in lessons.items():
            yield from _write_handout(out / f"{name}.ipynb", lesson.handout)
        for name, content in course.files.items():
            write_whole(out / name, content)
    if course.files:
        yield Message("files_given", names=", ".join(course.files))
    if stale := [f"{name}.ipynb" for name in handouts_in(out) if name not in lessons]:
        yield Message("released_before", out=out, names=", ".join(stale))
    yield Message("released", count=len(lessons), out=out)


def _refuse_to_replace_a_source(out: Path, folder: Path) -> None:
    if any(out.resolve().is_relative_to((folder / each).resolve()) for each in (SOLUTIONS, FILES)):
        raise UserError("out_holds_solutions", out=out)


def _notebooks_left_out(own: OwnCourse, released: Collection[str]) -> Iterator[str]:
    yield from (Message("sets_no_work", name=f"{name}.ipynb") for name in own.scratch)
    if held_back := {*own.lessons, *own.unreadable} - {*released}:
        yield Message("not_released", names=", ".join(sorted(held_back)))


def _write_handout(target: Path, handout: bytes) -> Iterator[str]:
    """Write a handout. If the file that it replaces was edited by hand, keep a copy of that."""
    old = notebook_at(target)
    if target.exists() and (not old or old.is_changed):
        yield Message("edited_handout_kept", kept=keep_copy(target, "before release"))
    write_whole(target, handout)


def _list_of_work(lesson: OwnLesson, course: Course) -> Iterator[str]:
    """Yield a line for each exercise, part and question of a lesson, with its points."""

    def points(name: str) -> str:
        return number_text(course.points_for(name))

    yield f"{lesson.name}.ipynb"
    yield from ("  " + Message("exercise_kept", name=n, points=points(n)) for n in lesson.kept)
    built_in = course.catalogue.base.lessons.get(lesson.name, ())
    if dropped := [name for name in built_in if name not in lesson.kept]:
        yield "  " + Message("exercises_dropped", names=", ".join(dropped))
    for data in lesson.private.declaration["exercises"]:
        name, task = data["name"], lesson.exercises[data["name"]].task
        labels = {case["label"] for case in data["cases"] if not case.get("part")}
        yield "  " + Message(
            "exercise_proven",
            name=name,
            points=points(name),
            examples=len(task.examples),
            hidden=len(labels) - len(task.examples),
            compared=", ".join(_what_is_compared(data)),
        )
        for key, part in zip(course.catalogue.parts(name), task.parts, strict=True):
            yield "  " + Message(
                "part_proven", name=key, points=points(key), hidden=len(part.cases)
            )
    for name, title in course.catalogue.questions[lesson.name].items():
        yield "  " + Message("question_found", name=name, points=points(name), title=title)


def _what_is_compared(data: Data) -> Iterator[str]:
    compared = data["compared"]
    kinds = {key for case in data["cases"] for key in case}
    if data.get("judge"):
        yield Message("compares_by_judge")
    else:
        yield from (Message(f"compares_{kind}") for kind in ("result", "prints") if compared[kind])
        yield from (Message("compares_argument", name=each) for each in compared["changes"])
    yield from (Message(f"compares_{kind}") for kind in ("raises", "version") if kind in kinds)


def _cells_left_out(lesson: OwnLesson) -> Iterator[str]:
    yield "  " + Message("left_out_heading")
    for cell in lesson.cells:
        if reasons := list(_left_out_of(cell, lesson)):
            yield "    " + Message(
                "left_out_of_a_cell", number=cell.number, what="; ".join(reasons)
            )


def _left_out_of(cell: SourceCell, lesson: OwnLesson) -> Iterator[str]:
    """Yield a phrase for each thing in a cell that students do not get."""
    if cell.is_solution_only:
        yield Message("left_out_by_its_tag")
        return
    if cell.has_markers:
        yield Message("left_out_between_the_markers")
    if cell.cell.kind == "markdown" and without_comments(cell.starter) != cell.starter:
        yield Message("left_out_comment")
    removed, steps = lesson.privacy.removed, lesson.steps_in(cell)
    if cell.number in lesson.privacy.work_setting_cells:
        yield Message("left_out_setting_work")
        return
    if any(step.imports_author_tools for step in steps):
        yield Message("left_out_import")
    if cut := [step for step in steps if step in removed and not step.imports_author_tools]:
        lines = ", ".join(str(step.statement.lineno) for step in cut)
        names = ", ".join(sorted({name for step in cut for name in removed[step]})[:MOST_NAMES])
        kind = "left_out_private" if names else "left_out_hidden_case"
        yield Message(kind, lines=lines, names=names)
