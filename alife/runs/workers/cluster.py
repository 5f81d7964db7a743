"""The workers of a Dask scheduler."""

import threading
import time
import warnings
from collections import deque
from contextlib import suppress
from typing import Any

from alife.errors import AlifeError, InputError
from alife.jit import threads
from alife.runs.workers.jobs import Failure, Job
from alife.runs.workers.pools import POLL_SECONDS, Done, Watcher
from alife.store.parts import Stretch

CONNECT_SECONDS = 15
RECOUNT_SECONDS = 2

_KILLED = Failure("it kills each Dask worker that takes it, perhaps for lack of memory.")


def _work(job: Job) -> Stretch | Failure:
    from alife.runs.workers.runner import Runner

    threads.keep_to_one()
    runner = Runner()
    result = runner.do(job)
    runner.let_go()
    return result


def import_dask() -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install alife with its `cluster` extra: "
            'pip install ".[cluster]" in its folder.'
        ) from None
    return distributed


class Cluster:
    """Dask blames every job that a dead worker held, even one that was only waiting there.

    So a job that it gives up on is a suspect. It is tried again with no other on the cluster, and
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
        self._on_trial: Job | None = None
        self._news = threading.Event()
        self._n_threads, self._counted = 0, -float("inf")

    def has_room(self) -> bool:
        if self._suspects or self._on_trial:
            return False
        # One job waits behind each that runs, so that workers never wait for this process.
        return len(self._busy) < max(2 * self._n_threads, 1)

    def submit(self, job: Job) -> None:
        self._check_connection()
        with warnings.catch_warnings(action="ignore"):  # a large checkpoint is meant to be sent
            future = self._client.submit(_work, job, pure=False)
        future.add_done_callback(lambda _: self._news.set())
        self._busy[future] = job

    def collect(self, watcher: Watcher) -> Done:
        self._count_workers(watcher)
        self._news.wait(POLL_SECONDS)  # Dask's own `wait` needs a process-wide default client
        self._news.clear()
        self._check_connection()
        ended = []
        for future in [future for future in self._busy if future.done()]:
            job, result = self._busy.pop(future), self._result(future)
            if result is _KILLED and job is not self._on_trial:
                watcher.notice("Dask workers keep dying. Trying their runs one at a time.")
                self._suspects.append(job)
            else:
                ended.append((job, result))
        if not self._busy:
            self._on_trial = self._suspects.popleft() if self._suspects else None
            if self._on_trial:
                self.submit(self._on_trial)
        return ended

    def close(self) -> None:
        self._client.close(timeout=2)

    def _result(self, future: Any) -> Stretch | Failure:
        """The scheduler itself runs a lost worker's job again, a few times."""
        try:
            result: Stretch | Failure = future.result(CONNECT_SECONDS)
        except (TimeoutError, self._dask.CancelledError):
            return Failure("its result was lost with a worker.", retry=True)
        except self._dask.KilledWorker:
            return _KILLED
        except Exception as error:
            return Failure(f"a Dask worker could not run it: {type(error).__name__}: {error}")
        return result

    def _count_workers(self, watcher: Watcher) -> None:
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            self._check_connection()
            with suppress(OSError):
                self._n_threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
            if not self._n_threads:
                watcher.notice(f"Waiting for workers. Start one with: dask worker {self._address}")

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise AlifeError(
                f"lost the Dask scheduler at {self._address}. Start it again and repeat this "
                "command: the runs go on from their checkpoints."
            )
