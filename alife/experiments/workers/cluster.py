"""Run jobs on the workers of a Dask scheduler."""

import threading
import time
import warnings
from collections import deque
from contextlib import suppress
from typing import Any

from alife.errors import AlifeError, InputError
from alife.experiments.workers.jobs import Failure, Job
from alife.experiments.workers.pools import POLL_SECONDS, Done, JobListener
from alife.jit import threads
from alife.store.parts import Chunk

CONNECT_SECONDS = 15
RECOUNT_SECONDS = 2

_KILLED = Failure("it kills each Dask worker that takes it, perhaps for lack of memory.")


def _work(job: Job) -> Chunk | Failure:
    """Take a run to its next checkpoint on a Dask worker, and then free its world's memory."""
    from alife.experiments.workers.runner import Runner

    threads.keep_to_one()
    runner = Runner()
    result = runner.do(job)
    runner.free_world()
    return result


def import_dask() -> Any:
    """Return the module `distributed`, or raise an error that says how to install it."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install alife with its `cluster` extra: "
            'pip install ".[cluster]" in its folder.'
        ) from None
    return distributed


class Cluster:
    """A cluster is a WorkerPool that runs its jobs on Dask's workers.

    Dask blames every job that a dead worker held, even one that was only waiting there. So a job
    that it gives up on is only a suspect. It is tried again with no other job on the cluster, and
    fails only if it kills its workers then too.
    """

    def __init__(self, address: str) -> None:
        self._dask, self._address = import_dask(), address
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {address} ({error}). Start one with "
                "`dask scheduler`, and give the address that it prints."
            ) from None
        self._busy: dict[Any, Job] = {}
        self._suspects: deque[Job] = deque()
        self._tried_alone: Job | None = None
        self._job_ended = threading.Event()
        self._n_threads, self._counted = 0, -float("inf")

    def has_room(self) -> bool:
        if self._suspects or self._tried_alone:
            return False
        # One job waits behind each that runs, so that workers never wait for this process.
        return len(self._busy) < max(2 * self._n_threads, 1)

    def submit(self, job: Job) -> None:
        self._check_connection()
        with warnings.catch_warnings(action="ignore"):  # a large checkpoint is meant to be sent
            future = self._client.submit(_work, job, pure=False)
        future.add_done_callback(lambda _: self._job_ended.set())
        self._busy[future] = job

    def collect(self, listener: JobListener) -> Done:
        self._count_workers(listener)
        self._job_ended.wait(POLL_SECONDS)  # Dask's own `wait` needs a process-wide default client
        self._job_ended.clear()
        self._check_connection()
        ended = []
        for future in [future for future in self._busy if future.done()]:
            job, result = self._busy.pop(future), self._result(future)
            if result is _KILLED and job is not self._tried_alone:
                listener.notice("Dask workers keep dying. Trying their runs one at a time.")
                self._suspects.append(job)
            else:
                ended.append((job, result))
        if not self._busy:
            self._tried_alone = self._suspects.popleft() if self._suspects else None
            if self._tried_alone:
                self.submit(self._tried_alone)
        return ended

    def close(self) -> None:
        self._client.close(timeout=2)

    def _result(self, future: Any) -> Chunk | Failure:
        """Return what a job on a Dask worker produced: a chunk of a run's steps, or a Failure.

        Dask has already retried a job whose worker was lost.
        """
        try:
            result: Chunk | Failure = future.result(CONNECT_SECONDS)
        except (TimeoutError, self._dask.CancelledError):
            return Failure("its result was lost with a worker.", retry=True)
        except self._dask.KilledWorker:
            return _KILLED
        except Exception as error:
            return Failure(f"a Dask worker could not run it: {type(error).__name__}: {error}")
        return result

    def _count_workers(self, listener: JobListener) -> None:
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            self._check_connection()
            with suppress(OSError):
                self._n_threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
            if not self._n_threads:
                listener.notice(f"Waiting for workers. Start one with: dask worker {self._address}")

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise AlifeError(
                f"lost the Dask scheduler at {self._address}. Start it again and repeat this "
                "command: the runs go on from their checkpoints."
            )
