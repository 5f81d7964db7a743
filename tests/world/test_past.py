"""Any step of a stored run."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import command, run_here, tiny, write_study
from hypothesis import given, settings
from hypothesis import strategies as st
from stepping import in_place_of_advance
from worlds import crowded_scenarios, crowded_tissues, small_tissues

import alife
from alife.store.files import DamageError
from alife.web.opening import open_source
from alife.world import replay
from alife.world.checkpoint import capture
from alife.world.simulation import Simulation

pytestmark = pytest.mark.usefixtures("workdir")

LEARNERS = st.sampled_from(["ladder", "greedy"])
KEEP = {"checkpoint.keep": True}
STATE = Path("out/state/tiny-r0")
COUNTS = ["organisms", "body_cells", "wild_cells", "energy"]


def run_to(scenario, step):
    world = alife.World(scenario)
    world.run(step - world.steps)
    return world


def assert_same(world, other):
    ours, theirs = (capture(each._simulation)[1] for each in (world, other))
    assert world.steps == other.steps and ours.keys() == theirs.keys()
    for name in ours:
        np.testing.assert_array_equal(ours[name], theirs[name], name)


@pytest.fixture
def steps_taken(monkeypatch):
    taken, advance = [], Simulation.advance
    in_place_of_advance(monkeypatch, lambda w: (advance(w), taken.append(w.step)))
    return taken


@pytest.mark.slow
@settings(max_examples=12)
@given(crowded_scenarios(LEARNERS) | crowded_tissues(LEARNERS), st.data())
def test_it_equals_a_world_run_to_that_step_and_goes_on_as_logged(scenario, data):
    keys = {"steps": 23, "log.every": data.draw(st.integers(1, 7)), "seasons": {"period": 9}}
    keys |= {"checkpoint": {"every": 6, "keep": data.draw(st.booleans())}}
    keys["events"] = [
        {"at": 4, "over": 12, "set": {"world.noise": 3}},
        {"at": 12, "kill": {"share": 0.3}},
    ]
    scenario = alife.load_scenario(scenario, keys)
    with tempfile.TemporaryDirectory() as folder:
        results = run_here(folder, scenario)
        for step in data.draw(st.sets(st.integers(0, 23), min_size=3, max_size=3)):
            world = results.world(step)
            assert_same(world, run_to(scenario, step))
            world.run_model()
            assert np.array_equal(world.owners, results.field().owners)
            logged = results.bands.query("step == 23")["energy"].sum()
            assert sum(world.agents.get("energy")) == pytest.approx(logged)


def test_it_begins_at_the_nearest_kept_checkpoint(steps_taken):
    results = run_here("out", tiny(KEEP))
    names = sorted(path.name for path in STATE.glob("checkpoint.0*"))
    assert names == ["checkpoint.0000000010.npz", "checkpoint.0000000020.npz"]
    for step, replayed in [(25, []), (20, []), (12, [11, 12]), (13, [*range(11, 17)])]:
        steps_taken.clear()
        assert results.world(step).steps == step and steps_taken == replayed


@pytest.mark.parametrize(("step", "noticed"), [(8, 8), (6, 8), (25, None)])
def test_other_arithmetic_is_never_shown(monkeypatch, step, noticed):
    results, advance = run_here("out", tiny()), Simulation.advance

    def a_little_off(world):
        advance(world)
        if world.step == 5:
            world.population.table["energy"] *= 1 - 1e-9

    in_place_of_advance(monkeypatch, a_little_off)
    assert results.world(4).steps == 4
    if noticed is None:
        assert np.array_equal(results.world(step).owners, results.field().owners)
    else:
        with pytest.raises(alife.AlifeError, match=f"differs from its log by step {noticed}"):
            results.world(step)


def test_an_unfinished_run_is_checked_by_its_checkpoint(monkeypatch):
    def fails_late(world, advance=Simulation.advance):
        if world.step == 12:
            raise alife.AlifeError("stop")
        advance(world)

    with monkeypatch.context() as patched, pytest.raises(alife.AlifeError):
        in_place_of_advance(patched, fails_late)
        run_here("out", tiny({"log.every": 100}))
    assert_same(alife.load("out").world(9), run_to(tiny({"log.every": 100}), 9))
    begin = replay.begin
    monkeypatch.setattr(replay, "begin", lambda *given: _with_other_draws(begin(*given)))
    with pytest.raises(alife.AlifeError, match="differs from its log by step 10"):
        alife.load("out").world(9)


def _with_other_draws(world):
    world.clock.seed += 1
    return world


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(b"junk")])
def test_a_kept_checkpoint_is_mended(harm):
    run_here("out", tiny(KEEP | {"log.every": 50}))
    kept = STATE / "checkpoint.0000000010.npz"
    sound = kept.read_bytes()
    harm(kept)
    with pytest.raises(DamageError, match=r"checkpoint\.0000000010\.npz.*\nMend it"):
        alife.load("out").world(11)
    command("run out/ --no-figures")
    assert kept.read_bytes() == sound and alife.load("out").world(11).steps == 11


def test_kept_checkpoints_outlast_a_lost_record_and_a_longer_run(steps_taken):
    run_here("out", tiny(KEEP))
    Path("out/runs/tiny-r0.parquet").unlink()
    command("run out/ --no-figures")
    results = run_here("out", tiny(KEEP | {"steps": 35}))
    steps_taken.clear()
    worlds = [results.world(step) for step in (10, 20, 30)]
    assert not steps_taken and worlds[0].config.steps == 35


@pytest.mark.parametrize("step", [0, 13, 20])
@pytest.mark.filterwarnings("ignore:the ramp")
def test_a_branch_from_a_past_step_is_the_run_going_on(step):
    trunk = run_here("trunk", tiny({"replicates": 2}))
    scenario = {"start": {"from": "trunk", "step": step}}
    branch = run_here("out", scenario)
    later = [each.bands.query(f"step > {step}")[COUNTS].to_numpy() for each in (trunk, branch)]
    assert np.array_equal(*later) and len(later[0])
    shutil.rmtree("trunk")
    assert np.array_equal(branch.world(22).owners, run_to(tiny(), 22).owners)
    if step:
        with pytest.raises(alife.InputError, match="Its trunk has the earlier ones"):
            branch.world(step - 1)


TAX = """
import alife

class Tax(alife.Mechanism):
    settings = {"rate": alife.Setting(0.2, 0, 10)}

    def apply(self, now):
        now.charge(now.setting("rate"))
"""
RATE = "mechanisms.Tax.settings.rate"


def eventful_trunk():
    Path("tax.py").write_text(TAX)
    events = [
        {"at": 2, "over": 9, "set": {RATE: 0.01, "seasons.period": 5}},
        {"at": 5, "over": 8, "set": {"world.regrowth": 0.5}},
        {"at": 5, "before_log": True, "set": {"organisms.maturity": 3}},
        {"at": 6, "place": {"learner": "random"}},
        {"at": 1, "every": 6, "over": 4, "set": {"world.noise": 3}},
        {"at": 4, "every": 6, "set": {"organisms.max_level": 4}},
        {"at": 9, "before_log": True, "place": {"learner": "still"}},
    ]
    keys = {"steps": 14, "seasons": {"period": 9}, "mechanisms": ["tax.py:Tax"], "events": events}
    return run_here("trunk", tiny(keys))


def test_loading_a_past_step_takes_no_step_and_gives_what_its_checkpoint_would(steps_taken):
    eventful_trunk()
    later = {"steps": 16, "start": {"from": "trunk", "step": 7}, "organisms.mutation": 0}
    run_here("twig", later)
    for folder, steps in {"trunk": range(14), "twig": range(7, 16)}.items():
        for step in steps:
            steps_taken.clear()
            loaded = alife.load_scenario({"start": {"from": folder, "step": step}})
            assert not steps_taken and alife.load_scenario(loaded) == loaded
            completed = replay.with_checkpoints(loaded)
            assert completed == alife.load_scenario({"start.from": completed.start.from_})


def test_a_ramp_from_a_classes_default_goes_on_is_held_or_is_set_in_a_branch():
    trunk, start = eventful_trunk(), {"from": "trunk", "step": 5}
    assert np.array_equal(run_to({"start": start}, 14).owners, trunk.field().owners)
    reached = pytest.approx(0.2 - 0.19 / 3)
    for keys, rate in [({"start.hold": RATE}, reached), ({RATE: 0.01}, 0.01)]:
        world = run_to({"start": start} | keys, 7)
        assert world._simulation.current.mechanisms[0].settings["rate"] == rate
    with pytest.raises(alife.InputError, match=r"rate: this is on a ramp.*Give it a value"):
        alife.load_scenario({"start": start, "mechanisms": ["tax.py:Tax"]})


def test_a_past_step_is_checked_on_loading_and_opens_on_the_page():
    trunk = run_here("trunk", tiny())
    with pytest.raises(alife.InputError, match=r"start\.from: tiny-r0 has no step 26"):
        alife.load_scenario({"start": {"from": "trunk", "step": 26}})
    Path("branch.yaml").write_text("start: {from: trunk, step: 9}")
    with pytest.raises(alife.InputError, match=r"start\.step: for another step"):
        alife.load_scenario(alife.load_scenario("branch.yaml"), {"start.step": 5})
    assert np.array_equal(open_source("branch.yaml").world().scene().owners, trunk.world(9).owners)
    code = "import alife, sys; alife.load_scenario('branch.yaml'); exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_run_with_the_users_code_and_files_has_its_past_anywhere(workdir):
    study = write_study(workdir / "study")
    run = run_here("out", alife.load_scenario(study, {"steps": 14})).runs["run"].iloc[-1]
    expected = alife.load("out").bands.query("run == @run and step == 8")["organisms"].sum()
    shutil.rmtree("study")
    shutil.move("out", "moved")
    assert len(alife.load("moved").world(8, run).agents) == expected
    assert len(alife.load("moved", runs=run).world(8).agents) == expected


@pytest.mark.parametrize(
    "keys",
    [
        {"organisms": False, "start.founders": 0, "mechanisms": []},
        {"events": [{"at": 3, "kill": {"share": 1}}], "organisms.arising": False},
    ],
)
def test_a_world_with_nobody(keys):
    assert_same(run_here("out", tiny(keys)).world(9), run_to(tiny(keys), 9))


def test_the_commands_take_at(capsys):
    results = run_here("out", small_tissues())
    world = results.world(17)
    assert np.array_equal(open_source("out", at=17).world().scene().owners, world.owners)
    command("plot out map --at 17 --numbers")
    cells = pd.read_csv("out/figures/map-at-17.csv")
    assert len(cells) == world.cells.sum() and set(cells["step"]) == {17}
    for line, complaint in [
        ("plot out bands --at 3", "does not take --at"),
        ("plot out map --at 46", "from 0 to 45"),
        ("export out bands --at 3", "only with `specimen`"),
        ("view earth --at 3 --no-browser --port 0", "--at chooses from a run folder"),
    ]:
        command(line, code=2)
        assert complaint in capsys.readouterr().err
    for step in (-1, 2.5, "3"):
        with pytest.raises(alife.InputError, match="step"):
            results.world(step)
