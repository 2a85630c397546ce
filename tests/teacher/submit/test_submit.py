"""`submit` packs the live notebooks, or a copy with better work, and says what it chose."""

import os
import zipfile

import pytest

from tests.cells import run_cell
from tests.teacher.grade.handins import (
    code,
    grade,
    model,
    rows_of,
    run,
    solved,
    starter,
    write,
    zipped,
)
from tests.wording import says

WRONG = "def next_position(position, direction):\n    return position"
SCRATCH = {"cells": [code("from snake_lessons import *"), code(WRONG), code('check("renumber")')]}


def submitted(work, files):
    """The files are given oldest first."""
    for age, name in enumerate(files):
        os.utime(write(work, {name: files[name]}) / name, (0, 1_700_000_000 + age * 3600))
    output = run("submit", work).output
    return output, zipfile.ZipFile(work / "snake-submission.zip").namelist()


@pytest.mark.parametrize(
    ("name", "rival"),
    [
        ("03_movement-Copy1.ipynb", solved(next_position=WRONG)),
        ("Untitled.ipynb", SCRATCH),
        ("旧/03_movement.ipynb", solved(next_position=WRONG)),
        ("03_movement (before reset).ipynb", solved()),
    ],
    ids=["as full but wrong", "scratch", "subfolder", "equal backup"],
)
def test_a_newer_notebook_that_earns_no_more_is_left_out(work, name, rival):
    output, packed = submitted(work, {"03_movement.ipynb": solved(), name: rival})
    assert packed == ["03_movement.ipynb"]
    assert says(output, "expect", points=5, most=5)
    assert says(output, "left_out_for_better", best="03_movement.ipynb", file=name)


def test_a_moved_notebook_is_packed_with_the_files_that_it_needs(work):
    moved = solved(
        next_position="from ways import next_position as theirs\n" + model("next_position")
    )
    files = {
        "done/week 3/03_movement.ipynb": moved,
        "ways.py": model("next_position").replace("Position", "tuple"),
    }
    files |= {"03_movement.ipynb": starter(), ".ipynb_checkpoints/04.ipynb": solved("04_food")}
    output, packed = submitted(work, files)
    assert packed == ["03_movement.ipynb", "ways.py"]
    assert says(output, "last_saved", file="done/week 3/03_movement.ipynb")
    assert says(output, "expect", points=5, most=5)


def test_answers_that_only_a_left_out_copy_has_are_named(work):
    blank = "def {}(board, other=None):\n    ...".format
    files = {
        "03_movement.ipynb": solved(crawl=blank("crawl")),
        "other.ipynb": {
            "cells": [*solved()["cells"][:2], code(model("crawl")), code('check("crawl")')]
        },
    }
    for name in ("next_position", "is_blocked", "renumber", "move_snake"):
        files["other.ipynb"]["cells"].insert(2, code(f'{name} = bring("{name}")'))
    assert says(submitted(work, files)[0], "left_out_with_answers", names="crawl")


def test_a_pass_that_the_saved_notebook_lacks_gets_a_warning(work, outputs):
    run_cell(f"{model('crawl')}\ncheck('crawl')")
    output, _ = submitted(work, {"03_movement.ipynb": solved(crawl="def crawl(a, b, c, d): ...")})
    assert says(output, "passed_but_not_packed", names="crawl", lesson="3. Movement")
    assert not says(submitted(work, {"03_movement.ipynb": solved()})[0], "passed_but_not_packed")


def essay(words, **answers):
    notebook = solved("06_stripes", **answers)
    notebook["cells"][29]["source"] = f"**Why the stripes break:**\n\n{words}"
    return notebook


def test_the_score_comes_first_and_lessons_and_questions_go_by_their_titles(work):
    output, packed = submitted(work, {"我的.ipynb": essay("Odd.")})
    assert says(output.split("\n")[0], "expect", points=5, most=6)
    assert says(output, "last_saved", title="6. Stripes", file="我的.ipynb")
    assert "Why the stripes break" in output and "why_stripes_break" not in output
    assert packed == ["06_stripes.ipynb"]


@pytest.mark.parametrize("jump_tail", [None, model("jump_tail")], ids=["less", "as much"])
@pytest.mark.parametrize("order", [1, -1])
def test_an_essay_in_the_copy_that_is_left_out_is_named(work, jump_tail, order):
    names = ["06_stripes.ipynb", "06_stripes (before update 2).ipynb"]
    files = dict(zip(names, [essay("Mine.", jump_tail=jump_tail), essay("Other.")], strict=True))
    output, _ = submitted(work, dict(list(files.items())[::order]))
    best, other = names if jump_tail else names[::-1]
    assert says(output, "left_out_writing", best=best, file=other)
    assert says(output, "expect", points=5)


def test_a_deleted_lesson_is_handed_in_with_its_work(work):
    submitted(work, {"03_movement.ipynb": solved()})
    run("start", work, "--copy-only")
    (work / "03_movement.ipynb").unlink()
    assert says(run("submit", work).output, "expect", points=5)


RENAMED = {"Ann's border.ipynb": solved("01_border"), "done/part two.ipynb": solved()}


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("snake-submission (2).zip", {}),
        ("my-snake.zip", {f"try {word}.ipynb": solved() for word in ("one", "two", "six", "ten")}),
        ("ann.zip", {"my_code/crawl.py": ""}),
        ("ann.zip", {".snake-history/v1/04_food/a work.ipynb": solved("04_food")}),
    ],
)
@pytest.mark.parametrize("given", ["", "the zip"])
def test_a_students_own_zip_is_one_student(tmp_path, name, more, given):
    folder = write(tmp_path / "in", {name: zipped(RENAMED | more)})
    run("grade", folder / name if given else folder, "--out", tmp_path / "out")
    [row] = rows_of(tmp_path / "out/gradebook.csv")
    assert (row["student"], row["total"]) == (name.removesuffix(".zip"), "9")


def test_a_class_in_which_the_teacher_ran_a_check_is_not_one_student(tmp_path):
    files = {f"{who}_7_03_movement.ipynb": solved() for who in ("leeann_101", "wubo_102")}
    rows = grade(tmp_path, {"submissions.zip": zipped(files | {"my_code/crawl.py": ""})})
    assert len({row["student"] for row in rows}) == 2
