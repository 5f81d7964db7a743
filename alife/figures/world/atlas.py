"""Map a scenario before any run: its regions or bands, and its maps of light and spores."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from alife.automaton.projection import NO_CELL
from alife.errors import InputError, one_variant
from alife.figures.drawing import canvas, fonts
from alife.figures.drawing.canvas import Plot
from alife.figures.world.maps import mark_bands, show_map
from alife.scenario.design.sweep import variants
from alife.scenario.keys.geography import ELSEWHERE
from alife.scenario.keys.scenario import Scenario
from alife.scenario.loading import load_scenario
from alife.scenario.maps.atlas import atlas_of
from alife.scenario.memory import check_memory
from alife.scenario.timeline.timeline import Timeline
from alife.terms import Array
from alife.world.pictures import palette
from alife.world.pictures.background import band_colours, region_key
from alife.world.pictures.camera import Camera
from alife.world.pictures.colouring import ink_background
from alife.world.pictures.picture import Renderer, map_size
from alife.world.pictures.scene import Scene, empty_scene

PIXELS = 1200
WIDE = 13  # inches


def chosen_scenario(source: Path, names: Sequence[str]) -> Scenario:
    """Load a scenario and return its named variant, or else its first, to be mapped."""
    offered = {each.name: each.scenario for each in variants(load_scenario(source))}
    if len(names) > 1:
        raise InputError("a scenario's map can show only one variant. Give --variant once.")
    name = names[0] if names else next(iter(offered))
    scenario = one_variant(offered, name, str(source), "--variant")
    if scenario.start.from_:
        raise InputError(f"{source} continues a stored run. Plot that run's folder instead.")
    check_memory(scenario)
    return scenario


def scenario_map(scenario: Scenario, as_globe: bool = False) -> Plot:
    """Draw a scenario's empty world, with a panel for any map that scales light or spores."""
    atlas = atlas_of(scenario)
    scene = empty_scene(Timeline.of(scenario), atlas)
    keys = [key for key in ("light", "spores") if getattr(scenario.geography, key, None)]
    titles = ["", *(f"factor that multiplies the {key}" for key in keys)]
    lattice, bands = scene.lattice, [band.name for band in scenario.climate]
    camera = Camera.over_map(lattice, map_size(lattice, PIXELS))
    camera = Camera.over_globe(lattice, (PIXELS, PIXELS)) if as_globe else camera
    renderer = Renderer(camera, np.zeros_like(scene.band_of_row))
    with canvas.styled():
        title = f"The world of {scenario.name}"
        figure, panels = canvas.panels(title, titles, False, 0.8 if as_globe else 0.5)
        if not keys and not as_globe:
            figure.set_size_inches(WIDE, 1 + (WIDE - 3) * min(camera.size[1] / camera.size[0], 0.7))
        _show(panels[0], renderer.draw(ink_background(scene, in_full=True)), scene, as_globe)
        for key, axes in zip(keys, panels[1:], strict=True):
            factors = np.where(
                renderer.shown == NO_CELL, np.nan, getattr(atlas, key).take(renderer.shown)
            )
            _show(
                axes, factors, scene, as_globe, cmap="gray", vmin=0, vmax=max(np.nanmax(factors), 1)
            )
            figure.colorbar(axes.images[0], ax=axes, shrink=0.6)
        if not as_globe:
            mark_bands(panels[0], bands, scene.band_of_row, named=not keys)
            canvas.label_axes(figure, "longitude (degrees)", "latitude")
        _add_shares(figure, scene, bands)
    fonts.supply_letters(figure)
    return figure


def _show(axes: Axes, picture: Array, scene: Scene, as_globe: bool, **options: Any) -> None:
    if as_globe:
        axes.imshow(picture, **options)
        axes.set_axis_off()
    else:
        show_map(axes, picture, scene.projection, **options)


def _add_shares(figure: Plot, scene: Scene, bands: list[str]) -> None:
    """Add a legend to a map, giving each region's or band's share of the world's area."""
    if scene.regions is None:
        place, areas = "band", np.bincount(scene.band_of_row) * scene.cells.shape[1]
        key = list(zip(bands, cycle(band_colours())))
    else:
        place, areas = "region", np.bincount(scene.regions.ravel())
        key = [*region_key(scene, in_full=True), (ELSEWHERE, palette.EMPTY)]
    shown = [(name, colour, n) for (name, colour), n in zip(key, areas, strict=False) if n]
    rows = pd.DataFrame(shown, columns=[place, "colour", "area"])
    patches: dict[str, Artist] = {
        f"{n / scene.cells.size:.1%} {name}": Patch(facecolor=colour, edgecolor=palette.RULE)
        for name, colour, n in shown
    }
    figure.add_numbers(rows)
    canvas.add_legend(figure, patches, place)
