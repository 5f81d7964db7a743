"""Choose the seed of each episode, so that copies of an environment play different worlds."""

from numpy.random import Generator, SeedSequence, default_rng

from alife.adapters.mesa.randomness import N_SEEDS


class EpisodeSeeds:
    """Count on from the scenario's seed until `reset` is given one, and then draw from that.

    Counting on from a given seed would repeat worlds, since a vector of environments gives its
    copies seeds that follow each other.
    """

    def __init__(self, first: int) -> None:
        self._next_replicate = first
        self._is_seeded = False
        self._generator: Generator | None = None

    def take(self, given: int | None) -> int:
        """Return the seed of the episode that `reset(seed=given)` begins."""
        if given is not None:
            # A child stream, since the episode's `np_random` has the seed's own.
            self._generator = default_rng(SeedSequence(given).spawn(1)[0])
            self._is_seeded = True
            return given
        if self._generator is not None:
            return int(self._generator.integers(N_SEEDS))
        self._next_replicate += 1
        return self._next_replicate - 1

    def part_from_original(self) -> None:
        """Give a copy that was never seeded random worlds, as Gymnasium's environments have.

        Nothing else can tell it from the other copies, which may be in other processes.
        """
        if not self._is_seeded:
            self._generator = default_rng()
