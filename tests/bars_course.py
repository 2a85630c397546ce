"""A course about lists of heights, which it draws as bar charts. It has no use for Snake."""

from snake_lessons.engine import exercise
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.diagnosis.evidence import Additions
from snake_lessons.engine.pictures import Image, Pictures


class BarCharts(Pictures):
    """A list of whole numbers is a grid of one row, with a bar for each cell."""

    subject = "bars"

    def read(self, text):
        return [len(bar) for bar in text.split()]

    def grids(self, *values):
        return [[each] if _is_heights(each) else None for each in values]

    def text(self, grid):
        return " ".join("|" * height for height in grid[0])

    def image(self, panel, room):
        [heights] = panel.grid
        bars = (
            f'<rect class="{"marked" if (x, 0) in panel.marks else "bar"}" x="{20 * x}" '
            f'y="{100 - 10 * height}" width="16" height="{10 * height}" '
            f'fill="{"orange" if (x, 0) in panel.marks else "teal"}"/>'
            for x, height in enumerate(heights)
        )
        width = 20 * len(heights)
        opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="100">'
        return Image(f"{opening}{''.join(bars)}</svg>", width, f"Bars of {heights}")


def _is_heights(value):
    return isinstance(value, list) and {*map(type, value)} == {int}


class Case(exercise.Case):
    pictures = BarCharts()


def level_up(bars):
    """Raise each bar to the tallest so far."""
    for index in range(1, len(bars)):
        if bars[index] < bars[index - 1]:
            bars[index] = bars[index - 1]
    return len(bars)


def sorted_them(evidence):
    before, after = evidence.case.arguments["bars"], evidence.failure.trial.got.after["bars"]
    return "You have sorted the bars." if after == sorted(before) != before else None


def _load(lesson):
    yield exercise.Exercise(
        level_up,
        [Case("A dip", bars="|| | |||"), Case("A slope", bars="|||| ||| || |")],
        generate=lambda random: Case("Any bars", bars=random.choices(range(1, 9), k=6)),
    )


BARS = Catalogue(
    lessons={"bars": ["level_up"]},
    load=_load,
    pictures=Case.pictures,
    diagnoses=lambda: Additions(of_its_tasks=[sorted_them]),
    address="tests.bars_course:BARS",
)
