"""All the demos as one web page, which needs no server and no network."""

from typing import Any

from snake_lessons.game.grids import Panel, grid_text
from snake_lessons.teaching.demos import costs, moving
from snake_lessons.teaching.demos.slides import Demo
from snake_lessons.views.html import static, templates
from snake_lessons.views.pictures import picture_of

DEMOS = [
    moving.numbers_crawl,
    costs.striped_snakes,
    moving.eating_against_moving,
    costs.clearing_against_changes,
    costs.room_for_food,
    moving.two_quick_keys,
    costs.autopilot_race,
]
LARGEST_CELL = 60


def _panel_data(panel: Panel, numbers: bool) -> dict[str, str]:
    bare = Panel(panel.grid, marks=panel.marks)
    picture = picture_of([bare], numbers=numbers, axes=False, room=600, largest_cell=LARGEST_CELL)
    return {"caption": panel.caption, "src": picture.address, "alt": grid_text(panel.grid)}


def _demo_data(demo: Demo) -> dict[str, Any]:
    slides = []
    for slide in demo.slides:
        panels = [] if demo.race else [_panel_data(each, demo.numbers) for each in slide.panels]
        code = slide.code or demo.code
        slides.append({"words": slide.words, "code": code, "lit": slide.lit, "panels": panels})
    return {"title": demo.title, "slides": slides, "race": demo.race}


def demo_page() -> bytes:
    page = templates.get_template("demos.html").render(
        demos=[_demo_data(make()) for make in DEMOS],
        script=static("stepper.js", "presenter.js", "race.js", "demos.js"),
        style=static("stepper.css"),
    )
    return page.encode()
