"""The world as a Mesa model."""

import copy
import operator
import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import mesa
import numpy as np
from numpy.typing import ArrayLike

from alife.adapters.copies import handed_out
from alife.adapters.editing import EditableModel, as_changes
from alife.adapters.mesa import batch_run, clock, collector, randomness
from alife.adapters.mesa.randomness import SeedLike
from alife.adapters.subclass_arguments import Arguments, KeepsArguments, saved_arguments
from alife.errors import InputError, suggest
from alife.extensions.additions import by_name
from alife.files.archive import from_archive, to_archive
from alife.files.disk import as_path, damaged, read_file, write_atomically
from alife.files.trust import trusting
from alife.maps.overruled import check_own_climate
from alife.render.picture import as_png, map_picture
from alife.scenario.loading import Source, load_scenario
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.stored import stored_scenario
from alife.terms import PLAIN, ROLES, Array
from alife.world import checkpoint
from alife.world.beginning import fork, start
from alife.world.simulation import Simulation


class World(KeepsArguments, EditableModel):
    """A field and its organisms, a pure function of the scenario and the seed.

    `scenario` is anything that `load_scenario` takes. `rng`, or `seed`, takes the place of its
    seed: a whole number, or a NumPy Generator or SeedSequence to draw one from. `cells`, a boolean
    [row, column] array, replaces the starting soup.
    """

    _being_loaded: Simulation | None = None  # while `load` runs a subclass's `__init__`
    _written_arguments: dict[str, Any] | None = None
    _is_in_batch = False
    _n_rows_to_skip = 0  # in the data of a batch's branch, for the steps before it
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
            self._written_arguments = self._called_with.written(passed_on)
        self._called_with = Arguments((), {})  # they may be large, or impossible to copy
        if self._being_loaded:
            config, number = self._being_loaded.scenario, self._being_loaded.seed
        else:
            config = scenario if isinstance(scenario, Scenario) else load_scenario(scenario)
            given = randomness.seed_from(rng, seed)
            number, self._is_in_batch = batch_run.seed_and_role(self, given, config)
            if not self._is_in_batch:
                check_own_climate(config)
        live = None if cells is None else np.asarray(cells, np.bool_)
        self._adopt(start.begin(config, number, live))
        if step := self._simulation.step:
            clock.set_clock(self, step, float(step))
        if self._is_in_batch:
            getattr(self, "datacollector", None)  # the first use starts it
            self._n_rows_to_skip = step

    @property
    def config(self) -> Scenario:
        """The scenario as it stands. Mesa keeps the name `scenario` for itself."""
        return self._roster.config

    @property
    def cells(self) -> Array:
        """bool[row, column]: the live cells, wild or owned. A copy."""
        return handed_out(self._simulation.ground.cells, "world.cells", "Use `draw` or `erase`.")

    @property
    def owners(self) -> Array:
        """int64[row, column]: the `unique_id` of each cell's organism, or -1. A copy."""
        owners = self._simulation.per_cell("id", -1)
        return handed_out(owners, "world.owners", "Use `place` or `erase`.")

    @property
    def roles(self) -> Array:
        """[row, column]: the name of each body cell's role, and "" for any other. A copy."""
        scene = self._simulation.scene()
        roles = np.where(scene.levels, PLAIN, -1) if scene.roles is None else scene.roles
        names = np.array([*ROLES, ""])[roles]
        return handed_out(names, "world.roles", "Only a genome gives a cell a role.")

    @property
    def rocks(self) -> Array:
        """bool[row, column]. A copy."""
        advice = "Rocks are laid by the scenario's keys `world.rocks` and `geography`."
        return handed_out(self._simulation.ground.rocks.copy(), "world.rocks", advice)

    @cached_property
    def datacollector(self) -> mesa.DataCollector:
        """A few totals, collected at its first use and after each step from then on."""
        if type(self) is not World and not self._is_in_batch:  # the name is the subclass's to use
            raise AttributeError(
                f"{type(self).__name__} has no datacollector. Set one in its __init__."
            )
        self._own_collector = collector.new_collector(self._roster)
        self._own_collector.collect(self)
        return self._own_collector

    def step(self) -> None:
        if self._n_rows_to_skip:  # only now, since a subclass may have set its own collector
            collector.skip_rows(self.datacollector, self._n_rows_to_skip)
            self._n_rows_to_skip = 0
        self._simulation.advance()
        self.steps = self._simulation.step
        if self._own_collector is not None and self._own_collector is self.datacollector:
            self._own_collector.collect(self)

    def run(self, steps: int) -> None:
        """Take this many steps."""
        if steps < 0:
            raise InputError(f"a world cannot run {steps} steps. Give 0 or more.")
        self._simulation.check_whole()
        if steps > 1 and self._steps_go_unseen():
            first, time = self._simulation.step, clock.time_at(self, self._simulation.step)
            try:
                self._simulation.advance_to(first + operator.index(steps))
            finally:
                clock.set_clock(self, self._simulation.step, time + self._simulation.step - first)
            return
        for _ in range(steps):
            self.step()

    def _steps_go_unseen(self) -> bool:
        """Whether no code of a user's could tell many steps at once from one after another."""
        is_plain = type(self) is World and self.step == self._guarded_step
        return is_plain and self._own_collector is None and clock.only_steps(self)

    def run_model(self) -> None:
        """Run to the scenario's last step, or until `running` is set to false."""
        self._simulation.check_whole()
        while self.running and self.steps < self._simulation.current.steps:
            self.step()

    def measures(self) -> dict[str, Any]:
        """What the mechanisms measure now: for each name a number, or one for each organism."""
        about = "world.measures()", "Only a mechanism can change what it measures."
        measures = {
            name: handed_out(values, *about) if values.ndim else values[()]
            for name, values in self._simulation.measures().items()
        }
        return handed_out(measures, *about)

    def field(self, name: str) -> Array:
        """float32[row, column]: one of a mechanism's fields. A copy."""
        mechanisms = self._simulation.mechanisms
        fields = by_name([each.label for each in mechanisms], (each.fields for each in mechanisms))
        if name not in fields:
            hint = suggest(str(name), fields) if fields else "No mechanism here has any."
            raise InputError(f'there is no field "{name}". {hint}')
        values = mechanisms[fields[name].mechanism].fields[fields[name].name].copy()
        return handed_out(values, "world.field()", "Only its mechanism can change it.")

    def fork(self, changes: Mapping[str, Any] | None = None, rng: SeedLike | None = None) -> Self:
        """An independent copy. With no changes and no `rng`, it has the same future.

        `changes` are as for `change`, and may also set `steps` and `events` and add `mechanisms`.
        """
        seed, world = randomness.seed_from(rng, None), self._simulation
        wanted = as_changes({} if changes is None else changes)
        forked = fork.fork(world, wanted, world.seed if seed is None else seed)
        twin = copy.deepcopy(self)
        twin._roster.follow(forked)
        if seed is not None:
            randomness.reseed(twin, seed)
        return twin

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a checkpoint, from which `World.load` goes on exactly as this world would."""
        if self._being_loaded:  # or `load` could overwrite the very file that it reads
            return
        header, arrays = checkpoint.capture(self._simulation)
        header["mesa"] = {
            "time": clock.time_at(self, self._simulation.step),
            "class": type(self).__qualname__,
            "arguments": self._written_arguments,
            **randomness.generator_states(self),
        }
        write_atomically(as_path(path), to_archive(header, arrays))

    @classmethod
    def load(
        cls, path: str | os.PathLike[str], *args: Any, trust: bool = False, **kwargs: Any
    ) -> Self:
        """Read a checkpoint. Code that it names must have been run before, or have `trust`.

        A subclass's `__init__` is run first, on the saved world as it was at step 0, with the
        arguments that it had then or with those given here.
        """
        path = as_path(path)
        header, arrays = from_archive(read_file(path), path)
        with trusting(trust):
            scenario = stored_scenario(header, path)
        simulation = checkpoint.restore(scenario, header, arrays, path)
        saved = header.get("mesa", {})  # which only `save` writes
        if not isinstance(saved, dict):
            raise damaged(path)
        if args or kwargs:
            world = cls._remake_with(simulation, Arguments(args, kwargs))
        else:
            world = cls._remake_as_saved(simulation, saved)
        try:
            time = float(saved.get("time", simulation.step))
            clock.skip_events(world, time)
            clock.set_clock(world, simulation.step, time)
            if saved:
                randomness.restore_generators(world, saved)
        except (KeyError, IndexError, TypeError, ValueError, OverflowError):
            raise damaged(path) from None
        return world

    @classmethod
    def _of(cls, simulation: Simulation) -> Self:
        world = cls.__new__(cls)
        world._adopt(simulation)
        clock.set_clock(world, simulation.step, float(simulation.step))
        return world

    @classmethod
    def _remake_with(cls, simulation: Simulation, arguments: Arguments) -> Self:
        """`__init__` gets a world of its own, so nothing that it does can touch the saved one."""
        if cls.__init__ is World.__init__:
            raise InputError(
                f"{cls.__name__}.load takes only a path: more arguments are for a subclass's own "
                "__init__. The scenario and the seed are the checkpoint's."
            )
        world = cls.__new__(cls, *arguments.args, **arguments.kwargs)
        world._being_loaded = simulation
        cls.__init__(world, *arguments.args, **arguments.kwargs)
        del world._being_loaded
        world._roster.follow(simulation)
        return world

    @classmethod
    def _remake_as_saved(cls, simulation: Simulation, saved: Mapping[str, Any]) -> Self:
        """Run a subclass's `__init__` with the arguments that the checkpoint has kept."""
        if cls.__init__ is World.__init__:
            world = cls.__new__(cls)
            world._adopt(simulation)
            return world
        try:
            return cls._remake_with(simulation, saved_arguments(cls, saved, simulation))
        except Exception as error:
            name = cls.__name__
            raise InputError(
                f"{name}.load could not run {name}.__init__. Give its arguments after the path, "
                f"as in {name}.load(path, ...), or use alife.World.load for the world without "
                f"your set-up. The cause: {error}"
            ) from error

    def __repr__(self) -> str:
        n_organisms = self._roster.n_living
        return f"<World {self.config.name!r} at step {self.steps}, {n_organisms:,} organisms>"

    def _repr_png_(self) -> bytes:
        return as_png(map_picture(self._simulation.scene(), width=900))
