"""Define the base class of `World`, which ties Mesa's agents and clock to a simulation."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import mesa

from alife.terms import NOBODY
from alife.world.mesa import clock, workarounds
from alife.world.mesa.roster import Roster, with_agents
from alife.world.mesa.saving import KeepsArguments
from alife.world.organism import Organism
from alife.world.simulation import Simulation

# A subclass that overrides one of these must hear of every birth and death.
_AGENT_HOOKS = ("register_agent", "deregister_agent")


class WorldBase(KeepsArguments, mesa.Model):
    """A WorldBase is a Mesa model whose agents and clock are those of a Simulation."""

    _being_loaded: Simulation | None = None  # while `World.load` runs a subclass's `__init__`

    step: Callable[[], None]

    steps: int
    """The number of steps that the world has taken."""

    # Agents are made only when they are first needed, which is in any of these members of Mesa's.
    agents = mesa.Model.agents.getter(with_agents(mesa.Model.agents.fget))
    """The living organisms, oldest first, and any agents of your own, as a Mesa `AgentSet`.

    It costs no time until it is first used. Organisms' ids count up from 1. Any other `mesa.Agent`
    gets an id from -2 downwards, and you must step it yourself.
    """

    agent_types = property(with_agents(mesa.Model.agent_types.fget))
    agents_by_type = property(with_agents(mesa.Model.agents_by_type.fget))
    remove_all_agents = with_agents(mesa.Model.remove_all_agents)
    if hasattr(mesa.Model, "observe"):
        observe = with_agents(mesa.Model.observe)

    @classmethod
    def _of(cls, simulation: Simulation) -> Self:
        """Return a World that wraps an existing simulation, without running `__init__`."""
        world = cls.__new__(cls)
        world._adopt(simulation)
        return world

    def _adopt(self, simulation: Simulation) -> None:
        """Set up the Mesa model around a simulation. Every way of making a World calls this."""
        super().__init__(rng=simulation.seed)
        workarounds.hide_mesa_scenario(self, simulation.seed)
        self._last_plain_id = NOBODY
        # Mesa has wrapped `step`, and some versions do nothing, silently, once it has raised.
        self._mesa_step: Callable[[], None] = self.step
        self.step = self._guarded_step
        self._roster = Roster(partial(Organism, self))
        self._roster.follow(simulation)
        if simulation.step:
            clock.set_clock(self, simulation.step, float(simulation.step))
        if any(getattr(type(self), name) is not getattr(WorldBase, name) for name in _AGENT_HOOKS):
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
