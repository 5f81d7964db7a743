"""Turn a painted picture into regions or factors, also where its colours run together.

A *blend* is a pixel that mixes two regions' colours, as smoothing, blurring or a JPEG leaves along
a coast. It may look most like a third region, so its colour alone cannot say where it belongs. An
*anchor* is a pixel that is surely no blend. Each blend goes to one of the two regions whose mixture
explains its colour best, where regions with anchors nearby are preferred. In a picture of gradual
shades, such as heights, there are no flat colours to mix, so the nearest counts.
"""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import combinations
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor
from scipy import ndimage

from alife.automaton.projection import Lattice
from alife.errors import InputError
from alife.scenario.maps.raster import OFFSETS, check_size
from alife.store import images
from alife.terms import Array

FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "PPM")
LOSSY = (b"\xff\xd8", b"RIFF")  # how a JPEG and a WebP begin
GREY_TOLERANCE = 24  # between the channels of a grey
NEAREST = Image.Resampling.NEAREST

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
    """Paints holds each region's actual colour in a painted map, and how distinct it is."""

    colours: Array  # [region, channel], which may be a little off those that were listed
    is_flat: Array  # whether the region has areas of one colour
    margins: Array  # how far its colour is from any mixture of two others, up to 2 * PURE


def nearest(rgb: Array, table: Array) -> tuple[Array, Array]:
    """Match each pixel of a painted map to the nearest of the regions' colours, in `table`.

    Return that colour's index, and its distance from the pixel's colour.
    """
    rgb = rgb.astype(np.int16)
    found, least = np.zeros(rgb.shape[:2], np.uint8), np.full(rgb.shape[:2], 2**30, np.int32)
    for index, colour in enumerate(table):
        squared = np.square(rgb - colour, dtype=np.int32).sum(axis=2, dtype=np.int32)
        found[squared < least] = index
        np.minimum(least, squared, out=least)
    return found, np.sqrt(least, dtype=np.float32)


def n_exact(rgb: Array, table: Array) -> int:
    """Count the pixels of a painted map that have a region's colour, to within rounding."""
    return int((nearest(rgb, table)[1] <= EXACT).sum())


def classify(rgb: Array, table: Array, is_painted: Array, is_lossy: bool) -> Array:
    """Decide which region each pixel of a painted map belongs to, by its colour.

    Return indices into `table`, which has the regions' colours. A colour that is neither a region's
    nor a blend of regions' colours is refused.
    """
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
    """Measure the colour that each region really has in a painted map, and return the Paints.

    It may be a little off the colour that the scenario lists. `is_even` marks the pixels that are
    much like their neighbours.
    """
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
    """Return a mask of the pixels of a painted map that lie well inside one region.

    In the square of side `size` around such a pixel, every pixel is in the mask `is_marked` and has
    the same region in `found`.
    """
    labels = np.where(is_marked, found, np.uint8(255))
    return is_marked & (
        ndimage.minimum_filter(labels, size) == ndimage.maximum_filter(labels, size)
    )


def _anchors(rgb: Array, paints: Paints, found: Array, is_close: Array, is_painted: Array) -> Array:
    """Return a mask of the anchors: the pixels that are surely no blend of two regions' colours.

    Such a pixel lies in an area of one colour or at a hard edge, or its colour is far from any
    mixture.
    """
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
    """For each pixel of a painted map, find the nearest pixel that is in the mask `is_marked`.

    Return that pixel's region, as `found` gives it, and the distance to it.
    """
    steps, places = ndimage.distance_transform_edt(~is_marked, return_indices=True)
    return found[tuple(places)], steps


def _mixture(rgb: Array, one: Array, other: Array) -> tuple[Array, Array]:
    """Find the mixture of the colours `one` and `other` that is closest to each colour in `rgb`.

    Return the share of `other` in that mixture, and the mixture's distance from the colour.
    """
    along = other - one
    share = ((rgb - one) * along).sum(axis=-1) / np.maximum(np.square(along).sum(axis=-1), 1)
    share = share.clip(0, 1)
    return share, np.linalg.norm(rgb - one - share[:, None] * along, axis=-1)


def _unmix(
    rgb: Array, paints: Paints, found: Array, beside: Array, is_anchor: Array, is_blend: Array
) -> tuple[Array, Array]:
    """Choose a region for each pixel of a painted map whose colour is a blend of two regions'.

    `beside` has a nearby region for each pixel, which is taken as one of the two. The other is the
    one that explains the colour best. Return each blended pixel's region, and the distance from its
    colour to the closest mixture with that nearby region's.
    """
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
    """Return the widest range of any colour channel in the 3 by 3 square around each pixel."""
    around = (3, 3, 1)
    return (ndimage.maximum_filter(rgb, around) - ndimage.minimum_filter(rgb, around)).max(axis=2)


def _is_between(rgb: Array, snapped: Array, is_close: Array) -> Array:
    """Return a mask of a painted map's pixels whose colour is roughly between nearby regions'.

    Each colour channel is compared by itself.
    """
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


def read_regions(
    content: bytes,
    listed: Mapping[int, str],
    blank: int,
    lattice: Lattice,
    no_data: Array | None = None,
) -> Array:
    """Decode a painted map, and return the index of each pixel's region.

    `listed` maps a region's index to its colour. A transparent pixel gets the index `blank`. So
    does one in the mask `no_data`, unless a region has exactly its colour.
    """
    table = np.array([*map(ImageColor.getrgb, listed.values())], np.uint8)
    with _decoded(content) as whole:
        image = _reduced(whole, lattice)
        is_lossy = content.startswith(LOSSY) or whole.info.get("compression") == "jpeg"
        pixels = np.asarray(image.convert("RGBA"))
        rgb, is_painted = pixels[..., :3], pixels[..., 3] >= 128
        if (converted := images.in_srgb(image)) is not None:
            # A paint program's colour picker shows the stored numbers, which a user may copy.
            rgb = max(np.asarray(converted), rgb, key=lambda each: n_exact(each, table))
    if no_data is not None:
        is_missing = np.asarray(Image.fromarray(no_data).resize(image.size, NEAREST))
        is_painted &= ~is_missing | (nearest(rgb, table)[1] == 0)
    found = classify(rgb, table, is_painted, is_lossy)
    return np.where(is_painted, np.array([*listed])[found], blank).astype(np.uint8)


def read_shades(content: bytes, no_data: Array | None = None) -> Array:
    """Decode a grey map, and return each pixel's brightness, from 0 for black to 1 for white.

    A pixel in the mask `no_data` gives 1.
    """
    with _decoded(content) as image:
        if not images.is_deep_grey(image):
            glimpse = np.asarray(image.resize((256, 256), NEAREST).convert("RGBA"))
            is_coloured = np.ptp(glimpse[..., :3], axis=2) > GREY_TOLERANCE
            if (is_coloured & (glimpse[..., 3] > 0)).any():
                raise InputError(
                    "it has colours, and only greys can be read as factors. Save it in greys."
                )
        shades = images.brightness(image) / np.float32(255)
    return shades if no_data is None else np.where(no_data, 1, shades)


@contextmanager
def _decoded(content: bytes) -> Iterator[Image.Image]:
    with images.decoded(io.BytesIO(content), check_size, FORMATS) as image:
        if image.mode in ("F", "I"):
            raise InputError("it holds numbers, with no fixed white. Save it as a TIFF.")
        yield image


def _reduced(image: Image.Image, lattice: Lattice) -> Image.Image:
    """Shrink a painted map to at most 3 by 3 pixels for each cell, with 8 bits a channel."""
    if images.is_deep_grey(image):
        greys = Image.fromarray(images.brightness(image).round().astype(np.uint8))
        if (clear := image.info.get("transparency")) is not None:
            greys.putalpha(Image.fromarray(np.asarray(image) != clear))
        image = greys
    width = min(image.width, len(OFFSETS) * round(lattice.extent[0]))
    height = min(image.height, len(OFFSETS) * lattice.height)
    return image.resize((width, height), NEAREST)
