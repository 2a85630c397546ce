"""Turns the marks into "cards" for the desk's page: a dict for each question, answer and student.

A "group" has a card too: it is the answers that share one mistake. A card's `needs` are the reasons
why a person must look at it, and its `cells` hold what people have typed, as in a sheet's row. An
assistant's page holds a "share" of the cards.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from snake_lessons.locale import Message, Phrase
from snake_lessons.teacher.grade import digest
from snake_lessons.teacher.grade.protocol import words_from
from snake_lessons.teacher.grade.record import NUMBERS, Entry, Row, RowEntries, Rubric
from snake_lessons.teacher.grade.results import Score, StudentResult
from snake_lessons.teacher.grade.results.late import Delay
from snake_lessons.teacher.grade.results.summary import author_of
from snake_lessons.teacher.grade.results.totals import Marks, SameMistake
from snake_lessons.teacher.sheets import normalised_cell

Card = dict[str, Any]
# What replaces the parts of a student's card that an assistant may not see.
_BLANKED: Card = {"notes": [], "lateness": [], "cells": {}, "needs": [], "points": None}


def id_of(what: Row | str) -> str:
    """Make a card's id from its row, or a question's name. A digest keeps names out of the URL."""
    return digest(what)


def cards_of(marks: Marks, rubrics: Mapping[str, Rubric]) -> dict[str, Card]:
    """Make every card, by id."""
    groups = {score.row: id_of(each.row) for each in marks.mistakes for score in each.scores}
    cards = [*_questions(marks, rubrics), *map(_group, marks.mistakes)]
    # Students are numbered in the order of their digests, so that marking can be anonymous.
    for number, record in enumerate(sorted(marks.records, key=lambda r: id_of(r.total.row)), 1):
        student = _student(marks, record)
        late = {each["answer"] for each in student["lateness"] if each["is_open"]}
        cards.append(student)
        for score in record.scores:
            card = _answer(score, score.lesson in record.counted)
            if card["id"] in late:
                card["needs"].append("late")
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
                "items": [
                    item._asdict() | {"text": Phrase(item.text)}
                    for item in rubrics[name].items.values()
                ],
                "counts_down": rubrics[name].counts_down,
            }


def _entry(entry: Entry) -> Card:
    """An entry for the page, with a number in one form, however a sheet had it."""
    value = normalised_cell(entry.value or "") if entry.column in NUMBERS else entry.value
    return {"value": value, "ticks": entry.ticks, "by": author_of(entry)}


def _markable_card(kind: str, row: Row, typed: RowEntries, most: float) -> Card:
    """Make the part that an answer's, a group's and a student's card have in common."""
    cells = {column: list(map(_entry, entries)) for column, entries in typed.entries.items()}
    return {
        "id": id_of(row),
        "kind": kind,
        "row": row,
        "most": most,
        "seen": typed.last,
        "cells": cells,
    }


def _score_card(kind: str, score: Score, is_counted: bool = True) -> Card:
    is_waiting = score.points is None and score.max_points and not score.is_disputed
    needs = {
        "written": is_waiting and score.is_written,
        "unchecked": is_waiting and score.is_unchecked,
        "conflict": score.typed.is_disputed,
        "changed": score.for_other_work or score.is_outgrown,
    }
    return _markable_card(kind, score.row, score.typed, score.max_points) | {
        "points": score.points,
        "version": score.version,
        "hand_in": score.hand_in,
        "needs": [need for need in needs if needs[need] and is_counted],
        "for_other_work": score.for_other_work,
        "is_outgrown": score.is_outgrown,
    }


def _answer(score: Score, is_counted: bool) -> Card:
    return _score_card("answer", score, is_counted) | {
        "question": id_of(score.exercise),
        "checked": score.checked,
        "is_blank": not score.answer,
    }


def _group(mistake: SameMistake) -> Card:
    example, typed = mistake.example, mistake.typed
    is_outgrown = typed.is_out_of_another(example.max_points)  # the maximum has changed since
    needs = {"conflict": typed.is_disputed, "changed": is_outgrown}
    return _markable_card("group", mistake.row, typed, example.max_points) | {
        "question": id_of(example.exercise),
        "title": mistake.title,
        "answers": [id_of(s.row) for s in sorted(mistake.scores, key=lambda s: len(s.answer))],
        "checked": example.checked,
        "points": None if typed.is_disputed else typed.number("points", example.checked),
        "version": "any",
        "needs": [need for need in needs if needs[need]],
        "for_other_work": [],
        "is_outgrown": is_outgrown,
    }


def _student(marks: Marks, record: StudentResult) -> Card:
    card = _score_card("student", record.total)
    return card | {
        "name": record.student.shown,
        "notes": record.notes,
        "answers": [id_of(score.row) for score in record.scores],
        "lateness": list(_lateness(marks, record)),
    }


def _lateness(marks: Marks, record: StudentResult) -> Iterator[Card]:
    """Yield each lesson's lateness, on the answers where days were typed, or else on its first."""
    delays = marks.lateness.delays.get(record.student, {})
    for lesson in record.counted:
        scores = [score for score in record.scores if score.lesson == lesson]
        typed_in = [score for score in scores if score.typed.text("days_late")]
        if not typed_in and lesson not in delays:
            continue
        delay = delays.get(lesson, Delay())
        for score in typed_in or scores[:1]:
            yield {
                "answer": id_of(score.row),
                "lesson": lesson,
                "file": score.file,
                "says": _in_words(delay),
                "is_late": delay.is_late,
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
    # The largest bundle goes first, each to the assistant who has the least so far.
    for bundle in sorted(bundles.values(), key=_workload, reverse=True):
        min(shares, key=_workload).extend(bundle)
    return [_with_their_cards(answers, cards, by) for answers in shares]


def still_to_mark(cards: Collection[Card]) -> int:
    return sum(bool(_needs_for_an_assistant(card)) for card in cards)


def _needs_for_an_assistant(card: Card) -> list[str]:
    """List a card's needs, without those that only the teacher may settle."""
    return [need for need in card["needs"] if need not in ("late", "conflict")]


def _workload(answers: list[Card]) -> tuple[int, int]:
    return still_to_mark(answers), len(answers)


def _with_their_cards(answers: list[Card], cards: Mapping[str, Card], by: str) -> dict[str, Card]:
    """Return these answers' cards, with those of their questions, students and groups."""
    share = {}
    for answer in answers:
        share[answer["id"]] = answer | {"needs": _needs_for_an_assistant(answer)}
        share[answer["question"]] = cards[answer["question"]]
        share[answer["student"]] = cards[answer["student"]] | _BLANKED
        if group := answer["group"]:
            share[group] = cards[group] | {"needs": []}
            if by != "question":  # only someone who has the whole question may mark a group at once
                share[group]["answers"] = []
    return share
