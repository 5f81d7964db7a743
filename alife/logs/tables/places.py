"""Declare the tables of places: `bands`, `regions`, `residents`, `latitudes` and `climate`."""

from typing import TYPE_CHECKING

import numpy as np

from alife.automaton.projection import latitudes_of_rows
from alife.logs.table import (
    BAND,
    CELL_COUNTS,
    HABITABLE,
    LEARNER,
    NUMBER,
    REGION,
    TEXT,
    WHOLE,
    Table,
    long_form,
    names_at,
)
from alife.scenario.keys.scenario import Scenario
from alife.terms import CAUSES, INFLOWS, ORIGINS, OUTFLOWS, Array, Arrays

if TYPE_CHECKING:
    from alife.logs.samples import Samples

FEWEST_BINS, USUAL_BINS, MOST_BINS = 15, 30, 1000  # of latitude, unless a scenario says

_BIRTHS = [f"births_{origin}" for origin in ORIGINS]
_DEATHS = [f"deaths_{cause}" for cause in CAUSES]
_CELLS = ("cells_born", "cells_died", "cells_kept")
_FLOWS = {f"in_{flow}": flow for flow in INFLOWS} | {f"out_{flow}": flow for flow in OUTFLOWS}
_PLACE_COLUMNS = {
    **dict.fromkeys(CELL_COUNTS, WHOLE),
    **dict.fromkeys(("births", "deaths", *_BIRTHS, *_DEATHS, *_CELLS), WHOLE),
    **dict.fromkeys(("energy", *_FLOWS), NUMBER),
}


def _ledger_columns(samples: "Samples", over: int) -> Arrays:
    """Return a log table's columns of births, deaths and flows of energy, by band or by patch.

    A patch is a connected piece of a region. The counts are [step, patch, band], and `over` is the
    axis to sum away: 1 leaves the bands, and 2 leaves the patches.
    """
    books = {name: values.sum(axis=over) for name, values in samples.books.items()}
    return {
        "births": books["births"].sum(axis=-1),
        "deaths": books["deaths"].sum(axis=-1),
        **dict(zip(_BIRTHS, np.moveaxis(books["births"], -1, 0), strict=True)),
        **dict(zip(_DEATHS, np.moveaxis(books["deaths"], -1, 0), strict=True)),
        **{name: books[name] for name in _CELLS},
        **{name: books[flow] for name, flow in _FLOWS.items()},
    }


def _bands_rows(samples: "Samples") -> Arrays:
    edges = np.searchsorted(samples.world.climate.band_of_row, range(len(samples.bands) + 1))
    energy = samples.energy.sum(axis=1)
    columns = {
        **samples.counts_between(edges),
        **_ledger_columns(samples, over=1),
        "energy": energy,
    }
    return long_form({"step": samples.steps, "band": samples.bands}, columns)


BANDS = Table(
    "bands",
    "A row for each step and climate band.",
    keys=("step", "band"),
    columns={"step": WHOLE, "band": BAND, **_PLACE_COLUMNS},
    of_samples=_bands_rows,
    needs_organisms=False,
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
        **_ledger_columns(samples, over=2),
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
    columns={"step": WHOLE, "region": REGION, "patch": WHOLE, **_PLACE_COLUMNS},
    of_samples=_regions_rows,
    is_kept=lambda scenario: scenario.geography and scenario.geography.regions,
    needs_organisms=False,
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
        **{"step": WHOLE, "region": REGION, "patch": WHOLE},
        **{"species": TEXT, "level": WHOLE, "learner": LEARNER},
        **dict.fromkeys(("organisms", "body_cells"), WHOLE),
    },
    of_samples=_residents_rows,
    is_kept=lambda scenario: scenario.geography and scenario.geography.regions,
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
        "step": WHOLE,
        "latitude": NUMBER,
        **dict.fromkeys(CELL_COUNTS, WHOLE),
    },
    of_samples=_latitudes_rows,
    needs_organisms=False,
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
        "step": WHOLE,
        **dict.fromkeys(("latitude", "light", "spores"), NUMBER),
        "rule": TEXT,
        "climate_of": TEXT._replace(categories="bands"),
    },
    of_samples=_climate_rows,
    needs_organisms=False,
)
