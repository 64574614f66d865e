"""A plug-in in one file: bring a number down to 1, by taking one away or by dividing."""

from dataclasses import dataclass
from typing import Annotated

from statesearch import Problem
from statesearch.plugins import Plugin
from statesearch.reading import text_or_inline, whole_number


@dataclass
class Countdown(Problem):
    initial: int
    divisor: int

    def is_goal(self, number):
        return number == 1

    def successors(self, number):
        if number > 1:
            yield "minus one", number - 1, 1
            if number % self.divisor == 0:
                yield "divide", number // self.divisor, 1


def load(
    source: Annotated[str, "A number, or a file with one on each line."],
    *,
    divisor: Annotated[int, "What a number may be divided by."] = 2,
):
    """Count down to 1 in the fewest steps."""
    text = text_or_inline(source, str.isdecimal)
    for line in text.lines():
        with text.at(line.number):
            yield Countdown(whole_number(line.text, "the start"), divisor)


def generate(rng, *, count: int = 5):
    """Random numbers to start from."""
    return "".join(f"{rng.randint(2, 1000)}\n" for _ in range(count))


plugin = Plugin(load, generate)
