"""Define the learner `clan`, in which a whole lineage learns together (level 8).

It judges a move by its likeness to remembered moves, and never bites kin. Each lineage keeps those
moves in a *pool*, a row of memory that lasts while any member lives.
"""

from collections.abc import Mapping

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, i64, inlined, kernel
from alife.learners.builtin import analogy, habit
from alife.learners.builtin.analogy import N_CASES, Analogy
from alife.learners.engine.built_in import BuiltIn, epsilon_greedy
from alife.learners.engine.turns import Cohort, all_places, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_LANES, NOBODY, Array


@inlined
def _find_pool(pools: Array, bookmark: int, lineage: int) -> int:
    """Return which row of `pools` holds the memory that a lineage shares, or NOBODY if none does.

    `bookmark` is the row to try first. To find a free row, give NOBODY as the lineage.
    """
    if bookmark < pools.size and pools[bookmark].lineage == lineage:
        return bookmark
    for index in range(pools.size):
        if pools[index].lineage == lineage:
            return index
    return NOBODY


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, reach = cohort.turns, analogy.reach_of(cohort.shared[0])
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state, scores, experience = cohort.memory[move.row], vec.zeros(N_LANES), f32(0)
        index = _find_pool(cohort.pools, i64(state.clan), move.lineage)
        if index != NOBODY:
            pool, around = cohort.pools[index], turns.seen[place]
            scores = analogy.score_directions(state, pool, around, turns.n_features, reach)
            experience = pool.n_lessons
        move.direction = epsilon_greedy(scores, move.key, state.curiosity, experience)


@inlined
def _give_pools(cohort: Cohort) -> bool:
    """Tell each `clan` organism which row holds the memory that its lineage shares.

    A lineage that has no row claims a free one. Return False if the free rows ran out.
    """
    for place in all_places(cohort):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        index = _find_pool(cohort.pools, i64(state.clan), move.lineage)
        index = _find_pool(cohort.pools, 0, NOBODY) if index == NOBODY else index
        if index == NOBODY:
            return False
        state.clan, cohort.pools[index].lineage = index, move.lineage
    return True


@kernel
def _study(cohort: Cohort) -> bool:
    """Learn from each `clan` organism's move, in the memory that its lineage shares.

    If there is no room for a new lineage's memory, learn nothing and return True to ask for room.
    """
    if not _give_pools(cohort):
        return True
    shared, n = cohort.shared[0], cohort.turns.n_features
    for place in all_places(cohort):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        pool = cohort.pools[state.clan]
        pool.n_lessons += 1
        unusual, gain = habit.compare(state, move)
        softness = state.softness * min(pool.n_lessons, f32(shared.span))
        analogy.learn_case(pool, unusual, gain, softness, n, analogy.reach_of(shared))
    return False


class Clan(Analogy):
    """The learner `clan` is `analogy` with one memory for each lineage.

    A *lineage* is all the organisms that descend from one first ancestor. They all learn into the
    same 16 cases, so each gains from the moves of the others. An organism with this learner never
    bites its kin.
    """

    spares_kin, bookmarks = True, ("clan",)
    settings = LEARNER_SETTINGS["clan"]
    choose, study = _choose, _study

    def kernels(self) -> type[BuiltIn]:
        return Clan if self.constants["shared_memory"] else Analogy

    def own_state(self, n_features: int) -> dict[str, State]:
        if self.kernels() is Analogy:
            return super().own_state(n_features)
        return {"clan": State(dtype="int32"), **habit.declare(n_features)}

    def pool_state(self, n_features: int) -> dict[str, State]:
        if self.kernels() is Analogy:
            return {}
        return {
            "n_lessons": State(),
            "cases": State((n_features, N_CASES)),
            "weights": State(N_CASES),
        }

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        if self.kernels() is Analogy:
            return super().explain(memory, shared)
        if not memory["n_moves"] or not shared:
            return "It has not yet drawn on its lineage's cases."
        cases = analogy.describe_cases(self.names, shared["cases"], shared["weights"])
        return f"Its lineage has pooled {shared['n_lessons']:,.0f} moves. Its cases: {cases}"
