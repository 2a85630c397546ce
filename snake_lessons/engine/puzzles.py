"""Makes a puzzle from a solution: its lines to put in order, with a wrong line or two among them.

A solution of one line gets a blank to fill in instead.
"""

import __future__

import ast
import inspect
import random
import textwrap
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from snake_lessons.engine.calls import guarded
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.runner import judge_answer, problem_from
from snake_lessons.engine.source import parse_cell, remember_lines
from snake_lessons.engine.syntax_errors import causes_of
from snake_lessons.engine.verdict import Verdict
from snake_lessons.locale import Joined, Message
from snake_lessons.locale.code import code_in_this_language

INDENT = "    "
BLANK = "____"
SHORT = 4  # lines, of a puzzle that gets just one wrong line
Mistake = Callable[[Any, str], str | None]  # from a node and its source, the text in its place
_SIGNS = {ast.LtE: "<", ast.Lt: "<=", ast.GtE: ">", ast.Eq: "!=", ast.NotEq: "==", ast.In: "=="}
# What makes a whole statement of a line that opens a block.
_BEFORE, _AFTER = "if 0: pass\n", " pass"


class Piece(NamedTuple):
    """A statement, or the line that opens a block. One that is given cannot be moved."""

    text: str
    depth: int
    is_given: bool = False


class Puzzle(NamedTuple):
    given: list[Piece]
    loose: list[str]  # shuffled, with the wrong ones among them
    wrong: int  # how many of them


def puzzle_for(exercise: Exercise) -> Puzzle:
    """Make an exercise's puzzle, which is the same every time."""
    pieces = solved(exercise)
    given = [each for each in pieces if each.is_given]
    right = [each.text for each in pieces if not each.is_given]
    if len(right) == 1:
        return Puzzle([each if each.is_given else _with_a_blank(each) for each in pieces], [], 0)
    found = filter(None, (_wrong_line(exercise, pieces, each) for each in USUAL_MISTAKES))
    wrong = list(islice(found, 1 if len(right) <= SHORT else 2))
    loose, chance = [*right, *wrong], random.Random(exercise.name)
    # Until the right lines are out of order.
    while [each for each in loose if each not in wrong] == right and len(set(right)) > 1:
        chance.shuffle(loose)
    return Puzzle(given, loose, len(wrong))


def solved(exercise: Exercise) -> list[Piece]:
    """The solution as pieces, without comments. `def` lines and ready-made methods are given."""
    source = code_in_this_language(textwrap.dedent(inspect.getsource(exercise.model)))
    cell = ast.walk(parse_cell("" if exercise.is_to_be_mended else exercise.cell))
    in_the_cell = [ast.dump(each) for each in cell if isinstance(each, ast.FunctionDef)]
    lines = [line.encode() for line in source.split("\n")]  # a node's columns count bytes

    def pieces(block: list[Any], depth: int, is_given: bool) -> Iterator[Piece]:
        for node in block:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                continue  # a docstring
            body, others = getattr(node, "body", []), getattr(node, "orelse", [])
            own = lines[node.lineno - 1 : body[0].lineno - 1 if body else node.end_lineno]
            own[-1] = own[-1][: None if body else node.end_col_offset]
            text = textwrap.dedent(b"\n".join(own).decode()).rstrip()
            opens = isinstance(node, ast.FunctionDef | ast.ClassDef)
            yield Piece(text, depth, is_given or opens)
            yield from pieces(body, depth + 1, is_given or ast.dump(node) in in_the_cell)
            if others and others[0].col_offset == node.col_offset:  # an `elif`
                yield from pieces(others, depth, is_given)
            elif others:
                yield Piece("else:", depth, is_given)
                yield from pieces(others, depth + 1, is_given)

    return list(pieces(ast.parse(source).body, 0, False))


def _with_a_blank(piece: Piece) -> Piece:
    """Blank out the last part of what the line works out."""
    line: Any = ast.parse(piece.text).body[0]
    parts = [each for each in ast.iter_child_nodes(line.value) if isinstance(each, ast.expr)]
    start, _, end = piece.text.rpartition(
        ast.get_source_segment(piece.text, parts[-1] if parts else line.value) or ""
    )
    return Piece(start + BLANK + end, piece.depth, is_given=True)


def _wrong_line(exercise: Exercise, pieces: list[Piece], mistake: Mistake) -> str | None:
    """A line of the solution with this mistake in it, if the check is seen to refuse it."""
    for index, piece in enumerate(pieces):
        for text in wrong_versions("" if piece.is_given else piece.text, mistake):
            changed = [*pieces[:index], piece._replace(text=text), *pieces[index + 1 :]]
            is_new = all(text != each.text for each in pieces)
            if is_new and verdict_on_pieces(exercise, changed, judge_answer).status == "failed":
                return text
    return None


def verdict_on_pieces(
    exercise: Exercise,
    pieces: Sequence[Piece],
    judge: Callable[[Exercise, dict[str, Any]], Verdict],
) -> Verdict:
    """Check an arrangement. It runs among the solutions' names, apart from the notebook."""
    source = "".join(textwrap.indent(each.text, INDENT * each.depth) + "\n" for each in pieces)
    filename, namespace = f"<puzzle {hash(source)}>", dict(vars(inspect.getmodule(exercise.model)))
    if BLANK in source:
        return Verdict(exercise.name, "failed", Message("puzzle_is_blank"))
    remember_lines(filename, source)
    try:
        code = compile(source, filename, "exec", __future__.annotations.compiler_flag)
    except SyntaxError as error:
        return Verdict(exercise.name, "failed", _why_unreadable(error, source))
    if fault := guarded(lambda: exec(code, namespace)).fault:  # a line outside a class's methods
        return Verdict(exercise.name, "failed", problem_from(fault).message, fault=fault)
    return judge(exercise, namespace)


def _why_unreadable(error: SyntaxError, source: str) -> str:
    if error.msg.startswith("expected an indented block"):  # which ends with its line's number
        return Message("puzzle_empty_block", line=error.msg.split()[-1])
    kind = "puzzle_indentation" if isinstance(error, IndentationError) else "puzzle_unreadable"
    return Joined(Message(kind, line=error.lineno or 1), *causes_of(error, source)[:1])


def wrong_versions(line: str, mistake: Mistake) -> Iterator[str]:
    """The line, with that mistake made in each place where it can be."""
    source, typed = _BEFORE + line + _AFTER * line.endswith(":"), line.encode()
    nodes: list[Any] = list(ast.walk(ast.parse(source))) if "\n" not in line else []
    for node in nodes:
        if getattr(node, "lineno", 0) == 2 and (text := mistake(node, source)):
            yield typed[: node.col_offset].decode() + text + typed[node.end_col_offset :].decode()


def _mirrored(node: Any, source: str) -> str | None:
    """The two parts of a pair, or two indexes, the wrong way round."""
    match node:
        case ast.Subscript(ast.Subscript(rows, ast.Name() as down), ast.Name() as across):
            return _written("{}[{}][{}]", source, rows, across, down)
        case ast.Tuple([ast.Name() as across, ast.Name() as down], ast.Load()):
            return _written("({}, {})", source, down, across)
    return None


def _misunderstood(node: Any, source: str) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(items, "append" | "insert" | "appendleft")) as call):
            return _written("{} = {}", source, items, call)
        case ast.Expr(ast.Call(ast.Name(), [ast.Name() as changed, *_]) as call):
            return _written("{} = {}", source, changed, call)
        case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
            return _written(name + " = {}", source, value)
        case ast.Compare(left, [ast.In()], [ast.List(choices)]):
            return _written("{} == " + " or ".join(["{}"] * len(choices)), source, left, *choices)
        case ast.Assign([ast.Subscript() as place], value):
            return _written("{} == {}", source, place, value)
    return None


def _off_by_one(node: Any, source: str) -> str | None:
    match node:
        case ast.BinOp(
            ast.Name() | ast.Call() | ast.Attribute() as size, ast.Sub(), ast.Constant()
        ):
            return _written("{}", source, size)
        case ast.Call(ast.Name("range"), [stop]):
            return _written("range(1, {})", source, stop)
    return None


def _printed(node: Any, source: str) -> str | None:
    is_a_result = isinstance(node, ast.Return) and node.value
    return _written("print({})", source, node.value) if is_a_result else None


def _wrong_sign(node: Any, source: str) -> str | None:
    match node:
        case ast.Compare(left, [sign], [right]) if type(sign) in _SIGNS:
            return _written(f"{{}} {_SIGNS[type(sign)]} {{}}", source, left, right)
    return None


def _written(pattern: str, source: str, *parts: Any) -> str:
    return pattern.format(*(ast.get_source_segment(source, each) for each in parts))


# The more telling ones come first.
USUAL_MISTAKES: list[Mistake] = [_mirrored, _misunderstood, _off_by_one, _printed, _wrong_sign]
