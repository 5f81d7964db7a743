"""Define the base class of traits, for scenarios, checkpoints, logs, `Organism` and figures.

An organism carries a trait as one whole number, in its row of the table, where kernels can read it.
A trait of any size keeps each distinct value once, in its own instance, and gives organisms its
number. It then overrides `arrays` and `restore`. The traits are listed in
`alife.organisms.traits.listed`, and the kernel in `alife.organisms.heredity` passes them on.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from alife.terms import Array, Arrays
from alife.values import Section


class OrganismRows(NamedTuple):
    """These rows hold the records of some organisms, and their genes as [organism, gene]."""

    organisms: Array
    genes: Array


class Births(NamedTuple):
    """Births hold what `passed_on` needs to work out one trait for some newborns in a pedigree.

    The two parents are in random order, or are the same one twice.
    """

    first: Array
    second: Array
    mutations: Array
    coins: Array  # random bits
    max_level: int


class Trait:
    """A trait is something that an organism inherits. Each world has an instance of every trait.

    Its `keys`, the trait's section of the scenario, are None if it is switched off.
    """

    name: ClassVar[str]  # in the table, in `lives`, on `Organism` and in `place`
    key: ClassVar[str]  # its section of `organisms`
    Keys: ClassVar[type[Section]]  # whose docstring describes it in the manual
    changing: ClassVar[tuple[str, ...]] = ()  # those of its keys that events can set
    Given: ClassVar[Any]  # the type that `place` takes, with a description
    dtype: ClassVar[str] = "i2"
    absent: ClassVar[int] = -1  # its value where it is switched off
    is_text: ClassVar[bool] = False  # in `lives`, where it is otherwise a whole number
    is_renumbered: ClassVar[bool] = False  # whether the numbers of the dead may be used again
    has_colouring: ClassVar[bool] = True
    ladder: ClassVar[Sequence[str]] = ()  # the colours of 1, 2 and so on, if it has an order

    def follow(self, biology: Any) -> None:
        """Read the trait's settings from the `organisms` section, at first and on any change."""
        self.biology, self.keys = biology, getattr(biology, self.key)

    # What each trait must say.

    def start(self) -> int:
        """Return the value of an organism with no parent."""
        raise NotImplementedError

    # What a trait may say.

    def shown(self, value: int) -> Any:
        """Convert the number that an organism carries into the value that users see."""
        return None if value == self.absent else value

    def read(self, given: Any) -> int:
        """Convert a value as users write it into the number that an organism carries."""
        return given

    @classmethod
    def check_placed(cls, place: Any, biology: Any) -> str | None:
        """Return an error message if `place` gives this trait a value that the world forbids.

        `place` describes organisms to be placed, and `biology` is the `organisms` section. Return
        None if all is well.
        """
        if getattr(place, cls.name) is not None and getattr(biology, cls.key) is None:
            return (
                f"there are no {cls.name.replace('_', ' ')}s here. Set organisms.{cls.key}: true."
            )
        return None

    # For the neutral control of MODES, which deals a run's mutations out afresh.

    @staticmethod
    def mutations(own: Array, inherited: Array, is_merger: Array) -> Array:
        """Return the mutation at each birth, from the newborn's value and its parent's.

        0 means none. By default each mutant has a number of its own.
        """
        return np.where((own != inherited) & ~is_merger, -2 - np.arange(len(own)), 0)

    @staticmethod
    def passed_on(birth: Births) -> Array:
        """Return each newborn's value, given its parents' values and its mutation."""
        return np.where(birth.mutations, birth.mutations, birth.first)

    # How the rest of the program uses it.

    def of(self, rows: OrganismRows, slot: int) -> Any:
        """Return one organism's value as users see it."""
        return self.shown(int(rows.organisms[self.name][slot]))

    def columns(self, rows: OrganismRows) -> Arrays:
        """Return the trait's columns of the table `lives` for these organisms."""
        return {self.name: self.column(rows.organisms[self.name])}

    def packed(self, rows: OrganismRows) -> Arrays:
        """Return the values of the dead in a form that the log can keep until it is written.

        The log uses this if the trait `is_renumbered`.
        """
        return self.columns(rows)

    def unpacked(self, packed: Arrays) -> Arrays:
        """Return the trait's columns of the table `lives`, from concatenated `packed` results."""
        return packed

    def column(self, values: Array) -> Array:
        """Return an array of these values as users see them."""
        distinct, indices = np.unique(values, return_inverse=True)
        shown = [self.shown(value) for value in distinct.tolist()]
        return np.array(shown, object if None in shown or self.is_text else int)[indices]

    def arrays(self, rows: OrganismRows) -> Arrays:
        """Return the trait's part of a checkpoint."""
        return {f"organisms/{self.name}": rows.organisms[self.name]}

    def restore(self, rows: OrganismRows, arrays: Arrays) -> None:
        """Read the trait's values from a checkpoint, which may lack them if it is switched off."""
        name = f"organisms/{self.name}"
        rows.organisms[self.name] = arrays[name] if self.keys else arrays.get(name, self.absent)
