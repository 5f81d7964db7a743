"""Move a world's substances: they flow in, are converted by cells, leak, decay and pass on.

Bodies on one tile draw on one stock, so they take their turns on one thread, the oldest first.
"""

import numpy as np

from alife.jit.compiled import i64, inlined, kernel, lowest_bit, scratch, u32, u64
from alife.jit.draws import key_now, named, uniform
from alife.laws.meals import add_converted, is_nearly_full
from alife.laws.state import adults
from alife.laws.substances import NOTHING, Substances
from alife.laws.tiles import tile_of
from alife.organisms.birth_and_death import take_cursor
from alife.organisms.body.cells import cells_of
from alife.organisms.body.pieces import NONE, only
from alife.organisms.records import prefetch_ahead
from alife.terms import BY_BITING, BY_GRAZING, BY_LIGHT, NOBODY, Array, Record

INFLOW, LEAKING, SPILLING = named("inflow"), named("leaking"), named("spilling")
MAX_CONVERSIONS = 64  # more than any world has
TRACE = 1e-9  # less counts as none, since processors are very slow with far smaller numbers
# A conversion is at work while its running mean, which forgets a tenth in a step, is over a floor.
FORGETTING, AT_WORK = 0.1, 0.02


@inlined
def _part_of(amount: float, share: float) -> float:
    """Return a share of an amount of some substance, or all of it if only a trace is left."""
    return amount * max(share, (amount < TRACE) & (share > 0))


@inlined
def _lay_down(ground: Array, sources: Array, at: int, amount: float, by: int, luck: float) -> None:
    """Add an amount of the substance `at` to a tile, from an organism of the species `by`, or 0.

    That species becomes the tile's source with a chance equal to its share of what now lies there.
    `luck` is the draw that decides.
    """
    ground[at] = total = ground[at] + amount
    sources[at] += (by - sources[at]) * (luck * total < amount)  # a branch could not be predicted


@kernel
def weather(stock: Substances) -> None:
    """Let the substances on each tile of the ground decay, and then add those that flow in."""
    ground, area, key = stock.ground, stock.world.tiles.area, key_now(stock.world.clock, INFLOW)
    for which in range(stock.rates.size):
        decay, inflow = stock.rates[which].decay, stock.rates[which].inflow
        decayed = arrived = 0.0
        for tile in range(area.size):
            lost = _part_of(ground[tile, which], decay)
            ground[tile, which] -= lost
            decayed += lost
        for tile in range(area.size if inflow else 0):
            amount, luck = inflow * area[tile], uniform(key, tile)
            _lay_down(ground[tile], stock.sources[tile], which, amount, 0, luck)
            arrived += amount
        stock.books[which].decayed += decayed
        stock.books[which].flowed_in += arrived


@inlined
def _take_in(stock: Substances, organism: Record) -> None:
    """Give a body a unit of a chain's first substance for each unit of energy that it has eaten.

    That is its energy from light, grazing and biting since it last converted anything.
    """
    slot, diet = u32(organism.slot), organism.diet
    intake = diet[BY_LIGHT] + diet[BY_GRAZING] + diet[BY_BITING]
    amount = intake - stock.metabolisms[slot].intake
    stock.metabolisms[slot].intake = intake
    stock.held[slot, 0] += amount
    stock.books[0].flowed_in += amount


@inlined
def _count_converters(stock: Substances, organism: Record, n_cells: Array) -> np.uint64:
    """Count in `n_cells` a body's cells that make each conversion, and return a bit for each.

    The place after the last conversion counts the cells that make none.
    """
    types, conversion_of, present = stock.world.field.cell_types, stock.conversion_of, NONE
    for index in range(n_cells.size):
        n_cells[index] = 0
    for cell in cells_of(organism):
        conversion = conversion_of[types[u32(cell)]]
        n_cells[conversion] += 1
        present |= only(conversion)
    return present & only(stock.conversions.size) - u64(1)


@inlined
def _convert_once(
    stock: Substances, conversion: Record, n_cells: int, held: Array, ground: Array
) -> tuple[float, float]:
    """Let some cells of a body make one conversion, from its own store and then from its tile's.

    Return the amount that came from each.
    """
    takes, room, books = u64(conversion.takes), conversion.rate * n_cells, stock.books
    own = min(held[takes], room)
    taken = min(ground[takes] * stock.rates[takes].uptake, room - own)
    held[takes] -= own
    ground[takes] -= taken
    books[takes].taken_up += taken
    books[takes].used += own + taken
    if conversion.gives != NOTHING:
        held[u64(conversion.gives)] += own + taken
        books[u64(conversion.gives)].made += own + taken
    return own, taken


@inlined
def _note_work(lately: Array, index: int, amount: float) -> np.uint64:
    """Update the running mean of what one conversion converts, and return its bit if at work."""
    mean = lately[index] + FORGETTING * (amount - lately[index])
    lately[index] = mean * (mean > TRACE)
    return np.uint64(mean > AT_WORK) << np.uint64(index)


@inlined
def _convert_all(stock: Substances, organism: Record, tile: int) -> None:
    """Make each conversion that a body has cells for, and give it the energy.

    For the food web, *waste* is what it takes up of substances that organisms leaked, and what it
    makes of that further down its chain in this step. All is put down to the largest take's source.
    """
    slot, n_cells = u32(organism.slot), scratch(MAX_CONVERSIONS, np.uint8)
    held, lately, ground = stock.held[slot], stock.lately[slot], stock.ground[tile]
    left, at_work = _count_converters(stock, organism, n_cells), NONE
    for index in range(lately.size):
        lately[index] *= n_cells[index] > 0
    energy = from_waste = waste = largest = 0.0
    made, source = NOTHING, 0
    while left:
        index, left = u64(lowest_bit(left)), left & left - u64(1)
        conversion = stock.conversions[index]
        own, taken = _convert_once(stock, conversion, i64(n_cells[index]), held, ground)
        energy += conversion.energy * (own + taken)
        at_work |= _note_work(lately, index, own + taken)

        leaker = i64(stock.sources[tile, u64(conversion.takes)])
        leavings = taken * (leaker != 0)
        waste, made = min(waste, own) * (conversion.takes == made) + leavings, conversion.gives
        from_waste += conversion.energy * waste
        source, largest = source + (leaker - source) * (leavings > largest), max(leavings, largest)
    stock.metabolisms[slot].at_work = at_work
    _reward(stock, organism, energy, from_waste, source)


@inlined
def _reward(stock: Substances, organism: Record, energy: float, waste: float, source: int) -> None:
    """Give a body its energy from conversions, of which `waste` was from the species `source`."""
    organism.energy += energy
    stock.metabolisms[u32(organism.slot)].earned += energy
    stock.world.ledger.strip_books[0, u32(organism.account)].converted += energy
    add_converted(stock.world.meals, organism.species, 0, energy - waste)
    add_converted(stock.world.meals, organism.species, source, waste)


@inlined
def _leak(stock: Substances, organism: Record, tile: int, is_dead: bool, luck: float) -> None:
    """Move a share of each substance that a body holds to its tile, or all if the body is dead."""
    held, ground, sources = stock.held[u32(organism.slot)], stock.ground[tile], stock.sources[tile]
    rates, books, species = stock.rates, stock.books, i64(organism.species)
    for which in range(held.size):
        amount = held[which] if is_dead else _part_of(held[which], rates[which].leak)
        held[which] -= amount
        books[which].leaked += amount
        _lay_down(ground, sources, which, amount, species, luck)


@kernel
def convert(stock: Substances) -> bool:
    """Let each body convert what it can, for energy, and leak some of what it is left with.

    Return true to ask for room in the record of the food web.
    """
    world = stock.world
    slots, table, key = adults(world), world.population.table, key_now(world.clock, LEAKING)
    for index in range(take_cursor(world.population), slots.size):
        if is_nearly_full(world.meals):
            world.population.cursor = index
            return True
        prefetch_ahead(table, slots, index)
        organism = table[u32(slots[index])]
        tile = tile_of(world.tiles, world.field, organism)
        if stock.has_chain:
            _take_in(stock, organism)
        _convert_all(stock, organism, tile)
        _leak(stock, organism, tile, False, uniform(key, organism.id))
    return False


@inlined
def _inherit(stock: Substances, child: Record) -> None:
    """Give a newborn its portion of each parent's substances, and its first parent's activity."""
    slot, first = child.slot, child.parent_slots[0]
    for which in range(stock.rates.size):
        stock.held[slot, which] = 0.0
        for parent in child.parent_slots:
            if parent != NOBODY:
                amount = stock.held[parent, which] * child.portion
                stock.held[parent, which] -= amount
                stock.held[slot, which] += amount
    for index in range(stock.conversions.size):
        stock.lately[slot, index] = 0.0 if first == NOBODY else stock.lately[first, index]
    own = stock.metabolisms[slot]
    own.at_work = u64(0) if first == NOBODY else stock.metabolisms[first].at_work
    own.intake = own.earned = 0.0


@kernel
def pass_on(stock: Substances) -> bool:
    """Share out substances among the newborn, and spill on the ground those of the dead.

    Return true to ask for room for the newborn.
    """
    world, population = stock.world, stock.world.population
    if stock.metabolisms.size < population.table.size:
        return True
    for slot in population.order[population.n - population.n_born : population.n]:
        _inherit(stock, population.table[slot])
    key = key_now(world.clock, SPILLING)
    for slot in population.dying[: population.n_dying]:
        dead = population.table[slot]
        _leak(stock, dead, tile_of(world.tiles, world.field, dead), True, uniform(key, dead.id))
    return False
