"""From pictures, grids and circles to each cell's region."""

import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import alife
from alife.scenario.maps.atlas import atlas_of, lattice_of
from alife.world.pictures.camera import Camera

pytestmark = pytest.mark.usefixtures("workdir")

COLOURS = {"sea": "#2040ff", "marsh": "#00a000", "sand": "#f0d060"}
PAINTED = [{"name": name, "colour": colour} for name, colour in COLOURS.items()]
NUMBERED = [{"name": name, "value": n} for n, name in enumerate(COLOURS)]


def painting(size=(360, 180)):
    picture = Image.new("RGB", (360, 180), COLOURS["sea"])
    pen = ImageDraw.Draw(picture)
    pen.rectangle((30, 20, 129, 159), COLOURS["marsh"])
    pen.ellipse((200, 30, 330, 110), COLOURS["sand"])
    return picture.resize(size, Image.Resampling.NEAREST)


def numbers():
    pixels = np.asarray(painting())
    return (pixels[..., 2] < 200).astype(int) + (pixels[..., 0] > 200)


def scenario(geography, **world):
    return alife.load_scenario(
        {"world": {"width": 91, "height": 45} | world, "geography": geography}
    )


def regions(file, listed=PAINTED, **world):
    return atlas_of(scenario({"map": file, "regions": listed}, **world)).regions


def clean():
    painting().save("clean.png")
    return regions("clean.png")


def clean_grid():
    np.save("clean.npy", numbers())
    found = regions("clean.npy", NUMBERED)
    assert (found == clean()).mean() > 0.99  # a picture is made smaller first
    return found


def refused(geography, message):
    with pytest.raises(alife.InputError, match=re.escape(message)):
        atlas_of(scenario(geography))


@pytest.mark.parametrize("topology", ["sphere", "torus"])
def test_the_map_looks_like_the_painting(topology):
    painting().save("map.png")
    world = scenario({"map": "map.png", "regions": PAINTED}, topology=topology)
    lattice = lattice_of(world.world)
    camera = Camera.over_map(lattice, (420, 180))
    drawn = atlas_of(world).regions.take(camera.survey()[0])
    expected = numbers()[:, np.arange(420) * 360 // 420]
    assert (drawn == expected).mean() > 0.97


def test_an_equal_area_world_gives_a_cap_its_true_share():
    cap = np.zeros((180, 4))
    cap[:30] = 1  # north of 60 degrees
    np.save("cap.npy", cap)
    usual = regions("cap.npy", NUMBERED[:2], height=300)
    true = regions("cap.npy", NUMBERED[:2], height=300, projection="equal-area")
    assert usual.mean() == pytest.approx(1 / 6)
    assert true.mean() == pytest.approx((1 - np.sin(np.pi / 3)) / 2, abs=0.002)


def turned_in_exif(path):
    exif = Image.Exif()
    exif[0x0112] = 6
    painting().rotate(90, expand=True).save(path, exif=exif, quality=95)


WAYS_TO_SAVE = {
    "palette.png": lambda path: painting().quantize(3).save(path),
    "alpha.png": lambda path: painting().convert("RGBA").save(path),
    "map.gif": lambda path: painting().save(path),
    "map.BMP": lambda path: painting().save(path),
    "cmyk.tif": lambda path: painting().convert("CMYK").save(path),
    "lossy.webp": lambda path: painting().save(path, quality=50),
    "rough.jpg": lambda path: painting().save(path, quality=30),
    "turned.jpg": turned_in_exif,
    "soft.png": lambda path: painting().filter(ImageFilter.GaussianBlur(1.5)).save(path),
    "large.png": lambda path: painting((3000, 2200)).save(path),
    "tall.png": lambda path: painting((200, 900)).save(path),
}


@pytest.mark.parametrize("name", WAYS_TO_SAVE)
def test_a_picture_reads_alike_however_it_was_saved(name):
    WAYS_TO_SAVE[name](name)
    assert (regions(name) == clean()).mean() > 0.985


@pytest.mark.parametrize(("kind", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_greys_of_any_depth(kind, white):
    Image.fromarray((numbers() * (white // 2)).astype(kind)).save("grey.png")
    greys = [{"name": name, "colour": name} for name in ("black", "gray", "white")]
    assert np.array_equal(regions("grey.png", greys), clean())
    light = atlas_of(scenario({"light": "grey.png"})).light
    assert [np.median(light[clean() == n]) for n in range(3)] == pytest.approx(
        [0, 0.5, 1], abs=0.01
    )


def test_what_is_transparent_is_in_no_region_or_in_the_first():
    picture = painting().convert("RGBA")
    picture.putalpha(Image.fromarray(numbers() > 0))
    picture.save("land.png")
    expected = clean()
    assert np.array_equal(regions("land.png", PAINTED[1:]), (expected + 2) % 3)
    assert np.array_equal(regions("land.png", [{"name": "sea"}, *PAINTED[1:]]), expected)


def test_a_later_region_lies_over_an_earlier():
    expected = clean()
    isle = {"name": "isle", "circle": {"latitude": 0, "longitude": -150, "radius": 20}}
    over = regions("clean.png", [*PAINTED, isle])
    assert set(expected[over == 3]) == {0, 1}
    assert np.array_equal(over[over < 3], expected[over < 3])
    refused({"map": "clean.png", "regions": [isle, *PAINTED]}, '"isle" has no cells. Later regions')


@pytest.mark.parametrize("latitude", [0, 55, 90])
def test_a_circle_has_its_true_area_anywhere_on_the_sphere(latitude):
    circle = {"latitude": latitude, "longitude": 175, "radius": 40}
    world = scenario(
        {"regions": [{"name": "isle", "circle": circle}]},
        **{"width": 301, "height": 300, "projection": "equal-area"},
    )
    share = (atlas_of(world).regions == 0).mean()
    assert share == pytest.approx((1 - np.cos(np.radians(40))) / 2, rel=0.01)


def grid_text(values, header=None, between="\n"):
    header = header or "xllcorner -180\nyllcorner -90\ncellsize 1\nNODATA_value -9999"
    rows = between.join(" ".join(map(str, row)) for row in values)
    return f"ncols {values.shape[1]}\nnrows {values.shape[0]}\n{header}\n{rows}\n"


@pytest.mark.parametrize(
    "text",
    [
        grid_text(numbers()),
        grid_text(numbers(), between=" "),
        grid_text(numbers()).upper().replace("\n", "\r\n").replace(" ", "\t "),
        "\ufeff" + grid_text(numbers() * 1.0).replace(".", ","),
        grid_text(numbers(), "xllcenter -179.5\nyllcenter -89.5\ndx 1\ndy 1"),
        grid_text(np.roll(numbers(), 180, axis=1), "xllcorner 0\nyllcorner -90\ncellsize 1"),
        grid_text(numbers(), "xllcorner 412000\nyllcorner 5630000\ncellsize 25"),
    ],
    ids=["plain", "one line", "windows", "commas", "centres", "from Greenwich", "in metres"],
)
def test_an_ascii_grid_reads_alike_however_it_was_written(text):
    Path("map.asc").write_bytes(text.encode())
    assert np.array_equal(regions("map.asc", NUMBERED), clean_grid())


@pytest.mark.parametrize(
    ("line", "blank"),
    [("", "-9999"), ("nodata_value -3.4028235e+38", "-3.4028234663852886e+38"), ("", "nan")],
)
def test_no_data_is_in_no_region_and_a_grid_lies_at_its_own_latitudes(line, blank):
    values = np.where(numbers() == 0, blank, numbers().astype(str))[:165]
    Path("map.asc").write_text(
        grid_text(values, f"xllcorner -180\nyllcorner -75\ncellsize 1\n{line}")
    )
    assert np.array_equal(regions("map.asc", [{"name": "sea"}, *NUMBERED[1:]]), clean_grid())


def test_ranges_take_in_both_ends():
    np.save("heights.npy", np.take(np.float32([-40, 0.1, 900]), numbers()))
    ranges = {"sea": [-1000, 0.1], "marsh": [0.1, 500], "sand": 900}
    listed = [{"name": name, "value": value} for name, value in ranges.items()]
    assert np.array_equal(regions("heights.npy", listed), clean_grid())


def test_an_edited_picture_is_read_again():
    before = clean()
    painting().transpose(Image.Transpose.FLIP_TOP_BOTTOM).save("clean.png")
    assert not np.array_equal(regions("clean.png"), before)


@pytest.mark.parametrize("box", [(160, 120, 190, 170), (128, 90, 130, 92)], ids=["blot", "speck"])
def test_a_stray_colour_is_named(box):
    picture = painting()
    ImageDraw.Draw(picture).rectangle(box, "#ff0000")
    picture.save("map.png")
    refused({"map": "map.png", "regions": PAINTED}, '"#ff0000" is far from every region')


def test_a_vast_picture_is_refused_by_its_header_alone():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    for side, message in ((7000, "7,000 x 7,000 pixels"), (90_000, "too many pixels")):
        header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
        Path(f"{side}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
        refused({"map": f"{side}.png", "regions": PAINTED}, message)


@pytest.mark.parametrize(
    ("geography", "message"),
    [
        ({"map": "map.png"}, "no region is on it"),
        ({"map": "gone.png", "regions": PAINTED}, "there is no file"),
        ({"map": "words.png", "regions": PAINTED}, "not an image"),
        (
            {"map": "map.png", "regions": [*PAINTED, {"name": "ice", "colour": "white"}]},
            '"ice" has no',
        ),
        ({"map": "map.png", "regions": [*PAINTED, {"name": "ice"}]}, "would cover all before it"),
        ({"map": "map.png", "regions": [*PAINTED, PAINTED[0] | {"name": "lake"}]}, "colour too"),
        ({"map": "map.png", "regions": [*PAINTED, NUMBERED[0] | {"name": "x"}]}, "needs a grid"),
        ({"map": "map.npy", "regions": NUMBERED[:2]}, "no region has the value 2"),
        ({"map": "objects.npy", "regions": NUMBERED}, "not an array of numbers"),
        ({"map": "cube.npy", "regions": NUMBERED}, "the shape (2, 2, 2)"),
        ({"map": "short.asc", "regions": NUMBERED}, "promises 180 rows of 360"),
        ({"map": "words.asc", "regions": NUMBERED}, "begins with `ncols`"),
        ({"light": "map.png"}, "Save it in greys"),
        ({"spores": "negative.npy"}, "geography.spores"),
        ({"regions": [{"name": "sea", "colour": None}]}, "in quotes"),
        ({"regions": [{"name": "sea", "colour": "bleu"}]}, '"bleu" is no colour'),
        ({"regions": [{"name": "Elsewhere"}]}, "Choose another"),
        ({"regions": [{"name": "a b"}, {"name": "A-B", "circle": {"radius": 9}}]}, "Rename one"),
        ({"regions": [{"name": "dot", "circle": {"radius": 0.01, "latitude": 1}}]}, "smaller than"),
        ({"regions": [{"name": "sea", "rule": "B9/S"}]}, "geography.regions.sea.rule"),
        ({}, "this does nothing"),
    ],
)
def test_refusals(geography, message):
    painting().save("map.png")
    np.save("map.npy", numbers())
    np.save("objects.npy", np.array([[{}]]))
    np.save("cube.npy", np.zeros((2, 2, 2)))
    np.save("negative.npy", -numbers())
    Path("short.asc").write_text(grid_text(numbers())[:-9])
    for name in ("words.png", "words.asc"):
        Path(name).write_text("sea sea sand")
    refused(geography, message)


def test_terra_has_the_earths_land_and_its_places():
    terra = alife.load_scenario("terra")
    found, lattice = atlas_of(terra).regions, lattice_of(terra.world)
    assert (found == 0).mean() == pytest.approx(0.71, abs=0.01)
    places = {(-4, -62): "tropics", (23, 10): "desert", (62, 100): "boreal", (47, 2): "temperate"}
    for (north, east), name in (places | {(0, -150): "sea", (-78, 60): "ice"}).items():
        x = np.array([(east + 180) / 360 * lattice.width - 0.5])
        cell = lattice.cell_at(x, lattice.y_of(np.radians([north])))
        assert terra.geography.names[found.take(cell)[0]] == name
