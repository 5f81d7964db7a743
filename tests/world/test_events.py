"""What each kind of event, and the seasons, do."""

from math import sin, tau
from pathlib import Path

import numpy as np
import pytest
from folders import run_here, tiny
from invariants import assert_sound
from twins import lattice
from worlds import hexagon, small, stage

import alife
from alife.world.events import open_steps

QUIET = {"mechanisms": [], "events": [], "log": {"every": 1, "latitude_bins": 20}}


def light_at_the_equator(results):
    return results.climate.query("latitude == 4.5")["light"].tolist()


def test_a_ramp_is_linear_from_wherever_the_key_stands(workdir):
    events = [
        {"at": 1, "set": {"climate.equator.light": 2}},
        {"name": "dusk", "at": 3, "over": 4, "set": {"climate.equator.light": 0}},
        {"at": 7, "set": {"climate.equator.light": 1}},
    ]
    results = run_here("out", tiny(QUIET | {"events": events, "steps": 9}))
    assert light_at_the_equator(results) == [1.5, 1.5, 2, 2, 1.5, 1, 0.5, 0, 1, 1]
    dusk = results.events.iloc[1]
    assert dusk[["step", "name", "action", "over"]].tolist() == [3, "dusk", "set", 4]
    assert dusk["detail"] == "climate.equator.light from 2 to 0"


def test_cells_are_erased_and_then_drawn():
    event = {"at": 1, "erase": [[3, 0, 20], [4, 0, 20]], "draw": [[4, 10], [7, 1, 3]]}
    world = stage(21, 9, [(1, hexagon(4, 4)), (1, hexagon(7, 15))], {"events": [event]})
    world.run(2)
    assert [organism.size for organism in world.agents] == [7]
    wild = np.argwhere(world.cells & (world.owners < 0)).tolist()
    assert wild == [[4, 10], [5, 4], [5, 5], [7, 1], [7, 2], [7, 3]]
    assert_sound(world)


def test_bodies_get_the_light_that_is_logged():
    ramp = {"at": 0, "over": 4, "set": {"climate.all.light": 0.4}}
    world = stage(21, 9, [(1, hexagon(4, 4))], {"events": [ramp]})
    world.run(5)
    assert world.agents[0].energy == pytest.approx(14 + 7 * (0.1 + 0.2 + 0.3 + 0.4 + 0.4))


@pytest.mark.parametrize(
    "key", ["events.dusk.set.climate.equator.light", "events.0.set.Climate.Equator.Light"]
)
def test_an_event_can_be_swept(workdir, key):
    Path("s.yaml").write_text(f"""
        steps: 4
        world: {{width: 21, height: 20}}
        log: {{every: 1, latitude_bins: 20}}
        events: [{{name: dusk, at: 0, set: {{climate.equator.light: 1}}}}]
        sweep: {{events.dusk.over: [0, 3], {key}: [0, 3]}}
    """)
    results = run_here("out", "s.yaml")
    assert results.runs[key.lower()].tolist() == [0, 3, 0, 3]
    assert np.reshape(light_at_the_equator(results), (4, 5))[:, 1].tolist() == [0, 3, 1, 2]


def test_a_repeating_event_includes_its_last_step(workdir):
    events = [
        {"at": 2, "every": 3, "until": 8, "kill": {"share": 0}},
        {"at": 9, "every": 2, "place": {}},
    ]
    assert run_here("out", tiny({"events": events, "steps": 13})).events["step"].tolist() == [
        2,
        5,
        8,
        9,
        11,
    ]


@pytest.mark.parametrize(
    ("kill", "matches"),
    [
        ({}, lambda each: True),
        ({"band": "North_Temperate"}, lambda each: each.band == "north temperate"),
        ({"level": [1, 3]}, lambda each: each.level != 2),
        (
            {"level": 2, "learner": "random"},
            lambda each: (each.level, each.learner) == (2, "random"),
        ),
    ],
)
@pytest.mark.parametrize("share", [1, 0.5])
def test_a_kill_takes_its_share_of_those_that_match(kill, matches, share):
    events = [{"at": 0, "kill": kill | {"share": share}}]
    world = small(
        {"events": events, "organisms.learners": ["greedy", "random"], "start.founders": 60}
    )
    marked = {each for each in world.agents if matches(each)}
    energy, others = {each: each.energy for each in marked}, set(world.agents) - marked
    open_steps(world._simulation, 1)
    dead = [each for each in marked if not each.alive]
    assert all(each.alive for each in others) and abs(len(dead) - share * len(marked)) < 1
    (happening,) = world._simulation.event_records
    assert (happening.organisms, happening.energy) == (len(dead), -sum(map(energy.get, dead)))


def test_victims_are_a_fair_draw():
    killed = np.zeros(20)
    for seed in range(150):
        world = small({"events": [{"at": 0, "kill": {"share": 0.33}}]}, rng=seed)
        founders = list(world.agents)
        open_steps(world._simulation, 1)
        killed += [not each.alive for each in founders]
    assert killed.mean() / 150 == pytest.approx(0.33, abs=0.01)
    assert killed.min() / 150 > 0.2 and killed.max() / 150 < 0.47


def test_the_placed_are_as_asked_and_their_learner_is_passed_on():
    place = {"n": 8, "level": 4, "learner": "greedy", "band": "equator", "energy": 70}
    events = [{"at": 3, "place": place, "before_log": True}]
    world = small({"events": events, "organisms.mutation": 0.5})
    world.run(3)
    newcomers = world.agents.select(lambda each: each.learner == "greedy")
    facts = [(each.level, each.band, each.energy, each.size) for each in newcomers]
    assert facts == [(4, "equator", 70, 7)] * 8
    lineages = set(newcomers.get("unique_id"))
    world.run(40)
    assert_sound(world)
    assert all((each.learner == "greedy") == (each.lineage in lineages) for each in world.agents)
    assert len({each.level for each in world.agents if each.learner == "greedy"}) > 1


def test_an_event_with_no_room_or_no_victims_says_so(workdir):
    events = [
        {"at": 0, "kill": {"level": 9}},
        {"at": 0, "place": {"n": 1000}},
        {"at": 0, "place": {"learner": "random"}},
    ]
    rows = run_here("out", tiny({"events": events, "steps": 1})).events
    n = rows["organisms"][1]
    assert 30 < n < 41 * 20 / 7 and rows["energy"].tolist() == [0, 20 * n, 0]
    assert rows["detail"].tolist() == [
        "found no victims",
        f"found room for only {n} of 1000",
        "found no room for any of 1",
    ]


def test_an_invader_from_a_users_file_comes_after_a_stop(workdir):
    Path("mine.py").write_text(
        "import alife\nclass Mine(alife.Learner):\n    settings = {'a': alife.Setting(1, 0, 9)}\n"
        "    def act(self, turn): return 0, turn.speed"
    )
    invader = {"name": "mine.py:Mine", "settings": {"a": 2}}
    scenario = tiny({"events": [{"at": 15, "place": {"n": 2, "level": 2, "learner": invader}}]})
    run_here("out", alife.load_scenario(scenario, {"steps": 11}))
    results = run_here("out", scenario)
    assert results.learners.query("learner == 'Mine'")["step"].min() == 16
    assert results.lives.query("origin == 'placed'")["gene_Mine_a"].tolist() == [2, 2]


def test_nobody_is_born_above_a_lowered_top_level():
    world = small(
        {"events": [{"at": 0, "set": {"organisms.max_level": 1}}], "organisms.mutation": 1}
    )
    world.run(40)
    assert {each.level for each in world.agents if each.age < 40} == {1}


@pytest.mark.parametrize("topology", ["sphere", "torus"])
def test_seasons_slide_the_whole_climate_and_the_logs_bands_stay(workdir, topology):
    changes = {"seasons": {"period": 12, "tilt": 36}, "world.topology": topology, "steps": 14}
    scenario = tiny(QUIET | changes)
    results = run_here("out", scenario)
    bands = lattice.bands_by_row(scenario.climate, 20)
    for step, rows in results.climate.groupby("step"):
        shifted = np.arange(20) + round(4 * sin(tau * step / 12))
        shifted = shifted % 20 if topology == "torus" else shifted.clip(0, 19)
        expected = [(b.light, b.spores, b.rule, b.name) for b in (bands[row] for row in shifted)]
        assert list(rows[["light", "spores", "rule", "climate_of"]].itertuples(False)) == expected
    assert results.climate.query("step == 3 and light == 1.5")["latitude"].mean() == 36
    assert (results.bands.groupby("band", observed=True)["area"].nunique() == 1).all()


def test_the_automaton_follows_the_seasons():
    rules = ["B2/S12", "B3/S23", "B24/S34"]
    climate = [{"name": rule, "share": 1 / 3, "rule": rule} for rule in rules]
    shape = {"width": 15, "height": 12}
    seasons = {"period": 8, "tilt": 45}
    world = alife.World(
        {"world": shape, "climate": climate, "organisms": False, "seasons": seasons}
    )
    at_equinox = lattice.rules_by_row(world.config.climate, 12)
    for step in range(1, 10):
        rows = (np.arange(12) + round(3 * sin(tau * step / 8))).clip(0, 11)
        twin = lattice.Automaton(
            (12, 15), "sphere", "triangular", [at_equinox[row] for row in rows]
        )
        expected = twin.step(world.cells)
        world.step()
        assert np.array_equal(world.cells, expected) and expected.any()


def test_a_key_that_the_scenario_never_named_ramps_from_its_default(workdir):
    ramp = {"at": 2, "over": 4, "set": {"world.regrowth": 0.2}}
    world = alife.World(tiny({"events": [ramp]}))
    world.run(4)
    assert world.config.world.regrowth == pytest.approx(0.6)
    told = run_here("out", tiny({"events": [ramp]})).events["detail"].item()
    assert told == "world.regrowth from 1 to 0.2"


def test_an_event_that_comes_too_late_is_warned_of(workdir):
    with pytest.warns(UserWarning, match="ends at step 25, so an event at step 25 happens only"):
        results = run_here("out", tiny({"events": [{"at": 25, "kill": {}}], "steps": 25}))
    assert results.events.empty
