"""The worlds that a visitor may open. They choose by number, and so can name no path."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from alife.results.reading.reader import Reader
from alife.scenario.design.sweep import Variant, variants
from alife.scenario.loading import SHIPPED, load_scenario, shipped_names
from alife.scenario.reading.messages import validate_keys
from alife.scenario.schema.scenario import Scenario
from alife.terms import N_LEVELS
from alife.watching.history import History
from alife.watching.opening import Opened, open_scenario

MAX_VARIANTS = 100  # that are offered

_OPENING = Lock()  # so that no tab sees a learner that another has half loaded


class Entry(NamedTuple):
    name: str
    scenario: Scenario | None  # None for a stored world, which has no other seed or variant
    variants: list[Variant]


class Choice(NamedTuple):
    entry: int = 0
    variant: int | None = None
    seed: str | None = None  # as it was typed


class Menu:
    """What the page was started with, and then the shipped scenarios. All tabs share it."""

    def __init__(self, open_first: Callable[[], Opened]) -> None:
        """Bad input is refused here, before there is any page."""
        self._open_first = open_first
        first = _with_history(open_first())
        if isinstance(first.made_by, Scenario):
            own = _entry(first.name, first.made_by)
        else:
            name = first.run[1] if first.run else first.name
            step = first.simulation.step
            own = Entry(f"{name}, at step {step:,}" if step else name, None, [])
        shipped = [load_scenario(SHIPPED / f"{name}.yaml") for name in shipped_names()]
        others = [_entry(each.name, each) for each in shipped if each != own.scenario]
        if own.name in [each.name for each in others]:
            own = own._replace(name=f"{own.name} (yours)")
        self.entries = [own, *others]

    def listed(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "about": scenario.description if scenario else "",
                "has_seed": scenario is not None,
                "variants": [each.name for each in offered],
            }
            for name, scenario, offered in self.entries
        ]

    def open(self, choice: Choice) -> Opened:
        """A new world each time."""
        _, scenario, offered = self.entries[choice.entry]
        if scenario and choice.variant is not None:
            scenario = offered[choice.variant].scenario
        if scenario and choice.seed is not None:
            seed = validate_keys({"seed": choice.seed}).seed
            scenario = scenario.model_copy(update={"seed": seed})
        with _OPENING:
            return open_scenario(scenario) if scenario else _with_history(self._open_first())


def _entry(name: str, scenario: Scenario) -> Entry:
    offered = variants(scenario)[:MAX_VARIANTS]
    return Entry(name, scenario, offered if offered[0].values or len(offered) > 1 else [])


def _with_history(opened: Opened) -> Opened:
    """From its run's logs, if it has any."""
    if opened.run is None:
        return opened
    reader, world = Reader(*opened.run), opened.simulation
    counted = "organisms" if world.scenario.organisms else "wild_cells"
    bands = reader.read("bands", [counted]).astype({"band": str})
    by_band = bands.pivot(index="step", columns="band", values=counted)[world.climate.names]
    by_level = np.zeros((len(by_band), N_LEVELS), np.int64)
    if world.scenario.organisms:
        levels = reader.read("levels", [counted])
        by_level = levels.pivot_table(counted, "step", "level", "sum").to_numpy()
    rows = np.column_stack([by_band.index, by_band, by_level]).astype(np.int64)
    return replace(opened, history=History(rows))
