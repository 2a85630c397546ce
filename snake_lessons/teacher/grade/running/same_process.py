"""Marks a notebook in the current process, because a browser cannot start a subprocess.

This protects nothing, so it is used only to tell a student what mark to expect.
"""

import json
from contextlib import suppress
from typing import Any, NoReturn

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.supplies import in_a_temporary_folder
from snake_lessons.teacher.grade.inside import keep_the_kit
from snake_lessons.teacher.grade.inside.marker import Marker
from snake_lessons.teacher.grade.inside.tryout import try_out
from snake_lessons.teacher.grade.protocol import Channel, job_from


class _Exit(BaseException):
    """Raised where a real subprocess would exit."""


class _ListChannel(Channel):
    """A channel that collects its replies in a list."""

    def __init__(self) -> None:
        self.step = ""
        self.sent: list[str] = []
        self._has_left = False
        self.send(started=True)

    def send(self, **message: Any) -> None:
        if self._has_left:  # a call of the student's code has swallowed the first _Exit
            raise _Exit
        self.sent.append(json.dumps(message))

    def leave(self, **last_message: Any) -> NoReturn:
        self.send(**last_message)
        self._has_left = True
        raise _Exit


class SameProcess:
    """Stands in for a Worker in a browser, and does each job as it is sent."""

    last_words = ""

    def __init__(self, catalogue: Catalogue, cases: bytes) -> None:
        self.cases = cases
        self.is_alive = True
        self._catalogue = catalogue
        self._replies = iter(list[str]())

    def send(self, message: dict[str, Any]) -> None:
        job = job_from(json.loads(json.dumps(message)))  # as a subprocess would receive it
        replies = _ListChannel()
        session = Session.current
        restore_the_kit = keep_the_kit()
        with in_a_temporary_folder({}), suppress(_Exit):
            try:
                if job.project:
                    try_out(self._catalogue, job, replies)
                else:
                    Marker(self._catalogue, job, replies).mark()
            except Exception:
                replies.leave(cause="broke_the_check")
            finally:
                restore_the_kit()
                Session.current = session
            replies.leave(step="")
        self._replies = iter(replies.sent)

    def reply(self, cancelled: object, patience: float = 1) -> dict[str, Any]:
        return dict(json.loads(next(self._replies, '{"ended": true}')))

    def end(self) -> None:
        self.is_alive = False
