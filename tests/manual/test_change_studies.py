"""The studies of a changing world: their sums on made-up data, and each run small."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import without_workers

import alife

pytestmark = pytest.mark.slow

ANALYSIS = Path(__file__).parents[2] / "analysis"
SMALL = {
    "steps": 10,
    "replicates": 2,
    "world": {"width": 31, "height": 15},
    "start": {"founders": 8},
    "organisms.learners": "greedy",
}


@pytest.fixture
def study(workdir, monkeypatch):
    monkeypatch.syspath_prepend(ANALYSIS.parent)
    with without_workers():
        yield lambda name: runpy.run_path(str(ANALYSIS / f"{name}.py"))


def test_gradient(study):
    script = study("earth/gradient")
    script["main"](SMALL)
    peaks = script["peaks"](script["densities"](alife.load("runs/gradient")))
    for name in peaks:
        peaks[name] = 3.0 * ("light" in name) + 8 * ("rule" in name and "spores" in name)
    effects = script["effects"](peaks).mean()
    assert dict(effects[effects != 0]) == {"rule": 4, "spores": 4, "light": 3, "rule x spores": 4}


def test_cascade(study, capsys):
    chains = SMALL | {"sweep": {"organisms.max_level": [4], "organisms.prey_gap": [1, 0]}}
    removal = {"steps": 30, "events.0.at": 10, "events.1.at": 10}
    study("change/cascade")["main"](chains | {"start.founder_levels": [1, 2, 3, 4]}, removal)
    top = alife.load("runs/cascade-removal").levels.query("level == 4 and step == 30")
    left = top.groupby("variant", observed=True)["organisms"].sum()
    assert left["removal"] == 0 < left["control"]
    change = capsys.readouterr().out.split("does to each level")[1].splitlines()[-3].split()
    assert change[:2] == ["4", f"{-left['control'] / 2:.1f}"]


def test_rescue(study):
    script = study("change/rescue")
    script["main"](SMALL | {"replicates": 1}, {"steps": 14, "events.0.at": 10})
    runs = pd.DataFrame({"variant": "a", "organisms": [0] * 9 + [5]})
    assert script["survival"](runs).loc["a"].round(3).tolist() == [0.1, 0.003, 0.445]


def test_tracking(study):
    script = study("change/tracking")
    keys = {key: value for key, value in SMALL.items() if "organisms" not in key}
    keys |= {"steps": 30, "seasons.period": 8, "log.every": 2, "start.founder_levels": [1, 4]}
    script["main"](keys)
    step = np.arange(0, 600, 10)
    latitude = 5 + 12 * np.sin(2 * np.pi * (step - 30) / 200)
    rows = {"variant": "a", "level": 2, "replicate": 0, "step": step, "row": (90 - latitude) / 1.2}
    fit = script["waves"](pd.DataFrame(rows), alife.load_scenario({"seasons": True}))
    assert dict(fit.loc["a", 2, 0]) == pytest.approx({"swing": 12, "lag": 30})
