"""Keeps a check from changing anything in the student's notebook."""

import copy
import random
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from snake_lessons.checking.limits import charged_sleep, real_sleep
from snake_lessons.checking.source import globals_used
from snake_lessons.locale import Message

CHANGEABLE = (list, dict, set, deque, random.Random)


def snapshot(namespace: dict[str, Any], answer: object) -> dict[str, Any]:
    """The names as they are now, with copies of the data that the answer can reach."""
    names, memo = dict(namespace), dict[int, Any]()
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
    """Python takes a number for one of its own connections, which a slip would then close."""
    if isinstance(file, int):
        raise TypeError(Message("open_needs_a_name", number=file))
    return open(file, *options, **more)  # noqa: PTH123


@contextmanager
def isolated(namespace: dict[str, Any], answer: object) -> Iterator[None]:
    """Let the answer see copies of the notebook's data, and repeatable random numbers."""
    names, random_state = snapshot(namespace, answer), random.getstate()
    names |= {name: charged_sleep for name, value in names.items() if value is real_sleep}
    # In a notebook, exit() shuts the kernel down instead of raising.
    names.update(exit=sys.exit, quit=sys.exit)
    if getattr(names.get("open", open), "__name__", "") == "open":  # IPython has one of its own
        names["open"] = _open_by_name
    random.seed(0)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 3000))  # as some kernels do, and some not
    try:
        with swapped(namespace, names):
            yield
    finally:
        random.setstate(random_state)
