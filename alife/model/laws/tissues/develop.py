"""A body that has changed runs its genome, which gives each of its cells a role."""

from alife.automaton.geometry import cross_to, offset
from alife.jit.compiled import LANES, equal_lanes, helper, i64, inlined, kernel, lowest_bit, u64
from alife.model.laws.tissues.state import ROLE_BITS, Anatomy, rules_of
from alife.organisms.body.cells import cells_of, occupant_of
from alife.organisms.state import Field
from alife.rules.genome import ACTION, ANY_ROLE, COUNTS, WITH, WITHOUT
from alife.terms import MOUTH, N_DIRECTIONS, PLAIN, Array, Record

CHANGED, BLANK = 0, -1  # in place of `n_developed`. A blank body's cells have no roles yet.
NO_RULE_FITS = -1


@inlined
def surroundings(field: Field, roles: Array, cell: int, slot: int, is_inland: bool) -> int:
    """As a rule has them: a bit for its count of own neighbours, and one about each role."""
    n_own = beside = 0
    if is_inland:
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
    """The index of the first rule for a cell of this role, or JOIN, in these surroundings."""
    case, start = 1 << role | around, 0
    fits = equal_lanes(rules, start, case, case)
    while start + LANES < rules.size and not fits:
        start += LANES
        fits = equal_lanes(rules, start, case, case)
    return start + lowest_bit(fits) if fits else NO_RULE_FITS


@helper
def _deal_roles(field: Field, roles: Array, organism: Record, rules: Array) -> bool:
    """One round, from its oldest cell on. Returns whether any has changed."""
    changes, slot, is_inland = 0, organism.slot, organism.clearance > 0
    for cell in cells_of(organism):
        old = i64(roles[u64(cell)])
        around = surroundings(field, roles, i64(cell), slot, is_inland)
        index = first_fit(rules, old & ROLE_BITS, around)
        # With no branch, which could not be predicted.
        change = (old ^ rules[index] >> ACTION) * (index != NO_RULE_FITS)
        roles[u64(cell)], changes = old ^ change, changes | change
    return changes != 0


@inlined
def _take_stock(anatomy: Anatomy, organism: Record, top_speed: int) -> None:
    """Work out what its roles give it."""
    thrust, mouths, plains = 0.0, u64(0), u64(0)
    for index in range(organism.n_cells):
        work = anatomy.work[anatomy.roles[u64(organism.cells[index])]]
        thrust += work.thrust
        mouths |= u64(work.role == MOUTH) << u64(index)
        plains |= u64(work.role == PLAIN) << u64(index)
    organism.tooth = anatomy.roles[organism.cells[lowest_bit(mouths or plains or u64(1))]]
    organism.thrust = min(thrust / organism.n_cells, 1.0)
    organism.speed = int(top_speed * organism.thrust + 0.5)
    organism.n_developed = organism.n_cells


@kernel
def develop(field: Field, anatomy: Anatomy, organisms: Array, levels: Array, n_rounds: int) -> None:
    """Writes the roles of the bodies that have changed. With no rounds, it only takes stock."""
    for organism in organisms:
        if organism.n_cells == 0 or (n_rounds and organism.n_developed == organism.n_cells):
            continue
        if organism.n_developed == BLANK:
            for cell in cells_of(organism):
                anatomy.roles[cell] = PLAIN
        rules = rules_of(anatomy, organism)
        for _ in range(n_rounds if rules.size else 0):
            if not _deal_roles(field, anatomy.roles, organism, rules):
                break
        _take_stock(anatomy, organism, levels[organism.level - 1].speed)
