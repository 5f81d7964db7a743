"""Seeded runs, reduced to digests. Only the released interface is used, so a release runs it."""

import hashlib
import shutil
from pathlib import Path

import numpy as np

import alife

FIXTURES = Path(__file__).parents[1] / "fixtures"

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

CASES = {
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


def digest(*values):
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def _plain(column):
    return column.astype(object).where(column.notna(), None).tolist()


def of_folder(folder, columns):
    """`columns` has the released columns of each table. Later ones are not looked at."""
    results, found = alife.load(folder), {}
    for table, names in columns.items():
        rows = results[table]
        names = [name for name in rows if name in names and name not in ("seconds", "version")]
        found[table] = f"{len(rows)} rows, {digest(*(_plain(rows[n]) for n in sorted(names)))}"
    field = results.field()
    return found | {"field": digest(field.cells.tolist(), field.owners.tolist())}


def run_case(name):
    """Runs in the current folder."""
    Path("mine.py").write_text(OWN_LEARNER)
    return alife.run(alife.load_scenario(BUSY, CASES[name]), progress=False)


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
    return of_world(world)


def of_stored_checkpoint():
    world = alife.World.load(FIXTURES / "format-1/world.npz")
    world.run(40)
    return of_world(world)


def of_stored_run(columns):
    """The stored run, taken from step 25 to step 70 in a copy in the current folder."""
    folder = shutil.copytree(FIXTURES / "format-1/run", Path("runs/stored"))
    scenario = alife.load_scenario(folder / "state/tiny-r0/scenario.yaml", {"steps": 70})
    return of_folder(alife.run(scenario, out=folder, progress=False), columns)
