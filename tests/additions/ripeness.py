"""A sense: how many of the wild cells within reach have outlived the step of their birth."""

from alife.senses.sense import Sense

NEWBORN = -3

RIPE = Sense("ripe", marks=lambda world: world.field.occupant < NEWBORN)
