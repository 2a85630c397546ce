"""Finds all that there is to translate in a checkout, as gettext templates."""

import ast
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from snake_lessons.locale.kinds import BROAD_KINDS, KINDS, plain_title
from snake_lessons.teacher.release.markers import BEGIN, END
from snake_lessons.teacher.release.starting import MODEL_ANSWER
from snake_lessons.teacher.translate.faults import FORMATTED
from snake_lessons.teacher.translate.lessons import Source, translated_lesson
from snake_lessons.teacher.translate.prose import Translate, in_code, in_markdown

GUIDE = Path("docs/students.md")
NO_LINE = 0  # so that moving a text changes no catalogue
_READERS = {".js": "javascript", ".html": "jinja2.ext:babel_extract"}
_MARKS = ("_", "Case", "Script", "a_game", "a_move")  # a case begins with its title
_EXPORTED = Path("snake_lessons/course/terminal_game.py")  # from its first heading on
_SECTIONS_OF_MISTAKES = ("Diagnoses", "Mistakes", "The judges")
_REFUSALS = ("not_a_function", "wrong_parameters", "wrong_init")  # which are mistakes too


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
