"""A body that has changed runs its genome, which gives each of its cells a role."""

from alife.automaton.geometry import cross_to, offset
from alife.jit.compiled import (
    LANES,
    equal_lanes,
    helper,
    i64,
    inlined,
    kernel,
    lowest_bit,
    u32,
    u64,
)
from alife.laws.state import WorldState, share_of
from alife.organisms.body.cells import cells_of, is_inland, occupant_of, place
from alife.organisms.breeding import rules_of
from alife.organisms.heredity import express
from alife.organisms.prefetching import expect
from alife.organisms.state import BLANK, Field
from alife.rules.genome import ACTION, ANY_ROLE, COUNTS, WITH, WITHOUT
from alife.terms import MOUTH, N_DIRECTIONS, PLAIN, ROLE_BITS, Array, Record

NO_RULE_FITS = -1


@inlined
def surroundings(field: Field, cell: int, slot: int, is_simple: bool) -> int:
    """Return, as a rule has them, a bit for a cell's count of own neighbours, and one per role."""
    roles, n_own, beside = field.roles, 0, 0
    if is_simple:
        for heading in range(N_DIRECTIONS):
            other = u64(cell + offset(field.grid, heading))
            is_own = i64(field.occupant[other] == slot)
            n_own, beside = n_own + is_own, beside | is_own << (roles[other] & ROLE_BITS)
    else:
        for heading in range(N_DIRECTIONS):
            across = cross_to(field.grid, cell, heading)[0]
            is_own = i64(occupant_of(field, across) == slot)
            n_own, beside = n_own + is_own, beside | is_own << (roles[across] & ROLE_BITS)
    return 1 << COUNTS + n_own | beside << WITH | (beside ^ ANY_ROLE) << WITHOUT


@inlined
def first_fit(rules: Array, role: int, around: int) -> int:
    """Return the index of the first rule that fits a role, or JOIN, in these surroundings."""
    case, start = 1 << role | around, 0
    fits = equal_lanes(rules, start, case, case)
    while start + LANES < rules.size and not fits:
        start += LANES
        fits = equal_lanes(rules, start, case, case)
    return start + lowest_bit(fits) if fits else NO_RULE_FITS


@helper
def _deal_roles(field: Field, organism: Record, rules: Array) -> bool:
    """Take its cells through its rules once, oldest first. Return whether any has changed."""
    roles, changes, slot, is_simple = field.roles, 0, organism.slot, is_inland(field.grid, organism)
    for cell in cells_of(organism):
        old = i64(roles[u64(cell)])
        around = surroundings(field, i64(cell), slot, is_simple)
        index = first_fit(rules, old & ROLE_BITS, around)
        # With no branch, which could not be predicted.
        change = (old ^ rules[index] >> ACTION) * (index != NO_RULE_FITS)
        roles[u64(cell)], changes = old ^ change, changes | change
    return changes != 0


@inlined
def _take_stock(world: WorldState, organism: Record) -> None:
    """Work out what its roles give it."""
    roles, top_speed = world.field.roles, world.heredity.levels[organism.level - 1].speed
    thrust, mouths, plains = 0.0, u64(0), u64(0)
    for index in range(organism.n_cells):
        work = world.laws.work[roles[u64(organism.cells[index])]]
        thrust += work.thrust
        mouths |= u64(work.role == MOUTH) << u64(index)
        plains |= u64(work.role == PLAIN) << u64(index)
    organism.tooth = roles[organism.cells[lowest_bit(mouths or plains or u64(1))]]
    organism.speed = int(top_speed * min(thrust / organism.n_cells, 1.0) + 0.5)
    organism.n_developed = organism.n_cells


@inlined
def _develop(world: WorldState, organism: Record) -> None:
    if organism.n_developed == BLANK and world.laws.has_tissues:
        for cell in cells_of(organism):
            world.field.roles[cell] = PLAIN
    rules = rules_of(world.heredity.genomes, organism)
    for _ in range(world.laws.rounds if rules.size else 0):
        if not _deal_roles(world.field, organism, rules):
            break
    _take_stock(world, organism)


@kernel
def settle(world: WorldState, part: int) -> None:
    """Note where each body that has moved or changed now stands, and develop the changed ones."""
    table, slots = world.population.table, world.population.order[: world.population.n]
    for index in share_of(world, slots.size, part):
        expect(table, slots, index)
        organism = table[u32(slots[u64(index)])]
        has_changed = organism.n_developed != organism.n_cells
        if has_changed | organism.has_moved:
            place(world.field, organism)
        if has_changed:
            _develop(world, organism)


@kernel
def reassess(world: WorldState) -> None:
    """Work out again all that follows from each organism's levels, cells and roles."""
    for slot in world.population.order[: world.population.n]:
        organism = world.population.table[slot]
        express(world.heredity.levels, organism)
        place(world.field, organism)
        _take_stock(world, organism)
