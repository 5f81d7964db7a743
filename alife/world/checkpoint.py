"""The whole state of a world as a header and named arrays, and back. Each part names its own."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any, NamedTuple, Self

import numpy as np

from alife import __version__
from alife.errors import InputError
from alife.files import formats
from alife.files.disk import damaged
from alife.learners.engine.group import LearnerGroup
from alife.mechanisms.engine import RunningMechanism
from alife.organisms.state import ROCK
from alife.scenario.schema.invaders import invaders_of
from alife.scenario.schema.scenario import DESIGN_KEYS, Scenario
from alife.scenario.timeline.stored import stored_timeline
from alife.scenario.timeline.timeline import Timeline
from alife.terms import MAX_BODY, MIN_BODY, Arrays
from alife.world.geography.land import stored_land
from alife.world.parts import Part
from alife.world.simulation import Simulation


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numpy", "numba", "mesa")}
    return {"alife": __version__, "python": python_version(), **libraries}


def capture(world: Simulation) -> tuple[dict[str, Any], Arrays]:
    """For `alife.files.archive`. The arrays may be the world's own, and not copies."""
    world.check_between_steps()
    for loose in filter(None, (each.loose_state for each in _extensions(world))):
        loose.check()
    world.drop_dead()
    header = {
        "kind": "checkpoint",
        "versions": versions(),
        "laws": formats.LAWS_VERSION,
        "step": world.step,
        "seed": world.seed,
        "scenario": with_its_invaders(world, world.scenario).model_dump(
            mode="json", exclude=DESIGN_KEYS
        ),
        **world.timeline.stored(),
        "invaders": [invader.label for invader in world.learners.invaders],
    }
    if checksums := _checksums(world):
        header["checksums"] = checksums
    arrays = {name: array for part in world.parts for name, array in part.arrays().items()}
    if "occupant" in arrays:  # slots say nothing that lasts, so owners go by their order of id
        occupant, ranks = arrays["occupant"], np.arange(world.population.n, dtype=np.int32)
        arrays["occupant"] = np.where(occupant > ROCK, world.painted(ranks, ROCK), occupant)
    return header, arrays


def _extensions(world: Simulation) -> list[RunningMechanism | LearnerGroup]:
    return [*world.mechanisms, *world.learners.groups]


def _checksums(world: Simulation) -> dict[str, int]:
    """Return the checksum of each data file that the world's classes have read."""
    return {name: crc for each in _extensions(world) for name, crc in each.checksums.items()}


def other_data(world: Simulation, header: Mapping[str, Any]) -> list[str]:
    """The data files that a restored world has read anew, and that were otherwise before."""
    before = header.get("checksums", {})
    return [name for name, now in _checksums(world).items() if before.get(name, now) != now]


def with_same_data(world: Simulation, header: Mapping[str, Any]) -> Simulation:
    for name in other_data(world, header):
        raise InputError(
            f'the data file "{name}" has changed since this world read it. Put it back as it was '
            "or, to go on with the new data, branch from a checkpoint with `start.from`."
        )
    return world


def with_its_invaders(world: Simulation, scenario: Scenario) -> Scenario:
    """The scenario, naming the code of the learners that have come since the world began."""
    start = scenario.start.model_copy(update={"learners": tuple(world.learners.invaders)})
    return scenario.model_copy(update={"start": start})


def restore(
    scenario: Scenario, header: Mapping[str, Any], arrays: Arrays, path: Path
) -> Simulation:
    """`path` is only for messages."""
    world = _restore(stored_timeline(scenario, header, path), header, arrays, path)
    return with_same_data(world, header)


def restore_as(
    timeline: Timeline, stored: Timeline, header: Mapping[str, Any], arrays: Arrays, path: Path
) -> Simulation:
    """For a branch or a fork. The organisms are checked by their old laws, and then get the new."""
    old = {key: getattr(stored.current, key) for key in ("organisms", "geography")}
    old_laws = timeline.current.model_copy(update=old)
    world = _restore(timeline._replace(current=old_laws), header, arrays, path)
    world.follow(timeline)
    return world


def _restore(
    timeline: Timeline, header: Mapping[str, Any], arrays: Arrays, path: Path
) -> Simulation:
    try:
        world = Simulation(
            timeline, header["seed"], arrays["cells"], *stored_land(timeline.begun, arrays)
        )
        world.clock.step = header["step"]
        world.turn_seasons(world.step)
        _admit_invaders(world, header["invaders"])
        joining = _not_in(header["scenario"].get("mechanisms", []), world.mechanisms)
        _restore_parts(world, [part for part in world.parts if part not in joining], arrays, path)
    except InputError:
        raise
    except (KeyError, ValueError, IndexError, TypeError):
        raise damaged(path) from None
    for mechanism in joining:
        mechanism.join()
    return world


def _not_in(stored: list[Any], mechanisms: list[RunningMechanism]) -> list[RunningMechanism]:
    """Those that a branch adds."""
    labels = [entry["label"] for entry in stored]
    return [mechanism for mechanism in mechanisms if mechanism.label not in labels]


def _admit_invaders(world: Simulation, labels: list[str]) -> None:
    invaders = {invader.label: invader for invader in invaders_of(world.scenario)}
    for label in labels[len(world.learners.invaders) :]:
        world.admit(invaders[label])


def _restore_parts(world: Simulation, parts: list[Part], arrays: Arrays, path: Path) -> None:
    if not np.isin(arrays.get("organisms/learner", []), range(len(world.learners.groups))).all():
        raise damaged(path)  # before any learner is blamed
    try:
        for part in parts:
            part.restore(arrays)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if not _bodies_are_sound(world):
        raise damaged(path)


def _bodies_are_sound(world: Simulation) -> bool:
    """Kernels check no bounds, so what they will index with must be checked here."""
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
    """A checkpoint that is kept in memory. It shares nothing with the world."""

    scenario: Scenario
    header: dict[str, Any]
    arrays: Arrays

    @classmethod
    def of(cls, world: Simulation) -> Self:
        header, arrays = capture(world)
        copies = {name: array.copy() for name, array in arrays.items()}
        return cls(with_its_invaders(world, world.scenario), header, copies)

    @property
    def n_bytes(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())

    def revive(self) -> Simulation:
        return restore(self.scenario, self.header, self.arrays, Path("memory"))
