"""The phase `inherit`, around heredity's own part: priming the newborn, and burying the dead."""

from alife.jit.compiled import inlined, kernel, u32, u64
from alife.jit.draws import fold, key_at, named
from alife.laws.state import WorldState
from alife.organisms.population import Population
from alife.organisms.state import N_RECENT
from alife.terms import ALIVE, N_FEATURES, NOBODY, Array, Record

PRIMING = named("priming")


@kernel
def list_dead(population: Population) -> None:
    """Move the slots of the dead from `order` to `dying`."""
    n_living = n_dying = 0
    for slot in population.order[: population.n]:
        is_dead = population.table[u32(slot)].cause != ALIVE
        population.order[u64(n_living)] = population.dying[u64(n_dying)] = slot
        n_living, n_dying = n_living + (not is_dead), n_dying + is_dead
    population.n, population.n_dying = n_living, n_dying
    population.n_changes = n_dying + population.n_born


@inlined
def _n_lessons(world: WorldState, child: Record) -> int:
    """Return how many of its parent's last moves a newborn with a new learner is primed with."""
    for parent in child.parent_slots:
        if parent != NOBODY and world.population.table[parent].learner == child.learner:
            return 0
    return min(child.n_recent, world.n_primed[child.learner])


@inlined
def _recall(recent: Array, child: Record, number: int, key: int, lesson: Record) -> None:
    kept = recent[child.slot, number % N_RECENT]
    lesson.row, lesson.lineage, lesson.key = child.memory_row, child.lineage, fold(key, number)
    for feature in range(N_FEATURES):
        lesson.observed[feature] = kept[feature]
    lesson.reward = kept[N_FEATURES]


@kernel
def list_lessons(world: WorldState) -> bool:
    """List, learner by learner, the moves that newborns are primed with. It may ask for room."""
    population, lessons = world.population, world.lessons
    key, n = key_at(world.clock, 0, PRIMING), 0
    for learner in range(lessons.count.size):
        lessons.first[learner] = n
        n_born = population.n_born if world.n_primed[learner] else 0
        for slot in population.order[population.n - n_born : population.n]:
            child = population.table[slot]
            n_own = _n_lessons(world, child) if child.learner == learner else 0
            if n + n_own > lessons.moves.size:
                return True
            for number in range(child.n_recent - n_own, child.n_recent):
                _recall(population.recent, child, number, fold(key, child.id), lessons.moves[n])
                n += 1
        lessons.count[learner] = n - lessons.first[learner]
    return False


@inlined
def _write_epitaph(dead: Record, grave: Record) -> None:
    grave.id, grave.lineage, grave.born = dead.id, dead.lineage, dead.born
    grave.parent, grave.other_parent = dead.parent, dead.other_parent
    grave.offspring = dead.offspring
    grave.origin, grave.cause, grave.total_reward = dead.origin, dead.cause, dead.total_reward
    grave.birth_band, grave.band = dead.birth_band, dead.band
    grave.level, grave.mind_level, grave.learner = dead.level, dead.mind_level, dead.learner
    grave.species, grave.variety = dead.species, dead.variety
    grave.body_rule, grave.genome = dead.body_rule, dead.genome


@kernel
def bury(world: WorldState) -> bool:
    """Free the slots of the dead, and count the newborn as grown. It may first ask for room."""
    population = world.population
    if population.keeps_dead and population.n_dead + population.n_dying > population.dead.size:
        return True
    for slot in population.dying[: population.n_dying]:
        if population.keeps_dead:
            grave = population.dead[population.n_dead]
            _write_epitaph(population.table[slot], grave)
            grave.died = world.clock.step + 1 - world.is_closing
            for gene in range(population.genes.shape[1]):
                population.dead_genes[population.n_dead, gene] = population.genes[slot, gene]
            population.n_dead += 1
        population.free[population.n_free] = slot
        population.n_free += 1
    population.n_born = population.n_dying = population.n_changes = 0
    for learner in range(world.lessons.count.size):
        world.lessons.count[learner] = 0
    return False
