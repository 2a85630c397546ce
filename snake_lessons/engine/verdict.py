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
    """The result of checking one answer. `needs_review` means that it could not be checked."""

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
    rule: str = ""  # the task's rule that the case tests; given only if no cause was found
    kind: str = ""  # the name of the message in english.toml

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


_COMPARED = {  # by the kind of message: what was compared, if that was not the result
    **dict.fromkeys(["argument_changed", "argument_unchanged", "wrong_argument"], "afterwards"),
    **dict.fromkeys(["wrong_print", "printed_nothing"], "print"),
    **dict.fromkeys(["wrong_file", "file_unchanged"], "file"),
}


def title_of(verdict: Verdict) -> Message:
    status = "unfinished" if verdict.is_unfinished else verdict.status
    return Message(f"title_{status}", name=verdict.exercise)


def labels_of(verdict: Verdict) -> tuple[str, str]:
    """The labels for the expected text and the student's, which say what was compared."""
    captions = {in_english(panel.caption) for panel in verdict.panels}
    is_pictured = {"Expected", "Yours"} <= captions  # then the texts are the results
    what = "result" if is_pictured else _COMPARED.get(verdict.kind, "result")
    if verdict.mistake == "bug_got_through" or "With the bug" in captions:
        return _("With no bug"), _("With the bug")
    return Message(f"expected_{what}"), Message(f"got_{what}")


def verdict_text(verdict: Verdict) -> str:
    parts = [title_of(verdict), verdict.message, verdict.diagnosis]
    if verdict.rule:
        parts.append(Message("the_rule", rule=verdict.rule))
    parts.append(verdict.call)
    parts += [f"{panel.caption}:\n{panel.text}" for panel in verdict.panels]
    if verdict.expected is not None:
        expected_label, got_label = labels_of(verdict)
        parts += [f"{expected_label}: {verdict.expected}", f"{got_label}: {verdict.got}"]
    if fault := verdict.fault:
        parts += [f"{line.place} {line.text}" for line in fault.lines]
        parts += [fault.summary, fault.origins]
        if fault.advice != verdict.diagnosis:
            parts.append(fault.advice)
    return "\n".join(filter(None, parts))
