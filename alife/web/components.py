"""The two public ways to show a world from Python."""

import os
from contextlib import suppress
from functools import partial
from typing import Any

import ipywidgets
import solara

from alife.adapters.world import World
from alife.errors import AlifeError, InputError
from alife.model import colours
from alife.model.checkpoint import SavedState
from alife.render.colouring import check_offered
from alife.scenario.loading import Source, load_scenario
from alife.watching.opening import Opened, open_scenario, open_source
from alife.web.menu import Menu
from alife.web.mirror import Mirror
from alife.web.visit import Visit
from alife.web.widget import Screen


def page(
    source: Source | World = "earth", *, run: str | None = None, step: int | None = None
) -> ipywidgets.DOMWidget:
    """The whole page, as a widget for a notebook. Its `close()` frees its world.

    `source` is anything that `alife view` or `load_scenario` takes, or a World, of which the page
    gets a copy. `run` and `step` choose from a run folder.
    """
    if isinstance(source, str | os.PathLike):
        opener = partial(open_source, os.fspath(source), run=run, at=step)
    elif run is not None or step is not None:
        name = "step" if run is None else "run"
        raise InputError(f"`{name}` chooses from a run folder, and this is not one. Leave it out.")
    elif isinstance(source, World):
        opener = partial(_open_copy, SavedState.of(source._simulation))
    else:
        opener = partial(open_scenario, load_scenario(source))
    # Not a Solara element, since Solara reports to its makers when a notebook shows one.
    return Screen(visit=Visit(Menu(opener)))


def _open_copy(saved: SavedState) -> Opened:
    return Opened(saved.revive(), saved.scenario.name)


@solara.component
def Map(model: World, colour: str = "level", globe: bool = False) -> Any:
    """A World's map, for `SolaraViz(model, components=[Map])`. It changes nothing in the world."""
    from mesa.visualization.utils import update_counter  # which needs all of `mesa[viz]`

    if not isinstance(model, World):
        raise InputError(f"Map shows an alife.World, and this is a {type(model).__name__}.")
    check_offered(colour, colours.offered(model._simulation.scenario))
    update_counter.get()  # Mesa counts up after each step, and so has this drawn again
    mirror = solara.use_memo(lambda: Mirror(colour, globe), [model, colour, globe])
    with suppress(AlifeError):  # in the middle of a step, when Mesa steps in another thread
        mirror.reflect(model._simulation)
    return Screen.element(visit=mirror, news=mirror.n_copies).key(str(id(mirror)))
