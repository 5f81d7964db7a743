"""Define the learner `market`, which evolves policies and lets neighbours buy them (level 7).

A policy is a weight for each feature, and is evolved as in the learner `genetic`.
"""

from collections.abc import Mapping

from alife.extensions.declarations import State
from alife.jit import vectors as vec
from alife.jit.compiled import kernel
from alife.learners.builtin.genetic import Genetic, ranking
from alife.learners.engine.turns import Cohort, all_places
from alife.settings import LEARNER_SETTINGS
from alife.terms import NOBODY, Array

RESERVE = 4  # it buys only with this many times the price in store


@kernel
def _shop(cohort: Cohort) -> None:
    """Let each `market` organism buy its neighbour's best policy, to replace its own worst.

    It buys only if that policy is clearly fitter than its own best, and it has energy to spare.
    """
    moves = cohort.turns.moves
    for place in all_places(cohort) if cohort.shared[0].trade else range(0):
        move = moves[place]
        if move.neighbour == NOBODY or move.died or moves[move.neighbour].died:
            continue
        buyer, seller = cohort.memory[move.row], cohort.memory[moves[move.neighbour].row]
        own, _, worst = ranking(buyer.fitness)
        offered = ranking(seller.fitness)[0]
        advantage = seller.fitness[offered] - buyer.fitness[own]
        if advantage > buyer.caution and move.energy > RESERVE * seller.price:
            vec.store_row(buyer.policies, worst, vec.row_of(seller.policies, offered))
            buyer.fitness[worst] = seller.fitness[offered]
            move.payment = seller.price
            buyer.n_bought += 1
            seller.n_sold += 1


class Market(Genetic):
    """The learner `market` is `genetic` with a trade in policies between neighbours.

    After each move, an organism looks at the nearest one in sight that has its label. If that
    neighbour's best policy is clearly fitter than its own best, it buys a copy to replace its
    worst. It pays the seller in energy, and buys only if it holds more than four times the price.
    """

    settings = LEARNER_SETTINGS["market"]
    bargain = _shop

    def own_state(self, n_features: int) -> dict[str, State]:
        deals = dict.fromkeys(("n_bought", "n_sold"), State(inherit=False))
        return super().own_state(n_features) | deals

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        deals = f"It has bought {memory['n_bought']:.0f} policies and sold {memory['n_sold']:.0f}."
        return f"{deals}\n{super().explain(memory, shared)}"
