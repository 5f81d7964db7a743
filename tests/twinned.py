"""A world and its plain-Python twin, which are stepped together and compared in everything."""

from collections import Counter

import numpy as np
import pytest
from twins.lattice import HEADINGS
from twins.laws import learning, living, sensing, step, substances
from twins.laws.heredity import digits_of
from twins.laws.state import State

from alife.jit.schedule import Call, Schedule, Stage
from alife.laws.inherit import bury
from alife.laws.learn import gather_outcomes
from alife.laws.rays import rays_of
from alife.organisms.body.cells import contacts
from alife.organisms.field import EMPTY, ROCK, WILD
from alife.organisms.records import N_RECENT
from alife.organisms.traits.body_rule import body_rule_text
from alife.terms import (
    BY_BITING,
    CAUSES,
    DIETS,
    FEATURES,
    KILLED,
    NO_RULE,
    NOBODY,
    OLD_AGE,
    ORIGINS,
)
from alife.world.checkpoint import SavedState
from alife.world.rl.environment import observe

OF_ALL = ("id", "lineage", "born", "level", "mind_level", "learner", "band", "birth_band")
OF_ALL += ("offspring", "total_reward", "variety", "species")


def assert_close(ours, theirs):
    """Features are 32-bit floats."""
    theirs = np.reshape(theirs, np.shape(ours))
    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-6)


def assert_same_sums(ours, theirs):
    keys = {*ours, *theirs}
    assert {key: ours[key] for key in keys} == pytest.approx(
        {key: theirs[key] for key in keys}, abs=1e-9
    )


def in_order(views, features):
    return [[view[name] for name in features] for view in views]


def our_facts(row, genes):
    parents = [int(row[name]) for name in ("parent", "other_parent") if row[name] != NOBODY]
    rule = None if row["body_rule"] == NO_RULE else digits_of(body_rule_text(row["body_rule"]))
    facts = {name: row[name].item() for name in OF_ALL} | {"origin": ORIGINS[row["origin"]]}
    return facts | {"parents": parents, "rule": rule, "genes": genes.tolist()}


def their_facts(creature):
    facts = {name: getattr(creature, name) for name in (*OF_ALL, "origin", "rule", "genes")}
    return facts | {"parents": [parent.id for parent in creature.parents]}


class Twinned:
    def __init__(self, world):
        """Make the twin of a World at step 0."""
        ours = world._simulation
        learners = [
            learning.Learner(
                *(group.label, group.needs_speed, group.learner.spares_kin),
                group.inherit * (group.learning and group.can_be_primed),
            )
            for group in ours.learners.groups
        ]
        wild, genes = world.cells & (world.owners < 0), ours.population.gene_list
        self.twin = State(world.config, ours.atlas, world.rocks, wild, learners, genes)
        facts = ours.population.organisms[["energy", "level", "learner"]].tolist()
        step.found(self.twin, world.agents.get("cells"), facts)
        self._take_up(ours)
        self.compare()

    def _take_up(self, ours):
        self.ours, self.dead = ours, []
        ours.listen(lambda told: self.dead.extend(zip(told.dead, told.dead_genes, strict=True)))
        # A learner may write over what was observed, and lessons are gone once the dead are buried.
        stages = ours.schedule.stages
        for index, stage in enumerate(stages):
            *others, last = stage.calls
            if last.function is gather_outcomes:
                stages[index] = Stage(stage.phase, [*others, last, Call(self._note_observed)])
            elif last.function is bury:
                stages[index] = Stage(stage.phase, [*others, Call(self._note_lessons), last])
        ours.schedule = Schedule(stages)

    def _note_observed(self):
        self._observed = self.ours.learners.turns.moves["observed"].copy()

    def _note_lessons(self):
        lessons = self.ours.learners.lessons
        learners = np.repeat(np.arange(len(lessons.count)), lessons.count)
        self._lessons = lessons.moves[: len(learners)].copy(), learners

    def put_away(self):
        """Go on from a checkpoint, and so with other slots."""
        self._take_up(SavedState.of(self.ours).revive())
        self.compare()

    def kill_every(self, n):
        self.ours.kill(np.repeat(self.ours.population.slots[::n], 2), KILLED)
        self.ours.bury_dead()
        for creature in self.twin.living[::n]:
            living.die(self.twin, creature, CAUSES[KILLED])
        self.twin.key_step = self.twin.now + 1
        step.inherit(self.twin)
        self.twin.key_step = None
        self.compare(died=self.twin.now + 1)

    def step(self):
        ours, turns = self.ours, self.ours.learners.turns
        id_in_slot, rows = (
            ours.population.table["id"].copy(),
            ours.population.table["memory_row"].copy(),
        )
        ours.advance(pause_after="sense")
        sensed = turns.moves[: ours.state.n_turns].copy()
        ours.advance()
        moves = turns.moves[: len(sensed)]
        ids = id_in_slot[moves["slot"]].tolist()
        choices = moves[["direction", "distance", "payment"]].tolist()
        theirs = step.step(self.twin, dict(zip(ids, choices, strict=True)))
        assert ids == list(theirs)
        assert moves["row"].tolist() == rows[moves["slot"]].tolist()
        assert sensed["key"].tolist() == [turn.first_key for turn in theirs.values()]
        self._compare_turns(moves, ids, list(theirs.values()))
        self._compare_lessons()
        self.compare()

    def _compare_turns(self, moves, ids, theirs):
        turns, features = self.ours.learners.turns, self.ours.learners.features
        seen = turns.seen[: len(moves), :, :6].transpose(0, 2, 1)
        assert_close(seen, [in_order(turn.views, features) for turn in theirs])
        neighbours = [None if place == NOBODY else ids[place] for place in moves["neighbour"]]
        assert neighbours == [turn.neighbour for turn in theirs]
        for name in ("travelled", "eaten", "reward", "energy", "died", "key"):
            assert moves[name].tolist() == [getattr(turn, name) for turn in theirs], name
        assert moves["lineage"].tolist() == [turn.creature.lineage for turn in theirs]
        observed = in_order([turn.observed for turn in theirs], features[: turns.n_features])
        assert_close(self._observed[: len(moves), : turns.n_features], observed)

    def _compare_lessons(self):
        (lessons, learners), population = self._lessons, self.ours.population
        children, keys, views, rewards = ([e[n] for e in self.twin.lessons] for n in range(4))
        rows = [population.table["memory_row"][population.slot_of(each.id)] for each in children]
        assert learners.tolist() == [each.learner for each in children]
        assert lessons["lineage"].tolist() == [each.lineage for each in children]
        assert (lessons["row"].tolist(), lessons["key"].tolist()) == (rows, keys)
        assert_close(lessons["observed"][:, : len(FEATURES)], in_order(views, FEATURES))
        assert_close(lessons["reward"], rewards)

    def compare(self, died=None):
        self._compare_field()
        self._compare_living()
        self._compare_dead(died or self.twin.now)
        self._compare_books()
        if self.twin.config.tissues:
            self._compare_meals()
        if self.twin.substances:
            self._compare_substances()

    def _compare_field(self):
        twin, occupant = self.twin, np.full(self.twin.shape, EMPTY)
        slots = dict(self.ours.population.organisms[["id", "slot"]].tolist())
        for cell in twin.rocks:
            occupant[cell] = ROCK
        for cell, age in twin.wild.items():
            occupant[cell] = WILD - age
        for cell, creature in twin.owner.items():
            occupant[cell] = slots.get(creature.id, 10**6)
        np.testing.assert_array_equal(self.ours.field.occupant.reshape(twin.shape), occupant)

    def _compare_living(self):
        ours, twin = self.ours, self.twin
        for row, genes, creature in zip(*ours.population.rows, twin.living, strict=True):
            assert our_facts(row, genes) == their_facts(creature)
            cells = row["cells"][: row["n_cells"]]
            assert [divmod(cell, twin.shape[1]) for cell in cells.tolist()] == creature.cells
            assert ours.roles.of(cells) == [twin.role[cell] for cell in creature.cells]
            assert row[["energy", "speed", "row", "n_recent"]].tolist() == (
                *(creature.energy, creature.speed, creature.row, len(creature.recent)),
            )
            rules = ours.heredity.traits["genome"].rules_of(row["genome"])
            assert list(rules) == [rule.number(twin.kinds) for rule in creature.genome]
            assert row["scent"] == sum(2**mark for mark in creature.scent)

    def _compare_dead(self, step):
        for (row, genes), creature in zip(self.dead, self.twin.dead, strict=True):
            assert our_facts(row, genes) == their_facts(creature)
            assert (CAUSES[row["cause"]], row["died"]) == (creature.cause, step)
        self.dead.clear()
        self.twin.dead.clear()

    def _compare_books(self):
        ledger, books, n_bands = self.ours.ledger, Counter(), len(self.twin.scenario.climate)
        for name in ledger.books.dtype.names:
            entries = {"births": ORIGINS, "deaths": CAUSES}.get(name)
            for (account, *n), amount in np.ndenumerate(ledger.books[name]):
                books[account % n_bands, (name, entries[n[0]]) if n else name] += amount
        assert_same_sums(books, self.twin.books)

    def _compare_meals(self):
        web = Counter()
        for eater, source, energy in self.ours.meals.listed().tolist():
            eaten = DIETS[source] if 0 <= source < BY_BITING else source - BY_BITING
            web[eater, ("waste", -1 - source) if source < 0 else eaten] += energy
        assert_same_sums(web, self.twin.web)
        rows = self.ours.population.organisms
        diets = [[each.diet[diet] for diet in DIETS[:BY_BITING]] for each in self.twin.living]
        assert_close(rows["diet"][:, :BY_BITING] - rows["diet_logged"], diets)

    def _compare_substances(self):
        ours, twin, slots = self.ours.substances, self.twin, self.ours.population.slots
        names, tiles = [*twin.substances], [*substances.areas(twin)]
        for own, theirs in ((ours.ground, twin.ground), (ours.sources, twin.sources)):
            assert own.tolist() == [[theirs[tile, name] for name in names] for tile in tiles]
        assert ours.held[slots].tolist() == [[c.held[n] for n in names] for c in twin.living]
        lately = [[c.lately[each] for each in twin.conversions] for c in twin.living]
        assert ours.lately[slots].tolist() == lately
        assert ours.at_work(slots).tolist() == [[n > 0.02 for n in own] for own in lately]
        for entry in ours.books.dtype.names:
            assert_close(ours.books[entry], [twin.flows[name, entry] for name in names])

    def compare_the_rest(self):
        """Compare what is slow to compare, or is only worked out when it is asked for."""
        self._compare_rewards()
        self._compare_surroundings()
        self._compare_drawn_rays()

    def _compare_rewards(self):
        ours, twin, population = self.ours, self.twin, self.ours.population
        by_band, by_age = np.zeros_like(ours.ledger.by_band), np.zeros_like(ours.ledger.by_age)
        for band, learner, age, reward in twin.rewards:
            for tally in (by_band[band, learner], by_age[learner, min(age, OLD_AGE)]):
                tally["n"] += 1
                tally["reward"] += reward
        for name in ("n", "reward"):
            assert_close(ours.ledger.by_band[name], by_band[name])
            assert_close(ours.ledger.by_age[name], by_age[name])
        for slot, creature in zip(population.slots, twin.living, strict=True):
            for number, (view, reward) in list(enumerate(creature.recent))[-N_RECENT:]:
                kept = population.recent[slot, number % N_RECENT, : len(FEATURES) + 1]
                assert_close(kept, [*(view[name] for name in FEATURES), reward])

    def _compare_drawn_rays(self):
        twin = self.twin
        for row, creature in zip(self.ours.population.organisms, twin.living, strict=True):
            for heading, side in zip(HEADINGS, rays_of(self.ours.field, row), strict=True):
                theirs = sensing.rays_of(twin, creature, heading) if row["vision"] else []
                ours = [[divmod(cell, twin.shape[1]) for cell in ray] for ray in side]
                assert ours == [[ray.origin, *ray.path] for ray in theirs]

    def _compare_surroundings(self):
        ours, twin, population = self.ours, self.twin, self.ours.population
        pairs = population.column("id")[contacts(ours.field, population.table, population.slots)]
        assert sorted(map(tuple, pairs.T.tolist())) == sorted(twin.contacts())
        twin.now += 1  # they see the food of the step to come
        views = [in_order(sensing.sense(twin, c)[0], ours.learners.features) for c in twin.living]
        twin.now -= 1
        assert_close(observe(ours, population.slots, ours.learners.features), views)
