"""For every kind of event: the past is the control's, a stop changes nothing, the books balance."""

import numpy as np
import pandas as pd
import pytest
from folders import BY_STEP, run_here, tiny
from invariants import assert_sound
from scripts import AT, SCRIPTS, script

import alife
from alife.experiments.workers.runner import Runner
from alife.logs.tables import LOG_TABLES

WORLD = {
    "events": [],
    "steps": 40,
    "log.every": 3,
    "checkpoint.every": 1000,
    "organisms": {"learners": "ladder", "max_level": 4, "mutation": 0.3},
}


def as_plain(rows):
    """Less what depends on the rest of the batch: categories, and columns with no value."""
    rows = rows.dropna(axis=1, how="all").reset_index(drop=True)
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))


@pytest.fixture(scope="module")
def control(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("control"), tiny(WORLD))


@pytest.fixture(scope="module", params=SCRIPTS)
def treated(request, tmp_path_factory):
    scenario = tiny(WORLD | {"events": script(request.param)})
    return scenario, run_here(tmp_path_factory.mktemp("treated"), scenario)


def test_up_to_its_step_a_run_equals_its_control_and_then_it_does_not(control, treated):
    for table in BY_STEP:
        past = [as_plain(each[table].query(f"step <= {AT}")) for each in (control, treated[1])]
        pd.testing.assert_frame_equal(*past, check_exact=True, obj=table)
    lives = [each.lives for each in (control, treated[1])]
    pd.testing.assert_frame_equal(*(as_plain(each.query(f"died <= {AT}")) for each in lives))
    born = [each.query(f"born <= {AT}")[["id", "parent", "born", "level"]] for each in lives]
    pd.testing.assert_frame_equal(*born)
    assert not control.bands.equals(treated[1].bands)


def test_a_run_that_is_stopped_every_few_steps_ends_with_the_same_tables(
    treated, workdir, monkeypatch
):
    def forgetful(self, *arguments):
        self.free_world()
        return do(self, *arguments)

    do = Runner.do
    monkeypatch.setattr(Runner, "do", forgetful)
    stopped = run_here("out", alife.load_scenario(treated[0], {"checkpoint.every": 4}))
    for table in LOG_TABLES:
        pd.testing.assert_frame_equal(stopped[table], treated[1][table], check_exact=True)


def test_the_books_balance(treated):
    results = treated[1]
    totals = results.bands.groupby("step").sum(numeric_only=True)
    net = totals.filter(regex="^in_").sum(axis=1) - totals.filter(regex="^out_").sum(axis=1)
    np.testing.assert_allclose(net.cumsum(), totals["energy"], atol=1e-8)
    assert (totals["births"] - totals["deaths"]).cumsum().tolist() == totals["organisms"].tolist()
    for column, action in (("births_placed", "place"), ("deaths_killed", "kill")):
        assert (
            totals[column].sum()
            == results.events["organisms"][results.events["action"] == action].sum()
        )
    for column, moment in (("births", "born"), ("deaths", "died")):
        counted = [(results.lives[moment] <= step).sum() for step in totals.index]
        assert totals[column].cumsum().tolist() == counted


def test_the_world_stays_sound_and_goes_through_a_checkpoint_at_any_step(treated, workdir):
    world = alife.World(treated[0])
    for _ in range(10):
        world.run(4)
        world.save("world.npz")
        world = alife.World.load("world.npz")
        assert_sound(world)
    assert np.array_equal(world.owners, treated[1].field().owners)


@pytest.mark.slow
def test_two_workers_resume_in_the_middle_of_a_ramp(workdir):
    events = [*script("ramp"), *script("invasion")]
    scenario = tiny(WORLD | {"events": events, "replicates": 2, "checkpoint.every": 5})
    whole = run_here("whole", scenario)
    run_here("out", alife.load_scenario(scenario, {"steps": AT + 7}))
    resumed = alife.load(alife.run(scenario, out="out", workers=2, progress=False))
    for table in LOG_TABLES:
        pd.testing.assert_frame_equal(resumed[table], whole[table], check_exact=True)
