"""Marks in this very process, for a browser, which can start no other.

It protects nothing, so it only tells a student what to expect of their own work.
"""

import json
from contextlib import suppress
from typing import Any, NoReturn

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.supplies import among
from snake_lessons.teacher.grade.inside import keep_the_kit
from snake_lessons.teacher.grade.inside.marker import Marker
from snake_lessons.teacher.grade.messages import Channel, job_from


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


class SameProcess:
    """Stands in for a Worker in a browser, and does each job as it is sent."""

    last_words = ""

    def __init__(self, catalogue: Catalogue, cases: bytes) -> None:
        self.cases, self.is_alive = cases, True
        self._catalogue, self._replies = catalogue, iter(list[str]())

    def send(self, message: dict[str, Any]) -> None:
        replies, job = _Replies(), job_from(json.loads(json.dumps(message)))
        session, restore_the_kit = Session.current, keep_the_kit()
        with among({}), suppress(_Left):
            try:
                Marker(self._catalogue, job, replies).mark()
            except Exception:
                replies.leave(cause="broke_the_check")
            finally:
                restore_the_kit()
                Session.current = session
            replies.leave(step="")
        self._replies = iter(replies.sent)

    def reply(self, patience: float, cancelled: object) -> dict[str, Any]:
        return dict(json.loads(next(self._replies, '{"ended": true}')))

    def end(self) -> None:
        self.is_alive = False
