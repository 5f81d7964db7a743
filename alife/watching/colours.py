"""A simulation's colours, for the window, the page and films."""

import numpy as np

from alife.model.simulation import Simulation
from alife.render import colouring, palette
from alife.render.colouring import Inked, Legend
from alife.render.grounds import region_key
from alife.render.scene import Scene
from alife.scenario.schema.scenario import Scenario, species_of

_EVERYWHERE = ("level", "learner", "lineage", "energy", "form", "mind")


def offered(scenario: Scenario) -> list[str]:
    """The colourings that such a world can show."""
    has = vars(scenario.organisms) if scenario.organisms else {}
    has = {**has, "role": has.get("tissues"), "species": species_of(scenario)}
    return [by for by in colouring.COLOURINGS if by in _EVERYWHERE or has.get(by)]


def coloured(simulation: Simulation, scene: Scene, by: str) -> tuple[Inked, Legend]:
    rocks = [("rock", palette.ROCK)] if simulation.scenario.world.rocks else []
    rocks += regions if len(regions := region_key(scene)) <= colouring.N_LISTED else []
    if not simulation.scenario.organisms:
        legend = Legend("Cells", [("live", palette.WILD_ALONE), *rocks])
        return colouring.ink(scene, scene.levels, (), palette.WILD_ALONE), legend
    if by in colouring.OF_A_SCENE:
        scheme = colouring.scheme_of_cells(by, scene)
        bodies = (scheme.choices + 1).astype(np.uint8)
    else:
        organisms, learners = simulation.population.organisms, simulation.learners.labels
        traits = simulation.heredity.traits.values()
        scheme = colouring.scheme(by, organisms, learners, simulation.constants.store, traits)
        bodies = simulation.ground.of_owners((scheme.choices + 1).astype(np.uint8), 0)
    colours, wild = scheme.colours, [("wild", palette.WILD)]
    if simulation.biology.food:  # the blue kind is inked as one more colour of body would be
        colours = (*colours, palette.BLUE_FOOD)
        wild = [("red food", palette.RED_FOOD), ("blue food", palette.BLUE_FOOD)]
        is_blue = simulation.menu().is_blue.reshape(bodies.shape)
        bodies[is_blue & scene.cells & (bodies == 0)] = len(colours)
    legend = scheme.legend._replace(entries=[*scheme.legend.entries, *wild, *rocks])
    return colouring.ink(scene, bodies, colours, wild[0][1], by), legend
