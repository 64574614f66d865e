import signal

import numpy as np
import pytest

from statesearch import CannotCompile, ProblemError
from statesearch.heuristics.tables import native


def running_totals(source, target, count):
    total = 0
    for k in range(count):
        total += source[k]
        target[k] = total
    return len(target)


@pytest.mark.parametrize("kind", [np.int8, np.uint16, np.int64, np.float64])
def test_a_builder_writes_to_arrays(kind):
    source, target = np.arange(9), np.zeros(9, kind)
    assert native(running_totals)(source, target, 9) == 9
    assert target.tolist() == source.cumsum().tolist()


@pytest.mark.parametrize(("size", "message"), [(9, "out of range"), (40, "too big for its array")])
def test_a_builder_cannot_write_out_of_range_or_wrap_around(size, message):
    with pytest.raises(ProblemError, match=f"running_totals.*{message}"):
        native(running_totals)(np.arange(40), np.zeros(size, np.uint8), 40)


@pytest.mark.parametrize(
    "target", [np.zeros((3, 3), int), np.zeros(18, int)[::2], np.frombuffer(bytes(72), int)]
)
def test_an_array_that_is_not_flat_and_writable_is_refused(target):
    with pytest.raises(CannotCompile, match="must be flat" if target.flags.writeable else "a change to data"):
        native(running_totals)(np.arange(9), target, 3)


def count_while_set(flags):
    while flags[0]:
        flags[1] = (flags[1] + 1) % 100


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_ctrl_c_stops_a_builder_that_never_ends():
    builder = native(count_while_set)
    builder(np.array([0, 0]))
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        with pytest.raises(KeyboardInterrupt):
            builder(np.array([1, 0]))
    finally:
        signal.signal(signal.SIGALRM, earlier)
