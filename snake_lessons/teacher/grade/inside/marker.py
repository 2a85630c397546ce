"""Judges each built-in exercise where the notebook checks it, as the student's own check did.

Say that a student's `step` is right, but calls their `renumber`, which is wrong.

1. `Marker.mark` runs the notebook, and each `check(...)` in it comes to `_at_a_check`.
2. There `_attempt` judges `step` with the model's `renumber` *lent* to it, and it passes. Had it
   failed, it would be judged with the student's too. tries.py has these rules.
3. After the last cell, `_best_attempt` picks the verdict to send. If the checks may not show what
   the student saw, it first makes attempts at later *moments*.
4. `_allow_for_skipped_code` turns a failure into needs_review if the grader may be to blame.

An answer is *borrowed*, and earns nothing, if it only calls the kit's own solution.
"""

import ast
import linecache
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from snake_lessons.engine import source
from snake_lessons.engine.calls import swapped
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.check import (
    borrowed,
    borrowed_by,
    is_the_kits,
    misspelling,
    off_limits,
    own_helpers,
    verdict_for,
)
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.limits import off_the_meter
from snake_lessons.engine.runner import first_failure, judge_answer, refusal
from snake_lessons.engine.source import names_defined
from snake_lessons.engine.values import plain
from snake_lessons.engine.verdict import Status, Verdict
from snake_lessons.locale import Message
from snake_lessons.teacher.grade.inside import (
    Program,
    cause_to_restart,
    is_lenient,
    keep_the_kit,
    needs_home,
    new_namespace,
)
from snake_lessons.teacher.grade.protocol import (
    LONGEST_CODE,
    Channel,
    Job,
    verdict_as_data,
    verdict_from,
)
from snake_lessons.teacher.grade.tries import (
    RANKS,
    at_the_best_moment,
    helpers_to_lend,
    with_either_helpers,
)

# An answer may kill this process, and the grader then runs the notebook in another. So each *step*
# has a name, by which that one finds its verdict or its loss. These are parts of such names.
CHECK, WITH_LENT_HELPERS = "check ", "+"


class Attempt(NamedTuple):
    """The result of judging an answer at one moment."""

    verdict: Verdict
    version: object = None  # from `version_of`
    code: str = ""
    names: Collection[str] = ()  # the global names that the answer uses
    helpers: Sequence[str] = ()

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def lacks_a_name(self) -> bool:
        return self.verdict.fault is not None and self.verdict.fault.error == "NameError"


class Marker:
    """Runs one notebook, and sends the grader a verdict on each of its exercises."""

    def __init__(self, catalogue: Catalogue, job: Job, channel: Channel) -> None:
        self._catalogue, self._job, self._channel = catalogue, job, channel
        self._namespace = new_namespace(catalogue, job.work, self._at_a_check)
        self._program = Program(catalogue, self._namespace, job, channel)
        self._restore_the_kit = keep_the_kit()
        self._checks: dict[str, list[Attempt]] = defaultdict(list)
        self._passed: set[object] = set()  # versions of answers

    def mark(self) -> None:
        self._program.run()
        self._restore_the_kit()
        for name in self._job.exercises:
            attempt = self._best_attempt(self._catalogue[name])
            verdict, wants_patience = self._allow_for_skipped_code(attempt)
            self._channel.send(
                answer=name,
                verdict=verdict_as_data(verdict),
                code=attempt.code[:LONGEST_CODE],
                helpers=attempt.helpers,
                cells=self._cells_that_define(name),
                wants_patience=wants_patience,
            )

    def _cells_that_define(self, name: str) -> list[int]:
        """Where an answer is defined more than once, list the last cell of each version."""
        definitions = self._program.versions[name]
        last_cells = {ast.dump(definition): cell for definition, cell in definitions.items()}
        return sorted(last_cells.values()) if len(definitions) > 1 else []

    def _at_a_check(self, exercise: Exercise, namespace: dict[str, Any]) -> Verdict:
        name, answer = exercise.name, self._namespace.get(exercise.name)
        is_to_be_marked = name in self._job.exercises and exercise.is_attempted(answer)
        is_inside_a_check = self._channel.step.startswith(CHECK)
        if is_to_be_marked and not is_inside_a_check and version_of(answer) not in self._passed:
            with off_the_meter():
                self._checks[name].append(self._attempt(exercise, len(self._checks[name]) + 1))
        # Nothing is shown here, and a check returns nothing to its notebook.
        return Verdict(
            name, "passed" if version_of(answer) in self._passed else "not_attempted", ""
        )

    def _best_attempt(self, exercise: Exercise) -> Attempt:
        """Judge an answer's last version: at its checks, after its own cell, and at the end."""
        name = exercise.name
        if not (moments := self._program.later_moments(name)):
            return self._explain_missing_answer(exercise)
        version = version_of(moments[0][name])

        def attempt_among(names: dict[str, Any]) -> Attempt:
            with swapped(self._namespace, names):
                return self._attempt(exercise, max(1, len(self._checks[name])))

        at_checks = [each for each in self._checks[name][::-1] if each.version == version]
        later = map(attempt_among, moments)
        return at_the_best_moment(at_checks, later, self._job.work.ran_in_order)

    def _attempt(self, exercise: Exercise, check: int) -> Attempt:
        """Judge an answer as things stand now, with the student's helpers and with lent ones.

        `check` is 1 at the answer's first check, and so on. It gives each a step of its own,
        since `state_key` may miss what the notebook changed between two checks.
        """
        self._restore_the_kit()
        namespace, name = self._namespace, exercise.name
        answer = namespace[name]
        used = source.globals_used(answer)
        step = f"{CHECK}{check} {state_key({name: answer} | used)}"
        helpers = {
            each: version_of(used[each]) in self._passed
            for each in helpers_to_lend(self._catalogue, self._job.work.lesson, name, answer)
            if not self._catalogue.is_private(each)  # which this process must not see
        }

        def lending(names: list[str]) -> Attempt:
            lent = {each: self._catalogue.model(each) for each in names}
            if not lent:
                judge = partial(self._judge_unaided, exercise, used)
                return Attempt(self._as_a_step(step, exercise, judge))
            with swapped(namespace, namespace | lent):
                judge = partial(self._judge_aided, lent, exercise)
                return Attempt(self._as_a_step(step + WITH_LENT_HELPERS, exercise, judge))

        tried = with_either_helpers(lending, helpers, self._job.work.ran_in_order)
        verdict = min(tried, key=lambda each: RANKS[each.status]).verdict
        calls = {call for each in used for call in self._program.calls_behind.get(each, ())}
        borrowed_name = name if is_the_kits(exercise, answer) else off_limits(exercise, calls)
        if verdict.status == "passed" and borrowed_name:
            verdict = borrowed(exercise, borrowed_name)
        if verdict.status == "passed":
            self._passed.add(version_of(answer))
        code = self._code_of(answer, used)
        students_helpers = own_helpers(exercise, namespace)
        return Attempt(verdict, version_of(answer), code, used.keys(), students_helpers)

    def _judge_unaided(self, exercise: Exercise, used: dict[str, Any]) -> Verdict:
        """Judge an answer with the notebook's own helpers.

        Here a brought `add_border` is *lenient*: it returns the board, as a student's may. The
        kit's returns None. So a failure is explained with the kit's, as the student saw it.
        """
        namespace, seed = self._namespace, self._job.seed
        verdict = verdict_for(exercise, namespace, seed)
        strict = {name: each.__wrapped__ for name, each in used.items() if is_lenient(each)}
        if verdict.status != "failed" or not strict:
            return verdict
        with swapped(namespace, namespace | strict):
            at_home = verdict_for(exercise, namespace, seed)
        return at_home if at_home.status == "failed" else verdict

    def _judge_aided(self, lent: dict[str, Any], exercise: Exercise) -> Verdict:
        """Judge an answer with lent helpers. Calling those does not count as borrowing."""
        verdict = judge_answer(exercise, self._namespace, self._job.seed)
        name = borrowed_by(exercise, self._namespace) if verdict.status == "passed" else None
        return borrowed(exercise, name) if name and name not in lent else verdict

    def _as_a_step(self, step: str, exercise: Exercise, judge: Callable[[], Verdict]) -> Verdict:
        """Judge, unless an earlier process for this notebook finished this step, or died in it."""
        job, channel, name = self._job, self._channel, exercise.name
        if cause := job.lost.get(step):
            status: Status = "needs_review" if cause in ("stood_still", "too_slow") else "failed"
            message = Message("had_to_be_stopped", cause=Message(cause))
            return Verdict(name, status, message, mistake="had_to_be_stopped")
        if step not in job.settled:
            statement = channel.step
            channel.begin(step)
            verdict = judge()
            if verdict.status == "passed" and _is_tampered_with(exercise):
                verdict = Verdict(name, "failed", Message("checker_changed"))
            job.settled[step] = verdict_as_data(verdict)
            channel.send(settled=step, verdict=job.settled[step])
            if cause_to_restart(verdict.fault):
                channel.leave(step="")
            channel.begin(statement)
        return verdict_from(job.settled[step])

    def _code_of(self, answer: object, used: dict[str, object]) -> str:
        """Join the whole cells of an answer and its helpers, with a form feed between cells."""
        helpers = [each for other, each in used.items() if other not in self._catalogue]
        cells = [
            "".join(linecache.getlines(function.__code__.co_filename)).rstrip()
            for each in [answer, *helpers]
            for function in source.functions_in(each)
            if function.__globals__ is self._namespace
        ]
        return "\f".join(dict.fromkeys(cells))

    def _explain_missing_answer(self, exercise: Exercise) -> Attempt:
        name = exercise.name
        if trouble := self._program.trouble_with(name):
            verdict = Verdict(name, "failed", trouble.message, mistake="did_not_run")
            return Attempt(verdict, code=trouble.code)
        if (refused := refusal(exercise, self._namespace)) and refused.is_unfinished:
            return Attempt(refused, code=self._code_of(self._namespace[name], {}))
        prose = [cell for cell, text in self._job.work.code_in_prose if name in names_defined(text)]
        if prose:
            message, mistake = Message("typed_as_text", name=name, cell=prose[0]), "typed_as_text"
        elif explanation := misspelling(exercise, self._namespace):
            message, mistake = explanation, "misspelt_name"
        else:
            kind = "answer_not_written" if name in self._namespace else "no_answer"
            message, mistake = Message(kind, name=name), ""
        return Attempt(Verdict(name, "not_attempted", message, mistake=mistake))

    def _allow_for_skipped_code(self, attempt: Attempt) -> tuple[Verdict, bool]:
        """Change a failure to needs_review if code that did not run here may have caused it.

        Also return `wants_patience`: whether to run the notebook again, with nothing skipped.
        """
        verdict, fault = attempt.verdict, attempt.verdict.fault
        names = {verdict.exercise, *attempt.names}
        if attempt.lacks_a_name:
            names.add("*")  # a `from module import *` might have set any name
        troubles = [trouble for trouble in self._program.troubles if trouble.names & names]
        was_left_out = any(trouble.was_skipped for trouble in troubles)
        if verdict.status == "passed" or (fault and fault.endless):
            return verdict, was_left_out
        doubts = [each for each in troubles if each.may_have_run_at_home]
        if doubts:
            cause = doubts[0].message or Message("too_many_statements")
            message = Message("needs_what_did_not_run", cause=cause)
        elif fault and needs_home(fault) and fault.kind != "asks_for_input":
            message = Message("needs_what_is_not_here", cause=fault.summary)
        elif fault and (name := self._missing_saved_function(fault)):
            message = Message("needs_a_saved_function", name=name)
        elif fault and (trouble := self._program.trouble_with(fault.name)):
            quoted_by_the_trouble = getattr(trouble.message, "values", {}).values()
            if fault.summary in quoted_by_the_trouble:
                return verdict, False  # that cell only met the answer's own error
            return replace(verdict, mistake="did_not_run", diagnosis=trouble.message), False
        else:
            return verdict, verdict.status == "needs_review"
        return Verdict(verdict.exercise, "needs_review", message), bool(doubts)

    def _missing_saved_function(self, fault: Fault) -> str | None:
        """Name a saved function that was not handed in, if the model rejected its arguments."""
        names, brought = self._namespace, self._job.work.brought
        absent = (name for name in brought if not source.functions_in(names.get(name)))
        refused = (name for name in absent if fault.summary.startswith(f"TypeError: {name}()"))
        return next(refused, None)


_dump = cache(ast.dump)


def _is_tampered_with(exercise: Exercise) -> bool:
    """Say whether the notebook has changed the checker, so that it passes even nonsense."""
    return not first_failure(exercise, {exercise.name: lambda *arguments: ...}, 0)


def version_of(answer: object) -> object:
    """Return a key that is the same for two copies of one definition."""
    definition = source.definition_of(answer)
    return _dump(definition[1]) if definition else id(answer)


def state_key(values: dict[str, object]) -> str:
    """Return a key for these functions and values. Processes share a hash seed, and so the key."""
    facts = {name: repr(plain(value)) for name, value in values.items()}
    for name, value in values.items():
        for code in (function.__code__ for function in source.functions_in(value)):
            facts[name] += f" {code.co_filename}:{code.co_firstlineno}"
    return str(hash(ascii(facts)))
