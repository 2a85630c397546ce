"""What a class found hard, and which mistakes it made."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from snake_lessons.checking.verdict import Verdict
from snake_lessons.teaching.grading.results.scores import Record

# Where a kind's own name, with spaces, would not be clear.
TITLES = {
    "swapped": "x and y, or width and height, swapped",
    "shared_rows": "Rows that are one list",
    "not_in_place": "Builds a new list, instead of changing the one given",
    "returns_nothing": "Prints, or returns nothing",
    "renumbered_scenery": "Walls or food are renumbered",
    "wrong_length": "Tail kept, or dropped on eating",
    "changes_then_crashes": "Changes the board, then crashes",
    "decimal_division": "`/` for `//`",
    "two_copies": "Still two copies, not a merge",
    "did_not_run": "A cell that did not run, mostly from a syntax error",
    "typed_as_text": "Answer typed in a Markdown cell",
    "borrowed_answer": "Uses the kit's own answer",
    "had_to_be_stopped": "Ended Python, or passed a limit",
}


@dataclass
class Difficulty:
    exercise: str
    lesson: str
    statuses: Counter[str] = field(default_factory=Counter)

    @property
    def share_passed(self) -> float:
        return self.statuses["passed"] / self.statuses.total()


@dataclass
class CommonMistake:
    title: str
    example: str
    by_exercise: dict[str, list[Record]] = field(default_factory=lambda: defaultdict(list))

    @property
    def students(self) -> int:
        return len({record.student for each in self.by_exercise.values() for record in each})


def hardest_first(records: Sequence[Record]) -> list[Difficulty]:
    found: dict[str, Difficulty] = {}
    for score in (score for record in records for score in record.scores if score.verdict):
        difficulty = found.setdefault(score.exercise, Difficulty(score.exercise, score.lesson))
        difficulty.statuses[score.automatic_status] += 1
    return sorted(found.values(), key=lambda each: (each.share_passed, each.lesson))


def _title(verdict: Verdict) -> str:
    """A failure with no named mistake is grouped with those that failed in the same way."""
    if verdict.mistake:
        return TITLES.get(verdict.mistake) or verdict.mistake.replace("_", " ").capitalize()
    if verdict.fault:
        return "Never finishes" if verdict.fault.endless else f"Stops with {verdict.fault.error}"
    if verdict.case:
        return f"`{verdict.exercise}` is wrong in the case: {verdict.case}"
    return "Cannot be called as the exercise asks"


def commonest_first(records: Sequence[Record]) -> list[CommonMistake]:
    found: dict[str, CommonMistake] = {}
    for record in records:
        for verdict in (score.verdict for score in record.scores if score.verdict):
            if verdict.status == "failed" or (verdict.mistake and verdict.status != "needs_review"):
                title = _title(verdict)
                told = verdict.diagnosis or (verdict.fault and verdict.fault.advice)
                mistake = found.setdefault(title, CommonMistake(title, told or verdict.message))
                mistake.by_exercise[verdict.exercise].append(record)
    return sorted(found.values(), key=lambda each: (-each.students, each.title))
