"""`inherit` as a fraction, and settings that are not genes."""

import numpy as np
import pytest
from puppets import Hoarder
from worlds import small

import alife
from alife.scenario.schema.code_names import LADDER


def heirs(inherit, learner=None):
    """The memories of 300 organisms that have just taken their parents' places."""
    keys = {"learners": [learner or Hoarder], "inherit": inherit, "lifespan": 1, "arising": False}
    start = {"founders": 300, "founder_levels": 1}
    world = small({"world": {"width": 151, "height": 60}, "start": start, "organisms": keys})
    world.step()
    return world._simulation.learners.groups[0].memory.rows[:300]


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
