"""A trait of any length, with a law: a string of genes, of which each dark one takes more light."""

from typing import Annotated

import numpy as np
from pydantic import Field

from alife.traits.trait import Trait
from alife.values import Chance, Switchable


class Pigment(Trait):
    class Keys(Switchable):
        """Dark bodies take more light."""

        mutation: Chance = Field(default=0.5, description="The chance of one more gene.")

    name = key = "pigment"
    changing, dtype, is_text = ("mutation",), "i4", True
    Given = Annotated[str | None, Field(description="A string of `o` and `x`.")]

    def __init__(self):
        self.strings = []

    def start(self):
        return self.read("o")

    def mutated(self, values, lots):
        n_more = lots.uniform("pigment mutates") < self.keys.mutation
        genes = zip(values, n_more, lots.below("pigment gene", 2), strict=True)
        return np.array(
            [self.read(self.strings[old] + "ox"[gene] * int(n)) for old, n, gene in genes]
        )

    def express(self, organisms):
        n_dark = np.array([each.count("x") for each in self.strings], int)
        organisms["light_share"] *= 1 + n_dark[organisms["pigment"]]

    def shown(self, value):
        return None if value == self.absent else self.strings[value]

    def read(self, given):
        if given not in self.strings:
            self.strings.append(given)
        return self.strings.index(given)

    def arrays(self, rows):
        return {"pigment": self.column(rows.organisms["pigment"]).astype(str)} if self.keys else {}

    def restore(self, rows, arrays):
        stored = arrays["pigment"].tolist() if self.keys else None
        rows.organisms["pigment"] = self.absent if stored is None else [*map(self.read, stored)]
