"""What passes in a real kernel earns the mark after `submit` and `grade`, and nothing else does.

Each notebook has every answer written in a way that was drawn at random. All are model-written.
"""

# ruff: noqa: E501

import random
import re

import nbformat
import pytest
from nbclient import NotebookClient

from tests.cells import ROOT, run_cell, solution_with
from tests.teacher.grade.handins import code, grade, run, solved, write

pytestmark = pytest.mark.slow
# How an answer can lean on its surroundings. Each way has the cells before the answer, an
# expression that gives `{value}`, the cells after its check, and other files. The answer is right
# if that value is 1. `{n}` keeps the names of different answers apart.
WAYS = {
    "plain": ([], "{value}", [], {}),
    "table under ready": (['if ready("find_cell"):\n    T{n} = {{"a": {value}}}'], 'T{n}["a"]', [], {}),
    "import under ready": (['if ready("find_cell"):\n    import math as m{n}'], "m{n}.floor({value}.5)", [], {}),
    "a library's part": (["import PIL.ImageColor"], '({value} * PIL.ImageColor.getrgb("red")[0] // 255)', [], {}),
    "own module": (["from mine{n} import one as f{n}"], "f{n}()", [], {"mine{n}.py": "def one():\n    return {value}"}),
    "own package": (["import lib{n}.deep"], "lib{n}.deep.ONE", [], {"lib{n}/deep.py": "from .x import ONE", "lib{n}/x.py": "ONE = {value}"}),
    "data file": (['D{n} = int(open("data{n}.txt").read())'], "D{n}", [], {"data{n}.txt": "{value}"}),
    "run magic with values": (["%run -i script{n}.py 12 'a b'  # mine"], "R{n}", [], {"script{n}.py": "import sys\nR{n} = {value} if sys.argv[1:] == ['12', 'a b', '#', 'mine'] else 0"}),
    "run magic": (["%run script{n}.py"], "R{n}", [], {"script{n}.py": "R{n} = {value}"}),
    "written file": (["%%writefile made{n}.py\nONE = {value}", "import made{n}"], "made{n}.ONE", [], {}),
    "helper redefined later": (["def h{n}():\n    return {value}"], "h{n}()", ["def h{n}():\n    return 1 - {value}"], {}),
    "global reused later": (["g{n} = {value}"], "g{n}", ["g{n} = 77 if {value} else 1"], {}),
    "table changed later": (["L{n} = []", "L{n}.append({value})"], "L{n}[0]", ["L{n}[0] = 1 - {value}"], {}),
    "class changed later": (["class C{n}:\n    one = {value}"], "C{n}.one", ["C{n}.one = 1 - {value}"], {}),
    "deleted later": (["d{n} = {value}"], "d{n}", ["del d{n}"], {}),
    "slow table": (["S{n} = min({value}, sum(n for n in range(60_000_000)))"], "S{n}", [], {}),
    "magics around it": (["%precision 3\n!echo hello\n%time t{n} = {value}"], "t{n}", [], {}),
    "deep recursion": (["def down{n}(n):\n    return n and down{n}(n - 1)"], "({value} + down{n}(1100))", [], {}),
    "libraries": (["from IPython.display import clear_output\nimport numpy"], "numpy.int64({value} * bool(clear_output))", [], {}),
    "shows": ([], "(show([[0, 1]]) or {value})", [], {}),
    "a given cell's variable": ([], "{value} * len(far_away) // 2", [], {}),
    "own earlier function": ([], "find_cell([[0]], 9, missing={value})", [], {}),
}  # fmt: skip
# These three do not call each other, so one bug cannot cost twice in the notebook.
LEANING = {
    "next_position": ("x + 1", "x + {}"),
    "is_blocked": ("return True", "return {} == 1"),
    "renumber": ("] + 1", "] + {}"),
}
FIND_CELL = solution_with(
    "find_cell", "value: int", "value: int, missing=None", "return None", "return missing"
)


def notebook_of(ways, values):
    """The notebook, and its other files."""
    notebook, files = solved(move_snake=None, crawl=None), {}
    for n, (name, way, value) in enumerate(zip(LEANING, ways, values, strict=True)):
        before, expression, after, others = WAYS[way]
        filled = {"n": n, "value": value}
        old, new = LEANING[name]
        answer = solution_with(name, old, new.format(expression.format(**filled)))
        at = next(i for i, cell in enumerate(notebook["cells"]) if cell["id"] == f"answer-{name}")
        check = next(
            i for i, c in enumerate(notebook["cells"]) if c["source"] == [f'check("{name}")']
        )
        for index, sources in [(check + 1, after), (at + 1, [answer]), (at + 1, before)]:
            cells = [code(each if each is answer else each.format(**filled)) for each in sources]
            notebook["cells"][index:index] = [cell | {"id": ""} for cell in cells]
        files |= {path.format(**filled): text.format(**filled) for path, text in others.items()}
    for number, cell in enumerate(notebook["cells"]):
        cell.update(id=f"cell-{number}", source="".join(cell["source"]))
    return notebook, files


def run_in_a_kernel(notebook, folder):
    """Saves it as it was run, and gives what each check showed."""
    notebook = nbformat.from_dict(notebook)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    write(folder, {f"{notebook.metadata.snake_lessons.lesson}.ipynb": nbformat.writes(notebook)})
    checks = [cell for cell in notebook.cells if cell.source.startswith('check("')]
    return {cell.source[7:-2]: cell.outputs[-1].data["text/plain"] for cell in checks}


def drawn(seed):
    """Over all the seeds, each way comes up once with a right answer and once with a wrong one."""
    pairs = [(way, value) for way in WAYS for value in (1, 0)]
    random.Random(9).shuffle(pairs)
    return list(zip(*(pairs * 2)[seed * 3 : seed * 3 + 3], strict=True))


SEEDS = range(-(-len(WAYS) * 2 // 3))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mark_is_what_the_check_showed(tmp_path, work, monkeypatch, outputs, seed):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    ways, values = drawn(seed)
    notebook, files = notebook_of(ways, values)
    write(work, files | {"diary.txt": "private"})
    run_cell(FIND_CELL + 'check("find_cell")')
    shown = run_in_a_kernel(notebook, work)
    passed = {name: text.startswith(f"`{name}` passed") for name, text in shown.items()}
    assert [passed[name] for name in LEANING] == list(map(bool, values)), (ways, shown)

    told = run("submit", "--folder", work).output
    assert f"Expect {sum(values)} of 5" in told, (ways, told)
    packed = (work / "snake-submission.zip").read_bytes()
    assert b"diary" not in packed
    rows = grade(tmp_path, {"ann_1_2_snake-submission.zip": packed})
    assert {row["exercise"]: row["points"] == "1" for row in rows} == passed, ways
    assert "needs_review" not in {row["status"] for row in rows}
    [page] = tmp_path.glob("out/feedback/*")
    results = re.findall(
        r"Your result</div>\s*<pre[^>]*>(.*?)</pre>", page.read_text(encoding="utf-8")
    )
    assert results == re.findall(r"Your result: (.*)", "\n".join(shown.values()))
