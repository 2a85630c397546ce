"""The kit as a submission sees it: no checker, no display, and no answer that is being marked."""

import builtins
import random
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import snake_lessons
from snake_lessons import board
from snake_lessons.checking.guard import refuse_input
from snake_lessons.checking.judges import by_changes
from snake_lessons.exercises import EXERCISES, LESSON_OF


class Anything:
    """Stands for a canvas or a display function, and does nothing."""

    def __call__(self, *arguments: Any, **options: Any) -> "Anything":
        return self

    def __getattr__(self, name: str) -> "Anything":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __or__(self, other: object) -> "Anything":
        return self


def _module(name: str, contents: dict[str, Any]) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update({key: value for key, value in contents.items() if key[:2] != "__"})
    return module


class Kit:
    """Lends the answers that are named in `on_loan`, and notes a call to any other."""

    def __init__(self, lesson: str) -> None:
        self.on_loan = {name for name in EXERCISES if LESSON_OF[name] < lesson}
        self.refused = ""
        self.is_ready = False  # the cells under `if ready(...)` only show things
        self.answers = {name: self._lent(name) for name in EXERCISES}

    def _lent(self, name: str, returns_the_list: bool = False) -> Callable[..., Any]:
        model = EXERCISES[name].model

        def lent(*arguments: Any, **options: Any) -> Any:
            if name not in self.on_loan:
                self.refused = name
                raise RuntimeError(f"The kit's own {name} cannot be used here.")
            result = model(*arguments, **options)
            return arguments[0] if returns_the_list and arguments else result

        lent.__name__ = name
        return lent

    def _bring(self, exercise: Any) -> Callable[..., Any]:
        # At home this was their own function, which was free to return the board as well.
        name = getattr(exercise, "__name__", exercise)
        return self._lent(name, returns_the_list=EXERCISES[name].judge is by_changes)

    def new_namespace(self) -> dict[str, Any]:
        """Put the real modules out of an import's reach, and give what a set-up cell would."""
        names = {name: vars(board).get(name, Anything()) for name in snake_lessons.__all__}
        names |= {"bring": self._bring, "ready": lambda *exercises: self.is_ready}
        for name in list(sys.modules):
            if name.split(".")[0] in ("snake_lessons", "json"):
                del sys.modules[name]
        own_board: dict[str, Any] = {
            "DIRECTIONS": dict(board.DIRECTIONS),
            "SYMBOLS": dict(board.SYMBOLS),
        }
        own_board["neighbour"] = self.answers["next_position"]
        parts: dict[str, Any] = {
            "board": vars(board) | own_board,
            "reference": self.answers,
            "student": names,
        }
        parts["proof"] = {"begin": Anything(), "assert_all_passed": Anything()}
        parts["pilots"] = {"make_champion": Anything()}
        # Plots need not be drawn, and Matplotlib would spend seconds on finding its fonts.
        pyplot = _module("matplotlib.pyplot", {})
        vars(pyplot)["__getattr__"] = Anything().__getattr__
        _module("matplotlib", {"pyplot": pyplot}).__path__ = []
        inner = {key: _module(f"snake_lessons.{key}", each) for key, each in parts.items()}
        _module("snake_lessons", names | inner).__path__ = []
        own_builtins = _module("builtins", {})
        vars(own_builtins).update(vars(builtins), input=refuse_input, display=Anything())
        vars(own_builtins).update(exit=sys.exit, quit=sys.exit, get_ipython=Anything())
        earlier = {name: self._bring(name) for name in self.on_loan}
        namespace = vars(_module("__main__", names | earlier | {"random": random}))
        namespace["__builtins__"] = own_builtins
        return namespace
