"""Who descends from whom in one finished run. Organisms go by their row in `lives`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from alife.errors import InputError
from alife.results.reading.reader import Reader
from alife.rules.body import form_numbers
from alife.terms import NOBODY, Array
from alife.traits.listed import TRAITS

PEDIGREE = ("parent", "other_parent", "born", "died", "level")
_COLUMNS = (*PEDIGREE, "species", "variety", *(trait.name for trait in TRAITS))


class Genealogy:
    """Rows are in order of birth, so a parent comes before its children.

    A branched run does not hold the parents of those it began with. They count as having none.
    """

    def __init__(self, lives: pd.DataFrame, first_step: int, last_step: int) -> None:
        self.lives, self.first_step, self.last_step = lives, first_step, last_step
        self.born, self.survives = lives["born"].to_numpy(), lives["died"].isna().to_numpy()
        self.died = lives["died"].to_numpy(np.int64, na_value=last_step + 1)
        ids = pd.Index(lives["id"])
        self.parent, self.other_parent = (
            ids.get_indexer(lives[name].to_numpy(np.int64, na_value=NOBODY))
            for name in ("parent", "other_parent")
        )

    @classmethod
    def of(cls, reader: Reader, run: str, columns: Sequence[str] | None = _COLUMNS) -> Self:
        if run not in reader.finished:
            raise InputError(f"{run} is not finished, so its living are missing. Finish it first.")
        reader.check_lives([run])
        lives = reader.read("lives", columns, [run])
        return cls(lives, reader.first_step(run), reader.last_step(run))

    def __len__(self) -> int:
        return len(self.lives)

    @cached_property
    def traits(self) -> Array:
        """int64[trait, organism]: the level, and then each of TRAITS as a number."""
        rows = [self.lives["level"].to_numpy()]
        for trait in (kind() for kind in TRAITS):
            codes, values = pd.factorize(self.lives[trait.name])
            numbers = range(len(values)) if trait.is_renumbered else map(trait.read, values)
            rows.append(np.array([*numbers, trait.absent])[codes])
        return np.array(rows, np.int64)

    @cached_property
    def forms(self) -> Array:
        return form_numbers(*self.traits[:3])

    @cached_property
    def species(self) -> Array:
        """As a number: the one that each was of as its life ended."""
        return self.lives["species"].astype("category").cat.codes.to_numpy(np.int64)

    def alive_at(self, step: int) -> Array:
        n_born = np.searchsorted(self.born, step, "right")
        return np.flatnonzero(self.died[:n_born] > step)

    def ancestry(self, rows: Array, both_parents: bool, since: int = -1) -> Array:
        """These organisms and their ancestors, back to those that were alive at step `since`."""
        is_found, found = np.zeros(len(self), bool), [rows]
        while len(rows):
            is_found[rows] = True
            rows = rows[self.born[rows] > since]
            rows = np.append(self.parent[rows], self.other_parent[rows] if both_parents else rows)
            rows = np.unique(rows[(rows != NOBODY) & ~is_found[rows]])
            found.append(rows)
        return np.sort(np.concatenate(found))
