"""Every sense, and the features that a world has of them."""

from collections.abc import Collection

from alife.senses import food
from alife.terms import FEATURES

SENSES = {sense.name: sense for sense in (food.RED, food.BLUE, food.CUE, food.WORTH)}
SIGNS = ("red", "blue", "cue")  # those that the built-in learners see, where food has kinds


def features_for(wanted: Collection[str]) -> tuple[str, ...]:
    """The usual ones, and then these senses with any that they need."""
    needed = {need for name in wanted if name in SENSES for need in SENSES[name].needs}
    return (*FEATURES, *(name for name in SENSES if name in wanted or name in needed))
