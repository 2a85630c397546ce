"""Puts verdicts, notes and code on the page, each with a plain-text twin."""

import ast
import difflib
import inspect
from itertools import zip_longest

from IPython.display import publish_display_data

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.faults import Fault
from snake_lessons.checking.verdict import Verdict
from snake_lessons.views.html import render
from snake_lessons.views.text import TITLES, verdict_text

SEE_SOLUTION = 'To see one answer, add a cell with the + button, and run `solution("{}")` in it.'
ASK_FOR_HELP = (
    "Your instructor has switched solutions off. Show them your code and what the check says. "
    "You can go on meanwhile: later lessons lend you any function that is missing."
)
SEE_REPLAY = 'To watch your code on this case, line by line, run `replay("{}")` in a new cell.'


def _publish(html: str, text: str) -> None:
    publish_display_data({"text/html": html, "text/plain": text})


def show_note(title: str, text: str = "", listing: str = "", tone: str = "note") -> None:
    html = render("note", tone, title, text, listing)
    _publish(html, "\n".join(filter(None, (title, text, listing))))


def show_verdict(
    verdict: Verdict, exercise: Exercise, note: str = "", solutions: bool = True
) -> None:
    name, model = verdict.exercise, ""
    hints = [(f"Hint {number}", text) for number, text in enumerate(exercise.hints, 1)]
    hints.append(("Still stuck?", SEE_SOLUTION.format(name) if solutions else ASK_FOR_HELP))
    if verdict.status == "passed":
        hints, model = [], inspect.getsource(exercise.model).rstrip() if solutions else ""
    notes = list(filter(None, [note, verdict.call and SEE_REPLAY.format(name)]))
    html = render("verdict", verdict, TITLES[verdict.status].format(name), notes, hints, model)
    _publish(html, "\n".join([verdict_text(verdict), *notes]))


def show_fault(title: str, fault: Fault) -> None:
    _publish(render("stopped", title, fault), f"{title}\n{fault.summary}")


def show_table(columns: list[str], rows: list[list[str]]) -> None:
    _publish(render("table", columns, rows), "\n".join(map(" | ".join, [columns, *rows])))


def show_progress(statuses: dict[str, dict[str, str]]) -> None:
    """`statuses` holds each lesson's exercises, with how each one went."""
    every = [(lesson, *item) for lesson, each in statuses.items() for item in each.items()]
    to_do = [
        f"Next: `{name}`, in {lesson}." for lesson, name, status in every if status != "passed"
    ]
    title = f"You have passed {len(every) - len(to_do)} of {len(every)} exercises."
    next_step = to_do[0] if to_do else "That is all of them. Well done!"
    lessons = [(lesson, list(each.items())) for lesson, each in statuses.items()]
    _publish(render("progress", title, lessons, next_step), f"{title}\n{next_step}")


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
