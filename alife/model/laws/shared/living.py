"""What living is under any laws: paying upkeep, and dying of hunger or wounds."""

from alife.jit.compiled import i64, inlined
from alife.organisms.body.cells import cells_of
from alife.organisms.body.pieces import measure_pieces
from alife.organisms.death import die
from alife.organisms.ledger import Ledger
from alife.organisms.state import Field
from alife.terms import ALIVE, MIN_BODY, OLD_AGE, STARVED, Record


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


@inlined
def settle_up(organism: Record, light: float, due: float, store: float, book: Record) -> None:
    """It pays as far as its energy goes, and spills what it cannot hold."""
    upkeep = min(due, organism.energy + light)
    energy = organism.energy + light - upkeep
    repaid = min(organism.owed, energy)
    energy, organism.owed = energy - repaid, 0.0
    organism.energy = min(energy, organism.n_cells * store)
    book.light += light
    book.upkeep += upkeep
    book.charged += repaid
    book.spilled += energy - organism.energy


@inlined
def live_through(field: Field, organism: Record, ledger: Ledger, step: int) -> None:
    """Tally its reward for the step, and end its life if it cannot go on."""
    organism.reward = organism.energy - organism.energy_before
    organism.total_reward += organism.reward
    age = min(step - 1 - organism.born, OLD_AGE)
    _tally(ledger.by_band[organism.band, organism.learner], organism.reward)
    _tally(ledger.by_age[organism.learner, age], organism.reward)
    cause = _fate(field, organism)
    if cause != ALIVE and organism.cause == ALIVE:  # a mechanism may have killed it already
        die(field, organism, cause, ledger.books[organism.account])
