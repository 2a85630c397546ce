"""The one way to call a student's code: timed, with its prints and errors caught."""

import builtins
import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from typing import Any, NoReturn

from snake_lessons.checking.faults import Fault, fault_from_error, fault_from_samples
from snake_lessons.checking.watchdog import Watchdog

TIME_LIMIT = 1.5
PRINT_LIMIT = 2000


@dataclass(frozen=True)
class Outcome:
    result: Any
    printed: str
    fault: Fault | None


class _LimitedText(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, PRINT_LIMIT - self.tell())])
        return len(text)


def refuse_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("Nobody can answer input() here. Use the function's parameters instead.")


def guarded(call: Callable[[], Any], share_of_time_limit: float = 1) -> Outcome:
    watchdog, printed = Watchdog(TIME_LIMIT * share_of_time_limit), _LimitedText()
    result = fault = None
    real_input, builtins.input = builtins.input, refuse_input
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            result = watchdog.run(call)
    except BaseException as error:
        fault = fault_from_error(error)
    finally:
        builtins.input = real_input
    if watchdog.expired:
        fault = fault_from_samples(watchdog.samples)
    return Outcome(result, printed.getvalue(), fault)
