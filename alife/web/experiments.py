"""What a visitor does to a world, each as an event. None of it can name a file or a class."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from alife.errors import InputError
from alife.model.editing import painting
from alife.model.simulation import Simulation
from alife.scenario.reading.layers import nested
from alife.scenario.reading.messages import validate_section
from alife.scenario.schema.code_names import LEARNERS
from alife.scenario.schema.events import Kill, Place
from alife.terms import Array
from alife.watching.opening import rule_changes

Action = Mapping[str, Any]  # one key of an event, with its value. Empty, if there is nothing to do.


def setting(world: Simulation, band: int, key: str, text: str) -> Action:
    """`key` is a band's light, spores or rule."""
    wanted = {f"climate.{band}.{key}": text}
    if key == "rule":  # which a scenario, unlike a visitor, may give as a path
        if "." in text:
            raise InputError("write the rule itself, like B3/S23. The page reads no rule files.")
        wanted = rule_changes(world.current, text, band)
    changes = world.timeline.read(wanted)
    if all(world.timeline.value_at(path) == value for path, value in changes.values()):
        return {}
    return {"set": nested({key: change.written for key, change in changes.items()})}


def strike(world: Simulation, share: str, band: int | None, level: int | None) -> Action:
    given = {"share": share, "band": _name_of(world, band), "level": level}
    return {"kill": validate_section(Kill, given)}


def invasion(
    world: Simulation, n: str, level: int, learner: str | None, band: int | None
) -> Action:
    if learner is not None and learner not in learners_on_offer(world.learners.labels):
        raise InputError("choose a learner from the list.")
    given = {"n": n, "level": level, "learner": learner, "band": _name_of(world, band)}
    return {"place": validate_section(Place, given)}


def learners_on_offer(labels: list[str]) -> list[str]:
    return list(dict.fromkeys([*labels, *LEARNERS]))


def brushwork(world: Simulation, cells: Array, live: bool) -> Action:
    """`cells` are in rising order."""
    if not painting.changeable(world, cells, live).size:
        return {}
    rows, columns = np.divmod(cells, world.field.grid.width)
    breaks = np.flatnonzero((np.diff(cells) > 1) | (np.diff(rows) > 0))
    firsts, lasts = np.r_[0, breaks + 1], np.r_[breaks, len(cells) - 1]
    stretches = np.c_[rows[firsts], columns[firsts], columns[lasts]].tolist()
    return {"draw" if live else "erase": stretches}


def _name_of(world: Simulation, band: int | None) -> str | None:
    return None if band is None else world.climate.names[band]
