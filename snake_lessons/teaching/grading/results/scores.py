"""Points for each exercise, and a total for each student."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import mode

from snake_lessons.checking.verdict import Verdict
from snake_lessons.locale import Joined, Message, language
from snake_lessons.teaching.grading.intake.attempts import File
from snake_lessons.teaching.grading.intake.platforms import Student
from snake_lessons.teaching.grading.messages import Work
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.teaching.grading.running.marking import Marked
from snake_lessons.teaching.grading.running.private import mark_all
from snake_lessons.workspace.course import Course

TOTAL = "total"
_INTERNALS = (
    *("import gc\n", "import gc,", "import ctypes", "sys.modules"),
    *("_getframe", "currentframe", "inspect.stack", "f_back"),
    *("__globals__", "__closure__", "__builtins__", "__self__"),
    *(
        f"snake_lessons.{part}"
        for part in ("checking", "exercises", "mistakes", "student", "teaching")
    ),
)


@dataclass
class Score:
    """`automatic` is the grader's own result. `entered` is the instructor's, and outranks it."""

    lesson: str
    exercise: str
    max_points: float
    automatic: float | None
    automatic_status: str
    message: str = ""
    file: str = ""
    answer: str = ""
    verdict: Verdict | None = None  # None for a written answer, and for a total
    flags: list[str] = field(default_factory=list)
    entered: float | None = None
    comment: str = ""
    has_changed: bool = False  # since the instructor's entry
    added: float = 0  # to a total; on any other row it is worked into `entered`

    @property
    def row_name(self) -> str:
        """In review.csv, where an exercise called total must not pass for the total."""
        return f"{TOTAL}()" if self.verdict and self.exercise == TOTAL else self.exercise

    @property
    def is_written(self) -> bool:
        return not self.verdict and self.exercise != TOTAL

    @property
    def is_unchecked(self) -> bool:
        return self.verdict is not None and self.points is None

    @property
    def points(self) -> float | None:
        points = self.automatic if self.entered is None else self.entered
        return None if points is None else max(0, points + self.added)

    @property
    def status(self) -> str:
        if self.entered is None:
            return self.automatic_status
        if self.has_changed and self.is_written:
            return "needs_review"
        return "passed" if self.entered >= self.max_points else "failed"

    @property
    def outcome(self) -> str:
        """For pages, where some of the points are no failure."""
        return "partial" if self.status == "failed" and self.entered else self.status

    @property
    def mistake(self) -> str:
        """Its kind, where a cause was named."""
        return self.verdict.mistake if self.verdict else ""

    @property
    def explanation(self) -> str:
        entry = "" if self.entered is None else Message("points_entered")
        return " ".join(filter(None, [self.message, *self.flags, entry, self.comment]))


@dataclass
class Record:
    """All about one student."""

    student: Student
    files: list[File]
    scores: list[Score]
    troubles: dict[str, list[str]]  # by lesson
    total: Score
    doubts: list[str] = field(default_factory=list)  # why no total can be worked out
    days_late: float | None = None  # as the instructor typed them
    penalties: list[tuple[str, float]] = field(default_factory=list)  # each a sentence and its cost

    @property
    def language(self) -> str:
        return language_of_most(self.files)

    def points_in(self, lesson: str) -> float | None:
        scores = [score for score in self.scores if score.lesson == lesson]
        return sum(score.points or 0 for score in scores) if scores else None

    def add_up(self, counted: Sequence[str]) -> None:
        """There is no total while an answer is unchecked, or a lesson may be unreadable."""
        points = [self.points_in(lesson) for lesson in counted]
        is_in_doubt = None in points and any(file.fate == "unreadable" for file in self.files)
        is_in_doubt |= any(each.is_unchecked for each in self.counted_scores)
        is_in_doubt |= bool(self.doubts)
        has_nothing = all(each is None for each in points)
        earned = sum(each or 0 for each in points) - sum(cost for _, cost in self.penalties)
        self.total.automatic = None if is_in_doubt or has_nothing else earned
        missing = [lesson for lesson, each in zip(counted, points, strict=True) if each is None]
        if missing:
            self.total.message = Message("not_handed_in", lessons=", ".join(missing))

    @property
    def counted_scores(self) -> list[Score]:
        return [score for score in self.scores if score.lesson in self.total.lesson.split(" + ")]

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
        notes = [*doubts, *self.changes, self.total.message, *self.total.flags]
        lacks_something = self.total.message or not self.scores
        for file in self.files:
            # A stray file matters only if it might be the lesson that is missing.
            is_stray = file.fate == "not_a_lesson"
            if file.fate in ("graded", "unreadable") or (is_stray and lacks_something):
                notes.append(file.reason and f"{file.name}: {file.reason}")
            if file.fate == "graded" and file.owner.late:
                notes.append(Message("late", file=file.name))
        for score in self.scores:
            notes += score.flags
            if score.is_unchecked:
                notes.append(f"`{score.exercise}`: {score.message}")
        return list(dict.fromkeys(filter(None, notes)))


def language_of_most(files: Sequence[File]) -> str:
    """Of one student's notebooks. If two are as common, that of the later lesson."""
    works = [file.work for file in files if file.work and file.fate == "graded"]
    latest_first = sorted(works, key=lambda work: work.lesson, reverse=True)
    return mode(work.language for work in latest_first) if works else language()


def counted_lessons(files: Sequence[File], course: Course) -> list[str]:
    """One keen student's extra lesson must not lower everybody's percentage."""
    if course.chosen:
        return list(course.chosen)
    graded = [(f.student, f.work) for f in files if f.work and f.fate == "graded"]
    begun = [(student, work) for student, work in graded if work.answers_begun] or graded
    takers = Counter(work.lesson for _, work in begun)
    enough = min(len({student for student, _ in begun}) / 2, max(takers.values(), default=0))
    return sorted(lesson for lesson, count in takers.items() if count >= enough)


def assess_files(files: Sequence[File], setup: Setup) -> list[Record]:
    """Each student's points. `files` are in order of student."""
    works = {i: file.work for i, file in enumerate(files) if file.work and file.fate == "graded"}
    marked = dict(zip(works, mark_all(list(works.values()), setup), strict=True))
    course, counted = setup.course, counted_lessons(files, setup.course)
    most = sum(
        course.points_for(name) for lesson in counted for name in course.catalogue.marked_in(lesson)
    )
    records = []
    for student, group in groupby(enumerate(files), lambda each: each[1].student):
        record = Record(student, [], [], {}, Score(" + ".join(counted), TOTAL, most, None, ""))
        for index, file in group:
            record.files.append(file)
            if file.work and index in marked:
                record.scores += _scores(file, file.work, marked[index], course)
                record.troubles[file.work.lesson] = marked[index].troubles
                record.total.flags += _suspicions(file, file.work)
        counting = [
            f for f in record.files if f.fate == "graded" and f.work and f.work.lesson in counted
        ]
        record.doubts += filter(None, dict.fromkeys(file.owner.doubt for file in counting))
        record.scores.sort(key=lambda score: score.lesson)
        record.add_up(counted)
        # Clutter that is nobody's, such as a zip's __MACOSX folder, makes no student.
        if any(file.fate != "ignored" for file in record.files):
            records.append(record)
    return records


def _suspicions(file: File, work: Work) -> list[str]:
    code = "".join(f"{source}\n" for _, source in work.code)
    signs = [sign.strip("\n,") for sign in _INTERNALS if sign in code]
    return [Message("reaches_inside", file=file.name, sign=sign) for sign in signs[:1]]


def _scores(file: File, work: Work, marked: Marked, course: Course) -> Iterator[Score]:
    for name in course.catalogue.marked_in(work.lesson):
        most = course.points_for(name)
        score = Score(work.lesson, name, most, 0, "not_attempted", file=file.name)
        if answer := marked.answers.get(name):
            verdict = answer.verdict
            score.verdict, score.answer = verdict, answer.code
            if len(answer.cells) > 1:
                cells = ", ".join(map(str, answer.cells))
                score.flags.append(Message("defined_twice", name=name, cells=cells))
            score.automatic_status = verdict.status
            score.message = _one_line(verdict)
            if verdict.status == "needs_review":
                score.automatic = None
            elif verdict.status == "passed":
                score.automatic = most
                for other in filter(marked.answers.__contains__, answer.helpers):
                    if marked.answers[other].verdict.status != "passed":
                        score.message = Joined(score.message, Message("counted_there", name=other))
        elif text := work.written[name]:
            score.answer = text
            score.automatic, score.automatic_status = None, "needs_review"
            score.message = Message("written_answer")
        else:
            score.message = Message("no_written_answer")
        score.message = Joined(score.message, file.reason)
        yield score


def _one_line(verdict: Verdict) -> str:
    parts = [verdict.message, verdict.diagnosis]
    if verdict.call:
        parts.append(Message("the_call_was", call=verdict.call))
    if fault := verdict.fault:
        for line in fault.lines[-1:]:
            parts.append(Message("at_line", name=line.function, line=line.number, code=line.text))
        parts.append(fault.summary)
    whole = Joined(*parts)
    return whole if whole == (flat := " ".join(whole.split())) else flat
