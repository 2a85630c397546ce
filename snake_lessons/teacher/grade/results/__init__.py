"""Turns verdicts and entries into points for each exercise, and a total for each student.

A *verdict* is the grader's judgement of an answer, and an *entry* is what a person has typed. A
*doubt* is a reason to give a student no total yet. A *flag* is a warning that changes no mark.

totals     works out a whole class's marks, less any `late` penalty, and groups its mistakes
publisher  writes every result: `tables`, `feedback`, `projector`, `alike` and `upload`
register   finds students on the `roster`
summary    what the instructor is told
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import mode
from typing import NamedTuple

from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Joined, Message, Phrase, language
from snake_lessons.notebook.settings import Course
from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.grade.intake.attempts import File, works_begun
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.intake.written_answers import INLINE_PICTURE
from snake_lessons.teacher.grade.protocol import Work
from snake_lessons.teacher.grade.record import LINE, TOTAL, Item, Row, RowEntries
from snake_lessons.teacher.grade.running import Setup
from snake_lessons.teacher.grade.running.answers import Marked, Tryout, mark_all

Points = Mapping[str, Mapping[str, float]]  # the maximum, by lesson and exercise

_SIGNS_OF_TAMPERING = (
    "import gc\n", "import gc,", "import ctypes", "sys.modules",
    "_getframe", "currentframe", "inspect.stack", "f_back",
    "__globals__", "__closure__", "__builtins__", "__self__",
    "snake_lessons.course", "snake_lessons.engine", "snake_lessons.notebook",
    "snake_lessons.teacher",
)  # fmt: skip


class LineComment(NamedTuple):
    place: int | None  # among all the answer's lines, from 0. None if that line has changed since
    code: str
    text: str


@dataclass
class Score:
    """The mark for one answer, or for a student's total.

    Points that were typed for it come first, then any typed for everybody who made the same
    mistake (`credit`), and then the grader's own (`checked`).
    """

    row: Row
    lesson: str
    exercise: str
    max_points: float
    checked: float | None = None  # None if a person must mark it
    automatic_status: str = ""
    message: str = ""
    file: str = ""
    answer: str = ""  # its text. In code, a form feed separates the cells
    version: str = ""  # a digest of the answer
    hand_in: str = ""  # a digest of its notebook
    verdict: Verdict | None = None  # None for a written answer, and for a total
    pictures: Sequence[str] = ()  # in an answer that a person marks
    tryout: Tryout | None = None  # of a project
    is_code: bool = True
    is_hidden: bool = False  # whether the case that it failed is a hidden one
    flags: list[str] = field(default_factory=list)
    typed: RowEntries = field(default_factory=RowEntries)
    credit: RowEntries = field(default_factory=RowEntries)  # for all who made this mistake

    @property
    def is_total(self) -> bool:
        return self.row.exercise == TOTAL

    @property
    def is_written(self) -> bool:
        return not self.verdict and not self.is_total

    @property
    def shown_answer(self) -> str:
        return INLINE_PICTURE.sub("...", self.answer)

    @property
    def is_unchecked(self) -> bool:
        return self.verdict is not None and self.points is None

    @property
    def is_disputed(self) -> bool:
        return self.typed.is_disputed or (self.credit.is_disputed and not self.typed.text("points"))

    @property
    def is_outgrown(self) -> bool:
        """Whether the maximum has changed since the points were typed."""
        return self.typed.is_out_of_another(self.max_points)

    @property
    def automatic(self) -> float | None:
        """The points that the answer gets if nothing is typed in its own row."""
        return self.credit.number("points", self.checked)

    @property
    def entered(self) -> float | None:
        """The points that a person has given, or None. Any add_points go on top of the rest."""
        if self.is_total:
            return None if self.is_outgrown or self.is_disputed else self.typed.number("points")
        points = self.typed.number("points", self.automatic)
        if points is not None and (added := self.typed.number("add_points")):
            return max(0, points + added)
        return self.typed.number("points", self.credit.number("points"))

    @property
    def added(self) -> float:
        """The points that are added to a total. On any other row they are in `entered`."""
        return (self.typed.number("add_points") or 0) if self.is_total else 0

    @property
    def points(self) -> float | None:
        entered = self.entered
        points = self.checked if entered is None else entered
        return None if points is None else max(0, points + self.added)

    @property
    def comment(self) -> str:
        comments = (each.text("comment") for each in (self.credit, self.typed))
        return "\n".join(dict.fromkeys(filter(None, comments)))

    @property
    def items(self) -> Sequence[Item]:
        """The rubric's items from which its points come."""
        typed = self.typed if self.typed.text("points") else self.credit
        return typed.ticked.items if typed.ticked else ()

    @property
    def line_comments(self) -> list[LineComment]:
        columns = [column for column in self.typed.entries if column.startswith(LINE)]
        if not columns:
            return []
        lines = self.shown_answer.replace("\f", "\n").split("\n")
        comments = []
        for column in columns:
            place, _, code = column.removeprefix(LINE).partition(" ")
            is_there = int(place) < len(lines) and lines[int(place)] == code
            if text := self.typed.text(column):
                comments.append(LineComment(int(place) if is_there else None, code, text))
        return comments

    @property
    def remarks(self) -> str:
        """All that a marker has said, where there is room only for plain text."""
        items = [f"{Phrase(item.text)} ({item.points:+g})" for item in self.items]
        lines = [f"`{each.code.strip()}`: {each.text}" for each in self.line_comments]
        return " ".join(filter(None, [*items, *lines, self.comment, self.about_earlier_work]))

    @property
    def for_other_work(self) -> list[str]:
        """The columns that were typed in before the student handed in something else."""
        return self.typed.for_other_work(self.version, self.hand_in)

    @property
    def about_earlier_work(self) -> str:
        columns = self.for_other_work
        if "points" in columns or "add_points" in columns:
            kind = "both_for_earlier_work" if "comment" in columns else "mark_for_earlier_work"
            return Message(kind)
        return Message("comment_for_earlier_work") if "comment" in columns else ""

    @property
    def status(self) -> str:
        if (entered := self.entered) is None:
            return self.automatic_status
        if self.is_written and "points" in self.for_other_work:
            return "needs_review"
        return "passed" if entered >= self.max_points else "failed"

    @property
    def outcome(self) -> str:
        """The status as pages show it: "partial" if a marker gave only some of the points."""
        return "partial" if self.status == "failed" and self.entered else self.status

    @property
    def mistake(self) -> str:
        """The kind of its mistake, where a cause was named."""
        return self.verdict.mistake if self.verdict else ""

    @property
    def explanation(self) -> str:
        entry = "" if self.entered is None else Message("points_entered")
        return " ".join(filter(None, [self.message, *self.flags, entry, self.remarks]))


@dataclass
class StudentResult:
    """One student's files, scores and total."""

    student: Student
    files: list[File]
    scores: list[Score]
    troubles: dict[str, list[str]]  # by lesson, messages about code that did not run
    counted: Sequence[str]  # the lessons of the total
    total: Score
    doubts: list[str] = field(default_factory=list)  # why no total can be worked out
    penalties: list[tuple[str, float]] = field(default_factory=list)  # each a sentence and its cost

    @property
    def language(self) -> str:
        return language_of_most(self.files)

    @property
    def counted_scores(self) -> list[Score]:
        return [score for score in self.scores if score.lesson in self.counted]

    @property
    def waiting(self) -> list[Score]:
        """The answers that count, and have no points until a person gives them."""
        return [score for score in self.counted_scores if score.points is None and score.max_points]

    def points_in(self, lesson: str) -> float | None:
        scores = [score for score in self.scores if score.lesson == lesson]
        return sum(score.points or 0 for score in scores) if scores else None

    def add_up(self) -> None:
        """Work out the total, unless an answer waits for its mark or a lesson may be unreadable."""
        points = {lesson: self.points_in(lesson) for lesson in self.counted}
        missing = [lesson for lesson in points if points[lesson] is None]
        may_be_unreadable = missing and any(file.fate == "unreadable" for file in self.files)
        has_any_lesson = len(missing) < len(points)
        if has_any_lesson and not (may_be_unreadable or self.waiting or self.doubts):
            earned = sum(each or 0 for each in points.values())
            self.total.checked = earned - sum(cost for _, cost in self.penalties)
        if missing:
            self.total.message = Message("not_handed_in", lessons=", ".join(missing))

    @property
    def changes(self) -> list[str]:
        """Why the total is not the sum of the points."""
        late = [sentence for sentence, _ in self.penalties if self.total.entered is None]
        added = Message("points_added", points=f"{self.total.added:+g}")
        return [*late, added] if self.total.added else late

    @property
    def notes(self) -> list[str]:
        """What the instructor should look at."""
        doubts = self.doubts if self.total.entered is None else []
        notes = [*doubts, *self.changes, self.total.message]
        lacks_something = self.total.message or not self.scores
        for file in self.files:
            # A stray file matters only if it might be the lesson that is missing.
            is_stray = file.fate == "not_a_lesson"
            matters = file.fate in ("graded", "unreadable") or (is_stray and lacks_something)
            if matters and file.reason:
                notes.append(f"{file.name}: {file.reason}")
            if file.fate == "graded" and file.owner.late:
                notes.append(Message("late", file=file.name))
        for score in [*self.scores, self.total]:
            notes += score.flags
            if score.for_other_work:
                notes.append(Message("changed_since_marked", name=score.exercise))
            if (score.entered or 0) > score.max_points:
                notes.append(Message("entered_too_many", name=score.exercise))
            if score.is_unchecked:
                notes.append(f"`{score.exercise}`: {score.message}")
        return list(dict.fromkeys(filter(None, notes)))


def language_of_most(files: Sequence[File]) -> str:
    """The language of most of a student's notebooks. In a tie, that of the later lesson."""
    works = [file.work for file in files if file.work and file.fate == "graded"]
    latest_first = sorted(works, key=lambda work: work.lesson, reverse=True)
    return mode(work.language for work in latest_first) if works else language()


def points_of(course: Course) -> Points:
    marked_in, lessons = course.catalogue.marked_in, course.catalogue.lessons
    return {key: {name: course.points_for(name) for name in marked_in(key)} for key in lessons}


def assess_files(files: Sequence[File], setup: Setup) -> list[StudentResult]:
    """Mark the files without a results folder, as Hand in and Gradescope do."""
    works = {i: file.work for i, file in enumerate(files) if file.work and file.fate == "graded"}
    marked = dict(zip(works, mark_all(list(works.values()), setup), strict=True))
    records = records_of(files, marked, points_of(setup.course), setup.course.chosen)
    for record in records:
        record.add_up()
    return records


def records_of(
    files: Sequence[File], marked: Mapping[int, Marked], points: Points, lessons: Sequence[str]
) -> list[StudentResult]:
    """Make each student's record from the verdicts. `files` must be sorted by student."""
    counted = lessons or sorted({work.lesson for work in works_begun(files)})
    title = " + ".join(counted)
    most = sum(sum(points[lesson].values()) for lesson in counted)
    records = []
    for student, group in groupby(enumerate(files), lambda each: each[1].student):
        total = Score(Row(str(student).strip(), TOTAL, title), title, TOTAL, most)
        record = StudentResult(
            student, files=[], scores=[], troubles={}, counted=counted, total=total
        )
        for index, file in group:
            record.files.append(file)
            if file.work and index in marked:
                record.scores += _scores(file, file.work, marked[index], points[file.work.lesson])
                record.troubles[file.work.lesson] = marked[index].troubles
                total.flags += _suspicions(file, file.work)
                if file.work.lesson in counted and file.owner.doubt not in ("", *record.doubts):
                    record.doubts.append(file.owner.doubt)
        record.scores.sort(key=lambda score: score.lesson)
        total.version = total.hand_in = version_of(*(s.answer for s in record.counted_scores))
        # Clutter that is nobody's, such as a zip's __MACOSX folder, makes no student.
        if any(file.fate != "ignored" for file in record.files):
            records.append(record)
    return records


def version_of(*answers: str) -> str:
    """Return a checksum of these answers that ignores their spacing."""
    return digest(*(" ".join(answer.split()) for answer in answers))


def _suspicions(file: File, work: Work) -> list[str]:
    """A flag for code that reaches into the kit or into Python. It changes no mark."""
    code = "".join(f"{source}\n" for _, source in work.code)
    for sign in _SIGNS_OF_TAMPERING:
        if sign in code:
            return [Message("reaches_inside", file=file.name, sign=sign.strip("\n,"))]
    return []


def _scores(file: File, work: Work, marked: Marked, points: Mapping[str, float]) -> Iterator[Score]:
    """Yield a score for each exercise and written question of one notebook."""
    hand_in = file.version
    for name, most in points.items():
        # An exercise that is called total must not pass for the total.
        row = Row(str(file.student).strip(), f"{name}()" if name == TOTAL else name)
        score = Score(row, work.lesson, name, most, file=file.name, hand_in=hand_in)
        if name in marked.answers:
            _fill_in_verdict(score, marked)
        elif text := work.written[name]:
            score.answer = text
            score.is_code = name in work.in_code
            score.pictures = work.pictures.get(name, ())
            score.automatic_status = "needs_review"
            score.message = Message("written_answer")
            if tryout := marked.tryouts.get(name):
                score.tryout, score.answer = tryout, tryout.code
                score.message = Joined(Message("project_to_mark"), tryout.summary)
        else:
            score.checked = 0
            score.automatic_status = "not_attempted"
            score.message = Message("no_written_answer")
        score.message = Joined(score.message, file.reason)
        score.version = version_of(score.answer)
        yield score


def _fill_in_verdict(score: Score, marked: Marked) -> None:
    """Give a pass all the points, and a failure none. An unchecked answer's stay None."""
    answer = marked.answers[score.exercise]
    score.verdict = verdict = answer.verdict
    score.answer = answer.code
    score.is_hidden = answer.is_hidden
    score.automatic_status = verdict.status
    score.message = _one_line(verdict)
    if len(answer.cells) > 1:
        cells = ", ".join(map(str, answer.cells))
        score.flags.append(Message("defined_twice", name=score.exercise, cells=cells))
    if verdict.status == "passed":
        score.checked = score.max_points
        for helper in answer.helpers:
            if helper in marked.answers and marked.answers[helper].verdict.status != "passed":
                score.message = Joined(score.message, Message("counted_there", name=helper))
    elif verdict.status != "needs_review":
        score.checked = 0


def _one_line(verdict: Verdict) -> str:
    parts = [verdict.message, verdict.diagnosis]
    if verdict.call:
        parts.append(Message("the_call_was", call=verdict.call))
    if fault := verdict.fault:
        if fault.lines:
            line = fault.lines[-1]
            parts.append(Message("at_line", name=line.function, line=line.number, code=line.text))
        parts.append(fault.summary)
    whole = Joined(*parts)
    flat = " ".join(whole.split())
    return whole if whole == flat else flat  # only `whole` can still be translated
