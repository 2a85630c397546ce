"""Reruns a solution notebook, to store its outputs and redraw the pictures in its text."""

import base64
import re
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from snake_lessons.notebook.errors import UserError
from snake_lessons.teacher.release.build import notebook_text, read_notebook
from snake_lessons.teacher.release.figures import as_png, picture_from


def _redraw_pictures(cell: dict[str, Any]) -> None:
    for name, description in cell["metadata"].get("pictures", {}).items():
        picture = picture_from(description)
        encoded = base64.b64encode(as_png(picture)).decode("ascii")
        cell.setdefault("attachments", {})[name] = {"image/png": encoded}
        tag = f'src="attachment:{name}"'
        cell["source"] = re.sub(
            re.escape(tag) + r'( width="\d+")?', f'{tag} width="{picture.width}"', cell["source"]
        )


def refresh(path: Path) -> None:
    notebook = nbformat.from_dict(read_notebook(path))
    for cell in notebook.cells:
        _redraw_pictures(cell)
    try:
        NotebookClient(notebook, record_timing=False, store_widget_state=False).execute()
    except CellExecutionError as error:
        raise UserError("solution_failed", name=path.name, error=error) from error
    notebook.metadata["language_info"] = {"name": "python"}
    path.write_text(notebook_text(notebook), encoding="utf-8", newline="\n")
