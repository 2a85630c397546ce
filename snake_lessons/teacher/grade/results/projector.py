"""projector.html: the commonest mistakes as slides, with nothing that says whose they are."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from typing import Any

from snake_lessons.engine.cells import names_defined
from snake_lessons.engine.verdict import Verdict, labels_of
from snake_lessons.locale import Message
from snake_lessons.locale.kinds import BROAD_KINDS
from snake_lessons.teacher.grade.cache import Cache
from snake_lessons.teacher.grade.results.anonymity import Anonymiser, Listing, listing_of
from snake_lessons.teacher.grade.results.difficulties import SameMistake, commonest_first
from snake_lessons.teacher.grade.results.scores import Score
from snake_lessons.teacher.grade.results.totals import Marks
from snake_lessons.teacher.slides import panel_data, slide_show

FILE_NAME = "projector.html"
MOST_MISTAKES = 9  # one for each digit
CANDIDATES = 3  # the shortest answers, of which the least personal is shown
LONGEST_BESIDE_PICTURES = 40  # characters of a result. A longer one is the picture over again

Slide = dict[str, Any]


def projector_page(marks: Marks, cache: Cache) -> bytes:
    assignment, anonymiser = marks.assignment, Anonymiser(marks)
    shows: list[Slide] = []
    for mistake in filter(_can_be_shown, commonest_first(_without_echoes(marks))):
        if mistake.example.lesson in marks.records[0].counted and len(shows) < MOST_MISTAKES:
            score, listing = _example_of(mistake, anonymiser, cache)
            # One cell may hold several answers.
            names = {score.exercise.partition(":")[0], *names_defined(score.answer)}
            has_code = assignment.shows_private_code or names.isdisjoint(assignment.private)
            slides = _slides(mistake, score, anonymiser.mask_for(score, listing), has_code)
            code = anonymiser.lines_of(score, listing) if has_code else []
            title = Message("slide_title", name=score.exercise, count=len(mistake.scores))
            shows.append(
                {"title": title, "slides": [{"code": code, "lit": []} | s for s in slides]}
            )
    nothing = {"words": Message("no_mistakes_to_show"), "code": [], "lit": [], "panels": []}
    return slide_show(shows or [{"title": "", "slides": [nothing]}], is_of_mistakes=True)


def _without_echoes(marks: Marks) -> list[SameMistake]:
    """The mistakes, less each part that fails with its whole exercise and so teaches no more."""
    failed = {score.row for mistake in marks.mistakes for score in mistake.scores}

    def is_an_echo(score: Score) -> bool:
        whole, is_a_part, _ = score.exercise.partition(":")
        return bool(is_a_part) and score.row._replace(exercise=whole) in failed

    return [replace(m, scores=list(filterfalse(is_an_echo, m.scores))) for m in marks.mistakes]


def _can_be_shown(mistake: SameMistake) -> bool:
    """Has it code of its own to show? A helper's mistake has the helper's slide."""
    return bool(mistake.example.answer) and mistake.example.mistake != "wrong_helper"


def _example_of(
    mistake: SameMistake, anonymiser: Anonymiser, cache: Cache
) -> tuple[Score, Listing]:
    scores = sorted(mistake.scores, key=lambda s: (not s.answer, s.is_hidden, len(s.answer)))
    candidates = [
        (score, Listing(*cache.get(partial(listing_of, score.answer), "listing", score.answer)))
        for score in scores[:CANDIDATES]
        if score.answer and score.is_hidden == scores[0].is_hidden
    ]
    return min(candidates, key=lambda each: len(anonymiser.names_in(*each)))


def _slides(
    mistake: SameMistake, score: Score, mask: Callable[[str], str], has_code: bool
) -> Iterator[Slide]:
    """The question, the failing case, and the cause. Whatever else it printed is left out."""
    verdict = score.verdict
    assert verdict
    case = [] if score.is_hidden else list(_case_of(verdict, mask))
    if score.is_hidden and not has_code:
        case = [{"text": Message("slide_is_private")}]
    yield {"words": Message("what_is_wrong"), "panels": [] if has_code else case}
    if score.is_hidden:
        yield {"words": Message("slide_hidden"), "panels": case}
    elif has_code:
        words = Message("slide_case", case=verdict.case) if verdict.case else verdict.message
        yield {"words": mask(words), "panels": case}
    # A diagnosis may quote the code, and the case.
    advice = verdict.diagnosis or (verdict.fault.advice if verdict.fault else "")
    cause = advice if has_code and not score.is_hidden else ""
    unknown = Message("slide_which_case" if score.is_hidden else "slide_no_cause")
    cause = cause or (mistake.title if verdict.mistake not in ("", *BROAD_KINDS) else unknown)
    yield {"words": mask(cause), "panels": case}


def _case_of(verdict: Verdict, mask: Callable[[str], str]) -> Iterator[Slide]:
    if verdict.call:
        yield {"text": mask(verdict.call)}
    for panel in verdict.panels:
        is_of_numbers = all(type(cell) is int for row in panel.grid for cell in row)
        if not any(mask(repr(row)) != repr(row) for row in panel.grid):
            yield panel_data(panel, is_of_numbers) | {"caption": mask(panel.caption)}
    is_pictured = verdict.panels and len(verdict.expected or "") > LONGEST_BESIDE_PICTURES
    if verdict.expected is not None and not is_pictured:
        for label, text in zip(labels_of(verdict), (verdict.expected, verdict.got), strict=True):
            yield {"caption": label, "text": mask(text or "")}
    if verdict.fault:
        yield {"text": mask(verdict.fault.summary)}
