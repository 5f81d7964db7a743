"""Where a species, a level or a learner lives. No log has every cell, so the run is replayed."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm

from alife.errors import InputError, suggest
from alife.render.camera import Camera
from alife.render.colouring import ink_ground
from alife.render.picture import Lens, map_size
from alife.render.projection import NO_CELL, Lattice
from alife.render.scene import Scene
from alife.results.plots.drawing import figures
from alife.results.plots.drawing.figures import Plot
from alife.results.plots.world.maps import show_map
from alife.results.reading.filters import Filters
from alife.results.reading.totals import steps_of
from alife.results.reading.variants import Entry
from alife.results.request import Request
from alife.terms import Array

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

N_USUAL, MAX_PANELS = 6, 12
EVERYBODY = ""  # in place of a species
PIXELS = 900


def ranges(request: Request, entries: Sequence[Entry]) -> Plot:
    runs = {request.reader.begun_runs(entry)[0]: entry for entry in entries}
    steps = {run: _steps_of(request, run) for run in runs}
    whose = {run: _species_of(request, runs[run], run, steps[run]) for run in runs if steps[run]}
    if (n := sum(map(len, whose.values()))) > MAX_PANELS:
        raise InputError(
            f"that would be {n:,} maps, and the limit is {MAX_PANELS}. Choose with --variant or "
            "--species."
        )
    if not n:
        raise figures.NothingToDraw("no species was alive in these steps.")
    of_variant = dict(zip(runs, request.titles(entries), strict=True))
    titles = [
        ", ".join(filter(None, [name, of_variant[run] * (len(runs) > 1)]))
        for run, names in whose.items()
        for name in names
    ]
    title = f"The range{request.filters.words('in the second half')}"
    title += ", in the first replicate" * any(len(entry.runs) > 1 for entry in entries)
    figure, panels = figures.panels(title, titles, share=False, aspect=0.5)
    axes_left, norm = iter(panels), PowerNorm(0.5, vmin=0, vmax=100)
    for run, names in whose.items():
        scene, shares = _time_spent(request, run, steps[run], names)
        lattice = Lattice.of(scene)
        lens = Lens(Camera.over_map(lattice, map_size(lattice, PIXELS)), 0 * scene.band_of_row)
        ground = lens.draw(ink_ground(scene))[..., :3].mean(axis=2)  # in greys, to stay behind
        for name, share, axes in zip(names, shares, axes_left, strict=False):
            shown = np.where(lens.shown == NO_CELL, 0, 100 * share.take(lens.shown))
            show_map(axes, ground, scene.projection, cmap="gray", vmin=-200, vmax=255)
            lived_in = np.ma.masked_equal(shown, 0)
            image = show_map(axes, lived_in, scene.projection, cmap="inferno_r", norm=norm)
            figure.add_numbers(partial(_cells, share), **runs[run].about, species=name or None)
    figures.label_axes(figure, "longitude (degrees)", "latitude")
    figures.add_colour_bar(figure, image, "% of the time that it holds a cell", panels)
    return figure


def _steps_of(request: Request, run: str) -> list[int]:
    logged = request.totals.logged()
    logged = logged[logged.isin([run], "run")]
    return steps_of(logged)[request.totals.in_window(logged, second_half=True)].tolist()


def _species_of(request: Request, entry: Entry, run: str, steps: list[int]) -> list[str]:
    """Those that are named or, unless a level or a learner is, the main ones."""
    filters = request.filters
    if not request.species and (filters.level or filters.learner or not entry.has_species):
        return [EVERYBODY]
    if not entry.has_species:
        raise InputError(f"{run} has no species. Run it with --set species=true.")
    rows = request.reader.read("species", ["body_cells"], [run]).astype({"species": str})
    if not request.species:
        cells = rows[rows["step"].isin(steps)].groupby("species")["body_cells"].sum()
        return cells.nlargest(N_USUAL).index.tolist()
    known = {name.lower(): name for name in rows["species"].unique()}
    for name in request.species:
        if name.lower() not in known:
            hint = suggest(name, list(known.values())[:200]) if known else "Nobody lived."
            raise InputError(f'{run} has no species "{name}". {hint}')
    return list(dict.fromkeys(known[name.lower()] for name in request.species))


def _time_spent(
    request: Request, run: str, steps: list[int], names: list[str]
) -> tuple[Scene, Array]:
    """The last scene, and for each name the share of these steps in which it held each cell."""
    held, wanted = np.array(0), set(steps)
    for world in request.reader.past(run).replay(steps[0], steps[-1]):
        if world.step in wanted:
            chosen = (_members(world, request.filters, name) for name in names)
            held = held + np.array([world.painted(each, False) for each in chosen])
    return world.scene(), held / len(steps)


def _members(world: "Simulation", filters: Filters, species: str) -> Array:
    organisms = world.population.organisms
    is_member = np.isin(organisms["level"], filters.level) | (not filters.level)
    if filters.learner:
        is_member &= np.isin(world.learners.labels, filters.learner)[organisms["learner"]]
    if species and world.species:
        alive, indices = np.unique(organisms["species"], return_inverse=True)
        is_member &= (world.species.names(alive) == species)[indices]
    return is_member


def _cells(share: Array) -> pd.DataFrame:
    rows, columns = np.nonzero(share)
    return pd.DataFrame({"row": rows, "column": columns, "share": share[rows, columns]})
