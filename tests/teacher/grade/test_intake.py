"""Whose each file is, which attempt counts, and what is refused."""

# ruff: noqa: E501

import io
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snake_lessons.course import QUESTIONS, SNAKE
from snake_lessons.notebook.notebooks import read_notebook
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.storage import Unreadable
from snake_lessons.teacher.grade.intake import collect, downloads
from snake_lessons.teacher.grade.intake.reader import Lessons
from tests.teacher.grade.handins import NAMES, as_bytes, code, markdown, run, solved, write, zipped
from tests.wording import says

pytestmark = pytest.mark.usefixtures("each_notebook_once")
WORK = as_bytes(solved())
ONE = zipped({"03_movement.ipynb": WORK})


def fates(path):
    return {file.name: (file.fate, file.reason) for file in collect([path], Course(SNAKE))}


def students(path):
    return [str(file.student) for file in collect([path], Course(SNAKE)) if file.fate == "graded"]


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["ann/a/b.ipynb", "bo/03_movement.ipynb"], ["ann", "bo"]),
        (["ann/snake_2026_12_a.ipynb", "bo_1_2_x.y/a.ipynb"], ["ann", "bo_1_2_x.y"]),
        (["ann/week 1/a.ipynb", "ann/week 2/a.ipynb"], ["ann"]),
        (["ann.ipynb", "bo.ipynb.txt", "cy.zip"], ["ann", "bo", "cy"]),
        (["03_movement.ipynb", "03_movement (before reset).ipynb"], ["class"]),
        (["03_movement.ipynb", "03_movement (1).ipynb"], ["03_movement", "03_movement (1)"]),
        (["submitted/ann/snake/a.ipynb", "submitted/bo/snake/a.ipynb"], ["ann", "bo"]),
        (["leeann_11_901_03_movement.ipynb", "leeann_LATE_12_902_snake-submission.zip"], ["leeann (11)", "leeann (12)"]),
        (["week 3/leeann_11_901_a.ipynb", "week 3/wubo_12_902_a.ipynb"], ["leeann (11)", "wubo (12)"]),
        (["Ann Lee_7_assignsubmission_file_/a.ipynb", "吴波_8_assignsubmission_file/a.zip"], ["Ann Lee (7)", "吴波 (8)"]),
        (["Ann Lee_7_assignsubmission_file_03_04_05_x.ipynb"], ["Ann Lee (7)"]),
        (["Snake_3_alee_attempt_2026-12-01-10-00-00_a.ipynb"], ["alee"]),
        ([f"Snake_{user}_attempt_2026-12-01-10-00-00_a.ipynb" for user in ("x_lee", "x_b_lee")], ["b_lee", "lee"]),
        (["cy_03_movement.ipynb", "leeann_11_901_a.ipynb"], ["cy", "leeann (11)"]),
        (["Ann_7_assignsubmission_file_Bo_8_assignsubmission_file_a.ipynb"], ["Ann (7)"]),
    ],
)  # fmt: skip
def test_a_layout_names_its_students(tmp_path, as_zip, names, expected):
    files = {name: ONE if name.endswith(".zip") else WORK for name in names}
    write(tmp_path, {"class.zip": zipped(files)}) if as_zip else write(tmp_path / "class", files)
    assert students(tmp_path / ("class.zip" if as_zip else "class")) == expected


def test_a_zipped_folder_is_not_a_student(tmp_path):
    files = {"class/ann/a.ipynb": WORK, "class/bo/a.ipynb": WORK, "__MACOSX/class/._ann": b"\0"}
    write(tmp_path, {"class.zip": zipped(files)})
    assert students(tmp_path / "class.zip") == students(tmp_path) == ["ann", "bo"]


def test_a_file_that_is_given_directly_has_a_student(tmp_path):
    write(
        tmp_path,
        {"ann/03_movement.ipynb": WORK, "bo.ipynb": WORK, "cy.zip": ONE, "di_4_9_a.zip": ONE},
    )
    paths = ["ann/03_movement.ipynb", "bo.ipynb", "cy.zip", "di_4_9_a.zip"]
    assert [students(tmp_path / path) for path in paths] == [["ann"], ["bo"], ["cy"], ["di (4)"]]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_name_without_the_utf8_flag_is_read(tmp_path, encoding):
    name = "王小明".encode(encoding)
    content = zipped({"x" * len(name) + "\\a.ipynb": WORK}).replace(
        b"x" * len(name) + b"\\", name + b"\\"
    )
    assert students(write(tmp_path, {"a.zip": content}) / "a.zip") == ["王小明"]


@pytest.mark.parametrize(
    "oldest_first",
    [
        ["a_1_99_x.ipynb", "a_LATE_1_100_a.ipynb"],
        ["S_a_attempt_2026-11-30-10-00-00_z.ipynb", "S_a_attempt_2026-12-01-09-00-00_a.ipynb"],
        ["a/lesson.ipynb", "a/lesson (2).ipynb", "a/lesson (10).ipynb"],
        ["a/03_movement (before reset 2).ipynb", "a/03_movement.ipynb"],
    ],
)
def test_the_latest_attempt_counts(tmp_path, oldest_first):
    found = fates(write(tmp_path, dict.fromkeys(reversed(oldest_first), WORK)))
    assert [found[name][0] for name in oldest_first] == ["replaced"] * (len(found) - 1) + ["graded"]
    assert says(found[oldest_first[-1]][1], "latest_attempt")


def test_the_clock_outranks_the_name_but_a_starter_replaces_no_work(tmp_path):
    write(
        tmp_path,
        {
            "a/2.ipynb": WORK,
            "a/1.ipynb": WORK,
            "a/3.ipynb": solved(last=["print(1)"], **dict.fromkeys(NAMES)),
        },
    )
    for seconds, name in enumerate("213", 1):
        os.utime(tmp_path / f"a/{name}.ipynb", (seconds * 100, seconds * 100))
    assert [fate for fate, _ in fates(tmp_path).values()] == ["graded", "replaced", "replaced"]


def test_an_earlier_attempt_with_more_answers_is_pointed_out(tmp_path):
    found = fates(write(tmp_path, {"a_1_1_x.ipynb": WORK, "a_1_2_x.ipynb": solved(crawl=None)}))
    assert says(found["a_1_2_x.ipynb"][1], "earlier_attempt_is_fuller", file="a_1_1_x.ipynb")


def test_a_student_with_only_clutter_does_not_vanish(tmp_path):
    write(
        tmp_path,
        {
            "ann/.ipynb_checkpoints/a.ipynb": WORK,
            ".DS_Store": b"\0",
            "cy/.DS_Store": b"\0",
            "cy/a.ipynb": WORK,
        },
    )
    (tmp_path / "bo").mkdir()
    found = {
        str(f.student): f.fate for f in collect([tmp_path], Course(SNAKE)) if f.fate != "ignored"
    }
    assert found == {"ann": "not_a_lesson", "bo": "not_a_lesson", "cy": "graded"}


def test_a_zip_cannot_write_anywhere(tmp_path):
    names = ["../../ann/a.ipynb", f"{tmp_path}/bo.ipynb", "..\\..\\cy\\a.ipynb"]
    write(tmp_path, {"x/y/a.zip": zipped(dict.fromkeys(names, WORK))})
    assert run("grade", tmp_path / "x/y/a.zip", "--out", tmp_path / "x/y/out").exit_code == 0
    assert list(tmp_path.rglob("*.ipynb")) == []
    assert len(list(tmp_path.glob("x/y/out/feedback/*.html"))) == 3


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)}) if depth else ONE


def with_bzip2():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.ipynb", WORK)
    return buffer.getvalue()


def test_what_is_past_a_limit_is_refused_and_the_rest_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "LARGEST_FILE", downloads.MEGABYTE)
    monkeypatch.setattr(downloads, "INNER_ALLOWANCE", (2 * downloads.MEGABYTE, 10))
    handed_in = {
        "larger than the limit of 1 MB": zipped({"a.ipynb": b" " * 2**21}),
        "unpacks to more than 2 MB": zipped({f"{n}.ipynb": b" " * 2**20 for n in range(3)}),
        "more than 10 files": zipped({f"{n}.txt": "a" for n in range(11)}),
        "inside 5 others": nested(4),
        "unusual way": with_bzip2(),
        "zip is empty": zipped({}),
    }
    files = {f"{words}/a.zip": content for words, content in handed_in.items()}
    write(tmp_path, {"class.zip": zipped(files | {"fine/a.zip": nested(3)})})
    found = {str(file.student): file for file in collect([tmp_path / "class.zip"], Course(SNAKE))}
    assert found.pop("fine").fate == "graded"
    assert {words: (f.fate, words in f.reason) for words, f in found.items()} == dict.fromkeys(
        handed_in, ("unreadable", True)
    )


@pytest.mark.skipif(os.name != "posix", reason="it makes a link and a pipe")
def test_links_and_pipes_are_not_read(tmp_path):
    write(tmp_path, {"ann/a.ipynb": WORK, "bo/notes.txt": "hello"})
    (tmp_path / "bo/a.ipynb").symlink_to(tmp_path / "ann/a.ipynb")
    os.mkfifo(tmp_path / "bo/b.ipynb")
    assert [fate for fate, _ in fates(tmp_path).values()] == [
        "graded",
        "unreadable",
        "unreadable",
        "not_a_lesson",
    ]


@given(st.integers(0, len(ONE) - 1), st.integers(0, 255), st.booleans())
def test_a_damaged_zip_always_gets_a_row(tmp_path_factory, place, byte, near_the_end):
    content = bytearray(ONE)
    content[-(place % 90) if near_the_end else place] = byte
    assert fates(write(tmp_path_factory.mktemp("zip"), {"ann/a.zip": bytes(content)}))


json_values = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3)
    | st.dictionaries(st.sampled_from(["cells", "worksheets", "source", "metadata", "id", "cell_type"]), inner),
)  # fmt: skip


@given(json_values)
def test_any_json_is_read_or_refused_with_a_cause(value):
    try:
        cells = read_notebook("a.ipynb", as_bytes({"cells": value})).cells
    except Unreadable as error:
        assert says(str(error), "no_cells")
    else:
        assert Lessons(SNAKE).found_in(cells, "03_movement.ipynb") == []


def cells_of(notebook):
    return read_notebook("a.ipynb", as_bytes(notebook)).cells


@pytest.mark.parametrize("lesson", SNAKE.lessons)
def test_a_lesson_is_known_by_its_content(lesson):
    notebook = solved(lesson)
    assert Lessons(SNAKE).found_in(cells_of(notebook), "00_welcome.ipynb") == [lesson]
    asks = sum("Double-click here" in cell.source for cell in cells_of(notebook))
    assert Lessons(SNAKE).work_in(cells_of(notebook), lesson).written == dict.fromkeys(
        QUESTIONS.get(lesson, {}), ""
    )
    assert asks == len(QUESTIONS.get(lesson, {})) - (lesson in SNAKE.projects)
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert Lessons(SNAKE).found_in(cells_of(notebook), "a") == [lesson]


def test_two_lessons_pasted_together_are_both_found():
    notebook = solved("04_food", first=solved()["cells"])
    assert Lessons(SNAKE).found_in(cells_of(notebook), "a") == ["03_movement", "04_food"]


def with_written(*cells):
    notebook = solved("06_stripes")
    [place] = [
        i for i, cell in enumerate(notebook["cells"]) if "Double-click" in "".join(cell["source"])
    ]
    given = notebook["cells"][place]
    notebook["cells"][place : place + 1] = [given if cell is None else cell for cell in cells]
    return notebook


@pytest.mark.parametrize(
    "cells",
    [
        [markdown("**Why the stripes break:**\n\nBoth ends are red.")],
        [markdown("Both ends are red.")],
        [None, markdown("Both ends are red.")],
        [code("**Why the stripes break:**\nBoth ends are red.")],
    ],
)
def test_a_written_answer_is_found_wherever_it_was_typed(cells):
    assert Lessons(SNAKE).work_in(cells_of(with_written(*cells)), "06_stripes").written == {
        "why_stripes_break": "Both ends are red."
    }
