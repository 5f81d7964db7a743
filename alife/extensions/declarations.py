"""Define the classes with which a learner or mechanism declares its state, actions and files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, BinaryIO

import numpy as np


@dataclass(frozen=True)
class State:
    """Declares an array that the engine keeps for a learner or a mechanism.

    `shape` is the array's shape for one organism, and () is a single number. It begins as `start`
    plus bell-shaped noise with the standard deviation `spread`. Offspring copy the first parent's,
    unless `inherit` is false here or in the scenario. With `average`, a merger takes the mean of
    both parents'. `dtype` is float32, float64, int32 or int64, and `spread` and `average` need
    float32.

    Where the scenario's `inherit` is a fraction, an offspring's array goes that far from its start
    toward its parent's. Whole numbers, and arrays with `blend=False`, pass whole with that chance.

    With `split`, a mechanism's memory is a store, whatever the scenario's `inherit`. It is shared
    by cell at a division, added up at a merger, and handed on whole to a replacement. Only an
    organism with no parent begins with `start`.
    """

    shape: int | tuple[int, ...] = ()
    _: KW_ONLY
    start: Any = 0
    spread: float = 0.0
    inherit: bool = True
    average: bool = False
    dtype: Any = "float32"
    blend: bool = True
    split: bool = False

    def __post_init__(self) -> None:
        if np.dtype(self.dtype).name not in ("float32", "float64", "int32", "int64"):
            raise ValueError("a State's dtype must be float32, float64, int32 or int64")
        if (self.spread or self.average) and np.dtype(self.dtype) != np.float32:
            raise ValueError("a State with `spread` or `average` must be float32")
        if np.broadcast_to(self.start, self.shape).size == 0:
            raise ValueError("a State's shape must hold at least one number")
        if self.split:
            self._check_store()

    def _check_store(self) -> None:
        if np.dtype(self.dtype).kind != "f":
            raise ValueError(
                "a State with `split` is cut into fractions, so it must be float32 or float64"
            )
        if not np.isfinite(self.start).all():
            raise ValueError("a State with `split` must have a finite `start`")
        for name, usual in (("inherit", True), ("average", False), ("blend", True)):
            if bool(getattr(self, name)) != usual:
                raise ValueError(
                    "a State with `split` is always shared at a division and added at a merger, "
                    f"so `{name}={not usual}` would have no effect. Remove one of the two."
                )


@dataclass(frozen=True, kw_only=True)
class Field:
    """Declares a number for each cell, such as a scent, which begins at 0.

    In each step a cell passes the share `spread` on to its six neighbours, and then loses the share
    `decay`. Each is a number from 0 to 1, or the name of one of the mechanism's settings.
    """

    spread: float | str = 0.0
    decay: float | str = 0.0

    def __post_init__(self) -> None:
        for share in (self.spread, self.decay):
            if not isinstance(share, str) and not (isinstance(share, Real) and 0 <= share <= 1):
                raise ValueError("a Field's spread and decay go from 0 to 1, or name a setting")


@dataclass(frozen=True, kw_only=True)
class Action:
    """Declares an amount from 0 to 1 that each organism chooses in each step.

    Unless the organism's learner chooses it, an inherited reflex does. The reflex at first gives
    `start` whatever it senses, and can evolve to depend on the features named in `heeds`. By
    default these are the usual thirteen, and the mechanism's own senses.
    """

    start: float = 0.1
    heeds: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.start, Real) and 1e-5 <= self.start <= 1 - 1e-5):
            raise ValueError("an Action must start above 0 and below 1, or it could not evolve")
        if self.heeds is not None and not isinstance(self.heeds, list | tuple):
            raise ValueError('an Action heeds a list of features, like ["food"]')


@dataclass(frozen=True)
class File:
    """Declares a file of data, which is stored with a run and sent to its workers.

    `path` starts from the folder of the class. `read`, such as `np.loadtxt`, is given the open
    binary file once for each world. Without it, the data are the file's bytes.
    """

    path: str | os.PathLike[str]
    read: Callable[[BinaryIO], Any] | None = None
