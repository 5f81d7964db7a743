"""Run a genome on a body, giving each cell its role by the first rule that matches it."""

from alife.automaton.geometry import cross_to, offset
from alife.jit.compiled import LANES, equal_lanes, helper, i64, inlined, lowest_bit, u64
from alife.organisms.body.cells import cells_of, is_inland, occupant_of
from alife.organisms.field import CellField
from alife.organisms.genome.breeding import Genomes, rules_of
from alife.organisms.genome.packing import BELOW_LIMIT, LIMIT
from alife.terms import N_DIRECTIONS, Array, Record

NO_RULE_FITS = -1


@inlined
def surroundings(field: CellField, genomes: Genomes, cell: int, slot: int, is_simple: bool) -> int:
    """Describe a body cell's neighbours, as the bits that a genome's rule needs in order to match.

    One bit stands for the number of its neighbours in the same body, and one for each role says
    whether such a neighbour has that role. `is_simple` promises that the cell lies on no edge of
    the field.
    """
    types, bits, layout, n_own, beside = field.cell_types, genomes.role_bits, genomes.layout, 0, 0
    if is_simple:
        for heading in range(N_DIRECTIONS):
            other = u64(cell + offset(field.grid, heading))
            is_own = i64(field.occupant[other] == slot)
            n_own, beside = n_own + is_own, beside | bits[types[other]] & -is_own
    else:
        for heading in range(N_DIRECTIONS):
            across = cross_to(field.grid, cell, heading)[0]
            is_own = i64(occupant_of(field, across) == slot)
            n_own, beside = n_own + is_own, beside | bits[types[across]] & -is_own
    apart = beside ^ (1 << layout.n_roles) - 1
    return 1 << layout.counts + n_own | beside << layout.beside | apart << layout.apart


@inlined
def first_fit(rules: Array, case: int) -> int:
    """Return the index of the first rule of a genome that matches a cell, or NO_RULE_FITS.

    `case` has the bits that `surroundings` returns, and the bit of the cell's role or, for a cell
    that the body might adopt, the bit after the last role's.
    """
    start = 0
    fits = equal_lanes(rules, start, case, case)
    while start + LANES < rules.size and not fits:
        start += LANES
        fits = equal_lanes(rules, start, case, case)
    return start + lowest_bit(fits) if fits else NO_RULE_FITS


@inlined
def _type_given_by(genomes: Genomes, rule: int) -> int:
    return i64(genomes.cell_types[u64((rule & BELOW_LIMIT) >> genomes.layout.action)])


@inlined
def has_limits(rules: Array) -> bool:
    """Say whether any of a genome's rules ends in a limit, such as `at most 2`."""
    bits = 0
    for rule in rules:
        bits |= rule
    return bits > BELOW_LIMIT


@helper
def assign_roles(field: CellField, genomes: Genomes, organism: Record) -> bool:
    """Give each cell of a body the role that its genome prescribes, and say whether any changed.

    This is a single pass over the cells, oldest first, for a genome that has no limits.
    """
    types, rules, changes = field.cell_types, rules_of(genomes, organism), 0
    is_simple = is_inland(field.grid, organism)
    for cell in cells_of(organism):
        old = i64(types[u64(cell)])
        around = surroundings(field, genomes, i64(cell), organism.slot, is_simple)
        index = first_fit(rules, genomes.role_bits[u64(old)] | around)
        # With no branch, which could not be predicted.
        change = (old ^ _type_given_by(genomes, rules[index])) * (index != NO_RULE_FITS)
        types[u64(cell)], changes = old ^ change, changes | change
    return changes != 0


@inlined
def _type_within_limits(genomes: Genomes, rules: Array, case: int, old: int, others: Array) -> int:
    """Return the type that a cell gets from the first matching rule whose limit is not reached.

    `others` counts the body's other cells of each type. With no such rule, the type stays `old`.
    """
    start = 0
    while start < rules.size:
        fits = equal_lanes(rules, start, case, case)
        while fits:
            rule = rules[u64(start + lowest_bit(fits))]
            new = _type_given_by(genomes, rule)
            if u64(others[u64(new)]) <= u64((rule >> LIMIT) - 1):  # no limit wraps round to the top
                return new
            fits &= fits - u64(1)
        start += LANES
    return old


@helper
def assign_limited_roles(field: CellField, genomes: Genomes, organism: Record, n: Array) -> bool:
    """Give each cell of a body its role by a genome with limits, and say whether any changed.

    This is a single pass, oldest cell first. `n` counts the body's cells of each type, and is kept
    up to date.
    """
    types, rules, changes = field.cell_types, rules_of(genomes, organism), 0
    is_simple = is_inland(field.grid, organism)
    for cell in cells_of(organism):
        old = i64(types[u64(cell)])
        around = surroundings(field, genomes, i64(cell), organism.slot, is_simple)
        n[u64(old)] -= 1
        new = _type_within_limits(genomes, rules, genomes.role_bits[u64(old)] | around, old, n)
        n[u64(new)] += 1
        types[u64(cell)], changes = new, changes | old ^ new
    return changes != 0


@inlined
def count_types(field: CellField, organism: Record, n: Array) -> None:
    """Count a body's cells of each type, in the array `n`, which has a place for every type."""
    for cell_type in range(n.size):
        n[cell_type] = 0
    for cell in cells_of(organism):
        n[field.cell_types[u64(cell)]] += 1
