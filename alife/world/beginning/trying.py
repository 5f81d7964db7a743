"""A small, empty world with a scenario's laws, in which specimens are tried before any run."""

import numpy as np

from alife.scenario.schema.organisms import Rival
from alife.scenario.schema.scenario import Scenario, Shape, founding_specimens
from alife.scenario.timeline.timeline import Timeline
from alife.terms import MAX_BODY
from alife.world.editing import placing
from alife.world.editing.specimens.fitting import fitted
from alife.world.editing.specimens.sharing import check_planned_sharing
from alife.world.simulation import Simulation


def check_specimens(scenario: Scenario) -> None:
    """That each fits, with the learners that will have come by then."""
    world, events = _empty_world(scenario), sorted(scenario.events, key=lambda event: event.at)
    for place in filter(None, (*founding_specimens(scenario), *(each.place for each in events))):
        if place.specimen:
            fitted(world, place)
        if isinstance(found := placing.learner_for(world, place), Rival):
            world.admit(found)
    check_planned_sharing(world, scenario)


def _empty_world(scenario: Scenario) -> Simulation:
    shape = Shape(width=MAX_BODY, height=MAX_BODY, topology="plane")
    small = scenario.model_copy(update={"world": shape, "geography": None})
    nothing = np.zeros((MAX_BODY,) * 2, bool)
    return Simulation(Timeline.of(small), 0, nothing, nothing)
