"""Define the pools that do jobs on this machine, in this process or in worker processes."""

import pickle
import subprocess
import threading
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from alife.experiments.workers.jobs import Failure, Job
from alife.experiments.workers.pipes import launch
from alife.store.parts import Chunk

POLL_SECONDS = 0.2

Done = list[tuple[Job, Chunk | Failure]]

_DIED = Failure("its worker process died, perhaps for lack of memory.", retry=True)


class JobListener(Protocol):
    """A listener is told how a pool of workers is getting on, so that it can show progress.

    It hears of each run's step, of each kernel that is being compiled, and of notices for the user.
    """

    def at_step(self, run: str, step: int) -> None: ...
    def compiling(self, kernel: str) -> None: ...
    def notice(self, message: str) -> None: ...


class WorkerPool(Protocol):
    """A pool of workers takes jobs while it has room, and hands back their results.

    A job takes one run to its next checkpoint.
    """

    def has_room(self) -> bool: ...
    def submit(self, job: Job) -> None: ...
    def collect(self, listener: JobListener) -> Done:
        """Return the jobs that a pool's workers have ended, with their results.

        If none has ended, wait briefly for one.
        """

    def close(self) -> None: ...


class InProcess:
    """This stands in for a pool of workers, and does one job at a time in this process.

    The work happens when its result is asked for, by `collect`.
    """

    def __init__(self) -> None:
        self._job: Job | None = None
        self._runner: Any = None

    def has_room(self) -> bool:
        return self._job is None

    def submit(self, job: Job) -> None:
        self._job = job

    def collect(self, listener: JobListener) -> Done:
        from alife.experiments.workers.runner import Runner  # Numba loads only where runs happen

        job, self._job = self._job, None
        assert job is not None
        self._runner = self._runner or Runner()
        return [(job, self._runner.do(job, partial(listener.at_step, job.run), listener.compiling))]

    def close(self) -> None:
        if self._runner:
            self._runner.free_world()


class _Worker:
    """A worker starts one child process, sends it jobs and puts its answers in a queue.

    Libraries do not serve here. `multiprocessing` would run the user's script again in each worker.
    Its pools and loky's fail every job when one process dies, and loky's workers outlive a parent
    that is killed.
    """

    def __init__(self, inbox: SimpleQueue[tuple["_Worker", object]]) -> None:
        self.job: Job | None = None
        self.last_run: str | None = None
        self._process = launch("alife.experiments.workers.process", stdout=subprocess.PIPE)
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def give(self, job: Job) -> None:
        self.job, self.last_run = job, job.run
        with suppress(OSError):  # it has died, as `_listen` is about to say
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()

    def kill(self) -> None:
        """Kill a worker's process at once, which is safe since it has nothing to save."""
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _listen(self, inbox: SimpleQueue[tuple["_Worker", object]]) -> None:
        with self._process.stdout as answers, suppress(Exception):
            while True:
                inbox.put((self, pickle.load(answers)))
        inbox.put((self, _DIED))


class LocalWorkers:
    """This pool runs jobs in up to `n` worker processes, and replaces any that die.

    A run's next job goes to the worker that did its last, if that is idle, since it still has the
    world.
    """

    def __init__(self, n: int) -> None:
        self._n = n
        self._workers: list[_Worker] = []
        self._inbox = SimpleQueue[tuple[_Worker, object]]()

    def has_room(self) -> bool:
        return sum(worker.job is not None for worker in self._workers) < self._n

    def submit(self, job: Job) -> None:
        if all(worker.job for worker in self._workers):
            self._workers.append(_Worker(self._inbox))
        idle = [worker for worker in self._workers if worker.job is None]
        max(idle, key=lambda worker: worker.last_run == job.run).give(job)  # it has the world

    def collect(self, listener: JobListener) -> Done:
        try:
            worker, message = self._inbox.get(timeout=POLL_SECONDS)
        except Empty:
            return []
        if message is _DIED:
            worker.kill()
            self._workers.remove(worker)
        if (job := worker.job) is None:
            return []
        if isinstance(message, Chunk | Failure):
            worker.job = None
            return [(job, message)]
        if isinstance(message, int):
            listener.at_step(job.run, message)
        else:
            listener.compiling(str(message))
        return []

    def close(self) -> None:
        while self._workers:
            self._workers.pop().kill()
