"""A notebook in a process of its own, whose functions can be called from here."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from snake_lessons.checking.exercise import Call, Case, Remote
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.seam import Stopped
from snake_lessons.checking.transport import arguments_as_data, call_as_data, call_from, case_from
from snake_lessons.locale import Message
from snake_lessons.teaching.grading.messages import NONSENSE, Ended, Job, text_from
from snake_lessons.teaching.grading.running.lanes import MAY_BE_CHANCE, Lane

MOST_SETTINGS = 3
MOST_BORROWED_CALLS = 20_000  # within one call
_SPOIL_THE_PROCESS = ("endless", "stalled", "out_of_memory")

Lend = Callable[[str], Remote]


class Notebook:
    """Its process is started when it is needed, and again whenever a call has ended it."""

    def __init__(self, lane: Lane, job: Job, lend: Lend) -> None:
        self._lane, self._job, self._lend = lane, job, lend
        self._choice: dict[str, Any] | None = None  # the last that the process was told
        self._is_open = False
        # As the process tells of them: they only decide what is tried.
        self.settings: dict[str, int] = {}
        self.helpers: dict[str, list[str]] = {}
        self.is_cut_short = False

    def open(self) -> bool:
        if not self._is_open:
            self._choice = None
            any(self._is_open for _ in self._lane.run(self._job, self._hear))
        return self._is_open

    def close(self) -> None:
        """The worker is kept only if the process has read all that it was sent, and left."""
        if self._is_open:
            self._is_open, goodbye = False, {"goodbye": secrets.token_hex(8)}
            with suppress(Ended, *NONSENSE):
                if self._lane.exchange(goodbye) == goodbye and self._lane.has_ended_cleanly():
                    return
            self._lane.close()

    def function(self, name: str, setting: int = 0, lent: Sequence[str] = ()) -> Remote:
        """While it runs, the functions that are `lent` take the place of the notebook's own."""
        choice = {"answer": name, "setting": setting, "lent": list(lent)}
        return Remote(lambda case: self._ask(choice, case, may_repeat=True))

    def _hear(self, reply: dict[str, Any]) -> bool:
        if "settings" in reply:
            for name in self._job.exercises:
                self.settings[name] = min(int(reply["settings"][name]), MOST_SETTINGS)
                self.helpers[name] = list(map(text_from, reply["helpers"][name]))
            self._is_open, self.is_cut_short = True, bool(reply["is_cut_short"])
        return self._is_open

    def _ask(self, choice: dict[str, Any], case: Case, may_repeat: bool) -> Call:
        try:
            reply = self._exchange(choice, case)
            if "call" in reply:
                return call_from(reply["call"], case)
            fault = Fault(text_from(reply["summary"]), kind=text_from(reply["fault"], 40))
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
        if choice != self._choice:
            self._lane.tell(**choice)
            self._choice = choice
        reply = self._lane.exchange({"arguments": arguments_as_data(case.arguments)})
        for _ in range(MOST_BORROWED_CALLS):
            if reply.get("borrow") not in choice["lent"]:
                if "ended" in reply or "cause" in reply:
                    raise Ended("ended_python")
                return reply
            reply = self._lane.exchange(self._lent_call(reply["borrow"], reply["arguments"]))
        raise Ended("too_slow")

    def _lent_call(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """An error's own words might quote the solution, so none are passed on."""
        case = case_from(arguments)
        try:
            return {"call": call_as_data(self._lend(name).ask(case), case)}
        except Stopped as stop:
            if stop.fault.kind in _SPOIL_THE_PROCESS:
                raise Ended("stood_still") from stop
            return {}
