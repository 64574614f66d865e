"""The states that a search has met, and the best path to each."""

import math
from typing import Any

from statesearch.engine.best_first import takes_path
from statesearch.engine.contract import checked_cost
from statesearch.engine.loops import CLOSED, COST_LIMIT, NONE, OPEN, Path, Revisit
from statesearch.engine.rounding import is_noise
from statesearch.problem import Cost


class ByKey(dict[Any, int]):
    """The numbers of states that are pairs, of which only the first part counts."""

    def setdefault(self, state: Any, node: int) -> int:
        return super().setdefault(state[0], node)

    def get(self, state: Any, default: Any = None) -> Any:
        return super().get(state[0], default)

    def __delitem__(self, state: Any) -> None:
        super().__delitem__(state[0])


class Nodes:
    """A node is a number, and what is known of it stands in lists."""

    def __init__(self, revisit: Revisit) -> None:
        self.numbers: dict[Any, int] = {}
        self.state: list[Any] = []
        self.costs: list[Cost] = []
        self.status: list[int] = []
        self.parents: list[int] = []
        self.actions: list[Any] = []  # this and the next are those of the last step
        self.steps: list[Cost] = []
        self.generated = self.reopened = 0
        self.latest_action: Any = None  # that of the path which `reach` last took
        self._revisit, self._takes_dearer = revisit, revisit is Revisit.DEEPEN
        self._checked: object = 0  # most moves cost the same, so the last cost is not checked again

    def g(self, node: int) -> Cost:
        return self.costs[node]

    def find(self, state: object) -> int:
        return self.numbers.get(state, NONE)

    def start(self, state: object, g: Cost) -> int:
        node = self.numbers.setdefault(state, len(self.state))
        self.state.append(state)
        self.costs.append(g)
        self.status.append(OPEN)
        self.parents.append(NONE)
        self.actions.append(None)
        self.steps.append(0)
        return node

    def reopen(self, node: int) -> None:
        self.status[node] = OPEN
        self.reopened += 1

    def reach(self, state: object, parent: int, action: object, cost: Cost) -> int:
        """The state's node if it takes this path, and otherwise NONE."""
        self.generated += 1
        if cost is not self._checked:
            if isinstance(cost, float) and 0.0 <= cost < COST_LIMIT:
                cost = float(cost)  # it may be NumPy's
            elif type(cost) is not int or cost < 0:
                cost = checked_cost(cost, self.state[parent], action)
                if cost == math.inf:
                    return NONE
            self._checked = cost
        costs = self.costs
        g, fresh = costs[parent] + cost, len(costs)
        node = self.numbers.setdefault(state, fresh)
        if node == fresh:
            self.state.append(state)
            costs.append(g)
            self.status.append(OPEN)
            self.parents.append(parent)
            self.actions.append(action)
            self.steps.append(cost)
        elif (g < costs[node] or self._takes_dearer) and self._takes(node, parent, g):
            self.reopened += self.status[node] == CLOSED
            self.state[node] = state  # an equal state may have other attributes, such as its parent
            costs[node], self.status[node] = g, OPEN
            self.parents[node], self.actions[node], self.steps[node] = parent, action, cost
        else:
            return NONE
        self.latest_action = action
        return node

    def _takes(self, node: int, parent: int, g: Cost) -> bool:
        status, old = self.status[node], self.costs[node]
        if status == OPEN and self._revisit is Revisit.REOPEN:
            return True  # by far the commonest case
        return takes_path(self._revisit, status, self.parents[node] == parent, g < old, is_noise(g, old))

    def unfile_from(self, first: int) -> None:
        """This and the next two are the steps of forgetting some of the latest nodes."""
        for state in self.state[first:]:
            del self.numbers[state]

    def refile(self, node: int, number: int) -> None:
        for column in self._columns():
            column[number] = column[node]
        self.numbers.setdefault(self.state[number], number)

    def end_at(self, count: int) -> None:
        for column in self._columns():
            del column[count:]

    def _columns(self) -> list[list[Any]]:
        return [self.state, self.costs, self.status, self.parents, self.actions, self.steps]

    def path(self, node: int) -> Path:
        states, actions, steps = [self.state[node]], [], []
        while (parent := self.parents[node]) != NONE:
            states.append(self.state[parent])
            actions.append(self.actions[node])
            steps.append(self.steps[node])
            node = parent
        states.reverse()
        actions.reverse()
        steps.reverse()
        return Path.from_steps(states, actions, steps, self.costs[node])
