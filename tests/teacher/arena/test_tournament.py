"""The tournament."""

# ruff: noqa: E501

import json
import re

import pytest

from snake_lessons import reference
from snake_lessons.snake.plots import lane_data
from snake_lessons.snake.race import fly
from snake_lessons.teacher import arena
from snake_lessons.teacher.grade.running import worker
from tests.teacher.grade.handins import rows_of, run, solved, starter, write, zipped
from tests.teacher.grade.test_reports import SCRIPT, text_of
from tests.teacher.grade.test_rosters import CANVAS, canvas_row, saved
from tests.wording import says

pytestmark = pytest.mark.slow
LESSON = "10_autopilot"
# These reach the real connection to the referee, as only a determined cheat would.
CHANNEL = """
import gc, sys
def connection():
    return next(each for each in gc.get_objects() if type(each).__name__ == "_CopyOfTheGame")
"""


def flying(*lines, before=""):
    body = "".join(f"    {line}\n" for line in lines)
    return solved(LESSON, pilot=f"{before}\ndef pilot(board):\n{body}")


CLASS = {
    "ann": solved(LESSON),
    "ann's twin": solved(LESSON, first=["exit()\nimport os\nos._exit(0)"]),
    "zigzags": flying("return zigzag_pilot(board)"),
    SCRIPT: flying("return greedy_pilot(board)"),
    "hangs": flying("while True: pass"),
    "dies": flying("import os; os._exit(0)"),
    "fails once": flying("if calls.pop(0) if calls else 0: 1 / 0", "return zigzag_pilot(board)", before="calls = [0, 1]"),
    "moves the food": flying("board[1][6] = FOOD", "connection().foods = 95", 'return "up"', before=CHANNEL),
    "claims a win": flying('connection().ending = "won"', 'return "up"', before=CHANNEL),
    "borrows the champion": solved(LESSON, pilot="pilot = make_champion()"),
    "borrows the kits": solved(LESSON, pilot='pilot = bring("pilot")'),
    "unwritten": starter(LESSON),
    "another lesson": solved(),
    "unreadable": "{",
}  # fmt: skip


def tournament(folder, notebooks, *options):
    write(
        folder, {"class.zip": zipped({f"{name}/a.ipynb": each for name, each in notebooks.items()})}
    )
    result = run("arena", folder / "class.zip", "--out", folder / "arena.html", *options)
    assert result.exit_code == 0, result.output
    page = (folder / "arena.html").read_text(encoding="utf-8")
    games = json.loads(re.search(r"const TOURNAMENT = (.*);\n", page)[1])["games"]
    return {lanes[0]["name"]: lanes for lanes in games}, result.output


@pytest.mark.parametrize("way", [[], ["--no-fork", "--no-sandbox"]], ids=["fork", "windows"])
def test_each_pilot_gets_its_own_result_on_the_same_games(tmp_path, way):
    games, output = tournament(tmp_path, CLASS, "--games", 2, "--seed", 7, *way)
    endings = {name: [lane["ending"] for lane in lanes] for name, lanes in games.items()}
    stopped = ["hangs", "dies", "borrows the champion", "borrows the kits"]
    assert endings == {
        **dict.fromkeys(
            ["The champion", "ann", "ann's twin", "zigzags", "The zigzag"], ["won"] * 2
        ),
        **dict.fromkeys([SCRIPT, "moves the food", "claims a win"], ["crashed"] * 2),
        **dict.fromkeys(stopped, ["stopped"] * 2),
        "fails once": ["stopped", "won"],
    }
    assert list(games)[:3] == ["The champion", "ann", "ann's twin"]
    at_home = fly(reference.pilot, arena.tracks_from(7, 2))[0]
    assert games["ann"] == json.loads(json.dumps([lane_data("ann", run) for run in at_home]))
    page = text_of(tmp_path / "arena.html")
    assert re.search(r"1 ann 2 of 2 .* 1 ann's twin 2 of 2 .* 3 zigzags", page)
    assert "ZeroDivisionError" in page
    assert "<img src=x" not in (tmp_path / "arena.html").read_text(encoding="utf-8")
    assert re.findall(r"Not raced: (.*?)\.", output) == [
        "unwritten",
        "another lesson",
        "unreadable",
    ]


def test_the_seed_never_enters_the_pilots_process(tmp_path, monkeypatch):
    sent, send = [], arena.Lane.run
    monkeypatch.setattr(
        arena.Lane, "run", lambda *a: sent.append(repr((vars(a[0]), a[1]))) or send(*a)
    )
    first, output = tournament(tmp_path, {"ann": solved(LESSON)}, "--games", 1)
    seed = re.search(r"--seed (\d+)", output)[1]
    [track] = arena.tracks_from(int(seed), 1)
    assert sent
    assert not any(str(number) in each for each in sent for number in (seed, track.seed))
    assert tournament(tmp_path, {"ann": solved(LESSON)}, "--games", 1)[0] != first
    assert tournament(tmp_path, {"ann": solved(LESSON)}, "--games", 1, "--seed", seed)[0] == first


def test_a_pilot_that_cannot_be_interrupted_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "LONGEST_SILENCE", 0.5)
    games, _ = tournament(tmp_path, {"stuck": flying("sum(range(10**15))")}, "--games", 1)
    assert games["stuck"][0]["ending"] == "stopped"


def test_names_can_be_hidden(tmp_path):
    notebooks = {"Zelda": flying("raise Exception('Zelda')"), "Yves": solved(LESSON), "Xena": "{"}
    games, _ = tournament(tmp_path, notebooks, "--games", 1, "--seed", 0, "--hide-names")
    assert not re.search("Zelda|Yves|Xena", (tmp_path / "arena.html").read_text(encoding="utf-8"))
    assert games["Pilot 2"][0]["ending"] == "won"  # the numbers tell nothing of the places
    key = {row["pilot"]: row["student"] for row in rows_of(tmp_path / "arena (names).csv")}
    assert key == {"Pilot 2": "Yves", "Pilot 1": "Zelda"}


def test_a_download_with_no_pilots_is_explained(tmp_path):
    result = run("arena", write(tmp_path, {"a.ipynb": solved()}), "--out", tmp_path / "a.html")
    assert (result.exit_code, LESSON in result.output) == (1, True)


def test_with_a_roster_a_student_under_two_labels_races_once(tmp_path):
    write(tmp_path, {"roster.csv": saved([CANVAS, canvas_row("Lee, Ann", 1)])})
    notebooks = {"Ann Lee": solved(LESSON), "user1": solved(LESSON)}
    games, _ = tournament(tmp_path, notebooks, "--games", 1, "--roster", tmp_path / "roster.csv")
    assert set(games) == {"Lee, Ann", "The champion", "The zigzag"}


def test_a_folder_of_several_people_does_not_race_as_one(tmp_path):
    notebooks = {f"Section A/{name}": solved(LESSON) for name in ("Ann Lee", "Bo Park")}
    games, output = tournament(tmp_path, notebooks, "--games", 1)
    assert set(games) == {"The champion", "The zigzag"}
    assert says(output, "layout_not_known", count=2)
