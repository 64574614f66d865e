"""IDA* in other processes, here or on a cluster: each searches subtrees of an iteration."""

import math
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from attrs import frozen

from statesearch.algorithms.ida_star import IDAStar, IDAStarRun
from statesearch.engine.choice import Auto
from statesearch.engine.driver import Driver
from statesearch.engine.limits import NO_LIMIT, Limits, Meter
from statesearch.engine.loops import Budget, Counters, Path, Space, Stop
from statesearch.engine.runs import Run
from statesearch.engine.subtrees import SplitDepthFirst
from statesearch.errors import CannotCompile, LimitReached, ProblemError
from statesearch.heuristics.by_name import resolve_heuristic
from statesearch.heuristics.recipes import HeuristicSpec, knows_every_state
from statesearch.lab.workers.cluster import open_executor
from statesearch.lab.workers.file_copies import FileCopies, dumps, loads
from statesearch.lab.workers.local import Executor, Failure, Job
from statesearch.problem import AnyProblem, Cost
from statesearch.result import Result
from statesearch.solving.search import solve
from statesearch.spaces.model import forward
from statesearch.spaces.symmetry import reduced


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
    copies = FileCopies()
    with copies.packing():
        packed = dumps((problem, heuristic))
    with open_executor(Job(_Searcher(copies, packed, engine)), jobs, scheduler) as executor:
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

    copies: FileCopies
    packed: bytes
    engine: str

    def __call__(self) -> Callable[[bytes], bytes]:
        self.copies.unpack()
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
        driver = Driver(
            Auto.FROM_THE_START.instead_of(self.engine), Meter(Limits(expansions=subtree.expansions))
        )
        try:
            run = driver.complete(lambda: _SubtreeRun(space, subtree, driver))
        except LimitReached:
            return _Finding(None, math.inf, driver.counters(), False, driver.engine, False)
        return _Finding(run.rest, run.over, driver.counters(), True, driver.engine, run.met_dead_end)


class _SubtreeRun(Run):
    rest: Path | None = None

    def __init__(self, space: Space, subtree: _Subtree, driver: Driver) -> None:
        self._loop = driver.depth_first(space)
        self._loop.begin(subtree.prefix.states, subtree.prefix.cost, subtree.bound)

    def advance(self, budget: Budget) -> Stop:
        stop = self._loop.advance(budget)
        if stop is Stop.GOAL:
            self.rest = self._loop.solution()
        self.over, self.met_dead_end = self._loop.next_bound(), self._loop.met_dead_end
        return stop


@frozen(kw_only=True)
class _RemoteIDAStar(IDAStar):
    executor: Executor
    follows_the_heuristic = False

    def start_run(self, space: Space, driver: Driver) -> Run:
        return IDAStarRun(driver.adopt(_RemoteDepthFirst(space, self.executor)), space, driver.meter)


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
