"""Showing a climate that moves or changes, on the figures of population against time."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from alife.results.plots.drawing import figures
from alife.results.plots.drawing.event_marks import add_strip, make_room
from alife.results.plots.drawing.styles import Style
from alife.results.reading.variants import Entry
from alife.results.request import Request
from alife.scenario.timeline.future import climates_at
from alife.scenario.timeline.timeline import by_row
from alife.terms import Array

STRIP = 0.55  # inches
MAX_BANDS_MARKED = 12


def climate_of(request: Request, entry: Entry) -> pd.DataFrame:
    run = request.totals.furthest_run(entry)
    rows = request.reader.read("climate", ["light", "climate_of"], [run])
    return rows[figures.among_few_steps(rows["step"])]


def may_change(entries: Sequence[Entry]) -> bool:
    return any(entry.resolved.get("events") or entry.resolved.get("seasons") for entry in entries)


def _grid(climate: pd.DataFrame, column: str) -> pd.DataFrame:
    return climate.pivot(index="latitude", columns="step", values=column)


def _light_changes(climates: Sequence[pd.DataFrame]) -> bool:
    return any((each.groupby("latitude")["light"].nunique() > 1).any() for each in climates)


def cell_edges(grid: pd.DataFrame) -> tuple[Array, Array]:
    """For a heat map of latitudes by steps."""
    steps = grid.columns.to_numpy()
    edges = np.concatenate([[steps[0] - 0.5], (steps[1:] + steps[:-1]) / 2, [steps[-1] + 0.5]])
    return edges, np.linspace(-90, 90, len(grid) + 1)


def mark_heat_maps(request: Request, figure: Figure, panels: Sequence[tuple[Entry, Axes]]) -> None:
    """Draw the borders between climates and, if it changes, a small map of the light on top."""
    climates = {axes: climate_of(request, entry) for entry, axes in panels}
    climates = {axes: rows for axes, rows in climates.items() if len(rows)}  # format 1 has none
    for axes, rows in climates.items():
        _draw_borders(axes, _grid(rows.astype({"climate_of": str}), "climate_of"))
    if not _light_changes(list(climates.values())):
        return
    make_room(figure, panels[0][1], STRIP)
    brightest = max(rows["light"].max() for rows in climates.values())
    for axes, rows in climates.items():
        strip, light = add_strip(axes, STRIP), _grid(rows, "light")
        mesh = strip.pcolormesh(
            *cell_edges(light), light, cmap="gray", vmin=0, vmax=brightest, rasterized=True
        )
        strip.set_yticks([-60, 60], ["S", "N"])
        strip.spines[:].set_visible(True)
        _label(strip, axes)
    figures.add_colour_bar(figure, mesh, "light", [axes for _, axes in panels])


def _draw_borders(axes: Axes, climates: pd.DataFrame) -> None:
    names = np.unique(climates)
    if min(climates.shape) < 2 or not 1 < len(names) <= MAX_BANDS_MARKED:
        return
    axes.set_xlim(axes.get_xlim())
    for name in names:
        inside = (climates == name).astype(float)
        axes.contour(climates.columns, climates.index, inside, [0.5], colors="w", linewidths=0.7)


def mark_light(
    request: Request, figure: Figure, panels: Mapping[Axes, Sequence[tuple[Entry, str, Style]]]
) -> None:
    """If it changes, draw on top of each panel the mean light in the band of each of its lines."""
    entries = {entry.key: entry for lines in panels.values() for entry, _, _ in lines}
    if not may_change(list(entries.values())):
        return
    lights = {key: _light_by_band(request, entry) for key, entry in entries.items()}
    if not any((each.nunique() > 1).any() for each in lights.values()):
        return
    make_room(figure, next(iter(panels)), STRIP)
    brightest = pd.concat(lights.values()).max(axis=None)
    for axes, lines in panels.items():
        strip = add_strip(axes, STRIP)
        for entry, band, style in lines:
            light = lights[entry.key][band]
            strip.plot(light, color=style.colour, linestyle=style.dashes, linewidth=1.1)
        strip.set_ylim(-0.1 * brightest, 1.1 * brightest)
        _label(strip, axes)


def _light_by_band(request: Request, entry: Entry) -> pd.DataFrame:
    """The mean over each band's rows, by step. The table's bins need not end where bands do."""
    timeline = request.reader.timeline(request.totals.furthest_run(entry))
    steps, band_of_row = sorted(set(climate_of(request, entry)["step"])), by_row(timeline.bands)
    sums = []
    for step, then in zip(
        steps, climates_at(timeline, timeline.begun.start.step, steps), strict=True
    ):
        light = np.take([band.light for band in then.current.climate], then.climate_of_row(step))
        sums.append(np.bincount(band_of_row, light, len(timeline.bands)))
    return pd.DataFrame(sums, steps, entry.bands) / [rows or np.nan for rows in timeline.bands]


def _label(strip: Axes, panel: Axes) -> None:
    if panel.get_ylabel():
        strip.set_ylabel("light", fontsize=8)
    else:
        strip.tick_params(labelleft=False)
