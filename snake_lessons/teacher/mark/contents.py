"""Makes the desk's HTML for a question or an answer, and tells the history of a mark.

Questions and model answers are read afresh from the course, and never stored, so that a results
folder holds no private solution. In the HTML, a student's text stays text.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from snake_lessons.locale import Message, retold
from snake_lessons.notebook.notebooks import Cell, has_title
from snake_lessons.teacher.grade.intake.written_answers import pictures_in
from snake_lessons.teacher.grade.record import (
    APART,
    COUNTS_DOWN,
    ITEM,
    LINE,
    MARKS,
    WORTH,
    Entry,
    Row,
    standing,
)
from snake_lessons.teacher.grade.record.actions import step_of
from snake_lessons.teacher.grade.results import Score, StudentResult
from snake_lessons.teacher.grade.results.summary import author_of
from snake_lessons.teacher.new import solution_of
from snake_lessons.teacher.pages import environment
from snake_lessons.teacher.release import BEGIN, END, Mistakes, SourceCell, solved_in, source_cells
from snake_lessons.teacher.release.own_course import OwnCourse

_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)


class Brief(NamedTuple):
    """What a marker needs to know about an exercise or question: its text and model answer."""

    question: str  # in Markdown
    pictures: list[str]
    model: str
    is_code: bool


def briefs_of(own: OwnCourse, lesson: str) -> dict[str, Brief]:
    """Return a Brief for each of a lesson's exercises and questions, by name."""
    base = own.course.catalogue.base
    if written := own.lessons.get(lesson):
        project = {base.projects[lesson]: written.project_cell} if written.project_cell else {}
        numbers = written.solution_cells | written.question_cells | project
        return dict(_briefs(written.cells, numbers))
    if lesson not in base.lessons:
        return {}
    stored = solution_of(base, lesson)["cells"]
    notebook = [Cell(each["cell_type"], each["source"], stored=each) for each in stored]
    cells = source_cells(notebook, Mistakes(lesson))
    answer_cells = {name: cell.number for cell in cells if cell.is_code for name in solved_in(cell)}
    for name, title in base.questions.get(lesson, {}).items():
        answer_cells[name] = next(
            each.number for each in cells if has_title(each.cell, retold(title))
        )
    return dict(_briefs(cells, answer_cells))


def _briefs(
    cells: list[SourceCell], answer_cells: Mapping[str, int]
) -> Iterator[tuple[str, Brief]]:
    """Make a Brief from each answer's cell, and the text from the last heading down to it."""
    for name, number in answer_cells.items():
        cell = cells[number - 1]
        above = list(_texts_above(cells, number))[::-1]
        text = "\n\n".join(each.cell.source for each in above)
        last_heading = max((heading.start() for heading in _HEADING.finditer(text)), default=0)
        text = text[last_heading:]
        model = cell.answer.strip("\n")
        if not cell.is_code:
            before, _, rest = cell.cell.source.partition(BEGIN)
            model, _, after = rest.partition(END)
            text = "\n\n".join(["" if _HEADING.match(before) else text, before, after])
        # Of the pictures attached to these cells, take only those that the text still shows.
        shown = (each.cell._replace(source=text) for each in [*above, cell] if not each.is_code)
        pictures = dict.fromkeys(picture for each in shown for picture in pictures_in(each))
        yield name, Brief(text, list(pictures), model, cell.is_code)


def _texts_above(cells: list[SourceCell], number: int) -> Iterator[SourceCell]:
    """The text cells above an answer's cell, going up to its heading or to the answer before."""
    for cell in reversed(cells[: number - 1]):
        if cell.has_markers:
            return
        if cell.cell.kind == "markdown" and not cell.is_solution_only:
            yield cell
            if _HEADING.search(cell.cell.source):
                return


def _picture_as_text(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """Write an image as text, so that nothing is fetched. Attached ones are shown separately."""
    picture = tokens[index]
    source = str(picture.attrs["src"])
    is_attached = source.startswith(("attachment:", "..."))
    return escape(f"[{picture.content}]" if is_attached else f"[{picture.content}]({source})")


_students_markdown = MarkdownIt("js-default", {"html": False, "breaks": True})
_students_markdown.disable(["link", "autolink", "reference"]).add_render_rule(
    "image", _picture_as_text
)
# A teacher's comments and tags are left out.
_teachers_markdown = MarkdownIt("js-default", {"html": True}).disable(["link", "autolink"])
for _rule in ("html_block", "html_inline", "image"):
    _teachers_markdown.add_render_rule(_rule, lambda *_: "")


def _lines_of(code: str) -> list[Markup]:
    """Colour code, line by line. A stray carriage return is dropped, or it would add a line."""
    lexer, formatter = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)
    html = highlight(code.replace("\r", "") + "\n", lexer, formatter)
    return list(map(Markup, html.split("\n")[:-1]))


def _prose(text: str, reader: MarkdownIt = _students_markdown) -> Markup:
    """Turn Markdown into HTML, in which its headings are no part of the page's own outline."""
    tokens = reader.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "p"
            token.attrs = {"class": "heading"} if token.type == "heading_open" else {}
    return Markup(reader.renderer.render(tokens, reader.options, {}))


environment.filters |= {
    "lines": _lines_of,
    "prose": _prose,
    "teachers_prose": lambda text: _prose(text, _teachers_markdown),
}


def _render(macro: str, *values: object) -> str:
    return str(getattr(environment.get_template("contents.html").module, macro)(*values))


def of_a_question(brief: Brief | None) -> dict[str, Any]:
    if not brief:
        return {}
    return {"question": _render("question", brief), "model": _render("model", brief)}


def of_an_answer(score: Score, record: StudentResult, earlier: Sequence[str]) -> dict[str, Any]:
    """An answer as HTML. Code goes line by line, so that each can take a comment."""
    # A form feed separates the cells of one answer.
    cells = score.shown_answer.split("\f") if score.is_code and score.answer else []
    return {
        "code": [list(zip(cell.split("\n"), _lines_of(cell), strict=True)) for cell in cells],
        "html": _render("answer", score),
        "project": _render("project", score, record) if score.tryout else "",
        "film": score.tryout.film if score.tryout else None,
        "earlier": _render("earlier", earlier) if earlier else "",
    }


def history_of(
    score: Score, group: Row | None, entries: Sequence[Entry]
) -> Iterator[Mapping[str, str]]:
    """Describe each entry that bears on an answer: for it, its group, or a rubric item it had."""
    entries = [each for each in entries if each.row.exercise == score.row.exercise]
    direct = [each for each in entries if each.row in (score.row, group)]
    # In an entry that changes the rubric, `row.student` names an item, or is ITEM for them all.
    texts = {ITEM + item.id: item.text for entry in direct for item in entry.items}
    rubric_rows = {*texts, ITEM} if texts else set()
    in_force = {each.number for each in standing(entries)}
    # The page saves while a marker types. Of each such run of entries, keep only the last.
    final = {
        (step_of(each.key) or each.number, each.row, each.column): each
        for each in entries
        if each.row in (score.row, group) or each.row.student in rubric_rows
    }
    for entry in final.values():
        if not (what := _in_words(entry, texts)):
            continue
        if entry.row == group:
            what = Message("history_for_a_group", what=what)
        if entry.row == score.row and entry.version not in ("", score.version, score.hand_in):
            what = Message("history_earlier", what=what)
        if entry.number not in in_force:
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
        code = entry.column.split(" ", 2)[2]  # the column's name ends with the line of code
        return Message("history_line", code=code.strip(), value=value)
    if entry.column == APART:
        return Message("history_apart" if entry.value else "history_put_back")
    if entry.column == WORTH:
        return Message("history_worth", text=texts[entry.row.student], value=value)
    if entry.column == COUNTS_DOWN:
        return Message("history_down" if entry.value else "history_up")
    return ""
