"""`results.measure` under every filter, against plain pandas on the tables."""

import json

import numpy as np
import pandas as pd
import pytest
from folders import command, run_here, tiny

import alife
from alife.results.text.findings import put_in_words

NORTH = ["north polar", "north temperate"]
WINDOWS = {None: [12, 16, 20, 22], "4:16": [4, 8, 12], "16:": [16, 20, 22], 8: [8]}


@pytest.fixture(scope="module")
def results(sweep):
    return alife.load(sweep)


def kept(rows, steps=None, **filters):
    rows = rows[rows["step"].isin(WINDOWS[steps])]
    for name, chosen in filters.items():
        rows = rows if chosen is None else rows[rows[name].isin(np.atleast_1d(chosen))]
    return rows


def total(rows, column):
    return rows.groupby(["run", "step"], observed=True)[column].sum()


def assert_mean_of(by_step, measured):
    expected = by_step.groupby("run", observed=True).mean().reindex(measured["run"])
    assert expected.notna().any()
    np.testing.assert_allclose(measured["value"], expected)


def test_a_row_for_each_run_with_the_swept_keys(results):
    table = results.measure("organisms")
    about = ["run", "scenario", "variant", "replicate", "climate.equator.light", "seed"]
    assert list(table) == [*about, "measure", "value"]
    pd.testing.assert_frame_equal(table[about], results.runs[about])


@pytest.mark.parametrize(
    ("band", "steps"), [(None, None), (None, "4:16"), ("equator", None), (NORTH, "16:"), (NORTH, 8)]
)
@pytest.mark.parametrize(
    ("table", "who"),
    [("bands", {}), ("levels", {"level": [2, 3]}), ("learners", {"learner": "greedy"})],
)
def test_counts_under_each_filter(results, table, who, band, steps):
    filters = who | {"band": band, "steps": steps}
    rows, area = (
        kept(results[table], **filters),
        total(kept(results.bands, steps, band=band), "area"),
    )
    assert_mean_of(1000 * total(rows, "organisms") / area, results.measure("density", **filters))
    if who:
        everyone = total(kept(results[table], steps, band=band), "body_cells")
        shares = (total(rows, "body_cells") / everyone).fillna(0)
        assert_mean_of(shares, results.measure("share", **filters))


def test_level_and_learner_together(results):
    rows = kept(results.organisms.merge(results.lives[["run", "id", "learner"]]), "4:16")
    rows = rows.assign(n=(rows["learner"] == "greedy") & (rows["level"] == 2))
    found = results.measure("organisms", level=2, learner="greedy", steps=slice(4, 16))
    assert_mean_of(total(rows, "n"), found)
    levels = rows.query("learner == 'random'").groupby(["run", "step"], observed=True)["level"]
    assert_mean_of(levels.mean(), results.measure("mean_level", learner="random", steps="4:16"))


def test_a_learner_that_only_a_later_variant_has_by_level(mixed):
    results = alife.load(mixed)
    found = results.measure("organisms", learner="Marching", level=range(1, 11))
    assert_mean_of(
        total(results.learners.query("learner == 'Marching' and step > 4"), "organisms"), found
    )


def test_levels_rates_rewards_and_mechanisms_in_a_band(results):
    filters = {"band": NORTH, "steps": "16:"}
    rows = kept(results.levels, **filters).eval("levels = level * organisms")
    mean_level = total(rows, "levels") / total(rows, "organisms")
    assert_mean_of(mean_level, results.measure("mean_level", **filters))
    grazed = kept(results.bands, **filters).groupby("run", observed=True)["in_grazed"].sum()
    assert_mean_of(grazed / (22 - 12), results.measure("in_grazed", **filters))
    rows = kept(results.learners, learner="random", **filters)
    rows = rows.assign(reward=rows["mean_reward"] * rows["organism_steps"])
    sums = rows.groupby("run", observed=True)[["reward", "organism_steps"]].sum()
    reward = results.measure("reward", learner="random", **filters)
    assert_mean_of(sums.eval("reward / organism_steps"), reward)
    rows = results.measures.query("name == 'sick'").merge(results.bands, on=["run", "step", "band"])
    rows = kept(rows, **filters).eval("ill = value * organisms")
    assert_mean_of(
        total(rows, "ill") / total(rows, "organisms"), results.measure("sick", **filters)
    )


def test_a_function_sees_the_filtered_rows_of_one_run(results):
    def peak(run):
        return run.levels["body_cells"].max()

    filters = {"band": "equator", "level": 1, "steps": "4:16"}
    expected = kept(results.levels, **filters).groupby("run", observed=True)["body_cells"].max()
    assert_mean_of(expected, results.measure(peak, **filters))
    table = alife.compare(results, peak, **filters)
    assert (table["measure"][0], table["mean"][0]) == ("peak", pytest.approx(expected[:6].mean()))


def test_a_learners_share_is_compared_between_variants_by_seed(results, sweep, capsys):
    runs = results.measure("share", learner="greedy", band="equator", steps="16:")
    by_seed = runs.pivot(index="seed", columns="climate.equator.light", values="value")
    command(f"compare {sweep} --learner greedy --band equator --steps 16: --json")
    _, dark = json.loads(capsys.readouterr().out)
    assert dark["difference"] == pytest.approx((by_seed[0] - by_seed[9]).mean())
    assert dark["wins"] == (by_seed[0] > by_seed[9]).sum()
    rivals = alife.compare(results, band="equator", steps="16:").query("learner == 'greedy'")
    assert list(rivals["share"]) == pytest.approx([by_seed[9].mean(), by_seed[0].mean()])


@pytest.fixture(scope="module")
def fates(tmp_path_factory):
    """All are killed in one variant. In another, which is shorter, a learner invades at level 9."""
    invade = {"at": 9, "place": {"n": 2, "level": 9, "learner": "still"}}
    variants = [
        {"name": "control"},
        {"name": "killed", "events": [{"at": 13, "kill": {"share": 1}}]},
        {"name": "invaded", "events": [invade], "steps": 12},
    ]
    changes = {"steps": 20, "replicates": 6, "organisms.arising": False, "sweep": variants}
    return run_here(tmp_path_factory.mktemp("fates"), tiny(changes))


def test_a_run_that_never_got_there_is_censored(fates):
    def times(*measure, **filters):
        table = fates.measure(*measure, **filters).drop_duplicates(["variant", "value", "censored"])
        return list(zip(table["value"], table["censored"], strict=True))

    assert times("time_to_extinction") == [(20, True), (16, False), (12, True)]
    assert times("time_to_extinction", steps="5:") == [(15, True), (11, False), (7, True)]
    assert times("time_to_level", level=8) == [(20, True), (20, True), (12, False)]
    assert times("time_to:organisms<1") == times("time_to_extinction")
    table = alife.compare(fates, "time_to_extinction")
    assert list(table["runs"]) == [6, 6, 6] and list(table["censored"]) == [6, 0, 6]
    assert list(table["corrected_verdict"]) == ["baseline", "lower", "censored"]
    assert "In 12 of 18 runs it never came" in put_in_words(table).findings[-1]
    waiting = fates.plot("series", measure="time_to_extinction", variant="killed").numbers
    assert list(waiting["mean"]) == [1, 1, 1, 1, 0, 0]
    assert waiting["low"][0] == pytest.approx(0.025 ** (1 / 6))


def test_extinction_is_a_proportion(fates):
    control, killed, _ = alife.compare(fates, "extinct").to_dict("records")
    assert (control["mean"], control["mean_high"]) == (0, pytest.approx(1 - 0.025 ** (1 / 6)))
    assert (killed["mean"], killed["corrected_verdict"]) == (1, "higher")


def test_an_invader_counts_as_none_before_it_comes(fates):
    table = fates.measure("organisms", learner="still", steps=slice(8, 13))
    arrived = total(fates.learners.query("learner == 'still'"), "organisms")
    assert_mean_of(arrived / 2, table)
    assert table["value"].isna().sum() == 12
    shares = fates.plot("learners").numbers
    assert shares.query("learner == 'still'")["mean"].iloc[0] == 0
    assert (shares.query("variant == 'control'")["low"] == 1).all()


def test_a_branch_is_measured_from_its_own_start(workdir):
    run_here("trunk", tiny({"steps": 20, "events": []}))
    branch = run_here("branch", {"start": {"from": "trunk"}, "steps": 36})
    organisms = total(branch.bands, "organisms")
    assert_mean_of(organisms.loc[:, [32, 36]], branch.measure("organisms"))
    assert branch.measure("time_to:organisms<0")["value"].item() == 16
    assert branch.plot("latitudes").axes[0].get_xlim()[0] > 19


def test_ties_and_undefined_measures_are_told_as_such(fates):
    account = put_in_words(alife.compare(fates, "organisms", steps=":8"))
    assert account.findings[0] == "killed ties with control in organisms (tied on 6 of 6 seeds)."
    assert "corrected for the 2 comparisons" in account.notes[1]
    account = put_in_words(alife.compare(fates, "mean_level", steps="16:"))
    assert sorted(account.findings) == [
        "Not yet settled in the steps measured: control (rising). Try more `steps`.",
        "mean_level is undefined in 6 of 18 runs, because no step of theirs is in the window.",
        "mean_level is undefined in 6 of 18 runs, because nobody lived.",
    ]


@pytest.mark.parametrize(
    ("measure", "filters", "message"),
    [
        ("organisms", {"band": "arctic"}, "Choose from: north polar, north temperate, equator"),
        ("organisms", {"learner": "bayes"}, "Choose from: greedy, random"),
        ("organisms", {"level": 11}, "Choose from: 1, 2, 3"),
        ("organisms", {"steps": "9:9"}, "is empty"),
        ("organisms", {"steps": "9:12"}, "from step 0 to 22, every 4"),
        ("organisms", {"steps": "-5:"}, "like 1500:2000"),
        ("births", {"level": 2}, "not logged by level.* choose from: share, organisms"),
        ("share", {}, "a learner from: greedy, random"),
        ("share", {"level": 2, "learner": "greedy"}, "only organisms"),
        ("time_to_level", {}, "--level 5"),
        ("time_to:organisms", {}, "needs the quotes"),
        ("sik", {}, 'Did you mean "sick"'),
        (lambda run: run.bands, {}, "one finite number"),
        (lambda run: len(run.bands), {"level": 1}, "bands has no level"),
    ],
)
def test_a_bad_question_gets_the_choices(results, measure, filters, message):
    with pytest.raises(alife.InputError, match=message):
        results.measure(measure, **filters)


@pytest.mark.parametrize("filters", [{}, {"band": NORTH}, {"level": 2, "steps": "4:16"}])
def test_compactness_is_a_mean_over_cells(results, filters):
    rows = kept(results.forms, **filters)
    rows = rows.assign(cells=rows["organisms"] * rows["size"])
    rows["links"] = rows["cells"] * rows["compactness"]
    expected = total(rows, "links") / total(rows, "cells")
    assert_mean_of(expected, results.measure("compactness", **filters))


def test_a_gene_is_a_measure(results):
    rows = kept(results.genes.query("gene == 'plague_resistance' and band.isna()"))
    assert_mean_of(total(rows, "mean"), results.measure("gene_plague_resistance"))
    everywhere = list(results.bands["band"].unique())
    assert_mean_of(total(rows, "mean"), results.measure("gene_plague_resistance", band=everywhere))
    with pytest.raises(alife.InputError, match='Did you mean "gene_willingness"'):
        results.measure("gene_wilingness")


@pytest.mark.parametrize("measure", ["compactness", "gene_marker"])
def test_they_are_undefined_where_nobody_lives(mixed, measure):
    values = alife.load(mixed).measure(measure).set_index("variant")["value"]
    assert values[["bare", "extinct"]].isna().all() and values[["base"]].notna().all()


@pytest.mark.parametrize(
    ("key", "values", "column"),
    [
        ("organisms.level_mutation", [False, 0], ["false", 0]),
        ("seasons", [False, True], [False, True]),
        ("world.regrowth", [1, 0.5], [1, 0.5]),
    ],
)
def test_a_swept_control_keeps_its_place_in_pandas_and_figures(workdir, key, values, column):
    results = run_here("out", tiny({"steps": 8, "sweep": {key: values}}))
    assert list(results.bands.groupby(key, observed=True, sort=False).groups) == column
    assert len(results.plot("response", against=key).numbers) == 2
    as_drawn = results.runs["variant"][1].removeprefix("organisms.").removeprefix("world.")
    assert set(alife.compare(results, baseline=as_drawn)["baseline"]) == {
        results.runs["variant"][1]
    }
    command("export out bands --out bands.csv")
    command("report out")


def test_runs_that_all_failed_are_said_to_have(workdir, capsys):
    source = "import alife\nclass Bad(alife.Learner):\n    def act(self, turn):\n        1 / 0\n"
    (workdir / "bad.py").write_text(source)
    changes = "--set organisms.learners=bad.py:Bad --set replicates=3 --set world.height=30"
    command(f"run arena {changes} --out out", 1)
    assert capsys.readouterr().err.count("ZeroDivisionError") == 1
    for line in ("compare out", "plot out bands"):
        command(line, 2)
        assert "3 of 3 failed. The first: step 1" in capsys.readouterr().err
