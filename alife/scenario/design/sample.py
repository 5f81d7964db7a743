"""Read a `sample`, which spreads variants over many keys' ranges where a grid would be too big."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from alife.errors import InputError
from alife.scenario.design.ranges import DesignKeys, Range, as_count, is_range, read_range
from alife.scenario.keys.described import REQUIRED, Key
from alife.scenario.written import located_like, place_of
from alife.values import as_whole, choose, describe

METHODS = ("lhs", "sobol")
MAX_KEYS = 100
SAMPLE_KEYS = {
    "n": Key(
        "a whole number, 2 or more",
        "The number of variants to draw.",
        default=REQUIRED,
    ),
    "method": Key(
        "`lhs` or `sobol`",
        "How the variants are spread. `lhs` is a Latin hypercube, which cuts each range into `n` "
        "parts and draws one value from each. `sobol` is a Sobol' sequence, which is most even "
        "when `n` is a power of 2.",
        default="`lhs`",
    ),
    "seed": Key(
        "a whole number, 0 or more",
        "The seed with which the variants are drawn. By default it is the scenario's seed.",
    ),
    "keys": Key(
        f"1 to {MAX_KEYS} keys, each with a range",
        "The keys to vary. Give each its two ends, as in `organisms.mutation: [0, 0.3]`, or [a "
        "range](#a-range).",
        default=REQUIRED,
    ),
}

_EXAMPLE = "{n: 64, keys: {organisms.energy.bite: [0, 3]}}"


class Sample(NamedTuple):
    """A Sample says how many variants to draw from the ranges of some keys, and by which method."""

    n: int
    method: str
    seed: int
    ranges: dict[str, Range]

    def points(self, whole_keys: Collection[str]) -> list[dict[str, float]]:
        """Draw variants from the ranges in a scenario's `sample`, each as a dict by dotted key.

        The keys that are named in `whole_keys` get whole numbers.
        """
        from scipy.stats import qmc  # slow to import

        sampler = qmc.Sobol if self.method == "sobol" else qmc.LatinHypercube
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The balance properties")  # of an n not 2, 4, 8...
            fractions = sampler(len(self.ranges), rng=self.seed).random(self.n).tolist()
        return [
            {
                key: span.draw(fraction, key in whole_keys)
                for (key, span), fraction in zip(self.ranges.items(), row, strict=True)
            }
            for row in fractions
        ]


def sampled_name(index: int) -> str:
    return f"sample {index + 1}"


def is_sampled(variant: str) -> bool:
    return variant.startswith("sample ") and variant.removeprefix("sample ").isdecimal()


def read_sample(given: Any, scenario_seed: int) -> Sample:
    if not isinstance(given, Mapping):
        raise InputError(
            f"{place_of(given)}sample: expected keys like {_EXAMPLE}, not {describe(given)}."
        )
    options = DesignKeys(given, "sample", [*SAMPLE_KEYS])
    n = options.get("n", as_count)
    method = options.get("method", lambda name: choose(name, METHODS, "method"), "lhs")
    seed = options.get("seed", _seed, scenario_seed)
    return Sample(n, method, seed, read_ranges(options.get("keys", _keys), "sample"))


def _seed(given: Any) -> int:
    if (seed := as_whole(given)) < 0:
        raise ValueError(f"must be at least 0, but is {seed}.")
    return seed


def _keys(given: Any) -> Mapping[str, Any]:
    if not isinstance(given, Mapping) or not 1 <= len(given) <= MAX_KEYS:
        raise ValueError(f"give from 1 to {MAX_KEYS} keys with their ranges, as in {_EXAMPLE}.")
    return given


def flattened_keys(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten the nested `keys` of a scenario's `sample` into a dict of ranges by dotted key.

    The ranges stay as the user wrote them.
    """
    flat: dict[str, Any] = {}
    for part, given in nested.items():
        key = located_like(part, f"{prefix}{part}")
        is_section = isinstance(given, Mapping) and given and not is_range(given)
        flat |= flattened_keys(given, f"{key}.") if is_section else {key: given}
    return flat


def read_ranges(nested: Mapping[str, Any], design: str) -> dict[str, Range]:
    """Read the `keys` of a sample or a search, and return the range of each by its dotted key."""
    ranges = {}
    for key, given in flattened_keys(nested).items():
        if isinstance(given, list | tuple) and len(given) == 2:
            given = {"from": given[0], "to": given[1]}
        if not is_range(given):
            raise InputError(
                f"{place_of(key)}{design}.keys.{key}: give its two ends, like [0, 3] or "
                "{from: 0.01, to: 1, log: true}."
            )
        ranges[key] = read_range(given, f"{design}.keys.{key}", counted=False)
    return ranges
