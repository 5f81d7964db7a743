"""Prime the newborn and bury the dead, as parts of the phase `inherit`.

A newborn whose learner differs from its parents' is primed: it learns from a parent's last moves,
which are its lessons. `alife.organisms.heredity` passes on the traits.
"""

from alife.jit.compiled import inlined, kernel, u32, u64
from alife.jit.draws import fold, key_at, named
from alife.laws.state import WorldState
from alife.organisms.population import Population
from alife.organisms.records import N_RECENT
from alife.terms import ALIVE, N_FEATURES, NOBODY, Array, Record

PRIMING = named("priming")


@kernel
def list_dead(population: Population) -> None:
    """Move the slots of the organisms that have died out of the list of the living.

    They go from `population.order` to `population.dying`.
    """
    n_living = n_dying = 0
    for slot in population.order[: population.n]:
        is_dead = population.table[u32(slot)].cause != ALIVE
        population.order[u64(n_living)] = population.dying[u64(n_dying)] = slot
        n_living, n_dying = n_living + (not is_dead), n_dying + is_dead
    population.n, population.n_dying = n_living, n_dying
    population.n_changes = n_dying + population.n_born


@inlined
def _n_lessons(world: WorldState, child: Record) -> int:
    """Return how many of its parent's last moves a newborn will learn from.

    That is none if it has the same learner as either parent.
    """
    for parent in child.parent_slots:
        if parent != NOBODY and world.population.table[parent].learner == child.learner:
            return 0
    return min(child.n_recent, world.n_primed[child.learner])


@inlined
def _recall(recent: Array, child: Record, number: int, key: int, lesson: Record) -> None:
    """Copy one of the moves that a newborn inherited from its parent into a record to learn from.

    `number` says which move, and the record `lesson` gets its features and its reward.
    """
    kept = recent[child.slot, number % N_RECENT]
    lesson.row, lesson.lineage, lesson.key = child.memory_row, child.lineage, fold(key, number)
    for feature in range(N_FEATURES):
        lesson.observed[feature] = kept[feature]
    lesson.reward = kept[N_FEATURES]


@kernel
def list_lessons(world: WorldState) -> bool:
    """List the moves of their parents that this step's newborns will learn from.

    They are written in `world.lessons`, grouped by the newborn's learner. Return true to ask for a
    longer list.
    """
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
def _record_death(dead: Record, death: Record) -> None:
    """Copy what is remembered of a dead organism from its row `dead` to the record `death`."""
    death.id, death.lineage, death.born = dead.id, dead.lineage, dead.born
    death.parent, death.other_parent = dead.parent, dead.other_parent
    death.offspring = dead.offspring
    death.origin, death.cause, death.total_reward = dead.origin, dead.cause, dead.total_reward
    death.birth_band, death.band = dead.birth_band, dead.band
    death.level, death.mind_level, death.learner = dead.level, dead.mind_level, dead.learner
    death.species, death.variety = dead.species, dead.variety
    death.body_rule, death.genome = dead.body_rule, dead.genome


@kernel
def bury(world: WorldState) -> bool:
    """Free the slots of the organisms that have died, and stop counting anyone as newborn.

    If the population keeps records of its dead, write one for each first. Return true to ask for
    room for those records.
    """
    population = world.population
    if population.keeps_dead and population.n_dead + population.n_dying > population.dead.size:
        return True
    for slot in population.dying[: population.n_dying]:
        if population.keeps_dead:
            death = population.dead[population.n_dead]
            _record_death(population.table[slot], death)
            death.died = world.clock.step + 1 - world.is_closing
            for gene in range(population.genes.shape[1]):
                population.dead_genes[population.n_dead, gene] = population.genes[slot, gene]
            population.n_dead += 1
        population.free[population.n_free] = slot
        population.n_free += 1
    population.n_born = population.n_dying = population.n_changes = 0
    for learner in range(world.lessons.count.size):
        world.lessons.count[learner] = 0
    return False
