"""Finds all that there is to translate, and puts a lesson together again in another language.

An edition has the same cells, ids and code as the English lesson.
"""

import ast
import copy
import json
import re
import tomllib
from collections.abc import Callable, Iterator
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

Translate = Callable[[str, str], str]  # takes the English and its context

PICTURE = "picture"  # the context of the words in a picture, and of those that describe it
_FENCED = re.compile(r"(?ms)(^```.*?^```$)")
_PYTHON = re.compile(r"(?s)(```python\n)(.*)(```)")
_IMAGE = re.compile(r'(<img [^>]*alt=")([^"]*)("[^>]*>)')
GUIDE = Path("docs/students.md")
NO_LINE = 0  # so that moving a text changes no catalogue
_READERS = {".js": "javascript", ".html": "jinja2.ext:babel_extract"}
_MARKS = ("_", "Case", "Script", "a_game", "a_move")  # a case begins with its title
_EXPORTED = Path("snake_lessons/course/terminal_game.py")  # from its first heading on
_SECTIONS_OF_MISTAKES = ("Diagnoses", "Mistakes", "The judges")
_REFUSALS = ("not_a_function", "wrong_parameters", "wrong_init")  # which are mistakes too
FORMATTED = "python-brace-format"  # the flag of an entry whose placeholders are filled in


def in_code(source: str, translate: Translate) -> str:
    return with_prose_replaced(source, lambda text: translate(text, CONTEXT))


def in_markdown(text: str, translate: Translate) -> str:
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
    solution: Stored
    english: Stored
    answers: dict[str, str]


def translated_lesson(source: Source, translate: Translate) -> Stored:
    """Translate a lesson. Its pictures are described in words, but not drawn yet."""
    lesson = copy.deepcopy(source.english)
    pictures = {cell["id"]: cell["metadata"].get("pictures") for cell in source.solution["cells"]}
    for cell in lesson["cells"]:
        in_its_kind = in_code if cell["cell_type"] == "code" else in_markdown
        cell["source"] = in_its_kind(cell["source"], translate)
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
    """Draw only the pictures that have changed. Returns any that lack their font."""
    earlier, undrawn = {cell["id"]: cell for cell in last_built}, []
    for cell in lesson["cells"]:
        pairs = cell.pop("pictures")
        if pairs:
            relabelled = {name: new for name, (_, new) in pairs.items()}
            words = figures_in_words(cell | {"metadata": {"pictures": relabelled}})
            cell["metadata"]["figures"] = words
        for name in (name for name, (english, new) in pairs.items() if new != english):
            try:
                _draw(cell, name, pairs[name][1], earlier.get(cell["id"], {}))
            except OSError:
                undrawn.append(name)
    return undrawn


def _draw(cell: Stored, name: str, description: Stored, before: Stored) -> None:
    picture, font = picture_from(description), Message("figure_font")
    drawn_from = fingerprint([json.dumps([description, font, cell["attachments"][name]])])[:12]
    is_drawn = before.get("metadata", {}).get("drawn_from", {}).get(name) == drawn_from
    png = before["attachments"][name]["image/png"] if is_drawn else as_png(picture, font)
    attach(cell, name, picture, png)
    cell["metadata"].setdefault("drawn_from", {})[name] = drawn_from


def templates(root: Path, sources: dict[str, Source]) -> dict[str, Catalog]:
    """Gather the English into a template for each domain: messages, lessons and guide."""
    found = {domain: Catalog(fuzzy=False) for domain in ("messages", "lessons", "guide")}
    _add_messages(found["messages"], root / "snake_lessons")
    for name, source in sources.items():
        translated_lesson(source, note := _noting(found["lessons"], f"solutions/{name}"))
        in_code("\n".join(source.answers.values()), note)  # which solution() shows
        for cell in (each for each in source.solution["cells"] if each["cell_type"] == "markdown"):
            for line in cell["source"].partition(BEGIN)[2].partition(END)[0].strip().splitlines():
                _noting(found["messages"], f"solutions/{name}")(line, MODEL_ANSWER)
    if (root / _EXPORTED).is_file():
        game = (root / _EXPORTED).read_text("utf-8")
        in_code(game[game.index("# ----") :], _noting(found["lessons"], _EXPORTED.as_posix()))
    if (root / GUIDE).is_file():
        in_markdown((root / GUIDE).read_text("utf-8"), _noting(found["guide"], GUIDE.as_posix()))
    return found


def _noting(template: Catalog, place: str) -> Translate:
    def note(english: str, context: str) -> str:
        entry = template.add(english, locations=[(place, NO_LINE)], context=context or None)
        entry.flags.clear()  # Babel takes any % or curly bracket for a placeholder
        return english

    return note


def _add_messages(template: Catalog, package: Path) -> None:
    def add(english: str, place: str, kind: str | None = None, notes: list[str] = []) -> None:  # noqa: B006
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
    if reader := _READERS.get(path.suffix):
        yield from (str(found[1]) for found in extract_from_file(reader, path))
    # Babel's own reader of Python would warn of every case that is written with an f-string.
    for node in ast.walk(ast.parse(path.read_bytes() if path.suffix == ".py" else "")):
        match node:
            case ast.Call(ast.Name(name), [ast.Constant(str(english)), *_]) if name in _MARKS:
                yield from filter(None, [english])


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
    notes = {kind: [note] for note, kind in re.findall(r"(?m)^# ([^-].*)\n(\w+) = ", text)}
    for section, body in re.findall(r"(?s)# ---- (.*?) ----(.*?)(?=# ----|$)", text):
        for kind, english in tomllib.loads(body).items():
            yield section, kind, english, notes.get(kind, [])
