"""Check and carry out what a user asks of `World.place`, `draw`, `erase` and `change`."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from alife.automaton.geometry import OUTSIDE
from alife.errors import InputError
from alife.jit import draws
from alife.scenario.keys.events import Place
from alife.scenario.reading.messages import validate_section
from alife.scenario.reading.named_files import find_file, relocate_files
from alife.scenario.reading.python_values import plain_document
from alife.terms import Array
from alife.values import plain_key
from alife.world import placing
from alife.world.simulation import Simulation
from alife.world.specimens import fitting, releasing
from alife.world.specimens.specimen import Specimen


def as_changes(given: object) -> dict[str, Any]:
    """Return a user's changes as plain Python values, or refuse them if they are not a dict."""
    if not isinstance(given, Mapping):
        raise InputError('give the changes as a dict, like {"organisms.mutation": 0}.')
    return plain_document(given)


def cells_in_mask(world: Simulation, given: ArrayLike) -> Array:
    """Check a user's [row, column] mask, and return the flat index of each cell that it marks."""
    mask, shape = np.asarray(given), world.cell_grid.rocks.shape
    if mask.shape != shape or not (mask.dtype == np.bool_ or np.isin(mask, (0, 1)).all()):
        raise InputError(
            f"the mask must be true or false for each cell, so of shape {shape}, but is of "
            f"shape {mask.shape} and type {mask.dtype}. Begin with np.zeros_like(world.cells)."
        )
    return np.flatnonzero(mask)


def place(
    world: Simulation,
    cells: Iterable[Iterable[int]] | Specimen,
    at: tuple[int, int] | None,
    arguments: dict[str, Any],
    traits: dict[str, Any],
) -> int:
    """Check the arguments of `World.place`, add the organism that they describe, and return its id.

    `arguments` holds the other named arguments of that method, and `traits` its further keywords.
    """
    world.check_between_steps()
    if world.scenario.organisms is None:
        raise InputError("the bare automaton has no organisms. Use `draw` to make cells live.")
    wanted = _as_place(cells if isinstance(cells, Specimen) else None, arguments, traits)
    if isinstance(cells, Specimen):
        body = _body_of_specimen(world, wanted, at)
    elif at is None:
        body = _cell_numbers(cells, world.cell_grid.rocks.shape)
    else:
        raise InputError("`at` is for a Specimen. These cells say where they are.")
    placing.check_body(world, body)
    return int(releasing.release(world, np.array([body]), fitting.with_own_label(world, wanted))[0])


def _as_place(
    specimen: Specimen | None, arguments: dict[str, Any], traits: dict[str, Any]
) -> Place:
    """Convert the arguments of `World.place` into the checked `place` section of an event."""
    level = arguments["level"]
    if specimen and level not in (None, specimen.level):
        raise InputError(
            f"level: the specimen says this, and is of level {specimen.level}. For another, "
            f"place specimen.changed(level={level!r})."
        )
    traits = {plain_key(name): value for name, value in traits.items()}
    for key in traits.keys() & arguments.keys():
        raise InputError(f"write this argument as `{key}`.")
    given = plain_document(traits | arguments | {"level": 1 if level is None else level})
    if "specimen" in given:
        raise InputError("give the Specimen first, in place of the cells.")
    for key in given.keys() & {"n", "band", "region"}:
        raise InputError(f"`{key}` is for an event. `place` makes one organism, where you say.")
    keys = relocate_files(given, find_file)
    return validate_section(Place, keys | {"specimen": specimen} if specimen else keys)


def _body_of_specimen(world: Simulation, wanted: Place, at: tuple[int, int] | None) -> list[int]:
    grid = world.field.grid
    assert wanted.specimen
    if at is None:
        key = draws.key_for(world.seed, world.population.next_id, draws.named("place"))
        for body in releasing.free_bodies(world, wanted, key):
            return body.tolist()
        raise InputError("there is no room for this specimen. Erase some cells first.")
    corner = divmod(_cell_numbers([at], grid[:2])[0], grid.width)
    body = releasing.body_at(grid, wanted.specimen.cells, *corner)
    if OUTSIDE in body:
        raise InputError(f"at {corner}, this specimen would lie over the field's edge. Move it.")
    return body


def _cell_numbers(cells: Iterable[Iterable[int]], shape: tuple[int, ...]) -> list[int]:
    try:
        pairs = [(operator.index(row), operator.index(column)) for row, column in cells]
    except (TypeError, ValueError):
        raise InputError(
            "give the cells as pairs of whole numbers, like [(4, 1), (4, 2), (5, 2)]. "
            "np.argwhere(mask) makes them from a mask. For a file, give Specimen.load(path)."
        ) from None
    for row, column in pairs:
        if not (0 <= row < shape[0] and 0 <= column < shape[1]):
            raise InputError(
                f"the cell {(row, column)} is off the field, whose rows go from 0 to "
                f"{shape[0] - 1} and columns from 0 to {shape[1] - 1}."
            )
    return [row * shape[1] + column for row, column in pairs]
