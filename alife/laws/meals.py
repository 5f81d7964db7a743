"""Record the food web: the energy that each species takes from light, wild cells and other species.

The record covers the steps since the last logged one. What a living organism has had from light and
grazing is in its own row of the organisms' table, as `diet` less `diet_logged`. Everything else is
in a hash table of *meals*, each of which is the energy that one species has had from one source.
"""

import numpy as np

from alife.jit.compiled import helper, inlined, kernel
from alife.jit.draws import fold
from alife.jit.structs import Struct, array, constant, counter, link, record_type
from alife.organisms.population import Population
from alife.store.archive import by_field, fill_fields
from alife.terms import BY_BITING, BY_CONVERTING, Array, Arrays, Record

MEAL = record_type(("eater", "i4"), ("source", "i4"), ("energy", "f8"))
FREE = 0  # in place of an eater


class Meals(Struct):
    """This hash table holds the food web: the energy that each species has had from each source."""

    population: Population = link()
    are_kept: int = counter()
    every: int = constant(int)  # the steps from one logged step to the next
    table: Array = array(MEAL)
    n_pairs: int = counter()
    bites: Array = array(MEAL, 2)  # [strip, bite]: those of this step
    n_bites: Array = array(np.int64)  # [strip]

    def __init__(self, population: Population, are_kept: bool, every: int) -> None:
        self.population, self.are_kept, self.every = population, are_kept, every
        self.table = np.zeros(1, MEAL)

    def lay_out_strips(self, n: int, n_most: int) -> None:
        """Allocate a list for the bites in each of the field's `n` strips of rows.

        Each has room for `n_most` bites. Unused room takes no memory.
        """
        self.bites = np.empty((n, n_most * self.are_kept), MEAL)
        self.n_bites = np.zeros(n, np.int64)

    def listed(self) -> Array:
        """Return the entries of the food web's hash table, sorted by eater and then by source."""
        meals = self.table[self.table["eater"] != FREE]
        return meals[np.lexsort((meals["source"], meals["eater"]))]

    def make_room(self) -> None:
        """Enlarge the food web's hash table, so that this step's bites and deaths fit in it."""
        self._enter(self.listed(), int(self.n_bites.sum()) + 2 * self.population.n_dying + 2)

    def forget(self) -> None:
        """Clear the record of the food web, so that it counts only what is eaten from now on."""
        self._enter(self.table[:0], 0)
        table = self.population.table
        table["diet_logged"] = table["diet"][:, :BY_BITING]

    def arrays(self) -> Arrays:
        of_bodies = by_field("organisms", self.population.organisms, ("diet", "diet_logged"))
        return of_bodies | by_field("meals", self.listed())

    def restore(self, arrays: Arrays) -> None:
        """Restore the record of the food web from a checkpoint's arrays.

        Up to format 3, a checkpoint's hash table also included the light and grazing of the living.
        """
        rows = self.population.table[: self.population.n]
        rows["diet"] = arrays["organisms/diet"]
        rows["diet_logged"] = arrays.get("organisms/diet_logged", rows["diet"][:, :BY_BITING])
        self._enter(fill_fields("meals", np.zeros(len(arrays["meals/eater"]), MEAL), arrays), 0)

    def _enter(self, listed: Array, n_more: int) -> None:
        """Rebuild the food web's hash table, so that it holds just the entries in `listed`.

        It is made so large that `n_more` more entries would leave it under a quarter full.
        """
        self.table, self.n_pairs = np.zeros(1 << (4 * (len(listed) + n_more)).bit_length(), MEAL), 0
        if len(listed):
            _add_all(self, listed)


@helper
def _add(meals: Meals, eater: int, source: int, energy: float) -> None:
    """Add to the food web some energy that the species `eater` has had from one source of food."""
    table = meals.table
    place = fold(eater, source) & table.size - 1
    while table[place].eater != FREE and (
        table[place].eater != eater or table[place].source != source
    ):
        place = place + 1 & table.size - 1
    meals.n_pairs += table[place].eater == FREE
    table[place].eater, table[place].source = eater, source
    table[place].energy += energy


@kernel
def _add_all(meals: Meals, more: Array) -> None:
    for meal in more:
        _add(meals, meal.eater, meal.source, meal.energy)


@inlined
def note_bite(meals: Meals, strip: int, hunter: Record, victim: Record, energy: float) -> None:
    """Note the energy that a hunter gained by a bite, for the record of the food web.

    Each strip of the field's rows has its own list of bites, which `add_meals` later adds up.
    """
    if meals.are_kept and energy > 0:
        bite = meals.bites[strip, meals.n_bites[strip]]
        bite.eater, bite.source, bite.energy = hunter.species, BY_BITING + victim.species, energy
        meals.n_bites[strip] += 1


@inlined
def is_nearly_full(meals: Meals) -> bool:
    """Say whether the food web's hash table lacks room for one more organism's conversions."""
    return 2 * (meals.n_pairs + 2) >= meals.table.size


@inlined
def add_converted(meals: Meals, eater: int, source: int, energy: float) -> None:
    """Add to the food web some energy from converting the waste of the species `source`, or 0."""
    if energy > 0:
        _add(meals, eater, BY_CONVERTING - source, energy)


@kernel
def add_meals(meals: Meals) -> bool:
    """Add this step's bites to the food web's hash table, and the last meals of those who died.

    Those meals are the energy that they had from light and grazing since the last logged step.
    Return true to ask for a larger table.
    """
    population, n_wanted = meals.population, meals.n_pairs + 2 * meals.population.n_dying
    for n in meals.n_bites:
        n_wanted += n
    if 2 * n_wanted >= meals.table.size:
        return True
    for strip in range(meals.n_bites.size):
        for bite in meals.bites[strip, : meals.n_bites[strip]]:
            _add(meals, bite.eater, bite.source, bite.energy)
        meals.n_bites[strip] = 0
    for slot in population.dying[: population.n_dying]:
        dead = population.table[slot]
        for diet in range(BY_BITING):
            if dead.diet[diet] > dead.diet_logged[diet]:
                _add(meals, dead.species, diet, dead.diet[diet] - dead.diet_logged[diet])
    return False


@inlined
def clear_meals(meals: Meals, population: Population) -> None:
    """Clear the record of the food web, including the light and grazing of the living so far."""
    for meal in meals.table:
        meal.eater, meal.energy = FREE, 0.0
    meals.n_pairs = 0
    for slot in population.order[: population.n]:
        organism = population.table[slot]
        for diet in range(BY_BITING):
            organism.diet_logged[diet] = organism.diet[diet]
