"""A thread does a page's slow work in order, so that no request waits for a step."""

from collections.abc import Callable
from concurrent.futures import Future
from queue import Queue
from threading import Thread
from typing import TypeVar

Result = TypeVar("Result")


class Worker:
    """The page's worker calls queued functions in a thread of its own. They must not raise."""

    def __init__(self) -> None:
        self._jobs: Queue[Callable[[], None] | None] = Queue()
        # A daemon, so that a user's learner that never returns cannot keep the program open.
        Thread(target=self._work, name="alife-page", daemon=True).start()

    @property
    def n_pending(self) -> int:
        """Return the number of jobs that the page's worker thread has yet to finish."""
        return self._jobs.unfinished_tasks

    def submit(self, job: Callable[[], None]) -> None:
        self._jobs.put(job)

    def call(self, function: Callable[[], Result]) -> Result:
        """Call a function in the page's worker thread, after any queued jobs, and wait for it.

        Its result is returned, or its exception raised.
        """
        future: Future[Result] = Future()

        def job() -> None:
            try:
                future.set_result(function())
            except Exception as error:
                future.set_exception(error)

        self.submit(job)
        return future.result()

    def stop(self) -> None:
        """Tell the page's worker thread to end once its jobs are done, and do not wait for it."""
        self._jobs.put(None)

    def _work(self) -> None:
        for job in iter(self._jobs.get, None):
            job()
            self._jobs.task_done()
