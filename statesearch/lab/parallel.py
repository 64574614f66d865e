"""IDA* on many cores: each iteration is cut into subtrees, which workers search one after another."""

import math
from collections.abc import Callable
from typing import Any

from attrs import frozen

from statesearch.algorithms.base import Algorithm, Outcome, forward
from statesearch.algorithms.ida import SUSPICIOUS, is_hopeless
from statesearch.engine.contract import checked_moves, estimate
from statesearch.engine.depth_first import slack
from statesearch.engine.driver import Driver, Slices, finish
from statesearch.engine.limits import Limits
from statesearch.engine.loops import Path, Space, Stop
from statesearch.errors import CannotCompile, LimitReached, ProblemError
from statesearch.heuristics.recipes import HeuristicSpec
from statesearch.heuristics.spelling import resolve_heuristic
from statesearch.lab.cluster import open_executor
from statesearch.lab.parcels import Parcel, dumps, loads
from statesearch.lab.workers import Executor, Failure, Job
from statesearch.problem import AnyProblem, Cost
from statesearch.result import Result
from statesearch.solving import solve

_SECONDS_PER_TASK = 0.03
_MOST_TASKS, _DEEPEST_CUT = 4000, 40


def solve_in_parallel(
    problem: AnyProblem,
    heuristic: HeuristicSpec = None,
    *,
    jobs: int = 2,
    scheduler: str | None = None,
    **options: Any,
) -> Result:
    """`solve(problem, "ida", ...)` in so many processes, or on a Dask cluster. The cost is still optimal.

    Which optimal path is found, and so the counters, can differ from run to run.
    """
    parcel = Parcel()
    with parcel.packing():
        packed = dumps((problem, heuristic))
    job = Job(_Searcher(parcel, packed, options.get("engine", "auto")))
    with open_executor(job, jobs, scheduler) as executor:
        return solve(problem, _SplitIDAStar(executor), heuristic, **options)


@frozen
class _Searcher:
    parcel: Parcel
    packed: bytes
    engine: str

    def __call__(self) -> Callable[[bytes], bytes]:
        self.parcel.unpack()
        problem, heuristic = loads(self.packed)
        spaces = {True: forward(problem, resolve_heuristic(problem, heuristic)), False: forward(problem)}
        engines = ["compiled", "python"] if self.engine == "auto" else [self.engine]

        def work(task: bytes) -> bytes:
            prefix, bound, most, informed = loads(task)
            driver = Driver(engines[0], Limits(expansions=most))

            def search() -> Slices[tuple[Path | None, Cost]]:
                loop = driver.depth_first(spaces[informed])
                loop.begin(prefix.states, prefix.cost, bound)
                stop = yield from driver.drive(loop)
                return loop.solution() if stop is Stop.GOAL else None, loop.next_bound()

            try:
                rest, beyond = finish(driver.attempt(search))
                return dumps((rest, beyond, driver.stats(), driver.limit, engines[0], driver.met_dead_end))
            except CannotCompile as refusal:
                if len(engines) == 1:
                    return dumps(refusal)
                del engines[0]
                return work(task)

        return work


@frozen
class _SplitIDAStar(Algorithm):
    executor: Executor

    def search(self, space: Space, driver: Driver) -> Slices[Outcome]:
        bound, seconds = estimate(space, space.starts[0]), 0.0
        driver.bound, driver.met_dead_end = lambda: bound, bound == math.inf
        driver.meter.start()
        probed = False
        while bound != math.inf:
            # An iteration takes several times as long as the one before.
            wanted = min(max(2 * self.executor.size, int(6 * seconds / _SECONDS_PER_TASK)), _MOST_TASKS)
            try:
                prefixes, over = _cut(space, bound, wanted, driver)
            except LimitReached as reached:
                driver.limit = reached.limit
                return Outcome(None, None, bound, list(space.starts))
            seconds, tasks = 0.0, {}
            for prefix in prefixes:
                tasks[dumps((prefix, bound, driver.expansions_left(), space.heuristic is not None))] = prefix
            for finished in self.executor.run(tasks):
                try:
                    driver.attend()
                except LimitReached as reached:
                    driver.limit = reached.limit
                    return Outcome(None, None, bound, list(space.starts))
                if finished:
                    prefix, answer = tasks[finished[0]], finished[1]
                    if isinstance(answer, Failure):
                        raise ProblemError(f"in a worker: {answer.traceback or answer.message}")
                    if isinstance(answer := loads(answer), CannotCompile):
                        raise answer
                    rest, beyond, stats, driver.limit, driver.engines.name, met_dead_end = answer
                    driver.met_dead_end |= met_dead_end
                    driver.count(stats.expanded, stats.generated, stats.stored)
                    seconds, over = seconds + stats.seconds, min(over, beyond)
                    if rest:  # nothing cheaper than the bound exists, so any solution within it is optimal
                        return Outcome(
                            Path(prefix.states + rest.states[1:], prefix.actions + rest.actions, rest.cost), 1
                        )
                    if driver.limit or driver.expansions_left() == 0:
                        driver.limit = driver.limit or "expansions"
                        return Outcome(None, None, bound, list(space.starts))
                yield
            bound = over
            if not probed and driver.stats().expanded >= SUSPICIOUS:
                probed = True
                if is_hopeless(space, driver):
                    break
        return Outcome()

    def __str__(self) -> str:
        return "ida"


def _cut(space: Space, bound: Cost, wanted: int, driver: Driver) -> tuple[list[Path], Cost]:
    """Paths to the roots of about so many subtrees, in depth-first order; and the least f cut off so far."""
    paths, over = [Path(list(space.starts), [], 0)], math.inf
    assert space.is_goal
    for _ in range(_DEEPEST_CUT):
        if len(paths) >= wanted or any(space.is_goal(path.states[-1]) for path in paths):
            break
        left = driver.expansions_left()
        if left is not None and left <= len(paths):
            break
        longer = []
        for path in paths:
            driver.attend()
            moves = [move for move in checked_moves(space, path.states[-1]) if move[1] not in path.states]
            driver.count(1, len(moves), len(path.states))
            for action, child, cost in moves:
                h = estimate(space, child)
                driver.met_dead_end |= h == math.inf
                f = math.inf if math.inf in (h, cost) else path.cost + cost + h
                if f <= slack(bound):
                    longer.append(Path([*path.states, child], [*path.actions, action], path.cost + cost))
                else:
                    over = min(over, f)
        paths = longer
    return paths, over
