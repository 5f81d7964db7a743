"""Random scripts: the dry run's verdict is the run's, and a cut anywhere changes nothing."""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import run_here

import alife
from alife.logs.tables import LOG_TABLES
from alife.scenario.reading.layers import overlay
from alife.scenario.reading.messages import validate_keys
from alife.scenario.timeline.changes import world_keys_of
from alife.settings import defaults

STEPS = 36
WORLD = {
    "name": "w",
    "steps": STEPS,
    "world": {"width": 31, "height": 20},
    "climate": [
        {"name": name, "share": share, "light": 0.8, "spores": 0.1}
        for name, share in (("a", 0.2), ("b", 0.3), ("c", 0.5))
    ],
    "start": {"founders": 12, "founder_levels": [1, 2, 3]},
    "organisms": {"learners": "greedy", "max_level": 5, "maturity": 3, "mutation": 0.2},
    "mechanisms": ["plague"],
    "log": {"every": 1, "latitude_bins": 20},
}
# Sets of keys that no two events of a script share, so that none is refused for a fight.
NUMBERS = [
    {"climate.a.light": [0.0, 2.0]},
    {"climate.a.share": [0.1, 0.2], "climate.b.share": [0.4, 0.3]},
    {"climate.b.share": [0.2, 0.3], "climate.c.share": [0.6, 0.5]},
    {"organisms.arising.min_cells": [4, 9]},
    {"organisms.arising.max_cells": [5, 16]},
    {"organisms.max_level": [2, 5]},
    {"organisms.speed.4": [0, 6]},
    {"organisms.lifespan": [6, 30]},
    {"seasons.period": [7, 31]},
    {"seasons.tilt": [0.0, 50.0]},
    {"mechanisms.plague.settings.cost": [0.0, 2.0]},
]
OTHERS = [
    {"organisms.arising": [False]},
    {"organisms.lifespan": [False]},
    {"seasons": [False]},
    {"organisms.speed": [[1, 2], [1, 1, 2, 2, 3]]},
    {"climate.c.rule": ["B23/S23"]},
    {"mechanisms+": [["thermal"]]},
]


def random_event(rng):
    event = {"at": rng.randrange(STEPS)}
    if rng.random() < 0.3:
        event["every"] = rng.randint(2, 12)
    kind = rng.random()
    if kind < 0.12:
        return event | {"kill": {"share": 0.4, "band": rng.choice("abc")}}
    if kind < 0.27:
        learner, band = rng.choice(["greedy", "random"]), rng.choice("abc")
        return event | {
            "place": {"n": 2, "level": rng.randint(1, 4), "learner": learner, "band": band}
        }
    choices, pick = rng.choice(OTHERS if kind < 0.4 else NUMBERS), rng.random()
    event["set"] = {key: values[int(pick * len(values))] for key, values in choices.items()}
    if kind >= 0.4 and rng.random() < 0.65:
        event["over"] = rng.randint(1, event.get("every", 30))
    return event


def random_layers(seed):
    """A world with some events, and a layer that adds more."""
    rng = random.Random(seed)
    first, more = ([random_event(rng) for _ in range(rng.randint(1, 3))] for _ in range(2))
    seasons = {"period": rng.randint(5, 40), "tilt": 40} if rng.random() < 0.6 else False
    return WORLD | {"seed": seed, "seasons": seasons, "events": first}, {"events+": more}


def dry_run(seed):
    """The scenario, or why it is refused."""
    try:
        return alife.load_scenario(*random_layers(seed))
    except alife.InputError as error:
        return str(error)


def runs_unchecked(seed):
    """With its events as they were written, and every step's settings read afresh."""
    try:
        world = alife.World(validate_keys(overlay(*random_layers(seed))))
        for _ in range(STEPS):
            world.step()
            validate_keys(world_keys_of(world.config))
    except alife.InputError:
        return False
    return True


@pytest.mark.slow
def test_the_dry_run_s_verdict_is_the_run_s():
    verdicts = {seed: dry_run(seed) for seed in range(200)}
    # Two events at work on one key could run, and are refused by choice.
    verdicts = {seed: each for seed, each in verdicts.items() if "both set" not in str(each)}
    accepted = {seed: not isinstance(each, str) for seed, each in verdicts.items()}
    assert accepted == {seed: runs_unchecked(seed) for seed in verdicts}
    assert 0.2 < np.mean(list(accepted.values())) < 0.8


def rows_after(results, table, step):
    rows = results[table].query(f"step {'>=' if table == 'events' else '>'} {step}")
    return as_text(rows)


def as_text(rows):
    """Its categories depend on the rows that are left out."""
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), object)).reset_index(drop=True)


@pytest.mark.parametrize("case", range(24))
def test_stopping_forking_or_branching_gives_the_uncut_run(workdir, case):
    seeds = range(1000 * (case + 1), 1000 * (case + 2))
    scenario = next(each for each in map(dry_run, seeds) if not isinstance(each, str))
    cut = random.Random(case).randrange(1, STEPS)
    whole = run_here("whole", scenario)
    run_here("cut", alife.load_scenario(scenario, {"steps": cut}))
    branch = run_here("branch", {"name": "w", "start": {"from": "cut"}, "steps": STEPS})
    resumed = run_here("cut", scenario)
    for name, table in LOG_TABLES.items():
        pd.testing.assert_frame_equal(resumed[name], whole[name], check_exact=True, obj=name)
        if "step" in table.columns:
            rows = (rows_after(each, name, cut) for each in (branch, whole))
            pd.testing.assert_frame_equal(
                *rows, check_exact=True, check_categorical=False, obj=name
            )
    died = [as_text(each.lives.query(f"died > {cut}")) for each in (branch, whole)]
    pd.testing.assert_frame_equal(*died, check_exact=True, check_categorical=False)
    checkpoints = {
        Path(each, "state/w-r0/checkpoint.npz").read_bytes() for each in ("cut", "whole")
    }
    assert len(checkpoints) == 1
    assert_forks_agree(scenario, cut, whole)


def assert_forks_agree(scenario, cut, whole):
    """One is a plain copy. The other gets its later events only as it is forked."""
    early, late = (
        [e for e in scenario.events if e.at < cut],
        [e for e in scenario.events if e.at >= cut],
    )
    world = alife.World(scenario)
    world.run(cut)
    forks = [world.fork(), world]
    if scenario.events == (*early, *late):
        begun = alife.World(scenario.model_copy(update={"events": tuple(early)}))
        begun.run(cut)
        forks.append(begun.fork({"events+": [event.model_dump() for event in late]}))
    for index, each in enumerate(forks):
        each.run_model()
        each.save(f"{index}.npz")
        assert np.array_equal(each.owners, whole.field().owners)
    assert len({Path(f"{index}.npz").read_bytes() for index in range(len(forks))}) == 1


def test_a_refused_change_changes_nothing(workdir):
    events = [
        {"at": 1, "over": 20, "set": {"organisms.arising.max_cells": 4, "climate.a.light": 0}},
        {"at": 30, "place": {"level": 4}},
    ]
    world = alife.World(WORLD | {"events": events})
    world.run(2)
    world.save("before.npz")
    for key, value, message in [
        ("organisms.speed", [1, 2], "one value for each level from 1 to 5"),
        ("organisms.max_level", 3, "at step 30 .* which is then 3"),
        ("organisms.arising.min_cells", 5, "at step 16 .* at least min_cells"),
        ("mechanisms.plague.settings.recovery", 7, "from 0 to 1"),
        ("mechanisms+", ["thermal"], "to a branch or a fork"),
    ]:
        attempts = [world.change] if key == "mechanisms+" else [world.change, world.fork]
        for attempt in attempts:
            with pytest.raises(alife.InputError, match=message):
                attempt({"climate.a.light": 9, "world.noise": 3, key: value})
        world.save("after.npz")
        assert Path("after.npz").read_bytes() == Path("before.npz").read_bytes()


def test_a_fork_adds_to_its_lists_and_keeps_what_has_changed():
    world = alife.World(WORLD | {"events": [{"at": 9, "set": {"world.noise": 2}}]})
    world.run(3)
    world.change({"mechanisms.plague.settings.cost": 1.5})
    twin = world.fork({"mechanisms+": "thermal", "events+": {"at": 4, "kill": {}}})
    twin.run(2)
    assert twin.measures().keys() > world.measures().keys() and len(twin.agents) < 3
    twin.run(5)
    assert twin.config.mechanisms[0].settings == defaults("plague") | {"cost": 1.5}
    assert twin.config.world.noise == 2


def test_a_fork_that_drops_the_events_must_end_their_ramps():
    world = alife.World(WORLD | {"events": [{"at": 0, "over": 8, "set": {"climate.a.light": 0}}]})
    world.run(4)
    with pytest.raises(alife.InputError, match=r"climate\.a\.light is still on their ramp"):
        world.fork({"events": []})
    held = world.fork({"events": [], "climate.a.light": 0.4})
    held.run(9)
    assert held.config.climate[0].light == 0.4


@pytest.mark.parametrize(
    "events",
    [
        # Each would be wrong at its end, if the other did not come in time.
        [
            {"at": 0, "over": 30, "set": {"organisms.arising.min_cells": 12}},
            {"at": 2, "set": {"organisms.arising.max_cells": 12}},
        ],
        [
            {"at": 3, "over": 10, "set": {"climate.a.share": 0.3}},
            {"at": 3, "over": 10, "set": {"climate.b.share": 0.2}},
        ],
        [
            {"at": 0, "over": 30, "set": {"organisms.max_level": 1}},
            {"at": 2, "place": {"level": 5}},
        ],
    ],
)
def test_what_is_sound_at_every_step_is_accepted(events):
    world = alife.World(WORLD | {"events": events})
    world.run_model()
    assert world.steps == STEPS


def test_a_dry_run_does_not_take_every_step_of_a_long_ramp():
    ramps = [
        {"at": 0, "over": 10**9, "set": {"organisms.arising.min_cells": 13}},
        {"at": 5, "every": 1, "set": {"climate.a.share": 0.2}},
    ]
    with pytest.raises(alife.InputError, match=r"at step 350,000,001 .* min_cells, 7"):
        alife.load_scenario(WORLD | {"steps": 10**9, "events": ramps})


def rows_north(events, first, last):
    """Those that the climate has slid by, at each step, on a field with a row for each degree."""
    keys = {"world": {"width": 5, "height": 180}, "organisms": False, "events": events}
    world, found = alife.World(keys | {"seasons": {"period": 60, "tilt": 30}}), []
    world.run(first)
    for _ in range(first, last + 1):
        found.append(72 - np.flatnonzero(world._simulation.climate.climate_of_row == 2)[0])
        world = world.fork()
        world.step()
    return np.array(found)


@pytest.mark.parametrize("over", [0, 40])
def test_a_longer_year_goes_on_from_the_same_season(over):
    found = rows_north([{"at": 610, "over": over, "set": {"seasons.period": 140}}], 610, 690)
    periods = np.round(60 + 80 * np.minimum(np.arange(1, 81) / max(over, 1), 1))
    years = 610 / 60 + np.r_[0, np.cumsum(1 / periods)]
    np.testing.assert_allclose(found, 30 * np.sin(2 * np.pi * years), atol=0.5 + 1e-6)
