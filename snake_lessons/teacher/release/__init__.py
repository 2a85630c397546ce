"""Splits a teacher's solution notebooks into what students get, and what stays private.

This file reads the "markers", the lines BEGIN and END that enclose a solution. A cell's "starter"
is its text as students get it, and a "handout" is their whole notebook. The other modules, in the
order in which `release` uses them:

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
MISSPELT_SIMILARITY = 0.88  # from 0 to 1: a line this similar to a marker is a misspelt one
LONGEST_QUOTE = 80  # characters of a line, in an error
ID_LENGTH = 8  # characters of the checksum that becomes a cell's id

# How nbgrader and otter mark what is not for students. Examples: "### BEGIN HIDDEN TESTS",
# "x = 1  # SOLUTION", "# HIDDEN", "### AUTOTEST f(1)" and "**Solution:** it is 4".
_BLOCK = r"""(BEGIN|END)[\s_-]*
    (SOLUTION|HIDDEN|MARK(ING)?[\s_-]*SCHEME|IGNORE|PROMPT|TESTS?|QUESTION|ASSIGNMENT)"""
_OTHER_TOOLS_MARKS = re.compile(
    rf"""{_BLOCK}
    | \S.*\#\s*SOLUTION\b | \#\s*(HIDDEN|(HASHED\s+)?AUTOTEST)\b | \#\s*(IGNORE|SEED)\s*$
    | (?i: ^\W*{_BLOCK}(\s+(TESTS?|CONFIG))?\W*$ | \w.*\#\s*(solution|hidden)\s*$
         | ^\s*\#+\s*(hidden(\s+tests?)?|ignore|assignment\s+config)\W*$
         | ^\s*(\*\*|<strong>)solution:?(\*\*|</strong>)\W*\w )""",
    re.VERBOSE,
)
# A heading of one word, such as "## Solution" or "**Solution:**".
_SOLUTION_HEADING = re.compile(r"\s*(#+|\*\*|<strong>)\W*solution\W*(</\w+>)?\W*", re.I)
_PRIVATE_TAG = re.compile(r"solution|otter.answer|remove.cell", re.IGNORECASE)
HINTS = "Hints for `"  # how a cell begins that lists an exercise's hints, numbered, one a line
# `code`, which stays even if it shows a comment, or else <!-- a comment -->
_CODE_OR_COMMENT = re.compile(r"(`+).*?\1|(?P<comment><!--.*?-->)", re.DOTALL)

Stored = dict[str, Any]  # a cell or a notebook, as the JSON in its file


def placeholder_for(kind: str) -> list[str]:
    """The lines that stand where an answer is to go, in a cell of this kind."""
    if kind == "markdown":
        return [
            _("*Double-click here, replace this line with your answer, and press Shift+Enter.*")
        ]
    if kind == "code":
        return ["# " + _("Write your code in place of the three dots."), "..."]
    return []


def _looks_like_a_marker(line: str) -> bool:
    letters = "".join(line.upper().split())
    return "#BEGINSOLUTION" in letters or "#ENDSOLUTION" in letters


def has_a_marker(text: str) -> bool:
    """Does the text have a solution's marker, even one that is not quite right?"""
    return "BEGINSOLUTION" in "".join(text.upper().split())


def split_answer(source: str, placeholder: list[str]) -> tuple[str, str]:
    """Return a cell's starter, and its text with the solution but without the markers."""
    starter: list[str] = []
    answer: list[str] = []
    stand_ins: list[str] = []  # the STARTER lines since the last BEGIN
    is_inside = False
    for line in source.split("\n"):
        if is_inside and line.lstrip().startswith(STARTER):
            stand_ins.append(line.replace(f"{STARTER} ", "").replace(STARTER, "").rstrip())
        elif _looks_like_a_marker(line):
            expected = END if is_inside else BEGIN
            if line.strip() != expected:
                raise UserError("unexpected_marker", expected=expected, found=line.strip())
            if stand_ins:
                starter += [text for text in stand_ins if text]
            elif is_inside:
                indent = line[: line.index("#")]
                starter += [indent + text for text in placeholder]
            is_inside = not is_inside
            stand_ins = []
        else:
            answer.append(line)
            if not is_inside:
                starter.append(line)
    if is_inside:
        raise UserError("unclosed_marker", begin=BEGIN, end=END)
    return "\n".join(starter), "\n".join(answer)


def _refuse_private_marks(text: str, has_markers: bool) -> None:
    """Raise if text for students has a misspelt marker, or another tool's mark for a secret."""
    for line in unicodedata.normalize("NFKC", text).split("\n"):
        is_a_heading = _SOLUTION_HEADING.fullmatch(line)
        as_a_marker = f"### {line.upper().strip('#*=<!->` ')}"
        similar = difflib.get_close_matches(as_a_marker, [BEGIN, END], cutoff=MISSPELT_SIMILARITY)
        if similar and not is_a_heading:
            raise UserError("unexpected_marker", expected=similar[0], found=line.strip())
        # Under such a heading, a cell with no markers is probably all solution.
        if (is_a_heading and not has_markers) or _OTHER_TOOLS_MARKS.search(line):
            kind = "hidden_tests" if "HIDDEN" in line.upper() else "private_mark"
            raise UserError(kind, found=line.strip()[:LONGEST_QUOTE])


def _refuse_private_metadata(metadata: object, has_markers: bool) -> None:
    """Raise if a cell for students is called a solution, by nbgrader or by one of its tags."""
    match metadata:
        case {"nbgrader": {"solution": True}} if not has_markers:
            raise UserError("nbgraders_answer")
        case {"tags": [*tags]}:
            for tag in map(str, tags):
                if _PRIVATE_TAG.search(tag):
                    raise UserError("misspelt_tag", found=tag, expected=SOLUTION_ONLY)


class Mistakes:
    """The teacher's first mistake in each cell of a notebook, so that one run lists them all."""

    def __init__(self, notebook: str) -> None:
        self.notebook = notebook
        self.by_cell: dict[int, Exception] = {}

    @contextmanager
    def at(self, number: int) -> Iterator[None]:
        """Catch an error in the `with` block, note it against this cell, and carry on."""
        try:
            yield
        except (UserError, SyntaxError) as error:
            self.by_cell.setdefault(number, error)

    def lines(self, also: "Mistakes | None" = None) -> list[str]:
        """Return a sentence for each cell that has a mistake, here or else in `also`."""
        errors = also.by_cell | self.by_cell if also else self.by_cell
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
    """Number a notebook's cells, and split each at its markers."""
    split_cells = []
    for number, cell in enumerate(cells, 1):
        starter, answer = "", cell.source
        with mistakes.at(number):
            starter, answer = split_answer(cell.source, placeholder_for(cell.kind))
            if cell.kind != "code" and cell.source.count(BEGIN) > 1:
                raise UserError("two_questions_in_a_cell")
        split_cells.append(SourceCell(number, cell, starter, answer))
    return split_cells


def solved_in(cell: SourceCell) -> list[str]:
    """The functions and classes that are at least partly between a cell's markers."""
    given = {ast.dump(each) for each in definitions_in(cell.starter).values()}
    return [
        name for name, each in definitions_in(cell.answer).items() if ast.dump(each) not in given
    ]


def notes_on(cells: list[SourceCell]) -> dict[str, Stored]:
    """Collect each exercise's hints, and its starter if that is broken code to be mended."""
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
    return _CODE_OR_COMMENT.sub(lambda match: "" if match["comment"] else match[0], markdown)


def cells_for_students(
    cells: list[SourceCell],
    leaks: Mistakes,
    known_ids: Collection[str],
    texts: Mapping[int, str] = {},
    questions: Collection[int] = (),
) -> dict[int, Stored]:
    """Make the students' cells, by number. Anything in them that looks private goes in `leaks`.

    `texts` replace some cells' starters, and `questions` has the numbers of the questions' cells.
    An id is kept only if it is in `known_ids`, since one that the teacher chose may be a hint.
    """
    given: dict[int, Stored] = {}
    for cell in cells:
        if cell.is_solution_only:
            continue
        text = texts.get(cell.number, cell.starter)
        if cell.cell.kind == "markdown":  # in a handout, the course's files lie beside the notebook
            text = without_comments(text).replace(f"../{FILES}/", "")
        with leaks.at(cell.number):
            _refuse_private_metadata(cell.cell.stored.get("metadata"), cell.has_markers)
            _refuse_private_marks(text, cell.has_markers)
        cell_id = cell.cell.id
        if cell_id not in known_ids:
            cell_id = fingerprint([cell_id or (text if cell.is_code else cell.starter)])[:ID_LENGTH]
            if cell.number in questions:
                cell_id = QUESTION_ID + cell_id
        if any(earlier["id"] == cell_id for earlier in given.values()):
            cell_id += f"-{cell.number}"
        if text.strip():
            given[cell.number] = new_cell(cell.cell.kind, text, cell_id, cell)
    return given


def new_cell(kind: str, text: str, cell_id: str, original: SourceCell | None = None) -> Stored:
    """Make a student's cell, with no outputs, and only the pictures that its text still shows."""
    metadata: Stored = {"deletable": False}
    cell: Stored = {"cell_type": kind, "id": cell_id, "source": text, "metadata": metadata}
    if original and FAILS_ON_PURPOSE in original.tags:  # or Run All would stop there
        metadata["tags"] = [FAILS_ON_PURPOSE]
    if kind == "code":
        return cell | {"outputs": [], "execution_count": None}
    teachers_cell = original.cell.stored if original else {}
    attachments = {
        name: picture
        for name, picture in (teachers_cell.get("attachments") or {}).items()
        if f"attachment:{name}" in text.replace("%20", " ")
    }
    if attachments:
        cell["attachments"] = attachments
    descriptions = (teachers_cell.get("metadata") or {}).get("pictures", {})
    if shown := {name: descriptions[name] for name in attachments.keys() & descriptions}:
        from snake_lessons.teacher.release.built_in import figures_in_words  # it loads Pillow

        metadata["figures"] = figures_in_words(text, shown)
    return cell
