"""Run a local worker, a process that reads pickled Jobs from stdin and answers on stdout.

It sends the step that it has reached (an int), each kernel that it compiles (a str), and each Job's
result.
"""

import os
import pickle
import sys
import threading
from queue import SimpleQueue
from typing import BinaryIO

from alife.experiments.workers.jobs import Job
from alife.experiments.workers.pipes import take_stdin
from alife.jit import threads


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Return a worker's stdin and stdout, as private pipes from and to its parent process.

    Anything that is printed afterwards goes to stderr, so it cannot corrupt the worker's answers.
    """
    pipes = take_stdin(), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return pipes


def _listen(pipe: BinaryIO, jobs: SimpleQueue[Job]) -> None:
    """Queue each job that a worker's parent sends, and exit as soon as the parent has gone."""
    try:
        while True:
            jobs.put(pickle.load(pipe))
    finally:
        os._exit(0)


def main() -> None:
    threads.keep_to_one()
    from_parent, answers = _take_pipes()
    jobs = SimpleQueue[Job]()
    threading.Thread(target=_listen, args=(from_parent, jobs), daemon=True).start()

    def say(message: object) -> None:
        try:
            pickle.dump(message, answers)
            answers.flush()
        except OSError:  # the parent has gone
            os._exit(0)

    from alife.experiments.workers.runner import Runner  # slow, so the parent is listened to first

    runner = Runner()
    while True:
        say(runner.do(jobs.get(), on_step=say, on_kernel=say))


if __name__ == "__main__":
    main()
