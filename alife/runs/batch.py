"""Running a batch to its end, from wherever it last stopped."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from alife import __version__
from alife.errors import AlifeError, InputError
from alife.extensions import own_classes
from alife.files.disk import as_path
from alife.files.trust import trusting
from alife.jit.threads import n_cores
from alife.logs.tables import lives
from alife.runs.mending import Mending, OtherNumbersError
from alife.runs.planning.setups import Run, Setup, folder_plan
from alife.runs.planning.sources import plan_sources
from alife.runs.progress import Display
from alife.runs.workers.cluster import Cluster, import_dask
from alife.runs.workers.compilers import Compilers
from alife.runs.workers.jobs import Failure, Job
from alife.runs.workers.pools import InProcess, LocalWorkers, WorkerPool
from alife.scenario.loading import Source
from alife.scenario.memory import memory_limit, memory_needed
from alife.store.claim import Claim
from alife.store.parts import Stretch
from alife.store.writer import Writer, check_folder, open_folder

MAX_TRIES = 3  # for a stretch of steps whose worker keeps dying
WORKER_BYTES = 400 * 2**20  # before it holds a world


class Summary(NamedTuple):
    n_runs: int
    n_skipped: int
    failures: dict[str, Failure]  # by run
    mended: list[str]
    unmended: list[str]  # these are among the failures


def run(
    *scenarios: Source,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = True,
    trust: bool = False,
) -> Path:
    """What `alife run` does, less the figures. Returns the folder, for `alife.load`.

    If any run fails, the rest are finished and then an AlifeError is raised. `trust` allows
    the code that is stored in a folder or checkpoint to be run, though you have not run it before.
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
    conclude: Callable[[Summary, Claim], None] = lambda summary, claim: None,
) -> Summary:
    """`conclude` is called at the end, while the folder is still this batch's."""
    _check_options(setups, workers, scheduler)
    # Replicate by replicate, so that the variants of an unfinished batch can be compared.
    runs = sorted((run for setup in setups for run in setup.runs()), key=lambda run: run.replicate)
    classes = {name for setup in setups for name in setup.classes}
    with ExitStack() as stack:
        # First, so that a wrong address writes nothing.
        cluster = stack.enter_context(closing(Cluster(scheduler))) if scheduler else None
        folder = stack.enter_context(open_folder(root, folder_plan(setups), command))
        if not cluster:  # on which nothing runs in this process
            stack.enter_context(own_classes.running(classes))
        harmed = [run.name for run in runs if run.name in folder.harmed]
        runs = [run for run in runs if run.setup.is_chosen or run.name in folder.harmed]
        pending = [run for run in runs if not folder.is_finished(run.name)]
        genes = [gene for setup in setups for gene in setup.genes] if pending else []
        if pending:
            folder.widen(lives.TABLE.name, lives.with_genes(genes))
        with closing(cluster or _local_pool(pending, workers)) as pool:
            failures = _Batch(folder, pending, genes, progress, workers).finish(pool)
        mended = [name for name in harmed if name not in folder.harmed]
        unmended = [name for name in harmed if name in folder.harmed]
        summary = Summary(len(runs), len(runs) - len(pending), failures, mended, unmended)
        folder.claim.check()
        conclude(summary, folder.claim)
    return summary


def check_batch(
    setups: Sequence[Setup], root: Path, workers: int | None, scheduler: str | None
) -> None:
    """Refuse what `run_batch` would, short of reaching a scheduler. Nothing is written."""
    _check_options(setups, workers, scheduler)
    check_folder(root, folder_plan(setups))


def _check_options(setups: Sequence[Setup], workers: int | None, scheduler: str | None) -> None:
    if workers is not None and (workers < 1 or scheduler):
        raise InputError("--workers must be 1 or more, and does not go with --scheduler.")
    if scheduler:
        _refuse_code_only_here(setups)
        import_dask()


def _code_only_here(setups: Iterable[Setup]) -> dict[str, str]:
    """Return the user's classes that another process would get wrong, each with the reason."""
    names = dict.fromkeys(name for setup in setups for name in setup.classes)
    return {name: why for name in names if (why := own_classes.only_here(name))}


def _refuse_code_only_here(setups: Sequence[Setup]) -> None:
    for name, reason in _code_only_here(setups).items():
        raise InputError(f'Dask workers cannot see "{name}" as you do: {reason}')


def _local_pool(pending: Sequence[Run], workers: int | None) -> WorkerPool:
    if len(pending) <= 1 or _code_only_here(run.setup for run in pending):
        return InProcess()
    largest = max(memory_needed(run.setup.scenario) for run in pending)
    n_that_fit = max(memory_limit() // (largest + WORKER_BYTES), 1)
    return LocalWorkers(min(workers or min(n_cores(), n_that_fit), len(pending)))


class _Batch:
    def __init__(
        self,
        folder: Writer,
        pending: Sequence[Run],
        genes: list[str],
        progress: bool,
        workers: int | None,
    ) -> None:
        self._folder, self._genes = folder, tuple(dict.fromkeys(genes))
        self._mendings = {name: Mending(folder, name) for name in folder.harmed}
        self._runs = {run.name: run for run in pending}
        self._compilers = Compilers(workers or n_cores())
        self._unstarted = deque(pending)
        self._next_jobs: deque[Job] = deque()
        kept = {
            name: each.steps for name, each in folder.statuses.items() if name not in folder.harmed
        }
        self._steps = {run.name: max(kept.get(run.name, 0), run.first_step) for run in pending}
        self._n_steps_done = self._n_runs_done = 0
        self._tries: Counter[tuple[str, int]] = Counter()
        self._failures: dict[str, Failure] = {}
        n_steps = sum(run.steps for run in pending) - sum(self._steps.values())
        self._display = Display(len(pending), n_steps, progress)

    def finish(self, pool: WorkerPool) -> dict[str, Failure]:
        with closing(self._display), closing(self._compilers):
            self._tell_of_harms()
            self._hand_out(pool)
            while self._n_runs_done < len(self._runs):
                ended = pool.collect(self)
                for job, result in ended:
                    self._follow_up(job, result)
                self._hand_out(pool)  # before the writing, so that no worker waits for the disk
                for job, result in ended:
                    if isinstance(result, Stretch) and job.until is None:
                        self._commit(job, result)
        return self._failures

    def at_step(self, run: str, step: int) -> None:
        self._n_steps_done += max(step - self._steps[run], 0)
        self._steps[run] = max(step, self._steps[run])
        self._display.update(self._n_runs_done, self._n_steps_done)

    def notice(self, message: str) -> None:
        self._display.say_once(message)

    def compiling(self, kernel: str) -> None:
        self._display.compiling(kernel)
        self._compilers.start(run.setup.scenario for run in self._runs.values())

    def _tell_of_harms(self) -> None:
        for notice in self._folder.notices:
            self._display.say(notice)
        harmed = self._folder.harmed
        for harms in (harmed[name].harms for name in self._runs if name in harmed):
            more = f", and {len(harms) - 1:,} more" if len(harms) > 1 else ""
            self._display.say(f"{harms[0]}{more}. Doing that run again.")

    def _hand_out(self, pool: WorkerPool) -> None:
        while pool.has_room() and (self._next_jobs or self._unstarted):
            if self._next_jobs:
                pool.submit(self._next_jobs.popleft())
            else:
                pool.submit(self._first_job(self._unstarted.popleft()))

    def _first_job(self, run: Run) -> Job:
        modules = {name: each for name, each in run.setup.classes.items() if ".py:" not in name}
        job = Job(run.name, run.document, run.files, None, 0, __version__, self._genes, modules)
        if run.name in self._folder.harmed:
            return self._mendings[run.name].first_job(job)
        if not (status := self._folder.statuses[run.name]).has_begun:
            return job
        return replace(job, checkpoint=self._folder.checkpoint(run.name), first_step=status.steps)

    def _follow_up(self, job: Job, result: Stretch | Failure) -> None:
        if isinstance(result, Stretch):
            if job.until is not None:
                self._mend(job, result)
            elif not result.is_last:
                following = replace(job, checkpoint=result.checkpoint, first_step=result.step)
                self._next_jobs.append(following)
            return
        self._tries[job.run, job.first_step] += 1
        if result.retry and self._tries[job.run, job.first_step] < MAX_TRIES:
            self._display.say(f"{job.run}: {result.error} Running it again.")
            self._next_jobs.append(job)
        else:
            self._fail(self._runs[job.run], result)

    def _commit(self, job: Job, output: Stretch) -> None:
        self._folder.commit(job.run, output)
        self._n_runs_done += output.is_last
        self.at_step(job.run, output.step)

    def _mend(self, job: Job, output: Stretch) -> None:
        run = self._runs[job.run]
        try:
            following = self._mendings[job.run].take(job, output)
        except OtherNumbersError as error:
            self._fail(run, Failure(str(error)))
            return
        if following is None and not self._folder.is_finished(run.name):
            following = self._first_job(run)
        self._next_jobs.extend([following] if following else [])
        self._n_runs_done += following is None
        self.at_step(run.name, output.step)

    def _fail(self, run: Run, failure: Failure) -> None:
        self._folder.record_failure(run.name, failure.error)
        self._failures[run.name] = failure
        self._n_runs_done += 1
        which = f"{run.name} ({run.setup.variant}, seed {run.seed})"
        self._display.failed(which, failure.error)
        self.at_step(run.name, run.steps)
