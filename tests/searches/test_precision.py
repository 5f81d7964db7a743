"""Replicates that go on until an interval is narrow enough, and measures with no folder."""

from pathlib import Path

import pandas as pd
import pytest
from folders import command, run_here

import alife

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

POND = {
    "steps": 20,
    "world": {"width": 25, "height": 12},
    "start": {"founders": 5},
    "organisms": {"learners": "greedy"},
}


def reach_of(results):
    rows = alife.compare(results, measure="energy")
    return max(((rows[f"mean_{end}"] / rows["mean"] - 1).abs().max()) for end in ("low", "high"))


@pytest.mark.slow
def test_replicates_are_added_until_every_variant_is_precise(jobs):
    study = POND | {"sweep": {"world.noise": [0, 5]}}
    wanted = {"measure": "energy", "within": "10%", "most": 200}
    results = run_here("out", study | {"replicates": wanted})
    n = len(results.runs) // 2
    assert 10 < n < 200 and len(jobs) == 2 * n and reach_of(results) <= 0.1
    assert reach_of(run_here("ten", study | {"replicates": 10})) > 0.1
    plain = run_here("plain", study | {"replicates": n})
    pd.testing.assert_frame_equal(results.bands, plain.bands)
    del jobs[:]
    command("run out --no-figures")
    assert jobs == []


def test_an_interval_that_stays_too_wide_is_reported():
    wanted = {"measure": "energy", "within": 0.001, "most": 12}
    with pytest.warns(UserWarning, match=r"still not within 0\.001 .* Raise `replicates\.most`"):
        assert len(run_here("out", POND | {"replicates": wanted}).runs) == 12


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"measure": "energy", "most": 50}, "within"),
        ({"measure": "energy", "within": 0, "most": 50}, "more than 0"),
        ({"measure": "enrgy", "within": 1, "most": 50}, "Did you mean"),
        ({"measure": "energy", "within": 1, "most": 50, "bnd": "equator"}, "band"),
    ],
)
def test_a_bad_precision_is_refused(wanted, message):
    with pytest.raises(alife.InputError, match=message):
        run_here("out", POND | {"replicates": wanted})
    assert not any(Path().iterdir())


def test_evaluate_gives_what_a_folder_would_and_leaves_none():
    found = alife.evaluate(POND, "organisms", seeds=[7, 8, 2], band="equator")
    assert not any(Path().iterdir())
    stored = run_here("out", POND | {"seed": 2, "replicates": 7}).measure(
        "organisms", band="equator"
    )
    assert [*found["seed"]] == [7, 8, 2]
    assert [*found["value"]] == [*stored.set_index("seed")["value"][[7, 8, 2]]]


def test_evaluate_takes_a_sweep_and_a_function():
    found = alife.evaluate(POND | {"sweep": {"steps": [3, 6]}}, lambda run: run.bands.step.max())
    assert [*found["sweep.steps"]] == [*found["value"]] == [3, 6]


@pytest.mark.parametrize("seeds", [5, [], [1, 1], [-1], [0.5], "12", range(10**12)])
def test_evaluate_refuses_bad_seeds(seeds):
    with pytest.raises(alife.InputError, match="different whole seeds"):
        alife.evaluate(POND, "organisms", seeds=seeds)
