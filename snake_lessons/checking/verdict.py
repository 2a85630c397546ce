"""The result of a check, as plain data that a notebook or a report can display."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from snake_lessons.checking.faults import Fault
from snake_lessons.game.grids import Panel
from snake_lessons.locale import kind_of

Status = Literal["passed", "failed", "not_attempted", "needs_review"]


@dataclass(frozen=True)
class Verdict:
    """`needs_review` means that the answer could not be checked. It is no failure."""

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
    rule: str = ""  # of the task, which the case tests. It is told where no cause is
    kind: str = ""  # of the message

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", kind_of(self.message) or self.kind)

    @property
    def is_unfinished(self) -> bool:
        """It has been begun, but cannot be tried yet."""
        return self.kind in ("methods_left", "not_learnt_yet")


class Rescue(NamedTuple):
    """The code to put back, if an answer's cell has been emptied or deleted."""

    name: str
    offers: list[tuple[str, str]]  # a sentence, and the code that it introduces
    is_needed: bool  # if not, the page shows it only on finding that the cell is gone
