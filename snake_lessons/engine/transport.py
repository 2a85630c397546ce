"""Plain values as JSON, to put in a notebook or to send to another process."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from snake_lessons.engine.exercise import Call, Case
from snake_lessons.engine.values import File, Other, plain

Data = dict[str, Any]

_COLLECTIONS = (tuple, set, frozenset, deque, bytes, bytearray)
# JSON has lists. Any other collection is {its type: its parts}.
_MAKERS: dict[str, Callable[[list[Any]], Any]] = {
    **{kind.__name__: kind for kind in (*_COLLECTIONS, dict)},
    "float": lambda parts: float(*parts),
    "complex": lambda parts: complex(*parts),
    "range": lambda parts: range(*parts),
    "File": lambda parts: File(*parts),
    "Other": lambda parts: Other(str(parts[0]), parts[1]),
}


def as_data(value: Any) -> Any:
    """Turn a value that came from `plain` into JSON's types."""
    parts: list[Any]
    match value:
        case list():
            return list(map(as_data, value))
        case dict():
            parts = list(map(list, value.items()))
        case float() if not math.isfinite(value):
            parts = [repr(value)]
        case complex():
            parts = [value.real, value.imag]
        case range():
            parts = [value.start, value.stop, value.step]
        case File():
            parts = [value.name, value.text]
        case Other():
            parts = [value.description, value.contents]
        case _ if isinstance(value, _COLLECTIONS):
            parts = list(value)
        case _:
            return value
    return {type(value).__name__: as_data(parts)}


def from_data(data: Any) -> Any:
    """Undo `as_data`. Raises ValueError, TypeError or LookupError for what it cannot have made."""
    if isinstance(data, dict):
        [(kind, parts)] = data.items()
        return _MAKERS[kind](list(map(from_data, parts)))
    return list(map(from_data, data)) if isinstance(data, list) else data


def arguments_as_data(arguments: dict[str, Any]) -> Data:
    return {name: as_data(plain(value)) for name, value in arguments.items()}


def arguments_from(data: Data) -> dict[str, Any]:
    return {name: from_data(value) for name, value in dict(data).items()}


def call_as_data(call: Call, case: Case) -> Data:
    """What a call did, as data. Only the arguments that it changed are written."""
    before, after = arguments_as_data(case.arguments), arguments_as_data(call.after)
    changed = {name: value for name, value in after.items() if repr(value) != repr(before[name])}
    return {"result": as_data(call.result), "changed": changed, "printed": call.printed}


def call_from(data: Data, case: Case) -> Call:
    changed = arguments_from(data["changed"])
    after = {name: plain(changed.get(name, value)) for name, value in case.arguments.items()}
    return Call(plain(from_data(data["result"])), after, str(data["printed"]))
