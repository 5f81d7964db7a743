"""Map where a species, a level or a learner lives.

No log has every cell, so the run is replayed.
"""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.colors import PowerNorm

from alife.automaton.projection import NO_CELL
from alife.errors import InputError, suggest
from alife.figures.drawing import canvas
from alife.figures.drawing.canvas import Plot
from alife.figures.world.maps import show_map
from alife.results.reading.filters import Filters
from alife.results.reading.totals import steps_of
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import Array
from alife.world.pictures.camera import Camera
from alife.world.pictures.colouring import ink_background
from alife.world.pictures.picture import Renderer, map_size
from alife.world.pictures.scene import Scene

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

N_USUAL, MAX_PANELS = 6, 12  # species that are mapped if none is named, and maps in all
EVERYBODY = ""  # in place of a species
PIXELS = 900


def ranges(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a map for each chosen group of organisms, shaded by how often it occupied each cell."""
    runs = {request.reader.begun_runs(entry)[0]: entry for entry in entries}
    steps = {run: _steps_of(request, run) for run in runs}
    whose = {run: _species_of(request, runs[run], run, steps[run]) for run in runs if steps[run]}
    if (n := sum(map(len, whose.values()))) > MAX_PANELS:
        raise InputError(
            f'"range" would draw {n:,} maps, and the limit is {MAX_PANELS}. Choose with --variant '
            "or --species."
        )
    if not n:
        raise canvas.NothingToDraw("no species was alive in these steps.")
    of_variant = dict(zip(runs, request.titles(entries), strict=True))
    titles = [
        ", ".join(filter(None, [name, of_variant[run] * (len(runs) > 1)]))
        for run, names in whose.items()
        for name in names
    ]
    title = f"The geographic range{request.filters.words('in the second half')}"
    title += ", in the first replicate" * any(len(entry.runs) > 1 for entry in entries)
    figure, panels = canvas.panels(title, titles, share=False, aspect=0.5)
    axes_left, norm = iter(panels), PowerNorm(0.5, vmin=0, vmax=100)
    for run, names in whose.items():
        scene, shares = _time_spent(request, run, steps[run], names)
        camera = Camera.over_map(scene.lattice, map_size(scene.lattice, PIXELS))
        renderer = Renderer(camera, 0 * scene.band_of_row)
        greys = renderer.draw(ink_background(scene))[..., :3].mean(axis=2)
        for name, share, axes in zip(names, shares, axes_left, strict=False):
            shown = np.where(renderer.shown == NO_CELL, 0, 100 * share.take(renderer.shown))
            show_map(axes, greys, scene.projection, cmap="gray", vmin=-200, vmax=255)
            lived_in = np.ma.masked_equal(shown, 0)
            image = show_map(axes, lived_in, scene.projection, cmap="inferno_r", norm=norm)
            figure.add_numbers(partial(_cells, share), **runs[run].about, species=name or None)
    canvas.label_axes(figure, "longitude (degrees)", "latitude")
    canvas.add_colour_bar(figure, image, "% of the time that a cell is occupied", panels)
    return figure


def _steps_of(request: Request, run: str) -> list[int]:
    """Return those of a run's logged steps that the user chose, by default its second half."""
    logged = request.totals.logged()
    logged = logged[logged.isin([run], "run")]
    return steps_of(logged)[request.totals.in_window(logged, second_half=True)].tolist()


def _species_of(request: Request, entry: StoredVariant, run: str, steps: list[int]) -> list[str]:
    """Return the names of the species to draw a map of their range for.

    They are those that the user named, or else those with most body cells. If the user named none
    but chose a level or a learner, or if the run has no species, return [EVERYBODY], which asks for
    one map that ignores species.
    """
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
    """Replay a run, to find the share of these steps in which each species held each cell.

    Return a snapshot of the field at the last of them, and the shares as [species, row, column].
    """
    held, wanted = np.array(0), set(steps)
    from alife.world.replay import Replay  # which loads the kernels

    for world in Replay(request.reader.layout, run).replay(steps[0], steps[-1]):
        if world.step in wanted:
            chosen = (_members(world, request.filters, name) for name in names)
            held = held + np.array([world.painted(each, False) for each in chosen])
    return world.scene(), held / len(steps)


def _members(world: "Simulation", filters: Filters, species: str) -> Array:
    """Return a mask of a world's organisms that have the chosen levels, learners and species.

    An empty name for the species lets every species pass.
    """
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
