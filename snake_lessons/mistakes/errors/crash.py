"""The node at which an error was raised, with the values around it."""

import ast
import difflib
from collections.abc import Iterable
from typing import Any

from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.experiments.draft import Draft
from snake_lessons.mistakes.experiments.syntax import (
    is_same,
    quoted,
)
from snake_lessons.mistakes.nouns import (
    noun_for,
    shown,
)

UNKNOWN = object()  # the value of what was never read, such as `total` in `total += 1`
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)


class Crash:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.program = draft, draft.program
        self.error, self.node = draft.watch.error, draft.watch.culprit
        self.text = str(self.error)

    @classmethod
    def of(cls, evidence: Evidence, *kinds: type) -> "Crash | None":
        """None unless the watched run met the check's own error, and it is of such a kind."""
        fault, watch = evidence.failure.fault, evidence.draft.watch
        is_the_same = fault and fault.error == type(watch.error).__name__
        if is_the_same and isinstance(watch.error, kinds) and watch.culprit:
            return cls(evidence.draft)
        return None

    def value(self, node: ast.AST) -> Any:
        return (self.draft.watch.values(node) or [UNKNOWN])[-1]

    @property
    def operands(self) -> list[Any]:
        """The expressions that the failing step was working on."""
        node = self.node
        if isinstance(node, ast.Tuple | ast.List):  # it was being unpacked into
            parent = self.program.parents[node]
            return [parent.value] if isinstance(parent, ast.Assign) else []
        if isinstance(node, _COMPREHENSIONS):
            sources = {each.iter: self.value(each.iter) for each in node.generators}
            read = [each for each in sources if sources[each] is not UNKNOWN]
            return [each for each in read if not isinstance(sources[each], Iterable)]
        parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        return [each for each in parts if self.value(each) is not UNKNOWN]

    def say(self, kind: str, about: Any = None, /, **values: Any) -> Message:
        """A sentence about the failing line, or about one expression on it."""
        if about is not None:
            value = self.value(about)
            values |= {"code": quoted(about), "noun": noun_for(value), "value": shown(value)}
        return self.program.point_at(self.node, kind, **values)

    def origin_of(self, node: ast.expr) -> Any:
        """The expression that a name was last set to, or else the node itself."""
        function = self.program.function_of(node)
        for line in reversed(self.draft.watch.path):
            is_near = isinstance(node, ast.Attribute) or self.program.function_of(line) is function
            sets_it = isinstance(line, ast.Assign) and is_same(line.targets[0], node)
            if is_near and sets_it and line is not self.program.statement_of[node]:
                return line.value
        return node


def nearest(name: str, known: Iterable[Any]) -> str | None:
    """The one that was probably meant."""
    by_lower = {each.lower(): each for each in known if each != name and isinstance(each, str)}
    near = difflib.get_close_matches(name.lower(), by_lower, 1, 0.8)
    return by_lower[near[0]] if near else None
