"""An experiment's plots, with matplotlib."""

import io
from collections.abc import Iterator
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from statesearch.lab.records import Record
from statesearch.lab.report.summary import Runs, geometric_mean, solved_by_all

# Okabe and Ito's palette. Markers differ as well, and their number is coprime to the colours'.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "os^Dv"
_STYLE: Any = {
    "text.parse_math": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
    "svg.hashsalt": "statesearch",
}
_MOST_SCATTERS = 12


def draw_plots(grouped: Runs) -> Iterator[tuple[str, str, dict[str, bytes]]]:
    """Each plot's name, its caption, and its bytes as SVG and as PDF."""
    looks = {
        setup: {"color": colour, "marker": marker}
        for setup, colour, marker in zip(grouped, cycle(_COLOURS), cycle(_MARKERS))
    }
    with matplotlib.rc_context(_STYLE):
        yield (
            "cactus",
            "How many instances each setup solves if every run gets so long. Lower is better.",
            _saved(_cactus(grouped, looks)),
        )
        if solved_by_all(grouped):
            caption = "Geometric means over the instances that all solved. Lower and further left is better."
            yield "cost-time", caption, _saved(_cost_and_time(grouped, looks))
        if len(grouped) > 1:
            caption = (
                "A point for each instance that both solved. Below the line, "
                "the setup on the upright axis expands fewer states."
            )
            yield "expansions", caption, _saved(_scatters(grouped, looks))


def _saved(figure: Figure) -> dict[str, bytes]:
    files = {suffix: io.BytesIO() for suffix in ("svg", "pdf")}
    for suffix, file in files.items():
        figure.savefig(file, format=suffix)
    return {suffix: file.getvalue() for suffix, file in files.items()}


def _solved(runs: dict[int, Record]) -> dict[int, Record]:
    return {number: run for number, run in runs.items() if run["status"] == "solved"}


def _logarithmic(*axes: Any) -> None:
    """Plain numbers, since text is not read as mathematics here."""
    for axis in axes:
        getattr(axis.axes, f"set_{axis.axis_name}scale")("log")
        low, high = axis.get_view_interval()
        axis.set_major_formatter(
            lambda value, _: f"{value:g}" if value < 1e4 else f"{value:.0e}".replace("e+0", "e")
        )
        axis.set_minor_formatter(NullFormatter())
        if high < 100 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 5 * low else range(1, 10)))


def _cactus(grouped: Runs, looks: dict[str, Any]) -> Figure:
    figure = Figure((7.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for setup, runs in grouped.items():
        times = sorted(max(run["seconds"], 1e-6) for run in _solved(runs).values())
        axes.plot(
            range(1, len(times) + 1),
            times,
            label=setup,
            markersize=4,
            markevery=len(times) // 25 + 1,
            **looks[setup],
        )
    axes.set(xlabel="instances solved", ylabel="seconds for each")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _logarithmic(axes.yaxis)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def _cost_and_time(grouped: Runs, looks: dict[str, Any]) -> Figure:
    figure = Figure((7.5, 3.8), layout="constrained")
    axes = figure.subplots()
    for setup in grouped:
        seconds, cost = (geometric_mean(grouped, setup, key) or 0 for key in ("seconds", "cost"))
        axes.scatter(max(seconds, 1e-6), cost, 50, label=setup, **looks[setup])
    axes.set(xlabel="seconds", ylabel="cost")
    _logarithmic(axes.xaxis)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def _scatters(grouped: Runs, looks: dict[str, Any]) -> Figure:
    baseline, *others = list(grouped)[: _MOST_SCATTERS + 1]
    columns = min(3, len(others))
    rows, first = -(-len(others) // columns), _solved(grouped[baseline])
    figure = Figure((3.2 * columns, 3.2 * rows), layout="constrained")
    for place, setup in enumerate(others, 1):
        axes = figure.add_subplot(rows, columns, place)
        pairs = [
            (max(first[n]["expanded"], 1), max(run["expanded"], 1))
            for n, run in _solved(grouped[setup]).items()
            if n in first
        ]
        ends = min(map(min, pairs), default=1) / 2, max(map(max, pairs), default=10) * 2
        axes.plot(ends, ends, color="#888888", linewidth=0.8)
        axes.scatter([x for x, _ in pairs], [y for _, y in pairs], 14, alpha=0.75, **looks[setup])
        axes.set(xlabel=baseline, ylabel=setup, xlim=ends, ylim=ends)
        _logarithmic(axes.xaxis, axes.yaxis)
    figure.suptitle("states expanded")
    return figure
