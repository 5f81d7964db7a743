"""Which Mesa agent stands for which slot of the organisms' table."""

from collections.abc import Callable, Iterable
from typing import Any

import mesa

from alife.adapters.copies import read_only
from alife.errors import AlifeError
from alife.organisms.population import FIRST_ID
from alife.scenario.schema.scenario import Scenario
from alife.world.checkpoint import SavedState
from alife.world.simulation import Simulation
from alife.world.turnover import Turnover


class Roster:
    """Keeps one agent for each living organism. `make_agent(roster, id)` enters it in `living`.

    Agents cost a tenth of a step, so there are none until someone calls `wake`.
    """

    _slots: dict[int, int] | None  # by id; made when it is needed
    _config: tuple[Scenario, Scenario] | None = None  # as it stands, and read-only

    def __init__(self, make_agent: Callable[["Roster", int], mesa.Agent]) -> None:
        self.living: dict[int, mesa.Agent] = {}  # by id
        self._make_agent = make_agent
        self._is_awake = False

    @property
    def n_living(self) -> int:
        return len(self.living) if self._is_awake else self.simulation.population.n

    @property
    def config(self) -> Scenario:
        """The read-only scenario is kept here, where no copy of the world takes it along."""
        current = self.simulation.current
        if self._config is None or self._config[0] is not current:
            self._config = current, read_only(current)
        return self._config[1]

    def wake(self) -> None:
        if self._is_awake:
            return
        self._is_awake = True
        if not self._ids() and self.simulation.population.next_id > FIRST_ID:
            self._add([FIRST_ID])  # for a moment, so that `agents_by_type` has their empty set
        self.follow(self.simulation)

    def follow(self, simulation: Simulation) -> None:
        """Go by this simulation from now on. An agent whose id lives there too is kept."""
        self._listen_to(simulation)
        if self._is_awake:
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
        """Return one number from an organism's row. It is quicker than to take the whole row."""
        return self.simulation.population.table[name].item(self.slot_of(organism_id))

    def __getstate__(self) -> tuple[Any, ...]:
        """A simulation's arrays are views of each other, so it is copied through a checkpoint."""
        return SavedState.of(self.simulation), self.living, self._make_agent, self._is_awake

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        saved, self.living, self._make_agent, self._is_awake = state
        self._listen_to(saved.revive())

    def _ids(self) -> list[int]:
        return self.simulation.population.column("id").tolist()

    def _listen_to(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._slots = None
        if self._is_awake:
            simulation.listen(self._turn_over)

    def _turn_over(self, turnover: Turnover) -> None:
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
            self._make_agent(self, organism_id)
