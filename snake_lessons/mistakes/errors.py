"""Explains an error by the values that the failing line had in its hands."""

import ast
import builtins
import difflib
import inspect
import sys
from typing import Any

from snake_lessons.checking.canvas import RecordingCanvas
from snake_lessons.locale import Message, kind_of
from snake_lessons.mistakes.draft import Draft
from snake_lessons.mistakes.edits.variables import resizes
from snake_lessons.mistakes.evidence import Evidence
from snake_lessons.mistakes.nouns import is_a_function, noun_for, shown
from snake_lessons.mistakes.program import is_same, names_in, quoted

_UNKNOWN = object()
_SEQUENCES = (list, tuple, str)


class Crash:
    """The node at which an error was raised."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.program = draft, draft.program
        self.error, self.node = draft.watch.error, draft.watch.culprit
        self.text = str(self.error)

    def value(self, node: ast.AST) -> Any:
        """A variable that was never read here, as in `total += 1`, is unknown."""
        return (self.draft.watch.values(node) or [_UNKNOWN])[-1]

    @property
    def operands(self) -> list[Any]:
        """The expressions that the failing step was working on."""
        node = self.node
        if isinstance(node, ast.Tuple | ast.List):  # it was being unpacked into
            parent = self.program.parents[node]
            return [parent.value] if isinstance(parent, ast.Assign) else []
        if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp):
            return [node.generators[0].iter]
        parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
        return [each for each in parts if self.value(each) is not _UNKNOWN]

    def say(self, kind: str, about: Any = None, /, **values: Any) -> Message:
        if about is not None:
            value = self.value(about)
            values = {
                "code": quoted(about),
                "noun": noun_for(value),
                "value": shown(value),
            } | values
        return self.program.point_at(self.node, kind, **values)

    def assignments(self, node: ast.expr) -> list[Any]:
        """Those that ran and set this name, the latest last."""
        lines = (line for line in self.draft.watch.path if isinstance(line, ast.Assign))
        function = self.program.function_of(node)
        return [
            line
            for line in lines
            if any(is_same(target, node) for target in line.targets)
            if isinstance(node, ast.Attribute) or self.program.function_of(line) is function
        ]


def _crash(evidence: Evidence, *kinds: type) -> Crash | None:
    fault, watch = evidence.failure.fault, evidence.draft.watch
    is_the_same = fault and fault.error == type(watch.error).__name__
    return (
        Crash(evidence.draft)
        if is_the_same and isinstance(watch.error, kinds) and watch.culprit
        else None
    )


def _nearest(name: str, known: Any) -> str | None:
    by_lower = {each.lower(): each for each in known if each != name and isinstance(each, str)}
    near = difflib.get_close_matches(name.lower(), by_lower, 1, 0.8)
    return by_lower[near[0]] if near else None


def name_error(evidence: Evidence) -> Message | None:
    crash = _crash(evidence, NameError)
    target = getattr(crash.node, "target", crash.node) if crash else None
    if not crash or not isinstance(target, ast.Name):
        return None
    name, program, draft = target.id, crash.program, crash.draft
    function, owner = program.function_of(target), program.nearest(target, ast.ClassDef)
    if owner and name in _members_of(owner):
        return crash.say("forgot_self", code=name)
    lines = [n for n in ast.walk(function) if isinstance(n, ast.Assign | ast.For)]
    setters = [
        n for n in lines if name in names_in(getattr(n, "target", None) or n.targets[0], ast.Store)
    ]  # type: ignore[union-attr]
    setters = [
        each
        for each in setters
        if name
        not in names_in(
            getattr(each, "value", each.target if isinstance(each, ast.For) else each), ast.Load
        )
    ]
    is_local = isinstance(crash.error, UnboundLocalError)
    if is_local and name in evidence.namespace and not setters:
        return crash.say("changes_a_global", name=name)
    if is_local and setters:
        setter = min(setters, key=lambda each: each.lineno)
        if isinstance(setter, ast.For) and draft.has_run(setter):
            return crash.say("set_by_an_empty_loop", name=name, setter=setter.lineno)
        return crash.say("not_set_yet", name=name, setter=setter.lineno)
    if name in sys.stdlib_module_names and isinstance(program.parents[target], ast.Attribute):
        return crash.say("not_imported", name=name)
    if name in draft.known_values or name in _texts_in(evidence):
        return crash.say("missing_quotes", name=name)
    is_called = getattr(program.parents[target], "func", None) is target
    names = vars(builtins) | evidence.namespace
    known = [each for each in names if callable(names[each]) is is_called and each[0] != "_"]
    if near := _nearest(name, program.variables(target)) or _nearest(name, known):
        return crash.say("misspelt_variable", name=name, near=near)
    return crash.say("no_first_value" if is_local else "never_made", name=name)


def _members_of(owner: ast.ClassDef) -> list[str]:
    stored = [n for n in ast.walk(owner) if isinstance(n, ast.Attribute)]
    methods = [each.name for each in owner.body if isinstance(each, ast.FunctionDef)]
    return methods + [each.attr for each in stored if getattr(each.value, "id", "") == "self"]


def _texts_in(evidence: Evidence) -> list[str]:
    values = (value for case in evidence.cases for value in case.arguments.values())
    return [value for value in values if isinstance(value, str)]


def name_reused(evidence: Evidence) -> Message | None:
    """The check itself notices a variable that has taken a function's name."""
    fault = evidence.failure.fault
    is_named = fault and (fault.kind == "hidden_function" or fault.kind.startswith("replaced_"))
    return fault.advice if fault and is_named and isinstance(fault.advice, Message) else None


def telling_error(evidence: Evidence) -> Message | None:
    """Some errors have just one cause."""
    causes = ("asks_for_input", "exit", "endless_recursion", "init_returns", "tuple_changed")
    return Message(evidence.fault_kind) if evidence.fault_kind in causes else None


def refused_by_the_kit(evidence: Evidence) -> Message | None:
    """Such as a colour that no canvas knows. The kit's own errors are in a beginner's words."""
    crash = _crash(evidence, ValueError, AttributeError)
    if crash and crash.error and crash.error.args and kind_of(crash.error.args[0]):
        return crash.say("refused_by_the_kit", reason=crash.error.args[0])
    return None


def never_stored(evidence: Evidence) -> Message | None:
    """The check's own lines ask an object for something that it lacks."""
    fault = evidence.failure.fault
    if fault and fault.kind == "no_such_attribute" and not fault.lines:
        owner, name = fault.summary.split("'")[1::2][:2]
        if owner == evidence.exercise.name:
            return Message("object_lacks", name=name)
    return None


def none_error(evidence: Evidence) -> Message | None:
    crash = _crash(evidence, TypeError, AttributeError)
    if not crash or "NoneType" not in crash.text:
        return None
    for operand in crash.operands:
        if crash.value(operand) is None:
            origin = next((line.value for line in crash.assignments(operand)[-1:]), operand)
            if not isinstance(origin, ast.Call):
                return crash.say("none_here", operand)
            kind = "none_from_this_call" if origin is operand else "none_from_a_call"
            return crash.say(kind, operand, call=quoted(origin), setter=origin.lineno)
    return None


def type_error(evidence: Evidence) -> Message | None:
    crash = _crash(evidence, TypeError, AttributeError, ValueError)
    if not crash or "NoneType" in crash.text:
        return None
    called = getattr(crash.node, "func", None)
    for operand in crash.operands:
        value = crash.value(operand)
        if operand is not called and is_a_function(value) and type(value).__name__ in crash.text:
            if not isinstance(crash.node, ast.Subscript):
                return crash.say("is_a_function", operand)
    match crash.node:
        case ast.Attribute(owner, name):
            return _no_attribute(crash, owner, name)
        case ast.Subscript(owner, index) if isinstance(crash.error, TypeError):
            return _not_indexable(crash, owner, index)
        case ast.Call():
            return _refused_call(crash)
        case ast.Tuple(names) | ast.List(names):
            for operand in crash.operands:
                if isinstance(value := crash.value(operand), _SEQUENCES):
                    return crash.say(
                        "unpacks_other_count", operand, names=len(names), count=len(value)
                    )
                return crash.say("cannot_be_unpacked", operand)
            loop = crash.program.parents[crash.node]
            if isinstance(loop, ast.For | ast.comprehension):
                return crash.say(
                    "items_cannot_be_unpacked", code=quoted(loop.iter), names=len(names)
                )
    if "not iterable" in crash.text and crash.operands:
        kind = "adds_no_list" if isinstance(crash.node, ast.AugAssign) else "has_no_items"
        return crash.say(kind, crash.operands[-1])
    return _mixed_types(crash) if isinstance(crash.error, TypeError) else None


def _no_attribute(crash: Crash, owner: ast.expr, name: str) -> Message | None:
    value = crash.value(owner)
    if near := _nearest(
        name, [each for each in dir(value) if each[0] != "_" and hasattr(value, each)]
    ):
        return crash.say("misspelt_attribute", owner, name=name, near=near)
    if isinstance(value, RecordingCanvas):
        return None  # a real canvas may well have it
    is_self = isinstance(owner, ast.Name) and owner.id == "self"
    return crash.say("never_stored" if is_self else "has_no_such_part", owner, name=name)


def _not_indexable(crash: Crash, owner: ast.expr, index: ast.expr) -> Message | None:
    value = crash.value(owner)
    if is_a_function(value):
        return crash.say("is_a_function", owner)
    if not hasattr(value, "__getitem__"):
        return crash.say("cannot_be_indexed", owner)
    if "item assignment" in crash.text or "item deletion" in crash.text:
        return crash.say("cannot_be_changed", owner)
    if isinstance(index, ast.Slice):
        parts = [each for each in (index.lower, index.upper) if each]
        index = next((each for each in parts if type(crash.value(each)) is not int), index)
    if crash.value(index) is _UNKNOWN:
        return None
    return crash.say("not_a_key" if isinstance(value, dict) else "not_an_index", index)


def _refused_call(crash: Crash) -> Message | None:
    call = crash.node
    function, name = crash.value(call.func), quoted(call.func)
    if not callable(function):
        is_a_number = isinstance(function, int | float)
        return crash.say("number_called" if is_a_number else "value_called", call.func)
    if isinstance(crash.error, ValueError) and "unpack" not in crash.text:
        return None
    if "argument" in crash.text and any(w in crash.text for w in ("takes", "missing", "expected")):
        owner = call.func.value if isinstance(call.func, ast.Attribute) else None
        if owner and isinstance(crash.value(owner), type):
            return crash.say("called_on_the_class", owner)
        return _wrong_count(crash, function, name)
    named = [each for each in call.args if f"'{type(crash.value(each)).__name__}'" in crash.text]
    for suspect in named[:1] if len(named) == 1 or len(call.args) == 1 else []:
        kind = "has_no_items" if "not iterable" in crash.text else "wrong_argument_type"
        return crash.say(kind, suspect, name=name)
    if call.args and name in crash.draft.exercise.catalogue:
        wanted = ", ".join(inspect.signature(function).parameters)
        given = ", ".join(noun_for(crash.value(each)) for each in call.args)
        return crash.say("wrong_arguments", name=name, wanted=wanted, given=given)
    return None


def _wrong_count(crash: Crash, function: Any, name: str) -> Message | None:
    given = len(crash.node.args)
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
    match crash.node:
        case ast.BinOp(left, _, right) | ast.Compare(left, _, [right, *_]):
            for earlier, later in zip(crash.operands, crash.operands[1:], strict=False):
                if type(crash.value(earlier)) is not type(crash.value(later)):
                    left, right = earlier, later
                    break
            other = {"other": quoted(right), "other_noun": noun_for(crash.value(right))}
            return crash.say("mixed_types", left, **other)
        case ast.AugAssign(target, _, amount):
            held = [each for each in crash.program.nodes if is_same(each, target)]
            starts = [line.value for line in crash.assignments(target)]
            for value in map(crash.value, [*starts[-1:], *held]):
                if value is not _UNKNOWN:
                    other = {"other": quoted(amount), "other_noun": noun_for(crash.value(amount))}
                    return crash.say(
                        "mixed_types", code=quoted(target), noun=noun_for(value), **other
                    )
    return None


def empty_argument(evidence: Evidence) -> Message | None:
    crash = _crash(evidence, IndexError, ValueError, ZeroDivisionError)
    told = lookup_error(evidence) if crash else None
    is_given = crash and told and told.values["code"] in crash.program.parameters(crash.node)
    is_empty_there = any(each in ([], (), "") for each in evidence.case.arguments.values())
    return told if is_given and is_empty_there and told and told.kind == "nothing_in_it" else None


def lookup_error(evidence: Evidence) -> Message | None:
    crash = _crash(evidence, LookupError, ValueError, ZeroDivisionError)
    match crash.node if crash else None:
        case ast.Subscript(owner, index, use) if crash and isinstance(crash.error, LookupError):
            return _no_such_item(crash, owner, index, isinstance(use, ast.Store))
        case ast.Call(ast.Attribute(owner, "pop"), [index]) if crash:
            return _no_such_item(crash, owner, index, is_stored=False)
        case ast.Call(ast.Attribute(owner, "remove" | "index"), [item]) if crash:
            return crash.say("not_in_the_list", owner, item=shown(crash.value(item)))
        case ast.Call(ast.Attribute(owner, "pop" | "popleft"), []) | ast.Call(_, [owner]) if crash:
            if isinstance(value := crash.value(owner), _SEQUENCES) and not value:
                return crash.say("nothing_in_it", owner)
        case ast.BinOp(right=divisor) if crash and isinstance(crash.error, ZeroDivisionError):
            return crash.say("divides_by_zero", divisor)
    return None


def _no_such_item(
    crash: Crash, owner: ast.expr, index: ast.expr, is_stored: bool
) -> Message | None:
    items, key = crash.value(owner), crash.value(index)
    if isinstance(items, dict):
        near = _nearest(key, items) if isinstance(key, str) else None
        kind = "misspelt_key" if near else "missing_key"
        return crash.say(kind, owner, key=shown(key), near=shown(near))
    if not isinstance(items, _SEQUENCES) or not isinstance(key, int):
        return None
    if is_stored and not items:
        return crash.say("stored_in_an_empty_list", owner)
    if not items:
        return crash.say("nothing_in_it", owner)
    kind = "index_too_far"
    for loop in crash.program.around(crash.node):
        if isinstance(loop, ast.For | ast.While) and resizes(loop, owner):
            kind = "index_in_a_shrunk_list"
        if isinstance(loop, ast.For) and is_same(loop.iter, owner) and is_same(loop.target, index):
            kind = "item_as_an_index"
            break
    facts = {"index": quoted(index), "number": key, "count": len(items), "last": len(items) - 1}
    return crash.say(kind, owner, **facts)
