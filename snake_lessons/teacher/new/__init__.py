"""`snake-lessons new`: starts a course from the example, or copies a built-in lesson into one."""

from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import ENGLISH, Message, language, translated
from snake_lessons.notebook.handouts import SOLUTIONS
from snake_lessons.notebook.settings import FILE_NAME, Course
from snake_lessons.notebook.storage import UserError, explaining, write_whole
from snake_lessons.notebook.supplies import FILES, files_in
from snake_lessons.teacher.kit import EXAMPLE, SOLVED
from snake_lessons.teacher.release import HINTS, SOLUTION_ONLY, STARTER, Stored
from snake_lessons.teacher.release.built_in import notebook_text, stored_notebook

MODEL_ANSWER = "model answer"  # in the catalogue, the context of one that is in words


def new_course(base: Catalogue, folder: Path, built_in: str | None) -> list[str]:
    settings = (EXAMPLE / FILE_NAME).read_bytes()
    if language() != ENGLISH:
        settings = f'language = "{language()}"\n\n'.encode() + settings
    if built_in is None:
        files = {f"{FILES}/{name}": content for name, content in files_in(EXAMPLE).items()}
        files |= {f"{SOLUTIONS}/{p.name}": p.read_bytes() for p in EXAMPLE.glob("*/*.ipynb")}
        files[FILE_NAME], news = settings, Message("course_started", folder=folder)
    else:
        lesson = Course(base).lesson_called(built_in)
        files = {f"{SOLUTIONS}/{lesson}.ipynb": notebook_text(_to_adapt(base, lesson)).encode()}
        files |= {} if (folder / FILE_NAME).exists() else {FILE_NAME: settings}
        news = Message("lesson_to_adapt", folder=folder, lesson=lesson)
    if taken := [name for name in files if (folder / name).exists()]:
        raise UserError("course_exists", path=folder / taken[0])
    with explaining("cannot_start_a_course", folder=folder):
        for name, content in files.items():
            write_whole(folder / name, content)
    return [news, Message("course_next_steps", folder=folder)]


def _to_adapt(base: Catalogue, lesson: str) -> Stored:
    notebook, metadata = solution_of(base, lesson), {"tags": [SOLUTION_ONLY]}
    advice = {"cell_type": "markdown", "id": "for-the-teacher", "metadata": metadata}
    advice |= {"source": str(Message("how_to_adapt"))}
    return notebook | {"cells": [advice, *notebook["cells"]]}


def solution_of(base: Catalogue, lesson: str) -> Stored:
    """A built-in lesson's solution notebook, without its outputs and its cells for nbval."""
    folder = SOLVED if SOLVED.is_dir() else base.notebooks.with_name(SOLUTIONS)
    notebook = stored_notebook(folder / f"{lesson}.ipynb")
    cells = []
    for cell in notebook["cells"]:
        if cell["cell_type"] != "code":
            cells.append(cell)
        elif SOLUTION_ONLY not in cell["metadata"].get("tags", []):
            cells.append(cell | {"outputs": [], "execution_count": None})
    if language() != ENGLISH:
        editions = (
            stored_notebook(base.notebook_in(code, lesson)) for code in (ENGLISH, language())
        )
        _translate(cells, *editions)
    return notebook | {"cells": cells}


def _translate(cells: list[Stored], english: Stored, edition: Stored) -> None:
    """Translate a solution in place. An edition has the same cells and lines as the English."""
    pairs = {
        one["id"]: (one, other)
        for one, other in zip(english["cells"], edition["cells"], strict=True)
    }
    notes = edition["metadata"]["snake_lessons"]["exercises"]
    for cell in cells:
        if cell["source"].startswith(HINTS):
            title = cell["source"].partition("\n")[0]
            hints = enumerate(notes[title.split("`")[1]]["hints"], 1)
            cell["source"] = "\n".join([title, "", *(f"{n}. {hint}" for n, hint in hints)])
        elif cell["id"] in pairs:
            one, other = pairs[cell["id"]]
            if one["source"] == cell["source"]:
                cell |= {key: other[key] for key in ("source", "attachments") if key in other}
                continue
            lines = zip(*(each["source"].split("\n") for each in (one, other)), strict=True)
            words = {old.strip(): new.strip() for old, new in lines if old != new}
            cell["source"] = "\n".join(
                _in_other_words(line, words) for line in cell["source"].split("\n")
            )


def _in_other_words(line: str, words: dict[str, str]) -> str:
    text = line.replace(STARTER, "").strip()
    return line.replace(text, words.get(text) or translated(text, MODEL_ANSWER))
