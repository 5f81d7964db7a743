"""Drawing, erasing, stamping and the rays that are drawn."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_sound, stock_and_books
from twins.lattice import neighbours
from visiting import write_tiny
from worlds import crowded_scenarios, stage

import alife
from alife import lab
from alife.automaton.projection import Lattice
from alife.laws.rays import rays_of
from alife.organisms.field import WILD
from alife.terms import FOOD, FOOD_BEYOND
from alife.web.brushes import Stamp, stroke
from alife.web.opening import open_blank
from alife.world import painting
from alife.world.checkpoint import SavedState
from alife.world.pictures.camera import Camera
from alife.world.rl.environment import observe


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

    for turns in range(6):
        own = points(Stamp("lwss", turns))
        assert points(Stamp("lwss", turns + 1)) == pytest.approx(own * np.exp(1j * np.pi / 3))
        assert points(Stamp("lwss", -turns, mirrored=True)) == pytest.approx(-own.conj())


@pytest.mark.parametrize("ending", [".rle", ".cells", ".lif", ".txt"])
def test_draw_a_glider_save_it_load_it_and_run_it(visit, ending):
    artist, glider = visit(open_blank()), [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)]
    assert "no live cell" in artist.act("download", "pattern")["refusals"]["pattern"]
    for row, column in glider:
        artist.act("paint", [artist.pixel(250 + row, 250 + column)], 0, True)
    saved = artist.download("pattern", ending)
    assert list(map(tuple, np.argwhere(lab.load_pattern(saved).cells))) == glider
    watcher = visit(saved)
    before = np.argwhere(watcher.world.cell_grid.cells)
    watcher.step(8)
    assert np.array_equal(np.argwhere(watcher.world.cell_grid.cells), before + 2)
    assert watcher.act("clear")["view"]["count"] == 0 and watcher.act("undo")["view"]["count"] == 5


@pytest.mark.parametrize(
    ("turns", "mirrored", "heading"),
    [(0, False, (1, 1)), (1, False, (-1, 1)), (0, True, (-1, 1)), (2, False, (-1, -1))],
)
def test_a_stamped_glider_flies_the_way_it_was_turned(visit, turns, mirrored, heading):
    artist, stamp = visit(open_blank()), ["glider", turns, mirrored]
    assert artist.act("aim", [99, 99], stamp)["overlay"]["stamp"].count("M") == 5
    artist.act("stamp", [99, 99], stamp)
    fate = lab.classify(lab.Pattern(artist.world.cell_grid.cells))
    assert (fate.period, fate.dx, fate.dy) == (4, *heading)
    assert "no sense" in artist.act("stamp", [9, 9], ["../glider", 0, False])["message"]


def test_the_rule_of_one_band_or_of_all_can_be_changed(visit):
    tab = visit(write_tiny())
    assert tab.act("aim", tab.pixel(10, 20), None)["aimed_band"] == 2
    tab.act("set_climate", None, "rule", "B2/S2")
    assert tab.seen["laws"]["climates"][-1]["values"]["rule"] == "B2/S2"
    tab.act("set_climate", 2, "rule", "B/S")
    rules = [each["values"]["rule"] for each in tab.seen["laws"]["climates"]]
    assert rules == ["B2/S2", "B2/S2", "B/S", "B2/S2", "B2/S2", None]
