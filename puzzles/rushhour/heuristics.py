"""Lower bounds from the cars that must move."""

import math

from puzzles.rushhour.lot import Lot, State
from statesearch.immutable import Immutable

_MOST_COMBINED = 6  # blockers whose choices are tried in every combination


class Blockers(Immutable):
    """The target's own move, and one for each car across its way."""

    def __init__(self, lot: Lot, steps: bool) -> None:
        self.lot, self.steps = lot, steps

    def __call__(self, state: State) -> float:
        left = self.lot.exit - state[0]
        if not left:
            return 0
        return (left if self.steps else 1) + sum(1 for car in range(1, len(state)) if self.blocks(state, car))

    def blocks(self, state: State, car: int) -> bool:
        target_lane, target_length, target_crossing, _ = self.lot.cars[0]
        lane, length, crossing, _ = self.lot.cars[car]
        ahead = crossing != target_crossing and lane - target_crossing >= state[0] + target_length
        return ahead and 0 <= target_lane - crossing - state[car] < length


class BlockersOfBlockers(Blockers):
    """Adds the fewest other cars that must make way for the blockers.

    Each blocker has to clear the target's lane on one side or the other, and every car on the cells
    that it sweeps must move first. A car that is in the way of two blockers counts once.
    """

    def __call__(self, state: State) -> float:
        lot = self.lot
        left = lot.exit - state[0]
        if not left:
            return 0
        total = left if self.steps else 1
        choices = [0]  # the cars that must move, as bits, for each way to clear the blockers so far
        for car in range(1, len(state)):
            if self.blocks(state, car):
                _, length, crossing, _ = lot.cars[car]
                at, line = state[car], lot.cars[0][0] - crossing
                back = self._in_the_way(state, car, line - length, at)
                forth = self._in_the_way(state, car, at + length, line + 1 + length)
                ways = [way for way in ((back, at + length - line), (forth, line + 1 - at)) if way[0] >= 0]
                if not ways:
                    return math.inf
                total += min(distance for _, distance in ways) if self.steps else 1
                if len(choices) < 1 << _MOST_COMBINED:
                    choices = [cars | more for cars in choices for more, _ in ways]
        return total + min(cars.bit_count() for cars in choices)

    def _in_the_way(self, state: State, car: int, first: int, last: int) -> int:
        """The cars, as bits, on these cells of a car's lane; -1 if a wall or the edge is there."""
        lane, _, crossing, _ = self.lot.cars[car]
        if first < 0 or self.lot.fixed[lane] >> first & ((1 << last - first) - 1):
            return -1
        found = 0
        for other, (other_lane, length, other_crossing, _) in enumerate(self.lot.cars):
            if other_lane == lane:
                there = state[other] < last and first < state[other] + length
            else:
                across = other_crossing != crossing and first <= other_lane - crossing < last
                there = across and 0 <= lane - other_crossing - state[other] < length
            found |= there << other
        return found
