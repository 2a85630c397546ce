"""A student's own game: its cells, keys and status, its tryout, its export and its marking."""

import importlib
import re
import subprocess
import sys
import zipfile
from itertools import pairwise

import pytest

from snake_lessons import hint, reference, replay, show
from snake_lessons.board import parse_board
from snake_lessons.course import RUBRICS, SNAKE
from snake_lessons.engine.calls import guarded
from snake_lessons.notebook.project import film_of
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.supplies import companions
from snake_lessons.snake.game import Game, options_from
from snake_lessons.snake.look import theme_from
from snake_lessons.teacher.grade.intake.reader import Lessons
from tests.cells import run_cell
from tests.course.own_games import LESSON, LEVEL_FILES, LEVELS, POISON, SECOND_PLAYER, with_a_game
from tests.notebook.test_export import open_terminal  # noqa: F401
from tests.teacher.grade.handins import grade, markdown, run, solved, write
from tests.teacher.grade.tabs import Tab
from tests.teacher.grade.test_intake import cells_of
from tests.teacher.release.test_adapting import adapted
from tests.wording import says

USUAL = {"new_game": reference.new_game, "steer": reference.steer, "tick": reference.tick}
WRAPPING = "wrapping_tick = tick\nfrom snake_lessons.board import parse_board\n"


def kind_of_refusal(call):
    with pytest.raises((TypeError, ValueError)) as caught:
        call()
    return caught.value.args[0].kind


@pytest.mark.parametrize(
    ("colours", "kind"),
    [
        ({"poison": "purple"}, "no_such_part"),
        ({5: "purple"}, "number_is_taken"),
        ({1000: "purple"}, "number_is_taken"),
        ({-1: "purpel"}, "no_such_colour"),
        ({-1: ("purpel", "x")}, "no_such_colour"),
        ({-1: ("purple", "poison")}, "what_a_look_is"),
        ({-1: (160, 32, 240)}, "what_a_look_is"),
    ],
)
def test_a_look_that_cannot_be_used_is_explained(colours, kind):
    assert kind_of_refusal(lambda: theme_from(colours)) == kind


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({" ": print}, "no_such_game_key"),
        ({"e": None}, "keys_not_a_table"),
        (print, "keys_not_a_table"),
    ],
)
def test_a_key_that_cannot_be_used_is_explained(keys, kind):
    assert kind_of_refusal(lambda: options_from(USUAL, 200, None, keys)) == kind


@pytest.mark.parametrize("value", [-1, 1001])
def test_show_and_replay_draw_a_cell_in_its_own_colour(outputs, value):
    board = [[1, 3, 2, 0, value, 1]]
    show(board, numbers=False)
    assert f">{value}<" in outputs[-1]["image/svg+xml"]
    for colour, code in [("teal", "#008080"), ("navy", "#000080")]:
        show(board, numbers=False, colours={value: (colour, "<")})
        assert code in outputs[-1]["image/svg+xml"] and ">&lt;<" in outputs[-1]["image/svg+xml"]
        replay(run_cell("def look(board): return 1")["look"], board, colours={value: colour})
        assert code in outputs[-1]["image/svg+xml"]


def test_an_own_key_acts_before_the_move_and_does_not_steer():
    def build(board):
        board[0][3] = 1

    functions = USUAL | {"new_game": lambda: parse_board("# 3 2 . . #")}
    functions["status"] = lambda board, score: f"{board.pop().count(1)} walls"
    game = Game(options_from(functions, 200, None, {"w": build}).rules)
    assert game.now.status == "2 walls"
    game.keys.append("W")
    game.advance()
    assert (game.now.result, game.now.direction, game.now.status) == ("crashed", "right", "3 walls")


def names_of(game):
    return run_cell(WRAPPING + "\n".join(game.values()))


def test_the_automatic_player_meets_the_new_cells_and_tries_the_keys(outputs):
    film = film_of(Session.current, names_of(POISON), "my_game")
    assert film.fault is None
    lengths = [(reference.snake_length(each.board), each.moves) for each in film.frames]
    assert {b - a for (a, _), (b, moves) in pairwise(lengths) if moves} == {-1, 0, 1}
    assert {each.status[-1] for each in film.frames} == {"0", "1", "2"}
    assert film.frames == film_of(Session.current, names_of(POISON), "my_game").frames


def told(outputs):
    return "\n".join(each["text/plain"] for each in outputs)


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("def my_game():\n    ...", "write_your_game"),
        ("def my_game():\n    return play", "play_once"),
        ("def my_game():\n    play(colours={'poison': 'red'})", "no_such_part"),
        ("def my_game():\n    play(status=lambda board, score: 5)", "returned"),
        ("def my_game():\n    play(tick=lambda board, way: 1 / 0)", "game_stopped"),
        ("def my_game():\n    play(status=lambda board: '')", "play_calls_it_with"),
        ("def test_a():\n    n = 2\n    assert n == 3", "test_fails"),
        ("def test_a():\n    pass", "test_is_empty"),
        ("def test_a(step):\n    assert step", "test_has_parameters"),
        ("def test_a():\n    return 1 == 2", "test_returned_false"),
        ("def test_a():\n    while True: pass", "test_fails"),
    ],
)
def test_the_check_names_what_is_amiss(outputs, low_limits, source, kind):
    namespace = run_cell(source)
    for name in SNAKE:
        namespace.pop(name)
    run_cell("check('my_game')", namespace)
    assert says(told(outputs), kind)


def test_a_tryout_leaves_the_students_files_alone(work, outputs, monkeypatch):
    monkeypatch.chdir(write(work, {"best.txt": "5"}))
    run_cell(
        "def my_game():\n    play(status=lambda board, score: str(keep_best('best.txt', score)))\n"
        "def test_a():\n    assert read_score('best.txt') == 5\n    write_score('best.txt', 0)\n"
        "check(my_game)"
    )
    assert says(told(outputs), "tests_passed", passed=1, count=1)
    assert (work / "best.txt").read_text(encoding="utf-8") == "5"


def test_an_error_in_a_module_names_its_file_and_its_line_as_it_is_now(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for number, above in enumerate(["", "import os\n"], 2):
        write(tmp_path, {"portals.py": f"{above}def land():\n    return next_position()"})
        fault = guarded(importlib.reload(importlib.import_module("portals")).land).fault
        assert fault.lines[-1].text == "return next_position()"
        assert says(fault.lines[-1].place, "in_a_module", line=number, file="portals.py")
        assert fault.advice.kind == "not_in_this_module"
    del sys.modules["portals"]


def test_a_project_has_no_hints():
    assert kind_of_refusal(lambda: hint("my_game")) == "project_is_no_exercise"


def test_the_lesson_shows_the_rubric_that_the_desk_uses():
    text = "\n".join("".join(cell["source"]) for cell in solved(LESSON)["cells"])
    shown = re.findall(r"(?m)^\| (.*) \| (\d+) \|$", text)
    assert shown == [(item, str(each[item])) for each in RUBRICS.values() for item in each]


@pytest.mark.parametrize(
    "line",
    [
        'open(f"level{n}.txt")',
        'open("level" + str(n) + ".txt")',
        'open("level{}.txt".format(n))',
        'open("level%d.txt" % n)',
        'glob.glob("level*.txt")',
        'open(os.path.join("levels", name))',
        'os.listdir("levels/")',
        pytest.param('"level" + n' + ' + ""' * 2000 + ' + ".txt"', id="a very long sum"),
        'open("Level1.TXT"), open("LEVEL2.txt")',
    ],
)
def test_a_level_whose_name_is_made_up_is_handed_in(line):
    available = dict.fromkeys(["levels/level1.txt", "levels/level2.txt", "diary.txt"], b"")
    assert [*companions([line], available)] == ["levels/level1.txt", "levels/level2.txt"]


def written_in(notebook):
    return Lessons(SNAKE).work_in(cells_of(notebook), LESSON).written


def test_a_project_and_its_words_reach_the_marker_from_any_cell():
    assert written_in(with_a_game({}, words="")) == {"my_choice": "", "my_game": ""}
    assert written_in(with_a_game({}, words="One.\n\nTwo."))["my_choice"] == "One.\n\nTwo."
    notebook = with_a_game({}, words="")
    [prompt] = [each for each in notebook["cells"] if "### Explain it" in "".join(each["source"])]
    prompt["source"] += ["\n\nUnder the prompt."]
    notebook["cells"] += [markdown("At the end."), markdown(POISON["own-game"])]
    written = written_in(notebook)
    assert written["my_choice"] == "Under the prompt.\n\nAt the end."
    assert written["my_game"].startswith("def my_game")


def test_a_windows_path_works_for_the_marker_and_the_rubric_follows_the_points(tmp_path):
    rule = r"""
def test_it_opens():
    assert open("Levels\\One.txt").read() == "#"
"""
    files = {"ann/a.ipynb": with_a_game({"own-tests": rule}), "ann/levels/one.txt": "#"}
    write(tmp_path, {"course.toml": "[points]\nmy_game = 20"})
    rows = grade(tmp_path, files, "--course", tmp_path / "course.toml")
    assert says(rows[2]["message"], "tests_passed", passed=1, count=1)
    items = Tab(tmp_path / "out").question("my_game")["items"]
    assert [item["points"] for item in items] == [7.5, 2.5, 5, 2.5, 2.5]


@pytest.mark.slow
def test_an_adapted_lesson_is_marked_by_the_rubric_that_its_students_saw(tmp_path):
    def change(cells):
        old, new = "| A player can see what is going on | 1 |", "| It has a title screen | 5 |"
        return [cell | {"source": cell["source"].replace(old, new)} for cell in cells]

    course = adapted(tmp_path, 12, change)
    assert says(course.release(), "question_found", name="  my_game", points="12")
    work = course.answered(LESSON, my_game="def my_game():\n    play()")
    rows = grade(tmp_path, {"ann.ipynb": work}, "--course", course.settings)
    assert [row["max_points"] for row in rows] == ["1", "1", "12", "2"]
    assert says(rows[2]["message"], "game_was_played")
    tab = Tab(tmp_path / "out")
    question = tab.question("my_game")
    assert question["items"][-1]["text"] == "It has a title screen"
    assert "title screen" in tab.desk.contents([question["id"]])[question["id"]]["question"]


def exported(work, game, files=()):
    write(work, {f"{LESSON}.ipynb": with_a_game(game), **dict(files)})
    said = run("export", work).output
    if not (work / "my_game.zip").exists():
        return None, said
    with zipfile.ZipFile(work / "my_game.zip") as archive:
        archive.extractall(work.parent / "friend")
    return work.parent / "friend/my_game/my_game.py", said


def cells_in(terminal, text):
    return [
        (x // 2, y - 1)
        for y in range(1, 21)
        for x in range(40)
        if terminal.screen.buffer[y][x].data == text
    ]


def test_poison_is_exported_with_its_look_key_and_status(work, open_terminal):  # noqa: F811
    program, _ = exported(work, POISON)
    text = program.read_text(encoding="utf-8")
    assert "# An antidote clears one poison." in text
    assert not re.search("snake_lessons|test_it|gem|show", text)
    game = open_terminal(program)
    game.sees("Score 0   <b>Antidotes</b>: 2")
    game.type("wq")
    game.sees("Antidotes</b>: 1")
    game.until(lambda: len(cells_in(game, "x")) == 2)
    game.type("\x1b")
    assert game.is_restored()


def test_levels_are_exported_with_their_module_and_files(work, open_terminal):  # noqa: F811
    program, said = exported(work, LEVELS, LEVEL_FILES | {"diary.txt": "private"})
    assert "levels/level2.txt, mazes.py" in said and "diary" not in said
    game = open_terminal(program, folder=work.parent)
    game.sees("Level 1, best 0")
    game.type("x")
    game.sees("Game over")
    row = game.screen.buffer[4]
    assert row[18 * 2].bg == "ffff87"  # the head: it went the way that it faced


@pytest.mark.parametrize(("first_line", "encoding"), [("", "utf-8-sig"), ("# coding: gbk", "gbk")])
def test_a_module_from_windows_keeps_its_words(work, first_line, encoding):
    module = f"{first_line}\r\nfrom snake_lessons import WALL\r\nWORDS = '毒药' * WALL\r\n"
    rule = "import words\ndef my_game():\n    play(status=lambda board, score: words.WORDS)"
    program, _ = exported(work, {"own-game": rule}, {"words.py": module.encode(encoding)})
    asked = [sys.executable, "-S", "-c", "import words; print(ascii(words.WORDS))"]
    assert subprocess.check_output(asked, cwd=program.parent).decode().strip() == ascii("毒药")


def test_a_second_player_is_exported_with_the_arrows(work, open_terminal):  # noqa: F811
    game = open_terminal(exported(work, SECOND_PLAYER)[0])
    game.sees("Arrows steer blue")
    game.type("w\x1b[C")
    game.sees("Green wins")
    game.sees("You win")


@pytest.mark.parametrize(
    ("rule", "files", "kind"),
    [
        ("def mine(b, d):\n    show(b)\n    return tick(b, d)", {}, "export_needs_the_kit"),
        ("from tools import mine", {"tools.py": "def mine(:"}, "export_cannot_read"),
        ("from my_game import mine", {"my_game.py": "mine = 1"}, "export_name_is_taken"),
    ],
)
def test_a_game_that_cannot_be_exported_is_told_why(work, rule, files, kind):
    game = {"own-rule": rule, "own-game": "def my_game():\n    play(tick=mine)"}
    program, said = exported(work, game, files)
    assert program is None and says(said, kind)
    assert (work / "my_snake.py").is_file()


def test_projects_are_handed_in_and_shown_to_the_marker(work, tmp_path):
    write(work, {f"{LESSON}.ipynb": with_a_game(LEVELS), **LEVEL_FILES})
    said = run("submit", work).output
    assert says(said, "tests_passed", passed=2, count=2) and says(said, "game_was_played")
    fatal = {"own-tests": "import os\ndef test_a(): os._exit(1)\ndef test_b(): assert 1"}
    files = {
        "ann.zip": (work / "snake-submission.zip").read_bytes(),
        "bo.ipynb": with_a_game(POISON, words=""),
        "cy.ipynb": with_a_game(LEVELS),  # without its module
        "di.ipynb": with_a_game({}),
        "ed.ipynb": with_a_game(SECOND_PLAYER | fatal),
    }
    rows = {row["student"]: row for row in grade(tmp_path, files) if row["exercise"] == "my_game"}
    assert {name: (row["points"], row["max_points"]) for name, row in rows.items()} == {
        name[:-4].partition(".")[0]: ("0" if name == "di.ipynb" else "", "8") for name in files
    }
    assert says(rows["bo"]["message"], "tests_passed", passed=2, count=3)
    assert says(rows["cy"]["message"], "game_stopped_after", moves=0)
    assert says(rows["ed"]["message"], "tests_passed", passed=1, count=2)
    assert says(rows["ed"]["message"], "game_was_played")

    tab = Tab(tmp_path / "out")
    card, question = tab.card("ann", "my_game"), tab.question("my_game")
    shown = tab.desk.contents([card["id"]])[card["id"]]
    first_lines = [lines[0][0] for lines in shown["code"]]
    assert first_lines[-6::2] == ["# mazes.py", "# levels/level1.txt", "# levels/level2.txt"]
    assert "def level(" in next(tmp_path.glob("out/code/ann*/*modules.py")).read_text("utf-8")
    assert "mazes.test_a_level_has_a_wall" in shown["project"] and "fairer" in shown["project"]
    assert {frame["height"] for frame in shown["film"]["frames"]} == {9, 7}
    tab.tick("ann", "my_game", *(item["id"] for item in question["items"][:3]))
    assert tab.card("ann", "my_game")["points"] == 6

    # A change to a module alone is a change to the answer that was marked.
    write(work, {"mazes.py": LEVEL_FILES["mazes.py"].replace("(5, 3), (4, 3)", "(6, 3), (5, 3)")})
    run("submit", work)
    grade(tmp_path, {"ann.zip": (work / "snake-submission.zip").read_bytes()})
    assert tab.look().card("ann", "my_game")["needs"] == ["changed"]
