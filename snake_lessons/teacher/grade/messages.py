"""What the grader and a submission's process say to each other. It is JSON, never pickle."""

import base64
import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from json import dumps, loads
from time import sleep
from typing import Any, NamedTuple, NoReturn, get_args

from snake_lessons.engine.faults import Fault, Line
from snake_lessons.engine.pictures import MAX_SIDE, Panel
from snake_lessons.engine.values import Other
from snake_lessons.engine.verdict import Status, Verdict
from snake_lessons.locale import ENGLISH, Joined, Message, Phrase
from snake_lessons.snake.grids import BOARDS, Paint

LONGEST_TEXT, LONGEST_CODE = 4000, 20_000
DEEPEST_WORDS, MOST_PARTS = 6, 40  # sentences within sentences, and side by side
MOST_MEMORY = 512 * 2**20
MOST_CHECKS = 3  # of an own exercise: the last ones, at which its answer is tried
VERSION = "a version"  # the name under which a student's test borrows the function to try
PATIENT_SHARE = 10  # of the usual limits
NONSENSE = (ValueError, TypeError, LookupError, OverflowError, RecursionError)  # from a bad reply
_TEXTS = [each.name for each in fields(Verdict) if each.name not in ("panels", "fault")]


class Work(NamedTuple):
    """One notebook, as an attempt at one lesson. Cells are numbered from 1."""

    lesson: str
    code: list[tuple[int, str]]
    code_in_prose: list[tuple[int, str]]
    written: dict[str, str]
    answers_begun: int
    given: list[int]  # the code cells that are still as the lesson has them
    ran_in_order: bool  # every cell once, from the top, as Restart and Run All does
    brought: list[str]  # the student's own earlier functions, as the set-up cell last listed them
    files: Mapping[str, str] = {}  # its companions, in base 64
    language: str = ENGLISH  # of its edition. Its process speaks English all the same
    pictures: Mapping[str, list[str]] = {}  # in each answer that a person marks, as data: addresses
    in_code: Sequence[str] = ()  # those of such answers that are code

    def with_files(self, files: Mapping[str, bytes]) -> "Work":
        return self._replace(files={name: base64.b64encode(files[name]).decode() for name in files})


@dataclass(eq=False, repr=False)
class Job:
    """What one process is to do, and what earlier ones learnt. A step is a statement or a check."""

    work: Work
    exercises: list[str]
    seed: int = 0
    games: int = 0  # in a tournament, how many the one exercise is to fly
    is_called: bool = False  # whether it only makes calls, for the grader to judge
    is_patient: bool = False  # whether every statement is to be run, with wider limits
    lost: dict[str, str] = field(default_factory=dict)  # steps that ended a process, and the cause
    settled: dict[str, Any] = field(default_factory=dict)  # checks that are done, and the verdict


def job_from(sent: dict[str, Any]) -> Job:
    facts = {name: sent[name] for name in sent.keys() - {"token", "work"}}
    return Job(Work(**sent["work"]), **facts)


class Ended(Exception):
    """A submission's process is gone. The argument is the kind of cause."""


def text_from(value: object, longest: int = LONGEST_TEXT) -> str:
    return str(value)[:longest].encode(errors="replace").decode()


def words_as_data(text: object) -> Any:
    """Turn a sentence into its facts, so that the grader can tell it in any language."""
    match text:
        case Message(kind=kind, values=values):
            return {"kind": kind, "values": {name: words_as_data(values[name]) for name in values}}
        case Phrase(english=english):
            return {"phrase": english}
        case Joined(parts=parts, between=between):
            return {"parts": list(map(words_as_data, [between, *parts]))}
    return text if text is None or type(text) in (int, float) else str(text)[:LONGEST_TEXT]


def words_from(data: Any, longest: int = LONGEST_TEXT, depth: int = DEEPEST_WORDS) -> str:
    """Undo `words_as_data`. A process only names a sentence, and never supplies its pattern."""

    def part(data: Any) -> Any:
        return data if type(data) in (int, float) else words_from(data, longest, depth - 1)

    words: str
    match data:
        case {"kind": str(kind), "values": dict(values)} if depth:
            words = Message(kind, **{name: part(values[name]) for name in values})
        case {"phrase": english}:
            words = Phrase(text_from(english, longest))
        case {"parts": [between, *parts]} if depth:
            texts = (words_from(each, longest, depth - 1) for each in parts[:MOST_PARTS])
            words = Joined(*texts, between=words_from(between, longest, depth - 1))
        case _:
            return text_from(data, longest)
    return words if len(words) <= longest else words[:longest]


def _cell_as_data(cell: Any) -> Any:
    if cell is None or type(cell) is int:
        return cell
    return list(cell) if isinstance(cell, Paint) else repr(cell)[:40]


def _cell_from(data: Any) -> Any:
    if data is None or type(data) is int:
        return data
    if isinstance(data, list):
        return Paint(*(text_from(part, 40) for part in data))
    return Other("cell", text_from(data, 40))


def verdict_as_data(verdict: Verdict) -> dict[str, Any]:
    data = {name: words_as_data(getattr(verdict, name)) for name in _TEXTS}
    data["panels"] = [
        [
            [list(map(_cell_as_data, row)) for row in each.grid],
            words_as_data(each.caption),
            each.marks,
        ]
        for each in verdict.panels
    ]
    return data | {"fault": verdict.fault and fault_as_data(verdict.fault)}


def fault_as_data(fault: Fault) -> dict[str, Any]:
    return asdict(fault) | {
        name: words_as_data(getattr(fault, name)) for name in ("summary", "advice", "origins")
    }


def _flat(kind: Any, data: dict[str, Any], **parts: Any) -> Any:
    """Make a dataclass from data, with the types that it declares for its texts and numbers."""
    makers: dict[Any, Any] = {str: words_from, int: int, bool: bool}
    simple = [each for each in fields(kind) if each.type in makers]
    return kind(**{each.name: makers[each.type](data[each.name]) for each in simple}, **parts)


def verdict_from(data: dict[str, Any]) -> Verdict:
    """Undo `verdict_as_data`. Raises ValueError, TypeError or KeyError for anything else."""
    if data["status"] not in get_args(Status):
        raise ValueError("no such status")
    texts: dict[str, Any] = {name: words_from(data[name] or "") for name in _TEXTS}
    texts |= {name: None for name in ("expected", "got") if data[name] is None}
    panels = tuple(
        Panel(
            [list(map(_cell_from, row[:MAX_SIDE])) for row in grid[:MAX_SIDE]],
            words_from(caption, 40),
            [(abs(int(x)), abs(int(y))) for x, y in marks[: MAX_SIDE**2]],
            BOARDS,
        )
        for grid, caption, marks in data["panels"][:4]
        if any(grid[:MAX_SIDE])
    )
    if fault := data["fault"] or None:
        fault = _flat(Fault, fault, lines=tuple(_flat(Line, each) for each in fault["lines"][:3]))
    return Verdict(**texts, panels=panels, fault=fault)


HEARTBEAT = 0.5  # seconds


class Channel:
    """A process's line to the grader. Replies start with `token`, so no print passes for one."""

    def __init__(self, token: str, waits_to_be_ended: bool) -> None:
        self._token = token
        self._waits = waits_to_be_ended
        self._exit = os._exit
        self._out, self._in = os.fdopen(os.dup(1), "wb"), os.fdopen(os.dup(0), "rb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        self.step = ""
        self.send(started=True)
        threading.Thread(target=self._beat, daemon=True).start()

    def _beat(self) -> None:
        """Keep saying that the process is alive. Only a long call into C can silence this."""
        while True:
            sleep(HEARTBEAT)
            with suppress(MemoryError):
                self.send(alive=True)

    def send(self, **message: Any) -> None:
        self._out.write(f"\n{self._token}{dumps(message)}\n".encode())
        self._out.flush()

    def receive(self) -> Any:
        return loads(self._in.readline())

    def begin(self, step: str) -> None:
        """Announce a step, which takes the blame if the process ends now."""
        self.step = step
        self.send(step=step)

    def leave(self, **last_message: Any) -> NoReturn:
        try:
            self.send(**last_message)
            if self._waits:
                self.send(ended=True)
                self._in.read()  # while this process lives, the grader can find any that it started
        finally:
            self._exit(1)
