"""What each question asked, and its model answer, from the course's solution notebooks.

They are read afresh, and never stored, so that a results folder holds no private solution.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from snake_lessons.locale import retold
from snake_lessons.notebook.notebooks import Cell, has_title
from snake_lessons.teacher.grade.intake.written import pictures_in
from snake_lessons.teacher.release.markers import BEGIN, END
from snake_lessons.teacher.release.own_course import OwnCourse
from snake_lessons.teacher.release.source import Mistakes, SourceCell, solved_in, source_cells
from snake_lessons.teacher.release.starting import solution_of

_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)


class Brief(NamedTuple):
    question: str  # in Markdown
    pictures: list[str]
    model: str
    is_code: bool


def briefs_of(own: OwnCourse, lesson: str) -> dict[str, Brief]:
    """What each of a lesson's exercises and questions asks, with its model answer, by name."""
    base = own.course.catalogue.base
    if found := own.lessons.get(lesson):
        return dict(_briefs(found.cells, found.homes | found.asked))
    if lesson not in base.lessons:
        return {}
    stored = solution_of(base, lesson)["cells"]
    notebook = [Cell(each["cell_type"], each["source"], stored=each) for each in stored]
    cells = source_cells(notebook, Mistakes(lesson))
    homes = {name: cell.number for cell in cells if cell.is_code for name in solved_in(cell)}
    for name, title in base.questions.get(lesson, {}).items():
        homes[name] = next(each.number for each in cells if has_title(each.cell, retold(title)))
    return dict(_briefs(cells, homes))


def _briefs(cells: list[SourceCell], homes: Mapping[str, int]) -> Iterator[tuple[str, Brief]]:
    for name, number in homes.items():
        home = cells[number - 1]
        above = list(_texts_above(cells, number))[::-1]
        text = "\n\n".join(cell.cell.source for cell in above)
        text = text[max([0, *(heading.start() for heading in _HEADING.finditer(text))]) :]
        model = home.answer.strip("\n")
        if not home.is_code:
            before, _, rest = home.cell.source.partition(BEGIN)
            model, _, after = rest.partition(END)
            text = "\n\n".join([text, before, after])
        shown = (each.cell._replace(source=text) for each in [*above, home] if not each.is_code)
        pictures = dict.fromkeys(picture for cell in shown for picture in pictures_in(cell))
        yield name, Brief(text, list(pictures), model, home.is_code)


def _texts_above(cells: list[SourceCell], number: int) -> Iterator[SourceCell]:
    """The text cells above an answer's cell, going up to its heading or to the answer before."""
    for cell in reversed(cells[: number - 1]):
        if cell.has_markers:
            return
        if cell.cell.kind == "markdown" and not cell.is_solution_only:
            yield cell
            if _HEADING.search(cell.cell.source):
                return
