"""What a World hands out is a copy, which shares nothing with it. Its scenario is read-only."""

import copy
import json
import pickle

import mesa
import numpy as np
import pandas as pd
import pytest

import alife

SCENARIO = {
    "world": {"width": 31, "height": 16, "rocks": 3},
    "start": {"founders": 6},
    "organisms": {"learners": [{"name": "greedy", "settings": {"fear": 0.5}}]},
    "mechanisms": [{"name": "plague", "settings": {"cost": 0.1}}],
    "events": [{"at": 4, "set": {"world.noise": 1}}],
}


class Census(alife.Mechanism):
    def measure(self, now):
        return {"bulk": now.size, "year": 1}


@pytest.fixture
def world():
    own = {"name": "__main__:Census"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("__main__.Census", Census, raising=False)
        yield alife.World(alife.load_scenario(SCENARIO, {"mechanisms+": own}))


@pytest.mark.parametrize(
    "write",
    [
        "world.config.mechanisms[0].settings['cost'] = 1",
        "world.config.organisms.learners[0].settings.clear()",
        "world.config.events[0].set['world']['noise'] = 5",
        "world.fork().config.organisms.settings['greedy'] = {}",
    ],
)
def test_a_write_that_would_be_lost_raises(world, write):
    names = {"world": world, "organism": next(iter(world.agents)), "np": np}
    with pytest.raises(ValueError, match="is read-only"):
        exec(write, names)


@pytest.mark.parametrize("write", ["world.rocks = None", "world.config.world.noise = 3"])
def test_what_cannot_be_set_raises(world, write):
    with pytest.raises((AttributeError, ValueError), match=r"no setter|frozen"):
        exec(write, {"world": world})


def test_a_copy_can_be_changed_and_the_world_stays_as_it_is(world):
    def everything():
        own = next(iter(world.agents))
        arrays = [world.cells, world.owners, world.rocks, world.roles, world.measures()["bulk"]]
        return arrays, [own.cells, own.roles, own.genes]

    before = pickle.dumps(everything())
    arrays, containers = everything()
    for each in arrays:
        each[...] = 1
    for each in containers:
        each.clear()
    assert pickle.dumps(everything()) == before


def test_an_array_stays_as_it_was_and_can_start_a_world(world):
    cells, before = world.cells, world.cells.tolist()
    world.run(3)
    assert cells.tolist() == before
    bare = alife.World({"world": {"width": 31, "height": 16}, "organisms": False}, cells=cells)
    assert bare.cells.tolist() == before
    bare.erase(bare.cells)
    assert not bare.cells.any()


def test_the_copies_read_as_plain_values(world):
    organism = next(iter(world.agents))
    for value, kind in ((organism.genes, dict), (organism.cells, list), (world.owners, np.ndarray)):
        for again in (pickle.loads(pickle.dumps(value)), value.copy()):
            assert type(again) is kind and repr(again) == repr(value)
    assert json.loads(json.dumps(organism.genes)) == organism.genes == copy.copy(organism.genes)
    assert type(world.cells.sum()) is np.int64 and type(world.cells & world.rocks) is np.ndarray
    assert type(world.cells.mean(axis=1)) is np.ndarray and type(world.owners.max()) is np.int64
    collector = mesa.DataCollector({"cells": "cells"}, {"genes": "genes"})
    collector.collect(world)
    genes = pd.DataFrame(list(collector.get_agent_vars_dataframe()["genes"]))
    assert genes["willingness"].tolist() == [each.genes["willingness"] for each in world.agents]


@pytest.mark.filterwarnings("error")
def test_config_is_still_a_scenario(world):
    assert world.config == world._simulation.current == alife.load_scenario(world.config)
    assert world.config.model_dump_json() == world._simulation.current.model_dump_json()
    again = alife.World(world.config)
    again.run(6)
    assert again.config.world.noise == 1
