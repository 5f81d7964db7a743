"""Counting the habitable cells of a run whose logs, being of format 3 or older, lack the column."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from alife.render.scene import Scene
from alife.results.reading.variants import Entry
from alife.scenario.schema.events import steps_of
from alife.scenario.timeline.changes import read_changes
from alife.scenario.timeline.timeline import Timeline
from alife.terms import Array


def may_have_rocks(entry: Entry) -> bool:
    """Tell whether any cell of a variant can be rock. A branch may have inherited pens' walls."""
    keys = entry.resolved
    return bool(keys["world"]["rocks"] or keys["start"]["pens"] or entry.regions or entry.starts)


def count_habitable(
    rows: pd.DataFrame, last: Scene, timeline: Timeline, read_stones: Callable[[], Array]
) -> Array:
    """Return the cells that were not rock, for one run's rows of `bands`, `latitudes` or `regions`.

    `last` is the run's last field, and `timeline` is the one that it began with. `read_stones`
    gives the rocks that belong to no region, and is called only if land rose or sank.
    """
    changes = sorted(_sea_changes(timeline))
    if not changes:
        places = _places(rows, last)
        return _count(rows, places, last.rocks)
    assert last.regions is not None and timeline.current.geography
    is_sea = np.array([*(region.rock for region in timeline.current.geography.regions), False])
    rows_of_seas: dict[tuple[bool, ...], list[int]] = {}
    for step, own in sorted(rows.groupby("step").indices.items()):
        while changes and changes[0][0] <= step:
            *_, region, is_rock = changes.pop(0)
            is_sea[region] = is_rock
        rows_of_seas.setdefault(tuple(is_sea), []).extend(own)
    counts, stones, places = np.zeros(len(rows), np.int64), read_stones(), _places(rows, last)
    for seas, own in rows_of_seas.items():
        counts[own] = _count(rows, places, stones | np.take(seas, last.regions))[own]
    return counts


def _sea_changes(timeline: Timeline) -> Iterator[tuple[int, bool, int, int, bool]]:
    """Yield each time that an event makes a region rock or land.

    Each is the first step that shows it, two keys for its order within that step, the region's
    index, and whether the region is rock from then on.
    """
    scenario = timeline.begun
    for order, event in enumerate(scenario.events):
        if "geography" not in event.set:
            continue
        for path, value in read_changes(scenario, {"geography": event.set["geography"]}).values():
            if path[-1] == "rock":
                for step in steps_of(event, scenario.steps + 1, scenario.start.step):
                    shown = step + (not event.before_log)
                    yield shown, event.before_log, order, int(path[-2]), bool(value)


def _places(rows: pd.DataFrame, last: Scene) -> tuple[Array, Array]:
    """Return the number of the place that each cell lies in, and that each row is about."""
    in_step = rows.groupby("step").cumcount().to_numpy()
    if "patch" not in rows:  # bands and bins run from north to south, and hold whole rows
        areas = rows["area"].groupby(in_step).first()
        return np.repeat(areas.index, areas), in_step
    assert last.regions is not None and last.region_names is not None
    return last.regions.ravel(), pd.Index(last.region_names).get_indexer(rows["region"])


def _count(rows: pd.DataFrame, places: tuple[Array, Array], rocks: Array) -> Array:
    """Count each row's cells that are not rock. A region's are shared among its patches by area."""
    of_cell, of_row = places
    free, size = (np.bincount(of_cell, each, of_row.max() + 1) for each in (~rocks.ravel(), None))
    shares = rows["area"] * free[of_row] / size[of_row].clip(min=1)
    so_far = shares.groupby([rows["step"], of_row]).cumsum()
    return (so_far.round() - (so_far - shares).round()).to_numpy(np.int64)
