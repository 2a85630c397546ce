"""What the kit remembers while one notebook is open."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from snake_lessons.engine.catalogue import Catalogue, nearest
from snake_lessons.engine.limits import is_metered, off_the_meter
from snake_lessons.engine.source import SAVED_CODE, globals_used, is_unwritten
from snake_lessons.locale import Message
from snake_lessons.notebook.handouts import with_handouts
from snake_lessons.notebook.saved_work import Progress, SavedCode
from snake_lessons.notebook.settings import Course, find_course
from snake_lessons.notebook.storage import UserError

if TYPE_CHECKING:
    from snake_lessons.engine.exercise import Exercise
    from snake_lessons.engine.verdict import Verdict
    from snake_lessons.notebook.screen import Screen

Name = str | Callable[..., Any]


@dataclass(eq=False, repr=False)
class Session:
    """One open notebook, or one that is being graded. With no screen, nothing is kept."""

    current: ClassVar["Session | None"] = None  # the one that the lesson's functions use

    catalogue: Catalogue
    folder: Path
    screen: "Screen | None" = None
    judge: Callable[["Exercise", dict[str, Any]], "Verdict"] | None = None  # if not the usual
    on_verdict: Callable[["Verdict"], None] = lambda verdict: None
    on_play: Callable[[Any], None] | None = None  # takes what `play` is given, in place of a page

    def __post_init__(self) -> None:
        self.progress = Progress(self.folder, self.note)
        self.saved_code = SavedCode(self.catalogue, self.folder, self.note)
        self.hints_given: Counter[str] = Counter()
        self.last_failed: dict[str, object] = {}
        self.puzzles: dict[str, list[Any]] = {}  # as each was left
        self.passed: set[str] = set()

    @property
    def can_display(self) -> bool:
        """Is there a page? Not in the grader, nor inside a call that a check or a game makes."""
        return self.screen is not None and not is_metered()

    def note(self, title: str, text: str = "", listing: str = "", tone: str = "note") -> None:
        if self.screen:
            self.screen.note(title, text, listing, tone)

    def course(self, with_its_handouts: bool = False) -> Course:
        """The instructor's settings. Looking for every handout in the folder takes a moment."""
        homes = self._homes()
        catalogue = (
            with_handouts(self.catalogue, *homes[::-1]) if with_its_handouts else self.catalogue
        )
        try:
            course = find_course(catalogue, None, *homes)
        except UserError as error:
            self.note(Message("tell_your_instructor"), str(error))
            return Course(catalogue, solutions=False)
        return course._replace(solutions=course.solutions and self.catalogue.solutions)

    def given_out(self) -> Course:
        """The course with the lessons that the student has, even if course.toml has moved on."""
        from snake_lessons.notebook.history import live_notebooks

        course = self.course(with_its_handouts=True)
        known = course.catalogue.lessons
        had = {
            *course.lessons,
            *course.catalogue.handouts,
            *live_notebooks(self._homes()[-1], known),
        }
        return course._replace(chosen=tuple(lesson for lesson in known if lesson in had))

    def _homes(self) -> list[Path]:
        """This folder, and any student's folder above it: a notebook may have been moved down."""
        from snake_lessons.notebook.history import FOLDER, holds_lessons

        if (self.folder / FOLDER).is_dir():
            return [self.folder]
        above = (
            each for each in self.folder.parents if holds_lessons(each, self.catalogue.lessons)
        )
        return [self.folder, *above]

    def use(self, catalogue: Catalogue) -> None:
        self.catalogue = self.saved_code.catalogue = catalogue

    def name_of(self, exercise: Name) -> str:
        """Name the exercise that a text or a function stands for, even a teacher's own."""
        name = str(getattr(exercise, "__name__", exercise))
        if name in self.catalogue.projects.values():
            raise ValueError(Message("project_is_no_exercise", name=name))
        if name not in self.catalogue:  # the cell that declares it may not have been run
            self.use(with_handouts(self.catalogue, self.folder))
        if name not in self.catalogue and (self.folder / SAVED_CODE / f"{name}.py").is_file():
            from snake_lessons.engine.declared import WithOwnLessons

            saved = [each.stem for each in self.folder.glob(f"{SAVED_CODE}/*.py")]
            brought = {each: "" for each in saved if each not in self.catalogue.lesson_of}
            self.use(WithOwnLessons(self.catalogue, {"": {"exercises": [], "brought": brought}}))
        if name not in self.catalogue:
            other = nearest(name, self.catalogue)
            raise ValueError(Message("no_such_exercise", name=name, nearest=other))
        return name

    def bring(self, exercise: Name) -> Callable[..., Any]:
        """Fetch an earlier function for a set-up cell, and print whose it is."""
        with off_the_meter():
            brought = self.saved_code.bring(self.name_of(exercise))
        if not self.saved_code.loading:
            print(brought.whose)
        return brought.function

    def is_waiting_for(self, functions: Mapping[str, object]) -> bool:
        """Say so if any of them, or any exercise that they call, has no code yet."""
        used = dict(functions)
        for function in functions.values():
            for name, value in globals_used(function).items():
                if name in self.catalogue and value is not None:
                    used[name] = value
        missing = [name for name, each in used.items() if each is None or is_unwritten(each)]
        if missing:
            title = Message("waiting_for", names=", ".join(f"`{name}`" for name in missing))
            self.note(title, Message("write_it_first"), tone="not_attempted")
        return bool(missing)
