"""Works out the penalty for late work, by the rule under [late] in course.toml.

Platforms tell different things: Canvas only whether work was late, Blackboard and Brightspace when
it came, and Moodle both, in its worksheet. Days that a marker types in `days_late` outrank them. If
a penalty needs days that are not known, the student gets a *doubt*, and no total.
"""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.settings import Course, is_an_amount, refuse_unknown
from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.record.assignment import Assignment
from snake_lessons.teacher.grade.results import StudentResult
from snake_lessons.teacher.grade.results.register import Match, Register, students_called
from snake_lessons.teacher.grade.results.roster import column_of
from snake_lessons.teacher.sheets import Row, Sheet, number_text

DAY = timedelta(days=1)
LONGEST_EXTENSION = 10_000  # days, which a date can still hold
_PERCENTS = {"percent": 0, "percent_a_day": 0, "most_percent": 100}  # with their defaults
_MOODLE_TIMES = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M")
_MOODLE_UNITS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}  # seconds
_MOODLE_LATE = re.compile(r"((\d+ [a-z]+ )+)late\b")  # as in "2 days 3 hours late"
_MOODLE_STATUSES = ("submitted", "draft")  # how the status of handed-in work begins
_MOODLE_COLUMNS = ("status", "last modified (submission)", "due date")


class Rule(NamedTuple):
    """The settings under [late]."""

    percent: float
    percent_a_day: float
    most_percent: float
    due: Mapping[str, str]  # by lesson. Times are in ISO form, as the record holds them
    extensions: Mapping[str, str | float]  # a time or days, by student as the instructor names them
    file_times: bool  # whether a file's modification time may stand for when it came

    def percent_for(self, days: float) -> float:
        percent = self.percent + self.percent_a_day * days if days else 0
        return min(percent, self.most_percent)


class Arrival(NamedTuple):
    """What is known of when a file came."""

    time: datetime | None = None
    late_by: timedelta | None = None  # by the platform's own due date
    is_late: bool | None = None
    due: datetime | None = None  # this student's own, on the platform


class Delay(NamedTuple):
    """How late one lesson is. None means unknown. Work that is late by 0 days has been excused."""

    is_late: bool | None = None
    days: float | None = None


def rule_of(course: Course) -> Rule | None:
    try:
        return None if course.late is None else _rule_from(course.late, course)
    except UserError as error:
        raise UserError("settings_unusable", path=course.path, error=error) from error


def _rule_from(settings: Any, course: Course) -> Rule:
    extensions = settings.get("extensions", {}) if isinstance(settings, dict) else None
    if not isinstance(extensions, dict) or not settings.keys() & {"percent", "percent_a_day"}:
        raise UserError("late_needs_a_percent")
    refuse_unknown(
        settings, [*_PERCENTS, "due", "extensions", "file_times"], "unknown_late_setting"
    )
    percents = {name: settings.get(name, usual) for name, usual in _PERCENTS.items()}
    for name, value in percents.items():
        if not is_an_amount(value) or value > 100 or 0 < value < 1:
            raise UserError("not_a_percent", name=name, value=value)
    if not isinstance(file_times := settings.get("file_times", False), bool):
        raise UserError("not_a_boolean", name="file_times")
    due = settings.get("due", {})
    by_lesson = due if isinstance(due, dict) else dict.fromkeys(course.catalogue.lessons, due)
    return Rule(
        **percents,
        due={
            course.lesson_called(name): _iso_time("due", each) for name, each in by_lesson.items()
        },
        extensions={
            name: min(each, LONGEST_EXTENSION) if is_an_amount(each) else _iso_time(name, each)
            for name, each in extensions.items()
        },
        file_times=file_times,
    )


def _iso_time(name: str, value: object) -> str:
    """Read a time from course.toml. A day alone means its end."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = (datetime if ":" in value else date).fromisoformat(value.strip())
    if isinstance(value, datetime) and not value.tzinfo:
        return value.isoformat()
    if type(value) is date:
        return datetime.combine(value, time.max).isoformat()
    raise UserError("not_a_time", name=name, value=value)


class Lateness:
    """Works out each student's days, and remembers what the instructor should be told."""

    def __init__(
        self, assignment: Assignment, records: Sequence[StudentResult], register: Register | None
    ) -> None:
        rule = Rule(*assignment.late) if assignment.late else None
        self._on_the_roster = set(assignment.on_the_roster)
        self._rule, self._register = rule, register
        self._matches = {record.student: Match([]) for record in records}
        self._extensions: dict[Student, str | float] = {}
        self.delays: dict[Student, dict[str, Delay]] = {}  # by lesson, as the download has them
        self.open: dict[Student, list[str]] = defaultdict(list)  # lessons whose days must be typed
        self.told: dict[str, list[str]] = defaultdict(list)  # names, by the kind of sentence
        if not rule:
            return
        if register:
            self._matches |= register.matches(self._matches)
        for name, extension in rule.extensions.items():
            students = list(students_called(name, self._matches, register))
            if len(students) > 1:
                people = ", ".join(map(str, students))
                raise UserError("extension_fits_several", name=name, people=people)
            if students:
                self._extensions[students[0]] = extension
            else:
                self.told["unused_extensions"].append(name)

    def apply_to(self, record: StudentResult) -> None:
        """Give a student their penalties, or a doubt where the days are not known."""
        if not (rule := self._rule):
            if any(each.typed.number("days_late") for each in [*record.scores, record.total]):
                record.doubts.append(Message("days_late_without_a_rule"))
            return
        files = {f.work.lesson: f for f in record.files if f.work and f.fate == "graded"}
        files = {lesson: files[lesson] for lesson in record.counted if lesson in files}
        delays = {name: self._delay(rule, record, name, file) for name, file in files.items()}
        self.delays[record.student] = delays
        for lesson, (is_late, days) in (delays | _days_typed(record, delays, files)).items():
            if is_late is None or (days is None and rule.percent_a_day):
                self.open[record.student].append(lesson)
            if is_late is None and self._is_newer_than_its_worksheet(files[lesson]):
                record.doubts.append(Message("newer_than_the_worksheet"))
            elif is_late is None:
                self.told["lateness_not_known"].append(str(record.student))
            elif days is None and rule.percent_a_day:
                record.doubts.append(Message("late_by_unknown_days", lesson=lesson))
            elif percent := rule.percent_for(1 if days is None else days):
                cost = (record.points_in(lesson) or 0) * percent / 100
                values = {"lesson": lesson, "percent": percent, "points": number_text(cost)}
                kind = "late_by_days" if rule.percent_a_day else "late_penalty"
                record.penalties.append((Message(kind, days=days, **values), cost))
                self.told["late_students"].append(str(record.student))
            elif is_late:
                self.told["late_but_excused"].append(str(record.student))

    def _delay(self, rule: Rule, record: StudentResult, lesson: str, file: File) -> Delay:
        """How late a file is, after any extension. Each day that has begun counts whole."""
        arrival = self._arrival(rule, record, file)
        extension = self._extensions.get(record.student, 0)
        due = arrival.due
        if not due and lesson in rule.due:
            due = datetime.fromisoformat(rule.due[lesson])
        if isinstance(extension, str):  # a new due date, and not a number of days
            new_due = datetime.fromisoformat(extension)
            if due:
                extension = max((new_due - due) / DAY, 0)
            elif arrival.time:
                due, extension = new_due, 0
            else:  # with no time to compare it with, an extension excuses the work
                return Delay(arrival.is_late, 0)
        late_by = arrival.time - due if arrival.time and due else arrival.late_by
        if late_by is None:
            return Delay(arrival.is_late, 0 if extension or not arrival.is_late else None)
        return Delay(late_by > timedelta(), max(0, math.ceil((late_by - DAY * extension) / DAY)))

    def _is_newer_than_its_worksheet(self, file: File) -> bool:
        """Say whether work came after Moodle's worksheet was given, so that its times are stale."""
        is_moodles = file.student.platform == "Moodle" and file.owner.attempt != math.inf
        return bool(is_moodles and self._register) and file.hand_in not in self._on_the_roster

    def _arrival(self, rule: Rule, record: StudentResult, file: File) -> Arrival:
        owner, platform = file.owner, file.student.platform
        if owner.attempt != math.inf:  # infinity marks work that the teacher has added by hand
            if platform.startswith("Canvas"):
                return Arrival(is_late=owner.late)
            if owner.time:
                return Arrival(owner.time)
            if self._is_newer_than_its_worksheet(file):
                return Arrival()
            if platform == "Moodle" and self._register:
                for person in self._matches[record.student].people:
                    arrival = _in_moodles_worksheet(self._register.roster.sheet, person.row)
                    if arrival != Arrival():
                        return arrival
        return Arrival(
            datetime.fromtimestamp(file.modified) if rule.file_times and file.modified else None
        )


def _days_typed(
    record: StudentResult, delays: Mapping[str, Delay], files: Mapping[str, File]
) -> dict[str, Delay]:
    """Return the delays that a marker has typed, by lesson. If they are ambiguous, add a doubt.

    Days in an answer's row are for its lesson. Days in the total's row are for the other lessons
    that may be late, or for all the others if each was on time.
    """
    typed = defaultdict(set)
    for score in record.counted_scores:
        if (days := score.typed.number("days_late")) is not None:
            typed[score.lesson].add(days)
    is_clear = all(len(each) == 1 for each in typed.values())
    if (days := record.total.typed.number("days_late")) is not None:
        rest = [lesson for lesson in delays if lesson not in typed]
        lessons = [lesson for lesson in rest if delays[lesson].is_late is not False] or rest
        hand_ins = {_hand_in_of(files[lesson]) for lesson in lessons}
        if days and len(hand_ins) > 1 and not all(delays[lesson].is_late for lesson in lessons):
            is_clear = False  # they came separately, and some may have been on time
        typed |= {lesson: {days} for lesson in lessons}
    if not is_clear:
        record.doubts.append(Message("days_for_which_lesson"))
        return {}
    return {lesson: Delay(bool(days), days) for lesson, [days] in typed.items()}


def _hand_in_of(file: File) -> str:
    """A name that the files which came together share, as those in a zip from Hand in do."""
    return file.name.rpartition(".zip/")[0] if file.owner.is_own_zip else file.name


def _in_moodles_worksheet(sheet: Sheet, row: Row) -> Arrival:
    """Read a row's times, if they are in English. Moodle's own extension outranks any due date."""
    columns = (column_of(sheet, title) for title in _MOODLE_COLUMNS)
    status, modified, own_date = (
        "" if each is None else row[each].strip("- ").lower() for each in columns
    )
    due = _moodle_time(own_date)
    only_moodle_knows_the_due_date = "extension granted" in status or (own_date and not due)
    when = None if only_moodle_knows_the_due_date else _moodle_time(modified)
    if not status.startswith(_MOODLE_STATUSES):
        return Arrival(when, due=due)
    late = _MOODLE_LATE.search(status)
    parts = re.findall(rf"(\d+) ({'|'.join(_MOODLE_UNITS)})", late[1] if late else "")
    by = timedelta(seconds=sum(int(count) * _MOODLE_UNITS[unit] for count, unit in parts))
    return Arrival(when, by, bool(late), due)


def _moodle_time(text: str) -> datetime | None:
    for form in _MOODLE_TIMES:
        with suppress(ValueError):
            return datetime.strptime(" ".join(text.split()), form)
    return None
