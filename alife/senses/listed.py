"""Every built-in sense, and the features that a world has of them."""

from collections.abc import Collection

from alife.senses import food, ground
from alife.terms import FEATURES

_OF_FOOD, _OF_GROUND = (food.RED, food.BLUE, food.CUE, food.WORTH), (ground.LIGHT, ground.EFFORT)
SENSES = {sense.name: sense for sense in (*_OF_FOOD, *_OF_GROUND)}
OPTIONAL = tuple(sense.name for sense in _OF_GROUND)  # what `organisms.senses` can name
SIGNS = ("red", "blue", "cue")  # those that the built-in learners see, where food has kinds


def features_for(wanted: Collection[str]) -> tuple[str, ...]:
    """The usual ones, and then these senses with any that they need. Mechanisms' come last."""
    needed = {need for name in wanted if name in SENSES for need in SENSES[name].needs}
    built_in = (*FEATURES, *(name for name in SENSES if name in wanted or name in needed))
    return (*built_in, *sorted({*wanted} - {*built_in}))
