"""Lower bounds on the pushes that are left, and the test for boxes that can never move again."""

import math

from puzzles.sokoban.level import FAR, Level, State
from statesearch.immutable import Immutable


class Nearest(Immutable):
    """Each box goes to its nearest goal, taken or not."""

    def __init__(self, level: Level) -> None:
        self.level = level

    def __call__(self, state: State) -> int:
        return sum(min(self.level.pushes[box]) for box in state[1:])


class Matching(Immutable):
    """Each box goes to a goal of its own, by the cheapest assignment (Kuhn, 1955)."""

    def __init__(self, level: Level) -> None:
        self.level = level

    def __call__(self, state: State) -> float:
        # Boxes join one at a time, each by a shortest path of reassignments. Goals have prices that
        # keep every box on a goal that is cheapest for it, so the paths have no negative steps.
        pushes, count = self.level.pushes, len(state) - 1
        owner, price = [-1] * count, [0] * count  # an owner is a box's cell
        for box in state[1:]:
            distance = [cost - paid for cost, paid in zip(pushes[box], price, strict=True)]
            came_from, done = [-1] * count, [False] * count
            while True:
                goal = -1
                for other in range(count):
                    if not done[other] and (goal < 0 or distance[other] < distance[goal]):
                        goal = other
                if owner[goal] < 0:
                    break
                done[goal], row = True, pushes[owner[goal]]
                here = distance[goal] - row[goal] + price[goal]
                for other in range(count):
                    if not done[other] and here + row[other] - price[other] < distance[other]:
                        distance[other], came_from[other] = here + row[other] - price[other], goal
            for other in range(count):
                if done[other]:
                    price[other] += distance[other] - distance[goal]
            while came_from[goal] >= 0:
                owner[goal], goal = owner[came_from[goal]], came_from[goal]
            owner[goal] = box
        total = sum(pushes[box][goal] for goal, box in enumerate(owner))
        return total if total < FAR else math.inf


def is_frozen_off_goal(level: Level, boxes: list[int], taken: list[bool]) -> bool:
    """Whether some boxes hold each other fast, and one of them is not on a goal.

    Suppose that all are stuck, then free each that has room along a row or a column, until no more
    come free. `taken` is true for boxes and for the wall.
    """
    stuck, freed = list(taken), True
    while freed:
        freed = False
        for box in boxes:
            if stuck[box]:
                left, up, right, down = level.beside[box]
                for one, other in (left, right), (up, down):
                    if not (stuck[one] or stuck[other] or (level.dead[one] and level.dead[other])):
                        stuck[box], freed = False, True
    return any(stuck[box] and box not in level.goals for box in boxes)
