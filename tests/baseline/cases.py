"""Seeded runs that between them use every law, each reduced to digests."""

import hashlib
from functools import partial
from pathlib import Path

import numpy as np

import alife
from alife.logs.tables import LOG_TABLES

LEARNERS = (
    *("bayes", "genetic", "analogy", "rules", "gradient"),
    *("process", "market", "clan", "regulation", "ecology"),
    *("still", "random", "drift", "greedy"),
)

# No sums along an axis: NumPy may order those differently on another processor.
OWN_LEARNER = """
import alife

class Mine(alife.Learner):
    memory = {"worth": alife.State(len(alife.FEATURES), spread=0.1, average=True)}
    shared = {"steps": alife.State(1)}
    settings = {"rate": alife.Setting(0.3, 0.01, 1)}

    def act(self, turn):
        scores = turn.feature("food") * turn.memory["worth"][:, :1] + turn.random(6)
        return turn.best(scores), turn.speed

    def learn(self, turn, outcome):
        surprise = outcome.reward - turn.memory["worth"][:, 0] * outcome.eaten
        turn.memory["worth"][:, 0] += turn.setting("rate") * surprise.clip(-1, 1)
        turn.shared["steps"][0] += 1
"""

BUSY = {
    "name": "case",
    "seed": 7,
    "steps": 95,
    "world": {"width": 61, "height": 36},
    "start": {"founders": 42, "founder_levels": [2, 3, 4, 1]},
    "organisms": {"learners": "greedy", "mutation": 0.2, "maturity": 5},
    "log": {"every": 10, "organisms": True},
    "checkpoint": {"every": 40},
}
BARE = {"organisms": False, "start.founders": 0}

CHANGES_TO_BUSY = {
    "earth": {"world": {"width": 101, "height": 50}, "steps": 300, "start.founders": 0}
    | {"organisms": {"learners": "ladder", "mutation": 0.05, "maturity": 20}},
    "ladder": {"organisms.learners": "ladder", "start.founder_levels": list(range(1, 11))},
    "evolve": {"organisms.learners": "evolve", "steps": 150},
    "arena": {"organisms": {"learners": list(LEARNERS), "arising": False}},
    "frozen and forgetful": {
        "organisms.learners": [
            {"name": "gradient", "learning": False},
            {"name": "gradient", "inherit": False},
            {"name": "bayes", "settings": {"daring": 1}},
        ]
    },
    "own learner": {"organisms.learners": ["mine.py:Mine", "random"]},
    **{name: {"organisms.learners": name} for name in LEARNERS},
    "rocks": {"world.rocks": 40},
    "noise": {"world.noise": 15},
    "lush": {"climate": "lush", "organisms.merging": False},
    "even sphere": {"world.width": 60},
    **{name: {"world.topology": name} for name in ("torus", "cylinder", "plane")},
    "bare": BARE | {"world": {"rocks": 20, "noise": 5}},
    "bare moore": BARE | {"world": {"neighbourhood": "moore", "topology": "torus"}},
    "bare von neumann": BARE | {"world": {"neighbourhood": "von-neumann", "width": 60}},
}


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
SCENARIOS = {
    **{name: (BUSY, changes) for name, changes in CHANGES_TO_BUSY.items()},
    "eden": ("eden", SMALL | {"steps": 400}),
    "cambrian": ("cambrian", SMALL | {"steps": 800}),
    "terra": ("terra", SMALL | {"steps": 150, "start.founders": 30}),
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
    "branch with other events": (
        SCRIPT,
        {
            "events": [{"at": 45, "kill": {"share": 0.5}}],
            "start.hold": ["climate.equator.light", "organisms.maturity", "organisms.speed.2"],
        },
    ),
}


def digest(*values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def _plain(column):
    return column.astype(object).where(column.notna(), None).tolist()


def of_folder(folder):
    results = alife.load(folder)
    found = {
        table: digest(*(_plain(rows[name]) for name in sorted(rows)))
        for table in LOG_TABLES
        if len(rows := results[table])
    }
    field = results.field()
    return found | {"field": digest(field.cells.tolist(), field.owners.tolist())}


def of_world(world):
    facts = ("unique_id", "level", "energy", "age", "cells", "band", "learner", "lineage")
    organisms = [[getattr(each, fact) for fact in facts] for each in world.agents]
    return f"{len(organisms)} organisms, {digest(organisms, world.cells.tolist())}"


def of_removals():
    world = alife.World(alife.load_scenario(BUSY), rng=3, cells=np.eye(36, 61))
    for _ in range(4):
        world.run(15)
        for organism in list(world.agents)[::5]:
            organism.remove()
    world.run(15)
    return {"world": of_world(world)}


def _run(scenario, out=None):
    return alife.run(scenario, out=out, progress=False)


def of_case(name):
    """Runs in the current folder."""
    Path("mine.py").write_text(OWN_LEARNER)
    Path("thirst.py").write_text(OWN_MECHANISM)
    return of_folder(_run(alife.load_scenario(*SCENARIOS[name])))


def of_branch(name):
    events, changes = BRANCHES[name]
    trunk = _run(alife.load_scenario(BUSY, {"events": events, "steps": 40}), "runs/trunk")
    branch = alife.load_scenario({"start": {"from": str(trunk)}, "steps": 80}, changes)
    return of_folder(_run(branch, "runs/branch"))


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
    return {"world": of_world(world), "fork": of_world(twin), "traits": digest(traits)}


CASES = {
    **{name: partial(of_case, name) for name in SCENARIOS},
    **{name: partial(of_branch, name) for name in BRANCHES},
    "removals": of_removals,
    "edits": of_edits,
}
