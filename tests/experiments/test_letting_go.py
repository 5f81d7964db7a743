"""A worker does many runs, so it must free each world at once."""

import gc

import pytest
from folders import run_here, tiny
from worlds import small_tissues

from alife.jit.structs import Struct
from alife.world.geography.cell_grid import CellGrid

ISLE = {"name": "isle", "circle": {"latitude": 20, "longitude": 0, "radius": 50}, "light": 6}
WORLDS = {
    "plain": lambda: tiny({"organisms.learners": "ladder", "mechanisms": []}),
    "mechanisms": lambda: tiny({"mechanisms": ["plague", "scent"]}),
    "tissues": lambda: small_tissues({"geography": {"regions": [ISLE]}}),
    "bare": lambda: tiny({"organisms": False, "start": {}, "mechanisms": [], "log": {}}),
}


def holders_of_arrays():
    return [each for each in gc.get_objects() if issubclass(type(each), Struct | CellGrid)]


@pytest.mark.parametrize("name", WORLDS)
def test_a_finished_world_is_freed_without_the_collector(name, workdir):
    run_here("first", WORLDS[name]())  # compiling a kernel may keep its arguments
    gc.collect()
    before = holders_of_arrays()
    gc.disable()
    try:
        run_here("second", WORLDS[name]())
        known = set(map(id, before))
        left = [type(each).__name__ for each in holders_of_arrays() if id(each) not in known]
    finally:
        gc.enable()
    assert left == []
