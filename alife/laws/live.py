"""Carry out the phase `live`, in which organisms gain light, pay their upkeep, and may die."""

from alife.jit.compiled import i64, inlined, kernel, u32, u64
from alife.laws.state import WorldState, adults, slots_in
from alife.laws.tiles import TILE_AREA, tile_of
from alife.organisms.birth_and_death import die
from alife.organisms.body.cells import cells_of, n_own_neighbours
from alife.organisms.body.pieces import measure_pieces
from alife.organisms.field import CellField, light_at
from alife.organisms.genome.breeding import rules_of
from alife.organisms.records import prefetch_ahead
from alife.terms import ALIVE, BY_LIGHT, MIN_BODY, OLD_AGE, STARVED, Record

MIDDLING_COMPACTNESS = 3


@kernel
def cast_shade(world: WorldState) -> None:
    """Work out how crowded each tile of the ground is with cells that take light.

    A tile's `crowding` is the light that its bodies would take if each stood alone, as a multiple
    of the most that the tile has to share.
    """
    field, tiles, slots = world.field, world.tiles, adults(world)
    for tile in range(tiles.crowding.size):
        tiles.crowding[tile] = 0.0
    for index in range(slots.size):
        prefetch_ahead(world.population.table, slots, index)
        organism, wanted = world.population.table[u32(slots[index])], 0.0
        for cell in cells_of(organism):
            wanted += world.laws.work[field.cell_types[u32(cell)]].light
        tiles.crowding[tile_of(tiles, field, organism)] += wanted * organism.light_share
    for tile in range(tiles.crowding.size):
        tiles.crowding[tile] /= world.laws.shade * max(tiles.area[tile], 1) / TILE_AREA


@inlined
def _light_of(world: WorldState, organism: Record) -> float:
    """Return the energy that an organism gets from light in this step."""
    field, laws, light = world.field, world.laws, 0.0
    for cell in cells_of(organism):
        light += light_at(field, cell) * laws.work[field.cell_types[u32(cell)]].light
    if laws.compact_light and light:
        compactness = n_own_neighbours(field, organism) / organism.n_cells
        light *= (compactness / MIDDLING_COMPACTNESS) ** laws.compact_light
    if laws.shade:
        light /= 1 + world.tiles.crowding[tile_of(world.tiles, field, organism)]
    return light * organism.light_share


@inlined
def _upkeep_of(world: WorldState, organism: Record) -> float:
    """Return the energy that an organism's cells, levels and genome cost in this step."""
    laws, n_rules = world.laws, rules_of(world.heredity.genomes, organism).size
    due = organism.n_cells * laws.cell_upkeep + laws.level_upkeep[u32(organism.level - 1)]
    for index in range(organism.n_cells if laws.roles_cost else 0):
        due += laws.work[world.field.cell_types[u32(organism.cells[index])]].upkeep
    return due + (organism.mind_level - 1) * laws.mind_upkeep + n_rules * laws.rule_upkeep


@inlined
def _balance_energy(organism: Record, light: float, due: float, store: float, book: Record) -> None:
    """Settle an organism's energy for a step: add its light, then take its upkeep and any debt.

    `due` is the upkeep, and it pays only as far as its energy goes. Energy above `store` for each
    cell is lost. Each flow is added to `book`, a record in the world's energy ledger.
    """
    upkeep = min(due, organism.energy + light)
    energy = organism.energy + light - upkeep
    repaid = min(organism.owed, energy)
    energy, organism.owed = energy - repaid, 0.0
    organism.energy = min(energy, organism.n_cells * store)
    organism.diet[BY_LIGHT] += light
    book.light += light
    book.upkeep += upkeep
    book.charged += repaid
    book.spilled += energy - organism.energy


@inlined
def _tally(tally: Record, reward: float) -> None:
    tally.n += 1
    tally.reward += reward


@inlined
def _note_reward(world: WorldState, strip: int, organism: Record) -> None:
    """Record an organism's reward: the energy that it has gained since before it moved."""
    world.rewards[u32(organism.slot)] = reward = organism.energy - organism.energy_before
    organism.total_reward += reward
    age, learner = u64(min(world.clock.step - organism.born, OLD_AGE)), u32(organism.learner)
    _tally(world.ledger.strip_by_band[strip, u32(organism.band), learner], reward)
    _tally(world.ledger.strip_by_age[strip, learner, age], reward)


@inlined
def _cause_of_death(field: CellField, organism: Record) -> int:
    """Return what an organism dies of in this step, or ALIVE.

    If its flag `in_pieces` says that its body may have broken, count the pieces, and clear the flag
    if it is still whole.
    """
    largest_piece = i64(organism.n_cells)
    if organism.in_pieces:
        n_pieces, largest_piece = measure_pieces(field.grid, cells_of(organism))
        organism.in_pieces = n_pieces > 1
    if largest_piece < MIN_BODY:
        return organism.wound
    return ALIVE if organism.energy > 0 else STARVED


@kernel
def live(world: WorldState, strip: int) -> None:
    """Give light to the organisms in one strip of the field, charge upkeep, and record rewards.

    An organism dies if it has no energy left, or no piece of its body is large enough to live.
    """
    slots, table = slots_in(world, strip), world.population.table
    books = world.ledger.strip_books[strip]
    for index in range(slots.size):
        prefetch_ahead(table, slots, index)
        organism = table[u32(slots[index])]
        book, light = books[u32(organism.account)], _light_of(world, organism)
        _balance_energy(organism, light, _upkeep_of(world, organism), world.laws.store, book)
        _note_reward(world, strip, organism)
        cause = _cause_of_death(world.field, organism)
        if cause != ALIVE and organism.cause == ALIVE:  # a mechanism may have killed it already
            die(world.field, organism, cause, book)
