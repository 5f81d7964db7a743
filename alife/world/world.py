"""Define `World`, the Mesa model through which users run and change a simulation.

The work is done by the `Simulation` that it holds. This class keeps Mesa's agents and clock in step
with that simulation.
"""

import copy
import operator
import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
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
from alife.terms import NOBODY, Array
from alife.world import branch, by_hand, checkpoint, painting, settings, start, substances
from alife.world.mesa import batch_run, clock, randomness, saving, workarounds
from alife.world.mesa.collector import new_collector
from alife.world.mesa.randomness import SeedLike
from alife.world.mesa.roster import Roster, with_agents
from alife.world.mesa.saving import Arguments, KeepsArguments
from alife.world.organism import Organism
from alife.world.pictures.picture import as_png, map_picture
from alife.world.simulation import Simulation
from alife.world.specimens.specimen import Specimen

# A subclass that overrides one of these must hear of every birth and death.
_AGENT_HOOKS = ("register_agent", "deregister_agent")


class World(KeepsArguments, mesa.Model):
    """A World is a field of cells and the organisms that live on it, as a Mesa model.

    The same scenario and seed always give the same run.

    `scenario` is anything that `load_scenario` takes: a name, a path, a dict or a Scenario. `rng`,
    or its other name `seed`, replaces the scenario's seed. It is a whole number, or a NumPy
    Generator or SeedSequence to draw one from. `cells` is a boolean [row, column] array of live
    cells, which replaces the random soup that the world would start from.
    """

    _being_loaded: Simulation | None = None  # while `load` runs a subclass's `__init__`
    _written_arguments: dict[str, Any] | None = None
    _is_in_batch = False
    _n_rows_to_pad = 0  # for the steps before a branch began, in the data of `mesa.batch_run`
    _own_collector: mesa.DataCollector | None = None

    # Agents are made only when they are first needed, which is in any of these members of Mesa's.
    agents = mesa.Model.agents.getter(with_agents(mesa.Model.agents.fget))
    agent_types = property(with_agents(mesa.Model.agent_types.fget))
    agents_by_type = property(with_agents(mesa.Model.agents_by_type.fget))
    remove_all_agents = with_agents(mesa.Model.remove_all_agents)
    if hasattr(mesa.Model, "observe"):
        observe = with_agents(mesa.Model.observe)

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
        """Return the scenario as it now stands, after any events and changes. It is read-only.

        It is not called `scenario`, since Mesa keeps that name for itself.
        """
        return self._roster.config

    @property
    def cells(self) -> Array:
        """Return which cells are live, whether wild or owned, as a bool[row, column] copy."""
        return self._simulation.cell_grid.cells

    @property
    def owners(self) -> Array:
        """Return the `unique_id` of each cell's organism, as an int64[row, column] copy.

        A cell that belongs to no organism has -1.
        """
        return self._simulation.per_cell("id", -1)

    @property
    def roles(self) -> Array:
        """Return the name of each body cell's role, as a str[row, column] copy.

        A cell that belongs to no organism has "". Without tissues, all body cells are "plain".
        """
        scene = self._simulation.scene()
        roles = np.where(scene.levels, 0, -1) if scene.roles is None else scene.roles
        return np.array([*scene.colour_of_role, ""])[roles]

    @property
    def rocks(self) -> Array:
        """Return which cells are rock, as a bool[row, column] copy."""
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
        """Advance the world by this many steps, even past the scenario's `steps`.

        This is faster than calling `step` in a loop, unless a subclass, a data collector or a Mesa
        event must see each step.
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
        """Run to the scenario's last step, or until `running` is set to false."""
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
        """Return the mechanism's field of this name, as a float32[row, column] copy."""
        mechanisms = self._simulation.mechanisms
        fields = unique_names(
            [each.label for each in mechanisms], (each.fields for each in mechanisms)
        )
        if name not in fields:
            hint = suggest(str(name), fields) if fields else "No mechanism here has any."
            raise InputError(f'there is no field "{name}". {hint}')
        return mechanisms[fields[name].mechanism].fields[fields[name].name].copy()

    def substance(self, name: str) -> Array:
        """Return the amount of a substance that lies on each cell, as a float64[row, column] copy.

        A tile's amount is spread evenly over its cells that are not rock.
        """
        return substances.on_the_ground(self._simulation, name)

    def change(self, changes: Mapping[str, Any]) -> None:
        """Set keys of the scenario from the next step on, as an event's `set` would.

        `changes` maps dotted keys to values, as in `{"climate.equator.light": 0.3}`. It ends any
        ramp on those keys. If one key is refused, nothing changes.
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
        """Make a new organism of the given cells, or a copy of a Specimen, and return it.

        `cells` are from 3 to 64 connected (row, column) pairs, none of them a rock or part of a
        body. `level` is 1 by default. `learner` is a label that this world has, or a new learner
        written as an entry of `organisms.learners` is. `energy` is what the organism starts with.
        `mind_level`, `body_rule` and other traits, such as `genome`, default to those of an
        organism with no parent.

        A Specimen brings its own level and traits. The top left corner of its drawing goes `at`
        that (row, column) or, by default, wherever there is room. It gets a new label if the living
        members of its usual one share a memory that differs from its own.

        A call that is refused changes nothing.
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
        """Make dead cells wild where the boolean `mask[row, column]` is true. Rocks stay."""
        painting.paint(self._simulation, by_hand.cells_in_mask(self._simulation, mask), live=True)

    def erase(self, mask: ArrayLike, bodies: bool = False) -> None:
        """Make wild cells dead where the boolean `mask[row, column]` is true.

        With `bodies`, the cells of organisms are erased too. A body that is cut keeps its largest
        piece, if that is large enough to live.
        """
        cells = by_hand.cells_in_mask(self._simulation, mask)
        if not bodies:
            cells = painting.unowned(self._simulation, cells)
        painting.paint(self._simulation, cells, live=False)

    def fork(self, changes: Mapping[str, Any] | None = None, rng: SeedLike | None = None) -> Self:
        """Return an independent copy of the world, which may go another way from here.

        With no arguments, the copy has the same future as this world. `changes` are as for
        `change`, and may also set `steps` and `events` and add `mechanisms`. `rng` gives the copy a
        new seed.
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
        """Write a checkpoint to `path`, from which `World.load` resumes this world exactly."""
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
        """
        path = as_path(path)
        header, arrays = from_archive(read_file(path), path)
        with trusting(trust):
            scenario = stored_scenario(header, path)
        simulation = checkpoint.restore(scenario, header, arrays, path)
        saved = header.get("mesa", {})  # a run's own checkpoints have none
        if not isinstance(saved, dict):
            raise damaged(path)
        if args or kwargs:
            world = cls._remake_with(simulation, Arguments(args, kwargs))
        else:
            world = cls._remake_as_saved(simulation, saved)
        saving.restore_mesa_state(world, simulation.step, saved, path)
        return world

    @classmethod
    def _of(cls, simulation: Simulation) -> Self:
        """Return a World that wraps an existing simulation, without running `__init__`."""
        world = cls.__new__(cls)
        world._adopt(simulation)
        return world

    @classmethod
    def _remake_with(cls, simulation: Simulation, arguments: Arguments) -> Self:
        """Make an instance of a World subclass around a simulation loaded from a checkpoint.

        The subclass's `__init__` is run with these arguments, on a simulation of its own, and the
        loaded one is swapped in afterwards. So nothing that `__init__` does can touch it.
        """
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
        """Make a World around a loaded simulation, with the arguments that its checkpoint kept.

        The arguments are for the `__init__` of a user's subclass of World, if it has its own.
        """
        if cls.__init__ is World.__init__:
            return cls._of(simulation)
        try:
            return cls._remake_with(simulation, saving.saved_arguments(cls, saved, simulation))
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

    def _adopt(self, simulation: Simulation) -> None:
        """Set up the Mesa model around a simulation. Every way of making a World calls this."""
        super().__init__(rng=simulation.seed)
        workarounds.hide_mesa_scenario(self, simulation.seed)
        self._last_plain_id = NOBODY
        # Mesa has wrapped `step`, and some versions do nothing, silently, once it has raised.
        self._mesa_step: Callable[[], None] = self.step
        self.step = self._guarded_step  # type: ignore[method-assign]
        self._roster = Roster(partial(Organism, self))
        self._roster.follow(simulation)
        if simulation.step:
            clock.set_clock(self, simulation.step, float(simulation.step))
        if any(getattr(type(self), name) is not getattr(World, name) for name in _AGENT_HOOKS):
            self._roster.make_agents()

    @property
    def _simulation(self) -> Simulation:
        return self._roster.simulation

    def register_agent(self, agent: mesa.Agent) -> None:
        """Register an agent with Mesa, and give one that is no organism an id from -2 downwards.

        Organisms count up from 1, and -1 stands for nobody, so no two ids can clash.
        """
        if not isinstance(agent, Organism):
            self._roster.make_agents()
            self._last_plain_id -= 1
            agent.unique_id = self.agent_id_counter = self._last_plain_id
        workarounds.forget_id_counter(self)
        super().register_agent(agent)

    def _guarded_step(self) -> None:
        self._within_guard(self._mesa_step)

    def _advance_time(self, until: float) -> None:
        """Run Mesa's clock on to the time `until`, and mark the world as broken if that fails.

        Mesa 3.5's `run_for` and `run_until` come through here, and never call `self.step`.
        """
        self._within_guard(super()._advance_time, until)

    def _within_guard(self, advance: Callable[..., None], *arguments: Any) -> None:
        """Call a function that steps the world, and mark the world as broken if it raises.

        The simulation does this for its own part of a step. This also covers the parts that Mesa
        and a user's subclass of World carry out.
        """
        self._simulation.check_whole()
        try:
            advance(*arguments)
        except BaseException:
            self._simulation.is_broken = True
            raise

    def __getstate__(self) -> tuple[dict[str, Any], int, float]:
        return self.__dict__, self._simulation.step, clock.time_at(self, self._simulation.step)

    def __setstate__(self, state: tuple[dict[str, Any], int, float]) -> None:
        attributes, step, time = state
        self.__dict__.update(attributes)
        clock.set_clock(self, step, time)  # a copy made within a step must be able to go on

    def __copy__(self) -> Self:
        raise TypeError("a shallow copy of a World would share its state. Use copy.deepcopy.")
