"""Each cell takes the light that its role allows, upkeep goes out, and some die."""

from typing import TYPE_CHECKING

import numpy as np

from alife.jit.compiled import kernel, u64
from alife.model.laws.shared.living import live_through, settle_up
from alife.model.laws.tissues.meals import Notes, note_meal
from alife.model.laws.tissues.state import Anatomy, rules_of
from alife.model.laws.tissues.strips import by_strips
from alife.organisms.body.cells import cells_of
from alife.organisms.ledger import Ledger
from alife.organisms.prefetching import expect_organism
from alife.organisms.state import Constants, Field
from alife.organisms.terrain import light_at
from alife.terms import BY_LIGHT, Array

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


@kernel
def live(
    field: Field,
    anatomy: Anatomy,
    organisms: Array,
    constants: Constants,
    level_upkeep: Array,
    rule_upkeep: float,
    step: int,
    slots: Array,
    ledger: Ledger,
    notes: Notes,
) -> None:
    """Writes each organism's energy, its reward and, if it dies, its cause."""
    for turn in range(slots.size):
        expect_organism(organisms, slots, turn)
        organism, light = organisms[slots[turn]], 0.0
        for cell in cells_of(organism):
            work = anatomy.work[anatomy.roles[u64(cell)]]
            light += light_at(field, cell) * work.light
        light *= organism.light_share
        due = organism.n_cells * constants.cell_upkeep + level_upkeep[organism.level - 1]
        due += (organism.mind_level - 1) * constants.mind_upkeep
        due += rules_of(anatomy, organism).size * rule_upkeep
        note_meal(notes, organism, BY_LIGHT, light)
        settle_up(organism, light, due, constants.store, ledger.books[organism.account])
        live_through(field, organism, ledger, step)


def run(world: "Simulation", step: "Step") -> None:
    tissues = world.tissues
    bodies = (world.field, tissues.anatomy, world.population.organisms)
    upkeep = (tissues.level_upkeep, tissues.keys.rule_upkeep)

    def live_some(slots: Array, ledger: Ledger) -> Array:
        notes = Notes.with_room(len(slots))
        live(*bodies, world.constants, *upkeep, step.number, slots, ledger, notes)
        return notes.taken()

    tissues.add_meals(by_strips(world, step, np.arange(world.population.n), live_some))
