"""A verdict as plain text."""

from snake_lessons.checking.verdict import Verdict
from snake_lessons.game.grids import grid_text
from snake_lessons.locale import Message, _, in_english

_COMPARED = {
    **dict.fromkeys(["argument_changed", "argument_unchanged", "wrong_argument"], "afterwards"),
    **dict.fromkeys(["wrong_print", "printed_nothing"], "print"),
    **dict.fromkeys(["wrong_file", "file_unchanged"], "file"),
}


def title_of(verdict: Verdict) -> Message:
    status = "unfinished" if verdict.is_unfinished else verdict.status
    return Message(f"title_{status}", name=verdict.exercise)


def labels_of(verdict: Verdict) -> tuple[str, str]:
    """For what was expected and what came. Beside pictures of both, those are always results."""
    captions = {in_english(panel.caption) for panel in verdict.panels}
    what = "result" if {"Expected", "Yours"} <= captions else _COMPARED.get(verdict.kind, "result")
    if verdict.mistake == "bug_got_through":
        return _("Right"), _("With the bug")
    return Message(f"expected_{what}"), Message(f"got_{what}")


def verdict_text(verdict: Verdict) -> str:
    parts = [title_of(verdict), verdict.message, verdict.diagnosis]
    parts += [verdict.rule and Message("the_rule", rule=verdict.rule), verdict.call]
    parts += [f"{panel.caption}:\n{grid_text(panel.grid)}" for panel in verdict.panels]
    if verdict.expected is not None:
        ours, theirs = labels_of(verdict)
        parts += [f"{ours}: {verdict.expected}", f"{theirs}: {verdict.got}"]
    if fault := verdict.fault:
        parts += [f"{line.place} {line.text}" for line in fault.lines]
        parts += [
            fault.summary,
            fault.origins,
            "" if fault.advice == verdict.diagnosis else fault.advice,
        ]
    return "\n".join(filter(None, parts))
