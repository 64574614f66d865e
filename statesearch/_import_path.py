"""Keeps files in the current folder from hiding what `python -m statesearch` imports.

Python looks in that folder first, so a student's puzzles.py or heapq.py would be taken for ours or for
Python's own. The package imports this module before any other.
"""

import os
import sys

# While `python -m NAME` looks for its module, argv starts with "-m", and the rest follows NAME.
_is_command = sys.argv[:1] == ["-m"] and sys.orig_argv[-len(sys.argv)] in ("statesearch", "-mstatesearch")
if _is_command and sys.path[0] == os.getcwd():
    sys.path.append(sys.path.pop(0))
