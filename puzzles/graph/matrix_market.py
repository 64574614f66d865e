"""Reads Matrix Market files with SciPy's reader. Nodes count from 1."""

import io
import re
from typing import Any

from puzzles.graph.network import Graph, check_size
from statesearch.errors import missing_extra
from statesearch.reading import Text, whole_number

BANNER = r"^[ \t]*%+ ?MatrixMarket\b(.*)"
_KIND = (
    r"\s+matrix\s+(coordinate|array)\s+(real|double|(?:unsigned-)?integer|pattern)\s+(general|symmetric)\s*"
)
_INDEX, _NUMBER = r"[0-9]{1,9}", r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?|[iI]nf(?:inity)?"


def read_matrix_market(text: Text, undirected: bool, unweighted: bool) -> tuple[Graph, str]:
    """The graph, and how it was read."""
    try:
        from scipy.io import mmread
    except ImportError:
        raise missing_extra("graphs", f"{text.name}: reading Matrix Market") from None
    banner = re.search(BANNER, text.content, re.MULTILINE | re.IGNORECASE)
    kind = re.fullmatch(_KIND, banner[1].lower()) if banner else None
    if not kind or kind.groups()[:2] == ("array", "pattern"):
        raise text.error(
            None,
            "a Matrix Market graph starts with `%%MatrixMarket matrix`, then coordinate or array, "
            "then real, integer or pattern, then general or symmetric",
        )
    is_sparse, has_weights, is_symmetric = (
        kind[1] == "coordinate",
        kind[2] != "pattern",
        kind[3] == "symmetric",
    )
    size, body = _checked_body(text, is_sparse, has_weights, is_symmetric)
    # SciPy would cut 2.5 down to an integer, and add the two halves of a matrix that lists both.
    words = kind[1], "real" if has_weights else "pattern", "general" if is_sparse else kind[3]
    file = io.BytesIO(f"%%MatrixMarket matrix {' '.join(words)}\n{body}\n".encode())
    try:
        matrix = mmread(file, spmatrix=False)
    except ValueError as error:
        reason = re.sub(r"^Line \d+: ", "", str(error))
        raise text.error(None, f"cannot read this as Matrix Market: {reason}") from None
    names, has_weights = range(1, size + 1), has_weights and not unweighted
    if is_sparse:
        _merge_repeats(text, matrix, has_weights)
        matrix.data = _whole_if_all_are(matrix.data)
    else:
        matrix = _whole_if_all_are(abs(matrix) if unweighted else matrix)
    with text.at(None):
        graph = Graph.from_matrix(matrix, names, undirected or (is_symmetric and is_sparse))
    return graph, "Matrix Market, from row to column" + ("" if has_weights else ", each edge of weight 1")


def _checked_body(text: Text, is_sparse: bool, has_weights: bool, is_symmetric: bool) -> tuple[int, str]:
    """The number of nodes, and the text without comments. At a bad line SciPy may drop a part, or crash."""
    lines = text.lines(comments=("%",))
    if not lines:
        raise text.error(None, "there is nothing below the Matrix Market banner")
    with text.at(lines[0].number):
        sizes = [whole_number(word, "a size") for word in lines[0].text.split()]
    if len(sizes) != 2 + is_sparse or sizes[0] != sizes[1] or sizes[0] < 1:
        wanted = "rows, columns and entries" if is_sparse else "rows and columns"
        raise text.error(
            lines[0].number, f"expected the numbers of {wanted}; a graph has as many rows as columns"
        )
    size = sizes[0]
    entries = sizes[2] if is_sparse else size * (size + 1) // 2 if is_symmetric else size * size
    with text.at(lines[0].number):
        check_size(size, entries)
    if len(lines) - 1 != entries:
        raise text.error(
            None, f"expected {entries:,} entries, and found {len(lines) - 1:,}; is the file cut short?"
        )
    parts = {"a row": _INDEX, "a column": _INDEX} if is_sparse else {}
    if has_weights:
        parts["a weight"] = f"(?:{_NUMBER})"
    entry = re.compile(r"[ \t]*" + r"[ \t]+".join(parts.values()))
    for number, line in lines[1:]:
        if not entry.fullmatch(line):
            raise text.error(number, f"expected {', '.join(parts)} and nothing else")
    return size, "\n".join([" ".join(map(str, sizes)), *(line.text for line in lines[1:])])


def _merge_repeats(text: Text, matrix: Any, has_weights: bool) -> None:
    entries = matrix.nnz
    matrix.sum_duplicates()
    if not has_weights:
        matrix.data[:] = 1
    elif matrix.nnz < entries:
        raise text.error(None, "an entry is listed twice, which may mean a sum or two edges; list it once")


def _whole_if_all_are(weights: Any) -> Any:
    is_whole = (abs(weights) < 2**53).all() and (weights % 1 == 0).all()
    return weights.astype("int64") if is_whole else weights
