"""The notebooks themselves. nbval runs solutions/; these tests make sure that it checks."""

import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.cells import LESSONS, ROOT
from tests.wording import says

each_lesson = pytest.mark.parametrize("lesson", LESSONS)


def read(folder, lesson):
    return nbformat.read(ROOT / folder / f"{lesson}.ipynb", 4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def leaks(solution, lesson):
    """Answers, or any four of their lines in a row, that appear in the lesson."""

    def squeezed(text):
        return "".join(text.split())

    given = squeezed("".join(cell.source for cell in lesson.cells))
    everything = "\n".join(cell.source for cell in solution.cells)
    answers = [
        re.sub(r" *### STARTER:.*\n", "", answer).rstrip()
        for answer in re.findall(
            r"### BEGIN SOLUTION\n(.*?) *### END SOLUTION", everything, re.DOTALL
        )
    ]
    assert answers
    runs = [
        "\n".join(lines[start : start + 4])
        for lines in map(str.splitlines, answers)
        for start in range(max(1, len(lines) - 3))
    ]
    return [run for run in runs if run and squeezed(run) in given]


@pytest.mark.parametrize("folder", ["solutions", "lessons"])
def test_there_is_a_notebook_for_each_lesson(folder):
    assert sorted(path.stem for path in (ROOT / folder).glob("*.ipynb")) == list(LESSONS)


@each_lesson
def test_a_lesson_leaks_no_answer(lesson):
    solution, given = read("solutions", lesson), read("lessons", lesson)
    assert leaks(solution, given) == []
    assert leaks(solution, solution)
    assert not any("SOLUTION" in cell.source or cell.get("outputs") for cell in given.cells)


@each_lesson
def test_a_lesson_is_whole(lesson):
    notebook = read("lessons", lesson)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "attachment:" in notebook.cells[0].source
    assert all(part in text for part in ("### Predict", "## Recap", "**Challenge.**"))
    for link in re.findall(r"\]\((.*?\.ipynb)\)", notebook.cells[-1].source) or ["no link"]:
        assert (ROOT / "lessons" / link).is_file()
    for cell in notebook.cells:
        assert cell.metadata.deletable is False
        pictures = set(re.findall(r'attachment:([^"]+)', cell.source))
        assert pictures == set(cell.get("attachments", {}))
    for cell in notebook.cells:
        if "### Predict" in cell.source:
            reasons = re.findall("<blockquote>(.*?)</blockquote>", cell.source)
            assert sum(reason.startswith("Yes. ") for reason in reasons) == 1 < len(reasons)
            assert all(len(reason) > len("Not this time.") + 20 for reason in reasons)
    names = [exercise.name for exercise in LESSONS[lesson]]
    assert re.findall(r"### Exercise: `(\w+)`", text) == names


@each_lesson
@pytest.mark.slow
def test_run_all_on_an_untouched_lesson_raises_nothing_and_passes_nothing(lesson, tmp_path):
    notebook = read("lessons", lesson)
    NotebookClient(notebook, timeout=60, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = {cell.source: cell.outputs for cell in code_cells(notebook)}
    for exercise in LESSONS[lesson]:
        [output] = outputs[f'check("{exercise.name}")']
        assert says(output.data["text/plain"], "title_not_attempted")
    for source, shown in outputs.items():
        assert not any(output.get("name") == "stderr" for output in shown)
        if source.startswith(("if ready(", "race(")) or source == "play(new_game, steer, tick)":
            assert says(shown[0].data["text/plain"], "waiting_for")


@each_lesson
def test_nbval_has_something_to_compare(lesson):
    cells = code_cells(read("solutions", lesson))
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert cells[0].source.endswith("proof.begin()")
    assert cells[-1].source == f'proof.assert_all_passed("{lesson}")'
    for cell in cells:
        assert not re.search(r"NBVAL|^\s*[%!]", cell.source, re.MULTILINE)
        assert set(cell.metadata.get("tags", [])) <= {"solution-only"}
        assert not any(o.output_type == "error" or o.get("name") == "stderr" for o in cell.outputs)


def run_pytest(*arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-c", ROOT / "pyproject.toml", *arguments]
    return subprocess.run(
        command, cwd=ROOT, capture_output=True, encoding="utf-8", errors="replace"
    )


@pytest.mark.slow
def test_the_test_command_collects_every_solution_strictly(pytestconfig):
    assert pytestconfig.option.nbval
    assert not pytestconfig.option.nbval_lax
    assert "solutions" in pytestconfig.getini("testpaths")
    collected = run_pytest("--collect-only", "solutions").stdout
    for lesson in LESSONS:
        count = len(code_cells(read("solutions", lesson)))
        assert collected.count(f"solutions/{lesson}.ipynb::") == count


# Old and new text, whether the stored outputs are cleared, and why nbval should then fail.
BREAKS = [
    ("return 4 + foods", "return 5 + foods", True, "`length_after` is not right yet"),
    ('check("room_inside")', "", True, "have not passed a check: room_inside"),
    ("print(foods * 10)", "print(foods * 11)", False, "Cell outputs differ"),
]


@pytest.mark.parametrize("breaks", [BREAKS[:1], pytest.param(BREAKS[1:], marks=pytest.mark.slow)])
def test_a_broken_solution_turns_nbval_red(tmp_path, breaks):
    for number, (old, new, cleared, _) in enumerate(breaks):
        notebook = read("solutions", "00_welcome")
        for cell in code_cells(notebook):
            cell.source = cell.source.replace(old, new)
            if cleared:
                cell.update(outputs=[], execution_count=None)
        nbformat.write(notebook, tmp_path / f"broken{number}.ipynb")
    result = run_pytest("--rootdir", tmp_path, tmp_path)
    assert result.returncode == 1
    failures = re.split(r"(?m)^_+ .*broken(?=\d\.ipynb)", result.stdout)[1:]
    for number, (*_, reason) in enumerate(breaks):
        assert any(each.startswith(str(number)) and reason in each for each in failures), reason
