"""End the phase `inherit` by running the genome of each body that has changed.

`alife.organisms.genome.development` has the rules by which a genome gives each cell a role.
"""

import numpy as np

from alife.jit.compiled import inlined, kernel, lowest_bit, scratch, u32, u64
from alife.laws.state import WorldState, share_of
from alife.organisms.body.cells import BLANK, cells_of, place
from alife.organisms.genome.breeding import rules_of
from alife.organisms.genome.development import (
    assign_limited_roles,
    assign_roles,
    count_types,
    has_limits,
)
from alife.organisms.heredity import express
from alife.organisms.records import prefetch_ahead
from alife.terms import MAX_CELL_TYPES, UNDEVELOPED, Record


@inlined
def _derive_speed_and_tooth(world: WorldState, organism: Record) -> None:
    """Set an organism's speed, and the type of cell that it bites with, from its cells' roles.

    That type, its `tooth`, is that of its first cell that bites in full, or failing that of its
    first that bites weakly, or else of its first cell.
    """
    types, top_speed = world.field.cell_types, world.heredity.levels[organism.level - 1].speed
    thrust, strong, weak = 0.0, u64(0), u64(0)
    for index in range(organism.n_cells):
        work = world.laws.work[types[u64(organism.cells[index])]]
        thrust += work.thrust
        strong |= u64(work.bites) << u64(index)
        weak |= u64(work.bites_weakly) << u64(index)
    organism.tooth = types[organism.cells[lowest_bit(strong or weak or u64(1))]]
    organism.speed = int(top_speed * min(thrust / organism.n_cells, 1.0) + 0.5)
    organism.n_developed = organism.n_cells


@inlined
def _develop(world: WorldState, organism: Record) -> None:
    """Run an organism's genome to give its cells their roles, then set its speed and biting cell.

    The genome is applied until no role changes, but at most `tissues.rounds` times.
    """
    if organism.n_developed == BLANK and world.laws.has_tissues:
        for cell in cells_of(organism):
            world.field.cell_types[cell] = UNDEVELOPED
    field, genomes = world.field, world.heredity.genomes
    rules = rules_of(genomes, organism)
    if has_limits(rules):
        n_of_type = scratch(MAX_CELL_TYPES, np.uint8)
        count_types(field, organism, n_of_type)
        for _ in range(world.laws.rounds):
            if not assign_limited_roles(field, genomes, organism, n_of_type):
                break
    else:
        for _ in range(world.laws.rounds if rules.size else 0):
            if not assign_roles(field, genomes, organism):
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
