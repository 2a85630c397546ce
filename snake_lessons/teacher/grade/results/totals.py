"""Works out every mark from the record (start at `marks_in`), and what the class found hard.

Answers that fail in the same way form a *group*, to which a teacher can give one mark. A *sign* is
a checksum, of an answer or of how it failed, by which a later run gives a group the same name.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Message, Phrase, in_english, sentences
from snake_lessons.locale.kinds import BROAD_KINDS, plain_title
from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.record import APART, NUMBERS, Row, RowEntries, group_name, in_force
from snake_lessons.teacher.grade.record.assignment import Assignment
from snake_lessons.teacher.grade.record.database import Database, Graded, files_in
from snake_lessons.teacher.grade.results import Score, StudentResult, records_of
from snake_lessons.teacher.grade.results.late import Lateness
from snake_lessons.teacher.grade.results.register import Register
from snake_lessons.teacher.grade.results.roster import roster_from
from snake_lessons.teacher.grade.running.answers import ABOUT_A_HIDDEN_CASE

KEEPING_UP = 0.7  # a student with less than this share of the marked points is falling behind
# Characters that a group's title may quote: of both results together, of an error, and of a call.
SHORT_RESULTS, LONGEST_ERROR, LONGEST_CALL = 60, 120, 80


@dataclass
class Difficulty:
    """How the class has done in one exercise."""

    exercise: str
    lesson: str
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def share_passed(self) -> float:
        return self.outcomes["passed"] / self.outcomes.total()


def hardest_first(records: Sequence[StudentResult]) -> list[Difficulty]:
    by_exercise: dict[str, Difficulty] = {}
    for score in (score for record in records for score in record.scores if score.verdict):
        difficulty = by_exercise.setdefault(
            score.exercise, Difficulty(score.exercise, score.lesson)
        )
        difficulty.outcomes[score.outcome] += 1
    return sorted(by_exercise.values(), key=lambda each: (each.share_passed, each.lesson))


def group_of(verdict: Verdict) -> tuple[str, str] | None:
    """Return the title of a failure's group and the facts that its members share, or None.

    Answers are grouped by their diagnosed mistake, else by their error, else by their wrong result.
    Failing the same case is not enough, since many different mistakes do.
    """
    # An answer that was not attempted may still have a mistake, such as a misspelt name.
    has_a_mistake = verdict.mistake and verdict.status != "needs_review"
    if not (verdict.status == "failed" or has_a_mistake):
        return None
    if verdict.mistake and verdict.mistake not in BROAD_KINDS:
        kind = f"about_{verdict.mistake}"
        title = Message(kind) if kind in sentences() else Phrase(plain_title(verdict.mistake))
        return title, verdict.mistake
    if fault := verdict.fault:
        kind = "group_endless" if fault.endless else "group_error"
        shared = kind if fault.endless else in_english(fault.summary)[:LONGEST_ERROR]
        title = Message(kind, error=fault.summary[:LONGEST_ERROR], name=verdict.exercise)
        return title, repr((verdict.exercise, shared))
    boards = [panel.grid for panel in verdict.panels]
    problem = verdict.kind or in_english(verdict.message)
    facts = repr((verdict.exercise, verdict.call, verdict.got, boards, problem))
    if verdict.kind in (*ABOUT_A_HIDDEN_CASE, "fails_an_example"):
        title = Message("group_hidden", name=verdict.exercise, case=verdict.case)
        return title, facts + in_english(verdict.case)
    if verdict.got != verdict.expected and len(f"{verdict.got}{verdict.expected}") < SHORT_RESULTS:
        call = verdict.call[:LONGEST_CALL]
        return Message("group_value", call=call, got=verdict.got, expected=verdict.expected), facts
    kind = "group_result" if verdict.case else "group_not_callable"
    return Message(kind, name=verdict.exercise), facts


@dataclass
class SameMistake:
    """The answers to one exercise that share a mistake, and so can be given one mark."""

    row: Row  # which has the group's name in place of a student's
    title: str
    scores: list[Score] = field(default_factory=list)
    signs: list[str] = field(default_factory=list)  # by which a later run will know it
    typed: RowEntries = field(default_factory=RowEntries)

    @property
    def members(self) -> list[Score]:
        """The answers that share its mark, since nobody has taken them out of the group."""
        return [each for each in self.scores if self.row.student not in each.typed.values(APART)]

    @property
    def example(self) -> Score:
        """The shortest answer, which is the easiest to show."""
        return min(self.scores, key=lambda score: (not score.answer, len(score.answer)))


class _Failure(NamedTuple):
    score: Score
    title: str
    facts: str
    answer_sign: str
    facts_sign: str


def same_mistakes(records: Sequence[StudentResult], names: Mapping[str, str]) -> list[SameMistake]:
    """Group the failures, by exercise and then by size. `names` are earlier groups', by sign.

    Under another seed Ann's answer may fail another case. It keeps its `earlier` group's name, so
    that its mark stays. If Bo's new answer fails as hers now does, that name is `passed_on` to his.
    """
    failures = []
    for score in (score for record in records for score in record.scores):
        if score.verdict and (group := group_of(score.verdict)):
            title, facts = group
            answer_sign = digest(score.exercise, score.hand_in)
            facts_sign = digest(score.exercise, facts)
            failures.append(_Failure(score, title, facts, answer_sign, facts_sign))
    earlier = {
        failure.answer_sign: names.get(failure.answer_sign) or _old_name(failure.score, names)
        for failure in failures
    }
    passed_on = {f.facts_sign: earlier[f.answer_sign] for f in failures if earlier[f.answer_sign]}
    known = {**passed_on, **names}
    groups: dict[Row, SameMistake] = {}
    for failure in failures:
        name = earlier[failure.answer_sign] or known.get(failure.facts_sign)
        row = Row(name or group_name(failure.facts), failure.score.row.exercise)
        mistake = groups.setdefault(row, SameMistake(row, failure.title))
        mistake.scores.append(failure.score)
        mistake.signs += [failure.answer_sign, failure.facts_sign]
    return sorted(
        groups.values(), key=lambda m: (m.example.lesson, m.example.exercise, -len(m.scores))
    )


def _old_name(score: Score, names: Mapping[str, str]) -> str | None:
    """Find an answer's group from before marks.db, by the signs that record/upgrade.py made."""
    assert score.verdict
    signs = [digest(digest(score.row.student, score.row.exercise), score.version)]
    if score.answer:  # it may have been its group's example
        signs.append(digest(score.exercise, score.answer.split()))
    if undiagnosed := group_of(replace(score.verdict, mistake="")):
        _, facts = undiagnosed
        signs.append(digest(score.exercise, group_name(facts)))
    return next((names[sign] for sign in signs if names.get(sign)), None)


def commonest_first(mistakes: Sequence[SameMistake]) -> list[SameMistake]:
    """The mistakes to teach from, without the answers that the instructor has passed."""
    left = [replace(m, scores=[s for s in m.scores if s.outcome != "passed"]) for m in mistakes]
    # Answers that fail only through a helper go last, since the helper has a group of its own.
    wrong_helper = Message("about_wrong_helper")
    return sorted(
        (mistake for mistake in left if mistake.scores),
        key=lambda each: (each.title == wrong_helper, -len(each.scores), each.title),
    )


class Straggler(NamedTuple):
    share: float
    record: StudentResult
    stuck_at: Score | None


def weakest_first(records: Sequence[StudentResult]) -> list[Straggler]:
    """The students who are not keeping up. With no total yet, what has been marked counts."""
    stragglers = []
    for record in records:
        points, most, scores = record.total.points, record.total.max_points, record.counted_scores
        if points is None:
            points = sum(score.points or 0 for score in scores)
            most -= sum(score.max_points for score in record.waiting)
        if points < KEEPING_UP * most:
            unsolved = (each for each in scores if each.outcome not in ("passed", "needs_review"))
            stragglers.append(Straggler(points / most, record, next(unsolved, None)))
    return sorted(stragglers, key=lambda each: each.share)


class Marks(NamedTuple):
    """All that is known of one assignment, worked out."""

    assignment: Assignment
    files: list[File]
    records: list[StudentResult]
    mistakes: list[SameMistake]
    unused: dict[Row, RowEntries]  # entries that fit nothing in these files
    register: Register | None
    lateness: Lateness


def marks_in(database: Database, work: Graded | None = None) -> Marks:
    """Work out every mark. `work` saves reading the record's files again."""
    assignment = Assignment(**database.read("assignment"))
    files, marked = work or files_in(database)
    records = records_of(files, marked, assignment.points, assignment.lessons)
    register = Register(roster_from(*assignment.roster)) if assignment.roster else None
    lateness = Lateness(assignment, records, register)
    # Each answer, total and group takes its entries out of `typed`. What is left is unused.
    typed = in_force(database.entries())
    for score in (score for record in records for score in [*record.scores, record.total]):
        score.typed = typed.pop(score.row, RowEntries())
    mistakes = same_mistakes(records, database.read("mistakes"))
    for mistake in mistakes:
        mistake.typed = typed.pop(mistake.row, RowEntries())
        for score in mistake.members:
            score.credit = mistake.typed
    unused = {row: each for row, each in typed.items() if each.cells}
    for record in records:
        lateness.apply_to(record)
        record.doubts += _doubts(record, unused)
        if not assignment.is_settled:
            record.total.flags.append(Message("lessons_not_named"))
        record.add_up()
    return Marks(assignment, files, records, mistakes, unused, register, lateness)


def _doubts(record: StudentResult, unused: Mapping[Row, RowEntries]) -> list[str]:
    """List the reasons, in what was typed for this student, why they can have no total yet."""
    total = record.total
    doubts: list[str] = [
        Message("markers_differ", name=each.exercise)
        for each in [*record.counted_scores, total]
        if each.is_disputed
    ]
    if total.is_outgrown:  # a typed 8 of 10 may now mean 8 of 20, or 16
        doubts.append(Message("total_of_another_maximum"))
    for row, typed in unused.items():
        shares_a_lesson = {*row.lessons.split(" + ")} & {*record.counted}
        if row.student == total.row.student and shares_a_lesson and any(map(typed.text, NUMBERS)):
            doubts.append(Message("total_for_other_lessons", before=row.lessons, now=total.lesson))
    return doubts
