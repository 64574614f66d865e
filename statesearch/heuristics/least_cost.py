"""Reads from a hook's source what any of its moves must cost at least.

No sample could prove that. With it, a perimeter reaches one move further for the same work.
"""

import ast
import math
from collections.abc import Iterator
from types import FunctionType

from statesearch.compiler.data.source import definition, survey
from statesearch.problem import Cost


def least_cost(hook: object) -> Cost:
    """Zero unless every move is written out, with a number for its cost."""
    function = getattr(hook, "__func__", hook)
    node = definition(function.__code__, function.__globals__) if isinstance(function, FunctionType) else None
    if not isinstance(node, ast.FunctionDef):
        return 0
    costs = []
    for each in _own_nodes(node):
        match each:
            case ast.Yield(value=move):
                costs.append(_cost_of(move))
            case ast.YieldFrom(value=moves):
                costs.append(_least_in(moves, node))
            case ast.Return(value=moves) if not survey(node).yields:
                costs.append(_least_in(moves, node))
    least = min(costs, default=0)
    return 0 if least == math.inf else least


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            yield from _own_nodes(child)


def _cost_of(move: ast.expr | None) -> Cost:
    """A number that is last in a move is its cost, however many items a star before it stands for."""
    match move:
        case ast.Tuple(elts=[*_, ast.Constant(value=int() | float() as cost)]):
            return cost
    return 0


def _least_in(moves: ast.expr | None, function: ast.FunctionDef) -> Cost:
    match moves:
        case ast.ListComp(elt=move) | ast.GeneratorExp(elt=move):
            return _cost_of(move)
        case ast.List(elts=listed) | ast.Tuple(elts=listed):
            return min(map(_cost_of, listed), default=math.inf)
        case ast.Name(id=name) if name in survey(function).names:
            return _least_appended(name, function)
    return 0


def _least_appended(name: str, function: ast.FunctionDef) -> Cost:
    """For a list that is only made empty, appended to and returned."""
    least, other_uses, is_made = math.inf, 0, False
    for node in ast.walk(function):
        match node:
            case ast.Name(id=used) | ast.arg(arg=used) if used == name:
                other_uses += 1
            case ast.Call(func=ast.Attribute(ast.Name(id=used), "append"), args=[move]) if used == name:
                least, other_uses = min(least, _cost_of(move)), other_uses - 1
            case ast.Assign(targets=[ast.Name(id=used)], value=ast.List(elts=[])) if used == name:
                is_made, other_uses = True, other_uses - 1
            case ast.Return(value=ast.Name(id=used)) if used == name:
                other_uses -= 1
    return least if is_made and not other_uses else 0
