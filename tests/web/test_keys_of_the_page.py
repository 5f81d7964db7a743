"""The keys that the page writes reach what the visitor chose, and load again."""

import alife
from alife.web.experiments import setting
from alife.web.opening import open_scenario, rule_changes
from alife.web.script import ScenarioWriter

SMALL = {"world": {"width": 21, "height": 10}}


def test_bands_that_are_named_by_digits():
    bands = [{"name": name, "share": 0.5} for name in (1, 2)]
    scenario = alife.load_scenario(SMALL | {"climate": bands})
    world = open_scenario(scenario).world()
    assert setting(world, 1, "light", "3") == {"set": {"climate": {"2": {"light": 3}}}}
    changed = alife.load_scenario(scenario, rule_changes(scenario, "B2/S2"))
    assert [band.rule for band in changed.climate] == ["B2/S2", "B2/S2"]


def test_a_saved_scenario_loads_though_some_of_its_keys_are_overruled(workdir):
    scenario = alife.load_scenario("arena", SMALL | {"organisms": False})
    opened = open_scenario(scenario)
    _, text = ScenarioWriter(opened).file({"": ([], 0)})
    (workdir / "saved.yaml").write_bytes(text)
    assert alife.load_scenario("saved.yaml").climate == scenario.climate
