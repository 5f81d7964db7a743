"""`inherit` as a fraction, and settings that are not genes."""

import copy
import re

import numpy as np
import pytest
from puppets import Hoarder
from worlds import small

import alife
from alife.scenario.keys.code import LADDER


def heirs(inherit, learner=None):
    """The memories of 300 organisms that have just taken their parents' places."""
    keys = {"learners": [learner or Hoarder], "inherit": inherit, "lifespan": 1, "arising": False}
    start = {"founders": 300, "founder_levels": 1}
    world = small({"world": {"width": 151, "height": 60}, "start": start, "organisms": keys})
    world.step()
    memory = world._simulation.learners.groups[0].memory
    return memory.rows[memory.rows_in_use]


@pytest.mark.parametrize("inherit", [False, 0, 0.25, "75%", 1, True])
def test_numbers_go_that_far_from_their_start_and_the_rest_pass_with_that_chance(inherit):
    rows, fraction = heirs(inherit), 0.75 if inherit == "75%" else float(inherit)
    assert set(rows["wisdom"]) == {2 + 8 * fraction}
    assert set(rows["double"]) == {10 * fraction}
    assert (set(rows["private"]), set(rows["unknown"])) == ({0}, {np.inf})
    assert set(rows["count"]) <= {0, 10}
    assert np.array_equal(rows["count"], rows["whole"])
    assert (rows["count"] == 10).mean() == pytest.approx(fraction, abs=0.08 * (0 < fraction < 1))


def test_a_rival_has_a_fraction_of_its_own():
    assert set(heirs(True, {"name": Hoarder, "inherit": 0.5})["wisdom"]) == {6}


@pytest.mark.parametrize("given", [1.5, -0.1, "half"])
def test_anything_else_is_refused(given):
    with pytest.raises(alife.InputError, match=r"organisms\.inherit.*true, false or a fraction"):
        alife.load_scenario("earth", {"organisms.inherit": given})


def test_every_learner_runs_and_resumes_on_a_fraction(workdir):
    world = small({"organisms": {"learners": [*LADDER, "master"], "lifespan": 6, "inherit": 0.4}})
    world.run(15)
    world.change({"organisms.inherit": 0.7})
    world.save("world.npz")
    again = alife.World.load("world.npz")
    for each in (world, again):
        each.run(15)
    assert [o.explain() for o in world.agents] == [o.explain() for o in again.agents] != []
    assert "nan" not in "".join(organism.explain() for organism in world.agents)


def test_a_setting_that_does_not_evolve_is_no_gene():
    rival = {"name": Hoarder, "settings": {"gift": 7}}
    world = small({"organisms": {"learners": [rival], "lifespan": 2, "mutation": 1}})
    world.run(9)
    assert all("gift" not in o.genes and "gift: 7.0" in o.explain() for o in world.agents)
    assert len({organism.genes["zeal"] for organism in world.agents}) > 5


def test_a_switch_is_true_or_false():
    small({"organisms.settings": {"market": {"trade": "off"}}})
    with pytest.raises(alife.InputError, match='"trade" of "market" must be true or false'):
        small({"organisms.settings": {"market": {"trade": 0.5}}})


def test_clan_forgets_no_living_lineage():
    """Each founder is a lineage, and at first there is room for far fewer."""
    keys = {"learners": "clan", "arising": False, "merging": False, "mutation": 0}
    start = {"founders": 700, "founder_levels": 2}
    world = alife.World({"world": {"width": 201, "height": 100}, "start": start, "organisms": keys})
    world.run(3)
    world = copy.deepcopy(world)
    world.run(3)
    told = [each.explain() for each in world.agents if each.age == 6]
    pooled = [int(re.search(r"pooled (\d+)", text)[1]) for text in told]
    assert len(pooled) > 600 and min(pooled) >= 6


@pytest.mark.parametrize(("inherit", "share"), [(True, 1), (0.5, 0.5), (False, 0)])
def test_a_mechanism_s_memory_is_inherited_as_the_scenario_says(workdir, inherit, share):
    (workdir / "dye.py").write_text(
        "import alife\nclass Dye(alife.Mechanism):\n    memory = {'dye': alife.State()}\n"
        "    def apply(self, now): now.memory['dye'][:] = 1\n"
        "    def measure(self, now): return {'dye': now.memory['dye']}"
    )
    keys = {"organisms": {"learners": "still", "arising": False, "lifespan": 1}}
    keys |= {"world": {"width": 41, "height": 20}, "start": {"founders": 9}}
    world = alife.World(keys | {"mechanisms": ["dye.py:Dye"]})
    world.change({"organisms.inherit": inherit})
    world.run(3)
    assert set(world.measures()["dye"]) == {share}
