"""Logs are counted in the compiled loop, many steps at a time. No table may show how."""

from itertools import cycle
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from folders import tiny
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import census as twin
from twins.rows import plain
from worlds import crowded_scenarios, crowded_tissues, small_tissues

from alife.logs import census
from alife.logs.recorder import Recorder
from alife.world import checkpoint, start

LEARNERS = st.just(["greedy", "random"])
ARRAYS = ("by_row", "by_account", "by_level", "by_learner", "by_type", "energy")


def counts_in(counted, sample):
    found = {}
    for name in ARRAYS:
        array = getattr(counted, name)[sample]
        for column in array.dtype.names or [None]:
            values = array[column] if column else array
            found |= {(name, at, column): n for at, n in np.ndenumerate(values) if n}
    return found


def as_the_twin_sees(world):
    shape, topology = world.cell_grid.rocks.shape, world.scenario.world.topology
    patch_of = (
        dict(np.ndenumerate(world.region_grid.patches.of_cell.reshape(shape)))
        if world.region_grid
        else {}
    )
    patch_of = {cell: int(patch) for cell, patch in patch_of.items()}
    ground = twin.Ground(shape, topology, world.climate.band_of_row.tolist(), patch_of)
    organisms = plain(world.population.organisms)
    for each in organisms:
        each.types = world.field.cell_types[each.cells[: each.n_cells]].tolist()
        each.cells = [divmod(cell, shape[1]) for cell in each.cells[: each.n_cells]]
    counts, members = twin.count_organisms(ground, organisms)
    counts += twin.count_live_cells(ground, map(tuple, np.argwhere(world.cell_grid.cells).tolist()))
    totals = [world.population.rows.genes, world.ledger.books, world.ledger.by_band]
    return dict(counts), members, [each.copy() for each in totals], world.meals.listed().tolist()


@settings(max_examples=16)
@given(crowded_scenarios(LEARNERS) | crowded_tissues(LEARNERS))
def test_the_census_against_its_twin(scenario):
    world, beside = (start.begin(scenario, scenario.seed) for _ in range(2))
    counted, every = Recorder(world)._census, scenario.log.every
    world.advance_to(2 * every + 1)
    due = [step for step in range(world.step) if twin.is_due(step, every, 0)]
    assert counted.steps[: counted.n].tolist() == due and len(due) == 2
    members, genes = counted.members[: counted.n_members], counted.genes[: counted.n_members]
    meals = np.split(counted.eaten[: counted.n_meals], counted.meal_ends[: counted.n])
    for sample, step in enumerate(due):
        beside.advance_to(step)
        counts, described, totals, eaten = as_the_twin_sees(beside)
        is_own = members["sample"] == sample
        assert counts_in(counted, sample) == counts
        assert [*map(vars, plain(members[is_own]))] == [m | {"sample": sample} for m in described]
        found = genes[is_own], counted.books[sample], counted.rewards[sample]
        assert all(map(np.array_equal, found, totals))
        assert sorted(meals[sample].tolist()) == eaten


ISLANDS = [
    {"name": "isle", "circle": {"latitude": 20, "longitude": 0, "radius": 50}, "light": 6},
    {"name": "sea", "circle": {"latitude": -30, "longitude": 120, "radius": 35}},
]
COMMON = {"steps": 61, "log": {"every": 3}}
QUIET = COMMON | {"mechanisms": [], "events": []}
LATE = {"climate.equator.light": 1, "geography.regions.sea.rock": True}
WORLDS = {
    "plain": lambda: tiny(QUIET | {"log.organisms": False}),
    "mechanisms": lambda: tiny(COMMON),
    "bare": lambda: tiny(QUIET | {"organisms": False, "start": {}, "log.organisms": False}),
    "seasons": lambda: tiny(QUIET | {"seasons": {"period": 50, "tilt": 30}}),
    "ramps": lambda: tiny(
        QUIET | {"events": [{"at": 10, "over": 20, "set": {"climate.equator.light": 0.5}}]}
    ),
    "invaders": lambda: tiny(
        QUIET
        | {
            "events": [
                {"at": 12, "place": {"n": 3, "learner": "bayes"}},
                {"at": 41, "place": {"n": 3, "learner": "gradient"}, "before_log": True},
            ]
        }
    ),
    "a change before the log": lambda: tiny(
        QUIET
        | {"geography": {"regions": ISLANDS}}
        | {"events": [{"at": 20, "set": LATE, "before_log": True}]}
    ),
    "tissues": lambda: small_tissues(COMMON | {"steps": 201, "geography": {"regions": ISLANDS}}),
    "dying out": lambda: small_tissues(
        COMMON
        | {"geography": {"regions": ISLANDS}, "organisms.arising": False}
        | {"events": [{"at": 22, "kill": {"share": 1}}]}
    ),
}


def logged(scenario, chunks, taken_every=1000, resumes=False):
    """Return every table of a run that takes so many steps at once, in turn."""
    world, sizes, parts = start.begin(scenario, 5), cycle(chunks), []
    recorder = Recorder(world)
    recorder.begin()
    while world.step < scenario.steps:
        until = min(world.step + taken_every, scenario.steps)
        while world.step < until:
            world.advance_some(min(next(sizes), until - world.step))
            recorder.observe()
        parts.append(recorder.take_tables())
        if resumes:
            header, arrays = checkpoint.capture(world)
            arrays |= recorder.arrays()
            world = checkpoint.restore(scenario, header, arrays, Path("memory"))
            recorder = Recorder(world)
            recorder.restore(arrays)
    parts.append(recorder.tail())
    return {
        name: pa.concat_tables([p[name] for p in parts if name in p], promote_options="default")
        for name in {name for part in parts for name in part}
    }


@pytest.fixture(scope="module", params=WORLDS)
def step_by_step(request):
    scenario = WORLDS[request.param]()
    return scenario, logged(scenario, [1])


def assert_same(tables, expected):
    assert tables.keys() == expected.keys()
    assert [name for name in expected if not tables[name].equals(expected[name])] == []


@pytest.mark.parametrize("chunks", [[1000], [2, 7, 3, 11]], ids=str)
def test_how_many_steps_are_taken_at_once_changes_no_table(step_by_step, chunks):
    scenario, expected = step_by_step
    assert_same(logged(scenario, chunks), expected)


@pytest.mark.parametrize("limit", [("MAX_SAMPLES", 2), ("MEMBERS_AT_ONCE", 1)], ids=str)
def test_a_census_that_fills_up_changes_no_table(step_by_step, limit, monkeypatch):
    scenario, expected = step_by_step
    monkeypatch.setattr(census, *limit)
    assert_same(logged(scenario, [1000]), expected)


@pytest.mark.parametrize("resumes", [False, True])
def test_stopping_on_or_between_logged_steps_changes_no_table(step_by_step, resumes):
    scenario, expected = step_by_step
    assert_same(logged(scenario, [1000], taken_every=14, resumes=resumes), expected)


def test_a_world_that_has_died_out_is_logged_to_the_end():
    tables = {name: rows.to_pandas() for name, rows in logged(WORLDS["dying out"](), [99]).items()}
    alive = tables["bands"].groupby("step")["organisms"].sum()
    assert alive.index.tolist() == [*range(0, 61, 3), 61]
    assert alive.loc[:21].all() and not alive.loc[24:].any()
    for name in ("genes", "forms", "species", "residents"):
        assert tables[name]["step"].max() == 21
    assert tables["meals"]["step"].max() == 24
