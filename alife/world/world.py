"""Define `World`, the Mesa model through which users run and change a simulation.

The work is done by the `Simulation` that it holds. Its base class keeps Mesa's agents and clock in
step with that simulation.
"""

import copy
import operator
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self, cast

import mesa
import numpy as np
from numpy.typing import ArrayLike

from alife.errors import InputError, suggest
from alife.extensions.additions import unique_names
from alife.scenario.keys.scenario import Scenario
from alife.scenario.loading import Source, load_scenario
from alife.scenario.maps.overruled import check_own_climate
from alife.scenario.timeline.trunk import stored_scenario
from alife.store.archive import from_archive, to_archive
from alife.store.files import as_path, damaged, read_file, write_atomically
from alife.store.trust import trusting
from alife.terms import Array
from alife.world import (
    branch,
    by_hand,
    checkpoint,
    painting,
    reloading,
    settings,
    start,
    substances,
)
from alife.world.base import WorldBase
from alife.world.mesa import batch_run, clock, randomness, saving
from alife.world.mesa.collector import new_collector
from alife.world.mesa.randomness import SeedLike
from alife.world.mesa.saving import Arguments
from alife.world.organism import Organism
from alife.world.pictures.picture import as_png, map_picture
from alife.world.specimens.specimen import Specimen


class World(WorldBase):
    """A World is a field of cells and the organisms that live on it, as a Mesa model.

    - `scenario` describes the world. It is a name, a path, a dict or a Scenario.
    - `rng`, or its other name `seed`, replaces the scenario's seed. It is a whole number, or a
      NumPy `Generator` or `SeedSequence` to draw one from.
    - `cells` is a boolean array, `[row, column]`, of the cells that are live at the start. They
      take the place of the random *soup* that the world would start from.

    The same scenario and seed always give the same run. A World is one run, so it ignores the
    scenario's `sweep` and `replicates`, and it writes no logs. For those, use `alife.run`. In a
    notebook it shows as a map.

    Every array that a world gives you is a copy, so `world.cells[3, 4] = True` draws nothing. To
    change a world between steps, use `change`, `place`, `draw` and `erase`. A call that is refused
    changes nothing, and any energy that is added or taken is recorded in the ledger.

    `copy.deepcopy(world)` gives an independent world with the same future, including your own
    attributes and agents. `pickle` does the same, to hand a world to another process. Like `load`,
    both read a learner's `.py` file again. To keep a world on disk, use `save`.

    After an exception or Ctrl-C within a step or an event, a world refuses to be stepped, saved or
    copied. It takes no random numbers from Mesa's `random` or `rng`, so using those cannot change a
    run. docs/reference/mesa.md describes subclasses and the rest of Mesa's interface.
    """

    _written_arguments: dict[str, Any] | None = None
    _is_in_batch = False
    _n_rows_to_pad = 0  # for the steps before a branch began, in the data of `mesa.batch_run`
    _own_collector: mesa.DataCollector | None = None

    def __init__(
        self,
        scenario: Source = "earth",
        rng: SeedLike | None = None,
        cells: ArrayLike | None = None,
        *,
        seed: SeedLike | None = None,
    ) -> None:
        if type(self).__init__ is not World.__init__:
            passed_on = {"scenario": scenario, "seed": rng if seed is None else seed}
            self._written_arguments = self._called_with.as_json(passed_on)
        self._called_with = Arguments((), {})  # they may be large, or impossible to copy
        if self._being_loaded:
            config, number = self._being_loaded.scenario, self._being_loaded.seed
        else:
            config = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
            number, self._is_in_batch = batch_run.seed_and_role(self, rng, seed, config)
            if not self._is_in_batch:
                check_own_climate(config)
        if config.start.needs_replay:
            from alife.world.replay import with_checkpoints  # slow to import

            config = with_checkpoints(config)
        live = None if cells is None else np.array(cells, np.bool_)
        self._adopt(start.begin(config, number, live))
        if self._is_in_batch:
            getattr(self, "datacollector", None)  # the first use starts it
            self._n_rows_to_pad = self._simulation.step

    @property
    def config(self) -> Scenario:
        """Return the Scenario as it now stands, after any events and changes. It is read-only.

        It is not called `scenario`, since Mesa keeps that name for itself.
        """
        return self._roster.config

    @property
    def cells(self) -> Array:
        """Return whether each cell is live, as `bool[row, column]`.

        A live cell is either part of a body or *wild*, which means that it belongs to no organism.
        """
        return self._simulation.cell_grid.cells

    @property
    def owners(self) -> Array:
        """Return the `unique_id` of each cell's organism, as `int64[row, column]`.

        A cell that belongs to no organism has -1.
        """
        return self._simulation.per_cell("id", -1)

    @property
    def roles(self) -> Array:
        """Return the name of each body cell's role, such as `leaf`, as `str[row, column]`.

        Any other cell has `""`. In a world without tissues, every body cell is `plain`.
        """
        scene = self._simulation.scene()
        roles = np.where(scene.levels, 0, -1) if scene.roles is None else scene.roles
        return np.array([*scene.colour_of_role, ""])[roles]

    @property
    def rocks(self) -> Array:
        """Return whether each cell is rock, as `bool[row, column]`."""
        return self._simulation.cell_grid.rocks.copy()

    @cached_property
    def datacollector(self) -> mesa.DataCollector:
        """Return a Mesa DataCollector of the world's seed and totals.

        Its columns are `seed`, `organisms`, `energy`, `body_cells` and `live_cells`. It collects
        when it is first used, and after each step from then on. A subclass has only the collector
        that it sets, except under `mesa.batch_run`.
        """
        if type(self) is not World and not self._is_in_batch:  # a subclass sets its own
            raise AttributeError(
                f"{type(self).__name__} has no datacollector. Set one in its __init__."
            )
        self._own_collector = new_collector(self._roster)
        self._own_collector.collect(self)
        return self._own_collector

    def step(self) -> None:
        """Advance the world by one step, with any of the scenario's events that are due."""
        if self._n_rows_to_pad:  # only now, since a subclass may have set its own collector
            batch_run.pad_rows(self.datacollector, self._n_rows_to_pad)
            self._n_rows_to_pad = 0
        self._simulation.advance()
        self.steps = self._simulation.step
        if self._own_collector is not None and self._own_collector is self.datacollector:
            self._own_collector.collect(self)

    def run(self, steps: int) -> None:
        """Advance the world by the number of steps given as `steps`, even past the scenario's end.

        This is faster than calling `step` in a loop, because it takes many steps at once. It cannot
        do so if a subclass, a data collector or a Mesa event must see each step.
        """
        if steps < 0:
            raise InputError(f"a world cannot run {steps} steps. Give 0 or more.")
        self._simulation.check_whole()
        if steps > 1 and self._can_step_unobserved():
            first, time = self._simulation.step, clock.time_at(self, self._simulation.step)
            try:
                self._simulation.advance_to(first + operator.index(steps))
            finally:
                clock.set_clock(self, self._simulation.step, time + self._simulation.step - first)
            return
        for _ in range(steps):
            self.step()

    def _can_step_unobserved(self) -> bool:
        """Return whether the world may take many steps at once, as no user's code would notice."""
        is_plain = type(self) is World and self.step == self._guarded_step
        return is_plain and self._own_collector is None and clock.only_steps(self)

    def run_model(self) -> None:
        """Run up to the scenario's `steps`, or until Mesa's attribute `running` is set to false."""
        self._simulation.check_whole()
        while self.running and self.steps < self._simulation.current.steps:
            self.step()

    def measures(self) -> dict[str, Any]:
        """Return what the scenario's mechanisms measure now, as a new dict by name.

        Each value is one number, or an array with a number for each organism, in order of id.
        """
        measures = self._simulation.measures().items()
        return {name: values.copy() if values.ndim else values[()] for name, values in measures}

    def field(self, name: str) -> Array:
        """Return a copy of a mechanism's field, such as a scent, as `float32[row, column]`.

        `name` is the field's name. If two mechanisms use one name, put the mechanism's label in
        front, as in `trail.scent`.
        """
        mechanisms = self._simulation.mechanisms
        fields = unique_names(
            [each.label for each in mechanisms], (each.fields for each in mechanisms)
        )
        if name not in fields:
            hint = suggest(str(name), fields) if fields else "No mechanism here has any."
            raise InputError(f'there is no field "{name}". {hint}')
        return mechanisms[fields[name].mechanism].fields[fields[name].name].copy()

    def substance(self, name: str) -> Array:
        """Return the amount of a substance that lies on each cell, as `float64[row, column]`.

        `name` is the substance's name. The world keeps one amount for each *tile*, a small block of
        cells, and here that is spread evenly over the tile's cells that are not rock.
        """
        return substances.on_the_ground(self._simulation, name)

    def change(self, changes: Mapping[str, Any]) -> None:
        """Set keys of the scenario from the next step on, as an event's `set` would.

        `changes` maps dotted keys to values, as in `{"climate.equator.light": 0.3}`.
        docs/reference/events.md says which keys can change. If an event is gradually changing one
        of these keys, that ramp ends. If one key is refused, nothing changes.
        """
        self._simulation.check_between_steps()
        settings.change(self._simulation, by_hand.as_changes(changes))

    def place(
        self,
        cells: Iterable[Iterable[int]] | Specimen,
        level: int | None = None,
        learner: str | type | Mapping[str, Any] | None = None,
        energy: float = 20.0,
        *,
        mind_level: int | None = None,
        body_rule: str | None = None,
        at: tuple[int, int] | None = None,
        **traits: Any,
    ) -> Organism:
        """Add one organism to the world, and return it as an Organism.

        - `cells` are its body: from 3 to 64 connected `(row, column)` pairs, none of which is rock
          or part of another body. To place a copy of a Specimen, give that instead.
        - `level` is its level, by default 1.
        - `learner` is the label of a learner that this world has. It may also be a new learner,
          written like an entry of `organisms.learners`.
        - `energy` is the energy that it starts with.
        - `mind_level`, `body_rule` and other `traits`, such as `genome`, are by default those of an
          organism with no parent.
        - `at` is only for a Specimen. It is the `(row, column)` for the top left corner of the
          specimen's drawing. By default the specimen goes wherever there is room.

        A Specimen brings its own level, traits and memory. If the living organisms with its
        learner's label share a memory that differs from its own, it gets a new label, such as
        `process#2`.
        """
        arguments = {
            "level": level,
            "mind_level": mind_level,
            "body_rule": body_rule,
            "learner": learner,
            "energy": energy,
        }
        unique_id = by_hand.place(self._simulation, cells, at, arguments, traits)
        self._roster.make_agents()
        return cast(Organism, self._roster.living[unique_id])

    def draw(self, mask: ArrayLike) -> None:
        """Bring dead cells to life, as wild cells, where `mask[row, column]` is true.

        `mask` is a boolean array with the shape of `cells`. Rocks and bodies stay as they are.
        """
        painting.paint(self._simulation, by_hand.cells_in_mask(self._simulation, mask), live=True)

    def erase(self, mask: ArrayLike, bodies: bool = False) -> None:
        """Make wild cells dead where `mask[row, column]` is true.

        `mask` is a boolean array with the shape of `cells`. If `bodies` is true, the cells of
        organisms are erased too. A body that is cut keeps its largest piece, if that is large
        enough to live.
        """
        cells = by_hand.cells_in_mask(self._simulation, mask)
        if not bodies:
            cells = painting.unowned(self._simulation, cells)
        painting.paint(self._simulation, cells, live=False)

    def fork(self, changes: Mapping[str, Any] | None = None, rng: SeedLike | None = None) -> Self:
        """Return an independent copy of the world, which may go another way from here.

        With no arguments, the copy has the same future as this world.

        - `changes` sets keys in the copy, as `change` does. It may also set `steps` and `events`,
          and add to the list of `mechanisms`.
        - `rng` gives the copy a new seed.
        """
        seed, world = randomness.seed_from(rng, None), self._simulation
        wanted = by_hand.as_changes({} if changes is None else changes)
        forked = branch.fork(world, wanted, world.seed if seed is None else seed)
        twin = copy.deepcopy(self)
        twin._roster.follow(forked)
        if seed is not None:
            randomness.reseed(twin, seed)
        return twin

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint file to `path`, from which `World.load` resumes this world exactly.

        The file holds no pickle. It includes Mesa's `random`, `rng`, `steps` and `time`.
        """
        if self._being_loaded:  # or `load` could overwrite the very file that it reads
            return
        header, arrays = checkpoint.capture(self._simulation)
        header["mesa"] = saving.mesa_state(self, self._simulation.step, self._written_arguments)
        write_atomically(as_path(path), to_archive(header, arrays))

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *args: Any, trust: bool = False, **kwargs: Any
    ) -> Self:
        """Return the world that is stored in the checkpoint at `path`.

        If the checkpoint names code that you have not run before, it is refused unless `trust` is
        true.

        For a subclass, `__init__` is run first, on the saved world as it was at step 0. It gets
        `args` and `kwargs` or, if there are none, the arguments that the saved world was made with.
        docs/reference/mesa.md has the details.
        """
        path = as_path(path)
        header, arrays = from_archive(read_file(path), path)
        with trusting(trust):
            scenario = stored_scenario(header, path)
        simulation = checkpoint.restore(scenario, header, arrays, path)
        saved = header.get("mesa", {})  # a run's own checkpoints have none
        if not isinstance(saved, dict):
            raise damaged(path)
        if cls.__init__ is not World.__init__:
            world = reloading.remake(cls, simulation, Arguments(args, kwargs), saved)
        elif args or kwargs:
            raise InputError(
                f"{cls.__name__}.load takes only a path: more arguments are for a subclass's own "
                "__init__. The scenario and the seed are the checkpoint's."
            )
        else:
            world = cls._of(simulation)
        saving.restore_mesa_state(world, simulation.step, saved, path)
        return world

    def __repr__(self) -> str:
        n_organisms = self._roster.n_living
        return f"<World {self.config.name!r} at step {self.steps}, {n_organisms:,} organisms>"

    def _repr_png_(self) -> bytes:
        return as_png(map_picture(self._simulation.scene(), width=900))
