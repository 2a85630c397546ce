"""The engine knows no Snake: a course about bar charts gets all that the Snake course does."""

import base64
import re

import pytest

from snake_lessons.engine.check import assess
from snake_lessons.engine.puzzles import puzzle_for, solved, verdict_on_pieces
from snake_lessons.notebook.replay import Replay
from tests.bars_course import BARS
from tests.cells import ROOT, open_notebook, run_cell

SNAKES_WORDS = (
    r"snake(?!_lessons)|(?<!key)board|food|(?<!s)wall|game|pilot|canvas|position(?!al|s\()"
)
RIGHT = """
def level_up(bars):
    for n in range(1, len(bars)):
        bars[n] = max(bars[n], bars[n - 1])
    return len(bars)
"""


def test_no_word_of_snake_is_in_the_engine():
    files = list((ROOT / "snake_lessons/engine").rglob("*.py"))
    found = {each.name: re.findall(SNAKES_WORDS, each.read_text("utf-8").lower()) for each in files}
    assert len(files) > 20
    assert {name: words for name, words in found.items() if words} == {}


@pytest.fixture
def run(tmp_path, outputs):
    """Runs a cell in a notebook of that course, and gives the verdicts."""
    session, verdicts = open_notebook(tmp_path / "bars", BARS), []
    session.on_verdict = verdicts.append

    def run(source):
        run_cell(f"from snake_lessons import check, puzzle, replay\n{source}", {})
        return verdicts

    return run


def images_in(html):
    found = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', html)
    return [base64.b64decode(each).decode() for each in found]


def test_a_right_answer_passes(run):
    assert [each.status for each in run(RIGHT + "check(level_up)")] == ["passed"]


def test_a_failure_is_shown_in_the_courses_own_pictures_with_the_engines_diagnosis(run, outputs):
    [verdict] = run(RIGHT.replace("range(1,", "range(2,") + "check(level_up)")
    assert (verdict.call, verdict.mistake) == ("level_up(bars)", "off_by_one")
    assert [panel.text for panel in verdict.panels] == ["|| | |||", "|| || |||", "|| | |||"]
    before, expected, yours = images_in(outputs[-1]["text/html"])
    assert [each.count('class="marked"') for each in (before, expected, yours)] == [0, 1, 1]
    assert "|| || |||" in outputs[-1]["text/plain"]


def test_the_course_adds_a_diagnosis_of_its_own(run):
    [verdict] = run("def level_up(bars):\n    bars.sort()\n    return len(bars)\ncheck(level_up)")
    assert (verdict.mistake, verdict.diagnosis) == ("sorted_them", "You have sorted the bars.")


def test_a_replay_draws_each_step_in_them(run, outputs, monkeypatch):
    shown, show = [], Replay.show
    monkeypatch.setattr(Replay, "show", lambda replay: (shown.append(replay), show(replay)))
    run(RIGHT + 'replay("level_up")')
    [replay] = shown
    assert 'alt="Bars of [2, 1, 3]"' in replay.frame.value
    replay.buttons["Next change"].click()
    assert 'alt="Bars of [2, 2, 3]"' in replay.frame.value
    assert images_in(replay.frame.value)[0].count('class="marked"') == 1
    assert 'class="bar"' in outputs[-1]["image/svg+xml"]


def test_a_puzzle_is_made_and_judged(run, outputs):
    run('puzzle("level_up")')
    assert "application/vnd.jupyter.widget-view+json" in outputs[0]
    exercise = BARS["level_up"]
    puzzle, pieces = puzzle_for(exercise), solved(exercise)
    assert (len(puzzle.loose), puzzle.wrong) == (5, 1)
    assert verdict_on_pieces(exercise, pieces, assess).status == "passed"
    too_soon = [*pieces[:-1], pieces[-1]._replace(depth=2)]
    verdict = verdict_on_pieces(exercise, too_soon, assess)
    assert (verdict.status, verdict.panels[0].text) == ("failed", "|||| ||| || |")
