"""Finds all that there is to translate, and puts a lesson together again in another language.

The same functions do both jobs: each walks through a text, and calls a `Translate` on every piece.
To find the English, they are given one that only takes notes. The translated lesson has the same
cells, ids and code as the English one.
"""

import ast
import copy
import json
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from snake_lessons.locale import Message, language
from snake_lessons.locale.code import CONTEXT, with_prose_replaced
from snake_lessons.locale.kinds import BROAD_KINDS, KINDS, plain_title
from snake_lessons.notebook.notebooks import fingerprint
from snake_lessons.teacher.new import MODEL_ANSWER
from snake_lessons.teacher.release import BEGIN, END, Stored
from snake_lessons.teacher.release.built_in import as_png, attach, figures_in_words, picture_from

Translate = Callable[[str, str], str]  # takes the English, and a gettext context such as "hint"

PICTURE = "picture"  # the context of the words in a picture, and of those that describe it
_FENCED = re.compile(r"(?ms)(^```.*?^```$)")  # a block of code in Markdown
_PYTHON = re.compile(r"(?s)(```python\n)(.*)(```)")
_IMAGE = re.compile(r'(<img [^>]*alt=")([^"]*)("[^>]*>)')  # before, in and after its alt text
GUIDE = Path("docs/students.md")
NO_LINE = 0  # so that moving a text changes no catalogue
_READERS = {".js": "javascript", ".html": "jinja2.ext:babel_extract"}
# The functions whose first argument is translated. That of a case is its title.
_TAKING_ENGLISH = ("_", "Case", "Script", "a_game", "a_move")
_EXPORTED = Path("snake_lessons/course/terminal_game.py")  # translated from its first heading on
_SECTIONS_OF_MISTAKES = ("Diagnoses", "Mistakes", "The judges")  # in english.toml
_REFUSALS = ("not_a_function", "wrong_parameters", "wrong_init")  # which are mistakes too
FORMATTED = "python-brace-format"  # the flag of an entry whose placeholders are filled in
CHECKSUM_LENGTH = 12


def in_code(source: str, translate: Translate) -> str:
    """Translate the comments and other prose in Python code."""
    return with_prose_replaced(source, lambda text: translate(text, CONTEXT))


def in_markdown(text: str, translate: Translate) -> str:
    """Translate Markdown, one paragraph or block of code at a time."""
    pieces = []
    for part in _FENCED.split(text):
        if part.startswith("```"):
            pieces.append(_listing(part, translate))
        else:
            between_and_paragraphs = re.split(r"(^\n+|\n\n+|\n+$)", part)
            pieces += [_paragraph(each, translate) for each in between_and_paragraphs]
    return "".join(pieces)


def _listing(text: str, translate: Translate) -> str:
    if not (python := _PYTHON.fullmatch(text)):
        return text
    try:
        return python[1] + in_code(python[2], translate) + python[3]
    except SyntaxError:  # such as two functions side by side
        return translate(text, "")


def _paragraph(text: str, translate: Translate) -> str:
    if image := _IMAGE.fullmatch(text):
        return image[1] + translate(image[2], PICTURE) + image[3]
    return translate(text, "") if text.strip() else text


class Source(NamedTuple):
    """A built-in lesson: its solution notebook, the students' copy, and each answer's code."""

    solution: Stored
    english: Stored
    answers: dict[str, str]


def translated_lesson(source: Source, translate: Translate) -> Stored:
    """Translate a lesson. Its pictures are described in words, but not drawn yet."""
    lesson = copy.deepcopy(source.english)
    pictures = {cell["id"]: cell["metadata"].get("pictures") for cell in source.solution["cells"]}
    for cell in lesson["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = in_code(cell["source"], translate)
        else:
            cell["source"] = in_markdown(cell["source"], translate)
        # Each picture's English and translated description, which `draw_pictures` takes out again.
        described = (pictures[cell["id"]] or {}).items()
        cell["pictures"] = {name: (each, _relabelled(each, translate)) for name, each in described}
    stamp = lesson["metadata"]["snake_lessons"]
    for notes in stamp["exercises"].values():
        if "hints" in notes:
            notes["hints"] = [translate(hint, "hint") for hint in notes["hints"]]
        if "starter" in notes:
            notes["starter"] = in_code(notes["starter"], translate)
    stamp["fingerprint"] = fingerprint(cell["source"] for cell in lesson["cells"])
    stamp["language"] = language()
    return lesson


def _relabelled(description: Stored, translate: Translate) -> Stored:
    """Translate a picture's captions, and any word that labels a cell, as in gold:head."""
    description = copy.deepcopy(description)
    for panel in description["panels"]:
        if "caption" in panel:
            panel["caption"] = translate(panel["caption"], PICTURE)
        for y, row in enumerate(panel.get("paint", [])):
            panel["paint"][y] = re.sub("(?<=:)[a-z]{2,}", lambda m: translate(m[0], PICTURE), row)
    return description


def draw_pictures(lesson: Stored, last_built: list[Stored]) -> list[str]:
    """Draw the pictures whose words were translated. Return the names of any that lack a font."""
    earlier = {cell["id"]: cell for cell in last_built}
    undrawn = []
    for cell in lesson["cells"]:
        pictures = cell.pop("pictures")
        if pictures:
            descriptions = {name: translated for name, (_, translated) in pictures.items()}
            cell["metadata"]["figures"] = figures_in_words(cell["source"], descriptions)
        for name, (english, translated) in pictures.items():
            if translated != english:
                try:
                    _draw(cell, name, translated, earlier.get(cell["id"], {}))
                except OSError:
                    undrawn.append(name)
    return undrawn


def _draw(cell: Stored, name: str, description: Stored, before: Stored) -> None:
    """Attach a picture to a cell. If a checksum shows no change, reuse the last build's PNG."""
    picture, font = picture_from(description), Message("figure_font")
    ingredients = json.dumps([description, font, cell["attachments"][name]])
    drawn_from = fingerprint([ingredients])[:CHECKSUM_LENGTH]
    is_drawn = before.get("metadata", {}).get("drawn_from", {}).get(name) == drawn_from
    png = before["attachments"][name]["image/png"] if is_drawn else as_png(picture, font)
    attach(cell, name, picture, png)
    cell["metadata"].setdefault("drawn_from", {})[name] = drawn_from


def templates(root: Path, sources: dict[str, Source]) -> dict[str, Catalog]:
    """Gather all the English into three gettext templates: messages, lessons and guide."""
    messages, lessons, guide = Catalog(fuzzy=False), Catalog(fuzzy=False), Catalog(fuzzy=False)
    _add_messages(messages, root / "snake_lessons")
    for name, source in sources.items():
        note = _note_taker(lessons, f"solutions/{name}")
        translated_lesson(source, note)
        in_code("\n".join(source.answers.values()), note)  # which solution() shows
        for cell in source.solution["cells"]:
            if cell["cell_type"] == "markdown":
                model_answer = cell["source"].partition(BEGIN)[2].partition(END)[0]
                for line in model_answer.strip().splitlines():
                    _note_taker(messages, f"solutions/{name}")(line, MODEL_ANSWER)
    if (root / _EXPORTED).is_file():
        game = (root / _EXPORTED).read_text("utf-8")
        in_code(game[game.index("# ----") :], _note_taker(lessons, _EXPORTED.as_posix()))
    if (root / GUIDE).is_file():
        in_markdown((root / GUIDE).read_text("utf-8"), _note_taker(guide, GUIDE.as_posix()))
    return {"messages": messages, "lessons": lessons, "guide": guide}


def _note_taker(template: Catalog, place: str) -> Translate:
    """Make a `Translate` that adds each text to the template, and leaves it in English."""

    def note(english: str, context: str) -> str:
        entry = template.add(english, locations=[(place, NO_LINE)], context=context or None)
        entry.flags.clear()  # Babel takes any % or curly bracket for a placeholder
        return english

    return note


def _add_messages(template: Catalog, package: Path) -> None:
    """Add what the program says: english.toml, the mistakes' names, phrases in code, and help."""

    def add(english: str, place: str, kind: str | None = None, notes: Sequence[str] = ()) -> None:
        entry = template.add(
            english, locations=[(place, NO_LINE)], auto_comments=notes, context=kind
        )
        entry.flags = {FORMATTED} if kind or "{" in english else set()

    mistakes = [*KINDS.values(), *_REFUSALS]
    for section, kind, english, notes in _sentences(package / "locale/english.toml"):
        add(english, "snake_lessons/locale/english.toml", kind, [section, *notes])
        is_a_whole_sentence = english[-1] in ".?" and "{explanation}" not in english
        if section.startswith(_SECTIONS_OF_MISTAKES) and is_a_whole_sentence:
            mistakes.append(KINDS.get(kind, kind))
    for kind in sorted(set(mistakes) - BROAD_KINDS - {""}):
        add(plain_title(kind), "snake_lessons/locale/kinds.py", notes=["The name of a mistake"])
    for path in sorted(package.rglob("*"), key=Path.as_posix):
        for english in _phrases(path):
            add(english, path.relative_to(package.parent).as_posix())
    if (package / "cli.py").is_file():
        for english in _help_texts(package / "cli.py"):
            add(english, "snake_lessons/cli.py", notes=["Under --help"])


def _phrases(path: Path) -> Iterator[str]:
    """Yield the texts that are marked for translation in a script, a template or a module."""
    if reader := _READERS.get(path.suffix):
        yield from (str(text) for _line, text, *_ in extract_from_file(reader, path))
    elif path.suffix == ".py":  # Babel's own reader would warn of each case with an f-string
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name(name), [ast.Constant(str(english)), *_]):
                    if name in _TAKING_ENGLISH and english:
                        yield english


def _help_texts(path: Path) -> Iterator[str]:
    """The commands' docstrings, and what the annotations of their options say."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.FunctionDef(decorator_list=[_]) if docstring := ast.get_docstring(node):
                yield docstring
            case ast.Subscript(ast.Name("Annotated")):
                values = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
                yield from (text for text in values if isinstance(text, str) and " " in text)


def _sentences(path: Path) -> Iterator[tuple[str, str, str, list[str]]]:
    """Read english.toml: each sentence with its section, its kind and any comment above it."""
    text = path.read_text("utf-8")
    # A note is a line "# ..." just above "kind = ...". A section begins with "# ---- Title ----".
    notes = {kind: [note] for note, kind in re.findall(r"(?m)^# ([^-].*)\n(\w+) = ", text)}
    for section, body in re.findall(r"(?s)# ---- (.*?) ----(.*?)(?=# ----|$)", text):
        for kind, english in tomllib.loads(body).items():
            yield section, kind, english, notes.get(kind, [])
