"""What a process has learnt about each class of problem, for choosing an engine."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from contextvars import ContextVar
from time import perf_counter
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from attrs import Factory, define, frozen

if TYPE_CHECKING:
    from statesearch.engine.compiled.family import Family


@frozen
class Policy:
    translating: float = 0.3  # seconds to import NumPy and LLVM, translate, and load cached code
    free_packing: float = 0.001  # any search may take so long to pack its data
    haste: int = 4  # a search that has needed compiled code once compiles its next loop so many times sooner
    trial: float = 0.2  # an engine's pace is judged over so many seconds
    overdue: float = 5.0  # after so long in Python for want of time to compile, it is done off the clock
    bytes_a_second: int = 50 << 20  # about what compiling takes in memory, for its time
    addresses: int = 700 << 20  # NumPy and LLVM map this much, and abort the process if they cannot
    most_families: int = 32
    most_refusals: int = 3  # in a row; after that, translating is not worth trying before each search


@define
class Pace:
    seconds: float = 0.0
    expansions: int = 0

    def add(self, seconds: float, expansions: int) -> None:
        self.seconds += seconds
        self.expansions += expansions

    @property
    def each(self) -> float:
        return self.seconds / max(self.expansions, 1)


@define
class History:
    price: float  # how long Python must run before compiling is tried
    python: Pace = Factory(Pace)  # since compiled code last ran, or was last tried
    is_compiled: bool = False
    packing_seconds: float = 0.0  # what the last binding took, or would have
    to_beat: float | None = None  # Python's seconds for an expansion
    is_on_trial: bool = False
    trial: Pace = Factory(Pace)
    slow_pace: float | None = None  # compiled code's, if it has given way to Python
    demoted: Pace = Factory(Pace)  # Python's, since then
    refusals: dict[object, int] = Factory(dict)
    last_warning: str = ""

    def begin_trial(self, to_beat: float) -> None:
        self.to_beat, self.is_on_trial, self.trial = to_beat, True, Pace()


class Records:
    """The histories, and the programs of the classes that were compiled last. Tests give it a clock."""

    def __init__(self, policy: Policy | None = None, clock: Callable[[], float] = perf_counter) -> None:
        self.policy, self.clock = policy or Policy(), clock
        self._histories: WeakKeyDictionary[type, History] = WeakKeyDictionary()
        self._families: OrderedDict[type, Family] = OrderedDict()
        self._lock = threading.Lock()

    def history(self, kind: type) -> History:
        return self._histories.get(kind) or self._histories.setdefault(kind, History(self.policy.translating))

    def family(self, kind: type, make: "Callable[[], Family]") -> "Family":
        with self._lock:
            if kind not in self._families:
                self._families[kind] = make()
                if len(self._families) > self.policy.most_families:
                    self._families.popitem(last=False)
            self._families.move_to_end(kind)
            return self._families[kind]


# The default serves every thread, since code that one has compiled is of use to all.
current_records: ContextVar[Records] = ContextVar("current_records", default=Records())  # noqa: B039
