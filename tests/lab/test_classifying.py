from dataclasses import astuple

import numpy as np
import pytest

from alife import lab
from alife.lab.fate import find_fate


def part(name, dx=0, dy=0, quarters=0):
    return lab.shifted(lab.turned(lab.load_pattern(name), quarters), dx, dy)


def summary(pattern, **options):
    return astuple(lab.classify(pattern, **options))[:4]


@pytest.mark.parametrize(
    ("rle", "rule", "expected"),
    [
        ("o!", None, ("dies", None, None, None)),
        ("2o$o!", None, ("settles", 1, 0, 0)),
        ("10o!", None, ("settles", 15, 0, 0)),
        ("bo$2bo$3o!", "B3/S23:T8,8", ("oscillator", 32, 0, 0)),
        ("bo$2bo$3o!", "B3/S23:P20,20", ("settles", 1, 0, 0)),
        ("bo$2bo$3o!", "B0123478/S01234678", ("spaceship", 4, 1, 1)),
        ("b2o$o2bo!", "B2/S", ("spaceship", 1, 0, -1)),
        ("o!", "B0/S:T3,3", ("settles", 2, 0, 0)),  # it empties, but B0 brings it back
        ("o!", "B1/S1", ("unknown", None, None, None)),
    ],
)
def test_kinds(rle, rule, expected):
    assert summary(lab.parse_pattern(rle, rule), max_steps=200) == expected


def test_too_few_steps_give_unknown_and_not_a_guess():
    assert lab.classify(part("r-pentomino"), 1000).kind == "unknown"


def test_periods_combine():
    assert summary(lab.combine(part("blinker"), part("pulsar", 30))) == ("oscillator", 6, 0, 0)


def test_ships_that_fly_together_are_one_spaceship():
    assert summary(lab.combine(part("glider"), part("glider", 60))) == ("spaceship", 4, 1, 1)


def test_ships_that_part_have_no_one_displacement():
    found = lab.classify(lab.combine(part("glider"), part("lwss", -9, 0, 2)))
    assert (found.kind, found.dx, found.ships) == ("settles", None, 2)


def test_a_glider_on_its_way_in_has_not_escaped():
    found = lab.classify(lab.combine(part("glider"), part("block", 200, 200)))
    assert found.kind == "dies" and found.after > 700


def test_ships_that_collide_long_after_leaving_are_not_counted_as_escaped():
    ships = [part("glider", 0, 20), part("glider", 200, 20, 1)]
    alone = lab.classify(lab.combine(*ships))
    found = lab.classify(lab.combine(part("block", 100, 0), *ships))
    assert found.after > 350 and found.ships == (alone.ships or 0) != 2


def test_a_gun_that_fires_into_an_eater_is_no_gun():
    gun = part("gosper-gun")
    kinds = [lab.classify(lab.combine(gun, part("eater1", 74 + dx, 60))) for dx in range(-2, 3)]
    assert ("settles", 30) in [(found.kind, found.period) for found in kinds]


def test_a_gun_that_a_distant_glider_will_wreck_is_no_gun():
    assert (
        lab.classify(lab.combine(part("gosper-gun"), part("glider", -290, -300))).kind == "settles"
    )


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B2-a/S12"])
@pytest.mark.parametrize("seed", range(6))
def test_a_fate_foretells_the_far_future(rule, seed):
    soup = lab.Pattern(np.random.default_rng(seed).random((10, 10)) < 0.4, rule, (0, 0))
    fate = find_fate(soup, 10_000)
    foretold = fate.at(600 // fate.core.period + 1)
    assert lab.run(soup, foretold.generation) == foretold


def test_turning_commutes_with_running():
    start = part("r-pentomino", 3, -7)
    for quarters, mirror in [(1, False), (2, True), (3, True)]:
        turned = lab.turned(start, quarters, mirror)
        assert lab.run(turned, 50) == lab.turned(lab.run(start, 50), quarters, mirror)
    assert summary(part("lwss", quarters=1)) == ("spaceship", 4, 0, 2)
