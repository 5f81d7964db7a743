"""A learner whose weights are genes plus what it learns, so that both can be passed on."""

import numpy as np

import alife

KINDS = ("red", "blue")


class Instinct(alife.Learner):
    also_sees = KINDS
    memory = {"learned": alife.State(len(KINDS))}
    settings = {
        # Mutation multiplies, so an inborn weight is the logarithm of its gene.
        **dict.fromkeys(KINDS, alife.Setting(1, 0.01, 100)),
        "rate": alife.Setting(0.03, 0, 1, evolves=False),
    }

    def weights(self, turn):
        return np.log([turn.setting(kind) for kind in KINDS]).T + turn.memory["learned"]

    def act(self, turn):
        scores = np.einsum("odk,ok->od", turn.observations[:, :, -2:], self.weights(turn))
        return turn.best(np.where(turn.feature("room") > 0, scores, -np.inf)), turn.speed

    def learn(self, turn, outcome):
        seen = outcome.observed[:, -2:]
        error = outcome.reward - (seen * self.weights(turn)).sum(axis=1)
        step = turn.setting("rate") * error / (1 + (seen**2).sum(axis=1))
        turn.memory["learned"] += step[:, None] * seen
