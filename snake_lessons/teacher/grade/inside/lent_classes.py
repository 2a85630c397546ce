"""Lends a teacher's class. Its objects stay in that process, and a student's code gets handles."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from snake_lessons.engine.values import Other

_SPECIAL = ("__len__", "__iter__", "__contains__", "__getitem__", "__str__", "__repr__")
_METHOD = "a method"
_objects: list[object] = []  # in the teacher's process, by handle


def keeper_of(kind: type) -> Callable[..., Any]:
    """Turn a teacher's class into one function, which keeps its objects and gives out handles.

    It refuses a name with an underscore, which could lead to the solutions' code.
    """

    def keeper(action: str, name: str, /, *arguments: Any, **options: Any) -> Any:
        if name.startswith("_") and name not in _SPECIAL:
            raise AttributeError(name)
        values = [
            _objects[each.contents["_handle"]] if isinstance(each, Other) else each
            for each in arguments
        ]
        if action == "make":
            result = kind(*values, **options)
        elif action == "set":
            return setattr(values[0], name, values[1])
        elif action == "call":
            result = getattr(values[0], name)(*values[1:], **options)
        elif callable(result := getattr(values[0], name)):
            return Other(_METHOD)
        if isinstance(result, kind):
            _objects.append(result)
            return Other(kind.__name__, {"_handle": len(_objects) - 1})
        return list(result) if isinstance(result, Iterator) else result

    return keeper


def stand_in_for(class_name: str, keeper: Callable[..., Any]) -> type:
    """Make the student's side of such a class, whose objects have the keeper do everything."""

    def ask(*order: Any, **options: Any) -> Any:
        result = keeper(*order, **options)
        if not (isinstance(result, Other) and result.description == class_name):
            return result
        vars(other := object.__new__(StandIn)).update(result.contents)
        return other

    class StandIn:
        def __init__(self, *arguments: Any, **options: Any) -> None:
            vars(self).update(vars(ask("make", "", *arguments, **options)))

        def __getattr__(self, name: str) -> Any:
            value = ask("get", name, self)
            is_a_method = isinstance(value, Other) and value.description == _METHOD
            return partial(ask, "call", name, self) if is_a_method else value

        def __setattr__(self, name: str, value: object) -> None:
            ask("set", name, self, value)

        def __iter__(self) -> Iterator[Any]:
            yield from ask("call", "__iter__", self)

        def __bool__(self) -> bool:
            try:
                return bool(ask("call", "__len__", self))
            except AttributeError:
                return True

    for special in (name for name in _SPECIAL if name not in vars(StandIn)):
        setattr(StandIn, special, lambda *given, name=special: ask("call", name, *given))
    return StandIn
