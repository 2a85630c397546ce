"""The cells of a solution notebook, built-in or a teacher's own, and what students get of each."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from snake_lessons.engine.cells import definitions_in
from snake_lessons.locale import Message
from snake_lessons.notebook.errors import UserError
from snake_lessons.notebook.handouts import QUESTION_ID
from snake_lessons.notebook.notebooks import Cell, fingerprint
from snake_lessons.notebook.supplies import FILES
from snake_lessons.teacher.release import markers
from snake_lessons.teacher.release.markers import FAILS_ON_PURPOSE, SOLUTION_ONLY

HINTS = "Hints for `"  # how a cell begins that lists an exercise's hints, numbered, one a line
_CODE_OR_COMMENT = re.compile(r"(`+).*?\1|(<!--.*?-->)", re.DOTALL)

Stored = dict[str, Any]


class Mistakes:
    """The first mistake in each cell of a notebook, so that all can be told in one run."""

    def __init__(self, notebook: str) -> None:
        self.notebook, self.by_cell = notebook, dict[int, Exception]()

    @contextmanager
    def at(self, number: int) -> Iterator[None]:
        try:
            yield
        except (UserError, SyntaxError) as error:
            self.by_cell.setdefault(number, error)

    def lines(self, *others: "Mistakes") -> list[str]:
        errors = {n: each.by_cell[n] for each in [*others, self] for n in each.by_cell}
        return [
            Message("cell_unbuildable", name=self.notebook, number=number, error=errors[number])
            for number in sorted(errors)
        ]


class SourceCell(NamedTuple):
    """A cell, numbered from 1, as students get it and as solved. Neither text has the markers."""

    number: int
    cell: Cell
    starter: str
    answer: str

    @property
    def tags(self) -> list[object]:
        match self.cell.stored:
            case {"metadata": {"tags": [*tags]}}:
                return tags
        return []

    @property
    def is_code(self) -> bool:
        return self.cell.kind == "code"

    @property
    def is_solution_only(self) -> bool:
        return SOLUTION_ONLY in self.tags

    @property
    def has_markers(self) -> bool:
        return self.answer != self.cell.source

    @property
    def is_a_written_question(self) -> bool:
        return self.cell.kind == "markdown" and self.has_markers and not self.is_solution_only


def source_cells(cells: list[Cell], mistakes: Mistakes) -> list[SourceCell]:
    found = []
    for number, cell in enumerate(cells, 1):
        starter, answer = "", cell.source
        with mistakes.at(number):
            starter, answer = markers.split_answer(cell.source, markers.placeholder_for(cell.kind))
            if cell.kind != "code" and cell.source.count(markers.BEGIN) > 1:
                raise UserError("two_questions_in_a_cell")
        found.append(SourceCell(number, cell, starter, answer))
    return found


def solved_in(cell: SourceCell) -> list[str]:
    """The functions and classes that are at least partly between a cell's markers."""
    given = {ast.dump(each) for each in definitions_in(cell.starter).values()}
    return [
        name for name, each in definitions_in(cell.answer).items() if ast.dump(each) not in given
    ]


def notes_on(cells: list[SourceCell]) -> dict[str, Stored]:
    """For each exercise, the hints in a cell of their own, and any broken code to mend."""
    notes: dict[str, Stored] = {}
    for cell in cells:
        if cell.is_solution_only and cell.answer.startswith(HINTS):
            title, *lines = filter(str.strip, cell.answer.split("\n"))
            hints = [re.sub(r"^\d+\. ", "", line) for line in lines]
            notes.setdefault(title.split("`")[1], {})["hints"] = hints
        if markers.STARTER in cell.cell.source:
            for name, node in definitions_in(cell.starter).items():
                broken = ast.get_source_segment(cell.starter, node)
                notes.setdefault(name, {})["starter"] = f"\n{broken}\n"
    return notes


def without_comments(markdown: str) -> str:
    """Take out HTML comments. They are not shown, but anyone who opens the cell can read them."""
    return _CODE_OR_COMMENT.sub(lambda found: "" if found[2] else found[0], markdown)


def cells_for_students(
    cells: list[SourceCell],
    leaks: Mistakes,
    known_ids: Collection[str],
    texts: Mapping[int, str] = {},
    questions: Collection[int] = (),
) -> dict[int, Stored]:
    """Make the students' cells, by number. `texts` stand in place of some cells' starters.

    Only an id that students have met is kept, since a teacher's own may tell something.
    """
    given: dict[int, Stored] = {}
    for cell in (cell for cell in cells if not cell.is_solution_only):
        text = texts.get(cell.number, cell.starter)
        if cell.cell.kind == "markdown":  # from solutions/, a picture is found by this path
            text = without_comments(text).replace(f"../{FILES}/", "")
        with leaks.at(cell.number):
            markers.refuse_private_metadata(cell.cell.stored.get("metadata"), cell.has_markers)
            markers.refuse_private_marks(text, cell.has_markers)
        name = cell.cell.id
        if name not in known_ids:
            name = fingerprint([name or (text if cell.is_code else cell.starter)])[:8]
            name = QUESTION_ID + name if cell.number in questions else name
        name += f"-{cell.number}" if any(each["id"] == name for each in given.values()) else ""
        if text.strip():
            given[cell.number] = new_cell(cell.cell.kind, text, name, cell)
    return given


def new_cell(kind: str, text: str, name: str, original: SourceCell | None = None) -> Stored:
    """Make a student's cell, with no outputs, and only the pictures that its text still shows."""
    metadata: Stored = {"deletable": False}
    stored = {"cell_type": kind, "id": name, "source": text, "metadata": metadata}
    if original and FAILS_ON_PURPOSE in original.tags:  # or Run All would stop there
        metadata["tags"] = [FAILS_ON_PURPOSE]
    if kind == "code":
        return stored | {"outputs": [], "execution_count": None}
    was, shown = original.cell.stored if original else {}, text.replace("%20", " ")
    attached = (was.get("attachments") or {}).items()
    pictures = {name: each for name, each in attached if f"attachment:{name}" in shown}
    if described := pictures.keys() & (was.get("metadata") or {}).get("pictures", {}):
        from snake_lessons.teacher.release.figures import figures_in_words  # it loads Pillow

        figures = {name: was["metadata"]["pictures"][name] for name in described}
        metadata["figures"] = figures_in_words({"source": text, "metadata": {"pictures": figures}})
    return stored | ({"attachments": pictures} if pictures else {})
