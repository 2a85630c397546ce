"""The snake-lessons command."""

import io
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from snake_lessons.authoring import build as builder
from snake_lessons.workspace.folder import (
    StartError,
    copy_lessons,
    current_folder,
    default_folder,
    reset_lesson,
)
from snake_lessons.workspace.lab import run_lab, verify_installation

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """Build Snake in Python, one notebook at a time."""
    # A legacy code page cannot print every folder name.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _fail(message: object) -> NoReturn:
    typer.echo(str(message), err=True)
    raise typer.Exit(1)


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
) -> None:
    """Copy the lessons into a working folder, and open the first one."""
    folder = (folder or default_folder()).expanduser().absolute()
    try:
        typer.echo("\n".join(copy_lessons(folder)))
        if not copy_only:
            verify_installation()
            run_lab(folder, port, browser, _announce)
    except StartError as error:
        _fail(error)


@app.command()
def reset(
    lesson: Annotated[str, typer.Argument(help="Its name or number, such as 03_movement or 3.")],
    folder: Annotated[
        Path | None,
        typer.Option(
            help="Where your work is kept.",
            show_default="this folder if it holds lessons, or else my-snake in your home folder",
        ),
    ] = None,
) -> None:
    """Get a clean copy of a lesson. Your old one is kept beside it."""
    try:
        typer.echo("\n".join(reset_lesson((folder or current_folder()).expanduser(), lesson)))
    except StartError as error:
        _fail(error)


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
    root = Path.cwd()
    try:
        changed = [] if check else builder.build(root)
        if run and not check:
            from snake_lessons.authoring.refresh import refresh

            for path in builder.solution_paths(root):
                typer.echo(f"Running {path.name}")
                refresh(path)
            changed += builder.build(root)
        stale = builder.stale_files(root)
    except (builder.BuildError, OSError) as error:
        _fail(error)
    for path in dict.fromkeys(changed):
        typer.echo(f"Wrote {path.relative_to(root)}")
    if stale:
        _fail("\n".join(f"{path.relative_to(root)} does not match solutions/." for path in stale))
    typer.echo("lessons/ is up to date.")


if __name__ == "__main__":
    app(prog_name="snake-lessons")
