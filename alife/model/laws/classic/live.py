"""Light comes in, upkeep goes out, and some die."""

from typing import TYPE_CHECKING

from alife.automaton.geometry import locate
from alife.jit.compiled import i64, inlined, kernel
from alife.organisms.body.cells import cells_of
from alife.organisms.body.pieces import measure_pieces
from alife.organisms.body.touching import n_own_neighbours
from alife.organisms.death import die
from alife.organisms.ledger import Ledger
from alife.organisms.state import Constants, Field
from alife.terms import ALIVE, MIN_BODY, OLD_AGE, STARVED, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step

MIDDLING_COMPACTNESS = 3


@inlined
def _metabolise(field: Field, organism: Record, constants: Constants, book: Record) -> None:
    light = 0.0
    for cell in cells_of(organism):
        light += field.light[locate(field.grid, cell)[0]]
    light *= organism.light_share
    if constants.compact_light and light:
        compactness = n_own_neighbours(field, organism) / organism.n_cells
        light *= (compactness / MIDDLING_COMPACTNESS) ** constants.compact_light
    due = organism.n_cells * constants.cell_upkeep + (organism.level - 1) * constants.level_upkeep
    due += (organism.mind_level - 1) * constants.mind_upkeep
    upkeep = min(due, organism.energy + light)
    energy = organism.energy + light - upkeep
    repaid = min(organism.owed, energy)
    energy, organism.owed = energy - repaid, 0.0
    organism.energy = min(energy, organism.n_cells * constants.store)
    book.light += light
    book.upkeep += upkeep
    book.charged += repaid
    book.spilled += energy - organism.energy


@inlined
def _tally(tally: Record, reward: float) -> None:
    tally.n += 1
    tally.reward += reward


@inlined
def _fate(field: Field, organism: Record) -> int:
    """Its cause of death, or ALIVE. Settles whether it is in pieces."""
    largest_piece = i64(organism.n_cells)
    if organism.in_pieces:
        n_pieces, largest_piece = measure_pieces(field.grid, cells_of(organism))
        organism.in_pieces = n_pieces > 1
    if largest_piece < MIN_BODY:
        return organism.wound
    return ALIVE if organism.energy > 0 else STARVED


@kernel
def live(field: Field, organisms: Array, constants: Constants, ledger: Ledger, step: int) -> None:
    """Writes each organism's energy, its reward and, if it dies, its cause."""
    for organism in organisms:
        book = ledger.books[organism.band]
        _metabolise(field, organism, constants, book)
        organism.reward = organism.energy - organism.energy_before
        organism.total_reward += organism.reward
        age = min(step - 1 - organism.born, OLD_AGE)
        _tally(ledger.by_band[organism.band, organism.learner], organism.reward)
        _tally(ledger.by_age[organism.learner, age], organism.reward)
        cause = _fate(field, organism)
        if cause != ALIVE and organism.cause == ALIVE:  # a mechanism may have killed it already
            die(field, organism, cause, book)


def run(world: "Simulation", step: "Step") -> None:
    live(world.field, world.population.organisms, world.constants, world.ledger, step.number)
