"""A local worker: a process that reads pickled Jobs from stdin and answers on stdout.

It says the step that it has reached (an int), each kernel that it compiles (a str), and how each
Job ended.
"""

import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import BinaryIO

from alife.files.pipes import take_stdin
from alife.jit import threads
from alife.runs.workers.jobs import Job


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Afterwards a learner that prints goes to stderr, and cannot garble an answer."""
    pipes = take_stdin(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


def _listen(pipe: BinaryIO, jobs: SimpleQueue[Job]) -> None:
    """The pipe closes however the parent ends, so no worker is left behind."""
    try:
        while True:
            jobs.put(pickle.load(pipe))
    finally:
        os._exit(0)


def main() -> None:
    threads.keep_to_one()
    orders, answers = _take_pipes()
    jobs = SimpleQueue[Job]()
    threading.Thread(target=_listen, args=(orders, jobs), daemon=True).start()

    def say(message: object) -> None:
        try:
            pickle.dump(message, answers)
            answers.flush()
        except OSError:  # the parent has gone
            os._exit(0)

    from alife.runs.workers.runner import Runner  # slow, so the parent is listened to first

    runner = Runner()
    while True:
        say(runner.do(jobs.get(), on_step=say, on_kernel=say))


if __name__ == "__main__":
    main()
