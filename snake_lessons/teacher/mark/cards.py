"""The marks as the page needs them: a small card for each question, answer, group and student.

An assistant's page holds a share of the cards.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from snake_lessons.locale import Message
from snake_lessons.teacher.grade.cache import digest
from snake_lessons.teacher.grade.messages import words_from
from snake_lessons.teacher.grade.record import NUMBERS, Entry, Row, Rubric, Typed
from snake_lessons.teacher.grade.results import Record, Score
from snake_lessons.teacher.grade.results.late import Delay
from snake_lessons.teacher.grade.results.summary import author_of
from snake_lessons.teacher.grade.results.totals import Marks, SameMistake
from snake_lessons.teacher.sheets import plain_cell

Card = dict[str, Any]
_FOR_THE_TEACHER: Card = {"notes": [], "lateness": [], "cells": {}, "needs": [], "points": None}


def id_of(what: Row | str) -> str:
    """The id of a row's card, or of a question's. It shows no name in the address bar."""
    return digest(what)


def cards_of(marks: Marks, rubrics: Mapping[str, Rubric]) -> dict[str, Card]:
    groups = {score.row: id_of(each.row) for each in marks.mistakes for score in each.scores}
    cards = [*_questions(marks, rubrics), *map(_group, marks.mistakes)]
    # Neither the order nor the number may give a name away.
    for number, record in enumerate(sorted(marks.records, key=lambda r: id_of(r.total.row)), 1):
        student = _student(marks, record)
        late = {each["answer"] for each in student["lateness"] if each["is_open"]}
        cards.append(student)
        for score in record.scores:
            card = _answer(score, score.lesson in record.counted)
            card["needs"] += ["late"] if card["id"] in late else []
            cards.append(
                card | {"student": student["id"], "number": number, "group": groups.get(score.row)}
            )
    return {card["id"]: card for card in cards}


def _questions(marks: Marks, rubrics: Mapping[str, Rubric]) -> Iterator[Card]:
    assignment = marks.assignment
    lessons = sorted({score.lesson for record in marks.records for score in record.scores})
    for lesson in lessons:
        for order, (name, most) in enumerate(assignment.points[lesson].items()):
            yield {
                "id": id_of(name),
                "kind": "question",
                "name": name,
                "title": words_from(assignment.questions.get(name, name)),
                "lesson": lesson,
                "order": [lessons.index(lesson), order],
                "most": most,
                "is_counted": lesson in marks.records[0].counted,
                "items": [item._asdict() for item in rubrics[name].items.values()],
                "counts_down": rubrics[name].counts_down,
            }


def _entry(entry: Entry) -> Card:
    """An entry for the page, with a number in one form, however a sheet had it."""
    value = plain_cell(entry.value or "") if entry.column in NUMBERS else entry.value
    return {"value": value, "ticks": entry.ticks, "by": author_of(entry)}


def _with_cells(kind: str, row: Row, typed: Typed, most: float) -> Card:
    """What every card has that can be marked."""
    cells = {column: list(map(_entry, entries)) for column, entries in typed.entries.items()}
    return {
        "id": id_of(row),
        "kind": kind,
        "row": row,
        "most": most,
        "seen": typed.last,
        "cells": cells,
    }


def _of_a_score(kind: str, score: Score, is_counted: bool = True) -> Card:
    is_waiting = score.points is None and score.max_points and not score.is_disputed
    needs = {
        "written": is_waiting and score.is_written,
        "unchecked": is_waiting and score.is_unchecked,
        "conflict": score.typed.is_disputed,
        "changed": score.for_other_work or score.is_outgrown,
    }
    return _with_cells(kind, score.row, score.typed, score.max_points) | {
        "points": score.points,
        "version": score.version,
        "hand_in": score.hand_in,
        "needs": [need for need in needs if needs[need] and is_counted],
        "for_other_work": score.for_other_work,
        "is_outgrown": score.is_outgrown,
    }


def _answer(score: Score, is_counted: bool) -> Card:
    return _of_a_score("answer", score, is_counted) | {
        "question": id_of(score.exercise),
        "checked": score.checked,
        "is_blank": not score.answer,
    }


def _group(mistake: SameMistake) -> Card:
    example, typed = mistake.example, mistake.typed
    is_outgrown = typed.is_out_of_another(example.max_points)
    return _with_cells("group", mistake.row, typed, example.max_points) | {
        "question": id_of(example.exercise),
        "title": mistake.title,
        "answers": [id_of(s.row) for s in sorted(mistake.scores, key=lambda s: len(s.answer))],
        "checked": example.checked,
        "points": None if typed.is_disputed else typed.number("points", example.checked),
        "version": "any",
        "needs": ["conflict"] * typed.is_disputed + ["changed"] * is_outgrown,
        "for_other_work": [],
        "is_outgrown": is_outgrown,
    }


def _student(marks: Marks, record: Record) -> Card:
    card = _of_a_score("student", record.total)
    return card | {
        "name": record.student.shown,
        "notes": record.notes,
        "answers": [id_of(score.row) for score in record.scores],
        "lateness": list(_lateness(marks, record)),
    }


def _lateness(marks: Marks, record: Record) -> Iterator[Card]:
    """A card for each lesson's days late. They are typed in any one row of that lesson."""
    delays = marks.lateness.delays.get(record.student, {})
    for lesson in record.counted:
        scores = [score for score in record.scores if score.lesson == lesson]
        typed_in = [score for score in scores if score.typed.text("days_late")]
        for score in typed_in or scores[: lesson in delays]:
            yield {
                "answer": id_of(score.row),
                "lesson": lesson,
                "file": score.file,
                "says": _in_words(delays.get(lesson, Delay())),
                "is_late": delays.get(lesson, Delay()).is_late,
                "is_open": not typed_in and lesson in marks.lateness.open[record.student],
            }


def _in_words(delay: Delay) -> str:
    if not delay.is_late:
        return Message("came_unknown" if delay.is_late is None else "came_on_time")
    if not delay.days:
        return Message("came_late" if delay.days is None else "came_excused")
    return Message("came_days_late", days=delay.days)


def shares_of(
    cards: Mapping[str, Card], questions: Collection[str], count: int, by: str
) -> list[dict[str, Card]]:
    """Divide the cards among `count` assistants, `by` "student" or by "question"."""
    bundles: dict[str, list[Card]] = {}
    for card in cards.values():
        if card["kind"] == "answer" and card["question"] in questions:
            bundles.setdefault(card[by], []).append(card)
    shares: list[list[Card]] = [[] for _ in range(count)]
    for bundle in sorted(bundles.values(), key=_weight, reverse=True):
        min(shares, key=_weight).extend(bundle)
    return [_with_their_cards(answers, cards, by) for answers in shares]


def still_to_mark(cards: Collection[Card]) -> int:
    return sum(bool(_for_an_assistant(card)) for card in cards)


def _for_an_assistant(card: Card) -> list[str]:
    return [need for need in card["needs"] if need not in ("late", "conflict")]


def _weight(answers: list[Card]) -> tuple[int, int]:
    return still_to_mark(answers), len(answers)


def _with_their_cards(answers: list[Card], cards: Mapping[str, Card], by: str) -> dict[str, Card]:
    """Add the cards that go with these answers. Only a whole question's marker gets its groups."""
    share = {}
    for answer in answers:
        share[answer["id"]] = answer | {"needs": _for_an_assistant(answer)}
        share[answer["question"]] = cards[answer["question"]]
        share[answer["student"]] = cards[answer["student"]] | _FOR_THE_TEACHER
        if group := answer["group"]:
            share[group] = (
                cards[group] | {"needs": []} | ({} if by == "question" else {"answers": []})
            )
    return share
