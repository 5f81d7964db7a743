"""Sorting organisms into species. It only watches, unless merging is kept within them.

A newborn that is far from its variety's type founds a variety of its own. That is counted as a
species once it has lasted and spread. Until then its members are of the species that it came from.
"""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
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


@dataclass
class Variety:
    type: Type
    source: int  # the nearest variety that it descends from and that is still kept
    species: int  # its own number, once it is counted
    founded: int
    counted: int | None = None
    parent: int = NO_SPECIES  # the species that it was counted out of
    body: str = ""  # that of its type, as text


class Species:
    def __init__(self, keys: Any, population: Population, heredity: Heredity, seed: int) -> None:
        self._keys, self._population = keys, population
        self._traits = [t for kind in TRAITS if (t := heredity.traits[kind.name]).keys]
        self.varieties: dict[int, Variety] = {}  # by number, in order
        self._roots: list[int] = []  # those with no source, which are kept for ever
        self.n_counted = 0  # of the varieties
        self._next, self._salt = 1, seed % _N_NAMES

    def counted_since(self, step: int) -> list[tuple[int, Variety]]:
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

    def sort(self, first_newborn: int, step: int) -> None:
        """Give each newborn a variety and a species. Their parents must still have their rows."""
        organisms = self._population.organisms
        newborns, parents = organisms[first_newborn:], organisms["parent_slots"][first_newborn:, 0]
        is_odd = parents == NOBODY
        for name in ("level", *(trait.name for trait in self._traits)):
            is_odd |= newborns[name] != organisms[name][parents]
        varieties, species = (organisms[name][parents] for name in ("variety", "species"))
        odd = np.flatnonzero(is_odd)
        for index, parent, type_ in zip(odd, parents[odd], self._types(newborns, odd), strict=True):
            source = NO_SPECIES if parent == NOBODY else int(varieties[index])
            varieties[index] = number = self._variety_for(type_, source, step)
            species[index] = self.varieties[number].species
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
        varieties = {number: asdict(variety) for number, variety in self.varieties.items()}
        text = json.dumps([self._next, self._salt, varieties]).encode()
        members = by_field("organisms", self._population.organisms, ("variety", "species"))
        return members | {"species": np.frombuffer(text, np.uint8)}

    def restore(self, arrays: Arrays) -> None:
        self._next, self._salt, stored = json.loads(arrays["species"].tobytes())
        self.varieties = {int(number): Variety(**each) for number, each in stored.items()}
        self._roots = [n for n, each in self.varieties.items() if each.source == NO_SPECIES]
        self._keep_only(set(self.varieties))
        names = {"level", *(trait.name for trait in self._traits)}
        if any(set(each.type) != names for each in self.varieties.values()):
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

    def _distance(self, one: Type, other: Type) -> float:
        distance = abs(one["level"] - other["level"])
        for trait in self._traits:
            distance += trait.distance(one[trait.name], other[trait.name])
        return distance

    def _variety_for(self, type_: Type, source: int, step: int) -> int:
        """`source` is its parent's variety. One with no parent joins a root, or founds one."""
        for number in [source] if source else self._roots:
            if self._distance(type_, self.varieties[number].type) < self._keys.distance:
                return number
        number, self._next = self._next, self._next + 1
        if source:
            self.varieties[number] = Variety(type_, source, self.varieties[source].species, step)
        else:
            self.varieties[number] = Variety(type_, NO_SPECIES, number, step, counted=step)
            self._roots.append(number)
            self.n_counted += 1
        return number

    def _keep_only(self, numbers: set[int]) -> None:
        for variety in self.varieties.values():  # a source comes first, and so is already linked
            if variety.source and variety.source not in numbers:
                variety.source = self.varieties[variety.source].source
        self.varieties = {n: each for n, each in self.varieties.items() if n in numbers}
        self.n_counted = sum(each.counted is not None for each in self.varieties.values())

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
        self.n_counted += 1

    def _choose_type(self, number: int, slots: Array, field: Field, roles: Roles) -> None:
        """Of the members with the commonest traits, the oldest of those nearest to full size."""
        organisms = self._population.organisms
        types = [tuple(each.items()) for each in self._types(organisms, slots)]
        commonest, _ = Counter(types).most_common(1)[0]
        alike = organisms[slots[[each == commonest for each in types]]]
        chosen = alike[abs(alike["n_cells"] - alike["full_size"]).argmin()]
        cells = chosen["cells"][: chosen["n_cells"]].tolist()
        variety = self.varieties[number]
        variety.type, variety.body = (
            dict(commonest),
            drawn(field.grid, cells, roles(chosen["slot"])),
        )
