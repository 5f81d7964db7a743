"""Fields, senses, actions and gifts."""

import copy
import re

import numpy as np
import pytest
from folders import assert_same_tables, command, run_here, tiny
from hypothesis import given, settings
from hypothesis import strategies as st
from invariants import assert_sound, stock_and_books
from PIL import Image
from puppets import Musk
from twins import fields as plain
from twins.lattice import HEADINGS
from worlds import crowded_scenarios, crowded_tissues, hexagon, small, stage

import alife
from alife.automaton.geometry import make_grid
from alife.mechanisms import fields
from alife.scenario.keys.code import LADDER
from alife.terms import ROOM
from alife.web.card import card_of
from alife.world.colours import coloured, offered
from alife.world.pictures import palette
from alife.world.rl.environment import observe

MUSK = {"mechanisms": [Musk]}
FEATURES = (*alife.FEATURES, "musk", "rank")


def mechanism(**attributes):
    """Its name in a scenario. By default it does nothing."""
    globals()["Mine"] = type("Mine", (alife.Mechanism,), {"apply": lambda *_: None} | attributes)
    return {"mechanisms": [f"{__name__}:Mine"]}


@pytest.mark.parametrize("topology", ["sphere", "torus", "cylinder", "plane"])
@pytest.mark.parametrize("shape", [(7, 9), (6, 20), (3, 4)])
def test_a_field_spreads_as_its_twin_does_and_keeps_its_total(topology, shape):
    rng, grid = np.random.default_rng(1), make_grid(*shape, topology)
    rocks, values = rng.random(shape) < 0.2, rng.normal(1, 2, shape).astype(np.float32)
    expected = plain.spread_and_fade(values, rocks, topology, 0.7, 0.1)
    fields.spread_and_fade(grid, rocks, values, 0.7, 0.1)
    assert values == pytest.approx(expected, abs=1e-5)
    for _ in range(100):
        fields.spread_and_fade(grid, rocks, values, 1, 0)
    assert values.sum() == pytest.approx(expected.sum(), abs=1e-3)
    assert not values[rocks].any()


def with_musk(scenario):
    events = [{"at": 4, "over": 5, "set": {"mechanisms.Musk.settings.spread": 1}}]
    return alife.load_scenario(scenario, MUSK | {"events": events, "organisms.mutation": 0.6})


def bodies_of(world):
    rows = world._simulation.population.organisms
    pairs = zip(world.agents, rows["mirrored"], strict=True)
    return [[(c, int(bits) >> n & 1) for n, c in enumerate(each.cells)] for each, bits in pairs]


@pytest.mark.parametrize("worlds", [crowded_scenarios, crowded_tissues])
def test_senses_and_deposits_match_their_twins(worlds):
    n_met = []

    @settings(max_examples=10)
    @given(worlds(st.just("random")).map(with_musk))
    def check(scenario):
        world = alife.World(scenario)
        world.run(9)
        simulation, topology = world._simulation, scenario.world.topology
        rows, musk = simulation.population.organisms, world.field("musk")
        seen = observe(simulation, rows["slot"], FEATURES)
        ranks = dict(
            zip(rows["id"], simulation.mechanisms[0].memory["rank"][rows["slot"]], strict=True)
        )
        for body, vision, around in zip(bodies_of(world), rows["vision"], seen, strict=True):
            for heading, way in zip(HEADINGS, around, strict=True):
                smelt = plain.smell(musk, topology, body, heading, int(way[ROOM]))
                met = plain.meet(world.owners, world.rocks, topology, body, heading, vision)
                assert way[-2:] == pytest.approx([smelt, ranks.get(met, 0)], abs=1e-5)
                n_met.append(met is not None)
        cells = [each.cells for each in world.agents]
        assert world.measures()["musk"] == pytest.approx(
            [plain.under(musk, c) for c in cells], 1e-5
        )
        ours, slots = musk.copy(), np.arange(len(rows))
        fields.deposit(rows, slots, rows["energy"].copy(), ours.ravel())
        for own, energy in zip(cells, rows["energy"], strict=True):
            plain.deposit(musk, own, energy)
        assert ours == pytest.approx(np.array(musk), abs=1e-5)

    check()
    assert 0.1 < np.mean(n_met) < 0.9


@pytest.mark.parametrize("worlds", [crowded_scenarios, crowded_tissues])
def test_books_copies_forks_and_branches_hold(tmp_path, worlds):
    paid = []

    @settings(max_examples=6)
    @given(worlds(st.just("puppets:Erratic")).map(with_musk), st.integers(1, 12))
    def check(scenario, stop):
        world, path = alife.World(scenario), tmp_path / f"{len(paid)}.npz"
        world.run(stop)
        world.save(path)
        others = [alife.World.load(path), world.fork(), copy.deepcopy(world)]
        others.append(alife.World({"start": {"from": str(path)}}))
        for each in (world, *others):
            each.run(16 - stop)
            assert np.array_equal(each.field("musk"), world.field("musk"))
            assert each.agents.get("energy") == world.agents.get("energy")
        assert_sound(world)
        assert np.isclose(*stock_and_books(world))
        books = world._simulation.ledger.books
        assert books["paid"].sum() == pytest.approx(books["received"].sum())
        paid.append(books["paid"].sum())

    check()
    assert sum(paid) > 100


def test_a_reflex_goes_by_its_genes_and_a_learner_overrules_it():
    genes = {"spray": 0.8, "spray_food": 5, "spray_musk": 0.1, "spray_equatorward": 2}
    keys = {"mechanisms": [{"name": Musk, "settings": genes}], "organisms.mutation": 0.9}
    world = small(keys | {"organisms.learners": ["greedy", "puppets:Sprayer"]})
    world.run(40)
    simulation = world._simulation
    seen = observe(simulation, simulation.population.slots, FEATURES)
    expected = []
    for each, around in zip(world.agents, seen, strict=True):
        weights = [each.genes[f"Musk_spray_{name}"] for name in FEATURES]
        around *= each.speed > 0  # one that takes no turn senses nothing
        by_reflex = plain.reflex(each.genes["Musk_spray"], weights, around.T.tolist())
        expected.append(by_reflex if each.learner == "greedy" else each.unique_id % 2)
    simulation.advance(pause_after="decide")
    assert len(set(expected)) > 10 and {0, 1} <= set(expected)
    assert simulation.mechanisms[0].actions["spray"][simulation.population.slots] == pytest.approx(
        expected, abs=1e-5
    )


def test_one_that_has_too_little_shares_out_what_it_has():
    def apply(self, now):
        if len(now) == 3:
            assert now.give([0, 0, 1], [1, 2, 0], [21, 7, 1]).tolist() == [10.5, 3.5, 1]
            now.give([], [], 1)
            now.give([2], [1], 99)

    bodies = [(1, hexagon(3, column)) for column in (3, 9, 15)]
    world = stage(20, 8, bodies, mechanism(apply=apply, after="inherit"))
    world.step()
    assert world.agents.get("energy") == [1, 41]
    assert np.isclose(*stock_and_books(world))


def test_a_field_needs_nobody_and_can_join_a_fork():
    def apply(self, now):
        now.field("heat")[0, 0] += 1

    keys = mechanism(fields={"heat": alife.Field(spread=0.5)}, apply=apply)
    world = small({"organisms": False, "start.founders": 0}).fork(keys)
    world.run(20)
    assert world.field("heat").sum() == pytest.approx(20) and world.field("heat")[0, 30] > 0
    assert coloured(world._simulation, world._simulation.scene(), "heat")[1].title == "heat"
    dying = small(MUSK | {"events": [{"at": 2, "kill": {}}], "organisms.arising": False})
    dying.run(5)
    assert not dying.agents and dying.field("musk").any()
    for by in ("musk", "rank", "spray", "gene_Musk_spray"):
        assert coloured(dying._simulation, dying._simulation.scene(), by)[1].title == by


def test_what_a_fork_adds_to_the_living_does_not_depend_on_their_slots():
    world = small()
    world.run(60)
    copied = copy.deepcopy(world)
    assert not np.array_equal(*(each._simulation.population.slots for each in (world, copied)))
    forks = [each.fork({"mechanisms": [Musk, "plague"]}) for each in (world, copied)]
    simulation = forks[0]._simulation
    ranks = simulation.mechanisms[0].memory["rank"][simulation.population.slots]
    assert len(set(ranks)) == len(ranks) and ranks.mean() == pytest.approx(3, abs=0.6)
    for each in forks:
        each.run(30)
    assert forks[0].agents.get("energy") == forks[1].agents.get("energy") != []


def test_sensing_the_plague_is_opt_in_and_two_plagues_go_by_their_labels():
    plagues = [{"name": "plague", "label": label} for label in ("flu", "pox")]
    world = small({"mechanisms": plagues, "organisms.learners": "bayes"})
    assert world._simulation.learners.features == alife.FEATURES
    world = small({"mechanisms": plagues, "organisms": {"learners": "bayes", "senses": "pox.sick"}})
    world.run(3)
    assert "pox.sick" in next(iter(world.agents)).explain()


@pytest.mark.parametrize("learner", [*LADDER, "master"])
@pytest.mark.slow
def test_every_learner_names_an_added_sense(learner):
    def apply(self, now):
        now.field("sugar")[:] = 3 * now.world_random(*now.cells.shape) ** 0.2 * now.cells
        now.field("sugar")[:, ::8] = 20
        now.feed(4 * now.under("sugar"))

    keys = mechanism(fields={"sugar": alife.Field()}, senses=["sugar"], apply=apply)
    world = small(keys | {"organisms": {"learners": learner, "senses": "sugar"}})
    world.run(60)
    assert any("sugar" in each.explain() for each in world.agents)


def test_the_card_and_the_colours_show_who_is_sick():
    world = small({"mechanisms": [{"name": "plague", "settings": {"outbreak": 0.2}}]})
    world.run(5)
    simulation, sick = world._simulation, world.measures()["sick"]
    assert 0 < sick.sum() < len(sick)
    assert {"sick", "gene_plague_resistance", "gene_bayes_noise"} <= set(offered(world.config))
    inked = coloured(simulation, simulation.scene(), "sick")[0]
    for each, is_sick in zip(world.agents, sick, strict=True):
        assert ("sick", str(int(is_sick))) in card_of(
            simulation, simulation.population.slot_of(each.unique_id)
        )["facts"]
        colour = inked.colours[inked.inks[np.ravel_multi_index(each.cells[0], world.cells.shape)]]
        assert (colour == palette.rgb(palette.ENERGY[-1 if is_sick else 0])).all()


def test_a_field_shows_in_a_map_and_a_film_and_a_run_can_be_extended(workdir, capsys):
    keys = MUSK | {"organisms.learners": ["puppets:Sprayer", "greedy"]}
    run_here("whole", tiny(keys))
    run_here("parts", tiny(keys | {"steps": 13}))
    command("run parts/ --set steps=25")
    assert_same_tables("parts", "whole")
    command("export whole film --colour musk --out film.webp --width 300")
    command("plot whole map --colour musk --out map.png")
    with Image.open("film.webp") as film, Image.open("map.png") as still:
        film.seek(film.n_frames - 1)
        for picture in (np.asarray(each.convert("RGB")) for each in (film, still)):
            above_the_key = picture[: len(picture) // 2, : picture.shape[1] * 3 // 4]
            assert (above_the_key[..., None, :] == palette.rgb(*palette.FIELD[2:])).all(-1).any()
    command("plot whole map --colour muks", code=2)
    assert "musk" in capsys.readouterr().err


FIELD = {"fields": {"musk": alife.Field()}}


@pytest.mark.parametrize(
    ("attributes", "keys", "message"),
    [
        ({"fields": [alife.Field()]}, {}, "a dict of names and alife.Field"),
        ({"fields": ["wheat", "rye"]}, {}, "a dict of names and alife.Field"),
        ({"files": ["gone.csv"]}, {}, "a dict of names and alife.File"),
        ({"senses": 5}, {}, "must be a list"),
        ({"actions": {"go": alife.Action}}, {}, "a dict of names and alife.Action"),
        (FIELD | {"senses": ["muks"]}, {}, "not in `fields` or `memory`"),
        (FIELD | {"senses": "musk"}, {}, "must be a list"),
        (FIELD | {"memory": {"musk": alife.State()}}, {}, '"musk" is in both'),
        ({"actions": {"go": alife.Action()}, "memory": {"go": alife.State()}}, {}, '"go"'),
        (FIELD, {"organisms.senses": "musk"}, "in its `senses`"),
        (FIELD, {"organisms.learners": "puppets:Sprayer"}, 'cannot add "musk"'),
        ({"memory": {"m": alife.State(2)}, "senses": ["m"]}, {}, "a single number"),
        ({"fields": {"musk": alife.Field(decay="rot")}}, {}, "must be in `settings`"),
        ({"actions": {"go": alife.Action(heeds=["fod"])}}, {}, 'heeds "fod"'),
        ({"actions": {"go": alife.Action()}, "after": "sense"}, {}, "`after` must be"),
        ({"actions": {"go": alife.Action()}}, {"organisms": False}, "nobody to act"),
        (
            FIELD,
            {"organisms": False, "world": {"neighbourhood": "moore", "width": 20}},
            "triangular",
        ),
    ],
)
def test_refusals(attributes, keys, message):
    with pytest.raises(alife.InputError, match=re.escape(message)):
        alife.World(alife.load_scenario("earth", mechanism(**attributes) | keys))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda now: now.deposit("muks", 1), 'no field "muks"'),
        (lambda now: now.deposit("musk", [1, 2]), "one for each organism"),
        (lambda now: now.deposit("musk", np.nan), "NaN"),
        (lambda now: now.field("musk").fill(np.inf), 'infinity in the field "musk"'),
        (lambda now: now.action("go"), "Declare it in `actions`"),
        (lambda now: now.give(now.id, now.id, 1), "not ids"),
        (lambda now: now.give([0], [1], -1), "from 0 up"),
        (lambda now: now.file("rain"), "alife.File"),
    ],
)
def test_a_mistake_gets_the_name_the_step_and_the_line(mistake, message):
    world = small(mechanism(**FIELD, apply=lambda self, now: mistake(now) and None))
    pattern = rf'step 1: mechanism "Mine".*test_additions.py:\d+.*{re.escape(message)}'
    with pytest.raises(alife.MechanismError, match=pattern):
        world.step()


class Tardy(alife.Learner):
    def act(self, turn):
        return 0, 0

    def learn(self, turn, outcome):
        turn.do("spray", 1)


class Lavish(alife.Learner):
    def act(self, turn):
        turn.do("spray", 2)


@pytest.mark.parametrize(
    ("learner", "keys", "message"),
    [(Tardy, MUSK, "too late"), (Lavish, MUSK, "from 0 to 1"), (Lavish, {}, 'no action "spray"')],
)
def test_a_learners_mistakes(learner, keys, message):
    with pytest.raises(alife.LearnerError, match=message):
        small(keys | {"organisms.learners": learner}).step()


@pytest.mark.parametrize(("shuffle", "low", "high"), [(0, 0.4, 1), (1, -0.2, 0.2)])
def test_gifts_go_to_kin_unless_they_are_shuffled(shuffle, low, high):
    keys = {"organisms": {"max_level": 1, "mutation": 0.3, "learners": "still", "arising": False}}
    keys |= {"mechanisms": [{"name": "gifts", "settings": {"shuffle": shuffle, "cost": 0.1}}]}
    world = small(keys | {"start.founder_levels": 1, "climate": "lush"})
    world.run(300)
    books = world._simulation.ledger.books
    assert books["fed"].sum() == pytest.approx(2 * books["paid"].sum()) and books["fed"].any()
    assert low < world.measures()["relatedness"] < high


def test_scent_is_what_was_left_less_what_has_faded():
    world = stage(20, 8, [(1, hexagon(3, 3))], {"mechanisms": ["scent"]})
    world.run(2)
    assert world.field("scent").sum() == pytest.approx(2 * 7 * 0.1 * (0.9 + 0.81), 1e-5)
    assert world.agents.get("energy") == pytest.approx([14 - 2 * 0.002])
