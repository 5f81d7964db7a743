"""Read ESRI's ASCII grids."""

import math
import re
from collections.abc import Iterator, Mapping

import numpy as np

from alife.errors import InputError
from alife.scenario.maps.raster import Coordinates, check_size
from alife.store.files import decode
from alife.terms import Array

HEADER_LINE = re.compile(
    r"\s*+(ncols|nrows|[xy]ll(?:corner|cent(?:er|re))|cellsize|d[xy]|nodata(?:_value)?)\s++(\S+)",
    re.IGNORECASE,
)
SPACE = re.compile(r"\s")
USUAL_NO_DATA = "-9999"
# GRASS, R and the C library of Windows write these where there is no number.
NO_DATA_WORDS = ("null", "*", "na", "-nan(ind)", "1.#qnan", "-1.#qnan", "-1.#ind")
CHUNK = 2**20  # characters that are split at once, since a list of all words takes gigabytes


def read_grid(content: bytes) -> tuple[Array, Coordinates | None]:
    """Parse a map in ESRI's ASCII grid format, and return its numbers and its coordinates.

    A cell with no data is NaN. The coordinates are None if the file gives none.
    """
    text = decode(content).replace(",", ".")  # as some systems write their decimals
    words, end = _header(text)
    no_data = words.pop("nodata", USUAL_NO_DATA)
    header = {}
    for key, word in words.items():
        if (number := _number(word)) is None:
            raise InputError(f'its `{key}` is "{word:.40}". Give a number.')
        header[key] = number
    for key in ("ncols", "nrows"):
        if not (header.get(key, 0) >= 1 and header[key].is_integer()):
            raise InputError(f"an ASCII grid begins with `{key}` and a whole number. Add it.")
    n_rows, n_columns = int(header["nrows"]), int(header["ncols"])
    check_size(n_columns, n_rows)
    values = _body(text, end, n_rows, n_columns, no_data)
    return values, _coordinates(header, n_rows, n_columns)


def _header(text: str) -> tuple[dict[str, str], int]:
    """Parse an ASCII grid's header, and return its values as text by key, and where it ends."""
    words, end = dict[str, str](), 0
    while line := HEADER_LINE.match(text, end):
        key = line[1].lower().replace("centre", "center").removesuffix("_value")
        if key in words:
            raise InputError(f"its header has `{line[1]}` twice. Delete one.")
        words[key], end = line[2].lower(), line.end()
    return words, end


def _number(word: str) -> float | None:
    try:
        return float(word)
    except ValueError:
        return None


def _body(text: str, start: int, n_rows: int, n_columns: int, no_data: str) -> Array:
    """Parse the numbers after an ASCII grid's header, as [row, column] with NaN for no data.

    A row of the grid need not be one line of the file.
    """
    values, n_read = np.empty(n_rows * n_columns), 0
    expected = f"its header promises {n_rows:,} rows of {n_columns:,} numbers"
    blanks = dict.fromkeys((*NO_DATA_WORDS, no_data), "nan")
    for words in _chunks(text, start):
        if n_read + len(words) > values.size:
            raise InputError(f"{expected}, but more follow. Export it again.")
        try:
            values[n_read : n_read + len(words)] = np.array([*map(blanks.get, words, words)], float)
        except ValueError:
            index = next(n for n, w in enumerate(words) if w not in blanks and _number(w) is None)
            row, column = divmod(n_read + index, n_columns)
            raise InputError(
                f'row {row + 1:,}, column {column + 1:,} holds "{words[index]:.40}". Give numbers, '
                "with spaces between them."
            ) from None
        n_read += len(words)
    if n_read < values.size:
        raise InputError(f"{expected}, but {n_read:,} follow. Export it again.")
    if (blank := _number(no_data)) is not None:
        values[np.isclose(values, blank, rtol=1e-6, atol=0)] = np.nan  # it may have more digits
    return values.reshape(n_rows, n_columns)


def _chunks(text: str, start: int) -> Iterator[list[str]]:
    while start < len(text):
        space = SPACE.search(text, start + CHUNK)
        end = space.start() if space else len(text)
        yield text[start:end].lower().split()
        start = end


def _coordinates(header: Mapping[str, float], n_rows: int, n_columns: int) -> Coordinates | None:
    dx, dy = (header.get(key, header.get("cellsize", 0.0)) for key in ("dx", "dy"))
    west = header.get("xllcorner", header.get("xllcenter", math.nan) - dx / 2)
    south = header.get("yllcorner", header.get("yllcenter", math.nan) - dy / 2)
    if not (dx > 0 and dy > 0 and math.isfinite(west + south + dx + dy)):
        return None
    return Coordinates(west, south + dy * n_rows, dx, dy, n_columns, n_rows)
