"""`submit` packs the best work, wherever it is, and says what it chose."""

import os
import zipfile

import pytest

from tests.cells import run_cell
from tests.teaching.grading.handins import code, model, run, solved, starter, write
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
    assert says(output, "passed_but_not_packed", names="crawl", lesson="03_movement")
    assert not says(submitted(work, {"03_movement.ipynb": solved()})[0], "passed_but_not_packed")
