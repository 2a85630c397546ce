"""Copying and comparing, over all the built-in containers."""

import copy
import datetime
from collections import Counter, deque, namedtuple
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from snake_lessons.engine.exercise import Case, Exercise
from snake_lessons.engine.runner import judge_answer
from snake_lessons.engine.values import plain, same, written

atoms = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-2, 2),
    st.sampled_from([0.0, 1.0, 0.5, 1j, b"1", b"", "", "1", "True", range(0), range(2)]),
)
keys = atoms | st.tuples(atoms, atoms) | st.frozensets(atoms, max_size=3)
boards = st.lists(st.lists(st.sampled_from([0, 1, True, 1.0]), max_size=2), max_size=2)
values = st.deferred(
    lambda: st.one_of(
        keys,
        boards,
        st.sets(keys, max_size=3),
        st.binary(max_size=2).map(bytearray),
        *(st.lists(values, max_size=2).map(kind) for kind in (list, tuple, deque)),
        st.dictionaries(keys, values, max_size=2),
    )
)


def alike(one, other):
    """The rule, written the slow and obvious way."""
    if type(one) is not type(other) or one != other:
        return False
    if isinstance(one, dict):
        return all(any(alike(item, twin) for twin in other.items()) for item in one.items())
    if isinstance(one, set | frozenset):
        return all(any(alike(item, twin) for twin in other) for item in one)
    return not isinstance(one, list | tuple | deque) or all(map(alike, one, other))


def agrees(one, other):
    return same(plain(one), plain(other))


def variations(value):
    """Values that differ from it in one small way, or only in an order that does not count."""
    if isinstance(value, dict):
        yield dict(reversed(value.items()))
        for key in value:
            yield from (value | {key: other} for other in variations(value[key]))
            rest = {other: item for other, item in value.items() if other != key}
            yield from (rest | {other: value[key]} for other in (repr(key), (key,)))
    elif isinstance(value, list | tuple | deque | set | frozenset):
        items = list(value)
        yield from map(type(value), [items[::-1], items[1:], [*items, 7]])
        yield tuple(items) if isinstance(value, list) else items
        for other in variations(items[0]) if items else []:
            with suppress(TypeError):  # a set cannot hold a list
                yield type(value)([other, *items[1:]])
    else:
        yield from [0, 1, 0.0, 1.0, False, True, None, repr(value)]


@given(values)
def test_a_copy_is_alike_and_agrees_with_its_original(value):
    assert alike(plain(value), value)
    assert agrees(value, copy.deepcopy(value))


@given(values, values)
def test_two_values_agree_exactly_when_they_are_alike(one, other):
    for each in [other, *variations(one)]:
        assert agrees(one, each) == agrees(each, one) == alike(one, each), each


@given(values)
def test_any_value_can_be_an_argument_and_a_result(value):
    def echo(value):
        return value

    exercise = Exercise(echo, [Case("Any", value=value), Case("Nested", value=((1, 2), ("a",)))])
    assert judge_answer(exercise, {"echo": lambda given: given}).status == "passed"
    assert judge_answer(exercise, {"echo": lambda given: {"other"}}).status == "failed"


def test_a_copy_shares_nothing():
    row = [1, 2]
    copied = plain({"board": [row, row], "others": deque([row])})
    copied["board"][0].clear()
    copied["others"][0].clear()
    assert (row, copied["board"][1]) == ([1, 2], [1, 2])


class Box:
    def __init__(self, content):
        self.content = content

    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (Box(1), Box(1), True),
        (Box(1), Box(2), False),
        (Fraction(1, 2), Fraction(1, 3), False),
        (datetime.date(2000, 1, 1), datetime.date(2000, 1, 1), True),
        (iter([1]), iter([2]), False),
        (len, max, False),
        ({"a": 1}, Counter("a"), True),
        ((1, 2), namedtuple("Pair", "x y")(1, 2), True),
        ([float("nan")], [float("nan")], True),
        (list(range(5000)), list(range(5000)), True),
        (list(range(5000)), list(range(1, 5001)), False),
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_values_compare_by_what_they_hold_or_not_at_all(one, other, expected):
    assert agrees(one, other) == expected


def test_a_value_with_no_end_is_cut_short():
    circle, tree = [], [0]
    circle.append(circle)
    for _ in range(100):
        tree = [tree, tree]
    for value in (circle, tree, [[10**5000]]):
        assert not agrees(value, value)
        assert written(plain(value))
