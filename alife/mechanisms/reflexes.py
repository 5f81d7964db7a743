"""Choose the amount of an action by an inherited reflex, where no learner chooses it.

The reflex gives the odds, `amount / (1 - amount)`. One gene is the odds when nothing is sensed.
Each other gene belongs to a feature, and multiplies the odds by the gene to the power of that
feature's strength, from -1 to 1. So mutation, which only ever scales a gene, can make a feature
excite or inhibit.
"""

import math

from alife.extensions.declarations import Action
from alife.jit.compiled import inlined, kernel
from alife.mechanisms.protocol import Mechanism
from alife.settings import Setting
from alife.terms import FEATURES, N_DIRECTIONS, Array

LOWEST, HIGHEST = 1e-6, 1e6  # of a gene


def senses_of(kind: type[Mechanism]) -> list[str]:
    """Return the names of the senses that a mechanism adds to a world.

    Those that show one of its fields come before those that show an array of its memory.
    """
    return [name for name in (*kind.fields, *kind.memory) if name in kind.senses]


def heeded_by(kind: type[Mechanism], action: Action) -> list[str]:
    """Return the features that decide how much of a mechanism's action organisms do by reflex.

    They have the names that the mechanism itself uses.
    """
    wanted = (*FEATURES, *senses_of(kind)) if action.heeds is None else action.heeds
    return list(dict.fromkeys(map(str, wanted)))


def reflex_genes(kind: type[Mechanism]) -> dict[str, Setting]:
    """Return the genes of a mechanism's reflexes, as Settings by name.

    Each action has a gene for its odds, and one for each feature that its reflex depends on.
    """
    genes = {}
    for name, action in kind.actions.items():
        genes[name] = Setting(action.start / (1 - action.start), LOWEST, HIGHEST)
        genes |= {f"{name}_{each}": Setting(1, LOWEST, HIGHEST) for each in heeded_by(kind, action)}
    return genes


@inlined
def _strength(around: Array, feature: int) -> float:
    """Return how strongly an organism senses one feature, from -1 to 1, as input to a reflex.

    That is `m / (1 + abs(m))`, where `m` is the feature's mean over the six directions.
    """
    total = 0.0
    for direction in range(N_DIRECTIONS):
        total += around[feature, direction]
    return total / (N_DIRECTIONS + abs(total))


@kernel
def react(
    seen: Array, moves: Array, features: Array, genes: Array, first: int, amounts: Array
) -> None:
    """Work out how much of an action each organism does by reflex, from what it has just seen.

    The results go in `amounts[slot]`, for the organisms that have looked around in this step.
    `first` is the column of the gene for the action's odds when nothing is sensed. It is followed
    by a gene for each of the `features` that the reflex responds to.
    """
    for place in range(moves.size):
        own = genes[moves[place].slot]
        log_odds = math.log(own[first])
        for index in range(features.size):
            log_odds += math.log(own[first + 1 + index]) * _strength(seen[place], features[index])
        amounts[moves[place].slot] = 0.5 + 0.5 * math.tanh(log_odds / 2)
