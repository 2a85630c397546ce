"""Asks the teacher a question, where there is a terminal to ask at."""

import sys
import unicodedata
from typing import TextIO


def _screen() -> TextIO:
    return next((each for each in (sys.stderr, sys.stdout) if each.isatty()), sys.stderr)


def tell(*lines: str) -> None:
    print(*lines, sep="\n", file=_screen(), flush=True)


def ask(question: str) -> str:
    """The answer, with a Chinese keyboard's wide letters made plain. A script gives none."""
    if not (_screen().isatty() and sys.stdin and sys.stdin.isatty()):
        return ""
    print(question, end=" ", file=_screen(), flush=True)
    return unicodedata.normalize("NFKC", sys.stdin.readline()).strip()
