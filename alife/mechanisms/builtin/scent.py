"""Add a scent that organisms can pay to leave. It has no built-in meaning."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from alife.extensions.declarations import Action, Field
from alife.mechanisms.now import Now
from alife.mechanisms.protocol import Mechanism
from alife.settings import MECHANISM_SETTINGS


class Scent(Mechanism):
    """Lets organisms pay to mark their cells with a scent, which spreads and can be sensed."""

    fields = {"scent": Field(spread="spread", decay="decay")}
    senses = ["scent"]
    actions = {"mark": Action(heeds=["food", "predator", "crowd"])}
    settings = MECHANISM_SETTINGS["scent"]

    def apply(self, now: Now) -> None:
        now.deposit("scent", now.setting("strength") * now.size * now.action("mark"))
        now.charge(now.setting("cost") * now.action("mark"))

    def measure(self, now: Now) -> Mapping[str, ArrayLike]:
        return {"mark": now.action("mark"), "scent": now.field("scent").mean(dtype=np.float64)}
