"""Puts `--help` into its reader's language. It is shown before any command can choose one."""

import io
import sys
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path
from typing import Any

from typer.core import TyperGroup

from snake_lessons.course import SNAKE
from snake_lessons.locale import ENGLISH, speaking, translated
from snake_lessons.notebook.errors import UserError
from snake_lessons.notebook.folder import work_folder
from snake_lessons.notebook.language import language_of
from snake_lessons.notebook.settings import known_language, settings_file


class WithTranslatedHelp(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # A legacy code page cannot print every language, nor every folder name.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        if (not args or "--help" in args) and (code := _language_for(args)) != ENGLISH:
            with speaking(code):
                for command in (self, *self.commands.values()):
                    _translate(command)
            args = args or ["--help"]  # or else Typer would leave it to Rich to print
        return super().parse_args(ctx, args)


def _language_for(arguments: list[str]) -> str:
    """The flag's language, or else the folder's. A mistake in either must not hide the help."""
    words = [word for argument in arguments for word in argument.split("=")]
    with suppress(UserError):
        if asked := dict(pairwise(words)).get("--language"):
            return known_language(asked)
        folder = work_folder(None, SNAKE.lessons, may_be_new=True)
        return language_of(folder, SNAKE.lessons, settings_file(None, Path.cwd())) or ENGLISH
    return ENGLISH


def _translate(command: Any) -> None:
    command.rich_markup_mode = None  # Rich breaks lines only at spaces, and cuts off the rest
    for described, name in product([command, *command.params], ["help", "show_default"]):
        if isinstance(english := getattr(described, name, None), str):
            setattr(described, name, translated(english))
