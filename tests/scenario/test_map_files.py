"""Maps as GIS tools and paint programs write them."""

import gzip
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import rasterio
from folders import command
from PIL import Image, ImageCms, ImageDraw, ImageFilter, ImageOps
from rasterio import Affine, warp
from scipy import ndimage

import alife
from alife import lab
from alife.scenario.maps import ascii_grids, files
from alife.scenario.maps.atlas import atlas_of, lattice_of, readings_of

pytestmark = [
    pytest.mark.usefixtures("workdir"),
    pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning"),
]

# Square cells, so that an array of this size gives each cell one of its numbers.
WORLD = {"width": 72, "height": 36, "topology": "torus", "neighbourhood": "moore"}
CLASSES = np.random.default_rng(5).integers(0, 3, (9, 18)).repeat(4, 0).repeat(4, 1)
NUMBERED = [{"name": f"class{n}", "value": n} for n in range(3)]
GREYS = [{"name": name, "colour": name} for name in ("black", "gray", "white")]
GREY_LEVELS = np.uint8([0, 128, 255])
GLOBE = Affine(5, 0, -180, 0, -5, 90)


def scenario(**geography):
    return alife.load_scenario({"world": WORLD, "organisms": False, "geography": geography})


def regions(file, listed=NUMBERED, **keys):
    return atlas_of(scenario(map=file, regions=listed, **keys)).regions


def factors(file):
    return atlas_of(scenario(spores=file)).spores


def refused(message, **geography):
    with pytest.raises(alife.InputError, match=re.escape(message)):
        atlas_of(scenario(**geography))


def write_tiff(name, values, finish=lambda file: None, **keys):
    bands = values.reshape(-1, *values.shape[-2:])
    size = dict(zip(("count", "height", "width"), bands.shape, strict=True))
    with rasterio.open(name, "w", driver="GTiff", dtype=bands.dtype, **size, **keys) as file:
        file.write(bands)
        finish(file)
    return name


def grid_text(values, header="xllcorner 4000\nyllcorner 9000\ncellsize 20"):
    rows = "\n".join(" ".join(map(str, row)) for row in values)
    return f"ncols {values.shape[1]}\nnrows {values.shape[0]}\n{header}\n{rows}\n"


def write_text(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def write_zip(name, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", method) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    return name


def middle_of(is_land):
    """Return the mean longitude and latitude of the marked cells."""
    lattice = lattice_of(scenario(regions=[{"name": "all"}]).world)
    x, y = lattice.centres(np.flatnonzero(is_land))
    return lattice.longitude_of(x).mean(), np.degrees(lattice.latitude_of(y)).mean()


def land_at(longitudes, latitudes):
    """Return a grid whose land is centred on 70 east and 30 north."""
    return ((abs(longitudes % 360 - 70) < 31) & (abs(latitudes - 30) < 21)).astype(np.uint8)


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("uint8", {"compress": "packbits"}),
        ("uint8", {"nbits": 2}),
        ("int16", {"compress": "lzw", "predictor": 2}),
        ("uint16", {"endianness": "big"}),
        ("int32", {"compress": "zstd", "tiled": True, "blockxsize": 16, "blockysize": 16}),
        ("float32", {"compress": "deflate", "predictor": 3}),
        ("float32", {"compress": "lerc"}),
        ("float64", {"bigtiff": "yes", "transform": GLOBE, "crs": "EPSG:4326"}),
    ],
)
def test_a_tiff_of_any_type_is_a_grid_and_its_overviews_are_no_pages(kind, keys):
    write_tiff("map.tif", CLASSES.astype(kind), lambda file: file.build_overviews([2, 4]), **keys)
    assert np.array_equal(regions("map.tif"), CLASSES)


@pytest.mark.parametrize(
    ("kind", "blank"),
    [("float32", np.nan), ("float32", -3.4e38), ("float64", -9999), ("int16", -1), ("uint8", 255)],
)
def test_a_tiffs_numbers_are_factors_and_its_no_data_changes_nothing(kind, blank):
    write_tiff("a.tif", np.array([blank, 0, 3], kind)[CLASSES], nodata=blank)
    assert np.array_equal(factors("a.tif"), np.take([1, 0, 3], CLASSES))
    listed = [{"name": "rest"}, {"name": "dark", "value": 0}, {"name": "bright", "value": 3}]
    assert np.array_equal(regions("a.tif", listed), CLASSES)


def test_a_tiffs_own_scale_and_mask_count():
    def finish(file):
        file.scales, file.offsets = [0.01], [0.1]
        file.write_mask(CLASSES > 0)

    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True):
        write_tiff("a.tif", np.uint8([7, 20, 240])[CLASSES], finish)
    assert factors("a.tif") == pytest.approx(np.take([1, 0.3, 2.5], CLASSES))


@pytest.mark.parametrize("name", ["a.tif", "a.png", "a.pgm"])
def test_a_dark_picture_of_16_bits_stays_dark(name):
    greys = np.uint16([0, 100, 200])[CLASSES]
    Image.fromarray(greys.astype(np.int32) if name == "a.pgm" else greys).save(name)
    assert factors(name) == pytest.approx(greys / 65535)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_turned_tiff_is_read_upright(orientation):
    probe = Image.fromarray(np.arange(CLASSES.size, dtype=np.int32).reshape(CLASSES.shape))
    if orientation > 4:
        probe = Image.fromarray(np.asarray(probe).reshape(CLASSES.shape[::-1]))
    probe.getexif()[274] = orientation
    stored = np.zeros(probe.size[::-1], int)
    stored.put(np.asarray(ImageOps.exif_transpose(probe)), CLASSES)
    Image.fromarray(np.float32(stored)).save("grid.tif", tiffinfo={274: orientation})
    Image.fromarray(GREY_LEVELS[stored]).save("picture.tif", tiffinfo={274: orientation})
    assert np.array_equal(regions("grid.tif"), CLASSES)
    assert np.array_equal(regions("picture.tif", GREYS), CLASSES)
    assert np.array_equal(lab.read_image("picture.tif"), CLASSES == 0)


def test_a_geotiff_with_a_palette_is_read_by_colour_or_by_value():
    def finish(file):
        file.write_colormap(1, {0: (0, 0, 0), 1: (128, 128, 128), 2: (255, 255, 255)})
        file.build_overviews([2])

    from_the_south = Affine(5, 0, 0, 0, 5, -90)
    stored = np.roll(CLASSES, 36, axis=1)[::-1].astype(np.uint8)
    write_tiff("a.tif", stored, finish, transform=from_the_south, photometric="palette")
    assert np.array_equal(regions("a.tif"), CLASSES)
    assert np.array_equal(regions("a.tif", GREYS), CLASSES)


def test_a_pictures_no_data_is_in_no_region_unless_one_has_its_colour():
    write_tiff("a.tif", GREY_LEVELS[CLASSES], nodata=0)
    assert np.array_equal(regions("a.tif", [{"name": "rest"}, *GREYS[1:]]), CLASSES)
    assert np.array_equal(regions("a.tif", GREYS), CLASSES)


@pytest.mark.parametrize(
    ("step", "n_extra", "corner"),
    [(2.5, 0, "center"), (5, 1, "center"), (10, 0, "center"), (2.5, 0, "corner")],
)
def test_a_grid_with_cells_centred_on_the_poles_lies_where_it_says(step, n_extra, corner):
    longitudes, latitudes = np.arange(360 / step + n_extra) * step, np.arange(90, -91, -step)
    land = land_at(longitudes, latitudes[:, None])
    write_text("a.asc", grid_text(land, f"xll{corner} 0\nyll{corner} -90\ncellsize {step}"))
    write_tiff("a.tif", land, transform=Affine(step, 0, -step / 2, 0, -step, 90 + step / 2))
    for name in ("a.asc", "a.tif"):
        assert middle_of(regions(name, NUMBERED[:2]) == 1) == pytest.approx((70, 30), abs=3)


@pytest.mark.parametrize(
    ("crs", "east", "north"),
    [
        ("ESRI:54009", 18.04e6, 9.02e6),
        ("EPSG:3857", 20.04e6, 20.04e6),
        ("EPSG:8857", 17.3e6, 8.4e6),
    ],
    ids=["Mollweide", "Mercator", "Equal Earth"],
)
def test_a_projected_map_of_the_world_is_laid_in_degrees(crs, east, north):
    land = land_at(np.arange(-179.5, 180), np.arange(89.5, -90, -1)[:, None])
    projected, corner = (
        np.zeros((400, 400), np.uint8),
        Affine(east / 200, 0, -east, 0, -north / 200, north),
    )
    source = {"src_transform": Affine(1, 0, -180, 0, -1, 90), "src_crs": "EPSG:4326"}
    warp.reproject(land, projected, **source, dst_transform=corner, dst_crs=crs, SOURCE_EXTRA=400)
    write_tiff("a.tif", projected, transform=corner, crs=crs)
    found = regions("a.tif", NUMBERED[:2])
    assert (found[2:-2] == land[2::5, 2::5][2:-2]).mean() > 0.995


def test_a_plot_whose_file_says_metres_is_stretched():
    corner = Affine(5, 0, 0, 0, -2, 72)
    write_tiff("a.tif", np.uint8(CLASSES), transform=corner, crs="EPSG:32633")
    assert np.array_equal(regions("a.tif"), CLASSES)


def test_placement_chooses_and_the_dry_run_tells(capsys):
    write_text("plot.asc", grid_text(CLASSES, "xllcorner 0\nyllcorner 0\ndx 5\ndy 1"))
    write_text("a.yaml", "geography: {spores: plot.asc}")
    command("run a.yaml --dry-run")
    told = capsys.readouterr().err
    assert "from 0 to 360 east and from 0 to 36 north" in told and "placement: stretch" in told
    command("run a.yaml --dry-run --set geography.placement=stretch")
    assert "plot.asc is a grid of factors from 0 to 2, stretched" in capsys.readouterr().err
    assert np.array_equal(regions("plot.asc", placement="stretch"), CLASSES)


def test_a_country_fills_the_field_unless_it_is_laid_in_degrees():
    write_text("a.asc", grid_text(CLASSES, "xllcorner 40\nyllcorner 10\ndx 0.8333\ndy 1.1111"))
    assert np.array_equal(regions("a.asc"), CLASSES)
    assert "placement: degrees" in readings_of(scenario(spores="a.asc"))[0]
    is_covered = regions("a.asc", placement="degrees") < 3
    assert middle_of(is_covered) == pytest.approx((70, 30)) and is_covered.sum() == 12 * 8


def test_a_grid_is_read_under_any_name_and_packed():
    text, tiff = grid_text(CLASSES), Path(write_tiff("a.tif", np.float32(CLASSES))).read_bytes()
    Image.new("RGB", (4, 4)).save("preview.png")
    extras = {
        "README.txt": "The header has ncols and nrows.",
        "__MACOSX/._a.asc": b"\0\5\26\7",
        "data/a.tif.ovr": tiff,
        "preview.png": Path("preview.png").read_bytes(),
    }
    Path("a.asc.gz").write_bytes(gzip.compress(text.encode()))
    Path("a.tif.GZ").write_bytes(gzip.compress(tiff))
    np.savez_compressed("a.npz", CLASSES)
    for name in (
        *(write_text("a.txt", text), write_text("a", text), "a.asc.gz", "a.tif.GZ", "a.npz"),
        write_zip("text.zip", extras | {"data/a.txt": text}),
        write_zip("tiff.zip", extras | {"data/a.tif": tiff}),
    ):
        assert np.array_equal(regions(name), CLASSES), name
        assert np.array_equal(factors(name), CLASSES), name


@pytest.mark.parametrize(
    ("declared", "written"),
    [("null", "null"), ("NULL", "null"), ("*", "*"), ("none", "none"), ("-9999", "NA")],
)
def test_no_data_can_be_a_word(declared, written):
    words = np.array([written, "1", "2"])[CLASSES]
    write_text("a.asc", grid_text(words, f"cellsize 1\nNODATA_value {declared}"))
    assert np.array_equal(regions("a.asc", [{"name": "rest"}, *NUMBERED[1:]]), CLASSES)


def test_no_number_is_cut_in_two_by_reading_in_chunks(monkeypatch):
    monkeypatch.setattr(ascii_grids, "CHUNK", 7)
    write_text("a.asc", grid_text(CLASSES * 100.25))
    assert np.array_equal(factors("a.asc"), CLASSES * 100.25)


@pytest.mark.parametrize("digits", [".20g", ".9g", "g"])
def test_single_precision_classes_match_as_they_were_meant(digits):
    words = np.array([format(float(np.float32(each)), digits) for each in (0.3, 0.7, 0.9)])
    write_text("a.asc", grid_text(words[CLASSES]))
    ranges = {"low": 0.3, "high": [0.7, 0.9], "middle": [0.5, 0.7]}
    found = regions("a.asc", [{"name": name, "value": each} for name, each in ranges.items()])
    assert np.array_equal(found, np.take([0, 2, 1], CLASSES))


def test_long_class_codes_stay_apart():
    write_tiff("a.tif", np.int32(CLASSES + 500_000_000))
    listed = [{"name": f"class{n}", "value": 500_000_000 + n} for n in range(3)]
    assert np.array_equal(regions("a.tif", listed), CLASSES)


def smoothed(colours):
    """Return an isle in a sea, with a third region far from its coast, and each pixel's region."""
    large = Image.new("P", (72 * 8, 36 * 8))
    pen = ImageDraw.Draw(large)
    pen.ellipse((50, 50, 250, 230), 1)
    pen.rectangle((400, 64, 535, 215), 2)
    large.putpalette(b"".join(bytes.fromhex(colour[1:]) for colour in colours))
    return large.convert("RGB").reduce(8), np.asarray(large)[4::8, 4::8]


@pytest.mark.parametrize(
    "colours",
    [("#1030e0", "#e0e040", "#708880"), ("#000000", "#ffffff", "#808080")],
    ids=["near the blend", "the very blend"],
)
@pytest.mark.parametrize(("name", "blur"), [("a.png", 0), ("a.png", 2), ("a.jpg", 0)])
def test_a_blend_goes_to_a_region_that_it_lies_between(colours, name, blur):
    picture, truth = smoothed(colours)
    picture.filter(ImageFilter.GaussianBlur(blur)).save(name)
    found = regions(name, [{"name": f"r{n}", "colour": c} for n, c in enumerate(colours)])
    assert not (found == 2)[~ndimage.binary_dilation(truth == 2)].any()
    assert (found == truth).mean() > 0.98


def test_a_thin_beach_of_the_colour_between_stays():
    truth = np.digitize(np.hypot(*np.ogrid[-18:18, -36:36]), [10, 11])
    pixels = GREY_LEVELS[truth]
    pixels[0, 0] = 250  # so that not every pixel is exact
    Image.fromarray(pixels).save("a.png")
    assert np.array_equal(regions("a.png", GREYS), truth)


def test_gradual_shades_go_to_the_nearest_colour():
    hills = ndimage.gaussian_filter(np.random.default_rng(2).normal(size=(36, 72)), 2)
    heights = (hills / hills.std() * 90).clip(0, 220).astype(np.uint8)
    Image.fromarray(heights).save("a.png")
    listed = [{"name": f"up{n}", "colour": f"#{bytes([n * 51] * 3).hex()}"} for n in range(5)]
    assert np.array_equal(regions("a.png", listed), (heights / 51).round())


def test_a_smooth_masks_faint_islets_are_read_but_a_grey_area_is_refused():
    pixels = np.full((36, 72), 255, np.uint8)
    pixels[5:20, 5:20], pixels[10, 50], pixels[25, 60] = 0, 90, 160
    Image.fromarray(pixels).save("a.png")
    assert np.array_equal(regions("a.png", GREYS[::2]), pixels > 127)
    pixels[28:32, 40:44] = 120
    Image.fromarray(pixels).save("area.png")
    refused('"#787878" is far from every', map="area.png", regions=GREYS[::2])


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.tif", "palette.png"])
def test_a_colour_profile_is_applied_unless_the_stored_numbers_are_meant(name):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = re.sub(b"[rg]XYZ", lambda tag: b"gXYZ" if tag[0] == b"rXYZ" else b"rXYZ", srgb)
    stored = np.uint8([(200, 40, 0), (255, 120, 40), (0, 0, 255)])
    picture = Image.fromarray(stored[CLASSES])
    picture = picture.quantize(3) if name == "palette.png" else picture
    picture.save(
        name, icc_profile=swapped, **({"quality": 100, "subsampling": 0} if name == "a.jpg" else {})
    )
    for colours in (stored[:, [1, 0, 2]], stored):
        listed = [{"name": f"r{n}", "colour": f"#{bytes(c).hex()}"} for n, c in enumerate(colours)]
        assert np.array_equal(regions(name, listed), CLASSES)


def test_what_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED", 10_000)
    text = grid_text(CLASSES) + " " * 10_000
    Path("a.gz").write_bytes(gzip.compress(text.encode()))
    for name in ("a.gz", write_zip("a.zip", {"a.asc": text})):
        refused("unpacked, it is over the limit of 10,000 bytes", spores=name)


def test_a_vast_grid_is_refused_by_its_header():
    empty = {"count": 1, "dtype": "float64", "sparse_ok": True, "tiled": True}
    rasterio.open("a.tif", "w", width=9000, height=8000, **empty).close()
    tiles = {"blockxsize": 8192, "blockysize": 8192}
    rasterio.open("tiles.tif", "w", width=9, height=8, **empty, **tiles).close()
    refused("9,000 x 8,000", spores="a.tif")
    refused("its tiles have over", spores="tiles.tif")
    refused("9,000 x 8,000", spores=write_text("a.asc", "ncols 9000 nrows 8000 1"))


@pytest.mark.parametrize(
    ("geography", "message"),
    [
        ({"map": "a.txt", "regions": GREYS}, "it is a grid of numbers. Give each region"),
        ({"map": "float.tif", "regions": GREYS}, "it is a grid of numbers. Give each region"),
        ({"map": "bands.tif", "regions": NUMBERED}, "it has 3 bands"),
        ({"spores": "greys.tif"}, "could be either greys or factors"),
        ({"spores": "undeclared.tif"}, "it holds -9999"),
        ({"spores": "pages.tif"}, "several pages"),
        ({"spores": "cut.tif"}, "damaged"),
        ({"spores": "cut.gz"}, "cannot be unpacked"),
        ({"spores": "two.zip"}, "it holds 2 maps (a.asc, b.asc)"),
        ({"spores": "none.zip"}, "it holds no map"),
        ({"spores": "bzip.zip"}, "unusual compression"),
        ({"spores": "word.asc"}, 'row 2, column 1 holds "sea"'),
        ({"spores": "long.asc"}, "but more follow"),
        ({"spores": "a.txt", "placement": "degrees"}, "which cannot be degrees"),
        ({"spores": "float.tif", "placement": "degrees"}, "does not say where it lies"),
        ({"regions": [{"name": "all"}], "placement": "stretch"}, "there is no `map`"),
    ],
)
def test_refusals(geography, message):
    text = grid_text(CLASSES)
    write_text("a.txt", text)
    write_text("word.asc", "ncols 2 nrows 2 1 1 sea 1")
    write_text("long.asc", text + "1")
    write_tiff("float.tif", np.float32(CLASSES))
    write_tiff("bands.tif", np.uint8([CLASSES] * 3))
    write_tiff("greys.tif", GREY_LEVELS[CLASSES], transform=GLOBE)
    write_tiff("undeclared.tif", np.float32([-9999, 1, 2])[CLASSES])
    page = Image.fromarray(np.float32(CLASSES))
    page.save("pages.tif", save_all=True, append_images=[page])
    Path("cut.tif").write_bytes(Path("float.tif").read_bytes()[:3000])
    Path("cut.gz").write_bytes(gzip.compress(text.encode())[:-30])
    write_zip("two.zip", {"a.asc": text, "b.asc": text})
    write_zip("none.zip", {"notes.txt": "none"})
    write_zip("bzip.zip", {"a.asc": text}, zipfile.ZIP_BZIP2)
    refused(message, **geography)


def test_a_run_on_a_packed_geotiff_is_moved_extended_and_branched():
    write_tiff(
        "a.tif", np.float32(np.roll(CLASSES, 36, axis=1)), transform=Affine(5, 0, 0, 0, -5, 90)
    )
    write_zip("a.zip", {"a.tif": Path("a.tif").read_bytes()})
    geography = {"map": "a.zip", "regions": NUMBERED, "placement": "degrees"}
    keys = {"world": WORLD, "organisms": False, "geography": geography, "steps": 2}
    alife.run(keys, out="first", workers=1, progress=False)
    Path("a.zip").unlink()
    Path("first").rename("moved")
    command("run moved --steps 4 --no-figures --workers 1")
    alife.run({"start": {"from": "moved"}, "steps": 6}, out="on", workers=1, progress=False)
    assert np.array_equal(alife.load("on").field().regions, CLASSES)


def test_only_a_tiff_imports_rasterio():
    script = (
        "import sys, alife, alife.cli, alife.batch_results, alife.scenario.maps.atlas as atlas\n"
        "atlas.atlas_of(alife.load_scenario('terra'))\n"
        "sys.exit('rasterio' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
