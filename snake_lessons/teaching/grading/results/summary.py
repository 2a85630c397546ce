"""The few lines that tell an instructor how a run went."""

from collections import Counter
from collections.abc import Iterator, Sequence

from snake_lessons.teaching.grading.intake.batch import File
from snake_lessons.teaching.grading.results import review
from snake_lessons.teaching.grading.results.scores import Record
from snake_lessons.teaching.grading.results.sheets import number_text
from snake_lessons.teaching.grading.results.upload import Upload

MOST_NAMES = 10
_FATES = {
    "graded": "graded",
    "replaced": "earlier attempts",
    "unreadable": "unreadable",
    "not_a_lesson": "not a lesson",
    "ignored": "backups and other files",
}


def about_the_class(
    records: Sequence[Record], files: Sequence[File], counted: Sequence[str]
) -> Iterator[str]:
    fates = Counter(file.fate for file in files)
    counts = ", ".join(f"{fates[fate]} {words}" for fate, words in _FATES.items() if fates[fate])
    yield f"Students: {len(records)}. Files: {counts}."
    if totals := [record.total.points for record in records if record.total.points is not None]:
        mean, most = round(sum(totals) / len(totals), 2), records[0].total.max_points
        yield f"The mean is {number_text(mean)} of {number_text(most)}, for {', '.join(counted)}."
    scores = [score for record in records for score in record.scores]
    if extra := sorted({score.lesson for score in scores} - set(counted)):
        yield (
            f"Graded but not counted, as fewer students did them: {', '.join(extra)}. "
            "To choose for yourself, use --lesson."
        )
    unchecked = [f"{r.student}, {s.exercise}" for r in records for s in r.scores if s.is_unchecked]
    yield from listed(f"Could not be checked, so enter the points in {review.FILE_NAME}", unchecked)
    written = [score for each in records for score in each.counted_scores if score.is_written]
    if waiting := sum(score.points is None for score in written):
        yield f"Written answers that count 0 until you mark them in {review.FILE_NAME}: {waiting}."
    if changed := sum(score.has_changed for score in [*scores, *(r.total for r in records)]):
        yield f"Answers that have changed since you marked them in {review.FILE_NAME}: {changed}."
    repeaters = {str(file.student) for file in files if file.fate == "replaced"}
    yield from listed("Several attempts, of which the latest counts", sorted(repeaters))
    if repeaters:
        yield "If one of those is really a folder of several people, give it as a path of its own."
    if high := [
        r for r in records if any((s.entered or 0) > s.max_points for s in [*r.scores, r.total])
    ]:
        yield from listed(
            "Points that you entered are ABOVE the maximum", [str(r.student) for r in high]
        )
    yield from listed(
        "No total, which is not a zero", [str(r.student) for r in records if r.total.points is None]
    )


def about_the_upload(upload: Upload) -> str:
    return (
        f'upload.csv is for {upload.platform}. Marks filled in under "{upload.column}", '
        f"out of {number_text(upload.maximum)}: {upload.filled}."
    )


def listed(title: str, names: Sequence[str]) -> Iterator[str]:
    if names:
        more = "; and more in report.html" if len(names) > MOST_NAMES else ""
        yield f"{title} ({len(names)}): {'; '.join(names[:MOST_NAMES])}{more}."
