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
from alife.traits.trait import Trait

PEDIGREE = ("parent", "other_parent", "born", "died", "level")
OF_FORMS = (*PEDIGREE, *(trait.name for trait in TRAITS))
OF_SPECIES = (*PEDIGREE, "mind_level", "species", "variety")  # a long run's genomes are vast


class Genealogy:
    """Rows are in order of birth, so a parent comes before its children.

    A branched run does not hold the parents of those it began with. They count as having none.
    """

    def __init__(self, lives: pd.DataFrame, first_step: int, last_step: int) -> None:
        self.lives, self.first_step, self.last_step = lives, first_step, last_step
        self.born, self.survives = lives["born"].to_numpy(), lives["died"].isna().to_numpy()
        self.died = lives["died"].to_numpy(np.int64, na_value=last_step + 1)
        ids = lives["id"].to_numpy()
        row_of = np.full(ids.max(initial=0) + 2, NOBODY)  # by id, and last for NOBODY
        row_of[ids] = np.arange(len(ids))
        self.parent, self.other_parent = (
            row_of[lives[name].to_numpy(np.int64, na_value=NOBODY)]
            for name in ("parent", "other_parent")
        )

    @classmethod
    def of(cls, reader: Reader, run: str, columns: Sequence[str] | None = OF_FORMS) -> Self:
        if run not in reader.finished:
            raise InputError(f"{run} is not finished, so its living are missing. Finish it first.")
        reader.check_lives([run])
        lives = reader.read("lives", columns, [run])
        return cls(lives, reader.first_step(run), reader.last_step(run))

    def __len__(self) -> int:
        return len(self.lives)

    @property
    def kinds(self) -> list[type[Trait]]:
        """Those of TRAITS that were read."""
        return [kind for kind in TRAITS if kind.name in self.lives]

    @cached_property
    def traits(self) -> Array:
        """int64[trait, organism]: the level, and then each of `kinds` as a number."""
        rows = [self.lives["level"].to_numpy()]
        for trait in (kind() for kind in self.kinds):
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
        n_gone = np.searchsorted(self._all_dead_by, step, "right")
        return n_gone + np.flatnonzero(self.died[n_gone:n_born] > step)

    @cached_property
    def _all_dead_by(self) -> Array:
        """For each row, the step by which it and all before it have died."""
        return np.maximum.accumulate(self.died)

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
