"""Copies of a world along its past, from which any step in between can be made again."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from alife.organisms.species import STEPS_BETWEEN_REVIEWS
from alife.scenario.schema.events import Event
from alife.watching.tree import Tree, grown
from alife.world.checkpoint import SavedState
from alife.world.editing.events import make_happen
from alife.world.simulation import Simulation


class Waypoint(NamedTuple):
    """It is from before anything that the user did at its step."""

    step: int
    saved: SavedState
    tree: Tree


class Trail(NamedTuple):
    waypoints: tuple[Waypoint, ...]
    max_bytes: int
    stride: int = 100  # steps. It doubles whenever they take too much room.

    @classmethod
    def starting(cls, simulation: Simulation, tree: Tree, max_bytes: int) -> Self:
        return cls((Waypoint(simulation.step, SavedState.of(simulation), tree),), max_bytes)

    @property
    def first_step(self) -> int:
        return self.waypoints[0].step

    def up_to(self, simulation: Simulation, tree: Tree) -> Self:
        """Call this after each step."""
        if simulation.step % self.stride:
            return self
        (first, *others), stride = self.waypoints, self.stride
        others.append(Waypoint(simulation.step, SavedState.of(simulation), tree))
        while sum(each.saved.n_bytes for each in others) > self.max_bytes:
            stride *= 2
            others = [each for each in others if each.step % stride == 0]
        return self._replace(waypoints=(first, *others), stride=stride)

    def cut_at(self, step: int) -> Self:
        return self._replace(waypoints=tuple(w for w in self.waypoints if w.step <= step))

    def world_at(self, step: int, events: Sequence[Event]) -> tuple[Simulation, Tree]:
        """`events` are what the user has done. Those of this very step are in it too."""
        _, saved, tree = self.cut_at(step).waypoints[-1]
        simulation = saved.revive()
        while True:
            for event in (each for each in events if each.at == simulation.step):
                make_happen(simulation, event)
            if simulation.step == step:
                return simulation, tree
            simulation.advance()
            tree = followed(tree, simulation)


def followed(tree: Tree, simulation: Simulation) -> Tree:
    """Call this after each step. Species are counted only at reviews."""
    return tree if simulation.step % STEPS_BETWEEN_REVIEWS else grown(tree, simulation)
