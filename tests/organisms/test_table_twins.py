"""The kernels that keep the table of organisms, against their plain twins."""

from types import SimpleNamespace

import numpy as np
import pytest
from tables import N_BANDS, N_LEARNERS, made_up_organisms, made_up_recent, scrambled, with_recent
from twins import heredity as heredity_twin
from twins import population as twin
from twins.rows import body, plain

import alife
from alife.automaton.geometry import make_grid
from alife.organisms import death, heredity
from alife.organisms.birth import add_bodies
from alife.organisms.body.touching import contacts, own_neighbours
from alife.organisms.census import take_census
from alife.organisms.genes import Gene
from alife.organisms.ledger import BOOKS
from alife.organisms.population import Population
from alife.organisms.state import EMPTY, Field
from alife.terms import (
    AROSE,
    BORN_OF_MERGER,
    DIVIDED,
    EATEN,
    FOUNDED,
    FRAGMENTED,
    KILLED,
    NOBODY,
    PLACED,
)
from alife.traits.trait import Rows

HEIGHT, WIDTH = 18, 30
GENOME = [
    Gene("a", "a", 0.5, 0.25, 1),
    Gene("b", "b", 2, 0, 2.5),
    Gene("c", "c", 1, 0.5, 8, learner=1),
    Gene("d", "d", 3, 1, 4, key="plague.resistance"),
]


def in_use(organisms):
    """What lies beyond a body's last cell is not copied with its row, and is never read."""
    return [vars(each) | {"cells": body(each)} for each in organisms]


@pytest.mark.parametrize("topology", ["sphere", "torus", "cylinder", "plane"])
def test_births_deaths_gaps_contacts_and_the_census(topology):
    rng, bands = np.random.default_rng(0), np.repeat(np.int32([0, 1, 2]), HEIGHT // N_BANDS)
    occupant, zeros = np.full(HEIGHT * WIDTH, EMPTY, np.int32), np.zeros(HEIGHT)
    field = Field(make_grid(HEIGHT, WIDTH, topology), occupant, bands, zeros, zeros)
    ground = twin.Field((HEIGHT, WIDTH), topology, bands.tolist(), occupant.tolist())
    population, books, next_id = Population(), scrambled(rng, BOOKS, N_BANDS), 1
    population.add_genes(GENOME)
    accounts = plain(books)

    def assert_same(organisms):
        assert in_use(plain(population.organisms)) == in_use(organisms)
        assert len(set(population.organisms["recent_row"])) == population.n
        assert (occupant.tolist(), plain(books)) == (ground.occupant, accounts)

    # The table must grow for the first litter, and later ones get the used rows of the dead.
    for step, (n, size, origin) in enumerate([(50, 4, FOUNDED), (20, 3, PLACED), (9, 6, PLACED)]):
        organisms = plain(population.organisms)
        rings = population.recent[population.organisms["recent_row"]]
        bodies = rng.choice(np.flatnonzero(occupant < 0), (n, size), replace=False)
        population.give_birth(add_bodies, field, books, step, bodies.astype(np.int32), 2.5, origin)
        rows = population.organisms["recent_row"]  # which change if the table grows
        assert np.array_equal(population.recent[rows[: len(rings)]], rings)
        for organism, row in zip(organisms, rows.tolist(), strict=False):
            organism.recent_row = row
        population.recent[rows] = made_up_recent(rng, population.n)
        newborns = plain(population.organisms[len(organisms) :])
        for cells, newborn in zip(bodies.tolist(), newborns, strict=True):
            facts = twin.add_body(
                ground, accounts, cells, len(organisms), next_id, step, 2.5, origin
            )
            assert {name: getattr(newborn, name) for name in facts} == facts
            assert body(newborn) == cells
            organisms.append(newborn)
            next_id += 1
        assert_same(organisms)

        table = population.organisms
        for name in ("level", "energy", "offspring", "n_recent", "total_reward", "owed"):
            table[name] = rng.integers(1, 10, len(table))
        table["row"] = table["clearance"] = 0  # out of date, as after a move
        table["learner"] = rng.integers(N_LEARNERS, size=len(table))
        population.genes[:] = rng.random(population.genes.shape)
        organisms = plain(table)
        for cause in (EATEN, KILLED):
            slots = rng.integers(len(table), size=12)  # some twice
            death.kill(field, table, slots, cause, books)
            for slot in slots:
                twin.kill(ground, accounts, organisms[slot], cause)
            assert_same(organisms)

        organisms, genes = twin.close_gaps(ground, organisms, population.genes.tolist())
        population.close_gaps(field)
        assert_same(organisms)
        assert population.genes.tolist() == genes

        some = np.flatnonzero(rng.random(population.n) < 0.7)
        pairs = contacts(field, population.organisms, some).T.tolist()
        assert sorted(pairs) == twin.contacts(ground, [organisms[slot] for slot in some]) != []

        census = take_census(field, population.organisms, N_BANDS, N_LEARNERS)
        assert twin.census(ground, organisms) == {
            (name, place, column): amount
            for name, counts in census._asdict().items()
            for column in counts.dtype.names
            for place, amount in np.ndenumerate(counts[column])
            if amount
        }


@pytest.mark.parametrize("topology", ["sphere", "torus", "cylinder", "plane"])
def test_counting_own_neighbours(topology):
    rng, bands, zeros = np.random.default_rng(0), np.zeros(9, np.int32), np.zeros(9)
    field = Field(make_grid(9, 14, topology), np.full(126, EMPTY, np.int32), bands, zeros, zeros)
    population, bodies = Population(), rng.permutation(126)[:120].reshape(3, 40).astype(np.int32)
    population.give_birth(add_bodies, field, np.zeros(1, BOOKS), 0, bodies, 1.0, FOUNDED)
    ground = twin.Field((9, 14), topology, bands.tolist(), field.occupant.tolist())
    expected = [twin.own_neighbours(ground, each) for each in plain(population.organisms)]
    assert own_neighbours(field, population.organisms).tolist() == expected
    assert min(expected) > 40


@pytest.mark.parametrize("is_plain", [True, False], ids=["plain", "rules and minds"])
@pytest.mark.parametrize("mutation", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("mode", ["level", "gene", "descent"])
def test_endowing(mode, mutation, is_plain):
    rng, n_old, n, key = np.random.default_rng(0), 30, 200, 2**62 + 1
    table, genes = made_up_organisms(rng, n), rng.uniform(1, 2, (n, 4)).astype(np.float32)
    levels, spares_kin = scrambled(rng, heredity.LEVEL, 3), np.array([False, True, False, True])
    table["level"] = rng.integers(1, 4, n)
    table["mind_level"] = rng.integers(1, 4, n)
    table["body_rule"] = -1 if is_plain else 2 * rng.integers(2**13, size=n)
    table["n_cells"] //= 2
    table["origin"] = rng.choice([FOUNDED, AROSE, DIVIDED, FRAGMENTED, BORN_OF_MERGER, PLACED], n)
    for child in table[n_old:]:
        n_parents = {DIVIDED: 1, FRAGMENTED: 1, BORN_OF_MERGER: 2}.get(child["origin"], 0)
        able = np.flatnonzero(table["level"][:n_old] <= (2 if n_parents == 2 else 3))
        child["parent_slots"] = [*rng.choice(able, n_parents, replace=False), NOBODY, NOBODY][:2]
        child["parent"] = table["id"][child["parent_slots"][0]] if n_parents else NOBODY

    is_given = (table["origin"] == PLACED) | (np.arange(n) < n_old)
    table["mind_level"][~is_given], table["body_rule"][~is_given] = 0, -1
    table["genome"] = -1

    terms = (3, mutation, 0.7)  # of the four learners, the last has invaded
    terms += (mutation, False, -1, 0.0) if is_plain else (0.4, True, 0b1010_0110, 0.6)
    plain_heredity = heredity_twin.Heredity(
        mode, GENOME, plain(levels), spares_kin.tolist(), *terms
    )
    recent = made_up_recent(rng, n)
    organisms, plain_genes = with_recent(table, recent), genes.tolist()
    for child in organisms[n_old:]:
        plain_heredity.endow(child, organisms, plain_genes, key)

    keys = {"mutation": mutation, "mutation_size": 0.7, "vision": levels["vision"].tolist()}
    if not is_plain:
        keys |= {"mind": True, "level_mutation": 0.4}
        keys |= {"body_rule": {"start": "B125/S0", "mutation": 0.6}}
    learners = {"level": "ladder", "gene": "evolve", "descent": "greedy"}[mode]
    biology = alife.load_scenario({"organisms": keys | {"learners": learners, "max_level": 3}})
    ours = heredity.Heredity(
        SimpleNamespace(gene_list=GENOME, rows=Rows(table, genes), recent=recent)
    )
    ours.follow(biology.organisms, 3, spares_kin, np.arange(len(spares_kin)), n_residents=3)
    ours.ladder = ours.ladder._replace(levels=levels)
    ours.endow(n_old, key)
    assert with_recent(table, recent) == organisms
    assert genes.tolist() == plain_genes
