"""A quick tour that meets each library at least once. `.ci/lowest` runs it on the oldest ones."""

import json
import shutil
import subprocess
import sys
import tomllib
from contextlib import closing
from http.client import HTTPConnection
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
import rasterio
from browsing import served
from distributed import LocalCluster
from folders import LEARNER, PATTERN, TINY, assert_same_tables, command
from packaging.requirements import Requirement
from packaging.version import Version
from PIL import Image
from visiting import Tab

import alife
from alife import lab, web
from alife.scenario.maps.atlas import atlas_of

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
EXTRAS = PROJECT["optional-dependencies"]
STUDY = TINY | {
    "replicates": 6,  # the fewest that get intervals
    "start": TINY["start"] | {"pattern": "seed.rle"},
    "organisms": TINY["organisms"] | {"learners": ["mine.py:Mine", "greedy"]},
    "mechanisms": "mine.py:Drought",
    "steps": 12,
}
FROM_THE_CACHE = """
import sys, alife
from alife.jit.compiled import on_compile

with on_compile(lambda: sys.exit("a kernel was compiled again")):
    alife.World("study.yaml").run(12)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A study, and the folder `batch` that it was run into."""
    home = tmp_path_factory.mktemp("tour")
    (home / "mine.py").write_text(LEARNER)
    (home / "seed.rle").write_text(PATTERN)
    (home / "study.yaml").write_text(json.dumps(STUDY))
    run = [sys.executable, "-m", "alife", "run", "study.yaml", "--out", "batch", "--workers", "1"]
    subprocess.run(run, cwd=home, check=True)
    return home


@pytest.fixture
def at_home(home, monkeypatch):
    monkeypatch.chdir(home)


@pytest.mark.skipif(
    PROJECT["requires-python"] != ">={}.{}".format(*sys.version_info),
    reason="a newer Python may need newer releases",
)
@pytest.mark.parametrize("line", [*PROJECT["dependencies"], *EXTRAS["cluster"], *EXTRAS["web"]])
def test_the_bound_is_what_was_installed(line):
    """The installer passes in silence over a release that cannot go with the others."""
    wanted = Requirement(line)
    (bound,) = (each.version for each in wanted.specifier if each.operator == ">=")
    assert Version(version(wanted.name)) == Version(bound)


def test_help_and_a_refusal(capsys):
    command("run --help")
    assert "--dry-run" in capsys.readouterr().out
    command("run earth --set world.widht=5", code=2)
    assert 'Did you mean "width"?' in capsys.readouterr().err


def test_a_batch_is_compared_drawn_and_reported(at_home):
    assert alife.compare("batch")["share_low"].notna().all()
    command("compare batch --measure organisms")
    command("plot batch bands")
    assert np.ptp(Image.open("batch/figures/bands.png")) > 0
    command("report batch")  # which draws the other kinds
    assert "greedy" in Path("batch/report.html").read_text(encoding="utf-8")
    command("export batch bands --out bands.csv")
    assert len(pd.read_csv("bands.csv")) == len(alife.load("batch").bands)


@pytest.mark.parametrize("film", ["film.gif", "film.webp"])
def test_a_film(at_home, film):
    command(f"export batch film --steps 0:3:1 --width 300 --out {film}")
    with Image.open(film) as image:
        assert image.n_frames == 4


def test_a_lost_part_is_mended(at_home):
    copy = shutil.copytree("batch", Path("copy"))
    min(copy.glob("lives/*")).unlink()
    command("compare copy", code=2)
    command("run copy --no-figures")
    assert_same_tables(copy, "batch", ["lives"])


def test_dask_gives_the_same_tables(at_home):
    """Its worker is a thread, which has the kernels loaded already."""
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        alife.run("study.yaml", out="far", scheduler=cluster.scheduler_address, progress=False)
    assert_same_tables("far", "batch", ["runs", "bands", "lives"])


def test_a_mesa_model_is_saved_and_its_kernels_are_cached(at_home):
    world = alife.World("study.yaml")
    world.run(12)
    world.save("world.npz")
    assert len(alife.World.load("world.npz").agents) == len(world.agents) > 0
    subprocess.run([sys.executable, "-c", FROM_THE_CACHE], check=True)


def test_the_page(at_home):
    tab = Tab("study.yaml")
    tab.step(1)
    assert tab.seen["view"]["step"] > 0 and np.ptp(Image.open(tab.download("picture"))) > 0


def test_the_page_is_served_and_is_a_widget():
    with (
        served("glider") as (address, _),
        closing(HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection,
    ):
        connection.request("GET", urlsplit(address).path)
        assert b"<title>" in connection.getresponse().read()
    with closing(web.page("glider")) as widget:
        assert "screen.js" in widget.get_state()["_scripts"]


def test_tissues_on_a_map_and_a_specimen(at_home):
    command("run terra --steps 300 --workers 1 --no-figures --out terra")
    command("report terra")
    assert "guide" in Path("terra/report.html").read_text(encoding="utf-8")
    command("export terra specimen --at 200 --out kept.yaml")
    assert alife.Specimen.load("kept.yaml").level >= 1


def test_a_geotiff(tmp_path):
    """The file begins at Greenwich, so its first half is the east of the map."""
    corner = rasterio.Affine(180, 0, 0, 0, -180, 90)
    keys = {"count": 1, "dtype": "float64", "nodata": -1, "transform": corner, "compress": "zstd"}
    with rasterio.open(tmp_path / "light.tif", "w", width=2, height=1, **keys) as file:
        file.write(np.array([[3.0, -1.0]]), 1)
    light = atlas_of(alife.load_scenario({"geography": {"light": tmp_path / "light.tif"}})).light
    quarter = light.shape[1] // 4
    assert (light[0, quarter], light[0, -quarter]) == (1, 3)


def test_the_lab(tmp_path):
    assert lab.classify(lab.load_pattern("glider")).kind == "spaceship"
    page = lab.sample_page(size=12, width=120, height=80)
    lab.write_image(page, tmp_path / "page.png")
    assert page.any() and (lab.read_image(tmp_path / "page.png") == page).all()
