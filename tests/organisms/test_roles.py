"""Declaring roles, and taking them from world to world in specimens."""

from collections import Counter
from pathlib import Path

import pytest
from folders import run_here
from worlds import GLANDS, OWN_ROLES, hexagon, small_tissues, stage

import alife
from alife.experiments.assays import Assay
from alife.world.specimens.regrowing import Regrowth

pytestmark = pytest.mark.usefixtures("workdir", "no_fsync")

FIN = {"roles": {"fin": {"thrust": 3, "upkeep": 0.05}}}
ALL = OWN_ROLES | {"chain": {"length": 3}, "limits": 0.5}


def table_of(tissues):
    return alife.load_scenario({"organisms": {"tissues": tissues}}).organisms.tissues.role_table


def empty(tissues):
    return stage(21, 12, [], {"organisms.tissues": {"wear": 0, "rule_upkeep": 0} | tissues})


def test_a_role_has_the_values_of_the_one_that_it_is_like_and_follows_its_keys():
    roles = {"tusk": {"like": "fang", "hard": True}, "fang": {"like": "mouth", "thrust": 1}}
    tusk = table_of({"roles": roles, "mouth_grazing": 7})["tusk"]
    assert (tusk.grazing, tusk.thrust, tusk.bites, tusk.hard, tusk.kinds) == (7, 1, True, True, 4)


def test_roles_get_free_letters_and_colours_whatever_their_order():
    names = ["sail", "spine", "lamp", "oar"]
    table = table_of({"roles": dict.fromkeys(names) | {"zed": {"letter": "a", "colour": "navy"}}})
    assert [role.letter for role in table.rows[5:]] == ["P", "R", "I", "N", "A"]
    assert len({*table.colours.values()}) == 10 and table["zed"].colour == "#000080"
    assert table_of({"roles": dict.fromkeys(names)}) == table_of(
        {"roles": dict.fromkeys(names[::-1])}
    )


def test_a_role_pushes_and_costs_what_it_declares():
    world = empty(FIN)
    organism = world.place(hexagon(5, 5), level=8, genome="any cell -> fin, at most 1", energy=9)
    assert organism.roles == ["fin"] + ["plain"] * 6
    assert organism.speed == round(7 * (3 + 6 * 0.4) / 7)
    world.run(2)
    assert organism.energy == pytest.approx(9 - 2 * 0.05)


def test_a_limit_counts_the_cells_of_one_role_and_kind():
    genome = "any cell -> mouth 2, at most 2; any cell -> mouth, at most 1; any cell -> leaf"
    world = empty({})
    specimen = world.place(hexagon(5, 5), genome=genome).specimen()
    assert Counter(specimen.body.split()) == {"M2": 2, "M": 1, "L": 4, ".": 2}
    regrown = Regrowth(specimen, world.config).with_genome(genome.replace("most 2", "most 1"))
    assert Counter(regrown.body.split()) == {"M2": 1, "M": 1, "L": 5, ".": 2}


def test_mutation_reaches_every_role_and_the_logs_count_it():
    tissues = ALL | {"genome": "", "mutation": 1, "insertion": 1, "copying": 0}
    results = run_here("out", small_tissues({"organisms.tissues": tissues}))
    genomes, names = " ".join(results.lives["genome"]), table_of(ALL).names
    assert all(f"-> {name}" in genomes for name in names) and "at most 2" in genomes
    assert tuple(results.roles["role"].cat.categories) == names
    counted = results.roles.query("step == 45").groupby("role", observed=False)["body_cells"].sum()
    roles = results.world().roles
    assert counted.to_dict() == {name: (roles == name).sum() for name in names}
    assert counted.iloc[5:].sum() > 0


def test_a_role_that_is_switched_off_leaves_the_world_as_it_was_without_it():
    off = small_tissues(
        {"organisms.tissues": FIN, "sweep": {"organisms.tissues.roles.fin": [False]}}
    )
    plain, swept = run_here("a", small_tissues()), run_here("b", off)
    assert plain.bands["energy"].equals(swept.bands["energy"])


def test_a_specimen_carries_only_the_roles_that_it_needs_and_finds_them_by_name():
    genome = "with 6 -> fang 2; any cell -> gland 3, at most 1; any cell -> root"
    specimen = empty(ALL).place(hexagon(5, 5), genome=genome).specimen()
    specimen.save("s.yaml")
    assert alife.Specimen.load("s.yaml") == specimen and "fang" in specimen._repr_svg_()
    assert ([*specimen.roles], [*specimen.substances]) == (["fang", "root"], ["nitrate", "waste"])
    others = {"root": {"letter": "F"}, "fang": {"kinds": 2, "letter": "R"}, "arm": {}}
    placed = empty({"chain": True, "roles": others}).place(specimen)
    assert placed.genome == specimen.genome
    assert sorted(placed.roles) == ["fang", "gland", *["root"] * 5]


@pytest.mark.parametrize("tissues", [{}, {"chain": {"length": 2}, "roles": {"fang": {}}}])
def test_the_keys_that_a_world_lacks_for_a_specimen_can_be_pasted_in(tissues):
    specimen = empty(ALL).place(hexagon(5, 5), genome=f"{GLANDS}; any cell -> fang 3").specimen()
    with pytest.raises(
        alife.InputError, match=r"lacks (some kinds of )?fang and .*gland"
    ) as refusal:
        empty(tissues).place(specimen)
    keys = str(refusal.value).partition("organisms.tissues: ")[2]
    Path("s.yaml").write_text(
        f"world: {{width: 21, height: 12}}\norganisms: {{tissues: {{{keys}}}}}"
    )
    assert "fang" in alife.World("s.yaml").place(specimen).roles


def test_an_assay_s_usual_world_has_the_specimen_s_roles_and_knock_outs_regrow_them():
    specimen = empty(ALL).place(hexagon(5, 5), genome=f"{GLANDS}; any cell -> fin").specimen()
    assay = Assay([specimen], knock_outs=True).scenario()
    assert assay.organisms.tissues.role_table["fin"].thrust == 3
    bodies = [next(v for k, v in each.items() if k != "name")["body"] for each in assay.sweep]
    assert [body.count("G") for body in bodies] == [3, 2, 2, 2, 3]
    assert "F" not in bodies[-1]


MISTAKES = {
    "roles: {fin: {thrsut: 3}}": 'Did you mean "thrust"',
    "roles: {fin: {thrust: -1}}": "at least 0",
    "roles: {fin: {bites: hard}}": "true, false or weakly",
    "roles: {fin: 3}": "expected keys",
    "roles: [fin]": "each with a colon",
    "roles: {tail fin: {}}": "one word",
    "roles: {<b>: {}}": "one word",
    "roles: {fin2: {}}": "use only letters",
    "roles: {shell: false}": "cannot be taken out",
    "genome: [-> leaf, at most 2]": "put it in quotes",
    "roles: {with: {}}": "rules use this word",
    "roles: {gland: {}}": "role of a `chain`",
    "roles: {fin: {like: mouht}}": 'Did you mean "mouth"',
    "roles: {a: {like: b}, b: {like: a}}": "in a circle",
    "roles: {fin: {letter: m}}": "mouth has it",
    "roles: {fin: {letter: FF}}": "one letter",
    "roles: {fin: {colour: bleu}}": "is no colour",
    "roles: {fin: {kinds: 5}}": "at most 4",
    "roles: {leaf: {light: 2}}": "Set organisms.tissues.leaf_light",
    "roles: {shell: {kinds: 2}}": "cannot be changed",
    "roles: {fin: {rate: 2}}": "Say what it `takes`",
    "roles: {root: {takes: nitrate}}": "Declare it under `substances`",
    "roles: {a: , b: , c: , d: , e: , f: , g: , h: , i: }": "at most 8",
    "substances: {salt: {inflow: 1}}": "no role takes or gives it",
    "substances: {salt: {decay: 2}}": "at most 1",
    "chain: {length: 49}": "at most 48",
    "chain: {length: 3, unpaid: 4}": "the chain's length",
    "shade: 0": "more than 0",
}


@pytest.mark.parametrize("keys", MISTAKES)
def test_a_bad_declaration_gets_its_line_and_the_fix(keys):
    Path("s.yaml").write_text(f"organisms:\n  tissues:\n    kin: 2\n    {keys}\n")
    with pytest.raises(
        alife.InputError, match=rf"^\S*s.yaml:4: organisms.tissues.*{MISTAKES[keys]}"
    ):
        alife.load_scenario("s.yaml")


def test_a_substance_that_nothing_supplies_is_refused_unless_an_event_or_a_variant_does():
    tissues = {"roles": {"root": {"takes": "no3"}}, "substances": {"no3": {}}}
    scenario, key = {"organisms": {"tissues": tissues}}, "organisms.tissues.substances.no3.inflow"
    with pytest.raises(alife.InputError, match="nothing supplies no3"):
        alife.load_scenario(scenario)
    assert alife.load_scenario(scenario, {"events": [{"at": 5, "set": {key: 1}}]}).events
    assert alife.load_scenario(scenario, {"sweep": {key: [0, 1]}}).sweep


@pytest.mark.parametrize(
    "key", ["roles.sail.thrust", "roles.fin.kinds", "roles.leaf.upkeep", "chain.energy"]
)
def test_a_living_world_gains_no_role(key):
    world = empty(FIN)
    for attempt in (world.change, world.fork):
        with pytest.raises(alife.InputError, match="from the start"):
            attempt({f"organisms.tissues.{key}": 2})


def test_a_role_s_numbers_can_be_ramped_even_from_a_default_and_through_a_checkpoint():
    ramp = {"at": 0, "over": 4, "set": {"organisms.tissues.roles.fin": {"thrust": 0, "light": 2}}}
    world = stage(21, 12, [], {"organisms.tissues": FIN, "events": [ramp]})
    organism = world.place(hexagon(5, 5), level=3, genome="-> fin", energy=50)
    world.run(2)
    world.save("w.npz")
    copy = alife.World.load("w.npz")
    for each in (world, copy):
        assert each._simulation.current.organisms.tissues.role_table["fin"].light == 1
        each.run(2)
    assert organism.speed == copy.agents[0].speed == 0
