"""What run_autograder runs: grades ROOT/submission, and writes ROOT/results/results.json."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.verdict import verdict_text
from snake_lessons.locale import ENGLISH, Message, speak
from snake_lessons.notebook.settings import settings_file
from snake_lessons.notebook.storage import write_whole
from snake_lessons.teacher.grade.intake import collect
from snake_lessons.teacher.grade.intake.platforms import Student
from snake_lessons.teacher.grade.results import Score, assess_files, language_of_most
from snake_lessons.teacher.grade.running import Setup
from snake_lessons.teacher.grade.running.sandbox import choose_protection, without_root
from snake_lessons.teacher.release.own_course import open_course


def _test(score: Score) -> dict[str, Any]:
    """A score as Gradescope's test. Without `status`, it would show 0 of 0 as passed."""
    failed = score.verdict if score.status != "passed" else None
    name = f"{score.lesson}: {score.exercise}"
    return {
        "name": Message("unchecked_test", name=name) if score.is_unchecked else name,
        "score": score.points or 0,
        "max_score": score.max_points,
        "status": "failed" if failed else "passed",
        "output": "\n".join([verdict_text(failed) if failed else score.message, *score.flags]),
        "output_format": "text",
        "visibility": "visible",
    }


def results_for(catalogue: Catalogue, root: Path) -> dict[str, Any]:
    """Grade the one submission, and return the content of Gradescope's results.json."""
    own = open_course(catalogue, settings_file(None, root / "source"))
    course = own.prove_for_marking(own.course)
    read = partial(collect, [root / "submission"], course, student=Student("you"))
    speak(course.language or ENGLISH)
    speak(language_of_most(read()))
    files = read()  # again, so that any remarks on the files are in the student's language
    private = [root / "submission", root / "results", course.solutions_folder]
    protection, why_root = without_root(choose_protection(private))
    records = assess_files(files, Setup(course, protection))
    scores = [score for record in records for score in record.scores]
    notes = [note for record in records for note in record.notes]
    if any(score.is_unchecked for score in scores):
        notes.append(Message("unchecked_is_not_wrong"))
    if not scores:
        notes.append(Message("no_lesson_graded"))
    if why_root:
        notes.append(Message("ran_as_root", cause=why_root))
    # A written answer is no test, as it has neither passed nor failed. The rubric marks it.
    for score in (score for score in scores if score.is_written):
        notes.append(f"{score.lesson}: {score.exercise}. {score.message}\n{score.answer}".strip())
    return {
        "score": sum(score.points or 0 for score in scores),
        "output": "\n".join(notes),
        "output_format": "text",
        "tests": [_test(score) for score in scores if not score.is_written],
    }


if __name__ == "__main__":
    from snake_lessons.course import SNAKE  # the rest of this file works for any course

    root = Path(sys.argv[1])
    (root / "results").mkdir(exist_ok=True)
    (root / "results").chmod(0o700)  # so that a submission cannot put its own results there
    results = json.dumps(results_for(SNAKE, root), indent=1)
    write_whole(root / "results" / "results.json", results.encode())
