"""A baseline that is told what the food is worth. It is the reference in the trials."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from alife.learners.protocol import Learner
from alife.learners.turn import Turn
from alife.settings import LEARNER_SETTINGS
from alife.terms import Array


class Oracle(Learner):
    also_sees = ("worth",)
    settings = LEARNER_SETTINGS["oracle"]

    def act(self, turn: Turn) -> tuple[ArrayLike, ArrayLike]:
        beyond = turn.feature("food_beyond")
        scores = turn.feature("worth") + turn.setting("beyond")[:, None] * beyond
        in_sight = (turn.feature("food") + beyond).sum(axis=1)
        directions = turn.best(np.where(turn.feature("room") > 0, scores, -np.inf))
        return directions, np.where(in_sight < turn.setting("leave"), 0, turn.speed)

    def explain(self, memory: Mapping[str, Array], shared: Mapping[str, Array]) -> str:
        return "It learns nothing. It is told what each move would give, and takes the best."
