"""Finds a student's answer to each written question, in its cell or else in new cells.

The *prompt* is the question's cell as it was given out. The *starter* is the lesson as it is now.
`as_given` is the clean copy in the student's own notebook, which may be an older lesson.
"""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from snake_lessons.engine.source import names_defined
from snake_lessons.notebook.handouts import QUESTION_ID
from snake_lessons.notebook.notebooks import Cell, dictionaries_in, has_title, joined
from snake_lessons.notebook.updates import is_a_note

SHORT_LINE = 30  # characters
_DROPPED = "?"  # stands for the name of a question that is no longer asked
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# Colab, for one, pastes a picture into the text itself.
INLINE_PICTURE = re.compile(rf"data:(?:{'|'.join(_PICTURES)});base64,[A-Za-z0-9+/=]+")


class Written(NamedTuple):
    text: str
    pictures: list[str]  # as data: addresses
    is_code: bool


def gist(cell: Cell) -> str:
    """A cell's text, in a form that no change of spacing alters."""
    return " ".join(cell.source.split())


def written_answers(
    cells: list[Cell],
    titles: Mapping[str, str],
    starter: list[Cell],
    as_given: Sequence[Cell],
    has_a_project: bool,
) -> dict[str, Written]:
    """Return the answer to each question in `titles`. An unanswered question has an empty text."""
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

    def continues_an_answer(is_code: bool, cell: Cell) -> bool:
        lines = filter(None, cell.source.split("\n"))
        is_prose = cell.kind != "code" or all(line.startswith("#") for line in lines)
        is_given = gist(cell) in given_texts or cell.id in given_ids or is_a_note(cell)
        return (is_code or is_prose) and not is_given and not asked_in(cell)

    answers, claimed = {}, []
    for name, place in places.items():
        # If the question's cell was deleted, the answer follows the lesson's cell before it.
        before = gist(starter[place - 1]) if place and place - 1 not in places.values() else None
        is_code = prompts[name].kind == "code"
        answer_cells = []
        for index, cell in enumerate(cells):
            if asked_in(cell) == name:
                answer_cells.append(cell)
            if asked_in(cell) == name or gist(cell) == before:
                answer_cells += takewhile(partial(continues_an_answer, is_code), cells[index + 1 :])
        older_prompts = [cell for cell in as_given if by_id.get(cell.id) == name]
        answers[name] = _answer_in(answer_cells, [prompts[name], *older_prompts], is_code)
        claimed += answer_cells
    if has_a_project:  # `with_a_project` shares out the other cells
        return answers

    # A blank earns 0 unread, so new words that stand under no question go before a person.
    prose = [cell for cell in cells if cell.kind != "code" and cell not in claimed]
    elsewhere = [cell for cell in prose if continues_an_answer(False, cell)]
    for name, answer in answers.items():
        if not answer.text and not answer.is_code:
            answers[name] = _answer_in(elsewhere, [prompts[name]], is_code=False)
    return answers


def _answer_in(cells: list[Cell], prompts: list[Cell], is_code: bool) -> Written:
    """Collect the text and pictures that the student has added to any version of the prompt."""
    if is_code:  # an edited code cell is kept whole, with the prompt in it
        untouched = set(map(gist, prompts))
        texts = [cell.source.strip("\n") for cell in cells if gist(cell) not in untouched]
    else:
        prompt = "\n".join(cell.source for cell in prompts)
        texts = [_without_prompt(cell.source, prompt) for cell in cells]
    text = "\n\n".join(dict.fromkeys(filter(str.strip, texts)))
    given = {picture for cell in prompts for picture in pictures_in(cell)}
    added = (picture for cell in cells for picture in pictures_in(cell) if picture not in given)
    return Written(text, list(dict.fromkeys(added)) if text else [], is_code)


def with_a_project(
    answers: Mapping[str, Written],
    project: str,
    exercises: Sequence[str],
    changed: list[Cell],
    starter: list[Cell],
) -> dict[str, Written]:
    """Add a project's answer. It may be anywhere, so every changed cell goes before a person.

    Words that stand under no question join the first answer in words. Exercises come last, and
    alone they are no project.
    """

    def is_an_exercise(source: str) -> bool:
        names = set(names_defined(source, variables=False))
        return not names.isdisjoint(exercises) and project not in names

    found = {name: each for name, each in answers.items() if name != project}
    in_words = next((name for name in found if not found[name].is_code), None)
    given = "\n".join(cell.source for cell in starter if cell.kind != "code")
    code = []
    for cell in (cell for cell in changed if not is_a_note(cell)):
        text = cell.source if cell.kind == "code" else _without_prompt(cell.source, given)
        if cell.kind == "code" or any(names_defined(text, variables=False)) or not in_words:
            code.append(text.replace("\f", "").strip("\n"))
        elif not any(text in each.text for each in found.values()):
            whole = f"{found[in_words].text}\n\n{text}".strip()
            found[in_words] = found[in_words]._replace(text=whole)
    code = sorted(filter(str.strip, code), key=is_an_exercise)
    text = "" if all(map(is_an_exercise, code)) else "\f".join(code)
    return found | {project: Written(text, [], is_code=True)}


def pictures_in(cell: Cell) -> Iterator[str]:
    """The pictures that a cell's text shows, and those that its code drew when it last ran."""
    yield from INLINE_PICTURE.findall(cell.source)
    attached, outputs = cell.stored.get("attachments"), cell.stored.get("outputs")
    shown = unquote(cell.source)
    bundles = [each.get("data") for each in dictionaries_in(outputs)]
    if isinstance(attached, dict):
        bundles = [each for name, each in attached.items() if name in shown] + bundles
    for kind, content in (each for bundle in dictionaries_in(bundles) for each in bundle.items()):
        text = joined(content)
        if kind == "image/svg+xml" and text.lstrip().startswith("<"):
            yield f"data:{kind};base64,{base64.b64encode(text.encode()).decode()}"
        elif kind in _PICTURES:
            url = f"data:{kind};base64,{''.join(text.split())}"
            if picture := INLINE_PICTURE.search(url):
                yield picture[0]


def _questions_by_id(
    prompts: Mapping[str, Cell], titles: Mapping[str, str], as_given: Sequence[Cell]
) -> dict[str, str]:
    """Map cell ids to the questions that they ask, including the ids in an older handout.

    An id that has gone is matched to a new question by its title, or else by its position, if as
    many questions are new as have gone.
    """
    by_id = {cell.id: name for name, cell in prompts.items() if cell.id}
    old = [cell for cell in as_given if cell.id.startswith(QUESTION_ID)]
    gone = [cell for cell in old if cell.id not in by_id]
    new = [name for name, cell in prompts.items() if cell.id not in [each.id for each in old]]
    for index, cell in enumerate(gone):
        same = (name for name in new if has_title(cell, titles[name]))
        by_id[cell.id] = next(same, new[index] if len(new) == len(gone) else _DROPPED)
    return by_id


def _without_prompt(text: str, prompt: str) -> str:
    """Remove the prompt from an answer. A short line of it is removed only if it stands alone."""
    given = list(dict.fromkeys(filter(str.strip, prompt.splitlines())))
    text = "\n".join(line for line in text.split("\n") if line not in given)
    for line in given:
        if line.startswith("*") or len(line) > SHORT_LINE:
            text = text.replace(line, "", 1).replace(line.strip("*"), "", 1)
    return text.strip() if text.strip("* \n") else ""
