"""Do one Job, which is the part of a run that happens in a worker.

A job steps a bare Simulation. Nobody could look at a World's Mesa agents here, and they cost time.
"""

import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from alife import __version__
from alife.errors import AlifeError
from alife.experiments.workers.jobs import Failure, Job
from alife.extensions.loading import using_copies
from alife.jit.compiled import on_compile
from alife.logs.recorder import Recorder
from alife.logs.tables import LOG_TABLES, lives
from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.named_files import relocate_files
from alife.store.archive import from_archive, to_archive
from alife.store.layout import FolderLayout, part_name
from alife.store.parts import Chunk, as_part
from alife.store.software import versions
from alife.world import checkpoint, start
from alife.world.simulation import Simulation

MAX_BUFFER_BYTES = 32 * 2**20  # past this much unwritten log, a job ends early
SECONDS_BETWEEN_REPORTS = 0.1

OnStep = Callable[[int], None]

# A Dask worker has several threads, and none may see a learner that another has half loaded.
_LOADING = threading.Lock()


class Runner:
    """A runner does a worker's jobs, each of which takes a run to its next checkpoint.

    It reuses its world when a job continues the one before.
    """

    def __init__(self) -> None:
        self._live: tuple[bytes, Simulation, Recorder] | None = None  # with its checkpoint
        self._classes: dict[str, type] = {}  # that world's copies of the user's classes

    def do(
        self,
        job: Job,
        on_step: OnStep = lambda step: None,
        on_kernel: Callable[[str], None] = lambda name: None,
    ) -> Chunk | Failure:
        """Do a job and return its Chunk, or a Failure if it raises an error.

        `on_step` is called now and then with the step reached, and `on_kernel` with the name of
        each kernel that is compiled.
        """
        if job.version != __version__:
            return Failure(f"a worker has alife {__version__}. Install {job.version} there too.")
        try:
            if not (self._live and job.checkpoint and job.checkpoint == self._live[0]):
                self.free_world()
                self._classes = job.classes.unpack()
            with on_compile(on_kernel), using_copies(self._classes):
                return self._do(job, on_step)
        except AlifeError as error:
            failure = Failure(str(error), recurs=not isinstance(error.__cause__, OSError))
        except MemoryError:
            failure = Failure("it ran out of memory. Use a smaller field or fewer workers.")
        except (Exception, SystemExit) as error:  # a user's learner may call sys.exit
            failure = Failure(traceback.format_exc(), recurs=not isinstance(error, OSError))
        self.free_world()
        return failure

    def free_world(self) -> None:
        """Free the memory of the world that a worker has kept from its last job.

        The world's objects refer to each other in cycles, which Python is slow to collect.
        """
        if self._live:
            (_, world, recorder), self._live = self._live, None
            vars(world).clear()
            vars(recorder).clear()

    def _do(self, job: Job, on_step: OnStep) -> Chunk:
        started = reported = time.perf_counter()
        world, recorder = self._world_for(job)
        self._live = (b"", world, recorder)
        scenario, every = world.scenario, world.scenario.checkpoint.every
        until = min(scenario.steps, (world.step // every + 1) * every)
        while world.step < until:
            world.advance_some(until - world.step)
            recorder.observe()
            if time.perf_counter() - reported > SECONDS_BETWEEN_REPORTS:
                reported = time.perf_counter()
                on_step(world.step)
            if recorder.n_bytes > MAX_BUFFER_BYTES:
                break
        finished, saved = world.step >= scenario.steps, _checkpoint_archive(job, world, recorder)
        parts = _as_parts(job, job.first_step + 1 if job.checkpoint else 0, recorder.take_tables())
        if finished:
            parts |= _as_parts(job, world.step + 1, recorder.tail())
        output = Chunk(
            step=world.step,
            is_last=finished,
            parts=parts,
            checkpoint=saved,
            field=_field_archive(world),
            organisms=world.population.n if scenario.organisms else None,
            seconds=time.perf_counter() - started,
            versions=versions(),
        )
        self._live = (output.checkpoint, world, recorder)
        if finished:
            self.free_world()
        return output

    def _world_for(self, job: Job) -> tuple[Simulation, Recorder]:
        """Return the world that a worker's job is to step, and the recorder of its logs.

        The world that was kept from the last job is used if there is one. Otherwise it is restored
        from the job's checkpoint, or begun from its scenario.
        """
        if self._live:
            return self._live[1:]
        with _LOADING, _unpacked(job) as scenario:
            return (
                _resume(scenario, job.checkpoint, job.run) if job.checkpoint else _begin(scenario)
            )


@contextmanager
def _unpacked(job: Job) -> Iterator[Scenario]:
    """Yield the scenario that a worker was sent, with its files written to a temporary folder.

    The folder is deleted when the `with` block ends.
    """
    if not job.files:
        yield validate_keys(job.scenario)
        return
    # Windows cannot remove a file that a user's code still has open.
    with tempfile.TemporaryDirectory(prefix="alife-", ignore_cleanup_errors=True) as folder:
        for name, content in job.files.items():
            Path(folder, name).write_bytes(content)
        yield validate_keys(relocate_files(job.scenario, lambda name: str(Path(folder, name))))


def _begin(scenario: Scenario) -> tuple[Simulation, Recorder]:
    world = start.begin(scenario, scenario.seed)
    recorder = Recorder(world)
    recorder.begin()
    return world, recorder


def _resume(scenario: Scenario, content: bytes, run: str) -> tuple[Simulation, Recorder]:
    name = FolderLayout(Path()).checkpoint(run)
    header, arrays = from_archive(content, name)
    world = checkpoint.restore(scenario, header, arrays, name)
    recorder = Recorder(world)
    recorder.restore(arrays)
    return world, recorder


def _as_parts(job: Job, first_step: int, tables: dict[str, pa.Table]) -> dict[str, bytes]:
    """Turn the rows that a run has just logged into a Parquet file for each table.

    The files' bytes are returned by their paths within the run folder.
    """
    shared = {lives.LIVES.name: lives.with_genes(job.genes)}
    return {
        part_name(table, job.run, first_step): as_part(
            job.run, rows, shared.get(table, ()), LOG_TABLES[table].is_hurried
        )
        for table, rows in tables.items()
    }


def _checkpoint_archive(job: Job, world: Simulation, recorder: Recorder) -> bytes:
    """Return the bytes of a checkpoint file for a running world and its recorder.

    The arrays that are copied for it are freed on return, before the logs' tables are made.
    """
    header, arrays = checkpoint.capture(world)
    return to_archive(header | {"scenario": job.scenario}, arrays | recorder.arrays())


def _field_archive(simulation: Simulation) -> bytes:
    """Return the bytes of a run's `field.npz`, from which its cells can be drawn later."""
    arrays = {name: each for name, each in simulation.scene()._asdict().items() if each is not None}
    header = {name: arrays.pop(name) for name in ("topology", "neighbourhood", "projection")}
    return to_archive(header | {"kind": "field", "step": simulation.step}, arrays)
