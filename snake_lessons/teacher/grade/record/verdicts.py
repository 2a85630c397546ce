"""Says which work has still to be checked, given the verdicts that the record holds."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from snake_lessons.notebook.storage import checksum
from snake_lessons.teacher.grade.cache import digest, kit_fingerprint
from snake_lessons.teacher.grade.intake.attempts import File
from snake_lessons.teacher.grade.messages import Work
from snake_lessons.teacher.grade.record.database import Database
from snake_lessons.teacher.grade.record.entries import Row, in_force
from snake_lessons.teacher.grade.running.lanes import Setup


def verdict_keys(files: Sequence[File], setup: Setup) -> dict[int, str]:
    """For each file that is graded, a digest of all that its verdicts depend on."""
    course, is_sandboxed = setup.course, bool(setup.protection.wrapper)
    supplied = {name: checksum(content) for name, content in course.files.items()}
    kit = digest(kit_fingerprint(), sys.version_info[:2], setup.seed, is_sandboxed, supplied)
    own_cases = digest(course.private, course.show_hidden)
    return {
        index: digest(file.work, kit, file.work.lesson in course.private and own_cases)
        for index, file in enumerate(files)
        if file.work and file.fate == "graded"
    }


def unchecked_by_key(database: Database) -> dict[str, list[str]]:
    """For each notebook that has its verdicts, the answers that could not be checked."""
    return {key: _unchecked(marked) for key, marked in database.read("verdicts").items()}


def _unchecked(marked: Mapping[str, Any]) -> list[str]:
    statuses = {name: verdict["status"] for name, (verdict, *_) in marked["answers"].items()}
    return [name for name in statuses if statuses[name] == "needs_review"]


def still_to_check(
    files: Sequence[File], keys: Mapping[int, str], database: Database
) -> dict[str, Work]:
    """The work that is new, or could not be checked before and has not been marked since."""
    marked = {row for row, typed in in_force(database.entries()).items() if typed.text("points")}
    unchecked, works = unchecked_by_key(database), {}
    for index, key in keys.items():
        student, work = str(files[index].student), files[index].work
        waiting = {Row(student, name) for name in unchecked.get(key, [])} - marked
        if work and (key not in unchecked or waiting):
            works[key] = work
    return works
