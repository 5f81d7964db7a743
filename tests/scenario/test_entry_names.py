"""A key reaches the entry of a list that it names, whatever the name is."""

import pytest
from folders import command, run_here

import alife
from alife.scenario.design.sweep import variants

# Each pair's second name could be taken for the first entry, or for no entry.
PAIRS = [
    ("1", "0"),
    (7, 0),
    ("@1", "1"),
    ("1", "1.5"),
    ("St. Kilda", "St. Lucia"),
    ("x", "x.light"),
    ("zone:1", "zone:0"),
    ("c", "c++"),
    ("at", "name"),
    ("sweep", "set"),
    ("deep sea", "Île d'Yeu"),
    ("x", "." * 12),
]
WORLD = {"name": "w", "steps": 8, "world": {"width": 31, "height": 20}}


def named(first, second):
    return WORLD | {
        "climate": [{"name": name, "share": 0.5} for name in (first, second)],
        "geography": {"regions": [{"name": first}, {"name": second, "circle": {"radius": 50}}]},
        "mechanisms": [{"name": "thermal", "label": first}, {"name": "plague", "label": second}],
        "organisms": {"learners": [{"name": "greedy", "label": name} for name in (first, second)]},
    }


def changes_to(name):
    return {
        f"climate.{name}.spores": 0.25,
        f"geography.regions.{name}.move": 3,
        f"mechanisms.{name}.settings.cost": 2,
        f"organisms.learners.{name}.learning": False,
    }


def assert_only_the_second_changed(scenario):
    assert [band.spores for band in scenario.climate] == [0, 0.25]
    assert [region.move for region in scenario.geography.regions] == [1, 3]
    assert [entry.settings["cost"] == 2 for entry in scenario.mechanisms] == [False, True]
    assert [rival.learning for rival in scenario.organisms.learners] == [None, False]


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_overrides_sweeps_and_samples(first, second):
    world, changes = named(first, second), changes_to(second)
    assert_only_the_second_changed(alife.load_scenario(world, changes))
    nested = alife.load_scenario(world, {"climate": {second: {"light": 2}, first: {"light": 1}}})
    assert [band.light for band in nested.climate] == [1, 2]
    sweep = {key: [value] for key, value in changes.items()}
    (variant,) = variants(alife.load_scenario(world, {"sweep": sweep}))
    assert_only_the_second_changed(variant.scenario)
    assert list(variant.values.values()) == list(changes.values())
    sample = {"n": 3, "keys": {f"climate.{second}.light": [1, 2]}}
    for variant in variants(alife.load_scenario(world, {"sample": sample})):
        assert [band.light for band in variant.scenario.climate] == [0, *variant.values.values()]
    events = [{"name": name, "at": 1, "kill": {}} for name in (first, second)]
    moved = alife.load_scenario(world | {"events": events}, {f"events.{second}.at": 5})
    assert [event.at for event in moved.events] == [1, 5]


@pytest.mark.parametrize(("first", "second"), PAIRS)
def test_events_forks_branches_and_checkpoints(workdir, first, second):
    world, changes = named(first, second), changes_to(second)
    plain = alife.World(world)
    plain.save("plain.npz")
    assert_only_the_second_changed(plain.fork(changes).config)
    assert_only_the_second_changed(alife.World({"start.from": "plain.npz", **changes}).config)
    ramp = {"at": 1, "over": 6, "set": {f"climate.{first}.light": 3}}
    scripted = alife.World(
        alife.load_scenario(world, {"events": [{"at": 1, "set": changes}, ramp]})
    )
    scripted.run(3)
    scripted.save("scripted.npz")
    loaded = alife.World.load("scripted.npz")
    loaded.run(5)
    assert_only_the_second_changed(loaded.config)
    assert [band.light for band in loaded.config.climate] == [3, 0]


def test_the_log_names_the_entry_that_changed(workdir):
    changes = {"geography.regions.0.rock": True, "climate.St. Kilda.light": 2}
    results = run_here("out", named("St. Kilda", 0) | {"events": [{"at": 2, "set": changes}]})
    assert results.events["detail"][0] == (
        "geography.regions.0.rock from false to true, climate.St. Kilda.light from 0 to 2"
    )
    assert results.field().rocks.mean() < 0.5  # the circle sank, and not the rest


def test_set_reaches_a_name_of_digits(workdir, capsys):
    (workdir / "w.yaml").write_text("climate: [{name: 1, share: 0.5}, {name: 2, share: 0.5}]")
    command("run w.yaml --dry-run --set climate.2.light=1")
    command("run w.yaml --dry-run --set climate.3.light=1", code=2)
    assert 'there is no entry "3"' in capsys.readouterr().err


def test_a_position_counts_where_no_name_does():
    events = [{"name": 1, "at": 1, "kill": {}}, {"at": 2, "kill": {}}]
    scenario = alife.load_scenario(
        {"events": events, "organisms.learners": ["bayes", "bayes"]},
        {"events.@1.at": 9, "organisms.vision.3": 0, "organisms.learners.bayes#2.learning": False},
    )
    assert [event.at for event in scenario.events] == [1, 9]
    assert scenario.organisms.vision[:5] == (1, 3, 5, 0, 9)  # a value of 3 is not a name
    assert [rival.learning for rival in scenario.organisms.learners] == [None, False]


def test_bands_that_differ_only_in_letter_case():
    world = WORLD | {"climate": [{"name": name, "share": 0.5} for name in "aA"]}
    event = {"at": 0, "set": {"climate.a.light": 1}}
    both = alife.World(
        alife.load_scenario(world | {"events": [event]}, {"events.0.set.climate.A.light": 2})
    )
    both.step()
    assert [band.light for band in both.config.climate] == [1, 2]
