"""Makes notebooks and downloads like those handed in. All the answers are model-written."""

import copy
import csv
import inspect
import io
import json
import zipfile
from functools import cache

from typer.testing import CliRunner

from snake_lessons.cli import app
from snake_lessons.teacher.grade.running.sandbox import choose_protection
from tests.cells import EXERCISES, LESSONS, ROOT

LESSON = "03_movement"
NAMES = [exercise.name for exercise in LESSONS[LESSON]]


def code(source):
    return {
        "cell_type": "code",
        "metadata": {},
        "outputs": [],
        "execution_count": None,
        "source": source,
    }


def markdown(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


@cache
def _starter(lesson):
    return json.loads((ROOT / "lessons" / f"{lesson}.ipynb").read_bytes())


def starter(lesson=LESSON):
    return copy.deepcopy(_starter(lesson))


def model(name):
    return inspect.getsource(EXERCISES[name].model)


def solved(lesson=LESSON, first=(), last=(), **answers):
    """The lesson with right answers, except those given. `first` and `last` are further cells."""
    notebook = starter(lesson)
    for cell in notebook["cells"]:
        name = cell["id"].removeprefix("answer-")
        if name in EXERCISES and (answer := answers.get(name, model(name))) is not None:
            given = "".join(cell["source"])
            helpers = given[: max(0, given.find(f"{EXERCISES[name].keyword} {name}"))]
            cell["source"] = (helpers + answer).splitlines(True)
    first, last = ([code(c) if isinstance(c, str) else c for c in each] for each in (first, last))
    notebook["cells"] = [*notebook["cells"][:2], *first, *notebook["cells"][2:], *last]
    return notebook


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content, indent=1, ensure_ascii=False)
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


@cache
def consent():
    """What a script must add to `grade` or `arena` on this computer."""
    return () if choose_protection([]).wrapper else ("--no-sandbox",)


def run(*arguments):
    arguments += consent() if arguments[:1] in [("grade",), ("arena",)] else ()
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def rows_of(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def grade(folder, files, *options):
    """Writes the files under `folder`/in, grades them into `folder`/out, and gives the scores."""
    result = run("grade", write(folder / "in", files), "--out", folder / "out", *options)
    assert result.exit_code == 0, result.output
    return rows_of(folder / "out" / "scores.csv")
