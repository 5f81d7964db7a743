"""Keep all the learners of one world, each with its group of organisms."""

from collections.abc import Mapping

import numpy as np

from alife.extensions.additions import Additions
from alife.jit.draws import Clock
from alife.learners.engine.built_in import BuiltIn
from alife.learners.engine.finding import find_learner, genes_of
from alife.learners.engine.group import BuiltInGroup, LearnerContext, LearnerGroup, TurnPlaces
from alife.learners.engine.own_group import OwnGroup
from alife.learners.engine.turns import Turns
from alife.organisms.population import Population
from alife.scenario.keys.organisms import Organisms, Rival, completed_rival, with_rungs
from alife.terms import FEATURES, SENSES, SIGNS, Array, Arrays


def new_group(rival: Rival, context: LearnerContext) -> LearnerGroup:
    """Return an empty group for the built-in or user's learner that a scenario entry names."""
    kind = find_learner(rival.name, rival.settings)
    if issubclass(kind, BuiltIn):
        return BuiltInGroup(rival, kind, context)
    return OwnGroup(rival, kind, context)


class Learners:
    """Holds a group for each of a world's learners, and the Turns that the groups share.

    Each label has one group, except `ladder`, which has one for each *rung*, the learner of one
    level. An *invader* is a learner that joins after the world has begun.
    """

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
        self._context = LearnerContext(
            population, clock, signs, senses, tuple(additions.actions), files
        )
        self.groups: list[LearnerGroup] = []
        self._fixed = biology.fixed
        for rival in with_rungs(biology, biology.rivals()):
            self._add(new_group(rival, self._context), is_invader=False)
        self.n_residents = len(self.groups)  # the first groups. The rest have invaded.
        self.invaders: list[Rival] = []  # as they were given, with what they leave unset
        self._expected: dict[str | None, LearnerGroup] = {}

    def seat(self, n_parts: int) -> None:
        """Create new Turns that are sized for the present groups, and point each group at them."""
        first = (*FEATURES, *self._context.signs)
        others = {*self._heeded}.union(*(group.features for group in self.groups)) - {*first}
        self.features = (*first, *sorted(others))
        self.turns = Turns(len(self.groups), len(first), len(self.features))
        self.lessons = Turns(len(self.groups), len(first), 0)
        for index, group in enumerate(self.groups):
            group.seat(TurnPlaces(index, self.turns, self.lessons, self.features, n_parts))

    def expect(self, rival: Rival) -> None:
        """Build an invader's group ahead of time, since its file may be gone when it arrives."""
        if rival.label not in self._expected:
            self._expected[rival.label] = new_group(rival, self._context)

    def group_for(self, learner: str | Rival, biology: Organisms, mind: int) -> LearnerGroup:
        """Return the group that has a label or, for an invader's entry, a group not yet added.

        If the label is a ladder, the level `mind` picks which of its groups.
        """
        if isinstance(learner, str):
            rungs = [group for group in self.groups if group.label == learner]
            return rungs[min(mind, len(rungs)) - 1]
        expected = self._expected.get(learner.label)
        return expected or new_group(completed_rival(biology, learner), self._context)

    def admit(self, invader: Rival, biology: Organisms) -> None:
        """Add an invader's group to the world."""
        self.expect(completed_rival(biology, invader))
        group = self._expected.pop(invader.label)
        group.follow(completed_rival(biology, invader))
        self._add(group, is_invader=True)
        self.invaders.append(invader)

    def follow(self, biology: Organisms) -> None:
        """Apply a changed `organisms` section to every group. Its `max_level` must not change."""
        rivals = with_rungs(biology, biology.rivals())
        rivals += [completed_rival(biology, each) for each in self.invaders]
        for group, rival in zip(self.groups, rivals, strict=True):
            group.follow(rival)

    @property
    def labels(self) -> list[str]:
        """Return the label of each group."""
        return [group.label for group in self.groups]

    @property
    def distinct_labels(self) -> list[str]:
        """Return the labels of the groups, in order and without repeats."""
        return list(dict.fromkeys(self.labels))

    @property
    def first_of_label(self) -> Array:
        """Return, for each group, the index of the first group with the same label."""
        return np.array([*map(self.labels.index, self.labels)], np.int32)

    @property
    def label_numbers(self) -> Array:
        """Return, for each group, the index of its label in `distinct_labels`."""
        return np.unique(self.first_of_label, return_inverse=True)[1]

    def by_label(self, by_group: Array, axis: int) -> Array:
        """Sum an array, along an axis that runs over the groups, into one entry for each label."""
        return np.add.reduceat(by_group, np.unique(self.first_of_label), axis)

    def arrays(self) -> Arrays:
        """Return the arrays of all the groups, for a checkpoint."""
        groups = (group.arrays(index) for index, group in enumerate(self.groups))
        return {name: array for each in groups for name, array in each.items()}

    def restore(self, arrays: Arrays) -> None:
        for index, group in enumerate(self.groups):
            with group.caller.restoring():
                group.restore(index, arrays)

    def _add(self, group: LearnerGroup, is_invader: bool) -> None:
        genes = genes_of(group.rival, type(group.learner), len(self.groups), is_invader)
        if group.rival.label in self._fixed:
            genes = [gene._replace(low=gene.start, high=gene.start) for gene in genes]
        group.join(len(self.groups), self._population.add_genes(genes).start)
        self.groups.append(group)
