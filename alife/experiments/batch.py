"""Run a batch to its end, from wherever it last stopped."""

import warnings
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from alife import __version__
from alife.errors import AlifeError, InputError
from alife.experiments.planning.setups import Run, Setup, folder_plan
from alife.experiments.progress import BatchProgress
from alife.experiments.workers.cluster import Cluster, import_dask
from alife.experiments.workers.compilers import Compilers
from alife.experiments.workers.jobs import Failure, Job
from alife.experiments.workers.pools import InProcess, LocalWorkers, WorkerPool
from alife.jit.threads import n_cores
from alife.logs.tables import lives
from alife.scenario.memory import memory_limit, memory_needed
from alife.store.layout import SCENARIO
from alife.store.lock import FolderLock
from alife.store.mending import Rerun
from alife.store.parts import Chunk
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
    sentences: list[str]  # on the answer, if the batch chose its own runs


class Steering(Protocol):
    """A steering chooses a batch's next runs by the results so far, as a search does."""

    setups: list[Setup]  # the first that it asks for
    is_search: bool
    about: str  # a sentence for the dry run, on what would follow those

    def finish(self, batch: "Batch") -> list[str]:
        """Have a batch make all the runs that are needed, and return sentences on the outcome."""


def run_batch(
    setups: Sequence[Setup],
    root: Path,
    workers: int | None,
    scheduler: str | None,
    progress: bool,
    command: str | None = None,
    conclude: Callable[[Summary, FolderLock], None] = lambda summary, lock: None,
    steering: Steering | None = None,
    pool: WorkerPool | None = None,
) -> Summary:
    """Do a batch's unfinished runs in the run folder `root`, and return a summary.

    `setups` are its variants, each with its files. `command` is the command line to record in
    `batch.json`. The function `conclude` is called at the end, while the folder is still locked. A
    `steering` chooses further runs, and a `pool` does the jobs in place of the usual workers.
    """
    _check_options(setups, workers, scheduler)
    with ExitStack() as stack:
        # First, so that a wrong address writes nothing.
        cluster = stack.enter_context(closing(Cluster(scheduler))) if scheduler else None
        plan = folder_plan(setups, bool(steering and steering.is_search))
        folder = stack.enter_context(open_folder(root, plan, command))
        with closing(Batch(folder, cluster or pool, workers, progress)) as batch:
            sentences = steering.finish(batch) if steering else []
            if steering is None:
                # From now on the folder's own variants say what `alife run DIR` should do.
                (folder.layout.question / SCENARIO).unlink(missing_ok=True)
                batch.finish(setups)
        folder.lock.check()
        _check_reruns(reruns := folder.compare_reruns())
        mended = [each.run for each in reruns]
        summary = Summary(batch.n_runs, batch.n_skipped, batch.failures, mended, sentences)
        conclude(summary, folder.lock)
    return summary


def check_batch(
    setups: Sequence[Setup],
    root: Path,
    workers: int | None,
    scheduler: str | None,
    is_search: bool = False,
) -> None:
    """Refuse a batch that has bad options or cannot use its run folder.

    Nothing is written, and no Dask scheduler is contacted.
    """
    _check_options(setups, workers, scheduler)
    check_folder(root, folder_plan(setups, is_search))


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
    if workers is not None and workers < 1:
        raise InputError("--workers must be 1 or more.")
    if workers is not None and scheduler:
        raise InputError("--workers does not go with --scheduler, which has its own. Leave it out.")
    if scheduler:
        _refuse_code_only_here(setups)
        import_dask()


def _refuse_code_only_here(setups: Sequence[Setup]) -> None:
    for problem in filter(None, (setup.classes.problem for setup in setups)):
        raise InputError(f"your classes cannot be sent to Dask workers: {problem}")


def _local_pool(pending: Sequence[Run], workers: int | None, n_to_come: int) -> WorkerPool:
    """Return the pool that will do a batch's runs on this machine, pending ones and later ones.

    It uses worker processes, unless there will be only one run or a user's class cannot be sent to
    a worker. Then it does the runs in this process.
    """
    n_runs = len(pending) + n_to_come
    if n_runs <= 1 or any(run.setup.classes.problem for run in pending):
        return InProcess()
    largest = max(memory_needed(run.setup.scenario) for run in pending)
    n_that_fit = max(memory_limit() // (largest + WORKER_BYTES), 1)
    return LocalWorkers(min(workers or min(n_cores(), n_that_fit), n_runs))


class Batch:
    """A batch hands jobs to a pool of workers, and commits the chunks that come back.

    `finish` may be called many times. The workers and the display of progress last until `close`.
    """

    def __init__(
        self, folder: Writer, cluster: WorkerPool | None, workers: int | None, progress: bool
    ) -> None:
        self.lock, self._folder = folder.lock, folder
        self.failures: dict[str, Failure] = {}  # by run
        self.n_runs = self.n_skipped = 0
        self._pool, self._n_workers = cluster, workers
        self._compilers = Compilers(workers or n_cores())
        self._genes: tuple[str, ...] = ()
        self._runs: dict[str, Run] = {}  # all that have been pending
        self._asked: set[str] = set()  # those, and the ones that were finished already
        self._unstarted: deque[Run] = deque()
        self._next_jobs: deque[Job] = deque()
        self._steps: dict[str, int] = {}
        self._n_steps_done = self._n_runs_done = 0
        self._tries: Counter[tuple[str, int]] = Counter()
        self._display = BatchProgress(progress)
        for notice in folder.notices:
            self._display.say(notice)

    def close(self) -> None:
        for each in (self._display, self._compilers, self._pool):
            if each:
                each.close()

    def finish(self, setups: Sequence[Setup], n_to_come: int = 0) -> None:
        """Add some variants to a batch's folder, and take each of their runs to its end.

        `n_to_come` is the number of runs that will be asked for later, for the progress bar.
        """
        pending = self._take_on(setups)
        steps_left = [run.steps - self._steps[run.name] for run in pending]
        n_later_steps = n_to_come * sum(steps_left) // max(len(pending), 1)
        self._display.expect(
            len(self._runs) + n_to_come, self._n_steps_done + sum(steps_left) + n_later_steps
        )
        if pending and self._pool is None:
            self._pool = _local_pool(pending, self._n_workers, n_to_come)
        for problem in filter(None, (run.setup.classes.problem for run in pending)):
            self.notice(f"Your classes run in this process, one run at a time: {problem}")
        while self._pool and self._n_runs_done < len(self._runs):
            self._submit_jobs(self._pool)
            ended = self._pool.collect(self)
            for job, result in ended:
                self._follow_up(job, result)
            self._submit_jobs(self._pool)  # before the writing, so no worker waits for the disk
            for job, result in ended:
                if isinstance(result, Chunk):
                    self._commit(job, result)

    def _take_on(self, setups: Sequence[Setup]) -> list[Run]:
        """Add some variants to a batch's folder, and queue and return their unfinished runs."""
        folder = self._folder
        if self._asked:  # the first setups are those that the folder was opened for
            folder.extend(folder_plan(setups))
        runs = [run for setup in setups for run in setup.runs() if run.name not in self._asked]
        runs = [run for run in runs if run.setup.is_chosen or run.name in folder.runs_set_aside]
        # Replicate by replicate, so that the variants of an unfinished batch can be compared.
        runs.sort(key=lambda run: run.replicate)
        pending = [run for run in runs if not folder.is_finished(run.name)]
        self._asked |= {run.name for run in runs}
        self.n_runs, self.n_skipped = len(self._asked), self.n_skipped + len(runs) - len(pending)
        if pending:
            # Listing genes is slow, and a later round needs it only for the columns of `lives`.
            listed = [setup for setup in setups if setup.scenario.log.lives or not self._runs]
            genes = (*self._genes, *(gene for setup in listed for gene in setup.genes))
            if not self._runs or len({*genes}) > len(self._genes):
                self._genes = tuple(dict.fromkeys(genes))
                folder.widen(lives.LIVES.name, lives.with_genes(self._genes))
        for run in pending:
            self._runs[run.name] = run
            self._steps[run.name] = max(folder.statuses[run.name].steps, run.first_step)
        self._unstarted += pending
        return pending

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
        self.failures[run.name] = failure
        self._n_runs_done += 1
        seed = f", seed {run.seed}"  # which the name of a search's variant may have already
        which = f"{run.name} ({run.setup.variant.removesuffix(seed)}{seed})"
        self._display.failed(which, failure.error)
        self.at_step(run.name, run.steps)
