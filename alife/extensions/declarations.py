"""How a learner or mechanism says what the engine should keep for it."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class State:
    """An array that the engine keeps for a learner or a mechanism.

    It begins as `start` plus bell-shaped noise with the standard deviation `spread`. Offspring
    copy the first parent's, unless `inherit` is false here or in the scenario; with `average`,
    a merger takes the mean of both parents'. `dtype` is float32, float64, int32 or int64, and
    `spread` and `average` need float32.

    Where the scenario's `inherit` is a fraction, an offspring's goes that far from its start toward
    its parent's. Whole numbers, and arrays with `blend=False`, pass whole with that chance.
    """

    shape: int | tuple[int, ...] = ()
    _: KW_ONLY
    start: Any = 0
    spread: float = 0.0
    inherit: bool = True
    average: bool = False
    dtype: Any = "float32"
    blend: bool = True

    def __post_init__(self) -> None:
        if np.dtype(self.dtype).name not in ("float32", "float64", "int32", "int64"):
            raise ValueError("a State's dtype must be float32, float64, int32 or int64")
        if (self.spread or self.average) and np.dtype(self.dtype) != np.float32:
            raise ValueError("a State with `spread` or `average` must be float32")
        if np.broadcast_to(self.start, self.shape).size == 0:
            raise ValueError("a State's shape must hold at least one number")


@dataclass(frozen=True)
class Setting:
    """A number that a scenario can set. As a gene, mutation scales it between its limits.

    A learner's setting is a gene, unless `evolves` is false.
    """

    start: float
    low: float
    high: float
    evolves: bool = True


class Switch(Setting):
    """A setting of a built-in learner that is true or false."""

    def __init__(self, start: bool = True) -> None:
        super().__init__(start, 0, 1, evolves=False)
