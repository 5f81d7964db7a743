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
    """Return an object to run the learner that a scenario's entry names, with no organisms yet."""
    kind = find_learner(rival.name, rival.settings)
    if issubclass(kind, BuiltIn):
        return BuiltInGroup(rival, kind, context)
    return OwnGroup(rival, kind, context)


class Learners:
    """Holds all of a world's learners, and the arrays of observations and moves that they share.

    Each learner is run by a *group*. A label has one group, except `ladder`, which has one for each
    *rung*, the learner of one level. An *invader* is a learner that joins after the world has
    begun.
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
        """Allocate the arrays of observations and moves that all of a world's learners share.

        They are sized for the present learners, each of which is then pointed at them.
        """
        first = (*FEATURES, *self._context.signs)
        others = {*self._heeded}.union(*(group.features for group in self.groups)) - {*first}
        self.features = (*first, *sorted(others))
        self.turns = Turns(len(self.groups), len(first), len(self.features))
        self.lessons = Turns(len(self.groups), len(first), 0)
        for index, group in enumerate(self.groups):
            group.seat(TurnPlaces(index, self.turns, self.lessons, self.features, n_parts))

    def expect(self, rival: Rival) -> None:
        """Load a learner that will invade the world later, since its file may be gone by then."""
        if rival.label not in self._expected:
            self._expected[rival.label] = new_group(rival, self._context)

    def group_for(self, learner: str | Rival, biology: Organisms, mind: int) -> LearnerGroup:
        """Return the object that runs a learner, given its label or its entry as an invader.

        For an invader, the object has not yet been added to the world. If the label is a ladder,
        which has a learner for each level, the mind level `mind` picks one.
        """
        if isinstance(learner, str):
            rungs = [group for group in self.groups if group.label == learner]
            return rungs[min(mind, len(rungs)) - 1]
        expected = self._expected.get(learner.label)
        return expected or new_group(completed_rival(biology, learner), self._context)

    def admit(self, invader: Rival, biology: Organisms) -> None:
        """Add an invading learner to a world that has already begun."""
        self.expect(completed_rival(biology, invader))
        group = self._expected.pop(invader.label)
        group.follow(completed_rival(biology, invader))
        self._add(group, is_invader=True)
        self.invaders.append(invader)

    def follow(self, biology: Organisms) -> None:
        """Update every learner after the scenario's `organisms` section has changed.

        The section's `max_level` must be the same as before.
        """
        rivals = with_rungs(biology, biology.rivals())
        rivals += [completed_rival(biology, each) for each in self.invaders]
        for group, rival in zip(self.groups, rivals, strict=True):
            group.follow(rival)

    @property
    def labels(self) -> list[str]:
        """Return the label of each of the world's learners. The learners of a ladder share one."""
        return [group.label for group in self.groups]

    @property
    def distinct_labels(self) -> list[str]:
        """Return the labels of the world's learners, in order and without repeats."""
        return list(dict.fromkeys(self.labels))

    @property
    def first_of_label(self) -> Array:
        """Return, for each of the world's learners, the index of the first with its label."""
        return np.array([*map(self.labels.index, self.labels)], np.int32)

    @property
    def label_numbers(self) -> Array:
        """Return, for each of the world's learners, its label's index among the distinct ones."""
        return np.unique(self.first_of_label, return_inverse=True)[1]

    def by_label(self, by_group: Array, axis: int) -> Array:
        """Add up an array's entries for learners that share a label, as those of a ladder do.

        `axis` is the axis that runs over the learners. In the result it runs over the labels.
        """
        return np.add.reduceat(by_group, np.unique(self.first_of_label), axis)

    def arrays(self) -> Arrays:
        """Return the memory of all the world's learners, as named arrays for a checkpoint."""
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
