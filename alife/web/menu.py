"""The menu lists the worlds that may be opened. A visitor picks one by number, never by path."""

from pathlib import Path
from typing import NamedTuple

import psutil

from alife.results.reading.reader import Reader
from alife.scenario.design.sweep import UNSWEPT, variants
from alife.scenario.keys.geography import Geography
from alife.scenario.keys.scenario import Scenario
from alife.scenario.loading import SHIPPED, load_scenario, shipped_names
from alife.scenario.memory import memory_limit, memory_needed
from alife.scenario.reading.messages import validate_keys
from alife.web.opening import OpenedWorld, open_scenario, open_source
from alife.web.protocol import Payload
from alife.web.script import ONE_RUN, ScenarioWriter

MAX_VARIANTS = 100  # that are offered
MEMORY_SHARE = 0.7  # of the machine's, past which no further world is opened
CHECKPOINT_BYTES = 200_000_000  # for each tab, though its last two checkpoints are always kept


class MenuEntry(NamedTuple):
    """An entry of the page's menu offers a scenario or stored world, with its variants or runs."""

    name: str
    scenario: Scenario | None  # None for a stored world, which has no other seed
    variants: list[tuple[str, Scenario | str]]  # each has a scenario, or is a run of its folder


class Choice(NamedTuple):
    """A choice says which world a visitor wants to open from the page's menu.

    It has the numbers of an entry and of its variant, a seed, and any regions painted on the map.
    """

    entry: int = 0
    variant: int | None = None
    seed: str | None = None  # as it was typed
    painted: tuple[Geography | None] | None = None  # what takes the place of its geography


class Origin(NamedTuple):
    """An origin is a starting world on the page, from which a tree of histories grows.

    Two origins that come from the same choice in the menu are the same world.
    """

    choice: Choice
    title: str
    opened: OpenedWorld
    script: ScenarioWriter


class Menu:
    """The page's menu offers the world that the page started with, and alife's own scenarios."""

    def __init__(self, first: OpenedWorld) -> None:
        self.first = first
        if first.state is None:
            first.world()  # so that bad input is refused before there is any page
            own = _entry(first.name, first.scenario)
        else:
            runs = _runs(*first.run) if first.run else []
            name = (
                f"{first.name}, at step {first.step:,}" if first.step and not runs else first.name
            )
            own = MenuEntry(name, None, runs)
        shipped = [load_scenario(SHIPPED / f"{name}.yaml") for name in shipped_names()]
        others = [_entry(each.name, each) for each in shipped if each != own.scenario]
        if own.name in [each.name for each in others]:
            own = own._replace(name=f"{own.name} (yours)")
        self.entries = [own, *others]

    def listed(self) -> list[Payload]:
        return [
            {
                "name": name,
                "about": scenario.description if scenario else "",
                "has_seed": scenario is not None,
                "variants": [name for name, _ in offered],
            }
            for name, scenario, offered in self.entries
        ]

    def origin(self, choice: Choice) -> Origin:
        source: Scenario | str | None
        name, source, offered = entry = self.entries[choice.entry]
        if choice.variant is not None:
            name, source = f"{name}, {offered[choice.variant][0]}", offered[choice.variant][1]
        if isinstance(source, Scenario):
            seed = source.seed if choice.seed is None else validate_keys({"seed": choice.seed}).seed
            painted = None if choice.painted == (source.geography,) else choice.painted
            choice, name = choice._replace(seed=str(seed), painted=painted), f"{name}, seed {seed}"
            scenario = source.model_copy(update={"seed": seed})
            if painted:
                scenario = scenario.model_copy(update=ONE_RUN | {"geography": painted[0]})
                scenario, name = load_scenario(scenario), f"{name}, painted"
            opened = open_scenario(scenario)
        elif choice.variant and self.first.run:
            opened = open_source(f"{self.first.run[0]}/", run=source)
        else:
            choice, name, opened = Choice(), entry.name, self.first
        return Origin(choice, name, opened, ScenarioWriter(opened))


def has_room_for(scenario: Scenario) -> bool:
    wanted = psutil.Process().memory_info().rss + memory_needed(scenario) + CHECKPOINT_BYTES
    return wanted < MEMORY_SHARE * memory_limit()


def _entry(name: str, scenario: Scenario) -> MenuEntry:
    offered = variants(scenario)[:MAX_VARIANTS]
    is_swept = offered[0].values or len(offered) > 1
    return MenuEntry(name, scenario, [(each.name, each.scenario) for each in offered if is_swept])


def _runs(folder: Path, own: str) -> list[tuple[str, Scenario | str]]:
    """List a run folder's started runs for the page's menu, each as a label and the run's name.

    The run named `own` comes first. The list is empty if there is only one run, and it is not from
    a sweep.
    """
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
