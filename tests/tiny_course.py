"""A course that has nothing to do with Snake."""

from pathlib import Path

from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.exercise import Case, Exercise


def letters(word):
    return set(word)


def shared(one, other):
    return letters(one) & letters(other)


def _load(lesson):
    yield Exercise(letters, [Case("A word", word="noon")], hints=["Use a set."])
    yield Exercise(shared, [Case("Two words", one="noon", other="one")])


WORDS = Catalogue(
    lessons={"words": ["letters", "shared"]},
    load=_load,
    questions={"words": {"why_sets": "Why a set?"}},
    notebooks=Path(),
    address="tests.tiny_course:WORDS",
)
