"""Parameters, formulas and `share: rest`, in scenarios that are only loaded."""

import io
import pickle
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import alife
from alife.errors import InputError
from alife.scenario.design.sweep import variants
from alife.scenario.loading import parse_assignment

pytestmark = pytest.mark.usefixtures("workdir")

NORTH, EQUATOR = "climate.north temperate.light", "climate.equator.light"
SUNNY = {"parameters": {"sun": 1}, NORTH: "=sun", EQUATOR: "=3 * sun"}


def load(text, overrides=None):
    Path("s.yaml").write_text(text, encoding="utf-8")
    return alife.load_scenario("s.yaml", overrides)


def lights(scenario):
    return scenario.climate[1].light, scenario.climate[2].light


def numbers(scenario):
    return scenario.model_dump(mode="json", exclude={"parameters", "formulas"})


def through_a_file(scenario):
    YAML(typ="safe", pure=True).dump(scenario.model_dump(mode="json"), text := io.StringIO())
    return load(text.getvalue())


def everywhere(x):
    """Return a scenario with `x(text, number)` in every kind of place that takes a number."""
    two, half = x("=k", lambda k: k), x("=k / 8", lambda k: k / 8)
    return {
        "steps": x("=100 * k", lambda k: 100 * k),
        "seed": two,
        "climate": [
            {"name": "St. Kilda", "share": half, "Light": two},
            {"name": "0", "share": x("rest", lambda k: 1 - k / 8)},
        ],
        "geography": {
            "regions": [{"name": "sea", "circle": {"radius": two}, "cells": [[two, two]]}]
        },
        "seasons": {"tilt": two},
        "start": {"founders": two, "founder_levels": two},
        "organisms": {
            "learners": ["greedy", {"name": "mine.py:Mine", "settings": {"Pace": two}}],
            "settings": {"Bayes": {"noise": two}, "mine.py:Mine": {"haste": two}},
            "inherit": half,
            "lifespan": two,
            "mind": {"upkeep": half},
            "speed.2": x("=k + level", lambda k: k + 3),
            "vision": x("=k * level", lambda k: [k * level for level in range(1, 11)]),
        },
        "mechanisms": {"name": "plague", "settings": {"cost": two}},
        "events": [
            {"at": two, "over": two, "set": {"climate.st. kilda.light": half}},
            {"at": 20, "set": {"climate": {"@1": {"spores": half}}, "seasons": {"tilt": half}}},
            {"at": 30, "set": {"mechanisms.0.settings.cost": half, "organisms.speed.1": two}},
            {"at": 35, "set": {"organisms.speed.4": x("=level * k", lambda k: 5 * k)}},
            {"at": 40, "set": {"organisms.vision": x("=k", lambda k: [k] * 10)}},
            {"at": 50, "kill": {"level": two}, "place": {"n": two, "learner": "greedy"}},
            {"at": 60, "place": {"learner": {"name": "bayes", "settings": {"noise": half}}}},
            {"at": 70, "set": {"geography.regions.0.move": two}, "draw": [[1, two]]},
        ],
    }


@pytest.mark.parametrize("again", [lambda s: s, through_a_file, lambda s: variants(s)[0].scenario])
def test_formulas_stand_for_numbers_and_are_worked_out_again(again):
    Path("mine.py").write_text("class Mine: ...")
    scenario = alife.load_scenario(everywhere(lambda text, _: text) | {"parameters": {"k": 2}})
    assert again(scenario) == scenario == pickle.loads(pickle.dumps(scenario))
    for k in (2, 3):
        by_hand = alife.load_scenario(everywhere(lambda _, number, k=k: number(k)))
        assert numbers(alife.load_scenario(again(scenario), {"parameters.k": k})) == numbers(
            by_hand
        )


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=0.1 * 3", 0.3),
        ("= -SUN ** 2 + 10 / 4 + 2", 0.5),
        ("=max(1, sun, 0) + min(sun, 5) + abs(-1)", 5),
        ("=round(2.5) + floor(0.29 * 100) + ceil(0.1 * 30)", 35),
        ("=sqrt(8 * sun) * log(exp(1)) * log10(100)", 8),
        ("=sin(pi / sun) + cos(0)", 2),
        ("=exp(-100 * sun)", 0),
    ],
)
def test_arithmetic(formula, expected):
    assert lights(alife.load_scenario(SUNNY | {"parameters.sun": 2, NORTH: formula}))[0] == expected


def test_a_key_of_whole_numbers_takes_the_nearest_and_one_level_can_be_changed():
    keys = {"parameters.ratio": 1.5, "organisms.vision": "=ratio * (level - 1) + 1"}
    assert alife.load_scenario(keys).organisms.vision[:4] == (1, 3, 4, 6)
    for source in (keys, alife.load_scenario(keys)):
        changed = alife.load_scenario(source, {"organisms.vision.1": 9, "parameters.ratio": 3})
        assert changed.organisms.vision[:4] == (1, 9, 7, 10)


def test_a_parameter_can_be_a_formula_of_others():
    scenario = alife.load_scenario(SUNNY | {"parameters": {"sun": "=2 * Dawn", "dawn": "50%"}})
    assert lights(alife.load_scenario(scenario, {"parameters.dawn": 2})) == (4, 12)
    assert lights(alife.load_scenario(scenario, {"parameters.sun": 2})) == (2, 6)


def test_text_that_starts_with_an_equals_sign_stays_text():
    climate = [{"name": "=sun", "light": "=sun", "share": "rest"}, {"name": "rest", "share": 0.5}]
    scenario = alife.load_scenario(
        {"name": "=sun", "description": "=1/0", "parameters.sun": 2, "climate": climate}
        | {"organisms.learners": [{"name": "bayes", "label": "=sun"}]}
        | {"events": [{"name": "=(", "at": 1, "kill": {"band": "=sun", "learner": "=sun"}}]}
    )
    assert (scenario.name, scenario.description, scenario.events[0].name) == ("=sun", "=1/0", "=(")
    assert [(band.name, band.light) for band in scenario.climate] == [("=sun", 2), ("rest", 0)]


def test_a_swept_or_sampled_parameter_is_a_real_number():
    swept = variants(
        alife.load_scenario(SUNNY | {"sweep": {"parameters.sun": {"from": 0, "to": 1, "n": 3}}})
    )
    assert [each.values for each in swept] == [{"parameters.sun": x} for x in (0, 0.5, 1)]
    assert [lights(each.scenario) for each in swept] == [(0, 0), (0.5, 1.5), (1, 3)]
    sample = {"n": 4, "keys": {"parameters.sun": [0, 1]}}
    for each in variants(alife.load_scenario(SUNNY | {"sample": sample})):
        assert 0 < lights(each.scenario)[0] == each.values["parameters.sun"] < 1


def test_a_sweep_replaces_a_formula_and_can_give_its_own():
    swept = variants(alife.load_scenario(SUNNY | {"sweep": {NORTH: [7, "=sun / 2"]}}))
    assert [lights(each.scenario) for each in swept] == [(7, 3), (0.5, 3)]
    assert [each.values[NORTH] for each in swept] == [7, 0.5]


def test_extends_and_set_change_parameters_and_replace_formulas():
    Path("base.yaml").write_text(f"parameters: {{sun: 1}}\n{NORTH}: =sun\n")
    assert lights(load("extends: base\nparameters: {sun: 4}")) == (4, 1.5)
    assert lights(load("extends: base", parse_assignment(f"{EQUATOR}==sun + 1"))) == (1, 2)
    replaced = load("extends: base", parse_assignment(f"{NORTH}=5"))
    assert lights(replaced) == (5, 1.5)
    with pytest.raises(InputError, match="no formula uses it"):
        alife.load_scenario(replaced, {"parameters.sun": 2})


def test_a_parameter_may_be_used_only_by_a_sweep_that_is_then_switched_off():
    text = f"parameters: {{sun: 1}}\nsweep: {{{NORTH}: [=sun, =2 * sun]}}"
    assert lights(load(text, {"sweep": False})) == (0.2, 1.5)


def test_a_key_that_was_changed_in_a_copy_loses_its_formula():
    scenario = alife.load_scenario(SUNNY | {"steps": "=10 * sun"}).model_copy(update={"steps": 7})
    changed = alife.load_scenario(scenario, {"parameters.sun": 2})
    assert (changed.steps, lights(changed)) == (7, (2, 6))


def test_bands_divide_the_rest_equally_in_every_variant():
    rest = {f"climate.{side} temperate.share": "rest" for side in ("north", "south")}
    swept = variants(alife.load_scenario(rest | {"sweep": {"climate.equator.share": [0.1, 0.6]}}))
    shares = [[band.share for band in each.scenario.climate[1:4]] for each in swept]
    assert shares == [[0.35, 0.1, 0.35], [0.1, 0.6, 0.1]]


def test_a_scenario_without_formulas_is_stored_without_their_keys():
    assert not {"parameters", "formulas"} & alife.load_scenario().model_dump().keys()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("steps: =snu", 'no parameter "snu". Did you mean "sun"?'),
        ("steps: =sqr(sun)", 'Did you mean "sqrt"?'),
        ("steps: =sqrt(1, 2)", "one number"),
        ("steps: =max(1)", "two numbers or more"),
        ("steps: =sqrt", "Write sqrt(...)"),
        ("steps: =level", "known only in organisms.speed"),
        ("steps: =2 sun", "cannot be read"),
        ("steps: '='", "cannot be read"),
        ("steps: =sun ^ 2", "power with **"),
        ("steps: =50% - sun", "percentage as a fraction"),
        ("steps: =0,5 * sun", "decimal comma"),
        ("steps: =parameters.sun", "name alone"),
        ("log: {every: =max(sun, 1)}", "in quotes"),
        ("steps: =sun.real", "only numbers"),
        ("steps: ='a' * 3", "only numbers"),
        ("steps: =[1][0]", "only numbers"),
        ("steps: =sun > 1", "only numbers"),
        ("steps: =9 ** 9 ** 9 ** 9", "too large"),
        ("steps: =1e308 * 10 - 1e308 * 10", "too large"),
        ("steps: =1 / (sun - 1)", "divides by zero where sun is 1"),
        ("steps: =(-sun) ** 0.5", "does not exist"),
        ("steps: =" + "-" * 250 + "1", "nested too deeply"),
        ("steps: =" + "1+" * 200 + "1", "limit of 300"),
        ("steps: =-sun", 'That comes of the formula "=-sun" where sun is 1.'),
        ("steps: sun", "write =sun"),
        ("organisms.vision: =7 * level", "vision.8: must be at most 60"),
        ("organisms.learning: =sun", "expected true or false"),
        ("stepz: =sun", 'Did you mean "steps"?'),
        ("parameters.moon: 1", "parameters.moon has no effect, since no formula uses it"),
        ("sweep: {parameters.snu: [1, 2]}", 'no formula uses it. Did you mean "sun"?'),
        ("sample: {n: 2, keys: {parameters.moon: [1, 2]}}", "no formula uses it"),
        ("parameters.a: =2 * a", "from itself: a -> a"),
        ("parameters.lambda: 1", "Rename the parameter"),
        ("parameters.2x: 1", "does not start with a digit"),
        ("parameters.moon: bright", "expected a number"),
        ("events: {at: 1, set: {parameters.sun: 2}}", "Set the keys that use the parameter"),
        ("events: {at: 1, set: {world.noise: =snu}}", 'Did you mean "sun"?'),
        ("events: {at: 1, set: {world.noise: =-sun}}", "must be at least 0"),
        ("events: {at: 1, set: {climate.equator.share: rest}}", "cannot use `rest`"),
        ("climate: {equator: {share: rest}, 0: {share: 0.3}}", "leaves no rest"),
        ("climate: [{name: a, share: rest}, {name: b}]", "give this one a share"),
        ("formulas: {steps: =sun}", "filled in for you"),
    ],
)
def test_a_mistake_gets_its_line_and_the_fix(line, expected):
    with pytest.raises(InputError) as refusal:
        load(f"parameters: {{sun: 1}}\nseed: =sun\n{line}\n")
    assert str(refusal.value).startswith("s.yaml:3: ")
    assert expected in str(refusal.value)


@pytest.mark.parametrize(
    "line",
    ["steps: =1 / sun", "steps: =sun - 1", "events: {at: 1, set: {world.noise: =sun - 1}}"],
)
def test_a_formula_that_fails_in_one_variant_gets_its_line(line):
    with pytest.raises(InputError, match=r"^s.yaml:2: .* where sun is 0\."):
        load(f"parameters: {{sun: 1}}\n{line}\nsweep: {{parameters.sun: [1, 0]}}")
