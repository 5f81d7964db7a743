"""Converts a projected map to degrees with rasterio, which is slow to import."""

import numpy as np
from rasterio import transform, warp

from alife.errors import InputError
from alife.maps.raster import Coordinates
from alife.terms import Array

UNPROJECTED_ROWS = 2160  # five minutes of arc each


def unprojected(values: Array, where: Coordinates, outside: float) -> Array:
    """Return a projected map as rows of latitude and columns of longitude over the whole Earth."""
    earth = np.full((UNPROJECTED_ROWS, 2 * UNPROJECTED_ROWS), outside, values.dtype)
    dx, dy = where.width / values.shape[1], where.height / values.shape[0]
    step = 180 / UNPROJECTED_ROWS
    try:
        warp.reproject(
            np.ascontiguousarray(values),
            earth,
            src_transform=transform.Affine(dx, 0, where.west, 0, -dy, where.north),
            src_crs=where.projection,
            dst_transform=transform.Affine(step, 0, -180, 0, -step, 90),
            dst_crs="EPSG:4326",
            init_dest_nodata=False,
            SAMPLE_GRID="YES",  # the Earth's edges alone do not show what is needed of the map
            SOURCE_EXTRA=max(values.shape),
        )
    except Exception as error:  # GDAL's errors have no public class
        raise InputError(
            "its projection cannot be turned into degrees. Export it in longitude and latitude, "
            "or set geography.placement: stretch."
        ) from error
    return earth
