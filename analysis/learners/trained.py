"""The policies that reinforce.py and ppo.py train, as learners that need only NumPy."""

import numpy as np

import alife


class Linear(alife.Learner):
    also_sees = ["red", "blue", "cue"]
    settings = dict.fromkeys(
        [*alife.FEATURES, *also_sees], alife.Setting(0, -99, 99, evolves=False)
    )

    def act(self, turn):
        weights = np.column_stack([turn.setting(name) for name in self.settings])
        return turn.best(np.einsum("odf,of->od", turn.observations, weights)), turn.speed


class PPO(alife.Learner):
    also_sees = ["red", "blue", "cue"]
    files = {"layers": alife.File("ppo.npz", read=lambda file: list(np.load(file).values()))}

    def act(self, turn):
        *hidden, weights, biases = turn.file("layers")
        signal = turn.observations.reshape(len(turn), -1)
        for inner_weights, inner_biases in zip(hidden[::2], hidden[1::2], strict=True):
            signal = np.tanh(signal @ inner_weights.T + inner_biases)
        directions, distances = np.split(signal @ weights.T + biases, [6], axis=1)
        return directions.argmax(axis=1), np.minimum(distances.argmax(axis=1), turn.speed)
