"""Works out every mark from the record alone, and what the class has found hard."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Message, Phrase, in_english, sentences
from snake_lessons.locale.kinds import BROAD_KINDS, plain_title
from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.record import APART, NUMBERS, Row, Typed, group_name, in_force
from snake_lessons.teacher.grade.record.assignment import Assignment
from snake_lessons.teacher.grade.record.database import Database, Graded, files_in
from snake_lessons.teacher.grade.results import Record, Score, records_of
from snake_lessons.teacher.grade.results.late import Lateness
from snake_lessons.teacher.grade.results.register import Register
from snake_lessons.teacher.grade.results.roster import roster_from
from snake_lessons.teacher.grade.running.answers import ABOUT_A_HIDDEN_CASE

KEEPING_UP = 0.7  # of the points that have been marked
SHORT_RESULTS = 60  # characters of both, with which they fit in a title


@dataclass
class Difficulty:
    """How the class has done in one exercise."""

    exercise: str
    lesson: str
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def share_passed(self) -> float:
        return self.outcomes["passed"] / self.outcomes.total()


def hardest_first(records: Sequence[Record]) -> list[Difficulty]:
    found: dict[str, Difficulty] = {}
    for score in (score for record in records for score in record.scores if score.verdict):
        difficulty = found.setdefault(score.exercise, Difficulty(score.exercise, score.lesson))
        difficulty.outcomes[score.outcome] += 1
    return sorted(found.values(), key=lambda each: (each.share_passed, each.lesson))


def group_of(verdict: Verdict) -> tuple[str, str] | None:
    """The title of a failure's group, and the facts that its members must share.

    Failing the same case is too little, since many mistakes do.
    """
    if verdict.status != "failed" and (not verdict.mistake or verdict.status == "needs_review"):
        return None
    if verdict.mistake and verdict.mistake not in BROAD_KINDS:
        kind = f"about_{verdict.mistake}"
        title = Message(kind) if kind in sentences() else Phrase(plain_title(verdict.mistake))
        return title, verdict.mistake
    if fault := verdict.fault:
        kind, error = "group_endless" if fault.endless else "group_error", fault.summary[:120]
        facts = repr((verdict.exercise, kind if fault.endless else in_english(fault.summary)[:120]))
        return Message(kind, error=error, name=verdict.exercise), facts
    boards = [panel.grid for panel in verdict.panels]
    told = verdict.kind or in_english(verdict.message)
    facts = repr((verdict.exercise, verdict.call, verdict.got, boards, told))
    if verdict.kind in (*ABOUT_A_HIDDEN_CASE, "fails_an_example"):
        title = Message("group_hidden", name=verdict.exercise, case=verdict.case)
        return title, facts + in_english(verdict.case)
    if verdict.got != verdict.expected and len(f"{verdict.got}{verdict.expected}") < SHORT_RESULTS:
        values = {"call": verdict.call[:80], "got": verdict.got, "expected": verdict.expected}
        return Message("group_value", **values), facts
    kind = "group_result" if verdict.case else "group_not_callable"
    return Message(kind, name=verdict.exercise), facts


@dataclass
class SameMistake:
    """The answers to one exercise that share a mistake, and so can be given one mark."""

    row: Row
    title: str
    scores: list[Score] = field(default_factory=list)
    signs: list[str] = field(default_factory=list)  # by which a later run will know it
    typed: Typed = field(default_factory=Typed)

    @property
    def members(self) -> list[Score]:
        """The answers that share its mark, since nobody has taken them out of the group."""
        return [each for each in self.scores if self.row.student not in each.typed.values(APART)]

    @property
    def example(self) -> Score:
        """The shortest answer, which is the easiest to show."""
        return min(self.scores, key=lambda score: (not score.answer, len(score.answer)))


def same_mistakes(records: Sequence[Record], names: Mapping[str, str]) -> list[SameMistake]:
    """Group the failures, by exercise and then by size. `names` are earlier runs', by sign.

    Under another seed an answer may fail another case. So it keeps its name, and passes it on to
    the new answers that fail as it does.
    """
    failures = [
        (score, group, digest(score.exercise, score.hand_in), digest(score.exercise, group[1]))
        for record in records
        for score in record.scores
        if (group := score.verdict and group_of(score.verdict))
    ]
    earlier = {
        answer: names.get(answer) or _name_in_a_release(s, names) for s, _, answer, _ in failures
    }
    known = {facts: earlier[answer] for _, _, answer, facts in failures if earlier[answer]}
    known |= names
    found: dict[Row, SameMistake] = {}
    for score, (title, about), answer, facts in failures:
        name = earlier[answer] or known.get(facts) or group_name(about)
        row = Row(name, score.row.exercise)
        mistake = found.setdefault(row, SameMistake(row, title))
        mistake.scores.append(score)
        mistake.signs += [answer, facts]
    return sorted(
        found.values(), key=lambda m: (m.example.lesson, m.example.exercise, -len(m.scores))
    )


def _name_in_a_release(score: Score, names: Mapping[str, str]) -> str | None:
    """The name of the group that an answer was in before marks.db, whatever its kind is now."""
    assert score.verdict
    who, by_result = digest(*score.row[:2]), group_of(replace(score.verdict, mistake=""))
    unnamed = by_result and names.get(digest(score.exercise, group_name(by_result[1])))
    as_its_example = score.answer and names.get(digest(score.exercise, score.answer.split()))
    return names.get(digest(who, score.version)) or as_its_example or unnamed or None


def commonest_first(mistakes: Sequence[SameMistake]) -> list[SameMistake]:
    """The mistakes to teach from, without the answers that the instructor has passed."""
    left = [replace(m, scores=[s for s in m.scores if s.outcome != "passed"]) for m in mistakes]
    # A helper's mistake has its own group, so those that it hides are nothing new to teach.
    hidden = Message("about_wrong_helper")
    return sorted(
        (mistake for mistake in left if mistake.scores),
        key=lambda each: (each.title == hidden, -len(each.scores), each.title),
    )


class Straggler(NamedTuple):
    share: float
    record: Record
    stuck_at: Score | None


def weakest_first(records: Sequence[Record]) -> list[Straggler]:
    """The students who are not keeping up. With no total yet, what has been marked counts."""
    found = []
    for record in records:
        points, most, scores = record.total.points, record.total.max_points, record.counted_scores
        if points is None:
            points = sum(score.points or 0 for score in scores)
            most -= sum(score.max_points for score in record.waiting)
        if points < KEEPING_UP * most:
            unsolved = (each for each in scores if each.outcome not in ("passed", "needs_review"))
            found.append(Straggler(points / most, record, next(unsolved, None)))
    return sorted(found, key=lambda each: each.share)


class Marks(NamedTuple):
    """All that is known of one assignment, worked out."""

    assignment: Assignment
    files: list[File]
    records: list[Record]
    mistakes: list[SameMistake]
    unused: dict[Row, Typed]  # entries that fit nothing in these files
    register: Register | None
    lateness: Lateness


def marks_in(database: Database, work: Graded | None = None) -> Marks:
    """Work out every mark. `work` saves reading the record's files again."""
    assignment = Assignment(**database.read("assignment"))
    files, marked = work or files_in(database)
    records = records_of(files, marked, assignment.points, assignment.lessons)
    register = Register(roster_from(*assignment.roster)) if assignment.roster else None
    lateness = Lateness(assignment, records, register)
    # Each row takes its own entries out of these, which leaves those that are of no use.
    typed = in_force(database.entries())
    for score in (score for record in records for score in [*record.scores, record.total]):
        score.typed = typed.pop(score.row, Typed())
    mistakes = same_mistakes(records, database.read("mistakes"))
    for mistake in mistakes:
        mistake.typed = typed.pop(mistake.row, Typed())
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


def _doubts(record: Record, unused: Mapping[Row, Typed]) -> list[str]:
    """What was typed for this student, and leaves their total open."""
    total = record.total
    doubts = [
        Message("markers_differ", name=each.exercise)
        for each in [*record.counted_scores, total]
        if each.is_disputed
    ]
    if total.is_outgrown:  # it may have meant that many points, or that share
        doubts.append(Message("total_of_another_maximum"))
    for row, typed in unused.items():
        shares_a_lesson = {*row.lessons.split(" + ")} & {*record.counted}
        if row.student == total.row.student and shares_a_lesson and any(map(typed.text, NUMBERS)):
            doubts.append(Message("total_for_other_lessons", before=row.lessons, now=total.lesson))
    return list(doubts)
