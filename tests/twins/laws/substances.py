"""Tiles, shade and substances. A tile is (row, column), and an amount is kept under its name."""

from collections import Counter

from twins import chance
from twins.laws.state import total

TRACE = 1e-9


def tile_of(world, cell):
    """Return the tile that holds a cell's middle, with the field cut into tiles of about 8 x 8."""
    counts = (max(int(side / 8 + 0.5), 1) for side in world.shape)
    return tuple(
        int((at + 0.5) * n / side + 1e-9)
        for at, side, n in zip(cell, world.shape, counts, strict=True)
    )


def areas(world):
    """Return each tile's cells that are not rock, from north to south and from west to east."""
    found = Counter()
    for cell in sorted(world.grounds):
        found[tile_of(world, cell)] += cell not in world.rocks
    return found


def stands_on(world, creature):
    return tile_of(world, creature.cells[0] if creature.cells else creature.last_cell)


def lay_out(world):
    for tile, area in areas(world).items():
        for name, keys in world.substances.items():
            world.ground[tile, name] = keys["start"] * area
            world.flows[name, "flowed_in"] += keys["start"] * area


def cast_shade(world):
    wanted = Counter()
    for creature in world.living:
        light = total(world.work(cell, "light") for cell in creature.cells)
        wanted[stands_on(world, creature)] += light * creature.level**-world.prices.light_falloff
    shared = {tile: world.tissues.shade * max(n, 1) / 64 for tile, n in areas(world).items()}
    return {tile: wanted[tile] / shared[tile] for tile in shared}


def part_of(amount, share):
    return amount if amount < TRACE and share else amount * share


def lay_down(world, tile, name, amount, species, luck):
    world.ground[tile, name] += amount
    if luck * world.ground[tile, name] < amount:
        world.sources[tile, name] = species


def weather(world):
    for number, (tile, area) in enumerate(areas(world).items()):
        for name, keys in world.substances.items():
            lost, luck = part_of(world.ground[tile, name], keys["decay"]), world.key("inflow")
            world.ground[tile, name] -= lost
            lay_down(world, tile, name, keys["inflow"] * area, 0, chance.uniform(luck, number))
            world.flows[name, "decayed"] += lost
            world.flows[name, "flowed_in"] += keys["inflow"] * area


def convert(world):
    for creature in world.living:
        if world.tissues.chain:
            eaten = total(creature.eaten[diet] for diet in ("light", "grazing", "biting"))
            creature.held["chain 1"] += eaten - creature.digested
            world.flows["chain 1", "flowed_in"] += eaten - creature.digested
            creature.digested = eaten
        made = [each for each in world.conversions if n_cells_for(world, creature, each)]
        amounts = [convert_once(world, creature, each) for each in made]
        note_work(creature, made, amounts)
        reward(world, creature, made, amounts)
        leak(world, creature, "leaking")


def n_cells_for(world, creature, conversion):
    cells = [world.role[cell] for cell in creature.cells]
    return sum(
        world.acts_as(cell) == conversion.role and conversion.kind in (None, cell[1])
        for cell in cells
    )


def convert_once(world, creature, conversion):
    tile, name = stands_on(world, creature), conversion.takes
    room = conversion.rate * n_cells_for(world, creature, conversion)
    own = min(creature.held[name], room)
    taken = min(world.ground[tile, name] * world.substances[name]["uptake"], room - own)
    creature.held[name] -= own
    world.ground[tile, name] -= taken
    world.flows[name, "taken_up"] += taken
    world.flows[name, "used"] += own + taken
    if conversion.gives:
        creature.held[conversion.gives] += own + taken
        world.flows[conversion.gives, "made"] += own + taken
    world.events["converted its own"] += own > 0
    world.events["took from the ground"] += taken > 0
    world.events["at its full rate"] += own == room
    return own, taken


def note_work(creature, made, amounts):
    before, creature.lately = creature.lately, Counter()
    for conversion, (own, taken) in zip(made, amounts, strict=True):
        mean = before[conversion] + 0.1 * (own + taken - before[conversion])
        creature.lately[conversion] = mean if mean > TRACE else 0


def reward(world, creature, made, amounts):
    energy = from_waste = waste = 0.0
    takes, last = [(0, 0)], None
    for conversion, (own, taken) in zip(made, amounts, strict=True):
        source = world.sources[stands_on(world, creature), conversion.takes]
        takes += [(taken, source)] if source else []
        waste = (min(waste, own) if conversion.takes == last else 0) + (taken if source else 0)
        energy, last = energy + conversion.energy * (own + taken), conversion.gives
        from_waste += conversion.energy * waste
    creature.energy += energy
    world.book(creature, "converted", energy)
    world.web[creature.species, ("waste", 0)] += energy - from_waste
    world.web[creature.species, ("waste", max(takes, key=lambda take: take[0])[1])] += from_waste
    world.events["lived on waste"] += from_waste > 0


def leak(world, creature, purpose):
    luck = chance.uniform(world.key(purpose, world.key_step), creature.id)
    for name, keys in world.substances.items():
        held = creature.held[name]
        amount = held if creature.cause else part_of(held, keys["leak"])
        creature.held[name] -= amount
        world.flows[name, "leaked"] += amount
        lay_down(world, stands_on(world, creature), name, amount, creature.species, luck)


def pass_on(world):
    for child in world.newborn:
        for parent in child.parents:
            for name in world.substances:
                amount = parent.held[name] * child.portion
                parent.held[name] -= amount
                child.held[name] += amount
        child.lately = Counter(child.parents[0].lately if child.parents else {})
    for creature in sorted(world.dying, key=lambda each: each.id):
        leak(world, creature, "spilling")
