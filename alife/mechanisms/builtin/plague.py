"""Add a disease that spreads by touch, and a gene for resistance that costs energy."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from alife.extensions.declarations import State
from alife.mechanisms.now import Now
from alife.mechanisms.protocol import Mechanism
from alife.settings import MECHANISM_GENES, MECHANISM_SETTINGS


class Plague(Mechanism):
    """The mechanism `plague` spreads a disease between bodies that touch.

    The sick pay in every step until they recover, and can then catch it again. Offspring are born
    well. Every organism pays for its inherited resistance, whether it is sick or not. The mechanism
    measures `sick` and `resistance`, and adds the sense `sick`.
    """

    memory = {"sick": State(inherit=False)}
    senses = ["sick"]
    settings = MECHANISM_SETTINGS["plague"]
    genes = MECHANISM_GENES["plague"]

    def apply(self, now: Now) -> None:
        was_sick, resistance = now.memory["sick"] > 0, now.gene("resistance")
        body, neighbour = now.touching
        n_sources = np.bincount(body[was_sick[neighbour]], minlength=len(now))
        escape = (1 - now.setting("outbreak")) * (1 - now.setting("contagion")) ** n_sources
        chance = now.random()
        falls_ill = chance < (1 - escape) * (1 - resistance)
        sick = np.where(was_sick, chance >= now.setting("recovery"), falls_ill)
        now.memory["sick"] = sick
        now.charge(now.setting("cost") * sick + now.setting("price") * resistance)

    def measure(self, now: Now) -> Mapping[str, ArrayLike]:
        return {"sick": now.memory["sick"], "resistance": now.gene("resistance")}
