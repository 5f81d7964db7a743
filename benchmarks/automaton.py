"""The bare automaton against its peers, on a 1024 x 1024 torus from a 35% soup."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from subprocess import run
from warnings import catch_warnings

import numpy as np
from timing import Row, best_in_turns, seconds

import alife
from alife import lab

SIDE, STEPS, ROUNDS = 1024, 1000, 5
SOUP = np.random.default_rng(1).random((SIDE, SIDE)) < 0.35
HEX = {"rule": "B2/S12", "neighbourhood": "triangular"}
LIFE = {"rule": "B3/S23", "neighbourhood": "moore"}


def world_of(rule, neighbourhood, topology="torus", climate=None, cells=SOUP):
    shape = dict(zip(("height", "width"), cells.shape, strict=True))
    scenario = {
        "world": shape | {"topology": topology, "neighbourhood": neighbourhood},
        "climate": climate or [{"name": "all", "rule": rule}],
        "organisms": False,
    }
    return alife.World(scenario, cells=cells)


def ours(steps=STEPS, **kind):
    """Like each peer below: the seconds that the steps take, and the field after them."""
    world = world_of(**kind)
    return seconds(lambda: world.run(steps)), world.cells


def with_numpy():
    """B2/S12 on six neighbours, a byte a cell, with no array made inside the loop."""
    padded = np.pad(SOUP, 1).astype(np.uint8)
    cells, counts = padded[1:-1, 1:-1], np.empty(SOUP.shape, np.uint8)

    def steps():
        for _ in range(STEPS):
            padded[:, 0], padded[:, -1] = padded[:, -2], padded[:, 1]
            padded[0], padded[-1] = padded[-2], padded[1]
            np.add(padded[:-2, :-2], padded[:-2, 1:-1], out=counts)
            for other in (padded[1:-1, :-2], padded[1:-1, 2:], padded[2:, 1:-1], padded[2:, 2:]):
                np.add(counts, other, out=counts)
            # Born on 2 and kept on 1 or 2: for a live cell, round the count up to even.
            np.add(counts, cells, out=counts)
            np.bitwise_or(counts, cells, out=counts)
            np.subtract(counts, cells, out=counts)
            np.equal(counts, 2, out=cells.view(bool))

    return seconds(steps), cells.astype(bool)


def with_golly(rule):
    """Run bgolly on the soup. The time to load and save the file is taken off."""
    with tempfile.TemporaryDirectory() as folder:
        start, end = Path(folder, "start.rle"), Path(folder, "end.rle")
        lab.write_pattern(lab.Pattern(SOUP, f"{rule}:T{SIDE},{SIDE}"), start)

        def golly(steps):
            command = ["bgolly", "-a", "QuickLife", "-q", "-q", "-m", str(steps), "-o", end, start]
            run(command, check=True, capture_output=True)

        loading = seconds(lambda: golly(1))
        return seconds(lambda: golly(STEPS)) - loading, lab.load_pattern(end).cells


def with_lifelib():
    """Run lifelib on the open plane, since it has no torus, and give only the population."""
    with redirect_stdout(sys.stderr):  # it compiles itself on first use
        import lifelib

        tree = lifelib.load_rules("b3s23").lifetree(memory=2000)
    pattern, populations = tree.pattern(lab.format_pattern(lab.Pattern(SOUP, "B3/S23"))), []
    return seconds(lambda: populations.append(pattern[STEPS].population)), populations[0]


def with_mesa(side=100, steps=10):
    """Run Mesa's Life on a corner of the soup for a few steps, and scale its time up."""
    from mesa.examples import ConwaysGameOfLife

    with catch_warnings(action="ignore"):  # about a generator that the example does not use
        model = ConwaysGameOfLife(width=side, height=side)
    for agent in model.agents:
        agent.state = int(SOUP[agent.cell.coordinate])
    time = seconds(lambda: [model.step() for _ in range(steps)])
    cells = np.zeros((side, side), bool)
    for agent in model.agents:
        cells[agent.cell.coordinate] = agent.state
    return time * SOUP.size * STEPS / (cells.size * steps), cells


def against(what, kind, peer, expected):
    """Compare our best time with that of a peer, taken in turns."""
    our_times, their_times = [], []
    for _ in range(ROUNDS):
        our_times.append(ours(**kind)[0])
        time, result = peer()
        their_times.append(time)
        if not np.array_equal(result, expected):
            raise SystemExit(f"{what}: the results differ")
    rate, their_rate = (SOUP.size * STEPS / min(times) for times in (our_times, their_times))
    result = f"{rate / their_rate:,.0f}x ({rate:.1e} against {their_rate:.1e})"
    return f"{kind['rule']} against {what}, cells a second", result


def measure() -> Iterator[Row]:
    hex_cells, life_cells = ours(**HEX)[1], ours(**LIFE)[1]
    yield against("NumPy", HEX, with_numpy, hex_cells)
    if shutil.which("bgolly"):
        hex_box, life_box = lab.Pattern(hex_cells).cells, lab.Pattern(life_cells).cells
        yield against("bgolly", HEX, lambda: with_golly("B2/S12H"), hex_box)
        yield against("bgolly", LIFE, lambda: with_golly("B3/S23"), life_box)
    else:
        yield "Against bgolly", "Golly is not installed"
    plane = ours(**LIFE, topology="plane", cells=np.pad(SOUP, STEPS // 2 + 20))[1]
    yield against("lifelib", LIFE, with_lifelib, plane.sum())
    corner = ours(10, **LIFE, cells=SOUP[:100, :100])[1]
    yield against("Mesa's Life example", LIFE, with_mesa, corner)

    spheres = [world_of(**HEX, topology="sphere", climate=name) for name in ("barren", "earth")]
    runs = [lambda world=world: world.run(STEPS) for world in (world_of(**HEX), *spheres)]
    torus, sphere, spores = best_in_turns(4 * ROUNDS, *runs)
    yield "Time of a sphere with five bands, to the torus", f"{sphere / torus:.2f}x"
    yield "Time with `earth`'s spores, to without", f"{spores / sphere:.1f}x"
