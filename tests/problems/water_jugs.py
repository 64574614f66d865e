"""Fill, empty and pour jugs until one of them holds the target amount."""

from dataclasses import dataclass

from statesearch import Problem


@dataclass
class WaterJugs(Problem):
    capacities: tuple[int, ...]
    target: int
    initial: tuple[int, ...] = (0, 0, 0)

    def is_goal(self, state):
        return self.target in state

    def successors(self, state):
        result = []
        for i, cap in enumerate(self.capacities):
            if state[i] < cap:
                result.append((("fill", i), state[:i] + (cap,) + state[i + 1 :], 1))
            if state[i] > 0:
                result.append((("empty", i), state[:i] + (0,) + state[i + 1 :], 1))
            for j, other_cap in enumerate(self.capacities):
                amount = min(state[i], other_cap - state[j])
                if i != j and amount > 0:
                    levels = list(state)
                    levels[i] -= amount
                    levels[j] += amount
                    result.append((("pour", i, j), tuple(levels), 1))
        return result


def small():
    return WaterJugs((3, 5, 8), target=4)


def large():
    # every jug is even, so an odd amount can never be measured
    return WaterJugs((302, 386, 458), target=101)
