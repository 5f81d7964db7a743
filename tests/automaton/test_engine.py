import re
import shutil
import subprocess
from itertools import product

import numpy as np
import pytest
from scipy import stats
from twins import chance, lattice

import alife
from alife.automaton.engine import Automaton, Zone
from alife.automaton.geometry import OUTSIDE, cross_to, make_grid, mirror, neighbour
from alife.automaton.rules.table import Rule
from alife.jit import draws

TOPOLOGIES = ("sphere", "torus", "cylinder", "plane")
SHAPES = [
    (topology, neighbourhood, width)
    for topology, neighbourhood, width in product(
        TOPOLOGIES, lattice.STEPS, (3, 4, 5, 61, 62, 63, 64, 65, 126, 127, 128, 301)
    )
    if topology != "sphere" or neighbourhood == "triangular" or width % 2 == 0
]


def bare(width, height, climate, cells=None, **world):
    shape = {"width": width, "height": height, **world}
    return alife.World({"world": shape, "climate": climate, "organisms": False}, cells=cells)


def random_rule(rng, n_neighbours):
    birth, survival = (
        "".join(str(n) for n in range(n_neighbours + 1) if rng.random() < 0.5) for _ in "bs"
    )
    return f"B{birth}/S{survival}"


@pytest.mark.parametrize(("topology", "neighbourhood", "width"), SHAPES)
def test_the_field_equals_a_plain_automaton(topology, neighbourhood, width):
    rng, height = np.random.default_rng(width), 7
    for shares in ([1], [0.15, 0.55, 0.3]):
        n = len(lattice.STEPS[neighbourhood])
        climate = [
            {"name": f"band {i}", "share": s, "rule": random_rule(rng, n)}
            for i, s in enumerate(shares)
        ]
        cells = rng.random((height, width)) < 0.5
        world = bare(width, height, climate, cells, topology=topology, neighbourhood=neighbourhood)
        rules = lattice.rules_by_row(world.config.climate, height)
        twin = lattice.Automaton(cells.shape, topology, neighbourhood, rules)
        for _ in range(8):
            world.step()
            cells = twin.step(cells)
            assert np.array_equal(world.cells, cells)


@pytest.mark.parametrize(("topology", "width"), list(product(TOPOLOGIES, (6, 65))))
def test_a_table_sees_each_neighbour_in_its_place(topology, width):
    """Rules that copy one neighbour, which counting cannot express."""
    cells = np.random.default_rng(1).random((5, width)) < 0.5
    bit_of = {"NW": 8, "N": 7, "W": 5, "E": 3, "S": 1, "SE": 0}
    for heading, bit in bit_of.items():
        rule = Rule(bytes(arrangement >> bit & 1 for arrangement in range(512)))
        automaton = Automaton(make_grid(5, width, topology), "triangular", [Zone(range(5), rule)])
        automaton.cells = cells
        automaton.advance()
        for cell, state in np.ndenumerate(automaton.cells):
            source, _ = lattice.walk(cells.shape, topology, cell, heading)
            assert state == (source is not None and cells[source])


@pytest.mark.skipif(not shutil.which("bgolly"), reason="Golly is not installed")
@pytest.mark.parametrize(
    ("rule", "neighbourhood", "suffix"),
    [
        ("B2/S12", "triangular", "H"),
        ("B23/S23", "triangular", "H"),
        ("B3/S23", "moore", ""),
        ("B13/S012", "von-neumann", "V"),
    ],
)
@pytest.mark.parametrize("width", [63, 64, 130])
def test_the_torus_equals_golly(tmp_path, rule, neighbourhood, suffix, width):
    height, cells = 40, np.random.default_rng(width).random((40, width)) < 0.35
    rows = "$\n".join("".join("bo"[cell] for cell in row.tolist()) for row in cells)
    header = f"x = {width}, y = {height}, rule = {rule}{suffix}:T{width},{height}"
    (tmp_path / "in.rle").write_text(f"{header}\n{rows}!\n")
    subprocess.run(
        ["bgolly", "-q", "-q", "-m", "50", "-o", "out.rle", "in.rle"], cwd=tmp_path, check=True
    )
    body = "".join((tmp_path / "out.rle").read_text().splitlines()[1:])
    drawn = "".join(token * int(n or 1) for n, token in re.findall(r"(\d*)([bo$])", body))
    golly = {
        (r, c) for r, row in enumerate(drawn.split("$")) for c, x in enumerate(row) if x == "o"
    }

    climate = [{"name": "all", "rule": rule}]
    world = bare(width, height, climate, cells, topology="torus", neighbourhood=neighbourhood)
    world.run(50)
    ours = np.argwhere(world.cells)
    assert len(golly) > 100
    assert set(map(tuple, (ours - ours.min(axis=0)).tolist())) == golly  # Golly crops


@pytest.mark.parametrize("spores", [0.001, 0.06, 0.25, 1 / 3, 0.9])
def test_spores_fall_at_their_rate_and_independently(spores):
    climate = [{"name": "all", "rule": "B/S0123456", "spores": spores}]
    automaton = bare(301, 200, climate)._simulation.cell_grid.automaton
    fields = []
    for _ in range(20):
        automaton.cells = np.zeros((200, 301), bool)
        automaton.advance()
        fields.append(automaton.cells)
    fields = np.array(fields)
    assert stats.binomtest(int(fields.sum()), fields.size, spores).pvalue > 1e-3
    assert stats.chisquare(fields.sum(axis=(0, 1))).pvalue > 1e-3  # no column is favoured
    for pairs in (
        fields[1:] & fields[:-1],
        fields[:, 1:] & fields[:, :-1],
        fields[..., 1:] & fields[..., :-1],
    ):
        assert stats.binomtest(int(pairs.sum()), pairs.size, spores**2).pvalue > 1e-4


def test_spores_keep_to_their_band_and_match_the_plain_draw():
    climate = [
        {"name": name, "share": 0.25, "rule": "B/S0123456", "spores": spores}
        for name, spores in zip("abcd", (0, 0.3, 1, 0.06), strict=True)
    ]
    world = bare(130, 8, climate, np.zeros((8, 130)))
    world.step()
    key = chance.key_for(1, 1, chance.SPORES)
    for (row, column), live in np.ndenumerate(world.cells):
        assert live == chance.is_spore(key, 130, row, column, climate[row // 2]["spores"])


@pytest.mark.parametrize(("start", "expected"), [(False, 5), (True, 40_000 - 5)])
def test_noise_sets_cells_live_and_dead(start, expected):
    world = bare(
        200, 200, [{"name": "all", "rule": "B/S0123456"}], np.full((200, 200), start), noise=5
    )
    world.step()
    assert world.cells.sum() == expected


@pytest.mark.parametrize(("topology", "width"), list(product(TOPOLOGIES, (3, 4, 7, 8))))
def test_every_step_can_be_walked_back(topology, width):
    grid = make_grid(4, width, topology)
    for cell, heading in product(range(4 * width), range(6)):
        there, crossed = cross_to(grid, cell, heading)
        expected, _ = lattice.walk(
            (4, width), topology, divmod(cell, width), lattice.HEADINGS[heading]
        )
        assert (None if there == OUTSIDE else divmod(there, width)) == expected
        if there != OUTSIDE:
            assert (
                neighbour(grid, there, ((mirror(heading) if crossed else heading) + 3) % 6) == cell
            )


def test_draws_are_splitmix64():
    assert chance.word(1234567, 0) == 6457827717110365317  # the generator's published first output
    key = draws.key_for(7, 8, 9)
    assert key == chance.key_for(7, 8, 9)
    drawn = draws.uniforms(key, np.array([5, 2]), 3, first=1)
    assert drawn.tolist() == [
        [chance.uniform(chance.fold(key, i), n) for n in (1, 2, 3)] for i in (5, 2)
    ]


def test_barren_is_upside_down():
    world = alife.World(alife.load_scenario("barren", {"organisms": False}))
    world.run(200)
    polar, temperate, equator = (
        world.cells[rows].mean() for rows in (np.s_[:15], np.s_[20:55], np.s_[62:88])
    )
    assert equator < 0.01 < temperate < 0.1 < 0.3 < polar
