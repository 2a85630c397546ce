"""What differs between versions and builds of Python."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from snake_lessons.engine.runner import judge_answer
from snake_lessons.engine.tracer import record
from tests.cells import EXERCISES, ROOT, run_cell

ANNOTATED_CLASS = """
from dataclasses import dataclass
@dataclass
class Wall:
    width: int
    height: int
    def blocks(self, position: Position) -> bool:
        return position[0] in (0, self.width - 1) or position[1] in (0, self.height - 1)
"""


def test_a_class_is_saved_with_the_names_in_its_annotations(work, outputs):
    run_cell(ANNOTATED_CLASS + 'check("Wall")')
    assert "import Position" in (work / "my_code/Wall.py").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.version_info < (3, 14), reason="before 3.14, the cell itself fails")
def test_an_unknown_name_in_an_annotation_is_harmless(verdicts):
    namespace = run_cell("def length_after(foods: Nmber): return foods + 4")
    run_cell("check(length_after)\nreplay(length_after)", namespace)
    assert verdicts[0].status == "passed"


@pytest.mark.parametrize("space", [" ", "\n        "])
def test_a_comprehension_is_one_step_of_a_replay(space):
    source = f"def f(n):\n  a = [[0 for x in range(n)]{space}for y in range(n)]\n  return len(a)"
    recording = record(run_cell(source)["f"], {"n": 40}, ())
    assert recording.ending.kind == "replay_returned"
    assert len(recording.moments) == 3


def test_a_loop_on_one_line_still_shows_each_round():
    function = run_cell("def f(n):\n    for x in range(n): n += 1")["f"]
    assert len(record(function, {"n": 5}, ()).moments) > 5


@pytest.mark.parametrize("call", ["min([])", "max([])", "random.choice([])"])
def test_nothing_to_choose_from(call):
    fault = judge_answer(EXERCISES["length_after"], run_cell(f"def length_after(n): {call}")).fault
    assert fault.advice.kind == "nothing_in_it"


@pytest.mark.skipif(sys.platform == "win32", reason="it makes a link")
def test_a_library_that_is_reached_through_a_link_is_not_the_students(tmp_path):
    """Homebrew's Python reports one folder, and loads from the other."""
    (tmp_path / "opt").symlink_to(Path(sysconfig.get_path("stdlib")).resolve())
    program = f"""if True:
        import random, sysconfig
        sysconfig.get_path = lambda name: {str(tmp_path / "opt")!r}
        from snake_lessons.engine.source import is_students
        assert not is_students(random.Random.choice.__code__)
        assert is_students((lambda: 0).__code__)
    """
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
