"""Bodies with tissues, and the colours of roles and species."""

import io
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from alife.organisms.roles.table import USUAL_ROLES
from alife.world.pictures import colouring, palette
from alife.world.pictures.camera import Camera
from alife.world.pictures.picture import Renderer, map_picture
from alife.world.pictures.scene import Scene

# Machado, Oliveira and Fernandes (2009), at full severity, for linear light.
SIGHTS = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
LEAF, MOUTH, MUSCLE, SHELL = range(1, 5)
COLOURS = [*USUAL_ROLES.colours.values()]
# The first three touch, and the last has a step in every direction.
BODIES = [
    {(3, 3): LEAF, (3, 4): SHELL, (3, 5): LEAF},
    {(4, 4): SHELL, (4, 5): SHELL, (5, 5): MOUTH},
    {(4, 6): SHELL, (5, 6): SHELL, (6, 7): SHELL},
    {(8, 10): MOUTH, (8, 11): MUSCLE, (9, 12): MOUTH, (10, 12): MOUTH},
]
WILD, ROCK = (6, 14), (2, 9)


def scene():
    owners, roles = np.full((2, 12, 20), -1)
    for number, body in enumerate(BODIES):
        for cell, role in body.items():
            owners[cell], roles[cell] = number, role
    cells, rocks, bands = owners >= 0, np.zeros(owners.shape, bool), np.zeros(12, int)
    cells[WILD] = rocks[ROCK] = True
    levels, names = (owners >= 0).astype(np.int8), np.array(["Bodi", "Kema"])
    species = np.where(owners >= 0, owners > 0, -1)
    field = (cells, rocks, owners, levels, bands, "sphere", "triangular", bands)
    return Scene(*field, roles, species, names)


def assert_colours(picture, camera, expected, within=8):
    x, y, _ = camera.pixels_of(np.array([row * 20 + column for row, column in expected]))
    shown = picture[np.rint(y).astype(int), np.rint(x).astype(int), :3].astype(int)
    assert abs(shown - palette.rgb(*expected.values())).max() <= within


@pytest.mark.parametrize("sight", SIGHTS)
def test_roles_are_told_apart_with_any_sight(sight):
    shown = palette.rgb(*COLOURS, palette.WILD, palette.ROCK) / 255
    linear = ((np.vstack([shown, palette.rgb(palette.EMPTY) / 255]) + 0.055) / 1.055) ** 2.4
    x, y, z = np.cbrt(TO_XYZ @ (SIGHTS[sight] @ linear.T).clip(0, 1))
    lab = np.c_[116 * y, 500 * (x - y), 200 * (y - z)]
    pairs = [(a, b) for a, b in combinations(range(len(lab)), 2) if a < len(COLOURS)]
    assert min(np.linalg.norm(lab[a] - lab[b]) for a, b in pairs) > 20


@pytest.mark.parametrize("by", [None, "species", "level"])
def test_each_cell_has_its_colour(by):
    expected = {WILD: palette.WILD, ROCK: palette.ROCK}
    for number, body in enumerate(BODIES):
        whole = {"species": palette.of_species("Kema" if number else "Bodi")}
        whole["level"] = palette.LEVELS[0]
        expected |= {cell: whole.get(by, COLOURS[role]) for cell, role in body.items()}
    picture = map_picture(scene(), 180, by)
    assert_colours(picture, Camera.over_map(scene().lattice, picture.shape[1::-1]), expected)


def test_the_legend_of_species_begins_with_the_largest():
    entries = colouring.scheme_of_cells("species", scene()).legend.entries
    assert entries == [(name, palette.of_species(name)) for name in ("Kema", "Bodi")]


@pytest.mark.parametrize(("scale", "globe"), [(5.3, False), (16, False), (30, True)])
def test_each_body_is_one_shape_apart_from_the_others(scale, globe):
    """At 16 pixels to a cell, some lie just on the line between two cells."""
    three = scene()._replace(roles=np.where(scene().owners >= 0, SHELL, -1))
    camera = replace(Camera.over_map(three.lattice, (260, 260)), scale=scale, globe=globe)
    lens, inked = (
        Renderer(camera.at(2.5 + 0.5 / scale, 3.7), three.band_of_row),
        colouring.ink_scene(three),
    )
    picture = lens.draw(inked)[..., :3]
    owners = inked.owners[lens.shown]
    shapes, n_shapes = ndimage.label((picture[..., 0] < 110) & np.isin(owners, [0, 1, 2]))
    assert n_shapes == len({*zip(shapes[shapes > 0], owners[shapes > 0], strict=True)}) == 3
    assert np.array_equal(Image.open(io.BytesIO(lens.png(inked))).convert("RGB"), picture)
