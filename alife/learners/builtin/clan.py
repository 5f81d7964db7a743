"""Level 8. Analogy over one case memory for a whole lineage, whose members never bite each other.

A lineage with no memory takes over the one longest unused. The label's room for them grows, so
that this is never a living lineage's.
"""

from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import f32, helper, inlined, kernel, scratch, vectorised
from alife.learners.builtin.analogy import N_CASES, Analogy, absorb, describe_cases, judge
from alife.learners.builtin.habit import MAX_FEATURES, digest, habit, width
from alife.learners.engine.compiled_learner import CompiledLearner, best_or_whim
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Arrays, Record

N_CLANS = 512  # at first
NO_CLAN = -1
POOLED = ("n_lessons", "cases", "weights")


@inlined
def _find_clan(state: Record, shared: Record, lineage: int) -> int:
    if shared.lineages[state.clan] == lineage:
        return int(state.clan)
    for clan in range(shared.lineages.size):
        if shared.lineages[clan] == lineage:
            return clan
    return NO_CLAN


@helper
def _found_clan(shared: Record, lineage: int) -> int:
    clan = 0
    for other in range(shared.lineages.size):
        clan = other if shared.last_used[other] < shared.last_used[clan] else clan
    shared.lineages[clan], shared.n_lessons[clan] = lineage, 0
    for case in range(N_CASES):
        shared.weights[clan, case] = 0
        for feature in range(shared.cases.shape[1]):
            shared.cases[clan, feature, case] = 0
    return clan


@kernel
@vectorised
def _choose(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    scores = scratch(N_DIRECTIONS, np.float32)
    for row in range(selves.size):
        state, experience = memory[row], 0.0
        clan = _find_clan(state, shared, selves[row].lineage)
        scores[:] = 0
        if clan != NO_CLAN:
            judge(state, shared, shared.cases[clan], shared.weights[clan], seen[row], scores)
            experience = shared.n_lessons[clan]
        directions[row] = best_or_whim(scores, selves[row].key, state.curiosity, experience)


@kernel
@vectorised
def _study(lessons: Array, memory: Array, shared: Record) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    for lesson in lessons:
        state = memory[lesson.row]
        clan = _find_clan(state, shared, lesson.lineage)
        state.clan = clan = _found_clan(shared, lesson.lineage) if clan == NO_CLAN else clan
        shared.clock += 1
        shared.last_used[clan] = shared.clock
        shared.n_lessons[clan] += 1
        cases, weights = shared.cases[clan], shared.weights[clan]
        gain = digest(state, lesson, move)
        softness = state.softness * min(shared.n_lessons[clan], f32(shared.span))
        absorb(cases, weights, move, shared, gain, softness)


class Clan(Analogy):
    spares_kin, bookmarks = True, ("clan",)
    settings = LEARNER_SETTINGS["clan"]
    choose, study = _choose, _study
    n_pools = N_CLANS

    def kernels(self) -> type[CompiledLearner]:
        return Clan if self.constants["shared_memory"] else Analogy

    def own_state(self, n_features: int) -> dict[str, State]:
        if self.kernels() is Analogy:
            return super().own_state(n_features)
        return {"clan": State(dtype="int32"), **habit(n_features)}

    def shared_state(self, n_features: int) -> dict[str, State]:
        if self.kernels() is Analogy:
            return {}
        n = self.n_pools
        return {
            "lineages": State(n, start=-1, dtype="int64"),
            "last_used": State(n, dtype="int64"),
            "clock": State(dtype="int64"),
            "n_lessons": State(n),
            "cases": State((n, n_features, N_CASES)),
            "weights": State((n, N_CASES)),
        }

    def protect_pools(self, shared: Record, living: Array, members: Array) -> int:
        if self.kernels() is Analogy or np.count_nonzero(shared["lineages"] < 0) > len(members):
            return 0
        is_living = np.isin(shared["lineages"], living)
        n_needed = is_living.sum() + len(np.setdiff1d(members, shared["lineages"]))
        shared["last_used"][is_living] = shared["clock"]
        shared["last_used"][~is_living] = 0
        return int(n_needed) + 1  # for a specimen that may be placed

    def pool_of(self, shared: Record, lineage: int, founder: Array | None) -> Arrays | None:
        if self.kernels() is Analogy:
            return None
        if founder is not None:
            founder["clan"] = clan = _found_clan(np.asarray(shared).view(np.recarray), lineage)
            shared["clock"] += 1
            shared["last_used"][clan] = shared["clock"]
        clans = np.flatnonzero(shared["lineages"] == lineage)[:1].tolist()
        return {name: shared[name][n : n + 1] for n in clans for name in POOLED}

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        if self.kernels() is Analogy:
            return super().explain(memory, shared)
        if not memory["n_moves"]:
            return "It has not yet drawn on its lineage's cases."
        clan = memory["clan"]
        cases = describe_cases(self.names, shared["cases"][clan], shared["weights"][clan])
        return f"Its lineage has pooled {shared['n_lessons'][clan]:,.0f} moves. Its cases: {cases}"
