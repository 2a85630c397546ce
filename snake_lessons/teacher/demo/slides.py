"""What a demo is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from snake_lessons.engine.pictures import Panel


@dataclass(frozen=True)
class Slide:
    """`lit` holds the numbers, from 0, of the demo's lines of code that this step is about."""

    words: str
    panels: Sequence[Panel]
    lit: Sequence[int] = ()
    code: Sequence[str] = ()  # in place of the demo's own lines


@dataclass(frozen=True)
class Demo:
    """Its first slide asks the class a question. A race has that slide only, and then its lanes."""

    title: str
    slides: Sequence[Slide]
    code: Sequence[str] = ()
    numbers: bool = True
    race: dict[str, Any] | None = None
