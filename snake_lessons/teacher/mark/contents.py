"""What is too large for a card: a question or an answer, as HTML in which text stays text."""

from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from snake_lessons.teacher.grade.results.scores import Score
from snake_lessons.teacher.mark.briefs import Brief
from snake_lessons.teacher.slides import environment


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
