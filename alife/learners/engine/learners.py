"""All the learners of one world."""

from collections.abc import Mapping

import numpy as np

from alife.extensions.additions import Additions
from alife.jit.draws import Clock
from alife.learners.engine.built_in import BuiltIn
from alife.learners.engine.finding import find_learner, genes_of
from alife.learners.engine.group import BuiltInGroup, LearnerGroup, Offer, Seating
from alife.learners.engine.own_group import OwnGroup
from alife.learners.engine.turns import Turns
from alife.organisms.population import Population
from alife.scenario.schema.organisms import Organisms, Rival, completed, with_rungs
from alife.terms import FEATURES, SENSES, SIGNS, Array, Arrays


def new_group(rival: Rival, offer: Offer) -> LearnerGroup:
    kind = find_learner(rival.name, rival.settings)
    if issubclass(kind, BuiltIn):
        return BuiltInGroup(rival, kind, offer)
    return OwnGroup(rival, kind, offer)


class Learners:
    """A label has one group, but for a rival `ladder`, which has one for each rung."""

    def __init__(
        self,
        biology: Organisms,
        population: Population,
        clock: Clock,
        additions: Additions,
        files: Mapping[str, str],
    ) -> None:
        self._population, self._heeded = population, additions.heeded
        signs = (*(SIGNS if biology.food else ()), *biology.senses)
        senses = (*SENSES, *additions.senses)
        self._offer = Offer(population, clock, signs, senses, tuple(additions.actions), files)
        self.groups: list[LearnerGroup] = []
        for rival in with_rungs(biology, biology.rivals()):
            self._add(new_group(rival, self._offer), is_invader=False)
        self.n_residents = len(self.groups)  # the first groups. The rest have invaded.
        self.invaders: list[Rival] = []  # as they were given, with what they leave unset
        self._expected: dict[str | None, LearnerGroup] = {}

    def seat(self, n_parts: int) -> None:
        """Make the arrays of the turns anew, for the groups that there now are."""
        first = (*FEATURES, *self._offer.signs)
        others = {*self._heeded}.union(*(group.features for group in self.groups)) - {*first}
        self.features = (*first, *sorted(others))
        self.turns = Turns(len(self.groups), len(first), len(self.features))
        self.lessons = Turns(len(self.groups), len(first), 0)
        for index, group in enumerate(self.groups):
            group.seat(Seating(index, self.turns, self.lessons, self.features, n_parts))

    def expect(self, rival: Rival) -> None:
        """Load an invader's code now: by the time that it comes, its file may be gone."""
        if rival.label not in self._expected:
            self._expected[rival.label] = new_group(rival, self._offer)

    def group_for(self, learner: str | Rival, biology: Organisms, mind: int) -> LearnerGroup:
        """Return the group of a label, or the one that an invader would have. Nothing changes."""
        if isinstance(learner, str):
            rungs = [group for group in self.groups if group.label == learner]
            return rungs[min(mind, len(rungs)) - 1]
        expected = self._expected.get(learner.label)
        return expected or new_group(completed(biology, learner), self._offer)

    def admit(self, invader: Rival, biology: Organisms) -> None:
        self.expect(completed(biology, invader))
        group = self._expected.pop(invader.label)
        group.follow(completed(biology, invader))
        self._add(group, is_invader=True)
        self.invaders.append(invader)

    def follow(self, biology: Organisms) -> None:
        """Take up the `organisms` section, which must have the `max_level` that it began with."""
        rivals = with_rungs(biology, biology.rivals())
        rivals += [completed(biology, each) for each in self.invaders]
        for group, rival in zip(self.groups, rivals, strict=True):
            group.follow(rival)

    @property
    def labels(self) -> list[str]:
        """The label of each group."""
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

    def arrays(self) -> Arrays:
        groups = (group.arrays(index) for index, group in enumerate(self.groups))
        return {name: array for each in groups for name, array in each.items()}

    def restore(self, arrays: Arrays) -> None:
        for index, group in enumerate(self.groups):
            with group.caller.restoring():
                group.restore(index, arrays)

    def _add(self, group: LearnerGroup, is_invader: bool) -> None:
        genes = genes_of(group.rival, type(group.learner), len(self.groups), is_invader)
        group.join(len(self.groups), self._population.add_genes(genes).start)
        self.groups.append(group)
