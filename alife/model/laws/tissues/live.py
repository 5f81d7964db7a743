"""Each cell takes the light that its role allows, upkeep goes out, and some die."""

from typing import TYPE_CHECKING

from alife.automaton.geometry import locate
from alife.jit.compiled import kernel
from alife.model.laws.shared.living import live_through, settle_up
from alife.model.laws.tissues.meals import note_meal
from alife.model.laws.tissues.state import Anatomy, rules_of
from alife.organisms.body.cells import cells_of
from alife.organisms.ledger import Ledger
from alife.organisms.state import Constants, Field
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
    ledger: Ledger,
    meals: Array,
    step: int,
) -> None:
    """Writes each organism's energy, its reward and, if it dies, its cause."""
    for organism in organisms:
        light = 0.0
        for cell in cells_of(organism):
            light += (
                field.light[locate(field.grid, cell)[0]] * anatomy.work[anatomy.roles[cell]].light
            )
        light *= organism.light_share
        due = organism.n_cells * constants.cell_upkeep + level_upkeep[organism.level - 1]
        due += (organism.mind_level - 1) * constants.mind_upkeep
        due += rules_of(anatomy, organism).size * rule_upkeep
        note_meal(meals, organism, BY_LIGHT, light)
        settle_up(organism, light, due, constants.store, ledger.books[organism.band])
        live_through(field, organism, ledger, step)


def run(world: "Simulation", step: "Step") -> None:
    tissues = world.tissues
    bodies = (world.field, tissues.anatomy, world.population.organisms)
    upkeep = (tissues.level_upkeep, tissues.keys.rule_upkeep)
    live(*bodies, world.constants, *upkeep, world.ledger, tissues.meals, step.number)
