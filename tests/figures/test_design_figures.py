"""Responses, sensitivities and rankings, and the methods behind the last two."""

import runpy
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import run_here, tiny
from scipy import special, stats

import alife
from alife.results.reading.variants import SweptKey
from alife.results.statistics.standings import standings
from alife.results.statistics.variance_shares import variance_shares

COVERAGE = Path(__file__).parents[2] / "analysis" / "methods" / "interval_coverage.py"
BRIEF = {"steps": 2, "events": [], "mechanisms": [], "log.organisms": False}
FOOD, NOISE = "organisms.energy.food", "world.noise"


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    sweep = {FOOD: {"from": 0.1, "to": 10, "n": 3, "log": True}, "start.founders": [4, 12]}
    return run_here(tmp_path_factory.mktemp("grid"), tiny(BRIEF | {"sweep": sweep}))


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    keys = {FOOD: [0.5, 2], "start.founders": [1, 16]}
    return run_here(
        tmp_path_factory.mktemp("lhs"), tiny(BRIEF | {"sample": {"n": 16, "keys": keys}})
    )


def test_the_lines_of_a_response_stand_side_by_side(grid):
    (axes,) = grid.plot("response", against=FOOD).axes
    first, second = (line.get_transform().transform([(1, 1)])[0] for line in axes.lines)
    assert second[0] - first[0] > 2 and first[1] == second[1]
    assert axes.get_xlim()[0] < 0.1 and axes.get_xlim()[1] > 10


def test_a_response_has_the_means_and_intervals_of_the_comparison(sweep):
    results = alife.load(sweep)
    figure = results.plot("response", measure="energy", band="equator")
    table = alife.compare(results, "energy", band="equator").sort_values("climate.equator.light")
    (axes,) = figure.axes
    np.testing.assert_allclose(axes.lines[0].get_xydata(), table[["climate.equator.light", "mean"]])
    bars = np.array(axes.collections[0].get_segments())[:, :, 1]
    np.testing.assert_allclose(bars, table[["mean_low", "mean_high"]])
    assert (axes.get_xlabel(), axes.get_xscale()) == ("climate.equator.light", "linear")


def test_two_keys_give_a_phase_diagram_or_lines_on_a_log_axis(grid):
    expected = grid.measure("energy").pivot(index="start.founders", columns=FOOD, values="value")
    axes = grid.plot("response", measure="energy").axes[0]
    np.testing.assert_allclose(axes.images[0].get_array(), expected)
    assert (axes.get_xlabel(), axes.get_ylabel()) == (FOOD, "start.founders")
    (axes,) = grid.plot("response", measure="energy", against="food").axes
    np.testing.assert_allclose([line.get_ydata() for line in axes.lines], expected)
    assert axes.get_xscale() == "log"


@pytest.mark.parametrize(
    ("values", "expected"),
    [([1, 2, 4], True), ([0.01, 0.05, 0.2, 0.5], True), ([1, 2, 3], False), ([0, 1, 100], False)],
)
def test_which_keys_are_logarithmic(values, expected):
    assert SweptKey("key", values, True).is_logarithmic == expected


def test_the_shares_of_ishigamis_function():
    points = stats.qmc.Sobol(3, rng=0).random(1024)
    table = variance_shares(points, runpy.run_path(str(COVERAGE))["ishigami"](points), 0.95)
    known = np.array([0.3139, 0.4424, 0, 0.2437])  # the last is the interaction of keys 1 and 3
    np.testing.assert_allclose(table["share"], known, atol=0.02)
    assert ((table["share_low"] <= known) & (known <= table["share_high"])).all()
    assert (table["share_high"] - table["share_low"]).max() < 0.12


def test_noise_makes_no_key_matter():
    rng = np.random.default_rng(0)
    tables = [variance_shares(rng.random((64, 6)), rng.normal(size=64), 0.95) for _ in range(10)]
    assert (pd.concat(table[:-1] for table in tables)["share_low"] > 0).mean() < 0.05


def test_the_key_that_matters_comes_first(sample):
    top, other, rest = sample.plot("sensitivity", steps=0).numbers.to_dict("records")
    assert (top["key"], other["key"], rest["key"]) == (
        "start.founders",
        FOOD,
        "interactions and noise",
    )
    assert top["share_low"] > 0.9 and top["trend"] > 0.9 and other["share_low"] == 0
    assert len(sample.plot("response").axes) == 2
    with pytest.raises(alife.InputError, match="is 0 in every sample"):
        sample.plot("sensitivity", measure="births_placed")


def duels(records):
    """From each pair's wins and losses."""
    rows = [
        (seed, *pair, lead)
        for pair, (wins, losses) in records.items()
        for seed, lead in enumerate([1] * wins + [-1] * losses)
    ]
    return pd.DataFrame(rows, columns=["seed", "learner", "rival", "lead"])


def test_a_cycle_is_shown_and_its_ranks_are_open():
    found = standings(duels(dict.fromkeys(["ab", "bc", "ca", "ad", "bd", "cd"], (10, 0))), 0.95)
    assert found.cycles == [[0, 1, 2]] and found.established.sum() == 6
    assert found.order[["rank_low", "rank_high"]].to_numpy().tolist() == [[1, 3]] * 3 + [[4, 4]]


def test_ratings_are_bradley_and_terrys_even_if_some_never_met():
    truth = dict(zip("abcd", (-1.5, 1.5, 0.5, -0.5), strict=True))
    wins = {
        a + b: round(500 * special.expit(truth[a] - truth[b])) for a, b in combinations(truth, 2)
    }
    records = {pair: (n, 500 - n) for pair, n in wins.items() if pair != "bc"}
    found = standings(duels(records), 0.95)
    assert dict(found.order[["learner", "rating"]].to_numpy()) == pytest.approx(truth, abs=0.02)
    assert list(found.order["learner"]) == list("bcda") and not found.cycles


def test_a_win_is_established_only_after_the_correction():
    assert standings(duels({"ab": (6, 0)}), 0.95).established.any()
    assert not standings(duels({"ab": (6, 0), "bc": (6, 0)}), 0.95).established.any()


def test_a_ranking_counts_the_wins_of_the_comparison(workdir):
    pairs = {"organisms.learners": {"pairs": ["still", "greedy", "random"]}}
    results = run_here("out", tiny(BRIEF | {"steps": 10, "replicates": 2, "sweep": pairs}))
    columns = ["learner", "rival", "wins", "ties", "losses"]
    found, expected = results.plot("ranking").numbers[columns], alife.compare(results)[columns]
    assert sorted(found.to_numpy().tolist()) == sorted(expected.to_numpy().tolist())


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("sensitivity", {}, r"a `sample` of some keys.\nFigures that fit it: effects, .*bands, "),
        ("ranking", {}, "arenas of two"),
        ("response", {"against": "mutation"}, f"Choose from: {FOOD}, start.founders"),
        ("map", {"band": "equator"}, "does not take --band.* choose from: .*bands, levels"),
        ("series", {"measure": len}, "cannot be drawn against time"),
    ],
)
def test_a_plot_that_does_not_fit_gets_the_choices(grid, kind, options, message):
    with pytest.raises(alife.InputError, match=message):
        grid.plot(kind, **options)


def test_seeds_are_pooled_and_never_an_axis(workdir):
    points = [(3, 1), (1, 5), (3, 2), (2, 9)]
    sweep = [{"name": f"p{seed}", FOOD: food, "seed": seed} for food, seed in points]
    results = run_here("out", tiny(BRIEF | {"sweep": sweep, "replicates": 2}))
    figure = results.plot("response", measure="energy")
    runs = results.measure("energy").drop_duplicates([FOOD, "seed"])
    expected = runs.groupby(FOOD)["value"].mean().reset_index()
    assert figure.axes[0].get_xlabel() == FOOD and not figure.legends
    np.testing.assert_allclose(figure.axes[0].lines[0].get_xydata(), expected)
    assert figure.numbers.set_index("variant")["runs"].to_dict() == {"p1 + p2": 3, "p5": 2, "p9": 2}
    with pytest.raises(alife.InputError, match="no key varies but the seed"):
        results.plot("response", variant=["p1", "p2"])


def test_lines_are_coloured_in_the_order_of_their_values(workdir):
    sweep = {FOOD: [9, 1, 10, 3], "start.founders": [8, 4]}
    results = run_here("out", tiny(BRIEF | {"sweep": sweep}))

    def named(kind, **options):
        return [text.get_text() for text in results.plot(kind, **options).legends[0].get_texts()]

    assert named("response", against="founders") == [f"food={n}" for n in (1, 3, 9, 10)]
    expected = [f"{FOOD}={a}.0,\nstart.founders={b}" for a in (1, 3, 9, 10) for b in (4, 8)]
    assert named("series") == expected


def test_shares_add_up_to_one_and_lie_in_their_intervals():
    rng = np.random.default_rng(1)
    for weight in (0, 1, 10) * 4:
        points = rng.random((16, 4))
        table = variance_shares(points, weight * points[:, 0] + rng.normal(size=16), 0.95)
        assert table["share"].sum() == pytest.approx(1)
        assert table["share"].between(table["share_low"], table["share_high"]).all()


def test_a_sampled_parameter_is_an_axis_and_a_sampled_seed_is_not(workdir):
    keys = {"parameters.x": [1, 16], "seed": [1, 1000], FOOD: [0.5, 2]}
    changes = {"parameters": {"x": 1}, "start.founder_energy": "=10 * x"}
    results = run_here("out", tiny(BRIEF | changes | {"sample": {"n": 12, "keys": keys}}))
    shares = results.plot("sensitivity", measure="energy", steps=0).numbers.set_index("key")[
        "share"
    ]
    assert [*shares.index] == ["parameters.x", FOOD, "interactions and noise"]
    assert shares["parameters.x"] > 0.9
    assert [axes.get_xlabel() for axes in results.plot("response").axes] == ["parameters.x", FOOD]
