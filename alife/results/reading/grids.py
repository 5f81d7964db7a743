"""Recognise a batch whose variants form a grid, with every combination of some keys' values."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import prod
from typing import Any

from alife.results.reading.variants import StoredVariant, varied_keys

MAX_TERMS = 500


def factors_of(entries: Sequence[StoredVariant]) -> dict[str, list[Any]]:
    """Return the values of each key that a sweep varies, in the order of the sweep.

    Several scenarios count as one more key.
    """
    names = ["scenario"] * (len({entry.scenario for entry in entries}) > 1)
    names += [key.name for key in varied_keys(entries)]
    return {name: [*dict.fromkeys(value_of(entry, name) for entry in entries)] for name in names}


def value_of(entry: StoredVariant, key: str) -> Any:
    return entry.scenario if key == "scenario" else entry.values.get(key)


def why_not_a_grid(entries: Sequence[StoredVariant]) -> str | None:
    """Return the reason why these variants have no main effects, or None if they form a grid."""
    if not (factors := factors_of(entries)):
        return "no key varies. Sweep some, like {organisms.merging: [true, false]}."
    cells = Counter(tuple(value_of(entry, key) for key in factors) for entry in entries)
    if not len(entries) == len(cells) == prod(map(len, factors.values())):
        return (
            f"effects need one finished variant for each combination of {', '.join(factors)}, and "
            f"these {len(entries):,} do not have that. Sweep each key with a list of values, and "
            "let the batch finish."
        )
    steps = [len(values) - 1 for values in factors.values()]
    if (n := sum(steps) + sum(a * b for a, b in combinations(steps, 2))) > MAX_TERMS:
        return f"this grid has {n:,} effects, and the limit is {MAX_TERMS}. Plot `response`."
    return None
