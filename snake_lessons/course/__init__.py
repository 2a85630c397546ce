"""The Snake course, as data. Each lesson's exercises are in a file that is named after it.

A lesson's file ends with its `EXERCISES`. Each has a model solution, the `cases` to try, a function
to `generate` more, and the `rules` of its task, to tell a student who fails. Above them are any
judges. A judge gets a `Trial`, which holds one case's arguments (`before`), and what the student's
answer (`got`) and the model (`expected`) did. It returns a `Problem`, or None if all is well.

`scenes` has the boards that lessons share, and `mistakes` the diagnoses about Snake. The model
solutions are in ../reference, which is generated from the notebooks in solutions/.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snake_lessons import reference
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.source import names_defined
from snake_lessons.locale import _, language, languages
from snake_lessons.snake.grids import BOARDS

if TYPE_CHECKING:
    from snake_lessons.engine.diagnosis.evidence import Additions
    from snake_lessons.engine.exercise import Exercise

_PACKAGE = Path(__file__).parents[1]
_IN_A_WHEEL = _PACKAGE / "notebooks"
_IN_A_CHECKOUT = _PACKAGE.parent / "lessons"


def _notebook(language: str, lesson: str) -> Any:
    return json.loads(SNAKE.notebook_in(language, lesson).read_bytes())


def _notes_in(notebook: Any) -> Any:
    return notebook["metadata"]["snake_lessons"]["exercises"]


def _load(lesson: str) -> Iterator["Exercise"]:
    """Load a lesson's exercises. Its notebook has their cells, hints and any code to mend."""
    notebook = _notebook(language(), lesson)
    notes = _notes_in(notebook)
    # Broken code that is still as it was given must be known, in whichever language it came.
    if any("starter" in note for note in notes.values()):
        for other_language in languages():
            for name, note in _notes_in(_notebook(other_language, lesson)).items():
                if "starter" in note:
                    others = notes.setdefault(name, {}).setdefault("other_starters", [])
                    others.append(note["starter"])
    code = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    cells = {name: source for source in code for name in names_defined(source, variables=False)}
    topic = lesson.partition("_")[2]  # "03_movement" is in movement.py
    for exercise in import_module(f"{__name__}.{topic}").EXERCISES:
        name = exercise.name
        yield replace(exercise, cell=cells.get(name, ""), **notes.get(name, {}))


def _diagnoses() -> "Additions":
    from snake_lessons.course.mistakes import DIAGNOSES  # much to load, and a pass needs none

    return DIAGNOSES


QUESTIONS = {
    "06_stripes": {"why_stripes_break": _("Why the stripes break")},
    "12_own_game": {"my_game": _("A rule of your own"), "my_choice": _("My rule, and a choice")},
}
RUBRICS = {  # lesson 12 shows these to its students
    "my_game": {
        _("The game runs, and the new rule works as you describe it"): 3,
        _("The rule's edge cases are dealt with"): 1,
        _("There are three or more tests of the rule, and they pass"): 2,
        _("The code is in small functions, with clear names"): 1,
        _("A player can see what is going on"): 1,
    },
    "my_choice": {
        _("The rule is described clearly"): 1,
        _("A choice is named, with its alternative and a reason"): 1,
    },
}
SNAKE = Catalogue(
    lessons={lesson: names.split() for lesson, names in reference.CONTENTS.items()},
    load=_load,
    pictures=BOARDS,
    diagnoses=_diagnoses,
    models=reference,
    questions=QUESTIONS,
    optional=("11_real_programs", "12_own_game"),
    projects={"12_own_game": "my_game"},
    rubrics={name: {item.english: each[item] for item in each} for name, each in RUBRICS.items()},
    points={name: sum(each.values()) for name, each in RUBRICS.items()},
    notebooks=_IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT,
    editions=_PACKAGE / "locale",
    record=Path(__file__).with_name("editions.json"),
    address=f"{__name__}:SNAKE",
)
