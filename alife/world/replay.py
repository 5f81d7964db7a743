"""Rebuild the world at any step of a stored run, by running it again.

Each logged step is checked against the run's log, so a replay gives the true past or an error.
"""

import atexit
import operator
import shutil
import tempfile
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from alife.errors import AlifeError, InputError, suggest
from alife.scenario.keys.scenario import Scenario
from alife.scenario.loading import load_stored
from alife.scenario.timeline.changes import scenario_value_at, with_values
from alife.scenario.timeline.start_from import check_has_step
from alife.scenario.timeline.timeline import Timeline
from alife.scenario.timeline.trunk import read_trunk
from alife.store.archive import from_archive, to_archive
from alife.store.files import write_atomically
from alife.store.layout import CHECKPOINT, SCENARIO, FolderLayout, kept_file, state_name
from alife.store.manifest import has_other_laws, other_laws_error, planned_runs
from alife.store.parts import rows_in
from alife.store.reader import CheckedFolder
from alife.terminal import progress_bar
from alife.terms import Array
from alife.values import KeyPath
from alife.world import checkpoint, colours
from alife.world.checkpoint import capture
from alife.world.pictures.colouring import Inked, Legend, check_offered
from alife.world.pictures.scene import Scene
from alife.world.simulation import Simulation
from alife.world.start import begin

# The columns of `bands` that a replay must match. Energy is a sum of floats, so it shows the
# slightest difference in arithmetic.
COMPARED = ("wild_cells", "body_cells", "organisms", "energy")


class Replay:
    """A replay rebuilds the past of one stored run: the named one, or the first that has begun."""

    def __init__(self, layout: FolderLayout, run: str | None = None) -> None:
        manifest = layout.read_manifest()
        planned = planned_runs(manifest)
        if run is not None and run not in planned:
            hint = suggest(str(run), list(planned)[:20])
            raise InputError(f'{layout.root} has no run "{run}". {hint}')
        self._layout, self._manifest, self.laws = layout, manifest, manifest["laws"]
        self._folder = CheckedFolder(layout, manifest, runs=[run] if run else None)
        begun = [name for name, status in self._folder.statuses.items() if status.has_begun]
        if not begun:
            raise InputError(f"{run or layout.root} has no checkpoint yet. Let the run reach one.")
        self.run, self._status = begun[0], self._folder.statuses[begun[0]]
        self.last_step, self._planned = self._status.steps, planned[self.run]
        self.origin = self._planned.origin  # tells it from other batches' runs of the same name
        self.first_step: int = self._planned.scenario["start"].get("step", 0)

    @cached_property
    def scenario(self) -> Scenario:
        """Check a run's stored scenario and its files for damage, and then load the scenario."""
        for file in (SCENARIO, *self._planned.files):
            self._folder.state(self.run, file)  # which checks it
        return load_stored(self._layout.scenario(self.run), self._manifest["format"])

    def world_at(self, step: int | None = None) -> Simulation:
        """Replay a stored run, and return its world as it was at a step, by default the last."""
        step = self.checked(self.last_step if step is None else step)
        *_, world = self.replay(step, step)
        return world

    def inked_at(self, step: int | None, by: str) -> tuple[Scene, Inked, Legend]:
        """Replay a run to a step, and return the field's scene, its colours and their legend.

        `by` names what the bodies are coloured by, such as "level".
        """
        check_offered(by, colours.offered(self.scenario), self.run)
        scene = (world := self.world_at(step)).scene()
        return scene, *colours.coloured(world, scene, by)

    def checked(self, step: int) -> int:
        """Return a user's step number as an int, or refuse one that the stored run lacks."""
        try:
            step = operator.index(step)
        except TypeError:
            raise InputError(f"a step is a whole number, and {step!r} is not.") from None
        check_has_step(self.run, step, self.first_step, self.last_step)
        return step

    def replay(self, first: int, last: int) -> Iterator[Simulation]:
        """Replay a stored run, and yield its world at each step from `first` to `last`.

        The world is the same object each time. Trust none of the steps until the iteration has
        ended, since a later check against the run's log may still fail.
        """
        world, is_stored = self._nearest_start(first)
        start = world.step
        if has_other_laws(self._manifest) and not (is_stored and start == last):
            raise other_laws_error(self._layout, self._manifest, "replayed")
        with progress_bar(f"Replaying {self.run}") as on_progress:
            while True:
                is_checked = (is_stored and world.step == start) or self._agrees(world)
                if world.step >= first:
                    yield world
                if world.step == last:
                    break
                world.advance_some(max(first - world.step, 1))
                on_progress(world.step - start, last - start)
        if not is_checked:
            self._check_ahead(checkpoint.SavedState.of(world).revive())

    def _nearest_start(self, step: int) -> tuple[Simulation, bool]:
        """Return a world from which to replay a run to a step, and whether a checkpoint gave it.

        It comes from the last checkpoint at or before the step. If there is none, it is a new world
        at the start of the run.
        """
        every, files = self.scenario.checkpoint.every, self._status.files
        kept = (kept_file(each) for each in range(step // every * every, 0, -every))
        stored = [CHECKPOINT] * (step == self.last_step)
        stored += [file for file in kept if state_name(self.run, file) in files][:1]
        for file in stored:
            path = self._layout.state(self.run) / file
            header, arrays = from_archive(self._folder.state(self.run, file), path)
            if header["step"] <= step:  # a run that is going on may have a later one by now
                return checkpoint.restore(self.scenario, header, arrays, path), True
        return begin(self.scenario, self.scenario.seed), False

    def _check_ahead(self, world: Simulation) -> None:
        """Run a replayed world to its next logged step, and raise an error if the log differs."""
        while world.step < self.last_step:
            world.advance()
            if self._agrees(world):
                return
        # An unfinished run may end between two rows.
        stored = self._nearest_start(self.last_step)[0]
        if stored.step == world.step and not np.array_equal(_counts(stored), _counts(world)):
            raise self._mismatch_error(world.step)

    def _agrees(self, world: Simulation) -> bool:
        """Check a replayed world against its run's log, and return whether this step was logged.

        Raise an error if the world's counts differ from those in the log.
        """
        steps, logged = self._log
        rows = logged[steps.searchsorted(world.step) : steps.searchsorted(world.step, "right")]
        if len(rows) and not np.array_equal(rows, _counts(world)):
            raise self._mismatch_error(world.step)
        return bool(len(rows))

    @cached_property
    def _log(self) -> tuple[Array, Array]:
        """Return the steps that a run logged, and the counts that a replay must match at each.

        Both have an entry for each row of the run's `bands` table. The counts are an array [row,
        4]: wild cells, body cells, organisms and energy.
        """
        parts = self._folder.parts("bands", self.run).values()
        rows = pa.concat_tables(rows_in(part, ["step", *COMPARED]) for part in parts)
        return rows["step"].to_numpy(), np.column_stack([rows[n].to_numpy() for n in COMPARED])

    def _mismatch_error(self, step: int) -> AlifeError:
        maker = f"alife {self._status.version}" if self._status.version else "the same alife"
        return AlifeError(
            f"the past of {self.run} cannot be shown here. Run again, it differs from its log by "
            f"step {step:,}: this machine or version computes differently, or the scenario's own "
            f"code does not repeat itself. Ask where it ran, with {maker}. A run that is made "
            "with `checkpoint.keep: true` has its checkpoints' steps on any machine."
        )


def _counts(world: Simulation) -> Array:
    """Return each band's wild cells, body cells, organisms and energy now, as an array [band, 4].

    These are the columns of the `bands` table that a replay is checked against.
    """
    population = world.population
    bands = world.climate.band_of_row
    n_bands = len(world.climate.names)
    live = np.count_nonzero(world.cell_grid.cells, axis=1)
    owned = np.count_nonzero(world.per_cell("level", 0), axis=1)
    n_accounts = len(world.ledger.books)
    energy = np.bincount(population.column("account"), population.column("energy"), n_accounts)
    cells = (np.bincount(bands, each, n_bands) for each in (live - owned, owned))
    organisms = np.bincount(population.column("band"), minlength=n_bands)
    return np.column_stack([*cells, organisms, energy.reshape(-1, n_bands).sum(axis=0)])


def with_checkpoints(scenario: Scenario) -> Scenario:
    """Make the checkpoints that a branch starts from, by replaying its parent runs to that step.

    Return the branch's scenario, with `start.from` set to those checkpoints. A scenario that does
    not branch from a past step is returned as it is.
    """
    start = scenario.start
    if not (start.from_ and start.needs_replay):
        return scenario
    runs = [Path(each).parent for each in start.from_]
    paths = checkpoints_at(FolderLayout(runs[0].parent.parent), [r.name for r in runs], start.step)
    values: dict[KeyPath, Any] = {("start", "from_"): tuple(paths)}
    if scenario.mechanisms:
        values |= _settings_on_ramps(scenario, read_trunk(Path(paths[0])).timeline)
    return with_values(scenario, values)


def _settings_on_ramps(branch: Scenario, trunk: Timeline) -> dict[KeyPath, Any]:
    """Return the mechanism settings that a branch inherits from ramps under way in its parent run.

    Only settings that the branch leaves unset are returned. Loading the branch's scenario could not
    fill these in, since their ramps began at a default that only the mechanism's class knows.
    """
    labels = [entry.label for entry in branch.mechanisms]
    values = {}
    for ramp in trunk.ramps.values():
        if ramp.path[0] == "mechanisms":
            index = labels.index(scenario_value_at(trunk.current, ramp.path[:2]).label)
            if scenario_value_at(branch, path := ("mechanisms", index, *ramp.path[2:])) is None:
                values[path] = trunk.value_at(ramp.path)
    return values


def checkpoints_at(layout: FolderLayout, runs: list[str], step: int) -> list[str]:
    """Return the path of a checkpoint of each run at a step, replaying the run to make it.

    A process replays a run to a given step only once.
    """
    planned = planned_runs(layout.read_manifest())
    for run in runs:
        if run not in planned or not _checkpoint_path(planned[run].origin, run, step).exists():
            checkpoint_at(Replay(layout, run), step)
    return [str(_checkpoint_path(planned[run].origin, run, step)) for run in runs]


def checkpoint_at(past: Replay, step: int) -> Path:
    """Write a run's world at a step as a checkpoint, which lasts as long as this process."""
    path = _checkpoint_path(past.origin, past.run, step)
    if not path.exists():
        header, arrays = capture(past.world_at(step))
        write_atomically(path, to_archive(header | {"laws": past.laws}, arrays))
    return path


def _checkpoint_path(origin: str, run: str, step: int) -> Path:
    return _folder() / f"{origin}-{run}-{step}.npz"


@cache
def _folder() -> Path:
    folder = tempfile.mkdtemp(prefix="alife-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
