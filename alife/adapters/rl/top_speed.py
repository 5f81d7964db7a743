"""The greatest speed of a whole run, for an action space that never changes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from alife.scenario.reading.layers import flattened
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.stored import opening_timeline


def top_speed(scenario: Scenario) -> int:
    """`max_level` cannot rise, and a ramp stays between its ends."""
    assert scenario.organisms
    n_levels = scenario.organisms.max_level
    speeds = list(scenario.organisms.speed[:n_levels])
    for key, value in _changes_to_come(scenario):
        if key == "organisms.speed":
            speeds += np.ravel(value)[:n_levels].tolist()
        elif key in (f"organisms.speed.{index}" for index in range(n_levels)):
            speeds.append(value)
    return int(max(speeds))


def _changes_to_come(scenario: Scenario) -> Iterator[tuple[str, Any]]:
    for event in scenario.events:
        if event.at < scenario.steps:
            yield from flattened(event.set).items()
    for key, ramp in opening_timeline(scenario).ramps.items():  # a branch has its trunk's
        yield key, ramp.target
