"""The result of a check, as plain data that a notebook or a report can display."""

from dataclasses import dataclass
from typing import Literal

from snake_lessons.checking.faults import Fault
from snake_lessons.grids import Panel

Status = Literal["passed", "failed", "not_attempted"]


@dataclass(frozen=True)
class Verdict:
    exercise: str
    status: Status
    message: str
    case: str = ""
    call: str = ""
    panels: tuple[Panel, ...] = ()
    expected: str | None = None
    got: str | None = None
    fault: Fault | None = None
    printed: str = ""
    mistake: str = ""  # the kind, for counting across a class
    diagnosis: str = ""  # what the student is told about it
