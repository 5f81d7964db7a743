"""Figures of the field as a run left it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from alife.render import palette
from alife.render.picture import globe_picture, map_picture
from alife.results.plots.drawing import figures
from alife.results.plots.drawing.figures import Plot
from alife.results.plots.drawing.marks import MAX_BANDS_MARKED
from alife.results.plots.world.population import LATITUDE, level_patches
from alife.results.reading.names import shortened
from alife.results.reading.reader import Reader
from alife.results.reading.variants import Entry
from alife.results.request import Request
from alife.terms import Array


def _mark_bands(axes: Axes, names: Sequence[str], band_of_row: Array, named: bool) -> None:
    if not 1 < len(names) <= MAX_BANDS_MARKED:
        return
    edges = 90 - 180 * np.searchsorted(band_of_row, range(len(names) + 1)) / len(band_of_row)
    for edge in edges[1:-1]:
        axes.axhline(edge, color=palette.TEXT, linewidth=0.7, linestyle=(0, (5, 3)))
    if named:
        side = axes.secondary_yaxis("right")
        side.set_ticks((edges[1:] + edges[:-1]) / 2, shortened(names, 20), fontsize=8)
        side.tick_params(length=0)


def _cells(reader: Reader, run: str) -> pd.DataFrame:
    """Those that are live or rock. A wild one has level 0."""
    scene = reader.field(run)
    at = np.nonzero(scene.cells | scene.rocks)
    columns = {"row": at[0], "column": at[1], "level": scene.levels[at], "rock": scene.rocks[at]}
    return pd.DataFrame(columns)


def world_map(request: Request, entries: Sequence[Entry], as_globe: bool = False) -> Plot:
    reader, aspect = request.reader, 0.8 if as_globe else 0.5
    title = "The world" + " of the first replicate" * any(len(entry.runs) > 1 for entry in entries)
    figure, panels = figures.variant_panels(request, title, entries, not as_globe, aspect)
    pixels = 1500 if len(panels) == 1 else 800 if len(panels) <= 9 else 450
    for entry, axes in panels:
        run = reader.begun_runs(entry)[0]
        scene, step = reader.field(run), reader.last_step(run)
        figure.add_numbers(partial(_cells, reader, run), **entry.about, run=run, step=step)
        comma = "\n" if len(panels) > 1 and len(axes.get_title()) > 22 else " "
        axes.set_title(f"{axes.get_title()},{comma}step {step:,}")
        if as_globe:
            axes.imshow(globe_picture(scene, pixels * 2 // 3))
            axes.set_axis_off()
            continue
        picture = map_picture(scene, pixels)
        stretch = picture.shape[0] / picture.shape[1] * 2
        axes.imshow(picture, extent=(-180, 180, -90, 90), aspect=stretch)
        axes.set(xticks=range(-180, 181, 60), yticks=range(-90, 91, 30))
        axes.yaxis.set_major_formatter(LATITUDE)
        _mark_bands(axes, entry.bands, scene.band_of_row, named=len(panels) <= 4)
    if not as_globe:
        figures.label_axes(figure, "longitude (degrees)", "latitude")
    if any(entry.learners for entry in entries):
        key = level_patches() | {"wild": Patch(color=palette.WILD)}
        if any(entry.resolved["world"]["rocks"] for entry in entries):
            key["rock"] = Patch(color=palette.ROCK)
        figures.add_legend(figure, key, "level")
    return figure
