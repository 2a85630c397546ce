"""Fills the HTML templates. Whatever a student wrote is escaped, and so stays text."""

import re
from dataclasses import replace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from snake_lessons.engine.pictures import Panel
from snake_lessons.engine.verdict import labels_of
from snake_lessons.locale import Message, Phrase, language, language_tag, retold

PANEL_PIXELS = 300

_images: dict[str, Markup] = {}  # a class fails on the same few boards


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(retold(text)))))


def _panel_image(panel: Panel) -> Markup:
    style = type(panel.pictures), vars(panel.pictures)
    if (key := repr((language(), style, panel.grid, panel.marks))) not in _images:
        image = panel.pictures.image(replace(panel, caption=""), PANEL_PIXELS)
        tag = Markup('<img width="{}" alt="{}" src="{}">')
        _images[key] = tag.format(image.width, image.words, image.address)
    return _images[key]


templates = Environment(
    loader=PackageLoader("snake_lessons.notebook", encoding="utf-8"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=retold,  # a page may be in another language than its facts were first told in
)
templates.filters.update(with_code=_with_code, image=_panel_image, labels_of=labels_of)
templates.globals.update(_=Phrase, say=Message, language_tag=language_tag)


def render(macro: str, *values: object) -> str:
    """Fill one macro of templates/feedback.html."""
    return str(getattr(templates.get_template("feedback.html").module, macro)(*values))
