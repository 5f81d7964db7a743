"""Ranges, pairs and samples."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from folders import command, contents, run_here, tiny

import alife
from alife.scenario.design.sweep import variants

LIGHT, ROCKS = "climate.equator.light", "world.rocks"


def values_of(design, key):
    return [each.values[key] for each in variants(alife.load_scenario(design))]


def names_of(design):
    return [each.name for each in variants(alife.load_scenario(design))]


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ({"from": 0, "to": 0.3, "n": 4}, [0, 0.1, 0.2, 0.3]),
        ({"from": 2, "to": 1, "n": 4}, [2, 1.667, 1.333, 1]),
        ({"From": "1%", "to": 10, "n": 4, "log": "yes"}, [0.01, 0.1, 1, 10]),
        ({"from": 1000, "to": 1000.1, "n": 3}, [1000, 1000.05, 1000.1]),
    ],
)
def test_a_range(span, expected):
    assert values_of({"sweep": {LIGHT: span}}, LIGHT) == expected


@pytest.mark.parametrize("key", [ROCKS, "steps", "organisms.speed.3"])
def test_a_range_of_whole_numbers_is_rounded_and_has_no_repeats(key):
    found = values_of({"sweep": {key: {"from": 1, "to": 16, "n": 9, "log": True}}}, key)
    assert found == [1, 2, 3, 4, 6, 8, 11, 16]


def test_a_range_is_one_axis_of_a_grid_or_part_of_a_list():
    span = {"from": 0, "to": 1, "n": 2}
    assert names_of({"sweep": {"world": {"rocks": span, "noise": [5]}}}) == [
        "world.rocks=0, world.noise=5",
        "world.rocks=1, world.noise=5",
    ]
    listed = [{"name": "calm"}, {"name": "noisy", "world.noise": 5, ROCKS: span}]
    assert names_of({"sweep": listed}) == ["calm", "noisy, world.rocks=0", "noisy, world.rocks=1"]


def test_a_variant_may_lack_the_entry_that_another_changes():
    key = "mechanisms.plague.settings.cost"
    listed = [{"name": "well", "mechanisms": []}, {"name": "ill", key: 2}]
    assert values_of({"mechanisms": ["plague"], "sweep": listed}, key) == [None, 2]


def test_every_pair():
    bold = {"name": "bayes", "label": "bold", "settings": {"daring": 1}}
    sweep = {"organisms.learners": {"pairs": [bold, "rules", "greedy"]}}
    found = values_of({"sweep": sweep}, "organisms.learners")
    assert found == ["bold vs rules", "bold vs greedy", "rules vs greedy"]


def test_pairs_against_opponents_equal_the_same_variants_written_out():
    pairs = {"pairs": ["clan", "rules"], "against": ["still"], "frozen_against": "drift"}
    by_hand = []
    for name in pairs["pairs"]:
        frozen = {"name": name, "label": f"frozen {name}", "learning": False}
        by_hand += [
            {"name": f"{name} vs still", "organisms.learners": [name, "still"]},
            {"name": f"frozen {name} vs drift", "organisms.learners": [frozen, "drift"]},
        ]
    short, long = ({"sweep": sweep} for sweep in ([{"organisms.learners": pairs}], by_hand))
    assert variants(alife.load_scenario(short)) == variants(alife.load_scenario(long))


@pytest.mark.parametrize("method", ["lhs", "sobol"])
def test_a_sample_covers_each_range_evenly(method):
    keys = {LIGHT: [1, 3], "organisms.mutation": {"from": 1e-4, "to": 1, "log": True}}
    design = {"sample": {"n": 32, "method": method, "keys": keys | {"world": {"rocks": [2, 5]}}}}
    light, mutation = (np.array(values_of(design, key)) for key in keys)
    for fractions in ((light - 1) / 2, np.log10(mutation) / 4 + 1):
        assert sorted(np.floor(fractions * 32)) == list(range(32))
    assert Counter(values_of(design, ROCKS)) == dict.fromkeys([2, 3, 4, 5], 8)


def test_a_sample_goes_by_its_own_seed_or_the_scenarios():
    sample = {"n": 4, "keys": {LIGHT: [1, 3]}}
    first, again, other = (values_of({"seed": s, "sample": sample}, LIGHT) for s in (3, 3, 4))
    assert first == again != other
    assert values_of({"seed": 4, "sample": sample | {"seed": 3}}, LIGHT) == first


def test_a_sobol_sample_resumes_and_grows_and_a_hypercube_cannot(workdir):
    def run(out, n, method):
        sample = {"n": n, "method": method, "keys": {LIGHT: [0, 3], ROCKS: [0, 9]}}
        return run_here(out, tiny({"steps": 2, "sample": sample}))

    before = contents(run("sobol", 2, "sobol").folder / "bands")
    grown = run("sobol", 3, "sobol")
    assert list(grown.runs["variant"]) == ["sample 1", "sample 2", "sample 3"]
    assert before.items() < contents(grown.folder / "bands").items()
    assert run_here("again", "sobol").bands.equals(grown.bands)
    run("lhs", 2, "lhs")
    with pytest.raises(alife.InputError, match="light: was"):
        run("lhs", 3, "lhs")


def test_a_dry_run_shows_the_sampled_values(workdir, capsys):
    Path("s.yaml").write_text("sample: {n: 3, keys: {world.rocks: [1, 3]}}")
    command("run s.yaml --dry-run")
    shown = sorted(line.split(": ")[1] for line in capsys.readouterr().out.splitlines())
    assert shown == ["world.rocks=1", "world.rocks=2", "world.rocks=3"]
    command("run s.yaml --dry-run --set world.rocks=2", code=2)
    assert "the sample sets it" in capsys.readouterr().err


def test_only_a_sample_loads_scipy():
    script = (
        "import sys, alife\n"
        "alife.load_scenario('tournament')\n"
        "alife.load_scenario({'sweep': {'steps': {'from': 1, 'to': 9, 'n': 3}}})\n"
        "sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


REFUSED = {
    "sweep:\n  steps: {from: 1, to: 5}": r"s.yaml:2: sweep.steps.n: this is required",
    "sweep: {steps: {from: 1, to: 5, n: 1}}": "at least 2",
    "sweep: {steps: {from: 1, to: 5, n: 3, logs: true}}": 'Did you mean "log"',
    "sweep: {steps: {from: 1, to: 1, n: 3}}": "two different ends",
    "sweep: {steps: {from: 1, to: many, n: 3}}": "steps.to: expected a number",
    "sweep: {steps: {from: 1, to: 2.5, n: 3}}": "s.yaml:1: steps: expected a whole number",
    "sweep: {steps: {from: 0, to: 9, n: 3, log: true}}": "cannot reach 0",
    "sweep: {steps: {from: 0, to: 9, n: 1e20}}": "over the limit",
    "sweep: {organisms.mutation: {from: 0, to: 2, n: 3}}": "must be at most 1",
    "sweep: {organisms.learners: {pairs: [bayes]}}": "at least two learners",
    "sweep: {organisms.learners: {pairs: [bayes, rule]}}": 'Did you mean "rules"',
    "sweep: {organisms.learners: {pairs: [bayes], again: rules}}": 'Did you mean "against"',
    "sweep: {sample: [1]}": "cannot be swept",
    "sample: 64": "expected keys like",
    "sample: {n: 4}": "sample.keys: this is required",
    "sample: {n: 4, method: sobel, keys: {steps: [1, 2]}}": 'Did you mean "sobol"',
    "sample: {n: 4, keys: {steps: [1, 2, 3]}}": "give its two ends",
    "sample: {n: 4, keys: {replicates: [1, 2]}}": "cannot be swept",
    "sample:\n  n: 4\n  keys: {world.rock: [1, 2]}": 's.yaml:3: .*Did you mean "rocks"',
    "sample: {n: 20000, keys: {steps: [1, 2]}}": "sample: 20,000 variants is over the limit",
    "extends: plague\nsample: {n: 4, keys: {steps: [1, 2]}}": "sweep: false",
}


@pytest.mark.parametrize("text", REFUSED)
def test_a_bad_design(workdir, text):
    Path("s.yaml").write_text(text)
    with pytest.raises(alife.InputError, match=REFUSED[text]):
        alife.load_scenario("s.yaml")
