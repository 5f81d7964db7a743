"""Run by a copy of alife that has the trait and the sense beside this file."""

import sys

import numpy as np

import alife
from alife.model.colours import coloured
from alife.render.colouring import COLOURINGS


class Picky(alife.Learner):
    caches = ["seen"]
    also_sees = ["ripe"]
    seen = []

    def act(self, turn: alife.Turn):
        self.seen.append((turn.feature("ripe").sum(), turn.feature("food").sum()))
        return turn.best(turn.feature("ripe")), turn.speed


KEYS = {
    "steps": 12,
    "world": {"width": 21, "height": 10},
    "climate": [{"name": "all", "light": 0.5, "spores": 0.1}],
    "start": {"founders": 6, "founder_levels": 2},
    "organisms": {"learners": Picky, "pigment": True, "lifespan": 2, "arising": False},
    "events": [{"at": 3, "set": {"organisms.pigment.mutation": 1}}],
}

world = alife.World(KEYS)
world.run(8)
assert Picky.seen[0][0] == 0 < Picky.seen[-1][0] < Picky.seen[-1][1]
assert max(len(each.pigment) for each in world.agents) > 2

world.save("world.npz")
loaded = alife.World.load("world.npz")
for each in (world, loaded):
    each.run(4)
assert loaded.agents.get(["pigment", "energy"]) == world.agents.get(["pigment", "energy"])

results = alife.load(alife.run(KEYS, progress=False))
living = results.lives[results.lives["died"].isna()]
assert living["pigment"].tolist() == world.agents.get("pigment")
assert results.modes(persistence=3)["novelty"].sum() > 2

assert "pigment" in COLOURINGS
_, legend = coloured(world._simulation, world._simulation.scene(), "pigment")
assert {label for label, _ in legend.entries} & set(living["pigment"])

gains = []
for pigment in ("o", "xx"):
    alone = alife.World(alife.load_scenario(KEYS, {"start.founders": 0}), cells=np.zeros((10, 21)))
    alone.place([(4, 4), (4, 5), (5, 5)], pigment=pigment)
    alone.step()
    gains.append(alone._simulation.ledger.books["light"].sum())
assert gains[1] == 3 * gains[0] > 0

assert alife.load(sys.argv[1]).lives["pigment"].isna().all()  # from before it existed
assert set(alife.World.load(f"{sys.argv[1]}/../world.npz").agents.get("pigment")) == {None}
