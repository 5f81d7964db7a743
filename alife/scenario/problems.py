"""From a whole document to a Scenario that is sound."""

from collections.abc import Mapping
from typing import Any

from alife.errors import InputError
from alife.scenario.branches import Trunk, branched, with_holds
from alife.scenario.event_checks import checked_events
from alife.scenario.messages import problem_at, validate_keys
from alife.scenario.schema import Scenario
from alife.scenario.timeline import Timeline
from alife.scenario.values import Misfit


def validate(
    document: Mapping[str, Any], trunk: Trunk | None = None, *layers: Mapping[str, Any]
) -> Scenario:
    """For a branch, `layers` are the parts of the document that the user has set."""
    scenario = validate_keys(document)
    try:
        if trunk:
            scenario = with_holds(trunk, scenario, layers)
            return checked_events(branched(trunk, scenario), trunk.step).begun
        return checked_events(Timeline.of(scenario), 0).begun if scenario.events else scenario
    except Misfit as misfit:
        raise InputError(problem_at(document, misfit.path, str(misfit), misfit.place)) from None
