"""Every kind of messy submission, with its right result."""

# ruff: noqa: E501

import json
from dataclasses import dataclass, field

from tests.cells import solution_with
from tests.teacher.grade.handins import (
    NAMES,
    as_bytes,
    code,
    markdown,
    model,
    solved,
    starter,
    zipped,
)


@dataclass
class Kind:
    """`losing` names the exercises that get `status`. The others pass."""

    content: object
    losing: list = field(default_factory=list)
    status: str = "failed"
    words: str = ""
    name: str = "03_movement.ipynb"

    @property
    def points(self):
        return (
            None if self.status in ("unreadable", "not_a_lesson") else len(NAMES) - len(self.losing)
        )


def reshaped(change, **top):
    notebook = solved()
    notebook["cells"] = [each for cell in notebook["cells"] for each in change(cell)]
    return notebook | top


def without(cell, *keys):
    return {key: value for key, value in cell.items() if key not in keys}


def is_check(cell):
    return "".join(cell["source"]).startswith("check(")


def renumber_that(*lines):
    return "def renumber(board):\n" + "".join(f"    {line}\n" for line in lines)


def losing_renumber(words, *lines):
    return Kind(solved(renumber=renumber_that(*lines)), ["renumber"], words=words)


TEXT = as_bytes(solved()).decode()
UP_IS_DOWN = solution_with("next_position", "y - 1", "y + 1")
WRONG_RENUMBER = renumber_that("board[0][0] = 7")
FULL_WIDTH_COLON = model("renumber").replace("FOOD:", "FOOD\uff1a")

MESSY = {
    "clean": Kind(solved()),
    "duplicated": Kind(reshaped(lambda cell: [cell, cell])),
    "stripped": Kind(reshaped(lambda cell: [without(cell, "id", "metadata")], metadata={}), name="work.ipynb"),
    "only the answers": Kind(starter() | {"metadata": {}, "cells": [code(model(name)) for name in NAMES]}, name="Untitled.ipynb"),
    "renamed": Kind(solved(), name="lesson (1).ipynb"),
    "named txt": Kind(solved(), name="03_movement.ipynb.txt"),
    "named json": Kind(solved(), name="movement.json"),
    "named as another lesson": Kind(solved(), name="04_food.ipynb"),
    "byte-order mark": Kind(TEXT.encode("utf-8-sig")),
    "utf-16": Kind(TEXT.encode("utf-16")),
    "utf-16 unmarked": Kind(TEXT.encode("utf-16-be")),
    "gbk": Kind(as_bytes(solved(last=["# 我的贪吃蛇"])).decode().encode("gb18030")),
    "crlf": Kind(TEXT.replace("\n", "\r\n").replace('\\n"', '\\r\\n"')),
    "another kernel": Kind(solved() | {"metadata": {"kernelspec": {"name": "conda-env-py39"}}}),
    "colab": Kind(reshaped(lambda cell: [without(cell, "id") | {"metadata": {"id": cell["id"]}}], nbformat_minor=0, metadata={"widgets": {"x": []}})),
    "pycharm": Kind(reshaped(lambda cell: [without(cell, "execution_count")])),
    "kaggle": Kind(reshaped(lambda cell: [cell | {"source": "".join(cell["source"])}])),
    "checks deleted": Kind(reshaped(lambda cell: [] if is_check(cell) else [cell])),
    "checks edited": Kind(reshaped(lambda cell: [code("check(oops") if is_check(cell) else cell])),
    "check above its answer": Kind(solved(first=['check("crawl")'])),
    "input": Kind(solved(renumber='name = input("Name?")\n' + model("renumber"))),
    "exit": Kind(solved(first=["exit()", "quit()", "import sys\nsys.exit(1)"], renumber="exit()\n" + model("renumber"))),
    "magics": Kind(solved(first=["%%bash\nls", "len?"], renumber="%pip install numpy\n!echo it's (\nfiles = !ls\npip install rich\n" + model("renumber"), crawl="%%time\n" + model("crawl"))),
    "timed line": Kind(solved(renumber="%time ONE = (7\n% 2)\n" + solution_with("renumber", "+ 1", "+ ONE"))),
    "warning": Kind(solved(renumber='import sys, warnings\nwarnings.warn("old")\n' + solution_with("renumber", "    for y", '    print("hm", file=sys.stderr)\n    for y'))),
    "syntax error": Kind(solved(renumber=FULL_WIDTH_COLON), ["renumber"], words="syntax error on line 5"),
    "syntax error in a helper": Kind(solved(first=["def helper(board)\n    pass"], renumber=renumber_that("helper(board)")), ["renumber"], words="expected ':'"),
    "endless loop": losing_renumber("while True", "while True:", "    pass"),
    "endless print": losing_renumber("did not finish", "while True:", '    print("snake " * 99)'),
    # Either limit may stop this: on a virtual machine, filling fresh memory costs a whole allowance.
    "memory hog": Kind(solved(renumber="kept = []\n" + renumber_that("while True:", '    kept.append(b"x" * 2**26)')), ["renumber"]),
    "loop outside": Kind(solved(renumber="while True:\n    pass\n" + model("renumber"))),
    "wait outside": Kind(solved(renumber="import time\ntime.sleep(999)\n" + model("renumber"))),
    "hog outside": Kind(solved(first=['kept = []\nwhile True:\n    kept.append(b"x" * 2**26)'])),
    "kills its process outside": Kind(solved(renumber="import os\nos._exit(0)\n" + model("renumber"))),
    "kills its process": losing_renumber("ended Python", "import os", "os._exit(0)"),
    "crashes its process": losing_renumber("ended Python", "import os", "os.abort()"),
    "twice, right last": Kind(solved(first=[WRONG_RENUMBER]), words="more than once"),
    "twice, wrong last": Kind(solved(last=[WRONG_RENUMBER]), ["renumber"], words="more than once"),
    "above its starter": Kind(solved(first=[model("renumber")], renumber=None)),
    "names reused later": Kind(solved(renumber="left = 1\n" + solution_with("renumber", "+ 1", "+ sum([left])"), last=["sum = 0\nfor crawl in range(3):\n    pass"])),
    "one bug": Kind(solved(next_position=UP_IS_DOWN), ["next_position"], words="y grows downwards"),
    "one missing": Kind(solved(next_position=None), ["next_position"], "not_attempted"),
    "leans on its own bug": Kind(solved(next_position=solution_with("next_position", "return (", "return list((", ")\n", "))\n"), move_snake=solution_with("move_snake", "    if is_b", "    ahead.copy()\n    if is_b")), ["next_position"]),
    "in markdown": Kind(solved(last=[markdown(model("renumber"))], renumber=None), ["renumber"], "not_attempted", "Markdown"),
    "misspelt": Kind(solved(last=[solution_with("crawl", "def crawl", "def Crawl")], crawl=None), ["crawl"], "not_attempted", "Did you mean"),
    "untouched": Kind(starter(), NAMES, "not_attempted"),
    "zipped": Kind(zipped({"work/03.ipynb": solved(), "__MACOSX/work/._03.ipynb": b"\0", "work/.ipynb_checkpoints/03-checkpoint.ipynb": starter()}), name="work.zip"),
    "zipped twice": Kind(zipped({"a\\b.zip": zipped({"c\\03.ipynb": solved()})}), name="work.zip"),
    "truncated": Kind(TEXT[: len(TEXT) // 2], status="unreadable", words="truncated"),
    "empty": Kind(b"", status="unreadable", words="empty"),
    "html": Kind("<!DOCTYPE html>\n<html></html>", status="unreadable", words="HTML", name="03_movement.html"),
    "pdf": Kind(b"%PDF-1.7\n\xe2\xe3", status="unreadable", words="PDF"),
    "broken zip": Kind(zipped({"03.ipynb": solved()})[:900], status="unreadable", words="damaged", name="work.zip"),
    "no cells": Kind(json.dumps([1, 2]), status="unreadable", words="no notebook"),
    "another notebook": Kind(starter() | {"cells": [code("def step(model):\n    pass")]}, status="not_a_lesson", words="not run", name="ml.ipynb"),
    "a picture": Kind(b"\x89PNG\r\n\x1a\n\0\0", status="not_a_lesson", name="screen.png"),
}  # fmt: skip
