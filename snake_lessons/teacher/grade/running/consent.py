"""Before any student's code runs with no sandbox, the instructor is warned, and must agree."""

from snake_lessons.locale import Message
from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.grade.running.sandbox import Protection
from snake_lessons.teacher.grade.terminal import ask, tell


def ask_to_go_on(protection: Protection) -> None:
    """Stops unless there is a sandbox, or it was switched off, or the answer is yes."""
    if protection.cure:
        tell(Message("warn_no_sandbox", reason=protection.why_not), protection.cure)
        if ask(Message("go_on_without")).lower() not in ("y", "yes"):
            raise UserError("nothing_was_run")
