"""Offer a world's map as a Solara component, for Mesa. No other module needs Solara."""

from contextlib import suppress
from typing import Any

import solara
from mesa.visualization.utils import update_counter

from alife.errors import AlifeError, InputError
from alife.web.hosts.widget import Widget
from alife.web.mirror import Mirror
from alife.world import colours
from alife.world.pictures.colouring import check_offered
from alife.world.world import World


@solara.component
def SolaraMap(model: World, colour: str, globe: bool) -> Any:
    if not isinstance(model, World):
        raise InputError(f"Map shows an alife.World, and this is a {type(model).__name__}.")
    check_offered(colour, colours.offered(model._simulation.scenario))
    update_counter.get()  # Mesa counts up after each step, and so has this drawn again
    mirror = solara.use_memo(
        lambda: Mirror(model._simulation, colour, globe), [model, colour, globe]
    )
    with suppress(AlifeError):  # in the middle of a step, when Mesa steps in another thread
        mirror.reflect(model._simulation)
    return Widget.element(screen=mirror, news=mirror.n_copies).key(str(id(mirror)))
