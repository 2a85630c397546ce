"""`%run` outside IPython, as the grader reads it."""

import sys

import pytest

from snake_lessons.engine.source import as_python


@pytest.mark.parametrize(
    ("line", "argv"),
    [
        ("helpers.py", ["helpers.py"]),
        ("helpers", ["helpers.py"]),
        ("helpers.py 12", ["helpers.py", "12"]),
        ("helpers.py other.py -n 3", ["helpers.py", "other.py", "-n", "3"]),
        ("-i helpers.py 12  # other.py", ["helpers.py", "12", "#", "other.py"]),
        ("-t -N 1 helpers.py", ["helpers.py"]),
        ("-m helpers 12", ["helpers.py", "12"]),
        ("\"my helpers.py\" 'a b'", ["my helpers.py", "a b"]),
    ],
)
def test_run_takes_the_file_and_gives_it_the_rest(line, argv, tmp_path, monkeypatch):
    for name in ("helpers.py", "my helpers.py", "other.py", "12.py"):
        (tmp_path / name).write_text(f"import sys\nseen = {name!r}, sys.argv", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [])
    exec(as_python(f"%run {line}")[0], names := {})
    assert names["seen"] == (argv[0], argv)


@pytest.mark.parametrize("line", ["-i", '"helpers.py', "-Z helpers.py"])
def test_a_run_that_names_no_file_is_skipped(line):
    assert as_python(f"%run {line}\nx = 1")[0] == "pass\nx = 1\n"
