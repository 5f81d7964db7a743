"""Define the classes with which a learner or mechanism declares its state, actions and files."""

import os
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, BinaryIO

import numpy as np


@dataclass(frozen=True)
class State:
    """A State declares an array that alife keeps for a learner or a mechanism.

    - `shape` is the array's shape for one organism or, in `shared`, its whole shape. The default,
      `()`, is a single number.
    - `start` is the value that it begins with.
    - `spread` adds bell-shaped noise with this standard deviation to `start`. It needs `float32`.
    - `inherit` says whether an offspring copies its first parent's array. The scenario's `inherit`
      must allow that too.
    - `average` gives the offspring of a merger the mean of both parents' arrays. It needs
      `float32`.
    - `dtype` is `float32`, `float64`, `int32` or `int64`.
    - `blend` matters where the scenario's `inherit` is a fraction. An offspring's array then goes
      that far from its own start toward its parent's. Whole numbers, and arrays with `blend=False`,
      cannot be divided so. One coin with that chance decides whether the offspring gets all such
      arrays.
    - `split` makes a mechanism's memory a *store*, which holds an amount of something. Whatever the
      scenario's `inherit`, a store is shared in proportion to cells at a division, added up at a
      merger, and handed on whole to a replacement. Only an organism with no parent begins with
      `start`. See docs/reference/extensions.md#stores.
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
    """A Field declares a mechanism's number for each cell, such as a scent. It begins at 0.

    - `spread` is the share that a cell passes on to its six neighbours after each `apply`.
    - `decay` is the share that a cell then loses.

    Each is a number from 0 to 1, or the name of one of the mechanism's settings. Rock holds nothing
    and lets nothing through.
    """

    spread: float | str = 0.0
    decay: float | str = 0.0

    def __post_init__(self) -> None:
        for share in (self.spread, self.decay):
            if not isinstance(share, str) and not (isinstance(share, Real) and 0 <= share <= 1):
                raise ValueError("a Field's spread and decay go from 0 to 1, or name a setting")


@dataclass(frozen=True, kw_only=True)
class Action:
    """An Action declares an amount from 0 to 1 that each organism chooses in each step.

    A learner can choose it with `turn.do`. Otherwise an inherited *reflex* does, which can evolve
    to depend on what the organism sees. docs/guides/senses.md has an example.

    - `start` is the amount that the reflex gives at first, whatever the organism sees. It must be
      above 0 and below 1.
    - `heeds` lists the features that the reflex can come to depend on. By default they are those of
      `alife.FEATURES`, and the mechanism's own senses.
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
    """A File declares a file of data that a learner or a mechanism reads.

    The file, of up to 64 MiB, is copied into the run folder and sent to workers. See
    docs/reference/extensions.md#data-files.

    - `path` is the file's path, counted from the folder that holds the class.
    - `read` is a function such as `np.loadtxt`. It is given the open binary file, once for each
      world, and returns the data. Without it, the data are the file's bytes.
    """

    path: str | os.PathLike[str]
    read: Callable[[BinaryIO], Any] | None = None
