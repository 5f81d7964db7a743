"""Mark events and a changing climate on figures against time, in strips above the panels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.transforms import ScaledTranslation, blended_transform_factory

from alife.automaton.projection import latitude_at
from alife.figures.drawing import canvas
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.styles import Style
from alife.results.reading.names import shortened
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.scenario.timeline.event_checks import climates_at
from alife.scenario.timeline.timeline import by_row
from alife.terms import Array, Projection
from alife.world.pictures import palette

MAX_LANES = 7
MAX_MARKS = 12  # in a panel. An event that repeats more often is shown only in its lane.
MAX_BANDS_MARKED = 12
LANE, STRIP, GAP = 0.17, 0.55, 0.05  # inches
_tops: WeakKeyDictionary[Axes, float] = WeakKeyDictionary()  # inches of strips above each panel
_HALO = [withStroke(linewidth=2, foreground="white")]

Span = tuple[int, int]  # the step of an event, and the number of steps that its ramp lasts


class Lane(NamedTuple):
    """A lane is one row of the strip above a panel, and marks the steps of one event."""

    name: str
    spans: tuple[Span, ...]
    colour: str = palette.FAINT_TEXT


def _add_strip(axes: Axes, height: float) -> Axes:
    """Add and return a strip of axes, `height` inches tall, that follows a panel's x axis.

    The strip goes above the panel, and above any strips that the panel already has.
    """
    bottom = (_tops.get(axes, 0) if axes.child_axes else 0) + GAP  # a user may have cleared them
    _tops[axes] = bottom + height
    inches = axes.figure.dpi_scale_trans + ScaledTranslation(0, 1, axes.transAxes)  # type: ignore[arg-type]
    place = blended_transform_factory(axes.transAxes, inches)
    strip = axes.inset_axes((0, bottom, 1, height), transform=place)
    strip.set(xlim=axes.get_xlim(), xticks=[])
    strip.tick_params(labelsize=canvas.SMALL)
    # Not `sharex`, whose cost grows with the square of the number of axes.
    axes.callbacks.connect("xlim_changed", lambda panel: strip.set_xlim(panel.get_xlim()))
    return strip


def _make_room(figure: Plot, panel: Axes, height: float) -> None:
    """Make a figure taller, so that a strip `height` inches tall fits above every panel."""
    figure.set_figheight(figure.get_figheight() + figure.grid_around(panel)[0] * (height + GAP))


def mark_events(
    request: Request,
    figure: Plot,
    panels: Mapping[Axes, Sequence[tuple[StoredVariant, str]]],
    shade: bool = True,
) -> None:
    """Mark a scenario's events on a figure against time, and name them above each panel.

    `panels` gives each panel's variants, with their colours. Turn `shade` off where shading would
    falsify the panel's colours, as in a heat map.
    """
    entries = {entry.key: entry for variants in panels.values() for entry, _ in variants}
    events = {key: _events_of(request, entry) for key, entry in entries.items()}
    lanes_of = {}
    for axes, variants in panels.items():
        colours = {entry.key: colour for entry, colour in variants}
        lanes = _lanes([(events[key], colour) for key, colour in colours.items()])
        lanes_of[axes] = _within(lanes, *axes.get_xlim())
    if not (n_lanes := max(map(len, lanes_of.values()))):
        return
    _make_room(figure, next(iter(panels)), n_lanes * LANE)
    names = list({lane.name: None for lanes in lanes_of.values() for lane in lanes})
    short = dict(zip(names, shortened(names, 30), strict=True))
    for axes, lanes in lanes_of.items():
        strip = _add_strip(axes, n_lanes * LANE)
        strip.set(ylim=(0, n_lanes), yticks=[], frame_on=False)
        for place, lane in enumerate(reversed(lanes)):
            _draw_lane(strip, place, lane._replace(name=short[lane.name]))
        _mark_panel(axes, lanes, shade)


def _events_of(request: Request, entry: StoredVariant) -> dict[str, tuple[Span, ...]]:
    """Map each of a variant's events to the times that it happened, as (step, duration).

    An event is keyed by its name or, if it has none, by its action.
    """
    if not entry.resolved.get("events"):
        return {}
    rows = request.reader.read("events", ["over"], [request.totals.furthest_run(entry)])
    names = rows["name"].astype(object).fillna(rows["action"].astype(object))
    return {
        name: tuple(sorted(set(zip(own["step"], own["over"], strict=True))))
        for name, own in rows.groupby(names, sort=False)
    }


def _lanes(variants: Sequence[tuple[dict[str, tuple[Span, ...]], str]]) -> list[Lane]:
    """Lay out the rows of the strip that marks events above a panel, one row to an event.

    `variants` has the events and the colour of each variant in the panel. An event that differs
    between variants gets a row in each variant's colour, if those fit. If there are too many
    events, the last ones share a row.
    """
    apart, together = [], []
    for name in {name: None for events, _ in variants for name in events}:
        own = [Lane(name, events[name], colour) for events, colour in variants if name in events]
        together.append(Lane(name, tuple(sorted({span for lane in own for span in lane.spans}))))
        is_shared = len({lane.spans for lane in own}) == 1 and (len(own) > 1 or len(variants) == 1)
        apart += together[-1:] if is_shared else own
    if len(apart) <= MAX_LANES:
        return apart
    if len(together) <= MAX_LANES:
        return together
    rest = together[MAX_LANES - 1 :]
    spans = tuple(sorted(span for lane in rest for span in lane.spans))
    return [*together[: MAX_LANES - 1], Lane(f"{len(rest)} others", spans)]


def _within(lanes: list[Lane], first: float, last: float) -> list[Lane]:
    """Keep only the marks of events that overlap the steps from `first` to `last`.

    Each lane holds the marks of one event, and is dropped if none remains.
    """
    cut = [
        lane._replace(spans=tuple(s for s in lane.spans if s[0] <= last and sum(s) >= first))
        for lane in lanes
    ]
    return [lane for lane in cut if lane.spans]


def _draw_lane(strip: Axes, place: int, lane: Lane) -> None:
    ramps, starts = [span for span in lane.spans if span[1]], [at for at, _ in lane.spans]
    is_frequent = len(starts) > MAX_MARKS
    strip.broken_barh(ramps, (place + 0.15, 0.7), color=lane.colour, alpha=0.45, linewidth=0)
    strip.vlines(starts, place + 0.15, place + 0.85, lane.colour, lw=0.4 if is_frequent else 1.4)
    first, last = strip.get_xlim()
    start, end = max(starts[0], first), min(max(map(sum, lane.spans)), last)
    is_before = start - first > last - end
    is_clear = max(start - first, last - end) > 0.025 * (last - first) * (len(lane.name) + 4)
    is_left = is_before and is_clear
    strip.annotate(
        lane.name + f" ×{len(starts):,}" * is_frequent,
        (start if is_before or not is_clear else end, place + 0.45),
        (-3 if is_left else 3, 0),
        textcoords="offset points",
        ha="right" if is_left else "left",
        va="center",
        fontsize=canvas.SMALL,
        bbox=None if is_clear else {"facecolor": "white", "linewidth": 0, "pad": 1},
    ).set_in_layout(False)


def _mark_panel(axes: Axes, lanes: list[Lane], shade: bool) -> None:
    """Mark the steps of events within a panel, with vertical lines or shading.

    If there would be too many marks, the events that happen most often are left out.
    """
    spans = set[Span]()
    for lane in sorted(lanes, key=lambda lane: len(lane.spans)):
        if len(more := spans.union(lane.spans)) <= MAX_MARKS:
            spans = more
    for at, over in sorted(spans):
        if over and shade:
            axes.axvspan(at, at + over, color=palette.TEXT, alpha=0.06, linewidth=0, zorder=0)
        elif shade:
            axes.axvline(at, color=palette.FAINT_TEXT, linewidth=0.8, zorder=0)
        else:
            for step in {at, at + over}:
                axes.axvline(step, color=palette.TEXT, linewidth=0.8, path_effects=_HALO)


def _climate_of(request: Request, entry: StoredVariant) -> pd.DataFrame:
    run = request.totals.furthest_run(entry)
    rows = request.reader.read("climate", ["light", "climate_of"], [run])
    return rows[canvas.thinned_steps_mask(rows["step"])]


def _grid(climate: pd.DataFrame, column: str) -> pd.DataFrame:
    return climate.pivot(index="latitude", columns="step", values=column)


def cell_edges(grid: pd.DataFrame, projection: Projection) -> tuple[Array, Array]:
    """Return the edges, in steps and in degrees, of a heat map of latitudes by steps."""
    steps = grid.columns.to_numpy()
    edges = np.concatenate([[steps[0] - 0.5], (steps[1:] + steps[:-1]) / 2, [steps[-1] + 0.5]])
    return edges, latitude_at(np.linspace(1, 0, len(grid) + 1), projection)


def mark_heat_maps(
    request: Request, figure: Plot, panels: Sequence[tuple[StoredVariant, Axes]]
) -> None:
    """Draw the borders between climates on heat maps of latitude by step.

    If the light changes over time, also draw a small heat map of the light above each panel.
    """
    climates = {axes: _climate_of(request, entry) for entry, axes in panels}
    climates = {axes: rows for axes, rows in climates.items() if len(rows)}  # format 1 has none
    for axes, rows in climates.items():
        _draw_borders(axes, _grid(rows.astype({"climate_of": str}), "climate_of"))
    if not any(
        (each.groupby("latitude")["light"].nunique() > 1).any() for each in climates.values()
    ):
        return
    _make_room(figure, panels[0][1], STRIP)
    brightest = max(rows["light"].max() for rows in climates.values())
    projections = {axes: entry.projection for entry, axes in panels}
    for axes, rows in climates.items():
        strip, light = _add_strip(axes, STRIP), _grid(rows, "light")
        edges = cell_edges(light, projections[axes])
        mesh = strip.pcolormesh(*edges, light, cmap="gray", vmin=0, vmax=brightest, rasterized=True)
        strip.set_yticks([-60, 60], ["S", "N"])
        strip.spines[:].set_visible(True)
        _label_light(strip, axes)
    canvas.add_colour_bar(figure, mesh, "light", [axes for _, axes in panels])


def _draw_borders(axes: Axes, climates: pd.DataFrame) -> None:
    names = np.unique(climates)
    if min(climates.shape) < 2 or not 1 < len(names) <= MAX_BANDS_MARKED:
        return
    axes.set_xlim(axes.get_xlim())
    for name in names:
        inside = (climates == name).astype(float)
        axes.contour(climates.columns, climates.index, inside, [0.5], colors="w", linewidths=0.7)


def mark_light(
    request: Request,
    figure: Plot,
    panels: Mapping[Axes, Sequence[tuple[StoredVariant, str, Style]]],
) -> None:
    """Plot the bands' light in a strip above each panel of a figure, if it changes over time.

    Each of a panel's lines is of one band, and the strip has a matching line of its mean light.
    """
    entries = {entry.key: entry for lines in panels.values() for entry, _, _ in lines}
    if not any(e.resolved.get("events") or e.resolved.get("seasons") for e in entries.values()):
        return
    lights = {key: _light_by_band(request, entry) for key, entry in entries.items()}
    if not any((each.nunique() > 1).any() for each in lights.values()):
        return
    _make_room(figure, next(iter(panels)), STRIP)
    brightest = pd.concat(lights.values()).max(axis=None)
    for axes, lines in panels.items():
        strip = _add_strip(axes, STRIP)
        for entry, band, style in lines:
            light = lights[entry.key][band]
            strip.plot(light, color=style.colour, linestyle=style.dashes, linewidth=1.1)
        strip.set_ylim(-0.1 * brightest, 1.1 * brightest)
        _label_light(strip, axes)


def _light_by_band(request: Request, entry: StoredVariant) -> pd.DataFrame:
    """Return the mean light in each of a variant's bands, as a table of steps by bands.

    It is worked out from the run's timeline, since the bins of latitude in the table `climate` need
    not end where bands do.
    """
    timeline = request.reader.timeline(request.totals.furthest_run(entry))
    steps, band_of_row = sorted(set(_climate_of(request, entry)["step"])), by_row(timeline.bands)
    sums = []
    for step, then in zip(
        steps, climates_at(timeline, timeline.begun.start.step, steps), strict=True
    ):
        light = np.take([band.light for band in then.current.climate], then.climate_of_row(step))
        sums.append(np.bincount(band_of_row, light, len(timeline.bands)))
    return pd.DataFrame(sums, steps, entry.bands) / [rows or np.nan for rows in timeline.bands]


def _label_light(strip: Axes, panel: Axes) -> None:
    if panel.get_ylabel():
        strip.set_ylabel("light", fontsize=canvas.SMALL)
    else:
        strip.tick_params(labelleft=False)
