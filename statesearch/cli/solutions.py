"""Results as people read them."""

import sys
import textwrap
import time
from collections import Counter
from itertools import groupby, zip_longest

from statesearch.cli.terminal import Terminal
from statesearch.hooks import optional_hook
from statesearch.lab.records import Record
from statesearch.problem import AnyProblem, action_texts, state_label, state_text
from statesearch.result import Result, Status, as_sentence, number_text, verdict, work_done

_MOST_MOVES, _WIDTH = 400, 100


def describe(problem: AnyProblem, result: Result) -> list[str]:
    work = work_done(result)
    if result.status is Status.UNSOLVABLE:
        lines = [verdict(result, 0)]
        if len(result.closest) > 1 and not result.limit and optional_hook(problem, "closest_by"):
            nearest, steps = state_label(problem, result.closest[-1]), len(result.closest) - 1
            lines.append(
                f"The closest that can be reached is {nearest}, in {steps:,} move{'s' * (steps > 1)}."
            )
        return [*lines, work] if result.stats.expanded else lines
    if result.status is Status.LIMIT:
        closest = [
            f"Closest so far, after {len(result.closest) - 1:,} moves:",
            state_text(problem, result.closest[-1]),
        ]
        return [verdict(result, 0), work, *closest * (len(result.closest) > 1), as_sentence(result.reason)]
    moves = action_texts(problem, result.states, result.actions)
    return [*_solution(problem, result, moves), "", verdict(result, len(moves)), work]


def _solution(problem: AnyProblem, result: Result, moves: list[str]) -> list[str]:
    first, last = (
        state_text(problem, state).splitlines() or [""] for state in (result.states[0], result.states[-1])
    )
    if render := optional_hook(problem, "render_solution"):
        picture = str(render(result.states, result.actions))
        return [picture, "", _listed(moves)] if "\n" in picture else [_wrapped(picture)]
    if len(first) > 1:
        width = max(map(len, first))
        rows = enumerate(zip_longest(first, last, fillvalue=""))
        return [
            *(f"{a:{width}}  {'->' if k == len(first) // 2 else '  '}  {b}" for k, (a, b) in rows),
            "",
            _listed(moves),
        ]
    if len(moves) != len(result.actions):
        return [_listed(moves)]
    names = ["start", *moves][: _MOST_MOVES + 1]
    width = max(map(len, names))
    lines = [
        f"{name:{width}}  {state_label(problem, state)}"
        for name, state in zip(names, result.states, strict=False)
    ]
    return lines + [f"and {len(moves) - _MOST_MOVES:,} more; --json lists them all"] * (
        len(moves) > _MOST_MOVES
    )


def _listed(moves: list[str]) -> str:
    if set(moves) <= set("lurdLURD") and any(map(str.islower, moves)):
        return "".join(moves)
    runs = [(move, len(list(same))) for move, same in groupby(moves)]
    texts = [move if count == 1 else f"{move} x{count}" for move, count in runs[:_MOST_MOVES]]
    joined = ", ".join(text.replace(" ", "\xa0") for text in texts)
    return _wrapped(joined + " ... (--json lists them all)" * (len(runs) > _MOST_MOVES)).replace("\xa0", " ")


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _WIDTH, break_on_hyphens=False, break_long_words=False)


def play(screen: Terminal, problem: AnyProblem, result: Result) -> None:
    """On a terminal each state replaces the one before; elsewhere they follow one another."""
    moves = action_texts(problem, result.states, result.actions)
    moves = moves if len(moves) == len(result.actions) else [""] * len(result.actions)
    render, live = (
        optional_hook(problem, "render_solution"),
        sys.__stdout__ is not None and sys.__stdout__.isatty(),
    )
    for k, state in enumerate(result.states):
        picture = render(result.states[: k + 1], result.actions[:k]) if render else state_text(problem, state)
        screen.write("\x1b[H\x1b[J" if live else "")
        screen.say(f"Move {k} of {len(moves)}  {moves[k - 1]}".rstrip() if k else "Start", picture, "")
        time.sleep(live * min(0.5, 20 / len(result.states)))
    screen.say(*describe(problem, result)[-2:])


class Tally:
    """A batch's rows and its totals."""

    def __init__(self) -> None:
        self.count = 0
        self.statuses: Counter[str] = Counter()
        self._totals: dict[str, float] = dict.fromkeys(["cost", "expanded", "seconds", "setup_seconds"], 0)
        self._reasons: dict[str, str] = {}

    def row(self, record: Record) -> list[str]:
        layout = "{:>8}  {:<10}  {:>12}  {:>13}  {:>9}  {}"
        work = (f"{record['expanded']:,}", f"{record['seconds']:.4f}") if record["engine"] else ("-", "-")
        row = layout.format(
            record["instance"], record["status"], number_text(record["cost"]), *work, record["name"]
        )
        heading = layout.format("instance", "status", "cost", "expanded", "seconds", "")
        return [heading.rstrip()] * (not self.count) + [row.rstrip()]

    def add(self, record: Record) -> None:
        self.count += 1
        self.statuses[record["status"]] += 1
        for key in self._totals:
            self._totals[key] += record[key] or 0
        if record["status"] != "solved":
            self._reasons.setdefault(record["status"], f"Instance {record['instance']}: {record['reason']}.")
        elif record["reason"]:
            self._reasons.setdefault("solved", f"Instance {record['instance']}: {record['reason']}.")
        if record["assumes"]:
            self._reasons[record["assumes"]] = f"This assumes that {record['assumes']}."

    def summary(self) -> list[str]:
        words = {"unsolvable": "unsolvable", "limit": "stopped by a limit", "error": "with an error"}
        others = "".join(
            f", {self.statuses[key]:,} {text}" for key, text in words.items() if self.statuses[key]
        )
        cost, expanded, seconds, setup = self._totals.values()
        return [
            f"{self.statuses['solved']:,} of {self.count:,} solved{others}; total cost {number_text(cost)}",
            f"{expanded:,} expanded in {seconds:.3g} s, and {setup:.3g} s to load, compile and build tables",
            *self._reasons.values(),
        ]
