"""Read one map file, unpacking it and telling its format, and give each cell its value."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Literal, NamedTuple

import numpy as np

from alife.automaton.projection import Lattice
from alife.errors import InputError
from alife.scenario.keys.geography import Geography
from alife.scenario.maps import ascii_grids, grids, pictures, raster
from alife.scenario.maps.ascii_grids import HEADER_LINE
from alife.scenario.maps.raster import MAX_BYTES, Coordinates, lay
from alife.store.files import decode, read_limited
from alife.terms import Array

Format = Literal["npy", "tiff", "picture", "ascii"]

MAX_UNPACKED = 256 * 2**20
MAX_MEMBERS = 1000
HEAD = 512  # bytes that are enough to tell a format
SIGNATURES: dict[Format, bytes] = {
    "npy": rb"\x93NUMPY",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "picture": rb"\x89PNG|\xff\xd8\xff|GIF8|BM.{4}\0{4}|RIFF.{4}WEBP|P[1-6f]\s",
}
SIDECARS = (".ovr", ".msk")  # TIFFs that GIS tools write beside a grid
NO_MAP = (
    "not an image or a grid. Use PNG, JPEG, TIFF, BMP, GIF or WebP, a `.npy` file, or an ASCII "
    "grid, which begins with `ncols` and `nrows`."
)
NEEDS_VALUES = "it is a grid of numbers. Give each region on it a `value`."


def format_of(content: bytes) -> Format | None:
    """Return the map format that a file's first bytes show, or None if they show none."""
    for name, signature in SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            return name
    return "ascii" if HEADER_LINE.match(decode(content[:HEAD])) else None


def read_content(path: Path) -> bytes:
    """Return a map file's bytes, unpacking the map first if it is in a zip or gzip file."""
    content = read_limited(path, MAX_BYTES)
    try:
        if content.startswith(b"\x1f\x8b"):
            return _limited(gzip.GzipFile(fileobj=io.BytesIO(content)))
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                return _limited(archive.open(_only_map(archive)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # a damaged archive raises many kinds
        raise InputError(f"{path}: cannot be unpacked: {error}. Pack it again.") from None
    return content


def _limited(file: gzip.GzipFile | IO[bytes]) -> bytes:
    with file:
        content = file.read(MAX_UNPACKED + 1)
    if len(content) > MAX_UNPACKED:
        raise InputError(
            f"unpacked, it is over the limit of {MAX_UNPACKED:,} bytes. Make the map coarser."
        )
    return content


def _only_map(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """Return the one map among a zip's files, and refuse a zip that has none or several.

    If the zip holds a grid, its pictures are taken for previews and ignored.
    """
    if len(archive.infolist()) > MAX_MEMBERS:
        raise InputError(f"it holds over {MAX_MEMBERS:,} files. Unpack it, and name the map.")
    formats = {
        member: _format_of_member(archive, member)
        for member in archive.infolist()
        if not member.is_dir() and PurePosixPath(member.filename).suffix.lower() not in SIDECARS
    }
    maps = [member for member, found in formats.items() if found]
    maps = [member for member in maps if formats[member] != "picture"] or maps
    if not maps:
        raise InputError("it holds no map. Pack an ASCII grid, a TIFF, a `.npy` or a picture.")
    if len(maps) > 1:
        names = ", ".join(member.filename for member in maps[:3]) + ", ..." * (len(maps) > 3)
        raise InputError(f"it holds {len(maps)} maps ({names}). Unpack it, and name one of them.")
    return maps[0]


def _format_of_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Format | None:
    # Python unpacks the other methods without any limit on the size.
    is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & 1 or not is_usual:
        raise InputError("it has a password or an unusual compression. Unpack it first.")
    with archive.open(member) as file:
        return format_of(file.read(HEAD))


class Layer(NamedTuple):
    """A Layer holds the value that one map file gives each cell, and how the file was read."""

    cells: Array  # [row, column]
    reading: str  # how the file was read and laid, to follow "map.png is"


def read_regions(path: Path, geography: Geography, lattice: Lattice) -> Layer:
    """Read a map file, and return a Layer with the index of the region that it gives each cell.

    The circles and lists of cells in the scenario's regions are not applied. A cell in no region
    gets the index after the last region's.
    """
    content, blank = read_content(path), len(geography.regions)
    with _naming(path):
        if geography.has_grid:
            ranges = {n: region.value for n, region in enumerate(geography.regions) if region.value}
            values, where = _grid(content)
            regions = grids.regions_of(values, ranges, blank)
        else:
            colours = {n: each.colour for n, each in enumerate(geography.regions) if each.colour}
            regions, where = _painted_regions(content, colours, blank, lattice)
        laid, how = lay(regions, where, geography.placement, blank)
    kind = "a grid" if geography.has_grid else "a picture"
    return Layer(raster.commonest(laid, lattice, blank), f"{kind}, {how}")


def read_factors(path: Path, geography: Geography, lattice: Lattice) -> Layer:
    """Read a map of light or spores, and return a Layer with each cell's multiplier.

    The map is a grey picture or a grid of numbers.
    """
    content = read_content(path)
    with _naming(path):
        factors, where, kind = _factors(content)
        laid, how = lay(factors, where, geography.placement, 1)
    reading = f"{kind} of factors from {factors.min():.3g} to {factors.max():.3g}, {how}"
    return Layer(raster.mean(laid, lattice, outside=1), reading)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _grid(content: bytes) -> tuple[Array, Coordinates | None]:
    match format_of(content):
        case "npy":
            return grids.read_array(content), None
        case "ascii":
            return ascii_grids.read_grid(content)
        case "tiff":
            from alife.scenario.maps import tiffs

            with tiffs.opened(content) as tiff:
                return tiff.numbers(), tiff.coordinates
        case "picture":
            raise InputError("it is a picture. Give each region on it a `colour`, and no `value`.")
    raise InputError(NO_MAP)


def _painted_regions(
    content: bytes, colours: dict[int, str], blank: int, lattice: Lattice
) -> tuple[Array, Coordinates | None]:
    found = format_of(content)
    if found == "picture":
        return pictures.read_regions(content, colours, blank, lattice), None
    if found != "tiff":
        raise InputError(NEEDS_VALUES if found else NO_MAP)
    from alife.scenario.maps import tiffs

    with tiffs.opened(content) as tiff:
        if not tiff.can_be_painted:
            raise InputError(NEEDS_VALUES)
        regions = pictures.read_regions(content, colours, blank, lattice, tiff.no_data())
        return tiff.north_up(regions), tiff.coordinates


def _factors(content: bytes) -> tuple[Array, Coordinates | None, str]:
    found = format_of(content)
    if found == "picture":
        return pictures.read_shades(content), None, "a picture"
    if found != "tiff":
        values, where = _grid(content)
        return grids.factors_of(values), where, "a grid"
    from alife.scenario.maps import tiffs

    with tiffs.opened(content) as tiff:
        if not tiff.is_grid:
            shades = pictures.read_shades(content, tiff.no_data())
            return tiff.north_up(shades), tiff.coordinates, "a picture"
        values = tiff.numbers()
        if np.any(values > tiff.white / 2):
            raise InputError(
                f"its numbers reach {np.nanmax(values):g}, and could be either greys or factors. "
                "Save greys as a PNG, and factors as a TIFF of floating-point numbers."
            )
        return grids.factors_of(values), tiff.coordinates, "a grid"
