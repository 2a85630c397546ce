"""Breaks a solution in every small way, to see whether its cases would notice."""

import ast
from collections.abc import Callable, Iterator, Sequence

from snake_lessons.engine.calls import guarded, isolated
from snake_lessons.engine.exercise import Exercise
from snake_lessons.engine.repair.program import Program, changed
from snake_lessons.engine.runner import try_cases
from snake_lessons.engine.source import functions_in

ARITHMETIC = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod]
COMPARISONS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
OPPOSITES = {ast.In: ast.NotIn, ast.NotIn: ast.In, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
_WIDER = {ast.Eq: (ast.LtE, ast.GtE), ast.NotEq: (ast.Lt, ast.Gt)}
MOST_MUTANTS = 300
SHARE = 0.1  # of the limits: many a mutant loops for ever


def mutations(node: ast.AST, families: Sequence[Sequence[str]] = ()) -> Iterator[ast.AST]:
    """What may take the node's place. A name may give way to another of its family."""
    match node:
        case ast.BinOp(op=sign):
            yield from (changed(node, op=each()) for each in ARITHMETIC if each is not type(sign))
        case ast.BoolOp():
            yield changed(node, op=ast.And() if isinstance(node.op, ast.Or) else ast.Or())
        case ast.Compare(ops=signs):
            for index, kind in enumerate(map(type, signs)):
                for other in [OPPOSITES[kind]] if kind in OPPOSITES else COMPARISONS:
                    if other is not kind:
                        yield changed(node, ops=[*signs[:index], other(), *signs[index + 1 :]])
        case ast.Constant(value=bool(value)):
            yield changed(node, value=not value)
        case ast.Constant(value=int(value)):
            yield from (changed(node, value=value + step) for step in (-1, 1))
        case ast.Constant(value=str(text)):
            yield changed(node, value=text + "x")
        case ast.Constant(value=None):
            yield changed(node, value=0)
        case ast.Name(id=name, ctx=ast.Load()):
            others = next((family for family in families if name in family), [])
            yield from (changed(node, id=other) for other in others if other != name)
        case ast.Call(func=ast.Name(id="range"), args=[stop]):
            one = ast.Constant(1)
            yield changed(node, args=[one, stop])
            for sign in (ast.Add(), ast.Sub()):
                yield changed(node, args=[ast.BinOp(stop, sign, one)])
        case ast.stmt() if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Pass):
            yield ast.copy_location(ast.Pass(), node)


def survivors(
    exercise: Exercise, solution: Callable[..., object]
) -> Iterator[tuple[int, str, str]]:
    """For each mutant that passes every case: its line, what was there, and what came instead."""
    names = functions_in(solution)[0].__globals__
    program = Program.of(exercise.name, names, exercise.catalogue)
    nodes = [node for node in program.nodes if node.cell == program.answer.cell]  # no given helper
    errors = (each.exc for each in nodes if isinstance(each, ast.Raise) and each.exc)
    words = {part for each in errors for part in ast.walk(each)}  # which are never compared
    nodes = [node for node in nodes if node not in words]
    swaps = [(old, new) for old in nodes for new in mutations(old)]
    swaps = [swap for swap in swaps if not _only_widens_an_equality(*swap)]
    for old, new in swaps[:: 1 + len(swaps) // MOST_MUTANTS]:
        text, namespace = ast.unparse(program.edited({old: new})), dict(names)
        if guarded(lambda text=text, names=namespace: exec(text, names)).fault:  # type: ignore[misc]
            continue
        with isolated(namespace, namespace[exercise.name]):
            failure = try_cases(exercise, namespace, exercise.cases, SHARE)
        if not failure:
            pairs = zip(ast.unparse(program.tree).split("\n"), text.split("\n"), strict=False)
            before, after = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
            yield old.lineno, before.strip(), after.strip()


def _only_widens_an_equality(old: ast.AST, new: ast.AST) -> bool:
    """Is it like `>=` for `==`? Mostly no case can tell, and so a warning would be noise."""
    signs = [[type(sign) for sign in getattr(each, "ops", [])] for each in (old, new)]
    return tuple(signs) in [([one], [other]) for one in _WIDER for other in _WIDER[one]]
