"""The snake-lessons command.

This is a door: here the Snake course is handed to machinery that knows no course. Commands import
their own parts, so that `start` can explain a broken installation.
"""

import io
import re
import sys
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from snake_lessons.exercises import SNAKE
from snake_lessons.workspace.course import Course, find_course
from snake_lessons.workspace.errors import UserError, require_folder, writing_to
from snake_lessons.workspace.folder import (
    copy_lessons,
    current_folder,
    default_folder,
    reset_lesson,
)
from snake_lessons.workspace.hub import serve_for_the_hub
from snake_lessons.workspace.lab import run_lab, verify_installation
from snake_lessons.workspace.storage import write_whole

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

CourseFile = Annotated[
    Path | None,
    typer.Option(
        help="The instructor's settings.", show_default="course.toml, if there is one here"
    ),
]
Lessons = Annotated[
    list[str] | None, typer.Option(help="Only this lesson, by name or number. It can be repeated.")
]
Submissions = Annotated[list[Path], typer.Argument(help="Notebooks, folders or zips.")]
Workers = Annotated[
    int | None, typer.Option(min=1, help="How many to run at once.", show_default="every core")
]
Sandbox = Annotated[bool, typer.Option(help="Use bubblewrap, where it is installed.")]
Fork = Annotated[bool, typer.Option(help="Fork, on Linux. Without it, work as on Windows.")]
WorkFolder = Annotated[
    Path | None,
    typer.Option(
        help="Where your work is kept.",
        show_default="this folder if it holds lessons, or else my-snake in your home folder",
    ),
]


@app.callback()
def main() -> None:
    """Build Snake in Python, one notebook at a time."""
    # A legacy code page cannot print every folder name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _work_folder(given: Path | None) -> Path:
    return (given or current_folder(SNAKE.lessons)).expanduser()


def _fail(message: object) -> NoReturn:
    typer.echo(str(message), err=True)
    raise typer.Exit(1)


@contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        _fail(error)


def _say(lines: Iterable[str]) -> None:
    for line in lines:  # a student's file name must not be able to give the terminal orders
        typer.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line))


def _with_a_progress_bar(
    title: str, job: Callable[[Callable[[int, int], None]], list[str]]
) -> None:
    from rich.progress import MofNCompleteColumn, Progress

    try:
        with Progress(*Progress.get_default_columns(), MofNCompleteColumn()) as bar:
            task = bar.add_task(title, total=None)
            summary = job(lambda done, total: bar.update(task, completed=done, total=total))
    except KeyboardInterrupt:
        typer.echo("Stopped. Any earlier results are as they were.", err=True)
        raise typer.Exit(130) from None
    _say(summary)


def _announce(address: str) -> None:
    typer.echo("\nThe course is running. If no browser opens, copy this address into one:\n")
    typer.echo(f"    {address}\n")
    typer.echo(
        "Leave this window open while you work. To stop, save, then press Ctrl+C twice here."
    )
    typer.echo("The lines below are JupyterLab's own notes. You can ignore them.\n")


@app.command()
def start(
    folder: Annotated[
        Path | None,
        typer.Argument(
            help="Where your work is kept.", show_default="my-snake in your home folder"
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The port to use.")] = None,
    copy_only: Annotated[
        bool, typer.Option("--copy-only", help="Copy the lessons, but do not start JupyterLab.")
    ] = False,
    course: CourseFile = None,
) -> None:
    """Copy the lessons into a working folder, and open the first one."""
    folder = (folder or default_folder()).expanduser().absolute()
    with _explaining_errors():
        settings = find_course(SNAKE, course, Path.cwd(), folder)
        _say(copy_lessons(folder, settings))
        if not copy_only:
            verify_installation()
            run_lab(folder, port, browser, _announce, f"{settings.lessons[0]}.ipynb")


@app.command()
def reset(
    lesson: Annotated[str, typer.Argument(help="Its name or number, such as 03_movement or 3.")],
    folder: WorkFolder = None,
) -> None:
    """Get a clean copy of a lesson. Your old one is kept beside it."""
    with _explaining_errors():
        _say(reset_lesson(_work_folder(folder), Course(SNAKE), lesson))


@app.command()
def export(
    folder: WorkFolder = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write.", show_default="my_snake.py in your folder"),
    ] = None,
) -> None:
    """Put your own functions into one file, which plays Snake in a terminal."""
    from snake_lessons.exercises import terminal_game
    from snake_lessons.student.session import Session
    from snake_lessons.workspace.export import FILE_NAME
    from snake_lessons.workspace.export import export as write_game

    session = Session(SNAKE, _work_folder(folder))
    out = (out or session.folder / FILE_NAME).absolute()
    with _explaining_errors(), session.as_current():
        require_folder(session.folder)
        _say(write_game(terminal_game, session.saved_code, out))


@app.command()
def submit(
    folder: WorkFolder = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The zip to write.", show_default="snake-submission.zip in your folder"),
    ] = None,
    lesson: Lessons = None,
) -> None:
    """Pack your notebooks into one zip to hand in, and see the score to expect."""
    from snake_lessons.teaching.grading.submit import submit as pack_and_grade

    with _explaining_errors():
        folder = _work_folder(folder)
        _say(
            pack_and_grade(folder, out, find_course(SNAKE, None, folder).with_lessons(lesson or []))
        )


@app.command()
def grade(
    paths: Submissions,
    out: Annotated[Path, typer.Option(help="The folder for the results.")],
    roster: Annotated[
        Path | None, typer.Option(help="A Canvas gradebook or Moodle grading worksheet to fill in.")
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(help="The Canvas column to fill, if that is not clear.")
    ] = None,
    lesson: Lessons = None,
    course: CourseFile = None,
    seed: Annotated[int, typer.Option(min=1, help="Chooses the further cases.")] = 1,
    workers: Workers = None,
    sandbox: Sandbox = True,
    fork: Fork = True,
) -> None:
    """For instructors: grade a class, from a platform's download as it comes."""
    from snake_lessons.teaching.grading.grade import Options
    from snake_lessons.teaching.grading.grade import grade as grade_class

    with _explaining_errors():
        settings = find_course(SNAKE, course, Path.cwd()).with_lessons(lesson or [])
        options = Options(settings, roster, assignment, seed, workers, sandbox, fork)
        _with_a_progress_bar("Grading", partial(grade_class, paths, out, options))


@app.command()
def arena(
    paths: Submissions,
    out: Annotated[Path, typer.Option(help="The web page to write, such as arena.html.")],
    games: Annotated[int, typer.Option(min=1, max=100, help="How many each pilot plays.")] = 10,
    seed: Annotated[
        int | None, typer.Option(help="Repeats earlier games.", show_default="a new secret one")
    ] = None,
    hide_names: Annotated[bool, typer.Option("--hide-names", help="Number the pilots.")] = False,
    workers: Workers = None,
    sandbox: Sandbox = True,
    fork: Fork = True,
) -> None:
    """For instructors: race every student's pilot, and write a page with replays."""
    from snake_lessons.game.champion import make_champion
    from snake_lessons.teaching.tournament.hold import Options, hold_tournament

    pacesetters = {"The champion": make_champion(), "The zigzag": SNAKE.model("zigzag_pilot")}
    options = Options(
        Course(SNAKE), "pilot", pacesetters, games, seed, hide_names, workers, sandbox, fork
    )
    with _explaining_errors():
        _with_a_progress_bar("Racing", partial(hold_tournament, paths, out, options))


@app.command()
def demo(
    number: Annotated[int, typer.Argument(min=1, max=7, help="The demo to open first.")] = 1,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The web page to write.", show_default="snake-demos.html in your home folder"
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
) -> None:
    """For teachers: open the demos for a projector."""
    from snake_lessons.teaching.demos.page import demo_page

    # Not a temporary folder, which Ubuntu's browsers may not read.
    out = (out or Path.home() / "snake-demos.html").expanduser().absolute()
    with _explaining_errors(), writing_to(out, ".html", ".htm"):
        write_whole(out, demo_page())
    _say([f"The demos are in {out}", "That one file works in a browser on any computer."])
    if browser:
        webbrowser.open(f"{out.as_uri()}#{number}" if number > 1 else out.as_uri())


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def hub_server(context: typer.Context, course: CourseFile = None) -> None:
    """For JupyterHub to run: give a student the lessons, and start their server."""
    with _explaining_errors():
        serve_for_the_hub(SNAKE, course, context.args)


@app.command()
def gradescope(
    out: Annotated[Path, typer.Option(help="The zip to write.")] = Path("autograder.zip"),
    lesson: Lessons = None,
    course: CourseFile = None,
) -> None:
    """For instructors: build an autograder zip for Gradescope."""
    from snake_lessons.teaching.gradescope import build_autograder

    with _explaining_errors():
        settings = find_course(SNAKE, course, Path.cwd()).with_lessons(lesson or [])
        build_autograder(out, settings)
    points = sum(
        settings.points_for(name) for key in settings.lessons for name in SNAKE.lessons[key]
    )
    _say([f"Wrote {out}, for {', '.join(settings.lessons)}. Set Autograder Points to {points:g}."])


@app.command()
def build(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if anything is out of date.")
    ] = False,
    run: Annotated[
        bool, typer.Option("--run", help="Also rerun the solutions, to store outputs and pictures.")
    ] = False,
) -> None:
    """For authors: generate lessons/ and the kit's answers from solutions/."""
    from snake_lessons.teaching.authoring import build as builder

    root = Path.cwd()
    try:
        changed = [] if check else builder.build(root)
        if run and not check:
            from snake_lessons.teaching.authoring.refresh import refresh

            for path in builder.solution_paths(root):
                typer.echo(f"Running {path.name}")
                refresh(path)
            changed += builder.build(root)
        stale = builder.stale_files(root)
    except (UserError, OSError) as error:
        _fail(error)
    for path in dict.fromkeys(changed):
        typer.echo(f"Wrote {path.relative_to(root)}")
    if stale:
        _fail("\n".join(f"{path.relative_to(root)} does not match solutions/." for path in stale))
    typer.echo("lessons/ is up to date.")


if __name__ == "__main__":
    app(prog_name="snake-lessons")
