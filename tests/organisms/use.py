"""Run by a copy of alife that has the trait beside this file."""

import sys

import alife
from alife.world.colours import coloured
from alife.world.pictures.colouring import COLOURINGS

KEYS = {
    "steps": 12,
    "world": {"width": 21, "height": 10},
    "climate": [{"name": "all", "light": 0.5, "spores": 0.1}],
    "start": {"founders": 6, "founder_levels": 2},
    "organisms": {"learners": "greedy", "pigment": True, "lifespan": 2, "arising": False},
    "events": [{"at": 3, "set": {"organisms.pigment.start": 2}}],
}

world = alife.World(KEYS)
world.run(8)
assert max(len(each.pigment) for each in world.agents) > 2

world.save("world.npz")
loaded = alife.World.load("world.npz")
for each in (world, loaded):
    each.run(4)
assert loaded.agents.get(["pigment", "energy"]) == world.agents.get(["pigment", "energy"])

results = alife.load(alife.run(KEYS, progress=False))
living = results.lives[results.lives["died"].isna()]
assert living["pigment"].tolist() == world.agents.get("pigment")
assert results.lives["pigment"].str.len().min() == 1
assert results.modes(persistence=3)["novelty"].sum() > 2

assert "pigment" in COLOURINGS
_, legend = coloured(world._simulation, world._simulation.scene(), "pigment")
assert {label for label, _ in legend.entries} & set(living["pigment"])

alone = alife.World(alife.load_scenario(KEYS, {"start.founders": 0}))
placed = alone.place([(4, 4), (4, 5), (5, 5)], pigment="xxxx")
assert placed.pigment == placed.specimen().pigment == "xxxx"

assert alife.load(sys.argv[1]).lives["pigment"].isna().all()  # from before it existed
assert set(alife.World.load(f"{sys.argv[1]}/../world.npz").agents.get("pigment")) == {None}
