"""Define `ActingNow`, through which a mechanism's `apply` method changes the world."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from alife.extensions.calling import numbers
from alife.jit.structs import put_rows
from alife.mechanisms import fields
from alife.mechanisms.happenings import Births, Deaths
from alife.mechanisms.now import MechanismState, Now, look_up
from alife.organisms import ledger
from alife.terms import ALIVE, KILLED, PHASES, STARVED, Array, Record

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


class ActingNow(Now):
    """Shows the world to a mechanism's `apply` method, and lets that method change it.

    An organism that is killed keeps its row in the arrays until `apply` returns.
    """

    def __init__(
        self, world: "Simulation", own: MechanismState, step: int, key: int, after: str
    ) -> None:
        """Show the world as it is after the phase named `after`."""
        super().__init__(world, own, step, key)
        self._light_is_to_come = PHASES.index(after) < PHASES.index("live")
        self._last_move = step - (PHASES.index(after) < PHASES.index("move"))

    @property
    def memory(self) -> Array:
        return self._memory

    @property
    def shared(self) -> Record:
        return self._own.shared[0]

    @cached_property
    def births(self) -> Births:
        return Births(self._world, self._own.journal.listed_births())

    @cached_property
    def deaths(self) -> Deaths:
        return Deaths(self._world, *self._own.journal.listed_deaths())

    def field(self, name: str) -> Array:
        return look_up("field", name, self._own.fields)

    def deposit(self, name: str, amounts: ArrayLike) -> None:
        amounts = np.full(len(self), numbers("the amounts", amounts, len(self)), np.float64)
        if not np.isfinite(amounts).all():
            raise ValueError("the amounts hold NaN or infinity.")
        organisms, living = self._world.population.table, self._column("cause") == ALIVE
        fields.deposit(organisms, self._slots[living], amounts[living], self.field(name).ravel())

    def take(self, name: str, amounts: ArrayLike) -> Array:
        values = self.field(name).ravel()
        amounts = np.full(len(self), numbers("the amounts", amounts, len(self)), np.float64)
        if len(wrong := np.flatnonzero(~(amounts >= 0))):
            raise ValueError(
                f"the amount for organism {self.id[wrong[0]]} is {amounts[wrong[0]]}, but must be "
                "a number from 0 up. `take` takes from a field, and `deposit` adds to it."
            )
        fields.take(self._world.population.table, self._slots, amounts, values)
        return amounts

    def give(self, givers: ArrayLike, takers: ArrayLike, amounts: ArrayLike) -> Array:
        organisms, books = self._world.population.table, self._world.ledger.books
        sources, sinks, amounts = _checked_gifts(givers, takers, amounts, len(self))
        living = self._column("cause") == ALIVE
        amounts = amounts * (living[sources] & living[sinks])
        given = ledger.give(organisms, self._slots[sources], self._slots[sinks], amounts, books)
        if not self._light_is_to_come:
            self._world.kill(self._slots[living & (self.energy == 0)], STARVED)
        return given

    def charge(self, amounts: ArrayLike) -> None:
        organisms, books = self._world.population.table, self._world.ledger.books
        slots, amounts = self._for_the_living(amounts)
        unpaid = ledger.charge(organisms, slots, amounts, books)
        if self._light_is_to_come:
            organisms["owed"][slots] += unpaid
        else:
            self._world.kill(slots[organisms["energy"][slots] == 0], STARVED)

    def feed(self, amounts: ArrayLike) -> None:
        organisms, books = self._world.population.table, self._world.ledger.books
        ledger.feed(organisms, *self._for_the_living(amounts), books)

    def kill(self, mask: ArrayLike) -> None:
        self._world.kill(self._slots[_masked_indices(mask, (len(self),), "organism")], KILLED)

    def sow(self, mask: ArrayLike) -> None:
        self._world.cell_grid.set_wild(
            _masked_indices(mask, self._world.field.grid[:2], "cell"), live=True
        )

    def clear(self, mask: ArrayLike) -> None:
        self._world.cell_grid.set_wild(
            _masked_indices(mask, self._world.field.grid[:2], "cell"), live=False
        )

    def _for_the_living(self, given: ArrayLike) -> tuple[Array, Array]:
        """Check the energy that a mechanism charges or feeds to each organism, and skip the dead.

        Return the slots of the living organisms, and the amount for each.
        """
        amounts = np.broadcast_to(numbers("the amounts", given, len(self)), len(self))
        if len(wrong := np.flatnonzero(~(np.isfinite(amounts) & (amounts >= 0)))):
            raise ValueError(
                f"the amount for organism {self.id[wrong[0]]} is {amounts[wrong[0]]}, but must be "
                "a finite number from 0 up. `charge` takes energy, and `feed` gives it."
            )
        living = self._column("cause") == ALIVE
        return self._slots[living], amounts[living].astype(np.float64)

    def _store_memory(self) -> None:
        put_rows(self._own.memory, self._slots, self._memory)


def _checked_gifts(
    givers: ArrayLike, takers: ArrayLike, amounts: ArrayLike, n: int
) -> tuple[Array, Array, Array]:
    """Check the gifts of energy that a mechanism asks for, and raise a ValueError if invalid.

    Return the givers, takers and amounts as arrays. Givers and takers must be row numbers below
    `n`, the number of organisms.
    """
    ends = np.asarray(givers), np.asarray(takers)
    for rows in ends:
        is_of_rows = (
            rows.dtype.kind in "iu" and rows.min(initial=0) >= 0 and rows.max(initial=0) < n
        )
        if rows.ndim != 1 or rows.shape != ends[0].shape or (rows.size and not is_of_rows):
            raise ValueError(
                "givers and takers must be two arrays of one length, as in `now.touching`. They "
                f"hold rows from 0 to {n - 1}, and not ids or a mask."
            )
    sizes = np.asarray(amounts, np.float64)
    if sizes.shape not in ((), ends[0].shape) or not (np.isfinite(sizes) & (sizes >= 0)).all():
        raise ValueError(
            f"the amounts must be {len(ends[0])} finite numbers from 0 up, one for each gift."
        )
    return ends[0].astype(np.intp), ends[1].astype(np.intp), sizes


def _masked_indices(given: ArrayLike, shape: tuple[int, ...], each: str) -> Array:
    """Return the flat indices of the organisms or cells that a mechanism picks with a mask.

    Raise a ValueError if the mask is not boolean, or has the wrong shape.
    """
    mask = np.asarray(given)
    if mask.dtype != np.bool_ or mask.shape != shape:
        raise ValueError(
            f"the mask must be true or false for each {each}, so of shape {shape}, but is of "
            f"shape {mask.shape} and type {mask.dtype}."
        )
    return np.flatnonzero(mask)
