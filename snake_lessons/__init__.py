"""The names that a student meets. Each loads what it needs when it is first called.

Here the Snake course is handed to code that knows no course. To read how the game works, start
with the folder `snake`. docs/architecture.md describes the others.
"""

import sys

# Before all else, which an older Python cannot import. It must be able to parse this file.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"The course needs Python 3.11 or newer, but this is {sys.version.split()[0]}. "
        "You can get a newer one from https://www.python.org/downloads/"
    )

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snake_lessons.board import EMPTY, FOOD, HEAD, WALL, Block, Board, Position

if TYPE_CHECKING:
    from snake_lessons.notebook.session import Name, Session
    from snake_lessons.snake.canvas import Canvas

__all__ = [
    "EMPTY",
    "FOOD",
    "HEAD",
    "WALL",
    "Block",
    "Board",
    "Canvas",
    "Position",
    "bring",
    "check",
    "hint",
    "play",
    "plot",
    "puzzle",
    "race",
    "ready",
    "replay",
    "show",
    "solution",
]


_THE_KITS: Any = "the kit's"  # as a default of `play`: use the kit's own function


def _session() -> "Session":
    from snake_lessons.notebook.session import Session

    if Session.current is None:
        from snake_lessons.course import SNAKE
        from snake_lessons.locale import speak
        from snake_lessons.notebook.language import language_of_a_kernel
        from snake_lessons.notebook.screen import Screen

        speak(language_of_a_kernel(Path.cwd(), SNAKE.lessons))
        Session.current = Session(SNAKE, Path.cwd(), Screen())  # a kernel starts in its folder
    return Session.current


def _callers_names() -> dict[str, Any]:
    """The names of the cell that called the function that calls this."""
    return sys._getframe(2).f_globals


def check(exercise: "Name | None" = None) -> None:
    """Try your function, and show the smallest case that goes wrong. check() shows progress."""
    from snake_lessons.notebook import checks

    if exercise is None:
        checks.show_progress(_session())
    else:
        checks.check(_session(), _callers_names(), exercise)


def hint(exercise: "Name") -> None:
    """Show a hint. Each time you ask, you get one more."""
    from snake_lessons.notebook import checks

    checks.hint(_session(), exercise)


def puzzle(exercise: "Name") -> None:
    """Put the solution's lines in order: a step between the last hint and the solution."""
    if _session().can_display:
        from snake_lessons.notebook import checks

        checks.puzzle(_session(), exercise)


def solution(exercise: "Name") -> None:
    """Show one way to write the function."""
    from snake_lessons.notebook import checks

    checks.solution(_session(), exercise)


def ready(*exercises: "Name") -> bool:
    """Are these functions written? If not, say which ones the cell is waiting for."""
    from snake_lessons.notebook import checks

    return checks.ready(_session(), _callers_names(), exercises)


def bring(exercise: "Name") -> Callable[..., Any]:
    """Fetch a function from an earlier lesson: yours if it passed, or else the kit's."""
    return _session().bring(exercise)


def show(*things: Any, numbers: bool = True, colours: Mapping[Any, Any] | None = None) -> None:
    """Show a canvas; boards or striped snakes, side by side; a function, or how two differ."""
    from snake_lessons.notebook.stills import show

    show(_session(), things, numbers, colours)


def plot(
    xs: Iterable[float], lines: Mapping[str, Iterable[float]], across: str = "x", up: str = "y"
) -> None:
    """Draw a line for each name in `lines`, through its numbers. `across` and `up` are labels."""
    if _session().can_display:
        from snake_lessons.notebook.stills import plot

        plot(xs, lines, across, up)


def replay(function: "Name", *arguments: Any, colours: Mapping[Any, Any] | None = None) -> None:
    """Step through a call, line by line. With no arguments, use a case from its check."""
    if _session().can_display:
        from snake_lessons.notebook.replay import replay

        replay(_session(), _callers_names(), function, arguments, colours)


def race(*pilots: Callable[[Board], str], games: int = 10, seed: int = 0) -> None:
    """Let pilots play the same games on the 12 by 12 board. The replay is of the first game."""
    if _session().can_display:
        from snake_lessons.notebook.games import race

        race(_session(), pilots, games, seed)


def play(
    new_game: Callable[[], Any] = _THE_KITS,
    steer: Callable[[str, list[str]], str] = _THE_KITS,
    tick: Callable[[Any, str], str] = _THE_KITS,
    *,
    delay: float | Callable[[int], float] = 500,
    colours: Mapping[Any, Any] | None = None,
    numbers: bool = False,
    score: Callable[[int, str, int], int] | None = _THE_KITS,
    worth: Callable[[], int] | None = None,
    screen: Callable[[str, int], str] | None = None,
    control: Callable[[str, str], str] | None = None,
    changed: Callable[[Board, Board], list[Position]] | None = None,
    wipe: bool = False,
    status: Callable[[Any, int], str] | None = None,
    keys: Mapping[str, Callable[[Any], object]] | None = None,
) -> None:
    """Play Snake, with your own functions or the kit's. `delay` is milliseconds per move.

    Lessons 7 and 12 explain the other options, and lesson 8 how a game can be an object.
    """
    session = _session()
    if not session.can_display and not session.on_play:
        return
    from snake_lessons import reference
    from snake_lessons.snake.game import options_from

    extras = dict(score=score, worth=worth, screen=screen, control=control, changed=changed)
    functions: dict[str, Any] = dict(new_game=new_game, steer=steer, tick=tick)
    for name, function in (*extras.items(), ("status", status)):
        if function is not None:
            functions[name] = function
    for name, function in functions.items():
        if function is _THE_KITS:
            functions[name] = getattr(reference, "add_score" if name == "score" else name)
    options = options_from(functions, delay, colours, keys or {})
    options = options._replace(numbers=bool(numbers), wipe=bool(wipe))
    if session.on_play:
        session.on_play(options)
    else:
        from snake_lessons.notebook import games

        games.play(session, options)


def _declare(declaration: dict[str, Any]) -> None:
    """Add a handout's exercises. Its first cell calls this, so the name must stay."""
    from snake_lessons.notebook import checks

    checks.declare(_session(), declaration)


def _press(button: str, notebook: str, value: str) -> None:
    """Do what a button above a lesson asks. The page reads what this prints."""
    from snake_lessons.course import terminal_game
    from snake_lessons.notebook import toolbar

    hand_in = _hand_in_here if sys.platform == "emscripten" else toolbar.hand_in_from_outside
    print(toolbar.press(_session(), terminal_game, hand_in, button, notebook, value))


def _hand_in_here(folder: Path) -> tuple[list[str], Path | None]:
    """Hand in from a browser, which can start no process, so its page starts a kernel for this."""
    from snake_lessons.notebook.folder import ZIP_NAME
    from snake_lessons.notebook.settings import course_in
    from snake_lessons.teacher.submit import submit

    return submit(folder, None, course_in(_session().catalogue, folder)), folder / ZIP_NAME


def __getattr__(name: str) -> object:
    """Give `Canvas`. It is a widget, so it is loaded only by the lessons that draw."""
    if name != "Canvas":
        raise AttributeError(f"module 'snake_lessons' has no attribute {name!r}")
    from snake_lessons.notebook.session import Session

    if Session.current and not Session.current.screen:
        from snake_lessons.snake.offscreen import NowhereCanvas

        return NowhereCanvas
    from snake_lessons.snake.canvas import Canvas

    return Canvas


_shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
if _shell:
    from snake_lessons.notebook import cell_help

    cell_help.install(_shell, _session, __all__)
