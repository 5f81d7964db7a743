"""Level 2. A genetic algorithm within one life.

A policy is a weight for each feature. The policies take turns to steer. Every move then counts
for each policy as far as it favoured that move, so a good move rewards all that would have made
it. After each generation the worst policy gives way to a mutated cross of the best two.
"""

import math
from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import helper, inlined, kernel, scratch
from alife.jit.draws import bell, below
from alife.learners.builtin.habit import MAX_FEATURES, SCALE, digest, habit, indivisible, width
from alife.learners.engine.compiled_learner import CompiledLearner, best, dot, table
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, Array, Record

N_POLICIES = 6


@kernel
def steer(
    seen: Array, selves: Array, memory: Array, shared: Record, directions: Array, distances: Array
) -> None:
    weights = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    scores = scratch(N_DIRECTIONS, np.float32)
    for row in range(selves.size):
        state = memory[row]
        steering = ranking(state.fitness)[0] if shared.elite else int(state.n_moves) % N_POLICIES
        for feature in range(width(state)):
            weights[feature] = state.policies[steering, feature] * SCALE[feature]
        for direction in range(N_DIRECTIONS):
            scores[direction] = dot(weights, seen[row, direction])
        directions[row] = best(scores, selves[row].key)


@inlined
def ranking(fitness: Array) -> tuple[int, int, int]:
    """The best policy, the second best and the worst."""
    first = second = worst = -1
    for policy in range(N_POLICIES):
        if first < 0 or fitness[policy] > fitness[first]:
            first, second = policy, first
        elif second < 0 or fitness[policy] > fitness[second]:
            second = policy
        if worst < 0 or fitness[policy] <= fitness[worst]:
            worst = policy
    return first, second, worst


@inlined
def _mutate(policy: Array, size: float, key: int) -> None:
    """Policies have unit length, or a louder one would seem fitter."""
    for feature in range(policy.size):
        policy[feature] += size * bell(key, feature)
    length = math.sqrt(dot(policy, policy))
    for feature in range(policy.size):
        policy[feature] /= length


@helper
def _breed(state: Record, shared: Record, key: int) -> None:
    first, second, worst = ranking(state.fitness)
    second = second if shared.crossover else first
    for feature in range(width(state)):
        parent = first if below(key, width(state) + feature, 2) else second
        state.policies[worst, feature] = state.policies[parent, feature]
    _mutate(state.policies[worst], state.variation, key)
    state.fitness[worst] = (state.fitness[first] + state.fitness[second]) / 2


@kernel
def evolve(lessons: Array, memory: Array, shared: Record) -> None:
    move = scratch(MAX_FEATURES, np.float32)[: width(memory[0])]
    for lesson in lessons:
        state = memory[lesson.row]
        if state.n_moves == 0:  # born blank, it begins by inventing policies at random
            for policy in range(N_POLICIES):
                _mutate(state.policies[policy], 1.0, lesson.key ^ policy)
        gain = digest(state, lesson, move)
        for policy in range(N_POLICIES):
            credit = gain * dot(state.policies[policy], move)
            state.fitness[policy] += state.forgetting * (credit - state.fitness[policy])
        if state.n_moves % int(shared.generation) == 0:
            _breed(state, shared, lesson.key)


class Genetic(CompiledLearner):
    settings = LEARNER_SETTINGS["genetic"]
    choose, study = steer, evolve

    def own_state(self, n_features: int) -> dict[str, State]:
        pool = {"policies": State((N_POLICIES, n_features)), "fitness": State(N_POLICIES)}
        return indivisible(pool | habit(n_features))

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        fittest = np.argsort(-memory["fitness"], kind="stable")[:3]
        columns = [(f"fit {memory['fitness'][n]:.2f}", memory["policies"][n]) for n in fittest]
        return f"The weights of its three fittest policies:\n{table(self.names, columns)}"
