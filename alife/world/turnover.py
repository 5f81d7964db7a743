"""Births and deaths that come from outside a step, and those who listen for all of them."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from alife.jit.schedule import Schedule, Stage
from alife.laws.phases import turnover_of
from alife.organisms import death
from alife.organisms.birth import add_bodies
from alife.organisms.body.pieces import pieces_of
from alife.organisms.state import CHANGED, EMPTY, WILD
from alife.terms import MIN_BODY, NOBODY, REMOVED, Array
from alife.world.parts import Parts


class Turnover(NamedTuple):
    """Who came and went, in one step or in many."""

    born: range  # ids, of which some may be among the dead
    dead: Array  # DEATH rows
    dead_genes: Array


class Lives(Parts):
    _listeners: tuple[Callable[[Turnover], None], ...] = ()
    _first_untold = 0  # the id of the first that listeners have not heard of
    _has_dead = False  # who are yet to be buried

    def listen(self, listener: Callable[[Turnover], None]) -> None:
        """Tell this function, between steps, of every birth and death from now on."""
        self.drop_dead()
        self._listeners += (listener,)
        self.population.keeps_dead, self._first_untold = True, self.population.next_id

    def add_bodies(self, bodies: Array, energy: float, origin: int) -> Array:
        """Make an organism of each row of cells, and return their slots.

        They are complete once they have a level and a learner, and `turn_over` has been called.
        """
        population, books = self.population, self.ledger.books
        population.make_room(len(bodies))
        add_bodies(
            self.field, population, self.step, bodies.astype(np.int32), float(energy), origin, books
        )
        return population.order[population.n - len(bodies) : population.n].copy()

    def kill(self, slots: Array, cause: int) -> None:
        """End these lives. They are buried later, so to kill many one by one costs no more."""
        if len(slots):
            death.kill(
                self.field, self.population.table, slots.astype(np.int64), cause, self.ledger.books
            )
            self._has_dead = True

    def cut(self, cells: Array) -> None:
        """Take these cells from the bodies that have them.

        A cut body keeps its largest piece and its energy, and the other pieces go wild. If that
        piece is too small to live, the organism is removed, and its energy is booked as `died`.
        """
        self.drop_dead()
        owners = self.per_cell("slot", NOBODY).take(cells)
        if owners.max(initial=NOBODY) == NOBODY:
            return
        self.field.occupant[cells[owners != NOBODY]] = EMPTY
        for slot in self.population.slots[np.isin(self.population.slots, owners)].tolist():
            self._heal(slot)
        self.turn_over()

    def _heal(self, slot: int) -> None:
        occupant, organism = self.field.occupant, self.population.table[slot]
        body = organism["cells"][: organism["n_cells"]]
        left = body[occupant[body] == slot].tolist()
        kept = max(pieces_of(self.field.grid, left), key=len, default=[])
        occupant[left] = WILD
        occupant[kept] = slot
        organism["cells"][: len(kept)], organism["n_cells"] = kept, len(kept)
        organism["n_developed"] = CHANGED
        if len(kept) < MIN_BODY:
            self.kill(np.array([slot]), REMOVED)

    def drop_dead(self) -> None:
        if self._has_dead:
            self.turn_over()

    def turn_over(self, give_roles: Callable[[], None] | None = None) -> None:
        """Complete the newborn and bury the dead, as the phase `inherit` does.

        `give_roles` is called before a new species takes the body of its first member as its type.
        """
        self.heredity.genomes.take_pool()
        self._turnover.run()
        if give_roles:
            give_roles()
        if self.species and self.species.has_new_root:
            self.species.draw_roots(self.field, self.roles_of)
        self._has_dead = False
        self._tell_listeners()

    def _turnover_stages(self) -> list[Stage]:
        renewing = [mechanism.renewing() for mechanism in self.mechanisms]
        return turnover_of(self.state, self.learners.groups, self.species, renewing)

    @cached_property
    def _turnover(self) -> Schedule:
        return Schedule(self._turnover_stages())

    def _forget_schedules(self) -> None:
        vars(self).pop("_turnover", None)

    def _tell_listeners(self) -> None:
        population = self.population
        if self._listeners and (population.n_dead or population.next_id > self._first_untold):
            turnover = Turnover(
                range(self._first_untold, population.next_id), *population.take_dead()
            )
            self._first_untold = population.next_id
            for listener in self._listeners:
                listener(turnover)
