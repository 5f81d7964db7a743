"""The kernels of tissues against their plain-Python twin, step for step."""

from collections import Counter

import numpy as np
import pytest
from deaths import assert_same_dead, causes_and_origins
from hypothesis import given, settings
from hypothesis import strategies as st
from puppets import Erratic, Sociable
from twins import genome
from twins.tissues import Tissues, added_up
from worlds import BUSY_GENOMES, crowded_tissues, hexagon, stage

import alife
from alife.model.laws.tissues import meals
from alife.model.laws.tissues.strips import count_strips
from alife.terms import BY_BITING, BY_GRAZING, BY_LIGHT


def step_both(world, twin):
    Erratic.notes.clear()
    organisms = world._simulation.population.organisms
    species = dict(organisms[["id", "species"]].tolist())
    world.step()
    seen = twin.step({id_: note[:2] for id_, note in Erratic.notes.items()})
    assert seen.keys() == Erratic.notes.keys(), "only those that can move take a turn"
    for id_, views in seen.items():
        expected = [[view[f] for f in (*alife.FEATURES, *Erratic.also_sees)] for view in views]
        np.testing.assert_allclose(Erratic.notes[id_][2], expected, rtol=1e-6, atol=1e-12)
        assert Sociable.neighbours[id_] == twin.nearest[id_]
    sources = {"light": BY_LIGHT, "grazing": BY_GRAZING}
    sources |= {id_: BY_BITING + number for id_, number in species.items()}
    web = added_up((species[id_], sources[source], gain) for id_, source, gain in twin.meals)
    assert added_up(world._simulation.tissues.listed_meals().tolist()) == pytest.approx(+web)


def assert_same(world, twin):
    ours = [(o.unique_id, o.level, o.mind_level, o.cells, o.energy) for o in world.agents]
    assert ours == [(c.id, c.level, c.mind_level, c.cells, c.energy) for c in twin.living]
    ours = [(o.speed, o.roles, genome.read(o.genome)) for o in world.agents]
    assert ours == [
        (c.speed, [twin.role[cell][0] for cell in c.cells], twin.genomes[c.id]) for c in twin.living
    ]
    kinds = world._simulation.tissues.roles(with_kinds=True) // 8
    assert [kinds[cell] for cell in twin.owner] == [twin.role[cell][1] for cell in twin.owner]
    assert set(map(tuple, np.argwhere(world.cells).tolist())) == {*twin.wild, *twin.owner}


def events_in_which_they_agree(n_worlds):
    events = Counter()

    @settings(max_examples=n_worlds)
    @given(crowded_tissues(st.just("puppets:Sociable")))
    def check(scenario):
        world = alife.World(scenario)
        twin, dead = Tissues(world), []
        world._simulation.listeners.append(lambda turnover: dead.extend(turnover.dead))
        assert_same(world, twin)
        for _ in range(30):
            step_both(world, twin)
            assert_same(world, twin)
        assert_same_dead(dead, twin)
        events.update(causes_and_origins(dead))
        events.update(twin.events + Counter({scenario.world.topology: 10}))

    check()
    return events


def test_the_kernels_agree_with_the_twin():
    """Agreement means little unless the worlds were eventful."""
    events = events_in_which_they_agree(10)
    assert all(events[each] for each in ("worn", "grow", "crossed", "changed", "mouth bit")), events


@pytest.mark.slow
def test_they_agree_on_everything_that_can_happen():
    events = events_in_which_they_agree(100)
    wanted = [
        *("sphere", "torus", "cylinder", "plane", "starved", "eroded", "eaten", "merged", "aged"),
        *("born arose", "born divided", "born fragmented", "worn", "grow", "do not grow"),
        *("crossed", "inserted", "copied", "deleted", "changed", "unchanged", "spared"),
        *("plain bit", "mouth bit", *(f"{role} bitten" for role in genome.ROLES)),
    ]
    assert [event for event in wanted if events[event] < 10] == [], events


@pytest.mark.parametrize("topology", ["sphere", "torus", "plane"])
@pytest.mark.parametrize("size", [33, 64])
def test_they_agree_on_the_largest_bodies_at_the_edges(size, topology):
    block = [divmod(n, 8) for n in range(size)]
    corners = {10: (0, 0), 9: (0, 14), 8: (12, 23), 7: (11, 8)}  # by level
    bodies = [(n, [(r + top, c + left) for r, c in block]) for n, (top, left) in corners.items()]
    changes = {"world.topology": topology, "organisms.learners": "puppets:Sociable"}
    changes |= {"organisms.tissues": {"genome": BUSY_GENOMES[0]}, "log.every": 1}
    world = stage(31, 20, bodies, changes, wild=[(9, column) for column in range(0, 31, 2)])
    twin = Tissues(world)
    for _ in range(6):
        step_both(world, twin)
        assert_same(world, twin)
    assert twin.events["mouth bit"]


@pytest.mark.parametrize("topology", ["sphere", "torus"])
def test_they_agree_in_a_world_that_goes_by_strips(topology):
    """Its bodies are packed about the borders of its four strips, where their order matters."""
    rows = [(border + n) % 600 for border in range(0, 600, 150) for n in (-5, -2, 1, 4)]
    places = [(row, column) for row in rows for column in range(1, 15, 4)]
    bodies = [(2 + n % 7, hexagon(*place)) for n, place in enumerate(places)]
    changes = {"world.topology": topology, "organisms.learners": "puppets:Sociable"}
    changes |= {"organisms.tissues": {"genome": BUSY_GENOMES[0]}, "log.every": 1}
    wild = [(row, column) for row in rows for column in range(3, 15, 4)]
    world = stage(17, 600, bodies, changes, wild=wild)
    assert count_strips(600, max(world.config.organisms.speed)) == 4
    twin = Tissues(world)
    for _ in range(6):
        step_both(world, twin)
        assert_same(world, twin)
    assert twin.events["mouth bit"] > 10


def test_the_food_web_keeps_every_pair_apart():
    rng, listed = np.random.default_rng(0), np.zeros(500, meals.MEAL)
    listed["eater"], listed["source"] = rng.integers(1, 25, (2, 500))
    listed["energy"] = rng.integers(1, 99, 500)
    found = meals.listed(meals.table_of(listed, 0)).tolist()
    assert found == [(*pair, gain) for pair, gain in sorted(added_up(listed.tolist()).items())]
