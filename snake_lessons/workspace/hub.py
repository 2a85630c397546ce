"""What JupyterHub runs for each student, as that student: hand out the lessons, then serve them."""

import os
import sys
from pathlib import Path

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.workspace.course import find_course
from snake_lessons.workspace.errors import UserError
from snake_lessons.workspace.folder import copy_lessons, default_folder
from snake_lessons.workspace.lab import use_the_courses_settings


def serve_for_the_hub(catalogue: Catalogue, course_file: Path | None, options: list[str]) -> None:
    try:
        from jupyterhub.singleuser import main
    except ImportError as error:
        raise UserError(
            "This command is for JupyterHub to run, and that is not installed."
        ) from error
    folder, page = default_folder(), "/lab"
    try:
        course = find_course(catalogue, course_file, folder)
        print(*copy_lessons(folder, course), sep="\n")
        page = f"/lab/tree/{course.lessons[0]}.ipynb"
    except UserError as error:
        print(error, file=sys.stderr)  # a student with a full disk must still reach their work
    use_the_courses_settings()
    os.chdir(folder if folder.is_dir() else Path.home())
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", page)
    sys.argv[1:] = ["--LabApp.extension_manager=readonly", *options]
    main()
