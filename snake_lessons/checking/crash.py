"""The piece of a student's code at which an error was raised, and the values around it."""

import ast
from collections.abc import Iterator
from itertools import islice
from types import TracebackType
from typing import Any

from snake_lessons.checking.nouns import noun_for, shown
from snake_lessons.checking.source import syntax_tree
from snake_lessons.locale import Message

UNKNOWN = object()  # the value of what cannot be worked out again
_HARMLESS_CALLS = ("len", "range")
_NOT_REPEATABLE = (ast.comprehension, ast.NamedExpr, ast.Lambda, ast.Await, ast.Yield)


class Crash:
    """`place` is the traceback's last step in the student's code. With no source, no `node`."""

    def __init__(self, error: BaseException, place: TracebackType) -> None:
        self.error, self.frame = error, place.tb_frame
        self.tree = syntax_tree(self.frame.f_code.co_filename)
        position = next(islice(self.frame.f_code.co_positions(), place.tb_lasti // 2, None), None)
        there = [node for node in ast.walk(self.tree) if _span(node) == position]
        self.node: Any = there[-1] if there else None
        self.is_in_a_callee = place.tb_next is not None

    def around(self) -> Iterator[Any]:
        """The node's parent, and so on outwards."""
        parents = {part: n for n in ast.walk(self.tree) for part in ast.iter_child_nodes(n)}
        node = self.node
        while node := parents.get(node):
            yield node

    def value(self, node: Any) -> Any:
        """Works an expression out again, if that can change nothing."""
        # From Python 3.12, a comprehension's variables are gone by the time that it has failed.
        loops = [loop for each in self.around() for loop in getattr(each, "generators", [])]
        gone = {each.id for loop in loops for each in ast.walk(loop.target) if hasattr(each, "id")}
        for part in ast.walk(node):
            is_a_call = isinstance(part, ast.Call) and ast.unparse(part.func) not in _HARMLESS_CALLS
            if is_a_call or isinstance(part, _NOT_REPEATABLE) or getattr(part, "id", "") in gone:
                return UNKNOWN
        try:
            return eval(ast.unparse(node), self.frame.f_globals, dict(self.frame.f_locals))
        except Exception:
            return UNKNOWN

    def say(self, kind: str, about: Any, /, **values: Any) -> Message:
        """A sentence about one expression on the failing line."""
        value = self.value(about)
        facts = {"code": ast.unparse(about).replace("'", '"'), "noun": noun_for(value)}
        return Message(kind, **facts, value=shown(value), **values)


def _span(node: Any) -> tuple[int, ...] | None:
    if not isinstance(node, ast.expr | ast.stmt):
        return None
    return node.lineno, node.end_lineno or 0, node.col_offset, node.end_col_offset or 0
