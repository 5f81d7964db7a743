"""Choose a world's seed, and save and set Mesa's two generators, which only users' code uses."""

import json
import operator
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import mesa
import numpy as np
from numpy.random import BitGenerator, Generator, SeedSequence
from numpy.typing import ArrayLike

from alife.errors import InputError

SeedLike: TypeAlias = int | ArrayLike | Generator | BitGenerator | SeedSequence

N_SEEDS = 2**63  # more than a scenario allows, since its replicates count on from its seed


def seed_from(rng: Any, seed: Any) -> int | None:
    """Return the seed that a user's `rng` or `seed` stands for, or None if neither is given.

    A whole number is the seed itself. From anything else that NumPy takes, a seed is drawn.
    """
    if rng is not None and seed is not None:
        raise InputError("rng and seed mean the same. Give only one of them.")
    name, given = ("rng", rng) if seed is None else ("seed", seed)
    if given is None:
        return None
    if not isinstance(given, int | np.integer):
        with suppress(TypeError, ValueError):
            return int(np.random.default_rng(given).integers(N_SEEDS))
    elif 0 <= given < N_SEEDS:
        return operator.index(given)
    raise InputError(
        f"{name} must be a whole number from 0 to 2**63 - 1, or a NumPy Generator or "
        f"SeedSequence, not {given!r}."
    )


def reseed(model: mesa.Model, seed: int) -> None:
    """Reset a Mesa model's two random generators, as if it had just been made with this seed."""
    restore_generators(model, generator_states(mesa.Model(rng=seed)))


def generator_states(model: mesa.Model) -> dict[str, Any]:
    """Return the states of a Mesa model's two random generators, as plain JSON values."""
    states = {"random": model.random.getstate(), "rng": model.rng.bit_generator.state}
    return json.loads(json.dumps(states, default=lambda array: array.tolist()))


def restore_generators(model: mesa.Model, states: Mapping[str, Any]) -> None:
    """Put a Mesa model's two random generators, `random` and `rng`, back in their saved states.

    They are set in place where possible, since agent sets and a user's objects hold on to them.
    """
    version, words, spare = states["random"]
    model.random.setstate((version, tuple(words), spare))
    kind = states["rng"]["bit_generator"]
    if kind != type(model.rng.bit_generator).__name__:
        kinds = {each.__name__: each for each in BitGenerator.__subclasses__()}
        model.rng = Generator(kinds[kind]())
    model.rng.bit_generator.state = states["rng"]
