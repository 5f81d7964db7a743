"""Every measure under every combination of filters, against a recount of the living worlds."""

from itertools import product
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from folders import run_here, tiny

import alife
from alife.logs.table import Table
from alife.results.measures.named import MEASURES

STEPS, SEEDS = [0, 4, 8, 12, 16, 20, 22], (0, 1)
REGIONS = [
    {"name": "sea", "rock": True},
    {"name": "main", "circle": {"latitude": 0, "longitude": 0, "radius": 62}},
    {"name": "flats", "circle": {"latitude": -20, "longitude": 150, "radius": 42}},
    {
        "name": "keys",
        "cells": [[row, *span] for row in range(1, 5) for span in ((9, 20), (44, 52))],
    },
    {"name": "bank", "cells": [[row, 2, 8] for row in range(5, 9)], "rock": True},
]
EVENTS = [
    {"at": 4, "set": {"geography.regions.bank.rock": False}},
    {"at": 8, "place": {"n": 3, "level": 2, "learner": "greedy"}},
    {"at": 8, "kill": {"share": 0.2}},
    {"at": 12, "before_log": True, "set": {"geography.regions.flats.rock": True}},
    {"at": 14, "every": 5, "set": {"geography.regions.flats.rock": False}},
    {"at": 20, "set": {"geography.regions.flats.rock": True}},
]
ISLES = {
    "steps": 22,
    "seed": 0,
    "replicates": len(SEEDS),
    "species": True,
    "world": {"width": 61, "height": 30, "rocks": 25},
    "start.founders": 24,
    "organisms.learners": ["greedy", "random"],
    "geography": {"regions": REGIONS},
    "events": EVENTS,
}
PENS = {"start.pens": True, "organisms.arising": False, "organisms.learners": ["greedy", "random"]}
PLACES = [
    {},
    {"band": ["equator"]},
    {"band": ["north polar", "south temperate"]},
    {"region": ["flats"]},
    {"region": ["main", "bank", "sea"]},
]
WHOSE = [
    {},
    {"level": [2]},
    {"level": [1, 3]},
    {"learner": ["random"]},
    {"learner": ["greedy"], "level": [2]},
    {"learner": ["greedy", "random"], "level": [2, 3]},
]
WINDOWS = {None: [12, 16, 20, 22], "4:17": [4, 8, 12, 16]}
RUN_AND_STEP = ["run", "step"]


@pytest.fixture(scope="module")
def isles(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("isles"), tiny(ISLES))


@pytest.fixture(scope="module")
def census(isles):
    """Return a row for each organism, and one for each cell, at every logged step."""
    organisms, cells = [], []
    for run, seed in zip(isles.runs["run"], SEEDS, strict=True):
        world, field = alife.World(tiny(ISLES), rng=seed), isles.field(run)
        rows = np.indices(field.rocks.shape)[0].ravel()
        where = {
            "band": np.array([band.name for band in world.config.climate])[field.band_of_row[rows]],
            "region": field.region_names[field.regions.ravel()],
            "bin": (2 * rows + 1) * isles.latitudes["latitude"].nunique() // 60,
        }
        for step in STEPS:
            world.run(step - world.steps)
            when, free = {"run": run, "step": step}, ~world.rocks.ravel()
            owners = pd.Series(world.owners.ravel())
            whose = {
                name: owners.map({each.unique_id: getattr(each, name) for each in world.agents})
                for name in ("level", "learner")
            }
            counts = {"habitable_cells": free, "size": owners >= 0}
            cells.append(pd.DataFrame(when | where | whose | counts))
            names = ("band", "region", "level", "learner", "size", "species", "mind_level")
            organisms += [when | {n: getattr(each, n) for n in names} for each in world.agents]
    return pd.DataFrame(organisms), pd.concat(cells)


def kept(rows, filters):
    for name, chosen in filters.items():
        rows = rows[rows[name].isin(chosen)]
    return rows.astype({"run": str})


def recount(name, results, census, place, whose):
    """Return the measure by run and step, and the weight of each step."""
    index = pd.MultiIndex.from_product([results.runs["run"], STEPS], names=RUN_AND_STEP)

    def by_step(rows, column, how="sum", nobody=0):
        return rows.groupby(RUN_AND_STEP)[column].agg(how).reindex(index, fill_value=nobody)

    there, own = kept(census[0], place), kept(census[0], place | whose)
    n, even = by_step(own, "size", "count"), pd.Series(1.0, index)
    logged = kept(results.regions if "region" in place else results.bands, place)
    has_lived = n.groupby("run").cummax() > 0
    habitable = by_step(kept(census[1], place), "habitable_cells")
    # In a region, a level's or a learner's bodies count whole. Otherwise a cell counts where it is.
    bodies = kept(census[0 if "region" in place and whose else 1], place)
    body_cells = by_step(kept(bodies, whose), "size")
    found = {
        "organisms": n,
        "body_cells": body_cells,
        "density": 1000 * n / habitable.where(habitable > 0),
        "share": (body_cells / by_step(bodies, "size")).fillna(0),
        "mean_level": by_step(own, "level", "mean", np.nan),
        "mind_level": by_step(own, "mind_level", "mean", np.nan),
        "top_level": by_step(own, "level", "max"),
        "levels_alive": by_step(own, "level", "nunique"),
        "species": by_step(own, "species", "nunique"),
        "rarefied_species:1": even.where(n > 0),
        "extinct": (n == 0).where(has_lived),
        "time_to_extinction": (n == 0).where(has_lived),
        "time_to:organisms<3": n < 3,
    }
    if name in found:
        return found[name], even
    if name == "time_to_level":
        rivals = kept(there, {key: whose[key] for key in whose.keys() - {"level"}})
        return by_step(rivals, "level", "max") >= whose["level"][0], even
    if name == "reward":
        rows = kept(results.learners, place | whose).eval("total = mean_reward * organism_steps")
        return by_step(rows, "total") / by_step(rows, "organism_steps"), by_step(
            rows, "organism_steps"
        )
    if name == "compactness":
        rows = kept(results.forms, place | whose).eval("cells = organisms * size")
        rows["links"] = rows["cells"] * rows["compactness"]
        return by_step(rows, "links") / by_step(rows, "cells"), even
    if name in ("gene_marker", "sick"):
        table = results.genes.query("gene == 'marker' and band.notna()").assign(
            value=lambda rows: rows["mean"]
        )
        if name == "sick":
            table = results.measures.query("name == 'sick'").merge(results.bands)
        rows = kept(table, place).eval("total = value * organisms")
        return by_step(rows, "total") / by_step(rows, "organisms"), even
    if name in ("wild_cells", "energy"):
        return by_step(logged, name), even
    durations = pd.Series(np.tile(np.diff(STEPS, prepend=0), len(SEEDS)), index)
    return by_step(logged, name) / durations, durations


def summary(name, values, weights, steps):
    """Return one run's number, from its values by step."""
    is_whole = name == "extinct" or name.startswith("time_to")
    chosen = STEPS if is_whole and steps is None else WINDOWS[steps]
    values = values[chosen].dropna().astype(float)
    if values.empty:
        return np.nan
    if name.startswith("time_to"):
        return min(values.index[values == 1], default=chosen[-1]) - chosen[0]
    return values.iloc[-1] if is_whole else np.average(values, weights=weights[values.index])


def is_logged(name, place, whose):
    """Tell whether docs/reference/measures.md promises this measure under these filters."""
    given = {*place, *whose}
    needs_lives = "learner" in whose and ("level" in whose or "level" in name)
    if needs_lives and "region" not in place and (place or name in ("share", "body_cells")):
        return False
    if name == "share":
        return bool(whose)
    if name == "time_to_level":
        return len(whose.get("level", ())) == 1
    takes = {"band", "region"}
    if name in ("compactness", "mind_level", "reward", "gene_marker", "sick"):
        takes = {"band", {"reward": "learner", "gene_marker": "", "sick": ""}.get(name, "level")}
    elif name in ("organisms", "body_cells", "density", "extinct") or "level" in name:
        takes |= {"level", "learner"}
    return given <= takes or name.startswith("time_to")


OTHERS = ["mind_level", "species", "rarefied_species:1", "gene_marker", "sick"]
RATES = [name for name, each in MEASURES.items() if each.unit == "per step" and name != "reward"]
NAMES = [*(MEASURES.keys() - {"score", *RATES}), "births", "in_light", *OTHERS]


@pytest.mark.parametrize("name", [*sorted(NAMES), "time_to:organisms<3"])
def test_a_measure_is_right_or_refused(isles, census, name):
    for place, whose in product(PLACES, WHOSE):
        if not is_logged(name, place, whose):
            with pytest.raises(alife.InputError):
                isles.measure(name, **place, **whose)
            continue
        values, weights = recount(name, isles, census, place, whose)
        for steps in WINDOWS:
            found = isles.measure(name, steps=steps, **place, **whose)
            expected = [summary(name, values[run], weights[run], steps) for run in found["run"]]
            np.testing.assert_allclose(
                found["value"], expected, 1e-6, err_msg=f"{place} {whose} {steps}"
            )


PLACE_OF = {"bands": "band", "regions": "region", "latitudes": "latitude"}


def habitable_by(place, isles, census):
    latitudes = isles.latitudes["latitude"].unique()
    cells = census[1].assign(latitude=latitudes[census[1]["bin"]])
    return cells.groupby([*RUN_AND_STEP, place])["habitable_cells"].sum()


@pytest.mark.parametrize(("table", "place"), PLACE_OF.items())
def test_tables_and_figures_count_only_the_cells_that_can_be_lived_on(isles, census, table, place):
    habitable = habitable_by(place, isles, census)
    sums = isles[table].groupby([*RUN_AND_STEP, place], observed=True).sum(numeric_only=True)
    assert sums["habitable_cells"].to_dict() == habitable.to_dict()
    density = 1000 * sums["organisms"] / sums["habitable_cells"].replace(0, np.nan)
    expected = density.groupby(["step", place], observed=True).mean().dropna()
    drawn = isles.plot(table, per_area=True).numbers.set_index(["step", place])["mean"].dropna()
    assert drawn.to_dict() == pytest.approx(expected.to_dict())


def test_levels_per_area_in_a_region_that_sinks(isles):
    drawn = isles.plot("levels", per_area=True, region="flats").numbers
    stacked = drawn.groupby("step")["mean"].sum(min_count=1)
    means = [isles.measure("density", region="flats", steps=s)["value"].mean() for s in STEPS]
    np.testing.assert_allclose(stacked, means)
    assert stacked.isna().tolist() == [False, False, False, True, False, False, True]


def run_without_the_column(out, scenario):
    """Run a scenario into a folder whose tables, like those up to format 3, lack the column."""

    def to_arrow(table, columns, whole=Table.to_arrow):
        rows = whole(table, columns)
        return rows.select([name for name in rows.column_names if name != "habitable_cells"])

    with mock.patch.object(Table, "to_arrow", to_arrow):
        results = run_here(out, scenario)
    assert "habitable_cells" not in pd.read_parquet(f"{out}/bands")
    return results


@pytest.mark.parametrize("kind", ["isles", "calm", "branch", "pens"])
def test_old_folders_get_their_habitable_cells_from_their_field_and_events(workdir, isles, kind):
    scenario = {
        "isles": lambda: tiny(ISLES),
        "calm": lambda: tiny(ISLES | {"events": []}),
        "branch": lambda: {"start": {"from": str(isles.folder), "step": 12}, "steps": 27},
        "pens": lambda: tiny(PENS),
    }[kind]()
    new, old = run_here("new", scenario), run_without_the_column("old", scenario)
    assert (new.bands["habitable_cells"] < new.bands["area"]).any()
    for table in PLACE_OF:
        pd.testing.assert_frame_equal(old[table], new[table])
    part = {"steps": [12, 20], "columns": "habitable_cells"}
    pd.testing.assert_frame_equal(alife.load("old", **part).bands, alife.load("new", **part).bands)
