"""What commands and figures say when runs die out, and that none of them stops for it."""

import io

import numpy as np
import pytest
from folders import command, run_here, tiny

import alife
from alife.figures.kinds import KINDS, OF_SPECIES, OF_TRIALS
from alife.results.text.findings import put_in_words

BRIEF = {"steps": 16, "events": [], "checkpoint.every": 100, "log.organisms": False}
MORTAL = BRIEF | {"organisms.arising": False, "organisms.body_rule": True, "organisms.mind": True}
DOOM = [{"at": 5, "kill": {"share": 1}}]


def words(figure):
    texts = [text.get_text() for axes in figure.axes for text in axes.texts]
    titles = [axes.get_title(side) for axes in figure.axes for side in ("center", "right")]
    return " ".join(" ".join([figure.get_suptitle(), *titles, *texts]).split())


@pytest.fixture(scope="module")
def thinned(tmp_path_factory):
    """Eight runs, of which a strike ends some."""
    changes = {"replicates": 8, "start.founders": 4, "events": [{"at": 8, "kill": {"share": 0.88}}]}
    changes |= {"organisms.learners": ["greedy", "random"]}
    results = run_here(tmp_path_factory.mktemp("thinned"), tiny(MORTAL | changes))
    assert 0 < (results.runs["organisms"] > 0).sum() < 8
    return results


@pytest.fixture(scope="module")
def doomed(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("doomed"), tiny(MORTAL | {"events": DOOM}))


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    changes = {"start.founders": 0, "sweep": {"world.noise": [0, 1]}}
    return run_here(tmp_path_factory.mktemp("empty"), tiny(MORTAL | changes))


def test_a_mean_over_organisms_says_how_many_runs_it_rests_on(thinned):
    n_alive = (thinned.runs["organisms"] > 0).sum()
    for kind, options in [("series", {"measure": "mean_level"}), ("genes", {})]:
        assert f"rest on only {n_alive} of 8 runs" in words(thinned.plot(kind, **options))
    assert "rest on" not in words(thinned.plot("series", measure="organisms"))
    assert f"from {n_alive} of 8 runs" in words(thinned.plot("ladders", steps=16))
    told = words(thinned.plot("comparison", measure="mean_level", steps=16))
    assert f"undefined in {8 - n_alive} of 8 runs, because nobody lived" in told
    n_old = thinned.ages.query("learner == 'greedy' and age >= 10")["run"].nunique()
    rewards = put_in_words(alife.compare(thinned)).sheets[1]
    assert rewards.rows[0][2].endswith(f"({n_old} of 8 runs)")


@pytest.mark.parametrize("kind", ["ladders", "genes", "levels", "diversity"])
def test_an_empty_panel_says_that_nobody_lived(doomed, empty, kind):
    for figure in (doomed.plot(kind, steps="8:"), empty.plot(kind)):
        assert "nobody lived" in words(figure)
        figure.savefig(io.BytesIO(), dpi=20)


def test_the_axis_goes_on_after_the_last_death(doomed):
    assert doomed.plot("series", measure="compactness").axes[0].get_xlim()[1] >= 16
    assert "nobody alive" in [text.get_text() for text in doomed.plot("muller").legends[0].texts]


def test_a_run_of_nobody_ends_with_its_figures(empty):
    command(f"run {empty.folder}")
    assert (empty.folder / "figures" / "measures.png").exists()


@pytest.mark.parametrize("measure", ["sick", "gene_plague_resistance"])
def test_what_nobody_had_is_undefined_and_not_unknown(empty, measure):
    (why,) = alife.compare(empty, measure, band="equator").attrs["undefined"]
    assert why.startswith("nobody")


def test_a_gene_of_a_learner_that_never_lived(workdir):
    changes = {"steps": 0, "start.founder_levels": [2], "organisms.learners": "ladder"}
    results = run_here("out", tiny(BRIEF | changes))
    asleep = results.lives.filter(like="gene_bayes").columns[0]
    assert results.measure(asleep)["value"].isna().all()
    with pytest.raises(alife.InputError, match="there is no measure"):
        results.measure("gene_bayes_nonsense")


def test_a_world_of_nobody_is_not_waiting_to_die_out(empty):
    assert not empty.plot("series", measure="time_to_extinction").numbers["runs"].any()


def test_a_learner_killed_before_its_first_step_is_extinct(workdir):
    changes = {"organisms.learners": ["greedy", "random"], "events": [{"at": 0, "kill": {}}]}
    table = alife.compare(run_here("out", tiny(MORTAL | changes)))
    assert list(table["extinct"]) == [1, 1]


def test_levels_that_a_learner_never_had_count_as_none(thinned, monkeypatch):
    at_once = thinned.plot("levels", learner="greedy").numbers
    monkeypatch.setattr("alife.results.reading.totals.STEPS_AT_A_TIME", 1)
    run_by_run = thinned.plot("levels", learner="greedy").numbers
    counts = thinned.learners.query("learner == 'greedy'").groupby("step")["organisms"].sum()
    for numbers in (at_once, run_by_run):
        np.testing.assert_allclose(numbers.groupby("step")["mean"].sum(), counts / 8)


@pytest.mark.slow
def test_a_report_of_the_steps_after_the_end(doomed, workdir):
    command(f"report {doomed.folder} --steps 16: --out report.html")
    assert "Diversity over time" in (workdir / "report.html").read_text(encoding="utf-8")


def test_a_window_after_the_last_step_names_the_whole_run(doomed):
    for kind in ("diversity", "genes", "ladders", "bands"):
        with pytest.raises(alife.InputError, match="rows from step 0 to 16"):
            doomed.plot(kind, steps="17:")


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    sweep = [{"name": "short", "steps": 8}, {"name": "long"}]
    changes = {"sweep": sweep, "organisms.learners": ["greedy", "random"]}
    return run_here(tmp_path_factory.mktemp("uneven"), tiny(MORTAL | changes))


@pytest.mark.parametrize(
    "kind",
    [
        name
        for name, kind in KINDS.items()
        if "steps" in kind.takes and not kind.why_unfit
        if name not in (*OF_SPECIES, "regions", "conversions")
    ],
)
def test_a_window_that_only_the_longer_variant_reaches(uneven, kind):
    numbers = uneven.plot(kind, steps="12:").numbers
    values = numbers[next(name for name in ("mean", "share", "percent") if name in numbers)]
    assert set(numbers.loc[values.notna(), "variant"]) == {"long"}
    with pytest.raises(alife.InputError, match="rows from step 0 to 8"):
        uneven.plot(kind, variant="short", steps="12:")


def test_a_function_is_not_asked_about_a_run_that_the_window_misses(uneven):
    table = uneven.measure(lambda run: len(run.bands), steps="12:")
    assert list(table["value"].fillna(-1)) == [-1, 10]
    findings = put_in_words(alife.compare(uneven, steps="12:")).findings
    assert "Runs left out because no step of theirs is in the window: 1." in findings


def test_a_tournament_of_the_dead_is_all_ties(workdir):
    pairs = {"organisms.learners": {"pairs": ["still", "greedy", "random"]}}
    results = run_here("out", tiny(MORTAL | {"events": DOOM, "replicates": 2, "sweep": pairs}))
    assert set(results.plot("ranking").numbers["ties"]) == {2}
    assert list(results.plot("shares").numbers["share"]) == [0] * 6


def test_a_trial_of_the_dead_has_no_scores_and_needs_no_more_runs(workdir):
    changes = {"steps": 16, "replicates": 6, "sweep": False, "events": DOOM, "log.every": 4}
    changes |= {"organisms.learners": ["greedy"], "organisms.food.reversal": 4}
    changes |= {"world": {"width": 41, "height": 20}, "start.founders": 9}
    results = run_here("out", alife.load_scenario("trials", changes))
    table = alife.compare(results, steps="12:")
    assert set(table["undefined"]) == {6}
    assert "Too few" not in " ".join(put_in_words(table).findings)
    card, *over_time = (words(results.plot(kind, steps="12:")) for kind in OF_TRIALS)
    assert "6 of 6 scores undefined" in card and all("nobody lived" in each for each in over_time)


def test_a_sample_of_the_dead_still_gets_its_report(workdir):
    sample = {"n": 6, "keys": {"organisms.energy.food": [0.5, 2]}}
    results = run_here(
        "out", tiny(BRIEF | {"organisms.arising": False, "events": DOOM, "sample": sample})
    )
    with pytest.raises(alife.InputError, match="is 0 in every sample"):
        results.plot("sensitivity")
    with pytest.raises(alife.InputError, match="because nobody lived"):
        results.plot("sensitivity", measure="mean_level")
    command("plot out --measure mean_level")
    assert (workdir / "out" / "figures" / "sensitivity-mean_level.png").exists()
