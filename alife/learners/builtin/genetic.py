"""Evolve policies by a genetic algorithm, within one organism's life (level 2).

A policy is a weight for each feature, and the fittest policy chooses the moves. Each move's gain is
credited to every policy as far as that policy favoured the move, so a good move rewards all that
would have made it. After each generation the worst policy gives way to a mutated cross of the best
two.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import f32, helper, inlined, kernel, lowest_bit, u64
from alife.jit.draws import bell, below
from alife.jit.vectors import Vector
from alife.learners.builtin import habit
from alife.learners.engine.built_in import BuiltIn, best, format_table, weighted_sums
from alife.learners.engine.turns import Cohort, move_at, places
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Record

N_POLICIES = 6


@inlined
def ranking(fitness: Array) -> tuple[int, int, int]:
    """Return the indices of a `genetic` organism's fittest, second fittest and least fit policy."""
    scores = vec.vector(fitness)
    lanes = vec.lane_numbers(scores)
    first = _first_highest(scores, lanes < N_POLICIES)
    second = _first_highest(scores, vec.where(lanes == first, 0, lanes < N_POLICIES))
    worst = 0
    for policy in range(1, N_POLICIES):
        worst = policy if fitness[policy] <= fitness[u64(worst)] else worst
    return first, second, worst


@inlined
def _first_highest(scores: Vector, among: Vector) -> int:
    """Return the index of the fittest policy of those where the mask `among` is true.

    A tie goes to the lowest index.
    """
    scores = vec.where(among, scores, -np.inf)
    return lowest_bit(u64(vec.lane_bits(scores == vec.highest(scores)) | 1 << N_POLICIES - 1))


@kernel
def _choose(cohort: Cohort, part: int) -> None:
    turns, is_elite = cohort.turns, cohort.shared[0].elite
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        steering = ranking(state.fitness)[0] if is_elite else int(state.n_moves) % N_POLICIES
        policy = vec.row_of(state.policies, steering)
        scores = weighted_sums(policy * habit.scales(policy), turns.seen[place], turns.n_features)
        move.direction = best(scores, move.key, N_DIRECTIONS)


@helper
def _mutate(state: Record, policy: int, size: float, n: int, key: int) -> None:
    """Add noise to the weights of one of a `genetic` organism's policies for choosing moves.

    The weights are then scaled to length 1, since larger ones would seem fitter.
    """
    for feature in range(n):
        state.policies[u64(policy), u64(feature)] += f32(size * bell(key, feature))
    weights = vec.row_of(state.policies, policy)
    vec.store_row(state.policies, policy, weights / math.sqrt(vec.total(weights * weights)))


@helper
def _breed(state: Record, crosses: bool, n: int, key: int) -> None:
    """Replace a `genetic` organism's worst policy with a mutated cross of its best two.

    If `crosses` is false, the new policy is a mutant of the best one alone.
    """
    first, second, worst = ranking(state.fitness)
    second = second if crosses else first
    for feature in range(n):
        parent = first if below(key, n + feature, 2) else second
        state.policies[u64(worst), u64(feature)] = state.policies[u64(parent), u64(feature)]
    _mutate(state, worst, float(state.variation), n, key)
    state.fitness[worst] = (state.fitness[first] + state.fitness[second]) / 2


@kernel
def _study(cohort: Cohort, part: int) -> None:
    shared, n = cohort.shared[0], cohort.turns.n_features
    for place in places(cohort, part):
        move = move_at(cohort, place)
        state = cohort.memory[move.row]
        if state.n_moves == 0:  # born blank, it begins by inventing policies at random
            for policy in range(N_POLICIES):
                _mutate(state, policy, 1.0, n, move.key ^ policy)
        unusual, gain = habit.compare(state, move)
        for policy in range(N_POLICIES):
            credit = gain * vec.total(vec.row_of(state.policies, policy) * unusual)
            state.fitness[policy] += state.forgetting * (credit - state.fitness[policy])
        if int(state.n_moves) % int(shared.generation) == 0:
            _breed(state, shared.crossover > 0, n, move.key)


class Genetic(BuiltIn):
    """The learner `genetic` evolves a few policies for choosing moves, in one organism's life.

    A *policy* is a weight for each feature, and the organism keeps six. It follows the fittest. A
    policy gains fitness when a move that it favoured pays better than usual. Every few moves, the
    least fit policy is replaced by a mutated cross of the best two.
    """

    settings = LEARNER_SETTINGS["genetic"]
    choose, study = _choose, _study

    def own_state(self, n_features: int) -> dict[str, State]:
        pool = {"policies": State((N_POLICIES, n_features)), "fitness": State(N_POLICIES)}
        return habit.indivisible(pool | habit.declare(n_features))

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        fittest = np.argsort(-memory["fitness"], kind="stable")[:3]
        columns = [(f"fit {memory['fitness'][n]:.2f}", memory["policies"][n]) for n in fittest]
        return f"The weights of its three fittest policies:\n{format_table(self.names, columns)}"
