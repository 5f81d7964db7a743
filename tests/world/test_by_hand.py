"""Changing and forking a World from Python."""

import copy
from pathlib import Path

import numpy as np
import pytest
from folders import LEARNER, tiny
from invariants import assert_sound, stock_and_books
from scripts import AT, SCRIPTS, script
from worlds import hexagon, small, stage

import alife
from alife.settings import defaults
from alife.world.checkpoint import capture

LADDER = {"events": [], "organisms": {"learners": "ladder", "max_level": 4, "mutation": 0.3}}


def state(world):
    return capture(world._simulation)[1]


def assert_same_future(*worlds, steps=12):
    for world in worlds:
        world.run(steps)
    for other in worlds[1:]:
        np.testing.assert_equal(state(other), state(worlds[0]))
        assert [a.unique_id for a in other.agents] == [a.unique_id for a in worlds[0].agents]


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_fork_has_the_same_future_and_one_given_the_events_has_theirs(name):
    scripted = alife.World(tiny(LADDER | {"events": script(name)}))
    control = alife.World(tiny(LADDER))
    scripted.run(AT + 8)
    control.run(AT)
    given = control.fork({"events": script(name)})
    given.run(8)
    assert control.steps == AT
    assert_same_future(scripted, scripted.fork(), given)


def test_a_change_does_what_an_event_does():
    changes = {"climate.equator.light": 0.1, "organisms": {"speed": 2, "energy.bite": 0}}
    scripted, by_hand = small({"events": [{"at": 5, "set": changes}]}), small()
    scripted.run(5)
    by_hand.run(5)
    forked = by_hand.fork(changes)
    assert by_hand.config.climate[2].light == 1.5
    by_hand.change(changes)
    assert by_hand.config.climate[2].light == forked.config.climate[2].light == 0.1
    assert_same_future(scripted, by_hand, forked)


def test_a_change_ends_a_ramp_on_its_key():
    world = small({"events": [{"at": 0, "over": 10, "set": {"climate.equator.light": 0.5}}]})
    world.run(5)
    assert world.config.climate[2].light == 1.0
    world.change({"climate.equator.light": 3})
    world.run(3)
    assert world.config.climate[2].light == 3


def test_a_fork_with_a_seed_shares_the_past_and_not_the_future():
    world = small()
    world.run(5)
    one, same, other = (world.fork(rng=seed) for seed in (7, 7, 8))
    np.testing.assert_equal(state(one), state(world))
    assert one.random.random() == same.random.random() != other.random.random()
    assert one.rng.random() == same.rng.random() != other.rng.random()
    assert_same_future(one, same)
    other.run(12)
    assert one.steps == other.steps == 17 and not np.array_equal(one.cells, other.cells)


def test_a_fork_can_add_a_mechanism_and_cannot_drop_one():
    world = small({"mechanisms": "plague"})
    world.change({"mechanisms.plague.settings.cost": 0.25})
    warmed = world.fork({"mechanisms": [*world.config.mechanisms, "thermal"]})
    assert warmed.config.mechanisms[0].settings == defaults("plague") | {"cost": 0.25}
    assert set(warmed.measures()["preferred"]) == {15}
    assert set(world.measures()) == {"sick", "resistance"}
    assert_same_future(warmed, warmed.fork())
    with pytest.raises(alife.InputError, match='"plague" is left out'):
        world.fork({"mechanisms": ["thermal"]})


def test_a_placed_organism_is_an_agent_and_its_energy_is_booked(workdir):
    Path("mine.py").write_text(LEARNER)
    world = stage(21, 12, [(1, hexagon(3, 3))], wild=[(8, 10)])
    newcomer = world.place(np.array(hexagon(8, 10)), level=3, learner="mine.py:Mine", energy=10)
    newcomer.energy += 5
    world.agents[0].energy = np.float32(2)
    assert (newcomer.level, newcomer.learner, newcomer.energy) == (3, "Mine", 15)
    assert newcomer in world.agents and set(newcomer.cells) == set(hexagon(8, 10))
    assert stock_and_books(world) == (17, 17)
    world.save("world.npz")
    assert_same_future(world, world.fork(), copy.deepcopy(world), alife.World.load("world.npz"))
    assert_sound(world)


def test_drawing_and_erasing_leave_bodies_unless_asked():
    world = stage(21, 12, [(1, hexagon(3, 3))])
    everywhere = np.ones_like(world.cells)
    world.draw(everywhere)
    assert world.cells.all() and (world.owners >= 0).sum() == 7
    world.erase(everywhere.astype(int))
    assert np.array_equal(world.cells, world.owners >= 0) and len(world.agents) == 1
    world.erase(everywhere, bodies=True)
    assert not world.cells.any() and len(world.agents) == 0
    assert stock_and_books(world) == (0, 0)


FREE = hexagon(8, 10)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda w: w.change({"organisms.mutation": 0, "world.width": 9}), "keeps its shape"),
        (lambda w: w.change({"organisms.mutaton": 0}), 'Did you mean "mutation"'),
        (lambda w: w.change({"climate.all.light": -1}), "at least 0"),
        (lambda w: w.change("organisms.mutation=0"), "as a dict"),
        (lambda w: w.fork({"seed": 2}), "cannot change in a living world"),
        (lambda w: w.fork({"events": [{"at": 0, "kill": {}}]}), "must be 1 or more"),
        (lambda w: w.place(hexagon(3, 4)), "another organism"),
        (lambda w: w.place([(8, 1), (8, 2), (8, 9)]), "not connected"),
        (lambda w: w.place([(8, 1), (8, 2)]), "from 3 to 64"),
        (lambda w: w.place([]), "from 3 to 64"),
        (lambda w: w.place(hexagon(0, 9)), "off the field"),
        (lambda w: w.place(np.ones((12, 21), bool)), "pairs of whole numbers"),
        (lambda w: w.place(FREE, level=11), "level: must be at most 10"),
        (lambda w: w.place(FREE, energy=0), "energy: must be more than 0"),
        (lambda w: w.place(FREE, learner="gready"), 'Did you mean "greedy"'),
        (lambda w: w.place(FREE, learner="lost.py:Mine"), "there is no file"),
        (lambda w: w.place(FREE, learner={"name": "bayes", "settings": {"x": 1}}), '"x"'),
        (lambda w: w.draw([(1, 2)]), r"of shape \(12, 21\)"),
        (lambda w: w.erase(np.full((12, 21), 0.5)), "true or false"),
        *(
            (lambda w, energy=energy: setattr(w.agents[0], "energy", energy), "above 0")
            for energy in (0, np.nan, np.inf, "5")
        ),
    ],
)
def test_what_is_refused_changes_nothing(action, message):
    world = stage(21, 12, [(1, hexagon(3, 3))])
    world.step()
    untouched = world.fork()
    with pytest.raises(alife.InputError, match=message):
        action(world)
    assert world.config == untouched.config
    assert_same_future(world, untouched, steps=2)
