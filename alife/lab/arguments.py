"""Check the whole numbers and seeds that the lab's functions are given."""

from numbers import Integral
from typing import Any

import numpy as np

from alife.errors import InputError
from alife.scenario.reading.python_values import plain_scalar


def whole_number(given: Any, name: str) -> int:
    """Return an argument as Python's int, or raise an error that names the argument.

    NumPy's narrow integers would overflow in the sums that follow.
    """
    number = plain_scalar(given)
    if isinstance(number, Integral) or (isinstance(number, float) and number.is_integer()):
        return int(number)
    raise InputError(f"{name} must be a whole number, not {number!r}.")


def random_source(seed: int) -> np.random.Generator:
    """Return a random generator for a seed, which must be a whole number, 0 or more."""
    seed = whole_number(seed, "the seed")
    if seed < 0:
        raise InputError(f"the seed is {seed}. Give a whole number, 0 or more.")
    return np.random.default_rng(seed)
