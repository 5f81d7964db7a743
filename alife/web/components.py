"""The two public ways to show a world from Python."""

import os
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from alife.adapters.world import World
from alife.errors import AlifeError, InputError
from alife.files.trust import trusting
from alife.scenario.loading import Source, load_scenario
from alife.watching.opening import Opened, open_scenario, open_source
from alife.web.hosts.widget import Screen
from alife.web.menu import Menu
from alife.web.visit import Visit
from alife.world.checkpoint import SavedState

if TYPE_CHECKING:
    import ipywidgets


def page(
    source: Source | World = "earth",
    *,
    run: str | None = None,
    step: int | None = None,
    trust: bool = False,
) -> "ipywidgets.DOMWidget":
    """The whole page, as a widget for a notebook. Its `close()` frees its world.

    `source` is anything that `alife view` or `load_scenario` takes, or a World, of which the page
    gets a copy. `run` and `step` choose from a run folder, and `trust` lets its code be run.
    """
    if isinstance(source, str | os.PathLike):
        opener = partial(open_source, os.fspath(source), run=run, at=step)
    elif run is not None or step is not None:
        name = "step" if run is None else "run"
        raise InputError(f"`{name}` chooses from a run folder, and this is not one. Leave it out.")
    elif isinstance(source, World):
        opener = partial(_open_copy, SavedState.of(source._simulation))
    else:
        opener = partial(open_scenario, load_scenario(source, trust=trust))
    with trusting(trust):
        return Screen(visit=Visit(Menu(opener)))


def _open_copy(saved: SavedState) -> Opened:
    return Opened(saved.revive(), saved.scenario.name)


def Map(model: World, colour: str = "level", globe: bool = False) -> Any:
    """A World's map, for `SolaraViz(model, components=[Map])`. It changes nothing in the world."""
    if find_spec("solara") is None:
        raise AlifeError('Map is for SolaraViz. Install that with: pip install "mesa[viz]"')
    from alife.web.hosts.solara_map import SolaraMap

    return SolaraMap(model, colour, globe)
