"""What the functions of one translation share: definitions, faults, and facts about the code."""

import re
from collections.abc import Hashable, Iterable
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

PLACE_SHIFT = 32  # a fault's number has its reason below this bit, and its place above
# Python calls these too. LLVM would put a product or a root in the place of `pow`, which rounds otherwise.
_FROM_C = "declare double @hypot(double, double)\ndeclare double @pow(double, double) nobuiltin\n"
_DEFINED_NAME = re.compile(r"@d\d+\b")


class Fact(Enum):
    """Something that the code may do, which whoever runs it has to know."""

    HAS_NAMED_ITEMS = auto()
    LOOPS_OVER_A_SET = auto()
    BUILDS_TEXT = auto()
    LOOKS_AT_THE_CLOCK = auto()
    REMEMBERS = auto()
    REMEMBERS_WITHOUT_BOUND = auto()


class Cause(StrEnum):
    """The reasons for a fault after which compiled code may be tried again."""

    OVER_A_NIBBLE = "a number outside 0 to 15, where all had been within that"
    TOO_WIDE = "a number that does not fit the byte that was guessed for it"
    OTHER_SHAPE = "a state of another shape than those that were sampled"
    OVERRUN = "a call of a hook that goes on for too long"


class LibraryCall(str):
    """The reason for a refusal, if it is the call of a library."""


class Note(NamedTuple):
    """A fault or a refusal, and the user's line at which it is."""

    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"


class Faults:
    """Gives each fault a number. Code that many lines share leaves the place for its caller to add."""

    def __init__(self) -> None:
        self._places = {"": 0}
        self._reasons: dict[str, int] = {}

    def place(self, where: str) -> int:
        return self._places.setdefault(where, len(self._places)) << PLACE_SHIFT

    def number(self, note: Note) -> int:
        return self.place(note.where) | self._reasons.setdefault(note.reason, len(self._reasons))

    def __getitem__(self, number: int) -> Note:
        place, reason = divmod(number, 1 << PLACE_SHIFT)
        return Note(list(self._places)[place], list(self._reasons)[reason])


class Module:
    def __init__(self) -> None:
        self.faults = Faults()
        self.facts: set[Fact] = set()
        self.routines: dict[Hashable, Any] = {}  # those that need not be translated again
        self._numbers: dict[Hashable, int] = {}
        self._definitions: dict[str, str] = {}

    def number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def name(self, key: Hashable) -> str:
        """Of a function or a constant."""
        return f"@d{self.number(key)}"

    def define(self, name: str, text: str) -> None:
        self._definitions[name] = text

    def text(self, entries: Iterable[str]) -> str:
        """These functions, and the definitions that they use.

        Earlier passes have left others behind. The names are given afresh, so that the text, and with it the
        key in the cache, does not depend on how many passes there were.
        """
        texts = list(entries)
        new_names: dict[str, str] = {}
        for text in texts:
            for name in _DEFINED_NAME.findall(text):
                if name not in new_names:
                    new_names[name] = f"@d{len(new_names)}"
                    texts.append(self._definitions[name])
        return _DEFINED_NAME.sub(lambda name: new_names[name[0]], "".join(texts)) + _FROM_C
