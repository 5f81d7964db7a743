"""Any sequence stands for a list, and NumPy's scalars for numbers."""

import json
from array import array
from collections import deque

import numpy as np
import pandas as pd
import pytest
from folders import TINY, run_here, tiny

import alife
from alife import lab
from alife.scenario.design.sweep import variants

SEQUENCES = [tuple, deque, np.array, pd.Series, pd.Index, lambda items: dict.fromkeys(items).keys()]
NARROW = [np.int8, np.uint8, np.int64, np.float32, np.array]


class Idle(alife.Learner):
    def act(self, turn):
        return 0, 0


class Calm(alife.Mechanism):
    def apply(self, now):
        pass


def stored(scenario):
    """As text, which tells NumPy's numbers from Python's where `==` would not."""
    return json.dumps([scenario.model_dump(), [each[:2] for each in variants(scenario)]])


@pytest.mark.parametrize("sequence", SEQUENCES)
def test_any_sequence_is_a_list_in_a_scenario_and_in_overrides(sequence):
    def keys(made):
        return {
            "organisms.learners": made(["greedy", "bayes"]),
            "mechanisms": made(["plague"]),
            "start": {"founders": 4, "founder_levels": made([2, 1])},
            "sweep": {"organisms.mutation": made([0.1, 0.25]), "climate": made(["lush", "barren"])},
        }

    assert stored(alife.load_scenario(keys(sequence))) == stored(alife.load_scenario(keys(list)))
    assert stored(tiny(keys(sequence))) == stored(tiny(keys(list)))


@pytest.mark.parametrize(
    ("key", "given", "meant"),
    [
        ("world.noise", range(0, 6, 2), [0, 2, 4]),
        ("world.noise", array("h", [1, 2]), [1, 2]),
        ("world.noise", pd.Series([5, 7], index=[1, 0], dtype="Int64"), [5, 7]),
        ("organisms.mutation", np.array([0.1, 0.3], np.float32), [0.1, 0.3]),
        ("organisms.mutation", pd.Series([0.1, 0.3], dtype=np.float32), [0.1, 0.3]),
        ("organisms.mutation", [np.float16(0.1), np.array(0.3)], [0.1, 0.3]),
        ("organisms.inherit", np.array([True, False]), [True, False]),
        ("climate", pd.Categorical(["lush", "earth"]), ["lush", "earth"]),
        ("start.founder_levels", np.array([[1, 2], [3, 1]]), [[1, 2], [3, 1]]),
    ],
)
def test_swept_values_mean_what_they_print_as(key, given, meant):
    assert stored(tiny({"sweep": {key: given}})) == stored(tiny({"sweep": {key: meant}}))


def test_numpy_scalars_are_numbers_flags_and_text():
    given = {
        "organisms.speed": np.int64(2),
        "start.founder_levels": np.uint8(2),
        "organisms.mutation": np.float32(0.1),
        "organisms.arising": np.False_,
        "sweep": [{"name": np.int64(7), "climate": np.str_("lush")}],
    }
    meant = dict(zip(given, [2, 2, 0.1, False, [{"name": 7, "climate": "lush"}]], strict=True))
    assert stored(tiny(given)) == stored(tiny(meant))


def test_a_row_of_a_table_serves_as_overrides():
    scenario = tiny(pd.Series({"world.noise": 3, "organisms.mutation": 0.5}))
    assert (scenario.world.noise, scenario.organisms.mutation) == (3, 0.5)


def test_classes_stay_classes():
    scenario = tiny({"organisms.learners": np.array([Idle, "greedy"]), "mechanisms": Calm})
    assert [each.label for each in scenario.organisms.rivals()] == ["Idle", "greedy"]
    assert [each.label for each in scenario.mechanisms] == ["Calm"]


def holding_itself():
    values = []
    values.append(values)
    return values


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (lambda: range(10_001), "10,001 variants is over the limit of 10,000"),
        (lambda: range(10**12), "sweep.seed: this list is over the limit of 100,000"),
        (lambda: range(10**30), "sweep.seed: this list is over the limit of 100,000"),
        (lambda: np.broadcast_to(1, 10**12), "over the limit of 100,000"),
        (holding_itself, "nested more than 20 deep"),
        (lambda: np.array([]), "not an empty list"),
        (lambda: np.array([1, np.nan]), 'found "nan"'),
        (lambda: np.ma.array([1, 2], mask=[False, True]), 'found "--"'),
        (lambda: "123", 'expected a list of values, not "123"'),
        (lambda: {1, 2}, "expected a list of values"),
    ],
)
def test_what_cannot_be_swept_is_refused(values, message):
    with pytest.raises(alife.InputError, match=message):
        tiny({"sweep": {"seed": values()}})


def test_lists_within_lists_count_together(monkeypatch):
    monkeypatch.setattr("alife.scenario.reading.python_values.MAX_VALUES", 1000)
    with pytest.raises(alife.InputError, match="1,000 values in all"):
        tiny({"sweep": {"organisms.speed": [range(100)] * 100}})


def test_a_list_of_scenarios_is_refused_with_the_fix():
    with pytest.raises(alife.InputError, match=r"alife.run\(\*scenarios\)"):
        alife.run(["earth", "lush"])


def test_a_batch_swept_over_an_array_runs_and_loads_by_arrays(tmp_path):
    results = run_here(tmp_path, TINY | {"sweep": {"start.density": np.float32([0.1, 0.3])}})
    assert list(results.runs["start.density"]) == [0.1, 0.3]
    last = results.runs["run"].iloc[-1]
    meant = alife.load(tmp_path, [last], [4, 12], ["organisms"]).bands
    assert set(meant["step"]) == {4, 12}
    for made in SEQUENCES:
        given = alife.load(tmp_path, made([last]), made([4, 12]), made(["organisms"]))
        pd.testing.assert_frame_equal(given.bands, meant)
    for steps in (np.int32(4), range(4, 5), slice(np.int64(4), np.uint8(5))):
        assert set(alife.load(tmp_path, steps=steps).bands["step"]) == {4}


@pytest.mark.parametrize("number", NARROW)
def test_the_lab_takes_numpy_scalars(number):
    glider, block = lab.shifted(lab.load_pattern("glider"), 300, 0), lab.load_pattern("block")
    page = lab.sample_page(1, 12, 120, 100)

    def results(n):
        dated = lab.Pattern(glider.cells, generation=n(120))
        return [
            lab.format_pattern(lab.run(dated, n(120))),
            lab.shifted(glider, n(100), n(100)).corner,
            lab.turned(glider, n(3)).corner,
            lab.classify(dated, n(127)),
            lab.collision(lab.shifted(block, 300, 0), "SE", n(2), n(1)),
            lab.sample_page(n(1), n(12), n(120), n(100)).tolist(),
            lab.apply_rule(lab.load_rule("B3/S23"), page, n(2)).tolist(),
            lab.breed(page, lab.add_noise(page, 0.1, n(1)), generations=n(127), seed=n(1)),
        ]

    assert results(number) == results(int)


@pytest.mark.parametrize("sequence", SEQUENCES[:-1])
def test_the_lab_takes_any_sequence(sequence):
    life = lab.load_rule("B3/S23")
    assert lab.Rule.counting(sequence([3]), sequence([2, 3]), "moore") == life
    assert lab.Rule(sequence(list(life.table))) == life
    pattern = lab.Pattern([[0, 1]], corner=sequence([4, 5]), comments=sequence(["a", "b"]))
    assert (pattern.corner, pattern.comments) == ((5, 5), ("a", "b"))


def test_the_lab_refuses_a_fraction_of_a_step():
    with pytest.raises(alife.InputError, match=r"steps must be a whole number, not 2\.5"):
        lab.run(lab.load_pattern("glider"), np.float32(2.5))
