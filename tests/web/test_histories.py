"""No history is lost, and each can be reached, shown truly and run again."""

import random

import pytest
from folders import command
from visiting import write_tiny

import alife
from alife.web import histories

STROKES = [[[40 + 90 * n, 30], [70 + 90 * n, 160]] for n in range(3)]


@pytest.fixture
def tab(visit):
    return visit(write_tiny())


def state(world):
    return world.step, world.per_cell("energy", 0).tobytes(), world.cell_grid.cells.tobytes()


def regions(tab):
    return tab.world.region_grid.names[:-1] if tab.world.region_grid else []


def random_actions(rng, n):
    """Each round plays, goes somewhere, and then does something there."""
    for _ in range(n):
        stroke = rng.choice(STROKES)
        moves = [("undo",), ("redo",), ("open", 0, None, rng.choice("112")), ("leave_out_later",)]
        deeds = [
            ("strike", "30%", None, None),
            ("invade", "2", 2, "still", None),
            ("set_climate", 0, "light", rng.choice("123")),
            ("paint", stroke, 1, rng.random() < 0.5),
            ("paint_region", stroke, 1, "forest"),
            ("undo",),
        ]
        yield "play", rng.randrange(7)
        yield rng.choice([*moves, *[("go_to", rng.randrange(6))] * 4])
        yield from rng.choices(deeds, k=rng.randrange(3))


@pytest.mark.parametrize("seed", range(4))
def test_every_history_can_be_reached_and_its_download_runs_to_it(visit, monkeypatch, seed):
    monkeypatch.setattr(histories, "CHECKPOINT_BYTES", seed % 2 * 10**8)
    monkeypatch.setattr(histories, "CHECKPOINT_EVERY", 4)
    monkeypatch.setattr(histories, "WORTH_KEEPING", 2)
    tab, seen = visit(write_tiny()), {}

    def note():
        """Each step that was played to, by its world and all that was done before it."""
        key = (repr(tab.session.histories.now.history.origin.choice), str(tab.seen["diary"]))
        assert seen.setdefault((*key, tab.world.step), state(tab.world)) == state(tab.world)
        assert not tab.seen["is_error"], tab.seen["message"]
        return *key, tab.world.step

    played = set()
    for name, *arguments in random_actions(random.Random(seed), 10):
        for _ in range(arguments[0] if name == "play" else 0):
            tab.act("step")
            played.add(note())
        if name != "play":
            tab.act(name, *arguments)
            note()

    reached = set()
    for n, world in enumerate(tab.seen["worlds"]):
        ends = {}
        for history in world["histories"]:
            tab.act("switch", history["number"])
            ends[history["number"]] = state(tab.world)
            for step in range(history["last"] + 1):
                tab.act("go_to", step)
                reached.add(note())
                if step:  # a step that was played to is also the moment before its events
                    tab.act("go_to", step - 1)
                    tab.act("leave_out_later")
                    tab.act("step")
                    reached.add(note())
                    tab.act("switch", history["number"])
        command(f"run {tab.download('histories')} --out again-{n} --no-figures --workers 1")
        results = alife.load(f"again-{n}")
        again = [state(results.world(run=run)._simulation) for run in results.runs["run"]]
        assert again == [ends[each["number"]] for each in tab.listed.values()]
    assert played <= reached and len(played) > 10


def test_an_experiment_in_the_past_forks_and_both_are_drawn(tab):
    tab.step(12)
    first = state(tab.world)
    tab.act("go_to", 5)
    tab.act("strike", "50%", None, None)
    tab.step(3)
    assert [each["last"] for each in tab.listed.values()] == [12, 8]
    by_band, _, totals = tab.seen["charts"]
    assert by_band["forks"] == [5] and len(by_band["faint"]) == len(by_band["lines"])
    assert [line["name"] for line in totals["lines"]] == [
        "strike 50%, everywhere at step 5",
        "left alone",
    ]
    assert "control" in (tab.act("rename", 0, " control ") and tab.listed)
    assert "Choose another" in tab.act("rename", 1, "Control")["refusals"]["name 1"]
    tab.act("switch", tab.listed["control"]["number"])
    assert state(tab.world) == first


def test_stepping_in_the_past_goes_through_the_same_experiments(tab):
    tab.step(3)
    tab.act("strike", "50%", None, None)
    tab.step(3)
    end, listed = state(tab.world), tab.listed
    tab.act("go_to", 1)
    tab.step(1)
    assert tab.seen["is_past"] and tab.listed == listed and tab.seen["diary"] == []
    tab.step(4)
    assert state(tab.world) == end and not tab.seen["is_past"]
    tab.act("go_to", 1)
    tab.act("leave_out_later")
    tab.step(5)
    assert state(tab.world) != end and len(tab.listed) == 2


def test_undo_after_a_second_restart_brings_back_the_world_that_it_promised(tab):
    for n_steps in (2, 3):
        tab.step(n_steps)
        left = state(tab.world)
        assert f"at step {left[0]}." in tab.act("open", 0, None, "1")["message"]
        tab.act("undo")
        assert state(tab.world) == left


def test_undo_after_a_restart_while_playing_takes_back_the_playing_too(tab):
    tab.step(3)
    tab.ask(("play", [True]), ("open", [0, None, "5"]))
    while tab.ask()["chosen"]["seed"] != "5" or tab.seen["view"]["step"] < 2:
        tab.wait()
    assert tab.act("undo")["chosen"]["seed"] == "1" and tab.world.step == 3


def test_undo_of_a_stroke_on_the_map_never_brings_back_one_that_was_undone(tab):
    for name, stroke in zip(("sea", "desert", "forest"), STROKES, strict=True):
        tab.act("paint_region", stroke, 1, name)
        if name != "sea":
            assert regions(tab) == ["sea", name]
            tab.act("undo")
        assert regions(tab) == ["sea"]
    assert len(tab.seen["worlds"]) == 3  # with the two that were undone


def test_the_legends_give_the_numbers_of_the_very_step_that_is_shown(tab):
    tab.session._ask(lambda: tab.session.histories.advance(1100, None))
    counts = set()
    for step in (3, 5, 7, 1003):  # of which the charts keep none
        tab.wait()
        seen = tab.act("go_to", step)
        for chart in seen["charts"]:
            assert sum(line["now"] for line in chart["lines"]) == tab.world.population.n
        counts.add(seen["view"]["count"])
    assert len(counts) > 1 and len(seen["charts"][0]["lines"][0]["points"].split()) < 250


def test_short_memory_drops_checkpoints_evenly_and_no_event(tab, monkeypatch):
    own = tab.session.histories
    tab.act("strike", "10%", None, None)
    tab.step(3)
    early = state(tab.world)
    monkeypatch.setattr(histories, "CHECKPOINT_EVERY", 10)
    monkeypatch.setattr(histories.SavedState, "n_bytes", histories.CHECKPOINT_BYTES // 8)
    own.advance(640, None)
    steps = [each.step for each in own._checkpoints]
    assert len(steps) == 8 and steps[0] <= 320 and steps[-2] >= 600
    tab.act("go_to", 3)
    assert state(tab.world) == early


def test_a_duplicate_has_the_same_histories_and_then_its_own(tab, visit):
    tab.step(3)
    tab.act("strike", "50%", None, None)
    twin, before = visit(tab), state(tab.world)
    assert state(twin.world) == before and twin.listed == tab.listed
    twin.act("strike", "100%", None, None)
    assert state(tab.world) == before and len(tab.act("play", False)["diary"]) == 1
    twin.act("undo")
    assert twin.act("undo")["diary"] == []


def test_an_event_that_fails_half_way_leaves_the_world_as_it_was(tab):
    before = state(tab.world)
    tab.world.turn_over = lambda: 1 / 0
    assert tab.act("invade", "2", 1, None, None)["is_error"]
    assert state(tab.world) == before and len(tab.listed) == 1
