"""AoC 2021/23. The burrow is a hallway string and four room strings."""

from statesearch import Problem

ENERGY = {"A": 1, "B": 10, "C": 100, "D": 1000}
DOORS = (2, 4, 6, 8)
STOPS = [i for i in range(11) if i not in DOORS]


def put(s, i, ch):
    return s[:i] + ch + s[i + 1 :]


class Amphipod(Problem):
    def __init__(self, *rooms):
        self.depth = len(rooms[0])
        self.initial = ("." * 11, tuple(rooms))

    def is_goal(self, state):
        return all(room == kind * self.depth for room, kind in zip(state[1], "ABCD"))

    def successors(self, state):
        hall, rooms = state
        for i, pod in enumerate(hall):
            if pod == ".":
                continue
            r = "ABCD".index(pod)
            door = DOORS[r]
            between = hall[i + 1 : door + 1] if i < door else hall[door:i]
            if between.strip(".") or set(rooms[r]) - {pod}:
                continue
            steps = abs(i - door) + self.depth - len(rooms[r])
            new = rooms[:r] + (pod + rooms[r],) + rooms[r + 1 :]
            yield f"{pod} home", (put(hall, i, "."), new), steps * ENERGY[pod]
            return
        for r, room in enumerate(rooms):
            if all(p == "ABCD"[r] for p in room):
                continue
            pod, door = room[0], DOORS[r]
            for i in STOPS:
                lo, hi = sorted((i, door))
                if all(c == "." for c in hall[lo : hi + 1]):
                    steps = hi - lo + self.depth - len(room) + 1
                    new = rooms[:r] + (room[1:],) + rooms[r + 1 :]
                    yield f"{pod} to {i}", (put(hall, i, pod), new), steps * ENERGY[pod]


def small():
    return Amphipod("BA", "AB", "DC", "CD")


def large():
    return Amphipod("BDDA", "CCBD", "BBAC", "DACA")
