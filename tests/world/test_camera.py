from math import sqrt

import numpy as np
import pytest

from alife.automaton.projection import NO_CELL, Lattice
from alife.world.pictures.camera import Camera

LATTICES = [
    Lattice(12, 17, hexagonal, wraps) for hexagonal in (True, False) for wraps in (True, False)
]


def nearest_cell(lattice, x, y):
    """The plain twin of `Lattice.cell_at`: try every centre, on the field and beyond it."""
    lean, row_height = (0.5, sqrt(3) / 2) if lattice.hexagonal else (0, 1)
    places = [(row, column) for row in range(-5, 20) for column in range(-12, 36)]
    row, column = min(
        places, key=lambda at: (at[1] - lean * at[0] - x) ** 2 + (at[0] * row_height - y) ** 2
    )
    column = column % lattice.width if lattice.wraps else column
    inside = 0 <= row < lattice.height and 0 <= column < lattice.width
    return row * lattice.width + column if inside else NO_CELL


@pytest.mark.parametrize("lattice", LATTICES)
def test_a_point_belongs_to_the_nearest_centre(lattice):
    x, y = np.random.default_rng(1).uniform((-8, -2), (22, 14), (250, 2)).T
    expected = [nearest_cell(lattice, *point) for point in zip(x, y, strict=True)]
    assert lattice.cell_at(x, y).tolist() == expected


def test_the_six_neighbours_are_equally_far_away():
    lattice, middle = LATTICES[0], 5 * 17 + 8
    x, y = lattice.centres(middle + np.array([0, 1, 18, 17, -1, -18, -17]))
    assert np.hypot(x[1:] - x[0], y[1:] - y[0]) == pytest.approx(np.ones(6))


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize("view", [Camera.over_map, Camera.over_globe])
def test_a_cell_is_found_where_it_is_drawn(lattice, view):
    camera, cells = view(lattice, (301, 200)).zoomed(1.7).panned(37, 11), np.arange(12 * 17)
    across, down, in_sight = camera.pixels_of(cells)
    assert in_sight.sum() > 60
    assert np.array_equal(camera.cells_at(across, down)[in_sight], cells[in_sight])


@pytest.mark.parametrize("lattice", LATTICES)
def test_the_whole_map_shows_every_cell_about_equally(lattice):
    shown, _ = Camera.over_map(lattice, (700, 300)).survey()
    areas = np.bincount(shown[shown != NO_CELL], minlength=12 * 17)
    assert areas.min() > 0.85 * areas.max()


def test_zooming_keeps_the_cell_under_the_pointer():
    camera = Camera.over_map(Lattice(150, 301, True, True), (900, 400))
    pointer = np.array([700]), np.array([90])
    before = camera.cells_at(*pointer)
    for _ in range(20):
        camera = camera.zoomed(1.25, (700, 90))
        assert camera.cells_at(*pointer) == before
    assert camera.scale == 64


def test_half_a_turn_shows_the_other_side_of_the_globe():
    camera = Camera.over_globe(Lattice(50, 100, False, True), (200, 200), tilt=0)
    near, far = (set(each.survey()[0].flat) for each in (camera, camera.turned(180)))
    equator = set(range(25 * 100, 26 * 100))
    assert len(near & far & equator) <= 2 and len((near | far) & equator) >= 94
