"""The kernels against the plain-Python ecosystem, step for step."""

from collections import Counter

import numpy as np
import pytest
from deaths import assert_same_dead, causes_and_origins
from hypothesis import given, settings
from hypothesis import strategies as st
from puppets import Erratic
from twins.ecosystem import Ecosystem, digits_of
from worlds import crowded_scenarios, stage

import alife


def step_both(world, twin):
    Erratic.notes.clear()
    world.step()
    seen = twin.step({id_: note[:2] for id_, note in Erratic.notes.items()})
    for id_, views in seen.items():
        expected = [
            [view[name] for name in (*alife.FEATURES, *Erratic.also_sees)] for view in views
        ]
        np.testing.assert_allclose(Erratic.notes[id_][2], expected, rtol=1e-6)


def assert_same(world, twin):
    ours = [(o.unique_id, o.level, o.cells, o.energy, list(o.genes.values())) for o in world.agents]
    assert ours == [(c.id, c.level, c.cells, c.energy, c.genes) for c in twin.living]
    ours = [(o.mind_level, digits_of(o.body_rule)) for o in world.agents]
    assert ours == [(c.mind_level, c.rule) for c in twin.living]
    assert set(map(tuple, np.argwhere(world.cells).tolist())) == {*twin.wild, *twin.owner}


def test_the_kernels_agree_with_the_twin():
    events = Counter()

    @settings(max_examples=80)
    @given(crowded_scenarios(st.just("puppets:Erratic")))
    def check(scenario):
        world = alife.World(scenario)
        twin, dead = Ecosystem(world), []
        world._simulation.listeners.append(lambda turnover: dead.extend(turnover.dead))
        for _ in range(40):
            step_both(world, twin)
            assert_same(world, twin)
        assert_same_dead(dead, twin)
        events.update(causes_and_origins(dead))

    check()
    # Agreement means little unless the worlds were eventful.
    for event in (
        "starved",
        "eroded",
        "eaten",
        "merged",
        "aged",
        "born arose",
        "born divided",
        "born fragmented",
    ):
        assert events[event] >= 10, events


@pytest.mark.parametrize("topology", ["sphere", "torus", "plane"])
@pytest.mark.parametrize("size", [31, 32, 33, 53, 54, 63, 64])
def test_they_agree_on_the_largest_bodies_at_the_edges(size, topology):
    """A body's cells are the bits of a word, so these are the sizes at which one could be lost."""
    block = [divmod(n, 8) for n in range(size)]
    corners = {10: (0, 0), 9: (0, 14), 8: (12, 23), 7: (11, 8)}  # by level
    bodies = [(n, [(r + top, c + left) for r, c in block]) for n, (top, left) in corners.items()]
    changes = {"world.topology": topology, "organisms.learners": "puppets:Erratic"}
    world = stage(31, 20, bodies, changes, wild=[(9, column) for column in range(0, 31, 2)])
    twin = Ecosystem(world)
    for _ in range(6):
        step_both(world, twin)
        assert_same(world, twin)
