"""Measure the runs that a search has asked for, from the folder that they are in."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from alife.errors import InputError
from alife.experiments.planning.setups import Setup, folder_plan
from alife.extensions.loading import load_module
from alife.results.measures.measurement import Measurement
from alife.results.measures.named import MEASURES, PER_CELLS
from alife.results.reading.reader import Reader
from alife.results.reading.totals import RUN_AND_STEP, Totals, by_run
from alife.results.request import ask
from alife.scenario.design.search import function_named
from alife.scenario.design.targets import Target
from alife.store.growth import next_manifest
from alife.store.layout import FolderLayout
from alife.terms import Array

ONLY_FROM_PYTHON = "the Python function "  # and its name, in a stored scenario
TIE = 1e-4  # degrees, within which two bins are equally near to a latitude


def resolved(measure: Any) -> Any:
    """Load the function that a measure like `mine.py:spread` names. Any other is returned as is."""
    if isinstance(measure, str) and measure.startswith(ONLY_FROM_PYTHON):
        raise InputError(f"this search measures by {measure}. Go on with it by `alife.run` there.")
    if (named := function_named(measure)) is None:
        return measure
    if not callable(function := getattr(load_module(named[0]), named[1], None)):
        raise InputError(f'"{named[0]}" has no function named "{named[1]}".')
    return function


def needs_lives(measure: Any, filters: dict[str, Any]) -> bool:
    """Tell whether a measure may read the large table `lives`."""
    has_both = filters.get("level") is not None and filters.get("learner") is not None
    return callable(measure) or has_both


def check_measures(setups: Sequence[Setup], asked: Iterable[tuple[Any, dict[str, Any]]]) -> None:
    """Refuse any of these measures and filters that the planned runs could not answer.

    A mechanism names its measures only as it runs, so such names are checked later.
    """
    has_mechanisms = any(setup.scenario.mechanisms for setup in setups)
    with TemporaryDirectory(prefix="alife-") as folder:
        layout = FolderLayout(Path(folder))
        layout.manifest.write_text(json.dumps(next_manifest(layout, folder_plan(setups), None)))
        reader = Reader(layout.root)
        for measure, filters in asked:
            totals = ask(reader, **filters).totals
            if not has_mechanisms or str(measure).lower() in MEASURES:
                Measurement(totals, measure)


def measured(
    folder: Path, runs: Sequence[str], measure: Any, filters: dict[str, Any]
) -> Measurement:
    """Return one measure of some finished runs in a folder, under the given filters."""
    return Measurement(ask(Reader(folder, runs), **filters).totals, measure)


class _CachingReader(Reader):
    """A caching reader decodes each of a folder's tables once, however many measures ask for it."""

    def __init__(self, folder: Path, runs: Sequence[str]) -> None:
        super().__init__(folder, runs)
        self._tables: dict[str, pd.DataFrame] = {}

    def read(
        self, table: str, columns: Sequence[str] | None, runs: Sequence[str] | None = None
    ) -> pd.DataFrame:
        if (key := repr((table, columns, runs))) not in self._tables:
            self._tables[key] = super().read(table, columns, runs)
        return self._tables[key].copy(deep=False)


def of_targets(folder: Path, runs: Sequence[str], targets: Sequence[Target]) -> Array:
    """Return each of these finished runs' value of each target's measure, as float[run, target]."""
    reader, totals, columns = _CachingReader(folder, runs), dict[str, Totals](), []
    has_latitudes = any(each.latitude is not None for each in targets)
    bins = reader.read("latitudes", None) if has_latitudes else None
    for measure, _, filters, latitude in targets:
        if (key := repr(filters)) not in totals:  # so that each table is summed once
            totals[key] = ask(reader, **filters).totals
        if latitude is None:
            columns.append(Measurement(totals[key], measure).runs["value"])
        else:
            columns.append(_at_latitude(bins, totals[key], measure.lower(), latitude))
    return np.column_stack([each.reindex(runs).to_numpy(float) for each in columns])


def scales_of(targets: Sequence[Target]) -> Array:
    """Return the unit in which a match counts its miss of each of a target's numbers.

    It is 1 if they are all of one measure. Otherwise it is the mean size of that measure's numbers.
    """
    names = np.array([each.measure.lower() for each in targets])
    sizes = np.abs([each.value for each in targets])
    if len({*names}) == 1:
        return np.ones(len(names))
    return np.array([sizes[names == name].mean() or 1.0 for name in names])


def _at_latitude(rows: pd.DataFrame, totals: Totals, measure: str, latitude: float) -> pd.Series:
    """Return each run's mean of a count, such as `organisms`, in the bin nearest to a latitude.

    A latitude that lies midway between two bins gets the mean of both.
    """
    # Fields of different heights have different bins.
    distance = (rows["latitude"] - latitude).abs()
    least = distance.groupby(rows["run"], observed=True).transform("min")
    rows = rows[distance <= least + TIE].set_index(RUN_AND_STEP)
    if measure == "density":
        cells = rows["habitable_cells"]
        values = PER_CELLS * rows[totals.counted] / cells.where(cells > 0)
    else:
        values = rows[measure]
    means = by_run(values[totals.in_window(values.index, second_half=True)]).mean()
    return means.set_axis(means.index.astype(str))
