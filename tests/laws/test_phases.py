"""Each rule of the model, in a scene small enough to check by eye."""

import numpy as np
import pytest
from invariants import assert_sound
from twins.lattice import HEADINGS, MIRRORED, RING, walk
from worlds import hexagon, small, stage, step_and_list_moves

import alife
from alife.automaton.geometry import make_grid
from alife.terms import ERODED
from alife.world.rl.environment import observe
from alife.world.start import clear_path

CROOKED = [(4, 4), (4, 5), (5, 6), (5, 7), (6, 7), (3, 4)]


def marching(heading):
    rival = {"name": "puppets:Marching", "settings": {"heading": HEADINGS.index(heading)}}
    return {"organisms.learners": [rival]}


def outline(cells, shape):
    """The body unrolled onto a flat lattice, from its first cell."""
    places, queue = {cells[0]: ((0, 0), False)}, [cells[0]]
    for cell in queue:
        (row, column), flipped = places[cell]
        for heading, (down, right) in RING.items():
            other, crossed = walk(shape, "sphere", cell, MIRRORED[heading] if flipped else heading)
            if other in cells and other not in places:
                places[other] = ((row + down, column + right), flipped != crossed)
                queue.append(other)
    return [places[cell][0] for cell in cells]


def reflected(places):
    return [(-row, column - row) for row, column in places]


@pytest.mark.parametrize("heading", ["N", "NW", "S", "SE"])
@pytest.mark.parametrize("width", [21, 23, 65])
def test_a_body_walks_over_a_pole_and_keeps_its_shape(heading, width):
    for distance in range(1, 12):
        world = stage(width, 10, [(2, CROOKED)], marching(heading) | {"organisms.speed": distance})
        (organism,) = world.agents
        assert step_and_list_moves(world)[1]["travelled"] == distance
        shape = outline(CROOKED, (10, width))
        assert outline(organism.cells, (10, width)) in (shape, reflected(shape))
    assert outline(organism.cells, (10, width)) == reflected(shape)  # it is wholly across


@pytest.mark.parametrize("heading", HEADINGS)
@pytest.mark.parametrize(
    "body", [CROOKED, hexagon(2, 3), [(0, 1), (0, 2), (0, 3)], [(1, 1), (2, 2), (3, 3)]]
)
def test_on_an_even_width_a_body_is_never_torn(heading, body):
    world = stage(20, 8, [(4, body)], marching(heading))
    for _ in range(12):
        world.step()
        assert_sound(world)
        assert [organism.size for organism in world.agents] == [len(body)]


@pytest.mark.parametrize("level", range(1, 11))
def test_each_level_has_its_speed_and_vision(level):
    world = stage(61, 9, [(level, hexagon(4, 4))], marching("E"))
    world.step()
    (organism,) = world.agents
    assert (organism.speed, organism.vision) == (level - 1, 2 * level - 1)
    assert organism.cells == hexagon(4, 4 + level - 1)


def test_vision_crosses_the_pole():
    world = stage(21, 10, [(3, [(1, 2), (1, 3), (1, 4)])], wild=[(1, 14)])
    seen = observe(world._simulation, np.array([0]), alife.FEATURES)[0]
    beyond = dict(zip(HEADINGS, seen[:, alife.FEATURES.index("food_beyond")], strict=True))
    assert beyond == {"E": 0, "SE": 0, "S": 0, "W": 0, "NW": 0, "N": 1}


@pytest.mark.parametrize(("topology", "room"), [("plane", 2), ("torus", 3)])
@pytest.mark.parametrize("heading", ["W", "NW"])
def test_a_ray_that_passes_the_first_cell_finds_the_edge(heading, topology, room):
    ray = {"W": (0, 2), "NW": (2, 2)}[heading]
    body = [ray, (ray[0], 3), (ray[0] + 1, 3)] if heading == "W" else [ray, (3, 3), (4, 4)]
    beyond = {"W": (0, 20), "NW": (9, 20)}[heading]
    world = stage(21, 10, [(4, body)], {"world.topology": topology}, wild=[beyond])
    seen = observe(world._simulation, np.array([0]), ("room", "food"))[0]
    assert seen[HEADINGS.index(heading)].tolist() == [room, topology == "torus"]


def test_a_body_with_no_vision_sees_nothing():
    bodies = [(2, hexagon(4, 4)), (1, hexagon(4, 7))]
    world = stage(21, 9, bodies, {"organisms.vision": 0}, wild=[(4, 2)])
    seen = observe(world._simulation, np.array([0]), ("food", "prey", "crowd", "blocked"))
    assert not seen.any()


def test_wild_cells_in_the_way_are_eaten():
    world = stage(21, 9, [(4, hexagon(4, 4))], marching("E"), wild=[(4, 6), (3, 6), (4, 12)])
    world.step()
    assert [organism.energy for organism in world.agents] == [14 + 2]
    assert (world.cells & (world.owners < 0)).sum() == 1


@pytest.mark.parametrize(
    ("hunter", "prey_gap", "bitten"), [(2, 1, True), (3, 1, False), (3, 2, True), (2, 0, False)]
)
def test_only_the_level_below_is_bitten(hunter, prey_gap, bitten):
    bodies = [(hunter, [(4, 1), (4, 2), (4, 3)]), (1, [(4, 4), (4, 5), (4, 6), (4, 7)])]
    world = stage(21, 9, bodies, marching("E") | {"organisms.prey_gap": prey_gap})
    world.step()
    first, second = world.agents
    expected = (6 + 1.5 + 0.9 * 2, 3, 6) if bitten else (6, 4, 8)
    assert (first.energy, second.size, second.energy) == pytest.approx(expected)
    assert first.cells == bodies[0][1]


def test_a_body_cut_in_two_leaves_an_offspring():
    line = [(row, 5) for row in range(1, 9)]
    world = stage(
        21,
        11,
        [(2, [(4, 2), (4, 3), (4, 4)]), (1, line)],
        marching("E") | {"organisms.mutation": 0},
    )
    world.step()
    _, parent, child = world.agents
    assert (parent.cells, child.cells) == (line[4:], line[:3])
    assert (parent.energy, child.energy) == (8, 6)


def test_a_body_pays_for_condemned_cells_until_it_cannot():
    overrides = {"climate.all.rule": "B/S", "organisms.energy.keep_cell": 0.9}
    world = stage(21, 9, [(1, hexagon(4, 4))], overrides | {"organisms.full_size": 20})
    sizes = []
    for _ in range(3):
        world.step()
        sizes.append(sum(organism.size for organism in world.agents))
    assert sizes == [7, 7, 0]
    book = world._simulation.ledger.books[0]
    assert (book.cells_kept, book.cells_died, book.deaths[ERODED], book.deaths.sum()) == (
        15,
        6,
        1,
        1,
    )


def test_willing_neighbours_merge_into_the_next_level():
    overrides = {"organisms": {"merging": True, "maturity": 3, "genes.willingness": 1}}
    world = stage(21, 9, [(2, hexagon(4, 4)), (2, hexagon(4, 7))], overrides)
    world.run(2)
    assert len(world.agents) == 2
    world.step()
    (child,) = world.agents
    assert (child.unique_id, child.level, child.size, child.energy) == (3, 3, 14, 28)


def test_rivals_do_not_merge():
    overrides = {
        "organisms": {
            "learners": ["still", "still"],
            "maturity": 0,
            "genes.willingness": 1,
            "arising": False,
        }
    }
    world = small(overrides | {"start.founders": 60, "start.founder_levels": 1})
    dead = []
    world._simulation.listen(lambda turnover: dead.extend(turnover.dead))
    world.run(30)
    learner_of = {row.id: row.learner for row in dead}
    mergers = [
        row for row in (*dead, *world._simulation.population.organisms) if row.other_parent > 0
    ]
    assert len(mergers) > 10
    assert all(
        learner_of[row.parent] == learner_of[row.other_parent] == row.learner for row in mergers
    )


def test_a_lasting_cluster_arises_but_a_large_or_tiny_one_does_not():
    wild = [(1, 1), (1, 2), (2, 2), *hexagon(5, 10), (8, 1), (8, 2)]
    world = stage(21, 10, [], {"organisms.arising": {"after": 4}}, wild)
    world.run(3)
    assert not world.agents
    world.step()
    assert [(o.level, sorted(o.cells), o.energy) for o in world.agents] == [(1, wild[:3], 3)]


def test_without_mutation_offspring_are_copies():
    world = small(
        {
            "organisms": {"mutation": 0, "merging": False, "learners": "bayes"},
            "start.founder_levels": 1,
        }
    )
    world.run(80)
    assert len(world.agents) > 50
    assert len({(o.level, *o.genes.values()) for o in world.agents}) == 1


@pytest.mark.parametrize("topology", ["sphere", "plane"])
def test_rocks_are_pairs_that_leave_a_path_from_pole_to_pole(topology):
    world = small({"world.rocks": 200, "world.topology": topology, "start.founders": 0})
    rocks, path = world.rocks, clear_path(make_grid(30, 61, topology), seed=1)
    assert rocks.sum() == 400
    assert not (rocks & path).any()
    assert (path[1:] & path[:-1]).sum(axis=1).min() >= 4
    for cell in map(tuple, np.argwhere(rocks)):
        beside = (walk(rocks.shape, topology, cell, heading)[0] for heading in HEADINGS)
        assert any(other and rocks[other] for other in beside)
    world.run(30)
    assert_sound(world)


def test_rocks_never_live_in_the_bare_automaton():
    world = small(
        {
            "world.rocks": 50,
            "organisms": False,
            "climate": [{"name": "all", "rule": "B0123456/S0123456"}],
        }
    )
    world.step()
    assert np.array_equal(world.cells, ~world.rocks)
