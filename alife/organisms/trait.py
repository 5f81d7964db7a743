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
    """Holds some organisms' rows of the population's table, and their genes as [organism, gene]."""

    organisms: Array
    genes: Array


class Births(NamedTuple):
    """Holds what is needed to work out one trait of some newborns when a pedigree is replayed.

    `first` and `second` are the trait's values in each newborn's two parents, in random order. With
    only one parent, they are the same.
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
    in_logs: ClassVar[str]  # the meaning of its column in `lives`, for the manual
    dtype: ClassVar[str] = "i2"
    absent: ClassVar[int] = -1  # its value where it is switched off
    is_text: ClassVar[bool] = False  # in `lives`, where it is otherwise a whole number
    is_renumbered: ClassVar[bool] = False  # whether the numbers of the dead may be used again
    has_colouring: ClassVar[bool] = True
    ladder: ClassVar[Sequence[str]] = ()  # the colours of 1, 2 and so on, if it has an order

    def follow(self, biology: Any) -> None:
        """Read this trait's settings from the scenario's `organisms` section.

        This is called when the world is made, and whenever the section changes.
        """
        self.biology, self.keys = biology, getattr(biology, self.key)

    # What each trait must say.

    def start(self) -> int:
        """Return this trait's value in an organism that has no parent."""
        raise NotImplementedError

    # What a trait may say.

    def shown(self, value: int) -> Any:
        """Convert the number that stores this trait in an organism into the value users see."""
        return None if value == self.absent else value

    def read(self, given: Any) -> int:
        """Convert a value of this trait, as users write it, into the number that stores it."""
        return given

    @classmethod
    def check_placed(cls, place: Any, biology: Any) -> str | None:
        """Return an error message if organisms are to be placed with a forbidden value of a trait.

        `place` is the scenario's description of those organisms, and `biology` is its `organisms`
        section. Return None if all is well.
        """
        if getattr(place, cls.name) is not None and getattr(biology, cls.key) is None:
            return (
                f"there are no {cls.name.replace('_', ' ')}s here. Set organisms.{cls.key}: true."
            )
        return None

    # For the neutral control of MODES, which deals a run's mutations out afresh.

    @staticmethod
    def mutations(own: Array, inherited: Array, is_merger: Array) -> Array:
        """Return a code for how this trait mutated at each birth, or 0 where it did not.

        `own` holds the newborns' values of the trait, and `inherited` their parents'. By default
        every mutant gets a different code.
        """
        return np.where((own != inherited) & ~is_merger, -2 - np.arange(len(own)), 0)

    @staticmethod
    def passed_on(birth: Births) -> Array:
        """Return this trait's value in each newborn, given its parents' values and its mutation."""
        return np.where(birth.mutations, birth.mutations, birth.first)

    # How the rest of the program uses it.

    def of(self, rows: OrganismRows, slot: int) -> Any:
        """Return one organism's value of this trait, as users see it."""
        return self.shown(int(rows.organisms[self.name][slot]))

    def columns(self, rows: OrganismRows) -> Arrays:
        """Return the columns that this trait adds to the table `lives`, for some organisms."""
        return {self.name: self.column(rows.organisms[self.name])}

    def packed(self, rows: OrganismRows) -> Arrays:
        """Return dead organisms' values of this trait, in a form that can wait to be logged.

        The log uses this for a trait that sets `is_renumbered`, whose numbers may soon mean other
        values.
        """
        return self.columns(rows)

    def unpacked(self, packed: Arrays) -> Arrays:
        """Turn values of this trait that were waiting to be logged into columns of `lives`.

        The argument is several results of the method `packed`, joined end to end.
        """
        return packed

    def column(self, values: Array) -> Array:
        """Convert an array of the numbers that store this trait into the values that users see."""
        distinct, indices = np.unique(values, return_inverse=True)
        shown = [self.shown(value) for value in distinct.tolist()]
        return np.array(shown, object if None in shown or self.is_text else int)[indices]

    def arrays(self, rows: OrganismRows) -> Arrays:
        """Return the organisms' values of this trait, as named arrays for a checkpoint."""
        return {f"organisms/{self.name}": rows.organisms[self.name]}

    def restore(self, rows: OrganismRows, arrays: Arrays) -> None:
        """Load the organisms' values of this trait from a checkpoint.

        The checkpoint may lack them if the trait is switched off.
        """
        name = f"organisms/{self.name}"
        rows.organisms[self.name] = arrays[name] if self.keys else arrays.get(name, self.absent)
