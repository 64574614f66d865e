"""IDA* in other processes, here or on a cluster: each searches subtrees of an iteration."""

import math
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from attrs import frozen

from statesearch.algorithms.base import forward
from statesearch.algorithms.ida import IDAStar
from statesearch.algorithms.symmetry import reduced
from statesearch.engine.choice import Auto
from statesearch.engine.driver import Driver, Slices, Standing
from statesearch.engine.limits import NO_LIMIT, Limits
from statesearch.engine.loops import Counters, DepthFirstLoop, Path, Space, Stop
from statesearch.engine.subtrees import SplitDepthFirst
from statesearch.errors import CannotCompile, LimitReached, ProblemError
from statesearch.heuristics.recipes import HeuristicSpec, knows_every_state
from statesearch.heuristics.spelling import resolve_heuristic
from statesearch.lab.workers.cluster import open_executor
from statesearch.lab.workers.local import Executor, Failure, Job
from statesearch.lab.workers.parcels import Parcel, dumps, loads
from statesearch.problem import AnyProblem, Cost
from statesearch.result import Result
from statesearch.solving.search import solve


def solve_in_parallel(
    problem: AnyProblem,
    heuristic: HeuristicSpec = None,
    *,
    jobs: int = 2,
    scheduler: str | None = None,
    **options: Any,
) -> Result:
    """`solve(problem, "ida", ...)` on so many cores, or on a Dask cluster. The cost is still optimal.

    Hooks that compile are shared among threads, and any others among processes. Which optimal path
    is found, and so the counters, can differ from run to run.
    """
    engine = options.pop("engine", "auto")
    if scheduler is None and engine != "python":
        try:
            return solve(problem, "ida", heuristic, engine="compiled", jobs=jobs, **options)
        except CannotCompile:
            if engine == "compiled":
                raise
    parcel = Parcel()
    with parcel.packing():
        packed = dumps((problem, heuristic))
    with open_executor(Job(_Searcher(parcel, packed, engine)), jobs, scheduler) as executor:
        return solve(problem, _RemoteIDAStar(executor=executor), heuristic, engine=engine, **options)


@frozen
class _Subtree:
    prefix: Path
    bound: Cost
    expansions: int | None
    is_informed: bool


@frozen
class _Finding:
    rest: Path | None
    over: Cost
    counters: Counters
    is_complete: bool
    engine: str
    met_dead_end: bool


@frozen
class _Searcher:
    """What a worker does."""

    parcel: Parcel
    packed: bytes
    engine: str

    def __call__(self) -> Callable[[bytes], bytes]:
        self.parcel.unpack()
        problem, heuristic = loads(self.packed)
        informed, plain = forward(problem, resolve_heuristic(problem, heuristic)), reduced(forward(problem))
        if knows_every_state(informed.heuristic):
            informed = reduced(informed)

        def work(task: bytes) -> bytes:
            subtree: _Subtree = loads(task)
            try:
                return dumps(self._search(informed if subtree.is_informed else plain, subtree))
            except CannotCompile as refusal:
                return dumps(refusal)

        return work

    def _search(self, space: Space, subtree: _Subtree) -> _Finding:
        driver = Driver(Auto.FROM_THE_START.instead_of(self.engine), Limits(expansions=subtree.expansions))

        def search() -> Slices[tuple[Path | None, Cost]]:
            loop = driver.depth_first(space)
            loop.begin(subtree.prefix.states, subtree.prefix.cost, subtree.bound)
            stop = yield from driver.drive(loop, Standing())
            return loop.solution() if stop is Stop.GOAL else None, loop.next_bound()

        try:
            (rest, over), is_complete = driver.complete(search), True
        except LimitReached:
            rest, over, is_complete = None, math.inf, False
        stats = driver.stats()
        counters = Counters(stats.expanded, stats.generated, 0, stats.stored)
        return _Finding(rest, over, counters, is_complete, driver.engine, driver.met_dead_end)


@frozen(kw_only=True)
class _RemoteIDAStar(IDAStar):
    executor: Executor
    follows_the_heuristic = False

    def make_loop(self, space: Space, driver: Driver) -> DepthFirstLoop:
        return driver.adopt(_RemoteDepthFirst(space, self.executor))


class _RemoteDepthFirst(SplitDepthFirst):
    """Workers go on with their subtrees between slices, so each may pass a limit on expansions."""

    def __init__(self, space: Space, executor: Executor) -> None:
        super().__init__(space, executor.size)
        self.engine, self._executor = "python", executor
        self._findings: Iterator[Any] | None = None
        self._prefixes: dict[bytes, Path] = {}
        self._limit = NO_LIMIT

    @property
    def met_dead_end(self) -> bool:
        return self.found_dead_end

    def search_subtrees(self, pause_at: int, limit: int, seconds: float) -> Stop:
        deadline, self._limit, self.workers = perf_counter() + seconds, limit, self._executor.size
        self._findings = self._findings or self._executor.run(self._tasks())
        for finished in self._findings:
            if finished and (stop := self._take(*finished)) is not None:
                return stop
            if perf_counter() > deadline or self.expanded >= pause_at:
                return Stop.PAUSED
        self._findings = None
        return Stop.EMPTY

    def _tasks(self) -> Iterator[bytes]:
        while self.waiting:
            prefix = self.waiting.popleft()
            left = None if self._limit > NO_LIMIT // 2 else max(0, self._limit - self.expanded)
            task = dumps(_Subtree(prefix, self.bound, left, self.space.heuristic is not None))
            self._prefixes[task] = prefix
            yield task

    def _take(self, task: bytes, answer: bytes | Failure) -> Stop | None:
        if isinstance(answer, Failure):
            raise ProblemError(f"in a worker: {answer.traceback or answer.message}")
        finding = loads(answer)
        if isinstance(finding, CannotCompile):
            raise finding
        self.own, self.over = self.own.then(finding.counters), min(self.over, finding.over)
        self.engine, self.found_dead_end = finding.engine, self.found_dead_end or finding.met_dead_end
        if finding.rest:
            self._solution = self.joined(self._prefixes[task], finding.rest)
            return Stop.GOAL
        if not finding.is_complete and self.expanded < self._limit:
            raise LimitReached("memory")
        return None if finding.is_complete else Stop.LIMIT

    def counters(self) -> Counters:
        return self.own

    def solution(self) -> Path:
        return self._solution

    def closest(self) -> list[Any]:
        return list(self.space.starts[:1])

    def close(self) -> None:
        self._findings = None
