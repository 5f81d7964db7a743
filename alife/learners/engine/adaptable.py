"""A built-in learner that sees whatever its world shows, and sizes its state to that."""

from collections.abc import Mapping, Sequence

from alife.extensions.declarations import State
from alife.learners.protocol import Learner
from alife.terms import FEATURES, N_FEATURES, Array, Arrays, Record


class Adaptable(Learner):
    bookmarks: tuple[str, ...] = ()  # in its memory: places in `shared`, which no specimen takes
    n_pools = 0  # if it keeps `shared` apart for each lineage, the room for those

    def __init__(self, signs: Sequence[str] = (), constants: Mapping[str, float] = {}) -> None:
        """`constants` has the settings that do not evolve."""
        self.constants, n = constants, N_FEATURES + len(signs)
        # Other learners declare these on the class, since they are the same in every world.
        vars(self).update(also_sees=signs, memory=self.own_state(n), shared=self.shared_state(n))

    @property
    def names(self) -> tuple[str, ...]:
        """Of the features that it sees."""
        return (*FEATURES, *self.also_sees)

    def own_state(self, n_features: int) -> dict[str, State]:
        return {}

    def shared_state(self, n_features: int) -> dict[str, State]:
        return {}

    def indices(self, n_features: int) -> dict[str, range]:
        """The arrays that kernels index with, and their limits, to check a specimen by."""
        return {}

    def protect_pools(self, shared: Record, living: Array, members: Array) -> int:
        """Keep the pools of living lineages from being taken over, and return the room needed.

        `living` has the lineage of every organism, and `members` that of this learner's.
        """
        return 0

    def pool_of(self, shared: Record, lineage: int, founder: Array | None) -> Arrays | None:
        """If it keeps `shared` apart for each lineage: this one's, as views.

        With a `founder`, which is one row of memory, the pool is a new one.
        """
        return None
