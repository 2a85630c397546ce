"""What to teach again, and to whom. The instructor's own points count here as everywhere."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from snake_lessons.checking.verdict import Verdict
from snake_lessons.locale import Message, Phrase, in_english, sentences
from snake_lessons.mistakes.kinds import BROAD_KINDS, plain_title
from snake_lessons.teaching.grading.results.scores import Record, Score

KEEPING_UP = 0.7  # of the points that have been marked


@dataclass
class Difficulty:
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


@dataclass
class CommonMistake:
    title: str
    example: Score  # the shortest, which is the easiest to show
    by_exercise: dict[str, list[Record]] = field(default_factory=lambda: defaultdict(list))

    @property
    def students(self) -> int:
        return len({record.student for each in self.by_exercise.values() for record in each})


def group_of(verdict: Verdict) -> tuple[str, str] | None:
    """A title, and the facts that must agree. Many mistakes fail one case: that is too little."""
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
    facts = repr(
        (
            verdict.exercise,
            verdict.call,
            verdict.got,
            boards,
            verdict.kind or in_english(verdict.message),
        )
    )
    if verdict.kind in ("fails_a_hidden_case", "fails_an_example"):
        title = Message("group_hidden", name=verdict.exercise, case=verdict.case)
        return title, facts + in_english(verdict.case)
    if verdict.got != verdict.expected and len(f"{verdict.got}{verdict.expected}") < 60:
        values = {"call": verdict.call[:80], "got": verdict.got, "expected": verdict.expected}
        return Message("group_value", **values), facts
    kind = "group_result" if verdict.case else "group_not_callable"
    return Message(kind, name=verdict.exercise), facts


def _shorter(one: Score, other: Score) -> Score:
    return min(one, other, key=lambda score: (not score.answer, len(score.answer)))


@dataclass
class SameMistake:
    """In one exercise, so that one number of points can be given for it."""

    title: str
    facts: str
    example: Score
    scores: list[Score] = field(default_factory=list)


def same_mistakes(records: Sequence[Record]) -> list[SameMistake]:
    """By exercise, and then the commonest first."""
    found: dict[Hashable, SameMistake] = {}
    for score in (score for record in records for score in record.scores):
        if group := score.verdict and group_of(score.verdict):
            mistake = found.setdefault((score.exercise, group[1]), SameMistake(*group, score))
            mistake.scores.append(score)
            mistake.example = _shorter(mistake.example, score)
    return sorted(
        found.values(), key=lambda m: (m.example.lesson, m.example.exercise, -len(m.scores))
    )


def commonest_first(records: Sequence[Record]) -> list[CommonMistake]:
    found: dict[Hashable, CommonMistake] = {}
    for record in records:
        for score in record.scores:
            if score.outcome != "passed" and (group := score.verdict and group_of(score.verdict)):
                mistake = found.setdefault(group, CommonMistake(group[0], score))
                mistake.by_exercise[score.exercise].append(record)
                mistake.example = _shorter(mistake.example, score)
    # A helper's mistake has its own group, so those that it hides are nothing new to teach.
    hidden = Message("about_wrong_helper")
    return sorted(
        found.values(), key=lambda each: (each.title == hidden, -each.students, each.title)
    )


class Straggler(NamedTuple):
    share: float
    record: Record
    stuck_at: Score | None


def weakest_first(records: Sequence[Record]) -> list[Straggler]:
    """A written answer that waits for its mark is not held against anybody."""
    found = []
    for record in records:
        total, scores = record.total, record.counted_scores
        waiting = sum(score.max_points for score in scores if score.points is None)
        most = total.max_points - (waiting if total.entered is None else 0)
        is_readable = all(file.fate != "unreadable" for file in record.files)
        if total.points is None and not scores and is_readable:  # still on other lessons
            found.append(Straggler(0, record, None))
        elif total.points is not None and total.points < KEEPING_UP * most:
            unsolved = (
                score for score in scores if score.outcome not in ("passed", "needs_review")
            )
            found.append(Straggler(total.points / most, record, next(unsolved, None)))
    return sorted(found, key=lambda each: each.share)
