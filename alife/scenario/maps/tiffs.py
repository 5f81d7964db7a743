"""Read a TIFF's numbers, missing pixels and coordinates with rasterio, which is slow to import."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import rasterio
from PIL import ExifTags
from rasterio.enums import ColorInterp, MaskFlags

from alife.errors import InputError
from alife.scenario.maps.raster import MAX_PIXELS, Coordinates, check_size
from alife.store.images import only_page
from alife.terms import Array

MAX_BANDS = 5  # CMYK and alpha
PAINTED_TYPES = ("uint8", "uint16")  # in which white is the largest number


class Tiff:
    """A Tiff is an open file that holds either a picture or a grid of numbers."""

    def __init__(self, dataset: rasterio.DatasetReader, orientation: int) -> None:
        check_size(dataset.width, dataset.height)
        if dataset.count > MAX_BANDS:
            raise InputError(f"it has {dataset.count:,} bands. Export one of them.")
        if np.prod(dataset.block_shapes[0], dtype=float) > MAX_PIXELS:
            raise InputError(f"its tiles have over {MAX_PIXELS:,} pixels. Export it again.")
        self._dataset, self._orientation = dataset, orientation
        self._is_placed = not dataset.transform.is_identity
        if self._is_placed and orientation != 1:
            raise InputError(
                "it has both coordinates and a tag that turns it, and programs differ on which "
                "counts. Export it again from a GIS tool."
            )

    @property
    def can_be_painted(self) -> bool:
        """Tell whether a TIFF can be read as a picture.

        That needs a pixel type whose largest number stands for white.
        """
        return self._dataset.dtypes[0] in PAINTED_TYPES

    @property
    def is_grid(self) -> bool:
        """Tell whether a TIFF's pixel type or GIS tags show it to be numbers, not a picture."""
        data = self._dataset
        is_tagged = self._is_placed or data.nodata is not None or self._is_scaled
        is_grey = self._n_bands == 1 and data.colorinterp[0] != ColorInterp.palette
        return not self.can_be_painted or (is_tagged and is_grey)

    @property
    def _n_bands(self) -> int:
        return sum(band != ColorInterp.alpha for band in self._dataset.colorinterp)

    @property
    def _is_scaled(self) -> bool:
        return (self._dataset.scales[0], self._dataset.offsets[0]) != (1, 0)

    @property
    def white(self) -> float:
        """Return the value that would be white if a TIFF were a picture, or else infinity.

        A TIFF has no white unless it holds unscaled whole numbers of 8 or 16 bits.
        """
        is_plain = self.can_be_painted and not self._is_scaled
        return np.iinfo(self._dataset.dtypes[0]).max if is_plain else np.inf

    @property
    def coordinates(self) -> Coordinates | None:
        """Return where a TIFF's map lies on the Earth, or None if it does not say or is rotated."""
        data, to_map = self._dataset, self._dataset.transform
        if not self._is_placed or to_map.b or to_map.d or not (to_map.a and to_map.e):
            return None
        west = min(to_map.c, to_map.c + to_map.a * data.width)
        north = max(to_map.f, to_map.f + to_map.e * data.height)
        where = Coordinates(west, north, abs(to_map.a), abs(to_map.e), data.width, data.height)
        if data.crs and data.crs.is_projected:
            return where._replace(projection=data.crs.wkt, metres=data.crs.linear_units_factor[1])
        return where

    def numbers(self) -> Array:
        """Read a TIFF's grid of numbers as [row, column] from the north-west, with NaN for no data.

        The file's scale and offset are applied.
        """
        data = self._dataset
        if self._n_bands > 1:
            raise InputError(
                f"it has {self._n_bands} bands, and a grid has one. Export one of them. If it is "
                "a picture, save it with 8 bits for each channel, and give regions a `colour`."
            )
        if "complex" in data.dtypes[0]:
            raise InputError("it holds complex numbers. Export real ones.")
        values = data.read(1).astype(np.result_type(data.dtypes[0], np.float32), copy=False)
        values[data.read_masks(1) == 0] = np.nan
        if self._is_scaled:
            values = values * np.float64(data.scales[0]) + data.offsets[0]
        return self.north_up(self._upright(values))

    def no_data(self) -> Array | None:
        """Return a mask of a TIFF's pixels that have no data, turned as its orientation tag says.

        Return None if every pixel has data, or if the alpha channel already marks those without.
        """
        if {MaskFlags.all_valid, MaskFlags.alpha} & {*self._dataset.mask_flag_enums[0]}:
            return None
        return self._upright(self._dataset.dataset_mask() == 0)

    def north_up(self, values: Array) -> Array:
        """Flip an array of a TIFF's pixels, if need be, so that north is up and west is left."""
        to_map = self._dataset.transform
        if self.coordinates is None:
            return values
        return values[:: -1 if to_map.e > 0 else 1, :: -1 if to_map.a < 0 else 1]

    def _upright(self, values: Array) -> Array:
        """Turn and flip an array of a TIFF's pixels as its orientation tag says.

        GDAL, which reads the file, ignores that tag.
        """
        turn = self._orientation
        values = values.T if turn in (5, 6, 7, 8) else values
        return values[:: -1 if turn in (3, 4, 7, 8) else 1, :: -1 if turn in (2, 3, 6, 7) else 1]


@contextmanager
def opened(content: bytes) -> Iterator[Tiff]:
    """Open a TIFF from its bytes, and yield it as a Tiff.

    GDAL then reads no companion files beside it, which a run folder would not have copied.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd tags, or of having no coordinates
            orientation = only_page(io.BytesIO(content)).get(ExifTags.Base.Orientation, 1)
            with rasterio.MemoryFile(content) as file, file.open(driver="GTiff") as dataset:
                yield Tiff(dataset, orientation)
    except InputError:
        raise
    except Exception as error:  # a damaged file raises many kinds
        raise InputError("it is a damaged or unusual TIFF. Export it again.") from error
