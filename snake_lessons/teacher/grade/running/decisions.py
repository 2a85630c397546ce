"""Decides the marks for a teacher's own exercises in the grader, where no student's code runs.

A notebook's process (inside/answerer.py) is sent arguments, and sends back values. A *moment* is a
place in the notebook whose variables an answer sees. The public examples choose the moment, and
only there is the answer given the hidden cases.

To *lend* a helper is to put the teacher's solution in place of the student's. It runs in a third
process, and the student's process *borrows* each call of it through the grader.
"""

import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from typing import Any, NamedTuple

from snake_lessons.engine.calls import Stopped
from snake_lessons.engine.declared import WithOwnLessons, label_of
from snake_lessons.engine.exercise import Call, Case, Exercise, Remote
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.own_cases import Version, call_as_data, call_from, case_as_data, case_from
from snake_lessons.engine.runner import Failure, try_cases
from snake_lessons.engine.verdict import Status
from snake_lessons.locale import Joined, Message, in_english
from snake_lessons.notebook.handouts import DECLARING_IMPORT
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import checksum
from snake_lessons.notebook.supplies import in_a_temporary_folder
from snake_lessons.teacher.grade.protocol import (
    BAD_REPLY_ERRORS,
    MOST_CHECKS,
    VERSION,
    Ended,
    Job,
    Work,
    text_from,
)
from snake_lessons.teacher.grade.running import RETRYABLE_CAUSES, Lane, Setup, in_lanes
from snake_lessons.teacher.grade.tries import (
    RANKS,
    at_the_best_moment,
    may_be_lent,
    with_either_helpers,
)

MOST_MOMENTS = MOST_CHECKS + 2  # the checks, just after the answer's cell, and the end
MOST_BORROWED_CALLS = 20_000  # calls of lent helpers, within one call of an answer
_FAULTS_THAT_NEED_A_RESTART = ("endless", "stalled", "out_of_memory")

_FAULT_BY_CAUSE = {"stood_still": "stalled", "too_slow": "stalled", "too_long": "endless"}
_KEYS_ONLY_FOR_THE_GRADER = ("cases", "judge", "compared", "hints")

Lend = Callable[[str, Sequence[str]], Remote]  # takes an exercise's name, and any version to test


class Moment(NamedTuple):
    """A moment at which an answer can be called, and the helpers that can be lent to it there."""

    is_a_check: bool
    helpers: list[str]


class RemoteNotebook:
    """A notebook whose answers can be called. Its process is started whenever one is needed."""

    def __init__(self, lane: Lane, job: Job, lend: Lend) -> None:
        self._lane, self._job, self._lend = lane, job, lend
        self._choice: dict[str, Any] | None = None  # the function that the process is calling
        self._is_open = False
        self.moments: dict[str, list[Moment]] = {}  # if forged, they change only what is tried
        self.is_cut_short = False  # whether any statement was skipped or stopped

    def open(self) -> bool:
        if not self._is_open:
            self._choice = None
            for _cause in self._lane.run(self._job, self._on_reply):
                if self._is_open:
                    break
        return self._is_open

    def close(self) -> None:
        """End the process. Its worker is reused only if an echo shows that nothing is unread."""
        if self._is_open:
            self._is_open = False
            goodbye = {"goodbye": secrets.token_hex(8)}
            with suppress(Ended, *BAD_REPLY_ERRORS):
                if self._lane.exchange(goodbye) == goodbye and self._lane.has_ended_cleanly():
                    return
            self._lane.close()

    def function(self, name: str, moment: int, lent: Sequence[str]) -> Remote:
        """Return a student's answer, to be called at this moment with these helpers lent."""
        return self._remote(answer=name, moment=moment, lent=list(lent), is_lent=False, version=())

    def to_lend(self, name: str, lent: Sequence[str], version: Sequence[str]) -> Remote:
        """Return a teacher's solution, or a `version` (program, name) for a student's test."""
        return self._remote(answer=name, moment=0, lent=list(lent), is_lent=True, version=version)

    def _remote(self, **choice: Any) -> Remote:
        return Remote(lambda case: self._ask(choice, case, may_repeat=True))

    def _on_reply(self, reply: dict[str, Any]) -> bool:
        if isinstance(reply.get("moments"), dict):
            for name in self._job.exercises:
                self.moments[name] = [
                    Moment(bool(is_a_check), list(map(text_from, helpers)))
                    for is_a_check, helpers in reply["moments"].get(name, [])[:MOST_MOMENTS]
                ]
            self.is_cut_short = bool(reply["is_cut_short"])
            self._is_open = True
        return self._is_open

    def _ask(self, choice: dict[str, Any], case: Case, may_repeat: bool) -> Call:
        """Make one call of the chosen function. Raise Stopped if it fails or ends the process."""
        try:
            reply = self._exchange(choice, case)
            if "call" in reply:
                return call_from(reply["call"], case)
            summary, kind, classes = (text_from(reply[k]) for k in ("summary", "fault", "classes"))
            fault = Fault(summary, kind=kind, classes=classes)
        except (Ended, *BAD_REPLY_ERRORS) as error:
            cause = str(error) if isinstance(error, Ended) else "made_no_sense"
            self._is_open = False
            self._lane.close()
            if may_repeat and cause in RETRYABLE_CAUSES:
                return self._ask(choice, case, may_repeat=False)
            fault = Fault(Message(cause), kind=_FAULT_BY_CAUSE.get(cause, cause))
        if fault.kind in _FAULTS_THAT_NEED_A_RESTART:
            self.close()
        raise Stopped(fault)

    def _exchange(self, choice: dict[str, Any], case: Case) -> dict[str, Any]:
        """Send a case, serve any calls of lent helpers, and return the final reply."""
        if not self.open():
            raise Ended("stood_still")
        if choice is not self._choice:  # each try begins afresh
            self._lane.tell(**choice)
            self._choice = choice
        reply = self._lane.exchange(case_as_data(case))
        lent: dict[str, tuple[str, Sequence[str]]] = {name: (name, ()) for name in choice["lent"]}
        if isinstance(case, Version):
            lent[VERSION] = choice["answer"], (case.data["program"], case.data["name"])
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


class Decision(NamedTuple):
    """The mark for one answer. `trouble` may quote a hidden case, so never show it."""

    status: Status
    label: str = ""  # of the case that failed
    is_hidden: bool = False
    fault: Fault | None = None
    trouble: str = ""
    moment: int = 0  # the index of the moment at which it was tried

    @property
    def lacks_a_name(self) -> bool:
        return bool(self.fault and "NameError" in self.fault.classes.split())

    @property
    def outcome(self) -> str:
        """A key that answers share if they went wrong in the same way."""
        return checksum(ascii(in_english(self.trouble)).encode())


def work_of(lesson: str, code: list[tuple[int, str]]) -> Work:
    """A teacher's cells, as if they had been handed in."""
    return Work(
        lesson,
        code=[(0, DECLARING_IMPORT), *code],
        code_in_prose=[],
        written={},
        answers_begun=1,
        given=[],
        ran_in_order=True,
        brought=[],
    )


def with_every_case(course: Course) -> WithOwnLessons:
    """The catalogue with the hidden cases too. It never leaves this process."""
    declared = {lesson: each.declaration for lesson, each in course.private.items()}
    return WithOwnLessons(course.catalogue, declared)


def _with_no_cases(course: Course) -> WithOwnLessons:
    declared = {}
    for lesson, (declaration, _) in course.private.items():
        exercises = [
            {key: value for key, value in each.items() if key not in _KEYS_ONLY_FOR_THE_GRADER}
            for each in declaration["exercises"]
        ]
        declared[lesson] = declaration | {"exercises": exercises, "rubrics": {}}
    return WithOwnLessons(course.catalogue, declared)


def decide_all(works: Sequence[Work], setup: Setup) -> list[dict[str, Decision]]:
    """Decide each notebook's own exercises and their parts, by name."""
    course, whole = setup.course, with_every_case(setup.course)
    for_the_processes = setup._replace(course=course._replace(catalogue=_with_no_cases(course)))
    with in_a_temporary_folder(course.files):  # which a teacher's judge may use
        return in_lanes(
            lambda lane, work: _Decider(lane, course, whole, work).decide(),
            works,
            for_the_processes,
        )


class _Decider:
    """Decides one notebook's marks. `whole` is the catalogue that has the hidden cases."""

    def __init__(self, lane: Lane, course: Course, whole: WithOwnLessons, work: Work) -> None:
        self._lane, self._course, self._whole, self._work = lane, course, whole, work
        self._lenders: dict[str, RemoteNotebook] = {}
        self._open = ExitStack()
        self._decisions: dict[str, Decision] = {}  # of the exercises, and of their parts

    def decide(self) -> dict[str, Decision]:
        """Decide quickly. If code was skipped, run it all for each answer that fails an example."""
        names = list(filter(self._whole.is_private, self._whole.lessons[self._work.lesson]))
        if not names:
            return {}
        with self._open:
            was_cut_short = self._decide_these(names, is_patient=False)
            failing = [name for name in names if self._decisions[name].status != "passed"]
            to_retry = [name for name in failing if not self._decisions[name].is_hidden]
            if was_cut_short and to_retry:
                self._decide_these(to_retry, is_patient=True)
        return self._decisions

    def _decide_these(self, names: list[str], is_patient: bool) -> bool:
        """Decide these exercises, and return whether any statement was skipped or stopped."""
        with closing(self._notebook(self._lane, self._work, is_patient)) as notebook:
            has_opened = notebook.open()
            for name in names:
                with_parts = [name, *self._whole.parts(name)]
                self._decisions |= dict.fromkeys(with_parts, Decision("needs_review"))
                if has_opened:
                    decided = self._decisions_on(notebook, name)
                    self._decisions.update(zip(with_parts, decided, strict=True))
        return notebook.is_cut_short

    def _notebook(self, lane: Lane, work: Work, is_patient: bool = False) -> RemoteNotebook:
        """Make a notebook to call. No cell is skipped, since a teacher's may set what is needed."""
        code = []
        for number, text in work.code:
            # A handout's first cell holds the examples' results. Only its import is needed here.
            is_the_declaration = number in work.given and DECLARING_IMPORT in text
            code.append((number, DECLARING_IMPORT if is_the_declaration else text))
        names = list(self._whole.lessons[work.lesson])
        job = Job(work._replace(code=code, given=[]), names, only_calls=True, is_patient=is_patient)
        return RemoteNotebook(lane, job, self._teachers_solution)

    def _teachers_solution(self, name: str, version: Sequence[str]) -> Remote:
        """A teacher's solution, in a process of its own, since a student may pass it anything."""
        lesson = self._whole.lesson_of[name]
        private = self._course.private[lesson]
        if lesson not in self._lenders:
            lane = self._lane.teachers_lane(lesson)
            lender = self._notebook(lane, work_of(lesson, private.solved))
            self._lenders[lesson] = self._open.enter_context(closing(lender))
        return self._lenders[lesson].to_lend(name, private.declaration["brought"], version)

    def _decisions_on(self, notebook: RemoteNotebook, name: str) -> list[Decision]:
        """Decide an exercise, and then each of its parts, which stands by itself."""
        exercise, listed = self._whole[name], self._whole.data_of(name)["cases"]
        groups: list[list[Case]] = [[] for _ in [name, *self._whole.parts(name)]]
        for case, data in zip(exercise.cases, listed, strict=True):
            groups[data.get("part", 0)].append(case)
        if not (moments := notebook.moments[name]):
            return [Decision("not_attempted")] * len(groups)
        try_at = partial(self._decision_at, notebook, moments, exercise)
        moment = 0
        if len(moments) > 1:
            examples = exercise.cases[: self._examples_in(name)]
            checks = [try_at(n, examples) for n, each in enumerate(moments) if each.is_a_check]
            later = (try_at(n, examples) for n, each in enumerate(moments) if not each.is_a_check)
            moment = at_the_best_moment(checks, later, self._work.ran_in_order).moment
        return [try_at(moment, cases) for cases in groups]

    def _examples_in(self, name: str) -> int:
        return len(self._course.catalogue[name].cases)

    def _decision_at(
        self,
        notebook: RemoteNotebook,
        moments: list[Moment],
        exercise: Exercise,
        moment: int,
        cases: Sequence[Case],
    ) -> Decision:
        """Try these cases at one moment, with the student's helpers and with lent ones."""
        name, known = exercise.name, self._whole.for_lesson(self._work.lesson)
        used = [*moments[moment].helpers, *(helper for case in cases for helper in case.needs)]
        helpers = {each: self._has_passed(each) for each in used if may_be_lent(known, name, each)}

        def lending(lent: list[str]) -> Decision:
            failure = try_cases(exercise, {name: notebook.function(name, moment, lent)}, cases)
            return self._failed(exercise, failure) if failure else Decision("passed")

        tried = with_either_helpers(lending, helpers, self._work.ran_in_order)
        # Of two failures, the one that got past the examples is the better.
        best = min(tried, key=lambda each: (RANKS[each.status], not each.is_hidden))
        return best._replace(moment=moment)

    def _has_passed(self, name: str) -> bool:
        decisions = map(self._decisions.get, [name, *self._whole.parts(name)])
        return all(each and each.status == "passed" for each in decisions)

    def _failed(self, exercise: Exercise, failure: Failure) -> Decision:
        index = exercise.cases.index(failure.trial.case if failure.trial else failure.case)
        label = label_of(self._whole.data_of(exercise.name)["cases"][index])
        is_hidden = index >= self._examples_in(exercise.name)
        if fault := failure.fault:
            is_unsure = fault.is_no_verdict or fault.kind == "no_such_module"
            status: Status = "needs_review" if is_unsure else "failed"
            return Decision(status, label, is_hidden, fault, fault.summary)
        got = failure.problem.got_text or failure.problem.got_grid or ""
        trouble = Joined(failure.problem.message, str(got))
        return Decision("failed", label, is_hidden, trouble=trouble)
