"""Births and deaths, which must reach the table of organisms, every memory and the listeners."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from alife.jit import draws
from alife.model.parts import Parts
from alife.model.step import Step
from alife.organisms import death
from alife.organisms.body.pieces import pieces_of
from alife.organisms.state import EMPTY, WILD, rows_at
from alife.terms import ALIVE, MIN_BODY, NOBODY, REMOVED, Array


class Turnover(NamedTuple):
    """Who came and went."""

    step: int  # the one that it counts in
    born: Array  # ids
    dead: Array  # ORGANISM rows
    dead_genes: Array


class Lives(Parts):
    listeners: list[Callable[[Turnover], None]]
    under_way: Step | None = None
    is_closing = False  # whether what happens counts in the step that is complete
    _has_dead = False  # whose rows are yet to be dropped

    def give_birth(self, births: Callable[..., int], step: int, *arguments: Any) -> None:
        """Run a kernel that adds organisms. They are complete after the next `turn_over`."""
        self.population.give_birth(births, self.field, self.ledger.books, step, *arguments)

    def kill(self, slots: Array, cause: int) -> None:
        """Their rows stay for now, so that killing many one by one costs no more than at once."""
        if len(slots):
            death.kill(self.field, self.population.organisms, slots, cause, self.ledger.books)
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
        for slot in np.unique(owners[owners != NOBODY]).tolist():
            self._heal(slot)
        self.turn_over(self.step)  # a smaller body may also stand in a new band

    def _heal(self, slot: int) -> None:
        occupant, organism = self.field.occupant, self.population.organisms[slot]
        body = organism["cells"][: organism["n_cells"]]
        left = body[occupant[body] == slot].tolist()
        kept = max(pieces_of(self.field.grid, left), key=len, default=[])
        occupant[left] = WILD
        occupant[kept] = slot
        organism["cells"][: len(kept)], organism["n_cells"] = kept, len(kept)
        if len(kept) < MIN_BODY:
            self.kill(np.array([slot]), REMOVED)

    def drop_dead(self) -> None:
        if self._has_dead:
            self.turn_over(self.step)

    def turn_over(self, step: int) -> None:
        """Complete those born in this step and drop the dead, in the table and in all memories."""
        population, first_newborn = self.population, len(self.learners.slots)
        self.heredity.endow(first_newborn, draws.key_for(self.seed, step, draws.HEREDITY))
        if self.species:
            self.species.sort(first_newborn, self.under_way.number if self.under_way else step)
        turnover = self._turnover(first_newborn) if self.listeners else None
        self.learners.turn_over(step)
        for mechanism in self.mechanisms:
            mechanism.turn_over(step)
        population.close_gaps(self.field)
        self.learners.regroup()
        if self.biology.tissues:
            self.tissues.develop()
        if self.species:
            self.species.draw_roots(self.field, self.roles_of)
        self._has_dead = False
        if turnover:
            for listener in self.listeners:
                listener(turnover)

    def _turnover(self, first_newborn: int) -> Turnover:
        organisms, genes = self.population.organisms, self.population.genes
        dead = np.flatnonzero(organisms["cause"] != ALIVE)
        born = organisms["id"][first_newborn:].copy()
        step = self.step + (not self.is_closing)
        return Turnover(step, born, rows_at(organisms, dead), genes.take(dead, axis=0))
