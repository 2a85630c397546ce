"""Splits a teacher's solution notebooks into what students get, and what stays private.

This file reads the markers in a cell. The rest, in the order in which `release` uses them:

    own_course  opens a course's folder, and proves that its solutions pass
    steps       runs one notebook, and records what each statement does
    tasks       turns each call of `exercise` into data; `cases` has what may be given to it
    privacy     decides which statements are made for marking, and cuts them out
    own_lesson  writes the handout; `rehearsal` runs it as a student would
    releaser    writes it all out, and tells what was left out, with any `remarks`
    built_in    makes lessons/ from the course's own solutions/
"""

import ast
import difflib
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from snake_lessons.engine.source import definitions_in
from snake_lessons.locale import Message, _
from snake_lessons.notebook.handouts import QUESTION_ID
from snake_lessons.notebook.notebooks import Cell, fingerprint
from snake_lessons.notebook.storage import UserError
from snake_lessons.notebook.supplies import FILES

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
STARTER = "### STARTER:"  # between them: a line that students get in place of the answer
SOLUTION_ONLY = "solution-only"  # a cell's tag
AUTHOR = "snake_lessons.author"  # only a teacher's own notebook imports it
FAILS_ON_PURPOSE = "raises-exception"  # Jupyter's tag
NEARLY = 0.88  # the likeness of a misspelt marker

# How nbgrader and otter, in any of its versions, mark what is not for students.
_BLOCK = r"""(BEGIN|END)[\s_-]*
    (SOLUTION|HIDDEN|MARK(ING)?[\s_-]*SCHEME|IGNORE|PROMPT|TESTS?|QUESTION|ASSIGNMENT)"""
_OTHERS_MARKS = re.compile(
    rf"""{_BLOCK}
    | \S.*\#\s*SOLUTION\b | \#\s*(HIDDEN|(HASHED\s+)?AUTOTEST)\b | \#\s*(IGNORE|SEED)\s*$
    | (?i: ^\W*{_BLOCK}(\s+(TESTS?|CONFIG))?\W*$ | \w.*\#\s*(solution|hidden)\s*$
         | ^\s*\#+\s*(hidden(\s+tests?)?|ignore|assignment\s+config)\W*$
         | ^\s*(\*\*|<strong>)solution:?(\*\*|</strong>)\W*\w )""",
    re.VERBOSE,
)
_ONLY_SAYS_SOLUTION = re.compile(r"\s*(#+|\*\*|<strong>)\W*solution\W*(</\w+>)?\W*", re.I)
_PRIVATE_TAG = re.compile(r"solution|otter.answer|remove.cell", re.IGNORECASE)
HINTS = "Hints for `"  # how a cell begins that lists an exercise's hints, numbered, one a line
_CODE_OR_COMMENT = re.compile(r"(`+).*?\1|(<!--.*?-->)", re.DOTALL)

Stored = dict[str, Any]


def placeholder_for(kind: str) -> list[str]:
    """The lines that stand where an answer is to go, in a cell of this kind."""
    if kind == "markdown":
        return [
            _("*Double-click here, replace this line with your answer, and press Shift+Enter.*")
        ]
    return (
        ["# " + _("Write your code in place of the three dots."), "..."] if kind == "code" else []
    )


def _looks_like_a_marker(line: str) -> bool:
    letters = "".join(line.upper().split())
    return "#BEGINSOLUTION" in letters or "#ENDSOLUTION" in letters


def has_a_marker(text: str) -> bool:
    """Does the text have a solution's marker, even one that is not quite right?"""
    return "BEGINSOLUTION" in "".join(text.upper().split())


def split_answer(source: str, placeholder: list[str]) -> tuple[str, str]:
    """The cell as a student gets it, and the cell with its answer but without the markers."""
    starter: list[str] = []
    answer: list[str] = []
    given: list[str] = []
    inside = False
    for line in source.split("\n"):
        if inside and line.lstrip().startswith(STARTER):
            given.append(line.replace(f"{STARTER} ", "").replace(STARTER, "").rstrip())
        elif not _looks_like_a_marker(line):
            answer.append(line)
            starter += [] if inside else [line]
        elif line.strip() != (END if inside else BEGIN):
            raise UserError(
                "unexpected_marker", expected=END if inside else BEGIN, found=line.strip()
            )
        else:
            if inside:
                usual = [line[: line.index("#")] + text for text in placeholder]
                starter += filter(None, given) if given else usual
            inside, given = not inside, []
    if inside:
        raise UserError("unclosed_marker", begin=BEGIN, end=END)
    return "\n".join(starter), "\n".join(answer)


def refuse_private_marks(text: str, has_markers: bool = False) -> None:
    """Stop if text for students has another tool's mark, or a misspelt one of ours."""
    for line in unicodedata.normalize("NFKC", text).split("\n"):
        words = f"### {line.upper().strip('#*=<!->` ')}"
        is_misspelt = difflib.get_close_matches(words, [BEGIN, END], 1, NEARLY)
        is_a_heading = _ONLY_SAYS_SOLUTION.fullmatch(line) and not has_markers  # of the whole cell
        if is_misspelt and not _ONLY_SAYS_SOLUTION.fullmatch(line):
            raise UserError("unexpected_marker", expected=is_misspelt[0], found=line.strip())
        if is_a_heading or _OTHERS_MARKS.search(line):
            kind = "hidden_tests" if "HIDDEN" in line.upper() else "private_mark"
            raise UserError(kind, found=line.strip()[:80])


def refuse_private_metadata(metadata: object, has_markers: bool) -> None:
    match metadata:
        case {"nbgrader": {"solution": True}} if not has_markers:
            raise UserError("nbgraders_answer")
        case {"tags": [*tags]}:
            for tag in filter(_PRIVATE_TAG.search, map(str, tags)):
                raise UserError("misspelt_tag", found=tag, expected=SOLUTION_ONLY)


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
            starter, answer = split_answer(cell.source, placeholder_for(cell.kind))
            if cell.kind != "code" and cell.source.count(BEGIN) > 1:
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
        if STARTER in cell.cell.source:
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
            refuse_private_metadata(cell.cell.stored.get("metadata"), cell.has_markers)
            refuse_private_marks(text, cell.has_markers)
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
        from snake_lessons.teacher.release.built_in import figures_in_words  # it loads Pillow

        figures = {name: was["metadata"]["pictures"][name] for name in described}
        metadata["figures"] = figures_in_words({"source": text, "metadata": {"pictures": figures}})
    return stored | ({"attachments": pictures} if pictures else {})
