"""What an instructor is told: how a run went, what the class found hard, and its mistakes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from snake_lessons.checking.verdict import Verdict
from snake_lessons.locale import Message, sentences
from snake_lessons.teaching.grading.intake.batch import File
from snake_lessons.teaching.grading.results import review
from snake_lessons.teaching.grading.results.scores import Record
from snake_lessons.teaching.grading.results.sheets import number_text
from snake_lessons.teaching.grading.results.upload import Upload

MOST_NAMES = 10
_FATES = ("graded", "replaced", "unreadable", "not_a_lesson", "ignored")


def about_the_class(
    records: Sequence[Record], files: Sequence[File], counted: Sequence[str]
) -> Iterator[str]:
    fates = Counter(file.fate for file in files)
    counts = [Message(f"count_{fate}", count=fates[fate]) for fate in _FATES if fates[fate]]
    yield Message("class_size", students=len(records), files=", ".join(counts))
    if totals := [record.total.points for record in records if record.total.points is not None]:
        mean = number_text(round(sum(totals) / len(totals), 2))
        most = number_text(records[0].total.max_points)
        yield Message("class_mean", mean=mean, most=most, lessons=", ".join(counted))
    scores = [score for record in records for score in record.scores]
    if extra := sorted({score.lesson for score in scores} - set(counted)):
        yield Message("not_counted", lessons=", ".join(extra))
    unchecked = [f"{r.student}, {s.exercise}" for r in records for s in r.scores if s.is_unchecked]
    yield from listed("unchecked_answers", unchecked)
    written = [score for each in records for score in each.counted_scores if score.is_written]
    if waiting := sum(score.points is None for score in written):
        yield Message("unmarked_answers", file=review.FILE_NAME, count=waiting)
    if changed := sum(score.has_changed for score in [*scores, *(r.total for r in records)]):
        yield Message("changed_answers", file=review.FILE_NAME, count=changed)
    repeaters = {str(file.student) for file in files if file.fate == "replaced"}
    yield from listed("repeaters", sorted(repeaters))
    if repeaters:
        yield Message("repeaters_advice")
    high = [
        r for r in records if any((s.entered or 0) > s.max_points for s in [*r.scores, r.total])
    ]
    yield from listed("above_the_maximum", [r.student for r in high])
    no_total = [record.student for record in records if record.total.points is None]
    yield from listed("without_a_total", no_total)


def about_the_upload(upload: Upload) -> str:
    return Message(
        "upload_filled",
        platform=upload.platform,
        column=upload.column,
        most=number_text(upload.maximum),
        filled=upload.filled,
    )


def listed(kind: str, names: Sequence[object]) -> Iterator[str]:
    if len(shown := list(map(str, names[:MOST_NAMES]))) < len(names):
        shown.append(Message("more_in_the_report"))
    if shown:
        yield Message(kind, count=len(names), names="; ".join(shown), file=review.FILE_NAME)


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
        own_name = verdict.mistake.replace("_", " ").capitalize()  # where that is clear enough
        return sentences().get(f"about_{verdict.mistake}", own_name)
    if verdict.fault:
        kind = "group_endless" if verdict.fault.endless else "group_error"
        return Message(kind, error=verdict.fault.error)
    if verdict.case:
        return Message("group_case", name=verdict.exercise, case=verdict.case)
    return Message("group_not_callable")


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
