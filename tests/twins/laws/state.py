"""A world as dicts and lists. A cell is (row, column), and nothing here has a slot."""

import math
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
from twins import chance, land, lattice, roles
from twins.lattice import HEADINGS, MIRRORED

ROCK = "rock"
PLAIN = ("plain", 0)  # a role and a kind
# Without tissues, every cell is plain and every genome stays empty.
NO_TISSUES = SimpleNamespace(
    genome="",
    **dict.fromkeys(("plain_thrust", "level_power", "rounds"), 1),
    **dict.fromkeys(("mutation", "wear", "rule_upkeep", "kin", "neutral", "limits"), 0),
    **dict.fromkeys(("chain", "shade")),
    roles={},
    substances={},
    **dict.fromkeys(("leaf_light", "mouth_grazing", "muscle_thrust"), None),
)


@dataclass(eq=False)
class Creature:
    id: int
    cells: list
    energy: float
    born: int
    origin: str
    parents: tuple
    lineage: int
    level: int = 0
    mind_level: int = 0
    learner: int = 0
    genes: list = field(default_factory=list)  # willingness and the energy to divide come first
    rule: set | None = None  # the digits of its body rule, such as "B2"
    genome: list = field(default_factory=list)
    variety: int = 0
    species: int = 0
    recent: list = field(default_factory=list)  # the features and the reward of each of its moves
    diet: Counter = field(default_factory=Counter)  # since the last step that is logged
    eaten: Counter = field(default_factory=Counter)  # in its whole life
    digested: float = 0.0
    held: Counter = field(default_factory=Counter)
    lately: Counter = field(default_factory=Counter)  # by conversion
    portion: float = 1.0
    offspring: int = 0
    total_reward: float = 0.0
    has_changed: bool = True  # since its cells last got their roles
    wound: str | None = None
    cause: str | None = None
    scent: set = field(default_factory=set)


def total(amounts):
    """Add numbers one by one, since `sum` corrects its rounding."""
    result = 0.0
    for amount in amounts:
        result += amount
    return result


class State:
    def __init__(self, scenario, atlas, rocks, wild, learners, genes):
        self.scenario, self.config, self.seed = scenario, scenario.organisms, scenario.seed
        self.tissues, self.prices = self.config.tissues or NO_TISSUES, self.config.energy
        self.shape, self.topology = rocks.shape, scenario.world.topology
        self.learners, self.genes = learners, genes
        self.rocks = set(map(tuple, np.argwhere(rocks).tolist()))
        self.wild = dict.fromkeys(map(tuple, np.argwhere(wild).tolist()), 0)  # the age of each
        self.owner, self.role = {}, {}
        self.grounds = land.grounds_of(scenario, atlas)
        self.automaton = land.Automaton(self.shape, self.topology, "triangular", self.grounds)
        bands = lattice.bands_by_row(scenario.climate, self.shape[0])
        self.band_of_row = [scenario.climate.index(band) for band in bands]
        self.living, self.newborn, self.dying, self.dead = [], [], [], []
        self.births, self.deaths, self.bites = [], [], []  # for mechanisms
        self.now, self.next_id, self.varieties = 0, 1, {}
        self.books = Counter()  # by band and entry
        self.rewards = []  # a band, a learner, an age and the reward
        self.web = Counter()  # by species and source: bites, and the diets of the dead
        self.roles = roles.roles_of(self.tissues)
        self.kinds = {name: row["kinds"] for name, row in self.roles.items()}
        self.substances = roles.substances_of(self.tissues)
        self.conversions = roles.conversions_of(self.tissues)
        self.ground, self.sources = Counter(), Counter()  # by tile and substance
        self.flows = Counter()  # by substance and entry
        self.key_step = None  # the step whose draws are used, if it is not `now`
        self.events = Counter()  # what has happened, so that a test can tell what it has covered

    def key(self, purpose, step=None):
        return chance.key_for(self.seed, self.now if step is None else step, chance.named(purpose))

    def book(self, creature, entry, amount=1):
        self.books[creature.band, entry] += amount

    def of_level(self, name, creature):
        level = creature.mind_level if name == "vision" else creature.level
        return getattr(self.config, name)[level - 1]

    def acts_as(self, role):
        return "plain" if self.tissues.neutral else role[0]

    def does(self, role, column):
        return self.roles[self.acts_as(role)][column]

    def work(self, cell, column):
        return self.does(self.role[cell], column)

    def walk(self, cell, heading):
        return lattice.walk(self.shape, self.topology, cell, heading)

    def around(self, cell):
        return [self.walk(cell, heading)[0] for heading in HEADINGS]

    def obstacle(self, cell):
        return ROCK if cell is None or cell in self.rocks else self.owner.get(cell)

    def own_neighbours(self, creature, cell):
        return [other for other in self.around(cell) if self.owner.get(other) is creature]

    def reach(self, start, cells):
        """Return those of the cells that are connected with `start`, nearest first."""
        found = [start]
        for cell in found:
            for other in self.around(cell):
                if other in cells and other not in found:
                    found.append(other)
        return found

    def pieces(self, cells):
        found = []
        for cell in cells:
            if not any(cell in piece for piece in found):
                connected = self.reach(cell, cells)
                found.append([each for each in cells if each in connected])
        return found

    def contacts(self):
        """Return the ids of each two that touch, both ways round."""
        pairs = (
            (one, self.owner.get(c)) for at, one in self.owner.items() for c in self.around(at)
        )
        return {(one.id, other.id) for one, other in pairs if other not in (None, one)}

    def give(self, creature, cells):
        for cell in cells:
            self.wild.pop(cell, None)
            self.owner.pop(cell, None)
            if creature:
                self.owner[cell] = creature

    def go_wild(self, cells):
        self.give(None, cells)
        self.wild |= dict.fromkeys(cells, 0)

    def lose(self, creature, cell, wound):
        creature.cells = [each for each in creature.cells if each != cell]
        creature.last_cell = cell
        creature.wound, creature.has_changed = wound, True
        del self.owner[cell]

    def place(self, creature):
        """Note a body's mean row and its band, and which of its cells lie across a pole."""
        height, rows = self.shape[0], [row for row, _ in creature.cells]
        if self.topology == "torus":  # each row counts where it is nearest to the first
            rows = [min(r, r - height, r + height, key=lambda r: abs(r - rows[0])) for r in rows]
        mean, half = Fraction(sum(rows), len(rows)), Fraction(1, 2)
        row = math.ceil(mean - half) if creature.id % 2 else math.floor(mean + half)
        creature.row, creature.band = row % height, self.band_of_row[row % height]
        creature.mirrored, queue = {creature.cells[0]: False}, [creature.cells[0]]
        for cell in queue:
            for other, crossed in (self.walk(cell, heading) for heading in HEADINGS):
                if other in creature.cells and other not in creature.mirrored:
                    creature.mirrored[other] = creature.mirrored[cell] != crossed
                    queue.append(other)

    def heading_of(self, creature, cell, heading):
        return MIRRORED[heading] if creature.mirrored[cell] else heading

    def strips(self):
        """Return the living of each strip, with the strips in the order of their turns."""
        height = self.shape[0]
        n = height // (132 + 2 * max(self.config.speed)) // 2 * 2
        if n < 4:
            return [list(self.living)]
        early = list(range((self.now - 1) % 2, n, 2))
        order = early + [(strip + 1) % n for strip in early]
        return [[each for each in self.living if each.row * n // height == s] for s in order]
