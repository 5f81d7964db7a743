"""`alife.compare` against the same numbers worked out from the tables."""

import re
from pathlib import Path

import numpy as np
import pytest
from folders import run_here, tiny

import alife
from alife.results.text.findings import put_in_words

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "comparisons.md"


def late(frame):
    return frame[frame["step"] > 11]


def test_shares(sweep):
    results = alife.load(sweep)
    table = alife.compare(results).set_index(["variant", "learner"])
    assert len(table) == 4
    for (variant, learner), row in table.iterrows():
        rows = late(results.learners[results.learners["variant"] == variant])
        cells = rows.pivot_table("body_cells", ["run", "step"], "learner", "sum", observed=True)
        shares = (cells[learner] / cells.sum(axis=1)).groupby("run", observed=True).mean()
        assert row["share"] == pytest.approx(shares.mean())
        assert row["iqm"] == pytest.approx(shares.sort_values().iloc[1:-1].mean())
        assert row["difference"] == pytest.approx(2 * shares.mean() - 1)
        assert row["p_beats"] == pytest.approx((shares > 0.5).mean())
        assert row["extinct"] == (cells[learner].xs(22, level="step") == 0).mean()
        assert 0 <= row["share_low"] < row["share"] < row["share_high"] <= 1
        young = results.ages.query("variant == @variant and learner == @learner and age < 10")
        by_run = [
            np.average(own["mean_reward"], weights=own["organism_steps"])
            for _, own in young.groupby("run", observed=True)
        ]
        assert row["reward_age_0_9"] == pytest.approx(np.mean(by_run))


def test_variants_are_paired_by_seed(sweep):
    results = alife.load(sweep)
    energy = late(results.bands).groupby(["climate.equator.light", "replicate"])["energy"].sum() / 4
    bright, dark = alife.compare(results, "energy", baseline=0).to_dict("records")
    assert (bright["mean"], dark["mean"]) == pytest.approx((energy[9].mean(), energy[0].mean()))
    assert bright["p_beats"] == (energy[9] > energy[0]).mean()
    assert dark["verdict"] == "baseline"
    names = list(results.runs["run"])
    overlap = alife.compare(alife.load(sweep, names[:4] + names[8:]), "energy").iloc[1]
    assert (overlap["pairs"], overlap["verdict"]) == (2, "too few runs")
    assert overlap["difference"] == pytest.approx((energy[0] - energy[9])[[2, 3]].mean())


def test_events_are_per_step_and_levels_are_weighted(sweep):
    results = alife.load(sweep)
    light = late(results.bands).groupby("variant", observed=True)["in_light"].sum() / 6 / (22 - 8)
    table = alife.compare(results, "in_light")
    assert list(table["mean"]) == pytest.approx(list(light))
    assert list(table["verdict"]) == ["baseline", "lower"]
    by_step = late(results.organisms).groupby(["variant", "run", "step"], observed=True)["level"]
    for measure, how in {
        "mean_level": "mean",
        "top_level": "max",
        "levels_alive": "nunique",
    }.items():
        expected = by_step.agg(how).groupby("variant", observed=True).mean()
        assert list(alife.compare(results, measure)["mean"]) == pytest.approx(list(expected))


@pytest.mark.parametrize("measure", ["share", "organisms", "mean_level", "top_level", "births"])
def test_bare_and_extinct_variants(mixed, measure):
    table = alife.compare(mixed, measure)
    extinct = table[table["variant"] == "extinct"].iloc[0]
    if measure == "mean_level":
        assert extinct["runs"] == 0
    else:
        assert extinct["share" if measure == "share" else "mean"] == 0
    account = put_in_words(table)
    assert account.sheets[0].rows[0][0] == "base"
    assert account.findings[-1].startswith("Too few runs")


def test_the_words_follow_the_verdict(sweep):
    table = alife.compare(alife.load(sweep, list(alife.load(sweep).runs["run"][:6])))
    for verdict, words in {
        "higher": "greedy beats random:",
        "lower": "greedy loses to random:",
        "not established": "No difference is established between greedy and random:",
    }.items():
        (finding,) = put_in_words(table.assign(corrected_verdict=verdict)).findings
        assert finding.startswith(words)


def test_duels_take_one_line_each(sweep):
    table = alife.compare(sweep, baseline="random")
    shares = put_in_words(table).sheets[0]
    assert shares.headings[:4] == ["variant", "learner", "rival", "share"]
    expected = [f"{share:.2f}" for share in table.query("learner == 'greedy'")["share"]]
    assert [row[3][:4] for row in shares.rows] == expected


def test_the_manual_has_every_column(sweep):
    documented = set(re.findall(r"`(\w+)`", MANUAL.read_text(encoding="utf-8")))
    columns = {*alife.compare(sweep), *alife.compare(sweep, "time_to_extinction")}
    assert columns - documented == {"climate.equator.light"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "birth"}, 'Did you mean "births"'),
        ({"baseline": "greed"}, 'Did you mean "greedy"'),
        ({"measure": "organisms", "baseline": "dim"}, "does not name one variant"),
        ({"confidence": 95}, "confidence must be"),
    ],
)
def test_bad_options(sweep, options, message):
    with pytest.raises(alife.InputError, match=message):
        alife.compare(sweep, **options)


def test_a_choice_of_steps_cannot_skew_it(sweep):
    with pytest.raises(alife.InputError, match="without `steps`"):
        alife.compare(alife.load(sweep, steps=22))


def test_a_learner_that_never_lived_is_not_extinct(tmp_path):
    changes = {"steps": 3, "start.founder_levels": [2], "organisms.learners": "ladder"}
    rates = alife.compare(run_here(tmp_path, tiny(changes))).groupby("learner")["extinct"].first()
    assert rates["genetic"] == 0
    assert rates.isna()["ecology"]
