"""Answers that a person marks, in words or in code: their names, prompts and rubrics."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from snake_lessons.locale import Message
from snake_lessons.notebook.errors import UserError
from snake_lessons.notebook.settings import is_an_amount
from snake_lessons.teacher.grade.sheets import number_text
from snake_lessons.teacher.release.markers import placeholder_for, split_answer
from snake_lessons.teacher.release.source import SourceCell, without_comments


class Question(NamedTuple):
    """The arguments of `question`. A written one needs no such call."""

    title: Any = ""
    points: Any = None
    rubric: Any = {}  # noqa: RUF012 - never changed
    show_rubric: bool = False

    @property
    def most(self) -> float | None:
        """Its points: as given, or else those of the rubric's items that earn any."""
        earned = sum(points for points in self.rubric.values() if points > 0)
        return (earned or None) if self.points is None else self.points


asked: list[Question] = []  # since the runner of the notebook last looked


def ask(question: Question) -> None:
    items = question.rubric.items() if isinstance(question.rubric, Mapping) else [(None, None)]
    is_sound = all(isinstance(text, str) and _is_a_number(points) for text, points in items)
    if not is_sound or not isinstance(question.title, str):
        raise UserError("odd_question")
    if question.points is not None and not is_an_amount(question.points):
        raise UserError("points_not_a_number", name=question.title, value=question.points)
    asked.append(question._replace(title=" ".join(question.title.split())))


def _is_a_number(value: Any) -> bool:
    return type(value) in (int, float) and math.isfinite(value)


class Prompt(NamedTuple):
    title: str  # by which the grader finds the answer, so no other cell may have it
    text: str
    words: str  # to name it by; empty if it has none of its own


def prompt_for(
    question: Question, cell: SourceCell, starter: str, cells: list[SourceCell], number: int
) -> Prompt:
    """Make the cell in which a student answers. `number` counts the notebook's questions."""
    rubric = [
        Message("rubric_item", points=number_text(points), text=" ".join(text.split()))
        for text, points in (question.rubric if question.show_rubric else {}).items()
    ]
    rubric = [Message("rubric_heading"), *rubric] if rubric else []
    if cell.is_code:
        if not question.title:
            raise UserError("question_needs_a_title")
        title = str(Message("your_code_for", title=question.title))
        heading = "\n".join(f"# {line}" for line in [title, *rubric])
        # At the margin, the three dots would be shown as the cell's result.
        starter = starter.replace("\n".join(placeholder_for("code")), f"# {Message('write_here')}")
        return Prompt(title, f"{heading}\n\n{starter}", question.title)
    prompt = without_comments(split_answer(cell.cell.source, [])[0]).strip()
    title = words = prompt.partition("\n")[0].strip("#*_: ")
    is_unique = sum(title in each.starter for each in cells) == 1
    if len(title) < len("Question") or not is_unique:
        title, words = str(Message("your_answer_to", number=number)), ""
        prompt = f"{prompt}\n\n**{title}:**".strip()
    parts = [prompt, "\n".join(rubric), *placeholder_for("markdown")]
    return Prompt(title, "\n\n".join(filter(None, parts)), question.title or words)


def name_for(lesson: str, words: str) -> str:
    first = re.findall(r"\w+", words.lower())[:5] if words else ["question"]
    return re.sub(r"\W+", "_", "_".join([lesson, *first]))[:60]
