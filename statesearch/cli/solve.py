"""`statesearch solve`."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any

import typer

from statesearch.algorithms.by_name import DEFAULT
from statesearch.cli import options, solutions
from statesearch.cli.options import Loaded
from statesearch.cli.terminal import (
    BAD_INPUT,
    INTERRUPTED,
    LIMIT,
    NO_SOLUTION,
    SOLVED,
    Terminal,
    complain,
    terminal,
)
from statesearch.edits import expect_searches
from statesearch.engine.choice import Auto
from statesearch.engine.limits import Limits, limits_named
from statesearch.errors import InputError
from statesearch.lab.compare.setups import heuristic_from
from statesearch.lab.records import Record, as_geojson, as_line, as_record, failure_record, with_path
from statesearch.lab.workers.file_copies import Source
from statesearch.plugins import is_file_spec, load_object
from statesearch.result import Result, number_text
from statesearch.saving import save
from statesearch.solving.search import attempts_for, is_left_to_us, solve
from statesearch.spaces.model import Model
from statesearch.views.trace import Trace

_STATUSES = {"error": BAD_INPUT, "limit": LIMIT, "unsolvable": NO_SOLUTION, "solved": SOLVED}  # worst first


def command(
    source: Source,
    algorithm: options.Algorithm = None,
    heuristic: options.Heuristic = None,
    engine: options.Engine = "auto",
    pick: options.Pick = None,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
    trace: Annotated[bool, typer.Option("--trace", help="Print each step, as a textbook does.")] = False,
    play: Annotated[bool, typer.Option("--play", help="Step through the solution.")] = False,
    geojson: Annotated[
        Path | None,
        typer.Option(help="Write the routes to this file, if they have latitudes and longitudes."),
    ] = None,
    **limits: Any,
) -> int:
    """Find a cheapest solution to each instance."""
    bounds, algorithm = limits_named(**limits), None if algorithm == DEFAULT else algorithm
    with terminal() as screen:
        loaded = options.load(source, pick)
        with source.copies.packing():
            estimate = heuristic_from(heuristic)
            if is_file_spec(algorithm or ""):
                load_object(str(algorithm))  # so that its file goes to any workers
        settings: dict[str, Any] = {"engine": engine, "progress": screen.searching, **limits}
        spread = jobs > 1 or scheduler is not None
        if (trace or play) and (json or spread or len(loaded.numbers) > 1):
            raise InputError(
                "--trace and --play show one search to a person: --pick one, without --json or --jobs"
            )
        if geojson:
            _require_geometry(loaded)
        if len(loaded.numbers) > 1:
            if spread:
                records = _in_workers(loaded, algorithm, heuristic, bounds, engine, jobs, scheduler)
            else:
                records = _one_by_one(loaded, algorithm, estimate, settings)
            return _batch(screen, loaded, _saved(records, geojson) if geojson else records, json)

        problem, number = loaded.one(), loaded.numbers[0]
        model = Model(problem)
        last = attempts_for(model, algorithm, estimate)[-1]
        steps, is_interrupted = Trace(problem) if trace else None, False
        if spread and str(last.algorithm) == "ida":
            from statesearch.lab.parallel import solve_in_parallel

            result = solve_in_parallel(problem, last.heuristic, jobs=jobs, scheduler=scheduler, **settings)
        else:
            if scheduler is None and (is_left_to_us(model, algorithm) or str(last.algorithm) == "anytime"):
                settings["jobs"] = jobs
            elif spread:
                complain("note: only ida, and anytime on one machine, can share one instance between jobs")
            algorithm = algorithm or ("astar" if trace else None)
            better = _Improvements(is_quiet=json)
            try:
                result = solve(problem, algorithm, estimate, observer=steps, on_solution=better, **settings)
            except KeyboardInterrupt:
                if better.best is None:
                    raise
                result, is_interrupted = better.best, True
                complain("interrupted; this is the best so far")
        screen.clear()
        if steps:
            screen.say(str(steps), "")
        if json or geojson:
            record = as_record(number, loaded.instances.name(number), problem, result)
            record = with_path(record, problem, result.states)
        if geojson:
            save(geojson, as_geojson([record]).encode())
        if json:
            screen.write(
                as_line(record | {"setup_seconds": round(record["setup_seconds"] + loaded.seconds, 7)})
            )
            if result.reason:
                complain(f"note: {result.reason}")
        elif play and result.solved:
            solutions.play(screen, problem, result)
        else:
            screen.say(*solutions.describe(problem, result))
        return INTERRUPTED if is_interrupted else _STATUSES[result.status]


class _Improvements:
    """Keeps the best solution of an anytime search, and tells of each on standard error."""

    def __init__(self, is_quiet: bool) -> None:
        self._is_quiet = is_quiet
        self.best: Result | None = None

    def __call__(self, result: Result) -> None:
        self.best = result
        if self._is_quiet:
            return
        seconds = result.stats.seconds + result.stats.setup_seconds
        line = f"found cost {number_text(result.cost)} after {seconds:.2f} s"
        if result.lower_bound:
            line += f"; none costs less than {number_text(result.lower_bound)}"
            line += f", if {result.assumes}" if result.assumes else ""
        complain(line)


def _one_by_one(
    loaded: Loaded, algorithm: str | None, heuristic: Any, settings: dict[str, Any]
) -> Iterator[Record]:
    settings = settings | {"engine": Auto.IN_A_BATCH.instead_of(settings["engine"])}
    for done, number in enumerate(loaded.numbers):
        name, began = loaded.instances.name(number), perf_counter()
        try:
            problem = loaded.instances.problem(number)
        except InputError as error:
            yield failure_record(number, name, str(error))
            continue
        making = perf_counter() - began
        expect_searches(problem, len(loaded.numbers) - done)
        result = solve(problem, algorithm, heuristic, **settings)
        record = with_path(as_record(number, name, problem, result), problem, result.states)
        record["setup_seconds"] = round(record["setup_seconds"] + making, 7)
        yield record


def _in_workers(
    loaded: Loaded,
    algorithm: str | None,
    heuristic: str | None,
    limits: Limits,
    engine: str,
    jobs: int,
    scheduler: str | None,
) -> Iterator[Record]:
    """The records in the order of their instances."""
    from statesearch.lab.workers.batch import Batch, Task

    _, first = next(loaded.instances.sound(loaded.numbers))
    attempts_for(Model(first), algorithm, heuristic_from(heuristic))
    tasks = [
        Task(number, algorithm, heuristic, to_come=(len(loaded.numbers) - done) // jobs)
        for done, number in enumerate(loaded.numbers)
    ]
    early: dict[int, Record] = {}
    with closing(Batch(loaded.source, limits, engine).run(tasks, jobs, scheduler)) as finished:
        for number in loaded.numbers:
            while number not in early:
                task, record = next(finished)
                early[task.instance] = record
            yield early.pop(number)


def _require_geometry(loaded: Loaded) -> None:
    _, first = next(loaded.instances.sound(loaded.numbers))
    if "geometry" not in with_path({}, first, []):
        raise InputError(
            "--geojson needs a graph whose nodes have latitudes and longitudes, as from its --coordinates"
        )


def _saved(records: Any, path: Path) -> Iterator[Record]:
    """The same records. After the last, their routes are written as GeoJSON."""
    kept = []
    with closing(records):
        for record in records:
            kept.append(record)
            yield record
    save(path, as_geojson(kept).encode())


def _batch(screen: Terminal, loaded: Loaded, records: Any, json: bool) -> int:
    tally = solutions.Tally()
    try:
        with closing(records):
            for record in records:
                record["setup_seconds"] += 0 if tally.count else loaded.seconds
                if record["status"] == "error":
                    complain(f"error: {record['reason']}")
                screen.write(as_line(record)) if json else screen.say(*tally.row(record))
                tally.add(record)
                screen.counting(tally.count, len(loaded.numbers))
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(f"interrupted; so far: {tally.summary()[0]}")
        raise
    screen.clear()
    if not json:
        screen.say("", *tally.summary())
    return next(status for name, status in _STATUSES.items() if tally.statuses[name])
