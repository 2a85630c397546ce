"""Puts verdicts, notes and code on the page, each with a plain-text twin."""

import ast
import difflib
from collections.abc import Sequence
from itertools import zip_longest

from IPython.display import publish_display_data

from snake_lessons.checking.verdict import Verdict
from snake_lessons.grids import grid_text
from snake_lessons.views.html import render

TITLES = {
    "passed": "`{}` passed.",
    "failed": "`{}` is not right yet.",
    "not_attempted": "`{}` is not attempted yet.",
}
SEE_SOLUTION = 'To see one answer, add a cell with the + button, and run `solution("{}")` in it.'


def _publish(html: str, text: str) -> None:
    publish_display_data({"text/html": html, "text/plain": text})


def show_note(title: str, text: str = "", listing: str = "", tone: str = "note") -> None:
    html = render("note", tone, title, text, listing)
    _publish(html, "\n".join(filter(None, (title, text, listing))))


def verdict_text(verdict: Verdict) -> str:
    parts = [TITLES[verdict.status].format(verdict.exercise), verdict.message, verdict.call]
    parts += [f"{panel.caption}:\n{grid_text(panel.grid)}" for panel in verdict.panels]
    if verdict.expected is not None:
        parts += [f"Expected result: {verdict.expected}", f"Your result: {verdict.got}"]
    if fault := verdict.fault:
        parts += [f"{line.function}, line {line.number}: {line.text}" for line in fault.lines]
        parts += [fault.summary, fault.advice]
    return "\n".join(filter(None, parts))


def show_verdict(verdict: Verdict, hints: Sequence[str]) -> None:
    title = TITLES[verdict.status].format(verdict.exercise)
    steps = [(f"Hint {number}", text) for number, text in enumerate(hints, 1)]
    steps.append(("Still stuck?", SEE_SOLUTION.format(verdict.exercise)))
    html = render("verdict", verdict, title, [] if verdict.status == "passed" else steps)
    _publish(html, verdict_text(verdict))


def _working_lines(source: str) -> list[str]:
    """A function's body without its docstring, comments and blank lines."""
    lines = source.splitlines()
    match ast.parse(source).body:
        case [ast.FunctionDef(body=[first, *_]) as function]:
            documented = ast.get_docstring(function) is not None
            lines = lines[(first.end_lineno or 0) if documented else first.lineno - 1 :]
    kept = [line.rstrip() for line in lines if line.strip() and not line.strip().startswith("#")]
    return [line.removeprefix("    ") for line in kept]


def show_comparison(sources: list[tuple[str, str]]) -> None:
    """Two functions side by side, level with each other, with their differences marked."""
    (first_name, first), (second_name, second) = (
        (name, _working_lines(source)) for name, source in sources
    )
    left: list[tuple[bool, str]] = []
    right: list[tuple[bool, str]] = []
    for change, start, end, other_start, other_end in difflib.SequenceMatcher(
        None, first, second
    ).get_opcodes():
        for one, other in zip_longest(
            first[start:end], second[other_start:other_end], fillvalue=""
        ):
            left.append((change != "equal" and bool(one), one))
            right.append((change != "equal" and bool(other), other))
    text = "\n".join(difflib.unified_diff(first, second, first_name, second_name, lineterm=""))
    _publish(render("comparison", [(first_name, left), (second_name, right)]), text)
