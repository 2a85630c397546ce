"""Explains an error by the values on its line, in a check or in any other code of a student's.

`Crash` finds the node of the syntax tree at which the error was raised, and evaluates the
expressions there again. Each `_about_...` function returns a sentence from english.toml if those
values prove it, and otherwise None.
"""

import ast
import builtins
import difflib
import inspect
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from types import TracebackType
from typing import Any

from snake_lessons.engine.name_clashes import replacement_behind
from snake_lessons.engine.source import names_set_by, signature_of, syntax_tree
from snake_lessons.engine.values import is_a_function, noun_for, plain, shown, written
from snake_lessons.locale import Message, kind_of

LIKENESS = 0.8  # how alike, from 0 to 1, a name and a misspelling of it must be
LONGEST_ASSERTED = 150  # characters of a value
UNKNOWN = object()  # stands for the value of an expression that cannot safely be evaluated again
_HARMLESS_CALLS = ("len", "range")
_NOT_REPEATABLE = (ast.comprehension, ast.NamedExpr, ast.Lambda, ast.Await, ast.Yield)
_SEQUENCES = (list, tuple, str, deque, range)
_USUAL_MODULES = ("random", "math", "time", "copy", "collections", "itertools")
_WORDS_OF_C = {"true": "True", "false": "False", "null": "None", "NULL": "None", "printf": "print"}


class Crash:
    """The piece of a student's code at which an error was raised, and the values around it.

    `place` is the traceback's last step in their code. `node` is None if its source is unknown.
    """

    def __init__(self, error: BaseException, place: TracebackType) -> None:
        self.error, self.frame = error, place.tb_frame
        self.tree = syntax_tree(self.frame.f_code.co_filename)
        instruction = place.tb_lasti // 2  # each takes two bytes
        span = next(islice(self.frame.f_code.co_positions(), instruction, None), None)
        nodes = [node for node in ast.walk(self.tree) if _span(node) == span]
        self.node: Any = nodes[-1] if nodes else None
        self.is_in_a_callee = place.tb_next is not None  # raised inside a library that it called

    @property
    def parent(self) -> Any:
        return next(self.around())

    def around(self) -> Iterator[Any]:
        """The node's parent, and so on outwards."""
        parents = {part: n for n in ast.walk(self.tree) for part in ast.iter_child_nodes(n)}
        node = self.node
        while node := parents.get(node):
            yield node

    def value(self, node: Any) -> Any:
        """Evaluate an expression again, or return UNKNOWN if that could have side effects."""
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
        """Make a sentence about one expression. It may quote its code, its type and its value."""
        value = self.value(about)
        facts = {"code": ast.unparse(about).replace("'", '"'), "noun": noun_for(value)}
        return Message(kind, **facts, value=shown(value), **values)


def _span(node: Any) -> tuple[int, ...] | None:
    if not isinstance(node, ast.expr | ast.stmt):
        return None
    return node.lineno, node.end_lineno or 0, node.col_offset, node.end_col_offset or 0


def explanation(crash: Crash) -> Message | None:
    """The sentence that explains this crash, if its values allow one."""
    node, error = crash.node, crash.error
    if isinstance(node, ast.Raise) and node.exc:
        return Message("raised_on_purpose")
    if replaced := replacement_behind(crash):
        return replaced
    if node is None or (error.args and kind_of(error.args[0])):  # our errors explain themselves
        return None
    if isinstance(error, NameError) and not crash.is_in_a_callee:
        return _about_a_name(crash, getattr(node, "target", node))
    if isinstance(error, TypeError) and str(error).startswith("write() argument must be str"):
        return Message("writes_no_text")
    if isinstance(error, AssertionError) and not crash.is_in_a_callee:
        return _about_an_assert(crash)
    if isinstance(error, LookupError):
        return _about_an_item(crash)
    if isinstance(error, TypeError | AttributeError | ValueError):
        return _about_an_operand(crash) or _about_a_step(crash)
    return None


def _about_an_assert(crash: Crash) -> Message | None:
    """Say what the left side was, in a line such as `assert result == 3`."""
    line = next(each for each in [crash.node, *crash.around()] if isinstance(each, ast.stmt))
    match line:
        case ast.Assert(ast.Compare(left)) if (value := crash.value(left)) is not UNKNOWN:
            found = written(plain(value), LONGEST_ASSERTED)
            return Message("assert_found", code=ast.unparse(left), value=found)
    return None


def _nearest(name: str, known: Iterable[Any]) -> str | None:
    """The known name that was probably meant. `new_x` is no slip for `new_y`, nor is a plural."""

    def is_another_thing(other: str) -> bool:
        is_the_plural = f"{other}s" == name or other == f"{name}s"
        return is_the_plural or other.replace("x", "y") == name.replace("x", "y")

    texts = [other for other in known if isinstance(other, str)]
    by_lower = {other.lower(): other for other in texts if not is_another_thing(other)}
    near = difflib.get_close_matches(name.lower(), by_lower, n=1, cutoff=LIKENESS)
    return by_lower[near[0]] if near else None


def _about_a_name(crash: Crash, node: Any) -> Message | None:
    """Explain a name that has no value."""
    if not isinstance(node, ast.Name):
        return None
    name, frame, parent = node.id, crash.frame, crash.parent
    is_called = getattr(parent, "func", None) is node
    attribute = getattr(frame.f_locals.get("self"), name, UNKNOWN)
    if attribute is not UNKNOWN and callable(attribute) is is_called:
        return Message("needs_self", name=name)
    if name in _WORDS_OF_C:
        return Message("word_of_c", name=name, meant=_WORDS_OF_C[name])
    if isinstance(crash.error, UnboundLocalError):
        if setter := _first_setter(crash, name):
            is_reached = any(setter in _block_of(crash, line) for line in crash.around())
            is_an_earlier_loop = isinstance(setter, ast.For) and setter.lineno < node.lineno
            kind = "set_by_an_empty_loop" if is_an_earlier_loop and is_reached else "not_set_yet"
            return Message(kind, name=name, setter=setter.lineno)
        if name in frame.f_globals:
            return Message("changes_a_global", name=name)
    if name in _USUAL_MODULES and hasattr(import_module(name), getattr(parent, "attr", "")):
        return Message("not_imported", name=name)
    for module in _USUAL_MODULES:  # as in `randint(1, 6)` for `random.randint(1, 6)`
        if is_called and module in frame.f_globals and hasattr(frame.f_globals[module], name):
            return Message("needs_its_module", name=name, module=module)
    names = vars(builtins) | frame.f_globals
    alike = [each for each in names if callable(names[each]) is is_called and each[0] != "_"]
    if near := _nearest(name, frame.f_locals) or _nearest(name, alike):
        return Message("misspelt_variable", name=name, near=near)
    if isinstance(crash.error, UnboundLocalError):
        line = next(each for each in [crash.node, *crash.around()] if isinstance(each, ast.stmt))
        return None if isinstance(line, ast.For) else Message("no_first_value", name=name)
    if (module := frame.f_globals.get("__name__", "__main__")) != "__main__":
        return Message("not_in_this_module", name=name, module=module)
    is_after_slashes = isinstance(getattr(parent, "op", 0), ast.FloorDiv) and parent.right is node
    return Message("name_after_slashes" if is_after_slashes else "never_made", name=name)


def _block_of(crash: Crash, line: ast.AST) -> list[Any]:
    """Return the list of statements that holds this line, which is the failing one or around it."""
    blocks = (getattr(each, part, []) for each in crash.around() for part in ("body", "orelse"))
    return next((block for block in blocks if isinstance(block, list) and line in block), [])


def _first_setter(crash: Crash, name: str) -> Any:
    """The first line of the function that sets the name without building on an earlier value."""
    function = next((each for each in crash.around() if isinstance(each, ast.FunctionDef)), None)
    if function is None:
        return None
    setters: list[ast.stmt] = []
    for line in ast.walk(function):
        match line:
            case ast.For(target, value) | ast.Assign([target], value):
                reads = [getattr(each, "id", "") for each in ast.walk(value)]
                if name in names_set_by(target) and name not in reads:
                    setters.append(line)
    return min(setters, key=lambda each: each.lineno, default=None)


def _about_an_item(crash: Crash) -> Message | None:
    """Explain an index or a key that is not there."""
    match crash.node:
        case ast.Subscript(owner, index) | ast.Call(ast.Attribute(owner, "pop"), [index]):
            items, key = crash.value(owner), crash.value(index)
        case ast.Call(ast.Attribute(owner, "pop" | "popleft"), []) | ast.Call(
            ast.Attribute(attr="choice") | ast.Name("choice"), [owner]
        ):
            items, key = crash.value(owner), UNKNOWN
        case _:
            return None
    if isinstance(items, dict) and not isinstance(crash.node, ast.Call):
        [key] = crash.error.args
        near = _nearest(key, items) if isinstance(key, str) else None
        kind = "misspelt_key" if near else "missing_key"
        return crash.say(kind, owner, key=shown(key), near=shown(near))
    if (isinstance(items, _SEQUENCES) and not items) or "empty" in str(crash.error):
        is_stored = isinstance(getattr(crash.node, "ctx", None), ast.Store)
        return crash.say("stored_in_an_empty_list" if is_stored else "nothing_in_it", owner)
    if isinstance(items, _SEQUENCES) and isinstance(key, int):
        return crash.say("index_too_far", owner, number=key, count=len(items), last=len(items) - 1)
    return None


def _operands(crash: Crash) -> list[Any]:
    """List the expressions that the failing step was working on.

    Versions of Python differ on which node of a loop they blame, so each is allowed for.
    """
    match crash.node, crash.parent:
        case ast.Tuple(ctx=ast.Store()) | ast.List(ctx=ast.Store()), parent:
            return [parent.value] if isinstance(parent, ast.Assign) else []
        case (ast.For(iter=items), _) | (ast.ListComp(_, [ast.comprehension(iter=items), *_]), _):
            return [items]
        case ast.Compare(_, [ast.In() | ast.NotIn()], items), _:
            return list(items)
        case node, ast.For() | ast.comprehension() if crash.value(node) is not UNKNOWN:
            return [node]
    return [each for each in ast.iter_child_nodes(crash.node) if isinstance(each, ast.expr)]


def _about_an_operand(crash: Crash) -> Message | None:
    """Explain a value on the line whose type the error's own text names."""
    text = str(crash.error)
    called = getattr(crash.node, "func", None)
    operands = {operand: crash.value(operand) for operand in _operands(crash)}
    is_about_its_items = called and ("operand" in text or "between" in text)  # as in `sum([None])`
    if "NoneType" in text and not crash.is_in_a_callee and not is_about_its_items:
        nones = [operand for operand, value in operands.items() if value is None]
        unknown = [operand for operand, value in operands.items() if value is UNKNOWN]
        suspects = nones or [operand for operand in unknown if isinstance(operand, ast.Call)]
        return crash.say("none_here", suspects[0]) if len(suspects) == 1 else None
    for operand, value in operands.items():
        if operand is not called and type(value).__name__ in text:
            if is_a_function(value):
                is_a_variable = getattr(operand, "id", value.__name__) != value.__name__
                return crash.say("holds_a_function" if is_a_variable else "is_a_function", operand)
            if type(value) is float and ("non-int" in text or "an integer" in text):
                return crash.say("needs_a_whole_number", operand)
            has_items = isinstance(value, Iterable) or isinstance(crash.node, ast.Tuple | ast.List)
            if "iterable" in text and not has_items and not crash.is_in_a_callee:
                is_added = isinstance(crash.node, ast.AugAssign)
                return crash.say("adds_no_list" if is_added else "has_no_items", operand)
    return None


def _about_a_step(crash: Crash) -> Message | None:
    """Explain a type error by what the line was doing, such as indexing or calling."""
    match crash.node, crash.parent:
        case ast.Attribute(owner, name), _ if crash.value(owner) is not UNKNOWN:
            return _about_an_attribute(crash, owner, name)
        case ast.Subscript(owner, index), _:
            return _about_an_index(crash, owner, index)
        case ast.Call(called, arguments), _:
            return _about_a_call(crash, called, arguments)
        case ast.Tuple(names) | ast.List(names), ast.For(iter=items):
            return crash.say("items_cannot_be_unpacked", items, names=len(names))
        case ast.Tuple(names), ast.Assign(value=whole) if crash.value(whole) is not UNKNOWN:
            return crash.say("cannot_be_unpacked", whole, names=len(names))
        case ast.BinOp(op=ast.BitOr() | ast.BitAnd() as sign), ast.Compare():
            typed, meant = ("|", "or") if isinstance(sign, ast.BitOr) else ("&", "and")
            return Message("sign_of_c", line=crash.node.lineno, typed=typed, meant=meant)
        case ast.BinOp() | ast.AugAssign() | ast.Compare(), _:
            sides = {side: crash.value(side) for side in _operands(crash)}
            by_type = {type(value): side for side, value in sides.items() if value is not UNKNOWN}
            blamed = [side for kind, side in by_type.items() if kind.__name__ in str(crash.error)]
            if len(blamed) == 2:  # the error names both types, as in `"age" + 1`
                one, other = blamed
                facts = {"other": ast.unparse(other), "other_noun": noun_for(sides[other])}
                return crash.say("mixed_types", one, **facts)
    return None


def _about_an_attribute(crash: Crash, owner: ast.expr, name: str) -> Message | None:
    value = crash.value(owner)
    if name in dir(value):
        return None
    if near := _nearest(name, [each for each in dir(value) if each[0] != "_"]):
        return crash.say("misspelt_attribute", owner, name=name, near=near)
    if kind := getattr(type(value), "_when_it_lacks", None):  # a stand-in has a sentence for this
        return Message(kind)
    is_called = getattr(crash.parent, "func", None) is crash.node
    is_a_value = ast.unparse(owner) == "self" and not is_called
    return crash.say("never_stored" if is_a_value else "has_no_such_part", owner, name=name)


def _about_an_index(crash: Crash, owner: ast.expr, index: ast.expr) -> Message | None:
    items, key = crash.value(owner), crash.value(index)
    if items is not UNKNOWN and not hasattr(items, "__getitem__"):
        return crash.say("cannot_be_indexed", owner)
    if isinstance(items, tuple | str) and not isinstance(crash.node.ctx, ast.Load):
        return crash.say("cannot_be_changed", owner)
    if isinstance(owner, ast.List) and isinstance(index, ast.Tuple):
        return None  # two lists with no comma between them
    if "indices must" in str(crash.error) and key is not UNKNOWN and not isinstance(key, int):
        kinds: dict[type, str] = {float: "needs_a_whole_number", tuple: "tuple_as_index"}
        return crash.say(kinds.get(type(key), "not_an_index"), index)
    return None


def _about_a_call(crash: Crash, called: ast.expr, arguments: list[ast.expr]) -> Message | None:
    function = crash.value(called)
    values = list(map(crash.value, arguments))
    name, text = ast.unparse(called), str(crash.error)
    if crash.is_in_a_callee:
        return None
    if function is not UNKNOWN and not callable(function):
        return crash.say(_why_it_was_called(crash, function, values), called)
    if "unexpected keyword argument" in text and inspect.isfunction(function):
        known = signature_of(function).parameters
        for typed in (each.arg for each in crash.node.keywords if each.arg not in known):
            if typed and (near := _nearest(typed, known)):
                return Message("misspelt_option", function=name, name=typed, near=near)
    if "positional argument" in text or "exactly one argument" in text:
        return _about_a_count(crash, called, function)
    if name.endswith((".remove", ".index")) and "not in" in text and values[0] is not UNKNOWN:
        return crash.say("not_in_the_list", arguments[0], items=name.rpartition(".")[0])
    if "empty" in text and len(arguments) == 1:
        return crash.say("nothing_in_it", arguments[0])
    refused = [node for node in arguments if f"'{type(crash.value(node)).__name__}'" in text]
    is_known = len(refused) == 1 and crash.value(refused[0]) is not UNKNOWN
    kind = "wrong_argument_place" if len(arguments) > 1 else "wrong_argument_type"
    return crash.say(kind, refused[0], name=name) if is_known else None


def _about_a_count(crash: Crash, called: ast.expr, function: Any) -> Message:
    """Explain a call with too many values, or too few."""
    name = ast.unparse(called)
    given = len(crash.node.args)
    if isinstance(crash.parent, ast.keyword) and not given and inspect.isfunction(function):
        return Message("called_too_soon", option=crash.parent.arg, name=name)  # as in `key=f()`
    if name.endswith(".append") and given > 1:
        return Message("append_takes_one")
    if isinstance(called, ast.Attribute) and isinstance(crash.value(called.value), type):
        return crash.say("called_on_the_class", called.value)
    with suppress(TypeError, ValueError):  # it is unknown, built in, or a method without `self`
        wanted = ", ".join(signature_of(function).parameters)
        given += len(crash.node.keywords)
        return Message("wrong_count_of", name=name, given=given, wanted=wanted)
    return Message("wrong_count", name=name)


def _why_it_was_called(crash: Crash, called: Any, values: list[Any]) -> str:
    """Choose the sentence for a call of something that is no function, such as `items(0)`."""
    match called, values:
        case _, [value, *_] if is_a_function(value):
            return "function_inside_the_brackets"
        case int() | float(), [int() | float()]:
            return "number_called"
        case (list() | tuple(), [int()]) | (dict(), [str() | int() | tuple()]):
            return "value_called"
        case _, [_] if isinstance(crash.parent, ast.Expr):
            return "called_to_set"
    return "no_function"
