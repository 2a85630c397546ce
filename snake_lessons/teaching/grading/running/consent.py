"""Before any student's code runs with no sandbox, the instructor is warned, and asked."""

import sys
import unicodedata

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.running.sandbox import Protection
from snake_lessons.workspace.errors import UserError


def ask_to_go_on(protection: Protection) -> None:
    """A script has nobody to answer, so it only gets the warning."""
    if not protection.cure:  # there is a sandbox, or it was switched off
        return
    screen = next((each for each in (sys.stderr, sys.stdout) if each.isatty()), sys.stderr)
    warning = Message("warn_no_sandbox", reason=protection.why_not)
    print(warning, protection.cure, sep="\n", file=screen, flush=True)
    if screen.isatty() and sys.stdin and sys.stdin.isatty():
        print(Message("go_on_without"), end=" ", file=screen, flush=True)
        answer = unicodedata.normalize("NFKC", sys.stdin.readline()).lower()
        is_a_script = not answer and sys.platform == "win32"  # where NUL passes for a terminal
        if answer.strip() not in ("y", "yes") and not is_a_script:
            raise UserError("nothing_was_run")
