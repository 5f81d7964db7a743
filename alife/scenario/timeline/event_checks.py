"""Check a scenario's events against its world and against each other, before anything runs.

It steps the timeline through the events, with no world, to see what a run will meet.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, pairwise, product
from math import gcd
from typing import Any

from alife.errors import InputError, suggest
from alife.scenario.keys.cells import check_stretches
from alife.scenario.keys.events import Event, steps_of, times_of
from alife.scenario.keys.invaders import invaders_of, learner_to_place
from alife.scenario.keys.organisms import Rival
from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.layers import flattened, index_among, nested
from alife.scenario.reading.messages import problem_at, validate_keys
from alife.scenario.timeline.changes import Change
from alife.scenario.timeline.event_formulas import with_formula_named, with_formulas_respelled
from alife.scenario.timeline.timeline import Ramp, Timeline, cannot_ramp, is_number
from alife.scenario.timeline.trunk import Trunk, branch_timeline, with_holds
from alife.scenario.written import place_of
from alife.values import ScenarioError, plain_key

MAX_FOLLOWED = 100_000  # times that an event happens

_OF_CLIMATE = {"climate", "seasons"}
_SIZES = ("organisms.arising.min_cells", "organisms.arising.max_cells")
_BY_LEVEL = ("max_level", "speed", "vision", "full_size")
# A ramp on one of these needs it to be a number when it begins.
_MAY_BE_OFF = ("arising", "lifespan", "armour", "compact_light", "level_mutation", "inherit")

# `seasons: true` stands for the seasons as they then are, after so many repeats of other events.
REPEATS_READ = 3
_PLACES = ("band", "region")


def constraint_of(key: str) -> str | None:
    """Return the name of the constraint that links a key to others, or None if there is none.

    Keys share a constraint if the value of one decides what another can be set to.
    """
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


def check_future(timeline: Timeline, step: int) -> None:
    """Raise a ScenarioError if a world's events after a step will ever give keys clashing values.

    Each new value has already been checked by itself. So the only events that are played through
    are those that place organisms, or set a key whose valid values depend on another key.
    """
    events, end = timeline.begun.events, timeline.begun.steps
    constraints = [_constraints_of(event) for event in events]
    times = _times_to_follow(timeline, constraints, step)
    changes: dict[int, dict[str, Change]] = {}
    last_setter: dict[str | None, int] = {}
    try:
        for when, event, index in islice(times_of(events, times), MAX_FOLLOWED):
            while timeline.ramps and step < when:
                step = _next_turn(timeline, step, when)
                timeline = timeline.ramped_to(step).check()
            step, last_setter = when, last_setter | dict.fromkeys(constraints[index], index)
            if index not in changes:
                changes[index] = timeline.read(event.set)
            timeline = _after(timeline, event, changes[index], step)
        while timeline.ramps and step < end:
            step = _next_turn(timeline, step, end)
            timeline = timeline.ramped_to(step).check()
    except ScenarioError as error:
        key = ".".join(map(str, error.path))
        culprit = last_setter.get(constraint_of(key))
        path = error.path if culprit is None else ("events", culprit)
        raise ScenarioError(path, f"at step {step:,} there is a clash in {key}: {error}") from None


def climates_at(timeline: Timeline, step: int, steps: Iterable[int]) -> Iterator[Timeline]:
    """Play a scenario's changes of climate and seasons forward, and yield its Timeline at `steps`.

    `timeline` is that of `step`, and `steps` must rise from there. Other events are not applied.
    """
    events = [event for event in timeline.begun.events if event.set.keys() & _OF_CLIMATE]
    changes = [timeline.read({k: e.set[k] for k in e.set.keys() & _OF_CLIMATE}) for e in events]
    for wanted in steps:
        times = (steps_of(event, wanted, step) for event in events)
        for when, event, index in times_of(events, times):
            timeline = timeline.skipped(step, when)
            step, timeline = when, timeline.after(changes[index], when, event.over)
        step, timeline = wanted, timeline.skipped(step, wanted)
        yield timeline


def _constraints_of(event: Event) -> set[str]:
    constraints = {*map(constraint_of, flattened(event.set)), "levels" if event.place else None}
    return {constraint for constraint in constraints if constraint}


def _times_to_follow(
    timeline: Timeline, constraints: Sequence[set[str]], step: int
) -> Iterator[range]:
    """Yield, for each of a scenario's events, the steps at which to check it for clashing values.

    An event that no other affects does the same from its second time on, so two times are enough.
    """
    scenario = timeline.begun
    setters = Counter(map(constraint_of, timeline.ramps))
    own_constraints = [set(map(constraint_of, flattened(event.set))) for event in scenario.events]
    setters.update(constraint for own in own_constraints for constraint in own)
    for event, tied, own in zip(scenario.events, constraints, own_constraints, strict=True):
        times = steps_of(event, scenario.steps, step)
        is_affected = any(setters[constraint] > (constraint in own) for constraint in tied)
        yield times if is_affected else times[: 2 * bool(tied)]


def _next_turn(timeline: Timeline, step: int, limit: int) -> int:
    """Return the next step, up to `limit`, at which keys that are changing gradually could clash.

    That is when one of their ramps ends, or a ramp on `min_cells` or `max_cells` of
    `organisms.arising` reaches a new whole number. Until then, the keys change linearly.
    """
    turns = [limit, *(ramp.end for ramp in timeline.ramps.values())]
    turns += [_next_jump(timeline.ramps[key], step) for key in _SIZES if key in timeline.ramps]
    return max(min(turns), step + 1)


def _next_jump(ramp: Ramp, step: int) -> int:
    """Return the next step at which a gradually changing key reaches another whole number."""
    steps, value = range(step, ramp.end), ramp.value_in(step)
    return step + bisect_left(steps, True, key=lambda at: ramp.value_in(at) != value)


def _after(timeline: Timeline, event: Event, changes: dict[str, Change], step: int) -> Timeline:
    timeline = timeline.after(changes, step, event.over).check()
    place, biology = event.place, timeline.current.organisms
    if place and biology and (level := max(place.level, place.mind)) > biology.max_level:
        raise ScenarioError(
            ("organisms", "max_level"),
            f"level {level} is placed above the top one, which is then {biology.max_level}. "
            "Place a lower one, or at another step.",
        )
    return timeline


def checked_events(timeline: Timeline, step: int) -> Timeline:
    """Check a world's events from a step on, and return its Timeline with them spelled canonically.

    That spelling is of the keys, bands and regions that they name. An event that cannot be carried
    out raises a ScenarioError.
    """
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
        except ScenarioError as error:
            raise ScenarioError(("events", index, *error.path), str(error), error.place) from None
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
        raise ScenarioError(("start", "specimens"), str(error)) from None


def _check_names(events: Sequence[Event]) -> None:
    seen = set()
    for index, event in enumerate(events):
        if event.name and plain_key(event.name) in seen:
            raise ScenarioError(
                ("events", index, "name"), "another event has this name. Rename one."
            )
        seen.add(plain_key(event.name or ""))


def _checked(
    event: Event, changes: dict[str, Change], begun: Scenario, invaders: list[Rival]
) -> Event:
    """Check one of a scenario's events, and return it with its names spelled canonically.

    The names are those of keys, bands and regions. If the event places a learner that the world
    does not have yet, that learner is appended to `invaders`.
    """
    update: dict[str, Any] = {"set": nested({key: each.written for key, each in changes.items()})}
    for action in ("kill", "place"):
        if (section := getattr(event, action)) is None:
            continue
        if begun.organisms is None:
            raise ScenarioError(
                (action,), "the bare automaton has no organisms. Remove this event."
            )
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
        except ScenarioError as error:
            raise ScenarioError(("place", *error.path), str(error), error.place) from None
        try:
            found = learner_to_place(place, begun.organisms, invaders)
        except ValueError as error:
            raise ScenarioError(("place", "learner"), str(error)) from None
        invaders += [found] if isinstance(found, Rival) else []
    return event.model_copy(update=update)


def _read(event: Event, now: Timeline) -> dict[str, Change]:
    given = flattened(event.set)
    try:
        changes = now.read(given)
    except InputError as error:
        places = [place_of(each) for pair in given.items() for each in pair]
        place = max(filter(str(error).startswith, places), key=len, default="")
        raise ScenarioError(("set",), str(error).removeprefix(place), place) from None
    if given and not changes:
        raise ScenarioError(("set",), "this sets nothing. Name a setting, and give it a value.")
    for key, change in changes.items() if event.over else ():
        if not is_number(change.value):
            raise ScenarioError(("over",), str(cannot_ramp(key)))
    return changes


def _named(scenario: Scenario, kind: str, given: str | None, action: str) -> str | None:
    """Return the scenario's own spelling of a band or region that an event names.

    An unknown name is refused.
    """
    names = [band.name for band in scenario.climate]
    if kind == "region":
        names = scenario.geography.names if scenario.geography else []
    if given is None or given in names:
        return given
    try:
        return names[index_among(tuple(names), given)]
    except InputError:
        hint = suggest(given, names) if names else "This world has no `geography`."
        raise ScenarioError((action, kind), f'there is no {kind} "{given}". {hint}') from None


def _check_label(begun: Scenario, invaders: Sequence[Rival], label: str | None) -> None:
    assert begun.organisms
    labels = [str(rival.label) for rival in (*begun.organisms.rivals(), *invaders)]
    if label is not None and label not in labels:
        hint = suggest(label, labels)
        raise ScenarioError(
            ("kill", "learner"), f'no learner has the label "{label}" by then. {hint}'
        )


def _check_fights(events: Sequence[Event], end: int) -> None:
    """Refuse two events that set the same key at the same step."""
    for key, (first, second) in _sharing_a_key(events):
        if (step := _first_overlap(events[first], events[second], end)) is not None:
            other = f'"{events[first].name}"' if events[first].name else f"events.{first}"
            raise ScenarioError(
                ("events", second, "set"),
                f"this and {other} both set {key} at step {step:,}. Move one, or shorten a ramp.",
            )


def _sharing_a_key(events: Sequence[Event]) -> Iterator[tuple[str, tuple[int, int]]]:
    """Yield the pairs of a scenario's events that set the same key, and so might clash.

    Each is `(key, (index, index))`. Events that happen once are paired only with their neighbours
    in time, since any overlap shows there.
    """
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
    """Return a step at which two events are both changing their keys, or None if there is none.

    An event with `over` goes on changing its keys for that many steps.
    """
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
    """Check a scenario's merged keys and its events, and return the Scenario that they describe.

    If it goes on from a stored world, `trunk` is that world, and `layers` are the dicts of keys
    that the user has set and not inherited from it.
    """
    scenario = validate_keys(document)
    try:
        if trunk:
            scenario = with_holds(trunk, scenario, layers)
            scenario = checked_events(branch_timeline(trunk, scenario), trunk.step).begun
        elif scenario.events or scenario.start.specimens:
            scenario = checked_events(Timeline.of(scenario), 0).begun
        return with_formulas_respelled(scenario)
    except ScenarioError as found:
        error = with_formula_named(found, scenario)
        raise InputError(problem_at(document, error.path, str(error), error.place)) from None
