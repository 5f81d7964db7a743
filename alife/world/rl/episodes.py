"""Work out an episode's seed and the longest possible move, before the episode begins."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator, SeedSequence, default_rng

from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.layers import flattened
from alife.scenario.timeline.trunk import opening_timeline
from alife.world.mesa.randomness import N_SEEDS


def top_speed(scenario: Scenario) -> int:
    """Return the greatest speed that any organism can have in a whole run of the scenario.

    The action space must never change, so this allows for events. It is enough to look at the
    values that they set, since `max_level` cannot rise and a ramp stays between its ends.
    """
    assert scenario.organisms
    n_levels = scenario.organisms.max_level
    speeds = list(scenario.organisms.speed[:n_levels])
    for key, value in _changes_to_come(scenario):
        if key == "organisms.speed":
            speeds += np.ravel(value)[:n_levels].tolist()
        elif key in (f"organisms.speed.{index}" for index in range(n_levels)):
            speeds.append(value)
    return int(max(speeds))


def _changes_to_come(scenario: Scenario) -> Iterator[tuple[str, Any]]:
    """Yield each key that an event or a ramp will set during the run, with its new value."""
    for event in scenario.events:
        if event.at < scenario.steps:
            yield from flattened(event.set).items()
    for key, ramp in opening_timeline(scenario).ramps.items():  # a branch has its trunk's
        yield key, ramp.target


class EpisodeSeeds:
    """This object gives each episode of an RL environment a seed for its world.

    The seeds count up from the scenario's until the environment's `reset` is given a seed, and are
    then drawn at random from that. Counting up from a given seed would make copies of the
    environment repeat each other's worlds, since a vector of environments gives its copies
    consecutive seeds.
    """

    def __init__(self, first: int) -> None:
        self._next_replicate = first
        self._is_seeded = False
        self._generator: Generator | None = None

    def take(self, given: int | None) -> int:
        """Return the seed for a new RL episode, given the seed passed to `reset`, or None."""
        if given is not None:
            # A child stream, since the episode's `np_random` has the seed's own.
            self._generator = default_rng(SeedSequence(given).spawn(1)[0])
            self._is_seeded = True
            return given
        if self._generator is not None:
            return int(self._generator.integers(N_SEEDS))
        self._next_replicate += 1
        return self._next_replicate - 1

    def randomise_if_unseeded(self) -> None:
        """Make a copied RL environment seed its episodes at random, unless it was given a seed.

        Gymnasium's environments do the same. Nothing else can make this copy's worlds differ from
        those of the other copies, which may be in other processes.
        """
        if not self._is_seeded:
            self._generator = default_rng()
