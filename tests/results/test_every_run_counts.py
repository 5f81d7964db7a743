"""Random batches in which some or all runs die out: each figure and measure against plain pandas.

Every expected value starts from a row for each run and logged step, so that no run can be lost.
Trials, samples and tournaments are in test_extinction.py.
"""

import random
from functools import cached_property

import numpy as np
import pandas as pd
import pytest
from folders import command, run_here, tiny

import alife
from alife.figures.drawing.canvas import NothingToDraw
from alife.figures.kinds import KINDS
from alife.logs.tables import TABLES
from alife.results.measures.named import MEASURES

FATES = ("some die", "all die", "nobody lives", "branch")
CASES = [
    pytest.param((fate, seed), id=f"{fate}-{seed}", marks=[pytest.mark.slow] * (seed > 0))
    for seed in range(3)
    for fate in FATES
]
COMMANDED = [("all die", 0), ("nobody lives", 2), ("branch", 1)]
AT = ["run", "step"]
FORM = ["level", "mind_level", "body_rule"]
FLOWS = [name for name in MEASURES if name.startswith(("births", "deaths", "cells", "in_", "out_"))]


def run_batch(folder, fate, rng):
    def strike(share):
        return [{"at": rng.randrange(0, 14), "kill": {"share": share}}]

    variants = {
        "some die": [{"events": strike(0.87)}, {"events": strike(1)}, {"start.founders": 0}],
        "all die": [{"events": strike(1)}, {"events": strike(1)}],
        "nobody lives": [{"start.founders": 0}] * 2,
        "branch": [{"events": strike(0.87)}],
    }[fate]
    changes = {
        "seed": rng.randrange(1000),
        "steps": rng.randrange(20, 27),
        "replicates": 6 if fate in ("some die", "branch") else rng.randrange(1, 4),
        "log.every": rng.choice([3, 4]),
        "checkpoint.every": 100,
        "start.founders": 4,
        "events": [],
        "organisms": {"learners": ["greedy", "random"], "arising": False},
        "organisms.body_rule": True,
        "organisms.mind": True,
        "mechanisms.plague.settings.outbreak": 0.3,
    }
    sweep = [{"name": f"v{n}", "world.noise": n} | each for n, each in enumerate(variants)]
    if fate != "branch":
        return run_here(folder / "out", tiny(changes | {"sweep": sweep}))
    run_here(folder / "trunk", tiny(changes | variants[0] | {"steps": 15}))
    branch = {"start": {"from": str(folder / "trunk")}, "steps": 30}
    return run_here(folder / "out", branch | {"sweep": {"world.noise": [0, 1]}})


class Batch:
    """With random filters: a band or none, and a window or none."""

    def __init__(self, folder, fate, seed):
        rng = random.Random(f"{fate} {seed}")
        self.results = results = run_batch(folder, fate, rng)
        self.band = rng.choice(list(results.bands["band"].unique())) if seed == 1 else None
        self.start = rng.randrange(16, 20) if seed + (fate == "all die") else None
        self.filters = {"band": self.band, "steps": self.start and f"{self.start}:"}
        self.variant_of = results.runs.set_index("run")["variant"]
        logged = results.bands[AT].astype({"run": str}).drop_duplicates()
        self.logged = pd.MultiIndex.from_frame(logged)
        self.steps = steps = pd.Series(self.logged.get_level_values("step"), self.logged)
        self.drawn = steps >= (self.start or 0)
        self.averaged = self.drawn if self.start else steps > (steps.min() + steps.max()) / 2
        is_dead = results.runs["organisms"][: results.runs["replicate"].max() + 1] == 0
        assert is_dead.any() and is_dead.all() == (fate in ("all die", "nobody lives"))

    def rows(self, table):
        rows = self.results[table].astype({"run": str})
        return rows[rows["band"] == self.band] if self.band else rows

    def total(self, rows, column):
        return rows.groupby(AT)[column].sum().reindex(self.logged, fill_value=0).astype(float)

    def mean(self, rows, column, weights):
        rows = rows.assign(weight=weights, weighted=rows[column] * weights)
        return self.total(rows, "weighted") / self.total(rows, "weight")

    def of_learner(self, label, column):
        return self.total(self.rows("learners").query("learner == @label"), column)

    def share(self, label):
        cells = self.total(self.rows("bands"), "body_cells")
        return (self.of_learner(label, "body_cells") / cells).fillna(0)

    @cached_property
    def at_steps(self):
        """The measures that are plain means over steps."""
        bands, forms, levels = map(self.rows, ("bands", "forms", "levels"))
        stocks = ("organisms", "body_cells", "wild_cells", "energy")
        found = {name: self.total(bands, name) for name in stocks}
        alive = levels.query("organisms > 0").groupby(AT)["level"]
        genes = self.rows("genes").query("gene == 'willingness' and band.notna()")
        sick = self.rows("measures").query("name == 'sick'").merge(bands, on=[*AT, "band"])
        return found | {
            "density": 1000 * found["organisms"] / self.total(bands, "area"),
            "mean_level": self.mean(levels, "level", levels["organisms"]),
            "top_level": alive.max().reindex(self.logged, fill_value=0),
            "levels_alive": alive.nunique().reindex(self.logged, fill_value=0),
            "compactness": self.mean(forms, "compactness", forms["organisms"] * forms["size"]),
            "gene_willingness": self.mean(genes, "mean", genes["organisms"]),
            "sick": self.mean(sick, "value", sick["organisms"]),
            "share": self.share("greedy"),
        }

    @cached_property
    def of_runs(self):
        def late(values):
            return values[self.averaged].groupby("run")

        found = {name: late(values).mean() for name, values in self.at_steps.items()}
        n_steps = late(self.steps.groupby("run").diff()).sum()
        for name in FLOWS:
            found[name] = late(self.total(self.rows("bands"), name)).sum() / n_steps
        paid = self.rows("learners").eval("paid = mean_reward * organism_steps")
        sums = [late(self.total(paid, name)).sum() for name in ("paid", "organism_steps")]
        found["reward"] = sums[0] / sums[1]
        is_alive = self.at_steps["organisms"] > 0
        is_gone = ~is_alive & is_alive.groupby("run").cummax()
        has_lived = is_alive.groupby("run").any()
        found["extinct"] = is_gone.groupby("run").last().astype(float).where(has_lived)
        found["time_to_extinction"] = self.time_until(is_gone).where(has_lived)
        found["time_to_level"] = self.time_until(self.at_steps["top_level"] >= 3)
        return found

    def time_until(self, has_come):
        first = self.steps.where(has_come & self.drawn).groupby("run").min()
        return first.fillna(self.steps.max()) - (self.start or self.steps.min())

    def options(self, measure):
        extra = {"share": {"learner": "greedy"}, "time_to_level": {"level": 3}}
        return self.filters | extra.get(measure, {})

    def numbers(self, kind, **options):
        filters = {name: v for name, v in self.filters.items() if name in KINDS[kind].takes}
        return self.results.plot(kind, **filters | options).numbers

    def assert_line(self, points, values, bounded=True):
        """The mean of all runs that have a value, at every step of every variant."""
        rows = values[self.drawn].rename("value").reset_index()
        expected = rows.groupby([rows["run"].map(self.variant_of), "step"])["value"]
        points = points.set_index(["variant", "step"]).sort_index()
        assert list(points.index) == list(expected.mean().index)
        np.testing.assert_allclose(points["mean"], expected.mean(), rtol=1e-5, atol=1e-9)
        if "runs" in points:
            assert list(points["runs"]) == list(expected.count())
            assert not (bounded and (points["low"] < 0).any())

    def assert_means(self, table, values, column="mean", bounded=True):
        expected = values.groupby(self.variant_of)
        table = table.set_index("variant").sort_index()
        np.testing.assert_allclose(table[column], expected.mean(), rtol=1e-5)
        assert list(table["runs"]) == list(expected.count())
        assert not (bounded and (table[f"{column}_low"] < 0).any())


@pytest.fixture(scope="module", params=CASES)
def batch(request, tmp_path_factory):
    return Batch(tmp_path_factory.mktemp("dying"), *request.param)


def test_every_measure(batch):
    assert set(MEASURES) - set(batch.of_runs) == {"score"}
    for name, expected in batch.of_runs.items():
        found = batch.results.measure(name, **batch.options(name))
        np.testing.assert_allclose(found["value"], expected[found["run"]], 1e-5, err_msg=name)
        assert len(found) == len(batch.variant_of)


def test_a_function_of_a_table_that_has_no_rows_of_the_dead(batch):
    def carriers(run):
        return run.forms["organisms"].sum()

    expected = batch.at_steps["organisms"][batch.drawn].groupby("run").sum()
    table = alife.compare(batch.results, carriers, **batch.filters)
    batch.assert_means(table, expected, bounded=False)


@pytest.mark.parametrize("name", ["organisms", "sick"])
def test_the_figures_of_a_measure(batch, name):
    bounded = name == "organisms"  # a mechanism's measure declares no bounds
    batch.assert_line(batch.numbers("series", measure=name), batch.at_steps[name], bounded)
    table = batch.numbers("comparison", measure=name)
    batch.assert_means(table, batch.of_runs[name], bounded=bounded)
    assert table["undefined"].sum() == batch.of_runs[name].isna().sum()
    if batch.of_runs[name].notna().any():
        response = batch.numbers("response", measure=name)
        batch.assert_means(response, batch.of_runs[name], bounded=bounded)
    else:
        with pytest.raises(NothingToDraw, match="because nobody lived"):
            batch.numbers("response", measure=name)


def test_the_figures_of_population(batch):
    for band, points in batch.numbers("bands").groupby("band"):
        rows = batch.rows("bands")
        batch.assert_line(points, batch.total(rows[rows["band"] == band], "organisms"))
    for level, points in batch.numbers("levels").groupby("level"):
        rows = batch.rows("levels")
        batch.assert_line(points, batch.total(rows[rows["level"] == level], "organisms"))
    bins = batch.results.latitudes.astype({"run": str})
    bins["even"] = bins["organisms"] / bins["area"] * bins["area"].mean()
    for latitude, points in batch.numbers("latitudes").groupby("latitude"):
        batch.assert_line(points, batch.total(bins[bins["latitude"] == latitude], "even"))
    sick = batch.numbers("measures").query("measure == 'sick'")
    batch.assert_line(sick, batch.at_steps["sick"], bounded=False)


def test_the_figures_of_learners(batch):
    over_time, shares = (
        batch.numbers("learners"),
        batch.numbers("shares", learner=["greedy", "random"]),
    )
    table = alife.compare(batch.results, **batch.filters)
    ages = batch.results.ages.astype({"run": str}).eval("paid = mean_reward * organism_steps")
    for label in ("greedy", "random"):
        batch.assert_line(over_time[over_time["learner"] == label], batch.share(label))
        expected = batch.share(label)[batch.averaged].groupby("run").mean()
        batch.assert_means(shares[shares["learner"] == label], expected, "share")
        own = table[table["learner"] == label]
        lived = ages[ages["learner"] == label]
        young = lived[lived["age"] < 10].groupby("run")
        rewards = young["paid"].sum() / young["organism_steps"].sum()
        rewards = rewards.reindex(expected.index).groupby(batch.variant_of)
        np.testing.assert_allclose(own["reward_age_0_9"], rewards.mean())
        assert list(own["runs_age_0_9"]) == list(rewards.count())
        # By cells, as shares are: a body can reach into a band that it is not counted in.
        n_alive = batch.of_learner(label, "body_cells").groupby("run")
        has_lived = (n_alive.max() > 0) | expected.index.isin(lived["run"])
        is_gone = (n_alive.last() == 0).astype(float).where(has_lived).groupby(batch.variant_of)
        np.testing.assert_allclose(own["extinct"], is_gone.mean())
        assert list(own["runs_lived"]) == list(is_gone.count())
    assert not (over_time["high"] > 1).any() and not (shares["share_high"] > 1).any()
    for each in batch.numbers("learning").itertuples():
        rows = ages[(ages["variant"] == each.variant) & (ages["learner"] == each.learner)]
        sums = rows[(rows["age"] - each.age).abs() < 2].groupby("run")[["paid", "organism_steps"]]
        rewards = sums.sum().query("organism_steps >= 20").eval("paid / organism_steps")
        assert (each.mean, each.runs) == (pytest.approx(rewards.mean()), len(rewards))


def test_the_figures_of_forms_and_genes(batch):
    forms = batch.rows("forms")
    counts = forms.groupby([*AT, *FORM], observed=True)["organisms"].sum()
    shares = counts / counts.groupby(AT).transform("sum")
    expected = {
        "forms alive": counts.groupby(AT).size(),
        "effective forms": (shares**-shares).groupby(AT).prod(),
        "body rules in use": forms.groupby(AT)["body_rule"].nunique(),
    }
    expected = {name: each.reindex(batch.logged, fill_value=0) for name, each in expected.items()}
    expected["compactness"] = batch.at_steps["compactness"]
    numbers = batch.numbers("diversity")
    for name, values in expected.items():
        batch.assert_line(numbers[numbers["measure"] == name], values)

    late = forms[batch.averaged[pd.MultiIndex.from_frame(forms[AT])].to_numpy()]
    ladders = batch.numbers("ladders")
    assert set(ladders["variant"]) == set(late["variant"])
    for variant, drawn in ladders.groupby("variant"):
        own = late[late["variant"] == variant]
        counts = own.groupby(["mind_level", "level"])["organisms"].sum()
        np.testing.assert_allclose(drawn["percent"], 100 * counts / counts.sum())
        assert set(drawn["runs"]) == {own["run"].nunique()}

    genes = batch.rows("genes").query("gene == 'willingness'")
    medians = genes[genes["band"].notna() == bool(batch.band)].set_index(AT)["median"]
    moved = np.log2(medians / medians.groupby("run").transform("first")).reindex(batch.logged)
    numbers = batch.numbers("genes").query("gene == 'willingness'")
    batch.assert_line(numbers[~numbers["line"].str.endswith("marker")], moved, bounded=False)


def test_the_figures_of_one_replicate(batch):
    results = batch.results
    firsts = results.runs.query("replicate == 0").set_index("run")["organisms"]
    everyone = batch.total(results.bands.astype({"run": str}), "organisms")
    cells = batch.total(results.bands.astype({"run": str}), "body_cells").groupby("run").last()
    muller, tree, gallery = map(batch.numbers, ("muller", "tree", "forms"))
    pictures = [batch.numbers(kind) for kind in ("map", "globe")]
    for run, n_alive in firsts.items():
        shares = muller[muller["run"] == run].groupby("step")["share"].sum()
        np.testing.assert_allclose(shares.reindex(everyone[run].index).fillna(0), everyone[run] > 0)
        assert (tree["run"] == run).any() == (n_alive > 0)
        assert gallery.loc[gallery["run"] == run, "at_this_level"].sum() <= n_alive
        for each in pictures:
            assert (each.loc[each["run"] == run, "level"] > 0).sum() == cells[run]


def test_modes(batch):
    table = batch.results.modes().query("not neutral").set_index(AT)
    assert table.groupby("run").size().nunique() == 1
    assert set(table.index.unique("run")) == set(batch.variant_of.index)
    drawn = batch.results.plot("modes").numbers
    drawn = drawn[drawn["measure"].str.startswith("novelty") & ~drawn["forms"].str.contains("neut")]
    expected = table.groupby(["variant", "step"])["novelty"].mean()
    np.testing.assert_allclose(drawn.sort_values(["variant", "step"])["mean"], expected)


@pytest.mark.slow
@pytest.mark.parametrize("batch", COMMANDED, indirect=True, ids=str)
def test_the_commands(batch, workdir):
    folder = batch.results.folder
    filters = " ".join(f"--{name} '{value}'" for name, value in batch.filters.items() if value)
    command(f"run {folder}")
    command(f"report {folder} {filters} --measure mean_level")
    command(f"compare {folder} {filters} --no-figures")
    for table in TABLES:
        command(f"export {folder} {table} --out table.csv")
        assert len(pd.read_csv("table.csv")) == len(batch.results[table])
    for run, n_alive in batch.results.runs[["run", "organisms"]].to_numpy():
        command(f"export {folder} phylogeny --run {run} --pruned --out tree.csv")
        assert (pd.read_csv("tree.csv")["destruction_time"] == np.inf).sum() == n_alive
        command(f"export {folder} newick --run {run} --pruned", 0 if n_alive else 2)
