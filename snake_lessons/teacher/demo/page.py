"""All the demos as one web page, which needs no server and no network."""

from typing import Any

from snake_lessons.teacher.demo import costs, moving
from snake_lessons.teacher.demo.slides import Demo
from snake_lessons.teacher.slides import panel_data, slide_show

DEMOS = [
    moving.numbers_crawl,
    costs.striped_snakes,
    moving.eating_against_moving,
    costs.clearing_against_changes,
    costs.room_for_food,
    moving.two_quick_keys,
    costs.autopilot_race,
]


def _demo_data(demo: Demo) -> dict[str, Any]:
    slides = []
    for slide in demo.slides:
        panels = [] if demo.race else [panel_data(each, demo.numbers) for each in slide.panels]
        code = slide.code or demo.code
        slides.append({"words": slide.words, "code": code, "lit": slide.lit, "panels": panels})
    return {"title": demo.title, "slides": slides, "race": demo.race}


def demo_page() -> bytes:
    return slide_show([_demo_data(make()) for make in DEMOS])
