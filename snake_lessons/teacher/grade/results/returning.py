"""feedback.zip: every student's page, under the name by which their platform takes it back."""

import io
import json
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from snake_lessons.teacher.grade.intake.platforms import Student, by_canvas
from snake_lessons.teacher.grade.results.matching import Register
from snake_lessons.teacher.grade.results.pages import page_of
from snake_lessons.teacher.grade.results.scores import Record

FILE_NAME = "feedback.zip"
PAGE = "feedback.html"
_KINDS = (".ipynb", ".zip", ".html", ".htm")


def names_to_return(
    records: Sequence[Record], register: Register | None
) -> dict[Student, list[str]]:
    """Moodle's come from its worksheet alone: a group's id may also be some participant's."""
    if register and register.roster.platform == "Moodle":
        matches = register.matches([record.student for record in records])
        return {
            student: [_for_moodle(p.name or p.title, p.id) for p in match.people]
            for student, match in matches.items()
        }
    return {record.student: list(_for_canvas(record)) for record in records}


def with_their_zip(
    pages: Iterable[tuple[Student, bytes]], names: Mapping[Student, list[str]]
) -> Iterator[tuple[str, bytes]]:
    """Each page, and then the zip. Where no platform would take any, they keep their names."""
    content, has_a_platform = io.BytesIO(), any(names.values())
    with zipfile.ZipFile(content, "w") as archive:
        for student, page in pages:
            yield page_of(student), page
            for name in (
                names[student] if has_a_platform else [PurePosixPath(page_of(student)).name]
            ):
                _add(archive, name, _as_a(PurePosixPath(name).suffix.lower(), page))
    yield FILE_NAME, content.getvalue()


def _for_moodle(name: str, own_id: str) -> str:
    """Moodle splits it at underscores, and takes the second part for the participant."""
    name = re.sub(r"""[\x00-\x1f_/\\:*?"<>|]""", " ", name).strip(". ")
    return f"{name}_{own_id}_assignsubmission_file_/{PAGE}"


def _for_canvas(record: Record) -> Iterator[str]:
    """Canvas gives it the name of a file that was handed in, so that must be of our kinds."""
    student = record.student
    files = [
        f
        for f in record.files
        if student.platform.startswith("Canvas") and 0 < f.owner.attempt < math.inf
    ]
    for file in sorted(files, key=lambda f: (f.fate == "graded", f.owner.attempt), reverse=True):
        ids = f"_{student.id}_{file.owner.attempt}_"
        for part in file.name.split("/"):
            if ids in part and by_canvas(part, ()) and part.lower().endswith(_KINDS):
                name, _, own_name = part.partition(ids)
                # It takes the first two numbers between underscores for ids, so team_1 is team-1.
                yield re.sub(r"(^|_)(?=\d+(_|$))", "-", name) + ids + own_name
                return


def _as_a(suffix: str, page: bytes) -> bytes:
    if suffix == ".zip":
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            _add(archive, PAGE, page)
        return content.getvalue()
    if suffix != ".ipynb":
        return page
    body = page.decode().partition("<body>")[2].rpartition("</body>")[0]
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = {"cell_type": "code", "source": "", "execution_count": None, "outputs": [output]}
    folded = {"metadata": {"editable": False, "jupyter": {"source_hidden": True}}}
    kernel = {"kernelspec": {"display_name": "Python 3", "name": "python3"}}
    whole = {"cells": [cell | folded], "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole).encode()


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
