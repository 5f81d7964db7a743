"""Run a batch to its end, from wherever it last stopped."""

import os
import warnings
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from alife import __version__
from alife.errors import AlifeError, InputError
from alife.experiments.planning.setups import Run, Setup, folder_plan
from alife.experiments.planning.sources import plan_sources
from alife.experiments.progress import BatchProgress
from alife.experiments.workers.cluster import Cluster, import_dask
from alife.experiments.workers.compilers import Compilers
from alife.experiments.workers.jobs import Failure, Job
from alife.experiments.workers.pools import InProcess, LocalWorkers, WorkerPool
from alife.jit.threads import n_cores
from alife.logs.tables import lives
from alife.scenario.loading import Source
from alife.scenario.memory import memory_limit, memory_needed
from alife.store.files import as_path
from alife.store.lock import FolderLock
from alife.store.mending import Rerun
from alife.store.parts import Chunk
from alife.store.trust import trusting
from alife.store.writer import Writer, check_folder, open_folder

MAX_TRIES = 3  # for a chunk of steps whose worker keeps dying
WORKER_BYTES = 400 * 2**20  # before it holds a world


class Summary(NamedTuple):
    """A summary is the result of a batch: how many runs it has, and how many were already done.

    It also names the runs that failed, and the damaged ones that were run again.
    """

    n_runs: int
    n_skipped: int
    failures: dict[str, Failure]  # by run
    mended: list[str]  # the damaged runs that have been made again


def run(
    *scenarios: Source,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    trust: bool = False,
) -> Path:
    """Run a batch as `alife run` does, less the figures, and return its folder for `alife.load`.

    Each of `scenarios` is a name, a path, a dict or a loaded scenario, and the default is `earth`.
    A run folder, given alone, is finished and mended. `out` is the folder to write, by default
    `runs/NAME`. `workers` is the number of processes, by default one for each core or as many as
    fit in memory. `scheduler` is the address of a Dask scheduler to use instead. `progress` shows
    progress on stderr. `trust` allows the code that is stored in a folder or checkpoint to be run,
    though you have not run it before.

    If any run fails, or a damaged one gives other numbers when it is made again, the rest are
    finished and then an AlifeError is raised.
    """
    given = None if out is None else as_path(out)
    with trusting(trust):
        setups, folder = plan_sources(scenarios or ["earth"], {}, scheduler is None, given)
    summary = run_batch(setups, folder, workers, scheduler, progress)
    for name, failure in summary.failures.items():
        n_failed = len(summary.failures)
        raise AlifeError(f"{n_failed} of the runs in {folder} failed. {name}: {failure.error}")
    return folder


def run_batch(
    setups: Sequence[Setup],
    root: Path,
    workers: int | None,
    scheduler: str | None,
    progress: bool,
    command: str | None = None,
    conclude: Callable[[Summary, FolderLock], None] = lambda summary, lock: None,
) -> Summary:
    """Do a batch's unfinished runs in the run folder `root`, and return a summary.

    `setups` are its variants, each with its files. `command` is the command line to record in
    `batch.json`. The function `conclude` is called at the end, while the folder is still locked.
    """
    _check_options(setups, workers, scheduler)
    # Replicate by replicate, so that the variants of an unfinished batch can be compared.
    runs = sorted((run for setup in setups for run in setup.runs()), key=lambda run: run.replicate)
    with ExitStack() as stack:
        # First, so that a wrong address writes nothing.
        cluster = stack.enter_context(closing(Cluster(scheduler))) if scheduler else None
        folder = stack.enter_context(open_folder(root, folder_plan(setups), command))
        runs = [run for run in runs if run.setup.is_chosen or run.name in folder.runs_set_aside]
        pending = [run for run in runs if not folder.is_finished(run.name)]
        genes = [gene for setup in setups for gene in setup.genes] if pending else []
        if pending:
            folder.widen(lives.LIVES.name, lives.with_genes(genes))
        with closing(cluster or _local_pool(pending, workers)) as pool:
            failures = _Batch(folder, pending, genes, progress, workers).finish(pool)
        folder.lock.check()
        _check_reruns(reruns := folder.compare_reruns())
        mended = [each.run for each in reruns]
        summary = Summary(len(runs), len(runs) - len(pending), failures, mended)
        conclude(summary, folder.lock)
    return summary


def check_batch(
    setups: Sequence[Setup], root: Path, workers: int | None, scheduler: str | None
) -> None:
    """Refuse a batch that has bad options or cannot use its run folder.

    Nothing is written, and no Dask scheduler is contacted.
    """
    _check_options(setups, workers, scheduler)
    check_folder(root, folder_plan(setups))


def _check_reruns(reruns: Sequence[Rerun]) -> None:
    """Raise an error if a damaged run, when run again, gave other numbers than it had before.

    Warn if none of its old rows were left to compare.
    """
    if unchecked := [str(each.old_files) for each in reruns if each.is_same is None]:
        warnings.warn(
            "a damaged run was made again, and no old rows were left to show that it gave the same "
            f"numbers as before. What was left is in {', '.join(unchecked)}.",
            stacklevel=1,
        )
    if changed := [each for each in reruns if each.is_same is False]:
        listed = "".join(
            f"\n  {each.run}: its old files are in {each.old_files}" for each in changed
        )
        raise AlifeError(
            f"a damaged run was made again, and gave other numbers than before:{listed}\n"
            "This machine or version computes differently, or the scenario's own code does not "
            "repeat itself. The folder now holds the new numbers, and can be read as it is."
        )


def _check_options(setups: Sequence[Setup], workers: int | None, scheduler: str | None) -> None:
    if workers is not None and (workers < 1 or scheduler):
        raise InputError("--workers must be 1 or more, and does not go with --scheduler.")
    if scheduler:
        _refuse_code_only_here(setups)
        import_dask()


def _refuse_code_only_here(setups: Sequence[Setup]) -> None:
    for problem in filter(None, (setup.classes.problem for setup in setups)):
        raise InputError(f"your classes cannot be sent to Dask workers: {problem}")


def _local_pool(pending: Sequence[Run], workers: int | None) -> WorkerPool:
    """Return the pool that will do a batch's pending runs on this machine.

    It uses worker processes, unless at most one run is pending or a user's class cannot be sent to
    a worker. Then it does the runs in this process.
    """
    if len(pending) <= 1 or any(run.setup.classes.problem for run in pending):
        return InProcess()
    largest = max(memory_needed(run.setup.scenario) for run in pending)
    n_that_fit = max(memory_limit() // (largest + WORKER_BYTES), 1)
    return LocalWorkers(min(workers or min(n_cores(), n_that_fit), len(pending)))


class _Batch:
    """A batch hands jobs to a pool of workers, and commits the chunks that come back."""

    def __init__(
        self,
        folder: Writer,
        pending: Sequence[Run],
        genes: list[str],
        progress: bool,
        workers: int | None,
    ) -> None:
        self._folder, self._genes = folder, tuple(dict.fromkeys(genes))
        self._runs = {run.name: run for run in pending}
        self._compilers = Compilers(workers or n_cores())
        self._unstarted = deque(pending)
        self._next_jobs: deque[Job] = deque()
        self._steps = {
            run.name: max(folder.statuses[run.name].steps, run.first_step) for run in pending
        }
        self._n_steps_done = self._n_runs_done = 0
        self._tries: Counter[tuple[str, int]] = Counter()
        self._failures: dict[str, Failure] = {}
        n_steps = sum(run.steps for run in pending) - sum(self._steps.values())
        self._display = BatchProgress(len(pending), n_steps, progress)

    def finish(self, pool: WorkerPool) -> dict[str, Failure]:
        """Do all of a batch's unfinished runs, and return any failures by the run's name."""
        with closing(self._display), closing(self._compilers):
            for notice in self._folder.notices:
                self._display.say(notice)
            for problem in filter(None, (run.setup.classes.problem for run in self._runs.values())):
                self.notice(f"Your classes run in this process, one run at a time: {problem}")
            self._submit_jobs(pool)
            while self._n_runs_done < len(self._runs):
                ended = pool.collect(self)
                for job, result in ended:
                    self._follow_up(job, result)
                self._submit_jobs(pool)  # before the writing, so that no worker waits for the disk
                for job, result in ended:
                    if isinstance(result, Chunk):
                        self._commit(job, result)
        return self._failures

    def at_step(self, run: str, step: int) -> None:
        """Move the progress display on, now that a run has reached this step."""
        self._n_steps_done += max(step - self._steps[run], 0)
        self._steps[run] = max(step, self._steps[run])
        self._display.update(self._n_runs_done, self._n_steps_done)

    def notice(self, message: str) -> None:
        self._display.say_once(message)

    def compiling(self, kernel: str) -> None:
        """Tell the user that a kernel is being compiled, and compile the rest on other cores."""
        self._display.compiling(kernel)
        self._compilers.start(run.setup.scenario for run in self._runs.values())

    def _submit_jobs(self, pool: WorkerPool) -> None:
        while pool.has_room() and (self._next_jobs or self._unstarted):
            if self._next_jobs:
                pool.submit(self._next_jobs.popleft())
            else:
                pool.submit(self._first_job(self._unstarted.popleft()))

    def _first_job(self, run: Run) -> Job:
        """Return the job that starts a run, or takes it on from its last checkpoint."""
        classes = run.setup.classes
        job = Job(run.name, run.document, run.files, None, 0, __version__, self._genes, classes)
        if not (status := self._folder.statuses[run.name]).has_begun:
            return job
        return replace(job, checkpoint=self._folder.checkpoint(run.name), first_step=status.steps)

    def _follow_up(self, job: Job, result: Chunk | Failure) -> None:
        """Decide what a run does next, now that a worker has answered one of its jobs.

        After a success its next job, if any, is queued. After a lost worker the same job is queued
        again, a few times at most. Otherwise the run is recorded as failed.
        """
        if isinstance(result, Chunk):
            if not result.is_last:
                following = replace(job, checkpoint=result.checkpoint, first_step=result.step)
                self._next_jobs.append(following)
            return
        self._tries[job.run, job.first_step] += 1
        if result.retry and self._tries[job.run, job.first_step] < MAX_TRIES:
            self._display.say(f"{job.run}: {result.error} Running it again.")
            self._next_jobs.append(job)
        else:
            self._fail(self._runs[job.run], result)

    def _commit(self, job: Job, chunk: Chunk) -> None:
        self._folder.commit(job.run, chunk)
        self._n_runs_done += chunk.is_last
        self.at_step(job.run, chunk.step)

    def _fail(self, run: Run, failure: Failure) -> None:
        self._folder.record_failure(run.name, failure.error)
        self._failures[run.name] = failure
        self._n_runs_done += 1
        which = f"{run.name} ({run.setup.variant}, seed {run.seed})"
        self._display.failed(which, failure.error)
        self.at_step(run.name, run.steps)
