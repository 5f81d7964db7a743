"""Let bodies that touch give gifts, which are worth more to the taker than they cost the giver."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from alife.extensions.declarations import Action, State
from alife.mechanisms.now import Now
from alife.mechanisms.protocol import Mechanism
from alife.settings import MECHANISM_GENES, MECHANISM_SETTINGS
from alife.terms import Array


class Gifts(Mechanism):
    """The mechanism `gifts` lets each body give energy to one that it touches.

    The taker is chosen at random, and can get more than the giver loses. The action `give`, from 0
    to 1, says how much of a full gift an organism gives. The mechanism measures `give` and the
    `relatedness` of takers to givers, which is the slope of the takers' `tag` against the givers',
    in logarithms.
    """

    actions = {"give": Action(heeds=[])}
    shared = {"relatedness": State(start=np.inf, dtype="float64")}  # infinite until there is one
    settings = MECHANISM_SETTINGS["gifts"]
    genes = MECHANISM_GENES["gifts"]

    def apply(self, now: Now) -> None:
        givers, takers = self._pairs(now)
        given = now.give(givers, takers, now.setting("cost") * now.action("give")[givers])
        now.feed((now.setting("benefit") - 1) * np.bincount(takers, given, len(now)))
        tags = np.log(now.gene("tag").astype(float))
        now.shared["relatedness"] = _slope(tags[givers], tags[takers])

    def measure(self, now: Now) -> Mapping[str, ArrayLike | None]:
        relatedness = now.shared["relatedness"]
        return {
            "give": now.action("give"),
            "relatedness": relatedness if np.isfinite(relatedness) else None,
        }

    def _pairs(self, now: Now) -> tuple[Array, Array]:
        """Choose who gives a gift to whom, and return the rows of the givers and of the takers.

        Each giver picks at random a body that it touches. Each pair is then selected with the
        chance in the setting `shuffle`, and the takers are shuffled among the selected pairs.
        """
        bodies, neighbours = now.touching
        givers, firsts, counts = np.unique(bodies, return_index=True, return_counts=True)
        which, coin, order = now.random(3)[givers].T
        takers = neighbours[firsts + (which * counts).astype(int)]
        shuffled = np.flatnonzero(coin < now.setting("shuffle"))
        takers[shuffled] = takers[shuffled[order[shuffled].argsort()]]
        return givers, takers


def _slope(of_givers: Array, of_takers: Array) -> float:
    """Return Hamilton's relatedness between the givers and the takers of gifts.

    That is the slope of the regression of a gene's value in the takers on its value in the givers.
    """
    if len(np.unique(of_givers)) < 2:
        return np.inf
    return np.cov(of_givers, of_takers)[0, 1] / of_givers.var(ddof=1)
