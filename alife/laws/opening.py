"""Start a step by setting what food is worth, and listing the organisms that will choose a move."""

from alife.jit.compiled import inlined, kernel, prefetch, u32, u64
from alife.jit.draws import key_at, named
from alife.laws.meals import clear_meals
from alife.laws.state import BLUE, CUE, RED, ROWS_IN_A_BELT, WorldState, adults
from alife.organisms.records import FAR_AHEAD
from alife.organisms.species import STEPS_BETWEEN_REVIEWS
from alife.terms import NOBODY, Array, Record

CUES = named("cue")


@inlined
def _set_food_values(world: WorldState) -> None:
    laws, step = world.laws, world.clock.step
    is_reversed = laws.reversal > 0 and step // laws.reversal % 2 == 1
    cue = laws.cue > 0 and key_at(world.clock, step // laws.cue, CUES) % 2 == 1
    red = BLUE if is_reversed != cue else RED
    values = world.food_values
    values[RED], values[BLUE], values[CUE] = laws.worths[red], laws.worths[1 - red], cue


@kernel
def set_food_values(world: WorldState) -> None:
    """Set the energy in a red and in a blue wild cell, and the cue to them that learners can sense.

    The values are written in `world.food_values`. They are for the step under way or, between
    steps, for the next one.
    """
    _set_food_values(world)


@kernel
def open_step(world: WorldState) -> None:
    """Begin a step: set what food is worth, and zero the counts of organisms that choose moves.

    Also note whether species are reviewed in this step, and clear the record of the food web after
    a logged step.
    """
    _set_food_values(world)
    world.is_review_due = (world.clock.step + 1) % STEPS_BETWEEN_REVIEWS == 0
    world.n_turns = 0
    for learner in range(world.turns.count.size):
        world.turns.count[learner] = 0
    if world.meals.are_kept and world.clock.step % world.meals.every == 0:
        clear_meals(world.meals, world.population)


@inlined
def _note_looks(organism: Record, looks: Record) -> None:
    """Copy what others can see of an organism, such as its level and speed, into `looks`."""
    looks.scent, looks.lineage, looks.learner = organism.scent, organism.lineage, organism.learner
    looks.level, looks.speed, looks.row = organism.level, organism.speed, organism.row
    looks.tooth, looks.spares_kin = organism.tooth, organism.spares_kin


@inlined
def _takes_turn(world: WorldState, looks: Record) -> bool:
    return looks.speed >= world.least_speed[u32(looks.learner)]


@inlined
def _strip_of(world: WorldState, looks: Record) -> int:
    if world.n_strips == 1:
        return u32(0)
    return u32(looks.row * world.n_strips) // u32(world.field.grid.height)


@inlined
def _clear(counts: Array) -> None:
    for index in range(counts.size):
        counts[index] = 0


@inlined
def _add_up(counts: Array, ends: Array) -> None:
    total = 0
    for index in range(counts.size):
        ends[index] = total = total + counts[index]


@inlined
def _count_organisms(world: WorldState) -> None:
    """Count the organisms in each group that a step will list them by.

    All are counted by strip of the field. Those that will choose a move are also counted by
    learner, and by belt of a few adjacent rows. This also refreshes `world.looks`, which holds what
    others can see of each.
    """
    table, slots, counts = world.population.table, adults(world), world.turns.count
    _clear(counts)
    _clear(world.strip_ends)
    _clear(world.belt_ends)
    for index in range(slots.size):
        prefetch(table, slots[u64(min(index + FAR_AHEAD, slots.size - 1))], 0)
        looks = world.looks[u32(slots[index])]
        _note_looks(table[u32(slots[index])], looks)
        counts[u32(looks.learner)] += _takes_turn(world, looks)
        world.belt_ends[u32(looks.row) // u32(ROWS_IN_A_BELT)] += _takes_turn(world, looks)
        world.strip_ends[_strip_of(world, looks) + u32(1)] += 1


@inlined
def _count_down(ends: Array, stretch: int) -> int:
    """Take the last free index in one group of a list that is being filled backwards.

    `ends[stretch]` is the end of that group's free space. It is lowered by 1 and returned.
    """
    ends[u64(stretch)] -= 1
    return u64(ends[u64(stretch)])


@inlined
def _assign_places(world: WorldState) -> None:
    """Write each organism in the step's lists by strip of the field, by learner and by latitude.

    This is the last pass of a counting sort. It fills each group from its end, youngest first, so
    that every group is in order of id. Only organisms that will choose a move go in the last two
    lists.
    """
    slots, turns = adults(world), world.turns
    for index in range(slots.size - 1, -1, -1):
        slot = u32(slots[u64(index)])
        looks = world.looks[slot]
        world.by_strip[_count_down(world.n_movers, _strip_of(world, looks))] = slot
        looks.place = NOBODY
        if _takes_turn(world, looks):
            looks.place = _count_down(turns.first, looks.learner)
            belt = u32(looks.row) // u32(ROWS_IN_A_BELT)
            world.by_belt[_count_down(world.belt_ends, belt)] = slot


@kernel
def line_up(world: WorldState) -> bool:
    """Sort the organisms into the lists from which a step's kernels take their work.

    All are listed by the strip of the field that they are in. Those that will choose a move are
    also listed by learner, and from north to south. Return true to ask for longer lists.
    """
    if world.looks.size < world.population.table.size:
        return True
    _count_organisms(world)
    _add_up(world.turns.count, world.turns.first)
    world.n_turns = world.turns.first[-1]
    if world.n_turns > world.turns.moves.size:
        return True
    _add_up(world.strip_ends[1:], world.n_movers)
    _add_up(world.strip_ends, world.strip_ends)
    _add_up(world.belt_ends, world.belt_ends)
    _assign_places(world)
    return False


@kernel
def update_looks(world: WorldState) -> None:
    """Refresh the table of what others can see of each body, such as its level and speed.

    `look_from` needs this before it can compute what organisms see between steps.
    """
    for slot in adults(world):
        _note_looks(world.population.table[slot], world.looks[slot])
