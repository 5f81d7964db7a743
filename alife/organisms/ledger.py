"""The running totals of births, deaths, energy and rewards."""

from typing import NamedTuple, Self

import numpy as np

from alife.files.archive import by_field, fill_fields
from alife.organisms.state import record_type
from alife.terms import CAUSES, INFLOWS, OLD_AGE, ORIGINS, OUTFLOWS, Array, Arrays, Record

BOOKS = record_type(
    ("births", "i8", len(ORIGINS)),
    ("deaths", "i8", len(CAUSES)),
    ("cells_born", "i8"),
    ("cells_died", "i8"),
    ("cells_kept", "i8"),
    *((flow, "f8") for flow in (*INFLOWS, *OUTFLOWS)),
)
TALLY = record_type(("n", "i8"), ("reward", "f8"))


class Ledger(NamedTuple):
    """Totals since step 0. An organism's doings go to the place where it began the step."""

    books: Array  # BOOKS[account]: for each patch, one for each band
    by_band: Array  # TALLY[band, learner]
    by_age: Array  # TALLY[learner, age]

    @classmethod
    def blank(cls, n_bands: int, n_learners: int, n_patches: int = 1) -> Self:
        return cls(
            books=np.zeros(n_patches * n_bands, BOOKS),
            by_band=np.zeros((n_bands, n_learners), TALLY),
            by_age=np.zeros((n_learners, OLD_AGE + 1), TALLY),
        )

    def emptied(self) -> Self:
        return type(self)(*(np.zeros(totals.shape, totals.dtype) for totals in self))

    def with_new_learner(self) -> Self:
        by_band = np.hstack([self.by_band, np.zeros((len(self.by_band), 1), TALLY)])
        by_age = np.vstack([self.by_age, np.zeros((1, OLD_AGE + 1), TALLY)])
        return self._replace(by_band=by_band.view(TALLY), by_age=by_age.view(TALLY))

    def add(self, other: Self) -> None:
        for totals, more in zip(self, other, strict=True):
            for name in totals.dtype.names or ():
                totals[name] += more[name]

    def arrays(self) -> Arrays:
        groups = (by_field(name, records) for name, records in self._asdict().items())
        return {name: array for group in groups for name, array in group.items()}

    def restore(self, arrays: Arrays) -> None:
        for name, records in self._asdict().items():
            fill_fields(name, records, arrays)


def feed(organisms: Array, slots: Array, amounts: Array, books: Array) -> None:
    organisms["energy"][slots] += amounts
    books["fed"] += np.bincount(organisms["account"][slots], amounts, len(books))


def charge(organisms: Array, slots: Array, amounts: Array, books: Array) -> Array:
    """Each pays as much as it has. Returns what is left unpaid."""
    paid = np.minimum(amounts, organisms["energy"][slots])
    organisms["energy"][slots] -= paid
    books["charged"] += np.bincount(organisms["account"][slots], paid, len(books))
    return amounts - paid


def give(organisms: Array, givers: Array, takers: Array, amounts: Array, books: Array) -> Array:
    """Nobody gives more than it had before any gift came. Returns what each gift comes to."""
    energy, n = organisms["energy"], len(organisms)
    wanted = np.bincount(givers, amounts, n).astype(float)
    paid = np.minimum(wanted, energy)
    given = amounts * np.divide(paid, wanted, out=np.zeros(n), where=wanted > 0)[givers]
    energy -= paid
    energy += np.bincount(takers, given, n)
    books["paid"] += np.bincount(organisms["account"], paid, len(books))
    books["received"] += np.bincount(organisms["account"][takers], given, len(books))
    return given


def set_energy(organism: Record, energy: float, books: Array) -> None:
    change = energy - organism["energy"]
    books["fed" if change > 0 else "charged"][organism["account"]] += abs(change)
    organism["energy"] = energy
