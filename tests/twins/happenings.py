"""What a mechanism is told of cells' roles, births and deaths, and how a store is passed on."""


def count_cells(world, creature, name, kind=None):
    roles = (world.role[cell] for cell in creature.cells)
    return sum(role == name and kind in (None, own + 1) for role, own in roles)


def note_turnover(world):
    """List the newborn and the dying, each with how it came or went, and with its oldest cell."""
    for each in world.newborn:
        world.births.append((each, each.origin, each.cells[0]))
    for each in world.dying:
        world.deaths.append((each, each.cause, each.cells[0] if each.cells else each.last_cell))


def share_store(stores, child, start):
    """Give a newborn its part of a store, of which `stores` has each organism's by id."""
    stores[child.id] = 0 if child.parents else start
    for parent in child.parents:
        amount = stores[parent.id] * child.portion
        stores[parent.id] -= amount
        stores[child.id] += amount
