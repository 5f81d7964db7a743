"""End the phase `inherit` by running the genome of each body that has changed.

`alife.organisms.genome.development` has the rules by which a genome gives each cell a role.
"""

from alife.jit.compiled import (
    inlined,
    kernel,
    lowest_bit,
    u32,
    u64,
)
from alife.laws.state import WorldState, share_of
from alife.organisms.body.cells import BLANK, cells_of, place
from alife.organisms.genome.breeding import rules_of
from alife.organisms.genome.development import assign_roles
from alife.organisms.heredity import express
from alife.organisms.records import prefetch_ahead
from alife.terms import MOUTH, PLAIN, Record


@inlined
def _derive_speed_and_tooth(world: WorldState, organism: Record) -> None:
    """Set an organism's speed, and the type of cell that it bites with, from its cells' roles.

    That type, its `tooth`, is the role and kind of its first mouth, or failing that of its first
    plain cell, or else of its first cell.
    """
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
    """Run an organism's genome to give its cells their roles, then set its speed and biting cell.

    The genome is applied until no role changes, but at most `tissues.rounds` times.
    """
    if organism.n_developed == BLANK and world.laws.has_tissues:
        for cell in cells_of(organism):
            world.field.roles[cell] = PLAIN
    rules = rules_of(world.heredity.genomes, organism)
    for _ in range(world.laws.rounds if rules.size else 0):
        if not assign_roles(world.field, organism, rules):
            break
    _derive_speed_and_tooth(world, organism)


@kernel
def settle(world: WorldState, part: int) -> None:
    """Record the position of each moved or changed body, and give the changed ones their roles."""
    table, slots = world.population.table, world.population.order[: world.population.n]
    for index in share_of(world, slots.size, part):
        prefetch_ahead(table, slots, index)
        organism = table[u32(slots[u64(index)])]
        has_changed = organism.n_developed != organism.n_cells
        if has_changed | organism.has_moved:
            place(world.field, organism)
        if has_changed:
            _develop(world, organism)


@kernel
def reassess(world: WorldState) -> None:
    """Recompute what follows from each organism's levels, its cells' roles and their places.

    That is its vision, full size, share of light, position, speed and the type of cell that it
    bites with.
    """
    for slot in world.population.order[: world.population.n]:
        organism = world.population.table[slot]
        express(world.heredity.levels, organism)
        place(world.field, organism)
        _derive_speed_and_tooth(world, organism)
