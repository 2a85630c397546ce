"""The penalty for late work, by the rule under [late] in course.toml."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.attempts import File
from snake_lessons.teaching.grading.intake.platforms import Student
from snake_lessons.teaching.grading.results.matching import Register
from snake_lessons.teaching.grading.results.names import plain
from snake_lessons.teaching.grading.results.roster import column_of
from snake_lessons.teaching.grading.results.scores import Record
from snake_lessons.teaching.grading.results.sheets import number_text
from snake_lessons.workspace.course import Course, is_an_amount, refuse_unknown
from snake_lessons.workspace.errors import UserError

DAY = timedelta(days=1)
_PERCENTS = {"percent": 0, "percent_a_day": 0, "most_percent": 100}
_MOODLE_TIMES = ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%A, %d %B %Y, %H:%M")
_MOODLE_UNITS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_MOODLE_LATE = re.compile(r"((\d+ [a-z]+ )+)late\b")  # as in "2 days 3 hours late"


class Rule(NamedTuple):
    percent: float
    percent_a_day: float
    most_percent: float
    due: Mapping[str, datetime]  # by lesson
    extensions: Mapping[str, datetime | timedelta]  # by student, as the instructor names them
    file_times: bool

    def percent_for(self, days: float) -> float:
        percent = self.percent + self.percent_a_day * days if days else 0
        return min(percent, self.most_percent)


class Arrival(NamedTuple):
    """What is known of when a file came."""

    time: datetime | None = None
    late_by: timedelta | None = None  # by the platform's own due date
    is_late: bool | None = None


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
        due={course.lesson_called(name): _moment("due", each) for name, each in by_lesson.items()},
        extensions={
            name: DAY * min(each, 10_000) if is_an_amount(each) else _moment(name, each)
            for name, each in extensions.items()
        },
        file_times=file_times,
    )


def _moment(name: str, value: object) -> datetime:
    """A day alone means its end."""
    if isinstance(value, str):
        with suppress(ValueError):
            value = (datetime if ":" in value else date).fromisoformat(value.strip())
    if isinstance(value, datetime) and not value.tzinfo:
        return value
    if type(value) is date:
        return datetime.combine(value, time.max)
    raise UserError("not_a_time", name=name, value=value)


class Lateness:
    """Works out each student's days, and remembers what the instructor should be told."""

    def __init__(self, rule: Rule, records: Sequence[Record], register: Register | None) -> None:
        self._rule, self._register = rule, register
        self._matches = register.matches([each.student for each in records]) if register else {}
        self._extensions: dict[Student, datetime | timedelta] = {}
        self.unused_extensions: list[str] = []
        self.penalised: list[str] = []
        self.excused: list[str] = []
        self.not_known: list[str] = []
        for name, extension in rule.extensions.items():
            found = [each.student for each in records if self._is_called(each.student, name)]
            if len(found) > 1:
                raise UserError(
                    "extension_fits_several", name=name, people=", ".join(map(str, found))
                )
            self._extensions |= dict.fromkeys(found, extension)
            self.unused_extensions += [] if found else [name]

    def _is_called(self, student: Student, name: str) -> bool:
        if plain(name) and plain(name) in map(plain, (student.name, student.id, str(student))):
            return True
        named = self._register.named(name).people if self._register else []
        return any(person in self._matches[student].people for person in named)

    def apply_to(self, record: Record, counted: Sequence[str]) -> None:
        """Days that were typed in review.csv outrank all that is known."""
        files = {f.work.lesson: f for f in record.files if f.work and f.fate == "graded"}
        for lesson in filter(files.__contains__, counted):
            days = record.days_late
            days = self._days(record, lesson, files[lesson]) if days is None else days
            if percent := self._rule.percent_for(days):
                cost = (record.points_in(lesson) or 0) * percent / 100
                values = {"lesson": lesson, "percent": percent, "points": number_text(cost)}
                kind = "late_by_days" if self._rule.percent_a_day else "late_penalty"
                record.penalties.append((Message(kind, days=days, **values), cost))
        self.penalised += [str(record.student)] if record.penalties else []

    def _days(self, record: Record, lesson: str, file: File) -> float:
        """Each day that has begun counts whole."""
        arrival, due = self._arrival(record, file), self._rule.due.get(lesson)
        extension = self._extensions.get(record.student, timedelta())
        if isinstance(extension, datetime) and due:
            extension = max(extension - due, timedelta())
        elif isinstance(extension, datetime) and arrival.time:
            due, extension = extension, timedelta()
        late_by = arrival.time - due if arrival.time and due else arrival.late_by
        if late_by is not None and isinstance(extension, timedelta):
            days = max(0, math.ceil((late_by - extension) / DAY))
            self.excused += [str(record.student)] if late_by > timedelta() and not days else []
            return days
        if arrival.is_late is None:
            self.not_known.append(str(record.student))
        elif arrival.is_late and extension:
            self.excused.append(str(record.student))
        elif arrival.is_late and self._rule.percent_a_day:
            record.doubts.append(Message("late_by_unknown_days"))
        return int(bool(arrival.is_late) and not extension and not self._rule.percent_a_day)

    def _arrival(self, record: Record, file: File) -> Arrival:
        owner = file.owner
        if owner.attempt != math.inf:  # which is work that the instructor has added by hand
            if owner.student.platform.startswith("Canvas"):
                return Arrival(is_late=owner.late)
            if owner.time:
                return Arrival(owner.time)
            if found := next(self._in_moodles_worksheet(record), None):
                return found
        if self._rule.file_times and file.modified:
            return Arrival(datetime.fromtimestamp(file.modified))
        return Arrival()

    def _in_moodles_worksheet(self, record: Record) -> Iterator[Arrival]:
        """Only one in English is understood. An extension that Moodle knows of outranks `due`."""
        if not self._register or record.student.platform != "Moodle":
            return
        sheet = self._register.roster.sheet
        columns = [column_of(sheet, each) for each in ("status", "last modified (submission)")]
        for person in self._matches[record.student].people:
            status, modified = ("" if each is None else person.row[each] for each in columns)
            late = _MOODLE_LATE.search(status)
            parts = re.findall(rf"(\d+) ({'|'.join(_MOODLE_UNITS)})", late[1] if late else "")
            by = timedelta(seconds=sum(int(count) * _MOODLE_UNITS[unit] for count, unit in parts))
            when = None if "extension granted" in status.lower() else _moodle_time(modified)
            if status or when:
                yield Arrival(when, by if status else None, bool(late))


def _moodle_time(text: str) -> datetime | None:
    for form in _MOODLE_TIMES:
        with suppress(ValueError):
            return datetime.strptime(" ".join(text.split()), form)
    return None
