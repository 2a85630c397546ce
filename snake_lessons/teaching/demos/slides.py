"""What a demo is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from snake_lessons.game.grids import Panel, grid_text


@dataclass(frozen=True)
class Slide:
    """`lit` holds the numbers, from 0, of the demo's lines of code that this step is about."""

    words: str
    panels: Sequence[Panel]
    lit: Sequence[int] = ()


@dataclass(frozen=True)
class Demo:
    """Its first slide asks the class a question. A race has that slide only, and then its lanes."""

    title: str
    slides: Sequence[Slide]
    code: Sequence[str] = ()
    numbers: bool = True
    race: dict[str, Any] | None = None

    def transcript(self) -> str:
        """The whole demo as text."""
        lines = [self.title]
        for slide in self.slides:
            lines += ["", slide.words, *(f"> {self.code[line].strip()}" for line in slide.lit)]
            for panel in slide.panels:
                lines += [f"{panel.caption} {panel.marks or ''}".strip(), grid_text(panel.grid)]
        for lane in self.race["lanes"] if self.race else []:
            lines.append(f"{lane['name']}: {lane['ending']} after {len(lane['moves'])} moves")
        return "\n".join(lines)
