"""A mechanism that keeps a body's roles and takes away their arrangement."""

import numpy as np

import alife
from alife.terms import MAX_BODY


class Shuffle(alife.Mechanism):
    """Deal out afresh, in each step, the roles of every body whose label is `shuffled`.

    No public method sets a role, so this reaches into the simulation.
    """

    after = "inherit"

    def apply(self, now: alife.Now) -> None:
        world, chosen = now._world, now.learner == "shuffled"
        cells = world.population.organisms["cells"][chosen]
        in_body = np.arange(MAX_BODY) < now.size[chosen, None]
        order = np.where(in_body, now.random(MAX_BODY)[chosen], 1).argsort(axis=1)
        dealt = np.take_along_axis(cells, order, axis=1)[in_body]
        world.roles.give(cells[in_body], world.roles.of(dealt))
        world.reassess()
