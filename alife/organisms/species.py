"""Sorting organisms into species. It only watches, unless merging is kept within them.

A newborn that is far from its variety's type founds a variety of its own. That is counted as a
species once it has lasted and spread. Until then its members are of the species that it came from.
"""

import dataclasses
import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from alife.files.archive import by_field, fill_fields
from alife.organisms.body.drawing import drawn
from alife.organisms.heredity import Heredity
from alife.organisms.population import Population
from alife.organisms.state import Field
from alife.terms import NOBODY, Array, Arrays
from alife.traits.listed import TRAITS

STEPS_BETWEEN_REVIEWS = 20
NO_SPECIES = 0
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_N_NAMES = len(_SYLLABLES) ** 3
_STRIDE = 104_729  # a prime, so that the first `_N_NAMES` numbers all get different names

Roles = Callable[[int], Sequence[int]]  # from a slot to the role of each of its cells
Type = dict[str, Any]  # the level, and each trait as users see it


@dataclasses.dataclass
class Variety:
    signs: list[int]  # of its type: the level, and each trait's
    source: int  # the nearest variety that it descends from and that is still kept
    species: int  # its own number, once it is counted
    founded: int
    counted: int | None = None
    parent: int = NO_SPECIES  # the species that it was counted out of
    type: Type = dataclasses.field(default_factory=dict)  # once it is counted
    body: str = ""  # that of its type, as text


class Species:
    def __init__(self, keys: Any, population: Population, heredity: Heredity, seed: int) -> None:
        self._keys, self._population = keys, population
        self._traits = [t for kind in TRAITS if (t := heredity.traits[kind.name]).keys]
        self.varieties: dict[int, Variety] = {}  # by number, in order
        self._roots: list[int] = []  # those with no source, which are kept for ever
        self._last_counted = 0  # a step that no variety was counted after
        self._next, self._salt = 1, seed % _N_NAMES

    def counted_since(self, step: int) -> list[tuple[int, Variety]]:
        if step > self._last_counted:
            return []
        counted = ((n, each) for n, each in self.varieties.items() if each.counted is not None)
        return [(n, each) for n, each in counted if (each.counted or 0) >= step]

    def name_of(self, number: int) -> str | None:
        if number == NO_SPECIES:
            return None
        n_rounds, place = divmod(number, _N_NAMES)
        place = (place * _STRIDE + self._salt * 7919) % _N_NAMES
        syllables = [_SYLLABLES[place // len(_SYLLABLES) ** n % len(_SYLLABLES)] for n in range(3)]
        return "".join(syllables).capitalize() + (f" {n_rounds + 1}" if n_rounds else "")

    def names(self, numbers: Array) -> Array:
        distinct, indices = np.unique(numbers, return_inverse=True)
        return np.array([*map(self.name_of, distinct.tolist())], object)[indices]

    def root_names(self) -> set[str | None]:
        return {self.name_of(number) for number in self._roots}

    def sort(self, first_newborn: int, step: int) -> None:
        """Give each newborn a variety and a species. Their parents must still have their rows."""
        organisms = self._population.organisms
        newborns, parents = organisms[first_newborn:], organisms["parent_slots"][first_newborn:, 0]
        varieties, species = organisms["variety"][parents], organisms["species"][parents]
        signs = self._signs(organisms, np.append(parents, newborns["slot"]))
        inherited, signs = signs[:, : len(parents)], signs[:, len(parents) :]
        is_founding = parents == NOBODY
        varieties[is_founding] = NO_SPECIES
        if len(odd := np.flatnonzero((signs != inherited).any(axis=0) & ~is_founding)):
            types = np.array([self.varieties[each].signs for each in varieties[odd].tolist()])
            is_founding[odd] = self._are_far(signs[:, odd], types.T)
        for index in np.flatnonzero(is_founding).tolist():
            own, source = signs[:, index].tolist(), int(varieties[index])
            if source:
                varieties[index] = self._found(own, source, step)
            else:
                varieties[index] = species[index] = self._root_for(own, step)
        newborns["variety"], newborns["species"] = varieties, species

    def draw_roots(self, field: Field, roles: Roles) -> None:
        """A root is counted as it is founded, before its first body has developed."""
        for number in self._roots:
            if not self.varieties[number].body:
                slots = np.flatnonzero(self._population.organisms["variety"] == number)
                self._choose_type(number, slots, field, roles)

    def review(self, step: int, field: Field, roles: Roles) -> None:
        """Forget those that are gone, and count those that have lasted and spread."""
        if step % STEPS_BETWEEN_REVIEWS:
            return
        organisms = self._population.organisms
        sizes = Counter(organisms["variety"].tolist())
        self._keep_only({*sizes, *np.unique(organisms["species"]).tolist(), *self._roots})
        for number, variety in self.varieties.items():
            has_lasted = step - variety.founded >= self._keys.lasting
            if variety.counted is None and has_lasted and sizes[number] >= self._keys.members:
                self._count(number, step)
                slots = np.flatnonzero(organisms["variety"] == number)
                self._choose_type(number, slots, field, roles)

    def arrays(self) -> Arrays:
        varieties = {number: vars(variety) for number, variety in self.varieties.items()}
        text = json.dumps([self._next, self._salt, varieties]).encode()
        members = by_field("organisms", self._population.organisms, ("variety", "species"))
        return members | {"species": np.frombuffer(text, np.uint8)}

    def restore(self, arrays: Arrays) -> None:
        self._next, self._salt, stored = json.loads(arrays["species"].tobytes())
        self.varieties = {int(number): Variety(**each) for number, each in stored.items()}
        self._roots = [n for n, each in self.varieties.items() if each.source == NO_SPECIES]
        self._keep_only(set(self.varieties))
        self._last_counted = max([0, *(each.counted or 0 for each in self.varieties.values())])
        names = {"level", *(trait.name for trait in self._traits)}
        for each in self.varieties.values():
            lacks_type = each.counted is not None and set(each.type) != names
            if lacks_type or np.array(each.signs, np.int64).shape != (len(names),):
                raise ValueError("species")
        members = fill_fields(
            "organisms", self._population.organisms, arrays, ("variety", "species")
        )
        if not np.isin([members["variety"], members["species"]], list(self.varieties)).all():
            raise ValueError("species")

    def _types(self, organisms: Array, indices: Array) -> list[Type]:
        columns = {"level": organisms["level"][indices].tolist()}
        for trait in self._traits:
            columns[trait.name] = [*map(trait.shown, organisms[trait.name][indices].tolist())]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _signs(self, organisms: Array, slots: Array) -> Array:
        """int64[sign, organism]."""
        columns = (organisms["level"], *(trait.signs(organisms) for trait in self._traits))
        return np.array([column[slots] for column in columns], np.int64)

    def _are_far(self, one: Array, other: Array) -> Array:
        distances = abs(one[0] - other[0])
        for row, trait in enumerate(self._traits, 1):
            distances = distances + trait.distances(one[row], other[row])
        return distances >= self._keys.distance

    def _found(self, signs: list[int], source: int, step: int) -> int:
        number, self._next = self._next, self._next + 1
        species = self.varieties[source].species if source else number
        self.varieties[number] = Variety(signs, source, species, step)
        return number

    def _root_for(self, signs: list[int], step: int) -> int:
        """One with no parent joins the first that is near, or founds one."""
        for number in self._roots:
            if signs == (own := self.varieties[number].signs) or not self._are_far(
                np.array(signs), np.array(own)
            ):
                return number
        self._roots.append(number := self._found(signs, NO_SPECIES, step))
        self.varieties[number].counted = self._last_counted = step
        return number

    def _keep_only(self, numbers: set[int]) -> None:
        for variety in self.varieties.values():  # a source comes first, and so is already linked
            if variety.source and variety.source not in numbers:
                variety.source = self.varieties[variety.source].source
        self.varieties = {n: each for n, each in self.varieties.items() if n in numbers}

    def _count(self, number: int, step: int) -> None:
        """It takes with it the varieties that have come from it and are not yet counted."""
        own, moved = self.varieties[number], [number]
        own.parent, own.species, own.counted = own.species, number, step
        for other, variety in self.varieties.items():
            if variety.counted is None and variety.source in moved:
                variety.species = number
                moved.append(other)
        organisms = self._population.organisms
        organisms["species"][np.isin(organisms["variety"], moved)] = number
        self._last_counted = step

    def _choose_type(self, number: int, slots: Array, field: Field, roles: Roles) -> None:
        """Of the members with the commonest traits, the oldest of those nearest to full size."""
        organisms = self._population.organisms
        types = [tuple(each.items()) for each in self._types(organisms, slots)]
        commonest, _ = Counter(types).most_common(1)[0]
        alike = organisms[slots[[each == commonest for each in types]]]
        chosen = alike[abs(alike["n_cells"] - alike["full_size"]).argmin()]
        cells = chosen["cells"][: chosen["n_cells"]].tolist()
        variety, slot = self.varieties[number], chosen["slot"]
        variety.type, variety.signs = dict(commonest), self._signs(organisms, slot).tolist()
        variety.body = drawn(field.grid, cells, roles(slot))
