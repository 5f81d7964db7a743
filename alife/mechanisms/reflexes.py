"""The reflex that chooses an action where no learner does.

It gives the odds of the amount. One gene is the odds when nothing is sensed, and each other gene
multiplies them by up to its own value, the more as its feature is stronger. So mutation, which
only ever scales a gene, can make a feature excite or inhibit.
"""

import math

from alife.extensions.declarations import Action
from alife.jit.compiled import inlined, kernel
from alife.mechanisms.protocol import Mechanism
from alife.settings import Setting
from alife.terms import FEATURES, N_DIRECTIONS, Array

LOWEST, HIGHEST = 1e-6, 1e6  # of a gene


def senses_of(kind: type[Mechanism]) -> list[str]:
    return [name for name in (*kind.fields, *kind.memory) if name in kind.senses]


def heeded_by(kind: type[Mechanism], action: Action) -> list[str]:
    wanted = (*FEATURES, *senses_of(kind)) if action.heeds is None else action.heeds
    return list(dict.fromkeys(map(str, wanted)))


def reflex_genes(kind: type[Mechanism]) -> dict[str, Setting]:
    """Return a gene for the odds of each action, and one for each feature that it heeds."""
    genes = {}
    for name, action in kind.actions.items():
        genes[name] = Setting(action.start / (1 - action.start), LOWEST, HIGHEST)
        genes |= {f"{name}_{each}": Setting(1, LOWEST, HIGHEST) for each in heeded_by(kind, action)}
    return genes


@inlined
def _strength(around: Array, feature: int) -> float:
    """Return a feature's mean over the directions, squeezed to within -1 and 1."""
    total = 0.0
    for direction in range(N_DIRECTIONS):
        total += around[feature, direction]
    return total / (N_DIRECTIONS + abs(total))


@kernel
def react(
    seen: Array, moves: Array, features: Array, genes: Array, first: int, amounts: Array
) -> None:
    """Fill `amounts[slot]` for those that have looked around. `first` is the column of the odds."""
    for place in range(moves.size):
        own = genes[moves[place].slot]
        log_odds = math.log(own[first])
        for index in range(features.size):
            log_odds += math.log(own[first + 1 + index]) * _strength(seen[place], features[index])
        amounts[moves[place].slot] = 0.5 + 0.5 * math.tanh(log_odds / 2)
