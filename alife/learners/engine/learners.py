"""All the learners of one world: deciding, learning, and following births and deaths."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from alife.extensions.additions import Additions
from alife.extensions.memory import Newborns
from alife.files.archive import by_field, fill
from alife.jit import draws, threads
from alife.learners.engine import descent, exchange
from alife.learners.engine.adaptable import Adaptable
from alife.learners.engine.compiled_learner import CompiledLearner
from alife.learners.engine.finding import genes_of
from alife.learners.engine.group import LearnerGroup, Offer
from alife.learners.turn import LESSON, SELF, Turn, lesson_type
from alife.organisms.population import Population
from alife.organisms.state import N_RECENT
from alife.scenario.schema.code_names import is_own
from alife.scenario.schema.organisms import Organisms, Rival, completed, with_rungs
from alife.senses.listed import SENSES, SIGNS, features_for
from alife.terms import Array, Arrays


class Learners:
    """A label has one group, but for a rival `ladder`, which has one for each rung."""

    def __init__(
        self,
        biology: Organisms,
        population: Population,
        seed: int,
        additions: Additions,
        files: Mapping[str, str],
    ) -> None:
        self._population, self._seed, self._heeded = population, seed, additions.heeded
        signs = (*(SIGNS if biology.food else ()), *biology.senses)
        self._offer = Offer(signs, (*SENSES, *additions.senses), tuple(additions.actions), files)
        rivals = with_rungs(biology, biology.rivals())
        self.groups = [
            LearnerGroup(rival, draws.key_for(seed, index, draws.FIRST_SHARED), self._offer)
            for index, rival in enumerate(rivals)
        ]
        self._gene_columns = [
            population.add_genes(genes_of(group.rival, type(group.learner), index))
            for index, group in enumerate(self.groups)
        ]
        self._list_features()
        self._has_own = any(is_own(rival.name) for rival in rivals)
        self._turns: list[tuple[LearnerGroup, slice, Turn]] = []
        self.slots = np.empty(0, np.int64)  # of the living, group by group
        self._spans = [slice(0, 0)] * len(self.groups)  # of `slots`
        self.acting, self._acting_spans = self.slots, self._spans  # those that take a turn
        self._rows: Array | None = None  # theirs in memory, unless they are all
        self.n_residents = len(rivals)  # the first groups. The rest have invaded.
        self.invaders: list[Rival] = []  # as they were given, with what they leave unset
        self._expected: dict[str | None, LearnerGroup] = {}

    def expect(self, rival: Rival) -> None:
        """Load an invader's code now: by the time that it comes, its file may be gone."""
        if rival.label not in self._expected:
            key = draws.key_for(self._seed, 0, draws.named(f"learners/{rival.label}"))
            self._expected[rival.label] = LearnerGroup(rival, key, self._offer)

    def group_for(self, learner: str | Rival, biology: Organisms, mind: int) -> LearnerGroup:
        """That of a label, or the one that an invader would have. Nothing changes."""
        if isinstance(learner, str):
            rungs = [group for group in self.groups if group.label == learner]
            return rungs[min(mind, len(rungs)) - 1]
        expected = self._expected.get(learner.label)
        return expected or LearnerGroup(completed(biology, learner), 0, self._offer)

    def admit(self, invader: Rival, biology: Organisms) -> None:
        """Its genes go by name, so its coming moves no draw of the others."""
        self.expect(completed(biology, invader))
        group = self._expected.pop(invader.label)
        group.follow(completed(biology, invader))
        genes = [
            gene._replace(key=f"learners/{group.label}/{gene.name}")
            for gene in genes_of(group.rival, type(group.learner), len(self.groups))
        ]
        self._gene_columns.append(self._population.add_genes(genes))
        self._spans.append(slice(len(self.slots), len(self.slots)))
        self.acting, self._acting_spans, self._rows = self.slots, self._spans, None
        self._has_own |= is_own(invader.name)
        self.groups.append(group)
        self.invaders.append(invader)
        self._list_features()

    def follow(self, biology: Organisms) -> None:
        """`biology` must have the `max_level` that the world began with."""
        rivals = with_rungs(biology, biology.rivals())
        rivals += [completed(biology, each) for each in self.invaders]
        for group, rival in zip(self.groups, rivals, strict=True):
            group.follow(rival)

    @property
    def labels(self) -> list[str]:
        """Of each group."""
        return [group.label for group in self.groups]

    @property
    def distinct_labels(self) -> list[str]:
        return list(dict.fromkeys(self.labels))

    @property
    def first_of_label(self) -> Array:
        """For each group, the first that has its label."""
        return np.array([*map(self.labels.index, self.labels)], np.int32)

    @property
    def label_numbers(self) -> Array:
        """For each group, the place of its label in `distinct_labels`."""
        return np.unique(self.first_of_label, return_inverse=True)[1]

    def by_label(self, by_group: Array, axis: int) -> Array:
        return np.add.reduceat(by_group, np.unique(self.first_of_label), axis)

    def chosen(self, action: str) -> Iterator[tuple[Array, Array]]:
        """The slots and the amounts of those whose learners have just chosen this."""
        for group, at, _ in self._turns:
            if action in group.amounts:
                yield self.acting[at], group.amounts[action]

    def _list_features(self) -> None:
        self.features = features_for({*self._heeded}.union(*(g.features for g in self.groups)))

    def regroup(self) -> None:
        """Call this whenever the table has changed."""
        self.slots, self._spans = self._grouped(0)
        self.acting, self._acting_spans, self._rows = self.slots, self._spans, None
        lineages = self._population.organisms["lineage"]
        for group, at in zip(self.groups, self._spans, strict=True):
            if isinstance(learner := group.learner, Adaptable) and learner.n_pools:
                members = lineages[self.slots[at]]
                group.make_room(learner.protect_pools(group.shared[0], lineages, members))

    def leave_out_the_rooted(self) -> None:
        """From this step's turn. They stay where they are."""
        movers, rows = np.empty((2, len(self.slots)), np.int64)
        bounds = np.empty(len(self.groups) + 1, np.int64)
        exchange.list_movers(self._population.organisms, self.slots, movers, rows, bounds)
        self.acting, self._rows = movers[: bounds[-1]], rows
        self._acting_spans = [slice(start, stop) for start, stop in pairwise(bounds.tolist())]

    def decide(self, observations: Array, step: int) -> None:
        """Give each organism its `direction` and `distance`. `observations` follows `slots`."""
        organisms, n = self._population.organisms, len(self.acting)
        key = draws.key_for(self._seed, step, draws.DECIDING)
        selves, directions, distances = np.empty(n, SELF), np.empty(n), np.empty(n)
        threads.in_spans(
            lambda at: exchange.gather_selves(organisms, self.acting[at], step, key, selves[at]), n
        )

        def act(present: tuple[LearnerGroup, slice]) -> tuple[LearnerGroup, slice, Turn]:
            group, at = present
            group.memory.lend(None if self._rows is None else self._rows[at])
            turn = group.act(
                group.seen_in(observations[at], self.features),
                selves[at],
                key,
                directions[at],
                distances[at],
            )
            return group, at, turn

        pairs = zip(self.groups, self._acting_spans, strict=True)
        present = [(group, at) for group, at in pairs if at.stop > at.start]
        self._turns = threads.each(act, present, self._n_threads())
        fault = exchange.set_moves(organisms, self.acting, directions, distances)
        if fault != exchange.ALL_VALID:
            organism = organisms[self.acting[fault]]
            group = self.groups[organism["learner"]]
            raise group.caller.error_in(
                group.learner.act,
                f"gave organism {organism['id']} the direction {directions[fault]:g} and the "
                f"distance {distances[fault]:g}. A direction is a whole number from 0 to 5, and a "
                f"distance is one from 0 to the organism's speed, here {organism['speed']}.",
            )

    def learn(self, observations: Array, books: Array, step: int) -> None:
        organisms, lessons = self._population.organisms, np.empty(len(self.acting), LESSON)
        key = draws.key_for(self._seed, step, draws.LEARNING)

        def gather(at: slice) -> None:
            own = (self.acting[at], observations[at], key, lessons[at])
            exchange.gather_outcomes(organisms, self._population.recent, *own)

        threads.in_spans(gather, len(lessons))

        def study(taken: tuple[LearnerGroup, slice, Turn]) -> Array | None:
            group, at, turn = taken
            payments = group.learn(turn, lessons[at]) if group.learning else None
            group.memory.take_back()
            return payments

        offers = threads.each(study, self._turns, self._n_threads())
        for (group, at, _), payments in zip(self._turns, offers, strict=True):
            if payments is not None:
                self._pay(group, self.acting[at], payments, books)
        self._turns = []

    def turn_over(self, step: int) -> None:
        """Give memory to those born since the last `regroup`, and drop that of the dead."""
        organisms = self._population.organisms
        key = draws.key_for(self._seed, step, draws.FIRST_MEMORY)
        born, born_spans = self._grouped(len(self.slots))
        ids, genes = organisms["id"][born], self._population.genes.take(born, axis=0)
        parent_rows, n_swaps = np.empty((len(born), 2), np.int32), np.zeros(len(born_spans), int)
        descent.find_parent_rows(organisms, born, parent_rows)
        descent.count_swaps(organisms, born, n_swaps)

        def turn_over(index: int) -> None:
            group, at, new = self.groups[index], self._spans[index], born_spans[index]
            if at.stop > at.start or new.stop > new.start:
                settings = genes[new, self._gene_columns[index]].copy()
                newborns = Newborns(ids[new], parent_rows[new], settings)
                group.memory.turn_over(organisms, self.slots[at], newborns, key)
            if n_swaps[index] and group.learning and group.inherit:
                self._prime(group, born[new], key)

        threads.each(turn_over, range(len(self.groups)), self._n_threads())

    def arrays(self) -> Arrays:
        arrays: Arrays = {}
        for index, group in enumerate(self.groups):
            arrays |= by_field(f"memory/{index}", group.memory.rows)
            arrays |= group.shared_arrays(f"shared/{index}")
        return arrays

    def restore(self, arrays: Arrays) -> None:
        for index, group in enumerate(self.groups):
            n = np.count_nonzero(arrays["organisms/learner"] == index)
            group.make_room(np.size(arrays.get(f"shared/{index}/lineages", ())))
            with group.caller.restoring():
                group.memory.restore(f"memory/{index}", arrays, int(n))
                fill(group.shared_arrays(f"shared/{index}"), arrays)

    def _n_threads(self) -> int:
        """Learners share nothing, so each can have a thread. A user's may not be safe on one."""
        if self._has_own:
            return 1
        return threads.n_threads(len(self.slots), threads.ORGANISMS_PER_THREAD)

    def _grouped(self, first_slot: int) -> tuple[Array, list[slice]]:
        organisms = self._population.organisms
        slots = np.empty(len(organisms) - first_slot, np.int64)
        bounds = np.empty(len(self.groups) + 1, np.int64)
        exchange.group_by_learner(organisms, first_slot, slots, bounds)
        return slots, [slice(start, stop) for start, stop in pairwise(bounds.tolist())]

    def _prime(self, group: LearnerGroup, newborns: Array, key: int) -> None:
        """A child's learner differs only on a ladder or under `evolve`, so it is built in."""
        if isinstance(group.learner, CompiledLearner):
            organisms, rows = self._population.organisms, group.memory.rows
            lessons = np.zeros(len(newborns) * N_RECENT, lesson_type(len(group.features)))
            first_row, n_each = len(rows) - len(newborns), round(group.inherit * N_RECENT)
            n = descent.list_recent_moves(
                organisms, self._population.recent, newborns, first_row, n_each, key, lessons
            )
            group.learner.prime(rows, group.shared[0], lessons[:n])

    def _pay(self, group: LearnerGroup, slots: Array, payments: Array, books: Array) -> None:
        organisms = self._population.organisms
        fault = exchange.pay(organisms, slots, payments, books)
        if fault != exchange.ALL_VALID:
            raise group.caller.error_in(
                group.learner.trade,
                f"has organism {organisms[slots[fault]]['id']} pay {payments[fault]:g}. "
                "A payment must be less than the payer's energy, and go to a living neighbour.",
            )
