"""What a demo is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from snake_lessons.engine.pictures import Panel


@dataclass(frozen=True)
class Slide:
    """One step of a demo. `lit` numbers, from 0, the demo's lines of code that it is about."""

    words: str
    panels: Sequence[Panel]
    lit: Sequence[int] = ()
    code: Sequence[str] = ()  # in place of the demo's own lines


@dataclass(frozen=True)
class Demo:
    """Slides, of which the first asks the class a question. A race has only that one."""

    title: str
    slides: Sequence[Slide]
    code: Sequence[str] = ()
    numbers: bool = True
    race: dict[str, Any] | None = None
