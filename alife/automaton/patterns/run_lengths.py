"""Expand RLE's counts and symbols into cells. A file may hold millions, so NumPy does the work."""

import re
from collections.abc import Iterator

import numpy as np

from alife.automaton.patterns.pattern import MAX_SIDE, TooLarge, check_size
from alife.automaton.rules.notation import quoted
from alife.terms import Array

_COUNT_DIGITS = len(str(MAX_SIDE))
_PIECE = re.compile(r".{0,65536}[0-9]*[^0-9]")  # keeps the working arrays in the cache


def expand(text: str) -> tuple[Array, int, int]:
    """Decode a run-length encoded Life pattern into bool[row, column], cropped to its live cells.

    Return the array, and the x and y of its top-left corner. `text` must already have been checked:
    it must be ASCII, and end in a symbol rather than a count.
    """
    pieces = list(_live_runs(text))
    if not pieces:
        return np.zeros((0, 0), np.bool_), 0, 0
    left, top = min(int(starts.min()) for _, starts, _ in pieces), int(pieces[0][0][0])
    width = max(int(stops.max()) for _, _, stops in pieces) - left
    height = int(pieces[-1][0][-1]) + 1 - top
    check_size(width, height)
    # The state flips at both ends of a run, so two runs that touch become one.
    flips = np.zeros(height * width + 1, np.bool_)
    for rows, starts, stops in pieces:
        for columns in (starts, stops):
            flips[(rows - top) * width + columns - left] ^= True
    np.logical_xor.accumulate(flips, out=flips)
    return flips[:-1].reshape(height, width), left, top


def _live_runs(text: str) -> Iterator[Array]:
    """Find the runs of live cells in a run-length encoded pattern, a piece of the text at a time.

    For each piece, yield an array of the runs' rows, their first columns and the columns just after
    their ends.
    """
    x = y = 0
    for piece in _PIECE.finditer(text):
        counts, symbols = _tokens(piece[0])
        ends_row = symbols == ord("$")
        rows = y + np.cumsum(counts * ends_row)
        travelled = x + np.cumsum(counts * ~ends_row)
        stops = travelled - np.maximum.accumulate(travelled * ends_row)
        x, y = int(stops[-1]), int(rows[-1])
        live = ~ends_row & (symbols != ord("b")) & (symbols != ord("."))
        if live.any():
            rows, stops = rows[live], stops[live]
            if max(stops.max(), rows[-1] + 1) > MAX_SIDE:
                raise TooLarge(f"the pattern is over the limit of {MAX_SIDE:,} cells a side.")
            yield np.array((rows, stops - counts[live], stops), np.int32)


def _tokens(text: str) -> tuple[Array, Array]:
    """Split run-length encoded text into an array of counts and one of the symbols they repeat.

    The symbols are returned as character codes.
    """
    for digits in re.findall(f"[1-9][0-9]{{{_COUNT_DIGITS - 1},}}", text):
        if len(digits) > _COUNT_DIGITS or int(digits) > MAX_SIDE:
            raise TooLarge(
                f"the run count {quoted(digits)} is over the limit of {MAX_SIDE:,} cells a side."
            )
    codes = np.frombuffer(text.encode(), np.uint8)
    places = np.flatnonzero((codes < ord("0")) | (codes > ord("9")))
    n_digits = np.diff(places, prepend=-1) - 1
    counts = np.zeros(len(places), np.int64)
    for power in range(_COUNT_DIGITS):
        longer = np.flatnonzero(n_digits > power)
        counts[longer] += (codes[places[longer] - 1 - power] - ord("0")).astype(
            np.int64
        ) * 10**power
    return np.maximum(counts, 1), codes[places]
