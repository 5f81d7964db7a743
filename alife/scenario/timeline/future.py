"""Stepping a timeline through its events, with no world, to see what a run will meet."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from itertools import islice, repeat

from alife.scenario.reading.layers import flattened
from alife.scenario.schema.events import Event, steps_of
from alife.scenario.timeline.changes import Change
from alife.scenario.timeline.timeline import Ramp, Timeline
from alife.values import Misfit

MAX_FOLLOWED = 100_000  # times that an event happens

_OF_CLIMATE = {"climate", "seasons"}
_SIZES = ("organisms.arising.min_cells", "organisms.arising.max_cells")
_BY_LEVEL = ("max_level", "speed", "vision", "full_size")
# A ramp on one of these needs it to be a number when it begins.
_MAY_BE_OFF = ("arising", "lifespan", "armour", "compact_light", "level_mutation", "inherit")


def tie_of(key: str) -> str | None:
    """Keys have one tie if the value of one decides whether another's can be set."""
    section, name, *_ = *key.split("."), ""
    if section == "climate":
        return "shares" if key.endswith(".share") or not name else None
    if section == "geography":  # a ramp needs the region to have a value of its own by then
        return key if key.endswith((".light", ".spores")) else None
    if section != "organisms":
        return "seasons" if section == "seasons" else None
    if name in _BY_LEVEL:
        return "levels"
    return name if name in _MAY_BE_OFF else "inherit" if key.endswith(".inherit") else None


def times_of(events: Sequence[Event], times: Iterable[range]) -> Iterator[tuple[int, Event, int]]:
    """The step, the event and its index, in the order that they happen."""
    numbered = (zip(steps, repeat(index)) for index, steps in enumerate(times))
    return ((step, events[index], index) for step, index in merge(*numbered))


def check_future(timeline: Timeline, step: int) -> None:
    """From the end of this step to the end of the run. A problem is a Misfit of the scenario.

    Each key has been checked by itself, so only the events that are tied need be followed.
    """
    events, end = timeline.begun.events, timeline.begun.steps
    ties = [_ties_of(event) for event in events]
    times = _times_to_follow(timeline, ties, step)
    changes: dict[int, dict[str, Change]] = {}
    last_setter: dict[str | None, int] = {}
    try:
        for when, event, index in islice(times_of(events, times), MAX_FOLLOWED):
            while timeline.ramps and step < when:
                step = _next_turn(timeline, step, when)
                timeline = timeline.climbed(step).check()
            step, last_setter = when, last_setter | dict.fromkeys(ties[index], index)
            if index not in changes:
                changes[index] = timeline.read(event.set)
            timeline = _after(timeline, event, changes[index], step)
        while timeline.ramps and step < end:
            step = _next_turn(timeline, step, end)
            timeline = timeline.climbed(step).check()
    except Misfit as misfit:
        key = ".".join(map(str, misfit.path))
        culprit = last_setter.get(tie_of(key))
        path = misfit.path if culprit is None else ("events", culprit)
        raise Misfit(path, f"at step {step:,} there is a clash in {key}: {misfit}") from None


def climates_at(timeline: Timeline, step: int, steps: Iterable[int]) -> Iterator[Timeline]:
    """For each of these steps, in order, a timeline with the climate that it runs under."""
    events = [event for event in timeline.begun.events if event.set.keys() & _OF_CLIMATE]
    changes = [timeline.read({k: e.set[k] for k in e.set.keys() & _OF_CLIMATE}) for e in events]
    for wanted in steps:
        times = (steps_of(event, wanted, step) for event in events)
        for when, event, index in times_of(events, times):
            timeline = _climbed(timeline, step, when)
            step, timeline = when, timeline.after(changes[index], when, event.over)
        step, timeline = wanted, _climbed(timeline, step, wanted)
        yield timeline


def _climbed(timeline: Timeline, step: int, goal: int) -> Timeline:
    """The season depends on every length that the year has had. All else can be jumped to."""
    while "seasons.period" in timeline.ramps and step < goal:
        step += 1
        timeline = timeline.climbed(step)
    return timeline.climbed(goal) if step < goal else timeline


def _ties_of(event: Event) -> set[str]:
    ties = {*map(tie_of, flattened(event.set)), "levels" if event.place else None}
    return {tie for tie in ties if tie}


def _times_to_follow(timeline: Timeline, ties: Sequence[set[str]], step: int) -> Iterator[range]:
    """An event that nothing else bears on does the same from its second time on."""
    scenario = timeline.begun
    setters = Counter(map(tie_of, timeline.ramps))
    own_ties = [set(map(tie_of, flattened(event.set))) for event in scenario.events]
    setters.update(tie for own in own_ties for tie in own)
    for event, tied, own in zip(scenario.events, ties, own_ties, strict=True):
        times = steps_of(event, scenario.steps, step)
        is_borne_on = any(setters[tie] > (tie in own) for tie in tied)
        yield times if is_borne_on else times[: 2 * bool(tied)]


def _next_turn(timeline: Timeline, step: int, limit: int) -> int:
    """The next step at which a ramp ends or a size jumps. In between, all goes straight."""
    turns = [limit, *(ramp.end for ramp in timeline.ramps.values())]
    turns += [_next_jump(timeline.ramps[key], step) for key in _SIZES if key in timeline.ramps]
    return max(min(turns), step + 1)


def _next_jump(ramp: Ramp, step: int) -> int:
    steps, value = range(step, ramp.end), ramp.value_in(step)
    return step + bisect_left(steps, True, key=lambda at: ramp.value_in(at) != value)


def _after(timeline: Timeline, event: Event, changes: dict[str, Change], step: int) -> Timeline:
    timeline = timeline.after(changes, step, event.over).check()
    place, biology = event.place, timeline.current.organisms
    if place and biology and (level := max(place.level, place.mind)) > biology.max_level:
        raise Misfit(
            ("organisms", "max_level"),
            f"level {level} is placed above the top one, which is then {biology.max_level}. "
            "Place a lower one, or at another step.",
        )
    return timeline
