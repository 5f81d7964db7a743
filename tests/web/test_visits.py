"""What a tab is shown, what it refuses, and that it has its world to itself."""

import gc
import io
import shutil
import weakref
from pathlib import Path

import numpy as np
import pytest
from folders import TINY, run_here, tiny, wait_until
from PIL import Image
from visiting import SIZE, write_tiny

import alife
from alife import web
from alife.render import palette

FRAGILE = """
import alife

class Fragile(alife.Mechanism):
    def apply(self, now):
        if now.step == 3:
            raise RuntimeError("cracked")
"""


@pytest.fixture
def tab(visit):
    return visit(write_tiny())


def test_looking_changes_nothing(tab):
    for n in range(len(tab.seen["view"]["colourings"])):
        tab.act("colour", n)
        tab.act("project", n % 2 == 0)
        tab.act("pick_largest")
        tab.step(2)
    world = alife.World(tiny())
    world.run(tab.world.step)
    assert np.array_equal(world.owners, tab.world.per_cell("id", -1))


def test_a_finished_run_has_its_history(visit):
    results = run_here("out", tiny())
    by_band, by_level = visit("out").seen["charts"]
    logged = results.bands.query("band == 'equator'")
    (equator,) = (line for line in by_band["lines"] if line["name"] == "equator")
    heights = [1000 - int(point.split(",")[1]) for point in equator["points"].split()]
    assert heights == (logged["organisms"] * 1000 // by_band["top"]).tolist()
    at_the_end = results.levels.query("step == 25").groupby("level")["organisms"].sum()
    assert sum(line["now"] for line in by_level["lines"]) == at_the_end.sum()
    assert by_band["ticks"] == [7 * 1000 // 50]


def test_a_run_of_the_bare_automaton_has_its_history(visit):
    run_here("out", alife.load_scenario({"world": TINY["world"], "organisms": False, "steps": 30}))
    (chart,) = visit("out").seen["charts"]
    assert chart["first"] == 0 and len(chart["lines"][0]["points"].split()) > 2


def test_the_card_stays_to_tell_how_it_died(tab):
    followed = tab.act("pick_largest")["card"]["id"]
    tab.step(1)
    assert "fate" not in tab.seen["card"] and tab.seen["card"]["step"] == 1
    tab.visit.strike("100%", None, None)
    tab.visit.viewer.finish()  # so the page never sees the moment of its death
    card = tab.act("play", False)["card"]
    assert card["id"] == followed and card["fate"].startswith("It was killed")
    tab.step(1)
    assert tab.seen["card"] == card
    assert tab.act("let_go")["card"] is None


def test_red_and_blue_food_are_told_apart(visit):
    tab = visit(write_tiny(organisms=TINY["organisms"] | {"food": {"blue_share": 0.2}}))
    pixels = np.asarray(Image.open(io.BytesIO(tab.picture)).convert("RGB"))
    red, blue = (
        (pixels == colour).all(axis=2).sum()
        for colour in palette.rgb(palette.RED_FOOD, palette.BLUE_FOOD)
    )
    assert 0 < blue < red / 2
    assert ["blue food", palette.BLUE_FOOD] in tab.seen["view"]["legend"]["entries"]


@pytest.mark.parametrize(
    ("action", "beside", "message"),
    [
        (("set_band", 2, "light", "-3"), "light 2", "Must be at least 0"),
        (("set_band", 2, "light", "nan"), "light 2", "nan"),
        (("set_band", 2, "light", ""), "light 2", "number"),
        (("set_band", 0, "spores", "7"), "spores 0", "7"),
        (("set_band", 1, "rule", "B8/S"), "rule 1", "only 6"),
        (("set_band", 1, "rule", "secret.rule"), "rule 1", "reads no rule files"),
        (("set_band", 1, "rule", "secret"), "rule 1", "not a rule"),
        (("strike", "150%", None, None), "strike", "150"),
        (("invade", "lots", 1, None, None), "invade", "whole number"),
        (("invade", "1", 1, "trap.py:Trap", None), "invade", "from the list"),
        (("open", 0, None, "abc"), "world", "whole number"),
    ],
)
def test_a_bad_value_is_refused_beside_its_control(tab, action, beside, message):
    for name in ("secret", "secret.rule"):
        Path(name).write_text("B1/S1")
    Path("trap.py").write_text("open('sprung', 'w')")
    before = tab.world.current
    assert message in tab.act(*action)["refusals"][beside]
    assert tab.world.current == before and not tab.seen["diary"] and not Path("sprung").exists()
    tab.step(1)
    assert tab.seen["view"]["step"] == 1


def test_a_key_that_the_scenario_is_changing_is_refused_until_it_has(visit):
    ramp = {"at": 0, "over": 2, "set": {"climate.equator.light": 0}}
    tab = visit(write_tiny(events=[ramp]))
    assert "until step 2" in tab.act("set_band", 2, "light", "1")["refusals"]["light 2"]
    tab.step(2)
    assert not tab.act("set_band", 2, "light", "1")["refusals"]
    assert tab.seen["laws"]["bands"][2]["light"] == 1


@pytest.mark.parametrize("action", [("close",), ("_show", None), ("open", "tiny.yaml", None, "5")])
def test_only_controls_can_be_called_and_only_as_declared(tab, action):
    world = tab.world
    tab.act(*action)
    assert tab.world is world


def test_a_step_that_fails_is_told_and_can_be_undone(visit):
    Path("fragile.py").write_text(FRAGILE)
    tab = visit(write_tiny(mechanisms="fragile.py:Fragile"))
    tab.step(3)
    assert tab.seen["view"]["is_error"] and "cracked" in tab.seen["view"]["message"]
    assert "Undo" in tab.act("download", "checkpoint")["refusals"]["checkpoint"]
    assert tab.act("undo")["view"]["step"] == 0 and not tab.seen["view"]["is_error"]


def test_the_world_lives_on_when_another_cannot_be_opened(visit):
    run_here("out", tiny())
    tab = visit("out")
    shutil.rmtree("out")
    assert "out" in tab.act("open", 0, None, None)["refusals"]["world"]
    tab.step(1)
    assert tab.seen["view"]["step"] == 26


def test_opening_another_world_frees_the_last(tab):
    tab.step(2)
    last = weakref.ref(tab.world)
    gc.disable()  # since Python could take very long to get round to it
    try:
        tab.act("open", 0, None, "5")
        wait_until(lambda: last() is None, patience=60)
    finally:
        gc.enable()


def test_a_notebook_gets_a_copy_of_a_world():
    world = alife.World(tiny())
    world.run(3)
    page = web.page(world)
    wait_until(lambda: page.visit.answer({"size": SIZE}) and page.visit.viewer)
    viewer = page.visit.viewer
    viewer.step()
    viewer.finish()
    assert world.steps == 3
    world.step()
    assert np.array_equal(world.owners, viewer.stage.simulation.per_cell("id", -1))
    page.close()
    assert page.visit.viewer is None


def test_a_notebook_is_refused_bad_input_at_once():
    with pytest.raises(alife.InputError, match='Did you mean "earth"'):
        web.page("eart")
    with pytest.raises(alife.InputError, match="run folder"):
        web.page(tiny(), run="tiny-r0")


def test_every_label_stands_beside_the_globe(visit):
    climate = [{"name": "cap", "share": 0.2}, {"name": "rest", "share": 0.8}]
    labels = visit(write_tiny(climate=climate)).act("project", True)["overlay"]["labels"]
    assert labels[0]["name"] == "cap" and min(each["edge"] for each in labels) > 90
