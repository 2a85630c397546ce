"""The snake-lessons command: its subcommands, their options, and their help in each language.

Each command is a function whose docstring is its help. It passes the Snake course to code that
works for any course. It imports that code only when run, so that `start` can explain a broken
installation.
"""

import functools
import gc
import io
import re
import secrets
import sys
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from snake_lessons.course import SNAKE
from snake_lessons.locale import ENGLISH, Message, _, speak, speaking, translated
from snake_lessons.notebook import lab
from snake_lessons.notebook.folder import copy_lessons, default_folder, reset_lesson, work_folder
from snake_lessons.notebook.handouts import PROOF, SOLUTIONS, with_handouts
from snake_lessons.notebook.history import last_worked_on
from snake_lessons.notebook.language import language_of, offer_of_the_systems_language, remember
from snake_lessons.notebook.settings import (
    Course,
    course_in,
    find_course,
    known_language,
    language_set_in,
    settings_file,
)
from snake_lessons.notebook.storage import UserError, explaining, write_whole, writing_to

if TYPE_CHECKING:
    from snake_lessons.teacher.release.own_course import OwnCourse


class WithTranslatedHelp(TyperGroup):
    """The group of all the commands. It translates their help just before that is printed."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # An old Windows code page cannot print every language, nor every folder name.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        if (not args or "--help" in args) and (code := _language_for(args)) != ENGLISH:
            with speaking(code):
                for command in (self, *self.commands.values()):
                    _translate_help(command)
            args = args or ["--help"]  # or else Typer would leave it to Rich to print
        return super().parse_args(ctx, args)


def _language_for(arguments: list[str]) -> str:
    """Find the help's language: from --language, or the folder. A bad one gives English."""
    words = [word for argument in arguments for word in argument.split("=")]
    with suppress(UserError):
        if asked := dict(pairwise(words)).get("--language"):
            return known_language(asked)
        folder = work_folder(None, SNAKE.lessons, may_be_new=True)
        return language_of(folder, SNAKE.lessons, settings_file(None, Path.cwd())) or ENGLISH
    return ENGLISH


def _translate_help(command: Any) -> None:
    command.rich_markup_mode = None  # Rich breaks lines only at spaces, and cuts off the rest
    for described, name in product([command, *command.params], ["help", "show_default"]):
        if isinstance(english := getattr(described, name, None), str):
            setattr(described, name, translated(english))


app = typer.Typer(
    cls=WithTranslatedHelp,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _path(meaning: str, default: str) -> Any:
    """Describe an option that is a path, with its default in words."""
    return Option(help=meaning, show_default=default)


def _valid(encoding: str | None) -> str | None:
    """Return an encoding's name as it was given, but raise if Python does not know it."""
    try:
        b"a".decode(encoding or "ascii", errors="replace")
    except (LookupError, UnicodeError):
        raise typer.BadParameter(Message("unknown_encoding", encoding=encoding)) from None
    return encoding


HomeFolder = Annotated[
    Path | None,
    Argument(help="Where your work is kept.", show_default="my-snake in your home folder"),
]
WorkFolder = Annotated[
    Path | None,
    _path(
        "Where your work is kept.",
        "this folder if it holds lessons, or else my-snake in your home folder",
    ),
]
NamedFolder = Annotated[
    Path | None, Argument(metavar="[FOLDER]", help="The same as --folder.", show_default=False)
]
CourseFile = Annotated[Path | None, _path("The instructor's settings.", "course.toml, if here")]
RosterToFill = Annotated[Path | None, Option(help="A Canvas or Moodle sheet to fill in.")]
Column = Annotated[str | None, Option(help="The Canvas column, if it is unclear.")]
Lesson = Annotated[str, Argument(help="Its name or number, such as 03_movement or 3.")]
Lessons = Annotated[
    list[str] | None, Option(help="Only this lesson, by name or number. Repeatable.")
]
Submissions = Annotated[list[Path], Argument(help="Notebooks, folders or zips.")]
Workers = Annotated[int | None, Option(min=1, help="How many at once.", show_default="every core")]
Encoding = Annotated[
    str | None,
    Option(help="Of sheets and file names that are not UTF-8, such as cp1252.", callback=_valid),
]
ZipEncoding = Annotated[
    str | None,
    Option(help="Of file names, if it is another, such as cp850.", callback=_valid),
]
Sandbox = Annotated[bool, Option(help="Use bubblewrap. Where there is none, ask before going on.")]
Fork = Annotated[bool, Option(help="Fork, on Linux. Without it, work as on Windows.")]
Browser = Annotated[bool, Option(help="Open a browser.")]
Port = Annotated[int | None, Option(min=1, max=65535, help="The port to use.")]
CourseFolder = Annotated[Path, Argument(help="The folder with course.toml and solutions/.")]
Language = Annotated[
    str | None, Option(help="Such as zh, for Chinese.", show_default="as in course.toml, or en")
]

Command = Callable[..., Iterable[str]]


@app.callback()
def main() -> None:
    """Build Snake in Python, one notebook at a time."""


def command(**settings: Any) -> Callable[[Command], object]:
    """Turn a function that returns lines into a command that prints them, or its UserError."""

    def add(function: Command) -> object:
        @functools.wraps(function)
        def run(**options: Any) -> None:
            try:
                for line in function(**options):
                    # Blank out control characters, which a student's file name might hold.
                    typer.echo(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line))
            except UserError as error:
                typer.echo(str(error), err=True)
                raise typer.Exit(1) from None
            finally:
                speak(ENGLISH)  # in case the program that called this command carries on

        return app.command(context_settings=settings)(run)

    return add


def _speak(asked: str | None, otherwise: str | None = None) -> None:
    """Set the language of all messages: the one asked for, or else `otherwise`, or English."""
    speak(known_language(asked) if asked is not None else otherwise or ENGLISH)


def _speak_to_a_teacher(asked: str | None, course: Path | None = None) -> None:
    _speak(asked, language_set_in(course, Path.cwd()))


def _work_folder(given: Path | None, asked: str | None = None, may_be_new: bool = False) -> Path:
    """Find the student's folder, and speak its language from here on."""
    folder = work_folder(given, SNAKE.lessons, may_be_new)
    _speak(asked, language_of(folder, SNAKE.lessons))
    return folder


def _has_own_notebooks(settings: Path) -> bool:
    """Has the course notebooks of its own? If not, `start` need not load a teacher's tools."""
    # PROOF is a line of code that only the built-in lessons' solutions have.
    notebooks = (settings.parent / SOLUTIONS).glob("*.ipynb")
    return any(PROOF.encode() not in path.read_bytes() for path in filter(Path.is_file, notebooks))


def _own_course(given: Path | None) -> "OwnCourse":
    """Open the course of this course.toml, or of the one here, and run its notebooks."""
    from snake_lessons.teacher.release.own_course import open_course

    return open_course(SNAKE, settings_file(given, Path.cwd()))


@command()
def start(
    folder: HomeFolder = None,
    browser: Browser = True,
    port: Port = None,
    copy_only: Annotated[bool, Option("--copy-only", help="Do not start JupyterLab.")] = False,
    course: CourseFile = None,
    language: Language = None,
) -> Iterator[str]:
    """Copy the lessons into a working folder, and open the one last worked on."""
    folder = (folder or default_folder()).expanduser().absolute()
    path = settings_file(course, Path.cwd(), folder)
    chosen = language_of(folder, SNAKE.lessons, path)
    _speak(language, chosen)
    if path and _has_own_notebooks(path):
        settings = _own_course(path).prove_for_students()
    else:
        settings = find_course(with_handouts(SNAKE, folder, path.parent if path else folder), path)
    yield from copy_lessons(folder, settings)
    if language:
        with explaining("cannot_save_lessons", folder=folder):
            remember(folder, known_language(language))
    elif not chosen:
        yield from offer_of_the_systems_language()
    if not copy_only:
        page = last_worked_on(folder, settings.lessons)
        lab.run_lab(folder, port, browser, typer.echo, page, "start")
        yield Message("course_has_stopped", folder=folder)


@command()
def reset(
    lesson: Lesson,
    named: NamedFolder = None,
    folder: WorkFolder = None,
) -> list[str]:
    """Get a clean copy of a lesson. Yours is kept among its earlier versions."""
    from snake_lessons.notebook.session import Session

    folder = _work_folder(folder or named)
    return reset_lesson(Session(SNAKE, folder).given_out(), lesson, folder)


@command()
def versions(
    lesson: Lesson,
    named: NamedFolder = None,
    folder: WorkFolder = None,
    show: Annotated[int | None, Option(help="Print your cells in this version.")] = None,
    bring_back: Annotated[int | None, Option(help="Put this version into your notebook.")] = None,
    answer: Annotated[str | None, Option(help="With --bring-back, take only this answer.")] = None,
) -> Iterable[str]:
    """List the earlier versions of a lesson, look at one, or bring it back."""
    from snake_lessons.notebook.versions import at_a_terminal

    folder = _work_folder(folder or named)
    return at_a_terminal(with_handouts(SNAKE, folder), folder, lesson, show, bring_back, answer)


@command()
def restore(
    zip: Annotated[Path, Argument(help="From Download my work, or from Hand in.")],
    named: NamedFolder = None,
    folder: WorkFolder = None,
) -> list[str]:
    """Add the work in a zip to your folder, where it is missing or newer."""
    from snake_lessons.notebook.restorer import restore

    folder = _work_folder(folder or named, may_be_new=True)
    return [
        *restore(zip, folder, course_in(SNAKE, folder)),
        Message("restored_to", folder=folder),
    ]


@command()
def export(
    named: NamedFolder = None,
    folder: WorkFolder = None,
    out: Annotated[Path | None, _path("The file to write.", "my_snake.py in your folder")] = None,
) -> list[str]:
    """Put your own functions into one file, which plays Snake in a terminal."""
    from snake_lessons.course import terminal_game
    from snake_lessons.notebook import export
    from snake_lessons.notebook.screen import Screen
    from snake_lessons.notebook.session import Session

    folder = _work_folder(folder or named)
    session = Session(SNAKE, folder, Screen())
    Session.current = session
    out = (out or folder / export.FILE_NAME).absolute()
    return export.export(terminal_game, session.saved_code, session.given_out(), folder, out)[0]


@command()
def submit(
    named: NamedFolder = None,
    folder: WorkFolder = None,
    out: Annotated[Path | None, _path("The zip.", "snake-submission.zip in your folder")] = None,
    lesson: Lessons = None,
    language: Annotated[str | None, Option(hidden=True)] = None,  # from the Hand in button
) -> list[str]:
    """Pack your notebooks into one zip to hand in, and see the score to expect."""
    from snake_lessons.teacher.submit import submit

    folder = _work_folder(folder or named, language)
    return submit(folder, out, course_in(SNAKE, folder).with_lessons(lesson or []))


@command()
def grade(
    paths: Submissions,
    out: Annotated[Path, Option(help="The folder for the results.")],
    roster: RosterToFill = None,
    assignment: Column = None,
    lesson: Lessons = None,
    course: CourseFile = None,
    merge: Annotated[
        list[Path] | None, Option(help="A marker's file to take in. Repeatable.")
    ] = None,
    private_code: Annotated[
        bool, Option("--private-code", help="Show answers to your own exercises in projector.html.")
    ] = False,
    seed: Annotated[
        int | None,
        Option(min=1, help="Chooses the further cases.", show_default="as last time, or 1"),
    ] = None,
    encoding: Encoding = None,
    zip_encoding: ZipEncoding = None,
    workers: Workers = None,
    sandbox: Sandbox = True,
    fork: Fork = True,
    language: Language = None,
) -> list[str]:
    """For instructors: grade a class, from a platform's download as it comes."""
    from snake_lessons.teacher import EXAMPLE
    from snake_lessons.teacher.grade.grader import Options, grade, last_assignment
    from snake_lessons.teacher.grade.record.assignment import settings_for
    from snake_lessons.teacher.grade.running import Setup
    from snake_lessons.teacher.release.own_course import open_course
    from snake_lessons.teacher.terminal import running_students_code

    _speak_to_a_teacher(language, course)
    gc.set_threshold(50_000)  # collect garbage rarely: grading makes many values, and keeps them
    last = last_assignment(out)
    course = settings_for(out, course, last)
    seed = seed or last.seed
    _speak_to_a_teacher(language, course)  # again, since the last run's course.toml may now apply
    own = open_course(SNAKE, course, seed=seed)
    options = Options(
        lesson or [], roster, assignment, merge or [], encoding, zip_encoding, private_code
    )
    private = [*paths, out, roster, *options.merge, course, own.course.solutions_folder, EXAMPLE]
    with running_students_code(_("Grading"), private, sandbox, fork) as (protection, progress):
        setup = Setup(own.course, protection, seed, workers, progress)
        return grade(paths, out, own, setup, options)


@command()
def mark(
    results: Annotated[Path, Argument(help="A folder that grade has written.")],
    browser: Browser = True,
    port: Port = None,
    language: Annotated[
        str | None, Option(help="Such as zh, for Chinese.", show_default="as it was graded")
    ] = None,
) -> Iterator[str]:
    """For instructors: mark what needs a person, in your browser."""
    from snake_lessons.teacher.grade.grader import last_assignment
    from snake_lessons.teacher.mark import Desk
    from snake_lessons.teacher.mark.server import serve

    results = results.expanduser().resolve()
    _speak(language)  # for any error in reading the results
    _speak(language, last_assignment(results).language)
    return serve(Desk(results, SNAKE), port, browser)


@command()
def total(
    results: Annotated[list[Path], Argument(help="Folders that grade has written.")],
    out: Annotated[Path, Option(help="The sheet to write, such as term.csv.")],
    weights: Annotated[
        str | None,
        Option(help="What each folder is worth, as in 30,70.", show_default="its own points"),
    ] = None,
    roster: RosterToFill = None,
    assignment: Column = None,
    encoding: Encoding = None,
    language: Language = None,
) -> list[str]:
    """For instructors: add up the assignments of a term."""
    from snake_lessons.teacher.total import Options, add_up

    _speak_to_a_teacher(language)
    return add_up(results, out, Options(weights, roster, assignment, encoding))


@command()
def arena(
    paths: Submissions,
    out: Annotated[Path, Option(help="The web page to write, such as arena.html.")],
    games: Annotated[int, Option(min=1, max=100, help="How many each pilot plays.")] = 10,
    seed: Annotated[int | None, Option(help="Repeats games.", show_default="a secret one")] = None,
    hide_names: Annotated[bool, Option("--hide-names", help="Number the pilots.")] = False,
    roster: Annotated[Path | None, Option(help="A Canvas or Moodle sheet, for names.")] = None,
    encoding: Encoding = None,
    zip_encoding: ZipEncoding = None,
    workers: Workers = None,
    sandbox: Sandbox = True,
    fork: Fork = True,
    language: Language = None,
) -> list[str]:
    """For instructors: race every student's pilot, and write a page with replays."""
    from snake_lessons.snake.champion import make_champion
    from snake_lessons.teacher.arena import Options, hold_tournament
    from snake_lessons.teacher.grade.running import Setup
    from snake_lessons.teacher.terminal import running_students_code

    _speak_to_a_teacher(language)
    pacesetters: dict[str, Any] = {_("The champion"): make_champion()}
    pacesetters[_("The zigzag")] = SNAKE.model("zigzag_pilot")
    # A seed that could be known in advance would give away every food.
    seed = secrets.randbits(62) if seed is None else seed
    options = Options("pilot", pacesetters, games, seed, hide_names, roster, encoding, zip_encoding)
    private = [*paths, out, roster]
    course = Course(SNAKE, takes_adapted=True)
    with running_students_code(_("Racing"), private, sandbox, fork) as (protection, progress):
        setup = Setup(course, protection, workers=workers, progress=progress)
        return hold_tournament(paths, out, setup, options)


@command()
def demo(
    number: Annotated[int, Argument(min=1, max=7, help="The demo to open first.")] = 1,
    out: Annotated[Path | None, _path("The page.", "snake-demos.html in your home folder")] = None,
    browser: Browser = True,
    language: Language = None,
) -> Iterator[str]:
    """For teachers: open the demos for a projector."""
    from snake_lessons.teacher.demo import demo_page

    _speak_to_a_teacher(language)
    # Not a temporary folder, which Ubuntu's browsers may not read.
    out = (out or Path.home() / "snake-demos.html").expanduser().absolute()
    with writing_to(out, ".html", ".htm"):
        write_whole(out, demo_page())
    yield Message("demos_written", path=out)
    yield Message("demos_need_nothing")
    if browser:
        webbrowser.open(f"{out.as_uri()}#{number}" if number > 1 else out.as_uri())


@command()
def site(
    out: Annotated[Path, Option(help="The folder for the site.")],
    course: CourseFile = None,
    serve: Annotated[bool, Option("--serve", help="Then show it on this computer.")] = False,
    port: Annotated[int, Option(min=1, max=65535, help="The port for --serve.")] = 8000,
    browser: Browser = True,
    language: Language = None,
) -> Iterator[str]:
    """For teachers: build the course as a web site, so that students install nothing."""
    from snake_lessons.teacher.site import build_site, server_for

    _speak_to_a_teacher(language, course)
    out = out.expanduser().absolute()
    settings = _own_course(course).prove_for_students()
    server = server_for(out, port) if serve else None  # a busy port is found before the wait
    build_site(settings, out, typer.echo)
    yield Message("site_written", out=out, lessons=len(settings.lessons))
    if server:
        address = f"http://{lab.LOOPBACK}:{port}/"
        yield Message("site_is_served", address=address)
        if browser:
            webbrowser.open(address)
        with server, suppress(KeyboardInterrupt):
            server.serve_forever()


@command(allow_extra_args=True, ignore_unknown_options=True)
def hub_server(context: typer.Context, course: CourseFile = None) -> list[str]:
    """For JupyterHub to run: give a student the lessons, and start their server."""
    lab.serve_for_the_hub(SNAKE, course, context.args)
    return []


@command()
def gradescope(
    out: Annotated[Path, Option(help="The zip to write.")] = Path("autograder.zip"),
    lesson: Lessons = None,
    course: CourseFile = None,
) -> list[str]:
    """For instructors: build an autograder zip for Gradescope."""
    from snake_lessons.teacher.gradescope import build_autograder

    _speak_to_a_teacher(None, course)
    own = _own_course(course)
    return build_autograder(out, own.prove_for_marking(own.course.for_grading(lesson or [])))


@command()
def new(
    course: CourseFolder,
    built_in: Annotated[
        str | None, Option("--from", help="A built-in lesson to adapt, by name or number.")
    ] = None,
    language: Language = None,
) -> list[str]:
    """For teachers: start a course of your own, from a working example."""
    from snake_lessons.teacher.new import new_course

    _speak_to_a_teacher(language, course.expanduser())
    return new_course(SNAKE, course.expanduser(), built_in)


@command()
def edit(course: CourseFolder, browser: Browser = True, port: Port = None) -> Iterator[str]:
    """For teachers: open your own course in JupyterLab."""
    folder = course.expanduser().absolute()
    _speak_to_a_teacher(None, folder)
    if not (notebooks := list((folder / SOLUTIONS).glob("*.ipynb"))):
        raise UserError("no_own_notebooks", folder=folder / SOLUTIONS)
    latest = max(notebooks, key=lambda path: path.stat().st_mtime)
    lab.run_lab(folder, port, browser, typer.echo, f"{SOLUTIONS}/{latest.name}", "edit")
    yield Message("course_has_stopped", folder=folder)


@command()
def release(
    course: CourseFolder,
    out: Annotated[Path, Option(help="The folder for students' notebooks.")],
    language: Language = None,
) -> Iterator[str]:
    """For teachers: prove your own exercises, and write them out without their solutions."""
    from snake_lessons.teacher.release.releaser import release

    _speak_to_a_teacher(language, course.expanduser())
    return release(SNAKE, course.expanduser(), out.expanduser())


@command()
def build(
    check: Annotated[bool, Option("--check", help="Only say what is out of date.")] = False,
    run: Annotated[bool, Option("--run", help="Also rerun the solutions, for outputs.")] = False,
    language: Annotated[str | None, Option(help="Begin the catalogues of a new one.")] = None,
) -> Iterator[str]:
    """For authors: generate lessons/, the kit's answers and the translated editions."""
    from snake_lessons.teacher.translate import build_everything

    return build_everything(Path.cwd(), check, run, language)


if __name__ == "__main__":
    app(prog_name="snake-lessons")
