"""What a tab is shown, what it refuses, and that it has its world to itself."""

import base64
import gc
import io
import shutil
import weakref
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from folders import TINY, run_here, tiny, wait_until
from PIL import Image
from visiting import SIZE, write_tiny
from worlds import small_tissues

import alife
from alife import web
from alife.render import palette
from alife.web import shelf
from alife.web.shelf import MAX_SHELVED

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
    assert ["blue poison", palette.BLUE_FOOD] in tab.seen["view"]["legend"]["entries"]


@pytest.mark.parametrize(
    ("action", "beside", "message"),
    [
        (("set_climate", 2, "light", "-3"), "light 2", "Must be at least 0"),
        (("set_climate", 2, "light", "nan"), "light 2", "nan"),
        (("set_climate", 2, "light", ""), "light 2", "number"),
        (("set_climate", 0, "spores", "7"), "spores 0", "7"),
        (
            ("set_climate", 1, "rule", "B8/S"),
            "rule 1",
            "only 6 in the triangular neighbourhood. Write it like B3/S23",
        ),
        (("set_climate", 1, "rule", "secret.rule"), "rule 1", "reads no rule files"),
        (("set_climate", 1, "rule", "secret"), "rule 1", "not a rule"),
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
    assert "until step 2" in tab.act("set_climate", 2, "light", "1")["refusals"]["light 2"]
    tab.step(2)
    assert not tab.act("set_climate", 2, "light", "1")["refusals"]
    assert tab.seen["laws"]["climates"][2]["values"]["light"] == 1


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


def test_undo_brings_back_the_worlds_that_were_left_and_only_a_few_are_kept(tab):
    tab.step(2)
    tab.act("colour", 2)
    first = weakref.ref(tab.world)
    assert tab.act("open", 0, None, "5")["view"]["colour"] == "lineage"
    assert tab.act("undo")["view"]["step"] == 2 and tab.world is first()
    assert tab.act("redo")["chosen"]["seed"] == "5"
    for _ in range(MAX_SHELVED + 1):
        tab.act("open", 0, None, "6")
    assert first() is not None  # those in which nothing has happened go first
    gc.disable()  # since Python could take very long to get round to it
    try:
        for _ in range(MAX_SHELVED):
            tab.step(1)
            tab.act("open", 0, None, "7")
        wait_until(lambda: first() is None, patience=60)
    finally:
        gc.enable()


def test_a_dropped_world_is_freed_even_if_its_disposal_ends_at_once(tab, monkeypatch):
    monkeypatch.setattr(shelf, "Thread", lambda target, daemon: SimpleNamespace(start=target))
    first = weakref.ref(tab.world)
    gc.disable()
    try:
        for _ in range(MAX_SHELVED + 1):
            tab.act("open", 0, None, "6")
        assert first() is None
    finally:
        gc.enable()


def test_each_stretch_of_playing_is_undone_by_itself_and_a_step_leaves_redo(tab):
    stops = []
    for _ in range(2):
        goal = tab.seen["view"]["step"] + 3
        wait_until(lambda goal=goal: tab._ask(("play", [True]))["view"]["step"] >= goal)
        stops.append(tab.act("play", False)["view"]["step"])
    said = tab.act("undo")["view"]["message"]
    assert said == f"Undid the run from step {stops[0]} to {stops[1]}. Now at step {stops[0]}."
    tab.step(1)
    assert tab.act("redo")["view"]["step"] == stops[1]


def test_setting_one_key_many_times_is_one_event(tab):
    for n in range(10):
        tab.act("set_climate", 2, "light", f"0.{n}")
    assert tab.seen["diary"] == [[0, "climate.equator.light = 0.9"]]
    assert "climate.equator.light" in tab.act("undo")["view"]["message"]
    assert tab.seen["laws"]["climates"][2]["values"]["light"] == 1.5


def test_the_card_outlasts_a_drag_and_lives_again_after_undo(tab):
    followed = tab.act("pick_largest")["card"]["id"]
    tab.act("pan", 9, 9)
    assert tab.act("show_all")["card"]["id"] == followed
    assert "killed" in tab.act("strike", "100%", None, None)["card"]["fate"]
    card = tab.act("undo")["card"]
    assert card["id"] == followed and "fate" not in card


def test_a_request_that_comes_twice_acts_once_and_loses_no_download(tab):
    def ask(number, *actions):
        request = {"size": SIZE, "ticket": ["tab", number], "shown": None, "actions": actions}
        return tab.visit.answer(request)

    for _ in range(2):
        assert ask(0, ("step", [])).picture
        tab.visit.viewer.finish()
    assert tab.world.step == 1
    first = ask(1, ("download", ["checkpoint"]))
    tab.visit.viewer.finish()
    number = 1 if first.file else 2
    assert ask(number).file == ask(number).file != b""
    assert not ask(number + 1).file


def test_a_run_of_a_sweep_names_its_variant_and_offers_the_others(visit):
    results = run_here("out", tiny({"sweep": [{"name": "calm"}, {"name": "wild", "seed": 4}]}))
    tab = visit("out", run=results.runs["run"].iloc[1])
    assert tab.seen["menu"][0]["variants"] == ["wild, seed 4", "calm, seed 1"]
    assert tab.act("open", 0, 1, None)["chosen"]["seed"] == "1" and tab.world.step == 25


def test_a_trial_shows_its_food_its_swaps_and_its_learners(visit):
    keys = {"learners": ["greedy", "still"], "reference": "oracle", "food": {"reversal": 3}}
    tab = visit(write_tiny(organisms=keys, events=[]))
    tab.step(3)
    still = tab.world.population.slots[tab.world.population.column("learner") == 1]
    tab.step(1)
    view, (chart,) = tab.seen["view"], tab.seen["charts"]
    assert ["red poison", palette.RED_FOOD] in view["legend"]["entries"]
    assert "after step 6" in view["omens"] and chart["ticks"] == [3 * 1000 // 50]
    paid = tab.world.state.rewards[still].mean()
    assert chart["lines"][1]["now"] == pytest.approx(paid, abs=0.006)
    assert len(set(palette.LEARNERS)) == 64


def test_the_tree_has_the_living_and_lights_one_up(visit):
    run_here("out", small_tissues())
    tab = visit("out")
    rows = tab.seen["tree"]["rows"]
    assert all(row["source"] is None or row["source"] < n for n, row in enumerate(rows))
    assert any(row["source"] is not None for row in rows)
    chosen = max(rows, key=lambda row: row["alive"])
    guide = tab.act("light_up", chosen["name"])["guide"]
    assert ["alive", str(chosen["alive"])] in guide["facts"] and guide["portrait"]["parts"]
    inked, scene = tab.visit.viewer.snapshot.inked, tab.world.scene()
    is_lit = (inked.colours[inked.inks[:-1]] == palette.rgb(palette.ACCENT)).all(axis=1)
    own = scene.species == scene.species_names.tolist().index(chosen["name"])
    assert np.array_equal(is_lit, own.ravel())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("body: ooo\nlearner: trap.py:Trap", "names no code"),
        ("body: !!python/object/apply:open [sprung, w]", "x.yaml:1: body"),
        ("extends: trap.py", "no specimen"),
        ("#" * 2**20 + "\nbody: ooo", "at most"),
    ],
    ids=["code", "a tag", "a scenario", "too large"],
)
def test_an_upload_is_only_data(tab, text, message):
    Path("trap.py").write_text("open('sprung', 'w')")
    seen = tab.act("upload", "../x.yaml", base64.b64encode(text.encode()).decode())
    assert message in seen["refusals"]["specimen"] and seen["bench"] is None
    assert not Path("sprung").exists()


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
