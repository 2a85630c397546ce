"""Proves that each of a teacher's solutions passes, and that no starter does."""

from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.runner import try_cases
from snake_lessons.teaching.authoring.handout import OwnLesson
from snake_lessons.teaching.authoring.source import in_cell
from snake_lessons.teaching.grading.running.deciding import decide_all, with_every_case, work_of
from snake_lessons.teaching.grading.running.lanes import Setup
from snake_lessons.teaching.grading.running.sandbox import choose_protection
from snake_lessons.workspace.course import Course, Private
from snake_lessons.workspace.errors import UserError


def prove(course: Course, lessons: dict[str, OwnLesson]) -> None:
    """By the real grader, on the cells that students get, solved and unsolved."""
    works = [
        work_of(name, code)
        for name, lesson in lessons.items()
        for code in (lesson.private.solved, lesson.starter_code)
    ]
    # The grader would not even try a starter that it knows.
    private = {name: _with_no_starters(each) for name, each in course.private.items()}
    setup = Setup(course._replace(private=private), choose_protection([], sandbox=False))
    decided = iter(decide_all(works, setup))
    for name, lesson in lessons.items():
        solved, unsolved = next(decided), next(decided)
        for exercise, cells in lesson.exercises.items():
            decision = solved[exercise]
            with in_cell(f"{name}.ipynb", cells.solution_cell):
                if decision.status != "passed":
                    why = {"case": decision.label, "trouble": decision.trouble}
                    raise UserError("solution_does_not_pass", name=exercise, **why)
                if unsolved[exercise].status == "passed":
                    raise UserError("starter_passes", name=exercise)
            with in_cell(f"{name}.ipynb", cells.exercise_cell):
                _refuse_a_lax_judge(with_every_case(course)[exercise])


def _refuse_a_lax_judge(exercise: Exercise) -> None:
    """An empty starter is never tried, but one line that does nothing would be."""
    if not try_cases(exercise, {exercise.name: lambda *arguments: None}, exercise.cases):
        raise UserError("judge_passes_nothing", name=exercise.name)


def _with_no_starters(private: Private) -> Private:
    exercises = [each | {"is_broken": False} for each in private.declaration["exercises"]]
    return private._replace(declaration=private.declaration | {"exercises": exercises})
