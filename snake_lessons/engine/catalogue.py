"""A course as one value: its lessons, exercises and pictures. The engine knows nothing else.

A model is an exercise's solution. `declared.WithOwnLessons` adds a teacher's lessons to a course.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snake_lessons.engine.pictures import NO_PICTURES, Pictures

if TYPE_CHECKING:
    from snake_lessons.engine.diagnosis.evidence import Additions
    from snake_lessons.engine.exercise import Exercise


@dataclass(eq=False, repr=False)
class Catalogue:
    """A course's lessons and exercises, in order. A lesson is loaded when it is first needed."""

    lessons: Mapping[str, Sequence[str]] = field(default_factory=dict)
    load: Callable[[str], Iterable["Exercise"]] = lambda lesson: ()
    pictures: Pictures = NO_PICTURES
    diagnoses: Callable[[], "Additions"] | None = None  # called only once a check has failed
    models: object = None  # a module with every model, so that one can be had without its lesson
    # Questions that are answered in words, and marked by hand: {lesson: {name: title}}.
    questions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # By lesson, the question that a student answers with a whole program. A function of that name
    # starts it.
    projects: Mapping[str, str] = field(default_factory=dict)
    rubrics: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by question
    # Lessons that no other builds on. A teacher's own work may take their names and numbers.
    optional: Collection[str] = ()
    notebooks: Path = Path()  # the folder that holds LESSON.ipynb for each lesson
    address: str = ""  # "module:name", by which the grader's processes find this catalogue
    handouts: Mapping[str, bytes] = field(default_factory=dict)  # a teacher's own notebooks
    points: Mapping[str, float] = field(default_factory=dict)  # where they are not the usual
    loaded: dict[str, "Exercise"] = field(default_factory=dict)
    editions: Path | None = None  # the folder that holds LANGUAGE/lessons/LESSON.ipynb
    record: Path | None = None  # a file with checksums of the cells of every version of each lesson
    files: Sequence[str] = ()  # the files that a teacher puts beside every notebook
    solutions: bool = True  # false if a teacher's own lesson switches them off

    def __post_init__(self) -> None:
        self.base: Catalogue = self  # without any lessons of a teacher's own
        self.lesson_of = {name: lesson for lesson, names in self.lessons.items() for name in names}

    def __reduce__(self) -> tuple[Any, ...]:
        return _find, tuple(self.address.split(":"))  # it is pickled as its address alone

    def __iter__(self) -> Iterator[str]:
        return iter(self.lesson_of)

    def __contains__(self, name: object) -> bool:
        return name in self.lesson_of

    def __getitem__(self, name: str) -> "Exercise":
        if name not in self.loaded:
            for exercise in self.load(self.lesson_of[name]):
                self.loaded.setdefault(exercise.name, replace(exercise, catalogue=self))
        return self.loaded[name]

    def notebook_in(self, language: str, lesson: str) -> Path:
        """Where a lesson's notebook is. It is the English one if there is no translation."""
        english = self.notebooks / f"{lesson}.ipynb"
        translated = self.editions and self.editions / language / "lessons" / english.name
        return translated if translated and translated.is_file() else english

    def model(self, name: str) -> Callable[..., Any]:
        if name in self.loaded or self.models is None:
            return self[name].model
        return getattr(self.models, name)  # type: ignore[no-any-return]

    def is_private(self, name: str) -> bool:
        """Is this exercise's solution kept from students? Then its model only raises an error."""
        return False

    def for_lesson(self, lesson: str) -> "Catalogue":
        """The catalogue without a teacher's other lessons, which may not be out yet."""
        return self

    def before(self, name: str) -> list[str]:
        names = list(self)
        return names[: names.index(name)]

    def marked_in(self, lesson: str) -> list[str]:
        """A lesson's exercises, each with its parts, and then its questions."""
        exercises = (each for name in self.lessons[lesson] for each in [name, *self.parts(name)])
        return [*exercises, *self.questions.get(lesson, {})]

    def parts(self, name: str) -> list[str]:
        """The names under which an exercise earns further points."""
        return []

    def uses(self, name: str) -> list[str]:
        """List the other exercises that this exercise's model calls."""
        code = getattr(self.model(name), "__code__", None)
        mentioned = code.co_names if code else ()
        return [other for other in mentioned if other in self and other != name]


def _find(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that is most like this one."""
    import difflib

    return difflib.get_close_matches(name, list(known), n=1, cutoff=0)[0]
