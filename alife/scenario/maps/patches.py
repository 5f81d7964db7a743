"""Find the patches of a map, which are the connected pieces of each region."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from alife.terms import Array, Neighbourhood, Topology

SMALLEST = 10  # cells. Smaller pieces, and any beyond the limit, make up their region's patch 0.
MAX_PATCHES = 500


class Patches(NamedTuple):
    """Patches lists the connected pieces of a map's regions, by region and then by number."""

    of_cell: Array  # int32[cell]: an index into the others
    region: Array
    number: Array  # within its region: from 1 for the largest
    area: Array


def patches_of(regions: Array, topology: Topology, neighbourhood: Neighbourhood) -> Patches:
    """Find the connected pieces of each region, given each cell's region as [row, column].

    Square cells are joined only by their sides. A region's pieces are numbered from the largest,
    and of two of one size, the one whose first cell comes first has the lower number.
    """
    # The graph has a node for each stretch of one region along a row, which keeps it small.
    begins_stretch = np.ones(regions.shape, np.bool_)
    begins_stretch[:, 1:] = regions[:, 1:] != regions[:, :-1]
    starts = np.flatnonzero(begins_stretch)
    lengths, region_of_stretch = np.diff(starts, append=regions.size), regions.ravel()[starts]
    stretches = np.arange(len(starts), dtype=np.int32).repeat(lengths).reshape(regions.shape)
    pieces = _pieces(_neighbours(stretches, topology, neighbourhood), region_of_stretch)

    _, firsts = np.unique(pieces, return_index=True)
    sizes, region_of_piece = np.bincount(pieces, lengths), region_of_stretch[firsts].astype(int)
    numbers, counts = np.zeros_like(region_of_piece), np.zeros(region_of_piece.max() + 1, int)
    for piece in np.lexsort((firsts, -sizes))[:MAX_PATCHES]:
        if sizes[piece] >= SMALLEST:
            counts[region_of_piece[piece]] += 1
            numbers[piece] = counts[region_of_piece[piece]]
    codes, patches = np.unique(region_of_piece * (MAX_PATCHES + 1) + numbers, return_inverse=True)
    region, number = np.divmod(codes, MAX_PATCHES + 1)
    of_cell = patches.astype(np.int32)[pieces].repeat(lengths)
    return Patches(of_cell, region, number, np.bincount(patches, sizes).astype(int))


def _neighbours(
    values: Array, topology: Topology, neighbourhood: Neighbourhood
) -> Iterator[tuple[Array, Array]]:
    """Yield pairs of arrays that match the value of each cell of a field with a neighbour's.

    Neighbours that lie side by side in a row are left out, unless they meet across the field's
    edge.
    """
    above, below = values[:-1], values[1:]
    if topology == "torus":
        above, below = values, np.roll(values, -1, axis=0)
    yield above, below
    if topology != "plane":
        yield values[:, 0], values[:, -1]
    if neighbourhood == "triangular":  # where a cell also touches the one to its south-east
        yield above[:, :-1], below[:, 1:]
        if topology != "plane":
            yield above[:, -1], below[:, 0]
    if topology == "sphere":
        poles = values[[0, -1]]
        yield poles, np.roll(poles, values.shape[1] // 2, axis=1)


def _pieces(neighbours: Iterator[tuple[Array, Array]], regions: Array) -> Array:
    """Find which connected piece of a map's regions each stretch of cells belongs to.

    A stretch is a run of one region's cells along a row. `regions` has the region of each stretch,
    and `neighbours` yields pairs of arrays of stretches that touch. Return each stretch's piece, as
    a number.
    """
    from scipy.sparse import coo_array, csgraph  # slow to import

    links = []
    for one, other in neighbours:
        is_new = np.ones(one.shape, np.bool_)  # two stretches often touch in many cells
        is_new[..., 1:] = (one[..., 1:] != one[..., :-1]) | (other[..., 1:] != other[..., :-1])
        links.append((one[is_new], other[is_new]))
    one, other = np.hstack(links)
    is_joined = regions[one] == regions[other]
    ends = one[is_joined], other[is_joined]
    graph = coo_array((np.ones(len(ends[0])), ends), shape=(len(regions), len(regions)))
    return csgraph.connected_components(graph, directed=False)[1]
