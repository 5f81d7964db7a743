"""Keep a Mesa agent for each living organism, as organisms are born and die."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import mesa

from alife.errors import AlifeError
from alife.organisms.population import FIRST_ID
from alife.scenario.keys.scenario import Scenario
from alife.world.checkpoint import SavedState
from alife.world.mesa.read_only import frozen_config
from alife.world.simulation import Simulation, Turnover


class Roster:
    """A roster holds the Mesa agent of each living organism, and that organism's slot.

    `new_agent(roster, id)` must make an agent and enter it in `living`. Agents add a tenth to the
    time of a step, so there are none until someone calls `make_agents`.
    """

    _slots: dict[int, int] | None  # by id; made when it is needed
    _config: tuple[Scenario, Scenario] | None = None  # as it stands, and read-only

    def __init__(self, new_agent: Callable[["Roster", int], mesa.Agent]) -> None:
        self.living: dict[int, mesa.Agent] = {}  # by id
        self._new_agent = new_agent
        self._has_agents = False

    @property
    def n_living(self) -> int:
        return len(self.living) if self._has_agents else self.simulation.population.n

    @property
    def config(self) -> Scenario:
        """Return a read-only copy of the world's scenario, with all the changes made so far.

        It is cached here, and not in the World, so that a copy of the World leaves the cache
        behind.
        """
        current = self.simulation.current
        if self._config is None or self._config[0] is not current:
            self._config = current, frozen_config(current)
        return self._config[1]

    def make_agents(self) -> None:
        """Make a Mesa agent for each living organism, and keep them up to date from now on."""
        if self._has_agents:
            return
        self._has_agents = True
        if not self._ids() and self.simulation.population.next_id > FIRST_ID:
            self._add([FIRST_ID])  # for a moment, so that `agents_by_type` has their empty set
        self.follow(self.simulation)

    def follow(self, simulation: Simulation) -> None:
        """Make a World's Mesa agents stand for the organisms of another simulation.

        An agent is kept if an organism with its id is alive there too.
        """
        self._listen_to(simulation)
        if self._has_agents:
            ids = self._ids()
            self._drop(sorted(self.living.keys() - ids))
            self._add([each for each in ids if each not in self.living])

    def slot_of(self, organism_id: int) -> int:
        if organism_id not in self.living:
            raise AlifeError(f"organism {organism_id} is dead. Check `alive` before reading it.")
        if self._slots is None:
            self._slots = dict(
                zip(self._ids(), self.simulation.population.slots.tolist(), strict=True)
            )
        return self._slots[organism_id]

    def read(self, name: str, organism_id: int) -> Any:
        """Return an organism's value in one column of its table, without fetching the whole row."""
        return self.simulation.population.table[name].item(self.slot_of(organism_id))

    def __getstate__(self) -> tuple[Any, ...]:
        """Return a World's agents and a checkpoint of its simulation, to be pickled or copied.

        Pickling the simulation itself would separate arrays that must share memory.
        """
        return SavedState.of(self.simulation), self.living, self._new_agent, self._has_agents

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        saved, self.living, self._new_agent, self._has_agents = state
        self._listen_to(saved.revive())

    def _ids(self) -> list[int]:
        return self.simulation.population.column("id").tolist()

    def _listen_to(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._slots = None
        if self._has_agents:
            simulation.listen(self._turn_over)

    def _turn_over(self, turnover: Turnover) -> None:
        """Remove the Mesa agents of organisms that have died, and add agents for the newborn."""
        self._slots = None
        dead = turnover.dead["id"].tolist()
        self._drop(dead)
        self._add(sorted({*turnover.born} - {*dead}))

    def _drop(self, ids: Iterable[int]) -> None:
        for organism_id in ids:
            if agent := self.living.pop(organism_id, None):
                mesa.Agent.remove(agent)

    def _add(self, ids: Iterable[int]) -> None:
        for organism_id in ids:
            self._new_agent(self, organism_id)


def with_agents(method: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a method of `mesa.Model` so that each organism has a Mesa agent before it runs."""

    @wraps(method)
    def wrapped(model: mesa.Model, *args: Any, **kwargs: Any) -> Any:
        if roster := vars(model).get("_roster"):  # there is none during Mesa's own `__init__`
            roster.make_agents()
        return method(model, *args, **kwargs)

    return wrapped
