"""A trait that is shown as text: a string of dark genes, which grows by one at each birth."""

from typing import Annotated

from pydantic import Field

from alife.organisms.trait import Trait
from alife.values import Switchable


class Pigment(Trait):
    class Keys(Switchable):
        """Bodies grow darker from each generation to the next."""

        start: int = Field(default=1, description="The dark genes of one with no parent.")

    name = key = "pigment"
    changing, is_text = ("start",), True
    in_logs = "An `x` for each dark gene."
    Given = Annotated[str | None, Field(description="A string of `x`.")]

    def start(self):
        return self.keys.start

    def shown(self, value):
        return None if value == self.absent else "x" * value

    def read(self, given):
        return len(given)
