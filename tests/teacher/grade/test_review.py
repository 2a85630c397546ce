"""The instructor's own points and comments."""

import csv

import pytest

from tests.teacher.grade.handins import grade, markdown, rows_of, run, solved, write
from tests.teacher.grade.test_intake import with_written
from tests.wording import says

pytestmark = pytest.mark.usefixtures("checked")

QUESTION = "why_stripes_break"


def answering(text):
    return with_written(markdown(f"**Why the stripes break:**\n\n{text}"))


CLASS = {"007/a.ipynb": answering("=Both ends are red."), "吴波/a.ipynb": answering("奇数")}


def enter(folder, entries, encoding="utf-8-sig", separator=","):
    """Type into the sheet, and save it as a spreadsheet would: sorted, and 007 become 7."""
    path = folder / "out/review.csv"
    rows = rows_of(path, ";" if b"lesson;" in path.read_bytes() else ",")
    for row in rows:
        row |= entries.get((row["student"], row["exercise"]), {})
        row["student"] = row["student"].lstrip("0")
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, {key: 0 for row in rows for key in row}, delimiter=separator)
        writer.writeheader()
        writer.writerows(reversed(rows))


def written(rows):
    return [(row["status"], row["points"]) for row in rows if row["exercise"] == QUESTION]


def totals(folder):
    return [row["total"] for row in rows_of(folder / "out/gradebook.csv")]


def test_written_answers_come_first_and_wait(tmp_path):
    assert written(grade(tmp_path, CLASS)) == [("needs_review", "")] * 2
    answers = [row["answer"] for row in rows_of(tmp_path / "out/review.csv")[:2]]
    assert answers == ["'=Both ends are red.", "奇数"]


@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("gbk", ";")])
def test_entries_count_and_outlive_grading_again(tmp_path, encoding, separator):
    grade(tmp_path, CLASS)
    entries = {
        ("007", QUESTION): {"points": "1", "comment": "- 很好\nsee me", "marker": "TA"},
        ("吴波", QUESTION): {"points": "0,5"},
        ("吴波", "jump_tail"): {"points": "\uff10"},
    }
    enter(tmp_path, entries, encoding, separator)
    for options in (["--encoding", encoding], []):  # the first run writes it again in UTF-8
        assert written(grade(tmp_path, CLASS, *options)) == [("passed", "1"), ("failed", "0.5")]
        assert totals(tmp_path) == ["6", "4.5"]
        first = rows_of(tmp_path / "out/review.csv", separator)[0]
        assert (first["comment"], first["marker"], first["flag"]) == ("'- 很好\nsee me", "TA", "")
    [page] = tmp_path.glob("out/feedback/007*")
    assert "- 很好\nsee me" in page.read_text(encoding="utf-8")


def test_a_changed_answer_stays_flagged_until_the_flag_is_cleared(tmp_path):
    grade(tmp_path, CLASS)
    enter(tmp_path, {(name, QUESTION): {"points": "1"} for name in ("007", "吴波")})
    changed = CLASS | {"007/a.ipynb": answering("No idea.")}
    for _ in range(2):
        assert written(grade(tmp_path, changed)) == [("needs_review", "1"), ("passed", "1")]
        flags = [row["flag"][:22] for row in rows_of(tmp_path / "out/review.csv") if row["flag"]]
        assert flags == ["The answer has changed"]
    enter(tmp_path, {("007", QUESTION): {"flag": ""}})
    assert written(grade(tmp_path, changed)) == [("passed", "1")] * 2


def test_an_entry_waits_for_a_student_who_is_not_in_this_batch(tmp_path):
    grade(tmp_path, CLASS)
    enter(tmp_path, {("007", QUESTION): {"points": "1"}})
    (tmp_path / "in/007/a.ipynb").unlink()
    (tmp_path / "in/007").rmdir()
    assert len(written(grade(tmp_path, {}))) == 1
    assert len(list(tmp_path.glob("out/feedback/*"))) == 1
    assert written(grade(tmp_path, CLASS))[0] == ("passed", "1")


def test_unreadable_has_no_total_until_one_is_entered(tmp_path):
    files = {"ann/a.ipynb": solved(), "bo/a.ipynb": "{"}
    grade(tmp_path, files)
    assert totals(tmp_path) == ["5", ""]
    enter(tmp_path, {("bo", "total"): {"points": "3"}})
    grade(tmp_path, files)
    assert totals(tmp_path) == ["5", "3"]
    grade(tmp_path, {"bo/a.ipynb": solved("04_food")}, "--lesson", 4)
    assert totals(tmp_path) == ["", "4"]


def test_what_was_typed_in_the_wrong_column_is_in_the_backup(tmp_path):
    grade(tmp_path, CLASS)
    enter(tmp_path, {("007", QUESTION): {"answer": "my note"}})
    for _ in range(2):
        grade(tmp_path, CLASS)
        assert rows_of(tmp_path / "out/review (previous).csv")[-1]["answer"] == "my note"


@pytest.mark.parametrize("points", ["good", "1/2", "-1", "nan", "01-Feb"])
def test_points_that_are_no_number_stop_the_run_and_lose_nothing(tmp_path, points):
    grade(tmp_path, CLASS)
    enter(tmp_path, {("007", QUESTION): {"points": points}})
    before = (tmp_path / "out/review.csv").read_bytes()
    result = run("grade", tmp_path / "in", "--out", tmp_path / "out")
    assert result.exit_code == 1
    assert f'row 15: the points "{points}"' in result.output
    assert (tmp_path / "out/review.csv").read_bytes() == before


def test_a_sheet_of_format_1_is_read(tmp_path):
    sheet = f"exercise,student,points,key\n{QUESTION},7,1,v1-5f9fd21c2578-e3afee009746\n"
    write(tmp_path, {"out/review.csv": sheet})
    assert written(grade(tmp_path, CLASS))[0] == ("passed", "1")


def test_points_above_the_maximum_are_pointed_out(tmp_path):
    grade(tmp_path, CLASS)
    enter(tmp_path, {("007", QUESTION): {"points": "10"}})
    output = run("grade", tmp_path / "in", "--out", tmp_path / "out").output
    assert says(output, "above_the_maximum", count=1, names="007")
