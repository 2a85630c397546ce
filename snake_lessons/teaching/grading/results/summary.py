"""What an instructor is told about a run: what to do, then the result, and then the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from snake_lessons.locale import Message, kind_of
from snake_lessons.teaching.grading.intake.attempts import File, works_begun
from snake_lessons.teaching.grading.intake.owners import UNNAMED
from snake_lessons.teaching.grading.intake.platforms import ANONYMOUS, Student
from snake_lessons.teaching.grading.record.assignment import unknown_handouts
from snake_lessons.teaching.grading.record.entries import MISTAKE, NUMBERS
from snake_lessons.teaching.grading.record.markers import Taken
from snake_lessons.teaching.grading.results.totals import Marks
from snake_lessons.teaching.grading.results.upload import Upload
from snake_lessons.teaching.grading.sheets import about_the_encoding, number_text

MOST_NAMES = 10  # in a line of the terminal. The report has them all
_FATES = ("graded", "replaced", "unreadable", "not_a_lesson", "ignored")
# These kinds of sentence ask for nothing. Any other is something to do.
_RESULTS = (
    *("sheets_merged", "entries_read_again", "changed_totals"),
    *("late_students", "late_but_excused", "replaced_marks", "left_alone"),
)
_FOR_THE_REPORT = ("repeaters", "not_counted")


@dataclass
class Summary:
    to_do: list[str] = field(default_factory=list)
    result: list[str] = field(default_factory=list)
    rest: list[str] = field(default_factory=list)  # only the report has these

    def name(self, kind: str, names: Iterable[object], **values: object) -> None:
        """Adds the sentence, if there is anybody to name in it."""
        if listed := list(dict.fromkeys(map(str, names))):
            part = (
                self.result
                if kind in _RESULTS
                else self.rest
                if kind in _FOR_THE_REPORT
                else self.to_do
            )
            part.append(Message(kind, count=len(listed), names=_Names(listed), **values))

    def name_by_reason(self, kind: str, reasons: Iterable[tuple[object, str]]) -> None:
        by_reason = defaultdict(list)
        for name, reason in reasons:
            by_reason[reason].append(name)
        for reason, names in by_reason.items():
            self.name(kind, names, reason=reason)

    def printed(self) -> list[str]:
        to_do = [f"{number}. {_short(line)}" for number, line in enumerate(self.to_do, 1)]
        first = [Message("to_do"), *to_do] if to_do else [Message("nothing_to_do")]
        return [*first, "", *map(_short, self.result)]


class _Names(list[str]):
    def __str__(self) -> str:
        return "; ".join(self)


def _short(line: str) -> str:
    if not isinstance(line, Message) or len(names := line.values.get("names", "")) <= MOST_NAMES:
        return line
    few = _Names([*names[:MOST_NAMES], Message("and_more", count=len(names) - MOST_NAMES)])
    return Message(line.kind, **line.values | {"names": few})


def summary_of(
    marks: Marks,
    taken: Taken,
    upload: Upload | None,
    returned: Mapping[Student, list[str]],
    totals_before: Mapping[str, float | None],
) -> Summary:
    summary = Summary()
    _about_the_assignment(summary, marks)
    _about_the_marking(summary, marks)
    summary.to_do += [*about_the_names(marks.files), *taken.news]
    if upload:
        _about_the_upload(summary, upload)
    for kind, names in (marks.lateness.told | taken.told).items():
        summary.name(kind, names)
    if any(returned.values()) or any(each.platform.startswith("Canvas") for each in returned):
        summary.name("not_in_the_feedback_zip", [each for each in returned if not returned[each]])
    elif not marks.register and any(each.platform == "Moodle" for each in returned):
        summary.to_do.append(Message("feedback_needs_the_worksheet"))
    changes = []
    for record in marks.records:
        old, new = (
            totals_before.get(name := str(record.student), record.total.points),
            record.total.points,
        )
        changes += (
            [f"{name}: {_shown(old)} \u2192 {_shown(new)}"] if _shown(old) != _shown(new) else []
        )
    summary.name("changed_totals", changes)
    return summary


def _about_the_assignment(summary: Summary, marks: Marks) -> None:
    assignment, files, records = marks.assignment, marks.files, marks.records
    if not assignment.is_settled:
        lessons = sorted({work.lesson for work in works_begun(files)})
        values = {"lessons": ", ".join(lessons) or "-", "example": max(lessons, default=3)}
        summary.to_do.append(Message("say_which_lessons", **values))
    summary.name_by_reason(
        "not_known_here", [(f.student, f.reason) for f in unknown_handouts(files)]
    )
    fates = Counter(file.fate for file in files)
    counts = [Message(f"count_{fate}", count=fates[fate]) for fate in _FATES if fates[fate]]
    summary.result.append(Message("class_size", students=len(records), files=", ".join(counts)))
    if totals := [record.total.points for record in records if record.total.points is not None]:
        mean, most = number_text(round(fmean(totals), 2)), number_text(records[0].total.max_points)
        counted = ", ".join(records[0].counted)
        summary.result.append(
            Message("class_mean", mean=mean, most=most, lessons=counted, count=len(totals))
        )
    summary.name("repeaters", [file.student for file in files if file.fate == "replaced"])
    summary.name(
        "not_counted", [s.lesson for r in records for s in r.scores if s.lesson not in r.counted]
    )
    summary.rest += [Message("settings_used", path=assignment.course)] if assignment.course else []
    summary.rest.append(
        Message("seed_and_protection", seed=assignment.seed, protection=assignment.protection)
    )


def _about_the_upload(summary: Summary, upload: Upload) -> None:
    values = {"platform": upload.platform, "column": upload.column, "filled": upload.filled}
    summary.result.append(Message("upload_filled", most=number_text(upload.maximum), **values))
    summary.name_by_reason("unmatched_students", upload.unmatched.items())
    for kind, names in upload.told.items():
        summary.name(kind, names)
    if upload.platform == "Moodle":
        summary.result.append(Message("second_upload_to_moodle"))


def _shown(points: float | None) -> str:
    return "-" if points is None else number_text(points)


def _about_the_marking(summary: Summary, marks: Marks) -> None:
    scores = [score for record in marks.records for score in [*record.scores, record.total]]
    without = [record for record in marks.records if record.total.points is None]
    rows = [(each.row, each.typed) for each in scores] + [(m.row, m.typed) for m in marks.mistakes]
    for row, typed in (each for each in rows if each[1].is_disputed):
        said = (
            f"{e.value} ({e.marker or 'review.csv'})"
            for c in NUMBERS
            if len(typed.values(c)) > 1
            for e in typed.entries[c]
        )
        summary.to_do.append(Message("markers_conflict", row=row, said=", ".join(said)))
    waiting = [score for record in without for score in record.waiting]
    summary.name("unmarked_answers", [s.row.student for s in waiting if s.is_written])
    summary.name("unchecked_answers", [s.row for s in waiting if not s.is_written])
    if marks.assignment.lessons:
        reasons = [
            (r.student, why)
            for r in without
            for why in r.doubts or [r.total.message] * (not r.waiting)
            if kind_of(why) != "markers_differ"
        ]
        summary.name_by_reason("without_a_total", reasons)
    summary.name("changed_answers", [score.row for score in scores if score.for_other_work])
    outgrown = [m.row for m in marks.mistakes if m.typed.is_out_of_another(m.example.max_points)]
    summary.name(
        "outgrown_entries", [score.row for score in scores if score.is_outgrown] + outgrown
    )
    summary.name(
        "above_the_maximum", [s.row.student for s in scores if (s.entered or 0) > s.max_points]
    )
    summary.name(
        "unused_entries", [row for row in marks.unused if not row.student.startswith(MISTAKE)]
    )
    summary.name("unused_credit", [row for row in marks.unused if row.student.startswith(MISTAKE)])


def about_the_names(files: Sequence[File]) -> Iterator[str]:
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
