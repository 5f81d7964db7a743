"""List the settings of the built-in learners and mechanisms, with their defaults and limits.

They are plain data, so that a scenario can store every default without loading a kernel. The
comment that begins with `#:` above each setting is its meaning in docs/reference/settings.md.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    """A Setting is a number of a learner or a mechanism that a scenario can set.

    Declare it in the class, as in `settings = {"rate": Setting(0.1, 0.001, 1)}`, and read it with
    `turn.setting("rate")` in a learner or `now.setting("rate")` in a mechanism.

    - `start` is the default, which must lie between the limits.
    - `low` and `high` are the least and the greatest value allowed. A scenario that gives a value
      outside them is refused.
    - `evolves` says whether a learner's setting is also a gene.

    If a setting is a gene, each organism has its own value. An organism with no parent gets the
    scenario's value, and an offspring inherits its parent's. A mutation multiplies the value by a
    random factor and keeps it within the limits, so a gene that starts at 0 stays at 0. With
    `evolves=False`, all of the learner's organisms have the scenario's value.

    A mechanism's `settings` never evolve, whatever `evolves` says. To give a mechanism a gene, put
    the Setting in its `genes`, and read it with `now.gene`.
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
    #: The standard deviation of the noise that is added to each weight of a new policy. A high
    #: value makes new policies very unlike their parents.
    "variation": Setting(0.2, 0.01, 2),
    #: The weight of the latest move in a policy's fitness. A high value judges policies by their
    #: last few moves alone.
    "forgetting": Setting(0.08, 0.005, 1),
    #: The number of moves between one new policy and the next. A high value tests each policy for
    #: longer, and breeds fewer.
    "generation": Setting(6, 1, 1000, evolves=False),
    #: Whether the fittest policy always chooses the move. If false, the policies take turns.
    "elite": Switch(),
    #: Whether a new policy mixes the weights of the best two. If false, it is a mutated copy of the
    #: best one.
    "crossover": Switch(),
}
_ANALOGY = {
    #: How strongly the weights of the cases resist being changed by one move. The resistance grows
    #: with each move that is learned from. A high value learns slowly and steadily.
    "softness": Setting(10, 0.1, 1000),
    #: How often it tries a random direction. The chance is `curiosity / (1 + moves)`, where `moves`
    #: counts the moves that it has learned from, so a high value explores for longer.
    "curiosity": Setting(1, 0, 50),
    #: The number of moves after which the resistance that `softness` sets stops growing. A low
    #: value keeps it able to adapt, and a high one lets it settle for good.
    "span": Setting(1e30, 1, 1e30, evolves=False),
    #: The squared distance between two moves' features at which their likeness is halved. A high
    #: value lets a case speak for moves that are very unlike it.
    "reach": Setting(40, 0.1, 1e6, evolves=False),
    #: Whether likeness falls with distance. If false, `reach` is ignored, and the learner can find
    #: only straight-line relations between features and reward.
    "kernel": Switch(),
}
_NETWORK = {
    #: The most evidence that a direct connection can gather. The more evidence it has, the less a
    #: new move changes it, so a high value makes it steady but slow to adapt.
    "span": Setting(30_000, 1, 1e9, evolves=False),
    #: How many times faster than `rate` the weights into the hidden layer learn. A high value
    #: reshapes the hidden units quickly, and at 0 they stay as they began.
    "inner_rate": Setting(10, 0, 100, evolves=False),
}

LEARNER_SETTINGS: dict[str, dict[str, Setting]] = {
    "bayes": {
        #: The standard deviation that it expects a reward to have by chance. With a high value it
        #: trusts each reward less, and changes its beliefs slowly.
        "noise": Setting(2.0, 0.1, 20),
        #: How far the weights that it acts on may stray from its best estimates. At 0 it acts on
        #: those estimates, and at 1 on a fair draw from its beliefs. A high value explores more.
        "daring": Setting(0.3, 0, 3),
        #: The share of its first uncertainty that returns after each move. A high value forgets old
        #: evidence quickly, which helps in a world that changes.
        "drift": Setting(0.005, 0, 1, evolves=False),
    },
    "genetic": _GENETIC,
    "analogy": _ANALOGY,
    "rules": {
        #: How much error a new rule must remove before it is adopted, as a multiple of the variance
        #: of the errors. A high value adopts only rules with strong evidence.
        "doubt": Setting(2.5, 0, 50),
        #: How often it tries a random direction. The chance is `curiosity / (1 + moves)`, where
        #: `moves` counts the moves that it has learned from, so a high value explores for longer.
        "curiosity": Setting(1, 0, 50),
        #: The most evidence that one of an organism's rules can gather. The more evidence a rule
        #: has, the less a new move changes it, so a high value makes rules steady but slow to
        #: adapt.
        "span": Setting(200, 1, 1e9, evolves=False),
        #: Whether a rule can have a condition. If false, every rule applies to every move.
        "conditions": Switch(),
    },
    "gradient": {
        #: The size of the steps by which the hidden layer learns. A high value learns fast, but is
        #: thrown about by chance rewards.
        "rate": Setting(0.01, 0.0001, 0.2),
        #: How often it tries a random direction. The chance is `curiosity / (1 + moves)`, where
        #: `moves` counts the moves that it has learned from, so a high value explores for longer.
        "curiosity": Setting(1, 0, 50),
        #: How long the steps stay large. They are divided by `sqrt(1 + moves / settling)`, so a
        #: high value keeps them near `rate` for longer.
        "settling": Setting(10, 1, 1e9, evolves=False),
        **_NETWORK,
        #: Whether the hidden layer learns. If false, only the direct connections do.
        "hidden_layer": Switch(),
    },
    "process": {
        #: The chance that it assumes, at each step, that the situation has been drawn anew. A high
        #: value drops a belief quickly, and a low one holds it through a few surprises.
        "change": Setting(0.02, 0.001, 1),
        #: How much the value of the next move counts toward the value of this one. At 0 only the
        #: immediate reward counts, and a high value favours moves that lead somewhere good.
        "foresight": Setting(0.8, 0, 0.95),
        #: The share of the models' first uncertainty that returns with each move that they learn
        #: from. A high value forgets old evidence quickly.
        "drift": Setting(2e-6, 0, 1, evolves=False),
        #: A situation's model learns from a move only if the belief in that situation is above
        #: this. At 0.5 only the likelier one learns, so each model specialises.
        "unlikely": Setting(0.15, 0, 0.5, evolves=False),
        #: Whether there are two situations. If false, there is one model for all times.
        "hidden_state": Switch(),
    },
    "market": {
        **_GENETIC,
        #: The energy that it asks for a copy of its best policy. A high price earns more from each
        #: sale, but fewer neighbours can afford it.
        "price": Setting(0.2, 0.001, 10),
        #: How much fitter than its own best policy a neighbour's must be before it buys. With a
        #: high value it seldom buys.
        "caution": Setting(0.5, 0, 100),
        #: Whether policies are bought and sold. If false, it learns as `genetic` does.
        "trade": Switch(),
    },
    "clan": {
        #: Whether a lineage shares one set of cases. If false, each organism keeps its own, as in
        #: `analogy`.
        "shared_memory": Switch(),
        **_ANALOGY,
    },
    "regulation": {
        #: How much error a rule must remove before an organism adopts it as its own, as a multiple
        #: of the variance of the errors. A high value adopts only rules with strong evidence.
        "doubt": Setting(4, 0, 50),
        #: How far a move may score below the best one, by the laws, and still be allowed. At 0 the
        #: laws alone decide, and a high value lets an organism's own rules overrule them.
        "leeway": Setting(0.05, 0, 100),
        #: How much the value of the next move counts toward the value of this one. At 0 only the
        #: immediate reward counts, and a high value favours moves that lead somewhere good.
        "foresight": Setting(0.8, 0, 0.95),
        #: The most evidence that one of an organism's rules can gather. The more evidence a rule
        #: has, the less a new move changes it, so a high value makes rules steady but slow to
        #: adapt.
        "span": Setting(200, 1, 1e9, evolves=False),
        #: The most evidence that a law can gather. A high value makes laws steady, but slow to
        #: adapt and slow to be repealed.
        "law_span": Setting(8000, 1, 1e9, evolves=False),
        #: Whether a rule can have a condition. If false, every rule applies to every move.
        "conditions": Switch(),
        #: Whether there are shared laws. If false, each organism has only its own rules.
        "rulebook": Switch(),
    },
    "ecology": {
        #: How much it minds using up the food in sight. It takes `care` times the fall in the
        #: logarithm of that food off its reward. A high value leaves scarce food alone.
        "care": Setting(0.5, 0, 20),
        #: The size of the steps by which the hidden layer learns at first. They shrink to a tenth
        #: as the network gains experience. A high value learns fast, but less steadily.
        "rate": Setting(0.002, 0.0001, 0.2),
        #: How much the value of the next move counts toward the value of this one. At 0 only the
        #: immediate reward counts, and a high value favours moves that lead somewhere good.
        "foresight": Setting(0.8, 0, 0.95),
        #: The chance that it tries a random option. The chance falls as the network gains
        #: experience, and has halved after 5,000 moves. A high value explores more.
        "curiosity": Setting(0.02, 0, 1),
        **_NETWORK,
        #: Above 0, it has no `care` until the mean food in its organisms' sight has once fallen
        #: below this share of its peak. From then on `care` is multiplied by that peak. With a high
        #: value, a mild shortage is enough.
        "famine": Setting(0, 0, 1, evolves=False),
    },
    # Each starts midway on the scale of mutation, so that drift alone favours neither end.
    "master": {
        #: How fast it learns that a feature's worth depends on the surroundings. With a high value
        #: it can learn that red is good only while the cue is on.
        "products": Setting(0.032, 0.001, 1),
        #: How fast it learns a fixed bonus for a direction in which a feature stands out. With a
        #: high value it acts more as if it had if-then rules.
        "tests": Setting(0.032, 0.001, 1),
        #: The size of error, in energy, that it overlooks. With a high value it learns only from
        #: large surprises.
        "tolerance": Setting(0.17, 0.01, 3),
        #: How much it distrusts large errors. An error counts for at most `1 / scepticism`, so with
        #: a high value one feast or disaster teaches it little.
        "scepticism": Setting(0.3, 0.03, 3),
        #: How much the value of the next move counts toward the value of this one. At 0 only the
        #: immediate reward counts, and a high value favours moves that lead somewhere good.
        "foresight": Setting(0.095, 0.01, 0.9),
        #: The size of the steps by which it corrects its weights. A high value learns fast, but is
        #: thrown about by chance rewards.
        "rate": Setting(0.32, 0.01, 10),
        #: How quickly it grows sure of a weight as evidence mounts. With a high value its steps
        #: soon shrink, as those of `bayes` do.
        "settling": Setting(0.032, 0.001, 1),
        #: The share of its first uncertainty that returns after each move. A high value keeps it
        #: ready to learn again.
        "drift": Setting(0.017, 0.001, 0.3),
        #: The chance that it tries a random direction, which does not fall with age. A high value
        #: explores more.
        "curiosity": Setting(0.022, 0.001, 0.5),
        #: How much noise it adds to the weights that it is unsure of, before it chooses. A high
        #: value explores more where it knows least.
        "daring": Setting(0.17, 0.01, 3),
        #: The share of the way that its weights move, in each step, toward the mean of all
        #: organisms with its label. With a high value they all think alike.
        "trust": Setting(0.032, 0.001, 1),
        #: The share of the way that its weights move, in each step, toward those of a neighbour
        #: whose recent rewards are higher. A high value copies that neighbour almost at once.
        "imitation": Setting(0.032, 0.001, 1),
    },
    "drift": {
        #: How strongly its draw favours the equator. At 0 it moves as `random` does, and at 1 it
        #: never draws a direction that leads toward a pole.
        "pull": Setting(0.5, 0, 1),
    },
    "greedy": {
        #: What a cell of prey is worth to it, in wild cells. With a high value it hunts more than
        #: it grazes.
        "prey": Setting(3.0, 0, 100),
        #: What food and prey are worth if they are in sight but out of reach, as a share of their
        #: worth within reach. With a high value it heads for distant meals.
        "beyond": Setting(0.25, 0, 1),
        #: How much a predator counts against a direction, in wild cells. With a high value it gives
        #: up meals to keep away.
        "fear": Setting(3.0, 0, 100),
    },
    "oracle": {
        #: What a wild cell is worth to it, in energy, if it is in sight but out of reach. With a
        #: high value it heads for distant cells, whatever their colour.
        "beyond": Setting(0, 0, 1, evolves=False),
        #: It rests while fewer than this many wild cells are in sight. A high value leaves more
        #: food to grow back.
        "leave": Setting(0, 0, 1000, evolves=False),
    },
}

MECHANISM_SETTINGS: dict[str, dict[str, Setting]] = {
    "plague": {
        #: The chance in each step that an organism is exposed to the disease without any contact. A
        #: high value keeps starting new outbreaks.
        "outbreak": Setting(0.005, 0, 1),
        #: The chance in each step that an organism is exposed by each sick body that it touches. A
        #: high value spreads the disease quickly through a crowd.
        "contagion": Setting(0.1, 0, 1),
        #: The chance in each step that a sick organism gets well. A high value makes the illness
        #: short.
        "recovery": Setting(0.1, 0, 1),
        #: The energy that a sick organism pays in each step. A high value makes the disease deadly.
        "cost": Setting(1.0, 0, 100),
        #: The energy that full resistance costs in each step. An organism pays this times its
        #: `resistance`, so a high value selects against resistance.
        "price": Setting(0.2, 0, 100),
    },
    "thermal": {
        #: The temperature where there is no light. Raising it warms the whole world without feeding
        #: it.
        "base": Setting(10, 0, 1000),
        #: The degrees that each unit of light adds. A high value makes the bands differ more. With
        #: the defaults, the bands of `earth` have 10, 12 and 25 degrees.
        "per_light": Setting(10, 0, 1000),
        #: The energy that each cell pays in a step for a mismatch of one degree. The payment grows
        #: with the square of the mismatch. A high value confines organisms to the bands that suit
        #: them.
        "cost": Setting(0.002, 0, 10),
    },
    "scent": {
        #: The share of a cell's scent that passes to its neighbours in each step. A high value
        #: blurs a trail quickly.
        "spread": Setting(0.5, 0, 1),
        #: The share of the scent that is lost in each step. A high value makes trails short-lived.
        "decay": Setting(0.1, 0, 1),
        #: The scent that a full mark leaves on each cell under the body. A high value makes marks
        #: easier to sense.
        "strength": Setting(2, 0, 100),
        #: The energy that a full mark costs. A high value selects against marking.
        "cost": Setting(0.02, 0, 100),
    },
    "gifts": {
        #: The energy that a full gift takes from the giver, in each step. A high value makes gifts
        #: large.
        "cost": Setting(0.5, 0, 100),
        #: The energy that the taker gets for each unit that is given. A high value lets giving pay
        #: even among distant kin.
        "benefit": Setting(3, 1, 100),
        #: The share of the gifts whose takers are swapped at random. At 1 a gift is no likelier to
        #: reach kin than anybody else, which makes a control.
        "shuffle": Setting(0, 0, 1),
    },
}
MECHANISM_GENES: dict[str, dict[str, Setting]] = {
    "plague": {
        #: The chance that an organism stays well when it is exposed. With a high value it seldom
        #: falls ill, but pays more of `price`.
        "resistance": Setting(0.2, 0.01, 1),
    },
    "thermal": {
        #: The temperature at which the organism pays nothing. A high value suits the bright bands.
        "preferred": Setting(15, 1, 1000),
    },
    "gifts": {
        #: A gene that does nothing, so that only kin are alike in it. It is used to measure
        #: relatedness, and its size does not matter.
        "tag": Setting(1, 1e-30, 1e30),
    },
}


def defaults(name: str) -> dict[str, float]:
    """Return the default settings of a built-in learner or mechanism. A user's class has none."""
    tables = (LEARNER_SETTINGS, MECHANISM_SETTINGS, MECHANISM_GENES)
    return {key: float(each.start) for table in tables for key, each in table.get(name, {}).items()}


def non_default(name: str, settings: Mapping[str, float]) -> dict[str, float]:
    """Return those of a learner's or mechanism's settings that differ from its defaults."""
    usual = defaults(name)
    return {key: value for key, value in settings.items() if value != usual.get(key)}
