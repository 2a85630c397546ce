"""What run_autograder runs: grades ROOT/submission, and writes ROOT/results/results.json."""

import json
import sys
from pathlib import Path
from typing import Any

from snake_lessons.checking.catalogue import Catalogue
from snake_lessons.locale import Message
from snake_lessons.teaching.grading.intake.batch import collect
from snake_lessons.teaching.grading.intake.platforms import Student
from snake_lessons.teaching.grading.results.scores import Score, assess_files
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.teaching.grading.running.sandbox import choose_protection
from snake_lessons.views.text import verdict_text
from snake_lessons.workspace.course import find_course
from snake_lessons.workspace.storage import write_whole


def _test(score: Score) -> dict[str, Any]:
    """A written answer has no points here: Gradescope's own rubric marks it."""
    failed = score.verdict if score.status != "passed" else None
    shown = [verdict_text(failed) if failed else score.message, *score.flags]
    return {
        "name": f"{score.lesson}: {score.exercise}",
        "score": (score.points or 0) if score.verdict else 0,
        "max_score": score.max_points if score.verdict else 0,
        "output": "\n".join(shown if score.verdict else [*shown, score.answer]),
        "output_format": "text",
        "visibility": "visible",
    }


def results_for(catalogue: Catalogue, root: Path) -> dict[str, Any]:
    course = find_course(catalogue, None, root / "source")
    files = collect([root / "submission"], course, student=Student("you"))
    protection = choose_protection([root / "submission", root / "results"])
    records = assess_files(files, Setup(course, protection))
    scores = [score for record in records for score in record.scores]
    notes = [note for record in records for note in record.notes]
    if any(score.is_unchecked for score in scores):
        notes.append(Message("unchecked_is_not_wrong"))
    if not scores:
        notes.append(Message("no_lesson_graded"))
    return {
        "score": sum(score.points or 0 for score in scores),
        "output": "\n".join(notes),
        "output_format": "text",
        "tests": list(map(_test, scores)),
    }


if __name__ == "__main__":
    from snake_lessons.exercises import SNAKE  # this is Gradescope's door

    root = Path(sys.argv[1])
    results = json.dumps(results_for(SNAKE, root), indent=1)
    write_whole(root / "results" / "results.json", results.encode())
