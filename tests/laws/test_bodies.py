"""Body rules, armour, the two ladders and the marker, on bodies laid out by hand."""

import numpy as np
import pytest
from invariants import assert_sound
from twins.lattice import neighbours
from worlds import hexagon, small, stage

import alife
from alife.scenario.keys.code import LADDER

ROD = [(5, 4), (5, 5), (5, 6), (5, 7), (5, 8)]
EVOLVING = {
    "organisms": {"body_rule": {"mutation": 0.5}, "mind": True, "level_mutation": 0.3},
    "organisms.armour": 3,
}


def after_a_step(body, climate_rule, body_rule):
    organisms = {"body_rule": body_rule, "energy": {"new_cell": 0}}
    world = stage(21, 12, [(10, body)], {"climate.all.rule": climate_rule, "organisms": organisms})
    world.step()
    return [set(organism.cells) for organism in world.agents]


@pytest.mark.parametrize(
    ("births", "fewest", "most"), [("", 0, 0), ("1", 2, 6), ("2", 4, 14), ("123456", 14, 14)]
)
def test_b_says_which_newborn_cells_a_body_adopts(births, fewest, most):
    """Beside a rod of five, eight cells touch it twice and six once. Each counts once it joins."""
    organisms = {"body_rule": f"B{births}/S", "energy": {"new_cell": 0}}
    world = stage(21, 12, [(10, ROD)], {"climate.all.rule": "B12/S0123456", "organisms": organisms})
    world.step()
    (body,) = world.agents.get("cells")
    assert body[: len(ROD)] == ROD  # nothing was condemned, so S has no say
    assert fewest <= len(body) - len(ROD) <= most
    for n in range(len(ROD), len(body)):
        touching = {*neighbours((12, 21), "sphere", "triangular", body[n])} & {*body[:n]}
        assert str(len(touching)) in births


def test_s_says_which_condemned_cells_it_pays_for():
    assert after_a_step(ROD, "B/S", "B/S12") == [set(ROD)]
    assert after_a_step(ROD, "B/S", "B/S2") == [set(ROD[1:-1])]
    assert after_a_step(hexagon(5, 5), "B/S", "B/S3") == [set(hexagon(5, 5)[1:])]
    assert after_a_step(ROD, "B/S", "B/S1") == []


def test_a_body_cannot_adopt_what_the_climate_does_not_bear():
    assert after_a_step(ROD, "B/S12", "B123456/S") == [set(ROD)]


def test_the_usual_rule_is_what_a_body_with_no_rule_does():
    plain, ruled = small(), small({"organisms.body_rule": {"mutation": 0}})
    plain.run(60)
    ruled.run(60)
    assert len(plain.agents) > 20
    assert np.array_equal(plain.owners, ruled.owners)


def test_a_fragment_falls_to_a_level_that_fits_its_size():
    bar = [(5, column) for column in range(2, 15)] + [(4, 6)]
    overrides = {"climate.all.rule": "B/S", "organisms.mutation": 0, "organisms.mind": True}
    world = stage(
        21, 12, [(9, bar)], overrides | {"organisms.body_rule": {"start": "B/S12", "mutation": 0}}
    )
    world.step()
    assert [(o.size, o.level, o.mind_level) for o in world.agents] == [(7, 9, 9), (4, 2, 9)]


@pytest.mark.parametrize(("armour", "is_bitten"), [(False, True), (4, True), (3, False)])
def test_armour(armour, is_bitten):
    overrides = {"organisms": {"armour": armour, "learners": "greedy", "speed": [0] + [1] * 9}}
    world = stage(21, 12, [(1, hexagon(5, 5)), (2, [(5, 7), (5, 8), (5, 9)])], overrides)
    simulation = world._simulation
    simulation.advance(pause_after="decide")
    move = simulation.learners.turns.moves[0]  # the hunter's, since the other cannot move
    move["direction"], move["distance"] = 3, 1
    simulation.advance()
    assert list(simulation.population.organisms["n_cells"]) == [7 - is_bitten, 3]


def test_each_ladder_brings_its_own_traits_and_a_saved_world_goes_on(tmp_path):
    world = small(EVOLVING)
    world.run(60)
    world.save(tmp_path / "world.npz")
    again = alife.World.load(tmp_path / "world.npz")
    for each in (world, again):
        each.run(20)
        assert_sound(each)
    facts = ["level", "mind_level", "body_rule", "cells", "genes"]
    assert world.agents.get(facts) == again.agents.get(facts)
    assert {np.sign(o.mind_level - o.level) for o in world.agents} == {-1, 0, 1}
    assert len(set(world.agents.get("body_rule"))) > 10
    for o in world.agents:
        assert (o.speed, o.vision) == (o.level - 1, 2 * o.mind_level - 1)
        assert o.learner == LADDER[o.mind_level - 1]


def test_minds_need_not_be_equal_to_merge():
    world, dead = small(EVOLVING | {"organisms.maturity": 1}), []
    world._simulation.listen(lambda turnover: dead.extend(turnover.dead))
    world.run(80)
    mind_of = {row.id: row.mind_level for row in dead}
    pairs = [(row.parent, row.other_parent) for row in dead if row.other_parent > 0]
    assert any(mind_of[one] != mind_of[other] for one, other in pairs)


def test_the_marker_mutates_and_does_nothing():
    worlds = [small({"organisms.mutation": 0.5}) for _ in range(2)]
    population = worlds[1]._simulation.population
    population.genes[:, [gene.name for gene in population.gene_list].index("marker")] = 1000
    for world in worlds:
        world.run(50)
    assert np.array_equal(worlds[0].owners, worlds[1].owners)
    assert len({organism.genes["marker"] for organism in worlds[0].agents}) > 10


@pytest.mark.parametrize("given", ["b32/s21", "12/23", "B23/S12H", {"start": "S12/B23"}])
def test_a_body_rule_has_one_spelling(given):
    assert (
        alife.load_scenario({"organisms.body_rule": given}).organisms.body_rule.start == "B23/S12"
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"organisms.body_rule": "B02/S1"}, "Leave out B0"),
        ({"organisms.body_rule": "B7/S1"}, "digits from 0 to 6"),
        ({"organisms.body_rule": "B2/S1V"}, "only count its neighbours"),
        ({"organisms": {"body_rule": True, "join_neighbours": 3}}, "body_rule.start"),
        ({"events": [{"at": 1, "place": {"mind_level": 2}}]}, "one ladder"),
        ({"events": [{"at": 1, "place": {"body_rule": "B1/S1"}}]}, "no body rules here"),
        ({"events": [{"at": 1, "set": {"organisms.mind.upkeep": 1}}]}, "from the start or never"),
        ({"events": [{"at": 1, "set": {"organisms.body_rule": True}}]}, "from the start or never"),
        (EVOLVING | {"events": [{"at": 1, "set": {"organisms.mind": False}}]}, "or never"),
        (EVOLVING | {"events": [{"at": 1, "set": {"organisms.body_rule.start": "B1/S"}}]}, "began"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(alife.InputError, match=message):
        alife.load_scenario(keys)


def test_rules_can_be_held_still_until_an_event():
    event = {"at": 40, "set": {"organisms.body_rule.mutation": 1, "organisms.armour": 3}}
    world = small({"organisms.body_rule": {"mutation": 0}, "events": [event]})
    world.run(40)
    assert len(set(world.agents.get("body_rule"))) == 1
    world.run(20)
    assert len(set(world.agents.get("body_rule"))) > 5


def test_the_placed_get_what_they_are_given_or_what_the_first_had():
    world = small(EVOLVING | {"start.founders": 0})
    given = world.place(ROD, level=2, mind_level=7, body_rule="B1/S12")
    usual = world.place(hexagon(15, 15), level=3)
    facts = [(o.speed, o.vision, o.learner, o.body_rule) for o in (given, usual)]
    assert facts == [(1, 13, LADDER[6], "B1/S12"), (2, 5, LADDER[2], "B23456/S0123456")]


def test_compact_light():
    overrides = {"climate.all.light": 0.5, "organisms.compact_light": 2}
    world = stage(21, 12, [(1, ROD), (1, hexagon(5, 15))], overrides)
    before = np.array(world.agents.get("energy"))
    world.step()
    gains = [0.5 * 5 * (8 / 5 / 3) ** 2, 0.5 * 7 * (24 / 7 / 3) ** 2]
    assert world.agents.get("energy") - before == pytest.approx(gains)


def test_laws_that_were_switched_off_stay_off_in_a_copy():
    world = small(EVOLVING | {"organisms.compact_light": 2})
    world.change(
        {f"organisms.{key}": False for key in ("armour", "compact_light", "level_mutation")}
    )
    copy = world.fork()
    for each in (world, copy):
        each.run(15)
    assert world.agents.get("energy") == copy.agents.get("energy")
