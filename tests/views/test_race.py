from matplotlib.figure import Figure

from snake_lessons.game.race import Entrant, Run, Track
from snake_lessons.student.watching import MOST_PILOTS
from snake_lessons.views.race import race_plot, seeds_text


def test_every_game_is_plotted_and_no_two_pilots_share_a_mark_or_a_colour(monkeypatch):
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    runs = [Run(Track(seed)) for seed in range(25)]
    race_plot([Entrant(f"pilot {number}", runs) for number in range(MOST_PILOTS)])
    assert len(figures[0].axes[0].lines) == 25 * MOST_PILOTS
    keys = figures[0].legends[0].get_lines()
    assert len({key.get_color() for key in keys}) == MOST_PILOTS
    assert len({key.get_marker() for key in keys}) == MOST_PILOTS


def test_runs_of_seeds_are_shortened():
    assert seeds_text([-1, 2, 3, 5, 6, 7, 9]) == "-1, 2, 3, 5 to 7, 9"
