"""A value of the wrong type for what is done with it."""

import ast
import inspect
from collections.abc import Sized
from itertools import pairwise
from typing import Any

from snake_lessons.checking.canvas import RecordingCanvas
from snake_lessons.locale import Joined, Message
from snake_lessons.mistakes.errors.crash import UNKNOWN, Crash, nearest
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.experiments.syntax import (
    quoted,
)
from snake_lessons.mistakes.nouns import (
    is_a_function,
    noun_for,
)

_ABOUT_COUNTS = ("takes", "missing", "expected")  # in Python's own words


def none_error(evidence: Evidence) -> Message | None:
    crash = Crash.of(evidence, TypeError, AttributeError)
    if not crash or "NoneType" not in crash.text:
        return None
    for operand in [each for each in crash.operands if crash.value(each) is None]:
        origin = crash.origin_of(operand)
        if not isinstance(origin, ast.Call):
            return crash.say("none_here", operand)
        kind = "none_from_this_call" if origin is operand else "none_from_a_call"
        return crash.say(kind, operand, call=quoted(origin), setter=origin.lineno)
    return None


def type_error(evidence: Evidence) -> Message | None:
    crash = Crash.of(evidence, TypeError, AttributeError, ValueError)
    if not crash or "NoneType" in crash.text:
        return None
    for operand in crash.operands:
        value, is_called = crash.value(operand), operand is getattr(crash.node, "func", None)
        if is_a_function(value) and not is_called and type(value).__name__ in crash.text:
            return crash.say("is_a_function", operand)
    match crash.node:
        case ast.Attribute(owner, name):
            return _no_attribute(crash, owner, name)
        case ast.Subscript(owner, index) if isinstance(crash.error, TypeError):
            return _not_indexable(crash, owner, index)
        case ast.Call():
            return _refused_call(crash)
        case ast.Tuple(names) | ast.List(names):
            return _not_unpacked(crash, len(names))
    if "not iterable" in crash.text and crash.operands:
        kind = "adds_no_list" if isinstance(crash.node, ast.AugAssign) else "has_no_items"
        return crash.say(kind, crash.operands[-1])
    return _mixed_types(crash) if isinstance(crash.error, TypeError) else None


def _not_unpacked(crash: Crash, names: int) -> Message | None:
    match crash.program.parents[crash.node]:
        case ast.Assign(value=whole) if isinstance(crash.value(whole), Sized):
            count = len(crash.value(whole))
            return crash.say("unpacks_other_count", whole, names=names, count=count)
        case ast.Assign(value=whole):
            return crash.say("cannot_be_unpacked", whole)
        case ast.For(iter=items) | ast.comprehension(iter=items):
            return crash.say("items_cannot_be_unpacked", items, names=names)
    return None


def _no_attribute(crash: Crash, owner: ast.expr, name: str) -> Message | None:
    value = crash.value(owner)
    if near := nearest(
        name, [each for each in dir(value) if each[0] != "_" and hasattr(value, each)]
    ):
        return crash.say("misspelt_attribute", owner, name=name, near=near)
    if isinstance(value, RecordingCanvas):
        return None  # a real canvas may well have it
    is_self = isinstance(owner, ast.Name) and owner.id == "self"
    return crash.say("never_stored" if is_self else "has_no_such_part", owner, name=name)


def _not_indexable(crash: Crash, owner: ast.expr, index: ast.expr) -> Message | None:
    value = crash.value(owner)
    if not hasattr(value, "__getitem__"):
        return crash.say("cannot_be_indexed", owner)
    if "item assignment" in crash.text or "item deletion" in crash.text:
        return crash.say("cannot_be_changed", owner)
    if isinstance(index, ast.Slice):
        parts = [each for each in (index.lower, index.upper) if each]
        index = next((each for each in parts if type(crash.value(each)) is not int), index)
    if crash.value(index) is UNKNOWN:
        return None
    return crash.say("not_a_key" if isinstance(value, dict) else "not_an_index", index)


def _refused_call(crash: Crash) -> Message | None:
    called, arguments = crash.node.func, crash.node.args
    function, name = crash.value(called), quoted(called)
    if not callable(function):
        stands_alone = isinstance(crash.program.parents[crash.node], ast.Expr)
        if stands_alone and isinstance(called, ast.Attribute) and len(arguments) == 1:
            return crash.say("called_to_set", called)
        is_a_number = isinstance(function, int | float)
        return crash.say("number_called" if is_a_number else "value_called", called)
    if isinstance(crash.error, ValueError) and "unpack" not in crash.text:
        return None
    if "argument" in crash.text and any(word in crash.text for word in _ABOUT_COUNTS):
        if isinstance(called, ast.Attribute) and isinstance(crash.value(called.value), type):
            return crash.say("called_on_the_class", called.value)
        return _wrong_count(crash, function, name)
    if crash.draft.is_an_exercise(called) and len(arguments) > 1:
        wanted = ", ".join(inspect.signature(function).parameters)
        given = Joined(*(noun_for(crash.value(each)) for each in arguments), between=", ")
        return crash.say("wrong_arguments", name=name, wanted=wanted, given=given)
    named = [each for each in arguments if f"'{type(crash.value(each)).__name__}'" in crash.text]
    if len(named) == 1:
        kind = "has_no_items" if "not iterable" in crash.text else "wrong_argument_type"
        return crash.say(kind, named[0], name=name)
    return None


def _wrong_count(crash: Crash, function: Any, name: str) -> Message | None:
    given = len(crash.node.args)
    if given == 2 and name.endswith(".append"):
        return Message("append_takes_one")
    try:
        signature = inspect.signature(function)
        signature.bind(*range(given))
    except ValueError:  # a built-in function may have no signature
        return crash.say("wrong_count", name=name, given=given)
    except TypeError:
        wanted = ", ".join(signature.parameters)
        return crash.say("wrong_count_of", name=name, given=given, wanted=wanted)
    return None


def _mixed_types(crash: Crash) -> Message | None:
    sides = crash.operands
    if isinstance(crash.node, ast.AugAssign):
        sides = [crash.node.target, crash.node.value]
    elif not isinstance(crash.node, ast.BinOp | ast.Compare):
        return None
    for left, right in pairwise(sides):
        one = crash.value(left if left in crash.operands else crash.origin_of(left))
        other = crash.value(right)
        if one is not UNKNOWN and (type(one) is not type(other) or len(sides) == 2):
            nouns = {"noun": noun_for(one), "other_noun": noun_for(other)}
            return crash.say("mixed_types", code=quoted(left), other=quoted(right), **nouns)
    return None
