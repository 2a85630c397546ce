"""Errors that the check or the kit has already put into words."""

from snake_lessons.locale import Message, kind_of
from snake_lessons.mistakes.errors.crash import Crash
from snake_lessons.mistakes.evidence import Evidence


def name_reused(evidence: Evidence) -> Message | None:
    """The check itself notices a variable that has taken a function's name."""
    fault = evidence.failure.fault
    is_named = fault and (fault.kind == "hidden_function" or fault.kind.startswith("replaced_"))
    return fault.advice if fault and is_named and isinstance(fault.advice, Message) else None


def telling_error(evidence: Evidence) -> Message | None:
    """Some errors have just one cause."""
    causes = ("asks_for_input", "exit", "endless_recursion", "init_returns", "tuple_changed")
    return Message(evidence.fault_kind) if evidence.fault_kind in causes else None


def refused_by_the_kit(evidence: Evidence) -> Message | None:
    """Such as a colour that no canvas knows. The kit's own errors are in a beginner's words."""
    crash = Crash.of(evidence, ValueError, AttributeError)
    if crash and crash.error and crash.error.args and kind_of(crash.error.args[0]):
        return crash.say("refused_by_the_kit", reason=crash.error.args[0])
    return None
