"""Counter-based random draws: each one is a pure function of a key and a number.

Keys are folded down from the seed through the step, the purpose and the organism's id. No draw
depends on how many were made before it, so a run is the same however it is threaded, logged,
stopped or resumed.
"""

import hashlib
import math

import numpy as np

from alife.jit.compiled import i64, inlined, kernel
from alife.terms import Array

# These purposes keep their numbers, or every run would change. New ones use `named`.
(
    SOUP,
    SPORES,
    NOISE,
    ROCKS,
    FOUNDERS,
    DECIDING,
    MOVE_ORDER,
    GROWING,
    LEARNING,
    MERGING,
    DIVIDING,
    HEREDITY,
    FIRST_MEMORY,
    FIRST_SHARED,
) = range(14)


def named(name: str) -> int:
    """The number of a purpose or draw that has a name, so that adding one moves no other."""
    return 2**60 + int(hashlib.sha256(name.encode()).hexdigest()[:15], 16)


@inlined
def random_word(key: int, number: int) -> np.uint64:
    """64 random bits: output `number` of the SplitMix64 generator that starts at `key`."""
    bits = np.uint64(key) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def fold(key: int, number: int) -> int:
    """A new key, unrelated to the one for any other `number`."""
    return i64(random_word(key, number) >> np.uint64(1))


@inlined
def uniform(key: int, number: int) -> float:
    """A draw from [0, 1)."""
    return (fold(key, number) >> 10) * 2.0**-53


@inlined
def below(key: int, number: int, n: int) -> int:
    """A whole number from 0 to n - 1."""
    return int(uniform(key, number) * n)


@inlined
def bell(key: int, number: int) -> float:
    """A nearly normal draw, mean 0 and variance 1: the sum of four uniform ones."""
    bits = random_word(key, number)
    total = 0.0
    for part in range(4):
        total += np.int64((bits >> np.uint64(16 * part)) & np.uint64(0xFFFF))
    return ((total + 2) / 65536 - 2) * math.sqrt(3)


@kernel
def key_for(seed: int, step: int, purpose: int) -> int:
    """The key of one purpose in one step."""
    return fold(fold(fold(0, seed), step), purpose)


@kernel
def _fill_uniform(out: Array, key: int, ids: Array, first: int) -> None:
    for row in range(ids.size):
        own_key = fold(key, ids[row])
        for column in range(out.shape[1]):
            out[row, column] = uniform(own_key, first + column)


def uniforms(key: int, ids: Array, n: int, first: int = 0) -> Array:
    """Draws number `first` to `first + n - 1` for each id, shaped (ids, n)."""
    out = np.empty((len(ids), n))
    _fill_uniform(out, key, np.array(ids, np.int64), first)
    return out
