"""Move a world's substances: they flow in, are converted by cells, leak, decay and pass on.

Bodies on one tile draw on one stock, so they take their turns on one thread, the oldest first.
"""

import numpy as np

from alife.jit.compiled import i64, inlined, kernel, scratch, u32, u64
from alife.jit.draws import key_now, named, uniform
from alife.laws.meals import add_converted, is_nearly_full
from alife.laws.state import adults
from alife.laws.substances import NOTHING, Substances
from alife.laws.tiles import tile_of
from alife.organisms.birth_and_death import take_cursor
from alife.organisms.body.cells import cells_of
from alife.organisms.records import prefetch_ahead
from alife.terms import BY_BITING, BY_GRAZING, BY_LIGHT, NOBODY, Array, Record

INFLOW, LEAKING, SPILLING = named("inflow"), named("leaking"), named("spilling")
ROOM = 65  # for a number for each substance, or for each conversion and for none
TRACE = 1e-9  # less counts as none, since processors are very slow with far smaller numbers
# A conversion is at work while its running mean, which forgets a tenth in a step, is over a floor.
FORGETTING, AT_WORK = 0.1, 0.02


@inlined
def _part_of(amount: float, share: float) -> float:
    """Return a share of an amount of some substance, or all of it if only a trace is left."""
    return amount if (amount < TRACE) & (share > 0) else amount * share


@inlined
def _lay_down(
    stock: Substances, tile: int, which: int, amount: float, by: int, luck: float
) -> None:
    """Add an amount of a substance to a tile, from an organism of the species `by`, or from none.

    That species becomes the tile's source with a chance equal to its share of what now lies there.
    `luck` is the draw that decides.
    """
    total = stock.ground[tile, which] + amount
    stock.ground[tile, which] = total
    stock.sources[tile, which] = by if luck * total < amount else stock.sources[tile, which]


@kernel
def weather(stock: Substances) -> None:
    """Let the substances on each tile of the ground decay, and then add those that flow in."""
    area, key = stock.world.tiles.area, key_now(stock.world.clock, INFLOW)
    for which in range(stock.rates.size):
        rates, decayed, arrived = stock.rates[which], 0.0, 0.0
        for tile in range(area.size):
            lost = _part_of(stock.ground[tile, which], rates.decay)
            stock.ground[tile, which] -= lost
            decayed += lost
        for tile in range(area.size if rates.inflow else 0):
            _lay_down(stock, tile, which, rates.inflow * area[tile], 0, uniform(key, tile))
            arrived += rates.inflow * area[tile]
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
def _count_converters(stock: Substances, organism: Record, n_cells: Array) -> None:
    """Count a body's cells that make each conversion. The last place is for those that do not."""
    for index in range(n_cells.size):
        n_cells[index] = 0
    for cell in cells_of(organism):
        n_cells[stock.conversion_of[stock.world.field.cell_types[u32(cell)]]] += 1


@inlined
def _convert_once(
    stock: Substances, conversion: Record, n_cells: int, slot: int, tile: int
) -> tuple[float, float]:
    """Let some cells of a body make one conversion, from its own store and then from the ground.

    Return the amount that came from each.
    """
    takes, room = u64(conversion.takes), conversion.rate * n_cells
    own = min(stock.held[slot, takes], room)
    taken = min(stock.ground[tile, takes] * stock.rates[takes].uptake, room - own)
    stock.held[slot, takes] -= own
    stock.ground[tile, takes] -= taken
    stock.books[takes].taken_up += taken
    stock.books[takes].used += own + taken
    if conversion.gives != NOTHING:
        stock.held[slot, u64(conversion.gives)] += own + taken
        stock.books[u64(conversion.gives)].made += own + taken
    return own, taken


@inlined
def _convert_all(stock: Substances, organism: Record, tile: int, n_cells: Array) -> None:
    """Make each conversion that a body has cells for, and give it the energy.

    For the food web, *waste* is what it takes up of substances that organisms leaked, and what it
    makes of that further down its chain in this step. All is put down to the largest take's source.
    """
    slot, at_work, energy, from_waste = u32(organism.slot), u64(0), 0.0, 0.0
    waste, made, source, largest = 0.0, NOTHING, 0, 0.0
    for index in range(stock.conversions.size):
        if not n_cells[index]:
            stock.lately[slot, index] = 0.0
            continue
        conversion = stock.conversions[index]
        own, taken = _convert_once(stock, conversion, i64(n_cells[index]), slot, tile)
        energy += conversion.energy * (own + taken)
        lately = stock.lately[slot, index] + FORGETTING * (own + taken - stock.lately[slot, index])
        stock.lately[slot, index] = lately * (lately > TRACE)
        at_work |= u64(lately > AT_WORK) << u64(index)

        leaker = i64(stock.sources[tile, u64(conversion.takes)])
        leavings = taken * (leaker != 0)
        waste, made = min(waste, own) * (conversion.takes == made) + leavings, conversion.gives
        from_waste += conversion.energy * waste
        source, largest = leaker if leavings > largest else source, max(leavings, largest)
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
    for which in range(stock.rates.size):
        held = stock.held[u32(organism.slot), which]
        amount = held if is_dead else _part_of(held, stock.rates[which].leak)
        stock.held[u32(organism.slot), which] = held - amount
        stock.books[which].leaked += amount
        _lay_down(stock, tile, which, amount, i64(organism.species), luck)


@kernel
def convert(stock: Substances) -> bool:
    """Let each body convert what it can, for energy, and leak some of what it is left with.

    Return true to ask for room in the record of the food web.
    """
    world, n_cells = stock.world, scratch(ROOM, np.uint8)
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
        _count_converters(stock, organism, n_cells)
        _convert_all(stock, organism, tile, n_cells)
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
