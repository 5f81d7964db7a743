"""The two kinds of food, the cue that they have changed places, and what a move is really worth."""

from alife.senses.sense import Sense, Sight
from alife.terms import Array


def _red(sight: Sight) -> Array:
    return sight.feature("food") - sight.feature("blue")


def _worth(sight: Sight) -> Array:
    menu = sight.world.menu()
    return menu.red * _red(sight) + menu.blue * sight.feature("blue")


RED = Sense("red", read=_red, needs=("blue",))
BLUE = Sense("blue", marks=lambda world: world.soil.is_blue)
CUE = Sense("cue", read=lambda sight: sight.world.menu().cue)
WORTH = Sense("worth", read=_worth, needs=("blue",))
