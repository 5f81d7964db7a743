"""Seeded runs of what the second release added: events, branches, mechanisms, bodies and trials."""

import shutil
from pathlib import Path

import numpy as np
from release.results import BUSY, FIXTURES, OWN_LEARNER, digest, of_folder, of_world

import alife

OWN_MECHANISM = """
import alife

class Thirst(alife.Mechanism):
    memory = {"thirst": alife.State(spread=0.1, average=True)}
    shared = {"dry": alife.State()}
    genes = {"hardiness": alife.Setting(0.5, 0.1, 1)}
    settings = {"price": alife.Setting(0.1, 0, 1)}
    after = "live"

    def apply(self, now):
        now.shared["dry"] = now.shared["dry"] / 2 + now.world_random()
        now.memory["thirst"] += now.random() * now.shared["dry"] / 20
        now.charge(now.setting("price") * now.gene("hardiness"))
        now.feed(now.latitude > 30)
        now.kill(now.memory["thirst"] > 2 * now.gene("hardiness"))
        now.sow(now.world_random(*now.cells.shape) < 0.01)

    def measure(self, now):
        return {"thirst": now.memory["thirst"], "contacts": now.touching.shape[1]}
"""

SMALL = {"world.width": 61, "world.height": 36, "steps": 120, "replicates": 1}
SCRIPT = [
    {"name": "dusk", "at": 10, "over": 45, "set": {"climate.equator.light": 0.2}},
    {"at": 12, "over": 30, "set": {"organisms.maturity": 15, "organisms.speed.2": 5}},
    {"at": 15, "set": {"climate.north polar.rule": "B23/S23", "world.regrowth": 0.8}},
    {"at": 20, "every": 15, "until": 70, "kill": {"share": 0.2, "band": "equator"}},
    {"at": 25, "every": 20, "place": {"n": 3, "level": 3, "learner": "bayes"}},
    {"at": 33, "draw": [[4, 1, 30]], "erase": [[18, 0, 60]]},
    {"at": 60, "set": {"organisms.max_level": 3, "organisms.arising": False}},
]
SLIDING = [{"at": 9, "over": 40, "set": {"climate.equator.share": 0.4, "climate.1.share": 0.1}}]
WARMING = [{"at": 8, "over": 50, "set": {"mechanisms.thermal.settings.base": 25}}]
TRIAL = {"world.width": 105, "world.height": 30, "start.founders": 60, "replicates": 1}

# Each is a scenario and its overrides.
CASES = {
    "gaia": ("gaia", SMALL | {"steps": 250, "seasons.period": 80}),
    "seasons": (BUSY, {"seasons": {"period": 30, "tilt": 25}}),
    "seasons on a torus": (BUSY, {"seasons": True, "world.topology": "torus"}),
    "seasons that begin": (
        BUSY,
        {"events": [{"at": 21, "over": 30, "set": {"seasons.tilt": 40}}]},
    ),
    "events": (BUSY, {"events": SCRIPT}),
    "sliding bands": (BUSY, {"events": SLIDING}),
    "mechanisms": (BUSY, {"mechanisms": ["plague", "thermal"], "events": WARMING}),
    "own mechanism": (BUSY, {"mechanisms": ["thirst.py:Thirst"], "organisms.lifespan": 25}),
    "master": (BUSY, {"organisms": {"learners": "master", "food": {"cue": 3}, "inherit": 0.5}}),
    "trials": ("trials", TRIAL | {"sweep": None, "steps": 40, "organisms.food.reversal": 15}),
    "trials in pens": (
        "trials",
        TRIAL | {"sweep": None, "steps": 30, "start.pens": True, "world.regrowth": 0.2},
    ),
}

# Each goes on from step 40 of a world with these events.
BRANCHES = {
    "branch": (SCRIPT, {}),
    "branch that differs": (
        SCRIPT,
        {"climate.equator.light": 1, "organisms.speed": 2, "seasons": True, "mechanisms": "plague"},
    ),
    "branch with other bands": ([], {"climate.equator.share": 0.4, "climate.1.share": 0.1}),
    "branch with other events": (SCRIPT, {"events": [{"at": 45, "kill": {"share": 0.5}}]}),
}


def _run(scenario, out=None):
    return alife.run(scenario, out=out, progress=False)


def of_case(name, columns):
    """Runs in the current folder."""
    Path("thirst.py").write_text(OWN_MECHANISM)
    return of_folder(_run(alife.load_scenario(*CASES[name])), columns)


def of_branch(name, columns):
    events, changes = BRANCHES[name]
    trunk = _run(alife.load_scenario(BUSY, {"events": events, "steps": 40}), "runs/trunk")
    branch = alife.load_scenario({"start": {"from": str(trunk)}, "steps": 80}, changes)
    return of_folder(_run(branch, "runs/branch"), columns)


def of_edits():
    """Runs in the current folder."""
    Path("mine.py").write_text(OWN_LEARNER)
    changes = {"events": SCRIPT, "organisms": {"body_rule": True, "mind": True}}
    world = alife.World(alife.load_scenario(BUSY, changes))
    world.run(18)
    world.change({"climate.equator.light": 2, "organisms.energy.bite": 3})
    world.erase(np.eye(36, 61, dtype=bool), bodies=True)
    world.place([(n, n) for n in range(5)], 3, "mine.py:Mine", mind_level=2, body_rule="B2/S123")
    world.draw(np.eye(36, 61, 9, dtype=bool))
    twin = world.fork({"mechanisms": ["plague"], "organisms.mutation": 0.5}, rng=4)
    for each in (world, twin):
        each.run(30)
    traits = [(each.mind_level, each.body_rule, sorted(each.genes.items())) for each in twin.agents]
    return [of_world(world), of_world(twin), digest(traits)]


def of_stored_checkpoint():
    world = alife.World.load(FIXTURES / "format-2/run/state/tiny-r0/checkpoint.npz")
    world.run(40)
    return of_world(world)


def of_stored_run(columns):
    folder = shutil.copytree(FIXTURES / "format-2/run", Path("runs/stored"))
    scenario = alife.load_scenario(folder / "state/tiny-r0/scenario.yaml", {"steps": 70})
    return of_folder(_run(scenario, folder), columns)
