"""A verdict as plain text."""

from snake_lessons.checking.verdict import Verdict
from snake_lessons.game.grids import grid_text
from snake_lessons.locale import Message


def title_of(verdict: Verdict) -> Message:
    return Message(f"title_{verdict.status}", name=verdict.exercise)


def verdict_text(verdict: Verdict) -> str:
    parts = [title_of(verdict), verdict.message, verdict.diagnosis, verdict.call]
    parts += [f"{panel.caption}:\n{grid_text(panel.grid)}" for panel in verdict.panels]
    if verdict.expected is not None:
        parts += [f"Expected result: {verdict.expected}", f"Your result: {verdict.got}"]
    if fault := verdict.fault:
        parts += [f"{line.place} {line.text}" for line in fault.lines]
        parts += [fault.summary, "" if fault.advice == verdict.diagnosis else fault.advice]
    return "\n".join(filter(None, parts))
