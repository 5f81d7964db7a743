"""Assemble the catalogue's memory cell, searching for each part's offset and phase.

    python -m analysis.lab.memory_cell

It rewrites the catalogue's memory-cell.rle and memory-cell-set.rle, and the picture beside it.

Gun A fires south-east and gun B north-east, and their streams cancel. A glider that knocks a hole
in A's stream lets one of B's through. The duplicator doubles that one, and the buckaroo turns one
copy back into A's stream.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from alife import lab
from alife.lab.arranging import combine, orientations, shifted, turned, window
from alife.lab.colliding import FiringRange
from alife.lab.fate import Cycle, find_fate

ROOT = Path(__file__).parents[2]
PERIOD = 30
PATIENCE = 1500  # steps in which a candidate must have settled
NE, NW, SW = (0.25, -0.25), (-0.25, -0.25), (-0.25, 0.25)
CREDIT = "Assembled by search, from parts by Bill Gosper, Dieter Leithner and David Buckingham"
LABELS = {
    "gun A": (10, 14),
    "gun B": (52, 88),
    "setting glider": (20, 67),
    "streams cancel": (100, 76),
    "duplicator": (143, 42),
    "buckaroo": (84, -7),
    "output": (152, 8),
}


def heading(ships: list[Cycle], velocity: tuple[float, float]) -> Cycle | None:
    return next((ship for ship in ships if ship.velocity == velocity), None)


def response(machine: Cycle, glider: lab.Pattern) -> list[Cycle]:
    """Return the ships that leave when a glider joins a machine, if the machine survives."""
    fate = find_fate(combine(machine.at(glider.generation), glider), PATIENCE, 2 * PERIOD)
    if fate and not fate.fired and fate.core.start == machine.at(fate.core.start.generation):
        return fate.escaped
    return []


def cancelling_guns() -> Iterator[Cycle]:
    """Pairs of guns whose streams meet far from A and leave nothing."""
    gun_a = lab.load_pattern("gosper-gun")
    for dx, phase in product(range(8), range(PERIOD)):
        gun_b = shifted(turned(lab.run(gun_a, phase), 2, mirror=True), 44 + dx, 100)
        fate = find_fate(lab.run(combine(gun_a, gun_b), 20 * PERIOD), PATIENCE, 2 * PERIOD)
        if fate and not fate.fired and fate.core.period == PERIOD:
            yield Cycle(fate.core.at(0), PERIOD)


def triggers(guns: Cycle) -> Iterator[tuple[Cycle, Cycle]]:
    """Outside gliders that knock a clean hole, each with the glider that it lets through."""
    glider = turned(lab.load_pattern("glider"), 3)
    for dx, phase in product(range(2), range(PERIOD)):
        trigger = Cycle(replace(shifted(glider, 20 + dx, 62), generation=phase), 4, 1, -1)
        ships = response(guns, trigger.start)
        if len(ships) == 1 and ships[0].velocity == NE and not on_one_lane(ships[0], trigger):
            yield trigger, ships[0]


def on_one_lane(a: Cycle, b: Cycle) -> bool:
    """Whether two gliders that head north-east follow each other."""
    return any(
        np.array_equal(phase.cells, b.start.cells) and sum(phase.box[:2]) == sum(b.start.box[:2])
        for phase in a.phases()
    )


def placements(name: str, glider: Cycle, times: range) -> Iterator[tuple[Cycle, list[Cycle]]]:
    """Set a catalogue part to catch a glider at each of some times, and give what leaves it."""
    part = lab.load_pattern(name)
    aim = re.search(r"heading (\w+), lane (-?\d+), phase (\d+)", part.comments[-1])
    firing_range = FiringRange(part)
    wanted = firing_range.glider(aim[1], int(aim[2]), int(aim[3])).start
    ready = firing_range.target.at(wanted.generation)
    for time in times:
        actual = glider.at(time)
        for its_glider, its_body in zip(orientations(wanted), orientations(ready), strict=True):
            if np.array_equal(its_glider.cells, actual.cells):
                dx, dy = np.subtract(actual.corner, its_glider.corner)
                placed = Cycle(replace(shifted(its_body, dx, dy), generation=time), PERIOD)
                yield placed, response(placed, actual)


def time_at_row(glider: Cycle, y: int) -> int:
    return glider.start.generation + 4 * glider.dy * (y - glider.start.box.top)


def loops(guns: Cycle, freed: Cycle) -> Iterator[tuple[Cycle, Cycle]]:
    """Place a duplicator and a reflector that send the freed glider back to free another."""
    first = time_at_row(freed, 75)
    for duplicator, copies in placements("duplicator", freed, range(first, first + 8)):
        if (copy := heading(copies, NW)) is None:
            continue
        soonest = time_at_row(copy, 16)
        for reflector, ships in placements("buckaroo", copy, range(soonest, soonest + 60)):
            if (back := heading(ships, SW)) is None:
                continue
            again = response(guns, back.start)
            if len(again) == 1 and again[0].velocity == NE and on_one_lane(again[0], freed):
                yield duplicator, reflector


def search() -> tuple[lab.Pattern, lab.Pattern]:
    """Find the first cell that is silent until set and then fires for ever, in both states."""
    for guns in cancelling_guns():
        for trigger, freed in triggers(guns):
            for parts in loops(guns, freed):
                unset = combine(guns.at(0), *(part.at(0) for part in parts))
                armed = combine(unset, trigger.at(0))
                silent = lab.classify(unset, PATIENCE).kind == "oscillator"
                if silent and lab.classify(armed).kind == "gun":
                    return unset, armed
    raise SystemExit("No offsets work in the ranges searched.")


def draw(armed: lab.Pattern, period: int, path: Path) -> None:
    """Draw the cell at its start, over all cells that are live in its first two periods."""
    tracks = combine(*Cycle(armed, 2 * period).phases())
    box = armed.box._replace(top=armed.box.top - 10, right=armed.box.right + 25)
    figure = Figure(figsize=(8, 6), layout="constrained")
    axes = figure.subplots()
    shades = 0.15 * window(tracks, box) + 0.85 * window(armed, box)
    axes.imshow(shades, cmap="binary", extent=(box.left, box.right, box.bottom, box.top))
    for label, place in LABELS.items():
        axes.text(*place, label, color="tab:blue", ha="center", va="center")
    axes.set_axis_off()
    figure.savefig(path, dpi=110)


def main() -> None:
    unset, armed = search()
    period = lab.classify(armed).period
    claims = {
        "memory-cell": (unset, "A one-bit memory, unset: it emits nothing."),
        "memory-cell-set": (
            armed,
            f"The memory cell and the glider that sets it: it emits a glider every {period} steps.",
        ),
    }
    for name, (pattern, claim) in claims.items():
        entry = replace(pattern, name=name, author=CREDIT, comments=(claim,))
        lab.write_pattern(entry, ROOT / f"alife/lab/entries/{name}.rle")
        print(f"{name}: {pattern.population} cells, {pattern.width} x {pattern.height}. {claim}")
    draw(armed, period, Path(__file__).with_suffix(".png"))


if __name__ == "__main__":
    main()
