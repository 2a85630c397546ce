"""A course as one value, which is handed to code that knows no course."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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
    models: object = None  # a module of model answers, to lend without loading their lessons
    # Answers in words, which an instructor marks: by lesson and name, the title in their cell.
    questions: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    notebooks: Path = Path()  # the folder that holds LESSON.ipynb for each lesson
    address: str = ""  # "module:name", by which the grader's processes find this catalogue
    handouts: Mapping[str, bytes] = field(default_factory=dict)  # a teacher's own notebooks
    points: Mapping[str, float] = field(default_factory=dict)  # where an exercise names its own
    loaded: dict[str, "Exercise"] = field(default_factory=dict)
    editions: Path | None = None  # the folder that holds LANGUAGE/lessons/LESSON.ipynb
    record: Path | None = None  # for each lesson that was ever built, the digests of its cells
    files: Sequence[str] = ()  # those that a teacher puts beside every notebook
    solutions: bool = True  # false if a teacher's own lesson switches them off

    def __post_init__(self) -> None:
        self.base: Catalogue = self  # without any lessons of a teacher's own
        self.lesson_of = {name: key for key, names in self.lessons.items() for name in names}

    def __reduce__(self) -> tuple[Any, ...]:
        return _find, tuple(self.address.split(":"))

    def __iter__(self) -> Iterator[str]:
        return iter(self.lesson_of)

    def __contains__(self, name: object) -> bool:
        return name in self.lesson_of

    def __getitem__(self, name: str) -> "Exercise":
        if name not in self.loaded:
            for each in self.load(self.lesson_of[name]):
                self.loaded.setdefault(each.name, replace(each, catalogue=self))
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
        """Is its solution kept from students? Then its model only says so."""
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
        """The other exercises that its model calls."""
        code = getattr(self.model(name), "__code__", None)
        return [each for each in (code.co_names if code else ()) if each in self and each != name]


def _find(module: str, name: str) -> Any:
    return getattr(import_module(module), name)


def nearest(name: str, known: Iterable[str]) -> str:
    """The known name that is most like this one."""
    import difflib

    return difflib.get_close_matches(name, list(known), n=1, cutoff=0)[0]
