"""Draw geometry.png, which shows a cell's neighbours, a body's rays and the edges of the map.

The paths come from the simulator's own steps, and the rays from a real world.
"""

import io
from collections.abc import Iterable
from itertools import pairwise, product
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import RegularPolygon

import alife
from alife.automaton.geometry import COLUMN_STEP, ROW_STEP, E, N, make_grid, mirror, walk
from alife.laws.rays import rays_of
from docs.pictures.files import save_png

HEADINGS = ("E", "SE", "S", "W", "NW", "N")
EMPTY, PALE, WILD, GREY = "#f1f1f1", "#cfe5f3", "#8fd3b6", "#555555"
BLUE, RED, PURPLE = "#0072b2", "#d55e00", "#cc79a7"  # safe for the colour-blind

Cell = tuple[int, int]


def centre(cell: Cell) -> np.ndarray:
    row, column = cell
    return np.array([column - row / 2, -row * np.sqrt(3) / 2])


def fill(axes: Axes, cells: Iterable[Cell], colour: str) -> None:
    for cell in cells:
        axes.add_patch(RegularPolygon(centre(cell), 6, radius=3**-0.5, fc=colour, ec="white"))


def write(axes: Axes, place: np.ndarray, text: str, **style: object) -> None:
    axes.text(*place, text, **{"ha": "center", "va": "center"} | style)


def arrow(axes: Axes, start: np.ndarray, end: np.ndarray, colour: str, **style: object) -> None:
    look = {"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "shrinkB": 0, "lw": 1.4}
    axes.annotate("", end, start, arrowprops=look | style, annotation_clip=False)


def stride(heading: int) -> np.ndarray:
    return centre((ROW_STEP[heading], COLUMN_STEP[heading]))


def draw_neighbours(axes: Axes) -> None:
    fill(axes, [(0, 0)], BLUE)
    write(axes, centre((0, 0)), "a cell", color="white")
    for name, row, column in zip(HEADINGS, ROW_STEP, COLUMN_STEP, strict=True):
        fill(axes, [(row, column)], PALE)
        write(axes, centre((row, column)), f"{name}\n({row}, {column})")
    axes.set_title("Six neighbours, and the step\n(rows, columns) to each")


def draw_rays(axes: Axes) -> None:
    size, middle = 21, (10, 10)
    food = np.zeros((size, size), bool)
    food[[10, 10, 7, 13, 14, 14, 12, 7], [13, 14, 7, 13, 10, 11, 7, 12]] = True
    world = alife.World({"world": {"width": size, "height": size}}, cells=food)
    body = world.place([middle, (10, 11), (11, 11), (9, 10), (9, 9)], level=2)
    other = world.place([(10, 8), (10, 7), (9, 7)])
    cells = product(range(size), repeat=2)
    fill(axes, [c for c in cells if np.hypot(*centre(c) - centre(middle)) < 4.6], EMPTY)
    fill(axes, np.argwhere(world.cells), WILD)
    fill(axes, body.cells, BLUE)
    fill(axes, other.cells, PURPLE)
    for side in rays_of(world._simulation.field, body._record):
        for ray in side:
            start, end = (centre(divmod(cell, size)) for cell in (ray[0], ray[-1]))
            arrow(axes, start, end, RED, shrinkA=9, lw=1)
    legend = {"the body": BLUE, "another body,\nwhich stops rays": PURPLE, "wild cell: food": WILD}
    for place, (name, colour) in enumerate(legend.items()):
        key = (8 + 2 * place, 15 + place)
        fill(axes, [key], colour)
        write(axes, centre(key) + np.array([0.8, 0]), name, ha="left")
    axes.update_datalim([centre((10, 20))])
    axes.set_title(f"A body of level {body.level} and its rays,\nwhich see {body.vision} cells far")


def label(axes: Axes, place: np.ndarray, outward: np.ndarray, text: str, colour: str) -> None:
    """Write just beyond the arrow that points outward from a place."""
    side = {"va": "bottom"} if outward[1] else {"ha": "left" if outward[0] > 0 else "right"}
    write(axes, place + 1.4 * outward, text, color=colour, **side)


def told(cell: Cell, heading: int) -> str:
    return f"column {cell[1]},\nheading {HEADINGS[heading]}"


def draw_path(axes: Axes, shape: Cell, start: Cell, heading: int, n: int, colour: str) -> None:
    """Number the cells of a straight walk. A step over an edge is an arrow out and an arrow in."""
    grid, path = make_grid(*shape, "sphere"), [(start, heading)]
    for _ in range(n - 1):
        row, column, crossed = walk(grid, *path[-1][0], heading)
        heading = mirror(heading) if crossed else heading
        path.append(((row, column), heading))
    for number, (cell, _) in enumerate(path, 1):
        fill(axes, [cell], colour)
        write(axes, centre(cell), str(number), color="white", weight="bold")
    for (before, leaving), (after, arriving) in pairwise(path):
        if not np.allclose(centre(before) + stride(leaving), centre(after)):
            out, back = centre(before), centre(after)
            arrow(axes, out + stride(leaving) / 2, out + 1.3 * stride(leaving), colour)
            arrow(axes, back - 1.3 * stride(arriving), back - stride(arriving) / 2, colour)
            label(axes, out, stride(leaving), f"leaves {told(before, leaving)}", colour)
            label(axes, back, -stride(arriving), f"enters {told(after, arriving)}", colour)


def draw_seam(axes: Axes) -> None:
    height, width = shape = 6, 13
    fill(axes, product(range(height), range(width)), EMPTY)
    fill(axes, product([0], range(width)), PALE)
    write(axes, centre((-1, 5)), "the seam", color=GREY, style="italic")
    write(axes, centre((0, -0.8)), "row 0: the\nnorth pole", color=GREY, ha="right")
    draw_path(axes, shape, (2, 2), N, 6, BLUE)
    draw_path(axes, shape, (4, width - 2), E, 4, RED)
    axes.update_datalim([centre((-2.3, -7)), centre((height, width + 4))])
    axes.set_title(f"Two straight walks on a sphere of {width} columns")


def draw(runs: Path) -> None:
    figure = Figure((8.5, 7.6), layout="constrained")
    panels = figure.subplot_mosaic("nr;ss", width_ratios=[1, 2.1], height_ratios=[1.1, 1])
    for axes, panel in zip(panels.values(), (draw_neighbours, draw_rays, draw_seam), strict=True):
        panel(axes)
        axes.set_aspect("equal")
        axes.autoscale_view()
        axes.set_axis_off()
    figure.savefig(png := io.BytesIO(), format="png", dpi=100, bbox_inches="tight")
    save_png(png.getvalue(), "geometry.png")
