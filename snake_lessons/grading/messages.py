"""What the grader and a submission's process say to each other. It is JSON, never pickle."""

from dataclasses import dataclass, fields
from typing import Any, get_args

from snake_lessons.checking.faults import Fault, Line
from snake_lessons.checking.verdict import Status, Verdict
from snake_lessons.grids import MAX_SIDE, Paint, Panel

LONGEST_TEXT = 4000
_TEXTS = [each.name for each in fields(Verdict) if each.name not in ("panels", "fault")]


@dataclass(frozen=True)
class Job:
    """Replies start with `token`, so that nothing a student prints can pass for one."""

    token: str
    lesson: str
    seed: int
    code: list[tuple[int, str]]
    code_in_prose: list[tuple[int, str]]
    exercises: list[str]
    lost: dict[str, str]
    games: int = 0  # in a tournament, how many to fly, in place of any exercises


@dataclass(frozen=True)
class _Written:
    """A cell that is neither a number nor a colour, known only by how it prints."""

    text: str

    def __repr__(self) -> str:
        return self.text


def text_from(value: object, longest: int = LONGEST_TEXT) -> str:
    return str(value)[:longest].encode(errors="replace").decode()


def _cell_as_data(cell: Any) -> Any:
    if cell is None or type(cell) is int:
        return cell
    return list(cell) if isinstance(cell, Paint) else repr(cell)[:40]


def _cell_from(data: Any) -> Any:
    if data is None or type(data) is int:
        return data
    if isinstance(data, list):
        return Paint(*(text_from(part, 40) for part in data))
    return _Written(text_from(data, 40))


def verdict_as_data(verdict: Verdict) -> dict[str, Any]:
    texts = {name: getattr(verdict, name) for name in _TEXTS}
    data = {name: text and text[:LONGEST_TEXT] for name, text in texts.items()}
    data["panels"] = [
        [[list(map(_cell_as_data, row)) for row in panel.grid], panel.caption, panel.marks]
        for panel in verdict.panels
    ]
    if fault := verdict.fault:
        lines = [[line.function, line.number, line.text[:LONGEST_TEXT]] for line in fault.lines]
        data["fault"] = [fault.summary, fault.advice, lines, fault.endless]
    return data


def verdict_from(data: dict[str, Any]) -> Verdict:
    """Raises ValueError, TypeError or KeyError for anything that is not a verdict."""
    if data["status"] not in get_args(Status):
        raise ValueError("no such status")
    texts: dict[str, Any] = {name: text_from(data[name] or "") for name in _TEXTS}
    texts |= {name: None for name in ("expected", "got") if data[name] is None}
    panels = tuple(
        Panel(
            [list(map(_cell_from, row[:MAX_SIDE])) for row in grid[:MAX_SIDE]],
            text_from(caption, 40),
            [(abs(int(x)), abs(int(y))) for x, y in marks[: MAX_SIDE**2]],
        )
        for grid, caption, marks in data["panels"][:4]
        if any(grid[:MAX_SIDE])
    )
    fault = None
    if "fault" in data:
        summary, advice, lines, endless = data["fault"]
        shown = tuple(Line(text_from(a), int(b), text_from(c)) for a, b, c in lines[:3])
        fault = Fault(text_from(summary), text_from(advice), shown, bool(endless))
    return Verdict(**texts, panels=panels, fault=fault)
