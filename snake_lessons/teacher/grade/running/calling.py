"""A notebook in a process of its own, whose functions can be called from here."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from snake_lessons.engine.calls import Stopped
from snake_lessons.engine.exercise import Call, Case, Remote
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.own_cases import Version, case_as_data, case_from
from snake_lessons.engine.transport import call_as_data, call_from
from snake_lessons.locale import Message
from snake_lessons.teacher.grade.messages import (
    MOST_CHECKS,
    NONSENSE,
    VERSION,
    Ended,
    Job,
    text_from,
)
from snake_lessons.teacher.grade.running.lanes import MAY_BE_CHANCE, Lane

MOST_SETTINGS = MOST_CHECKS + 2
MOST_BORROWED_CALLS = 20_000  # within one call
_SPOIL_THE_PROCESS = ("endless", "stalled", "out_of_memory")

Lend = Callable[[str, Sequence[str]], Remote]  # by an exercise's name, and any version to test


class Setting(NamedTuple):
    """A moment at which an answer can be called, as its process tells of it."""

    is_a_check: bool
    helpers: list[str]


class Notebook:
    """A notebook whose answers can be called. Its process is started whenever one is needed."""

    def __init__(self, lane: Lane, job: Job, lend: Lend) -> None:
        self._lane, self._job, self._lend = lane, job, lend
        self._choice: dict[str, Any] | None = None  # the last that the process was told
        self._is_open = False
        self.settings: dict[str, list[Setting]] = {}  # they only decide what is tried
        self.is_cut_short = False

    def open(self) -> bool:
        if not self._is_open:
            self._choice = None
            any(self._is_open for _ in self._lane.run(self._job, self._hear))
        return self._is_open

    def close(self) -> None:
        """Let the process go. Its worker is kept only if it has read all that it was sent."""
        if self._is_open:
            self._is_open, goodbye = False, {"goodbye": secrets.token_hex(8)}
            with suppress(Ended, *NONSENSE):
                if self._lane.exchange(goodbye) == goodbye and self._lane.has_ended_cleanly():
                    return
            self._lane.close()

    def function(self, name: str, setting: int, lent: Sequence[str]) -> Remote:
        """One of its answers. Meanwhile those that are `lent` replace the notebook's own."""
        return self._remote(
            answer=name, setting=setting, lent=list(lent), is_lent=False, version=()
        )

    def to_lend(self, name: str, lent: Sequence[str], version: Sequence[str]) -> Remote:
        """A teacher's solution, or the version for that test with this program and name."""
        return self._remote(answer=name, setting=0, lent=list(lent), is_lent=True, version=version)

    def _remote(self, **choice: Any) -> Remote:
        return Remote(lambda case: self._ask(choice, case, may_repeat=True))

    def _hear(self, reply: dict[str, Any]) -> bool:
        if isinstance(reply.get("settings"), dict):
            for name in self._job.exercises:
                told = reply["settings"].get(name, [])[:MOST_SETTINGS]
                self.settings[name] = [Setting(bool(a), list(map(text_from, b))) for a, b in told]
            self._is_open, self.is_cut_short = True, bool(reply["is_cut_short"])
        return self._is_open

    def _ask(self, choice: dict[str, Any], case: Case, may_repeat: bool) -> Call:
        try:
            reply = self._exchange(choice, case)
            if "call" in reply:
                return call_from(reply["call"], case)
            summary, kind, classes = (text_from(reply[k]) for k in ("summary", "fault", "classes"))
            fault = Fault(summary, kind=kind, classes=classes)
        except (Ended, *NONSENSE) as error:
            cause = str(error) if isinstance(error, Ended) else "made_no_sense"
            self._is_open = False
            self._lane.close()
            if may_repeat and cause in MAY_BE_CHANCE:
                return self._ask(choice, case, may_repeat=False)
            kinds = {"stood_still": "stalled", "too_slow": "stalled", "too_long": "endless"}
            fault = Fault(Message(cause), kind=kinds.get(cause, cause))
        if fault.kind in _SPOIL_THE_PROCESS:
            self.close()
        raise Stopped(fault)

    def _exchange(self, choice: dict[str, Any], case: Case) -> dict[str, Any]:
        if not self.open():
            raise Ended("stood_still")
        if choice is not self._choice:  # each try begins afresh
            self._lane.tell(**choice)
            self._choice = choice
        reply = self._lane.exchange(case_as_data(case))
        lent = {name: (name, ()) for name in choice["lent"]}
        if isinstance(case, Version):
            lent[VERSION] = choice["answer"], (case.data["program"], case.data["name"])  # type: ignore[assignment]
        lend = cache(lambda name: self._lend(*lent[name]))
        for _ in range(MOST_BORROWED_CALLS):
            if reply.get("borrow") not in lent:
                if "ended" in reply or "cause" in reply:
                    raise Ended("ended_python")
                return reply
            reply = self._lane.exchange(_lent_call(lend(reply["borrow"]), reply["arguments"]))
        raise Ended("too_slow")


def _lent_call(function: Remote, arguments: dict[str, Any]) -> dict[str, Any]:
    """Call a teacher's helper. Only an error's kind is passed on: its words might quote code."""
    case = case_from({"arguments": arguments}, "", ())
    try:
        return {"call": call_as_data(function.ask(case), case)}
    except Stopped as stop:
        if stop.fault.is_no_verdict:
            raise Ended("stood_still") from stop
        return {"classes": stop.fault.classes}
