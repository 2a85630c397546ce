"""An index, a key or an item that is not there."""

import ast
from collections import deque
from collections.abc import Sized

from snake_lessons.locale import Message
from snake_lessons.mistakes.edits.variables import SHRINKING, uses_a_method
from snake_lessons.mistakes.errors.crash import Crash, nearest
from snake_lessons.mistakes.evidence import Evidence, has_an_empty_argument
from snake_lessons.mistakes.experiments.syntax import (
    LOOPS,
    is_same,
    quoted,
)
from snake_lessons.mistakes.nouns import (
    is_a_sequence,
    shown,
)


def empty_argument(evidence: Evidence) -> Message | None:
    """The case is about an empty list, and the answer takes an item from it."""
    told = lookup_error(evidence) if has_an_empty_argument(evidence.case) else None
    if told and told.kind == "nothing_in_it":
        parameters = evidence.program.parameters(evidence.draft.watch.culprit)
        return told if told.values["code"] in parameters else None
    return None


def telling_lookup(evidence: Evidence) -> Message | None:
    """Where the error's values show its cause, and not only its effect."""
    told = lookup_error(evidence)
    causes = (
        "item_as_an_index",
        "index_in_a_shrunk_list",
        "stored_in_an_empty_list",
        "misspelt_key",
    )
    return told if told and told.kind in causes else None


def lookup_error(evidence: Evidence) -> Message | None:
    if not (crash := Crash.of(evidence, LookupError, ValueError, ZeroDivisionError)):
        return None
    match crash.node:
        case ast.Subscript(owner, index) | ast.Call(ast.Attribute(owner, "pop"), [index]):
            return _no_such_item(crash, owner, index)
        case ast.Call(ast.Attribute(owner, "remove" | "index"), [item]):
            return crash.say("not_in_the_list", owner, item=shown(crash.value(item)))
        case ast.Call(ast.Attribute(owner, "pop" | "popleft"), []) | ast.Call(_, [owner, *_]):
            if isinstance(value := crash.value(owner), Sized) and len(value) == 0:
                return crash.say("nothing_in_it", owner)
        case ast.BinOp(right=divisor) if isinstance(crash.error, ZeroDivisionError):
            return crash.say("divides_by_zero", divisor)
    return None


def _was_there(crash: Crash, index: int) -> bool:
    """Did a list that was passed in reach that far, and is this no longer the first round?"""
    given = filter(is_a_sequence, crash.draft.case.arguments.values())
    line = crash.program.statement_of[crash.node]
    return crash.draft.watch.path.count(line) > 1 and any(len(each) > index for each in given)


def _no_such_item(crash: Crash, owner: ast.expr, index: ast.expr) -> Message | None:
    items, key = crash.value(owner), crash.value(index)
    if isinstance(items, dict):
        near = nearest(key, items) if isinstance(key, str) else None
        kind = "misspelt_key" if near else "missing_key"
        return crash.say(kind, owner, key=shown(key), near=shown(near))
    if not isinstance(items, list | tuple | str | deque) or not isinstance(key, int):
        return None
    if not items:
        is_stored = isinstance(getattr(crash.node, "ctx", None), ast.Store)
        return crash.say("stored_in_an_empty_list" if is_stored else "nothing_in_it", owner)
    facts = {"index": quoted(index), "number": key, "count": len(items), "last": len(items) - 1}
    loops = [each for each in crash.program.around(crash.node) if isinstance(each, LOOPS)]
    if any(isinstance(n, ast.For) and is_same([n.target, n.iter], [index, owner]) for n in loops):
        kind = "item_as_an_index"
    elif any(uses_a_method(loop, owner, SHRINKING) for loop in loops) and _was_there(crash, key):
        kind = "index_in_a_shrunk_list"
    elif (origin := crash.origin_of(index)) is not index and crash.value(origin) == key:
        facts["setter"] = origin.lineno
        kind = "index_from_another_line"
    else:
        kind = "index_too_far"
    return crash.say(kind, owner, **facts)
