"""A thread that does the slow work in order, so that the viewer never waits for a step."""

from collections.abc import Callable, Iterator
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from alife.errors import AlifeError
from alife.jit.compiled import on_compile
from alife.watching.stage import Snapshot, Stage


class Job(NamedTuple):
    action: Callable[[Stage], str | None]
    edits: bool = False
    then: Callable[[], None] | None = None  # for the viewer's thread, if the action succeeds
    refused: Callable[[str], None] | None = None  # likewise, with the reason why it did not


class Report(NamedTuple):
    job: Job
    message: str | None
    error: Exception | None
    snapshot: Snapshot | None


class Worker:
    def __init__(self, stage: Stage) -> None:
        self.pending: list[Job] = []  # until their reports have been collected
        self.compiling = ""  # the kernel that the job in hand has most lately waited for
        self._stage = stage
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._reports: SimpleQueue[Report] = SimpleQueue()
        # A daemon, so that a user's learner that never returns cannot keep the program open.
        self._thread = Thread(target=self._work, name="alife-viewer", daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> None:
        self.pending.append(job)
        self._jobs.put(job)

    def reports(self, wait: bool = False) -> Iterator[Report]:
        """Those that are ready or, with `wait`, all that are due."""
        while self.pending:
            try:
                report = self._reports.get(block=wait)
            except Empty:
                return
            self.pending.pop(0)
            yield report

    def stop(self, patience: float | None) -> None:
        self._jobs.put(None)
        self._thread.join(patience)

    def _work(self) -> None:
        while job := self._jobs.get():
            message = error = snapshot = None
            try:
                try:
                    with on_compile(partial(setattr, self, "compiling")):
                        message = job.action(self._stage)
                except AlifeError as refusal:
                    error = refusal
                self.compiling = ""
                if not self._stage.simulation.is_broken and (job.then or self._jobs.empty()):
                    snapshot = self._stage.snapshot()
            except Exception as fault:  # raised again in the viewer's thread
                self._reports.put(Report(job, None, fault, None))
            else:
                self._reports.put(Report(job, message, error, snapshot))
