"""Searches of real worlds, as batches. What the methods can find is in test_methods.py."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import LEARNER, command, contents, run_here, without_workers

import alife
from alife.experiments.workers.runner import Runner
from alife.searches.methods.protocol import Estimate

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")
slow = pytest.mark.slow

LIGHT = "climate.all.light"
POND = {
    "name": "pond",
    "steps": 30,
    "seed": 3,
    "world": {"width": 25, "height": 12},
    "climate": [{"name": "all", "light": 0.1}],
    "start": {"founders": 5},
    "organisms": {"learners": "greedy", "arising": False},
}
BRIGHTEST = {"maximise": "energy", "keys": {LIGHT: [0, 0.3]}, "runs": 40}


def pond(search, **changes):
    return POND | changes | {"search": search}


def write(scenario, name="pond.yaml"):
    Path(name).write_text(json.dumps(scenario))


def light_of(run):
    """A measure whose truth is known: the light that the world ended with."""
    return run.climate["light"].iloc[-1]


def hill(run):
    return -((light_of(run) - 0.2) ** 2)


def said(results):
    return " ".join(results.answer.attrs["sentences"])


@pytest.fixture(scope="module")
def brightest(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("search"), pond(BRIGHTEST))


def test_the_best_and_its_gain_are_measured_on_seeds_that_were_not_searched(brightest):
    answer, values = brightest.answer, brightest.measure("energy")
    assert [*answer.index] == [LIGHT, "best", "gain"]
    assert [*answer.columns] == ["value", "low", "high"]
    searched, fresh = (values[values["stage"] == stage] for stage in ("search", "confirm"))
    assert len(values) <= 40 and not {*searched["seed"]} & {*fresh["seed"]}
    best, own = (fresh[fresh[LIGHT] == light] for light in (answer.value[LIGHT], 0.1))
    assert [*best["seed"]] == [*own["seed"]] and len(best) == 8
    assert answer.value["best"] == pytest.approx(best["value"].mean())
    assert answer.value["gain"] == pytest.approx(best["value"].mean() - own["value"].mean())
    assert answer.low["gain"] > 0 and answer.value[LIGHT] > 0.2


def test_the_interval_of_the_best_keeps_to_the_bounds_of_its_measure(monkeypatch):
    too_wide = Estimate(1.0, -5.0, 9.0)
    monkeypatch.setattr("alife.searches.methods.confirming.mean_of", lambda *_: too_wide)
    search = {"minimise": "organisms", "keys": {LIGHT: [0, 0.3]}, "runs": 40}
    assert [*run_here("out", pond(search, steps=4)).answer.loc["best"]] == [1, 0, 9]


def test_the_winner_is_ready_to_run_and_gives_what_the_search_saw(brightest):
    winner = alife.load_scenario(brightest.folder / "best/scenario.yaml")
    assert winner.search is None and winner.seed == 3 and winner.log.lives
    fresh = alife.evaluate(winner, "energy", seeds=range(1_000_003, 1_000_011))
    assert fresh["value"].mean() == pytest.approx(brightest.answer.value["best"])


def test_a_search_logs_no_lives_unless_asked(brightest):
    assert brightest.lives.empty
    assert alife.load_scenario(pond(BRIGHTEST, log={"lives": True})).log.lives


def test_the_commands_give_the_answer(brightest, capsys):
    command(f"compare {brightest.folder} --no-figures")
    out = capsys.readouterr().out
    assert "The answer, with 95% intervals" in out and brightest.answer.attrs["sentences"][0] in out
    command(f"compare {brightest.folder} --json")
    assert [row["name"] for row in json.loads(capsys.readouterr().out)] == [LIGHT, "best", "gain"]
    command(f"compare {brightest.folder} --measure organisms", code=2)
    assert "run its winner" in capsys.readouterr().err
    pd.testing.assert_frame_equal(alife.compare(brightest), brightest.answer)


def test_the_figure_shows_every_setting_and_the_answer(brightest):
    axes = brightest.plot("search").axes[0]
    tried = brightest.runs.query("stage == 'search'")
    assert {*axes.collections[0].get_offsets()[:, 0]} == {*tried[LIGHT]}
    assert [brightest.answer.value[LIGHT]] * 2 in [[*line.get_xdata()] for line in axes.lines]


def test_a_finished_search_does_no_work_again_and_needs_only_its_folder(brightest, jobs):
    before = brightest.answer
    pd.testing.assert_frame_equal(run_here(None, brightest.folder).answer, before)
    assert jobs == []


def test_another_question_is_refused_in_the_same_folder(brightest):
    before = contents(brightest.folder)
    for scenario, message in [
        (pond(BRIGHTEST | {"maximise": "organisms"}), "differs in: search.maximise"),
        (pond(BRIGHTEST, steps=40), "differs in: steps"),
        (pond(BRIGHTEST, seed=4), "differs in: seed"),
        (POND, "holds a search"),
    ]:
        with pytest.raises(alife.InputError, match=message):
            run_here(brightest.folder, scenario)
    assert contents(brightest.folder) == before


def test_a_plain_batch_has_no_answer_and_takes_no_search():
    plain = run_here("out", POND)
    with pytest.raises(alife.InputError, match="holds no search"):
        _ = plain.answer
    with pytest.raises(alife.InputError, match="is no search"):
        run_here("out", pond(BRIGHTEST))


@slow
def test_a_stopped_search_goes_on_to_the_same_answer(brightest, monkeypatch):
    do, done = Runner.do, []

    def stop_once(self, job, *rest):
        done.append(job.run)
        if len(done) == 21:
            raise KeyboardInterrupt
        return do(self, job, *rest)

    monkeypatch.setattr(Runner, "do", stop_once)
    with pytest.raises(KeyboardInterrupt):
        run_here("out", pond(BRIGHTEST))
    with pytest.raises(alife.InputError, match="no answer yet"):
        _ = alife.load("out").answer
    pd.testing.assert_frame_equal(run_here(None, "out").answer, brightest.answer)
    assert len(done) == len(brightest.runs) + 1


@slow
def test_a_larger_budget_keeps_the_runs_and_answers_as_a_new_search_would(jobs):
    n_first = len(run_here("out", pond(BRIGHTEST)).runs)
    command("run out --set search.runs=64 --no-figures")
    assert len(jobs) - n_first <= 64 - 24
    anew = run_here("anew", pond(BRIGHTEST | {"runs": 64}))
    pd.testing.assert_frame_equal(alife.load("out").answer, anew.answer)


@slow
def test_the_answer_is_the_same_whatever_the_workers(brightest):
    folder = alife.run(pond(BRIGHTEST), out="out", workers=2, progress=False)
    pd.testing.assert_frame_equal(alife.load(folder).answer, brightest.answer, check_exact=True)


@slow
def test_a_damaged_run_is_mended_and_the_answer_stays(brightest):
    folder = run_here("out", pond(BRIGHTEST)).folder
    for part in sorted((folder / "bands").iterdir())[::9]:
        part.write_bytes(b"")
    pd.testing.assert_frame_equal(run_here(None, folder).answer, brightest.answer)
    assert {*alife.load(folder).runs["status"]} == {"finished"}


@slow
@pytest.mark.parametrize(("kind", "truth"), [("maximise", 0.2), ("minimise", 0)])
def test_a_function_can_be_the_measure(kind, truth):
    found = run_here("out", pond({kind: hill, "keys": {LIGHT: [0, 0.3]}, "runs": 40}))
    assert found.answer.value[LIGHT] == pytest.approx(truth, abs=0.01)
    assert ("lower limit" in said(found)) == (truth == 0)
    with pytest.raises(alife.InputError, match="the Python function hill"):
        run_here(None, "out")


@slow
def test_a_threshold_of_a_parameter_in_an_event_by_a_function_in_a_file():
    Path("mine.py").write_text("def light(run):\n    return run.climate['light'].iloc[-1]\n")
    search = {"threshold": "mine.py:light", "at": 0.3, "keys": {"parameters.sun": [0, 1]}}
    events = [{"at": 5, "set": {LIGHT: "=2 * sun"}}]
    write(pond(search | {"runs": 48}, parameters={"sun": 0.5}, events=events))
    found = run_here("out", "pond.yaml")
    value, low, high = found.answer.loc["parameters.sun"]
    assert low <= 0.15 <= high and value == pytest.approx(0.15, abs=0.002)
    Path("mine.py").write_text("def light(run):\n    return 0\n")
    with pytest.raises(alife.InputError, match=r"differs in: measure-mine\.py"):
        run_here("out", "pond.yaml")
    Path("mine.py").unlink()
    pd.testing.assert_frame_equal(run_here("again", "out").answer, found.answer)


@slow
def test_a_search_of_the_bare_automaton_stays_bare_in_its_folder():
    search = {"maximise": "wild_cells", "keys": {"climate.all.spores": [0, 0.2]}, "runs": 40}
    bare = {"steps": 10, "world": POND["world"], "climate": [{"name": "all"}], "organisms": False}
    run_here("out", bare | {"search": search})
    for stored in ("question", "best"):
        assert alife.load_scenario(f"out/{stored}/scenario.yaml").organisms is None


@slow
def test_no_crossing_gives_no_winner():
    search = {"threshold": "organisms", "at": 1000, "keys": {LIGHT: [0, 1]}, "runs": 48}
    found = run_here("out", pond(search))
    assert found.answer.isna().all(axis=None) and "No crossing was found" in said(found)
    assert not Path("out/best").exists()
    assert found.plot("search").axes


@slow
def test_worlds_that_die_out_and_invalid_settings_are_recorded_and_do_not_stop_a_search():
    keys = {LIGHT: [0, 0.3], "organisms.mutation": [0, 1.5]}
    dying = POND["organisms"] | {"energy": {"cell_upkeep": 0.1}}
    search = {"maximise": "mean_level", "keys": keys, "runs": 44}
    found = run_here("out", pond(search, organisms=dying))
    assert "settings were invalid, such as" in said(found) and "had no value" in said(found)
    assert found.runs["organisms.mutation"].max() <= 1
    assert found.answer.value["best"] >= 1


@slow
def test_a_run_that_fails_is_recorded_and_the_search_ends_well(capsys):
    Path("mine.py").write_text(
        "import alife\n\nclass Brittle(alife.Mechanism):\n"
        "    settings = {'load': alife.Setting(0.1, 0, 1)}\n\n"
        "    def apply(self, now):\n        assert now.setting('load') < 0.7\n\n"
        "    def measure(self, now):\n        return {'borne': now.setting('load')}\n"
    )
    search = {"maximise": "borne", "keys": {"mechanisms.Brittle.settings.load": [0, 1]}, "runs": 48}
    write(pond(search, mechanisms=["mine.py:Brittle"]))
    command("run pond.yaml --out out")
    found = alife.load("out")
    assert "failed" in {*found.runs["status"]} and "failed or had no value" in said(found)
    assert 0.55 < found.answer.value["mechanisms.brittle.settings.load"] < 0.7
    assert said(found).partition(". ")[0] in capsys.readouterr().out


@slow
def test_a_search_from_a_branch_needs_nothing_of_its_trunk_afterwards():
    run_here("trunk", POND | {"replicates": 3})
    found = run_here("out", {"start": {"from": "trunk"}, "steps": 50, "search": BRIGHTEST})
    assert found.bands["step"].min() == 30 and found.answer.low["gain"] > 0
    Path("trunk").rename("gone")
    pd.testing.assert_frame_equal(run_here("again", "out").answer, found.answer)
    assert len(run_here("winner", "out/best/scenario.yaml").runs) == 3


@slow
def test_a_match_finds_the_light_that_made_its_target_and_names_the_idle_key():
    made = alife.load_scenario(POND, {LIGHT: 0.06})
    energy = alife.evaluate(made, "energy", seeds=range(500, 530))["value"].mean()
    Path("target.csv").write_text(f"measure,value\nenergy,{energy}\n")
    keys = {LIGHT: [0, 0.15], "organisms.mutation_size": [0.1, 0.5]}
    write(pond({"match": "target.csv", "keys": keys, "runs": 60}))
    found = run_here("out", "pond.yaml")
    assert found.answer.value[LIGHT] == pytest.approx(0.06, abs=0.01)
    assert found.answer.low[LIGHT] < 0.06 < found.answer.high[LIGHT] < 0.08
    assert "cannot pin down organisms.mutation_size" in said(found)
    assert len(found.plot("search").axes) == 4  # the keys, the target and the colour bar


@slow
def test_tuning_gives_equal_budgets_and_keeps_the_settings_from_mutating():
    Path("mine.py").write_text(LEARNER)
    organisms = {"learners": ["mine.py:Mine", "bayes"], "mutation": 1, "arising": False}
    search = {"tune": ["Mine", "bayes"], "keys": {"bayes.noise": [0.5, 2]}, "runs": 80}
    lit = [{"name": "all", "light": 1}]
    write(pond(search, organisms=organisms, climate=lit, log={"lives": True}))
    found = run_here("out", "pond.yaml")
    assert [*found.answer.index] == [
        *("Mine.rate", "Mine.best", "Mine.gain"),
        *("bayes.noise", "bayes.best", "bayes.gain", "difference"),
    ]
    searched = found.runs.query("stage == 'search'")
    assert searched["Mine.rate"].count() == searched["bayes.noise"].count() == 24
    born = found.lives.query("learner == 'bayes' and born > 0").dropna(subset="bayes.noise")
    assert len(born) and np.allclose(born["gene_bayes_noise"], born["bayes.noise"])
    free = found.lives.query("learner == 'bayes' and born > 0")
    free = free[free["bayes.noise"].isna()]
    assert free["gene_bayes_noise"].nunique() > 1
    winner = alife.load_scenario("out/best/scenario.yaml").organisms
    assert winner.learners[1].settings["noise"] == found.answer.value["bayes.noise"]


@slow
def test_each_setting_is_a_mean_over_the_variants_of_a_sweep():
    sweep = {"world.noise": [0, 5]}
    found = run_here("out", pond(BRIGHTEST | {"runs": 80}, sweep=sweep))
    fresh = found.measure("energy").query("stage == 'confirm'")
    best = fresh[fresh[LIGHT] == found.answer.value[LIGHT]]
    assert best["world.noise"].value_counts().to_dict() == {0: 8, 5: 8}
    assert found.answer.value["best"] == pytest.approx(best["value"].mean())
    assert alife.load_scenario("out/best/scenario.yaml").sweep


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (pond("best"), "expected keys like"),
        (pond({"keys": {LIGHT: [0, 1]}, "runs": 50}), "give just one of maximise"),
        (pond(BRIGHTEST | {"minimise": "energy"}), "give just one of"),
        (pond(BRIGHTEST | {"at": 3}), 'no key "at" here'),
        (pond(BRIGHTEST | {"runs": 5}), "needs at least 40"),
        (pond(BRIGHTEST | {"runs": 10**9}), "at most"),
        (pond(BRIGHTEST | {"maximise": "enrgy"}), "Did you mean"),
        (pond(BRIGHTEST | {"band": "al"}), "Choose from: all"),
        (pond(BRIGHTEST | {"keys": {}}), "from 1 to 20 keys"),
        (pond(BRIGHTEST | {"keys": {LIGHT: [1, 1]}}), "two different"),
        (pond(BRIGHTEST | {"keys": {"climate.all.lihgt": [0, 1]}}), "Did you mean"),
        (pond(BRIGHTEST | {"keys": {"organisms.mutation": [2, 3]}}), r"organisms\.mutation"),
        (pond(BRIGHTEST | {"keys": {"seed": [0, 9]}}), "cannot be searched"),
        (
            pond(BRIGHTEST | {"keys": {"start.founder_energy": [1, 9]}}, start={"founders": 0}),
            "founder_energy",
        ),
        (pond(BRIGHTEST, sweep={LIGHT: [0, 1]}), "the sweep sets this too"),
        (pond(BRIGHTEST, sample={"n": 4, "keys": {"world.noise": [0, 1]}}), "do not go together"),
        (pond(BRIGHTEST | {"keys": {"parameters.snu": [0, 1]}}), "no formula uses it"),
        (pond(BRIGHTEST, replicates=5), "a search chooses its own"),
        (pond({"threshold": "extinct", "keys": {LIGHT: [0, 1]}, "runs": 50}), "at"),
        (pond({"tune": ["bayse"], "runs": 50}), 'Did you mean "bayes"'),
        (pond({"tune": ["bayes", "bayes"], "runs": 50}), "each once"),
        (pond({"tune": ["bayes"], "keys": {"bayes.nois": [1, 2]}, "runs": 50}), "Did you mean"),
        (pond({"tune": ["rules"], "keys": {"rules.doubt": [-1, 5]}, "runs": 50}), "only from 0 to"),
        (pond(BRIGHTEST | {"keys": {"organisms.settings.greedy.fear": [1, 101]}}), "0 to 100, but"),
        (pond({"match": "none.csv", "keys": {LIGHT: [0, 1]}, "runs": 50}), "there is no file"),
    ],
)
def test_a_bad_search_is_refused_before_anything_is_written(scenario, message):
    with pytest.raises(alife.InputError, match=message), without_workers():
        alife.run(scenario, out="out", progress=False)
    assert not Path("out").exists()
