"""The tables against a World that is stepped beside them and counted in plain Python."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from folders import TINY, run_here, tiny

import alife
from alife.terms import CAUSES, ORIGINS

DUEL = {
    "organisms.learners": ["greedy", "random"],
    "steps": 42,
    "log.latitude_bins": 7,
    "events": [*TINY["events"], {"at": 30, "kill": {"share": 0.2}, "place": {"learner": "greedy"}}],
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("logs"), tiny(DUEL))


@pytest.fixture(scope="module")
def daily(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("daily"), tiny(DUEL | {"log.every": 1}))


def mean_row(organism):
    """A half goes north if the id is odd, and south if it is even."""
    rows = [row for row, _ in organism.cells]
    return round(sum(rows) / len(rows) + (-0.001 if organism.unique_id % 2 else 0.001))


def tally(frame, keys, column):
    return +Counter(frame.groupby(keys, observed=True)[column].sum().to_dict())


def test_every_logged_step_agrees_with_the_world(results):
    world = alife.World(tiny(DUEL))
    climate = zip(world.config.climate, world.config.band_rows(), strict=True)
    band_of = [band.name for band, rows in climate for _ in rows]
    latitude_of = [90 - (int((row + 0.5) / 20 * 7) + 0.5) * 180 / 7 for row in range(20)]
    assert list(results.bands["step"].unique()) == [*range(0, 42, 4), 42]
    for step in results.bands["step"].unique():
        world.run(step - world.steps)
        now, agents = alife.load(results.folder, steps=step), list(world.agents)
        for table, key, zone_of in (
            ("bands", "band", band_of),
            ("latitudes", "latitude", latitude_of),
        ):
            for column, rows in {
                "area": np.nonzero(np.ones_like(world.cells))[0],
                "wild_cells": np.nonzero(world.cells & (world.owners < 0))[0],
                "body_cells": np.nonzero(world.owners >= 0)[0],
                "organisms": map(mean_row, agents),
            }.items():
                assert tally(now[table], key, column) == Counter(zone_of[row] for row in rows)
        for key in ("level", "learner"):
            counted = Counter((each.band, getattr(each, key)) for each in agents)
            assert tally(now[f"{key}s"], ["band", key], "organisms") == counted
        assert now.bands["energy"].sum() == pytest.approx(sum(each.energy for each in agents))
        assert now.organisms[["id", "row", "level", "size", "energy"]].to_numpy().tolist() == [
            [each.unique_id, mean_row(each), each.level, each.size, each.energy] for each in agents
        ]
        lives = results.lives[(results.lives["born"] <= step)]
        alive = lives[lives["died"].isna() | (lives["died"] > step)]
        assert list(alive["id"]) == [each.unique_id for each in agents]
    field = results.field()
    assert (field.cells == world.cells).all() and (field.owners == world.owners).all()
    assert results.runs["organisms"].item() == len(world.agents) > 0


def test_even_rows_hold_no_more_organisms_than_odd_ones(tmp_path):
    changes = {"world.width": 301, "world.height": 100, "log.latitude_bins": 100, "steps": 100}
    changes |= {"start.founders": 800, "organisms.learners": "random", "log.every": 5}
    by_row = run_here(tmp_path, tiny(changes)).latitudes.groupby("latitude")["organisms"].sum()
    assert by_row.iloc[::2].sum() == pytest.approx(by_row.iloc[1::2].sum(), rel=0.08)


def test_the_books_balance_from_the_bands_table(results):
    totals = results.bands.groupby("step").sum(numeric_only=True)
    net = totals.filter(regex="^in_").sum(axis=1) - totals.filter(regex="^out_").sum(axis=1)
    assert totals["energy"].min() > 0
    np.testing.assert_allclose(net.cumsum(), totals["energy"], rtol=1e-9)
    assert (totals["births"] - totals["deaths"]).cumsum().equals(totals["organisms"])


def test_lives_agree_with_the_counts_of_events(results):
    lives, totals = results.lives, results.bands.groupby("band", observed=True)
    assert list(lives["id"]) == list(range(1, len(lives) + 1))
    assert lives["origin"].nunique() >= 4 and lives["cause"].nunique() >= 3
    for events, kind, names, band in (
        ("births", "origin", ORIGINS, "birth_band"),
        ("deaths", "cause", CAUSES, "death_band"),
    ):
        for name in names:
            logged = +Counter(totals[f"{events}_{name}"].sum().to_dict())
            assert Counter(lives.loc[lives[kind] == name, band]) == logged
    children = pd.concat([lives["parent"], lives["other_parent"]]).value_counts()
    assert list(children.reindex(lives["id"], fill_value=0)) == list(lives["offspring"])


def test_three_tables_agree_on_rewards(results):
    earned = results.lives.groupby("learner", observed=True)["total_reward"].sum()
    for table in (results.learners, results.ages):
        rewards = table["mean_reward"] * table["organism_steps"]
        np.testing.assert_allclose(rewards.groupby(table["learner"], observed=True).sum(), earned)


def test_the_logging_interval_changes_nothing(results, daily):
    for table in ("lives", "ages"):
        pd.testing.assert_frame_equal(results[table], daily[table], check_exact=True)
    for table in ("latitudes", "levels", "organisms"):
        rows = daily[table][daily[table]["step"].isin(results.bands["step"])]
        pd.testing.assert_frame_equal(results[table], rows.reset_index(drop=True))
    events = list(results.bands.filter(regex="^(births|deaths|cells|in_|out_)"))
    interval = np.searchsorted(results.bands["step"].unique(), daily.bands["step"])
    summed = daily.bands.groupby([interval, "band"], observed=True)[events].sum()
    np.testing.assert_allclose(summed, results.bands[events], atol=1e-9)


def test_a_band_with_no_rows_is_a_row_of_zeros(workdir):
    bands = run_here("out", tiny({"world.height": 3, "start.founders": 0, "steps": 4})).bands
    polar = bands[bands["band"] == "north polar"]
    assert len(polar) == 2 and not polar.loc[:, "area":].any(axis=None)
