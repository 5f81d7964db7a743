"""Record how each organism's move turned out, and make the payments that learners have chosen.

Both are parts of the phase `learn`.
"""

from alife.jit.compiled import inlined, kernel, u32, u64
from alife.jit.draws import fold, key_now, named
from alife.laws.state import WorldState, share_of
from alife.organisms.population import Population
from alife.organisms.records import N_RECENT, TURNS_AHEAD, prefetch_organism
from alife.terms import ALIVE, N_FEATURES, NOBODY, Record

LEARNING = named("learning")


@inlined
def _remember(population: Population, organism: Record, move: Record) -> None:
    """Add a move's features and reward to the circular buffer of an organism's recent moves.

    An offspring that has a different learner will learn from these.
    """
    kept = population.recent[u32(organism.slot), u64(organism.n_recent % N_RECENT)]
    for feature in range(N_FEATURES):
        kept[feature] = move.observed[feature]
    kept[N_FEATURES] = move.reward
    organism.n_recent += 1


@kernel
def gather_outcomes(world: WorldState, part: int) -> None:
    """Record how each organism's move in this step turned out, for its learner to learn from.

    The record gets the reward, and the features that the organism saw in the direction that it
    took.
    """
    turns, key = world.turns, key_now(world.clock, LEARNING)
    for place in share_of(world, world.n_turns, part):
        prefetch_organism(
            world.population.table,
            turns.moves[u64(min(place + TURNS_AHEAD, world.n_turns - 1))].slot,
        )
        move, seen = turns.moves[u64(place)], turns.seen[u64(place)]
        organism = world.population.table[u32(move.slot)]
        move.key, move.reward = fold(key, organism.id), world.rewards[u32(move.slot)]
        move.energy, move.died = organism.energy, organism.cause != ALIVE
        for feature in range(turns.n_features):
            move.observed[u64(feature)] = seen[feature, u64(move.direction)]
        if world.can_prime:
            _remember(world.population, organism, move)


@kernel
def pay(world: WorldState, learner: int) -> bool:
    """Transfer the energy that one learner's organisms have chosen to pay their neighbours.

    At an impossible payment, stop and return true. The payer's index in `world.turns` is then left
    in `population.cursor`, for the error message.
    """
    moves, table, books = world.turns.moves, world.population.table, world.ledger.strip_books[0]
    first = world.turns.first[learner]
    for place in range(first, first + world.turns.count[learner]):
        move = moves[place]
        if move.payment == 0:
            continue
        payer, payee = table[move.slot], table[moves[max(move.neighbour, 0)].slot]
        if not 0 < move.payment < payer.energy or move.neighbour == NOBODY or payee.cause != ALIVE:
            world.population.cursor = place
            return True
        payer.energy -= move.payment
        payee.energy += move.payment
        books[payer.account].paid += move.payment
        books[payee.account].received += move.payment
    return False
