"""Gets a verdict on every exercise of a notebook, whatever its code does to its process.

A teacher's own exercise has public *examples* and *hidden* cases. It may also have *parts*: further
hidden cases with points of their own. Its mark is decided first, in `decisions`. The explanation
then comes from a new process that is given only the examples, so it cannot leak a hidden case.
"""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from snake_lessons.engine.declared import NotLent, WithOwnLessons
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.own_cases import Version
from snake_lessons.engine.source import SAVED_CODE
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Joined, Message, sentences
from snake_lessons.locale.kinds import KINDS
from snake_lessons.notebook.project import MOST_TESTS
from snake_lessons.notebook.storage import decoded
from snake_lessons.teacher.grade.protocol import (
    LONGEST_CODE,
    Job,
    Work,
    film_from,
    text_from,
    verdict_as_data,
    verdict_from,
    words_as_data,
    words_from,
)
from snake_lessons.teacher.grade.running import Lane, Setup, in_lanes
from snake_lessons.teacher.grade.running.decisions import Decision, decide_all

MOST_LISTED = 20  # items that are kept of each list in a reply
LONGEST_PROJECT = 200_000  # characters of code and files that a marker is shown
ABOUT_A_HIDDEN_CASE = ("fails_a_hidden_case", "fails_a_hidden_version", "fails_a_part")


@dataclass
class Answer:
    """The verdict on one exercise of a notebook, with the code that was judged."""

    verdict: Verdict
    code: str = ""
    cells: list[int] = field(default_factory=list)  # the cells that define it in different ways
    helpers: list[str] = field(default_factory=list)  # the student's other answers that it calls
    is_hidden: bool = False  # whether the case that it failed is a hidden one
    wants_patience: bool = True  # whether skipped code or a limit may have affected the verdict


@dataclass
class Tryout:
    """What a marker is shown of a student's own game. It decides no mark."""

    code: str  # the student's cells, and then their files, with a form feed between each two
    modules: str = ""  # those of the files that are Python, for tools that look for copying
    tests: dict[str, str] = field(default_factory=dict)  # why each fails; empty if it passes
    film: dict[str, Any] = field(default_factory=dict)
    moves: int = 0
    trouble: str = ""  # what stopped the game

    @property
    def summary(self) -> str:
        passed = sum(not trouble for trouble in self.tests.values())
        played = Message(
            "game_stopped_after" if self.trouble else "game_was_played", moves=self.moves
        )
        return Joined(
            Message("tests_passed", passed=passed, count=len(self.tests)), played, self.trouble
        )


@dataclass
class Marked:
    """The verdicts on one notebook."""

    answers: dict[str, Answer] = field(default_factory=dict)
    troubles: list[str] = field(default_factory=list)  # code outside the answers that did not run
    tryouts: dict[str, Tryout] = field(default_factory=dict)  # by project


def marked_as_data(marked: Marked) -> dict[str, Any]:
    answers = {
        name: [verdict_as_data(each.verdict), each.code, each.cells, each.helpers, each.is_hidden]
        for name, each in marked.answers.items()
    }
    tryouts = {
        name: vars(each)
        | {"trouble": words_as_data(each.trouble)}
        | {"tests": {test: words_as_data(trouble) for test, trouble in each.tests.items()}}
        for name, each in marked.tryouts.items()
    }
    troubles = list(map(words_as_data, marked.troubles))
    return {"answers": answers, "troubles": troubles, "tryouts": tryouts}


def marked_from(data: dict[str, Any]) -> Marked:
    answers = {
        name: Answer(verdict_from(verdict), *rest)
        for name, (verdict, *rest) in data["answers"].items()
    }
    tryouts = {name: Tryout(**each) for name, each in data.get("tryouts", {}).items()}
    for each in tryouts.values():
        each.trouble = words_from(each.trouble)
        each.tests = {test: words_from(trouble) for test, trouble in each.tests.items()}
    return Marked(answers, list(map(words_from, data["troubles"])), tryouts)


def mark(lane: Lane, work: Work) -> Marked:
    """Check a notebook's exercises, and try out its project if it has one."""
    marked = _mark_exercises(lane, work)
    name = lane.setup.course.catalogue.projects.get(work.lesson, "")
    if work.written.get(name):
        marked.tryouts[name] = _try_out(lane, Job(work, [], project=name, is_patient=True), marked)
    return marked


def _try_out(lane: Lane, job: Job, marked: Marked) -> Tryout:
    """Get a project's tests and film. That runs every statement, so its troubles go in `marked`."""
    files = dict(_texts_of(job.work))
    # A file's name is a cell of its own, so that its lines keep their numbers.
    listings = (f"# {name}\f{text}" for name, text in files.items())
    code = "\f".join([job.work.written[job.project], *listings])
    modules = "\n\n\n".join(text for name, text in files.items() if name.endswith(".py"))
    tryout = Tryout(text_from(code, LONGEST_PROJECT), text_from(modules, LONGEST_PROJECT))
    tryout.trouble = Message("never_tried")

    def on_reply(reply: dict[str, Any]) -> None:
        match reply:
            case {"troubles": troubles}:
                marked.troubles = list(map(words_from, troubles[:MOST_LISTED]))
            case {"test": name, "trouble": trouble} if len(tryout.tests) < MOST_TESTS:
                tryout.tests[text_from(name)] = words_from(trouble)
            case {"film": film, "moves": moves, "trouble": trouble}:
                tryout.moves, tryout.trouble = int(moves), words_from(trouble)
                tryout.film = film_from(film)

    for _cause in lane.run(job, on_reply):  # each round is a new process
        if tryout.film:
            break
    if len(code) > LONGEST_PROJECT:
        marked.troubles.append(Message("project_is_cut", most=LONGEST_PROJECT))
    return tryout


def _texts_of(work: Work) -> Iterator[tuple[str, str]]:
    """The modules and then the levels that came with a notebook, each with its name."""
    for name in sorted(work.files, key=lambda name: (not name.endswith(".py"), name)):
        content = base64.b64decode(work.files[name])
        if not name.startswith(f"{SAVED_CODE}/"):
            text = decoded(content).replace("\f", "").rstrip()
            yield name, "..." if "\0" in text else text  # a picture, say


def _mark_exercises(lane: Lane, work: Work) -> Marked:
    """Check a notebook quickly. If that leaves answers in doubt, run all of it and check again."""
    names = list(lane.setup.course.catalogue.lessons[work.lesson])
    if not names:  # it has only written questions
        return Marked()
    seed = lane.setup.seed
    marked = _run_job(lane, Job(work, names, seed))
    if any(answer.wants_patience for answer in marked.answers.values()):
        again = _run_job(lane, Job(work, names, seed, is_patient=True))
        for name, answer in marked.answers.items():
            if answer.wants_patience:
                marked.answers[name] = again.answers[name]
        marked.troubles = again.troubles
    for name, answer in list(marked.answers.items()):
        for part in lane.setup.course.catalogue.parts(name):  # only `mark_all` can decide a part
            unknown = Verdict(part, "needs_review", Message("part_is_hidden"))
            verdict = unknown if answer.code else replace(answer.verdict, exercise=part)
            marked.answers[part] = Answer(verdict, answer.code)
    return marked


def _run_job(lane: Lane, job: Job) -> Marked:
    marked = Marked()

    def on_reply(reply: dict[str, Any]) -> None:
        match reply:
            case {"troubles": troubles}:
                marked.troubles = list(map(words_from, troubles[:MOST_LISTED]))
            case {"answer": name} if name in job.exercises:
                marked.answers[name] = Answer(
                    verdict_from(reply["verdict"]),
                    text_from(reply["code"], LONGEST_CODE),
                    list(map(int, reply["cells"][:MOST_LISTED])),
                    list(map(text_from, reply["helpers"][:MOST_LISTED])),
                    wants_patience=bool(reply["wants_patience"]),
                )

    for _cause in lane.run(job, on_reply):  # each round is a new process
        if len(marked.answers) == len(job.exercises):
            break
    message = Message("never_tried")
    for name in job.exercises:
        marked.answers.setdefault(name, Answer(Verdict(name, "needs_review", message)))
    return marked


class Unexplained(NamedTuple):
    """An answer that is right on the examples, and fails a hidden case."""

    work: int  # the notebook's index
    exercise: str
    part: int  # 0 for the exercise's own cases
    answer: Answer


def mark_all(works: Sequence[Work], setup: Setup) -> list[Marked]:
    """Check each notebook. A teacher's own exercises are decided first, and explained after."""
    course = setup.course
    private = [index for index, work in enumerate(works) if work.lesson in course.private]
    if not private:
        return in_lanes(mark, works, setup)
    decided = decide_all([works[index] for index in private], setup)
    marked = in_lanes(mark, works, setup)
    unexplained: list[Unexplained] = []
    for index, decisions in zip(private, decided, strict=True):
        for name in filter(course.catalogue.is_private, decisions):
            answers = [marked[index].answers[key] for key in [name, *course.catalogue.parts(name)]]
            _apply_decisions(course.catalogue[name], answers, decisions)
            for answer in answers:
                answer.is_hidden = answer.verdict.kind in ABOUT_A_HIDDEN_CASE
            if decisions[name].status == "passed" or decisions[name].is_hidden:
                unexplained += [
                    Unexplained(index, name, part, answer)
                    for part, answer in enumerate(answers)
                    if answer.is_hidden
                ]
    for part in {each.part for each in unexplained}:
        in_this_part = [each for each in unexplained if each.part == part]
        _diagnose_hidden_cases(in_this_part, works, _with_hidden_cases(setup, part))
    return marked


def _apply_decisions(
    exercise: Exercise, answers: list[Answer], decisions: dict[str, Decision]
) -> None:
    """Replace the verdicts in `answers`, which are the exercise's and then each of its parts'."""
    main, *parts = answers
    diagnosed = main.verdict
    is_a_test = isinstance(exercise.cases[0], Version)
    kind = "fails_a_hidden_version" if is_a_test else "fails_a_hidden_case"
    main.verdict = _explained(decisions[exercise.name], diagnosed, kind)
    for part in parts:
        name = part.verdict.exercise
        # What is wrong on an example need not be why a part fails, so that diagnosis is dropped.
        basis = Verdict(name, "passed", "") if decisions[name].status == "failed" else diagnosed
        part.verdict = _explained(decisions[name], replace(basis, exercise=name), "fails_a_part")


def _explained(decision: Decision, diagnosed: Verdict, about_a_hidden_case: str) -> Verdict:
    """Word a decision as a verdict. `diagnosed` may explain a failure, but cannot give a pass."""
    name, fault = diagnosed.exercise, decision.fault
    if decision.status == "passed":
        return Verdict(name, "passed", Message("passed"))
    if decision.status == "needs_review" and diagnosed.status != "needs_review":
        kind = "needs_a_module" if fault and fault.kind == "no_such_module" else "no_reply"
        return Verdict(name, "needs_review", Message(kind))
    if diagnosed.status != "passed" and not _lacked_a_helper(diagnosed):
        return diagnosed
    kind = about_a_hidden_case if decision.is_hidden else "fails_an_example"
    how = "did_not_finish" if fault and fault.kind == "endless" else "stopped_with_an_error"
    return Verdict(
        name,
        "failed",
        Message(kind, case=decision.label),
        diagnosis=Message(how) if fault else "",
        case=decision.label,
        got=decision.outcome,  # it is shown only beside an expected result
    )


def _with_hidden_cases(setup: Setup, part: int) -> Setup:
    """Return a setup whose exercises also have one part's hidden cases. Part 0 is the exercise."""
    course, declared = setup.course, {}
    for lesson, (whole, _) in course.private.items():
        exercises = []
        for data in whole["exercises"]:
            examples = len(course.catalogue[data["name"]].cases)
            hidden = [case for case in data["cases"][examples:] if case.get("part", 0) == part]
            exercises.append(data | {"cases": [*data["cases"][:examples], *hidden]})
        declared[lesson] = whole | {"exercises": exercises}
    return setup._replace(
        course=course._replace(catalogue=WithOwnLessons(course.catalogue, declared))
    )


def _diagnose_hidden_cases(failed: list[Unexplained], works: Sequence[Work], setup: Setup) -> None:
    """Diagnose failed hidden cases. Only the kind of mistake is taken, for the instructor."""
    indexes = list(dict.fromkeys(each.work for each in failed))
    again = dict(zip(indexes, in_lanes(mark, [works[n] for n in indexes], setup), strict=True))
    known = {*sentences(), *KINDS.values()}
    for index, name, _, answer in failed:
        diagnosed = again[index].answers[name].verdict
        if diagnosed.status != "failed" or _lacked_a_helper(diagnosed):
            continue
        if setup.course.show_hidden:
            answer.verdict = replace(diagnosed, exercise=answer.verdict.exercise)
        elif diagnosed.mistake in known:
            answer.verdict = replace(answer.verdict, mistake=diagnosed.mistake)


def _lacked_a_helper(verdict: Verdict) -> bool:
    """Say whether the verdict blames a helper. The mark cannot, as right helpers were lent."""
    was_not_lent = verdict.fault is not None and verdict.fault.error == NotLent.__name__
    return was_not_lent or verdict.mistake == "wrong_helper"
