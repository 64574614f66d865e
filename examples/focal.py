"""An algorithm of your own: statesearch solve tiles "8 6 7 2 5 4 3 0 1" --algorithm examples/focal.py:Focal

Focal search (Pearl and Kim, 1982) looks at the open states whose f is within a factor of the least,
and expands the one that seems nearest to a goal.
"""

import math
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count

from statesearch import Algorithm, Solution


@dataclass
class Focal(Algorithm):
    factor: float = 1.5

    def run(self, task):
        cost, came_from = {}, {}
        tickets, latest = count(), {}  # each open state's newest ticket; entries with another are stale
        by_f, waiting, focal = [], [], []  # all open states; those outside the factor; those within it

        def reach(state, g, link):
            h = task.heuristic(state)
            task.reopened += state in cost and state not in latest and h < math.inf
            cost[state], came_from[state] = g, link
            task.stored = len(cost)
            if h < math.inf:
                latest[state] = ticket = next(tickets)
                heappush(by_f, (g + h, ticket, state))
                heappush(waiting, (g + h, ticket, state, h))

        for start in task.starts:
            reach(start, 0, None)
        while latest:
            while latest.get(by_f[0][2]) != by_f[0][1]:
                heappop(by_f)
            while waiting and waiting[0][0] <= self.factor * by_f[0][0]:
                f, ticket, state, h = heappop(waiting)
                heappush(focal, (h, f, ticket, state))
            _, _, ticket, state = heappop(focal)
            if latest.get(state) != ticket:
                continue
            del latest[state]
            if task.is_goal(state):
                return Solution(*path_to(state, came_from), factor=self.factor)
            moves = yield state
            for action, child, step in moves:
                if cost[state] + step < cost.get(child, math.inf):
                    reach(child, cost[state] + step, (state, action))
        return None

    def __str__(self):
        return f"focal:{self.factor:g}"


def path_to(state, came_from):
    states, actions = [state], []
    while came_from[state]:
        state, action = came_from[state]
        states.append(state)
        actions.append(action)
    return states[::-1], actions[::-1]
