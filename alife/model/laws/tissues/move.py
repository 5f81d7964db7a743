"""Bodies move in random order, a cell at a time. Each cell grazes or bites as its role allows."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alife.jit import draws
from alife.jit.compiled import helper, i64, inlined, kernel, lowest_bit, scratch
from alife.jit.draws import fold, uniform
from alife.model.laws.shared.moving import (
    aim,
    can_cross_seam,
    find_obstacles,
    pay_for_the_way,
    shift,
    shuffle_movers,
)
from alife.model.laws.tissues.develop import CHANGED
from alife.model.laws.tissues.meals import Notes, note_meal
from alife.model.laws.tissues.state import Anatomy, Biting, bite_chance
from alife.model.laws.tissues.strips import by_strips
from alife.organisms.body.cells import cells_of, lose_cell, occupant_of
from alife.organisms.body.pieces import find
from alife.organisms.ledger import Ledger
from alife.organisms.prefetching import TURNS_AHEAD, expect_ground, expect_organism
from alife.organisms.state import WILD, Field, Menu
from alife.organisms.terrain import effort_at
from alife.terms import BY_BITING, BY_GRAZING, EATEN, MAX_BODY, Array, Record

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Step


class Hunt(NamedTuple):
    """What a bite goes by, and where it is written down."""

    biting: Biting
    bite_share: float
    books: Array
    notes: Notes


@inlined
def _take_cell(
    field: Field, hunter: Record, victim: Record, cell: int, worth: float, hunt: Hunt
) -> None:
    share = victim.energy / victim.n_cells
    gain = worth + hunt.bite_share * share
    victim.energy -= share
    hunter.energy += gain
    hunt.books[victim.account].bitten += share
    hunt.books[hunter.account].bites += gain
    note_meal(hunt.notes, hunter, BY_BITING + victim.species, gain)
    lose_cell(field, victim, lowest_bit(find(cells_of(victim), cell)), EATEN)
    victim.n_developed = CHANGED


@helper
def _bite(
    field: Field,
    anatomy: Anatomy,
    organisms: Array,
    hunter: Record,
    targets: Array,
    hunt: Hunt,
    key: int,
) -> bool:
    """Each of its cells tries the one before it. Returns whether any has taken one."""
    has_bitten = False
    for index, cell in enumerate(targets):
        slot = occupant_of(field, cell)
        if slot < 0 or slot == hunter.slot:
            continue
        tooth, flesh = (
            anatomy.work[anatomy.roles[hunter.cells[index]]],
            anatomy.work[anatomy.roles[cell]],
        )
        if uniform(key, index) < bite_chance(hunter, tooth, organisms[slot], flesh, hunt.biting):
            _take_cell(field, hunter, organisms[slot], i64(cell), tooth.bite, hunt)
            has_bitten = True
    return has_bitten


@inlined
def _advance(
    field: Field, anatomy: Anatomy, organism: Record, targets: Array, menu: Menu
) -> tuple[float, float]:
    """Take the roles along. Returns the food and the poison that it has grazed."""
    roles, food, poison = scratch(MAX_BODY, np.uint8), 0.0, 0.0
    for index, cell in enumerate(targets):
        roles[index] = anatomy.roles[organism.cells[index]]
        if field.occupant[cell] <= WILD:
            worth = menu.blue if menu.is_blue.size and menu.is_blue[cell] else menu.red
            worth *= anatomy.work[roles[index]].grazing
            food, poison = food + max(worth, 0.0), poison + max(-worth, 0.0)
    for index, cell in enumerate(targets):
        anatomy.roles[cell] = roles[index]
    shift(field, organism, targets)
    organism.travelled += 1
    return food, poison


@inlined
def _travel(
    field: Field,
    anatomy: Anatomy,
    organisms: Array,
    organism: Record,
    menu: Menu,
    hunt: Hunt,
    key: int,
) -> tuple[float, float, float]:
    """Returns its food, poison and effort. A bite takes the place of a cell's travel."""
    targets = scratch(MAX_BODY, np.int32)[: organism.n_cells]
    crossings, obstacles = scratch(MAX_BODY, np.bool_), scratch(MAX_BODY, np.int32)
    food = poison = effort = 0.0
    for pace in range(organism.distance):
        aim(field, organism, targets, crossings)
        if find_obstacles(field, organism.slot, targets, obstacles):
            if not _bite(field, anatomy, organisms, organism, targets, hunt, fold(key, pace)):
                break
        elif can_cross_seam(field.grid, organism, targets, crossings):
            more_food, more_poison = _advance(field, anatomy, organism, targets, menu)
            food, poison = food + more_food, poison + more_poison
            effort += effort_at(field, organism.cells[0])
        else:
            break
    return food, poison, effort


@kernel
def move(
    field: Field,
    anatomy: Anatomy,
    organisms: Array,
    menu: Menu,
    cost: float,
    hunt: Hunt,
    key: int,
    order: Array,
) -> None:
    """Carry out each organism's `direction` and `distance`, in this order."""
    for turn in range(order.size):
        expect_organism(organisms, order, turn)
        coming = organisms[order[min(turn + TURNS_AHEAD, order.size - 1)]]
        expect_ground(field.grid, field.occupant, coming)
        organism = organisms[order[turn]]
        if organism.n_cells > 0:
            own_key = fold(fold(key, organism.id), 0)
            food, poison, effort = _travel(field, anatomy, organisms, organism, menu, hunt, own_key)
            pay_for_the_way(organism, food, poison, effort, cost, hunt.books[organism.account])
            note_meal(hunt.notes, organism, BY_GRAZING, food)


@kernel
def shuffle(organisms: Array, key: int, order: Array) -> int:
    return shuffle_movers(organisms, key, order)


def run(world: "Simulation", step: "Step") -> None:
    organisms, tissues, constants = world.population.organisms, world.tissues, world.constants
    key, order = step.key(draws.MOVE_ORDER), np.empty(len(organisms), np.int32)
    given = (world.field, tissues.anatomy, organisms, world.menu(), constants.move)
    most_bites = int(organisms["n_cells"].sum())  # since each takes a cell

    def move_some(slots: Array, ledger: Ledger) -> Array:
        notes = Notes.with_room(most_bites + len(slots))
        move(*given, Hunt(tissues.biting, constants.bite_share, ledger.books, notes), key, slots)
        return notes.taken().copy()

    tissues.begin_meals()
    tissues.add_meals(by_strips(world, step, order[: shuffle(organisms, key, order)], move_some))
