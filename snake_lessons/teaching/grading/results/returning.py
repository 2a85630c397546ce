"""feedback.zip: every student's page, under the name by which their platform takes it back."""

import io
import json
import math
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from snake_lessons.teaching.grading.intake.platforms import by_canvas
from snake_lessons.teaching.grading.results.matching import Register
from snake_lessons.teaching.grading.results.pages import page_of
from snake_lessons.teaching.grading.results.scores import Record

FILE_NAME = "feedback.zip"
PAGE = "feedback.html"


def feedback_zip(
    records: Sequence[Record], pages: Mapping[str, bytes], register: Register | None
) -> tuple[bytes, list[str]]:
    """Also gives who is left out. Where no platform would take any, the pages keep their names."""
    matches = register.matches([record.student for record in records]) if register else {}
    files, left_out = dict[str, bytes](), list[str]()
    for record in records:
        student, page = record.student, pages[page_of(record.student)]
        if register and register.roster.platform == "Moodle":
            # A group's own id is not a participant's, and might be a stranger's.
            people = [(each.name or each.title, each.id) for each in matches[student].people]
        else:
            people = [(student.name, student.id)] if student.platform == "Moodle" else []
        theirs = {_for_moodle(name, own_id): page for name, own_id in people if own_id}
        theirs = theirs or dict(_for_canvas(record, page))
        files |= theirs
        left_out += [] if theirs else [str(student)]
    if not files:
        return _zipped({PurePosixPath(name).name: page for name, page in pages.items()}), []
    return _zipped(files), left_out


def _for_moodle(name: str, own_id: str) -> str:
    """Moodle splits it at underscores, and takes the second part for the participant."""
    name = re.sub(r"""[\x00-\x1f_/\\:*?"<>|]""", " ", name).strip(". ")
    return f"{name}_{own_id}_assignsubmission_file_/{PAGE}"


def _for_canvas(record: Record, page: bytes) -> Iterator[tuple[str, bytes]]:
    """Canvas gives it the name of the file that was handed in, so it must be of that kind."""
    student = record.student
    files = [file for file in record.files if 0 < file.owner.attempt < math.inf]
    if student.platform != "Canvas" or not files:
        return
    file = max(files, key=lambda file: (file.fate == "graded", file.owner.attempt))
    ids = f"_{student.id}_{file.owner.attempt}_"
    parts = (part for part in file.name.split("/") if ids in part and by_canvas(part, ()))
    if download := next(parts, None):
        own_name = download.partition(ids)[2]
        # It takes the first two numbers between underscores for the ids, so team_1 must be team1.
        name = re.sub(r"(^|_)(?=\d+(_|$))", "-", download.partition(ids)[0])
        yield f"{name}{ids}{own_name}", _as_a(PurePosixPath(own_name).suffix.lower(), page)


def _as_a(suffix: str, page: bytes) -> bytes:
    if suffix == ".zip":
        return _zipped({PAGE: page})
    if suffix != ".ipynb":
        return page
    body = page.decode().partition("<body>")[2].rpartition("</body>")[0]
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = {"cell_type": "code", "source": "", "execution_count": None, "outputs": [output]}
    folded = {"metadata": {"editable": False, "jupyter": {"source_hidden": True}}}
    kernel = {"kernelspec": {"display_name": "Python 3", "name": "python3"}}
    whole = {"cells": [cell | folded], "metadata": kernel, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(whole).encode()


def _zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()
