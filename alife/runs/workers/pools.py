"""Who does the jobs: this process, or worker processes on this machine."""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from alife.runs.workers.jobs import Failure, Job
from alife.store.parts import Stretch

POLL_SECONDS = 0.2

Done = list[tuple[Job, Stretch | Failure]]

_DIED = Failure("its worker process died, perhaps for lack of memory.", retry=True)


class Watcher(Protocol):
    def at_step(self, run: str, step: int) -> None: ...
    def compiling(self, kernel: str) -> None: ...
    def notice(self, message: str) -> None: ...


class WorkerPool(Protocol):
    def has_room(self) -> bool: ...
    def submit(self, job: Job) -> None: ...
    def collect(self, watcher: Watcher) -> Done:
        """The jobs that have ended, after a short wait at most."""

    def close(self) -> None: ...


class InProcess:
    def __init__(self) -> None:
        self._job: Job | None = None
        self._runner: Any = None

    def has_room(self) -> bool:
        return self._job is None

    def submit(self, job: Job) -> None:
        self._job = job

    def collect(self, watcher: Watcher) -> Done:
        from alife.runs.workers.runner import Runner  # Numba loads only where runs happen

        job, self._job = self._job, None
        assert job is not None
        self._runner = self._runner or Runner()
        return [(job, self._runner.do(job, partial(watcher.at_step, job.run), watcher.compiling))]

    def close(self) -> None:
        if self._runner:
            self._runner.let_go()


def launch(module: str, *arguments: str, **options: Any) -> Any:
    """Run one of our modules in a process that sees the same code, with a pipe to its stdin."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        # Ctrl-C is for the parent to act on. One of these is for POSIX, the other for Windows.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )


class _Worker:
    """The parent's end of `alife.runs.workers.process`.

    Not `multiprocessing`, which would run the user's script again in each worker, and whose
    pools fail every job when one process dies.
    """

    def __init__(self, inbox: SimpleQueue[tuple["_Worker", object]]) -> None:
        self.job: Job | None = None
        self.last_run: str | None = None
        self._process = launch("alife.runs.workers.process", stdout=subprocess.PIPE)
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def give(self, job: Job) -> None:
        self.job, self.last_run = job, job.run
        with suppress(OSError):  # it has died, as `_listen` is about to say
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()

    def kill(self) -> None:
        """A worker holds nothing that needs saving."""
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

    def collect(self, watcher: Watcher) -> Done:
        try:
            worker, message = self._inbox.get(timeout=POLL_SECONDS)
        except Empty:
            return []
        if message is _DIED:
            worker.kill()
            self._workers.remove(worker)
        if (job := worker.job) is None:
            return []
        if isinstance(message, Stretch | Failure):
            worker.job = None
            return [(job, message)]
        if isinstance(message, int):
            watcher.at_step(job.run, message)
        else:
            watcher.compiling(str(message))
        return []

    def close(self) -> None:
        while self._workers:
            self._workers.pop().kill()
