"""Lets a teacher's notebook, open in JupyterLab, find the course's files as a student's will."""

import atexit
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from importlib import invalidate_caches
from pathlib import Path
from typing import Any

from snake_lessons.notebook.errors import UserError
from snake_lessons.notebook.handouts import SOLUTIONS
from snake_lessons.notebook.session import Session
from snake_lessons.notebook.supplies import files_in, write_files
from snake_lessons.teacher.release import tasks


def supply_the_files(shell: Any, session: Callable[[], Session]) -> None:
    """Let a teacher's open notebook find the course's files, as a student's will.

    The kernel works among copies, so that nothing which a cell writes is given out.
    """
    home, given = Path.cwd(), dict[str, bytes]()
    if home.name != SOLUTIONS:
        return
    scratch = tempfile.mkdtemp(prefix="snake-files-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)

    def before_cell(cell: object = None) -> None:
        try:
            files = files_in(home.parent)
        except UserError as error:
            print(error, file=sys.stderr)
            return
        if changed := dict(files.items() - given.items()):
            tasks.begin(session(), files)  # before the move, so that checks keep their folder
            os.chdir(scratch)
            write_files(Path(scratch), changed)
            given.update(changed)
            invalidate_caches()

    before_cell()
    shell.events.register("pre_run_cell", before_cell)
