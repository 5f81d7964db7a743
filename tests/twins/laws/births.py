"""The phases `merge`, `divide`, `replace` and `arise`."""

from twins import chance
from twins.laws.learning import kindred
from twins.laws.living import end_life
from twins.laws.state import PLAIN, Creature


def bear(world, cells, energy, origin, parents=()):
    lineage = parents[0].lineage if parents else world.next_id
    child = Creature(world.next_id, cells, energy, world.now, origin, parents, lineage)
    world.next_id += 1
    world.living.append(child)
    world.newborn.append(child)
    world.give(child, cells)
    world.place(child)
    child.birth_band = child.band
    world.book(child, ("births", origin))
    world.events[f"born {origin}"] += 1
    for parent in parents:
        parent.offspring += 1
    if not parents:
        world.book(child, "born", energy)
        world.role |= dict.fromkeys(cells, PLAIN)
    return child


def adults(world):
    return [each for each in world.living if each not in world.newborn]


def is_willing(world, creature):
    return (
        creature.cause is None
        and world.now - creature.born >= max(world.config.maturity, 1)
        and creature.level < world.config.max_level
        and chance.uniform(world.key("merging"), creature.id) < creature.genes[0]
        and len(world.pieces(creature.cells)) == 1
    )


def is_a_match(world, one, other):
    return (
        other not in (None, one)
        and is_willing(world, other)
        and one.level == other.level
        and other.learner in kindred(world, one.learner)
        and (one.species == other.species or world.config.merging != "species")
        and len(one.cells + other.cells) <= 64
    )


def merge(world):
    for one in (each for each in adults(world) if is_willing(world, each)):
        touching = (world.owner.get(other) for cell in one.cells for other in world.around(cell))
        if two := next((other for other in touching if is_a_match(world, one, other)), None):
            end_life(world, one, "merged")
            end_life(world, two, "merged")
            bear(world, one.cells + two.cells, one.energy + two.energy, "merged", (one, two))


def divide(world):
    for creature in adults(world):
        size, pieces = len(creature.cells), world.pieces(creature.cells)
        is_full = size >= max(world.of_level("full_size", creature), 6)
        if len(pieces) > 1:
            fragment(world, creature, pieces)
        elif is_full and creature.energy >= size * creature.genes[1]:
            split(world, creature)


def fragment(world, creature, pieces):
    pieces.remove(max(pieces, key=len))
    crumbs = [cell for piece in pieces if len(piece) < 3 for cell in piece]
    world.go_wild(crumbs)
    creature.cells = [cell for cell in creature.cells if cell not in crumbs]
    part_with(world, creature, [piece for piece in pieces if len(piece) >= 3], "fragmented")


def split(world, creature):
    cells = creature.cells
    start = cells[chance.below(world.key("dividing"), creature.id, len(cells))]
    far_half = world.reach(world.reach(start, cells)[-1], cells)[len(cells) // 2 :]
    piece = max(world.pieces([cell for cell in cells if cell in far_half]), key=len)
    if len(piece) >= 3:
        part_with(world, creature, [piece], "divided")


def part_with(world, parent, pieces, origin):
    per_cell, parent.has_changed = parent.energy / len(parent.cells), True
    for piece in pieces:
        child = bear(world, piece, per_cell * len(piece), origin, (parent,))
        parent.energy, child.portion = parent.energy - child.energy, len(piece) / len(parent.cells)
        parent.cells = [cell for cell in parent.cells if cell not in piece]


def replace(world):
    lifespan, key = world.config.lifespan, world.key("lifespan", 0)
    for old in adults(world):
        head_start = chance.below(key, old.id, lifespan) if old.origin == "founded" else 0
        if world.now - old.born + head_start >= lifespan:
            end_life(world, old, "aged")
            bear(world, old.cells, old.energy, "replaced", (old,))


def arise(world):
    terms = world.config.arising
    settled = {cell for cell, age in world.wild.items() if age >= terms.after}
    while settled:
        cluster = world.reach(min(settled), settled)
        settled -= set(cluster)
        if terms.min_cells <= len(cluster) <= terms.max_cells:
            bear(world, cluster, terms.energy * len(cluster), "arose")
