"""From sweeps to runs."""

from pathlib import Path

import pandas as pd
import pytest
from folders import run_here, tiny

import alife
from alife.experiments.planning.setups import default_folder, plan


def runs_of(overrides):
    return [run for setup in plan([tiny(overrides)]) for run in setup.runs()]


def test_all_combinations_share_their_seeds():
    sweep = {"organisms": {"merging": [True, "no"]}, "climate.equator.light": [1, 2]}
    runs = runs_of({"sweep": sweep, "replicates": 2, "seed": 7})
    assert [(*run.setup.values.values(), run.seed) for run in runs] == [
        (merging, light, seed) for merging in (True, False) for light in (1, 2) for seed in (7, 8)
    ]
    assert runs[-1].setup.variant == "organisms.merging=false, climate.equator.light=2.0"
    assert runs[-1].setup.scenario.climate[2].light == 2
    assert len({run.name for run in runs}) == 8


def test_named_variants_show_every_key_that_any_of_them_sets():
    sweep = [{"name": "usual"}, {"name": "odd", "climate": "lush", "world.noise": 3}]
    assert [(run.setup.variant, run.setup.values) for run in runs_of({"sweep": sweep})] == [
        ("usual", {"climate": "earth", "world.noise": 0}),
        ("odd", {"climate": "lush", "world.noise": 3}),
    ]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"organisms.mutation": []}, "not an empty list"),
        ([], "it is empty"),
        ({}, "it is empty"),
        ({"organisms.mutation": 0.1}, "expected a list"),
        ({"organisms.mutation": [0.1, 7]}, "organisms.mutation"),
        ({"organisms.mutaton": [0.1]}, 'Did you mean "mutation"'),
        ({"organisms.mutation": [0.1, "10%"]}, "occurs twice"),
        ({"replicates": [1, 2]}, "cannot be swept"),
        ([{"steps": 3}], "needs a name"),
        ({"seed": list(range(200)), "steps": list(range(200))}, "over the limit"),
        ({"start.pattern": ["missing.rle"]}, "missing.rle"),
        ({"organisms.learners": ["greedy", "puppets:Nobody"]}, "Nobody"),
    ],
)
def test_a_bad_variant_stops_the_batch_before_it_starts(workdir, sweep, message):
    with pytest.raises(alife.InputError, match=message):
        run_here("out", tiny({"sweep": sweep}))
    assert not Path("out").exists()


def test_two_scenarios_need_two_names():
    with pytest.raises(alife.InputError, match='two scenarios are named "tiny"'):
        plan([tiny(), tiny({"seed": 5})])


def test_any_name_stays_inside_the_folder_and_readable(workdir):
    names = ["../../up", "_hidden", ".dot", "地球", "Tiny", "tiny", "007", "null"]
    scenarios = [tiny({"name": name, "steps": 0}) for name in names]
    assert default_folder(scenarios).parent == Path("runs")
    results = run_here("out", *scenarios)
    assert sorted(pd.read_parquet("out/runs")["scenario"]) == sorted(names)
    stored = [alife.load_scenario(f"out/state/{run}/scenario.yaml") for run in results.runs["run"]]
    assert stored == scenarios
    assert list(Path().iterdir()) == [Path("out")]


def test_each_replicate_s_stored_scenario_differs_only_in_its_seed(workdir):
    alike = {"steps": 0, "description": "Like\nseed: 9\n\nseed: 9, but longer. " * 9}
    run_here("out", tiny(alike | {"seed": 9, "replicates": 2}))
    stored = [alife.load_scenario(f"out/state/tiny-r{k}/scenario.yaml") for k in (0, 1)]
    assert stored == [tiny(alike | {"seed": seed}) for seed in (9, 10)]
