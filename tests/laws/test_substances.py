"""Substances, the chain and shade, in cases whose answers can be worked out by hand."""

import numpy as np
import pandas as pd
import pytest
from folders import assert_same_tables, run_here
from invariants import stock_and_books
from worlds import GLANDS, OWN_ROLES, hexagon, small_tissues, stage

import alife

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

TABLES = ("substances", "conversions", "meals", "bands")
KEY = "organisms.tissues"
ISLAND = {"name": "sea", "cells": [[row, 0, 11] for row in range(10)]}
EVENTFUL = {
    KEY: OWN_ROLES | {"chain": {"length": 3}, "limits": 0.5, "shade": 20},
    "organisms.lifespan": 9,
    "seasons": {"period": 16},
    "geography": {"regions": [ISLAND]},
    "events": [
        {"at": 6, "kill": {"share": 0.3}, "place": {"n": 3, "genome": GLANDS}},
        {"at": 11, "set": {"geography.regions.sea.rock": True, f"{KEY}.shade": False}},
        {"at": 14, "over": 12, "set": {f"{KEY}.substances.nitrate.inflow": 0.2}},
        {"at": 22, "set": {f"{KEY}.chain.energy": 0.5, f"{KEY}.shade": 3}},
    ],
}


def pond(tissues, light=0):
    """A world of one tile, where nothing moves or costs anything."""
    keys = {KEY: {"wear": 0, "rule_upkeep": 0} | tissues, "climate.all.light": light}
    return stage(8, 8, [], keys | {"organisms.energy.store": 1000, "organisms.full_size": 9})


def test_one_meal_goes_down_the_chain_as_far_as_it_is_unbroken():
    world = pond({"chain": {"length": 5, "energy": 2, "growth": 3, "rate": 99}}, light=1)
    glands = "; ".join(f"any cell -> gland {kind}, at most 1" for kind in (1, 2, 4))
    body = world.place(hexagon(3, 3), genome=glands, energy=1)
    world.run(2)  # the first step's light is converted in the second
    assert body.energy == pytest.approx(1 + 2 * 4 + 4 * (2 + 2 * 3))
    assert body.conversions == ["gland 1", "gland 2"]
    assert body.substances["chain 3"] == pytest.approx(4 * 0.9)


@pytest.mark.parametrize(("uptake", "conversions"), [(0.02, ["gland 2"]), (0, [])])
def test_a_neighbour_lives_on_what_leaks_unless_it_cannot_take_it_up(uptake, conversions):
    world = pond({"chain": {"uptake": uptake}}, light=1)
    world.place(hexagon(2, 2), genome="any cell -> gland 1, at most 1")
    neighbour = world.place(hexagon(5, 5), genome="any cell -> gland 2", energy=1)
    world.run(20)
    assert neighbour.conversions == conversions and (neighbour.energy > 1) == bool(uptake)


def test_a_substance_can_be_used_up_and_gives_no_more_than_there_was():
    roles = {"root": {"takes": "ore", "rate": 0.5, "energy": 3}}
    world = pond({"roles": roles, "substances": {"ore": {"start": 0.25, "uptake": 1}}})
    bodies = [world.place(hexagon(n, n), genome="-> root", energy=1) for n in (2, 5)]
    world.run(60)
    assert sum(each.energy for each in bodies) == pytest.approx(2 + 3 * 0.25 * 64)
    assert bodies[0].conversions == []


@pytest.mark.parametrize("n_bodies", [1, 2])
def test_the_bodies_on_a_tile_share_its_light(n_bodies):
    world = pond({"shade": 4}, light=0.5)
    bodies = [world.place(hexagon(n, n), energy=1) for n in (2, 5)[:n_bodies]]
    world.step()
    assert bodies[0].energy == pytest.approx(1 + 0.5 * 7 / (1 + 7 * n_bodies / 4))


def test_in_a_neutral_world_nothing_is_converted():
    world = pond({"chain": True, "neutral": True}, light=1)
    body = world.place(hexagon(3, 3), genome="-> gland 1", energy=1)
    world.run(3)
    assert (body.energy, body.conversions) == (1 + 3 * 7, [])


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("eventful"), small_tissues(EVENTFUL))


def assert_books_balance(results):
    books = results.substances
    stock, net = (
        books.eval("on_ground + in_bodies"),
        books.eval("flowed_in + made - used - decayed"),
    )
    np.testing.assert_allclose(stock, net, atol=1e-7)
    chain = books[books["substance"] != "nitrate"]
    chain = chain[chain["substance"] != "waste"]
    np.testing.assert_allclose(
        chain["on_ground"], chain.eval("leaked - taken_up - decayed"), atol=1e-7
    )
    assert (books[["on_ground", "in_bodies"]] >= 0).all(axis=None)


def test_the_books_balance_through_events_seasons_and_rising_rock(eventful):
    assert_books_balance(eventful)
    assert (eventful.substances.query("step == 45")["used"] > 0).all()
    stock, books = stock_and_books(eventful.world())
    assert stock == pytest.approx(books)
    meals = eventful.meals.query("diet in ['converting', 'waste']")
    assert meals["energy"].sum() == pytest.approx(eventful.bands["in_converted"].sum())
    assert meals.groupby("diet", observed=True)["prey"].count().gt(0).tolist() == [False, True]


def test_no_substance_flows_onto_rock(eventful):
    arrived = eventful.substances.query("substance == 'nitrate'").set_index("step")["flowed_in"]
    assert arrived[8] - arrived[4] == pytest.approx(4 * 0.01 * 41 * 20)
    assert arrived[44] - arrived[40] == pytest.approx(4 * 0.2 * (41 * 20 - 120))


def test_the_tables_and_the_measure_equal_a_recount(eventful):
    bodies = eventful.world(44).agents
    rows = [(e.band, e.level, e.species, name) for e in bodies for name in e.conversions]
    counts = pd.DataFrame(rows, columns=["band", "level", "species", "conversion"])
    logged = eventful.conversions.query("step == 44").set_index(list(counts))
    assert logged["organisms"].to_dict() == counts.value_counts().to_dict()
    expected = np.mean([len(each.conversions) for each in bodies if each.level in (2, 3)])
    found = eventful.measure("conversions", level=[2, 3], steps=44)["value"].item()
    assert found == pytest.approx(expected) and expected > 0


def test_an_extended_run_a_copy_and_a_branch_go_on_as_the_whole_run_did(eventful):
    run_here("parts", small_tissues(EVENTFUL | {"steps": 23}))
    assert_same_tables(run_here("parts", small_tissues(EVENTFUL)).folder, eventful.folder, TABLES)
    copy = eventful.world(17).fork()
    copy.run(28)
    assert copy.agents.get("substances") == eventful.world().agents.get("substances")
    start = {"from": str(eventful.folder), "step": 20}
    changes = {"chain.leak": 0.5, "roles.root.rate": 2}
    branch = run_here("branch", {"start": start, "organisms": {"tissues": changes}})
    assert_books_balance(branch)
    assert (
        branch.substances["leaked"].sum() != eventful.substances.query("step >= 20")["leaked"].sum()
    )


def test_a_world_that_dies_out_leaves_its_substances_on_the_ground():
    events = [{"at": 10, "kill": {"share": 1}}]
    keys = {KEY: EVENTFUL[KEY], "events": events, "organisms.arising": False}
    results = run_here("out", small_tissues(keys))
    assert_books_balance(results)
    assert results.substances.query("step > 10")["in_bodies"].max() == 0
    assert results.measure("conversions")["value"].isna().all()


def test_a_world_without_substances_has_none_of_their_kernels_or_their_measure():
    results = run_here("out", small_tissues({"steps": 4}))
    called = {
        call.function.__name__ for call in results.world()._simulation.schedule.calls if call.state
    }
    assert "live" in called and not called & {"convert", "weather", "pass_on", "cast_shade"}
    assert results.substances.empty
    with pytest.raises(alife.InputError, match="no substances"):
        results.measure("conversions")
