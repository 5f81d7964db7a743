"""Check that the sections of a scenario go together. Each check raises a ScenarioError if not."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from alife.automaton.rules.notation import parse_rule
from alife.errors import InputError
from alife.scenario.keys.cells import check_stretches
from alife.scenario.keys.events import Place, happens_by
from alife.terms import N_LEVELS
from alife.values import KeyPath, ScenarioError

if TYPE_CHECKING:
    from alife.scenario.keys.scenario import Scenario

NARROWEST_PEN = 6  # columns, with its wall
SHARES_TOLERANCE = 0.002  # leaves room for thirds written as 0.333


def check_constraints(scenario: "Scenario", n_levels: int) -> None:
    """Raise a ScenarioError if the keys that can change in a living world do not go together."""
    total = sum(band.share for band in scenario.climate)
    if abs(total - 1) > SHARES_TOLERANCE:
        shares = ", ".join(f"{band.name} {band.share:g}" for band in scenario.climate[:12])
        raise ScenarioError(
            ("climate",),
            f"the bands' shares add up to {total:g} ({shares}). Make that 1: to widen a band, "
            "narrow others. In a sweep, a named variant can set several.",
        )
    if (biology := scenario.organisms) is None:
        return
    if (arising := biology.arising) and arising.max_cells < arising.min_cells:
        path = ("organisms", "arising", "max_cells")
        raise ScenarioError(path, f"must be at least min_cells, {arising.min_cells}.")
    for key in ("speed", "vision", "full_size"):
        if not n_levels <= len(getattr(biology, key)) <= N_LEVELS:
            why = ", since those above max_level live on" * (n_levels > biology.max_level)
            raise ScenarioError(
                ("organisms", key), f"give one value for each level from 1 to {n_levels}{why}."
            )


def check_climate(scenario: "Scenario") -> None:
    names = [band.name for band in scenario.climate]
    for index, band in enumerate(scenario.climate):
        if band.name in names[:index]:
            raise ScenarioError(
                ("climate", index, "name"), "another band has this name. Rename one."
            )
        _check_rule(scenario, band.rule, ("climate", index, "rule"))
    for index, region in enumerate(scenario.geography.regions if scenario.geography else ()):
        path = ("geography", "regions", index, "cells")
        check_stretches(region.cells, scenario.world.height, scenario.world.width, path)
        if region.rule is not None:
            _check_rule(scenario, region.rule, ("geography", "regions", index, "rule"))


def _check_rule(scenario: "Scenario", rule: str, path: KeyPath) -> None:
    try:
        parse_rule(rule, scenario.world.neighbourhood)
    except InputError as error:
        raise ScenarioError(path, str(error)) from None


def check_organisms(scenario: "Scenario", room: int) -> None:
    """Refuse keys that do not suit `organisms`. `room` is the most founders that fit the field."""
    if scenario.organisms is None and scenario.species:
        raise ScenarioError(("species",), "the bare automaton has no organisms. Set this to false.")
    if scenario.organisms is None:
        return
    if scenario.world.neighbourhood != "triangular":
        raise ScenarioError(
            ("world", "neighbourhood"),
            "organisms need the triangular neighbourhood. Use that, or set organisms: false.",
        )
    if any(rival.name == "ladder" for rival in scenario.start.learners):
        raise ScenarioError(("start", "learners"), "list a ladder in organisms.learners.")
    founders, n_rivals = scenario.start.founders, len(scenario.organisms.rivals())
    if founders and max(scenario.start.founder_levels) > scenario.organisms.max_level:
        raise ScenarioError(("start", "founder_levels"), "a level is above organisms.max_level.")
    if founders > room:
        raise ScenarioError(("start", "founders"), f"this field has room for at most {room:,}.")
    if scenario.organisms.has_rivals and 0 < founders < n_rivals and not scenario.start.specimens:
        raise ScenarioError(("start", "founders"), f"the {n_rivals} rivals need at least one each.")


def check_specimens(scenario: "Scenario", places: Sequence[Place]) -> None:
    """Refuse `start.specimens` that do not fit the world. `places` has a Place for each."""
    start, n = scenario.start, len(scenario.start.specimens)
    if not n or start.from_:
        return
    if scenario.organisms is None:
        raise ScenarioError(
            ("start", "specimens"), "the bare automaton has no organisms. Remove this."
        )
    if start.founders < n:
        raise ScenarioError(
            ("start", "founders"), f"say how many copies there are in all: {n} or more."
        )
    if start.founder_levels != (1,):
        raise ScenarioError(
            ("start", "founder_levels"), "specimens have their own levels. Set this to 1."
        )
    if start.pens:
        raise ScenarioError(("start", "pens"), "specimens are not kept in pens. Set this to false.")
    for index, place in enumerate(places):
        try:
            place.check(scenario.organisms)
        except ScenarioError as error:
            raise ScenarioError(("start", "specimens", index), str(error)) from None


def check_pens(scenario: "Scenario") -> None:
    if not scenario.start.pens:
        return
    if not scenario.organisms or not scenario.organisms.has_rivals:
        raise ScenarioError(
            ("start", "pens"), "pens are for a list of rivals in organisms.learners."
        )
    if scenario.organisms.arising:
        raise ScenarioError(
            ("start", "pens"),
            "an organism that arises could be in a rival's pen. Set organisms.arising: false.",
        )
    if scenario.world.width < (least := NARROWEST_PEN * len(scenario.organisms.rivals())):
        raise ScenarioError(
            ("world", "width"), f"must be at least {least} to give each rival a pen."
        )


def check_branch(scenario: "Scenario") -> None:
    start = scenario.start
    if start.from_ is None:
        for key in ("variant", "step", "hold"):
            if getattr(start, key):
                raise ScenarioError(("start", key), "this goes with `start.from`. Add that.")
        return
    goes_on = f"The clock goes on from the stored world's step, {start.step:,}."
    if scenario.steps < start.step + (not any(happens_by(e, start.step) for e in scenario.events)):
        raise ScenarioError(("steps",), f"set this to a later step, to end at. {goes_on}")
    for index, event in enumerate(scenario.events):
        if event.at < start.step:
            raise ScenarioError(("events", index, "at"), f"this is in the past. {goes_on}")
    if isinstance(start.from_, tuple) and scenario.replicates > len(start.from_):
        raise ScenarioError(
            ("replicates",),
            f"each needs a replicate of the stored run, and it has {len(start.from_):,}. "
            f"Run more of those, or let all share one past with `from: {start.from_[0]}`.",
        )
