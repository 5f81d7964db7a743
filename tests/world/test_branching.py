"""`start.from`: going on from a stored world."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import BY_STEP, LEARNER, assert_same_tables, command, run_here, tiny
from PIL import Image
from ruamel.yaml import YAML
from scripts import AT, SCRIPTS, script

import alife

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"
LADDER = {"events": [], "organisms": {"learners": "ladder", "max_level": 4, "mutation": 0.3}}


@pytest.fixture(scope="module")
def trunk(tmp_path_factory):
    scenario = tiny(LADDER | {"steps": AT, "replicates": 2, "seed": 5})
    return run_here(tmp_path_factory.mktemp("trunk"), scenario).folder


def branch(source, changes=None):
    given = {"name": "tiny", "start": {"from": source}, "steps": 32}
    return alife.load_scenario(given, changes)


def assert_same_after(step, results, expected):
    for table in BY_STEP:
        rows = [each[table].query(f"step > {step}") for each in (results, expected)]
        rows = [each.astype(dict.fromkeys(each.select_dtypes("category"), object)) for each in rows]
        rows = [each.reset_index(drop=True) for each in rows]
        pd.testing.assert_frame_equal(*rows, check_exact=True, check_categorical=False, obj=table)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_branch_with_no_changes_is_the_run_going_on(workdir, name):
    """It leaves in the middle of ramps, and between the times of events that repeat."""
    scenario = tiny(LADDER | {"events": script(name), "steps": 32})
    run_here("trunk", alife.load_scenario(scenario, {"steps": AT + 4}))
    assert_same_after(AT + 4, run_here("branch", branch("trunk")), run_here("whole", scenario))


def test_a_branch_keeps_its_trunk_s_bands_unless_it_gives_shares_of_its_own(workdir):
    run_here("trunk", tiny(LADDER | {"events": script("shares"), "steps": 24}))
    run_here("limb", branch("trunk", {"steps": 28}))
    own = {"climate.equator.share": 0.3, "climate.north temperate.share": 0.2}
    for out, changes, n_rows in (("twig", {}, 4), ("other", own, 6)):
        results = run_here(out, branch("limb", changes))
        assert set(results.bands.query("band == 'equator'")["area"]) == {n_rows * 41}
        assert np.count_nonzero(results.field().band_of_row == 2) == n_rows


def test_each_replicate_goes_on_from_its_own_and_a_changed_key_is_an_event(workdir, trunk):
    changes = {
        "climate.equator.light": 0.2,
        "organisms.speed": 2,
        "organisms.arising": False,
        "mechanisms.plague.settings.price": 1,
        "seasons": {"period": 8},
    }
    results = run_here("branch", branch(trunk, changes))
    events = [{"at": AT, "set": changes}]
    whole = tiny(LADDER | {"steps": 32, "replicates": 2, "seed": 5, "events": events})
    assert_same_after(AT, results, run_here("whole", whole))
    assert results.events[["step", "name"]].values.tolist() == [[AT, "start"]] * 2
    assert "climate.equator.light from 1.5 to 0.2" in results.events["detail"][0]
    world = alife.World(branch(trunk, changes), rng=6)
    assert world.steps == AT
    world.run_model()
    assert np.array_equal(world.owners, results.field("tiny-r1").owners)


def test_the_logs_open_with_the_stored_world_and_balance(workdir, trunk):
    results = run_here("out", branch(trunk, {"log.every": 5, "replicates": 1}))
    totals = results.bands.groupby("step").sum(numeric_only=True)
    last = alife.load(trunk).bands.query(f"step == {AT} and replicate == 0")
    assert totals.index.tolist() == [AT, 15, 20, 25, 30, 32]
    assert totals["organisms"][AT] == last["organisms"].sum() > 0
    assert totals["births"][AT] == totals["deaths"][AT] == totals["in_light"][AT] == 0
    net = totals.filter(regex="^in_").sum(axis=1) - totals.filter(regex="^out_").sum(axis=1)
    np.testing.assert_allclose(net.cumsum(), totals["energy"], atol=1e-8)
    assert len(results.lives) == totals["organisms"][AT] + totals["births"].sum()
    assert results.ages["organism_steps"].sum() == results.learners["organism_steps"].sum()


def test_from_one_checkpoint_replicates_share_the_past_and_differ_after_it(workdir, trunk):
    checkpoint = trunk / "state" / "tiny-r1" / "checkpoint.npz"
    results = run_here("out", branch(checkpoint, {"replicates": 3}))
    energy = results.bands.groupby(["step", "replicate"])["energy"].sum()
    assert energy[AT].nunique() == 1 and energy[32].nunique() == 3
    world = alife.World.load(checkpoint)
    world.run(32 - AT)
    assert np.array_equal(world.owners, results.field("tiny-r0").owners)


def test_a_branch_needs_its_trunk_no_more(workdir):
    Path("mine.py").write_text(LEARNER)
    invasion = [{"at": 3, "place": {"n": 3, "learner": "mine.py:Mine"}}]
    run_here("trunk", tiny({"steps": AT, "replicates": 2, "events": invasion}))
    Path("mine.py").unlink()
    wanted = {"mechanisms": ["plague", "thermal"], "sweep": {"organisms.mutation": [0, 0.5]}}
    whole = run_here("whole", branch("trunk", wanted))
    assert {"Mine", "greedy"} == set(whole.learners["learner"])
    run_here("out", branch("trunk", wanted | {"steps": 20, "replicates": 1}))
    run_here("out", branch("trunk", wanted | {"steps": 20}))
    shutil.rmtree("trunk")
    Path("out").rename("moved")
    run = whole.runs["run"].iloc[-1]
    for lost in (
        *Path("moved").glob(f"bands/{run}.*0.parquet"),
        Path("moved/state", run, "start.npz"),
    ):
        lost.unlink()
    alife.run(
        alife.load_scenario(Path("moved/state", whole.runs["run"][0], "scenario.yaml")),
        out="one",
        progress=False,
    )
    command("run moved --steps 32 --no-figures")
    assert_same_tables("moved", "whole")
    command(f"export moved film --run {run} --width 200 --out film.gif")
    assert Image.open("film.gif").n_frames == 32 - AT + 1
    twig = alife.World(branch("one", {"steps": 40}))
    assert twig.steps == 20 and "preferred" in twig.measures()


def test_a_trunk_that_has_changed_is_not_mixed_in(workdir):
    for mutation in (0, 0.9):
        shutil.rmtree("trunk", ignore_errors=True)
        run_here("trunk", tiny({"steps": AT, "organisms.mutation": mutation}))
        scenario = branch("trunk", {"organisms.mutation": 0.1})
        if not mutation:
            run_here("out", scenario)
    with pytest.raises(alife.InputError, match="the stored world has changed"):
        run_here("out", scenario)


def test_the_release_s_files_can_be_branched_from(workdir):
    old = alife.World.load(FIXTURES / "world.npz")
    new = alife.World(branch(FIXTURES / "world.npz", {"steps": 1000}))
    for world in (old, new):
        world.run(10)
    assert new.steps == old.steps and np.array_equal(new.owners, old.owners)
    stored = alife.load(FIXTURES / "run").runs.iloc[-1]
    changes = {"start.variant": stored["variant"], "steps": stored["steps"] + 5}
    results = run_here("out", branch(FIXTURES / "run", changes | {"mechanisms": "thermal"}))
    first = results.bands.query(f"step == {stored['steps']} and replicate == {stored['replicate']}")
    assert first["organisms"].sum() == stored["organisms"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("steps: 12", r"b.yaml:2: steps: set this to a later step.*step, 12"),
        ("steps: 30\nworld: {width: 43}", "b.yaml:3: world.width: .*keeps its shape"),
        ("steps: 30\norganisms: {learners: greedy}", "b.yaml:3: .*Bring in a new one"),
        ("steps: 30\norganisms: {max_level: 2}", r"b.yaml:3: .*an event: \{at: 12, set"),
        ("steps: 30\norganisms: false", "cannot gain or lose"),
        ("steps: 30\nmechanisms: []", '"plague" is left out'),
        ("steps: 30\nmechanisms.plague.settings.resistance: 1", "where a gene began"),
        ("steps: 30\nreplicates: 3", "b.yaml:3: replicates: .*it has 2.*checkpoint.npz"),
        ("steps: 30\nevents: [{at: 11, kill: {}}]", "b.yaml:3: events.0.at: this is in the past"),
        ("steps: 30\nstart.founders: 5", "b.yaml:3: start.founders: this does nothing"),
        ("steps: 30\nstart.variant: calm", 'no variant "calm"'),
        ("steps: 30\nstart.from: nowhere", "b.yaml:3: start.from: there is no folder or file"),
        ("steps: 30\nstart.from: b.yaml", "b.yaml:3: start.from: b.yaml is a scenario. Run it"),
        ("steps: 30\nstart.from: .", "is not a run folder"),
        ("steps: 30\nstart.from: []", "give a run folder or a checkpoint"),
        ("steps: 30\nsweep: {start.from: [a, b]}", "cannot be swept"),
        ("steps: 30\nsweep: {world.rocks: [0, 2]}", 'variant "world.rocks=2".*its rocks'),
    ],
)
def test_the_dry_run_refuses(workdir, trunk, capsys, lines, message):
    Path("a.yaml").write_text(f"start: {{from: '{trunk}'}}")
    Path("b.yaml").write_text(f"extends: a.yaml\n{lines}\n")
    command("run b.yaml --dry-run", code=2)
    assert re.search(message, " ".join(capsys.readouterr().err.split()))


def test_a_trunk_must_be_one_finished_and_sound_variant(workdir):
    run_here("trunk", tiny({"steps": 4, "sweep": {"world.noise": [0, 1]}}))
    with pytest.raises(alife.InputError, match=r"to one: world\.noise=0; world\.noise=1"):
        branch("trunk")
    assert branch("trunk", {"start.variant": "world.noise=1", "events": []}).world.noise == 1
    one, other = Path("trunk").glob("state/*/checkpoint.npz")
    with pytest.raises(alife.InputError, match="replicates of one world"):
        branch([one, other])
    content = one.read_bytes()
    one.write_bytes(other.read_bytes())
    other.write_bytes(content)
    with pytest.raises(alife.InputError, match="not the file that this run wrote"):
        branch("trunk", {"start.variant": "world.noise=1"})


def test_a_setting_left_unset_is_told_by_its_value(workdir, trunk):
    changes = {"mechanisms.plague.settings": {"price": 1, "recovery": 0.1}, "steps": AT + 1}
    told = run_here("branch", branch(trunk, changes)).events["detail"][0]
    assert told == "mechanisms.plague.settings.price from 0.2 to 1"


FADE = [{"at": 4, "over": 16, "set": {"climate.equator.light": 0.5, "world.noise": 8}}]


@pytest.mark.parametrize(
    ("changes", "light"),
    [
        ({}, 0.5),
        ({"climate.equator.light": 1}, 1),
        ({"climate": {"Equator": {"light": "100%"}}}, 1),
        ({"start.hold": "climate.2.light"}, 1),
        ({"sweep": [{"name": "held", "climate.equator.light": 1}]}, 1),
        ({"climate.equator.light": 1.25}, 1.25),
    ],
)
def test_a_key_that_a_branch_sets_ends_its_ramp_and_the_others_go_on(workdir, changes, light):
    run_here("trunk", tiny({"events": FADE, "steps": AT}))
    run_here("out", branch("trunk", changes | {"steps": AT + 1}))
    command("run out --steps 30 --no-figures")
    results = alife.load("out")
    assert results.climate.query("step == 30")["light"].max() == light
    assert len(results.events) == bool(changes)
    (stored,) = Path("out").glob("state/*/scenario.yaml")
    world = alife.World(stored)
    world.run_model()
    assert (world.config.climate[2].light, world.config.world.noise) == (light, 8)


def test_a_branch_that_replaces_the_events_must_say_what_becomes_of_their_ramps(workdir):
    run_here("trunk", tiny({"events": FADE, "steps": AT}))
    for control in ({"events": []}, {"sweep": [{"name": "a"}, {"name": "b", "events": False}]}):
        with pytest.raises(alife.InputError, match=r"light is still on their ramp") as caught:
            branch("trunk", control)
    advised = YAML(typ="safe").load(str(caught.value).rpartition("or list ")[2].rstrip("."))
    world = alife.World(branch("trunk", {"events": [advised], "start.hold": "world.noise"}))
    world.run(4)
    assert (world.config.climate[2].light, world.config.world.noise) == (0.75, 4)


@pytest.mark.parametrize("level", [2, 4])
def test_a_top_level_that_events_have_changed_is_set_only_by_an_event(workdir, trunk, level):
    assert branch(trunk, {"organisms.max_level": 4}) == branch(trunk)
    lowered = [{"at": 3, "set": {"organisms.max_level": 2}}]
    run_here("lowered", tiny(LADDER | {"events": lowered, "steps": AT}))
    for changes in ({"organisms": {"max_level": level}}, {"sweep.organisms.max_level": [level]}):
        with pytest.raises(
            alife.InputError, match=r"began with 4, and has been set to 2\. .*event"
        ):
            branch("lowered", changes)


def test_a_branch_takes_no_pattern_of_its_own(workdir):
    for name in ("old", "new"):
        Path(f"{name}.rle").write_text("x = 1, y = 1\no!")
    begun = tiny({"start.pattern": "old.rle", "steps": 1, "events": []})
    run_here("trunk", begun)
    assert alife.World(alife.load_scenario(begun, {"start.from": "trunk", "steps": 2})).steps == 1
    with pytest.raises(alife.InputError, match=r"start\.pattern has no effect"):
        branch("trunk", {"start.pattern": "new.rle"})


def test_what_start_says_must_be_true_of_the_stored_world(workdir):
    run_here("trunk", tiny({"steps": AT, "seasons": True, "organisms.mutation": 0.4}))
    assert branch("trunk", {"start.step": AT}) == branch("trunk")
    with pytest.raises(alife.InputError, match=f"of step {AT}. Remove this key"):
        branch("trunk/state/tiny-r0/checkpoint.npz", {"start.step": 0})
    with pytest.raises(alife.InputError, match="has no ramp on seasons"):
        branch("trunk", {"start.hold": "seasons.tilt"})
    with pytest.raises(alife.InputError, match="not the stored world's"):
        branch("trunk", {"start.learners": ["bayes"]})


def test_what_a_stored_branch_has_switched_off_stays_off(workdir):
    alife.World(tiny({"seasons": True})).save("first.npz")
    run_here("out", branch("first.npz", {"seasons": False, "events": []}))
    stored = alife.load_scenario("out/state/tiny-r0/scenario.yaml")
    assert (stored.seasons, stored.events) == (None, ())


def test_a_branch_is_checked_with_the_ramps_that_it_takes_over(workdir):
    slide = {"at": 8, "over": 10, "set": {"climate.0.share": 0.2, "climate.1.share": 0.2}}
    later = {"at": 22, "set": {"climate.1.share": 0.1, "climate.2.share": 0.3}}
    run_here("trunk", tiny({"events": [slide, later], "steps": AT}))
    assert branch("trunk").events[0].at == 22
    with pytest.raises(alife.InputError, match=r"at step 18 .* add up to 0\.94"):
        branch("trunk", {"start.hold": "climate.0.share"})
