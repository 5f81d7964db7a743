"""Comparing grids and unpaired variants, and worlds that die, have not settled or are censored."""

import json

import numpy as np
import pytest
import statsmodels.formula.api as smf
from folders import command, run_here
from scipy import stats
from statsmodels.stats.anova import AnovaRM

import alife

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

POND = {
    "steps": 12,
    "replicates": 6,
    "world": {"width": 25, "height": 12},
    "climate": [{"name": "all", "light": 0.2}],
    "start": {"founders": 6},
    "organisms": {"learners": "greedy", "arising": False},
    "log": {"every": 1, "lives": False},
}
LIGHT, UPKEEP = "climate.all.light", "organisms.energy.cell_upkeep"


@pytest.fixture(scope="module")
def grid(tmp_path_factory):
    sweep = {LIGHT: [0.4, 0.2], UPKEEP: [0.02, 0.05], "world.noise": [0, 1, 2]}
    return run_here(tmp_path_factory.mktemp("grid"), POND | {"sweep": sweep})


def printed(capsys, line):
    capsys.readouterr()
    command(f"compare {line} --no-figures")
    return capsys.readouterr().out


def test_effects_agree_with_statsmodels(grid):
    found = alife.effects(grid, measure="energy").set_index("term")
    runs = grid.measure("energy").rename(columns={"world.noise": "noise"})
    runs = runs.assign(a=(runs[LIGHT] == 0.2) - 0.5, b=(runs[UPKEEP] == 0.05) - 0.5)
    fitted = smf.ols("value ~ a * b + C(noise) + C(seed)", runs).fit().params
    anova = AnovaRM(runs, "value", "seed", ["a", "b", "noise"]).fit().anova_table["Pr > F"]
    for ours, theirs in ((LIGHT, "a"), (UPKEEP, "b"), (f"{LIGHT} x {UPKEEP}", "a:b")):
        assert found.difference[ours] == pytest.approx(fitted[theirs])
        assert found.p_value[ours] == pytest.approx(anova[theirs])
    assert found.difference["world.noise=2"] == pytest.approx(fitted["C(noise)[T.2]"])
    by_seed = runs.pivot_table("value", "seed", "a")
    expected = stats.ttest_rel(by_seed[0.5], by_seed[-0.5]).confidence_interval()
    assert [*found.loc[LIGHT, ["difference_low", "difference_high"]]] == pytest.approx(expected)
    assert len(found) == 4 + 5 and found.corrected_verdict[LIGHT] == "lower"


def test_effects_at_the_command_line_and_in_a_figure(grid, capsys):
    assert "add --effects" in printed(capsys, f"{grid.folder} --measure energy")
    out = printed(capsys, f"{grid.folder} --measure energy --effects")
    assert "light x cell_upkeep" in out and "0.4 to 0.2" in out and f"Established: {LIGHT}" in out
    rows = json.loads(printed(capsys, f"{grid.folder} --measure energy --effects --json"))
    figure = grid.plot("effects", measure="energy")
    dots = [line.get_xdata()[0] for line in figure.axes[0].lines if line.get_marker() == "o"]
    assert dots == pytest.approx([row["difference"] for row in rows])
    command(f"compare {grid.folder} --effects --baseline x", code=2)


def test_what_is_no_grid_has_no_effects(grid):
    some = alife.load(grid.folder, runs=[*grid.runs["run"][6:]])
    with pytest.raises(alife.InputError, match="one finished variant for each combination"):
        alife.effects(some)
    with pytest.raises(alife.InputError, match="no key varies"):
        alife.effects(alife.load(grid.folder, runs=[*grid.runs["run"][:6]]))


def test_variants_that_share_no_seeds_are_compared_without_pairs(capsys):
    results = run_here(
        "out", POND | {"sweep": [{"name": "a"}, {"name": "b", "seed": 99, LIGHT: 1}]}
    )
    a, b = (each for _, each in results.measure("energy").groupby("variant")["value"])
    row, expected = alife.compare(results, "energy").iloc[1], stats.ttest_ind(b, a, equal_var=False)
    assert (row.paired, row.pairs, row.corrected_verdict) == (False, 0, "higher")
    assert [row.difference_low, row.difference_high] == pytest.approx(
        expected.confidence_interval()
    )
    assert alife.effects(results, "energy").difference_low.item() == row.difference_low
    assert "without pairing" in printed(capsys, "out --measure energy")


def test_a_mean_that_still_moves_says_so(grid, capsys):
    trends = alife.compare(grid, "energy").groupby([LIGHT, UPKEEP])["trend"].unique()
    assert [*trends[0.4, 0.02]] == ["rising"] and "falling" in trends[0.2, 0.05]
    assert {*alife.compare(grid, "mean_level")["trend"]} == {""}
    out = printed(capsys, f"{grid.folder} --measure energy")
    assert "] rising" in out and "Not yet settled" in out


@pytest.mark.parametrize("values", [[0.2, 0.9, 0.95, 0.98, 0.99, 0.97], [0, 0, 1.0, 0, 0, 0]])
def test_adding_ten_to_a_measure_adds_ten_to_its_interval(grid, values):
    one = alife.load(grid.folder, runs=[*grid.runs["run"][:6]])
    plain, shifted = (
        alife.compare(one, lambda run, by=by: values[run.runs["replicate"][0]] + by)
        for by in (0, 10)
    )
    ends = ["mean_low", "mean_high"]
    np.testing.assert_allclose(shifted[ends] - 10, plain[ends])


def test_a_function_that_is_never_true_has_the_exact_bound(grid):
    assert alife.compare(grid, lambda run: False).mean_high[0] == pytest.approx(
        1 - 0.025 ** (1 / 6)
    )


def test_one_variants_deaths_widen_the_intervals_of_all(capsys):
    doom = {"name": "doomed", "events": [{"at": 2, "kill": {"share": 1}}]}
    results = run_here("out", POND | {"sweep": [{"name": "usual"}, doom]})
    both = alife.compare(results, "energy")
    alone = alife.compare(alife.load("out", runs=[*results.runs["run"][:6]]), "energy")
    assert [*both.died_out] == [0, 6] and both.corrected_verdict[1] == "lower"
    assert both.mean_low[0] < 0.025 ** (1 / 6) * both["mean"][0] < alone.mean_low[0]
    assert "Life died out in 6 of 12 runs" in printed(capsys, "out --measure energy")
    assert "MOVER" in " ".join(both.attrs["methods"])
    assert "as many as 46% of such worlds" in " ".join(alone.attrs["methods"])


def test_a_time_that_never_came_is_a_lower_bound_with_no_verdict(grid, capsys):
    table = alife.compare(grid, "time_to_extinction")
    assert {*table["mean"]} == {12} and {*table.mean_high} == {np.inf}
    assert table.mean_low[0] == pytest.approx(12 * 0.025 ** (1 / 6))
    assert {*table.corrected_verdict[1:]} == {"censored"}
    assert "at least 12" in printed(capsys, f"{grid.folder} --measure time_to_extinction")
    assert grid.plot("comparison", measure="time_to_extinction").axes


def test_a_level_that_never_appeared_is_named(grid, capsys):
    out = printed(capsys, f"{grid.folder} --measure extinct --level 10")
    assert "because level 10 never appeared" in out and "nobody lived" not in out
