"""`snake-lessons new`: starts a course from the example, or copies a built-in lesson into one."""

from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.locale import ENGLISH, Message, language, translated
from snake_lessons.notebook.handouts import SOLUTIONS
from snake_lessons.notebook.settings import FILE_NAME, Course
from snake_lessons.notebook.storage import UserError, explaining, write_whole
from snake_lessons.notebook.supplies import FILES, files_in
from snake_lessons.teacher import EXAMPLE, SOLVED
from snake_lessons.teacher.release import HINTS, SOLUTION_ONLY, STARTER, Stored
from snake_lessons.teacher.release.built_in import notebook_text, stored_notebook

MODEL_ANSWER = "model answer"  # the gettext context of a written question's model answer


def new_course(base: Catalogue, folder: Path, built_in: str | None) -> list[str]:
    """Write the example course, or else the lesson `built_in`. No file is ever replaced."""
    settings = (EXAMPLE / FILE_NAME).read_bytes()
    if language() != ENGLISH:
        settings = f'language = "{language()}"\n\n'.encode() + settings
    if built_in is None:
        files = {f"{FILES}/{name}": content for name, content in files_in(EXAMPLE).items()}
        files |= {f"{SOLUTIONS}/{p.name}": p.read_bytes() for p in EXAMPLE.glob("*/*.ipynb")}
        files[FILE_NAME] = settings
        news = Message("course_started", folder=folder)
    else:
        lesson = Course(base).lesson_called(built_in)
        files = {f"{SOLUTIONS}/{lesson}.ipynb": notebook_text(_to_adapt(base, lesson)).encode()}
        if not (folder / FILE_NAME).exists():
            files[FILE_NAME] = settings
        news = Message("lesson_to_adapt", folder=folder, lesson=lesson)
    if taken := [name for name in files if (folder / name).exists()]:
        raise UserError("course_exists", path=folder / taken[0])
    with explaining("cannot_start_a_course", folder=folder):
        for name, content in files.items():
            write_whole(folder / name, content)
    return [news, Message("course_next_steps", folder=folder)]


def _to_adapt(base: Catalogue, lesson: str) -> Stored:
    """Return a built-in lesson's solution, with a cell of advice for the teacher at the top."""
    notebook = solution_of(base, lesson)
    advice = {
        "cell_type": "markdown",
        "id": "for-the-teacher",
        "metadata": {"tags": [SOLUTION_ONLY]},
        "source": str(Message("how_to_adapt")),
    }
    return notebook | {"cells": [advice, *notebook["cells"]]}


def solution_of(base: Catalogue, lesson: str) -> Stored:
    """Read a built-in lesson's solution in the current language, without outputs or test cells."""
    folder = SOLVED if SOLVED.is_dir() else base.notebooks.with_name(SOLUTIONS)
    notebook = stored_notebook(folder / f"{lesson}.ipynb")
    cells = []
    for cell in notebook["cells"]:
        if cell["cell_type"] != "code":
            cells.append(cell)
        elif SOLUTION_ONLY not in cell["metadata"].get("tags", []):
            cells.append(cell | {"outputs": [], "execution_count": None})
    if language() != ENGLISH:
        english = stored_notebook(base.notebook_in(ENGLISH, lesson))
        _translate(cells, english, stored_notebook(base.notebook_in(language(), lesson)))
    return notebook | {"cells": cells}


def _translate(cells: list[Stored], english: Stored, edition: Stored) -> None:
    """Translate a solution's cells in place, by comparing two copies of the students' lesson.

    `edition` is the translated copy. It has the same cells and lines as `english`.
    """
    both = zip(english["cells"], edition["cells"], strict=True)
    pairs = {original["id"]: (original, translation) for original, translation in both}
    notes = edition["metadata"]["snake_lessons"]["exercises"]
    for cell in cells:
        if cell["source"].startswith(HINTS):
            title = cell["source"].partition("\n")[0]  # "Hints for `name`"
            hints = enumerate(notes[title.split("`")[1]]["hints"], 1)
            cell["source"] = "\n".join([title, "", *(f"{n}. {hint}" for n, hint in hints)])
        elif cell["id"] in pairs:
            original, translation = pairs[cell["id"]]
            if original["source"] == cell["source"]:
                cell |= {k: translation[k] for k in ("source", "attachments") if k in translation}
            else:  # it has a solution in it
                cell["source"] = _by_line(cell["source"], original["source"], translation["source"])


def _by_line(source: str, original: str, translation: str) -> str:
    """Translate each line of `source` that is also in `original`, or is a model answer."""
    pairs = zip(original.split("\n"), translation.split("\n"), strict=True)
    known = {old.strip(): new.strip() for old, new in pairs if old != new}
    lines = []
    for line in source.split("\n"):
        text = line.replace(STARTER, "").strip()
        lines.append(line.replace(text, known.get(text) or translated(text, MODEL_ANSWER)))
    return "\n".join(lines)
