"""Python's builtins, written in the part of Python that the translator knows.

This code is only ever translated. A failed `assert` is a fault, so it stands wherever Python would raise.
"""

from statesearch.compiler.prelude.containers import Dict, Range, Set
from statesearch.compiler.prelude.functions import STAND_INS, set_
from statesearch.compiler.prelude.lists import (
    Integer,
    List,
    Sequence,
    assign_slice,
    find,
    first_difference,
    gather,
    items,
    repeated,
    same_items,
)
from statesearch.compiler.prelude.stubs import (
    bucket_of,
    count_bits,
    find_number,
    indexable,
    is_constant,
    is_iterator,
    may_be,
    refuse,
    replace,
    require_key,
    resize,
    reverses_itself,
)

__all__ = [
    "STAND_INS",
    "Dict",
    "Integer",
    "List",
    "Range",
    "Sequence",
    "Set",
    "assign_slice",
    "bucket_of",
    "count_bits",
    "find",
    "find_number",
    "first_difference",
    "gather",
    "indexable",
    "is_constant",
    "is_iterator",
    "items",
    "may_be",
    "refuse",
    "repeated",
    "replace",
    "require_key",
    "resize",
    "reverses_itself",
    "same_items",
    "set_",
]
