"""Add a scent that organisms can pay to leave. It has no built-in meaning."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from alife.extensions.declarations import Action, Field
from alife.mechanisms.now import Now
from alife.mechanisms.protocol import Mechanism
from alife.settings import MECHANISM_SETTINGS


class Scent(Mechanism):
    """The mechanism `scent` lets organisms pay to mark the ground under them with a scent.

    The scent spreads and fades, and has no meaning but what evolution or learning gives it. The
    action `mark`, from 0 to 1, says how much an organism leaves. The mechanism measures `mark` and
    the mean `scent`, and adds the sense `scent`.
    """

    fields = {"scent": Field(spread="spread", decay="decay")}
    senses = ["scent"]
    actions = {"mark": Action(heeds=["food", "predator", "crowd"])}
    settings = MECHANISM_SETTINGS["scent"]

    def apply(self, now: Now) -> None:
        now.deposit("scent", now.setting("strength") * now.size * now.action("mark"))
        now.charge(now.setting("cost") * now.action("mark"))

    def measure(self, now: Now) -> Mapping[str, ArrayLike]:
        return {"mark": now.action("mark"), "scent": now.field("scent").mean(dtype=np.float64)}
