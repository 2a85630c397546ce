"""What the names that a learning platform gives to files say about who handed them in."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

ANONYMOUS = "Canvas, anonymous"

_MOODLE = re.compile(r"(?P<name>.*?)(_(?P<id>\d+))?_assignsubmission_")  # no id: the default group
_BLACKBOARD = re.compile(r"(?P<name>.+?_.+?)_(?P<word>[^_\d]+)_(?P<time>\d{4}(-\d\d){5})")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>((?! - ).){0,30}?20\d\d(?!\d).*?)( - |$)"
)
_BRIGHTSPACE_TIMES = [
    f"{day} {time}"
    for day in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
    for time in ("%I%M %p", "%H%M")
]
_CANVAS_FILE = r"((?P<attempt>[1-9]\d{0,29})_(?P<file>.*\.\w+)|(link|text)\.html)$"
_CANVAS_ENDING = rf"(?P<late>_late)?_(?P<id>[1-9]\d*)_{_CANVAS_FILE}"
_CANVAS = re.compile(rf"(?P<name>.*?){_CANVAS_ENDING}", re.IGNORECASE)
_CANVAS_NUMBERED = re.compile(rf"(?P<name>.*?_\d+){_CANVAS_ENDING}", re.IGNORECASE)
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>\w{{5}})_{_CANVAS_FILE}")


@dataclass(frozen=True, order=True)
class Student:
    """A person or a group, as the download names them."""

    name: str
    id: str = ""
    platform: str = ""
    roster_name: str = field(default="", compare=False)
    other_names: frozenset[str] = field(default=frozenset(), compare=False)  # of their folders

    def __str__(self) -> str:
        return f"{self.name} ({self.id})".strip() if self.id else self.name

    @property
    def shown(self) -> str:
        """What pages call them."""
        return self.roster_name or str(self)


class Owner(NamedTuple):
    """A student, and all else that a file's name tells of one hand-in."""

    student: Student
    attempt: float = 0  # a later one is higher
    late: bool = False
    unread_time: str = ""  # the attempt's, if it is in words that are not known
    others: "tuple[Owner, ...]" = ()  # other readings of the file's name, for a roster to decide
    doubt: str = ""  # why this student can have no total
    time: datetime | None = None  # when it was handed in, where the file's name tells
    is_own_zip: bool = False  # the file is in a zip from Hand in, or from Download my work


def by_moodle(name: str) -> Owner | None:
    """Read a name such as `Ann Lee_41_assignsubmission_file_`."""
    match = _MOODLE.match(name)
    return Owner(Student(match["name"], match["id"] or "", "Moodle")) if match else None


def by_blackboard(name: str, in_any_language: bool = False) -> Owner | None:
    """Read `Snake_alee_attempt_2026-01-31-09-00-00`. The assignment stays in the student's name."""
    match = _BLACKBOARD.match(name)
    if not match or not (in_any_language or match["word"] == "attempt"):
        return None
    owner = Owner(Student(match["name"], "", "Blackboard"), int(match["time"].replace("-", "")))
    with suppress(ValueError):
        return owner._replace(time=datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"))
    return owner


def by_brightspace(name: str) -> Owner | None:
    """Read a name such as `41-900 - Ann Lee - Jan 31, 2026 900 AM`."""
    if not (match := _BRIGHTSPACE.match(name)):
        return None
    student = Student(match["name"], match["id"], "Brightspace")
    time = re.sub(r"[,.:_]", "", match["time"]).replace("Sept ", "Sep ")
    time = re.sub(r"\b(\d{3})\b", r"0\1", time)  # 126 is 1:26, not 12:06
    for form in _BRIGHTSPACE_TIMES:
        with suppress(ValueError):
            moment = datetime.strptime(time, form)
            return Owner(student, int(f"{moment:%Y%m%d%H%M}"), time=moment)
    return Owner(student, unread_time=match["time"])


def by_canvas(name: str, lessons: Iterable[str]) -> Owner | None:
    """Read `leeann_41_90_a.ipynb`. `team_1_41_90_a.ipynb` has two readings: the id is 1 or 41."""
    if match := _CANVAS_ANONYMOUS.match(name):
        return _canvas_owner(match, ANONYMOUS)
    if not (match := _CANVAS.match(name)):
        return None
    owner, other = _canvas_owner(match), _CANVAS_NUMBERED.match(name)
    is_plain = match["late"] or (match["file"] or "").startswith(tuple(lessons))
    if not is_plain and other and other["name"] == f"{match['name']}_{match['id']}":
        return owner._replace(others=(_canvas_owner(other),))
    return owner


def _canvas_owner(match: re.Match[str], platform: str = "Canvas") -> Owner:
    student = Student(match["name"], match["id"], platform)
    return Owner(student, int(match["attempt"] or 0), bool(match["late"]))
