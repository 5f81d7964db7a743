"""The kernels of the laws against their plain-Python twin, step for step."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st
from twinned import Twinned
from twins import genome
from worlds import (
    BUSY_GENOMES,
    crowded_chemistry,
    crowded_scenarios,
    crowded_tissues,
    hexagon,
    stage,
)

import alife

TOPOLOGIES = ["sphere", "torus", "cylinder", "plane"]
ERRATIC = "puppets:Erratic"
LEARNERS = st.sampled_from(
    [ERRATIC, "ladder", [ERRATIC, "clan"], "evolve", "market", ["ladder", ERRATIC]]
)
SPECIES = {"distance": 2, "lasting": 3, "members": 2}
TISSUES = {"plain": False, "tissues": {"genome": BUSY_GENOMES[0]}}

ALWAYS = [
    *("starved", "eroded", "eaten", "merged", "aged", "killed", "unpaid", "plain bit"),
    *("born arose", "born divided", "born fragmented", "paid", "primed", "over a pole"),
    *("root", "variety", "species"),
]
WITHOUT_TISSUES = ["armoured", "spared", "would deform"]
WITH_TISSUES = [
    *("worn", "grow", "do not grow", "crossed", "inserted", "copied", "deleted", "changed"),
    *("spared", "mouth bit", *(f"{role} bitten" for role in genome.ROLES)),
]
WITH_CHEMISTRY = [
    *("converted its own", "took from the ground", "at its full rate", "lived on waste", "shaded"),
    *("at its limit", "fang bit", *(f"{role} bitten" for role in ("gland", "root", "sponge"))),
]


def events_in_which_they_agree(world, n_steps):
    pair = Twinned(world)
    for step in range(1, n_steps + 1):
        pair.step()
        if step == 7:
            pair.kill_every(5)
        if step == 13:
            pair.put_away()
    pair.compare_the_rest()
    return pair.twin.events


def events_in_crowded_worlds(scenarios, n_worlds, draw):
    events = Counter()

    @seed(draw)
    @settings(max_examples=n_worlds, phases=[Phase.generate])
    @given(scenarios(LEARNERS), st.sampled_from([True, "species"]), st.sampled_from([1, 4]))
    def check(scenario, merging, every):
        changes = {"species": SPECIES, "organisms.merging": merging, "log.every": every}
        world = alife.World(alife.load_scenario(scenario, changes))
        events.update(events_in_which_they_agree(world, 26))

    check()
    return events


@pytest.mark.parametrize(
    ("n_worlds", "n_each"), [(20, 1), pytest.param(80, 10, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(
    ("scenarios", "wanted"),
    [
        (crowded_scenarios, ALWAYS + WITHOUT_TISSUES),
        (crowded_tissues, ALWAYS + WITH_TISSUES),
        (crowded_chemistry, WITH_CHEMISTRY),
    ],
    ids=[*TISSUES, "chemistry"],
)
def test_the_kernels_agree_with_the_twin(scenarios, wanted, n_worlds, n_each):
    """Agreement means little unless the worlds were eventful."""
    events = Counter()
    for draw in range(4):  # more worlds are drawn until every event has been seen
        events += events_in_crowded_worlds(scenarios, n_worlds, draw)
        if not (rare := [event for event in wanted if events[event] < n_each]):
            break
    assert rare == [], events


@pytest.mark.parametrize("tissues", TISSUES)
@pytest.mark.parametrize("topology", ["sphere", "torus", "plane"])
@pytest.mark.parametrize("size", [16, 17, 32, 33, 54, 63, 64])
def test_they_agree_on_the_largest_bodies_at_the_edges(size, topology, tissues):
    """A body's cells are the bits of a word, so these are the sizes at which one could be lost."""
    block = [divmod(n, 8) for n in range(size)]
    corners = {10: (0, 0), 9: (0, 14), 8: (12, 23), 7: (11, 8)}  # by level
    bodies = [(n, [(r + top, c + left) for r, c in block]) for n, (top, left) in corners.items()]
    changes = {"world.topology": topology, "organisms.learners": ERRATIC}
    changes |= {"organisms.tissues": TISSUES[tissues]}
    world = stage(31, 20, bodies, changes, wild=[(9, column) for column in range(0, 31, 2)])
    events_in_which_they_agree(world, 3)


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize(
    ("width", "height", "vision"),
    [
        (63, 9, 57),
        (64, 8, 60),
        (65, 66, 60),
        (127, 7, 56),
        (128, 8, 59),
        (131, 9, 60),
        (8, 130, 60),
    ],
)
def test_they_agree_across_the_words_of_a_row_and_far_ahead(width, height, vision, topology):
    """Rays and clusters are read 64 cells at a time, and a ray of over 56 in two parts."""
    rng = np.random.default_rng(width)
    corners = [(0, 0), (0, width - 2), (height - 2, 0), (height - 2, width - 2)]
    if width > 62:  # three that are 57 cells or more apart, in a row that others leave free
        corners += [(3, 2), (3, 60)]
    bodies = [(2 + n, [(r, c), (r, c + 1), (r + 1, c + 1)]) for n, (r, c) in enumerate(corners)]
    wild = [*map(tuple, np.argwhere(rng.random((height, width)) < 0.3))]
    organisms = {"learners": ERRATIC, "vision": vision, "speed": [0, 60, 3, 57, 9, 1, 1, 1, 1, 1]}
    organisms |= {"food": {"blue": 2}, "arising": {"after": 3}, "energy.store": 100}
    world = stage(width, height, bodies, {"world.topology": topology, "organisms": organisms}, wild)
    events = events_in_which_they_agree(world, 3 if height > 9 else 4)
    assert events["born arose"] > 3
    assert events["far sight"] or vision <= 56 or width < 62


@pytest.mark.parametrize("topology", TOPOLOGIES)
@pytest.mark.parametrize(("width", "height"), [(4, 4), (8, 8), (9, 7), (16, 4), (13, 5)])
def test_they_agree_on_the_rays_from_every_cell(width, height, topology):
    rng = np.random.default_rng(width)
    changes = {"world.topology": topology, "organisms": {"learners": ERRATIC, "food": True}}
    wild = [*map(tuple, np.argwhere(rng.random((height, width)) < 0.5))]
    for row in range(height):
        for column in (0, 1, width - 3):
            body = [(row, column + n) for n in range(3)]
            Twinned(stage(width, height, [(10, body)], changes, wild)).compare_the_rest()


@pytest.mark.parametrize("tissues", TISSUES)
@pytest.mark.parametrize("topology", ["sphere", "torus"])
def test_they_agree_in_a_world_that_goes_by_strips(topology, tissues):
    """Its bodies are packed about the borders of its four strips, where their order matters."""
    rows = [(border + n) % 600 for border in range(0, 600, 150) for n in (-5, -2, 1, 4)]
    places = [(row, column) for row in rows for column in range(1, 11, 4)]
    bodies = [(2 + n % 4, hexagon(*place)) for n, place in enumerate(places)]
    changes = {"world.topology": topology, "climate.all": {"rule": "B2/S2345", "light": 1}}
    changes |= {"organisms": {"learners": ERRATIC, "tissues": TISSUES[tissues], "prey_gap": 3}}
    wild = [(row, column) for row in rows for column in range(3, 11, 4)]
    world = stage(12, 600, bodies, changes, wild=wild)
    assert world._simulation.state.n_strips == 4
    events = events_in_which_they_agree(world, 4)
    assert events["plain bit"] + events["mouth bit"] > 10


@pytest.mark.parametrize("power", [0.7, 1.5, 2.3])
def test_the_upkeep_of_each_level_is_pythons_to_the_last_bit(power):
    keys = {"organisms.tissues.level_power": power, "organisms.energy.level_upkeep": 0.5}
    laws = stage(12, 8, [], keys)._simulation.state.laws
    assert laws.level_upkeep.tolist() == [0.5 * n**power for n in range(10)]
