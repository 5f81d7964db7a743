"""A learner that evolution assembles. Each gene is the strength of one part of an algorithm.

At its core it predicts a move's reward as a weighted sum of terms, and corrects the weights by its
error. A gene near its lower limit all but removes its part, and one near the upper limit makes that
part rule.
"""

from collections.abc import Mapping
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from alife.extensions.declarations import State
from alife.learners.builtin.habit import HABIT_SPAN, SCALE
from alife.learners.engine.adaptable import Adaptable
from alife.learners.engine.compiled_learner import table
from alife.learners.turn import Outcome, Turn
from alife.settings import LEARNER_SETTINGS
from alife.terms import N_DIRECTIONS, NOBODY, Array

STANDS_OUT = 0.5  # a feature passes its test if it is this many units above its surroundings
MARKED = 2  # a part shows in `explain` once its gene is this many times its start

# By what they decide: what each gene does when it is high.
PARTS: dict[str, dict[str, str]] = {
    "represents": {
        "products": "lets its surroundings change what a feature is worth",
        "tests": "asks whether a feature stands out, as a rule does",
    },
    "scores an error": {
        "tolerance": "overlooks small errors",
        "scepticism": "discounts large errors",
        "foresight": "counts what a move leads to",
    },
    "updates": {
        "rate": "takes long steps",
        "settling": "grows sure of a weight as evidence mounts, as Bayes does",
        "drift": "lets its doubt return",
    },
    "explores": {
        "curiosity": "follows whims",
        "daring": "acts on a sample of what it might believe",
    },
    "shares": {
        "trust": "leans toward what its whole label believes",
        "imitation": "copies a neighbour that does better",
    },
}


def _n_terms(n_features: int) -> int:
    """The move's features, their tests, their products with the surroundings, and those alone."""
    return n_features * (n_features + 3)


def _blocks(terms: Array, n: int) -> tuple[Array, Array, Array, Array]:
    plain, tests, products, surroundings = np.split(terms, [n, 2 * n, n * (n + 2)], axis=-1)
    return plain, tests, products.reshape(*terms.shape[:-1], n, n), surroundings


def _view(turn: Turn) -> tuple[Array, Array]:
    """How each direction differs from the surroundings, and how those differ from the usual."""
    scale, around = SCALE[: turn.observations.shape[2]], turn.observations.mean(axis=1)
    usual = np.where(turn.memory["n_moves"][:, None] > 0, turn.memory["usual_view"], around)
    return (turn.observations - around[:, None]) * scale, (around - usual) * scale


def _gene(turn: Turn, name: str) -> Array:
    return turn.setting(name)[:, None]


def _terms_of(move: Array, surroundings: Array) -> Array:
    products = (surroundings[:, :, None] * move[:, None, :]).reshape(len(move), -1)
    return np.hstack([move, move > STANDS_OUT, products, surroundings])


def _gain(turn: Turn, outcome: Outcome) -> Array:
    """How far the reward was above the usual. Updates what is usual."""
    memory = turn.memory
    gain = (outcome.reward - memory["usual_reward"]).astype(np.float32)
    memory["n_moves"] = np.minimum(memory["n_moves"] + 1, HABIT_SPAN)
    memory["usual_reward"] += gain / memory["n_moves"]
    unusual = turn.observations.mean(axis=1) - memory["usual_view"]
    memory["usual_view"] += unusual / memory["n_moves"][:, None]
    return gain


def _error(turn: Turn, terms: Array) -> Array:
    """That of the move before, now that `terms` shows where it led."""
    memory = turn.memory
    ahead = turn.setting("foresight") * np.vecdot(memory["weights"], terms)
    error = memory["last_gain"] + ahead - np.vecdot(memory["weights"], memory["last_terms"])
    excess = np.maximum(abs(error) - turn.setting("tolerance"), 0)
    return np.sign(error) * np.minimum(excess, 1 / turn.setting("scepticism"))


def _correct(turn: Turn, error: Array) -> None:
    """A Kalman step with a doubt for each weight. Unless doubt settles, it is the delta rule."""
    terms, doubt = turn.memory["last_terms"], turn.memory["doubt"]
    lever = _gene(turn, "rate") * doubt * terms
    _, tests, products, _ = _blocks(lever, turn.observations.shape[2])
    tests *= _gene(turn, "tests")
    products *= _gene(turn, "products")[:, :, None]
    lever /= 1 + np.vecdot(lever, terms)[:, None]
    turn.memory["weights"] += lever * error[:, None]
    doubt *= 1 - _gene(turn, "settling") * lever * terms
    doubt += _gene(turn, "drift") * (1 - doubt)


def _share(turn: Turn) -> None:
    weights, usual, neighbour = turn.memory["weights"], turn.memory["usual_reward"], turn.neighbour
    is_outdone = (neighbour != NOBODY) & (usual[neighbour] > usual)
    weights += _gene(turn, "imitation") * is_outdone[:, None] * (weights[neighbour] - weights)
    weights += _gene(turn, "trust") * (weights.mean(axis=0) - weights)


class Master(Adaptable):
    settings = LEARNER_SETTINGS["master"]

    def own_state(self, n_features: int) -> dict[str, State]:
        n_terms = _n_terms(n_features)
        return {
            "weights": State(n_terms, average=True),
            "doubt": State(n_terms, start=1, average=True),
            "last_terms": State(n_terms, inherit=False),
            "last_gain": State(inherit=False),
            "usual_view": State(n_features),
            "usual_reward": State(),
            "n_moves": State(),
        }

    def act(self, turn: Turn) -> tuple[ArrayLike, ArrayLike]:
        moves, surroundings = _view(turn)
        n = moves.shape[2]
        plain, tests, products, _ = _blocks(turn.memory["weights"], n)
        guess = sqrt(12) * (turn.random(n) - 0.5) * np.sqrt(turn.memory["doubt"][:, :n])
        worth = plain + np.einsum("os,osf->of", surroundings, products)
        worth += _gene(turn, "daring") * guess
        scores = np.vecdot(moves, worth[:, None]) + np.vecdot(moves > STANDS_OUT, tests[:, None])
        has_a_whim = turn.random()[:, None] < _gene(turn, "curiosity")
        return turn.best(np.where(has_a_whim, turn.random(N_DIRECTIONS), scores)), turn.speed

    def learn(self, turn: Turn, outcome: Outcome) -> None:
        moves, surroundings = _view(turn)
        terms = _terms_of(moves[np.arange(len(turn)), outcome.direction], surroundings)
        _correct(turn, _error(turn, terms))
        _share(turn)
        turn.memory["last_terms"], turn.memory["last_gain"] = terms, _gain(turn, outcome)

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        lines = [self._in_words(job, memory) for job in PARTS]
        n = len(memory["usual_view"])
        worth = table(self.names, [("worth", memory["weights"][:n] * SCALE[:n])])
        return "\n".join([*lines, "Energy it expects from one unit more, as a rule:", worth])

    def _in_words(self, job: str, genes: Mapping[str, Array]) -> str:
        lines = [f"How it {job}:"]
        for name, doing in PARTS[job].items():
            ratio = genes[name] / self.settings[name].start
            how = "strongly" if ratio >= MARKED else "somewhat" if ratio > 1 / MARKED else "hardly"
            lines.append(f"  {how:<9}{doing} ({name} {genes[name]:.2g})")
        return "\n".join(lines)
