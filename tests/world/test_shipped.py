"""Short looks at the shipped worlds. `make validate` takes the long one."""

from collections import Counter

import pytest

import alife


@pytest.mark.parametrize("name", ["earth", "lush", "rocks", "evolution"])
def test_life_arises_from_soup_and_climbs(name):
    world = alife.World(name)
    assert not world.agents
    world.run(400)
    bands = Counter(world.agents.get("band"))
    assert len(bands) == 5
    assert bands["equator"] > 2 * (bands["north polar"] + bands["south polar"])
    assert len(set(world.agents.get("level"))) >= 5
    assert len(world.agents) > world.cells.size / 50
