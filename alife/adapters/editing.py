"""Changing a World by hand, between its steps."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from alife.adapters.model import SimulationModel
from alife.adapters.organism import Organism
from alife.automaton.geometry import OUTSIDE
from alife.errors import InputError
from alife.jit import draws
from alife.rules.shape import read_shape
from alife.scenario.reading.messages import validate_section
from alife.scenario.reading.named_files import find_file, relocate_files
from alife.scenario.reading.python_values import plain_document
from alife.scenario.schema.events import Place
from alife.specimens.specimen import Specimen
from alife.terms import Array
from alife.values import plain_key
from alife.world.editing import painting, placing, settings
from alife.world.editing.specimens import releasing, sharing
from alife.world.simulation import Simulation


class EditableModel(SimulationModel):
    """The part of `World` that experiments are made with. What is refused changes nothing."""

    def change(self, changes: Mapping[str, Any]) -> None:
        """Set keys of the scenario from the next step on: `{"climate.equator.light": 0.3}`."""
        self._simulation.check_between_steps()
        settings.change(self._simulation, as_changes(changes))

    def place(
        self,
        cells: Iterable[Iterable[int]] | Specimen,
        level: int | None = None,
        learner: str | type | Mapping[str, Any] | None = None,
        energy: float = 20.0,
        *,
        mind_level: int | None = None,
        body_rule: str | None = None,
        at: tuple[int, int] | None = None,
        **traits: Any,
    ) -> Organism:
        """Make an organism of these (row, column) cells, which must be connected, and wild or dead.

        `level` is 1 by default. `learner` is a label in this world, or a new learner written as a
        rival is.

        In place of cells, a Specimen is copied: with the top left corner of its drawing `at` this
        row and column, or else wherever there is room. It gets a new label if the living members of
        its usual one share another memory than its own.
        """
        world = self._simulation
        world.check_between_steps()
        if world.scenario.organisms is None:
            raise InputError("the bare automaton has no organisms. Use `draw` to make cells live.")
        if isinstance(cells, Specimen) and level not in (None, cells.level):
            raise InputError(
                f"level: the specimen says this, and is of level {cells.level}. For another, "
                f"place specimen.changed(level={level!r})."
            )
        traits = {plain_key(name): value for name, value in traits.items()}
        for key in traits.keys() & {"level", "learner", "energy", "mind_level", "body_rule"}:
            raise InputError(f"write this argument as `{key}`.")
        traits |= {
            "level": 1 if level is None else level,
            "mind_level": mind_level,
            "body_rule": body_rule,
        }
        given = plain_document(traits | {"learner": learner, "energy": energy})
        if "specimen" in given:
            raise InputError("give the Specimen first, in place of the cells.")
        for key in given.keys() & {"n", "band", "region"}:
            raise InputError(f"`{key}` is for an event. This places one, where you say.")
        specimen = {"specimen": cells} if isinstance(cells, Specimen) else {}
        wanted = validate_section(Place, relocate_files(given, find_file) | specimen)
        if isinstance(cells, Specimen):
            body = _body_for(world, wanted, at)
        elif at is None:
            body = _numbered(cells, world.ground.rocks.shape)
        else:
            raise InputError("`at` is for a Specimen. These cells say where they are.")
        placing.check_body(world, body)
        self._roster.wake()
        ids = releasing.release(world, np.array([body]), sharing.kept_apart(world, wanted))
        return cast(Organism, self._roster.living[int(ids[0])])

    def draw(self, mask: ArrayLike) -> None:
        """Make the dead cells wild where `mask[row, column]` is true. Rocks stay."""
        painting.paint(self._simulation, self._marked(mask), live=True)

    def erase(self, mask: ArrayLike, bodies: bool = False) -> None:
        """Make the wild cells dead where `mask[row, column]` is true, and with `bodies` all cells.

        A body that is cut keeps its largest piece, if that is large enough to live.
        """
        cells = self._marked(mask)
        if not bodies:
            cells = painting.unowned(self._simulation, cells)
        painting.paint(self._simulation, cells, live=False)

    def _marked(self, given: ArrayLike) -> Array:
        mask, shape = np.asarray(given), self._simulation.ground.rocks.shape
        if mask.shape != shape or not (mask.dtype == np.bool_ or np.isin(mask, (0, 1)).all()):
            raise InputError(
                f"the mask must be true or false for each cell, so of shape {shape}, but is of "
                f"shape {mask.shape} and type {mask.dtype}. Begin with np.zeros_like(world.cells)."
            )
        return np.flatnonzero(mask)


def as_changes(given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError('give the changes as a dict, like {"organisms.mutation": 0}.')
    return plain_document(given)


def _body_for(world: Simulation, wanted: Place, at: tuple[int, int] | None) -> list[int]:
    grid = world.field.grid
    assert wanted.specimen
    if at is None:
        key = draws.key_for(world.seed, world.population.next_id, draws.named("place"))
        for body in releasing.free_bodies(world, wanted, key):
            return body.tolist()
        raise InputError("there is no room for this specimen. Erase some cells first.")
    corner = divmod(_numbered([at], grid[:2])[0], grid.width)
    body = releasing.body_at(grid, read_shape(wanted.specimen.body), *corner)
    if OUTSIDE in body:
        raise InputError(f"at {corner}, this specimen would lie over the field's edge. Move it.")
    return body


def _numbered(cells: Iterable[Iterable[int]], shape: tuple[int, ...]) -> list[int]:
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
