"""Every claim that the catalogue makes."""

import re
from dataclasses import astuple

import numpy as np
import pytest

from alife import InputError, lab
from alife.lab.arranging import Clusters, window
from alife.lab.colliding import FiringRange

STILL_LIFES = "block beehive loaf boat tub ship pond eater1 eater2 snark".split()  # noqa: SIM905
OSCILLATORS = {"blinker": 2, "toad": 2, "beacon": 2, "pulsar": 3, "pentadecathlon": 15}
OSCILLATORS |= {"buckaroo": 30, "duplicator": 30, "memory-cell": 30}
GUNS = {"gosper-gun": 30, "ak47-gun": 94, "memory-cell-set": 510}
KINDS = {
    **dict.fromkeys(STILL_LIFES, ("still life", 1, 0, 0)),
    **{name: ("oscillator", period, 0, 0) for name, period in OSCILLATORS.items()},
    **{name: ("gun", period, 0, 0) for name, period in GUNS.items()},
    "glider": ("spaceship", 4, 1, 1),
    "lwss": ("spaceship", 4, 2, 0),
    "lwss-synthesis": ("settles", 4, -2, 0),
    "r-pentomino": ("settles", 2, 0, 0, 1103, 6),
    "diehard": ("dies", None, None, None, 130),
}


def velocities(pattern):
    """The displacement in four steps of each cluster, all of which must be gliders."""
    gliders = Clusters(pattern).all()
    assert all(glider.population == 5 for glider in gliders)
    found = [lab.classify(glider) for glider in gliders]
    assert all((each.kind, each.period) == ("spaceship", 4) for each in found)
    return sorted((each.dx, each.dy) for each in found)


def without(pattern, part):
    """What else there is in a pattern, which must hold the whole of `part`."""
    assert lab.combine(pattern, part) == pattern
    return lab.Pattern(pattern.cells & ~window(part, pattern.box), corner=pattern.box[:2])


@pytest.mark.parametrize("name", lab.catalogue())
def test_each_entry_is_credited_and_of_its_kind(name):
    pattern = lab.load_pattern(name)
    assert pattern.name == name and pattern.author and pattern.comments
    assert astuple(lab.classify(pattern))[: len(KINDS[name])] == KINDS[name]


@pytest.mark.parametrize(
    ("name", "outcome", "leaving"),
    [
        ("eater1", "eaten", []),
        ("eater2", "eaten", []),
        ("buckaroo", "reflected 90", [(1, -1)]),
        ("snark", "reflected 90", [(-1, 1)]),
        ("pentadecathlon", "reflected 180", [(-1, -1)]),
        ("duplicator", "duplicated", [(1, -1), (1, 1)]),
    ],
)
def test_what_each_part_does_to_its_glider(name, outcome, leaving):
    part = lab.load_pattern(name)
    heading, lane, phase = re.search(
        r"heading (\w+), lane (-?\d+), phase (\d+)", part.comments[-1]
    ).groups()
    after = lab.run(lab.collision(part, heading, int(lane), int(phase)), 600 - int(phase))
    assert velocities(without(after, part)) == leaving
    firing_range = FiringRange(part)
    glider = firing_range.glider(heading, int(lane), int(phase))
    assert firing_range.fire(glider, 1000)["outcome"] == outcome


def test_eater2_eats_on_four_neighbouring_lanes():
    table = lab.collide(lab.load_pattern("eater2"), "SE")
    assert table.query("outcome == 'eaten'").lane.diff().tolist()[1:] == [1, 1, 1]


def test_three_gliders_make_a_lightweight_spaceship():
    start = lab.load_pattern("lwss-synthesis")
    assert len(velocities(start)) == 3
    lwss = lab.turned(lab.load_pattern("lwss"), 2)
    assert any(np.array_equal(lab.run(start, 100 + n).cells, lwss.cells) for n in range(4))


@pytest.mark.parametrize("name", ["gosper-gun", "ak47-gun"])
def test_a_gun_adds_one_glider_a_period(name):
    early = lab.run(lab.load_pattern(name), 2 * GUNS[name])
    leaving = velocities(without(lab.run(early, 5 * GUNS[name]), early))
    assert len(leaving) == 5 and len(set(leaving)) == 1
    assert name != "gosper-gun" or leaving[0] == (1, 1)


LOOP = GUNS["memory-cell-set"]


def test_unset_the_memory_cell_emits_nothing():
    cell = now = lab.load_pattern("memory-cell")
    for _ in range(12 * LOOP // 30):
        now = lab.run(now, 30)
        assert now == cell


def test_one_outside_glider_sets_the_memory_cell_for_ever():
    cell, armed = lab.load_pattern("memory-cell"), lab.load_pattern("memory-cell-set")
    assert velocities(without(armed, cell)) == [(1, -1)]
    now = first = lab.run(armed, 2 * LOOP)
    for n_periods in range(1, 13):
        now = lab.run(now, LOOP)
        output = without(now, first)
        assert velocities(output) == [(1, -1)] * n_periods
        assert output.box.left > cell.box.right


def test_a_file_comes_before_the_catalogue(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "glider").write_text("3o!")
    assert lab.load_pattern("glider").population == 3
    with pytest.raises(InputError, match='Did you mean "pulsar"'):
        lab.load_pattern("pulser")
