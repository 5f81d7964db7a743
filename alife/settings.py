"""List the settings of the built-in learners and mechanisms, with their defaults and limits.

They are plain data, so that a scenario can store every default without loading a kernel.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    """A Setting is a number of a learner or a mechanism that a scenario can set.

    `start` is its default, and `low` and `high` are the limits of its value. A learner's setting is
    also a gene, which mutation scales between those limits, unless `evolves` is false.
    """

    start: float
    low: float
    high: float
    evolves: bool = True


class Switch(Setting):
    """A Switch is a built-in learner's setting that is true, unless a scenario makes it false."""

    def __init__(self) -> None:
        super().__init__(True, 0, 1, evolves=False)


_GENETIC = {
    "variation": Setting(0.2, 0.01, 2),  # the standard deviation of a weight's mutation
    "forgetting": Setting(0.08, 0.005, 1),  # the weight of the latest move in a fitness
    "generation": Setting(6, 1, 1000, evolves=False),  # steps
    "elite": Switch(),  # the fittest policy always steers. Without it, the policies take turns.
    "crossover": Switch(),  # without it, a child is a mutated copy of the fittest
}
_ANALOGY = {
    "softness": Setting(10, 0.1, 1000),  # how little one move must be fitted, per move so far
    "curiosity": Setting(1, 0, 50),  # it tries a whim with the chance curiosity / (1 + moves)
    "span": Setting(1e30, 1, 1e30, evolves=False),  # the most moves that `softness` counts
    "reach": Setting(40, 0.1, 1e6, evolves=False),  # the squared distance that halves likeness
    "kernel": Switch(),  # without it, likeness is a plain dot product
}
_RULE_SPAN = Setting(200, 1, 1e9, evolves=False)  # the most evidence that a rule can have
_NETWORK = {
    "span": Setting(30_000, 1, 1e9, evolves=False),  # the most evidence for a direct weight
    # How many times `rate` the weights into the hidden layer learn at. Little blame reaches them.
    "inner_rate": Setting(10, 0, 100, evolves=False),
}

LEARNER_SETTINGS: dict[str, dict[str, Setting]] = {
    "bayes": {
        "noise": Setting(2.0, 0.1, 20),  # the standard deviation that it expects of a reward
        "daring": Setting(0.3, 0, 3),  # 1 samples the posterior, and less keeps nearer its mean
        "drift": Setting(0.005, 0, 1, evolves=False),  # the share of its doubt that returns a step
    },
    "genetic": _GENETIC,
    "analogy": _ANALOGY,
    "rules": {
        "doubt": Setting(2.5, 0, 50),  # the error that a rule must remove, in variances
        "curiosity": Setting(1, 0, 50),
        "span": _RULE_SPAN,
        "conditions": Switch(),  # without them, a rule has no "if"
    },
    "gradient": {
        "rate": Setting(0.01, 0.0001, 0.2),
        "curiosity": Setting(1, 0, 50),
        "settling": Setting(10, 1, 1e9, evolves=False),  # moves, after which `rate` has fallen
        **_NETWORK,
        "hidden_layer": Switch(),  # without it, only the direct connections learn
    },
    "process": {
        "change": Setting(0.02, 0.001, 1),  # the chance per step that the situation is drawn anew
        "foresight": Setting(0.8, 0, 0.95),  # the weight of what a move leads to
        # Per lesson, the share of the way that a weight's doubt returns to its prior.
        "drift": Setting(2e-6, 0, 1, evolves=False),
        # A situation believed less than this learns nothing. At a half, each specialises.
        "unlikely": Setting(0.15, 0, 0.5, evolves=False),
        "hidden_state": Switch(),  # without it, there is one situation
    },
    "market": {
        **_GENETIC,
        "price": Setting(0.2, 0.001, 10),  # the energy that it asks for a policy
        "caution": Setting(0.5, 0, 100),  # how much fitter than its own a policy must be to buy
        "trade": Switch(),
    },
    "clan": {"shared_memory": Switch(), **_ANALOGY},  # without that, each keeps its own cases
    "regulation": {
        "doubt": Setting(4, 0, 50),
        "leeway": Setting(0.05, 0, 100),  # how far below the lawful best a move may be
        "foresight": Setting(0.8, 0, 0.95),
        "span": _RULE_SPAN,
        "law_span": Setting(8000, 1, 1e9, evolves=False),  # the most evidence that a law can have
        "conditions": Switch(),
        "rulebook": Switch(),  # without it, each has only its own rules
    },
    "ecology": {
        "care": Setting(0.5, 0, 20),  # the energy that a unit of log stock is worth to it
        "rate": Setting(0.002, 0.0001, 0.2),
        "foresight": Setting(0.8, 0, 0.95),
        "curiosity": Setting(0.02, 0, 1),
        **_NETWORK,
        # If set, it has no care until the food in the label's sight has once fallen to this share
        # of the most that it has known. From then on `care` is in units of that lost plenty.
        "famine": Setting(0, 0, 1, evolves=False),
    },
    # Each starts midway on the scale of mutation, so that drift alone favours neither end.
    "master": {
        "products": Setting(0.032, 0.001, 1),
        "tests": Setting(0.032, 0.001, 1),
        "tolerance": Setting(0.17, 0.01, 3),
        "scepticism": Setting(0.3, 0.03, 3),
        "foresight": Setting(0.095, 0.01, 0.9),
        "rate": Setting(0.32, 0.01, 10),
        "settling": Setting(0.032, 0.001, 1),
        "drift": Setting(0.017, 0.001, 0.3),
        "curiosity": Setting(0.022, 0.001, 0.5),
        "daring": Setting(0.17, 0.01, 3),
        "trust": Setting(0.032, 0.001, 1),
        "imitation": Setting(0.032, 0.001, 1),
    },
    "drift": {"pull": Setting(0.5, 0, 1)},  # toward the equator
    "greedy": {
        "prey": Setting(3.0, 0, 100),  # what a cell of prey is worth, in wild cells
        "beyond": Setting(0.25, 0, 1),  # what a meal out of reach is worth, as a share
        "fear": Setting(3.0, 0, 100),
    },
    "oracle": {
        "beyond": Setting(0, 0, 1, evolves=False),  # what a wild cell out of reach is worth
        "leave": Setting(0, 0, 1000, evolves=False),  # it rests while fewer wild cells are in sight
    },
}

MECHANISM_SETTINGS: dict[str, dict[str, Setting]] = {
    "plague": {
        "outbreak": Setting(0.005, 0, 1),  # the chance per step of being exposed with no contact
        "contagion": Setting(0.1, 0, 1),  # the chance per step of being exposed by one sick body
        "recovery": Setting(0.1, 0, 1),  # the chance per step
        "cost": Setting(1.0, 0, 100),  # energy per step, while sick
        "price": Setting(0.2, 0, 100),  # energy per step, for full resistance
    },
    "thermal": {
        "base": Setting(10, 0, 1000),  # the temperature in the dark. It warms with no more food.
        "per_light": Setting(10, 0, 1000),  # degrees for each unit of light
        "cost": Setting(0.002, 0, 10),  # energy per step and cell, for each degree off, squared
    },
    "scent": {
        "spread": Setting(0.5, 0, 1),
        "decay": Setting(0.1, 0, 1),
        "strength": Setting(2, 0, 100),  # left on each cell of the body, by a full mark
        "cost": Setting(0.02, 0, 100),  # energy, for a full mark
    },
    "gifts": {
        "cost": Setting(0.5, 0, 100),  # energy per step, for a full gift
        "benefit": Setting(3, 1, 100),  # what the taker gets for each unit that is given
        "shuffle": Setting(0, 0, 1),  # the share of the gifts that change takers among themselves
    },
}
MECHANISM_GENES: dict[str, dict[str, Setting]] = {
    "plague": {"resistance": Setting(0.2, 0.01, 1)},  # the chance of shrugging off an exposure
    "thermal": {"preferred": Setting(15, 1, 1000)},  # the temperature that costs nothing
    "gifts": {"tag": Setting(1, 1e-30, 1e30)},  # it does nothing, so only kin are alike in it
}


def defaults(name: str) -> dict[str, float]:
    """Return the default settings of a built-in learner or mechanism. A user's class has none."""
    tables = (LEARNER_SETTINGS, MECHANISM_SETTINGS, MECHANISM_GENES)
    return {key: float(each.start) for table in tables for key, each in table.get(name, {}).items()}


def non_default(name: str, settings: Mapping[str, float]) -> dict[str, float]:
    """Return those of a learner's or mechanism's settings that differ from its defaults."""
    usual = defaults(name)
    return {key: value for key, value in settings.items() if value != usual.get(key)}
