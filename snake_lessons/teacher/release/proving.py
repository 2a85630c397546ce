"""Proves that each of a teacher's solutions passes, and that no starter does."""

from snake_lessons.engine.runner import try_cases
from snake_lessons.notebook.course import Course, Private
from snake_lessons.notebook.errors import UserError
from snake_lessons.notebook.supplies import among
from snake_lessons.teacher.grade.running.deciding import decide_all, with_every_case, work_of
from snake_lessons.teacher.grade.running.lanes import Setup
from snake_lessons.teacher.grade.running.sandbox import choose_protection
from snake_lessons.teacher.release.handout import OwnLesson


def prove(course: Course, lessons: list[OwnLesson]) -> None:
    """Have the real grader pass each solution and fail each starter, or note a mistake."""
    lessons = [lesson for lesson in lessons if lesson.private.declaration["exercises"]]
    works = [
        work_of(lesson.name, code)
        for lesson in lessons
        for code in (lesson.private.solved, _starters_of(lesson))
    ]
    # The grader would not even try a starter that it knows.
    private = {name: _with_no_starters(each) for name, each in course.private.items()}
    setup = Setup(course._replace(private=private), choose_protection([], sandbox=False))
    decided, whole = iter(decide_all(works, setup) if works else []), with_every_case(course)
    for lesson in lessons:
        solved, unsolved = next(decided), next(decided)
        for name, cells in (each for each in lesson.exercises.items() if each[0] in solved):
            with lesson.mistakes.at(cells.solution_cell):
                for decision in (solved[each] for each in [name, *whole.parts(name)]):
                    if decision.status != "passed":
                        why = {"case": decision.label, "trouble": decision.trouble}
                        raise UserError("solution_does_not_pass", name=name, **why)
                if all(unsolved[each].status == "passed" for each in [name, *whole.parts(name)]):
                    raise UserError("starter_passes", name=name)
            # An empty starter is never tried, but one line that does nothing would be.
            with lesson.mistakes.at(cells.exercise_cell), among(course.files):
                if not try_cases(whole[name], {name: lambda *arguments: None}, whole[name].cases):
                    raise UserError("judge_passes_nothing", name=name)


def _starters_of(lesson: OwnLesson) -> list[tuple[int, str]]:
    return [(n, text) for n, text in lesson.texts.items() if lesson.cells[n - 1].is_code]


def _with_no_starters(private: Private) -> Private:
    exercises = [each | {"is_broken": False} for each in private.declaration["exercises"]]
    return private._replace(declaration=private.declaration | {"exercises": exercises})
