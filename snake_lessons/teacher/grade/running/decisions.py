"""Decides the marks for a teacher's own exercises here, where no student's code runs.

A notebook's process is sent arguments, and sends back values. The examples, which are public,
choose the moment at which an answer is called. Only there is it given the hidden cases.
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
from snake_lessons.notebook.supplies import among
from snake_lessons.teacher.grade.messages import (
    MOST_CHECKS,
    NONSENSE,
    VERSION,
    Ended,
    Job,
    Work,
    text_from,
)
from snake_lessons.teacher.grade.running import MAY_BE_CHANCE, Lane, Setup, in_lanes
from snake_lessons.teacher.grade.tries import (
    RANKS,
    at_the_best_moment,
    may_be_lent,
    with_either_helpers,
)

MOST_SETTINGS = MOST_CHECKS + 2
MOST_BORROWED_CALLS = 20_000  # within one call
_SPOIL_THE_PROCESS = ("endless", "stalled", "out_of_memory")

Lend = Callable[[str, Sequence[str]], Remote]  # by an exercise's name, and any version to test
_OF_NO_USE_FOR_A_CALL = ("cases", "judge", "compared", "hints")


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


class Decision(NamedTuple):
    """The mark for one answer. `trouble` may quote a hidden case, so never show it."""

    status: Status
    label: str = ""  # of the case that failed
    is_hidden: bool = False
    fault: Fault | None = None
    trouble: str = ""
    moment: int = 0  # which of the answer's settings it was tried in

    @property
    def lacks_a_name(self) -> bool:
        return bool(self.fault and "NameError" in self.fault.classes.split())

    @property
    def outcome(self) -> str:
        """A key that answers share if they went wrong in the same way."""
        return checksum(ascii(in_english(self.trouble)).encode())


def work_of(lesson: str, code: list[tuple[int, str]]) -> Work:
    """A teacher's cells, as if they had been handed in."""
    return Work(lesson, [(0, DECLARING_IMPORT), *code], [], {}, 1, [], True, [])


def with_every_case(course: Course) -> WithOwnLessons:
    """The catalogue with the hidden cases too. It never leaves this process."""
    declared = {lesson: each.declaration for lesson, each in course.private.items()}
    return WithOwnLessons(course.catalogue, declared)


def _with_no_cases(course: Course) -> WithOwnLessons:
    declared = {}
    for lesson, (declaration, _) in course.private.items():
        exercises = [
            {key: value for key, value in each.items() if key not in _OF_NO_USE_FOR_A_CALL}
            for each in declaration["exercises"]
        ]
        declared[lesson] = declaration | {"exercises": exercises, "rubrics": {}}
    return WithOwnLessons(course.catalogue, declared)


def decide_all(works: Sequence[Work], setup: Setup) -> list[dict[str, Decision]]:
    """Decide each notebook's own exercises and their parts, by name."""
    course, whole = setup.course, with_every_case(setup.course)
    for_the_processes = setup._replace(course=course._replace(catalogue=_with_no_cases(course)))
    with among(course.files):  # which a teacher's judge may use
        return in_lanes(
            lambda lane, work: _Deciding(lane, course, whole, work).decide(),
            works,
            for_the_processes,
        )


def _only_declares(number: int, text: str, work: Work) -> bool:
    return number in work.given and DECLARING_IMPORT in text


class _Deciding:
    """The marking of one notebook."""

    def __init__(self, lane: Lane, course: Course, whole: WithOwnLessons, work: Work) -> None:
        self._lane, self._course, self._whole, self._work = lane, course, whole, work
        self._lenders: dict[str, Notebook] = {}
        self._open = ExitStack()
        self._decisions: dict[str, Decision] = {}  # of the exercises, and of their parts

    def decide(self) -> dict[str, Decision]:
        """Decide in haste. Where that skipped code, try a failed example again with all of it."""
        decisions, whole = self._decisions, self._whole
        names = list(filter(whole.is_private, whole.lessons[self._work.lesson]))
        with self._open:
            for is_patient in (False, True) if names else ():
                with closing(self._notebook(self._lane, self._work, is_patient)) as notebook:
                    has_opened = notebook.open()
                    for name in names:
                        marked = [name, *whole.parts(name)]
                        decisions |= dict.fromkeys(marked, Decision("needs_review"))
                        if has_opened:
                            decisions |= zip(
                                marked, self._decisions_on(notebook, name), strict=True
                            )
                unsure = (n for n in names if decisions[n].status != "passed")
                names = [name for name in unsure if not decisions[name].is_hidden]
                if not (names and notebook.is_cut_short):
                    break
        return decisions

    def _notebook(self, lane: Lane, work: Work, is_patient: bool = False) -> Notebook:
        """Make a notebook to call. No cell is skipped, since a teacher's may set what is needed."""
        # The declaring cell has the results of the examples, which a call does without.
        code = [
            (n, DECLARING_IMPORT if _only_declares(n, text, work) else text)
            for n, text in work.code
        ]
        names = list(self._whole.lessons[work.lesson])
        job = Job(work._replace(code=code, given=[]), names, is_called=True, is_patient=is_patient)
        return Notebook(lane, job, self._teachers_own)

    def _teachers_own(self, name: str, version: Sequence[str]) -> Remote:
        """A teacher's solution, in a process of its own, since a student may pass it anything."""
        lesson = self._whole.lesson_of[name]
        private = self._course.private[lesson]
        if lesson not in self._lenders:
            lender = self._notebook(self._lane.beside(lesson), work_of(lesson, private.solved))
            self._lenders[lesson] = self._open.enter_context(closing(lender))
        return self._lenders[lesson].to_lend(name, private.declaration["brought"], version)

    def _decisions_on(self, notebook: Notebook, name: str) -> list[Decision]:
        """Decide an exercise, and then each of its parts, which stands by itself."""
        exercise, listed = self._whole[name], self._whole.data_of(name)["cases"]
        groups: list[list[Case]] = [[] for _ in [name, *self._whole.parts(name)]]
        for case, data in zip(exercise.cases, listed, strict=True):
            groups[data.get("part", 0)].append(case)
        if not (settings := notebook.settings[name]):
            return [Decision("not_attempted")] * len(groups)
        at = partial(self._decision_at, notebook, settings, exercise)
        moment = 0
        if len(settings) > 1:
            examples = exercise.cases[: self._examples_in(name)]
            checks = [at(n, examples) for n, each in enumerate(settings) if each.is_a_check]
            later = (at(n, examples) for n, each in enumerate(settings) if not each.is_a_check)
            moment = at_the_best_moment(checks, later, self._work.ran_in_order).moment
        return [at(moment, cases) for cases in groups]

    def _examples_in(self, name: str) -> int:
        return len(self._course.catalogue[name].cases)

    def _decision_at(
        self,
        notebook: Notebook,
        settings: list[Setting],
        exercise: Exercise,
        moment: int,
        cases: Sequence[Case],
    ) -> Decision:
        name, known = exercise.name, self._whole.for_lesson(self._work.lesson)
        used = [*settings[moment].helpers, *(each for case in cases for each in case.needs)]
        helpers = {each: self._has_passed(each) for each in used if may_be_lent(known, name, each)}

        def lending(lent: list[str]) -> Decision:
            failure = try_cases(exercise, {name: notebook.function(name, moment, lent)}, cases)
            return self._failed(exercise, failure) if failure else Decision("passed")

        tried = with_either_helpers(lending, helpers, self._work.ran_in_order)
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
        return Decision("failed", label, is_hidden, None, Joined(failure.problem.message, str(got)))
