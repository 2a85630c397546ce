"""Mistakes about how Python's names, functions, lists and numbers work."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from snake_lessons.checking.characters import explain, intended
from snake_lessons.checking.exercise import Exercise
from snake_lessons.checking.judges import by_changes
from snake_lessons.checking.source import (
    defined_in,
    definition_of,
    globals_used,
    is_unwritten,
    syntax_tree,
)
from snake_lessons.checking.values import same
from snake_lessons.locale import Message
from snake_lessons.mistakes.evidence import Evidence, changed, line_repaired_by, proved_by_this_edit


def shared_rows(evidence: Evidence) -> Message | None:
    def repeated_part(answer: Any) -> object:
        result = evidence.case.apply(answer, evidence.case.fresh_arguments())
        parts = result if type(result) is list else []
        places = [id(part) for part in parts if isinstance(part, list | dict)]
        return parts[0] if len(set(places)) < len(places) else None

    trial = evidence.failure.trial
    if not trial or (part := trial.probe(repeated_part)) is None:
        return None
    return Message("shared_blocks" if isinstance(part, dict) else "shared_rows")


def not_in_place(evidence: Evidence) -> Message | None:
    trial = evidence.failure.trial
    for name, before in evidence.case.arguments.items():
        if not trial or not isinstance(before, list):
            continue
        expected = trial.expected.after[name]
        if same(before, expected) or not same(before, trial.got.after[name]):
            continue
        moment = evidence.last_moment()
        variables = moment.variables if moment else {}
        rebound = isinstance(variables.get(name), list) and not same(before, variables[name])
        if rebound or any(same(expected, each) for each in [trial.got.result, *variables.values()]):
            return Message("not_in_place", name=name)
    return None


@proved_by_this_edit
def decimal_division(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Div):
        yield changed(node, op=ast.FloorDiv())


def _final_return(block: list[ast.stmt]) -> tuple[list[ast.stmt], ast.Return] | None:
    """The block without the return that ends it, however deep that is, and that return."""
    *rest, last = block
    if isinstance(last, ast.Return):
        return rest, last
    if isinstance(last, ast.If | ast.For | ast.While):
        part = "orelse" if last.orelse else "body"
        if found := _final_return(getattr(last, part)):
            inner, returned = found
            left = inner or [ast.copy_location(ast.Pass(), last)]
            return [*rest, changed(last, **{part: left})], returned
    return None


@proved_by_this_edit
def return_inside_loop(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.FunctionDef):
        for index, statement in enumerate(node.body):
            if isinstance(statement, ast.For | ast.While) and (found := _final_return([statement])):
                [loop], returned = found
                body = [*node.body[:index], loop, *node.body[index + 1 :], returned]
                line = {"lineno": returned.lineno, "end_lineno": node.end_lineno}
                yield changed(node, body=body, col_offset=0, **line)


def _bare(text: str) -> str:
    return re.sub(r"[\s(),]", "", text)


def _ran_a_return(evidence: Evidence) -> bool:
    moment = evidence.last_moment()
    if not moment:
        return True
    code, number = moment.place
    return any(
        isinstance(node, ast.Return) and node.lineno <= number <= (node.end_lineno or 0)
        for node in ast.walk(syntax_tree(code.co_filename))
    )


def _return_for_print(node: Any) -> Iterator[ast.AST]:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [*_, last] as shown)) | ast.Return(
            ast.Call(ast.Name("print"), [*_, last] as shown)
        ):
            for value in (last, ast.Tuple(shown[-2:], ast.Load())):
                yield ast.copy_location(ast.Return(value), node)


def returns_nothing(evidence: Evidence) -> Message | None:
    trial = evidence.failure.trial
    if not trial or trial.got.result is not None or evidence.exercise.judge is by_changes:
        return None
    expected = trial.expected.result
    if expected is None:
        return None
    # A print that is only there to trace the function may show the answer too, by chance.
    if _bare(str(expected)) == _bare(evidence.failure.printed) or (
        evidence.failure.printed and line_repaired_by(evidence, _return_for_print, everywhere=True)
    ):
        return Message("prints_its_answer")
    if _ran_a_return(evidence):
        return None
    if expected is False:
        return Message("none_for_false")
    return Message("no_return")


def leftover_variable(evidence: Evidence) -> Message | None:
    usual_variables = getattr(getattr(evidence.exercise.model, "__code__", None), "co_varnames", ())
    for name, value in globals_used(evidence.answer).items():
        is_data = value is not None and not callable(value) and not isinstance(value, dict)
        if name in usual_variables and is_data:
            return Message("leftover_variable", name=name)
    return None


def _plain_text(node: Any) -> Iterator[ast.AST]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and not node.value.isascii():
        yield changed(node, value="".join(map(intended, node.value)).strip())


def lookalike_in_a_text(evidence: Evidence) -> Message | None:
    definition = definition_of(evidence.answer)
    for node in ast.walk(definition[1]) if definition else []:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            odd = [character for character in node.value if intended(character) != character]
            is_prose = definition and node.value == ast.get_docstring(definition[1], clean=False)
            if odd and not is_prose and line_repaired_by(evidence, _plain_text, everywhere=True):
                return explain(odd[0], node.lineno)
    return None


def misspelling(exercise: Exercise, namespace: dict[str, Any]) -> Message | None:
    import difflib

    name, taken = exercise.name, exercise.catalogue
    written = {
        other.lower(): other
        for other, value in namespace.items()
        if other not in taken and defined_in(namespace, value) and not is_unwritten(value)
    }
    for near in difflib.get_close_matches(name, written, 1, 0.85):
        return Message("misspelt_name", written=written[near], name=name)
    return None
