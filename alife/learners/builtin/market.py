"""Level 7. Genetic search in which neighbours buy each other's policies for energy."""

from collections.abc import Mapping

import numpy as np

from alife.extensions.declarations import State
from alife.jit.compiled import kernel
from alife.learners.builtin.genetic import Genetic, ranking
from alife.learners.builtin.habit import width
from alife.learners.turn import Outcome, Turn
from alife.settings import LEARNER_SETTINGS
from alife.terms import Array

RESERVE = 4  # it buys only with this many times the price in store


@kernel
def _shop(selves: Array, lessons: Array, memory: Array, payments: Array) -> None:
    """Each may swap its worst policy for its neighbour's best, at the neighbour's price."""
    for row in range(selves.size):
        neighbour = selves[row].neighbour
        if neighbour < 0 or lessons[row].died or lessons[neighbour].died:
            continue
        buyer, seller = memory[row], memory[neighbour]
        own, _, worst = ranking(buyer.fitness)
        offered = ranking(seller.fitness)[0]
        advantage = seller.fitness[offered] - buyer.fitness[own]
        if advantage > buyer.caution and lessons[row].energy > RESERVE * seller.price:
            for feature in range(width(buyer)):
                buyer.policies[worst, feature] = seller.policies[offered, feature]
            buyer.fitness[worst] = seller.fitness[offered]
            payments[row] = seller.price
            buyer.n_bought += 1
            seller.n_sold += 1


class Market(Genetic):
    settings = LEARNER_SETTINGS["market"]

    def own_state(self, n_features: int) -> dict[str, State]:
        deals = dict.fromkeys(("n_bought", "n_sold"), State(inherit=False))
        return super().own_state(n_features) | deals

    def trade(self, turn: Turn, outcome: Outcome) -> Array:
        payments = np.zeros(len(turn))
        if self.constants["trade"]:
            _shop(turn._rows, outcome._rows, turn.memory, payments)
        return payments

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        deals = f"It has bought {memory['n_bought']:.0f} policies and sold {memory['n_sold']:.0f}."
        return f"{deals}\n{super().explain(memory, shared)}"
