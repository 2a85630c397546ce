"""The functions that a lesson calls for an exercise: check, hint, puzzle, solution and ready."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.check import assess, is_the_kits, verdict_for
from snake_lessons.engine.limits import is_metered
from snake_lessons.engine.source import defined_in, globals_used, parse_cell
from snake_lessons.locale import Joined, Message
from snake_lessons.locale.code import code_in_this_language
from snake_lessons.notebook.answer_cell import rescue_for, stale_code
from snake_lessons.notebook.handouts import given_cells, title_of
from snake_lessons.notebook.session import Name, Session
from snake_lessons.notebook.settings import Course


def check(session: Session, namespace: dict[str, Any], wanted: Name) -> None:
    """Judge an answer, keep what came of it, and show that."""
    if (name := str(getattr(wanted, "__name__", wanted))) in session.catalogue.projects.values():
        from snake_lessons.notebook import project

        project.check(session, namespace, name)
        return
    name = session.name_of(wanted)
    exercise, answer = session.catalogue[name], namespace.get(name)
    if not exercise.cases and not session.judge:
        raise ValueError(Message("checked_elsewhere", name=name))
    if session.screen and is_metered():  # this call of check has slipped into an answer
        return
    verdict = (session.judge or verdict_for)(exercise, namespace)
    if verdict.status == "passed":
        session.passed.add(name)
    if not session.screen:
        return

    note = ""
    is_their_own = defined_in(namespace, answer)
    if verdict.status == "passed" and is_their_own:
        note = session.saved_code.save(name, namespace)
    elif verdict.status == "passed" and is_the_kits(exercise, answer):
        note = Message("the_kits_own")
    elif verdict.status == "failed":
        code_now = [answer, *filter(callable, globals_used(answer).values())]
        note = Message("same_code") if session.last_failed.get(name) == code_now else ""
        session.last_failed[name] = code_now
    if is_their_own and verdict.status in ("passed", "failed"):
        session.progress.record(name, verdict.status)
    elif verdict.is_unfinished:
        session.progress.record(name, "failed")  # which is shown as tried

    if verdict.status != "passed" and (stale := stale_code(exercise, namespace, session.folder)):
        verdict = replace(verdict, mistake=stale[0], diagnosis=stale[1])
        if verdict.status == "not_attempted":  # they have typed it, whatever Python knows
            verdict = replace(verdict, message=Message("not_learnt_yet", name=name))
    if not _is_out(session, name):
        exercise = replace(exercise, hints=(), cell="")
    rescue = rescue_for(exercise, namespace, session.folder, session.saved_code)
    if verdict.status == "passed" and session.catalogue.is_private(name):
        verdict = replace(verdict, message=Message("passed_the_examples"))
        if parts := session.catalogue.parts(name):
            titles = "; ".join(each.removeprefix(f"{name}: ") for each in parts)
            note = Joined(Message("marked_in_parts", titles=titles), note, between="\n")
    session.screen.verdict(verdict, exercise, note, _instead_of_a_solution(session, name), rescue)
    session.on_verdict(verdict)


def _is_out(session: Session, name: str) -> bool:
    """Has the exercise's lesson been given out? Until then its hints and starter are withheld."""
    if session.catalogue.is_private(name) or session.course().solutions:
        return True
    return session.given_out().may_give(session.catalogue.lesson_of[name])


def _instead_of_a_solution(session: Session, name: str) -> Message | None:
    """What a student who is stuck is told, where no solution may be shown."""
    if session.catalogue.is_private(name):
        return Message("solution_is_private")
    return None if session.course().solutions else Message("ask_for_help")


def is_withholding(session: Session, things: Iterable[object]) -> bool:
    """Refuse, with a note, to show any of these that is a solution which is switched off."""
    for thing in (each for each in things if is_the_kits_answer(each, session.catalogue)):
        course, name = session.given_out(), getattr(thing, "__name__", "")
        if not course.solutions and name not in {*course.catalogue} - withheld_in(course):
            session.note(Message("solution_is_withheld", name=name), Message("write_your_own"))
            return True
    return False


def declare(session: Session, declaration: dict[str, Any]) -> None:
    """Add the exercises that a handout declares. The grader uses the teacher's instead."""
    from snake_lessons.engine.declared import FORMAT, WithOwnLessons

    if declaration["format"] > FORMAT:
        raise ValueError(Message("handout_too_new"))
    if not session.judge:
        session.use(WithOwnLessons(session.catalogue, {declaration["lesson"]: declaration}))


def show_progress(session: Session) -> None:
    if session.screen:
        course, status = session.course(with_its_handouts=True), session.progress.status
        lessons, names = course.lessons, course.catalogue.lessons
        session.screen.progress(
            {key: {name: status(name) for name in names[key]} for key in lessons},
            {key: title_of(course.catalogue, key) for key in lessons},
        )


def hint(session: Session, wanted: Name) -> None:
    name = session.name_of(wanted)
    session.hints_given[name] += 1
    hints = session.catalogue[name].hints if _is_out(session, name) else ()
    given = hints[: session.hints_given[name]]
    if len(given) < len(hints):
        ending = Message("another_hint")
    else:
        ending = _instead_of_a_solution(session, name) or Message("puzzle_then_solution", name=name)
    numbered = [f"{number}. {text}" for number, text in enumerate(given, 1)]
    session.note(Message("hints_for", name=name), "\n".join([*numbered, ending]))


def solution(session: Session, wanted: Name) -> None:
    name = session.name_of(wanted)
    if advice := _instead_of_a_solution(session, name):
        session.note(Message("try_a_hint", name=name), advice)
    else:
        source = code_in_this_language(inspect.getsource(session.catalogue.model(name)).rstrip())
        session.note(Message("one_way", name=name), Message("read_then_write"), source)


def puzzle(session: Session, wanted: Name) -> None:
    name = session.name_of(wanted)
    if advice := _instead_of_a_solution(session, name):
        session.note(Message("try_a_hint", name=name), advice)
        return
    from snake_lessons.engine.puzzles import puzzle_for, verdict_on_pieces
    from snake_lessons.notebook.puzzle_box import show_puzzle

    exercise = session.catalogue[name]
    judge = partial(verdict_on_pieces, exercise, judge=assess)
    show_puzzle(name, puzzle_for(exercise), session.puzzles.setdefault(name, []), judge)


def ready(session: Session, namespace: dict[str, Any], wanted: Iterable[Name]) -> bool:
    names = map(session.name_of, wanted)
    return not session.is_waiting_for({name: namespace.get(name) for name in names})


def withheld_in(course: Course) -> set[str]:
    """The exercises whose solutions may not be shown."""
    if course.solutions:
        return set()
    shown = {name for lesson in course.lessons for name in _shown_by(lesson, course)}
    return {*course.catalogue} - shown


def is_the_kits_answer(thing: object, catalogue: Catalogue) -> bool:
    """Is this one of the kit's solutions, or a part of one, such as a method?"""
    home = inspect.getmodule(inspect.unwrap(thing) if callable(thing) else thing)
    return home is not None and home is catalogue.base.models


def _shown_by(lesson: str, course: Course) -> Iterator[str]:
    """The functions from other lessons that a lesson lists or replays, as for a student to copy."""
    code = (cell.source for cell in given_cells(course.catalogue, lesson) if cell.kind == "code")
    for node in (node for text in code for node in ast.walk(parse_cell(text))):
        match node:
            case ast.Call(ast.Name("show" | "replay"), arguments):
                names = (each.id for each in arguments if isinstance(each, ast.Name))
                yield from (name for name in names if name not in course.catalogue.lessons[lesson])
