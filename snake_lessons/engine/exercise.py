"""What an exercise is made of: a model solution, the cases to try, and a judge.

A `Case` is one call. A `Trial` holds what the model and the student's answer each did in that case.
A judge looks at the trial, and returns a `Problem` if the answer is wrong. A `share` scales the
limits on a call's work: 0.5 allows half as much as usual.
"""

import ast
import random
from collections.abc import Callable, Collection, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from io import StringIO
from typing import Any, NamedTuple

from snake_lessons.engine.calls import PRINT_LIMIT, Stopped, guarded_or_raise
from snake_lessons.engine.catalogue import Catalogue
from snake_lessons.engine.faults import Fault
from snake_lessons.engine.pictures import NO_PICTURES, Grid, Pictures, is_grid
from snake_lessons.engine.source import definition_of, is_unwritten, parse_cell
from snake_lessons.engine.values import plain, written
from snake_lessons.locale import WORDING, Phrase

GENERATED_CASES = 40  # random cases in a notebook's check
FURTHER_CASES = 20  # more random cases, which only the grader tries
LONGEST_ARGUMENT = 160  # characters, where a call is shown


def call_text(function: str, arguments: dict[str, Any], pictures: Pictures) -> str:
    """Write a call as Python. An argument that has a picture is only named."""
    shown = (
        name if callable(value) or pictures.can_show(value) else written(value, LONGEST_ARGUMENT)
        for name, value in arguments.items()
    )
    return f"{function}({', '.join(shown)})"


class Case:
    """One call to try: a title, and the arguments in order.

    The argument that `pictures.subject` names may be given as a drawing in text. An argument
    that is a class or a function is called, to make a fresh value each time.
    """

    pictures = NO_PICTURES  # a course sets its own in a subclass
    has_pictures = True  # a teacher may switch them off for one exercise
    may_stop = False  # if true, an error goes to the judge, since it may be the right outcome
    needs: Collection[str] = ()  # the notebook's global names that the case may use
    print_limit = PRINT_LIMIT
    tolerance: float | None = None  # `abs_tol` for `math.isclose`; None if floats must be exact

    def __init__(self, title: str, **arguments: Any) -> None:
        if isinstance(drawing := arguments.get(self.pictures.subject), str):
            arguments[self.pictures.subject] = self.pictures.read(drawing)
        self.title = title if isinstance(title, WORDING) else Phrase(str(title))
        self.arguments = arguments

    def fresh_arguments(self) -> dict[str, Any]:
        return {name: self._fresh(name, value) for name, value in self.arguments.items()}

    def _fresh(self, name: str, value: Any) -> Any:
        if name == self.pictures.subject and is_grid(value):  # a shortcut, for speed only
            return [row[:] for row in value]
        return value() if callable(value) else plain(value)

    def apply(self, function: Callable[..., Any], arguments: dict[str, Any]) -> Any:
        return function(*arguments.values())

    def text(self, name: str) -> str:
        return call_text(name, self.arguments, self.pictures if self.has_pictures else NO_PICTURES)

    def pictured(self) -> dict[str, Any]:
        """The values to draw beside a failure."""
        return self.arguments

    def explained(self, fault: Fault) -> Fault:
        """Add to a fault what only this case knows about it."""
        return fault

    def for_replay(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """A function that takes this case's arguments, for the replay to step through."""
        return function

    def size(self) -> tuple[int, int]:
        """A key that sorts easy cases first: by the grids' area, then by the other arguments."""
        area = rest = 0
        for value in self.arguments.values():
            if is_grid(value):
                area += len(value) * len(value[0])
            elif isinstance(value, list) or self.pictures.subject not in self.arguments:
                rest += _amount(value)
        return area, rest


def _amount(value: object) -> int:
    """How big a value looks: the length of a collection, or the size of a number."""
    if isinstance(value, tuple):
        return sum(map(_amount, value))
    if isinstance(value, list | set | frozenset | dict):
        return len(value)
    return abs(value) if isinstance(value, int) else 0


class Call(NamedTuple):
    """What a function returned, its arguments as it left them, and what it printed."""

    result: Any
    after: dict[str, Any]
    printed: str = ""
    fault: Fault | None = None  # only in a case that may stop


def call(function: Callable[..., Any], case: Case) -> Call:
    """Call a model in one case, with no limits. For a student's answer, use `ask`."""
    arguments = case.fresh_arguments()
    result = case.apply(function, arguments)
    after = {
        name: value if callable(case.arguments[name]) else plain(value)
        for name, value in arguments.items()
    }
    return Call(plain(result), after)


class Remote(NamedTuple):
    """A student's function that runs in another process. Its `ask` may raise Stopped."""

    ask: Callable[[Case], Call]

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """Call it like a local function: a change that it makes to a list reaches the caller."""
        case = Case("")
        case.arguments = {f"{index}": value for index, value in enumerate(arguments)}
        case.arguments |= {f"{name}=": value for name, value in options.items()}
        answered = self.ask(case)
        for name, value in case.arguments.items():
            _make_like(value, answered.after[name])
        return answered.result


def _make_like(value: Any, other: Any) -> None:
    """Change `value` in place to equal `other`. A grid keeps its rows, which a caller may hold."""
    if is_grid(value) and is_grid(other) and len(value) == len(other):
        for row, new_row in zip(value, other, strict=True):
            row[:] = new_row
    elif isinstance(value, list) and isinstance(other, list):
        value[:] = other
    elif isinstance(value, dict | set) and type(other) in (dict, set):
        value.clear()
        value.update(other)


def ask(answer: Callable[..., Any], case: Case, share: float = 1) -> Call:
    """Call a student's answer in one case. Raises Stopped if it crashes or never ends."""
    try:
        if isinstance(answer, Remote):
            return answer.ask(case)
        outcome = guarded_or_raise(lambda: call(answer, case), share, case.print_limit)
    except Stopped as stop:
        stop.fault = case.explained(stop.fault)
        if not case.may_stop or stop.fault.is_no_verdict:
            raise
        return Call(None, case.arguments, stop.printed, stop.fault)
    return Call(outcome.result.result, outcome.result.after, outcome.printed)


@dataclass(eq=False, repr=False)
class Trial:
    """One case, run by the student's answer and by the model. A judge may ask for more calls."""

    case: Case
    function: Callable[..., Any]
    namespace: dict[str, Any]
    got: Call
    expected: Call
    share: float = 1  # of the limits, for each further call

    @property
    def before(self) -> dict[str, Any]:
        return self.case.arguments

    def again(self) -> "Trial":
        return replace(self, got=ask(self.function, self.case, self.share))

    def probe(self, action: Callable[[Any], Any]) -> Any:
        """Run `action(answer)` within the limits of one call, and return a copy of its result."""
        return self._within_the_limits(lambda: plain(action(self.function)))

    def answer(self, *arguments: Any, **options: Any) -> Any:
        """Call the answer with other arguments."""
        return self._within_the_limits(lambda: self.function(*arguments, **options))

    def _within_the_limits(self, work: Callable[[], Any]) -> Any:
        if isinstance(self.function, Remote):  # its own process applies them
            return work()
        return guarded_or_raise(work, self.share).result


@dataclass
class Problem:
    """What was wrong, with what to set side by side: two grids, two texts, or both."""

    message: str
    expected_grid: Grid | None = None
    got_grid: Grid | None = None
    expected_text: str | None = None
    got_text: str | None = None
    kind: str = ""  # set by a judge that has already named the mistake in its message
    case: Case | None = None  # a smaller case than the one tried, which shows it better
    fault: Fault | None = None  # an error in one of the judge's own calls, on that case
    captions: tuple[str, str] | None = None  # for the grids, in place of "Expected" and "Yours"


Judge = Callable[[Trial], Problem | None]


def _by_result(trial: Trial) -> Problem | None:
    from snake_lessons.engine.judges import by_result  # late, since it imports this module

    return by_result(trial)


class Rule:
    """One rule of a task, which a student is reminded of when a case that tests it fails.

    In `Rule("rule_not_found", hint=2, result=None)`, the first is the sentence in english.toml,
    and hint number 2 is offered with it. The rest says which cases test the rule: by an argument,
    the expected `result`, the `case`'s title, the kind of `problem`, or the last `line` of a
    script. A list means any one of its values.
    """

    def __init__(self, kind: str, hint: int, **when: Any) -> None:
        self.kind, self.hint, self.when = kind, hint, when

    def fits(self, facts: dict[str, Any]) -> bool:
        for name, wanted in self.when.items():
            choices = wanted if type(wanted) is list else [wanted]
            if name not in facts or facts[name] not in choices:
                return False
        return True


@dataclass(eq=False)
class Exercise:
    """One task: its model solution, and the cases in which an answer must do the same.

    `generate` makes a random case, and `judge` decides each case. `review` takes a last look at an
    answer that has passed every case.
    """

    model: Callable[..., Any]
    cases: Sequence[Case]
    generate: Callable[[random.Random], Case] | None = None
    judge: Judge = _by_result
    hints: Sequence[str] = ()
    review: Callable[[Callable[..., Any]], Problem | None] | None = None
    starter: str = ""  # the code that students start from, where that is more than `...`
    cell: str = ""  # its whole cell, as students are given it
    twins: Sequence[Callable[..., Any]] = ()  # other parts of the kit that do the same job
    is_from_scratch: bool = field(default=False, kw_only=True)  # not even its `def` line is given
    other_starters: Sequence[str] = field(default=(), kw_only=True)  # its translations
    rules: Sequence[Rule] = field(default=(), kw_only=True)
    catalogue: Catalogue = field(default_factory=Catalogue, repr=False)
    # Worked out once: the cases of each seed, and what the model does in each case.
    cases_by_seed: dict[int, list[Case]] = field(default_factory=dict, init=False)
    expected: dict[Case, Call] = field(default_factory=dict, init=False)

    def __getstate__(self) -> dict[str, Any]:
        """What is pickled for the grader's processes, which are sent the cases ready-made."""
        return vars(self) | {"generate": None}

    @property
    def name(self) -> str:
        return self.model.__name__

    @property
    def keyword(self) -> str:
        return "class" if isinstance(self.model, type) else "def"

    @property
    def is_private(self) -> bool:
        """Whether it is a teacher's own, so that its model is kept from students."""
        return self.catalogue.is_private(self.name)

    @property
    def is_to_be_mended(self) -> bool:
        """Whether the student is given broken code, and not a gap to fill."""
        return bool(self.starter) and "..." not in self.starter.split()

    def is_starter(self, definition: ast.AST) -> bool:
        versions = parse_cell("\n".join([self.starter, *self.other_starters])).body
        return any(ast.dump(each) == ast.dump(definition) for each in versions)

    def is_still_broken(self, answer: object) -> bool:
        found = definition_of(answer) if self.starter else None
        return found is not None and self.is_starter(found[1])

    def is_attempted(self, answer: object) -> bool:
        """Has the student written any of it? In a class with a starter, any change counts."""
        is_empty = is_unwritten(answer) and not (self.starter and self.keyword == "class")
        return callable(answer) and not is_empty and not self.is_still_broken(answer)

    def cases_for(self, seed: int) -> list[Case]:
        """The cases, smallest first. Seed 0 gives a notebook's; other seeds give a grader's."""
        if seed not in self.cases_by_seed:
            cases = [] if seed else list(self.cases)
            if self.generate:
                chance = random.Random(seed)
                count = FURTHER_CASES if seed else GENERATED_CASES
                cases += [self.generate(chance) for _ in range(count)]
            self.cases_by_seed[seed] = sorted(cases, key=Case.size)
        return self.cases_by_seed[seed]

    def expect(self, case: Case) -> Call:
        """Return what the model does in a case, without disturbing the state of `random`."""
        if case not in self.expected:
            state = random.getstate()
            random.seed(0)
            try:
                with redirect_stdout(StringIO()):
                    self.expected[case] = call(self.model, case)
            except Exception:
                if not case.may_stop:
                    raise
                self.expected[case] = Call(None, case.arguments)
            random.setstate(state)
        return self.expected[case]
