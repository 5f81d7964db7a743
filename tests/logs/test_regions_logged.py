"""Regions in run folders, measures and figures."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import OF_REGIONS, assert_same_tables, command, run_here
from PIL import Image, ImageDraw
from worlds import small_tissues

import alife
from alife.world.pictures.picture import map_picture

REGIONS = [
    {"name": "sea", "colour": "blue", "rock": True},
    {"name": "=marsh", "colour": "green", "light": 4, "move": 2},
    {"name": "sand", "colour": "yellow"},
]
FLOOD = {"name": "flood", "at": 22, "set": {"geography.regions.sand.rock": True}}


def write_atolls(folder, **more):
    picture = Image.new("RGB", (120, 60), "blue")
    pen = ImageDraw.Draw(picture)
    for box, colour in (((4, 4, 50, 56), "green"), ((90, 8, 115, 50), "green")):
        pen.rectangle(box, colour)
    pen.rectangle((51, 15, 89, 45), "yellow")
    picture.save(folder / "atolls.png")
    keys = small_tissues({"world.width": 61, "world.height": 30}).model_dump(mode="json")
    keys |= {"name": "atolls", "geography": {"map": "atolls.png", "regions": REGIONS}}
    (folder / "atolls.yaml").write_text(json.dumps(keys | {"events": [FLOOD]} | more))
    return folder / "atolls.yaml"


@pytest.fixture(scope="module")
def atolls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("atolls")
    return run_here(folder / "run", write_atolls(folder, replicates=2))


def test_regions_add_up_to_what_bands_do(atolls):
    columns = list(atolls.bands.loc[:, "area":])
    by_band, by_region, by_resident = (
        atolls[table].groupby(["run", "step"], observed=True).sum(numeric_only=True)
        for table in ("bands", "regions", "residents")
    )
    pd.testing.assert_frame_equal(by_region[columns], by_band[columns])
    counts = ["organisms", "body_cells"]
    pd.testing.assert_frame_equal(by_resident[counts], by_band[counts])
    first = atolls.regions.query("step == 0 and replicate == 0 and region == '=marsh'")
    assert first["patch"].tolist() == [1, 2] and first["area"].is_monotonic_decreasing


def test_each_region_has_its_own_cells_and_the_flood_is_booked(atolls):
    field, rows = atolls.field(), atolls.regions.query("replicate == 0")
    last = rows[rows["step"] == 45].groupby("region", observed=True)["body_cells"].sum()
    assert last.tolist() == np.bincount(field.regions[field.owners > 0], minlength=3).tolist()
    sand, flood = rows[rows["region"] == "sand"].set_index("step"), atolls.events.iloc[0]
    assert sand.loc[20, "organisms"] > 0 and not sand.loc[24:, "body_cells"].any()
    assert flood["organisms"] == rows["deaths_removed"].sum() > 0 > flood["energy"]


@pytest.mark.parametrize("more", [{}, {"level": 2}, {"level": 2, "learner": "genetic"}])
def test_a_measure_by_region(atolls, more):
    rows = atolls.residents.query("region == '=marsh' and step > 22.5")
    for column, value in more.items():
        rows = rows[rows[column] == value]
    n_steps = atolls.bands.query("step > 22.5")["step"].nunique()
    expected = rows.groupby("run", observed=False)["organisms"].sum() / n_steps
    found = atolls.measure("organisms", region="=marsh", **more)["value"]
    assert found.tolist() == pytest.approx(expected.tolist()) and found.any()


def test_other_measures_by_region(atolls):
    rows = atolls.residents.query("region == 'sand' and step == 20")
    species = rows.groupby("run", observed=True)["species"].nunique().tolist()
    assert atolls.measure("species", region="sand", steps=20)["value"].tolist() == species
    assert atolls.measure("extinct", region="sand")["value"].tolist() == [1, 1]
    assert atolls.measure("extinct", region="=marsh")["value"].tolist() == [0, 0]
    for options, message in [
        ({"measure": "reward", "region": "sand"}, "not logged by region"),
        ({"measure": "organisms", "region": "sand", "band": "north"}, "band and region at once"),
        ({"measure": "organisms", "region": "snad"}, 'no region "snad"'),
    ]:
        with pytest.raises(alife.InputError, match=message):
            atolls.measure(**options)


def test_the_figure_of_regions_leaves_out_what_is_always_rock(atolls):
    numbers = atolls.plot("regions").numbers.set_index(["region", "step"])["mean"]
    sums = atolls.regions.groupby(["region", "step"], observed=True)["organisms"].sum()
    assert numbers.to_dict() == (sums.drop("sea") / 2).to_dict()
    for options in ({"per_area": True}, {"measure": "species"}, {"level": 9}, {"overlay": True}):
        assert len(atolls.plot("regions", **options).numbers)


def test_a_range_is_where_they_were(atolls):
    name = atolls.species.query("step == 40 and replicate == 0")["species"].iloc[0]
    held = np.zeros((30, 61))
    for step in (36, 40):
        for organism in atolls.world(step).agents.select(lambda each: each.species == name):
            held[tuple(np.transpose(organism.cells))] += 0.5
    numbers = atolls.plot("range", species=name.lower(), steps="36:41").numbers
    assert numbers["share"].tolist() == held[held > 0].tolist() != []
    assert numbers[["row", "column"]].to_numpy().tolist() == np.argwhere(held).tolist()
    assert 1 < atolls.plot("range").numbers["species"].nunique() <= 6
    with pytest.raises(alife.InputError, match='no species "Yeti"'):
        atolls.plot("range", species="Yeti")


def test_the_sea_is_drawn_in_its_colour_with_a_darker_coast(atolls):
    row = map_picture(atolls.field(), 610)[3].astype(int)  # all sea, and north of the land
    beside_land = map_picture(atolls.field(), 610)[12:18, 100].astype(int)
    assert row[400, 2] > 240 > 80 > row[400, 0]
    assert beside_land[:, 2].min() < 170


def test_a_folder_needs_no_picture_to_be_extended_branched_or_filmed(workdir, atolls):
    write_atolls(workdir, replicates=2)
    command("run atolls.yaml --steps 20 --no-figures")
    (workdir / "atolls.png").unlink()
    shutil.move("runs/atolls", "moved")
    Path("branch.yaml").write_text("{extends: atolls.yaml, name: on, start: {from: moved}}")
    command("run branch.yaml --no-figures")
    command("run moved --steps 45 --no-figures")
    assert_same_tables("moved", atolls.folder, ["bands", *OF_REGIONS])
    assert np.array_equal(alife.load("runs/on").field().owners, atolls.field().owners)
    command("export moved film --steps 20:24 --globe --out film.gif")
    command("report moved --region sand")


def test_a_sweep_of_maps_and_a_world_that_drowns(workdir):
    sweep = {"geography.map": ["atolls.png", "other/atolls.png"]}
    rise = {"at": 30, "set": {"geography.regions.=marsh.rock": True}}
    write_atolls(workdir, sweep=sweep, events=[FLOOD, rise])
    Path("other").mkdir()
    Image.open("atolls.png").transpose(Image.Transpose.FLIP_LEFT_RIGHT).save("other/flipped.png")
    Path("atolls.yaml").write_text(Path("atolls.yaml").read_text().replace("r/atolls", "r/flipped"))
    command("run atolls.yaml")
    results = alife.load("runs/atolls")
    one, other = (results.field(run).regions for run in results.runs["run"])
    assert not np.array_equal(one, other) and results.runs["organisms"].tolist() == [0, 0]
    assert Path("runs/atolls/figures/regions.png").exists()
    command("plot runs/atolls range --level 1")


def test_a_scenario_is_shown_before_it_runs(workdir, capsys):
    write_atolls(workdir)
    command("run atolls.yaml --dry-run")
    told = capsys.readouterr().err
    command("plot atolls.yaml map --numbers")
    areas = pd.read_csv("figures/atolls-map.csv").set_index("region")["area"]
    assert areas["sand"] / areas.sum() == pytest.approx(39 * 31 / 7200, abs=0.01)
    assert f"{areas['sand'] / areas.sum():.1%}  sand ({areas['sand']} cells)" in told
    command("plot earth globe")
    for line in ("plot earth bands", "plot earth --at 0", "plot atolls.yaml --out atolls.png"):
        command(line, code=2)
    assert not Path("runs").exists()


def test_equal_area_latitudes_are_logged(workdir):
    keys = {"world.projection": "equal-area", "log.latitude_bins": 4, "steps": 8, "seasons": True}
    results = run_here("run", small_tissues(keys))
    latitudes = results.latitudes["latitude"].unique()
    assert np.sin(np.radians(latitudes)) == pytest.approx([0.75, 0.25, -0.25, -0.75])
    edges = results.plot("latitudes").axes[0].collections[0].get_coordinates()[:, 0, 1]
    assert edges.tolist() == pytest.approx([-90, -30, 0, 30, 90])
