"""What a body makes of its rays: room, food, prey, predators and its nearest fellow."""

from typing import TYPE_CHECKING

import numpy as np

from alife.jit.compiled import count_bits, f32, i64, inlined, kernel, lowest_bit, scratch, u64
from alife.model.laws.shared import looking
from alife.model.laws.shared.looking import add_flanks, add_latitude, add_marks, side_of
from alife.model.laws.tissues.feel import MEETING, cast, feel, list_rays, note
from alife.model.laws.tissues.state import Anatomy, Biting, bite_chance, is_in_range, is_spared
from alife.organisms.body.cells import orient
from alife.organisms.body.rays import scenery_of
from alife.organisms.prefetching import expect_organism
from alife.organisms.state import ROCK, Field
from alife.terms import (
    BLOCKED,
    CROWD,
    FOOD,
    FOOD_BEYOND,
    MAX_BODY,
    N_DIRECTIONS,
    NOBODY,
    PREDATOR,
    PREY,
    PREY_BEYOND,
    ROOM,
    Array,
    Record,
)

if TYPE_CHECKING:
    from alife.model.simulation import Simulation
    from alife.model.step import Marks

MAX_MEETINGS = N_DIRECTIONS * MAX_BODY + 1
NO_FELLOW = 2**62  # above any fellow, which is its distance and then its slot in one number


@inlined
def _read_ground(
    field: Field, scenery: Array, organism: Record, meetings: Array, around: Array
) -> int:
    """Returns the number of meetings."""
    n = 0
    for direction in range(N_DIRECTIONS):
        is_inland = organism.clearance > 0
        leading, n_wild, n_stopped, n = feel(field, organism, direction, is_inland, meetings, n)
        room, further = i64(organism.speed) * (n_stopped == 0), u64(0)
        if leading:  # which a ring right round the world lacks
            origin = lowest_bit(leading)
            (length, met, food), end = cast(field, scenery, organism, origin, direction)
            is_stopped = (length > 1) & (met >= ROCK) & (met != organism.slot)
            note(meetings[u64(n)], end, origin, direction, length)
            n, n_stopped = n + (is_stopped & (met >= 0)), n_stopped + is_stopped
            room, further = min(room, length - 1 + room * (not is_stopped)), food & ~u64(1)
        seen, in_reach = around[direction], count_bits(further & u64((1 << room) - 1))
        in_reach += n_wild * (room > 0)
        seen[FOOD], seen[FOOD_BEYOND] = in_reach, n_wild + count_bits(further) - in_reach
        seen[ROOM], seen[BLOCKED] = room, room == 0
        seen[CROWD] = f32(n_stopped) / f32(max(count_bits(leading), 1))
        seen[PREY] = seen[PREY_BEYOND] = seen[PREDATOR] = 0
    return n


@inlined
def _is_predator(anatomy: Anatomy, other: Record, organism: Record, biting: Biting) -> bool:
    can_bite = is_in_range(anatomy.work[other.tooth].role, other.level - organism.level, biting)
    return (other.speed > 0) & can_bite & (not is_spared(other, organism, biting))


@inlined
def _read_bodies(
    field: Field,
    anatomy: Anatomy,
    organisms: Array,
    organism: Record,
    meetings: Array,
    biting: Biting,
    around: Array,
) -> None:
    """A bite is by the cell that feels the prey or, further off, by the body's tooth."""
    fellow = NO_FELLOW
    for meeting in meetings:
        slot, length = i64(field.occupant[u64(meeting.cell)]), i64(meeting.length)
        other, seen = organisms[u64(slot)], around[meeting.direction]
        feeler = anatomy.roles[u64(organism.cells[meeting.origin])]
        tooth = anatomy.work[feeler if length == 1 else organism.tooth]
        flesh = anatomy.work[anatomy.roles[u64(meeting.cell)]]
        is_beyond = length > min(i64(seen[ROOM]) + 1, organism.speed)
        chance = f32(bite_chance(organism, tooth, other, flesh, biting))
        seen[u64(PREY + (PREY_BEYOND - PREY) * is_beyond)] += chance
        threat = f32(_is_predator(anatomy, other, organism, biting)) / f32(length)
        seen[PREDATOR] = max(seen[PREDATOR], threat)
        is_stranger = (other.learner != organism.learner) | (other.speed == 0)
        fellow = min(fellow, length << 32 | slot | NO_FELLOW * is_stranger)
    organism.nearest = NOBODY if fellow == NO_FELLOW else fellow & 2**32 - 1


@kernel
def sense(
    field: Field,
    anatomy: Anatomy,
    scenery: Array,
    biting: Biting,
    marks: "Marks | None",
    organisms: Array,
    slots: Array,
    places: Array,
    sides: Array,
    observations: Array,
) -> None:
    """As for the classic laws, it writes only these organisms' `mirrored` and `nearest`."""
    meetings = scratch(MAX_MEETINGS, MEETING)
    for turn in range(slots.size):
        expect_organism(organisms, slots, turn)
        organism, around = organisms[slots[turn]], observations[places[turn]]
        orient(field.grid, organism)
        n = _read_ground(field, scenery, organism, meetings, around)
        _read_bodies(field, anatomy, organisms, organism, meetings[:n], biting, around)
        add_flanks(around)
        add_latitude(field, organism, around)
        if marks is not None or turn == slots.size - 1:
            for direction in range(N_DIRECTIONS):
                list_rays(field, scenery, organism, direction, side_of(sides, direction))
        if marks is not None:
            add_marks(field, marks, organism, sides, around)


def look(world: "Simulation", slots: Array, marks: "Marks | None", seen: Array) -> Array:
    field, organisms, tissues = world.field, world.population.organisms, world.tissues
    given = (field, tissues.anatomy, scenery_of(field), tissues.biting, marks, organisms)

    def look_from(places: Array, sides: Array) -> None:
        sense(*given, slots[places], places, sides, seen)

    return looking.in_threads(look_from, organisms["row"][slots].astype(np.uint16))
