"""The studies of `cambrian`, run small on worlds whose answers are known."""

import re
from pathlib import Path

import pandas as pd
import pytest
from folders import without_workers

import alife

pytestmark = pytest.mark.slow

GLANDS = [f"any cell -> gland {kind}, at most 1" for kind in range(1, 7)]
SMALL = {
    "steps": 60,
    "replicates": 2,
    "world": {"width": 41, "height": 20},
    "start": {"founders": 12, "founder_levels": [7]},
    "organisms": {"learners": "greedy", "tissues": {"genome": GLANDS, "mutation": 0}},
    "organisms.energy.level_upkeep": 0,
    "log.every": 10,
    "checkpoint.every": 20,
}


@pytest.fixture
def study(workdir, capsys, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])

    def run(name, *arguments):
        with without_workers():
            __import__(f"analysis.cambrian.{name}", fromlist="main").main(*arguments)
        return capsys.readouterr().out

    return run


def test_the_climb_counts_what_the_measure_does(study):
    shown = re.search(r"^paid +9001 +(\S+)", study("climb", SMALL), re.MULTILINE)[1]
    found = alife.load("runs/cambrian-worlds").measure("conversions", level=[7, 8, 9, 10], steps=60)
    assert float(shown) == pytest.approx(found["value"][0], abs=0.01) and float(shown) > 2


def test_a_sixth_conversion_that_is_given_is_found_at_once(study):
    assert re.search(r"^every step pays +9101 +10\b", study("stones", SMALL), re.MULTILINE)


def test_a_chain_that_cannot_evolve_stops_where_its_genome_does(study):
    assert re.search(r"^usual +9201 +\S+ +6.0 ", study("limit", SMALL), re.MULTILINE)


def test_members_of_a_new_species_count_for_the_one_that_they_left(study):
    assert "no uptake less control" in study("waste", SMALL, (40,), 20)
    from analysis.cambrian.waste import ancestors

    types = {"run": "r", "species": [*"ABC"], "parent": [None, *"AB"], "counted": [0, 20, 40]}
    rows = pd.DataFrame({"run": "r", "species": [*"ABC"]})
    assert ancestors(pd.DataFrame(types), rows, 20) == [*"ABB"]


def test_a_rule_that_never_fits_is_not_in_the_smallest_genome(study):
    keys = SMALL | {"replicates": 1, "organisms.tissues.genome": ["shell -> leaf"]}
    printed = study("rules", keys, (40,), {"n": 3, "steps": 20, "replicates": 6}, 1)
    assert re.search(r"^rules, by seed\n.*\n.*\npaid +40 +1", printed, re.MULTILINE)
    assert re.search(r"^smallest, by seed\n.*\n.*\npaid +40 +0", printed, re.MULTILINE)
