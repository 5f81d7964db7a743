"""A built-in learner with no world: the test makes up what it sees and what that pays."""

import numpy as np

import alife
from alife.jit.draws import Clock
from alife.learners.engine.finding import genes_of
from alife.learners.engine.group import LearnerContext, TurnPlaces
from alife.learners.engine.learners import new_group
from alife.learners.engine.turns import Turns
from alife.organisms.population import Population
from alife.scenario.keys.organisms import Rival
from alife.terms import ALIVE, NOBODY

FOOD, ROOM = (alife.FEATURES.index(name) for name in ("food", "room"))
SPEED = 3


def food_only(rng, n, mean=2.0):
    """Return views that differ in nothing but food."""
    seen = np.zeros((n, 6, len(alife.FEATURES)), np.float32)
    seen[..., FOOD], seen[..., ROOM] = rng.poisson(mean, (n, 6)), 1
    return seen


def add_newborns(population, n):
    """List so many newborns with no bodies and no parents, and return their slots."""
    population.make_room(n)
    slots, table = population.free[: population.n_free][::-1][:n].copy(), population.table
    population.order[population.n : population.n + n] = table["slot"][slots] = slots
    table["id"][slots] = table["lineage"][slots] = population.next_id + np.arange(n)
    table["parent_slots"][slots], table["cause"][slots] = NOBODY, ALIVE
    population.genes[slots] = [gene.start for gene in population.gene_list]
    population.n, population.n_free = population.n + n, population.n_free - n
    population.next_id += n
    population.n_born = population.n_changes = n
    return slots


class Classroom:
    """Each organism's place in `moves` is also its row in `memory`."""

    def __init__(self, name, n, lineages=None, learning=True, signs=(), **settings):
        rival = Rival(name=name, label=name, learning=learning, inherit=True, settings=settings)
        population, self.n, self.rng = Population(), n, np.random.default_rng(0)
        self.group = group = new_group(rival, LearnerContext(population, Clock(), signs))
        group.join(0, population.add_genes(genes_of(rival, type(group.learner), 0)).start)
        slots = add_newborns(population, n)
        if lineages is not None:
            population.table["lineage"][slots] = lineages

        n_features = len(group.learner.names)
        self.turns, lessons = (Turns(1, n_features, len(group.features)) for _ in range(2))
        self.turns.make_room(n)
        group.seat(TurnPlaces(0, self.turns, lessons, group.features, 2))
        group.renewing().make()
        self.turns.count[0], self.moves = n, self.turns.moves[:n]
        self.moves["row"] = population.table["memory_row"][slots]
        self.moves["lineage"] = population.table["lineage"][slots]
        self.moves["neighbour"], self.moves["energy"] = NOBODY, 20

    @property
    def memory(self):
        """Views by name, without the padding."""
        return self.group.memory.layout.views(self.group.memory.rows[: self.n])

    def shared_by(self, lineage=0):
        return {name: each[0, ...] for name, each in self.group.shared_by(lineage)[0].items()}

    shared = property(shared_by)

    def act(self, seen):
        """Show them `seen[organism, direction, feature]`, and return their moves."""
        moves, n_features = self.moves, self.turns.n_features
        self.turns.seen[: self.n, :, :6] = seen.transpose(0, 2, 1)
        moves["key"] = self.rng.integers(2**62, size=self.n)
        moves["direction"], moves["distance"], moves["payment"] = 0, SPEED, 0
        for call in self.group.choosing():
            call.make()
        moves["observed"][:, :n_features] = seen[range(self.n), moves["direction"], :n_features]
        moves["eaten"] = moves["observed"][:, FOOD] * (moves["distance"] > 0)
        return moves.copy()

    def pay(self, rewards):
        """Let them learn from these rewards, and return what each pays to its neighbour."""
        self.moves["key"], self.moves["reward"] = self.rng.integers(2**62, size=self.n), rewards
        self.lessons = self.moves.copy()
        for call in (*self.group.studying(), *self.group.bargaining()):
            call.make()
        return self.moves["payment"].copy()

    def train(self, steps, per_food, noise=0.3):
        """Return the mean food taken in the last step, less the mean on offer."""
        for _ in range(steps):
            seen = food_only(self.rng, self.n)
            eaten = self.act(seen)["eaten"]
            self.pay(per_food * eaten + self.rng.normal(0, noise, self.n))
        return eaten.mean() - seen[..., FOOD].mean()
