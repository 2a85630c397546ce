"""What an instructor is told about a run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.attempts import File
from snake_lessons.teaching.grading.intake.owners import UNNAMED
from snake_lessons.teaching.grading.intake.platforms import ANONYMOUS
from snake_lessons.teaching.grading.results import alike, memory, returning, review, runs
from snake_lessons.teaching.grading.results.late import Lateness
from snake_lessons.teaching.grading.results.matching import Register
from snake_lessons.teaching.grading.results.scores import Record
from snake_lessons.teaching.grading.results.sheets import about_the_encoding, number_text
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
        yield Message("unmarked_answers", file=memory.FILE_NAME, count=waiting)
    if changed := sum(score.has_changed for score in [*scores, *(r.total for r in records)]):
        yield Message("changed_answers", file=memory.FILE_NAME, count=changed)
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
    yield from _by_reason(
        [(r.student, doubt) for r in records if r.total.points is None for doubt in r.doubts]
    )


def about_the_names(files: Sequence[File], register: Register | None) -> Iterator[str]:
    yield from register.roster.sheet.news if register else []
    by_encoding: dict[str, list[str]] = defaultdict(list)
    for file in files:
        if file.name_encoding != "utf-8":
            by_encoding[file.name_encoding] += file.name.split("/")
    for encoding, names in sorted(by_encoding.items()):
        yield about_the_encoding(Message("file_names"), encoding, names, "--zip-encoding")
    students = {file.student for file in files if file.fate != "ignored"}
    platforms = Counter(student.platform for student in students)
    if platforms[ANONYMOUS]:
        yield Message("anonymous_download", count=platforms[ANONYMOUS])
    if platforms[UNNAMED]:
        yield Message("unnamed_from_drive", count=platforms[UNNAMED])


def about_the_entries(entries: review.Review, out: Path) -> Iterator[str]:
    for sheet in entries.pool.gathered.sheets.values():
        yield from sheet.news
    yield from listed("sheets_merged", entries.pool.gathered.newly_merged)
    yield from listed("entries_put_back", entries.pool.put_back)
    for conflict in entries.pool.conflicts:
        yield Message("markers_conflict", conflict=conflict)
    yield from listed("still_disputed", entries.disputed)
    yield from listed("outgrown_entries", entries.outgrown)
    yield from listed("moved_to_points", entries.moved)
    renamed = [f"{before} \u2192 {now}" for before, now in entries.pool.renamed.items()]
    yield from listed("entries_followed", renamed)
    for kind, is_for_a_mistake in [("unused_entries", False), ("unused_credit", True)]:
        unused = (each for each in entries.unused if each.is_for_a_mistake == is_for_a_mistake)
        yield from listed(kind, [f"{each.student}, {each.exercise}" for each in unused])
    for workbook in [*out.glob("review*.xls*"), *out.glob("review*.ods")]:
        yield Message("workbook_not_read", name=workbook.name, file=memory.FILE_NAME)


def about_late_work(lateness: Lateness) -> Iterator[str]:
    yield from listed("late_students", lateness.penalised)
    yield from listed("late_but_excused", list(dict.fromkeys(lateness.excused)))
    yield from listed("lateness_not_known", list(dict.fromkeys(lateness.not_known)))
    yield from listed("unused_extensions", lateness.unused_extensions)


def about_the_rest(groups: Sequence[alike.Alike], not_returned: Sequence[str]) -> Iterator[str]:
    if groups:
        yield Message("answers_alike", count=len(groups), file=alike.SHEET)
    if not_returned:
        names, file = _few(not_returned), returning.FILE_NAME
        yield Message("not_in_the_feedback_zip", count=len(not_returned), names=names, file=file)


def about_the_last_run(
    last: runs.Facts, now: runs.Facts, marks: runs.Marks, records: Sequence[Record]
) -> Iterator[str]:
    totals = list(runs.changed_totals(marks, records))
    if differences := list(runs.differences(last, now)):
        differences += [] if totals else [Message("no_total_changed")]
        yield Message("run_differs", file=runs.FILE_NAME, differences=" ".join(differences))
    yield from listed("changed_totals", totals)


def about_the_upload(upload: Upload) -> Iterator[str]:
    values = {"platform": upload.platform, "column": upload.column, "filled": upload.filled}
    yield Message("upload_filled", most=number_text(upload.maximum), **values)
    if upload.platform == "Moodle":
        yield Message("second_upload_to_moodle")


def about_the_roster(upload: Upload) -> Iterator[str]:
    """The report has these lists in full."""
    yield from listed("replaced_marks", upload.replaced)
    yield from listed("left_alone", upload.left_alone)
    yield from listed("named_otherwise", upload.named_otherwise)
    yield from listed("missing_students", upload.missing)
    yield from listed("unmatched_students", list(upload.unmatched))
    yield from _by_reason(list(upload.unmatched.items()))


def _by_reason(troubles: Sequence[tuple[object, str]]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for name, reason in troubles:
        by_reason[reason].append(name)
    for reason, names in list(by_reason.items())[:MOST_NAMES]:
        yield f"  {_few(names)}: {reason}"


def _few(names: Sequence[object]) -> str:
    more = [Message("and_more", count=len(names) - MOST_NAMES)] if names[MOST_NAMES:] else []
    return "; ".join(map(str, [*names[:MOST_NAMES], *more]))


def listed(kind: str, names: Sequence[object]) -> Iterator[str]:
    if names:
        yield Message(kind, count=len(names), names=_few(names), file=memory.FILE_NAME)
