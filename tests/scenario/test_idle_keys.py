"""A key that would have no effect is refused where it is given."""

from pathlib import Path

import pytest
from folders import command, run_here

import alife

SMALL = {"steps": 4, "world": {"width": 21, "height": 10}}
BARE = {"organisms": False, "geography.regions": [{"name": "bog", "circle": {"radius": 50}}]}
IN_A_BARE_WORLD = [
    {"geography.regions.bog.light": 2},
    {"geography.regions.bog.move": 2},
    {"climate.equator.light": 0},
]


@pytest.mark.parametrize(
    ("context", "given"),
    [
        *((BARE, each) for each in IN_A_BARE_WORLD),
        ({}, {"start.founder_energy": 5}),
        ({}, {"start.founder_levels": [2, 3]}),
        ({}, {"start.at": [1, 1]}),
        ({"start.pattern": "dot.rle"}, {"start.density": 0.5}),
        ({}, {"organisms.ancestor": "bayes"}),
        ({"organisms.max_level": 3}, {"organisms.speed.3": 9}),
        ({"climate": [{"name": "all"}]}, {"seasons.tilt": 5}),
    ],
)
def test_it_is_refused_in_a_file_an_override_and_a_sweep(workdir, context, given):
    Path("dot.rle").write_text("x = 1, y = 1\no!")
    ((key, value),) = given.items()
    for attempt in (
        (context | given, {}),
        (context, given),
        (alife.load_scenario(context), given),
        (context | given, {"seed": 3}),
        (context, {"sweep": {key: [value]}}),
        (context, {"sweep": [{"name": "usual"}, {"name": "other", **given}]}),
    ):
        with pytest.raises(alife.InputError, match=f"{key} has no effect"):
            alife.load_scenario(*attempt)


@pytest.mark.parametrize("change", IN_A_BARE_WORLD)
def test_a_living_world_refuses_it_too(workdir, change):
    world = alife.World(SMALL | BARE)
    world.save("bare.npz")
    events = [{"at": 1, "set": change | {"world.noise": 1}}]
    for attempt in (
        lambda: world.change(change),
        lambda: world.fork(change),
        lambda: world.fork({"events+": events}),
        lambda: alife.load_scenario(BARE, {"events": events}),
        lambda: alife.load_scenario({"start.from": "bare.npz", **change}),
    ):
        with pytest.raises(alife.InputError, match="the bare automaton has no organisms"):
            attempt()


@pytest.mark.parametrize(
    ("switch", "detail"),
    [
        ({"organisms": False}, {"start.founders": 3}),
        ({"organisms": False}, {"log.organisms": True}),
        ({"start.founders": 0}, {"start.founder_energy": 5}),
    ],
)
def test_details_may_stand_beside_the_key_that_switches_them_off(switch, detail):
    alife.load_scenario(switch | detail)
    with pytest.raises(alife.InputError, match="has no effect"):
        alife.load_scenario(switch, detail)


def test_the_message_gives_the_line(workdir, capsys):
    Path("a.yaml").write_text("organisms: false\nclimate:\n  - name: all\n    light: 2\n")
    command("run a.yaml --dry-run", code=2)
    assert "a.yaml:4: climate.all.light has no effect" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "overrides"),
    [
        ("arena", {"organisms": False}),
        ("evolution", {"organisms.learners": "greedy"}),
        ({"start.founder_energy": 5}, {"start.founders": 3}),
        ({"start.founder_energy": 5, "sweep": {"start.founders": [0, 3]}}, {}),
        ({"sweep": {"organisms": [True, False], "climate.equator.light": [1, 2]}}, {}),
        (BARE, {"climate": "lush", "geography.regions.bog.light": False, "start.founders": 0}),
    ],
)
def test_it_is_accepted_if_it_was_or_will_be_of_use(source, overrides):
    scenario = alife.load_scenario(source, overrides)
    assert alife.load_scenario(scenario) == scenario


def test_a_stored_scenario_with_such_keys_still_runs(workdir):
    lit = SMALL | {"geography.regions": [{"name": "bog", "light": 2}]}
    run_here("out", alife.load_scenario(lit, {"organisms": False}))
    command("run out --steps 6 --no-figures")
    (stored,) = Path("out").glob("state/*/scenario.yaml")
    assert alife.World(stored).config.geography.regions[0].light == 2


def test_an_event_past_an_end_that_nobody_chose_is_refused(workdir, capsys):
    Path("a.yaml").write_text("events: [{at: 2500, kill: {}}]")
    command("run a.yaml --dry-run", code=2)
    assert "step 2,000, so an event at step 2,500 would not happen" in capsys.readouterr().err
    with pytest.raises(alife.InputError, match="would not happen"):
        alife.run(alife.load_scenario("a.yaml", {"seed": 2}))
    with pytest.warns(UserWarning, match="only if you extend the run"):
        command("run a.yaml --dry-run --steps 2000")
