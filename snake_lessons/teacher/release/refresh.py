"""Reruns a solution notebook, to store its outputs and redraw the pictures in its text."""

from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.release.build import notebook_text, read_notebook
from snake_lessons.teacher.release.figures import as_png, attach, picture_from


def refresh(path: Path) -> None:
    notebook = nbformat.from_dict(read_notebook(path))
    for cell in notebook.cells:
        for name, description in cell["metadata"].get("pictures", {}).items():
            attach(cell, name, picture := picture_from(description), as_png(picture))
    try:
        NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
    except CellExecutionError as error:
        raise UserError("solution_failed", name=path.name, error=error) from error
    notebook.metadata["language_info"] = {"name": "python"}
    path.write_text(notebook_text(notebook), encoding="utf-8", newline="\n")
