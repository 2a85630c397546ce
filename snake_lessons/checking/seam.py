"""The one way to call a student's code: within limits, with its prints and errors caught."""

import builtins
import io
import sys
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from snake_lessons.checking.faults import Fault, fault_from_error, fault_from_samples
from snake_lessons.checking.limits import Meter
from snake_lessons.checking.waits import let_waits_be_ended
from snake_lessons.locale import Message

PRINT_LIMIT = 2000  # characters that are kept, where they are only shown
COMPARED_PRINT_LIMIT = 500_000

if sys.platform == "win32":
    let_waits_be_ended()


class Outcome(NamedTuple):
    result: Any
    printed: str
    fault: Fault | None


class Stopped(Exception):
    """Carries a fault out of a judge, or out of a game's move."""

    def __init__(self, fault: Fault, printed: str = "") -> None:
        self.fault, self.printed = fault, printed


class _LimitedText(io.StringIO):
    limit = PRINT_LIMIT

    def write(self, text: str) -> int:
        super().write(text[: max(0, self.limit - self.tell())])
        return len(text)


def _refuse_input(prompt: object = "") -> NoReturn:
    raise EOFError(Message("no_input"))


def guarded(
    call: Callable[[], Any], share: float = 1, may_repeat: bool = True, prints: int = PRINT_LIMIT
) -> Outcome:
    """`share` scales the limits. A call that stalled is tried once more, if it may be."""
    meter, printed = Meter(share), _LimitedText()
    printed.limit = prints
    result = fault = None
    usual = builtins.input, sys.stdout, sys.stderr
    try:
        builtins.input, sys.stdout, sys.stderr = _refuse_input, printed, printed
        result = meter.run(call)
    except Stopped as stop:
        fault = stop.fault
    except BaseException as error:
        fault = fault_from_error(error)
    finally:
        builtins.input, sys.stdout, sys.stderr = usual
    if meter.ending == "stalled" and may_repeat:
        return guarded(call, share, False, prints)
    if meter.ending:
        fault = fault_from_samples(meter.ending, meter.samples)
    return Outcome(result, "" if printed.closed else printed.getvalue(), fault)


def finished(call: Callable[[], Any], share: float = 1, prints: int = PRINT_LIMIT) -> Outcome:
    """Like `guarded`, but a fault raises Stopped."""
    outcome = guarded(call, share, prints=prints)
    if outcome.fault:
        raise Stopped(outcome.fault, outcome.printed)
    return outcome
