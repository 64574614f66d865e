"""The searches that people write for themselves."""

import heapq
import math
from collections import deque


def astar(problem):
    """Ties go to the lower h, then to the newer entry. Returns the cost and the actions."""
    successors, heuristic, is_goal, start = (
        problem.successors,
        problem.heuristic,
        problem.is_goal,
        problem.initial,
    )
    best, came_from, age = {start: 0}, {}, 0
    heap = [(heuristic(start), heuristic(start), age, 0, start)]
    while heap:
        _, _, _, g, state = heapq.heappop(heap)
        if g > best[state]:
            continue
        if is_goal(state):
            actions = []
            while state in came_from:
                state, action = came_from[state]
                actions.append(action)
            return g, actions[::-1]
        for action, child, cost in successors(state):
            if g + cost < best.get(child, math.inf):
                best[child], came_from[child] = g + cost, (state, action)
                h, age = heuristic(child), age - 1
                heapq.heappush(heap, (g + cost + h, h, age, g + cost, child))
    return None, []


def rush_hour(board):
    """Breadth-first search over 36-character strings. Returns the fewest slides."""
    cars = [
        (car, board.count(car), 1 if board[board.index(car) + 1] == car else 6)
        for car in set(board) - set("ox")
    ]
    came_from, waiting = {board: None}, deque([board])
    while waiting:
        board = waiting.popleft()
        if board[17] == "A":
            slides = 0
            while board := came_from[board]:
                slides += 1
            return slides
        for car, length, stride in cars:
            first = board.index(car)
            last = first + stride * (length - 1)
            for step, head, tail in (stride, last, first), (-stride, first, last):
                cells = list(board)
                while (
                    0 <= head + step < 36
                    and (stride == 6 or (head + step) // 6 == head // 6)
                    and cells[head + step] == "o"
                ):
                    cells[head + step], cells[tail] = car, "o"
                    head, tail = head + step, tail + step
                    if (child := "".join(cells)) not in came_from:
                        came_from[child] = board
                        waiting.append(child)
    return None
