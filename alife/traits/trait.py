"""What a trait is. Scenarios, checkpoints, logs, `Organism`, `place`, colourings and MODES read it.

An organism carries a trait as one whole number, in its row of the table, where kernels can read
it. A trait of any size keeps each distinct value once, in its own instance, and gives organisms
its number. It then overrides `arrays` and `restore`. How a trait is passed on is compiled, in
`alife.organisms.heredity`.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from alife.terms import Array, Arrays
from alife.values import Section


class Rows(NamedTuple):
    """Some organisms."""

    organisms: Array
    genes: Array


class Births(NamedTuple):
    """Some births in a pedigree. The two parents are in random order, or the same one twice."""

    first: Array
    second: Array
    mutations: Array
    coins: Array  # random bits
    max_level: int


class Trait:
    """Each world has an instance of every trait. `keys` is None where it is switched off."""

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
        """Take up the scenario's `organisms` section, at first and whenever it changes."""
        self.biology, self.keys = biology, getattr(biology, self.key)

    # What each trait must say.

    def start(self) -> int:
        """Return the value of an organism with no parent."""
        raise NotImplementedError

    # What a trait may say.

    def shown(self, value: int) -> Any:
        """Return a value as users see it."""
        return None if value == self.absent else value

    def read(self, given: Any) -> int:
        """Return the value that users see as `given`."""
        return given

    @classmethod
    def check_placed(cls, place: Any, biology: Any) -> str | None:
        """Return why these organisms cannot be placed in such a world, if they cannot."""
        if getattr(place, cls.name) is not None and getattr(biology, cls.key) is None:
            return (
                f"there are no {cls.name.replace('_', ' ')}s here. Set organisms.{cls.key}: true."
            )
        return None

    # For the neutral control of MODES, which deals a run's mutations out afresh.

    @staticmethod
    def mutations(own: Array, inherited: Array, is_merger: Array) -> Array:
        """Return what happened at each birth. By default each mutant has a number of its own."""
        return np.where((own != inherited) & ~is_merger, -2 - np.arange(len(own)), 0)

    @staticmethod
    def passed_on(birth: Births) -> Array:
        return np.where(birth.mutations, birth.mutations, birth.first)

    # How the rest of the program uses it.

    def of(self, rows: Rows, slot: int) -> Any:
        return self.shown(int(rows.organisms[self.name][slot]))

    def columns(self, rows: Rows) -> Arrays:
        """Return its columns of the table `lives`."""
        return {self.name: self.column(rows.organisms[self.name])}

    def packed(self, rows: Rows) -> Arrays:
        """Return what the log keeps of the dead until it is written, if it `is_renumbered`."""
        return self.columns(rows)

    def unpacked(self, packed: Arrays) -> Arrays:
        """Return its columns, from the `packed` arrays of many, each joined end to end."""
        return packed

    def column(self, values: Array) -> Array:
        distinct, indices = np.unique(values, return_inverse=True)
        shown = [self.shown(value) for value in distinct.tolist()]
        return np.array(shown, object if None in shown or self.is_text else int)[indices]

    def arrays(self, rows: Rows) -> Arrays:
        """Return its part of a checkpoint."""
        return {f"organisms/{self.name}": rows.organisms[self.name]}

    def restore(self, rows: Rows, arrays: Arrays) -> None:
        """Read its part of a checkpoint. One from before the trait existed does not have it."""
        name = f"organisms/{self.name}"
        rows.organisms[self.name] = arrays[name] if self.keys else arrays.get(name, self.absent)
