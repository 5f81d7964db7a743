"""Holding a Mesa model and a simulation together: one set of agents, one clock and one guard."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Self

import mesa

from alife.adapters.mesa import clock
from alife.adapters.mesa.roster import Roster
from alife.adapters.organism import Organism
from alife.terms import NOBODY
from alife.world.simulation import Simulation

# Mesa 3.3 counts each model's agents here, and so would hold on to the model for ever.
_MESA_IDS = getattr(mesa.Agent, "_ids", {})
# A subclass with its own one of these hears of every birth and death.
_HOOKS = ("register_agent", "deregister_agent")

if hasattr(mesa.Model, "scenario"):
    from mesa.experimental.scenarios import Scenario

    class _NoScenario(Scenario):
        """Were it true, Mesa 3.5's Reset would pass a new one in place of a World's `scenario`."""

        def __bool__(self) -> bool:
            return False


def _waking(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def with_agents(model: "SimulationModel", *args: Any, **kwargs: Any) -> Any:
        if roster := vars(model).get("_roster"):  # which Mesa's own `__init__` comes before
            roster.wake()
        return method(model, *args, **kwargs)

    return with_agents


class SimulationModel(mesa.Model):
    """The part of `World` that answers to Mesa. `_adopt` takes the place of `__init__`."""

    # Mesa's ways to the agents, each of which must first have them made.
    agents = mesa.Model.agents.getter(_waking(mesa.Model.agents.fget))
    agent_types = property(_waking(mesa.Model.agent_types.fget))
    agents_by_type = property(_waking(mesa.Model.agents_by_type.fget))
    remove_all_agents = _waking(mesa.Model.remove_all_agents)
    if hasattr(mesa.Model, "observe"):
        observe = _waking(mesa.Model.observe)

    def _adopt(self, simulation: Simulation) -> None:
        super().__init__(rng=simulation.seed)
        if hasattr(mesa.Model, "scenario"):
            self.scenario = _NoScenario(rng=simulation.seed)
        self._last_plain_id = NOBODY
        # Mesa has wrapped `step`, and some versions do nothing, silently, once it has raised.
        self._mesa_step: Callable[[], None] = self.step
        self.step: Callable[[], None] = self._guarded_step
        self._roster = Roster(partial(Organism, self))
        self._roster.follow(simulation)
        if any(getattr(type(self), name) is not getattr(SimulationModel, name) for name in _HOOKS):
            self._roster.wake()

    @property
    def _simulation(self) -> Simulation:
        return self._roster.simulation

    def register_agent(self, agent: mesa.Agent) -> None:
        """Organisms count up from 1 and -1 is nobody, so all other agents count down from -2."""
        if not isinstance(agent, Organism):
            self._roster.wake()
            self._last_plain_id -= 1
            agent.unique_id = self.agent_id_counter = self._last_plain_id
        _MESA_IDS.pop(self, None)
        super().register_agent(agent)

    def _guarded_step(self) -> None:
        self._within_guard(self._mesa_step)

    def _advance_time(self, until: float) -> None:
        """In Mesa 3.5, `run_for` and `run_until` come here, and never call `self.step`."""
        self._within_guard(super()._advance_time, until)

    def _within_guard(self, advance: Callable[..., None], *arguments: Any) -> None:
        """Widen the simulation's guard to take in Mesa's part of a step, and a subclass's."""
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
        clock.set_clock(self, step, time)  # or a copy made within a step would never take another

    def __copy__(self) -> Self:
        raise TypeError("a shallow copy of a World would share its state. Use copy.deepcopy.")
