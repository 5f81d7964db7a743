"""The body that a specimen would have had with another genome."""

from collections import Counter

import pytest

import alife
from alife import Specimen
from alife.world.specimens.regrowing import Regrowth

ZOO = ["fern", "grazer", "hunter", "reef"]


def laws(rounds=3):
    keys = {"world": {"width": 21, "height": 20}, "organisms": {"tissues": {"rounds": rounds}}}
    return alife.load_scenario(keys)


def letters(specimen):
    return Counter(filter(str.isalpha, specimen.body))


@pytest.mark.parametrize("name", ZOO)
def test_rules_that_give_no_role_leave_the_body_alone(name):
    own = Specimen.load(name)
    regrowth, rules = Regrowth(own, laws()), own.genome.splitlines()
    assert regrowth.with_genome(f"# a comment\n{own.genome.upper()}") == own
    shadowed = [*rules, rules[0]]
    for genome in (shadowed, ["anywhere -> do not grow", *rules]):
        edited = regrowth.with_genome(genome)
        assert edited.body == own.body and edited.genome != own.genome


@pytest.mark.parametrize(
    ("name", "outcome", "left"),
    [
        ("hunter", "muscle", {"M": 12, "o": 2}),
        ("grazer", "muscle", {"M": 8}),
        ("fern", "leaf", {"o": 17}),
    ],
)
def test_an_organ_goes_with_the_rules_that_make_it(name, outcome, left):
    own = Specimen.load(name)
    rules = [rule for rule in own.genome.splitlines() if not rule.endswith(outcome)]
    assert letters(Regrowth(own, laws()).with_genome(rules)) == left


@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_a_body_develops_as_it_does_in_a_world(rounds):
    cells = [(5 + cell.row, 5 + cell.column) for cell in Specimen.load("hunter").cells]

    def placed(genome):
        return alife.World(laws(rounds)).place(cells, level=5, genome=genome).specimen()

    regrowth = Regrowth(placed(""), laws(rounds))
    for genome in (Specimen.load(name).genome for name in ZOO):
        assert regrowth.with_genome(genome).body == placed(genome).body


def test_an_organ_that_was_handed_down_stays_until_a_rule_changes_it():
    regrowth = Regrowth(Specimen(body="S2 L L", genome="plain -> leaf"), laws())
    assert regrowth.with_genome("plain -> mouth").body.split() == ["S2", "M", "M"]
    assert regrowth.with_genome("plain -> leaf; shell -> muscle").body == "U L L"


def test_an_organ_that_no_history_explains_goes_with_its_rule():
    regrowth = Regrowth(Specimen(body="U L L", genome="shell -> muscle; plain -> leaf"), laws())
    assert regrowth.with_genome("shell -> muscle; plain -> leaf; anywhere -> grow").body == "U L L"
    assert regrowth.with_genome("plain -> leaf").body == "L L L"
