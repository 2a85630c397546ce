"""One class with every messy kind in it, graded as on Linux and as on Windows."""

import sys

import pytest

from snake_lessons.teacher.grade.running import worker
from tests.cells import ROOT
from tests.teacher.grade.handins import LESSON, NAMES, grade, rows_of, run, solved
from tests.teacher.grade.messy import MESSY, renumber_that
from tests.wording import says

PUBLIC_NOTEBOOKS = ROOT.parent / "shared" / "data" / "nbformat"
AS_ON_WINDOWS = pytest.param(["--no-fork", "--no-sandbox"], marks=pytest.mark.slow)

GREEDY = {"03_movement.ipynb": solved(renumber=renumber_that("while True:", '    b"x" * 2**30'))}


@pytest.fixture(scope="module", params=[[], AS_ON_WINDOWS], ids=["fork", "windows"])
def scores(request, tmp_path_factory):
    files = {f"{title}/{kind.name}": kind.content for title, kind in MESSY.items()}
    return grade(tmp_path_factory.mktemp("班级 a"), files, *request.param)


@pytest.mark.parametrize("title", MESSY)
def test_each_kind_gets_its_right_result(scores, title):
    kind, rows = MESSY[title], [row for row in scores if row["student"] == title]
    found = [(row["lesson"], row["exercise"], row["status"], row["points"]) for row in rows]
    if kind.points is None:
        assert found == [("", "", kind.status, "")]
    else:
        assert found == [
            (LESSON, name, *((kind.status, "0") if name in kind.losing else ("passed", "1")))
            for name in NAMES
        ], [row["message"] for row in rows]
    assert kind.words in " ".join(row["message"] for row in rows)
    assert all(row["file"].startswith(f"{title}/{kind.name}") for row in rows)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux refuses the memory")
def test_memory_that_is_refused_is_named_as_the_cause(tmp_path):
    (failed,) = (row for row in grade(tmp_path, GREEDY) if row["status"] != "passed")
    assert failed["exercise"] == "renumber" and "MemoryError" in failed["message"]


@pytest.mark.slow
def test_memory_that_is_watched_is_named_as_the_cause(tmp_path, monkeypatch):
    # Low, so that filling it costs far less than the limit on work, on any computer.
    monkeypatch.setattr(worker, "MOST_MEMORY", 100 * 2**20)
    rows = grade(tmp_path, GREEDY, "--no-fork", "--no-sandbox")
    (failed,) = (row for row in rows if row["status"] != "passed")
    assert failed["exercise"] == "renumber" and says(failed["message"], "too_much_memory")


def test_the_columns_are_those_promised(scores):
    columns = "student,lesson,exercise,status,points,max_points,message,file,mistake"
    assert ",".join(scores[0]) == columns


@pytest.mark.slow
def test_every_solution_earns_full_marks_and_every_starter_none(tmp_path):
    assert run("grade", ROOT / "solutions", ROOT / "lessons", "--out", tmp_path).exit_code == 0
    assert (tmp_path / "scores.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    found = {(row["student"], row["status"]) for row in rows_of(tmp_path / "scores.csv")}
    assert found == {
        ("lessons", "not_attempted"),
        ("solutions", "passed"),
        ("solutions", "needs_review"),
    }


@pytest.mark.skipif(not PUBLIC_NOTEBOOKS.is_dir(), reason="nbformat's test files are not here")
def test_each_of_nbformats_test_files_gets_its_row(tmp_path):
    files = {path.name: path.read_bytes() for path in PUBLIC_NOTEBOOKS.glob("*.ipynb")}
    rows = grade(tmp_path, files)
    assert sorted(row["file"] for row in rows) == sorted(files)
    assert {row["status"] for row in rows} == {"not_a_lesson", "unreadable"}
