"""Run a genome on a body, giving each cell its role by the first rule that matches it."""

from alife.automaton.geometry import cross_to, offset
from alife.jit.compiled import LANES, equal_lanes, helper, i64, inlined, lowest_bit, u64
from alife.organisms.body.cells import cells_of, is_inland, occupant_of
from alife.organisms.field import CellField
from alife.organisms.genome.notation import ACTION, ANY_ROLE, COUNTS, WITH, WITHOUT
from alife.terms import N_DIRECTIONS, ROLE_BITS, Array, Record

NO_RULE_FITS = -1


@inlined
def surroundings(field: CellField, cell: int, slot: int, is_simple: bool) -> int:
    """Describe a body cell's neighbours, as the bits that a genome's rule needs in order to match.

    One bit stands for the number of its neighbours in the same body, and one for each role says
    whether such a neighbour has that role. `is_simple` promises that the cell lies on no edge of
    the field.
    """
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
    """Return the index of the first rule of a genome that matches a cell, or NO_RULE_FITS.

    `role` is the cell's role, or JOIN for a cell that the body might adopt. `around` describes the
    cell's neighbours, in the bits that `surroundings` returns.
    """
    case, start = 1 << role | around, 0
    fits = equal_lanes(rules, start, case, case)
    while start + LANES < rules.size and not fits:
        start += LANES
        fits = equal_lanes(rules, start, case, case)
    return start + lowest_bit(fits) if fits else NO_RULE_FITS


@helper
def assign_roles(field: CellField, organism: Record, rules: Array) -> bool:
    """Give each cell of a body the role that its genome prescribes, and say whether any changed.

    This is a single pass over the cells, oldest first.
    """
    roles, changes, slot, is_simple = field.roles, 0, organism.slot, is_inland(field.grid, organism)
    for cell in cells_of(organism):
        old = i64(roles[u64(cell)])
        around = surroundings(field, i64(cell), slot, is_simple)
        index = first_fit(rules, old & ROLE_BITS, around)
        # With no branch, which could not be predicted.
        change = (old ^ rules[index] >> ACTION) * (index != NO_RULE_FITS)
        roles[u64(cell)], changes = old ^ change, changes | change
    return changes != 0
