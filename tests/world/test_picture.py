import subprocess
import sys

import numpy as np

from alife.organisms.traits.listed import TRAITS
from alife.world.pictures import colouring, palette
from alife.world.pictures.camera import Camera
from alife.world.pictures.picture import Renderer, globe_picture, map_picture
from alife.world.pictures.scene import Scene


def scene():
    """Row 2 holds a wild cell, a rock, and a cell of each of two touching organisms."""
    levels, owners = np.zeros((6, 9), np.int8), np.full((6, 9), -1)
    levels[2, 5:7], owners[2, 5:7] = 7, (1, 2)
    cells, rocks = levels > 0, np.zeros((6, 9), bool)
    cells[2, 1] = rocks[2, 3] = True
    bands = np.repeat([0, 1], 3)
    return Scene(cells, rocks, owners, levels, bands, "plane", "moore", bands)


def colour(pixel):
    return "#" + bytes(pixel[:3].tolist()).hex().upper()


def test_cells_have_the_colours_of_the_palette():
    middles = map_picture(scene(), 90)[5::10, 5::10]
    shown = [colour(middles[2, column]) for column in (1, 3, 5)]
    assert shown == [palette.WILD, palette.ROCK, palette.LEVELS[6]]
    assert colour(middles[0, 0]) == colour(middles[2, 0]) != colour(middles[3, 0])


def test_touching_bodies_and_bands_are_parted_by_lines():
    lightness = map_picture(scene(), 54).sum(axis=2)  # too far off for the grid
    assert lightness[15, 36] < 0.7 * lightness[15, 35]
    assert lightness[18, 2] < 0.8 * lightness[19, 2]
    assert lightness[12, 2] == lightness[13, 2]


def test_what_lies_off_the_field_is_paper():
    camera = Camera.over_map(scene().lattice, (200, 60))
    picture = Renderer(camera, scene().band_of_row).draw(colouring.ink_scene(scene()))
    assert colour(picture[30, 0]) == colour(globe_picture(scene(), 50)[0, 0]) == palette.PAPER


def test_each_legend_explains_its_colours():
    fields = [
        ("level", int),
        ("learner", int),
        ("lineage", int),
        ("energy", float),
        ("n_cells", int),
        ("mind_level", int),
        ("body_rule", int),
    ]
    organisms = np.array(
        [(3, 1, 40, 2.0, 4, 1, 4), (10, 0, 7, 32.0, 4, 2, -1), (3, 1, 40, 9.0, 3, 1, 260)], fields
    )
    expected = {
        "learner": ["b", "a", "b"],
        "lineage": ["40 (2)", "7 (1)", "40 (2)"],
        "energy": ["0+", "7+", "3+"],
        "form": ["L3 M1 B2/S", "L10 M2", "L3 M1 B2/S1"],
        "mind": ["1", "2", "1"],
        "body_rule": ["B2/S", "none", "B2/S1"],
    }
    for by in {*colouring.COLOURINGS} - {*colouring.OF_A_SCENE}:
        colours, choices, legend = (
            colouring.by_learner(organisms["learner"], ["a", "b"])
            if by == "learner"
            else colouring.scheme_of_organisms(by, organisms, 8, [kind() for kind in TRAITS])
        )
        label_of = {each: label for label, each in legend.entries}
        assert [label_of[colours[choice]] for choice in choices] == expected[by]


def test_the_renderer_needs_no_kernel_and_no_window():
    code = "import sys, alife.world.pictures.picture; print({'numba', 'mesa'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
