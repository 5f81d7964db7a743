"""What a tab is shown, what it refuses, and that it has its world to itself."""

import base64
import gc
import io
import shutil
import threading
import weakref
from pathlib import Path

import numba
import numpy as np
import pytest
from folders import TINY, run_here, tiny, wait_until
from PIL import Image
from visiting import SIZE, write_tiny
from worlds import small_tissues

import alife
from alife import web
from alife.world.pictures import palette

FRAGILE = """
import alife

class Fragile(alife.Mechanism):
    def apply(self, now):
        if now.step == 3:
            raise RuntimeError("cracked")
"""

WORDY = """
import alife

class Wordy(alife.Learner):
    def act(self, turn): return 0 * turn.random()
    def explain(self, memory, shared): return "word " * 5000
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
    assert by_band["ticks"] == [7]


def test_a_run_of_the_bare_automaton_has_its_history(visit):
    run_here("out", alife.load_scenario({"world": TINY["world"], "organisms": False, "steps": 30}))
    (chart,) = visit("out").seen["charts"]
    assert chart["first"] == 0 and len(chart["lines"][0]["points"].split()) > 2


def test_the_card_stays_to_tell_how_it_died(tab):
    followed = tab.act("pick_largest")["card"]["id"]
    tab.step(1)
    assert "fate" not in tab.seen["card"] and tab.seen["card"]["step"] == 1
    card = tab.act("strike", "100%", None, None)["card"]
    assert card["id"] == followed and card["fate"] == "It was killed in step 1."
    lives = run_here("again", alife.load_scenario(tab.download("scenario"))).lives
    assert lives.set_index("id")["died"][followed] == 1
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


@pytest.mark.parametrize(
    "action", [("close",), ("_say", "hello"), ("follow", 1), ("open", "tiny.yaml", None, "5")]
)
def test_only_controls_can_be_called_and_only_as_declared(tab, action):
    world = tab.world
    tab.act(*action)
    assert tab.world is world and tab.seen["message"] != "hello" and not tab.seen["card"]


def test_a_step_that_fails_is_told_and_can_be_undone(visit):
    Path("fragile.py").write_text(FRAGILE)
    tab = visit(write_tiny(mechanisms="fragile.py:Fragile"))
    tab.step(3)
    assert tab.seen["is_error"] and "cracked" in tab.seen["message"]
    assert "Undo" in tab.act("download", "checkpoint")["refusals"]["checkpoint"]
    assert tab.act("undo")["view"]["step"] == 0 and not tab.seen["is_error"]


def test_the_world_lives_on_when_another_cannot_be_opened(visit):
    run_here("out", tiny({"replicates": 2}))
    tab = visit("out")
    shutil.rmtree("out")
    assert "out" in tab.act("open", 0, 1, None)["refusals"]["world"]
    tab.step(1)
    assert tab.seen["view"]["step"] == 26


def test_the_view_and_the_speed_stay_when_another_seed_is_opened(tab):
    tab.act("colour", 2)
    tab.act("set_speed", 0)
    assert tab.act("open", 0, None, "5")["view"]["colour"] == "lineage"
    tab.act("set_speed", 2)
    assert tab.act("undo")["chosen"]["seed"] == "1" and tab.seen["pace"]["speed"] == 5
    assert tab.act("redo")["chosen"]["seed"] == "5"


def test_worlds_that_were_left_are_freed(tab):
    tab.step(1)
    first = weakref.ref(tab.world)
    gc.disable()  # since Python could take very long to get round to it
    try:
        for n in range(51):
            tab.act("go_to", n % 2)
        assert first() is None
        last = weakref.ref(tab.world)
        tab.session.close()
        wait_until(lambda: last() is None)
    finally:
        gc.enable()


def test_a_request_is_answered_while_a_kernel_compiles_and_says_so(tab, monkeypatch):
    monkeypatch.setattr("alife.web.screen.PATIENCE", 0)
    gate = threading.Event()
    tab.session._ask(lambda: numba.njit(nogil=True)(lambda: 1)() and gate.wait(60) and None)
    wait_until(lambda: tab.ask()["delay"] == "compiling")
    assert tab.ask(("project", [True]))["view"]["globe"]
    gate.set()
    assert tab.act("play", False)["delay"] != "compiling"


def test_the_camera_closes_in_on_the_one_that_is_clicked(tab):
    organism = alife.World(tiny()).agents[3]
    card = tab.act("pick", *tab.pixel(*organism.cells[0]), 0)["card"]
    assert (card["id"], card["learned"]) == (organism.unique_id, organism.explain())
    tab.session.viewer.drift(0.25)
    assert tab.pixel(*organism.cells[0]) == pytest.approx(np.divide(SIZE, 2), abs=5)
    assert tab.act("clear")["card"]["fate"] == "It was erased in step 0."


def test_all_that_an_organism_has_learned_is_shown(visit):
    Path("wordy.py").write_text(WORDY)
    tab = visit(write_tiny(organisms={"learners": "wordy.py:Wordy"}))
    assert tab.act("pick_largest")["card"]["learned"] == "word " * 5000


def test_the_card_lets_go_of_an_id_that_is_somebody_else_in_another_history(tab):
    tab.act("clear")
    tab.act("invade", "1", 1, None, None)
    tab.act("undo")
    tab.step(1)
    tab.act("invade", "1", 2, None, None)
    followed = tab.act("pick_largest")["card"]["id"]
    assert tab.act("switch", 2)["card"] is None and tab.world.population.slot_of(followed) >= 0


def test_the_page_follows_seasons_and_tells_of_events(visit):
    events = [{"name": "flood", "at": 1, "set": {"climate.equator.rule": "B2/S2"}}]
    tab = visit(write_tiny(seasons={"period": 8}, events=events))
    tab.step(2)
    assert tab.seen["message"] == "After step 1: flood, climate.equator.rule from B4/S34 to B2/S2"
    assert tab.seen["overlay"]["labels"][2]["rule"] == "B2/S2"


def test_each_stretch_of_playing_is_undone_by_itself_and_a_step_leaves_redo(tab):
    stops = []
    for _ in range(2):
        goal = tab.seen["view"]["step"] + 3
        wait_until(lambda goal=goal: tab.ask(("play", [True]))["view"]["step"] >= goal)
        stops.append(tab.act("play", False)["view"]["step"])
    said = tab.act("undo")["message"]
    assert said == f"Undid the run from step {stops[0]} to {stops[1]}. Now at step {stops[0]}."
    tab.step(1)
    assert tab.act("redo")["view"]["step"] == stops[1]


def test_setting_one_key_many_times_is_one_event(tab):
    for n in range(10):
        tab.act("set_climate", 2, "light", f"0.{n}")
    assert tab.seen["diary"] == [[0, "climate.equator.light = 0.9"]]
    assert "climate.equator.light" in tab.act("undo")["message"]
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
        answer = tab.session.answer(request)
        tab.wait()
        return answer

    for _ in range(2):
        assert ask(0, ("step", []), ("download", ["checkpoint"])).picture
    assert tab.world.step == 1
    ((key, name),) = ask(1).payloads["files"]
    assert ask(1).payloads["files"] == [(key, name)] and tab.session.file(key).name == name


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
    assert "after step 6" in view["food_notice"] and chart["ticks"] == [3]
    paid = tab.world.state.rewards[still].mean()
    assert chart["lines"][1]["now"] == pytest.approx(paid, abs=0.006)
    assert len(set(palette.LEARNERS)) == 64 and view["colour"] == "learner"


def test_the_tree_has_the_living_and_lights_one_up(visit):
    run_here("out", small_tissues())
    tab = visit("out")
    rows = tab.seen["tree"]["rows"]
    assert all(row["source"] is None or row["source"] < n for n, row in enumerate(rows))
    assert any(row["source"] is not None for row in rows)
    chosen = max(rows, key=lambda row: row["alive"])
    guide = tab.act("light_up", chosen["name"])["guide"]
    assert ["alive", str(chosen["alive"])] in guide["facts"] and guide["portrait"]["parts"]
    inked, scene = tab.session.viewer.snapshot.inked, tab.world.scene()
    is_lit = (inked.colours[inked.inks[:-1]] == palette.rgb(palette.ACCENT)).all(axis=1)
    own = scene.species == scene.species_names.tolist().index(chosen["name"])
    assert np.array_equal(is_lit, own.ravel())


def test_a_released_species_can_be_found_with_its_prey_as_the_logs_have_them(visit):
    Path("tissues.yaml").write_text(small_tissues().model_dump_json(exclude_defaults=True))
    tab = visit("tissues.yaml")
    tab.act("take_from_zoo", "hunter")
    tab.act("release", "6", None, None, "wolf")
    (name,) = (row["name"] for row in tab.seen["tree"]["rows"] if row["released"] == "wolf")
    assert tab.act("light_up", name)["guide"]["portrait"] == tab.seen["bench"]["portrait"]
    tab.step(23)
    guide = tab.act("light_up", name)["guide"]
    meals = run_here("again", alife.load_scenario(tab.download("scenario"))).meals
    prey = meals[meals["species"] == name].groupby("prey", observed=True)["energy"].sum()
    shares = prey / prey.sum()
    assert dict(guide["prey"]) == shares[shares >= 0.01].round(2).to_dict() != {}
    assert guide["is_animal"] and not all(row["is_animal"] for row in tab.seen["tree"]["rows"])
    assert {*tab.world.species.names(tab.world.population.column("species"))} <= {
        *tab.seen["tree"]["names"]
    }
    assert visit("again").act("light_up", name)["guide"]["prey"] == guide["prey"]
    assert not tab.act("clear")["guide"]["is_alive"]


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
    page.screen.step()
    page.screen.worker.call(lambda: None)
    assert world.steps == 3
    world.step()
    assert np.array_equal(world.owners, page.screen.histories.world.per_cell("id", -1))
    page.close()
    wait_until(lambda: not page.screen.histories.counts)


def test_a_notebook_is_refused_bad_input_at_once():
    with pytest.raises(alife.InputError, match='Did you mean "earth"'):
        web.page("eart")
    with pytest.raises(alife.InputError, match="run folder"):
        web.page(tiny(), run="tiny-r0")


def test_every_label_stands_beside_the_globe(visit):
    climate = [{"name": "cap", "share": 0.2}, {"name": "rest", "share": 0.8}]
    labels = visit(write_tiny(climate=climate)).act("project", True)["overlay"]["labels"]
    assert labels[0]["name"] == "cap" and min(each["edge"] for each in labels) > 90
