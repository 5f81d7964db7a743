"""A learner with no world: the test makes up what it sees and what that pays."""

import numpy as np

import alife
from alife.extensions.memory import Newborns
from alife.learners.engine.finding import genes_of
from alife.learners.engine.group import LearnerGroup, Offer
from alife.learners.turn import LESSON, SELF
from alife.organisms.state import ORGANISM
from alife.scenario.schema.organisms import Rival
from alife.terms import NOBODY

FOOD, ROOM = (alife.FEATURES.index(name) for name in ("food", "room"))


def food_only(rng, n, mean=2.0):
    """Views that differ in nothing but food."""
    seen = np.zeros((n, 6, len(alife.FEATURES)), np.float32)
    seen[..., FOOD], seen[..., ROOM] = rng.poisson(mean, (n, 6)), 1
    return seen


class Classroom:
    def __init__(self, name, n, lineages=None, learning=True, signs=(), **settings):
        rival = Rival(name=name, label=name, learning=learning, inherit=True, settings=settings)
        self.group, self.n, self.rng = (
            LearnerGroup(rival, 1, Offer(signs)),
            n,
            np.random.default_rng(0),
        )
        self.selves = np.zeros(n, SELF)
        self.selves["id"], self.selves["speed"] = np.arange(n) + 1, 3
        self.selves["lineage"] = self.selves["id"] if lineages is None else lineages
        self.selves["neighbour"] = NOBODY
        starts = [gene.start for gene in genes_of(rival, type(self.group.learner), 0)]
        genes = np.tile(np.array(starts, np.float32), (n, 1))
        orphans = Newborns(self.selves["id"].copy(), np.full((n, 2), NOBODY, np.int32), genes)
        self.group.memory.turn_over(np.zeros(0, ORGANISM), np.empty(0, np.int64), orphans, key=2)

    @property
    def memory(self):
        return self.group.memory.rows

    @property
    def shared(self):
        return self.group.shared[0]

    def act(self, seen):
        self.selves["key"] = self.rng.integers(2**62, size=self.n)
        directions, distances = np.empty(self.n), np.empty(self.n)
        self.group.memory.lend(None)
        self.turn = self.group.act(seen, self.selves, 3, directions, distances)
        self.lessons = lessons = np.zeros(self.n, LESSON)
        lessons["row"], lessons["lineage"] = np.arange(self.n), self.selves["lineage"]
        lessons["key"], lessons["energy"] = self.rng.integers(2**62, size=self.n), 20
        lessons["direction"], lessons["distance"] = directions, distances
        lessons["observed"] = seen[lessons["row"], lessons["direction"], : len(alife.FEATURES)]
        lessons["eaten"] = lessons["observed"][:, FOOD] * (distances > 0)
        return lessons

    def pay(self, rewards):
        self.lessons["reward"] = rewards
        return self.group.learn(self.turn, self.lessons)

    def train(self, steps, per_food, noise=0.3):
        """Returns the mean food taken in the last step, less the mean on offer."""
        for _ in range(steps):
            seen = food_only(self.rng, self.n)
            eaten = self.act(seen)["eaten"]
            self.pay(per_food * eaten + self.rng.normal(0, noise, self.n))
        return eaten.mean() - seen[..., FOOD].mean()
