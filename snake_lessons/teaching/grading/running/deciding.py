"""Decides the marks for a teacher's own exercises here, where no student's code runs.

A notebook's process is sent arguments, and sends back values. It may have several tries at the
examples, which are public, and has only one at the hidden cases.
"""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

from snake_lessons.checking.declared import WithOwnLessons, label_of
from snake_lessons.checking.exercise import Exercise, Remote
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.runner import Failure, try_cases
from snake_lessons.checking.verdict import Status
from snake_lessons.locale import Joined, in_english
from snake_lessons.teaching.grading.messages import Job, Work
from snake_lessons.teaching.grading.running.calling import Notebook
from snake_lessons.teaching.grading.running.lanes import Lane, Setup, in_lanes
from snake_lessons.workspace.course import Course
from snake_lessons.workspace.handouts import DECLARING_IMPORT

_OF_NO_USE_FOR_A_CALL = ("cases", "judge", "compared", "hints")


class Decision(NamedTuple):
    """`trouble` is in the process's own words, which may quote a hidden case: never show it."""

    status: Status
    label: str = ""  # of the case that failed
    is_hidden: bool = False
    fault: Fault | None = None
    trouble: str = ""

    @property
    def outcome(self) -> str:
        """The same for answers that went wrong in the same way."""
        return hashlib.sha256(ascii(in_english(self.trouble)).encode()).hexdigest()[:12]


def work_of(lesson: str, code: list[tuple[int, str]]) -> Work:
    """A teacher's cells, as if they had been handed in."""
    return Work(lesson, [(0, DECLARING_IMPORT), *code], [], {}, 1, [], True, [])


def with_every_case(course: Course) -> WithOwnLessons:
    declared = {lesson: each.declaration for lesson, each in course.private.items()}
    return WithOwnLessons(course.catalogue, declared)


def _with_no_cases(course: Course) -> WithOwnLessons:
    declared = {}
    for lesson, (declaration, _) in course.private.items():
        exercises = [
            {key: value for key, value in each.items() if key not in _OF_NO_USE_FOR_A_CALL}
            for each in declaration["exercises"]
        ]
        declared[lesson] = declaration | {"exercises": exercises}
    return WithOwnLessons(course.catalogue, declared)


def decide_all(works: Sequence[Work], setup: Setup) -> list[dict[str, Decision]]:
    course, whole = setup.course, with_every_case(setup.course)
    for_the_processes = setup._replace(course=course._replace(catalogue=_with_no_cases(course)))
    return in_lanes(
        lambda lane, work: _Deciding(lane, course, whole).decide(work), works, for_the_processes
    )


def _only_declares(number: int, text: str, work: Work) -> bool:
    return number in work.given and DECLARING_IMPORT in text


class _Deciding:
    """The marking of one notebook."""

    def __init__(self, lane: Lane, course: Course, whole: WithOwnLessons) -> None:
        self._lane, self._course, self._whole = lane, course, whole
        self._lenders: dict[str, Notebook] = {}
        self._open = ExitStack()

    def decide(self, work: Work) -> dict[str, Decision]:
        """First in haste. Where that left out code, a failed example is tried with all of it."""
        decisions: dict[str, Decision] = {}
        names = list(self._whole.lessons[work.lesson])
        with self._open:
            for is_patient in (False, True) if names else ():
                with closing(self._notebook(self._lane, work, is_patient)) as notebook:
                    has_opened = notebook.open()
                    for name in names:
                        decisions[name] = Decision("needs_review")
                        if has_opened:
                            decisions[name] = self._decision(notebook, name, decisions)
                unsure = (n for n in names if decisions[n].status != "passed")
                names = [name for name in unsure if not decisions[name].is_hidden]
                if not (names and notebook.is_cut_short):
                    break
        return decisions

    def _notebook(self, lane: Lane, work: Work, is_patient: bool = False) -> Notebook:
        """A teacher's own cells may set what an answer needs, so none is passed over as given."""
        # The declaring cell has the results of the examples, which a call does without.
        code = [
            (n, DECLARING_IMPORT if _only_declares(n, text, work) else text)
            for n, text in work.code
        ]
        names = list(self._whole.lessons[work.lesson])
        job = Job(work._replace(code=code, given=[]), names, is_called=True, is_patient=is_patient)
        return Notebook(lane, job, self._teachers_own)

    def _teachers_own(self, name: str) -> Remote:
        """It runs in a process of its own, since it is given whatever a student likes."""
        lesson = self._whole.lesson_of[name]
        private = self._course.private[lesson]
        if lesson not in self._lenders:
            lane = self._open.enter_context(closing(self._lane.another()))
            self._lenders[lesson] = self._notebook(lane, work_of(lesson, private.solved))
        return self._lenders[lesson].function(name, lent=private.declaration["brought"])

    def _decision(self, notebook: Notebook, name: str, so_far: dict[str, Decision]) -> Decision:
        exercise, examples = self._whole[name], len(self._course.catalogue[name].cases)
        decision = Decision("not_attempted")
        for answer in self._ways_to_call(notebook, name, so_far):
            if failure := try_cases(exercise, {name: answer}, exercise.cases[:examples]):
                failed = self._failed(exercise, failure, is_hidden=False)
                decision = decision if decision.status == "needs_review" else failed
            elif failure := try_cases(exercise, {name: answer}, exercise.cases[examples:]):
                return self._failed(exercise, failure, is_hidden=True)
            else:
                return Decision("passed")
        return decision

    def _ways_to_call(
        self, notebook: Notebook, name: str, so_far: dict[str, Decision]
    ) -> Iterator[Remote]:
        """One bug costs once: an earlier exercise that has not passed is lent by the teacher."""
        earlier = self._whole.for_lesson(self._whole.lesson_of[name]).before(name)
        lent = [
            other
            for other in earlier
            if other in notebook.helpers[name] and self._whole.is_private(other)
            if other not in so_far or so_far[other].status != "passed"
        ]
        for lending in [lent, []] if lent else [[]]:
            for setting in range(notebook.settings[name]):
                yield notebook.function(name, setting, lending)

    def _failed(self, exercise: Exercise, failure: Failure, is_hidden: bool) -> Decision:
        case = failure.trial.case if failure.trial else failure.case
        assert case
        label = label_of(self._whole.data_of(exercise.name)["cases"][exercise.cases.index(case)])
        if fault := failure.fault:
            is_unsure = fault.is_no_verdict or fault.kind == "no_such_module"
            status: Status = "needs_review" if is_unsure else "failed"
            return Decision(status, label, is_hidden, fault, fault.summary)
        got = failure.problem.got_text or failure.problem.got_grid or ""
        return Decision("failed", label, is_hidden, None, Joined(failure.problem.message, str(got)))
