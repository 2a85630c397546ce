"""Marks in this very process, for a browser, which can start no other.

It protects nothing, so it only tells a student what to expect of their own work.
"""

import builtins
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.notebook.session import Session
from snake_lessons.teacher.grade.inside.marker import Marker
from snake_lessons.teacher.grade.inside.setting import keep_the_kit
from snake_lessons.teacher.grade.messages import Channel, Job, Work


class _Left(BaseException):
    """Where a process would have ended."""


class _Replies(Channel):
    def __init__(self) -> None:
        self.step, self.sent = "", list[str]()
        self._has_left = False
        self.send(started=True)

    def send(self, **message: Any) -> None:
        if self._has_left:  # again, since a guarded call catches everything
            raise _Left
        self.sent.append(json.dumps(message))

    def leave(self, **last_message: Any) -> NoReturn:
        self.send(**last_message)
        self._has_left = True
        raise _Left


@contextmanager
def _as_if_in_a_new_process() -> Iterator[None]:
    """Undoes what the grader's setting changes, and forgets the notebook's own modules."""
    modules, path, names = dict(sys.modules), list(sys.path), dict(vars(builtins))
    session, home, restore_the_kit = Session.current, Path.cwd(), keep_the_kit()
    with tempfile.TemporaryDirectory(prefix="snake-") as folder:
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(home)
            restore_the_kit()
            for name in vars(builtins).keys() - names.keys():
                delattr(builtins, name)
            for name, module in list(sys.modules.items()):
                if name not in modules and Path(folder).name in repr(module):
                    del sys.modules[name]
            sys.modules.update(modules)
            sys.path[:], Session.current = path, session


class SameProcess:
    """Stands where a Worker would. It does each job as it is sent."""

    last_words = ""

    def __init__(self, catalogue: Catalogue, cases: bytes) -> None:
        self.cases, self.is_alive = cases, True
        self._catalogue, self._replies = catalogue, iter(list[str]())

    def send(self, message: dict[str, Any]) -> None:
        replies = _Replies()
        sent = json.loads(json.dumps(message))
        del sent["token"]
        with _as_if_in_a_new_process(), suppress(_Left):
            try:
                Marker(
                    self._catalogue, Job(**sent | {"work": Work(**sent["work"])}), replies
                ).mark()
            except Exception:
                replies.leave(cause="broke_the_check")
            replies.leave(step="")
        self._replies = iter(replies.sent)

    def reply(self, patience: float, cancelled: object) -> dict[str, Any]:
        return dict(json.loads(next(self._replies, '{"ended": true}')))

    def end(self) -> None:
        self.is_alive = False
