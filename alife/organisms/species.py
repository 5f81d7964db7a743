"""Sort organisms into species. This affects a run only if merging is kept within species.

Every organism belongs to a *variety*, a group of relatives that resemble one set of traits, its
*type*. A newborn that is far from the type of its parent's variety founds a new variety. That is
*counted* as a species once it has lasted and spread. Until then its members stay in the species
that it came from. Distance is measured on *signs*: the level, the mind level, the body rule and the
scent. A *root* is a species founded by an organism with no parent.
"""

import dataclasses
import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from alife.jit.compiled import count_bits, i64, inlined, kernel, scratch, u64
from alife.jit.structs import Struct, array, constant, counter, enlarged, link, record_type
from alife.organisms.birth_and_death import take_cursor
from alife.organisms.body.roles import Roles
from alife.organisms.body.shape import shape_text
from alife.organisms.heredity import Heredity
from alife.organisms.population import Population
from alife.organisms.records import N_SIGNS
from alife.organisms.traits.listed import TRAITS
from alife.terms import NO_RULE, NOBODY, Array, Arrays, Record

STEPS_BETWEEN_REVIEWS = 20
NO_SPECIES = 0
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_N_NAMES = len(_SYLLABLES) ** 3
_STRIDE = 104_729  # a prime, so that the first `_N_NAMES` numbers all get different names

# A variety as a kernel founds it. A root has no source.
FOUNDING = record_type(("number", "i8"), ("source", "i8"), ("step", "i8"), ("signs", "i8", N_SIGNS))
_SIGNS = ("level", "mind_level", "body_rule", "scent")

Type = dict[str, Any]  # the level, and each trait as users see it


@dataclasses.dataclass
class Variety:
    """A variety is a group of relatives with similar traits, which may become a species."""

    signs: list[int]  # of its type: the level, and each trait's
    source: int  # the nearest variety that it descends from and that is still kept
    species: int  # its own number, once it is counted
    founded: int
    counted: int | None = None
    parent: int = NO_SPECIES  # the species that it was counted out of
    type: Type = dataclasses.field(default_factory=dict)  # once it is counted
    body: str = ""  # that of its type, as text


class Species(Struct):
    """This class keeps a world's species, and the groups of relatives that may become species."""

    population: Population = link()
    distance: float = constant(float)
    has_minds: bool = constant(bool)
    roots: Array = array(FOUNDING)  # the varieties with no source, which are kept for ever
    foundings: Array = array(FOUNDING)  # the others, until Python has entered them in `varieties`
    n_foundings: int = counter()
    next_number: int = counter()
    has_new_root: int = counter()  # whether any root has no type yet

    def __init__(self, keys: Any, population: Population, heredity: Heredity, seed: int) -> None:
        self._keys, self.population = keys, population
        self._traits = [t for kind in TRAITS if (t := heredity.traits[kind.name]).keys]
        self._in_use = [0, *(n for n, t in enumerate(TRAITS, 1) if heredity.traits[t.name].keys)]
        self.distance, self.has_minds = keys.distance, heredity.has_minds
        self.roots = self.foundings = np.zeros(0, FOUNDING)
        self._varieties: dict[int, Variety] = {}
        self.listeners: list[Callable[[int, Variety], None]] = []  # hear of each that is counted
        self.next_number, self._salt = 1, seed % _N_NAMES
        self.opened_step = 0  # a root that an event places is counted in the step that it opens

    @property
    def varieties(self) -> dict[int, Variety]:
        """Return the groups of similar relatives that are or may become species, by number.

        The dict is in ascending order. Groups that kernels have founded since the last call are
        added to it first.
        """
        if self.n_foundings:
            new, known = self.foundings[: self.n_foundings], self._varieties
            facts = (new["number"], new["source"], new["step"], new["signs"][:, self._in_use])
            for number, source, step, signs in zip(*(e.tolist() for e in facts), strict=True):
                known[number] = Variety(signs, source, known[source].species, step)
            self.n_foundings = 0
        return self._varieties

    def counted(self) -> list[tuple[int, Variety]]:
        """Return the number and the record of each species that the world still remembers.

        A species is forgotten soon after it dies out, unless its founder had no parent.
        """
        return [(n, each) for n, each in self.varieties.items() if each.counted is not None]

    def name_of(self, number: int) -> str | None:
        """Return the made-up name of the species with this number, or None for NO_SPECIES."""
        if number == NO_SPECIES:
            return None
        n_rounds, place = divmod(number, _N_NAMES)
        place = (place * _STRIDE + self._salt * 7919) % _N_NAMES
        syllables = [_SYLLABLES[place // len(_SYLLABLES) ** n % len(_SYLLABLES)] for n in range(3)]
        return "".join(syllables).capitalize() + (f" {n_rounds + 1}" if n_rounds else "")

    def names(self, numbers: Array) -> Array:
        """Return an array of the names of the species with these numbers."""
        distinct, indices = np.unique(numbers, return_inverse=True)
        return np.array([*map(self.name_of, distinct.tolist())], object)[indices]

    def root_names(self) -> set[str | None]:
        return {self.name_of(number) for number in self.roots["number"].tolist()}

    def make_room(self) -> None:
        """Let the kernel that sorts newborns into species go on, after it has stopped at one.

        If that newborn has a parent, make room to record more groups of relatives. If it has none,
        found a new species for it.
        """
        population = self.population
        child = population.table[population.order[population.cursor]]
        if child["parent"] != NOBODY:
            self.foundings = enlarged(self.foundings, len(self.foundings) + 64)
            return
        number, step = self.next_number, max(int(child["born"]), self.opened_step)
        self.varieties[number] = Variety(self._signs_of(child), NO_SPECIES, number, step, step)
        self.next_number, self.has_new_root = number + 1, True
        self._list_roots()

    def draw_roots(self, roles: Roles) -> None:
        """Choose the typical member of each new species that was founded with no parent.

        That could not be done at the founding, when the body's cells had no roles yet.
        """
        self.has_new_root = False
        for number in self.roots["number"].tolist():
            if not self._varieties[number].body:
                self._choose_type(number, roles)

    def review(self, step: int, roles: Roles) -> None:
        """Make a species of each group of similar relatives that is old and numerous enough.

        Groups that no organism belongs to are first forgotten, unless their founder had no parent.
        """
        population = self.population
        sizes = Counter(population.column("variety").tolist())
        in_use = {*population.column("species").tolist(), *self.roots["number"].tolist()}
        self._keep_only({*sizes, *in_use})
        for number in sorted(n for n, size in sizes.items() if size >= self._keys.members):
            variety = self._varieties[number]
            if variety.counted is None and step - variety.founded >= self._keys.lasting:
                self._count(number, step)
                self._choose_type(number, roles)

    def arrays(self) -> Arrays:
        varieties = {number: vars(variety) for number, variety in self.varieties.items()}
        text = json.dumps([self.next_number, self._salt, varieties]).encode()
        members = {f"organisms/{n}": self.population.column(n) for n in ("variety", "species")}
        return members | {"species": np.frombuffer(text, np.uint8)}

    def restore(self, arrays: Arrays) -> None:
        self.next_number, self._salt, stored = json.loads(arrays["species"].tobytes())
        self._varieties = {int(number): Variety(**each) for number, each in stored.items()}
        self._keep_only(set(self._varieties))
        names = {"level", *(trait.name for trait in self._traits)}
        for each in self._varieties.values():
            lacks_type = each.counted is not None and set(each.type) != names
            if lacks_type or np.array(each.signs, np.int64).shape != (len(names),):
                raise ValueError("species")
        members = self.population.table[: self.population.n]
        for name in ("variety", "species"):
            members[name] = arrays[f"organisms/{name}"]
            if not np.isin(members[name], list(self._varieties)).all():
                raise ValueError("species")
        types = [self._all_signs(self._varieties[n]) for n in members["variety"].tolist()]
        members["type"] = np.reshape(types, (-1, N_SIGNS))
        self._list_roots()

    def _signs_of(self, organism: Record) -> list[int]:
        return [int(organism[_SIGNS[n]]) for n in self._in_use]

    def _all_signs(self, variety: Variety) -> list[int]:
        """Return the level, mind level, body rule and scent that typify a group of relatives.

        A trait that is switched off gets the value that kernels use for its absence.
        """
        signs = dict(zip(self._in_use, variety.signs, strict=True))
        return [signs.get(n, unused) for n, unused in enumerate((0, 0, NO_RULE, 0))]

    def _list_roots(self) -> None:
        roots = ((n, each) for n, each in self._varieties.items() if each.source == NO_SPECIES)
        rows = [(n, NO_SPECIES, each.founded, self._all_signs(each)) for n, each in roots]
        self.roots = np.array(rows, FOUNDING)

    def _types(self, organisms: Array) -> list[Type]:
        columns = {"level": organisms["level"].tolist()}
        for trait in self._traits:
            columns[trait.name] = [*map(trait.shown, organisms[trait.name].tolist())]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _keep_only(self, numbers: set[int]) -> None:
        """Forget every species and candidate species except those with these numbers.

        Each that is kept is linked to its nearest ancestor that is also kept.
        """
        known = self.varieties
        for variety in known.values():  # a source comes first, and so is already linked
            if variety.source and variety.source not in numbers:
                variety.source = known[variety.source].source
        self._varieties = {n: each for n, each in known.items() if n in numbers}

    def _members(self, numbers: Sequence[int]) -> Array:
        return self.population.slots[np.isin(self.population.column("variety"), numbers)]

    def _count(self, number: int, step: int) -> None:
        """Promote a group of similar relatives to a species.

        The groups that descend from it join the new species, unless they are species already.
        """
        own, moved = self._varieties[number], {number}
        own.parent, own.species, own.counted = own.species, number, step
        for other, variety in self._varieties.items():
            if variety.counted is None and variety.source in moved:
                variety.species = number
                moved.add(other)
        self.population.table["species"][self._members([*moved])] = number

    def _choose_type(self, number: int, roles: Roles) -> None:
        """Record the traits and body of a species' typical member, and announce the species.

        Of the members with the commonest traits, the typical one is the oldest of those nearest to
        full size. The species is announced by calling each function in `listeners`.
        """
        table, slots = self.population.table, self._members([number])
        types = [tuple(each.items()) for each in self._types(table[slots])]
        commonest, _ = Counter(types).most_common(1)[0]
        alike = table[slots[[each == commonest for each in types]]]
        chosen = alike[abs(alike["n_cells"] - alike["full_size"]).argmin()]
        variety = self._varieties[number]
        variety.type, variety.signs = dict(commonest), self._signs_of(chosen)
        variety.body = shape_text(roles.shape_of(chosen), roles.table, with_kinds=False)
        table["type"][slots] = self._all_signs(variety)
        self._list_roots()
        for listener in self.listeners:
            listener(number, variety)


@inlined
def _read_signs(species: Species, organism: Record, signs: Array) -> None:
    signs[0], signs[1] = organism.level, organism.mind_level * species.has_minds
    signs[2], signs[3] = organism.body_rule, organism.scent


@inlined
def _distance(one: Array, other: Array) -> int:
    """Return how different two organisms' traits are, for sorting them into species.

    Each argument holds a level, a mind level, a body rule and a scent. The result is the gaps in
    the two levels, plus the number of bits that differ in the rule and the scent.
    """
    of_levels = abs(one[0] - other[0]) + abs(one[1] - other[1])
    return of_levels + i64(count_bits(u64(one[2] ^ other[2])) + count_bits(u64(one[3] ^ other[3])))


@inlined
def _join(child: Record, variety: int, species: int, signs: Array) -> None:
    child.variety, child.species = variety, species
    for sign in range(N_SIGNS):
        child.type[sign] = signs[sign]


@inlined
def _join_a_root(species: Species, child: Record, signs: Array) -> bool:
    """Put a parentless newborn in the first similar species that was also founded with no parent.

    Return whether there is one.
    """
    for root in species.roots:
        if _distance(signs, root.signs) < species.distance:
            _join(child, root.number, root.number, root.signs)
            return True
    return False


@inlined
def _follow_or_found(species: Species, child: Record, parent: Record, signs: Array) -> bool:
    """Put a newborn in its parent's group of similar relatives, or found a new group for it.

    It founds one if its traits are too different. Return false if there is no room to record that.
    """
    inherited = scratch(N_SIGNS, np.int64)
    _read_signs(species, parent, inherited)
    if _distance(signs, inherited) == 0 or _distance(signs, parent.type) < species.distance:
        _join(child, parent.variety, parent.species, parent.type)
        return True
    if species.n_foundings == species.foundings.size:
        return False
    founding = species.foundings[species.n_foundings]
    founding.number, founding.source = species.next_number, parent.variety
    founding.step = child.born
    for sign in range(N_SIGNS):
        founding.signs[sign] = signs[sign]
    _join(child, founding.number, parent.species, signs)
    species.n_foundings += 1
    species.next_number += 1
    return True


@kernel
def sort_newborns(species: Species) -> bool:
    """Give each newborn its species, and its variety: the group of relatives that it resembles.

    Return true to ask Python for room to record a variety, or for a new species for a newborn with
    no parent.
    """
    population, signs = species.population, scratch(N_SIGNS, np.int64)
    first = max(take_cursor(population), population.n - population.n_born)
    for index in range(first, population.n):
        child = population.table[population.order[index]]
        _read_signs(species, child, signs)
        if child.parent == NOBODY:
            is_sorted = _join_a_root(species, child, signs)
        else:
            parent = population.table[child.parent_slots[0]]
            is_sorted = _follow_or_found(species, child, parent, signs)
        if not is_sorted:
            population.cursor = index
            return True
    return False
