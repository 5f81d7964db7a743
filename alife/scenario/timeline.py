"""Checking a scenario's events against its world and against each other, before anything runs."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import combinations, islice
from math import gcd
from typing import Any

from alife.errors import InputError, suggest
from alife.scenario.changes import changed, path_of, value_at, world_of
from alife.scenario.document import plain_key
from alife.scenario.events import Event, steps_of
from alife.scenario.invaders import learner_to_place
from alife.scenario.layers import flattened, item_index, nested, place_of
from alife.scenario.organisms import Rival
from alife.scenario.repeats import check_repeats
from alife.scenario.schema import Scenario, Shape
from alife.scenario.values import Misfit

REPEATS_TRIED = 3  # of each event, which is enough to meet the changes that others repeat


def checked_events(scenario: Scenario) -> tuple[Event, ...]:
    """The events, with every key and band in its proper spelling. A problem is a Misfit."""
    events, now, invaders = list(scenario.events), scenario, list(scenario.start.learners)
    _check_names(events)
    end = max(scenario.steps, *(event.at + 1 for event in events))
    first_times = [
        [(step, index) for step in steps_of(event, end)[:REPEATS_TRIED]]
        for index, event in enumerate(events)
    ]
    for _, index in merge(*first_times):
        try:
            now, events[index] = _checked(events[index], scenario, now, invaders)
        except Misfit as misfit:
            raise Misfit(("events", index, *misfit.path), str(misfit), misfit.place) from None
    _check_fights(events, end)
    check_repeats(scenario, events, end)
    return tuple(events)


def events_from(step: int, events: Sequence[Event]) -> list[Event]:
    """Those that are still to happen when this step is complete, each with its next time."""
    to_come = []
    for event in events:
        times = steps_of(event)
        if times := times[bisect_left(times, step) :]:
            to_come.append(event.model_copy(update={"at": times[0]}))
    return to_come


def _check_names(events: Sequence[Event]) -> None:
    seen = set()
    for index, event in enumerate(events):
        if event.name and plain_key(event.name) in seen:
            raise Misfit(("events", index, "name"), "another event has this name. Rename one.")
        seen.add(plain_key(event.name or ""))


def _checked(
    event: Event, begun: Scenario, now: Scenario, invaders: list[Rival]
) -> tuple[Scenario, Event]:
    """The world after the event, and the event. Adds to `invaders`."""
    update: dict[str, Any] = {}
    if event.set:
        now, changes = _checked_changes(event, begun, now)
        update["set"] = nested(changes)
    for action in ("kill", "place"):
        if (section := getattr(event, action)) is None:
            continue
        if now.organisms is None:
            raise Misfit((action,), "the bare automaton has no organisms. Remove this event.")
        update[action] = section.model_copy(update={"band": _band(now, section.band, action)})
    _check_cells(event, begun.world)
    if event.kill:
        _check_label(begun, invaders, event.kill.learner)
    if place := event.place:
        assert begun.organisms and now.organisms
        try:
            place.check(now.organisms)
        except Misfit as misfit:
            raise Misfit(("place", *misfit.path), str(misfit)) from None
        try:
            found = learner_to_place(place.learner, place.mind, begun.organisms, invaders)
        except ValueError as error:
            raise Misfit(("place", "learner"), str(error)) from None
        invaders += [found] if isinstance(found, Rival) else []
    return now, event.model_copy(update=update)


def _checked_changes(
    event: Event, begun: Scenario, now: Scenario
) -> tuple[Scenario, dict[str, Any]]:
    given = flattened(event.set)
    try:
        after, changes = changed(now, given)
        check_top_level(begun, after)
    except InputError as error:
        places = [place_of(each) for pair in given.items() for each in pair]
        place = max(filter(str(error).startswith, places), key=len, default="")
        raise Misfit(("set",), str(error).removeprefix(place), place) from None
    document = world_of(now)
    for key, value in changes.items() if event.over else ():
        path = path_of(document, key)
        has_a_start = path[0] == "mechanisms" or key == "seasons.tilt"
        if not _is_number(value) or not (has_a_start or _is_number(value_at(document, path))):
            raise Misfit(
                ("over",),
                f"a ramp goes from one number to another, which {key} cannot. Set it in an event "
                "of its own, with no `over`.",
            )
    return after, changes


def _check_cells(event: Event, shape: Shape) -> None:
    for action in ("erase", "draw"):
        for index, (row, first, last) in enumerate(getattr(event, action)):
            if last < first:
                raise Misfit((action, index), f"put the lower column first: {[row, last, first]}.")
            if row >= shape.height or last >= shape.width:
                raise Misfit(
                    (action, index),
                    f"this is off the field, whose rows go from 0 to {shape.height - 1} and "
                    f"columns from 0 to {shape.width - 1}.",
                )


def check_top_level(begun: Scenario, now: Scenario) -> None:
    if begun.organisms and now.organisms and now.organisms.max_level > begun.organisms.max_level:
        raise InputError(
            f"organisms.max_level cannot rise above {begun.organisms.max_level}, where it began. "
            "Begin higher, and lower it with an event at step 0."
        )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _band(scenario: Scenario, given: str | None, action: str) -> str | None:
    names = [band.name for band in scenario.climate]
    if given is None or given in names:
        return given
    try:
        return names[item_index(names, given)]
    except InputError:
        hint = suggest(given, names)
        raise Misfit((action, "band"), f'there is no band "{given}". {hint}') from None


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
    keys = [set(flattened(event.set)) for event in events]
    for key in sorted(set().union(*keys)):
        inside = [i for i, own in enumerate(keys) if any(k.startswith(f"{key}.") for k in own)]
        exact = [index for index, own in enumerate(keys) if key in own]
        yield from ((key, pair) for pair in combinations(exact, 2))
        yield from ((key, (min(a, b), max(a, b))) for a in exact for b in inside if a != b)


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
