"""A lesson in another language. Its cells, their ids and their code are the English lesson's."""

import copy
import json
import re
from typing import Any, NamedTuple

from snake_lessons.locale import Message, language
from snake_lessons.notebook.notebooks import fingerprint
from snake_lessons.teacher.release.figures import as_png, attach, figures_in_words, picture_from
from snake_lessons.teacher.translate.prose import PICTURE, Translate, in_code, in_markdown

Stored = dict[str, Any]


class Source(NamedTuple):
    solution: Stored
    english: Stored
    answers: dict[str, str]


def translated_lesson(source: Source, translate: Translate) -> Stored:
    """Translate a lesson. Its pictures are described in words, but not drawn yet."""
    lesson = copy.deepcopy(source.english)
    pictures = {cell["id"]: cell["metadata"].get("pictures") for cell in source.solution["cells"]}
    for cell in lesson["cells"]:
        in_its_kind = in_code if cell["cell_type"] == "code" else in_markdown
        cell["source"] = in_its_kind(cell["source"], translate)
        described = (pictures[cell["id"]] or {}).items()
        cell["pictures"] = {name: (each, _relabelled(each, translate)) for name, each in described}
    stamp = lesson["metadata"]["snake_lessons"]
    for notes in stamp["exercises"].values():
        if "hints" in notes:
            notes["hints"] = [translate(hint, "hint") for hint in notes["hints"]]
        if "starter" in notes:
            notes["starter"] = in_code(notes["starter"], translate)
    stamp["fingerprint"] = fingerprint(cell["source"] for cell in lesson["cells"])
    stamp["language"] = language()
    return lesson


def _relabelled(description: Stored, translate: Translate) -> Stored:
    """Translate a picture's captions, and any word that labels a cell, as in gold:head."""
    description = copy.deepcopy(description)
    for panel in description["panels"]:
        if "caption" in panel:
            panel["caption"] = translate(panel["caption"], PICTURE)
        for y, row in enumerate(panel.get("paint", [])):
            panel["paint"][y] = re.sub("(?<=:)[a-z]{2,}", lambda m: translate(m[0], PICTURE), row)
    return description


def draw_pictures(lesson: Stored, last_built: list[Stored]) -> list[str]:
    """Draw only the pictures that have changed. Returns any that lack their font."""
    earlier, undrawn = {cell["id"]: cell for cell in last_built}, []
    for cell in lesson["cells"]:
        pairs = cell.pop("pictures")
        if pairs:
            relabelled = {name: new for name, (_, new) in pairs.items()}
            words = figures_in_words(cell | {"metadata": {"pictures": relabelled}})
            cell["metadata"]["figures"] = words
        for name in (name for name, (english, new) in pairs.items() if new != english):
            try:
                _draw(cell, name, pairs[name][1], earlier.get(cell["id"], {}))
            except OSError:
                undrawn.append(name)
    return undrawn


def _draw(cell: Stored, name: str, description: Stored, before: Stored) -> None:
    picture, font = picture_from(description), Message("figure_font")
    drawn_from = fingerprint([json.dumps([description, font, cell["attachments"][name]])])[:12]
    is_drawn = before.get("metadata", {}).get("drawn_from", {}).get(name) == drawn_from
    png = before["attachments"][name]["image/png"] if is_drawn else as_png(picture, font)
    attach(cell, name, picture, png)
    cell["metadata"].setdefault("drawn_from", {})[name] = drawn_from
