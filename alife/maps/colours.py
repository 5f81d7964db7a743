"""Decides which region's colour each pixel was painted in, also where colours run together.

A *blend* is a pixel that mixes two regions' colours, as smoothing, blurring or a JPEG leaves along
a coast. It may look most like a third region, so its colour alone cannot say where it belongs.
An *anchor* is a pixel that is surely no blend. Each blend goes to one of the two regions whose
mixture explains its colour best, where regions with anchors nearby are preferred. In a
picture of gradual shades, such as heights, there are no flat colours to mix, so the nearest counts.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from alife.errors import InputError
from alife.terms import Array

# Distances between colours, where a channel goes up to 255.
TOLERANCE = 60  # of a pixel from its region's colour, or from a mixture of two
PURE = 16  # of an anchor from its region's paint
EXACT = 2  # what rounding leaves
LOSSY_TOLERANCE = 130  # of a thin line from any mixture, since a JPEG blurs hue more than light
UNANCHORED = 80  # what counts against a region that has no anchor within reach

# Distances in pixels.
BLOCK = 8  # over which a colour may spill, as in a block of a JPEG
REACH = 16  # from a blend to the anchors on either side of it


class Paints(NamedTuple):
    """Paints describe how each region was painted."""

    colours: Array  # [region, channel], which may be a little off those that were listed
    is_flat: Array  # whether the region has areas of one colour
    margins: Array  # how far its colour is from any mixture of two others, up to 2 * PURE


def nearest(rgb: Array, table: Array) -> tuple[Array, Array]:
    """Return the index of the colour that is nearest to each pixel, and how far it is."""
    rgb = rgb.astype(np.int16)
    found, least = np.zeros(rgb.shape[:2], np.uint8), np.full(rgb.shape[:2], 2**30, np.int32)
    for index, colour in enumerate(table):
        squared = np.square(rgb - colour, dtype=np.int32).sum(axis=2, dtype=np.int32)
        found[squared < least] = index
        np.minimum(least, squared, out=least)
    return found, np.sqrt(least, dtype=np.float32)


def n_exact(rgb: Array, table: Array) -> int:
    """Count the pixels that have one of the colours."""
    return int((nearest(rgb, table)[1] <= EXACT).sum())


def classify(rgb: Array, table: Array, is_painted: Array, is_lossy: bool) -> Array:
    """Return each pixel's index into the table. Refuse a colour that is no region's or blend."""
    found, distance = nearest(rgb, table)
    if not distance[is_painted].any():
        return found
    is_close = is_painted & (distance <= TOLERANCE)
    is_far = is_painted & ~is_close
    if not is_close.any():
        _refuse_strays(rgb, is_far)
    spread = _spread(rgb)
    is_even = is_close & (spread <= (PURE if is_lossy else EXACT))
    paints = _paints(rgb, table, found, is_even, is_close)
    is_anchor = _anchors(rgb, paints, found, is_close, is_painted)
    beside, steps = _nearest_marked(found, is_close)
    if is_anchor.any():
        anchored, steps_to_anchor = _nearest_marked(found, is_anchor)
        beside = np.where(steps_to_anchor <= REACH, anchored, beside)
    is_blend = is_far | (is_close & (beside != found))
    settled, off_blend = found.copy(), np.zeros_like(distance)
    settled[is_blend], off_blend[is_blend] = _unmix(rgb, paints, found, beside, is_anchor, is_blend)
    # An islet or a river may be too small for any of its pixels to have its full colour.
    is_faint = off_blend <= (LOSSY_TOLERANCE if is_lossy else TOLERANCE)
    is_faint &= (steps <= BLOCK) & (spread > 0)
    if (is_stray := is_far & ~is_faint).any():
        _refuse_strays(rgb, is_stray & ~_is_between(rgb, table[found], is_close))
    return settled


def _paints(rgb: Array, table: Array, found: Array, is_even: Array, is_close: Array) -> Paints:
    """Return the paints. `is_even` marks the pixels whose neighbours have much the same colour."""
    colours, is_flat = table.astype(np.float32), np.zeros(len(table), np.bool_)
    is_listed = is_even & (np.linalg.norm(rgb - colours[found], axis=2) <= 2 * EXACT)
    is_inside = _is_inside(found, is_close, 5)
    for index in range(len(table)):
        is_own = is_close & (found == index)
        if len(even := rgb[is_even & is_own]) > is_own.sum() / 10:
            colours[index], is_flat[index] = np.median(even, axis=0), True
        # A small region's own pixels may be far fewer than the blends that look like it.
        is_flat[index] |= (is_own & is_listed).sum() > (is_own & is_inside).sum() / 20
    margins = np.full(len(table), 2.0 * PURE)
    for one, other in combinations(range(len(table)), 2):
        gaps = _mixture(colours, colours[one], colours[other])[1]
        gaps[[one, other]] = np.inf
        margins = np.minimum(margins, gaps)
    return Paints(colours, is_flat, margins)


def _is_inside(found: Array, is_marked: Array, size: int) -> Array:
    """Mark the middle of each square of this size whose pixels are marked and of one region."""
    labels = np.where(is_marked, found, np.uint8(255))
    return is_marked & (
        ndimage.minimum_filter(labels, size) == ndimage.maximum_filter(labels, size)
    )


def _anchors(rgb: Array, paints: Paints, found: Array, is_close: Array, is_painted: Array) -> Array:
    """Mark the pixels in an area of one paint, or at a hard edge, or far from any mixture."""
    off = np.linalg.norm(rgb - paints.colours[found], axis=2)
    is_mixed, is_on_a_border = (
        is_painted & (off > EXACT),
        is_painted & ~_is_inside(found, is_close, 3),
    )
    has_hard_edges = is_mixed.sum() < is_on_a_border.sum() / 20  # but for a label or two
    is_sharp = has_hard_edges & ~ndimage.maximum_filter(is_mixed, 5)
    is_in_an_area = _is_inside(found, is_close & (off <= PURE), 3)
    return is_close & (is_sharp | is_in_an_area | (off < (paints.margins / 2 - 1)[found]))


def _nearest_marked(found: Array, is_marked: Array) -> tuple[Array, Array]:
    """Return the region of the marked pixel that is nearest to each, and how far away it is."""
    steps, places = ndimage.distance_transform_edt(~is_marked, return_indices=True)
    return found[tuple(places)], steps


def _mixture(rgb: Array, one: Array, other: Array) -> tuple[Array, Array]:
    """Return the share of `other` in the mixture nearest to each colour, and how far that is."""
    along = other - one
    share = ((rgb - one) * along).sum(axis=-1) / np.maximum(np.square(along).sum(axis=-1), 1)
    share = share.clip(0, 1)
    return share, np.linalg.norm(rgb - one - share[:, None] * along, axis=-1)


def _unmix(
    rgb: Array, paints: Paints, found: Array, beside: Array, is_anchor: Array, is_blend: Array
) -> tuple[Array, Array]:
    """Return each blend's region, and how far its colour is from any mixture with `beside`."""
    mixed, first, own = rgb[is_blend], beside[is_blend], found[is_blend]
    settled = own.copy()
    is_distinct = paints.margins[own] > EXACT  # so that it is no step on a scale between others
    least_cost, least_gap = np.full((2, len(mixed)), np.inf)
    for other in range(len(paints.colours) if len(mixed) else 0):
        share, gap = _mixture(mixed, paints.colours[first], paints.colours[other])
        steps = ndimage.distance_transform_cdt(~is_anchor | (found != other))[is_blend]
        steps = np.where((steps < 0) | (first == other), REACH, np.minimum(steps, REACH))
        cost = gap + UNANCHORED * np.sqrt(steps / REACH) - EXACT * (own == other)  # to win a tie
        can_be_mixed = paints.is_flat[own] | (paints.is_flat[other] & is_distinct)
        cost[~can_be_mixed & (own != other)] = np.inf
        is_better = cost < least_cost
        settled[is_better] = np.where(share > 0.5, other, first)[is_better]
        least_cost, least_gap = np.minimum(least_cost, cost), np.minimum(least_gap, gap)
    return settled, least_gap


def _spread(rgb: Array) -> Array:
    """Return how much any channel varies among each pixel and its neighbours."""
    around = (3, 3, 1)
    return (ndimage.maximum_filter(rgb, around) - ndimage.minimum_filter(rgb, around)).max(axis=2)


def _is_between(rgb: Array, snapped: Array, is_close: Array) -> Array:
    """Mark the pixels that lie, in every channel, between the regions that are around them."""
    close, around = is_close[..., None], (2 * BLOCK + 1, 2 * BLOCK + 1, 1)
    lowest = ndimage.minimum_filter(np.where(close, snapped, np.int16(999)), around)
    highest = ndimage.maximum_filter(np.where(close, snapped, np.int16(-999)), around)
    slack = TOLERANCE + np.maximum(highest - lowest, 0) // 3  # a JPEG overshoots at an edge
    return ((rgb >= lowest - slack) & (rgb <= highest + slack)).all(axis=2)


def _refuse_strays(rgb: Array, is_stray: Array) -> None:
    if not is_stray.any():
        return
    strays = rgb[is_stray].astype(np.int32) @ np.array([1 << 16, 1 << 8, 1])
    colours, firsts, counts = np.unique(strays, return_index=True, return_counts=True)
    down, across = (np.argwhere(is_stray)[firsts[counts.argmax()]] + 0.5) / is_stray.shape
    raise InputError(
        f'the colour "#{colours[counts.argmax()]:06x}" is far from every region\'s. It is '
        f"{across:.0%} across and {down:.0%} down. Add a region with that colour, or paint over it."
    )
