"""The result of a check, as plain data that a notebook or a report can display, and as text."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from snake_lessons.engine.pictures import Panel
from snake_lessons.locale import Message, _, in_english, kind_of

if TYPE_CHECKING:
    from snake_lessons.engine.faults import Fault


Status = Literal["passed", "failed", "not_attempted", "needs_review"]


@dataclass(frozen=True)
class Verdict:
    """All that is said of one answer. `needs_review` means that it could not be checked."""

    exercise: str
    status: Status
    message: str
    case: str = ""
    call: str = ""
    panels: tuple[Panel, ...] = ()
    expected: str | None = None
    got: str | None = None
    fault: "Fault | None" = None
    printed: str = ""
    mistake: str = ""  # the kind, for counting across a class
    diagnosis: str = ""  # what the student is told about it
    rule: str = ""  # of the task, which the case tests. It is told where no cause is
    kind: str = ""  # of the message

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", kind_of(self.message) or self.kind)

    @property
    def is_unfinished(self) -> bool:
        """Whether the answer has been begun, but cannot be tried yet."""
        return self.kind in ("methods_left", "not_learnt_yet")


class Rescue(NamedTuple):
    """The code to put back, if an answer's cell has been emptied or deleted."""

    name: str
    offers: list[tuple[str, str]]  # a sentence, and the code that it introduces
    is_needed: bool  # if not, the page shows it only on finding that the cell is gone


_COMPARED = {
    **dict.fromkeys(["argument_changed", "argument_unchanged", "wrong_argument"], "afterwards"),
    **dict.fromkeys(["wrong_print", "printed_nothing"], "print"),
    **dict.fromkeys(["wrong_file", "file_unchanged"], "file"),
}


def title_of(verdict: Verdict) -> Message:
    status = "unfinished" if verdict.is_unfinished else verdict.status
    return Message(f"title_{status}", name=verdict.exercise)


def labels_of(verdict: Verdict) -> tuple[str, str]:
    """The labels for what was expected and what came. Beside pictures of both, they are results."""
    captions = {in_english(panel.caption) for panel in verdict.panels}
    what = "result" if {"Expected", "Yours"} <= captions else _COMPARED.get(verdict.kind, "result")
    if verdict.mistake == "bug_got_through":
        return _("Right"), _("With the bug")
    return Message(f"expected_{what}"), Message(f"got_{what}")


def verdict_text(verdict: Verdict) -> str:
    parts = [title_of(verdict), verdict.message, verdict.diagnosis]
    parts += [verdict.rule and Message("the_rule", rule=verdict.rule), verdict.call]
    parts += [f"{panel.caption}:\n{panel.text}" for panel in verdict.panels]
    if verdict.expected is not None:
        ours, theirs = labels_of(verdict)
        parts += [f"{ours}: {verdict.expected}", f"{theirs}: {verdict.got}"]
    if fault := verdict.fault:
        parts += [f"{line.place} {line.text}" for line in fault.lines]
        parts += [
            fault.summary,
            fault.origins,
            "" if fault.advice == verdict.diagnosis else fault.advice,
        ]
    return "\n".join(filter(None, parts))
