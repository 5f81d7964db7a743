"""A geography, as it is drawn."""

from typing import Any

import numpy as np

from alife.maps.atlas import Atlas
from alife.render import palette
from alife.render.scene import Scene
from alife.scenario.schema.geography import Geography
from alife.scenario.timeline.timeline import Timeline, by_row
from alife.terms import NOBODY


def scenery_of(timeline: Timeline, atlas: Atlas | None) -> dict[str, Any]:
    """The parts of a Scene that say what the field is like."""
    shape, begun, current = (
        timeline.begun.world,
        timeline.begun.geography,
        timeline.current.geography,
    )
    parts: dict[str, Any] = {
        key: getattr(shape, key) for key in ("topology", "neighbourhood", "projection")
    }
    if not (atlas and begun and current and begun.regions):
        return parts
    return parts | {
        "regions": atlas.regions,
        "region_names": np.array(begun.names),
        "region_colours": np.array(_colours(begun)),
        "region_is_rock": np.array([region.rock for region in current.regions]),
    }


def _colours(geography: Geography) -> list[str]:
    return [
        region.colour or (palette.SEA if region.rock else palette.LANDS[index % len(palette.LANDS)])
        for index, region in enumerate(geography.regions)
    ]


def empty_scene(timeline: Timeline, atlas: Atlas | None) -> Scene:
    shape = timeline.begun.world
    nothing = np.zeros((shape.height, shape.width), np.bool_)
    return Scene(
        cells=nothing,
        rocks=nothing,
        owners=np.full(nothing.shape, NOBODY),
        levels=nothing.astype(np.int8),
        band_of_row=by_row(timeline.bands),
        climate_of_row=timeline.climate_of_row(0),
        **scenery_of(timeline, atlas),
    )
