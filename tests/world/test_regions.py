"""Worlds with regions, as they run and change."""

import copy
import random
import re

import numpy as np
import pytest
from folders import command
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_sound, stock_and_books
from PIL import Image
from puppets import Witness
from twins import chance, land
from worlds import crowded_scenarios, crowded_tissues, hexagon, small, some_geography, stage

import alife
from alife.scenario.keys.code import LADDER
from alife.world import checkpoint

POND = {"name": "pond", "circle": {"radius": 40}}


def assert_same(one, other):
    ours, theirs = (checkpoint.capture(each._simulation)[1] for each in (one, other))
    for name in ours.keys() & theirs.keys():
        if ours[name].shape == theirs[name].shape or not name.startswith("books"):
            np.testing.assert_array_equal(ours[name], theirs[name], name)


@pytest.mark.parametrize("organisms", [False, {}, {"tissues": True}])
def test_painted_stripes_are_the_same_world(workdir, organisms):
    keys = {"world": {"width": 101, "height": 50}, "organisms": organisms}
    striped = alife.load_scenario(keys)
    np.save("stripes.npy", [[n] for n, rows in enumerate(striped.band_rows()) for _ in rows])
    regions = [
        band.model_dump(exclude={"share", *["light"] * (organisms is False)}) | {"value": n}
        for n, band in enumerate(striped.climate)
    ]
    void = [
        band.model_dump(include={"name", "share"}) | {"rule": "B/S"} for band in striped.climate
    ]
    geography = {"map": "stripes.npy", "regions": regions}
    painted = alife.load_scenario(keys | {"climate": void}, {"geography": geography})
    one, other = alife.World(striped), alife.World(painted)
    for _ in range(150):
        one.step(), other.step()
        assert np.array_equal(one.cells, other.cells)
    assert_same(one, other)
    assert len(one.agents) > 100 or organisms is False


@pytest.mark.parametrize("neighbourhood", ["triangular", "moore", "von-neumann"])
@pytest.mark.parametrize("topology", ["sphere", "torus", "cylinder", "plane"])
def test_rules_spores_and_patches_against_their_twins(workdir, topology, neighbourhood):
    rng, shape = np.random.default_rng(5), (14, 66 + (neighbourhood == "triangular"))
    np.save("blots.npy", rng.integers(0, 4, (5, 14)))
    np.save("shade.npy", rng.random((9, 9)) * 3)
    owns = [
        {"rule": "B2/S12"},
        {"rule": "B13/S04", "spores": 0.5},
        {"spores": 0.013},
        {"rock": True},
    ]
    regions = [{"name": f"r{n}", "value": n} | own for n, own in enumerate(owns)]
    field = {"topology": topology, "neighbourhood": neighbourhood}
    world = alife.World(
        {
            "world": {"height": shape[0], "width": shape[1], **field},
            "geography": {"map": "blots.npy", "regions": regions, "spores": "shade.npy"},
            "organisms": False,
        }
    )
    atlas, patches = world._simulation.region_grid.atlas, world._simulation.region_grid.patches
    grounds, cells = land.grounds_of(world.config, atlas), world.cells
    twin = land.Automaton(shape, topology, neighbourhood, grounds)
    for step in range(1, 7):
        key = chance.key_for(world.config.seed, step, chance.SPORES)
        for cell, ground in grounds.items():
            cells[cell] |= chance.is_spore(key, shape[1], *cell, ground.spores)
        cells = twin.step(cells & (atlas.regions != 3)) & (atlas.regions != 3)
        world.run(1)
        assert np.array_equal(world.cells, cells)
    of_cell = patches.of_cell.reshape(shape)
    ours = {
        frozenset(map(tuple, np.argwhere(of_cell == n).tolist()))
        for n in np.flatnonzero(patches.number)
    }
    pieces = land.pieces(atlas.regions, topology, neighbourhood)
    assert ours == {piece for piece in pieces if len(piece) >= 10}


def changing(scenario):
    lots = random.Random(scenario.model_dump_json())
    changes = [("sea.rock", False), ("land 0.rock", True), ("land 1.rule", "B3/S23")]
    changes += [("land 2.rock", True), ("land 0.rock", False), ("sea.spores", 0.3)]
    changes += [("land 1.light", False), ("sea.move", 3)]
    steps = sorted(lots.sample(range(24), len(changes)))
    events = [
        {"at": at, "set": {f"geography.regions.{key}": value}, "over": 5 * (value == 3)}
        for at, (key, value) in zip(steps, changes, strict=True)
    ]
    events += [{"at": 9, "kill": {"region": "land 1", "share": 0.5}}]
    events += [{"at": 13, "place": {"region": "elsewhere", "n": 2}}]
    keys = {"geography": some_geography(lots), "events": events, "steps": 30}
    keys |= {"world.width": scenario.world.width + 12, "world.height": scenario.world.height + 6}
    keys |= {"seasons": lots.choice([False, {"period": 11, "tilt": 40}])}
    if scenario.world.topology == "sphere":
        keys["world.projection"] = lots.choice(["equal-area", "equirectangular"])
    return alife.load_scenario(scenario, keys)


@pytest.mark.parametrize("worlds", [crowded_scenarios, crowded_tissues])
def test_books_copies_forks_and_branches_hold_while_regions_change(tmp_path, worlds):
    n_drowned = []

    @settings(max_examples=8)
    @given(worlds(st.just("greedy")).map(changing), st.integers(1, 25))
    def check(scenario, stop):
        world, path = alife.World(scenario), tmp_path / f"{len(n_drowned)}.npz"
        for step in range(30):
            if step == stop:
                world.save(path)
                branch = alife.World({"start": {"from": str(path)}})
                others = [alife.World.load(path), world.fork(), copy.deepcopy(world)]
            world.step()
            assert_sound(world)
            assert np.isclose(*stock_and_books(world))
        for other in (*others, branch):
            other.run(30 - stop)
            assert np.array_equal(other.owners, world.owners)
            assert other.agents.get("energy") == world.agents.get("energy")
        for other in others:
            assert_same(other, world)
        n_drowned.append(world._simulation.ledger.books["deaths"][:, 4].sum())

    check()
    assert sum(n_drowned) >= 5


def test_a_rising_sea_cuts_bodies_and_books_the_drowned(workdir):
    np.save("half.npy", [[0], [1]])
    halves = [{"name": "north", "value": 0}, {"name": "south", "value": 1}]
    bodies = [(1, hexagon(4, 4)), (1, hexagon(9, 14)), (1, hexagon(15, 24))]
    world = stage(31, 20, bodies, {"geography": {"map": "half.npy", "regions": halves}})
    assert world.agents.get("region") == ["north", "north", "south"]
    forked = world.fork({"geography.regions.south.rock": True})
    world.change({"geography.regions.south.rock": True})
    for each in (world, forked):
        assert each.agents.get("size") == [7, 5]
        assert each.agents.get("energy") == [14, 14]
        assert each._simulation.ledger.books["died"].sum() == 14
        assert each.rocks[10:].all() and not each.rocks[:10].any()
    world.change({"geography.regions.south.rock": False})
    assert not world.rocks.any() and not world.cells[10:].any()


def test_scattered_rocks_outlast_a_sea():
    keys = {"world.rocks": 60, "geography.regions": [POND | {"rock": True}]}
    world = small(keys)
    world.change({"geography.regions.pond.rock": False})
    assert np.array_equal(world.rocks, small({"world.rocks": 60}).rocks)


def test_events_and_mechanisms_know_regions():
    events = [{"at": 0, "kill": {"region": "Pond"}}, {"at": 1, "place": {"n": 3, "region": "pond"}}]
    keys = {"geography.regions": [POND | {"light": 7}], "events": events}
    keys["mechanisms"] = ["puppets:Witness"]
    world = small(keys | {"organisms.speed": 0, "organisms.arising": False, "start.founders": 40})
    in_pond = [each for each in world.agents if each.region == "pond"]
    world.step()
    assert world._simulation.event_records[0].organisms == len(in_pond) > 0
    assert not any(each.alive for each in in_pond)
    world.step()
    assert [each.region for each in world.agents if each.age == 1].count("pond") == 3
    world._simulation.measures()
    seen = dict(zip(Witness.now.region.tolist(), Witness.now.light.tolist(), strict=True))
    assert seen["pond"] == 7 and seen["elsewhere"] < 2


def test_founders_find_a_small_island_or_say_that_there_is_no_room(workdir, capsys):
    regions = [{"name": "sea", "rock": True}, {"name": "isle", "circle": {"radius": 9}}]
    world = alife.World({"geography": {"regions": regions}, "start": {"founders": 5}})
    assert world.agents.get("region") == ["isle"] * 5
    (workdir / "full.yaml").write_text(str({"geography": {"regions": regions}}))
    command("run full.yaml --dry-run --set start.founders=90", code=2)
    assert "start.founders: there was room for only" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"events": [{"at": 1, "set": {"geography.regions.pond.circle.radius": 3}}]},
            "their places",
        ),
        ({"events": [{"at": 1, "set": {"geography.regions.lake.rock": True}}]}, 'no entry "lake"'),
        ({"events": [{"at": 1, "over": 5, "set": {"geography.regions.pond.light": 1}}]}, "a ramp"),
        ({"events": [{"at": 1, "kill": {"region": "lake"}}]}, 'no region "lake"'),
        (
            {"geography": False, "events": [{"at": 1, "place": {"region": "pond"}}]},
            "no `geography`",
        ),
        (
            {
                "geography": False,
                "events": [{"at": 1, "set": {"geography.regions.pond.rock": True}}],
            },
            "has its regions from the start",
        ),
        ({"world": {"projection": "equal-area", "topology": "torus"}}, "for a sphere"),
        ({"organisms.senses": ["lihgt"]}, "light"),
        ({"organisms.senses": ["light"], "organisms.learners": "greedy"}, "would use them"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(alife.InputError, match=re.escape(message)):
        small({"geography.regions": [POND]} | keys)


def test_a_checkpoint_needs_no_map(workdir):
    Image.linear_gradient("L").save("dusk.png")
    world = small({"geography.light": "dusk.png"})
    world.run(5)
    world.save("saved.npz")
    (workdir / "dusk.png").unlink()
    others = [alife.World.load("saved.npz"), alife.World({"start": {"from": "saved.npz"}})]
    for each in (world, *others):
        each.run(10)
    assert [each.agents.get("energy") for each in others] == [world.agents.get("energy")] * 2


@pytest.mark.parametrize("learner", [*LADDER, "master"])
@pytest.mark.slow
def test_every_learner_takes_added_senses_and_names_them(learner):
    keys = {"learners": learner, "senses": ["effort", "light"], "food": True}
    world = small({"organisms": keys, "geography.regions": [POND | {"move": 30}]})
    world.run(80)
    told = "".join(each.explain() for each in world.agents)
    assert "light" in told and "effort" in told


def test_equal_area_latitudes_bands_and_seasons():
    keys = {"world.projection": "equal-area", "world.height": 100, "mechanisms": [Witness]}
    world = small(keys | {"seasons": {"period": 4, "tilt": 18}})
    # Half of sin(18 degrees) is 0.155, and half of 1 - sin(72 degrees) is 0.024.
    assert list(map(len, world.config.band_rows())) == [2, 33, 30, 33, 2]
    world.step()
    world.measures()
    rows, latitudes = Witness.now.row, Witness.now.latitude
    assert np.sin(np.radians(latitudes)) == pytest.approx(1 - (rows + 0.5) / 50)
    tropics = np.flatnonzero(world._simulation.climate.climate_of_row == 2)
    assert (tropics[0], tropics[-1]) == (21, 49)  # from 36 degrees north to the equator
