"""Small worlds for tests."""

import random

import numpy as np
from hypothesis import strategies as st

import alife
from alife.terms import FOUNDED

FREE_LIVING = {"cell_upkeep": 0, "level_upkeep": 0, "move": 0, "keep_cell": 0}
BODY_RULES = [{"start": rule, "mutation": 0.8} for rule in ("B23456/S0123456", "B124/S1235")]
FOODS = [{"reversal": 7, "blue": -4}, {"cue": 2, "reversal": 5, "blue_share": 0.3, "red": 2}]
BUSY_GENOMES = [
    "any cell with 4-6 -> muscle; plain with 0-3, not beside shell -> mouth 2;"
    "beside mouth, where 1 would touch -> grow",
    "plain with 0-2 -> shell 2; plain, not beside mouth -> mouth 2; plain with 3 -> leaf;"
    "any cell with 4-6 -> muscle; beside leaf, where 3-6 would touch -> do not grow",
    # It never settles, so each round counts.
    "plain -> mouth; mouth, beside mouth -> muscle; muscle, beside muscle -> shell;"
    "shell -> leaf; leaf -> plain; not beside shell -> grow",
    "",
]
GLANDS = "; ".join(f"any cell -> gland {kind}, at most 1" for kind in (2, 1, 3))
OWN_ROLES = {
    "roles": {
        "fin": {"thrust": 3, "upkeep": 0.05},
        "fang": {"like": "mouth", "grazing": 0},
        "root": {"takes": "nitrate", "gives": "waste", "rate": 0.4, "exposed": True, "kinds": 2},
        "sponge": {"like": "root", "takes": "waste", "gives": "chain 2", "hard": True},
        "spike": {"bites": "weakly", "takes": "chain 4", "energy": 0.5},
        "plain": {"upkeep": 0.01},
    },
    "substances": {"nitrate": {"inflow": 0.01, "start": 0.2}, "waste": {"decay": 0.1, "leak": 0.5}},
    "genome": f"with 4-6 -> fin; with 3 -> root 2, at most 2; {GLANDS}; beside fin -> fang;"
    "not beside root -> sponge, at most 1; plain with 1 -> spike",
}


def small(overrides=None, rng=None):
    base = {
        "world.width": 61,
        "world.height": 30,
        "start.founders": 20,
        "start.founder_levels": [1, 2, 3],
    }
    return alife.World(alife.load_scenario("earth", base | (overrides or {})), rng=rng)


def small_tissues(overrides=None):
    """A scenario in which bodies of every level bite, merge and divide, and species soon count."""
    tissues = {"genome": BUSY_GENOMES[0], "mutation": 0.8, "insertion": 0.5, "kin": 0}
    tissues |= {"plain_thrust": 0.4, "muscle_thrust": 3, "wear": 0.01}
    keys = {
        "name": "tiny",
        "steps": 45,
        "world": {"width": 41, "height": 20},
        "climate": [
            {"name": "north", "share": 0.5, "rule": "B2/S12", "spores": 0.1, "light": 2},
            {"name": "south", "share": 0.5, "rule": "B3/S23", "spores": 0.25, "light": 5},
        ],
        "start": {"founders": 20, "founder_levels": [1, 2, 3, 2, 4]},
        "organisms": {
            "tissues": tissues,
            "maturity": 2,
            "level_mutation": 0.2,
            "genes": {"willingness": 0.2, "divide_energy": 1},
            "arising": {"after": 2},
        },
        "species": {"distance": 2, "lasting": 3, "members": 1},
        "log": {"every": 4},
        "checkpoint": {"every": 10},
    }
    return alife.load_scenario(keys, overrides)


def stage(width, height, bodies, overrides=None, wild=()):
    """A world where nothing is born or costs anything, with these bodies at these levels.

    `bodies` is a list of (level, cells). They are put in place as founders would be.
    """
    scenario = alife.load_scenario(
        {
            "world": {"width": width, "height": height},
            "climate": [{"name": "all", "rule": "B/S0123456"}],
            "organisms": {
                "learners": "still",
                "arising": False,
                "merging": False,
                "energy": FREE_LIVING,
            },
        },
        overrides,
    )
    cells = np.zeros((height, width), bool)
    for cell in wild:
        cells[cell] = True
    world = alife.World(scenario, cells=cells)
    simulation = world._simulation
    for level, body in bodies:
        flat = np.array([[row * width + column for row, column in body]], np.int32)
        slots = simulation.add_bodies(flat, 2.0 * len(body), FOUNDED)
        table = simulation.population.table
        table["level"][slots], table["learner"][slots] = level, 0
    simulation.turn_over()
    return world


def step_and_list_moves(world):
    """Take a step, and return the record of each move that was made in it, by id."""
    simulation = world._simulation
    ids = simulation.population.table["id"].copy()
    world.step()
    moves = simulation.learners.turns.moves[: simulation.state.n_turns].copy()
    return dict(zip(ids[moves["slot"]].tolist(), moves, strict=True))


def hexagon(row, column):
    steps = [(0, 0), (0, 1), (1, 1), (1, 0), (0, -1), (-1, -1), (-1, 0)]
    return [(row + down, column + right) for down, right in steps]


def some_geography(chance):
    """Circles that lie over the poles and the seam too. Each is large enough to keep some cells."""
    kinds = [{"move": 4.5}, {"rule": "B23/S23", "light": 6}, {"rule": "B2/S", "spores": 0.4}]
    kinds += [{"spores": 0, "light": 0, "move": 0}, {"rule": "B4/S34", "spores": 1, "move": 2}]
    places = [(50, chance.choice([180, 0])), (-50, 90), (0, -70)]
    regions = [
        {"name": f"land {n}", "circle": {"latitude": north, "longitude": east, "radius": 55}}
        | chance.choice(kinds)
        for n, (north, east) in enumerate(places)
    ]
    sea = {"name": "sea", "rock": True, "circle": {"latitude": -20, "longitude": 10, "radius": 35}}
    return {"regions": [*regions, sea]}


@st.composite
def crowded_scenarios(draw, learners):
    """Small, busy worlds of every topology, in which every phase has work to do."""
    width, height = draw(st.integers(9, 26)), draw(st.integers(8, 14))
    rules = st.sampled_from(["B2/S12", "B3/S23", "B4/S34", "B23/S23"])
    seed = draw(st.integers(0, 10**6))
    chance = random.Random(f"{seed} {width} {height}")
    has_regions = width * height > 150 and chance.random() < 0.5
    return alife.load_scenario(
        {
            "seed": seed,
            "geography": has_regions and some_geography(chance),
            "world": {
                "width": width,
                "height": height,
                "topology": draw(st.sampled_from(["sphere"] * 4 + ["torus", "cylinder", "plane"])),
                "noise": draw(st.integers(0, 2)),
                "regrowth": draw(st.sampled_from([1, 1, 0.6])),
                "rocks": draw(st.integers(0, 2)),
            },
            "climate": [
                {
                    "name": name,
                    "share": 0.5,
                    "rule": draw(rules),
                    "spores": draw(st.sampled_from([0.06, 0.25])),
                    "light": draw(st.sampled_from([0.4, 3.0, 10.0])),
                }
                for name in ("north", "south")
            ],
            "start": {
                "founders": max(width * height // 45, 2),
                "founder_levels": draw(st.lists(st.integers(1, 5), min_size=1, max_size=3)),
            },
            "organisms": {
                "learners": draw(learners),
                "mutation": 0.4,
                "maturity": draw(st.integers(0, 4)),
                "prey_gap": draw(st.integers(1, 3)),
                "max_level": draw(st.sampled_from([5, 10])),
                "genes": {"willingness": 0.3, "divide_energy": draw(st.sampled_from([1, 4]))},
                "arising": {"after": 2},
                "body_rule": draw(st.sampled_from([False, False, *BODY_RULES])),
                "mind": draw(st.sampled_from([False, {"upkeep": 0.05}])),
                "armour": draw(st.sampled_from([False, False, 3])),
                "compact_light": draw(st.sampled_from([False, False, 1.5])),
                "food": draw(st.sampled_from([False, False, *FOODS])),
                "lifespan": draw(st.sampled_from([None, None, 9])),
                "level_mutation": draw(st.sampled_from([None, 0.7])),
            },
        }
    )


@st.composite
def crowded_tissues(draw, learners):
    """The same with tissues, whose genomes are busy and change fast."""
    base = draw(crowded_scenarios(learners))
    chance = random.Random(base.model_dump_json())  # evenly, where Hypothesis favours the first

    def one_of(*values):
        return chance.choice(values)

    tissues = {
        "genome": one_of(*BUSY_GENOMES, BUSY_GENOMES[1]),
        "mutation": 0.8,
        "insertion": one_of(0.3, 0.7),
        "copying": 0.3,
        "deletion": 0.3,
        "rounds": one_of(3, 1, 2),
        "neutral": one_of(False, False, False, False, True),
        "leaf_light": one_of(2.5, 1.5),
        "mouth_grazing": 1.75,
        "plain_thrust": one_of(0.7, 0.3),
        "muscle_thrust": 3.5,
        "plain_bite": 0.35,
        "prey_below": one_of(1, 3, 4),
        "prey_above": one_of(1, 9, 0, -1),
        "kin": one_of(0, 0, 2),
        "kinds": one_of(2, 4),
        "cracking": 0.3,
        "fitting": 0.8,
        "wear": one_of(0.05, 0.2),
        "rule_upkeep": 0.01,
        "level_power": one_of(2, 1.5),
    }
    changes = dict.fromkeys(("body_rule", "armour", "compact_light"), False)
    changes |= {"tissues": tissues, "prey_gap": one_of(1, 2, 3, 1, 2, 0)}
    changes |= {"join_neighbours": one_of(2, 1, 3)} | one_of({}, {}, {}, {"vision": 0})
    overrides = {f"organisms.{key}": value for key, value in changes.items()}
    overrides |= {"world.topology": one_of("sphere", "torus", "cylinder", "plane", "sphere")}
    overrides |= {"start.founder_levels": one_of([2, 3, 4], [1, 5], [3, 2], list(range(10, 0, -1)))}
    overrides |= {"organisms.max_level": 10, "log.every": 1}
    return alife.load_scenario(base, overrides)


@st.composite
def crowded_chemistry(draw, learners):
    """The same with roles of its own, substances, a chain, shade and limits."""
    base = draw(crowded_tissues(learners))
    chance = random.Random(base.model_dump_json())
    chain = {"length": 3, "rate": chance.choice([0.5, 16]), "unpaid": chance.randrange(2)}
    tissues = chance.choice([OWN_ROLES, OWN_ROLES, {"genome": GLANDS}])
    tissues = tissues | {"chain": chain | {"uptake": 0.3}, "limits": chance.choice([0, 0.5])}
    tissues |= {"shade": chance.choice([False, 2, 30])}
    return alife.load_scenario(base, {"organisms.tissues": tissues})
