"""What a mechanism sees, and what its actions do."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_sound, stock_and_books
from puppets import Vandal, Witness
from twins.lattice import neighbours
from worlds import crowded_scenarios, hexagon, small, stage

import alife
from alife.terms import CAUSES, PHASES

TWO = [(1, hexagon(4, 4)), (1, hexagon(4, 12))]  # each with 14 energy


def books(world):
    return world._simulation.ledger.books


def deaths(world):
    counts = books(world)["deaths"].sum(axis=0)
    return {cause: n for cause, n in zip(CAUSES, counts, strict=True) if n}


@pytest.mark.parametrize("phase", PHASES)
def test_whatever_it_does_after_any_phase_the_invariants_and_books_hold(phase, monkeypatch):
    monkeypatch.setattr(Vandal, "after", phase)
    killed = []

    @settings(max_examples=7)
    @given(crowded_scenarios(st.sampled_from(["ladder", "market", "puppets:Erratic"])))
    def check(scenario):
        world = alife.World(alife.load_scenario(scenario, {"mechanisms": Vandal}))
        for _ in range(30):
            world.step()
            assert_sound(world)
            stock, booked = stock_and_books(world)
            assert stock == pytest.approx(booked, abs=1e-7)
            assert books(world)["births"].sum() - books(world)["deaths"].sum() == len(world.agents)
        killed.append(deaths(world).get("killed", 0))

    check()
    assert sum(killed) > 10


@settings(max_examples=15)
@given(crowded_scenarios(st.just(["greedy", "random"])))
def test_it_sees_the_world_as_it_is(scenario):
    world = alife.World(alife.load_scenario(scenario, {"mechanisms": Witness, "geography": False}))
    world.run(6)
    world._simulation.measures()
    now, agents, (height, _) = Witness.now, list(world.agents), world.cells.shape
    for name in ("lineage", "level", "age", "size", "energy", "band", "learner"):
        assert getattr(now, name).tolist() == [getattr(each, name) for each in agents], name
    assert now.step == 6 and now.id.tolist() == [each.unique_id for each in agents]
    assert np.array_equal(now.cells, world.cells) and np.array_equal(now.owners, world.owners)
    assert now.latitude == pytest.approx(90 - 180 * (now.row + 0.5) / height)
    climate = {band.name: band for band in scenario.climate}
    assert now.light.tolist() == [climate[each.band].light for each in agents]
    assert now.spores.tolist() == [climate[each.band].spores for each in agents]
    assert sorted(map(tuple, now.touching.T.tolist())) == contacts_twin(world)


def contacts_twin(world):
    shape, topology = world.cells.shape, world.config.world.topology
    owner = {cell: row for row, each in enumerate(world.agents) for cell in each.cells}
    pairs = {
        (row, owner.get(beside, row))
        for cell, row in owner.items()
        for beside in neighbours(shape, topology, "triangular", cell)
    }
    return sorted((one, other) for one, other in pairs if one != other)


def test_a_charge_comes_before_living_and_shows_in_the_reward(own):
    name = own("def apply(self, now): now.charge([1, 0]); now.feed([0, 2.5])")
    world = stage(21, 9, TWO, {"mechanisms": name})
    world.step()
    assert world.agents.get("energy") == [13, 16.5]
    assert world._simulation.population.column("total_reward").tolist() == [-1, 2.5]
    assert (books(world)["charged"].sum(), books(world)["fed"].sum()) == (1, 2.5)


@pytest.mark.parametrize("after", ["grow", "inherit"])
def test_the_steps_light_goes_toward_a_charge_and_who_cannot_pay_starves(own, after):
    name = own(f"after = '{after}'\ndef apply(self, now): now.charge([20, 22])")
    world = stage(21, 9, TWO, {"mechanisms": name, "climate.all.light": 1})
    world.step()
    assert world.agents.get("energy") == [1]
    assert (books(world)["charged"].sum(), deaths(world)) == (20 + 21, {"starved": 1})


def test_the_killed_go_wild_and_cannot_be_fed(own):
    name = own("def apply(self, now): now.kill(now.id == 1); now.feed(1); now.kill(now.id == 1)")
    world = stage(21, 9, TWO, {"mechanisms": name})
    world.step()
    assert world.agents.get("energy") == [15] and deaths(world) == {"killed": 1}
    assert world.cells.sum() == 14 and books(world)["died"].sum() == 14


@pytest.mark.parametrize("organisms", [{}, False])
def test_sowing_and_clearing_touch_only_wild_cells(own, organisms):
    name = own("""
        after = "inherit"
        def apply(self, now):
            west = np.indices(now.cells.shape)[1] < 30
            now.sow(west)
            now.clear(~west)
    """)
    world = small({"mechanisms": name, "world.rocks": 20, "organisms": organisms})
    world.step()
    assert np.array_equal(world.cells[:, :30], ~world.rocks[:, :30])
    assert np.array_equal(world.cells[:, 30:], world.owners[:, 30:] >= 0)
    assert_sound(world)


@pytest.mark.parametrize("after", ["move", "divide", "inherit"])
def test_memory_follows_its_organism_whoever_is_missing_from_the_rows(own, after):
    name = own(f"""
        after = "{after}"
        memory = {{"id": State(dtype="int64", inherit=False), "first": State(dtype="int64")}}
        def apply(self, now):
            assert np.all((now.memory["id"] == now.id) | (now.memory["id"] == 0) & (now.age == 0))
            now.memory["id"] = now.id
            if now.step == 1:
                now.memory["first"] = now.lineage
            now.kill(now.random() < 0.005)
        def measure(self, now):
            return {{"first": now.memory["first"], "lineage": now.lineage}}
    """)
    world = small({"mechanisms": name, "organisms": {"learners": "greedy", "arising": False}})
    world.run(80)
    measures = world._simulation.measures()
    assert min(world.agents.get("age")) < 5
    assert measures["first"].tolist() == measures["lineage"].tolist()


def test_a_gene_is_inherited_crossed_and_mutated_within_its_limits(own):
    name = own("genes = {'g': Setting(1.4, 1.25, 2)}\ndef apply(self, now): pass")
    entry = {"name": name, "settings": {"g": 1.5}}
    scenario = small({"mechanisms": entry, "organisms.mutation": 0.3, "steps": 150}).config
    lives = alife.load(alife.run(scenario, progress=False)).lives.set_index("id")
    gene = lives["gene_Mine_g"]
    first, second = (lives[parent].map(gene) for parent in ("parent", "other_parent"))
    assert (gene[first.isna()] == 1.5).all() and (gene.min(), gene.max()) == (1.25, 2)
    divided = first.notna() & second.isna() & first.between(1.26, 1.99)
    assert (gene != first)[divided].mean() == pytest.approx(0.3, abs=0.08)
    crossed = second.notna() & (first != second)
    assert ((gene == first) | (gene == second))[crossed].all()
    assert 0 < (gene == first)[crossed].mean() < 1
