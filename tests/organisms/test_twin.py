"""The kernels against the plain-Python ecosystem, step for step."""

from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from puppets import Erratic
from twins.ecosystem import Ecosystem, digits_of
from worlds import crowded_scenarios

import alife
from alife.terms import CAUSES, ORIGINS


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
        assert {
            (row.id, CAUSES[row.cause], *(p for p in (row.parent, row.other_parent) if p > 0))
            for row in dead
        } == {(creature.id, creature.cause, *creature.parents) for creature in twin.dead}
        events.update(CAUSES[row.cause] for row in dead)
        events.update(f"born {ORIGINS[row.origin]}" for row in dead)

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
