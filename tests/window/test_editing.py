"""Editing, strokes and rays, with no window."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_sound, stock_and_books
from twins.lattice import neighbours
from worlds import crowded_scenarios, stage

import alife
from alife.laws.rays import rays_of
from alife.organisms.state import WILD
from alife.render.camera import Camera
from alife.render.projection import Lattice
from alife.terms import FOOD, FOOD_BEYOND
from alife.watching.brushes import Stamp, stroke
from alife.world.checkpoint import SavedState
from alife.world.editing import painting
from alife.world.looking import observe


@settings(max_examples=20)
@given(crowded_scenarios(st.just("greedy")), st.integers(0, 1000))
def test_any_edit_keeps_the_invariants_and_the_books(scenario, seed):
    world, rng = alife.World(scenario), np.random.default_rng(seed)
    for _ in range(8):
        cells, live = rng.integers(world.cells.size, size=25), bool(rng.random() < 0.3)
        expected = world.cells
        expected.put(cells, live)
        painting.paint(world._simulation, cells, live)
        assert np.array_equal(world.cells, expected & ~world.rocks)
        assert_sound(world)
        stock, books = stock_and_books(world)
        assert stock == pytest.approx(books)
        revived = SavedState.of(world._simulation).revive()
        world.step()
        revived.advance()
        assert np.array_equal(revived.per_cell("id", -1), world.owners)


def test_a_cut_body_keeps_its_largest_piece_while_that_can_live():
    world = stage(21, 9, [(2, [(4, column) for column in range(3, 10)])])
    (organism,) = world.agents
    painting.paint(world._simulation, np.array([4 * 21 + 5]), live=False)
    assert organism.cells == [(4, 6), (4, 7), (4, 8), (4, 9)] and organism.energy == 14
    assert world.cells[4, 3:5].all()
    painting.paint(world._simulation, np.array([4 * 21 + 7]), live=False)
    assert not organism.alive and world.cells.sum() == 5


@settings(max_examples=15)
@given(crowded_scenarios(st.just("greedy")))
def test_the_rays_that_are_drawn_hold_the_food_that_is_sensed(scenario):
    world = alife.World(scenario)
    world.run(4)
    simulation = world._simulation
    wild = simulation.field.occupant <= WILD
    for slot in simulation.population.slots:
        sides = rays_of(simulation.field, simulation.population.table[slot])
        drawn = [sum(wild[ray].sum() for ray in side) for side in sides]
        (seen,) = observe(simulation, np.array([slot]), alife.FEATURES)
        assert drawn == (seen[:, FOOD] + seen[:, FOOD_BEYOND]).tolist()


@pytest.mark.parametrize("view", [Camera.over_map, Camera.over_globe])
@pytest.mark.parametrize("zoom", [1, 7, 30])
def test_a_stroke_has_no_gaps(view, zoom):
    camera = view(Lattice(400, 801, True, True), (200, 100)).zoomed(zoom).turned(170)
    for start, end in np.random.default_rng(zoom).integers((72, 22), (128, 78), (8, 2, 2)).tolist():
        cells = [divmod(cell, 801) for cell in stroke(camera, start, end).tolist()]
        assert len(set(cells)) > 1
        for here, there in pairwise(cells):
            assert here == there or there in neighbours((400, 801), "sphere", "triangular", here)


def test_turning_a_stamp_on_hexagons_keeps_its_shape():
    lattice = Lattice(41, 41, True, True)

    def points(stamp):
        x, y = lattice.centres(stamp.cells(lattice, 20 * 41 + 20))
        middle_x, middle_y = lattice.centres(np.array(20 * 41 + 20))
        return x - middle_x + 1j * (y - middle_y)

    stamp = Stamp("lwss")
    for _ in range(6):
        assert points(stamp.turned()) == pytest.approx(points(stamp) * np.exp(1j * np.pi / 3))
        assert points(stamp.flipped()) == pytest.approx(-points(stamp).conj())
        stamp = stamp.turned()
