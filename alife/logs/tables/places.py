"""Declare the tables of places: `bands`, `regions`, `residents`, `latitudes` and `climate`."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.projection import latitudes_of_rows
from alife.logs.place_columns import COUNT_COLUMNS, PLACE_COLUMNS, ledger_columns
from alife.logs.table import (
    BAND,
    HABITABLE,
    LEARNER,
    NUMBER,
    REGION,
    STEP,
    TEXT,
    WHOLE,
    Table,
    long_form,
    names_at,
)
from alife.scenario.keys.scenario import Scenario
from alife.terms import Array, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples

FEWEST_BINS, USUAL_BINS, MOST_BINS = 15, 30, 1000  # of latitude, unless a scenario says


def _bands_rows(samples: "Samples") -> Arrays:
    edges = np.searchsorted(samples.world.climate.band_of_row, range(len(samples.bands) + 1))
    energy = samples.energy.sum(axis=1)
    columns = {
        **samples.counts_between(edges),
        **ledger_columns(samples, over=1),
        "energy": energy,
    }
    return long_form({"step": samples.steps, "band": samples.bands}, columns)


BANDS = Table(
    "bands",
    "A row for each step and climate band.",
    keys=("step", "band"),
    columns={
        "step": STEP,
        "band": BAND.means("The name of the band."),
        **PLACE_COLUMNS,
    },
    of_samples=_bands_rows,
    needs_organisms=False,
    remarks=[
        "The births, the deaths and the columns that begin with `cells_`, `in_` or `out_` cover "
        "all the steps since the logged step before.",
        "Over all bands together, `energy` changes by the sum of the `in_` columns less the sum "
        "of the `out_` columns. That does not hold for one band, since organisms carry energy "
        "across its borders.",
    ],
)


def _regions_rows(samples: "Samples") -> Arrays:
    region_grid = samples.world.region_grid
    assert region_grid
    patches, by_account = region_grid.patches, samples.by_account
    counts = {name: by_account[name].sum(axis=2) for name in by_account.dtype.names or ()}
    columns = {
        HABITABLE: samples.condition("habitable_by_patch"),
        "wild_cells": counts.pop("live_cells") - counts["body_cells"],
        "energy": samples.energy.sum(axis=2),
        **counts,
        **ledger_columns(samples, over=2),
    }
    rows = long_form({"step": samples.steps, "patch": np.arange(len(patches.area))}, columns)
    places = rows["patch"]
    return rows | {
        "region": names_at(region_grid.names, patches.region[places]),
        "patch": patches.number[places],
        "area": patches.area[places],
    }


REGIONS = Table(
    "regions",
    "A row for each step, region and patch, in a world with regions.",
    keys=("step", "region", "patch"),
    columns={
        "step": STEP,
        "region": REGION.means(
            "The name of the [region](maps.md). Cells that lie in none count under `elsewhere`."
        ),
        "patch": WHOLE.means(
            "The number of the patch, which is one connected piece of the region. A region's "
            "patches are numbered from 1, largest first. Patch 0 is all of its pieces of under 10 "
            "cells, and any that are not among the world's 500 largest."
        ),
        **PLACE_COLUMNS,
    },
    of_samples=_regions_rows,
    is_kept=lambda scenario: scenario.geography and scenario.geography.regions,
    needs_organisms=False,
    remarks=[
        "The births, the deaths and the columns that begin with `cells_`, `in_` or `out_` cover "
        "all the steps since the logged step before.",
        "An organism, and all that it does, counts in the patch of its first cell. Each cell "
        "counts in the patch where it lies.",
    ],
)


def _residents_rows(samples: "Samples") -> Arrays:
    world, members, region_grid = samples.world, samples.members, samples.world.region_grid
    assert region_grid
    labels, numbers = world.learners.distinct_labels, world.learners.label_numbers
    facts = (
        region_grid.patch_of(members),
        members["species"],
        members["level"],
        numbers[members["learner"]],
    )
    examples, groups, sizes = samples.groups(*facts)
    patches = region_grid.patch_of(examples)
    return {
        "step": samples.steps[examples["sample"]],
        "region": names_at(region_grid.names, region_grid.patches.region[patches]),
        "patch": region_grid.patches.number[patches],
        "species": world.species.names(examples["species"])
        if world.species
        else np.full(len(sizes), None),
        "level": examples["level"],
        "learner": names_at(labels, numbers[examples["learner"]]),
        "organisms": sizes,
        "body_cells": np.bincount(groups, members["n_cells"]).astype(np.int64),
    }


RESIDENTS = Table(
    "residents",
    "A row for each step, region, patch, species, level and learner of which any is alive.",
    keys=("step", "region", "patch", "species", "level", "learner"),
    columns={
        "step": STEP,
        "region": REGION.means(
            "The name of the [region](maps.md). Cells that lie in none count under `elsewhere`."
        ),
        "patch": WHOLE.means("The number of the patch, as in `regions`."),
        "species": TEXT.means("The organisms' species. It is null in a world without species."),
        "level": WHOLE.means("The organisms' level."),
        "learner": LEARNER.means(
            "The learner's label, which is its name unless the scenario gives another."
        ),
        "organisms": WHOLE.means("The number of such organisms that are alive."),
        "body_cells": WHOLE.means(
            "The number of cells in their bodies. All of an organism's cells count in its own "
            "patch."
        ),
    },
    of_samples=_residents_rows,
    is_kept=lambda scenario: scenario.geography and scenario.geography.regions,
    remarks=[
        "The table is empty in a world without regions.",
    ],
)


def count_equal_bins(height: int) -> int:
    """Return the default number of bins of latitude for a field with this many rows.

    It divides the height, since bins of unequal area make a sawtooth of every count. Of such
    numbers it is the nearest to 30, by ratio. A field with none in range has over 1,000 rows, so
    its 30 bins differ by about 3% at most.
    """
    in_range = range(min(FEWEST_BINS, height), min(MOST_BINS, height) + 1)
    divisors = [n for n in in_range if height % n == 0]
    return min(divisors, key=lambda n: max(n / USUAL_BINS, USUAL_BINS / n), default=USUAL_BINS)


def _latitude_bins(scenario: Scenario) -> tuple[Array, Array]:
    """Divide the field's rows into the bins of latitude by which a run is logged.

    Return the latitude of each bin's middle, and the rows at the bins' edges.
    """
    height, projection = scenario.world.height, scenario.world.projection
    n_bins = min(scenario.log.latitude_bins or count_equal_bins(height), height)
    bin_of_row = (2 * np.arange(height) + 1) * n_bins // (2 * height)
    return latitudes_of_rows(n_bins, projection), np.searchsorted(bin_of_row, np.arange(n_bins + 1))


def _latitudes_rows(samples: "Samples") -> Arrays:
    latitudes, edges = _latitude_bins(samples.world.scenario)
    return long_form({"step": samples.steps, "latitude": latitudes}, samples.counts_between(edges))


LATITUDES = Table(
    "latitudes",
    "A row for each step and bin of latitude.",
    keys=("step", "latitude"),
    columns={
        "step": STEP,
        "latitude": NUMBER.means(
            "The middle of the bin, in degrees from 90 in the north to -90 in the south."
        ),
        **COUNT_COLUMNS,
    },
    of_samples=_latitudes_rows,
    needs_organisms=False,
    remarks=[
        "By default all bins hold the same number of the field's rows. The number of bins is then "
        "the divisor of the field's height, from 15 to 1,000, that is nearest to 30 by ratio. "
        "That gives 30 bins for 150 rows, 25 for 100, and 37 for 37. A field of under 15 rows has "
        "a bin for each, and a tall one with no such divisor has 30.",
        "To compare fields of different heights bin by bin, set `log.latitude_bins`. If that "
        "number does not divide the height, some bins have one row more than others, so divide "
        "the counts by `area`.",
    ],
)


def _climate_rows(samples: "Samples") -> Arrays:
    """Return the rows of the log table `climate`: what each logged step ran under, by latitude.

    The climate of a bin of latitude is that of the field's row in its middle.
    """
    latitudes, edges = _latitude_bins(samples.world.scenario)
    middles = (edges[:-1] + edges[1:] - 1) // 2
    climates = samples.condition("climate_of_row")[:, middles]
    columns = {
        **{name: samples.condition(name)[:, middles] for name in ("light", "spores")},
        "rule": np.take_along_axis(samples.condition("rules").astype(object), climates, axis=1),
        "climate_of": samples.bands[climates],
    }
    return long_form({"step": samples.steps, "latitude": latitudes}, columns)


CLIMATE = Table(
    "climate",
    "A row for each step and bin of latitude.",
    keys=("step", "latitude"),
    columns={
        "step": STEP,
        "latitude": NUMBER.means(
            "The middle of the bin, in degrees from 90 in the north to -90 in the south."
        ),
        "light": NUMBER.means("The light that each cell of a level-1 body got."),
        "spores": NUMBER.means("The chance that an empty cell turned live."),
        "rule": TEXT.means("The automaton's rule."),
        "climate_of": TEXT._replace(categories="bands").means(
            "The band whose climate this is. Seasons and [events](events.md) can move a climate "
            "off its band's own rows."
        ),
    },
    of_samples=_climate_rows,
    needs_organisms=False,
    remarks=[
        "The bins are those of `latitudes`. Each row gives the climate that the step ran under, "
        "in the middle row of the bin. This is the climate of the bands, which a region may "
        "overrule.",
    ],
)
