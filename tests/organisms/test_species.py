"""Species, in any world."""

import pandas as pd
import pytest
from folders import PLAIN_TABLES, run_here, tiny
from worlds import hexagon, small, small_tissues, stage

import alife
from alife.organisms.species import Variety
from alife.world.checkpoint import capture

QUICK = {"distance": 2, "lasting": 3, "members": 1}


def test_they_change_no_number_without_tissues(workdir):
    keys = {"steps": 45, "organisms.body_rule": {"mutation": 0.9}, "organisms.mind": True}
    plain, sorted_ = run_here("a", tiny(keys)), run_here("b", tiny(keys | {"species": QUICK}))
    for table in PLAIN_TABLES:
        unlike = ["seconds", "species", "variety"]
        frames = (each[table].drop(columns=unlike, errors="ignore") for each in (plain, sorted_))
        pd.testing.assert_frame_equal(*frames, check_exact=True, obj=table)
    assert sorted_.types["parent"].count() > 1 and sorted_.lives["species"].notna().all()
    assert plain.lives["species"].isna().all() and plain.species.empty and sorted_.meals.empty


def test_their_keys_change_no_body_with_tissues():
    states = []
    for distance in (1, 50):
        world = alife.World(small_tissues({"species.distance": distance}))
        world.run(45)
        states.append(world.agents.get(["unique_id", "cells", "energy", "genome"]))
    assert states[0] == states[1]


@pytest.mark.parametrize(("merging", "n_left"), [(True, 2), ("species", 3), (False, 4)])
def test_merging_can_be_kept_within_them(merging, n_left):
    keys = {"merging": merging, "maturity": 0, "genes": {"willingness": 1}, "max_level": 2}
    keys = {f"organisms.{key}": value for key, value in keys.items()}
    world = stage(21, 12, [], keys | {"organisms.body_rule": True, "species": QUICK})
    for row, column, rule in [(2, 3, "B2/S2"), (2, 6, "B2/S23"), (8, 3, "B2/S2"), (8, 6, "B3/S3")]:
        world.place(hexagon(row, column), body_rule=f"{rule}0156")
    names = world.agents.get("species")
    assert names[0] == names[1] == names[2] != names[3]
    world.step()
    assert len(world.agents) == n_left


@pytest.mark.parametrize(
    ("lasting", "members", "counted"), [(0, 3, 20), (25, 3, 40), (0, 4, None), (45, 1, None)]
)
def test_a_variety_counts_once_it_has_lasted_and_spread(lasting, members, counted):
    """Nothing is born by chance here, so three of a root's members are made into one."""
    species = {"distance": 2, "lasting": lasting, "members": members}
    world = stage(21, 12, [(1, hexagon(5, 2 + 4 * n)) for n in range(4)], {"species": species})
    simulation = world._simulation
    simulation.species.varieties[2] = Variety([3], source=1, species=1, founded=0)
    simulation.population.table["variety"][simulation.population.slots[1:]] = 2
    for step in range(1, 41):
        world.step()
        root, *others = world.agents.get("species")
        assert (root in others) == (counted is None or step < counted)
    assert len(set(others)) == 1


def test_the_list_of_varieties_stays_bounded():
    world = alife.World(small_tissues({"species.distance": 1, "organisms.lifespan": 3}))
    world.run(100)
    species = world._simulation.species
    assert len(species.varieties) <= 2 * len(world.agents) + len(species.roots)
    assert max(species.varieties) > 5 * len(species.varieties)
    for organism in world._simulation.population.organisms:
        assert species.varieties[organism.variety].species == organism.species
        assert species.varieties[organism.species].counted is not None


def test_names_are_distinct_and_differ_by_seed():
    one, other = (small({"species": True}, rng)._simulation.species for rng in (1, 2))
    names = [one.name_of(number) for number in range(1, 400_000, 7)]
    assert len(set(names)) == len(names) and names[0].isalpha()
    assert one.name_of(1) != other.name_of(1)


def test_a_world_with_species_and_no_tissues_goes_through_a_checkpoint(workdir):
    world = small({"organisms.merging": "species", "organisms.body_rule": True})
    world.run(15)
    world.change({"organisms.merging": True})
    world.save("world.npz")
    others = [alife.World.load("world.npz"), alife.World({"start": {"from": "world.npz"}})]
    for each in (world, *others):
        each.run(10)
    states = [capture(each._simulation)[1]["species"].tobytes() for each in (world, *others)]
    assert len(set(states)) == 1
