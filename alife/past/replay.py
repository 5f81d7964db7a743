"""Going through a stored run again, and checking each logged step against its log."""

import operator
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pyarrow as pa

from alife.errors import AlifeError, InputError, suggest
from alife.files.archive import from_archive
from alife.logs.tables import LOG_TABLES
from alife.progress import progress_bar
from alife.render.colouring import Inked, Legend, check_offered
from alife.render.scene import Scene
from alife.scenario.loading import load_stored
from alife.scenario.schema.scenario import Scenario
from alife.store.layout import CHECKPOINT, SCENARIO, Layout, kept_file, state_name
from alife.store.manifest import planned_runs
from alife.store.other_laws import has_other_laws, other_laws
from alife.store.parts import rows_in
from alife.store.reader import CheckedFolder
from alife.terms import Array
from alife.world import checkpoint, colours
from alife.world.beginning.start import begin
from alife.world.simulation import Simulation

# Of `bands`. Energy is a sum of floats, so it shows the least difference in arithmetic.
COMPARED = ("wild_cells", "body_cells", "organisms", "energy")


class Past:
    """One run: the named one, or else the first that has begun."""

    def __init__(self, layout: Layout, run: str | None = None) -> None:
        manifest = layout.read_manifest()
        planned = planned_runs(manifest)
        if run is not None and run not in planned:
            hint = suggest(str(run), list(planned)[:20])
            raise InputError(f'{layout.root} has no run "{run}". {hint}')
        self._layout, self._manifest, self.laws = layout, manifest, manifest["laws"]
        self._folder = CheckedFolder(layout, manifest, LOG_TABLES, [run] if run else None)
        begun = [name for name, status in self._folder.statuses.items() if status.has_begun]
        if not begun:
            raise InputError(f"{run or layout.root} has no checkpoint yet. Let the run reach one.")
        self.run, self._status = begun[0], self._folder.statuses[begun[0]]
        self.last_step, self._planned = self._status.steps, planned[self.run]
        self.origin = self._planned.origin  # which tells it from other runs of its name
        self.first_step: int = self._planned.scenario["start"].get("step", 0)

    @cached_property
    def scenario(self) -> Scenario:
        for file in (SCENARIO, *self._planned.files):
            self._folder.state(self.run, file)  # which checks it
        return load_stored(self._layout.scenario(self.run), self._manifest["format"])

    def world_at(self, step: int | None = None) -> Simulation:
        """By default, at the last."""
        step = self.checked(self.last_step if step is None else step)
        *_, world = self.replay(step, step)
        return world

    def inked_at(self, step: int | None, by: str) -> tuple[Scene, Inked, Legend]:
        """For a colouring that needs more than a stored field holds."""
        check_offered(by, colours.offered(self.scenario), self.run)
        scene = (world := self.world_at(step)).scene()
        return scene, *colours.coloured(world, scene, by)

    def checked(self, step: int) -> int:
        try:
            step = operator.index(step)
        except TypeError:
            raise InputError(f"a step is a whole number, and {step!r} is not.") from None
        if not self.first_step <= step <= self.last_step:
            earlier = " Its trunk has the earlier ones." * (0 <= step < self.first_step)
            raise InputError(
                f"{self.run} has no step {step:,}. Choose one from {self.first_step:,} to "
                f"{self.last_step:,}.{earlier}"
            )
        return step

    def replay(self, first: int, last: int) -> Iterator[Simulation]:
        """One world at each of these steps. Trust none of them until this has ended."""
        world, is_stored = self._latest_by(first)
        start = world.step
        if has_other_laws(self._manifest) and not (is_stored and start == last):
            raise other_laws(self._layout, self._manifest, "replayed")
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

    def _latest_by(self, step: int) -> tuple[Simulation, bool]:
        """From a checkpoint if there is one, and whether there was."""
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
        """A step that was not logged is vouched for by the next one that was."""
        while world.step < self.last_step:
            world.advance()
            if self._agrees(world):
                return
        # An unfinished run may end between two rows.
        stored = self._latest_by(self.last_step)[0]
        if stored.step == world.step and not np.array_equal(_counts(stored), _counts(world)):
            raise self._strays(world.step)

    def _agrees(self, world: Simulation) -> bool:
        """False if that step has no rows, and an error if they differ."""
        steps, logged = self._log
        rows = logged[steps.searchsorted(world.step) : steps.searchsorted(world.step, "right")]
        if len(rows) and not np.array_equal(rows, _counts(world)):
            raise self._strays(world.step)
        return bool(len(rows))

    @cached_property
    def _log(self) -> tuple[Array, Array]:
        parts = self._folder.parts("bands", self.run).values()
        rows = pa.concat_tables(rows_in(part, ["step", *COMPARED]) for part in parts)
        return rows["step"].to_numpy(), np.column_stack([rows[n].to_numpy() for n in COMPARED])

    def _strays(self, step: int) -> AlifeError:
        maker = f"alife {self._status.version}" if self._status.version else "the same alife"
        return AlifeError(
            f"the past of {self.run} cannot be shown here. Run again, it differs from its log by "
            f"step {step:,}: this machine or version computes differently, or the scenario's own "
            f"code does not repeat itself. Ask where it ran, with {maker}. A run that is made "
            "with `checkpoint.keep: true` has its checkpoints' steps on any machine."
        )


def _counts(world: Simulation) -> Array:
    """Return the COMPARED columns of the `bands` table, as they would be for this step."""
    population = world.population
    bands = world.climate.band_of_row
    n_bands = len(world.climate.names)
    live = np.count_nonzero(world.ground.cells, axis=1)
    owned = np.count_nonzero(world.per_cell("level", 0), axis=1)
    n_accounts = len(world.ledger.books)
    energy = np.bincount(population.column("account"), population.column("energy"), n_accounts)
    cells = (np.bincount(bands, each, n_bands) for each in (live - owned, owned))
    organisms = np.bincount(population.column("band"), minlength=n_bands)
    return np.column_stack([*cells, organisms, energy.reshape(-1, n_bands).sum(axis=0)])
