"""Makes the calls that the grader asks for, and sends back plain values. It judges nothing.

The grader chooses an answer and a moment, and then sends cases until it has had enough. A teacher's
helper stays in a process of its own. If it is a class, so do its objects.
"""

import builtins
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from snake_lessons.engine.calls import Stopped, isolated, swapped
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.declared import WithOwnLessons, own_case
from snake_lessons.engine.exercise import Call, Case, Remote, ask
from snake_lessons.engine.limits import off_the_meter
from snake_lessons.engine.own_cases import (
    Data,
    arguments_as_data,
    as_it_is,
    built,
    call_as_data,
    call_from,
    write,
)
from snake_lessons.engine.source import globals_used
from snake_lessons.engine.values import File, Other
from snake_lessons.notebook.session import Session
from snake_lessons.teacher.grade.inside import keep_the_kit, run_noting_checks
from snake_lessons.teacher.grade.inside.marker import digest, version_of
from snake_lessons.teacher.grade.messages import VERSION, Channel, Job
from snake_lessons.teacher.grade.tries import helpers_to_lend

Names = dict[str, Any]
_SPECIAL = ("__len__", "__iter__", "__contains__", "__getitem__", "__str__", "__repr__")
_METHOD = "a method"
_objects: list[object] = []  # in the teacher's process, by handle


class Answerer:
    """Runs a notebook once, and then makes calls of its answers until the grader is done."""

    def __init__(self, catalogue: Catalogue, job: Job, channel: Channel) -> None:
        assert isinstance(catalogue, WithOwnLessons)
        self._catalogue, self._job, self._channel = catalogue, job, channel
        restore_the_kit = keep_the_kit()
        self._program, self._at_checks = run_noting_checks(catalogue, job, channel)
        restore_the_kit()
        self._files: list[str] = []  # of the case in hand

    def answer_calls(self) -> None:
        program, channel, lesson = self._program, self._channel, self._job.work.lesson
        own = filter(self._catalogue.is_private, self._job.exercises)
        settings = {name: self._settings_of(name) for name in own}
        channel.send(
            settings={
                name: [
                    [is_a_check, self._helpers(lesson, name, names)] for is_a_check, names in found
                ]
                for name, found in settings.items()
            },
            is_cut_short=bool(self._job.lost) or any(not each.message for each in program.troubles),
        )
        order = channel.receive()
        while name := order.get("answer"):
            lent = {each: self._lent(each) for each in order["lent"]}
            names = settings[name][order["setting"]][1] | lent
            with swapped(program.namespace, names), isolated(program.namespace, names[name]):
                answer = _version(lent, *order["version"]) if order["version"] else names[name]
                if order["is_lent"] and isinstance(answer, type):
                    answer = keeper_of(answer)
                while "arguments" in (order := channel.receive()):
                    self._reply(answer, self._case_from(order, name))
        channel.send(**order)  # which shows that nothing is left unread

    def _settings_of(self, name: str) -> list[tuple[bool, Names]]:
        """The moments at which an answer can be called: its checks, and then any that differ."""
        later = self._program.later_moments(name)
        if not later:
            return []
        answer, at_checks = later[0][name], self._at_checks.get(name, [])[::-1]
        checks = [names for names in at_checks if version_of(names.get(name)) == version_of(answer)]
        found: dict[str, tuple[bool, Names]] = {}
        for is_a_check, moments in ((True, checks), (False, later)):
            for names in moments:
                with swapped(self._program.namespace, names):
                    found.setdefault(digest(globals_used(names[name])), (is_a_check, names))
        return list(found.values())

    def _helpers(self, lesson: str, name: str, names: Names) -> list[str]:
        with swapped(self._program.namespace, names):
            return helpers_to_lend(self._catalogue, lesson, name, names[name])

    def _case_from(self, order: Data, name: str) -> Case:
        case = own_case(order, self._catalogue.data_of(name), self._catalogue)
        if parameter := order.get("tested"):
            case.arguments = {parameter: lambda: self._lent(VERSION)}
        self._files = [each.name for each in case.arguments.values() if isinstance(each, File)]
        return case

    def _reply(self, answer: Callable[..., Any], case: Case) -> None:
        try:
            self._channel.send(call=call_as_data(ask(answer, case), case))
        except Stopped as stop:
            fault = stop.fault
            self._channel.send(fault=fault.kind, summary=fault.summary, classes=fault.classes)

    def _lent(self, name: str) -> Callable[..., Any]:
        """A right helper for the answer to call. A teacher's own runs in a third process."""
        if name in self._catalogue and not self._catalogue.is_private(name):
            return self._catalogue.model(name)
        remote = Remote(lambda case: self._borrow(name, case))

        def lent(*arguments: Any, **options: Any) -> Any:
            return remote(*arguments, **options)

        is_a_class = name in self._catalogue and self._catalogue[name].keyword == "class"
        return stand_in_for(name, lent) if is_a_class else lent

    def _borrow(self, name: str, case: Case) -> Call:
        """Have the grader call a teacher's helper. The case's files go there and back."""
        files = {
            k: as_it_is(v) for k, v in case.arguments.items() if type(v) is str and v in self._files
        }
        with off_the_meter():
            self._channel.send(borrow=name, arguments=arguments_as_data(case.arguments | files))
            reply = self._channel.receive()
        if "call" not in reply:
            known = (
                self._program.namespace.get(n) or getattr(builtins, n, None)
                for n in reply["classes"].split()
            )
            raise next((each for each in known if isinstance(each, type)), RuntimeError)(name)
        call = call_from(reply["call"], case)
        for file in (call.after[key] for key in files if isinstance(call.after[key], File)):
            write(file)
        print(end=call.printed)
        return call


def _version(lent: Names, program: str, name: str) -> Any:
    """Build a version for a student's test. It may bring a teacher's earlier solutions."""
    assert Session.current
    catalogue = Session.current.catalogue
    Session.current.saved_code.lend = lambda other: lent.get(other) or catalogue.model(other)
    return built(program, name)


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
