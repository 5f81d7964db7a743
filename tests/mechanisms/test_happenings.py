"""What a mechanism sees of roles, species, parents, bites, births and deaths."""

from collections import Counter
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from puppets import Witness
from twinned import Twinned
from twins import happenings as twin
from worlds import BUSY_GENOMES, hexagon, small, small_tissues, stage

import alife
from alife.store.archive import from_archive, to_archive
from alife.terms import CAUSES, PHASES

SEEN = []  # a dict for each call of a Diarist
OF_BOTH = ("id", "parent", "other_parent", "lineage", "level")
OF_BITES = ("biter_id", "victim_id", "role", "kind", "bitten_role", "bitten_kind")
EVENTS = [
    {"at": 5, "kill": {"share": 0.3}, "place": {"n": 3, "level": 2, "learner": "bayes"}},
    {"at": 10, "before_log": True, "kill": {"share": 0.2}, "place": {"n": 2}},
    {"at": 10, "place": {"n": 1}},
]


def slow_but(quick, phases):
    return [pytest.param(each, marks=[pytest.mark.slow] * (each != quick)) for each in phases]


def rows_of(listed, names):
    return list(zip(*(getattr(listed, name).tolist() for name in names), strict=True))


def lives_in(listed, how):
    places = zip(*(each.tolist() for each in listed.cell), strict=True)
    return [(*row, at) for row, at in zip(rows_of(listed, (*OF_BOTH, how)), places, strict=True)]


class Diarist(alife.Mechanism):
    """Notes all that it is shown, and changes nothing but its own store."""

    memory = {"store": alife.State(start=8, dtype="float64", split=True)}
    after = "inherit"

    def apply(self, now):
        seen = {"births": lives_in(now.births, "origin"), "deaths": lives_in(now.deaths, "cause")}
        seen |= {"bites": rows_of(now.bites, OF_BITES), "ids": now.id.tolist()}
        seen |= {"left": now.deaths.memory["store"].tolist(), "new": now.id[now.newborn].tolist()}
        seen |= {"pairs": now.id[now.bites.pairs()].T.tolist()}
        seen |= {"made": now.bites.made(by="plain").tolist()}
        seen |= {"suffered": now.bites.suffered(on="plain").tolist()}
        seen |= {"roles": [now.roles("plain").tolist(), now.roles("mouth", kind=2).tolist()]}
        SEEN.append(seen | {"stores": now.memory["store"].tolist()})

    def measure(self, now):
        return {"bites": len(now.bites)}


DIARIST = {"mechanisms": Diarist}


@pytest.fixture(autouse=True)
def blank_diary():
    SEEN.clear()


def all_seen(what):
    return [each for seen in SEEN for each in seen[what]]


def their_lives(entries):
    rows = []
    for each, how, cell in entries:
        parents = [*(parent.id for parent in each.parents), -1, -1]
        rows.append((each.id, *parents[:2], each.lineage, each.level, how, cell))
    return sorted(rows)


def compare_with_the_twin(world, n_steps):
    """Return the twin's events, and the number of bites of which one party had no row."""
    pair, stores, n_gone = Twinned(world), {}, 0
    theirs = pair.twin
    for step in range(1, n_steps + 1):
        pair.step()
        (seen,), ids = SEEN, [each.id for each in theirs.living]
        assert seen["ids"] == ids
        assert seen["births"] == their_lives(theirs.births)
        assert seen["deaths"] == their_lives(theirs.deaths)
        assert seen["new"] == [each.id for each, *_ in theirs.births if each.id in ids]
        for child, *_ in theirs.births:
            twin.share_store(stores, child, 8)
        assert seen["stores"] == pytest.approx([stores[each] for each in ids], abs=1e-12)
        assert seen["left"] == pytest.approx([stores[row[0]] for row in seen["deaths"]], abs=1e-12)
        assert seen["roles"] == [
            [twin.count_cells(theirs, each, *wanted) for each in theirs.living]
            for wanted in (("plain",), ("mouth", 2))
        ]
        bites = [(a, b, by[0], by[1] + 1, on[0], on[1] + 1) for a, b, by, on in theirs.bites]
        assert sorted(seen["bites"]) == sorted(bites)
        assert sorted(seen["pairs"]) == sorted([a, b] for a, b, *_ in bites if {a, b} <= {*ids})
        made = Counter(bite[0] for bite in bites if bite[2] == "plain")
        suffered = Counter(bite[1] for bite in bites if bite[4] == "plain")
        assert (seen["made"], seen["suffered"]) == tuple(
            [c[n] for n in ids] for c in (made, suffered)
        )
        n_gone += len(bites) - len(seen["pairs"])
        for listed in (SEEN, theirs.births, theirs.deaths, theirs.bites):
            listed.clear()
        if step == 7:
            pair.kill_every(5)
            pair.put_away()
    return theirs.events, n_gone


@pytest.mark.slow
@pytest.mark.parametrize("tissues", [{}, {"organisms.tissues": False}], ids=["tissues", "plain"])
def test_it_is_shown_what_the_twin_did(tissues):
    changes = {"organisms.lifespan": 9, "organisms.learners": "puppets:Erratic"}
    changes |= {"organisms.inherit": 0.5, "organisms.prey_gap": 3}
    world = alife.World(small_tissues(DIARIST | changes | tissues))
    events, n_gone = compare_with_the_twin(world, 18)
    origins = ("arose", "divided", "fragmented", "merged", "replaced")
    wanted = [*(f"born {each}" for each in origins), "eaten", "killed", "plain bit"]
    assert [event for event in wanted if not events[event]] == []
    assert n_gone and (tissues or events["mouth bit"])


@pytest.mark.slow
def test_it_is_shown_the_bites_of_every_strip():
    rows = [(border + n) % 600 for border in range(0, 600, 150) for n in (-5, -2, 1, 4)]
    places = [(row, column) for row in rows for column in range(1, 11, 4)]
    bodies = [(2 + n % 4, hexagon(*place)) for n, place in enumerate(places)]
    organisms = {"learners": "puppets:Erratic", "tissues": {"genome": BUSY_GENOMES[0]}}
    world = stage(12, 600, bodies, DIARIST | {"world.topology": "torus", "organisms": organisms})
    compare_with_the_twin(world, 2)
    assert np.count_nonzero(world._simulation.bites.lengths) == 4


@pytest.mark.parametrize("after", slow_but("grow", PHASES))
def test_after_any_phase_it_sees_each_birth_death_and_bite_once(after, monkeypatch, own):
    monkeypatch.setattr(Diarist, "after", after)
    culler = own("after = 'inherit'\ndef apply(self, now): now.kill(now.random() < 0.02)")
    world = alife.World(small_tissues({"mechanisms": [culler, Diarist], "events": EVENTS}))
    n_bites = []
    for step in range(1, 14):
        world.step()
        n_bites.append(int(world._simulation.measures()["bites"]))
        if step == 3:
            next(iter(world.agents)).remove()
            world.erase(np.indices(world.cells.shape)[1] < 8, bodies=True)
            world.place(hexagon(5, 3), level=2, learner="random")
    world.erase(np.ones_like(world.cells), bodies=True)
    simulation = world._simulation
    ids, books = [*range(1, simulation.population.next_id)], simulation.ledger.books
    causes = Counter(dict(zip(CAUSES, books["deaths"].sum(axis=0).tolist(), strict=True)))
    world.change({"organisms.arising": False})
    world.run(2)
    assert [row[0] for row in all_seen("births")] == ids
    assert sorted(row[0] for row in all_seen("deaths")) == ids
    assert Counter(row[5] for row in all_seen("deaths")) == causes
    assert causes["killed"] and causes["removed"] and n_bites[2] and n_bites[4]
    late = after in ("sense", "decide")
    assert [len(seen["bites"]) for seen in SEEN] == [0] * late + n_bites + [0] * (2 - late)
    n_parentless = sum(row[1] == -1 for row in all_seen("births"))
    assert sum(all_seen("left")) == pytest.approx(8 * n_parentless)


def diary_of(world, n_steps=3):
    SEEN.clear()
    world.run(n_steps)
    return deepcopy(SEEN)


@pytest.mark.parametrize("after", slow_but("sense", ["sense", "grow", "inherit"]))
def test_a_checkpoint_a_copy_and_a_branch_see_the_same(after, monkeypatch, workdir):
    monkeypatch.setattr(Diarist, "after", after)
    world = alife.World(small_tissues(DIARIST | {"events": EVENTS}))
    world.run(10)
    world.save("world.npz")
    branch = alife.World(alife.load_scenario({"start": {"from": "world.npz"}, "steps": 20}))
    others = [alife.World.load("world.npz"), world.fork().fork(), deepcopy(world), branch]
    assert len({float(w._simulation.measures()["bites"]) for w in (world, *others)}) == 1
    wanted = diary_of(world)
    assert all(wanted[0][what] for what in ("births", "deaths", "bites"))
    for other in others:
        assert diary_of(other) == wanted


@pytest.mark.parametrize("others", [[], ["plague"]])
def test_one_that_joins_sees_nothing_from_before(others, monkeypatch):
    monkeypatch.setattr(Diarist, "after", "sense")
    world = alife.World(small_tissues({"mechanisms": others}))
    world.run(4)
    first, second = diary_of(world.fork({"mechanisms": [*others, Diarist]}).fork(), 2)
    for what in ("births", "deaths", "bites"):
        assert second[what] and not first[what]


def saved_with(world, edit):
    world.save(path := Path("world.npz"))
    header, arrays = from_archive(path.read_bytes(), path)
    path.write_bytes(to_archive(header, edit(arrays)))
    return alife.World.load("world.npz")


@pytest.mark.slow
def test_a_checkpoint_may_lack_the_lists_but_not_have_impossible_ones(workdir):
    world = alife.World(small_tissues(DIARIST))
    world.run(4)
    next(iter(world.agents)).remove()
    lists = tuple(f"mechanisms/Diarist/{n}/" for n in ("births", "deaths", "remains", "bites"))
    old = saved_with(world, lambda all_: {n: a for n, a in all_.items() if not n.startswith(lists)})
    assert diary_of(old, 2)[1] == diary_of(world.fork(), 2)[1]
    for name in ("deaths/cell", "deaths/how", "bites/tooth"):
        key = f"mechanisms/Diarist/{name}"
        with pytest.raises(alife.InputError, match="does not hold the arrays"):
            saved_with(world, lambda all_, key=key: all_ | {key: ~all_[key]})


def test_founding_specimens_are_seen_as_founded(workdir):
    next(iter(small().agents)).specimen().save("one.yaml")
    small(DIARIST | {"start": {"founders": 3, "founder_levels": 1, "specimens": "one.yaml"}}).step()
    assert [row[5] for row in SEEN[0]["births"][:3]] == ["founded"] * 3


def test_it_sees_species_and_parents(own):
    name = own("""
        after = "inherit"
        def apply(self, now):
            assert now.births.species.tolist() == now.species[now.newborn].tolist()
            assert all(now.deaths.species)
    """)
    world = alife.World(small_tissues({"mechanisms": [name, Witness]}))
    world.run(19)
    world._simulation.measures()
    now, rows = Witness.now, world._simulation.population.organisms
    assert now.species.tolist() == world.agents.get("species") and len(set(now.species)) > 1
    for column in ("parent", "other_parent"):
        assert getattr(now, column).tolist() == rows[column].tolist() and rows[column].max() > 0


@pytest.mark.parametrize(
    ("method", "line", "message"),
    [
        ("apply", "now.roles('laef')", 'Did you mean "leaf"'),
        ("apply", "now.roles(['leaf'])", "the name of one role"),
        ("apply", "now.roles('mouth', kind=0)", "go from 1 to 4"),
        ("apply", "now.roles('mouth', kind=1.5)", "one whole number"),
        ("apply", "now.roles('leaf', kind=2)", "leaf has no kinds"),
        ("apply", "now.bites.suffered(by='moth')", 'Did you mean "mouth"'),
        ("apply", "now.species", "Add `species: true`"),
        ("apply", "now.deaths.memory['m'] = 1", "read-only"),
        ("measure", "now.deaths", "Count them there in `shared`"),
        ("measure", "now.newborn", "only `apply` sees"),
    ],
)
def test_a_wrong_question_is_told_the_fix(own, method, line, message):
    name = own(f"memory = {{'m': State()}}\ndef {method}(self, now): {line}")
    world = stage(21, 9, [], {"mechanisms": name})
    with pytest.raises(alife.MechanismError, match=message):
        world.step()
        world._simulation.measures()


def test_the_bare_automaton_has_empty_lists():
    small(DIARIST | {"organisms": False}).fork().step()
    assert SEEN[0].pop("roles") == [[], []] and not any(SEEN[0].values())
