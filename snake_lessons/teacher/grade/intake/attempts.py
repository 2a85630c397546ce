"""Chooses among a student's several notebooks of one lesson (*rivals*): the latest counts.

It also notices a folder that was taken for one student, but may hold several people's work. That
student gets a *doubt*: a sentence for the teacher, in place of a total.
"""

import re
from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from snake_lessons.locale import Message
from snake_lessons.notebook.history import is_a_backup
from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.grade.intake.platforms import Owner, Student
from snake_lessons.teacher.grade.protocol import Work, words_as_data, words_from

SAME_MOMENT = 2  # seconds: copying a folder spreads its files' times by about this much
# How many differently named notebooks of one lesson suggest that a folder holds several people.
MAYBE_A_CLASS, SURELY_A_CLASS = 2, 4
# What people call their own copies. Any other word in a file's name may be somebody's name.
_COPY_WORDS = set(
    """ipynb zip txt json copy of my snake lesson notebook untitled submission work homework week
    attempt try first second third last latest final real old older earlier new newer later version
    draft backup done fixed before reset update restore
    副本 最终版 最终 备份 草稿 作业 新 旧""".split()  # noqa: SIM905
)
# Such as "late work", "section 2", "lab_b", or "三班" (class three).
_CONTAINER = re.compile(
    r"(late|email(ed)?|section|class|week|lab|tutorial|submissions?|students|snake|迟交|补交)"
    r"([\s_-]*(\d+|work|submissions?)|[\s_-]+[a-z]\d*)?|.{1,12}班",
    re.IGNORECASE,
)


def is_a_container(name: str) -> bool:
    """Whether this names a folder of people, such as "late" or "section 2", and no person."""
    return bool(_CONTAINER.fullmatch(name))


@dataclass(frozen=True)
class File:
    """One file of a download. `fate` is graded, replaced, ignored, unreadable or not_a_lesson."""

    name: str
    fate: str
    reason: str = ""  # a sentence about its fate
    work: Work | None = None
    modified: float = 0
    owner: Owner = field(default=Owner(Student("")))
    name_encoding: str = "utf-8"

    @property
    def student(self) -> Student:
        return self.owner.student

    @property
    def version(self) -> str:
        """A checksum of the notebook's code and written answers."""
        return digest(self.work.code, self.work.written) if self.work else ""

    @property
    def hand_in(self) -> str:
        """A key for this student's handing in of this version."""
        return f"{self.student} {self.version}"


def file_as_data(file: File) -> dict[str, Any]:
    """Serialise a file for marks.db, which stores its work separately."""
    owner, student = file.owner, file.student
    return {
        "name": file.name,
        "fate": file.fate,
        "reason": words_as_data(file.reason),
        "modified": file.modified,
        "name_encoding": file.name_encoding,
        "student": [student.name, student.id, student.platform, student.roster_name],
        "attempt": owner.attempt,
        "late": owner.late,
        "doubt": words_as_data(owner.doubt),
        "time": owner.time and owner.time.isoformat(),
        "is_own_zip": owner.is_own_zip,
    }


def file_from(data: dict[str, Any], work: Work | None) -> File:
    time = data["time"] and datetime.fromisoformat(data["time"])
    student = Student(*data["student"])
    doubt, reason = words_from(data["doubt"]), words_from(data["reason"])
    owner = Owner(student, data["attempt"], data["late"], doubt=doubt, time=time)
    owner = owner._replace(is_own_zip=data["is_own_zip"])
    return File(
        data["name"], data["fate"], reason, work, data["modified"], owner, data["name_encoding"]
    )


def works_begun(files: Iterable[File]) -> list[Work]:
    """Return the graded notebooks that have any answer. If none has, return them all."""
    works = [file.work for file in files if file.work and file.fate == "graded"]
    return [work for work in works if work.answers_begun] or works


def _rivals_among(files: Iterable[File]) -> dict[tuple[Student, str], list[File]]:
    rivals = defaultdict(list)
    for file in files:
        if file.work:
            rivals[file.student, file.work.lesson].append(file)
    return rivals


def with_classes_doubted(files: list[File]) -> list[File]:
    """Put a doubt on each student whose folder may really hold several people's work."""
    # For each student and lesson, the files, by the words in their paths that may be names.
    by_lesson: dict[Student, list[dict[tuple[str, ...], str]]] = defaultdict(list)
    unsure = (file for file in files if _answers_begun(file) and not file.owner.is_own_zip)
    for (student, lesson), rivals in _rivals_among(unsure).items():
        by_words = {_possible_names(file.name, lesson, student): file.name for file in rivals}
        by_lesson[student].append({words: name for words, name in by_words.items() if words})
    suspects = {}
    for student, lessons in by_lesson.items():
        # In a folder such as "late", different people may have sent different lessons.
        names = dict(ChainMap(*lessons)) if is_a_container(student.name) else max(lessons, key=len)
        if len(names) > 1 and not student.platform:
            suspects[student] = sorted(names.values())
    # Among folders that are plainly students, one with a few copies is a student too.
    least = MAYBE_A_CLASS if len(suspects) > len(by_lesson) / 2 else SURELY_A_CLASS
    doubts = {
        student: Message("layout_not_known", count=len(names), one=names[0], other=names[1])
        for student, names in suspects.items()
        if len(names) >= least or is_a_container(student.name)
    }
    return [_doubted(file, doubts.get(file.student, "")) for file in files]


def _possible_names(path: str, lesson: str, student: Student) -> tuple[str, ...]:
    """The words in a file's path that may be somebody's name."""
    below = path.split(f"{student.name}/", 1)[-1].split(f"{student.name}.zip/", 1)[-1]
    # A word with any number after it (student_12), or a long number alone (20417).
    words = re.findall(r"([^\W\d_]+)[ _-]?(\d*)|(\d{4,})", below.lower().replace(lesson, "/"))
    known = {*_COPY_WORDS, *re.findall(r"[^\W\d_]+", f"{lesson} {student.name}".lower())}
    return tuple(
        word + number + long_number
        for word, number, long_number in words
        if word not in known and not re.fullmatch(r"[a-z]\d?", word + number)
    )


def _doubted(file: File, doubt: str) -> File:
    return replace(file, owner=file.owner._replace(doubt=doubt)) if doubt else file


def with_the_latest_counting(files: list[File]) -> Iterator[File]:
    """Among a student's notebooks of one lesson, mark all but the latest as replaced."""
    yield from (file for file in files if not file.work)
    for rivals in _rivals_among(files).values():
        latest = _latest(rivals)
        fullest = max(rivals, key=_answers_begun)
        has_lost_answers = _answers_begun(fullest) > _answers_begun(latest)
        kind = "earlier_attempt_is_fuller" if has_lost_answers else "latest_attempt"
        reason = Message(kind, count=len(rivals), file=fullest.name)
        counting = _doubted(latest, _doubt_about_the_order(rivals))
        yield replace(counting, reason=reason) if len(rivals) > 1 else latest
        for file in rivals:
            if file is not latest:
                yield replace(file, fate="replaced", reason=Message("replaced", file=latest.name))


def _doubt_about_the_order(rivals: list[File]) -> str:
    times = {file.owner.unread_time for file in rivals if _answers_begun(file)}
    return Message("order_not_known", time=max(times)) if len(times) > 1 else ""


def _answers_begun(file: File) -> int:
    return file.work.answers_begun if file.work else 0


def _latest(attempts: list[File]) -> File:
    """Choose the latest attempt: by the platform's order, the file's time, and then its name.

    A notebook with no answers never replaces one with some.
    """

    def rank(file: File) -> tuple[bool, float]:
        return bool(_answers_begun(file)), file.owner.attempt

    def by_name(file: File) -> tuple[bool, list[int], str]:
        numbers = [int(digits) for digits in re.findall(r"\d{1,30}", file.name)]
        return not is_a_backup(file.name), numbers, file.name

    highest = max(map(rank, attempts))
    best = [file for file in attempts if rank(file) == highest]
    newest = max(file.modified for file in best)
    return max((file for file in best if file.modified > newest - SAME_MOMENT), key=by_name)
