"""Checking a scenario's events against its world and against each other, before anything runs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, pairwise, product
from math import gcd
from typing import Any

from alife.errors import InputError, suggest
from alife.scenario.reading.entries import index_among
from alife.scenario.reading.layers import flattened, nested
from alife.scenario.reading.messages import problem_at, validate_keys
from alife.scenario.schema.cells import check_stretches
from alife.scenario.schema.events import Event, steps_of
from alife.scenario.schema.invaders import invaders_of, learner_to_place
from alife.scenario.schema.organisms import Rival
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import Change
from alife.scenario.timeline.future import check_future, times_of
from alife.scenario.timeline.timeline import Timeline, cannot_ramp, is_number
from alife.scenario.timeline.trunk import Trunk, branched, with_holds
from alife.scenario.written import place_of
from alife.values import Misfit, plain_key

# `seasons: true` stands for the seasons as they then are, after so many repeats of other events.
REPEATS_READ = 3
_PLACES = ("band", "region")


def checked_events(timeline: Timeline, step: int) -> Timeline:
    """With the events from this step on in their proper spelling. A problem is a Misfit."""
    scenario, now = timeline.begun, timeline
    events, invaders = list(scenario.events), _first_invaders(scenario)
    _check_names(events)
    end = max([scenario.steps, *(event.at + 1 for event in events)])
    first_times = (steps_of(event, end, step)[:REPEATS_READ] for event in scenario.events)
    changes: dict[int, dict[str, Change]] = {}
    for when, event, index in times_of(scenario.events, first_times):
        try:
            if index not in changes:
                changes[index] = _read(event, now)
                events[index] = _checked(event, changes[index], scenario, invaders)
            now = now.after(changes[index], when)
        except Misfit as misfit:
            raise Misfit(("events", index, *misfit.path), str(misfit), misfit.place) from None
    _check_fights(events, end)
    update = {"events": tuple(events)}
    timeline = timeline._replace(
        begun=scenario.model_copy(update=update), current=timeline.current.model_copy(update=update)
    )
    check_future(timeline, step)
    return timeline


def _first_invaders(scenario: Scenario) -> list[Rival]:
    try:
        return invaders_of(scenario.model_copy(update={"events": ()}))
    except ValueError as error:
        raise Misfit(("start", "specimens"), str(error)) from None


def _check_names(events: Sequence[Event]) -> None:
    seen = set()
    for index, event in enumerate(events):
        if event.name and plain_key(event.name) in seen:
            raise Misfit(("events", index, "name"), "another event has this name. Rename one.")
        seen.add(plain_key(event.name or ""))


def _checked(
    event: Event, changes: dict[str, Change], begun: Scenario, invaders: list[Rival]
) -> Event:
    """Adds to `invaders`."""
    update: dict[str, Any] = {"set": nested({key: each.written for key, each in changes.items()})}
    for action in ("kill", "place"):
        if (section := getattr(event, action)) is None:
            continue
        if begun.organisms is None:
            raise Misfit((action,), "the bare automaton has no organisms. Remove this event.")
        places = {kind: _named(begun, kind, getattr(section, kind), action) for kind in _PLACES}
        update[action] = section.model_copy(update=places)
    for action in ("erase", "draw"):
        check_stretches(getattr(event, action), begun.world.height, begun.world.width, (action,))
    if event.kill:
        _check_label(begun, invaders, event.kill.learner)
    if place := event.place:
        assert begun.organisms
        try:
            place.check(begun.organisms)
        except Misfit as misfit:
            raise Misfit(("place", *misfit.path), str(misfit)) from None
        try:
            found = learner_to_place(place, begun.organisms, invaders)
        except ValueError as error:
            raise Misfit(("place", "learner"), str(error)) from None
        invaders += [found] if isinstance(found, Rival) else []
    return event.model_copy(update=update)


def _read(event: Event, now: Timeline) -> dict[str, Change]:
    given = flattened(event.set)
    try:
        changes = now.read(given)
    except InputError as error:
        places = [place_of(each) for pair in given.items() for each in pair]
        place = max(filter(str(error).startswith, places), key=len, default="")
        raise Misfit(("set",), str(error).removeprefix(place), place) from None
    if given and not changes:
        raise Misfit(("set",), "this sets nothing. Name a setting, and give it a value.")
    for key, change in changes.items() if event.over else ():
        if not is_number(change.value):
            raise Misfit(("over",), str(cannot_ramp(key)))
    return changes


def _named(scenario: Scenario, kind: str, given: str | None, action: str) -> str | None:
    """A band's or a region's name in its proper spelling."""
    names = [band.name for band in scenario.climate]
    if kind == "region":
        names = scenario.geography.names if scenario.geography else []
    if given is None or given in names:
        return given
    try:
        return names[index_among(tuple(names), given)]
    except InputError:
        hint = suggest(given, names) if names else "This world has no `geography`."
        raise Misfit((action, kind), f'there is no {kind} "{given}". {hint}') from None


def _check_label(begun: Scenario, invaders: Sequence[Rival], label: str | None) -> None:
    assert begun.organisms
    labels = [str(rival.label) for rival in (*begun.organisms.rivals(), *invaders)]
    if label is not None and label not in labels:
        hint = suggest(label, labels)
        raise Misfit(("kill", "learner"), f'no learner has the label "{label}" by then. {hint}')


def _check_fights(events: Sequence[Event], end: int) -> None:
    for key, (first, second) in _sharing_a_key(events):
        if (step := _first_overlap(events[first], events[second], end)) is not None:
            other = f'"{events[first].name}"' if events[first].name else f"events.{first}"
            raise Misfit(
                ("events", second, "set"),
                f"this and {other} both set {key} at step {step:,}. Move one, or shorten a ramp.",
            )


def _sharing_a_key(events: Sequence[Event]) -> Iterator[tuple[str, tuple[int, int]]]:
    """Of those that happen once, only neighbours in time, since any overlap shows in those."""
    exact: dict[str, list[int]] = {}
    for index, event in enumerate(events):
        for key in flattened(event.set):
            exact.setdefault(key, []).append(index)
    for key, setters in sorted(exact.items()):
        once = sorted((i for i in setters if not events[i].every), key=lambda i: events[i].at)
        repeated = [index for index in setters if events[index].every]
        pairs = [*pairwise(once), *combinations(repeated, 2), *product(once, repeated)]
        yield from ((key, (min(pair), max(pair))) for pair in pairs)
        section = key.rpartition(".")[0]
        for pair in product(exact.get(section, ()), setters):
            if pair[0] != pair[1]:
                yield section, (min(pair), max(pair))


def _first_overlap(one: Event, other: Event, end: int) -> int | None:
    """A step at which both are at work on their keys."""
    sparse, dense = sorted((one, other), key=lambda event: len(steps_of(event, end)))
    starts, length, others = steps_of(sparse, end), max(sparse.over, 1), steps_of(dense, end)
    first = max((others.start - length - starts.start) // starts.step, 0)
    # After this many, the two are back in step with each other.
    for start in islice(starts[first:], others.step // gcd(starts.step, others.step) + 3):
        # The last of the other's starts before this one has ended.
        index = min((start + length - 1 - others.start) // others.step, len(others) - 1)
        if index >= 0 and others[index] + max(dense.over, 1) > start:
            return max(start, others[index])
    return None


def validate(
    document: Mapping[str, Any], trunk: Trunk | None = None, *layers: Mapping[str, Any]
) -> Scenario:
    """For a branch, `layers` are the parts of the document that the user has set."""
    scenario = validate_keys(document)
    try:
        if trunk:
            scenario = with_holds(trunk, scenario, layers)
            return checked_events(branched(trunk, scenario), trunk.step).begun
        has_plans = scenario.events or scenario.start.specimens
        return checked_events(Timeline.of(scenario), 0).begun if has_plans else scenario
    except Misfit as misfit:
        raise InputError(problem_at(document, misfit.path, str(misfit), misfit.place)) from None
