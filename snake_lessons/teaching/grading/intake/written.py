"""Finds what was typed under each written question, in its own cell or in new ones just below."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from snake_lessons.workspace.handouts import QUESTION_ID
from snake_lessons.workspace.notebooks import Cell, has_title
from snake_lessons.workspace.rewriting import is_a_note

SHORT_LINE = 30
_DROPPED = "?"  # stands for the name of a question that is no longer asked


def gist(cell: Cell) -> str:
    return " ".join(cell.source.split())


def written_answers(
    cells: list[Cell], titles: Mapping[str, str], starter: list[Cell], as_given: Sequence[Cell]
) -> dict[str, str]:
    """`as_given` is this student's own clean copy, which the teacher may have changed since."""
    places = {
        name: next(index for index, cell in enumerate(starter) if has_title(cell, title))
        for name, title in titles.items()
    }
    prompts = {name: starter[place] for name, place in places.items()}
    by_id = _questions_by_id(prompts, titles, as_given)
    given_ids = {cell.id for cell in [*starter, *as_given]} - {""}
    given_texts = set(map(gist, [*starter, *as_given]))

    def asked_in(cell: Cell) -> str | None:
        by_title = (name for name, title in titles.items() if has_title(cell, title))
        return by_id.get(cell.id) or next(by_title, None)

    def is_theirs(cell: Cell) -> bool:
        lines = filter(None, cell.source.split("\n"))
        is_prose = cell.kind != "code" or all(line.startswith("#") for line in lines)
        is_given = gist(cell) in given_texts or cell.id in given_ids or is_a_note(cell)
        return is_prose and not is_given and not asked_in(cell)

    answers = {}
    for name, place in places.items():
        # Where its own cell was deleted, the answer follows the cell before.
        before = gist(starter[place - 1]) if place and place - 1 not in places.values() else None
        theirs: list[Cell] = []
        for index, cell in enumerate(cells):
            if asked_in(cell) == name:
                theirs.append(cell)
            if asked_in(cell) == name or gist(cell) == before:
                theirs += takewhile(is_theirs, cells[index + 1 :])
        versions = [prompts[name], *(cell for cell in as_given if by_id.get(cell.id) == name)]
        prompt = "\n".join(cell.source for cell in versions)
        texts = (_without_prompt(cell.source, prompt) for cell in theirs)
        answers[name] = "\n\n".join(dict.fromkeys(filter(None, texts)))
    return answers


def _questions_by_id(
    prompts: Mapping[str, Cell], titles: Mapping[str, str], as_given: Sequence[Cell]
) -> dict[str, str]:
    """Those that are asked in new cells go by their order, if they are still as many."""
    by_id = {cell.id: name for name, cell in prompts.items() if cell.id}
    old = [cell for cell in as_given if cell.id.startswith(QUESTION_ID)]
    gone = [cell for cell in old if cell.id not in by_id]
    new = [name for name, cell in prompts.items() if cell.id not in [each.id for each in old]]
    for index, cell in enumerate(gone):
        same = (name for name in new if has_title(cell, titles[name]))
        by_id[cell.id] = next(same, new[index] if len(new) == len(gone) else _DROPPED)
    return by_id


def _without_prompt(text: str, prompt: str) -> str:
    """A short line of the prompt, such as a list's item, may be words of the answer too."""
    given = list(dict.fromkeys(filter(str.strip, prompt.splitlines())))
    text = "\n".join(line for line in text.split("\n") if line not in given)
    for line in (line for line in given if line.startswith("*") or len(line) > SHORT_LINE):
        text = text.replace(line, "", 1).replace(line.strip("*"), "", 1)
    return text.strip() if text.strip("* \n") else ""
