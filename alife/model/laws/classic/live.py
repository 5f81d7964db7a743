"""Light comes in, upkeep goes out, and some die."""

from typing import TYPE_CHECKING

from alife.jit.compiled import inlined, kernel
from alife.model.laws.shared.living import live_through, settle_up
from alife.organisms.body.cells import cells_of
from alife.organisms.body.touching import n_own_neighbours
from alife.organisms.ledger import Ledger
from alife.organisms.state import Constants, Field
from alife.organisms.terrain import light_at
from alife.terms import Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step

MIDDLING_COMPACTNESS = 3


@inlined
def _metabolise(field: Field, organism: Record, constants: Constants, book: Record) -> None:
    light = 0.0
    for cell in cells_of(organism):
        light += light_at(field, cell)
    light *= organism.light_share
    if constants.compact_light and light:
        compactness = n_own_neighbours(field, organism) / organism.n_cells
        light *= (compactness / MIDDLING_COMPACTNESS) ** constants.compact_light
    due = organism.n_cells * constants.cell_upkeep + (organism.level - 1) * constants.level_upkeep
    due += (organism.mind_level - 1) * constants.mind_upkeep
    settle_up(organism, light, due, constants.store, book)


@kernel
def live(field: Field, organisms: Array, constants: Constants, ledger: Ledger, step: int) -> None:
    """Writes each organism's energy, its reward and, if it dies, its cause."""
    for organism in organisms:
        _metabolise(field, organism, constants, ledger.books[organism.account])
        live_through(field, organism, ledger, step)


def run(world: "Simulation", step: "Step") -> None:
    live(world.field, world.population.organisms, world.constants, world.ledger, step.number)
