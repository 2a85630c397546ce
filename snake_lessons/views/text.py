"""A verdict as plain text."""

from snake_lessons.checking.verdict import Verdict
from snake_lessons.grids import grid_text

TITLES = {
    "passed": "`{}` passed.",
    "failed": "`{}` is not right yet.",
    "not_attempted": "`{}` is not attempted yet.",
}


def verdict_text(verdict: Verdict) -> str:
    title = TITLES[verdict.status].format(verdict.exercise)
    parts = [title, verdict.message, verdict.diagnosis, verdict.call]
    parts += [f"{panel.caption}:\n{grid_text(panel.grid)}" for panel in verdict.panels]
    if verdict.expected is not None:
        parts += [f"Expected result: {verdict.expected}", f"Your result: {verdict.got}"]
    if fault := verdict.fault:
        parts += [f"{line.function}, line {line.number}: {line.text}" for line in fault.lines]
        parts += [fault.summary, fault.advice]
    return "\n".join(filter(None, parts))
