"""The viewer, driven by pygame's own events."""

import threading
from pathlib import Path

import numba
import numpy as np
import pygame
import pytest
from invariants import assert_sound

import alife
from alife import lab
from alife.render import palette
from alife.watching.opening import open_source
from alife.watching.stage import Stage
from alife.world import checkpoint

GLIDER = [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)]


def live(user):
    return sorted(map(tuple, np.argwhere(user.simulation.ground.cells).tolist()))


def assert_same(simulation, other):
    arrays, others = checkpoint.capture(simulation)[1], checkpoint.capture(other)[1]
    assert arrays.keys() == others.keys() and simulation.step == other.step
    for name in arrays:
        assert arrays[name].tobytes() == others[name].tobytes(), name


def test_draw_a_glider_save_it_load_it_and_run_it(user):
    artist = user()
    artist.press("d")
    for row, column in GLIDER:
        artist.click(250 + row, 250 + column)
    artist.press("ctrl+s")
    artist.type("mine.rle")
    saved = lab.load_pattern("mine.rle")
    assert saved.rule == "B3/S23" and list(map(tuple, np.argwhere(saved.cells))) == GLIDER
    assert not artist.viewer.unsaved

    watcher = user("mine.rle")
    before = live(watcher)
    watcher.press("n", "n", "n", "n", "space")
    watcher.wait(0.1)
    while watcher.simulation.step < 8:
        watcher.wait(0.1)
    assert len(before) == 5
    assert live(watcher) == [(row + 2, column + 2) for row, column in before]


def test_a_click_marks_the_cell_under_it_at_any_zoom(user):
    artist = user(earth={"organisms": False, "start.density": 0})
    artist.press("d")
    for column, notches in enumerate([-2, 3, 3, 3, 3], start=28):
        artist.post(pygame.MOUSEWHEEL, y=notches)
        artist.wait()
        x, y = artist.pixel(15, column)
        artist.drag((x, y))
        artist.window.draw()
        assert live(artist)[-1] == (15, column)
        shown = artist.window.screen.get_at((x, y))
        assert shown == pygame.Color(palette.WILD_ALONE)
    assert len(live(artist)) == 5


def test_a_fast_stroke_is_whole_and_is_undone_at_once(user):
    artist = user()
    artist.press("d")
    artist.drag(artist.pixel(250, 230), artist.pixel(250, 270), artist.pixel(255, 270))
    drawn = [(250, column) for column in range(230, 271)] + [(row, 270) for row in range(251, 256)]
    assert live(artist) == drawn
    artist.press("e")
    artist.drag(artist.pixel(250, 230), artist.pixel(250, 239))
    assert live(artist) == drawn[10:]
    artist.press("ctrl+z")
    assert live(artist) == drawn
    artist.press("ctrl+z")
    assert live(artist) == [] and not artist.viewer.unsaved
    artist.press("ctrl+y", "n", "n", "ctrl+z")
    assert live(artist) == drawn and artist.simulation.step == 0


@pytest.mark.parametrize(
    ("keys", "heading"),
    [("s", (1, 1)), ("r", (-1, 1)), ("f", (-1, 1)), ("rf", (1, 1)), ("rr", (-1, -1))],
)
def test_a_stamped_glider_flies_the_way_it_was_turned(user, keys, heading):
    artist = user()
    artist.press(*keys)
    artist.click(250, 250)
    fate = lab.classify(lab.Pattern(artist.simulation.ground.cells))
    assert (fate.period, fate.dx, fate.dy) == (4, *heading)


def test_the_rule_of_one_band_can_be_changed_and_a_bad_one_is_refused(user):
    editor = user(earth={})
    rules = [band.rule for band in editor.simulation.current.climate]
    editor.post(pygame.MOUSEMOTION, pos=editor.pixel(15, 30))
    editor.press("u")
    assert editor.dialogue.question.text == rules[2]  # the U itself was not typed
    editor.type("B/S7")
    assert "only 6" in editor.viewer.message
    editor.press("backspace", "return")
    assert editor.dialogue.question is None
    now = [band.rule for band in editor.simulation.current.climate]
    assert now == [*rules[:2], "B/S", *rules[3:]]
    editor.press("n")
    wild = editor.simulation.ground.cells & (editor.simulation.per_cell("id", -1) < 0)
    assert wild[12:18].sum() < 10 < wild[3:9].sum()
    editor.press("ctrl+z", "ctrl+z")
    assert [band.rule for band in editor.simulation.current.climate] == rules


def test_closing_with_unsaved_drawing_asks_first(user):
    artist = user()
    artist.press("d")
    artist.click(250, 250)
    artist.post(pygame.QUIT)
    artist.press("escape")
    assert not artist.dialogue.closed
    artist.press("q", "s", "return")
    assert artist.dialogue.closed and lab.load_pattern("drawing.rle").population == 1

    watcher = user("glider")
    watcher.press("n", "q")
    assert watcher.dialogue.closed


def test_saving_spares_other_files(user):
    Path("old.rle").write_text("precious")
    Path("run/state/r0").mkdir(parents=True)
    Path("run/batch.json").write_text("{}")
    editor = user("glider")
    for name, complaint in [
        ("run/state/r0/checkpoint.npz", "run's own files"),
        ("notes.yaml", "End the name"),
        ("old.rle/below.rle", "cannot write"),
    ]:
        editor.press("ctrl+s")
        editor.type(name)
        assert complaint in editor.viewer.message and not Path(name).exists()
        editor.press("escape")
    editor.press("ctrl+s")
    editor.type("old.rle")
    editor.press("n")
    assert Path("old.rle").read_text() == "precious"
    editor.type("old.rle")
    editor.press("y")
    assert lab.load_pattern("old.rle").population == 5


def test_an_edited_world_goes_on_the_same_from_its_checkpoint(user):
    editor = user(earth={})
    editor.press("n", "e")
    owned = (editor.simulation.per_cell("id", -1) >= 0).sum()
    editor.drag(editor.pixel(2, 5), editor.pixel(28, 50), editor.pixel(10, 60))
    assert (editor.simulation.per_cell("id", -1) >= 0).sum() < owned
    editor.press("ctrl+s", "return", *"nnnnn")
    world = alife.World.load("earth.npz")
    assert_sound(world)
    world.run(5)
    assert_same(editor.simulation, world._simulation)
    assert user("earth.npz").simulation.step == 1


def test_a_click_follows_an_organism_until_it_dies(user):
    watcher = user(earth={})
    organism = alife.World(watcher.simulation.scenario).agents[3]
    watcher.click(*organism.cells[0])
    details = watcher.viewer.snapshot.details
    assert (details.id, details.genes) == (organism.unique_id, organism.genes)
    assert details.facts["level"] == str(organism.level) and details.learned == organism.explain()
    watcher.wait(0.25)
    middle = watcher.window.view_area.center
    assert watcher.pixel(*organism.cells[0]) == pytest.approx(middle, abs=5)
    watcher.press("delete")
    assert watcher.viewer.followed is None and "was erased" in watcher.viewer.message


@pytest.mark.parametrize("learners", ["greedy", "ladder"])
def test_watching_does_not_change_a_run(user, learners):
    watcher = user(earth={"organisms.learners": learners})
    watcher.press("+", "+", "space")
    for key in ["c", "i", "g", "c", "left", "c", "t", "g", "c", "0"] * 2:
        watcher.click(*np.argwhere(watcher.simulation.per_cell("id", -1) >= 0)[0])
        watcher.wait(0.05)
        watcher.press(key)
    unwatched = alife.World(watcher.simulation.scenario)
    unwatched.run(watcher.simulation.step)
    assert unwatched.steps >= 20
    assert_same(watcher.simulation, unwatched._simulation)


def test_input_is_answered_while_a_step_is_stuck(user):
    watcher, gate = user("glider"), threading.Event()
    watcher.viewer.ask(lambda stage: gate.wait() and None)
    for key in "gq":
        watcher.post(pygame.KEYDOWN, key=ord(key), mod=0, unicode=key)
    watcher.window.frame(0)
    assert watcher.viewer.camera.globe and watcher.dialogue.closed
    gate.set()


def test_a_failing_learner_is_reported_and_undo_recovers(user):
    Path("faulty.py").write_text(
        "import alife\n"
        "class Faulty(alife.Learner):\n"
        "    def act(self, turn): raise ValueError('no idea')\n"
        "    def learn(self, turn, outcome): pass\n"
    )
    watcher = user(earth={"organisms.learners": "faulty.py:Faulty"})
    watcher.press("n")
    assert "no idea" in watcher.viewer.message
    watcher.press("ctrl+s", "return")
    assert "Undo" in watcher.viewer.message and not Path("earth.npz").exists()
    watcher.press("escape", "ctrl+z", "ctrl+s", "return")
    assert_sound(alife.World.load("earth.npz"))


def test_a_tool_can_be_picked_with_the_mouse(user):
    artist = user()
    artist.window.draw()
    artist.drag(artist.window.controls.tabs["erase"].center)
    assert artist.viewer.tool == "erase"


def test_the_window_follows_seasons_and_tells_of_events(workdir):
    events = [{"name": "flood", "at": 1, "set": {"climate.equator.rule": "B2/S2"}}]
    keys = {"world.width": 41, "world.height": 20, "seasons": {"period": 8}, "events": events}
    stage = Stage(open_source("earth", keys))
    assert stage.advance(2) == "After step 1: flood, climate.equator.rule from B4/S34 to B2/S2"
    shown = stage.snapshot()
    assert shown.scenario.climate[2].rule == "B2/S2"
    assert np.flatnonzero(shown.band_of_row == 2).tolist() == [8, 9, 10, 11]
    assert np.flatnonzero(stage.simulation.scene().climate_of_row == 2).tolist() == [6, 7, 8, 9]


def test_it_says_when_it_waits_for_a_kernel(user):
    watcher, compiled, seen = user(), threading.Event(), threading.Event()

    def compile_one(stage):
        numba.njit(nogil=True)(lambda: 1)()
        compiled.set()
        seen.wait(60)

    watcher.viewer.ask(compile_one)
    compiled.wait(60)
    said = watcher.viewer.news
    seen.set()
    watcher.viewer.finish()
    assert said.startswith("Compiling kernels (test_window)") and not watcher.viewer.news
