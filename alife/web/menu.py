"""The worlds that a visitor may open. They choose by number, and so can name no path."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from alife.results.reading.reader import Reader
from alife.scenario.design.sweep import UNSWEPT, variants
from alife.scenario.loading import SHIPPED, load_scenario, shipped_names
from alife.scenario.reading.messages import validate_keys
from alife.scenario.schema.geography import Geography
from alife.scenario.schema.scenario import Scenario
from alife.watching.opening import Opened, open_scenario, open_source
from alife.web.logged import history_of, tree_of

MAX_VARIANTS = 100  # that are offered
ONE_RUN = {"replicates": 1, "sweep": None, "sample": None}

_OPENING = Lock()  # so that no tab sees a learner that another has half loaded


class Entry(NamedTuple):
    name: str
    scenario: Scenario | None  # None for a stored world, which has no other seed
    variants: list[tuple[str, Scenario | str]]  # each has a scenario, or is a run of its folder


class Choice(NamedTuple):
    entry: int = 0
    variant: int | None = None
    seed: str | None = None  # as it was typed
    painted: tuple[Geography | None] | None = None  # what takes the place of its geography


class Menu:
    """What the page was started with, and then the shipped scenarios. All tabs share it."""

    def __init__(self, open_first: Callable[[], Opened]) -> None:
        """Bad input is refused here, before there is any page."""
        self._open_first = open_first
        first = _with_its_past(open_first())
        self.first_scenario, self._run = first.simulation.scenario, first.run
        if isinstance(first.made_by, Scenario):
            own = _entry(first.name, first.made_by)
        else:
            step = first.simulation.step
            runs = _runs(*first.run) if first.run else []
            name = f"{first.name}, at step {step:,}" if step and not runs else first.name
            own = Entry(name, None, runs)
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
                "variants": [name for name, _ in offered],
            }
            for name, scenario, offered in self.entries
        ]

    def source_of(self, choice: Choice) -> Scenario | str | None:
        """A scenario, a run's name, or None for the stored world that the page began with."""
        _, scenario, offered = self.entries[choice.entry]
        source = scenario if choice.variant is None else offered[choice.variant][1]
        if not isinstance(source, Scenario):
            return None if self._run and source == self._run[1] else source
        if choice.seed is not None:
            source = source.model_copy(update={"seed": validate_keys({"seed": choice.seed}).seed})
        if choice.painted:
            return load_scenario(
                source.model_copy(update=ONE_RUN | {"geography": choice.painted[0]})
            )
        return source

    def open(self, source: Scenario | str | None) -> Opened:
        """A new world each time."""
        with _OPENING:
            if isinstance(source, Scenario):
                return open_scenario(source)
            if source and self._run:
                return _with_its_past(open_source(f"{self._run[0]}/", run=source))
            return _with_its_past(self._open_first())


def _entry(name: str, scenario: Scenario) -> Entry:
    offered = variants(scenario)[:MAX_VARIANTS]
    is_swept = offered[0].values or len(offered) > 1
    return Entry(name, scenario, [(each.name, each.scenario) for each in offered if is_swept])


def _runs(folder: Path, own: str) -> list[tuple[str, Scenario | str]]:
    """That which was opened, and then the others by replicate. None, if it is alone and plain."""
    reader = Reader(folder)
    rows = reader.runs[reader.runs["run"].map(reader.has_begun).astype(bool)]
    rows = rows.assign(is_other=rows["run"] != own).sort_values(
        ["is_other", "replicate"], kind="stable"
    )
    if len(rows) == 1 and rows["variant"].iloc[0] == UNSWEPT:
        return []
    has_several = rows["scenario"].nunique() > 1
    return [
        (f"{f'{row.scenario}: ' * has_several}{row.variant}, seed {row.seed}", row.run)
        for row in rows.head(MAX_VARIANTS).itertuples()
    ]


def _with_its_past(opened: Opened) -> Opened:
    """From its run's logs, if it has any."""
    if opened.run is None:
        return opened
    reader, world = Reader(*opened.run), opened.simulation
    return replace(opened, history=history_of(reader, world), tree=tree_of(reader, world))
