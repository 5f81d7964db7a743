"""Count the cells that were not rock in an old run, whose logs do not record that number.

Run folders of format 3 or older lack the column.
"""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from alife.results.reading.variants import StoredVariant
from alife.scenario.keys.events import steps_of
from alife.scenario.maps.patches import patches_of
from alife.scenario.timeline.changes import read_changes
from alife.scenario.timeline.timeline import Timeline
from alife.terms import Array
from alife.world.pictures.scene import Scene


def may_have_rocks(entry: StoredVariant) -> bool:
    """Tell whether any cell of a variant's world can be rock.

    A variant that branches from another run always can, since it may inherit the walls of pens.
    """
    keys = entry.resolved
    return bool(keys["world"]["rocks"] or keys["start"]["pens"] or entry.regions or entry.starts)


def count_habitable(
    rows: pd.DataFrame, last: Scene, timeline: Timeline, read_stones: Callable[[], Array]
) -> Array:
    """Count the cells that were not rock at the place and step of each row of an old run's log.

    `rows` are from the table `bands`, `latitudes` or `regions`. `last` is the run's last field, and
    `timeline` is the run's timeline as it began. `read_stones` gives the rocks that belong to no
    region, and is called only if an event turned a region to rock or back.
    """
    changes = sorted(_sea_changes(timeline))
    if not changes:
        return _count(rows, last, last.rocks)
    assert last.regions is not None and timeline.current.geography
    is_sea = np.array([*(region.rock for region in timeline.current.geography.regions), False])
    rows_of_seas: dict[tuple[bool, ...], list[int]] = {}
    for step, own in sorted(rows.groupby("step").indices.items()):
        while changes and changes[0][0] <= step:
            *_, region, is_rock = changes.pop(0)
            is_sea[region] = is_rock
        rows_of_seas.setdefault(tuple(is_sea), []).extend(own)
    counts, stones = np.zeros(len(rows), np.int64), read_stones()
    for seas, own in rows_of_seas.items():
        counts[own] = _count(rows, last, stones | np.take(seas, last.regions))[own]
    return counts


def _sea_changes(timeline: Timeline) -> Iterator[tuple[int, bool, int, int, bool]]:
    """Yield each time that one of a scenario's events turns a region to rock or back to land.

    Each item has the first logged step that can show the change, two values that sort the changes
    of one step, the region's index, and whether the region is rock from then on.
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


def _count(rows: pd.DataFrame, last: Scene, rocks: Array) -> Array:
    """Count the cells that are not rock in the place, such as a band, of each row of a log.

    `rocks` is a mask of the field. At every step, the log must have one row for each place, in
    order.
    """
    place = rows.groupby("step").cumcount().to_numpy()
    areas = rows["area"].groupby(place).first()
    # Bands and bins run from north to south, and hold whole rows of the field.
    of_cell = _patch_of_cell(last) if "patch" in rows else np.repeat(areas.index, areas)
    return np.bincount(of_cell[~rocks.ravel()], minlength=len(areas))[place]


def _patch_of_cell(last: Scene) -> Array:
    assert last.regions is not None
    return patches_of(last.regions, last.topology, last.neighbourhood).of_cell
