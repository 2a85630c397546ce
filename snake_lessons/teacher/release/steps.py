"""One statement of a teacher's notebook, with what it was seen to do."""

import ast
import dis
from dataclasses import dataclass, field
from itertools import takewhile

from snake_lessons.engine.cells import compiled
from snake_lessons.engine.source import global_names
from snake_lessons.engine.transport import Data
from snake_lessons.teacher.release.markers import AUTHOR
from snake_lessons.teacher.release.questions import Question
from snake_lessons.teacher.release.source import SourceCell
from snake_lessons.teacher.release.tasks import Task

_BY_POSITION = ("solution", "examples", "hidden", "hints")  # the options of `exercise`


@dataclass(eq=False)
class Step:
    """One statement of a teacher's notebook, with what it was seen to do."""

    cell: SourceCell
    filename: str  # which its cell's code was given
    statement: ast.stmt
    sets: set[str]
    changes: set[str] = field(default_factory=set)  # in place
    values: Data = field(default_factory=dict)  # of the data within its reach, before it ran
    tasks: list[Task] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    @property
    def sets_work(self) -> bool:
        return bool(self.tasks or self.questions)

    @property
    def checks(self) -> str | None:
        """The exercise that it checks, if it is a call of `check`."""
        match self.statement:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)) | ast.Name(name)])):
                return name
        return None

    @property
    def imports_the_author(self) -> bool:
        match self.statement:
            case ast.ImportFrom(module, aliases):
                return module == AUTHOR or AUTHOR in [f"{module}.{each.name}" for each in aliases]
            case ast.Import(aliases):
                return AUTHOR in [each.name for each in aliases]
        return False

    @property
    def only_fetches(self) -> bool:
        match self.statement:
            case ast.Import() | ast.ImportFrom() | ast.Assign(value=ast.Call(ast.Name("bring"))):
                return not self.imports_the_author
        return False

    def options_of(self, task: Task) -> dict[str | None, ast.expr]:
        """The expressions in its call of `exercise`. There are none, if a helper made the call."""
        calls = (node for node in ast.walk(self.statement) if isinstance(node, ast.Call))
        for call in calls if task.place.file == self.filename else ():  # the widest first
            if call.lineno <= task.place.line <= (call.end_lineno or 0):
                by_place = takewhile(lambda each: not isinstance(each, ast.Starred), call.args)
                by_name = {each.arg: each.value for each in call.keywords}
                return dict(zip(_BY_POSITION, by_place, strict=False)) | by_name
        return {}


def names_read_by(node: ast.stmt | ast.expr) -> set[str]:
    """The global names that code reads, less those that it sets first, as a loop does."""
    statement = node if isinstance(node, ast.stmt) else ast.copy_location(ast.Expr(node), node)
    try:
        code = compiled(statement)
    except SyntaxError:  # in a cell that fails on purpose
        return set()
    first: dict[str, str] = {}
    for each in dis.get_instructions(code):
        if each.opname in ("LOAD_NAME", "STORE_NAME"):
            first.setdefault(each.argval, each.opname)
    return {name for name in global_names(code) if first.get(name) != "STORE_NAME"}
