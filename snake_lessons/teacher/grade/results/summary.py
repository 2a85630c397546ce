"""Gathers what the teacher is told after a run: what to do, the result, and notes for the report.

Most sentences are a *kind* from locale/english.toml with a list of names, such as who was late.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from snake_lessons.locale import Message, kind_of
from snake_lessons.teacher.grade.intake.attempts import File, works_begun
from snake_lessons.teacher.grade.intake.layout import UNNAMED
from snake_lessons.teacher.grade.intake.platforms import ANONYMOUS, Student
from snake_lessons.teacher.grade.record import AT_THE_DESK, MISTAKE, NUMBERS, Entry
from snake_lessons.teacher.grade.record.assignment import unknown_handouts
from snake_lessons.teacher.grade.record.edits import Taken
from snake_lessons.teacher.grade.record.review_form import REVIEW_NAME
from snake_lessons.teacher.grade.results import StudentResult
from snake_lessons.teacher.grade.results.totals import Marks
from snake_lessons.teacher.grade.results.upload import FILE_NAME as UPLOAD
from snake_lessons.teacher.grade.results.upload import Upload
from snake_lessons.teacher.sheets import about_the_encoding, number_text

MOST_NAMES = 10  # in a line of the terminal. The report has them all
_FATES = ("graded", "replaced", "unreadable", "not_a_lesson", "ignored")
# These kinds of sentence ask for nothing. Any other is something to do.
_RESULTS = (
    "sheets_merged", "entries_read_again", "changed_totals",
    "late_students", "late_but_excused", "replaced_marks", "left_alone",
)  # fmt: skip
_FOR_THE_REPORT = ("repeaters", "not_counted")


@dataclass
class Summary:
    to_do: list[str] = field(default_factory=list)
    result: list[str] = field(default_factory=list)
    rest: list[str] = field(default_factory=list)  # only the report has these

    def name(self, kind: str, names: Iterable[object], **values: object) -> None:
        """Add a sentence that lists these names, unless there are none."""
        listed = _Names(dict.fromkeys(map(str, names)))
        if not listed:
            return
        sentence = Message(kind, count=len(listed), names=listed, **values)
        if kind in _RESULTS:
            self.result.append(sentence)
        elif kind in _FOR_THE_REPORT:
            self.rest.append(sentence)
        else:
            self.to_do.append(sentence)

    def name_by_reason(self, kind: str, reasons: Iterable[tuple[object, str]]) -> None:
        by_reason = defaultdict(list)
        for name, reason in reasons:
            by_reason[reason].append(name)
        for reason, names in by_reason.items():
            self.name(kind, names, reason=reason)

    def printed(self, most_names: int | None = MOST_NAMES) -> list[str]:
        short = partial(_short, most=most_names) if most_names else str
        to_do = [f"{number}. {short(line)}" for number, line in enumerate(self.to_do, 1)]
        first = [Message("to_do"), *to_do] if to_do else [Message("nothing_to_do")]
        return [*first, "", *map(short, self.result)]


class _Names(list[str]):
    def __str__(self) -> str:
        return "; ".join(self)


def _short(line: str, most: int) -> str:
    """Cut a sentence's list of names down to `most`, and say how many more there are."""
    if not isinstance(line, Message) or len(names := line.values.get("names", "")) <= most:
        return line
    few = _Names([*names[:most], Message("and_more", count=len(names) - most)])
    return Message(line.kind, **line.values | {"names": few})


def summary_of(
    marks: Marks,
    taken: Taken,
    upload: Upload | None,
    returned: Mapping[Student, list[str]],
    totals_before: Mapping[str, float | None],
) -> Summary:
    """Gather all that there is to tell about one run."""
    summary = Summary()
    _about_the_assignment(summary, marks)
    _about_missing_totals(summary, marks.records)
    _about_the_entries(summary, marks)
    summary.to_do += [*about_the_names(marks.files), *taken.news]
    if upload:
        about_the_upload(summary, upload)
    for kind, names in (marks.lateness.told | taken.told).items():
        summary.name(kind, names)
    if any(returned.values()) or any(each.platform.startswith("Canvas") for each in returned):
        summary.name("not_in_the_feedback_zip", [each for each in returned if not returned[each]])
    elif not marks.register and any(each.platform == "Moodle" for each in returned):
        summary.to_do.append(Message("feedback_needs_the_worksheet"))
    present = {str(record.student) for record in marks.records}
    summary.name("students_gone", [name for name in totals_before if name not in present])
    summary.name("changed_totals", _changed_totals(marks.records, totals_before))
    return summary


def _about_the_assignment(summary: Summary, marks: Marks) -> None:
    assignment, files, records = marks.assignment, marks.files, marks.records
    lessons = sorted({work.lesson for work in works_begun(files)})
    unknown = [(file.student, file.reason) for file in unknown_handouts(files)]
    summary.name_by_reason("not_known_here", unknown)
    if not assignment.is_settled:
        example = " --lesson ".join(assignment.lessons or lessons[-1:] or ["3"])
        found = ", ".join(lessons) or "-"
        summary.to_do.append(Message("say_which_lessons", lessons=found, example=example))
    fates = Counter(file.fate for file in files)
    counts = [Message(f"count_{fate}", count=fates[fate]) for fate in _FATES if fates[fate]]
    summary.result.append(Message("class_size", students=len(records), files=", ".join(counts)))
    if totals := [record.total.points for record in records if record.total.points is not None]:
        mean, most = number_text(round(fmean(totals), 2)), number_text(records[0].total.max_points)
        values = {"lessons": ", ".join(records[0].counted), "count": len(totals)}
        summary.result.append(Message("class_mean", mean=mean, most=most, **values))
    summary.name("repeaters", [file.student for file in files if file.fate == "replaced"])
    summary.name("not_counted", [each for each in lessons if each not in records[0].counted])
    if assignment.course:
        summary.rest.append(Message("settings_used", path=assignment.course))
    values = {"seed": assignment.seed, "protection": assignment.protection}
    summary.rest.append(Message("seed_and_protection", **values))


def about_the_upload(summary: Summary, upload: Upload, name: str = UPLOAD) -> None:
    values = {"platform": upload.platform, "column": upload.column, "filled": upload.filled}
    summary.result.append(
        Message("upload_filled", name=name, most=number_text(upload.maximum), **values)
    )
    summary.name_by_reason("unmatched_students", upload.unmatched.items())
    for kind, names in upload.told.items():
        summary.name(kind, names)
    if upload.platform == "Moodle":
        summary.result.append(Message("second_upload_to_moodle"))


def _changed_totals(
    records: Sequence[StudentResult], before: Mapping[str, float | None]
) -> Iterator[str]:
    for record in records:
        if str(record.student) in before:
            pair = before[str(record.student)], record.total.points
            old, new = ("-" if points is None else number_text(points) for points in pair)
            if old != new:
                yield f"{record.student.shown}: {old} \u2192 {new}"


def _about_missing_totals(summary: Summary, records: Sequence[StudentResult]) -> None:
    no_total = [record for record in records if record.total.points is None]
    waiting = [score for record in no_total for score in record.waiting]
    summary.name("unmarked_answers", [score.row.student for score in waiting if score.is_written])
    summary.name("unchecked_answers", [score.row for score in waiting if not score.is_written])
    reasons = [(record.student, doubt) for record in no_total for doubt in record.doubts]
    reasons += [(r.student, r.total.message) for r in no_total if not (r.doubts or r.waiting)]
    # A conflict has a line of its own.
    reasons = [(student, why) for student, why in reasons if kind_of(why) != "markers_differ"]
    summary.name_by_reason("without_a_total", reasons)
    summed = [r for r in records if r.total.checked is not None and r.total.entered is None]
    summary.name_by_reason(
        "lesson_counts_0", [(r.student, r.total.message) for r in summed if r.total.message]
    )


def _about_the_entries(summary: Summary, marks: Marks) -> None:
    scores = [score for record in marks.records for score in [*record.scores, record.total]]
    rows = [(score.row, score.typed, score.max_points) for score in scores]
    rows += [(each.row, each.typed, each.example.max_points) for each in marks.mistakes]
    for row, typed, _ in rows:
        for column in (column for column in NUMBERS if len(typed.values(column)) > 1):
            said = (f"{each.value} ({author_of(each)})" for each in typed.entries[column])
            conflict = Message("markers_conflict", row=f"{row}, {column}", said=", ".join(said))
            summary.to_do.append(conflict)
    outgrown = [row for row, typed, most in rows if typed.is_out_of_another(most)]
    too_high = [each.row.student for each in scores if (each.entered or 0) > each.max_points]
    credit = [row for row in marks.unused if row.student.startswith(MISTAKE)]
    summary.name("changed_answers", [score.row for score in scores if score.for_other_work])
    summary.name("outgrown_entries", outgrown)
    summary.name("above_the_maximum", too_high)
    summary.name("unused_entries", [row for row in marks.unused if row not in credit])
    summary.name("unused_credit", credit)


def author_of(entry: Entry) -> str:
    is_at_the_desk = entry.key.startswith(AT_THE_DESK)
    return entry.marker or (Message("you_at_the_desk") if is_at_the_desk else REVIEW_NAME)


def about_the_names(files: Sequence[File]) -> Iterator[str]:
    """Yield warnings about file names whose encoding was guessed, or that name nobody."""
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
