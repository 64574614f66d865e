"""The memory that Python and the kernels share.

A hook lists successors as *entries*: the cost, a spare word, the state's row, the action's words.
"""

import ctypes
from typing import Any

COST, SPARE, ROW = range(3)  # where an entry has these

# What `expand` returns in place of a count.
FAULTED, NO_ROOM = -1, -2
# What a kernel returns besides a `Stop`.
FAULT, NEEDS_ENTRIES, NEEDS_ROOM, INEXACT = range(10, 14)
# What it is asked to do.
ADVANCE, START, TRACE, RETRACE, PEEK, CLEAR, SPREAD, FIND = range(8)

NODE_HEADER = 2  # words before a node's row: g, then parent and status
BUCKET_KEYS, BUCKET_TIES = 4096, 256  # whole keys and ties below these go in buckets, the rest in a heap
PLACES, PATH_SLOTS = 1 << 16, 2048
FRAME = 56  # bytes in a depth-first frame: below, entry, next, end, slot, chain, g


def _block(name: str, whole: str, real: str) -> Any:
    shared = (
        "task data scratch entries entries_end culprit ticker tick pause_at limit expanded generated stored"
    )
    fields = [
        (each, ctypes.c_int64) for each in f"{shared} dead_ends trace trace_room traced {whole}".split()
    ]
    floats = [(each, ctypes.c_double) for each in f"exact_below least_h trace_cost {real}".split()]
    return type(name, (ctypes.Structure,), {"_fields_": fields + floats})


BestFirstBlock = _block(
    "BestFirstBlock",
    whole="""nodes node_room table mask indexed dense reopened newest revisit goal nearest node
        heap places heap_size heap_room stamp bucketed buckets occupied first_word last_word
        links links_used links_room free_link retraced other met twin""",
    real="g_weight h_weight tie floor ceiling to_beat lowest other_lowest best_meeting",
)
DepthFirstBlock = _block(
    "DepthFirstBlock",
    whole="frame root depth slots nearest nearest_room nearest_size unchanged",
    real="bound over",
)
