"""The protocol between the grader and the process that runs a student's notebook.

The grader sends a `Job`, and the process replies through a `Channel`. The student's code shares
that process and can forge a reply. So replies are JSON, never pickle, and each `..._from` function
checks their types and cuts them to a safe size.

A *step* is one statement or one check. It is *lost* if it has ended a process.
"""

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
from snake_lessons.snake.look import as_hex, ink_on

# How much of a reply is kept. Lengths are in characters.
LONGEST_TEXT, LONGEST_CODE, LONGEST_LABEL = 4000, 20_000, 40  # a label is a caption or a board cell
DEEPEST_WORDS, MOST_PARTS = 6, 40  # sentences within sentences, and side by side
MOST_PANELS, MOST_TRACEBACK_LINES = 4, 3
LONGEST_STATUS = 120
MOST_FRAMES, MOST_CHANGES = 250, 30_000  # in a film, and the cells that change in all of them
BAD_REPLY_ERRORS = (ValueError, TypeError, LookupError, OverflowError, RecursionError)

MOST_MEMORY = 512 * 2**20  # bytes, for one process
MOST_CHECKS = 3  # an answer to a teacher's exercise is tried at this many of its last `check` calls
PATIENT_MULTIPLIER = 10  # a patient job gets this many times the usual time limits
VERSION = "a version"  # the name under which a student's test borrows the function that it tests
HEARTBEAT_SECONDS = 0.5
_FRAME_TEXTS = ("score", "status", "result", "key", "moves")
_TEXT_FIELDS = [each.name for each in fields(Verdict) if each.name not in ("panels", "fault")]


class Work(NamedTuple):
    """One student's notebook for one lesson. marks.db stores the fields in this order."""

    lesson: str
    code: list[tuple[int, str]]  # each code cell's number, from 1, and its text
    code_in_prose: list[tuple[int, str]]  # edited text cells, where code may be typed by mistake
    written: dict[str, str]  # by question, the answers that a person marks
    answers_begun: int  # how many exercises and questions the student has typed an answer to
    given: list[int]  # the numbers of the cells that are still as the lesson has them
    ran_in_order: bool  # every cell once, from the top, as Restart and Run All does
    brought: list[str]  # the student's own earlier functions, as the set-up cell last listed them
    files: Mapping[str, str] = {}  # the files that its code imports or opens, in base 64
    language: str = ENGLISH  # the lesson's language. The process speaks English all the same
    pictures: Mapping[str, list[str]] = {}  # by question, the answer's pictures as data: URLs
    in_code: Sequence[str] = ()  # the questions that are answered in a code cell

    def with_files(self, files: Mapping[str, bytes]) -> "Work":
        return self._replace(files={name: base64.b64encode(files[name]).decode() for name in files})


@dataclass(eq=False, repr=False)
class Job:
    """What one process is to do, and what earlier processes for the same notebook found out."""

    work: Work
    exercises: list[str]
    seed: int = 0
    games: int = 0  # in a tournament, how many games the student's pilot is to play
    only_calls: bool = False  # the process calls the answers, and the grader judges the results
    project: str = ""  # the function that starts a student's own game, which is to be tried out
    is_patient: bool = False  # a second try, which skips no statement and has wider limits
    lost: dict[str, str] = field(default_factory=dict)  # by lost step, the cause
    settled: dict[str, Any] = field(default_factory=dict)  # by finished check, the verdict as data


def job_from(sent: dict[str, Any]) -> Job:
    facts = {name: sent[name] for name in sent.keys() - {"token", "work"}}
    return Job(Work(**sent["work"]), **facts)


class Ended(Exception):
    """A submission's process has ended. The argument names the cause, such as "too_long"."""


def text_from(value: object, longest: int = LONGEST_TEXT) -> str:
    return str(value)[:longest].encode(errors="replace").decode()


def words_as_data(text: object) -> Any:
    """Serialise a sentence as its kind and values, so that it can be shown in any language."""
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
    """Serialise one square of a pictured board."""
    if cell is None or type(cell) is int:
        return cell
    return list(cell) if isinstance(cell, Paint) else repr(cell)[:LONGEST_LABEL]


def _cell_from(data: Any) -> Any:
    if data is None or type(data) is int:
        return data
    if isinstance(data, list):
        return Paint(*(text_from(part, LONGEST_LABEL) for part in data))
    return Other("cell", text_from(data, LONGEST_LABEL))


def verdict_as_data(verdict: Verdict) -> dict[str, Any]:
    data = {name: words_as_data(getattr(verdict, name)) for name in _TEXT_FIELDS}
    data["panels"] = []
    for panel in verdict.panels:
        grid = [list(map(_cell_as_data, row)) for row in panel.grid]
        data["panels"].append([grid, words_as_data(panel.caption), panel.marks])
    return data | {"fault": verdict.fault and _fault_as_data(verdict.fault)}


def _fault_as_data(fault: Fault) -> dict[str, Any]:
    return asdict(fault) | {
        name: words_as_data(getattr(fault, name)) for name in ("summary", "advice", "origins")
    }


def _dataclass_from(kind: Any, data: dict[str, Any], **other_fields: Any) -> Any:
    """Build a dataclass, converting each str, int or bool field of `data` to its declared type."""
    converters: dict[Any, Any] = {str: words_from, int: int, bool: bool}
    simple = [each for each in fields(kind) if each.type in converters]
    values = {each.name: converters[each.type](data[each.name]) for each in simple}
    return kind(**values, **other_fields)


def verdict_from(data: dict[str, Any]) -> Verdict:
    """Undo `verdict_as_data`. Raises ValueError, TypeError or KeyError for anything else."""
    if data["status"] not in get_args(Status):
        raise ValueError("no such status")
    texts: dict[str, Any] = {name: words_from(data[name] or "") for name in _TEXT_FIELDS}
    texts |= {name: None for name in ("expected", "got") if data[name] is None}
    panels = tuple(
        Panel(
            [list(map(_cell_from, row[:MAX_SIDE])) for row in grid[:MAX_SIDE]],
            words_from(caption, LONGEST_LABEL),
            [(abs(int(x)), abs(int(y))) for x, y in marks[: MAX_SIDE**2]],
            BOARDS,
        )
        for grid, caption, marks in data["panels"][:MOST_PANELS]
        if any(grid[:MAX_SIDE])
    )
    fault = None
    if data["fault"]:
        traceback = data["fault"]["lines"][:MOST_TRACEBACK_LINES]
        lines = tuple(_dataclass_from(Line, line) for line in traceback)
        fault = _dataclass_from(Fault, data["fault"], lines=lines)
    return Verdict(**texts, panels=panels, fault=fault)


def film_from(data: dict[str, Any]) -> dict[str, Any]:
    """Check a project's film, which inside/tryout.py describes, for the desk's film.js to draw."""
    frames: list[dict[str, Any]] = []
    looks, count = {}, 0
    for frame in data["frames"][:MOST_FRAMES]:
        width, height = (min(max(int(frame[side]), 1), MAX_SIDE) for side in ("width", "height"))
        changes = [
            [int(x) % width, int(y) % height, text_from(cell, LONGEST_LABEL)]
            for x, y, cell in frame["changes"]
        ]
        if (count := count + len(changes)) > MOST_CHANGES:
            break
        texts = {name: text_from(frame[name], LONGEST_STATUS) for name in _FRAME_TEXTS}
        frames.append({"width": width, "height": height, "changes": changes, **texts})
    for cell in {"0", *(cell for frame in frames for _, _, cell in frame["changes"])}:
        colour, mark = (text_from(part, LONGEST_LABEL) for part in data["looks"][cell])
        looks[cell] = {"colour": as_hex(colour), "ink": ink_on(colour), "mark": mark}
    return {"frames": frames, "looks": looks}


class Channel:
    """The process's end of the connection. Replies start with `token`, unlike stray output."""

    def __init__(self, token: str, waits_to_be_ended: bool) -> None:
        self._token = token
        self._waits_to_be_ended = waits_to_be_ended
        self._exit = os._exit  # kept now, in case the student's code replaces it
        # Keep private copies of the pipes to the grader. Then point standard input, output and
        # error (0, 1 and 2) at nothing, so that the student's `input` and `print` cannot use them.
        self._in = os.fdopen(os.dup(0), "rb")
        self._out = os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        self.step = ""
        self.send(started=True)
        threading.Thread(target=self._beat, daemon=True).start()

    def _beat(self) -> None:
        """Keep saying that the process is alive. Only a long call into C can silence this."""
        while True:
            sleep(HEARTBEAT_SECONDS)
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
        """Send a last message, and end the process."""
        try:
            self.send(**last_message)
            if self._waits_to_be_ended:
                self.send(ended=True)
                self._in.read()  # while this process lives, the grader can find any that it started
        finally:
            self._exit(1)
