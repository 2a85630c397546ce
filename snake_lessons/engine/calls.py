"""The one way to call a student's code: within limits, and leaving their notebook as it was.

`guarded` applies the limits, and reports an error or an endless loop as a `Fault`. `isolated`
protects the namespace, which holds the notebook's global variables.
"""

import builtins
import copy
import io
import math
import random
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, NamedTuple, NoReturn

from snake_lessons.engine.faults import Fault, fault_from_error, fault_from_samples
from snake_lessons.engine.limits import Meter, charged_sleep, is_metered, real_sleep
from snake_lessons.engine.source import globals_used
from snake_lessons.locale import Message

LONGEST_WAIT = 0.1  # seconds that a lock is waited for at a time, on Windows
PRINT_LIMIT = 2000  # printed characters that are kept, where they are only shown
COMPARED_PRINT_LIMIT = 500_000  # and where they are compared with the model's
RECURSION_LIMIT = 3000  # at least this, since kernels differ
CHANGEABLE = (list, dict, set, deque, random.Random)


class _InterruptibleLock:
    """A lock that waits in short spells, because on Windows no signal can end a long wait."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.release = self._lock.release

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not blocking:
            return self._lock.acquire(False)
        deadline = math.inf if timeout < 0 else monotonic() + timeout
        while (left := deadline - monotonic()) > LONGEST_WAIT:
            if self._lock.acquire(timeout=LONGEST_WAIT):
                return True
        return self._lock.acquire(timeout=max(0, left))


def let_waits_be_ended() -> None:
    """Make the queues and events in a student's call wait on locks that can be interrupted."""
    vars(threading)["_allocate_lock"] = lambda: (
        _InterruptibleLock() if is_metered() else threading.Lock()
    )


if sys.platform == "win32":
    let_waits_be_ended()


class Outcome(NamedTuple):
    """What came of one call: its result or its fault, and what it printed."""

    result: Any
    printed: str
    fault: Fault | None


class Stopped(Exception):
    """Carries a fault out of code that makes guarded calls, such as a judge."""

    def __init__(self, fault: Fault, printed: str = "") -> None:
        self.fault, self.printed = fault, printed


class _LimitedText(io.StringIO):
    """Collects what is printed, and drops whatever comes after the first `limit` characters."""

    limit = PRINT_LIMIT

    def write(self, text: str) -> int:
        super().write(text[: max(0, self.limit - self.tell())])
        return len(text)


def _refuse_input(prompt: object = "") -> NoReturn:
    raise EOFError(Message("no_input"))


def guarded(
    call: Callable[[], Any], share: float = 1, may_repeat: bool = True, prints: int = PRINT_LIMIT
) -> Outcome:
    """Make a call within the limits, and catch its prints and errors.

    `share` scales the limits, and `prints` is how many printed characters are kept. A call that
    stalled (it waited, and did no work) is tried once more, if `may_repeat`.
    """
    meter = Meter(share)
    printed = _LimitedText()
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
        return guarded(call, share, may_repeat=False, prints=prints)
    if meter.ending:
        fault = fault_from_samples(meter.ending, meter.samples)
    return Outcome(result, "" if printed.closed else printed.getvalue(), fault)


def guarded_or_raise(
    call: Callable[[], Any], share: float = 1, prints: int = PRINT_LIMIT
) -> Outcome:
    """Like `guarded`, but a fault raises Stopped."""
    outcome = guarded(call, share, prints=prints)
    if outcome.fault:
        raise Stopped(outcome.fault, outcome.printed)
    return outcome


def snapshot(namespace: dict[str, Any], answer: object) -> dict[str, Any]:
    """The names as they are now, with copies of the data that the answer can reach."""
    names = dict(namespace)
    memo: dict[int, Any] = {}  # shared, so that two names for one list get the same copy
    for name, value in globals_used(answer).items():
        if isinstance(value, CHANGEABLE) and namespace.get(name) is value:
            with suppress(Exception):  # a list of widgets, say, cannot be copied
                names[name] = copy.deepcopy(value, memo)
    return names


@contextmanager
def swapped(namespace: dict[str, Any], names: dict[str, Any]) -> Iterator[None]:
    """Let the namespace hold just these names for a while."""

    def hold(wanted: dict[str, Any]) -> None:
        for name in namespace.keys() - wanted.keys():
            del namespace[name]
        namespace.update(wanted)

    before = dict(namespace)
    hold(names)
    try:
        yield
    finally:
        hold(before)


def _open_by_name(file: Any, *options: Any, **more: Any) -> Any:
    """Like `open`, but refuse a number: Python would take it as a file descriptor, and close it."""
    if isinstance(file, int):
        raise TypeError(Message("open_needs_a_name", number=file))
    return open(file, *options, **more)  # noqa: PTH123


@contextmanager
def isolated(namespace: dict[str, Any], answer: object) -> Iterator[None]:
    """Let the answer see copies of the notebook's data, and repeatable random numbers."""
    names = snapshot(namespace, answer)
    random_state = random.getstate()
    names |= {name: charged_sleep for name, value in names.items() if value is real_sleep}
    # In a notebook, exit() shuts the kernel down instead of raising.
    names.update(exit=sys.exit, quit=sys.exit)
    if getattr(names.get("open", open), "__name__", "") == "open":  # IPython has one of its own
        names["open"] = _open_by_name
    random.seed(0)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
    try:
        with swapped(namespace, names):
            yield
    finally:
        random.setstate(random_state)
