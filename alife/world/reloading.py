"""Make an instance of a user's subclass of World around a simulation from a checkpoint."""

from collections.abc import Mapping
from typing import Any, TypeVar

from alife.errors import InputError
from alife.world.base import WorldBase
from alife.world.mesa.saving import Arguments, saved_arguments
from alife.world.simulation import Simulation

Subclass = TypeVar("Subclass", bound=WorldBase)


def remake(
    kind: type[Subclass], simulation: Simulation, given: Arguments, saved: Mapping[str, Any]
) -> Subclass:
    """Make an instance of a subclass that has its own `__init__`, around a loaded simulation.

    That `__init__` gets the `given` arguments. If there are none, it gets those in `saved`, which
    is the section `mesa` of the checkpoint's header.
    """
    if given.args or given.kwargs:
        return _remake_with(kind, simulation, given)
    try:
        return _remake_with(kind, simulation, saved_arguments(kind, saved, simulation))
    except Exception as error:
        name = kind.__name__
        raise InputError(
            f"{name}.load could not run {name}.__init__. Give its arguments after the path, "
            f"as in {name}.load(path, ...), or use alife.World.load for the world without "
            f"your set-up. The cause: {error}"
        ) from error


def _remake_with(kind: type[Subclass], simulation: Simulation, arguments: Arguments) -> Subclass:
    """Run a subclass's `__init__` with these arguments, and then swap the loaded simulation in.

    `__init__` works on a simulation of its own, so nothing that it does can touch the loaded one.
    """
    world = kind.__new__(kind, *arguments.args, **arguments.kwargs)
    world._being_loaded = simulation
    kind.__init__(world, *arguments.args, **arguments.kwargs)
    del world._being_loaded
    world._roster.follow(simulation)
    return world
