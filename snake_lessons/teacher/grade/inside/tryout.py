"""Tries out a student's own game for its marker, and sends each test's result and a film.

A film has `frames`, each with the cells that have changed, and the `looks` of those cells.
"""

import builtins
from collections.abc import Collection
from pathlib import PureWindowsPath
from typing import Any

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.faults import Fault
from snake_lessons.locale import Joined, Message
from snake_lessons.notebook.project import Film, film_of, run_test, tests_in
from snake_lessons.notebook.session import Session
from snake_lessons.snake.look import Theme, own_cell_in
from snake_lessons.teacher.grade.inside import run_noting_checks
from snake_lessons.teacher.grade.protocol import Channel, Job, words_as_data

GAME = "the game"  # the name of that step. Each test is a step too, under its own name
BODY = HEAD + 1


def try_out(catalogue: Catalogue, job: Job, channel: Channel) -> None:
    _open_files_as_windows_does(job.work.files)
    program, _ = run_noting_checks(catalogue, job, channel)
    namespace = program.namespace
    for name, test in tests_in(namespace).items():
        if not (fault := _earlier_ending(job, name)):
            channel.begin(name)
            fault = run_test(namespace, test)
        channel.send(test=name, trouble=_in_words(fault))
    film = Film([], fault=_earlier_ending(job, GAME))
    if not film.fault:
        assert Session.current
        channel.begin(GAME)
        film = film_of(Session.current, namespace, job.project)
    channel.send(film=_as_data(film), moves=film.moves, trouble=_in_words(film.fault))


def _open_files_as_windows_does(names: Collection[str]) -> None:
    """Let `open("Levels\\\\one.txt")` find levels/one.txt, as it did on the student's laptop."""
    by_spelling, usual = {name.casefold(): name for name in names}, builtins.open

    def open(file: Any, *options: Any, **more: Any) -> Any:
        if isinstance(file, str) and file not in names:
            file = by_spelling.get(PureWindowsPath(file).as_posix().casefold(), file)
        return usual(file, *options, **more)

    vars(builtins)["open"] = open


def _earlier_ending(job: Job, step: str) -> Fault | None:
    """Why this step ended an earlier process, if it did."""
    cause = job.lost.get(step)
    return Fault(Message("had_to_be_stopped", cause=Message(cause))) if cause else None


def _in_words(fault: Fault | None) -> Any:
    if not fault:
        return ""
    places = [
        Message("at_line", name=line.function, line=line.number, code=line.text)
        for line in fault.lines[-1:]
    ]
    return words_as_data(Joined(*places, fault.summary))


def _as_data(film: Film) -> dict[str, Any]:
    frames, values = [], {EMPTY}
    size, before = (0, 0), dict[tuple[int, int], int]()
    for frame in film.frames:
        # The whole body gets one number, so that a move changes few cells.
        cells = {
            (x, y): BODY if HEAD < cell < FOOD else cell
            for y, row in enumerate(frame.board)
            for x, cell in enumerate(row)
        }
        width, height = len(frame.board[0]), len(frame.board)
        if size != (width, height):
            size, before = (width, height), dict.fromkeys(cells, EMPTY)
        changes = [[*place, cell] for place, cell in cells.items() if cell != before[place]]
        facts = frame._asdict() | {"width": width, "height": height, "changes": changes}
        del facts["board"]
        frames.append(facts)
        values.update(cells.values())
        before = cells
    return {"frames": frames, "looks": {cell: _look_of(cell, film.theme) for cell in values}}


def _look_of(cell: int, theme: Theme) -> tuple[str, str]:
    """A cell's colour, and its mark."""
    usual = {
        EMPTY: (theme.floor, ""),
        WALL: (theme.wall, ""),
        HEAD: (theme.head, ":"),
        BODY: (theme.body, ""),
        FOOD: (theme.food, "•"),
    }
    own = own_cell_in(theme, cell)
    return usual.get(cell, (own.colour, own.mark))
