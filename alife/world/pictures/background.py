"""Colour the empty cells to show their climate or their region, and mark the coasts."""

import numpy as np

from alife.terms import Array
from alife.world.pictures import palette
from alife.world.pictures.scene import Scene

BAND_TINT, LAND_TINT, SEA_TINT = 0.07, 0.3, 0.85  # how much of its own colour each shows
BARE_BAND_TINT = 0.5
COAST_SHADE = 0.62


def background_of(scene: Scene, in_full: bool = False) -> tuple[Array, Array]:
    """Return the background of a map: an index for each cell, and the colours that they index.

    A cell's background shows its climate or its region. The indices are uint8[row, column], or
    uint8[row, 1] if there are no regions. `in_full` gives stronger colours, for a map with nothing
    on it.
    """
    tint = BARE_BAND_TINT if in_full and scene.regions is None else BAND_TINT
    bands = _tinted(palette.rgb(*palette.DISTINCT), tint)
    of_band = (scene.climate_of_row % len(bands)).astype(np.uint8)[:, None]
    if scene.regions is None:
        return of_band, bands
    own = _region_colours(scene, in_full)
    is_coast = _is_coast(sea_of(scene), scene)
    of_region = len(bands) + scene.regions + is_coast * np.uint8(len(own))
    colours = np.vstack([bands, own, (COAST_SHADE * own).astype(np.uint8)])
    return np.where(scene.regions < len(own), of_region, of_band), colours


def sea_of(scene: Scene) -> Array:
    """Return a scene's sea, which is every region that is all rock, as bool[row, column]."""
    if scene.regions is None or scene.region_is_rock is None:
        return np.zeros_like(scene.rocks)
    return np.append(scene.region_is_rock, False).take(scene.regions)


def region_key(scene: Scene, in_full: bool = False) -> list[tuple[str, str]]:
    """Return each region's name, with the colour that it is drawn in."""
    if scene.region_names is None:
        return []
    colours = _as_text(_region_colours(scene, in_full))
    return list(zip(scene.region_names.tolist(), colours, strict=False))


def band_colours() -> list[str]:
    """Return the colours in which bands are drawn on a map that has no life and no regions."""
    return _as_text(_tinted(palette.rgb(*palette.DISTINCT), BARE_BAND_TINT))


def _as_text(colours: Array) -> list[str]:
    return [f"#{colour.tobytes().hex()}" for colour in colours]


def _region_colours(scene: Scene, in_full: bool) -> Array:
    assert scene.region_colours is not None and scene.region_is_rock is not None
    tints = np.where(scene.region_is_rock, SEA_TINT, LAND_TINT)[:, None]
    return _tinted(palette.rgb(*scene.region_colours), 1.0 if in_full else tints)


def _tinted(colours: Array, tint: float | Array) -> Array:
    return ((1 - tint) * palette.rgb(palette.EMPTY) + tint * colours).astype(np.uint8)


def _is_coast(is_sea: Array, scene: Scene) -> Array:
    """Return which cells of a map's sea touch land, as bool[row, column].

    The sea is every region that is all rock.
    """
    land = np.pad(~is_sea, ((1, 1), (0, 0)))
    land = np.pad(land, ((0, 0), (1, 1)), "constant" if scene.topology == "plane" else "wrap")
    beside = land[:-2, 1:-1] | land[2:, 1:-1] | land[1:-1, :-2] | land[1:-1, 2:]
    if scene.neighbourhood == "triangular":
        beside |= land[:-2, :-2] | land[2:, 2:]
    return is_sea & beside
