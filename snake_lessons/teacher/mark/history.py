"""How each of one student's marks came about, for a regrade request."""

from collections.abc import Iterator, Mapping, Sequence

from snake_lessons.locale import Message
from snake_lessons.teacher.grade.record import rubrics
from snake_lessons.teacher.grade.record.actions import step_of
from snake_lessons.teacher.grade.record.entries import APART, LINE, MARKS, Entry, Row, standing
from snake_lessons.teacher.grade.results.scores import Score
from snake_lessons.teacher.grade.results.summary import author_of


def history_of(
    score: Score, group: Row | None, entries: Sequence[Entry]
) -> Iterator[Mapping[str, str]]:
    """Tell an answer's entries, its group's, and each change to a rubric's item that it has had."""
    entries = [each for each in entries if each.row.exercise == score.row.exercise]
    own = [each for each in entries if each.row in (score.row, group)]
    texts = {rubrics.ITEM + item.id: item.text for entry in own for item in entry.items}
    of_the_rubric = {*texts, rubrics.ITEM} if texts else set()
    stands = {each.number for each in standing(entries)}
    # Typing saves as it goes, but only what it came to is of interest.
    steps = {
        (step_of(each.key) or each.number, each.row, each.column): each
        for each in entries
        if each.row in (score.row, group) or each.row.student in of_the_rubric
    }
    for entry in steps.values():
        if not (what := _in_words(entry, texts)):
            continue
        if entry.row == group:
            what = Message("history_for_a_group", what=what)
        if entry.row == score.row and entry.version not in ("", score.version, score.hand_in):
            what = Message("history_earlier", what=what)
        if entry.number not in stands:
            what = Message("history_undone", what=what)
        yield {"time": entry.time, "by": author_of(entry), "what": what}


def _in_words(entry: Entry, texts: Mapping[str, str]) -> str:
    """Say what an entry did. Empty if it has no bearing on the mark or the feedback."""
    value = entry.value or Message("history_cleared")
    if entry.items:
        return Message("history_ticks", value="; ".join(item.text for item in entry.items))
    if entry.column in MARKS and entry.value is not None:
        return Message(f"history_{entry.column}", value=value)
    if entry.column.startswith(LINE):
        return Message("history_line", code=entry.column.split(" ", 2)[2].strip(), value=value)
    if entry.column == APART:
        return Message("history_apart" if entry.value else "history_put_back")
    if entry.column == rubrics.WORTH:
        return Message("history_worth", text=texts[entry.row.student], value=value)
    if entry.column == rubrics.COUNTS_DOWN:
        return Message("history_down" if entry.value else "history_up")
    return ""
