"""Puts verdicts, notes and code under a cell, each as HTML and as plain text."""

import ast
import difflib
import inspect
from collections.abc import Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from snake_lessons.locale import Message, kind_of
from snake_lessons.locale.code import code_in_this_language
from snake_lessons.snake.display import show_html

if TYPE_CHECKING:
    from snake_lessons.engine.exercise import Exercise
    from snake_lessons.engine.faults import Fault
    from snake_lessons.engine.verdict import Rescue, Verdict


def render(macro: str, *values: object) -> str:
    from snake_lessons.notebook import html  # not at the top: a set-up cell shows nothing

    return html.render(macro, *values)


class Help(NamedTuple):
    """What is offered under a check that has not passed. A hint is a title and a folded text."""

    offers: Sequence[str] = ()  # buttons: "replay" and "puzzle"
    fitting: Sequence[tuple[str, str]] = ()  # the hint for the rule that was told
    steps: Sequence[tuple[str, str]] = ()  # all the hints, and then what to do if still stuck
    ends_in_a_puzzle: bool = False


def _help_with(verdict: "Verdict", exercise: "Exercise", instead_of_a_solution: str | None) -> Help:
    hints = dict(enumerate(exercise.hints, 1))
    rules = [rule for rule in exercise.rules if rule.kind == kind_of(verdict.rule)]
    fitting = [(Message("hint_for_the_rule"), hints[rule.hint]) for rule in rules if hints]
    steps = [(Message("hint", number=number), text) for number, text in hints.items()]
    last = instead_of_a_solution or Message("puzzle_then_solution", name=exercise.name)
    offers = ["replay"] if verdict.call else []
    has_a_puzzle = not instead_of_a_solution
    if has_a_puzzle and (verdict.status == "failed" or verdict.is_unfinished):
        offers.append("puzzle")
    return Help(offers, fitting, [*steps, (Message("still_stuck"), last)], has_a_puzzle)


class Screen:
    """A notebook's page. The grader has none."""

    def note(self, title: str, text: str = "", listing: str = "", tone: str = "note") -> None:
        html = render("note", tone, title, text, listing)
        show_html(html, "\n".join(filter(None, (title, text, listing))))

    def verdict(
        self,
        verdict: "Verdict",
        exercise: "Exercise",
        note: str,
        instead_of_a_solution: str | None,
        rescue: "Rescue | None" = None,
    ) -> None:
        """Show a check's result: with help if it failed, and with the solution if it passed."""
        from snake_lessons.engine.verdict import title_of, verdict_text

        model, help = "", Help()
        notes = [note] if note else []
        if verdict.status != "passed":
            help = _help_with(verdict, exercise, instead_of_a_solution)
        elif not instead_of_a_solution:
            model = code_in_this_language(inspect.getsource(exercise.model).rstrip())
        # The code of a lost cell is shown now, or else the page keeps it in case the cell goes.
        shown, spare = (rescue, None) if rescue and rescue.is_needed else (None, rescue)
        html = render("verdict", verdict, title_of(verdict), notes, help, model, shown)
        notes += [Message(f"see_{tool}", name=exercise.name) for tool in help.offers]
        if shown:
            notes += [part for offer in shown.offers for part in offer]
        text = "\n".join([verdict_text(verdict), *notes])
        facts = {"exercise": exercise.name, "status": verdict.status}
        show_html(html, text, **facts, rescue=spare and spare._asdict())

    def fault(self, title: str, fault: "Fault") -> None:
        show_html(render("stopped", title, fault), f"{title}\n{fault.summary}")

    def table(self, columns: list[str], rows: list[list[str]]) -> None:
        show_html(render("table", columns, rows), "\n".join(map(" | ".join, [columns, *rows])))

    def progress(self, statuses: dict[str, dict[str, str]], titles: dict[str, str]) -> None:
        """`statuses` holds each lesson's exercises, with how each one went."""
        total = sum(map(len, statuses.values()))
        to_do = [
            Message("next_exercise", name=name, lesson=titles[lesson])
            for lesson, each in statuses.items()
            for name in each
            if each[name] != "passed"
        ]
        title = Message("progress", passed=total - len(to_do), total=total)
        next_step = to_do[0] if to_do else Message("all_passed")
        lessons = [
            (lesson, titles[lesson], list(each.items())) for lesson, each in statuses.items()
        ]
        show_html(render("progress", title, lessons, next_step), f"{title}\n{next_step}")

    def comparison(self, sources: list[tuple[str, str]]) -> None:
        """Two functions side by side, level with each other, with their differences marked."""
        names = [name for name, _ in sources]
        first, second = (_working_lines(source) for _, source in sources)
        left, right = [], []
        changes = difflib.SequenceMatcher(None, first, second).get_opcodes()
        for change, start, end, other_start, other_end in changes:
            ours, theirs = first[start:end], second[other_start:other_end]
            for one, other in zip_longest(ours, theirs, fillvalue=""):
                left.append((change != "equal" and bool(one), one))
                right.append((change != "equal" and bool(other), other))
        text = "\n".join(difflib.unified_diff(first, second, names[0], names[1], lineterm=""))
        show_html(render("comparison", [(names[0], left), (names[1], right)]), text)


def _working_lines(source: str) -> list[str]:
    """A function's body without its docstring, comments and blank lines."""
    lines = source.splitlines()
    match ast.parse(source).body:
        case [ast.FunctionDef(body=[first, *_]) as function]:
            documented = ast.get_docstring(function) is not None
            lines = lines[(first.end_lineno or 0) if documented else first.lineno - 1 :]
    kept = [line.rstrip() for line in lines if line.strip() and not line.strip().startswith("#")]
    return [line.removeprefix("    ") for line in kept]
