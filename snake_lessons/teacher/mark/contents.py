"""What is too large for a card: a question, an answer, and the history of a mark.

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
from snake_lessons.teacher.grade.results import Score
from snake_lessons.teacher.grade.results.summary import author_of
from snake_lessons.teacher.new import solution_of
from snake_lessons.teacher.pages import environment
from snake_lessons.teacher.release import BEGIN, END, Mistakes, SourceCell, solved_in, source_cells
from snake_lessons.teacher.release.own_course import OwnCourse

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


def _picture_as_text(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """Write a picture's tag as text, so that nothing is fetched. One handed in is shown below."""
    picture, source = tokens[index], str(tokens[index].attrs["src"])
    is_below = source.startswith(("attachment:", "..."))
    return escape(f"[{picture.content}]" if is_below else f"[{picture.content}]({source})")


_students = MarkdownIt("js-default", {"html": False, "breaks": True})
_students.disable(["link", "autolink", "reference"]).add_render_rule("image", _picture_as_text)
# A teacher's comments and tags are left out.
_teachers = MarkdownIt("js-default", {"html": True}).disable(["link", "autolink"])
for _rule in ("html_block", "html_inline", "image"):
    _teachers.add_render_rule(_rule, lambda *_: "")


def _lines_of(code: str) -> list[Markup]:
    """Colour code line by line. A lone carriage return ends a line for Pygments, but not for us."""
    lexer, formatter = PythonLexer(stripnl=False), HtmlFormatter(nowrap=True)
    html = highlight(code.replace("\r", "") + "\n", lexer, formatter)
    return list(map(Markup, html.split("\n")[:-1]))


def _prose(text: str, reader: MarkdownIt = _students) -> Markup:
    """Turn Markdown into HTML, in which its headings are no part of the page's own outline."""
    tokens = reader.parse(text)
    for token in (token for token in tokens if token.type.startswith("heading")):
        token.tag, token.attrs = "p", {"class": "heading"} if token.nesting > 0 else {}
    return Markup(reader.renderer.render(tokens, reader.options, {}))


environment.filters |= {
    "lines": _lines_of,
    "prose": _prose,
    "teachers_prose": lambda text: _prose(text, _teachers),
}


def _render(macro: str, *values: object) -> str:
    return str(getattr(environment.get_template("contents.html").module, macro)(*values))


def of_a_question(brief: Brief | None) -> dict[str, Any]:
    if not brief:
        return {}
    return {"question": _render("question", brief), "model": _render("model", brief)}


def of_an_answer(score: Score, earlier: Sequence[str]) -> dict[str, Any]:
    """An answer as HTML. Code goes line by line, so that each can take a comment."""
    cells = score.shown_answer.split("\f") if score.is_code and score.answer else []
    return {
        "code": [list(zip(cell.split("\n"), _lines_of(cell), strict=True)) for cell in cells],
        "html": _render("answer", score),
        "earlier": _render("earlier", earlier) if earlier else "",
    }


def history_of(
    score: Score, group: Row | None, entries: Sequence[Entry]
) -> Iterator[Mapping[str, str]]:
    """Tell an answer's entries, its group's, and each change to a rubric's item that it has had."""
    entries = [each for each in entries if each.row.exercise == score.row.exercise]
    own = [each for each in entries if each.row in (score.row, group)]
    texts = {ITEM + item.id: item.text for entry in own for item in entry.items}
    of_the_rubric = {*texts, ITEM} if texts else set()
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
    if entry.column == WORTH:
        return Message("history_worth", text=texts[entry.row.student], value=value)
    if entry.column == COUNTS_DOWN:
        return Message("history_down" if entry.value else "history_up")
    return ""
