"""Turn a world's whole state into a header and named arrays, and back again.

Each part of the world names its own arrays. `alife.store.archive` writes them to a file.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from alife.errors import InputError
from alife.learners.engine.group import LearnerGroup
from alife.mechanisms.engine import RunningMechanism
from alife.organisms.field import ROCK
from alife.scenario.keys.invaders import invaders_of
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.timeline.timeline import Timeline
from alife.scenario.timeline.trunk import stored_timeline
from alife.store import formats
from alife.store.files import damaged
from alife.store.software import versions
from alife.terms import MAX_BODY, MIN_BODY, Arrays
from alife.world.geography.region_grid import stored_stones_and_atlas
from alife.world.simulation import Simulation, Stateful


def capture(world: Simulation) -> tuple[dict[str, Any], Arrays]:
    """Return a running world's whole state, as the header and the arrays of a checkpoint.

    The arrays may be the world's own, and not copies.
    """
    world.check_between_steps()
    for loose in filter(None, (each.loose_state for each in _extensions(world))):
        loose.check()
    world.bury_dead()
    header = {
        "kind": "checkpoint",
        "versions": versions(),
        "laws": formats.LAWS_VERSION,
        "step": world.step,
        "seed": world.seed,
        "scenario": _scenario_with_invaders(world).model_dump(mode="json", exclude=DESIGN_KEYS),
        **world.timeline.stored(),
        "invaders": [invader.label for invader in world.learners.invaders],
    }
    if checksums := _checksums(world):
        header["checksums"] = checksums
    arrays = {name: array for part in world.parts for name, array in part.arrays().items()}
    if "occupant" in arrays:  # slots are not stored, so each owner is given by its rank in id
        occupant, ranks = arrays["occupant"], np.arange(world.population.n, dtype=np.int32)
        arrays["occupant"] = np.where(occupant > ROCK, world.painted(ranks, ROCK), occupant)
    return header, arrays


def _extensions(world: Simulation) -> list[RunningMechanism | LearnerGroup]:
    return [*world.mechanisms, *world.learners.groups]


def _checksums(world: Simulation) -> dict[str, int]:
    """Return the checksum of each data file that a world's learners and mechanisms have read."""
    return {name: crc for each in _extensions(world) for name, crc in each.checksums.items()}


def changed_data_files(world: Simulation, header: Mapping[str, Any]) -> list[str]:
    """Name the data files of learners and mechanisms that have changed since a checkpoint."""
    before = header.get("checksums", {})
    return [name for name, now in _checksums(world).items() if before.get(name, now) != now]


def check_same_data(world: Simulation, header: Mapping[str, Any]) -> None:
    """Refuse a restored world if a data file that it uses has changed since the checkpoint."""
    for name in changed_data_files(world, header):
        raise InputError(
            f'the data file "{name}" has changed since this world read it. Put it back as it was '
            "or, to go on with the new data, branch from a checkpoint with `start.from`."
        )


def _scenario_with_invaders(world: Simulation) -> Scenario:
    """Return a world's scenario, with `start.learners` set to the learners added since it began."""
    scenario = world.scenario
    start = scenario.start.model_copy(update={"learners": tuple(world.learners.invaders)})
    return scenario.model_copy(update={"start": start})


def restore(
    scenario: Scenario, header: Mapping[str, Any], arrays: Arrays, path: Path
) -> Simulation:
    """Rebuild a world from a checkpoint's header and arrays.

    `path` is the checkpoint's file, and is used only in error messages.
    """
    world = restore_on(stored_timeline(scenario, header, path), header, arrays, path)
    check_same_data(world, header)
    return world


def restore_on(
    timeline: Timeline, header: Mapping[str, Any], arrays: Arrays, path: Path
) -> Simulation:
    """Rebuild a world from a checkpoint, but with this timeline in place of the stored one.

    A mechanism that the checkpoint lacks starts afresh. This does not check whether the data files
    of the learners and mechanisms have changed.
    """
    try:
        world = Simulation(
            timeline,
            header["seed"],
            arrays["cells"],
            *stored_stones_and_atlas(timeline.begun, arrays),
        )
        world.clock.step = header["step"]
        world.turn_seasons(world.step)
        _admit_invaders(world, header["invaders"])
        joining = _added_mechanisms(header["scenario"].get("mechanisms", []), world.mechanisms)
        _restore_parts(world, [part for part in world.parts if part not in joining], arrays, path)
    except InputError:
        raise
    except (KeyError, ValueError, IndexError, TypeError):
        raise damaged(path) from None
    for mechanism in joining:
        mechanism.join()
    return world


def _added_mechanisms(
    stored: list[Any], mechanisms: list[RunningMechanism]
) -> list[RunningMechanism]:
    """Return the mechanisms that a branch has, but the checkpoint that it starts from lacks."""
    labels = [entry["label"] for entry in stored]
    return [mechanism for mechanism in mechanisms if mechanism.label not in labels]


def _admit_invaders(world: Simulation, labels: list[str]) -> None:
    invaders = {invader.label: invader for invader in invaders_of(world.scenario)}
    for label in labels[len(world.learners.invaders) :]:
        world.admit(invaders[label])


def _restore_parts(world: Simulation, parts: list[Stateful], arrays: Arrays, path: Path) -> None:
    if not np.isin(arrays.get("organisms/learner", []), range(len(world.learners.groups))).all():
        raise damaged(path)  # or a learner's own restore would take the blame
    try:
        for part in parts:
            part.restore(arrays)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not _bodies_are_sound(world):
        raise damaged(path)


def _bodies_are_sound(world: Simulation) -> bool:
    """Return whether the organisms read from a checkpoint agree with the world's field and laws.

    Kernels check no bounds, so every number that they will use as an index is checked here.
    """
    stored, occupant = world.population.organisms, world.field.occupant
    sizes, levels = stored["n_cells"], range(1, len(world.heredity.levels) + 1)
    cells = stored["cells"][np.arange(MAX_BODY) < sizes[:, None]]
    is_safe = (
        np.all((sizes >= MIN_BODY) & (sizes <= MAX_BODY))
        and np.all(cells >= 0)
        and np.isin([stored["level"], stored["mind_level"]], levels).all()
        and np.all((stored["born"] >= 0) & (stored["born"] <= world.step))
        and np.all(stored["n_recent"] >= 0)
        and np.array_equal(occupant[cells], np.repeat(stored["slot"], sizes))
        and np.count_nonzero(occupant > ROCK) == len(cells)
    )
    if not is_safe:
        return False
    world.reassess()
    keys = ("speed", "vision", "full_size")
    return all(np.array_equal(stored[key], world.population.column(key)) for key in keys)


class SavedState(NamedTuple):
    """A saved state is a checkpoint kept in memory, which shares nothing with the world."""

    scenario: Scenario
    header: dict[str, Any]
    arrays: Arrays

    @classmethod
    def of(cls, world: Simulation) -> Self:
        """Return a checkpoint of a running world, which is kept in memory."""
        header, arrays = capture(world)
        copies = {name: array.copy() for name, array in arrays.items()}
        return cls(_scenario_with_invaders(world), header, copies)

    @property
    def n_bytes(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())

    def revive(self) -> Simulation:
        """Build a new running world from this checkpoint, which is kept in memory."""
        return restore(self.scenario, self.header, self.arrays, Path("memory"))
