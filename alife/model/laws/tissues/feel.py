"""Every leading cell feels the next one, and on each side one ray goes on as far as it can see."""

from alife.automaton.geometry import cross_to, offset
from alife.jit.compiled import helper, i64, inlined, u64
from alife.model.laws.shared.looking import NO_RAY
from alife.organisms.body.cells import heading_of, occupant_of
from alife.organisms.body.rays import Flight, fly, fly_near_edge, onward
from alife.organisms.state import ROCK, WILD, Field, record_type
from alife.terms import Array, Record

# A ray that has ended at another body's cell.
MEETING = record_type(("cell", "i4"), ("origin", "u1"), ("direction", "u1"), ("length", "u2"))


@inlined
def note(meeting: Record, cell: int, origin: int, direction: int, length: int) -> None:
    meeting.cell, meeting.origin = cell, origin
    meeting.direction, meeting.length = direction, length


@inlined
def feel(
    field: Field, organism: Record, direction: int, is_inland: bool, meetings: Array, n: int
) -> tuple[int, int, int, int]:
    """A bit for each leading cell; how many feel food, and an obstacle; and the meetings so far."""
    leading, n_wild, n_stopped = u64(0), 0, 0
    slot, stride = organism.slot, offset(field.grid, direction)
    for index in range(organism.n_cells):
        cell = i64(organism.cells[u64(index)])
        if is_inland:
            cell += stride
            met = i64(field.occupant[u64(cell)])
        else:
            cell = cross_to(field.grid, cell, heading_of(organism, index, direction))[0]
            met = occupant_of(field, cell)
        leading |= u64(met != slot) << u64(index)
        n_wild, n_stopped = n_wild + (met <= WILD), n_stopped + ((met >= ROCK) & (met != slot))
        note(meetings[u64(n)], cell, index, direction, 1)  # and kept only if it is one
        n += (met >= 0) & (met != slot)
    return leading, n_wild, n_stopped, n


@helper
def _cell_over_edge(field: Field, cell: int, heading: int, distance: int) -> int:
    for _ in range(distance):
        cell, heading = onward(field.grid, cell, heading)
    return cell


@inlined
def cast(
    field: Field, scenery: Array, organism: Record, origin: int, direction: int
) -> tuple[Flight, int]:
    """The long ray, and the cell where it ends if that is a body's."""
    cell, vision = i64(organism.cells[u64(origin)]), max(i64(organism.vision), 1)
    if vision <= organism.clearance:
        stride = offset(field.grid, direction)
        flight = fly(field, scenery, cell, stride, vision)
        return flight, cell + flight[0] * stride
    heading = heading_of(organism, origin, direction)
    flight = fly_near_edge(field, scenery, cell, heading, vision)
    return flight, _cell_over_edge(field, cell, heading, flight[0] * (flight[1] >= 0))


@helper
def list_rays(field: Field, scenery: Array, organism: Record, direction: int, rays: Array) -> None:
    """One side's, for those who need each ray and not only what they add up to."""
    n = 0
    for index in range(organism.n_cells):
        heading = heading_of(organism, index, direction)
        met = occupant_of(field, cross_to(field.grid, organism.cells[index], heading)[0])
        ray = rays[n]
        ray.length, ray.origin, ray.met, ray.food = 1, index, met, met <= WILD
        n += met != organism.slot
    rays[n].length, ray = NO_RAY, rays[0]
    if n:
        ray.length, ray.met, ray.food = cast(field, scenery, organism, ray.origin, direction)[0]
