"""Make counter-based random draws, each of which is a pure function of a key and a number.

A key is made by hashing together the seed, the step, the purpose and the organism's id. No draw
depends on how many were made before it, so a run is the same however it is threaded, logged,
stopped or resumed.
"""

import hashlib
import math
from functools import cache

import numpy as np

from alife.jit.compiled import i64, inlined, kernel
from alife.jit.structs import Struct, counter
from alife.terms import Array


@cache
def named(name: str) -> int:
    """Turn the name of a purpose, such as "spores", into a number that keys its random draws.

    It is a hash of the name, so that adding one purpose changes the draws of no other.
    """
    return 2**60 + int(hashlib.sha256(name.encode()).hexdigest()[:15], 16)


@inlined
def random_word(key: int, number: int) -> np.uint64:
    """Return 64 random bits: output `number` of the SplitMix64 generator that starts at `key`."""
    bits = np.uint64(key) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def fold(key: int, number: int) -> int:
    """Derive a new random key by hashing a key with a number, such as an organism's id.

    The result is unrelated to the one for any other number.
    """
    return i64(random_word(key, number) >> np.uint64(1))


@inlined
def uniform(key: int, number: int) -> float:
    """Return a uniform random number from [0, 1), which depends only on `key` and `number`."""
    return (fold(key, number) >> 10) * 2.0**-53


@inlined
def below(key: int, number: int, n: int) -> int:
    """Return a random whole number from 0 to n - 1, each equally likely."""
    return int(uniform(key, number) * n)


@inlined
def bell(key: int, number: int) -> float:
    """Return a nearly normal draw, with mean 0 and variance 1: the sum of four uniform ones."""
    bits = random_word(key, number)
    total = 0
    for part in range(4):
        total += int(np.int64((bits >> np.uint64(16 * part)) & np.uint64(0xFFFF)))
    return ((total + 2) / 65536 - 2) * math.sqrt(3)


@inlined
def _key_of(seed: int, step: int, purpose: int) -> int:
    return fold(fold(fold(0, seed), step), purpose)


@kernel
def key_for(seed: int, step: int, purpose: int) -> int:
    """Return the random key for the draws that serve one purpose, given the seed and the step."""
    return _key_of(seed, step, purpose)


class Clock(Struct):
    """A clock holds a world's seed and step count, from which every random key is derived."""

    seed: int = counter()
    step: int = counter()  # the last step that is complete


@inlined
def key_now(clock: Clock, purpose: int) -> int:
    """Return the random key for the draws that serve one purpose in the step under way."""
    return _key_of(clock.seed, clock.step + 1, purpose)


@inlined
def key_at(clock: Clock, step: int, purpose: int) -> int:
    """Return the random key for one purpose in any step. Step 0 gives a key for the whole run."""
    return _key_of(clock.seed, step, purpose)


@kernel
def tick(clock: Clock) -> None:
    """Advance a world's clock, so that the step under way counts as complete."""
    clock.step += 1


@kernel
def _fill_uniform(out: Array, key: int, ids: Array, first: int) -> None:
    for row in range(ids.size):
        own_key = fold(key, ids[row])
        for column in range(out.shape[1]):
            out[row, column] = uniform(own_key, first + column)


def uniforms(key: int, ids: Array, n: int, first: int = 0) -> Array:
    """Return `n` uniform random numbers from [0, 1) for each organism's id, as an array [id, n].

    Each id has its own sequence of draws under `key`, and these begin at number `first` in it.
    """
    out = np.empty((len(ids), n))
    _fill_uniform(out, key, np.array(ids, np.int64), first)
    return out
