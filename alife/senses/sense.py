"""What a sense is: one more feature of each direction, for the learners that ask for it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from numpy.typing import ArrayLike

from alife.terms import Array

if TYPE_CHECKING:
    from alife.model.simulation import Simulation


class Sight(NamedTuple):
    """What some organisms have seen so far."""

    world: "Simulation"
    slots: Array
    features: tuple[str, ...]
    seen: Array  # float32[organism, direction, feature]

    def feature(self, name: str) -> Array:
        return self.seen[..., self.features.index(name)]


class Sense(NamedTuple):
    """It has `marks` or `read`. All senses share the one pass of the rays."""

    name: str
    # bool[cell], or empty for none. It sees how many of the wild cells in its reach are marked.
    marks: Callable[["Simulation"], Array] | None = None
    read: Callable[[Sight], ArrayLike] | None = None  # broadcast to [organism, direction]
    needs: tuple[str, ...] = ()  # the senses with `marks` that `read` uses
