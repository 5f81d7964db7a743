"""A thread does a page's slow work in order, so that no request waits for a step."""

from collections.abc import Callable
from concurrent.futures import Future
from queue import Queue
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


class Worker:
    """A worker does a queue of jobs in a thread of its own. A job must not raise."""

    def __init__(self) -> None:
        self._jobs: Queue[Callable[[], None] | None] = Queue()
        # A daemon, so that a user's learner that never returns cannot keep the program open.
        Thread(target=self._work, name="alife-page", daemon=True).start()

    @property
    def n_pending(self) -> int:
        """Return the number of jobs that are waiting or under way."""
        return self._jobs.unfinished_tasks

    def submit(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)

    def call(self, function: Callable[[], Result]) -> Result:
        """Call a function after the jobs that are waiting, and return or raise as it does."""
        future: Future[Result] = Future()

        def job() -> None:
            try:
                future.set_result(function())
            except Exception as error:
                future.set_exception(error)

        self.submit(job)
        return future.result()

    def stop(self) -> None:
        """End the thread once its jobs are done, without waiting for that."""
        self._jobs.put(None)

    def _work(self) -> None:
        for job in iter(self._jobs.get, None):
            job()
            self._jobs.task_done()
