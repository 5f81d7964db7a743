"""Keep the running totals of births, deaths, energy and rewards."""

import numpy as np

from alife.jit.compiled import helper, kernel, words_of
from alife.jit.structs import Struct, array, record_type
from alife.store.archive import by_field, fill
from alife.terms import CAUSES, INFLOWS, OLD_AGE, ORIGINS, OUTFLOWS, Array, Arrays, Record

BOOKS = record_type(
    ("births", "i8", len(ORIGINS)),
    ("deaths", "i8", len(CAUSES)),
    ("cells_born", "i8"),
    ("cells_died", "i8"),
    ("cells_kept", "i8"),
    *((flow, "f8") for flow in (*INFLOWS, *OUTFLOWS)),
)
_N_FLOWS = len(INFLOWS) + len(OUTFLOWS)
_N_COUNTS = BOOKS.itemsize // 8 - _N_FLOWS
TALLY = record_type(("n", "i8"), ("reward", "f8"))


class Ledger(Struct):
    """A ledger holds a world's totals since step 0, by account, by band and by age.

    An account is one band within one patch. What an organism does is added to the account where it
    began the step. Each strip of the field has its own copy of the totals, so that no two threads
    write in one. `add_up_strips` moves them all into the first copy, which is the one that is read.
    """

    strip_books: Array = array(BOOKS, 2)
    strip_by_band: Array = array(TALLY, 3)
    strip_by_age: Array = array(TALLY, 3)

    def __init__(self, n_bands: int, n_learners: int, n_patches: int, n_strips: int) -> None:
        self.strip_books = np.zeros((n_strips, n_patches * n_bands), BOOKS)
        self.strip_by_band = np.zeros((n_strips, n_bands, n_learners), TALLY)
        self.strip_by_age = np.zeros((n_strips, n_learners, OLD_AGE + 1), TALLY)

    @property
    def books(self) -> Array:
        """Return the running totals of births, deaths and flows of energy in each part of a world.

        There is a record for each account, which is one band within one patch.
        """
        return self.strip_books[0]

    @property
    def by_band(self) -> Array:
        """Return the total steps lived and reward earned by organisms, as [band, learner]."""
        return self.strip_by_band[0]

    @property
    def by_age(self) -> Array:
        """Return the total steps lived and reward earned by organisms, as [learner, age]."""
        return self.strip_by_age[0]

    def resize(self, n_learners: int, n_strips: int) -> None:
        """Resize a world's running totals for new learners, or for another number of strips.

        The field is split into strips for threads, and each has its own totals. Call this between
        steps.
        """
        books, by_band, by_age = self.books, self.by_band, self.by_age
        Ledger.__init__(self, len(by_band), n_learners, len(books) // len(by_band), n_strips)
        self.books[:], self.by_age[: len(by_age)] = books, by_age
        self.by_band[:, : len(by_age)] = by_band

    def arrays(self) -> Arrays:
        groups = (by_field(name, getattr(self, name)) for name in ("books", "by_band", "by_age"))
        return {name: array for group in groups for name, array in group.items()}

    def restore(self, arrays: Arrays) -> None:
        fill(self.arrays(), arrays)


@helper
def _move_to_first(strips: Array, n_whole: int, width: int) -> None:
    """Add every thread's copy of some running totals into the first copy, and zero the others.

    `strips` has a row of records for each copy. A record is `width` 64-bit words, of which the
    first `n_whole` are whole numbers and the rest floats.
    """
    n_words = strips.size // len(strips) * width
    whole, floats = words_of(strips, np.int64), words_of(strips, np.float64)
    for strip in range(1, len(strips)):
        for word in range(n_words):
            if word % width < n_whole:
                whole[word] += whole[strip * n_words + word]
            else:
                floats[word] += floats[strip * n_words + word]
            whole[strip * n_words + word] = 0


@kernel
def add_up_strips(ledger: Ledger) -> None:
    """Move the running totals that each thread keeps for its strip of the field into one copy.

    That is the first strip's copy, which is the one that is read.
    """
    _move_to_first(ledger.strip_books, _N_COUNTS, _N_COUNTS + _N_FLOWS)
    _move_to_first(ledger.strip_by_band, 1, 2)
    _move_to_first(ledger.strip_by_age, 1, 2)


def feed(organisms: Array, slots: Array, amounts: Array, books: Array) -> None:
    """Give each organism in `slots` its amount of energy, and add it to the world's total `fed`."""
    organisms["energy"][slots] += amounts
    books["fed"] += np.bincount(organisms["account"][slots], amounts, len(books))


def charge(organisms: Array, slots: Array, amounts: Array, books: Array) -> Array:
    """Take from each organism in `slots` its amount of energy, or all it has if that is less.

    Count what was taken in the world's total `charged`, and return what each organism left unpaid.
    """
    paid = np.minimum(amounts, organisms["energy"][slots])
    organisms["energy"][slots] -= paid
    books["charged"] += np.bincount(organisms["account"][slots], paid, len(books))
    return amounts - paid


def give(organisms: Array, givers: Array, takers: Array, amounts: Array, books: Array) -> Array:
    """Move energy from each giver to its taker, and return the amounts that were moved.

    The gifts of an organism that cannot afford them all are scaled down to what it has.
    """
    energy, n = organisms["energy"], len(organisms)
    givers_pages, takers_pages = organisms["account"][givers], organisms["account"][takers]
    wanted = np.bincount(givers, amounts, n).astype(float)
    paid = np.minimum(wanted, energy)
    given = amounts * np.divide(paid, wanted, out=np.zeros(n), where=wanted > 0)[givers]
    energy -= paid
    energy += np.bincount(takers, given, n)
    books["paid"] += np.bincount(givers_pages, given, len(books))
    books["received"] += np.bincount(takers_pages, given, len(books))
    return given


def set_energy(organism: Record, energy: float, books: Array) -> None:
    """Set an organism's energy, and count the change in the world's total `fed` or `charged`."""
    change = energy - organism["energy"]
    books["fed" if change > 0 else "charged"][organism["account"]] += abs(change)
    organism["energy"] = energy
