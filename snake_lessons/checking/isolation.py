"""Keeps a check from changing anything in the student's notebook."""

import copy
import random
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from snake_lessons.checking.source import globals_used

_CHANGEABLE = (list, dict, set, deque, random.Random)


@contextmanager
def isolated(namespace: dict[str, Any], answer: object, seed: int) -> Iterator[None]:
    """Let the answer see copies of the notebook's data, and repeatable random numbers."""
    saved, random_state = dict(namespace), random.getstate()
    memo: dict[int, Any] = {}
    for name, value in globals_used(answer).items():
        if isinstance(value, _CHANGEABLE) and namespace.get(name) is value:
            with suppress(Exception):  # a list of widgets, say, cannot be copied
                namespace[name] = copy.deepcopy(value, memo)
    # In a notebook, exit() shuts the kernel down instead of raising.
    namespace.update(exit=sys.exit, quit=sys.exit)
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(random_state)
        for name in namespace.keys() - saved.keys():
            del namespace[name]
        namespace.update(saved)
