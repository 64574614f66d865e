import pytest

SLOW = """
import time
from statesearch import Problem
from beside import PAUSE

class Walk(Problem):
    def __init__(self, start):
        self.initial = start
    def is_goal(self, n):
        time.sleep(PAUSE * (n == 0))
        return n == 0
    def successors(self, n):
        return [("one", n - 1, 1), ("half", n // 2, 2)]

def walks():
    return [Walk(n) for n in range(1, 41)]
"""


@pytest.fixture
def slow(write):
    write("beside.py", "PAUSE = 0.04")
    write("slow.py", SLOW)
    return write("slow.toml", 'puzzle = "slow.py:walks"')
