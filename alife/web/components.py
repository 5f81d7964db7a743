"""Show a world from Python, as the whole page or as only its map."""

import os
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from alife.errors import AlifeError, InputError
from alife.scenario.loading import Source, load_scenario
from alife.store.trust import trusting
from alife.web.menu import Menu
from alife.web.opening import open_scenario, open_source, open_world
from alife.web.session import Session
from alife.world.world import World

if TYPE_CHECKING:
    import ipywidgets


def page(
    source: Source | World = "earth",
    *,
    run: str | None = None,
    step: int | None = None,
    trust: bool = False,
) -> "ipywidgets.DOMWidget":
    """Return the page of `alife view` as a widget for a notebook.

    It needs the extra `web`. Call the widget's `close()` to free its world.
    docs/reference/viewer.md describes the page.

    - `source` is what to open: anything that `alife view` or `alife.load_scenario` takes, or a
      World. The page gets a copy of a World, so yours does not change.
    - `run` names the run to open, if `source` is a run folder. By default it is the first.
    - `step` is the step at which to open that run. By default it is the last.
    - `trust` allows code that a folder or checkpoint holds to run, though you have not run it
      before.
    """
    _check_extra()
    from alife.web.hosts.widget import Widget

    with trusting(trust):
        if isinstance(source, str | os.PathLike):
            opened = open_source(os.fspath(source), run=run, at=step)
        elif run is not None or step is not None:
            name = "step" if run is None else "run"
            raise InputError(
                f"`{name}` chooses from a run folder, and this is not one. Leave it out."
            )
        elif isinstance(source, World):
            opened = open_world(source._simulation)
        else:
            opened = open_scenario(load_scenario(source, trust=trust))
        return Widget(screen=Session(Menu(opened)))


def Map(model: World, colour: str = "level", globe: bool = False) -> Any:
    """Return a world's map as a component for Mesa, as in `SolaraViz(world, components=[Map])`.

    It needs the extra `web` and Mesa's extra `viz`. The map changes nothing in the world.

    - `model` is the World to show.
    - `colour` says what to colour the bodies by. It may be any colouring that the page offers for
      that world, such as `learner` or `energy`.
    - `globe` shows the world as a globe at first, and not as a flat map.
    """
    _check_extra()
    if find_spec("solara") is None:
        raise AlifeError('Map is for SolaraViz. Install that with: pip install "mesa[viz]"')
    from alife.web.hosts.solara_map import SolaraMap

    return SolaraMap(model, colour, globe)


def _check_extra() -> None:
    if find_spec("anywidget") is None:
        raise AlifeError(
            'this needs anywidget. Install it with: pip install ".[web]" in the folder of alife.'
        )
