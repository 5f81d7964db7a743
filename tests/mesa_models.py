"""Subclasses of World, written with the habits of Mesa's users."""

import mesa
import pytest

import alife

TINY = {
    "world.width": 41,
    "world.height": 20,
    "organisms.learners": "greedy",
    "start.founders": 20,
}

needs_events = pytest.mark.skipif(not hasattr(mesa.Model, "run_for"), reason="needs Mesa 3.5")


def tiny(changes=None):
    return alife.load_scenario("earth", TINY | (changes or {}))


def facts(world):
    organisms = world.agents.select(agent_type=alife.Organism)
    return world.steps, world.cells.tolist(), [(o.unique_id, o.energy, o.cells) for o in organisms]


class Counted(alife.World):
    def __init__(self, mutation=0.05, rng=None):
        super().__init__(tiny({"organisms.mutation": mutation}), rng)
        self.mutation = mutation
        self.datacollector = mesa.DataCollector({"n": count, "step": "steps"})

    def step(self):
        super().step()
        self.datacollector.collect(self)


def count(model):
    return len(model.agents)
