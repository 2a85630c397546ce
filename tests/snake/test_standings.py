from xml.etree import ElementTree

import pytest

from snake_lessons.notebook.games import MOST_PILOTS
from snake_lessons.snake.plots import race_plot, seeds_text
from snake_lessons.snake.race import Entrant, Run, Track
from tests.cells import run_cell


def test_every_game_is_plotted_and_no_two_pilots_share_a_mark_or_a_colour():
    runs = [Run(Track(seed)) for seed in range(25)]
    plot = ElementTree.fromstring(race_plot([Entrant("<lambda>", runs)] * MOST_PILOTS).svg)
    assert len(plot.findall("{*}polyline")) == (25 + 1) * MOST_PILOTS
    keys = plot.findall("{*}path")[-MOST_PILOTS:]
    assert len({key.get("fill") for key in keys}) == MOST_PILOTS
    assert len({key.get("d") for key in keys}) == MOST_PILOTS


def test_runs_of_seeds_are_shortened():
    assert seeds_text([-1, 2, 3, 5, 6, 7, 9]) == "-1, 2, 3, 5 to 7, 9"


def test_a_plot_puts_each_number_at_its_height_and_keeps_text_as_text(outputs):
    run_cell("plot(range(3), {'<b>\\0': [0, -1, 2]}, up='蛇 & co')")
    plot = ElementTree.fromstring(outputs[0]["image/svg+xml"])
    texts = {each.text: float(each.get("y")) for each in plot.findall(".//{*}text")}
    assert {"<b> ", "蛇 & co"} <= texts.keys()
    points = plot.find("{*}polyline").get("points").split()
    assert [float(each.split(",")[1]) for each in points] == [texts[y] for y in ("0", "-1", "2")]


@pytest.mark.parametrize(
    "arguments", ["[1], [2]", "[1], {}", "[1], {'a': [1, 2]}", "[1], {'a': [1e999]}", "1, {'a': 1}"]
)
def test_plot_says_what_it_needs(arguments):
    with pytest.raises(ValueError) as error:
        run_cell(f"plot({arguments})")
    assert error.value.args[0].kind == "what_plot_needs"
