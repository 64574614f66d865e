"""What Python says of each character that compiled code may meet: its classes, and its other case."""

from collections.abc import Callable

import numpy as np

# The bits of a character's entry. Above them stand its lower case and then its upper case.
KNOWN, ALPHA, DIGIT, DECIMAL, NUMERIC, SPACE, LOWER, UPPER, TITLE = (1 << bit for bit in range(9))
LOWER_SHIFT, UPPER_SHIFT, CODE_MASK = 16, 40, (1 << 21) - 1
NO_SIMPLE_CASE = CODE_MASK  # it becomes several characters, or depends on its neighbours
SYMBOL = "statesearch_characters"

TABLE = np.zeros(0x110000, np.int64)  # pages that are never touched cost nothing
_TESTS: dict[int, Callable[[str], bool]] = {
    ALPHA: str.isalpha,
    DIGIT: str.isdigit,
    DECIMAL: str.isdecimal,
    NUMERIC: str.isnumeric,
    SPACE: str.isspace,
    LOWER: str.islower,
    UPPER: str.isupper,
    TITLE: lambda letter: letter.istitle() and not letter.isupper(),
}
_SIGMA = "\N{GREEK CAPITAL LETTER SIGMA}"


def note(text: str) -> None:
    """Fill in the entries of these characters. Asking about any other is a fault."""
    for letter in set(text):
        if not TABLE[ord(letter)]:
            lower, upper = "" if letter == _SIGMA else letter.lower(), letter.upper()
            classes = KNOWN + sum(bit for bit, test in _TESTS.items() if test(letter))
            TABLE[ord(letter)] = classes | _code(lower) << LOWER_SHIFT | _code(upper) << UPPER_SHIFT
            note(lower + upper)


def _code(text: str) -> int:
    return ord(text) if len(text) == 1 else NO_SIMPLE_CASE


note("".join(map(chr, range(128))))
