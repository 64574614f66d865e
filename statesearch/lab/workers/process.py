"""A worker process, which runs this module. It talks to its supervisor through two pipes.

It sends its process id, and gets the job and then one task at a time. It answers each with ("done", result)
or ("failed", text, traceback), and meanwhile sends ("alive", seconds) to ask for more time. If it cannot
even prepare for the job, it answers ("unfit", text). An empty message in place of a task tells it to end.
"""

import math
import os
import pickle
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any

from statesearch.engine.limits import setup_progress
from statesearch.errors import StateSearchError
from statesearch.plugins import has_run_foreign_code

MARK = "STATESEARCH_WORKER"


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the supervisor's business
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a hook may print
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()

    def send(*message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    send(os.getpid())
    setup_progress.set(
        lambda what, done, total: send("alive", math.inf if not total else 60 * (done < total))
    )
    job: Callable[[], Callable[[Any], Any]] = pickle.loads(inbox.get())
    try:
        work = job()
    except (Exception, SystemExit) as error:
        send("unfit", error_text(error))
        return
    send("alive", 0)
    while request := inbox.get():
        task = pickle.loads(request)
        try:
            send("done", work(task))
        except (Exception, SystemExit) as error:
            is_ours = isinstance(error, StateSearchError)
            send("failed", error_text(error), "" if is_ours else traceback.format_exc())
    if not has_run_foreign_code():  # then there is no file to close, and ending in the usual way is slow
        os._exit(0)


def error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, StateSearchError) else f"{type(error).__name__}: {error}"


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[Any]") -> None:
    """When the supervisor goes, however it goes, so does the worker."""
    try:
        while request := pickle.load(requests):
            inbox.put(request)
        inbox.put(request)
    except (EOFError, OSError, pickle.UnpicklingError):
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    main()
