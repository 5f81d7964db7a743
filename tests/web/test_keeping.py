"""Whatever a page began with, the scenario that it gives makes its world again."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from folders import TINY, run_here, tiny, write_study
from PIL import Image
from visiting import SIZE, assert_run_leads_to, write_tiny

import alife

LINE = [[40, 30], [200, 120], [380, 60]]


def meddle(tab):
    """Everything that a visitor can do, some of it twice in a step, and some of it undone."""
    tab.step(2)
    tab.act("set_band", 2, "light", "0.1")
    tab.act("set_band", 2, "light", "0.7")
    tab.act("set_band", 1, "spores", "0.3")
    tab.act("invade", "6", 3, "random", 2)
    tab.step(3)
    tab.act("invade", "3", 2, "still", None)
    tab.act("strike", "100%", None, None)
    tab.act("undo")
    tab.act("undo")
    tab.act("strike", "30%", None, None)
    tab.act("strike", "30%", 2, 3)
    tab.step(2)  # to step 7, where the scenario has an event of its own
    tab.act("set_band", 0, "rule", "B2/S23")
    tab.act("paint", LINE, 1, False)
    tab.act("paint", LINE[::-1], 2, True)
    tab.act("invade", "2", 1, tab.seen["laws"]["learners"][0], None)
    tab.step(6)
    assert not tab.seen["refusals"] and not tab.seen["view"]["is_error"]
    assert len(tab.seen["diary"]) == 10 and tab.seen["view"]["count"] > 0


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
    tab.act("set_band", 0, "rule", "B36/S23")
    tab.step(3)
    assert_repeats(tab, ".zip")


def test_what_was_done_at_the_last_step_is_in_the_run(visit):
    """An event opens the step after its own, so the run takes that step too."""
    tab = visit(write_tiny())
    tab.step(3)
    tab.act("strike", "50%", None, None)
    scenario = tab.download("scenario")
    tab.step(1)
    assert_run_leads_to(scenario, tab.download("checkpoint"))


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
