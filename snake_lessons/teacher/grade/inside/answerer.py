"""Makes the calls that running/decisions.py asks for, and sends back values. It judges nothing.

The grader chooses an answer and a *moment* (a snapshot of the notebook's variables), and then sends
cases. A *lent* helper is the teacher's solution. It runs in another process, which also uses this
module. A lent class keeps its objects there too, and the student's code gets numbered *handles*.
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
from snake_lessons.teacher.grade.inside.marker import state_key, version_of
from snake_lessons.teacher.grade.protocol import VERSION, Channel, Job
from snake_lessons.teacher.grade.tries import helpers_to_lend

Names = dict[str, Any]
_SPECIAL_METHODS = (
    "__len__",
    "__iter__",
    "__contains__",
    "__getitem__",
    "__str__",
    "__repr__",
)
_METHOD = "a method"  # the server's reply when the attribute that was asked for is a method
_objects: list[object] = []  # in the teacher's process, by handle


class Answerer:
    """Runs a notebook once, and then makes calls of its answers until the grader is done."""

    def __init__(self, catalogue: Catalogue, job: Job, channel: Channel) -> None:
        assert isinstance(catalogue, WithOwnLessons)
        self._catalogue, self._job, self._channel = catalogue, job, channel
        restore_the_kit = keep_the_kit()
        self._program, self._at_checks = run_noting_checks(catalogue, job, channel)
        restore_the_kit()
        self._files: list[str] = []  # the names of the current case's files

    def answer_calls(self) -> None:
        """Tell the grader each answer's moments, and then serve its requests until goodbye."""
        program, channel = self._program, self._channel
        private = filter(self._catalogue.is_private, self._job.exercises)
        moments = {name: self._moments_of(name) for name in private}
        described = {
            name: [[is_a_check, self._helpers(name, names)] for is_a_check, names in moments[name]]
            for name in moments
        }
        has_skipped = any(trouble.was_skipped for trouble in program.troubles)
        channel.send(moments=described, is_cut_short=bool(self._job.lost) or has_skipped)
        request = channel.receive()
        while name := request.get("answer"):
            lent = {each: self._lent(each) for each in request["lent"]}
            _, names = moments[name][request["moment"]]
            names = names | lent
            with swapped(program.namespace, names), isolated(program.namespace, names[name]):
                answer = _version(lent, *request["version"]) if request["version"] else names[name]
                if request["is_lent"] and isinstance(answer, type):
                    answer = class_server(answer)
                while "arguments" in (request := channel.receive()):
                    self._reply(answer, self._case_from(request, name))
        channel.send(**request)  # echo the goodbye, to show that nothing is left unread

    def _moments_of(self, name: str) -> list[tuple[bool, Names]]:
        """List the distinct moments for calling an answer, each with whether it is at a check."""
        later = self._program.later_moments(name)
        if not later:
            return []
        answer = later[0][name]
        at_checks = reversed(self._at_checks.get(name, []))
        checks = [names for names in at_checks if version_of(names.get(name)) == version_of(answer)]
        distinct: dict[str, tuple[bool, Names]] = {}
        for is_a_check, moments in ((True, checks), (False, later)):
            for names in moments:
                with swapped(self._program.namespace, names):
                    distinct.setdefault(state_key(globals_used(names[name])), (is_a_check, names))
        return list(distinct.values())

    def _helpers(self, name: str, names: Names) -> list[str]:
        with swapped(self._program.namespace, names):
            return helpers_to_lend(self._catalogue, self._job.work.lesson, name, names[name])

    def _case_from(self, request: Data, name: str) -> Case:
        case = own_case(request, self._catalogue.data_of(name), self._catalogue)
        if parameter := request.get(  # the answer is a test of another function
            "tested"
        ):  # the answer is a test, and takes the function to try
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
            parameter: as_it_is(value)
            for parameter, value in case.arguments.items()
            if type(value) is str and value in self._files
        }
        with off_the_meter():
            self._channel.send(borrow=name, arguments=arguments_as_data(case.arguments | files))
            reply = self._channel.receive()
        if "call" not in reply:  # the helper raised an error, so raise the nearest class known here
            for kind in reply["classes"].split():
                error = self._program.namespace.get(kind) or getattr(builtins, kind, None)
                if isinstance(error, type):
                    raise error(name)
            raise RuntimeError(name)
        call = call_from(reply["call"], case)
        for parameter in files:
            if isinstance(file := call.after[parameter], File):
                write(file)
        print(end=call.printed)
        return call


def _version(lent: Names, program: str, name: str) -> Any:
    """Build a right or wrong function for a student's test to try. It may `bring` lent helpers."""
    assert Session.current
    catalogue = Session.current.catalogue
    Session.current.saved_code.lend = lambda other: lent.get(other) or catalogue.model(other)
    return built(program, name)


def class_server(kind: type) -> Callable[..., Any]:
    """Turn a teacher's class into one function, which keeps the objects and gives out handles.

    Its actions are "make", "get", "set" and "call". It refuses most names that start with an
    underscore, since those could lead to the solution's code.
    """

    def server(action: str, name: str, /, *arguments: Any, **options: Any) -> Any:
        if name.startswith("_") and name not in _SPECIAL_METHODS:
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
        else:  # "get"
            result = getattr(values[0], name)
            if callable(result):
                return Other(_METHOD)
        if isinstance(result, kind):
            _objects.append(result)
            return Other(kind.__name__, {"_handle": len(_objects) - 1})
        return list(result) if isinstance(result, Iterator) else result

    return server


def stand_in_for(class_name: str, server: Callable[..., Any]) -> type:
    """Make the student's side of a lent class. Its objects forward everything to the server."""

    def ask(*request: Any, **options: Any) -> Any:
        result = server(*request, **options)
        if not (isinstance(result, Other) and result.description == class_name):
            return result
        stand_in = object.__new__(StandIn)  # for an object that the server has made already
        vars(stand_in).update(result.contents)
        return stand_in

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

    for special in (name for name in _SPECIAL_METHODS if name not in vars(StandIn)):
        setattr(StandIn, special, lambda *given, name=special: ask("call", name, *given))
    return StandIn
