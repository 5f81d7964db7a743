"""Draw maps and globes of the field at the end of a run, or at an earlier step."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain, zip_longest
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.patches import Patch

from alife.automaton.projection import depth_at
from alife.figures.drawing import canvas
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.marks import MAX_BANDS_MARKED
from alife.figures.species import colours
from alife.figures.world.population import LATITUDE, level_patches
from alife.organisms.roles.table import in_table_order
from alife.results.evolution.role_colours import role_colours
from alife.results.reading.names import shortened
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.terms import Array, Projection
from alife.world.pictures import colouring, palette
from alife.world.pictures.background import region_key, sea_of
from alife.world.pictures.colouring import Inked, Legend
from alife.world.pictures.picture import globe_picture, map_picture
from alife.world.pictures.scene import Scene

MAX_KEYS = 16
ROOMY_INCHES = (15, 6.2)  # for a map on which the roles in a body can be seen
ROOMY_FROM = 120  # columns


def show_map(axes: Axes, picture: Array, projection: Projection, **options: Any) -> AxesImage:
    """Show a picture of the whole field on axes of longitude and latitude.

    The y coordinate goes evenly from -90 to 90 in any projection, and the labels give the true
    latitudes.
    """
    stretch = picture.shape[0] / picture.shape[1] * 2
    image = axes.imshow(picture, extent=(-180, 180, -90, 90), aspect=stretch, **options)
    latitudes = np.arange(-60, 61, 30) if projection == "equal-area" else np.arange(-90, 91, 30)
    axes.set_xticks(range(-180, 181, 60))
    axes.set_yticks(
        90 - 180 * depth_at(latitudes, projection), [*map(LATITUDE, latitudes.tolist())]
    )
    return image


def mark_bands(axes: Axes, names: Sequence[str], band_of_row: Array, named: bool) -> None:
    """Draw the borders between bands on a map of the world.

    If `named` is true, also write the bands' names at its right.
    """
    if not 1 < len(names) <= MAX_BANDS_MARKED:
        return
    edges = 90 - 180 * np.searchsorted(band_of_row, range(len(names) + 1)) / len(band_of_row)
    for edge in edges[1:-1]:
        axes.axhline(edge, color=palette.TEXT, linewidth=0.7, linestyle=(0, (5, 3)))
    if named:
        side = axes.secondary_yaxis("right")
        side.set_ticks((edges[1:] + edges[:-1]) / 2, shortened(names, 20), fontsize=canvas.SMALL)
        side.tick_params(length=0)


def _scene(request: Request, run: str) -> Scene:
    if request.at is None:
        return request.reader.field(run)
    from alife.world.replay import Replay  # which loads the kernels

    return Replay(request.reader.layout, run).world_at(request.at).scene()


def _cells(scene: Scene) -> pd.DataFrame:
    """Return a table of the cells that are live or rock in a snapshot of the field.

    Each has its row, column and level. A wild cell, which belongs to no organism, has level 0.
    """
    at = np.nonzero(scene.cells | scene.rocks)
    columns = {"row": at[0], "column": at[1], "level": scene.levels[at], "rock": scene.rocks[at]}
    if scene.regions is not None and scene.region_names is not None:
        columns["region"] = scene.region_names[scene.regions[at]]
    if scene.roles is not None:
        columns["role"] = np.array([*scene.colour_of_role, None])[scene.roles[at]]
    if scene.species is not None and scene.species_names is not None:
        columns["species"] = np.array([*scene.species_names.tolist(), None])[scene.species[at]]
    return pd.DataFrame(columns)


def _colouring(asked: str | None, scenes: dict[str, Scene]) -> str:
    """Choose what to colour cells by, such as level or species, in the maps of several runs.

    It is `asked`, the user's choice, or else a default that all the runs support. The maps share a
    legend, so a choice that any run lacks is refused.
    """
    offers = {run: colouring.offered_by(scene) for run, scene in scenes.items()}
    shared = [by for by in colouring.OF_A_SCENE if all(by in each for each in offers.values())]
    if asked is None:
        return colouring.default_colouring(shared)
    for run, offered in offers.items():
        colouring.check_offered(asked, offered, run)
    return asked


def _key(by: str, scenes: Iterable[Scene], of_species: dict[str, str]) -> dict[str, Artist]:
    """Return the labels and colour patches of the one legend that a figure's maps share."""
    if by == "level":
        return level_patches()
    legends = [colouring.scheme_of_cells(by, scene, of_species).legend.entries for scene in scenes]
    # Each panel's first entry, then each one's second, and so on.
    entries = dict(filter(None, chain.from_iterable(zip_longest(*legends))))
    labels = in_table_order(entries) if by == "role" else list(entries)[:MAX_KEYS]
    return {label: Patch(color=entries[label]) for label in labels}


def _add_key(axes: Axes, legend: Legend) -> None:
    """Add a legend beside one map of a figure, for when colours mean different things in each."""
    entries = dict(legend.entries[: 2 * MAX_KEYS])
    patches = [Patch(facecolor=each, edgecolor=palette.RULE) for each in entries.values()]
    title, *labels = canvas.legend_labels([legend.title, *entries])
    place: dict[str, Any] = {
        "loc": "center left",
        "bbox_to_anchor": (1, 0.5),
        "ncols": ceil(len(labels) / 14),
    }
    axes.legend(patches, labels, title=title, fontsize=7, title_fontsize=8, **place)


def _add_regions(figure: Plot, scenes: Iterable[Scene]) -> None:
    """Add a legend of the regions below the figure, unless there are too many."""
    tints = dict(chain.from_iterable(map(region_key, scenes)))
    if 0 < len(tints) <= MAX_KEYS:
        patches = [Patch(facecolor=each, edgecolor=palette.RULE) for each in tints.values()]
        labels, n_columns = canvas.legend_labels(tints), int(figure.get_figwidth() / 1.4)
        figure.legend(patches, labels, loc="outside lower center", ncols=n_columns)
        figure.set_figheight(figure.get_figheight() + 0.3 * ceil(len(tints) / n_columns))


def world_map(request: Request, entries: Sequence[StoredVariant], as_globe: bool = False) -> Plot:
    """Draw the field of each variant's first replicate, as a map or as a globe."""
    reader, aspect = request.reader, 0.8 if as_globe else 0.5
    if not as_globe and len(entries) > 1:  # a square world would shrink to fit a low panel
        worlds = (entry.resolved["world"] for entry in entries)
        aspect = float(np.clip(max(each["height"] / each["width"] for each in worlds), 0.5, 0.8))
    title = "The world" + " of the first replicate" * any(len(entry.runs) > 1 for entry in entries)
    is_alike = not as_globe and len({entry.projection for entry in entries}) == 1
    figure, panels = canvas.variant_panels(request, title, entries, is_alike, aspect)
    pixels = 1500 if len(panels) == 1 else 800 if len(panels) <= 9 else 450
    runs = [reader.begun_runs(entry)[0] for entry, _ in panels]
    inks, legends, scenes = dict[str, Inked](), dict[str, Legend](), dict[str, Scene]()
    if (by := request.colour) is None or by in colouring.OF_A_SCENE:
        of_roles = role_colours(reader)
        scenes = {run: _scene(request, run).with_role_colours(of_roles) for run in runs}
        by = _colouring(by, scenes)
    else:  # it needs the living world, and each panel has a scale of its own
        from alife.world.replay import Replay  # which loads the kernels

        for run in runs:
            replay = Replay(reader.layout, run)
            scenes[run], inks[run], legends[run] = replay.inked_at(request.at, by)
    of_species = {}
    if by == "species":
        names = (each.species_names for each in scenes.values())
        living = [name for own in names if own is not None for name in own.tolist()]
        of_species = colours.of_species(request, [entry for entry, _ in panels], living)
        inks = {run: colouring.ink_scene(scene, by, of_species) for run, scene in scenes.items()}
    is_wide = any(each.cells.shape[1] > ROOMY_FROM for each in scenes.values())
    is_of_substances = bool(legends) and entries[0].has_substances
    if (
        (by in ("role", "species") or is_of_substances)
        and is_wide
        and len(panels) == 1
        and not as_globe
    ):
        figure.set_size_inches(
            np.array(ROOMY_INCHES) * canvas.fitted_width(ROOMY_INCHES[0]) / ROOMY_INCHES[0]
        )
    for (entry, axes), run in zip(panels, runs, strict=True):
        scene, step = scenes[run], reader.last_step(run) if request.at is None else request.at
        figure.add_numbers(partial(_cells, scene), **entry.about, run=run, step=step)
        comma = "\n" if len(panels) > 1 and len(axes.get_title()) > 22 else " "
        axes.set_title(f"{axes.get_title()},{comma}step {step:,}")
        if run in legends:
            _add_key(axes, legends[run])
        if as_globe:
            axes.imshow(globe_picture(scene, pixels * 2 // 3, by=inks.get(run, by)))
            axes.set_axis_off()
            continue
        show_map(axes, map_picture(scene, pixels, inks.get(run, by)), scene.projection)
        if len(panels) > 2:  # or the labels would run together
            axes.set_xticks((-120, 0, 120))
        mark_bands(axes, entry.bands, scene.band_of_row, named=len(panels) <= 4 and not legends)
    if not as_globe:
        canvas.label_axes(figure, "longitude (degrees)", "latitude")
    if legends:
        return figure
    if any(entry.learners for entry in entries):
        key = _key(by, scenes.values(), of_species) | {"wild": Patch(color=palette.WILD)}
        if any((scene.rocks & ~sea_of(scene)).any() for scene in scenes.values()):
            key["rock"] = Patch(color=palette.ROCK)
        canvas.add_legend(figure, key, by)
    _add_regions(figure, scenes.values())
    return figure
