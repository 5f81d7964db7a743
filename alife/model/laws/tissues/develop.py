"""A body that has changed runs its genome, which gives each of its cells a role."""

from alife.automaton.geometry import clearance, cross_to, offset
from alife.jit.compiled import helper, i64, inlined, kernel
from alife.jit.draws import fold
from alife.model.laws.tissues.state import KIND_SHIFT, ROLE_BITS, Anatomy, rules_of
from alife.organisms.body.cells import cells_of, occupant_of
from alife.organisms.state import Field
from alife.rules.genome import ACTION, BESIDE, COUNTS, KIND, NEIGHBOUR, NO_TEST, REFUSE, TEST
from alife.terms import MOUTH, N_DIRECTIONS, PLAIN, Array, Record

CHANGED, BLANK = 0, -1  # in place of `n_developed`. A blank body's cells have no roles yet.
NO_RULE_FITS = -1


@inlined
def surroundings(field: Field, roles: Array, cell: int, slot: int) -> tuple[int, int]:
    """How many of a cell's neighbours are this body's, and a bit for each of their roles."""
    n_own = beside = 0
    is_inland = clearance(field.grid, cell) > 0
    for heading in range(N_DIRECTIONS):
        other = (
            cell + offset(field.grid, heading)
            if is_inland
            else cross_to(field.grid, cell, heading)[0]
        )
        is_own = i64(occupant_of(field, other) == slot)
        n_own += is_own
        beside |= is_own << (i64(roles[other]) & ROLE_BITS)
    return n_own, beside


@inlined
def first_fit(rules: Array, role: int, n_own: int, beside: int, is_growth: bool) -> int:
    """The index of the first rule of that sort whose conditions hold."""
    for index in range(rules.size):
        rule = i64(rules[index])
        test, is_beside = rule >> TEST & 3, beside >> (rule >> NEIGHBOUR & 7) & 1 == 1
        is_passed = (test == NO_TEST) | (is_beside == (test == BESIDE))
        is_for_it = rule >> role & rule >> COUNTS + n_own & 1 == 1
        if is_for_it & is_passed & ((rule >> ACTION & 7 >= REFUSE) == is_growth):
            return index
    return NO_RULE_FITS


@helper
def _deal_roles(field: Field, roles: Array, organism: Record, rules: Array) -> bool:
    """One round, from its oldest cell on. Returns whether any has changed."""
    has_changed = False
    for cell in cells_of(organism):
        n_own, beside = surroundings(field, roles, i64(cell), organism.slot)
        index = first_fit(rules, i64(roles[cell]) & ROLE_BITS, n_own, beside, False)
        if index != NO_RULE_FITS:
            role = rules[index] >> ACTION & 7 | rules[index] >> KIND << KIND_SHIFT
            has_changed |= roles[cell] != role
            roles[cell] = role
    return has_changed


@inlined
def _take_stock(anatomy: Anatomy, organism: Record, top_speed: int) -> None:
    """Work out what its roles and its genome give it."""
    thrust, tooth = 0.0, i64(anatomy.roles[organism.cells[0]])
    for cell in cells_of(organism):
        work, best = anatomy.work[anatomy.roles[cell]], anatomy.work[tooth].role
        thrust += work.thrust
        if best != MOUTH and (work.role == MOUTH or (work.role == PLAIN and best != PLAIN)):
            tooth = i64(anatomy.roles[cell])
    organism.thrust, organism.tooth = min(thrust / organism.n_cells, 1.0), tooth
    organism.speed = int(top_speed * organism.thrust + 0.5)
    organism.n_developed, organism.scent = organism.n_cells, 0
    for rule in rules_of(anatomy, organism):
        organism.scent |= 1 << fold(0, i64(rule)) % 63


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
