"""Finds a function's syntax tree, and makes sure that it is the code which Python is running."""

import __future__

import ast
import linecache
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any, TypeAlias, TypeVar

Node = TypeVar("Node", bound=ast.AST)
Definition: TypeAlias = ast.FunctionDef | ast.Lambda
Comprehension: TypeAlias = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


def definition(code: CodeType, namespace: dict[str, Any]) -> Definition | None:
    """None if there is no source, or if that has been edited since it was imported."""
    for _ in range(2):
        found = _find(code, code.co_filename, "".join(linecache.getlines(code.co_filename, namespace)))
        if found:
            return found
        linecache.checkcache(code.co_filename)
    cells = _timed_cells(namespace) if code.co_filename == "<timed exec>" else ()
    return next(filter(None, (_find(code, code.co_filename, text) for text in cells)), None)


def _timed_cells(namespace: dict[str, Any]) -> Iterator[str]:
    """IPython keeps the source of a cell under `%%time` only in its history. The latest comes first."""
    if "get_ipython" not in namespace:
        return
    shell = namespace["get_ipython"]()
    for cell in reversed(shell.history_manager.input_hist_raw):
        if cell.lstrip().startswith("%%time"):
            yield shell.transform_cell(cell.lstrip().partition("\n")[2])


@lru_cache(maxsize=256)
def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


@lru_cache(maxsize=128)
def _compiled(statements: tuple[ast.stmt, ...], flags: int) -> list[CodeType]:
    with warnings.catch_warnings(action="ignore"):
        codes = [compile(ast.Module(list(statements), []), "", "exec", flags, dont_inherit=True)]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    return codes


@lru_cache(maxsize=1024)
def _find(code: CodeType, _file: str, text: str) -> Definition | None:
    """It is far quicker to parse the function's own lines than its file, and those are mostly enough."""
    return _definition_in(_own_lines(code, text), code) or _definition_in(text, code)


def _own_lines(code: CodeType, text: str) -> str:
    """They keep their numbers, and a class goes above them if they are indented.

    Lines that mean something else when they stand alone give other bytecode, and so are not used.
    """
    first = code.co_firstlineno
    last = max(end or first for _, end, _, _ in code.co_positions())
    lines = "\n".join(text.split("\n")[first - 1 : last])
    return ("class _:" if lines[:1].isspace() else "") + "\n" * (first - 1) + lines


def _definition_in(text: str, code: CodeType) -> Definition | None:
    flags = code.co_flags & __future__.annotations.compiler_flag
    line = code.co_firstlineno
    try:
        whole = tuple(_parse(text).body)
        around = tuple(each for each in whole if _first_line(each) <= line <= (each.end_lineno or 0))
        # A statement can give other bytecode alone, as a notebook compiles it, than within its file.
        if code not in _compiled(around, flags) and code not in _compiled(whole, flags):
            return None
    except (SyntaxError, ValueError):
        return None
    spans = [(row, column) for row, _, column, end in code.co_positions() if row and end]
    found = [
        node
        for node in _nodes_on(line, around)
        if isinstance(node, Definition)
        and getattr(node, "name", "<lambda>") == code.co_name
        and _first_line(node) == line
    ]
    if len(found) > 1:  # lambdas on one line
        found = [node for node in found if spans and all(_covers(node, span) for span in spans)][-1:]
    return found[0] if found else None


def _nodes_on(line: int, nodes: Iterable[Any]) -> Iterator[ast.AST]:
    """Each before those inside it. Some kinds of node, such as a function's arguments, have no lines."""
    for node in nodes:
        if not hasattr(node, "lineno") or _first_line(node) <= line <= node.end_lineno:
            yield node
            yield from _nodes_on(line, ast.iter_child_nodes(node))


def _first_line(node: Any) -> int:
    return int(min(each.lineno for each in [node, *getattr(node, "decorator_list", [])]))


def _covers(node: Any, position: tuple[int, int | None]) -> bool:
    body = node.body
    return bool((body.lineno, body.col_offset) <= position <= (body.end_lineno, body.end_col_offset))


@lru_cache(maxsize=1024)
def as_generator(node: Comprehension) -> ast.FunctionDef:
    """A comprehension as the generator function that it stands for, given its first iterable."""
    item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt
    body: ast.stmt = ast.Expr(ast.Yield(item))
    for clause in reversed(node.generators):
        for condition in reversed(clause.ifs):
            body = ast.If(condition, [body], [])
        items = ast.Name(".0", ast.Load()) if clause is node.generators[0] else clause.iter
        body = ast.For(clause.target, items, [body], [], None)
    function: Any = ast.parse("def comprehension(items): pass").body[0]
    function.args.args[0].arg, function.body = ".0", [body]
    return ast.fix_missing_locations(ast.copy_location(function, node))  # type: ignore[no-any-return]


class Survey:
    """What a function does with names."""

    def __init__(self, node: Definition) -> None:
        self._node, self.yields = node, False
        self._parameters = [each.arg for each in ast.iter_child_nodes(node.args) if isinstance(each, ast.arg)]
        self._bound, outer = set(self._parameters), set()
        waiting: list[ast.AST] = list(node.body) if isinstance(node, ast.FunctionDef) else [node.body]
        while waiting:
            match other := waiting.pop():
                case ast.FunctionDef(name=name) | ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                    self._bound.add(name)
                case ast.Name() | ast.Constant() | ast.Lambda():
                    pass
                case ast.Nonlocal(names=declared) | ast.Global(names=declared):
                    outer.update(declared)
                case ast.comprehension(iter=items, ifs=conditions):
                    waiting += [items, *conditions]
                case ast.NamedExpr(value=value) if ".0" in self._bound:  # it binds outside the comprehension
                    waiting.append(value)
                case _:
                    if isinstance(other, ast.MatchAs | ast.MatchStar | ast.ExceptHandler) and other.name:
                        self._bound.add(other.name)
                    self.yields = self.yields or isinstance(other, ast.Yield | ast.YieldFrom)
                    waiting += ast.iter_child_nodes(other)
        self.names = dict.fromkeys(sorted(self._bound - outer))  # its locals, in a fixed order

    @cached_property
    def free(self) -> frozenset[str]:
        """The other names that it or a function inside it uses."""
        return frozenset(each.id for each in self._inside(ast.Name)).difference(self.names)

    @cached_property
    def sets_outside(self) -> frozenset[str]:
        """Those of them that may be assigned to."""
        return self.free & {name for each in self._inside(ast.Nonlocal) for name in each.names}

    @cached_property
    def reassigned(self) -> frozenset[str]:
        """The names that more than one place in it sets.

        A generator that is read in a loop was made in it, so a single place cannot run again meanwhile.
        """
        stores = Counter(self._parameters)
        stores.update(each.id for each in self._inside(ast.Name) if not isinstance(each.ctx, ast.Load))
        stores.update(each.name for each in self._inside(ast.FunctionDef) if each is not self._node)
        return frozenset(name for name in self._bound if stores[name] != 1)

    def _inside(self, kind: type[Node]) -> list[Node]:
        return [each for each in ast.walk(self._node) if isinstance(each, kind)]


@lru_cache(maxsize=2048)
def survey(node: Definition) -> Survey:
    return Survey(node)
