"""The cases of a teacher's own exercises, and their conversion to JSON and back.

A case is a call (`OwnCall`), a few lines that try a class (`Script`), or a `Version` of a function
for a student's test to accept or reject. The JSON goes into a handout, or to a grader's process.
"""

import io
import math
import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from snake_lessons.engine.calls import PRINT_LIMIT
from snake_lessons.engine.exercise import Call, Case
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.limits import off_the_meter
from snake_lessons.engine.scripts import Script
from snake_lessons.engine.source import remember_source
from snake_lessons.engine.values import File, Other, plain
from snake_lessons.locale import Message

Data = dict[str, Any]

_COLLECTIONS = (tuple, set, frozenset, deque, bytes, bytearray)
# A type that JSON lacks is stored as {type: parts}. For example, (1, 2) is {"tuple": [1, 2]}.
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
    """Undo `as_data`. Raises ValueError, TypeError or LookupError if the data is malformed."""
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


class OwnCall(Case):
    """One call of a teacher's function. A `File` among its arguments becomes a real file.

    An argument whose name ends in "=", such as "reverse=", is passed as a keyword argument.
    """

    beside: Sequence[str] = ()  # the course's files, which an answer may open too

    def apply(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        files = {name: each for name, each in arguments.items() if isinstance(each, File)}
        if not files:
            return _called(function, arguments)
        with in_a_fresh_folder(self.beside):
            for file in files.values():
                write(file)
            result = _called(function, arguments | {key: files[key].name for key in files})
            arguments |= {name: as_it_is(file.name) for name, file in files.items()}
        return result

    def text(self, name: str) -> str:
        files = (each for each in self.arguments.values() if isinstance(each, File))
        return "\n\n".join([super().text(name), *map(_listing, files)])

    def explained(self, fault: Fault) -> Fault:
        """Correct the advice on a missing file: the case ran in a temporary folder, not at home."""
        has_files = any(isinstance(each, File) for each in self.arguments.values())
        if not has_files or fault.kind != "no_such_file":
            return fault
        is_missing = "FileNotFoundError" in fault.classes
        advice = Message("file_not_in_this_case" if is_missing else "file_refused")
        return replace(fault, kind=advice.kind, advice=advice)

    def for_replay(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def with_its_files(*values: Any) -> Any:
            return self.apply(function, dict(zip(self.arguments, values, strict=True)))

        vars(with_its_files)["__wrapped__"] = function  # so the replay shows the student's lines
        return with_its_files


@contextmanager
def in_a_fresh_folder(files: Sequence[str]) -> Iterator[None]:
    """Work in a temporary folder with copies of these files, so that the student's are safe."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with off_the_meter():
            for name in files:
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileNotFoundError):  # an answer that needs it will be told
                    shutil.copyfile(name, Path(folder, name))
        with chdir(folder):
            yield


def _called(function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
    named = {name[:-1]: value for name, value in arguments.items() if name.endswith("=")}
    return function(*list(arguments.values())[: len(arguments) - len(named)], **named)


def write(file: File) -> None:
    Path(file.name).unlink(missing_ok=True)
    if file.text is not None:
        Path(file.name).write_bytes(file.text.encode())


def as_it_is(name: str) -> File:
    """Read a file as the call has left it."""
    path = Path(name)
    return File(name, path.read_text("utf-8", "replace") if path.is_file() else None)


def _listing(file: File) -> str:
    if file.text:
        return f"# {Message('file_holds', name=file.name)}\n{file.text[:PRINT_LIMIT]}".rstrip()
    kind = "file_is_missing" if file.text is None else "file_is_empty"
    return f"# {Message(kind, name=file.name)}".rstrip()


class Version(Case):
    """A case for a student's own test, which is handed a right or broken version of a function."""

    may_stop = True

    def __init__(self, title: str, parameter: str, data: Data) -> None:
        super().__init__(title, **{parameter: partial(built, data["program"], data["name"])})
        self.data = data  # may also hold `is_broken`, `source`, and a call that `shows` the bug

    def size(self) -> tuple[int, int]:
        return 0, 0  # they stay in their order

    def text(self, name: str) -> str:
        return str(self.data["source"])

    def pictured(self) -> dict[str, Any]:
        return arguments_from(self.data["shows"]["arguments"]) if "shows" in self.data else {}


def built(program: str, name: str) -> Any:
    """Run a program, and return what it defines under that name."""
    names = {"__name__": "__main__"}
    with redirect_stdout(io.StringIO()):  # `bring` says whose function it found
        exec(remember_source(f"<version {hash(program)}>", program), names)
    return names[name]


def case_as_data(case: Case) -> Data:
    """Serialise what is needed to make the call. The expected result is left out: it is secret."""
    if isinstance(case, Script):
        return {"script": "\n".join(case.lines), "arguments": {}}
    if isinstance(case, Version):
        return {"tested": next(iter(case.arguments)), "arguments": {}}
    return {"arguments": arguments_as_data(case.arguments)}


def case_from(data: Data, name: str, files: Sequence[str], title: str = "") -> Case:
    """Make a case from its data. `name` is the exercise's, and `files` are the course's."""
    if "script" in data:
        return Script(title, data["script"], name)
    if "version" in data:
        return Version(title, data["tested"], data["version"])
    case = OwnCall(title)
    case.arguments, case.beside = arguments_from(data["arguments"]), files
    return case
