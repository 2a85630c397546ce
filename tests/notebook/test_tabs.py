"""Open tabs and the commands, in any order, on one folder. Node runs the extension's own code."""

import json
import random
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from snake_lessons.course import SNAKE
from snake_lessons.locale import speaking
from snake_lessons.notebook import history
from snake_lessons.notebook.folder import copy_lessons, reset_lesson
from snake_lessons.notebook.history import live_notebooks, notebooks_under
from snake_lessons.notebook.notebooks import fingerprint
from snake_lessons.notebook.restorer import restore
from snake_lessons.notebook.settings import Course
from snake_lessons.notebook.updates import cell_digest
from tests.browser.conftest import require
from tests.locale.editions import STRIPES
from tests.teacher.grade.handins import code, markdown, write

LINK = f"{STRIPES}.ipynb"
EDITIONS = 4


@pytest.fixture(scope="module")
def page():
    require(shutil.which("node"), "Node.js")
    command = ["node", Path(__file__).with_name("tabs.mjs")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as node:

        def call(*words):
            print(json.dumps(words, default=str), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield call


@pytest.fixture(scope="module")
def editions(tmp_path_factory):
    """A course of one short lesson. Each edition rewords, adds and removes cells of every kind."""
    root, record, courses = tmp_path_factory.mktemp("editions"), {}, []
    for number in range(EDITIONS):
        for language, place in [("en", ""), ("zh", "zh/lessons/")]:
            notebook = json.loads(SNAKE.notebook_in(language, STRIPES).read_bytes())
            cells = [notebook["cells"][index] for index in (0, 1, 3, 6, 7, 10, 29)]
            for index, cell in enumerate(cells):
                news = f"\n# {language} {number}" if (index + number) % 3 == 0 else ""
                cell.update(source="".join(cell["source"]) + news)
                cell.pop("attachments", None)
            cells[2]["id"] += str(number // 2)
            sources = [cell["source"] for cell in cells]
            notebook["metadata"]["snake_lessons"]["fingerprint"] = fingerprint(sources)
            record[fingerprint(sources)] = " ".join(map(cell_digest, sources))
            write(root / str(number), {place + LINK: notebook | {"cells": cells}})
        places = dict.fromkeys(("notebooks", "editions"), root / str(number))
        lessons = {STRIPES: SNAKE.lessons[STRIPES]}
        courses.append(Course(replace(SNAKE, lessons=lessons, record=root / "record", **places)))
    write(root, {"record": record})
    return courses


def lines_in(text):
    return set(re.findall(r"# typed \d+;", text))


class Student:
    """Does things at random, and remembers where each typed line must be."""

    def __init__(self, seed, folder, page, editions):
        self.random, self.folder, self.page = random.Random(seed), folder, page
        self.editions, self.edition, self.language = editions, 0, "en"
        self.unsaved = {"a": set(), "b": set()}
        self.saved, self.before_a_reset, self.zips, self.count = set(), set(), [], 0
        page("use", folder)
        self.start()
        for tab in self.unsaved:
            page("open", tab, LINK)

    @property
    def live(self):
        return live_notebooks(self.folder, [STRIPES]).get(STRIPES)

    def type(self, tab):
        self.count += 1
        cells, line = self.page("cells", tab), f"# typed {self.count};"
        place = self.random.randrange(len(cells))
        if self.random.random() < 0.2:
            new = self.random.choice([code, markdown])(line) | {"id": f"new-{self.count}"}
            cells.insert(place, new)
        else:
            lines = cells[place]["source"].split("\n")
            lines.insert(self.random.randrange(len(lines) + 1), line)
            cells[place]["source"] = "\n".join(lines)
        self.page("edit", tab, cells)
        self.unsaved[tab].add(line)

    def erase(self, tab):
        cells = self.page("cells", tab)
        cell = self.random.choice(cells)
        for lines in (self.saved, self.before_a_reset, *self.unsaved.values()):
            lines -= lines_in(cell["source"])
        cell["source"] = re.sub(r"\n?# typed \d+;", "", cell["source"])
        self.page("edit", tab, [c for c in cells if c["source"] or not c["id"].startswith("new")])

    def move(self, tab):
        cells = self.page("cells", tab)
        cells.append(cells.pop(self.random.randrange(len(cells))))
        self.page("edit", tab, cells)

    def look(self, tab):
        self.page("look", tab)

    def save(self, tab):
        self.page("save", tab)
        self.saved |= self.unsaved[tab]
        self.unsaved[tab] = set()

    def reopen(self, tab):
        self.save(tab)
        assert self.page("open", tab, LINK)

    def rename(self, tab):
        name = self.random.choice([LINK, "我的.ipynb", "done/mine.ipynb"])
        (self.folder / "done").mkdir(exist_ok=True)
        if self.live and tab == "a":
            self.page("rename", self.live.relative_to(self.folder).as_posix(), name)
        elif self.live:
            self.live.rename(self.folder / name)

    def delete(self, tab):
        if self.live and tab == "a":
            self.page("delete", self.live.relative_to(self.folder).as_posix())
        elif self.live:
            self.live.unlink()

    def start(self, tab=None):
        with speaking(self.language):
            copy_lessons(self.folder, self.editions[self.edition])

    def update(self, tab):
        self.edition = (self.edition + 1) % EDITIONS
        self.start()

    def change_language(self, tab):
        self.language = "zh" if self.language == "en" else "en"
        self.start()

    def reset(self, tab):
        with speaking(self.language):
            reset_lesson(self.editions[self.edition], STRIPES, self.folder)
        self.before_a_reset |= self.saved
        self.saved = set()

    def download(self, tab):
        if self.live:
            base = self.folder.with_name(f"zip {len(self.zips)}")
            self.zips.append(Path(shutil.make_archive(base, "zip", self.folder)))

    def restore(self, tab):
        if self.zips:
            with speaking(self.language):
                restore(self.random.choice(self.zips), self.folder, self.editions[self.edition])

    def check(self):
        kept = "".join(v.path.read_text("utf-8") for v in history.versions_of(self.folder, STRIPES))
        live = self.live.read_text("utf-8") if self.live else kept
        assert self.saved <= lines_in(live)
        assert self.before_a_reset <= lines_in(live + kept)
        for tab, lines in self.unsaved.items():
            assert lines <= lines_in(json.dumps(self.page("cells", tab)))
        assert len(notebooks_under(self.folder)) <= 1


STEPS = {"type": 10, "save": 6, "look": 1, "erase": 1, "move": 1, "reopen": 1, "rename": 2}
STEPS |= {"delete": 2, "start": 1, "update": 2, "change_language": 2, "reset": 1}
STEPS |= {"download": 2, "restore": 2}


@pytest.mark.parametrize("seed", [*range(30), 89, 358])
def test_no_order_of_things_loses_a_line(seed, tmp_path, page, editions):
    student = Student(seed, tmp_path / "my snake", page, editions)
    for step in student.random.choices(list(STEPS), list(STEPS.values()), k=40):
        print(step, tab := student.random.choice("ab"))
        getattr(student, step)(tab)
        student.check()
    for tab in "ab":
        student.save(tab)
    student.start()
    assert student.live
    student.check()
    nbformat.validate(json.loads(student.live.read_bytes()))


def cells_of(text):
    """`a1 b2` is the cell a with the text 1, and so on. A ? has no id."""
    return [code(word[1:]) | ({} if word[0] == "?" else {"id": word[0]}) for word in text.split()]


@pytest.mark.parametrize(
    ("mine", "theirs", "expected"),
    [
        ("aX b2 c3", "a1 bY c3", "X Y 3"),
        ("a1 bX c3", "a1 bY c3", "1 note Y X 3"),
        ("a1 bX c3", "a1 bX c3", "1 X 3"),
        ("a1 c3", "a1 b2 cY", "1 Y"),
        ("a1 c3", "a1 bY c3", "1 Y 3"),
        ("a1 bX c3", "a1 c3", "1 X 3"),
        ("a1 b2 cX", "b2 c3", "2 X"),
        ("a1 b2 c3", "a1 b2", "1 2 3"),  # the cursor is in c
        ("a1 mX b2 c3", "a1 b2 tY c3", "1 X 2 Y 3"),
        ("aX b2 c3", "c3 a1 b2", "3 X 2"),
        ("c3 a1 b2", "a1 bY c3", "3 1 Y"),
        ("aX b2 c3", "?1 ?Y ?3", "X Y 3"),
    ],
)
def test_each_cell_takes_the_side_that_changed_it(page, mine, theirs, expected):
    sides = {"base": cells_of("a1 b2 c3"), "mine": cells_of(mine), "theirs": cells_of(theirs)}
    assert [cell["source"] for cell in page("merge", sides | {"inUse": "c"})] == expected.split()


def test_the_pages_history_is_bounded_and_outlasts_an_emptied_cell(tmp_path, page, editions):
    student = Student(0, tmp_path, page, editions)
    for _ in range(5):
        student.type("a")
        student.save("a")
    assert len(history.versions_of(tmp_path, STRIPES)) == 1
    page("edit", "a", [code("") | {"id": "all"}])
    page("save", "a")
    before, _ = history.versions_of(tmp_path, STRIPES)
    assert lines_in(before.path.read_text("utf-8")) == student.saved

    student.reset("a")
    for _ in range(history.MOST_VERSIONS + 3):
        student.type("a")
        student.save("a")
        page("seal", "a")
    reasons = [version.reason for version in history.versions_of(tmp_path, STRIPES)]
    assert (reasons.count("work"), reasons.count("reset")) == (history.MOST_VERSIONS, 1)
