"""Whatever a page began with, the scenario that it gives makes its world again."""

import base64
import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from folders import TINY, command, run_here, tiny, write_study
from PIL import Image
from visiting import SIZE, assert_run_leads_to, write_tiny
from worlds import small_tissues

import alife
from alife.store.trust import trusting

FIXTURES = Path(__file__).parents[1] / "fixtures"
LINE = [[40, 30], [200, 120], [380, 60]]


def meddle(tab):
    """Everything that a visitor can do, some of it twice in a step, and some of it undone."""
    tab.step(2)
    tab.act("set_climate", 2, "light", "0.1")
    tab.act("set_climate", 2, "light", "0.7")
    tab.act("set_climate", 1, "spores", "0.3")
    tab.act("invade", "6", 3, "random", 2)
    tab.step(3)
    tab.act("invade", "3", 2, "still", None)
    tab.act("strike", "100%", None, None)
    tab.act("undo")
    tab.act("undo")
    tab.act("strike", "30%", None, None)
    tab.act("strike", "30%", 2, 3)
    tab.step(2)  # to step 7, where the scenario has an event of its own
    tab.act("set_climate", 0, "rule", "B2/S23")
    tab.act("paint", LINE, 1, False)
    tab.act("paint", LINE[::-1], 2, True)
    tab.act("invade", "2", 1, tab.seen["laws"]["learners"][0], None)
    tab.step(6)
    assert not tab.seen["refusals"] and not tab.seen["is_error"]
    assert len(tab.seen["diary"]) == 9 and tab.seen["view"]["count"] > 0


def assert_repeats(tab, ending):
    scenario = tab.download("scenario")
    assert scenario.suffix == ending
    assert_run_leads_to(scenario, tab.download("checkpoint"))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"seasons": {"period": 12, "tilt": 40}},
        {"events": [{"at": 2, "every": 5, "place": {"n": 2, "learner": "drift"}}]},
        {"organisms": TINY["organisms"] | {"body_rule": True, "mind": True}},
    ],
    ids=["a ramp", "seasons", "its own invaders", "bodies and minds"],
)
def test_a_scenario(visit, changes):
    tab = visit(write_tiny(**changes))
    meddle(tab)
    assert_repeats(tab, ".yaml")


def test_a_variant_and_a_seed_with_a_users_files(visit):
    tab = visit(write_study(Path("study")))
    tab.act("open", 0, 1, "77")
    assert (tab.world.seed, tab.world.biology.mutation) == (77, 0.4)
    meddle(tab)
    scenario, checkpoint = tab.download("scenario"), tab.download("checkpoint")
    shutil.rmtree("study")
    assert_run_leads_to(scenario, checkpoint)


def test_a_later_replicate_of_a_finished_run(visit):
    run_here("out", tiny({"replicates": 2}))
    tab = visit("out", run="tiny-r1")
    meddle(tab)
    assert_repeats(tab, ".yaml")


def test_a_checkpoint_in_the_middle_of_a_ramp(visit):
    world = alife.World(tiny())
    world.run(9)
    world.change({"organisms.mutation": 0.3})
    world.save("world.npz")
    tab = visit("world.npz")
    meddle(tab)
    assert_repeats(tab, ".zip")


def test_a_pattern(visit):
    tab = visit("glider")
    tab.act("paint", LINE, 0, True)
    tab.step(2)
    tab.act("set_climate", 0, "rule", "B36/S23")
    tab.step(3)
    assert_repeats(tab, ".zip")


@pytest.mark.parametrize("n_steps", [0, 3, 7])
@pytest.mark.parametrize("is_stored", [False, True])
def test_what_was_done_at_the_last_step_is_in_the_run(visit, n_steps, is_stored):
    alife.World(tiny()).save("world.npz")
    tab = visit("world.npz" if is_stored else write_tiny())
    tab.step(n_steps)
    tab.act("strike", "50%", None, None)
    tab.act("paint", LINE, 1, True)
    tab.act("invade", "2", 1, None, None)
    tab.act("set_climate", 2, "light", "0.7")
    assert_repeats(tab, ".zip" if is_stored else ".yaml")
    assert tab.seen["view"]["step"] == n_steps


def test_two_downloads_run_from_one_folder(visit):
    tab = visit(write_tiny())
    tab.step(2)
    for _ in range(2):
        tab.act("strike", "50%", None, None)
        command(f"run {tab.download('scenario')} --no-figures")
    assert len(list(Path("runs").iterdir())) == 2


def test_the_past_of_a_finished_run(visit):
    results = run_here("out", tiny())
    tab = visit("out")
    tab.act("go_to", 13)
    assert np.array_equal(tab.world.per_cell("id", -1), results.world(13).owners)
    tab.act("strike", "30%", None, None)
    tab.step(2)
    assert_repeats(tab, ".yaml")


def test_regions_are_painted_kept_and_taken_off(visit):
    tab = visit(write_tiny(start={"founders": 4}))
    tab.step(3)
    tab.act("paint_region", LINE, 2, "sea")
    tab.act("paint_region", [[200, 120]], 1, "forest")
    assert tab.world.region_grid.names == ["sea", "forest", "elsewhere"]
    ((_, told),) = tab.seen["diary"]
    assert told.startswith("paint sea on") and "forest on" in told
    camera = tab.session.viewer.camera
    under = camera.cells_at(*np.transpose(LINE))
    assert tab.world.region_grid.atlas.regions.take(under).tolist() == [0, 1, 0]
    tab.act("open", 0, None, "9")
    tab.step(4)
    assert tab.world.cell_grid.rocks.take(under[0])
    assert_repeats(tab, ".yaml")
    tab.act("paint_region", LINE, 8, None)
    assert tab.world.region_grid is None and not tab.seen["refusals"]
    assert "from the list" in tab.act("paint_region", LINE, 1, "../x")["refusals"]["pen"]


def test_the_climate_of_a_region_is_changed_and_that_of_overruled_bands_is_not(visit):
    land = {"name": "land", "rule": "B3/S23", "spores": 0.1, "light": 1}
    tab = visit(write_tiny(geography={"regions": [land]}))
    ((offered,), (label, *_)) = tab.seen["laws"]["climates"], tab.seen["overlay"]["labels"]
    assert (offered["name"], offered["place"], label["rule"]) == ("land", 5, "")
    assert "no effect" in tab.act("set_climate", 2, "light", "2")["refusals"]["light 2"]
    tab.act("set_climate", 5, "rule", "B2/S12")
    tab.act("set_climate", 5, "light", "")
    tab.step(2)
    tab.act("set_climate", 2, "light", "2")
    tab.step(2)
    values = [each["values"] for each in tab.seen["laws"]["climates"]]
    assert values[2] == {"light": 2}
    assert values[5] == {"light": None, "spores": 0.1, "rule": "B2/S12"}
    assert_repeats(tab, ".yaml")


def test_a_specimen_is_taken_edited_released_and_kept(visit):
    Path("tissues.yaml").write_text(small_tissues().model_dump_json(exclude_defaults=True))
    tab = visit("tissues.yaml")
    tab.step(2)
    tab.act("take_specimen", tab.act("pick_largest")["card"]["id"], None)
    assert "shel" in tab.act("edit_genome", "any cell -> shel")["refusals"]["genome"]
    bench = tab.act("edit_genome", "any cell -> shell")["bench"]
    sizes = [int(frame["key"][0][0].removesuffix(" shell")) for _, frame in bench["growth"]]
    assert sizes[0] == 3 < sizes[-1]
    tab.act("download_specimen")
    Path("mine.yaml").write_bytes(tab.file)
    assert alife.Specimen.load("mine.yaml").genome == "any cell -> shell"
    tab.act("take_from_zoo", "fern")
    tab.act("upload", "mine.yaml", base64.b64encode(tab.file).decode())
    before = tab.seen["view"]["count"]
    assert tab.act("release", "2", None)["view"]["count"] == before + 2
    tab.step(3)
    assert_repeats(tab, ".yaml")


def test_a_picture_is_the_view_with_a_caption(visit):
    tab = visit(write_tiny())
    tab.act("zoom", 2, 100, 100)
    kept, shown = (
        np.asarray(Image.open(each).convert("RGB"))
        for each in (tab.download("picture"), io.BytesIO(tab.picture))
    )
    assert np.array_equal(kept[: SIZE[1]], shown) and np.ptp(kept[SIZE[1] :]) > 0


def test_a_name_cannot_lead_a_download_elsewhere(visit):
    tab = visit(write_tiny(name="a <b> c"))
    assert tab.download("checkpoint").name == "a-b-c-step-0.npz"


@pytest.mark.parametrize("source", ["study", "checkpoint"])
def test_histories_are_kept_as_the_variants_of_one_scenario(visit, source):
    alife.World(tiny()).save("world.npz")
    tab = visit(write_study(Path("study")) if source == "study" else "world.npz")
    tab.step(6)
    ends = {"<calm>: yes": tab.world.per_cell("id", -1)}
    tab.act("rename", 0, "<calm>: yes")
    tab.act("go_to", 2)
    tab.act("set_climate", None, "light", "2")
    tab.act("set_climate", 1, "light", "0")
    tab.act("invade", "3", 2, "still", None)
    tab.step(2)
    ends["place 3 of level 2 (still), anywhere at step 2"] = tab.world.per_cell("id", -1)
    command(f"run {tab.download('histories')} --out both --no-figures")
    results = alife.load("both")
    assert results.runs["variant"].tolist() == list(ends)
    for run, end in zip(results.runs["run"], ends.values(), strict=True):
        assert np.array_equal(results.field(run).owners, end)


def test_a_run_of_other_laws_is_kept_as_a_branch(visit):
    shutil.copytree(next(FIXTURES.glob("format-3/**/batch.json")).parent, "old")
    with trusting(True):
        tab = visit("old")
    step = tab.world.step
    assert "other laws" in tab.act("go_to", 1)["message"] and tab.world.step == step
    tab.step(2)
    assert_repeats(tab, ".zip")
