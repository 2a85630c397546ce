from xml.etree import ElementTree

from snake_lessons.game.race import Entrant, Run, Track
from snake_lessons.student.watching import MOST_PILOTS
from snake_lessons.views.race import race_plot, seeds_text


def test_every_game_is_plotted_and_no_two_pilots_share_a_mark_or_a_colour():
    runs = [Run(Track(seed)) for seed in range(25)]
    plot = ElementTree.fromstring(race_plot([Entrant("<lambda>", runs)] * MOST_PILOTS))
    assert len(plot.findall("{*}polyline")) == (25 + 1) * MOST_PILOTS
    keys = plot.findall("{*}path")[-MOST_PILOTS:]
    assert len({key.get("fill") for key in keys}) == MOST_PILOTS
    assert len({key.get("d") for key in keys}) == MOST_PILOTS


def test_runs_of_seeds_are_shortened():
    assert seeds_text([-1, 2, 3, 5, 6, 7, 9]) == "-1, 2, 3, 5 to 7, 9"
