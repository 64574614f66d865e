import os
import sys

if __name__ == "__main__":
    # `python -m` looks in the current folder first, where a file such as puzzles.py would hide our package.
    if sys.path[0] == os.getcwd():
        sys.path.append(sys.path.pop(0))

    from statesearch.cli import main

    main()
