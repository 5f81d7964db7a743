"""Doing one Job: the part of a run that happens in a worker.

It steps a bare Simulation. Nobody could look at a World's Mesa agents here, and they cost time.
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
from alife.files.archive import from_archive, to_archive
from alife.jit.compiled import on_compile
from alife.logs.recorder import Recorder
from alife.logs.tables import lives
from alife.runs.workers.jobs import Failure, Job
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.named_files import relocate_files
from alife.scenario.schema.scenario import Scenario
from alife.store.layout import Layout, part_name
from alife.store.parts import Part, Stretch, as_part
from alife.world import checkpoint
from alife.world.beginning import start
from alife.world.beginning.own_code import check_classes
from alife.world.simulation import Simulation

MAX_BUFFER_BYTES = 32 * 2**20  # past this much unwritten log, a stretch ends early
SECONDS_BETWEEN_REPORTS = 0.1

OnStep = Callable[[int], None]

# A Dask worker has several threads, and none may see a learner that another has half loaded.
_LOADING = threading.Lock()


class Runner:
    """Does jobs one after another, and keeps its world when the next job follows on."""

    def __init__(self) -> None:
        self._live: tuple[bytes, Simulation, Recorder] | None = None  # with its checkpoint

    def do(
        self,
        job: Job,
        on_step: OnStep = lambda step: None,
        on_kernel: Callable[[str], None] = lambda name: None,
    ) -> Stretch | Failure:
        if job.version != __version__:
            return Failure(f"a worker has alife {__version__}. Install {job.version} there too.")
        try:
            with on_compile(on_kernel):
                return self._do(job, on_step)
        except AlifeError as error:
            failure = Failure(str(error), recurs=not isinstance(error.__cause__, OSError))
        except MemoryError:
            failure = Failure("it ran out of memory. Use a smaller field or fewer workers.")
        except (Exception, SystemExit) as error:  # a user's learner may call sys.exit
            failure = Failure(traceback.format_exc(), recurs=not isinstance(error, OSError))
        self.let_go()
        return failure

    def let_go(self) -> None:
        """Free the world now. Its parts form cycles, which Python is slow to collect."""
        if self._live:
            (_, world, recorder), self._live = self._live, None
            vars(world).clear()
            vars(recorder).clear()

    def _do(self, job: Job, on_step: OnStep) -> Stretch:
        started = reported = time.perf_counter()
        world, recorder = self._take_up(job)
        self._live = (b"", world, recorder)
        scenario, every = world.scenario, world.scenario.checkpoint.every
        usual_end = min(scenario.steps, (world.step // every + 1) * every)
        until = usual_end if job.until is None else job.until
        while world.step < until:
            world.advance_some(until - world.step)
            recorder.observe()
            if time.perf_counter() - reported > SECONDS_BETWEEN_REPORTS:
                reported = time.perf_counter()
                on_step(world.step)
            if recorder.n_bytes > MAX_BUFFER_BYTES and job.until is None:
                break
        finished, saved = world.step >= scenario.steps, _checkpoint_archive(job, world, recorder)
        parts = _as_parts(job, job.first_step + 1 if job.checkpoint else 0, recorder.take_tables())
        if finished:
            parts |= _as_parts(job, world.step + 1, recorder.tail())
        output = Stretch(
            step=world.step,
            is_last=finished,
            parts=parts,
            checkpoint=saved,
            field=_field_archive(world),
            organisms=world.population.n if scenario.organisms else None,
            seconds=time.perf_counter() - started,
        )
        self._live = (output.checkpoint, world, recorder)
        if finished:
            self.let_go()
        return output

    def _take_up(self, job: Job) -> tuple[Simulation, Recorder]:
        live = self._live
        if live and job.checkpoint and job.checkpoint == live[0]:
            return live[1], live[2]
        self.let_go()
        with _LOADING, _unpacked(job) as scenario:
            check_classes(scenario, job.modules)
            return (
                _resume(scenario, job.checkpoint, job.run) if job.checkpoint else _begin(scenario)
            )


@contextmanager
def _unpacked(job: Job) -> Iterator[Scenario]:
    """The job's scenario, with its files on this machine's disk for as long as loading takes."""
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
    name = Layout(Path()).checkpoint(run)
    header, arrays = from_archive(content, name)
    world = checkpoint.restore(scenario, header, arrays, name)
    recorder = Recorder(world)
    recorder.restore(arrays)
    return world, recorder


def _as_parts(job: Job, first_step: int, tables: dict[str, pa.Table]) -> dict[str, Part]:
    shared = {lives.TABLE.name: lives.with_genes(job.genes)}
    return {
        part_name(table, job.run, first_step): as_part(table, job.run, rows, shared.get(table, ()))
        for table, rows in tables.items()
    }


def _checkpoint_archive(job: Job, world: Simulation, recorder: Recorder) -> bytes:
    """Return a checkpoint as bytes. The arrays copied for it are freed before tables are made."""
    header, arrays = checkpoint.capture(world)
    return to_archive(header | {"scenario": job.scenario}, arrays | recorder.arrays())


def _field_archive(simulation: Simulation) -> bytes:
    arrays = {name: each for name, each in simulation.scene()._asdict().items() if each is not None}
    header = {name: arrays.pop(name) for name in ("topology", "neighbourhood", "projection")}
    return to_archive(header | {"kind": "field", "step": simulation.step}, arrays)
