"""The food web: the energy that each species has taken from light, wild cells and other species."""

import numpy as np

from alife.jit.compiled import inlined, kernel
from alife.jit.draws import fold
from alife.organisms.state import record_type
from alife.terms import BY_BITING, Array, Record

# A hash table. A source is BY_LIGHT, BY_GRAZING, or BY_BITING plus the number of a species.
MEAL = record_type(("eater", "i8"), ("source", "i8"), ("energy", "f8"))
FREE = 0  # in place of an eater


@inlined
def _add(meals: Array, eater: int, source: int, energy: float) -> None:
    place = fold(eater, source) & meals.size - 1
    while meals[place].eater != FREE and (
        meals[place].eater != eater or meals[place].source != source
    ):
        place = place + 1 & meals.size - 1
    meals[place].eater, meals[place].source = eater, source
    meals[place].energy += energy


@inlined
def note_meal(meals: Array, organism: Record, source: int, energy: float) -> None:
    if energy > 0:
        organism.diet[min(source, BY_BITING)] += energy
        _add(meals, organism.species, source, energy)


@kernel
def _add_all(meals: Array, more: Array) -> None:
    for meal in more:
        _add(meals, meal.eater, meal.source, meal.energy)


def table_of(listed: Array, n_more: int) -> Array:
    """One that holds these, and is at most half full with so many more."""
    meals = np.zeros(1 << (2 * (len(listed) + n_more)).bit_length(), MEAL)
    if len(listed):
        _add_all(meals, listed)
    return meals


def listed(meals: Array) -> Array:
    """In order of eater and source."""
    meals = meals[meals["eater"] != FREE]
    return meals[np.lexsort((meals["source"], meals["eater"]))]
