"""A write to what a World hands out raises, unless it is to a copy that the user keeps."""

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
        "organism.genes['willingness'] = 0.7",
        "organism.genes['willingness'] *= 2",
        "organism.genes.update(willingness=0.7)",
        "del organism.genes['willingness']",
        "organism.cells.append((0, 0))",
        "organism.cells[0] = (0, 0)",
        "world.rocks[2, 5] = True",
        "world.rocks[2][5] = True",
        "world.rocks.ravel()[7] = True",
        "world.rocks.fill(False)",
        "world.cells[:4] |= True",
        "world.cells[world.rocks] = True",
        "world.owners[world.cells] += 1",
        "world.measures()['year'] = 2",
        "world.measures()['bulk'][0] = 2",
        "world.config.mechanisms[0].settings['cost'] = 1",
        "world.config.organisms.learners[0].settings.clear()",
        "world.config.events[0].set['world']['noise'] = 5",
        "world.fork().config.organisms.settings['greedy'] = {}",
    ],
)
def test_a_write_that_would_be_lost_raises(world, write):
    """Many times over, since Python specialises code that runs often."""
    names = {"world": world, "organism": next(iter(world.agents))}
    exec(f"def write():\n    {write}", names)
    for _ in range(3 if "fork" in write else 30):
        with pytest.raises(alife.InputError, match=r"is a copy, so writing|is read-only"):
            names["write"]()
    with pytest.raises(alife.InputError):
        exec(write, names)


@pytest.mark.parametrize("write", ["world.rocks |= True", "world.config.world.noise = 3"])
def test_what_cannot_be_set_raises(world, write):
    with pytest.raises((AttributeError, ValueError), match=r"no setter|frozen"):
        exec(write, {"world": world})


def test_a_copy_that_is_kept_can_be_changed(world):
    def without_top(mask):
        mask[:8] = False
        return mask

    before, organism = world.cells.tolist(), next(iter(world.agents))
    for _ in range(30):
        mask, row, body, kept = world.cells, organism.genes, organism.cells, [world.rocks]
        mask &= ~world.rocks
        mask[0][0] = mask[1, 1] = True
        part = world.owners[2]
        part[0] = 9
        row["id"] = 4
        row.update(step=0)
        body.append((0, 0))
        kept[0][3][3] = True
        kept[0].fill(True)
        assert mask[0, 0] and part[0] == 9 and row["id"] == 4 and body[-1] == (0, 0)
        assert kept[0].all() and not without_top(world.cells)[:8].any()
    np.zeros_like(world.cells)[0, 0] = world.cells.copy()[0, 0] = True
    assert world.cells.tolist() == before and "id" not in organism.genes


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
