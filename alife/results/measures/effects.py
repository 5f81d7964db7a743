"""Work out the main effects and the interactions in a grid of swept keys."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd

from alife.errors import InputError
from alife.results.measures.comparison import about_variants, as_table
from alife.results.measures.differences import difference_of, judged
from alife.results.measures.measurement import Measurement, finished_entries
from alife.results.reading.grids import factors_of, value_of, why_not_a_grid
from alife.results.reading.variants import StoredVariant, as_text
from alife.terms import Array


def _terms(entries: Sequence[StoredVariant]) -> Iterator[tuple[str, str, Array]]:
    """Yield each effect of a grid: its name, what it means, and the weight of each variant in it.

    Each later value of a key is set against its first. Keys that are not named are averaged over.
    """
    steps: dict[str, list[tuple[str, str, Array]]] = {}
    for key, (first, *later) in factors_of(entries).items():
        own = [value_of(entry, key) for entry in entries]
        steps[key] = [
            (
                key if len(later) == 1 else f"{key}={as_text(value)}",
                f"{as_text(first)} to {as_text(value)}",
                np.array([(each == value) - (each == first) for each in own]),
            )
            for value in later
        ]
    for keys in (*combinations(steps, 1), *combinations(steps, 2)):
        for chosen in product(*map(steps.__getitem__, keys)):
            names, meanings, signs = zip(*chosen, strict=True)
            weights = np.prod(signs, axis=0)
            n_averaged = np.count_nonzero(weights) / 2 ** len(keys)
            yield " x ".join(names), ", with ".join(meanings), weights / n_averaged


def effects_table(measured: Measurement, confidence: float) -> pd.DataFrame:
    """Return a row for each swept key's main effect on a measure, and each pair's interaction."""
    entries = finished_entries(measured.totals)
    if reason := why_not_a_grid(entries):
        raise InputError(reason)
    rows, family = [], []
    for term, meaning, weights in _terms(entries):
        used = [entry for entry, weight in zip(entries, weights, strict=True) if weight]
        family.append(difference_of(measured, used, weights[weights != 0], confidence))
        rows.append({"term": term, "contrast": meaning, "measure": measured.name})
    rows = [row | found for row, found in zip(rows, judged(family, confidence), strict=True)]
    about = about_variants(measured, entries)
    return as_table(rows, measured.totals, measured.name, measured.words, confidence, about)
