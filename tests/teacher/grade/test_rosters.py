"""From a platform's download and its roster, to the file that goes back."""

# ruff: noqa: E501

import csv
import io

import pytest

from snake_lessons.notebook.storage import UserError
from snake_lessons.teacher.grade.results.roster import read_roster
from snake_lessons.teacher.grade.results.upload import choose_column
from tests.teacher.grade.handins import NAMES, rows_of, run, solved, write, zipped
from tests.teacher.grade.messy import MESSY
from tests.wording import says

CANVAS = [
    "Student",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Section",
    "Essay (11)",
    "Snake (12)",
    "Current Score",
]
POINTS = ["    Points Possible", "", "", "", "", "10.00", "12.50", "(read only)"]
MOODLE = [
    "Identifier",
    "Full name",
    "Email address",
    "Status",
    "Grade",
    "Maximum Grade",
    "Grade can be changed",
    "Last modified (submission)",
    "Last modified (grade)",
    "Feedback comments",
]
GERMAN = [
    "ID",
    "Vollständiger Name",
    "E-Mail-Adresse",
    "Status",
    "Bewertung",
    "Bestwertung",
    "Bewertung kann geändert werden",
    "Zuletzt geändert (Abgabe)",
    "Zuletzt geändert (Bewertung)",
    "Feedback als Kommentar",
]
CHINESE = ["识别码", "全名", "电子邮件地址", "状态", "成绩", "最高成绩", "成绩可以改变", "最后修改\uff08提交\uff09", "最后修改\uff08成绩\uff09", "评语反馈"]  # fmt: skip


def canvas_row(name, number, snake=""):
    return [name, str(number), f"00{number}", f"user{number}", "A", "7.50", snake, "75.00"]


def moodle_row(name, number, word="Participant "):
    return [
        f"{word}{number}",
        name,
        f"user{number}@example.org",
        "Submitted",
        "",
        "12.50",
        "Yes",
        "-",
        "-",
        "",
    ]


def saved(rows, encoding="utf-8", separator=",", before=""):
    file = io.StringIO()
    if separator == ";":
        rows = [[cell.replace(".50", ",50").replace(".00", ",00") for cell in row] for row in rows]
    csv.writer(file, delimiter=separator).writerows(rows)
    return (before + file.getvalue()).encode(encoding)


def uploaded(folder, files, roster, *options):
    write(folder, {"download.zip": zipped(files), "roster.csv": roster})
    paths = [folder / "download.zip", "--out", folder / "out", "--roster", folder / "roster.csv"]
    result = run("grade", *paths, *options)
    assert result.exit_code == 0, result.output
    return rows_of(folder / "out/upload.csv"), result.output


@pytest.mark.parametrize("platform", ["Canvas", "Moodle"])
@pytest.mark.slow
def test_a_messy_class_of_100_goes_from_its_download_to_its_upload(tmp_path, platform):
    kinds = [*MESSY.values(), *[MESSY["clean"], MESSY["one bug"]] * 50][:100]
    if platform == "Canvas":
        files = {
            f"wuming_{n}_{9000 + n}_{kind.name}": kind.content for n, kind in enumerate(kinds, 1)
        }
        files |= {
            "wuming_1_5_first try.ipynb": MESSY["one bug"].content,
            "guest_555_1_a.ipynb": solved(),
        }
        roster, column = (
            [CANVAS, POINTS, *(canvas_row("Wu, Ming", n) for n in range(1, 102))],
            "Snake (12)",
        )
    else:
        files = {
            f"吴明_{n}_assignsubmission_file_/{kind.name}": kind.content
            for n, kind in enumerate(kinds, 1)
        }
        files |= {"Guest_555_assignsubmission_file_/a.ipynb": solved()}
        roster, column = [MOODLE, *(moodle_row("吴明", n) for n in range(1, 102))], "Grade"
    rows, output = uploaded(tmp_path, files, saved(roster))
    marks = [float(row[column]) if row[column] else None for row in rows[-101:]]
    assert marks == [*(kind.points and kind.points * 12.5 / len(NAMES) for kind in kinds), None]
    [missing] = says(output, "missing_students", count=1)
    [unmatched] = says(output, "unmatched_students", count=1)
    assert missing["names"].endswith("(101)")
    assert unmatched["names"].endswith("uest (555)")
    kept = [
        index for index, name in enumerate(roster[0]) if name not in (column, "Feedback comments")
    ]
    for row, given in zip(rows, roster[1:], strict=True):
        assert [list(row.values())[i] for i in kept] == [given[i] for i in kept]


WAYS_TO_SAVE = [
    {"encoding": "utf-8-sig"},
    {"encoding": "gbk", "separator": ";"},
    {"encoding": "utf-16", "separator": "\t"},
    {"separator": ";", "before": "sep=;\r\n"},
    {"before": "My class,,\r\n,,\r\n"},
]


@pytest.mark.parametrize("way", WAYS_TO_SAVE, ids=str)
@pytest.mark.parametrize(
    "rows",
    [
        [CANVAS, POINTS, canvas_row("吴, 明", 1)],
        [MOODLE, moodle_row("吴明", 1)],
        [CHINESE, moodle_row("吴明", 1, "参与者")],
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, rows, way):
    write(tmp_path, {"clean.csv": saved(rows), "other.csv": saved(rows, **way)})
    named = "gbk" if way.get("encoding") == "gbk" else None  # one name is too little for a guess
    clean, other = read_roster(tmp_path / "clean.csv"), read_roster(tmp_path / "other.csv", named)
    assert other.sheet.header == rows[0]
    assert choose_column(other, None)[:3] == choose_column(clean, None)[:3]
    assert choose_column(other, None).maximum == 12.5
    assert [(each.name, each.id) for each in other.people] == [(clean.people[0].name, "1")]
    cells = [[row for _, row in each.sheet.rows] for each in (clean, other)]
    assert saved(cells[1], separator=";") == saved(cells[0], separator=";")


def test_a_gradebook_may_have_its_columns_moved_and_its_points_row_renamed(tmp_path):
    rows = [row[::-1] for row in (CANVAS, ["满分", *POINTS[1:]], canvas_row("A", 1))]
    roster = read_roster(write(tmp_path, {"a.csv": saved(rows)}) / "a.csv")
    target = choose_column(roster, None)
    assert (roster.sheet.header[target.grade], target.maximum) == ("Snake (12)", 12.5)


@pytest.mark.usefixtures("checked")
def test_a_german_worksheet_from_excel_is_filled_in(tmp_path):
    roster = saved([GERMAN, moodle_row("Jürgen Groß", 7, "Teilnehmer/in")], "cp1252", ";")
    [row], _ = uploaded(
        tmp_path,
        {"Jurgen Gross_7_assignsubmission_file_/a.ipynb": MESSY["one bug"].content},
        roster,
    )
    assert list(row) == GERMAN
    assert (row["Vollständiger Name"], row["Bewertung"]) == ("Jürgen Groß", "10")
    assert row["Feedback als Kommentar"] == "Snake: 4 of 5 points. Look again at: next_position."


@pytest.mark.usefixtures("checked")
def test_folders_are_matched_by_login_or_name_but_never_by_guess(tmp_path):
    people = ["Lee, Ann", "Wu, Bo", "Kim, Cy", "Kim, Cy", "Ng, Di", "Ott, Ed"]
    roster = [
        CANVAS,
        POINTS,
        *(canvas_row(name, n, "EX" * (n == 6)) for n, name in enumerate(people, 1)),
    ]
    files = {
        f"{name}/a.ipynb": solved()
        for name in ["Ann Lee", "USER2", "Cy Kim", "Di Ng", "user5", "Ed Ott"]
    }
    rows, output = uploaded(tmp_path, files, saved(roster))
    assert [row["Snake (12)"] for row in rows[1:]] == ["12.5", "12.5", "", "", "12.5", "EX"]
    assert says(output, "unmatched_students", count=1, names="Cy Kim")


@pytest.mark.usefixtures("checked")
def test_work_that_was_emailed_late_replaces_the_platforms(tmp_path):
    late = write(tmp_path / "late", {"Ann Lee.ipynb": solved()})
    files = {"leeann_1_2_a.ipynb": MESSY["one bug"].content, "roeed_2_link.html": "<html>"}
    roster = saved([CANVAS, POINTS, canvas_row("Lee, Ann", 1), canvas_row("Roe, Ed", 2)])
    rows, output = uploaded(tmp_path, files, roster, late)
    assert [row["Snake (12)"] for row in rows[1:]] == ["12.5", ""]
    assert "Students: 2." in output
    assert "missing" not in output


@pytest.mark.usefixtures("checked")
def test_a_gradebook_with_no_assignment_gets_a_new_column(tmp_path):
    roster = [[*row[:5], row[7]] for row in (CANVAS, POINTS, canvas_row("Lee, Ann", 1))]
    rows, _ = uploaded(tmp_path, {"leeann_1_2_a.ipynb": MESSY["one bug"].content}, saved(roster))
    assert list(rows[0])[5] == "Snake"
    assert [row["Snake"] for row in rows] == ["5", "4"]


def test_the_marks_of_other_work_are_never_written_over(tmp_path):
    header = [*CANVAS[:6], "Lab 3 (12)", "Lab 4 (13)"]
    path = write(tmp_path, {"a.csv": saved([header, [*canvas_row("A", 1)[:6], "", ""]])}) / "a.csv"
    for wanted in (None, "Lab", "Exam"):
        with pytest.raises(UserError, match=r'--assignment.*"Lab 4 \(13\)"'):
            choose_column(read_roster(path), wanted)
    targets = [choose_column(read_roster(path), wanted) for wanted in ("lab 3", "13", "Essay")]
    assert [target.grade for target in targets] == [6, 7, 5]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"name,mark\nAnn,3", "neither a Canvas gradebook"),
        (saved([CANVAS]) + b'"Lee, 1\nWu,2', "never closed"),
        (b"", "neither a Canvas gradebook"),
        (zipped({"[Content_Types].xml": ""}), "Save it as CSV"),
        (saved([CANVAS, canvas_row("A", "1.2E+16")]), "row 2: a spreadsheet has rounded"),
        (saved([CANVAS, [*canvas_row("A", 1), "x"]]), "row 2, has more cells"),
        (saved([[*MOODLE[:5], "Scale"], moodle_row("A", 1)[:6]]), "grade type"),
    ],
)
def test_an_unusable_roster_is_explained(tmp_path, content, words):
    write(tmp_path, {"in/a.ipynb": solved(), "roster.csv": content})
    result = run(
        "grade", tmp_path / "in", "--out", tmp_path / "out", "--roster", tmp_path / "roster.csv"
    )
    assert (result.exit_code, words in result.output) == (1, True), result.output
