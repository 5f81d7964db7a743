"""The checks of a scenario that need its mechanisms' code."""

from collections.abc import Mapping

from alife.errors import InputError
from alife.mechanisms.finding import check_change, find_mechanism
from alife.model.schedule import place_of_mechanism
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import Change, held_at, read_changes


def check_mechanisms(scenario: Scenario) -> None:
    """Their classes, their settings, and what events will set those to."""
    for entry in scenario.mechanisms:
        place_of_mechanism(str(entry.label), find_mechanism(entry.name, entry.settings).after)
    for index, event in enumerate(scenario.events):
        if "mechanisms" in event.set:
            try:
                check_settings(
                    scenario, read_changes(scenario, {"mechanisms": event.set["mechanisms"]})
                )
            except InputError as error:
                raise InputError(f"events.{event.name or index}.set: {error}") from None


def check_settings(scenario: Scenario, changes: Mapping[str, Change]) -> None:
    """That its mechanisms can take those of the changes that are theirs."""
    for path, value in changes.values():
        if path[0] == "mechanisms" and value != held_at(scenario, path):
            entry = scenario.mechanisms[int(path[1])]
            check_change(str(entry.label), find_mechanism(entry.name, {}), str(path[-1]), value)
