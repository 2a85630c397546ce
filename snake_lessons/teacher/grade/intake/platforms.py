"""Reads who handed in a file, and when, from the name that a learning platform gave it.

Each `by_...` function returns an Owner, or None if the name does not fit. layout.py decides when to
trust a pattern, since a student's own file name can fit by chance. results/feedback.py builds
Canvas's and Moodle's names again, to return feedback, so change it too if a format changes.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

ANONYMOUS = "Canvas, anonymous"

# "Ann Lee_41_assignsubmission_file_" begins with NAME_ID. Moodle's default group has no id.
_MOODLE = re.compile(r"(?P<name>.*?)(_(?P<id>\d+))?_assignsubmission_")
# Snake_alee_attempt_2026-01-31-09-00-00 is ASSIGNMENT_USER_WORD_TIME. The word gets translated.
_BLACKBOARD = re.compile(r"(?P<name>.+?_.+?)_(?P<word>[^_\d]+)_(?P<time>\d{4}(-\d\d){5})")
# 41-900 - Ann Lee - Jan 31, 2026 900 AM is ID-ASSIGNMENT - NAME - TIME. Any time has a year in it.
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>((?! - ).){0,30}?20\d\d(?!\d).*?)( - |$)"
)
_BRIGHTSPACE_TIMES = [
    f"{day} {time}"
    for day in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")
    for time in ("%I%M %p", "%H%M")
]
# leeann_LATE_41_900_a.ipynb is NAME_LATE_ID_ATTEMPT_FILE, where only late work has _LATE. 41 is the
# student's id, and 900 is the upload's number, which rises with each attempt. A link or a typed
# answer ends in link.html or text.html, in place of ATTEMPT_FILE.
_CANVAS_FILE = r"((?P<attempt>[1-9]\d{0,29})_(?P<file>.*\.\w+)|(link|text)\.html)$"
_CANVAS_ENDING = rf"(?P<late>_late)?_(?P<id>[1-9]\d*)_{_CANVAS_FILE}"
_CANVAS = re.compile(rf"(?P<name>.*?){_CANVAS_ENDING}", re.IGNORECASE)
# team_1_41_900_a.ipynb: a group's name can end in a number.
_CANVAS_NUMBERED = re.compile(rf"(?P<name>.*?_\d+){_CANVAS_ENDING}", re.IGNORECASE)
# LATE_anon_k7Qd2_900_a.ipynb: in anonymous marking, the id is five random characters.
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>\w{{5}})_{_CANVAS_FILE}")


@dataclass(frozen=True, order=True)
class Student:
    """A person or a group, as the download names them."""

    name: str
    id: str = ""
    platform: str = ""
    roster_name: str = field(default="", compare=False)
    other_names: frozenset[str] = field(default=frozenset(), compare=False)  # also used for them

    def __str__(self) -> str:
        return f"{self.name} ({self.id})".strip() if self.id else self.name

    @property
    def shown(self) -> str:
        """The student's name for reports and pages."""
        return self.roster_name or str(self)


class Owner(NamedTuple):
    """A student, and all else that a file's name tells of one hand-in."""

    student: Student
    attempt: float = 0  # a later one is higher. Work that the teacher has added is infinity
    late: bool = False
    unread_time: str = ""  # the time as the file's name gives it, if that could not be parsed
    others: "tuple[Owner, ...]" = ()  # other readings of the file's name, for a roster to decide
    doubt: str = ""  # why this student can have no total
    time: datetime | None = None  # when it was handed in, where the file's name tells
    is_own_zip: bool = False  # the file is in a zip from Hand in, or from Download my work


def by_moodle(name: str) -> Owner | None:
    match = _MOODLE.match(name)
    return Owner(Student(match["name"], match["id"] or "", "Moodle")) if match else None


def by_blackboard(name: str, in_any_language: bool = False) -> Owner | None:
    """Read a Blackboard name. The student is still ASSIGNMENT_USER, which layout.py splits."""
    match = _BLACKBOARD.match(name)
    if not match or not (in_any_language or match["word"] == "attempt"):
        return None
    owner = Owner(Student(match["name"], "", "Blackboard"), int(match["time"].replace("-", "")))
    with suppress(ValueError):
        return owner._replace(time=datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"))
    return owner


def by_brightspace(name: str) -> Owner | None:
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
    """Read a Canvas name. team_1_41_900_a.ipynb has two readings: the id is either 1 or 41."""
    if match := _CANVAS_ANONYMOUS.match(name):
        return _canvas_owner(match, ANONYMOUS)
    if not (match := _CANVAS.match(name)):
        return None
    owner, other = _canvas_owner(match), _CANVAS_NUMBERED.match(name)
    # There is only one reading if _LATE marks the name's end, or a lesson's name the file's start.
    is_certain = match["late"] or (match["file"] or "").startswith(tuple(lessons))
    if not is_certain and other and other["name"] == f"{match['name']}_{match['id']}":
        return owner._replace(others=(_canvas_owner(other),))
    return owner


def _canvas_owner(match: re.Match[str], platform: str = "Canvas") -> Owner:
    student = Student(match["name"], match["id"], platform)
    return Owner(student, int(match["attempt"] or 0), bool(match["late"]))
