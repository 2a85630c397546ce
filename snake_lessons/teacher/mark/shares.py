"""Divides the marking among assistants."""

from collections.abc import Collection, Mapping

from snake_lessons.teacher.mark.cards import Card

_FOR_THE_TEACHER: Card = {"notes": [], "lateness": [], "cells": {}, "needs": [], "points": None}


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
