"""What the rest of the engine needs of the compiled one."""

from collections.abc import Sequence

from statesearch.engine.compiled.best_first import CompiledBestFirst
from statesearch.engine.compiled.depth_first import CompiledDepthFirst
from statesearch.engine.compiled.programs import Programs
from statesearch.engine.compiled.space import CompiledSpace
from statesearch.engine.compiled.verify import verify
from statesearch.engine.limits import Meter
from statesearch.engine.loops import Loop, Order
from statesearch.engine.transpositions import TablePolicy
from statesearch.locking import imported

__all__ = ["Programs", "loops_for", "verify"]


def loops_for(compiled: Sequence[CompiledSpace], setting: Order | int | None, meter: Meter) -> list[Loop]:
    """Best-first loops in this order; or else a depth-first loop that remembers so many states."""
    if isinstance(setting, Order):
        return [CompiledBestFirst(each, setting, meter) for each in compiled]
    (only,) = compiled
    jobs = 1 if only.counters else meter.jobs  # threads would count other work than Python does
    loops = [CompiledDepthFirst(only, meter, TablePolicy(meter, setting, 1 / jobs)) for _ in range(jobs)]
    if jobs == 1:
        return [loops[0]]
    return [imported("statesearch.engine.compiled.threads").ThreadedDepthFirst(only.space, loops)]
