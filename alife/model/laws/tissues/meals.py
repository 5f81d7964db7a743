"""The food web: the energy that each species has taken from light, wild cells and other species."""

from typing import NamedTuple, Self

import numpy as np

from alife.jit.compiled import inlined, kernel
from alife.jit.draws import fold
from alife.organisms.state import record_type
from alife.terms import BY_BITING, Array, Record

# A hash table. A source is BY_LIGHT, BY_GRAZING, or BY_BITING plus the number of a species.
MEAL = record_type(("eater", "i8"), ("source", "i8"), ("energy", "f8"))
FREE = 0  # in place of an eater


@inlined
def _add(meals: Array, eater: int, source: int, energy: float) -> bool:
    """Returns whether the pair is new."""
    place = fold(eater, source) & meals.size - 1
    while meals[place].eater != FREE and (
        meals[place].eater != eater or meals[place].source != source
    ):
        place = place + 1 & meals.size - 1
    is_new = meals[place].eater == FREE
    meals[place].eater, meals[place].source = eater, source
    meals[place].energy += energy
    return is_new


class Notes(NamedTuple):
    """Meals in the order of their eating. Each thread has its own, to be added to the web later."""

    meals: Array
    n: Array  # int64[1]

    @classmethod
    def with_room(cls, n: int) -> Self:
        return cls(np.empty(n + 1, MEAL), np.zeros(1, np.int64))

    def taken(self) -> Array:
        return self.meals[: self.n[0]]


@inlined
def note_meal(notes: Notes, organism: Record, source: int, energy: float) -> None:
    meal = notes.meals[notes.n[0]]
    meal.eater, meal.source, meal.energy = organism.species, source, energy
    notes.n[0] += energy > 0
    organism.diet[min(source, BY_BITING)] += energy


@kernel
def add_all(meals: Array, more: Array) -> int:
    """Returns the number of new pairs."""
    n_new = 0
    for meal in more:
        n_new += _add(meals, meal.eater, meal.source, meal.energy)
    return n_new


def table_of(listed: Array, n_more: int) -> Array:
    """One that holds these, and is at most half full with so many more."""
    meals = np.zeros(1 << (2 * (len(listed) + n_more)).bit_length(), MEAL)
    if len(listed):
        add_all(meals, listed)
    return meals


def listed(meals: Array) -> Array:
    """In order of eater and source."""
    meals = meals[meals["eater"] != FREE]
    return meals[np.lexsort((meals["source"], meals["eater"]))]
