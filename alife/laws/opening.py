"""What opens a step: the day's menu, and who takes a turn in which place."""

from alife.jit.compiled import inlined, kernel, prefetch, u32, u64
from alife.jit.draws import key_at, named
from alife.laws.meals import start_anew
from alife.laws.state import BLUE, CUE, RED, ROWS_IN_A_BELT, WorldState, adults
from alife.organisms.prefetching import FAR_AHEAD
from alife.organisms.species import STEPS_BETWEEN_REVIEWS
from alife.terms import NOBODY, Array, Record

CUES = named("cue")


@inlined
def _set_menu(world: WorldState) -> None:
    laws, step = world.laws, world.clock.step
    is_reversed = laws.reversal > 0 and step // laws.reversal % 2 == 1
    cue = laws.cue > 0 and key_at(world.clock, step // laws.cue, CUES) % 2 == 1
    red = BLUE if is_reversed != cue else RED
    world.menu[RED], world.menu[BLUE], world.menu[CUE] = laws.worths[red], laws.worths[1 - red], cue


@kernel
def set_menu(world: WorldState) -> None:
    """Work out what each kind of food is worth in the step that is under way, or in the next."""
    _set_menu(world)


@kernel
def open_step(world: WorldState) -> None:
    _set_menu(world)
    world.is_review_due = (world.clock.step + 1) % STEPS_BETWEEN_REVIEWS == 0
    world.n_turns = 0
    for learner in range(world.turns.count.size):
        world.turns.count[learner] = 0
    if world.meals.are_kept and world.clock.step % world.meals.every == 0:
        start_anew(world.meals, world.population)


@inlined
def _note_looks(organism: Record, looks: Record) -> None:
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
def _count_heads(world: WorldState) -> None:
    """Count the turns of each learner and of each belt of rows, and the organisms of each strip."""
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
    ends[u64(stretch)] -= 1
    return u64(ends[u64(stretch)])


@inlined
def _deal_places(world: WorldState) -> None:
    """Give out places from the youngest back, counting down from the end of each stretch."""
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
    """Sort the organisms by learner, by strip and by belt. It may first ask for room."""
    if world.looks.size < world.population.table.size:
        return True
    _count_heads(world)
    _add_up(world.turns.count, world.turns.first)
    world.n_turns = world.turns.first[-1]
    if world.n_turns > world.turns.moves.size:
        return True
    _add_up(world.strip_ends[1:], world.n_movers)
    _add_up(world.strip_ends, world.strip_ends)
    _add_up(world.belt_ends, world.belt_ends)
    _deal_places(world)
    return False


@kernel
def show_all(world: WorldState) -> None:
    """Bring everybody's looks up to date, for one who looks around outside the phase `sense`."""
    for slot in adults(world):
        _note_looks(world.population.table[slot], world.looks[slot])
