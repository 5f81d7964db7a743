"""A scent that organisms can leave, at a price. Nothing says what it means."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from alife.extensions.declarations import Action, Field
from alife.mechanisms.now import Now
from alife.mechanisms.protocol import Mechanism
from alife.settings import MECHANISM_SETTINGS


class Scent(Mechanism):
    fields = {"scent": Field(spread="spread", decay="decay")}
    senses = ["scent"]
    actions = {"mark": Action(heeds=["food", "predator", "crowd"])}
    settings = MECHANISM_SETTINGS["scent"]

    def apply(self, now: Now) -> None:
        now.deposit("scent", now.setting("strength") * now.size * now.action("mark"))
        now.charge(now.setting("cost") * now.action("mark"))

    def measure(self, now: Now) -> Mapping[str, ArrayLike]:
        return {"mark": now.action("mark"), "scent": now.field("scent").mean(dtype=np.float64)}
