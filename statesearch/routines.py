"""For plug-ins: an algorithm that is written once over flat arrays, and runs in Python or compiled.

Its data is a `NamedTuple` of memoryviews, integers and other such tuples. Its public methods take integers,
and return one or nothing. Each should return within milliseconds, since nothing interrupts it.
"""

import logging
import math
from collections import defaultdict
from collections.abc import Callable
from inspect import isfunction
from time import perf_counter
from typing import Any, Generic, TypeVar

from statesearch.engine.choice import WAITING, require_engine
from statesearch.engine.limits import current_meter, setting_up
from statesearch.errors import CannotCompile
from statesearch.locking import imported

T = TypeVar("T", bound=tuple[Any, ...])
log = logging.getLogger("statesearch")
_MANY = 50_000
_SECONDS_IN_PYTHON = 0.15  # after which `auto` compiles
_SECONDS_TO_TRANSLATE = 1.0  # a time limit must leave so much, unless Python has had three times that


class _History:
    """What is known of one class of tuples."""

    def __init__(self) -> None:
        self.python_seconds = 0.0
        self.code: dict[Any, Any] = {}  # for each mix of array types
        self.refusal = ""


_histories: dict[type, _History] = defaultdict(_History)


def new_array(typecode: str, length: int, value: float = 0) -> Any:
    """A memoryview, with a type code as in `array`. Many zeros take no memory until they are used."""
    np = imported("numpy")
    if value or length < _MANY:
        return as_array(typecode, np.full(length, value, typecode))
    pages = imported("statesearch.compiler.ir.memory").mapped(length * np.dtype(typecode).itemsize)
    return as_array(typecode, np.frombuffer(pages, typecode))


def as_array(typecode: str, values: Any) -> Any:
    """The same from a sequence or a NumPy array, which it shares if it can."""
    return memoryview(imported("numpy").ascontiguousarray(values, typecode))


class Routines(Generic[T]):
    """Runs the public methods of `arrays`. Both engines work on the same memory, so they can take turns."""

    def __init__(self, arrays: T) -> None:
        self.arrays, self._history = arrays, _histories[type(arrays)]
        self._native: Any = None
        self.is_compiled = False

    def call(self, method: Callable[..., int | None], *numbers: int) -> int:
        """As in `routines.call(Walk.advance, 100)`."""
        if self.is_compiled:
            result: int = self._native.call(method, numbers)
            return result
        began = perf_counter()
        result = int(method(self.arrays, *numbers) or 0)
        self._history.python_seconds += perf_counter() - began
        return result

    def choose(self, engine: str) -> None:
        """Decide which engine takes the next calls. `auto` compiles once Python has been slow."""
        require_engine(engine)
        if engine in WAITING:
            self._native = self._native or self._compiled(math.inf)
        elif engine != "python" and not self._native:
            self._native = self._compiled_if_it_pays()
        self.is_compiled = engine != "python" and self._native is not None

    def _compiled_if_it_pays(self) -> Any:
        history, meter = self._history, current_meter.get()
        seconds_left = meter.time_left() if meter else math.inf
        patience = _SECONDS_IN_PYTHON if seconds_left > _SECONDS_TO_TRANSLATE else 3 * _SECONDS_TO_TRANSLATE
        if history.refusal or not (history.code or history.python_seconds > patience):
            return None
        try:
            return self._compiled(seconds_left)
        except CannotCompile as error:
            history.refusal = str(error)
            log.warning("staying in Python: %s", error)
            return None

    def _compiled(self, seconds_left: float) -> Any:
        compiler, known = imported("statesearch.compiler.kernels.array_code"), self._history.code
        shape = compiler.shape_of(self.arrays)
        if shape not in known:
            members = vars(type(self.arrays)).items()
            methods = [each for name, each in members if isfunction(each) and not name.startswith("_")]
            with setting_up("compiling"):
                known[shape] = compiler.NativeMethods.code_for(methods, shape)
        if not known[shape].is_ready(None if seconds_left == math.inf else seconds_left / 2):
            return None
        return compiler.NativeMethods(known[shape], self.arrays)
