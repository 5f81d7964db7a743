"""Refusing an assay in which specimens could change, meet outsiders, or lack room."""

from collections.abc import Iterator
from typing import Any

from alife.errors import InputError
from alife.scenario.design.sweep import variants
from alife.scenario.schema.events import Event, steps_of
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import held_at, read_changes
from alife.traits.listed import TRAITS
from alife.values import KeyPath

RELEASE = "assay {}"  # the name of the event that releases each specimen, counted from 1


def kept_off(world: Scenario) -> Iterator[tuple[KeyPath, Any]]:
    """Yield each key that an assay in this world switches off, with the value that does so."""
    biology = world.organisms
    assert biology
    yield ("organisms", "mutation"), 0
    yield ("organisms", "merging"), False
    if biology.level_mutation is not None:
        yield ("organisms", "level_mutation"), 0
    for trait in TRAITS:
        if hasattr(getattr(biology, trait.key), "mutation"):
            yield ("organisms", trait.key, "mutation"), 0
    if not world.start.from_:  # nobody but the specimens
        yield ("organisms", "arising"), False
        yield ("start", "founders"), 0
        yield ("start", "specimens"), []


def check_laws(world: Scenario) -> None:
    """Refuse a `--set` or an event of the world's own that undoes what an assay switches off."""
    paths = [path for path, _ in kept_off(world)]
    for path in paths:
        if held_at(world, path):
            raise InputError(
                f"--set gives {'.'.join(map(str, path))}, which an assay keeps off. Leave it out, "
                "or release the specimens by events in a scenario of your own."
            )
    for event in world.events:
        _check_event(event, world, [*paths, ("organisms", "level_mutation")])


def _check_event(event: Event, world: Scenario, off: list[KeyPath]) -> None:
    if event.name == RELEASE.format(1):
        raise InputError("that run is an assay that has not begun. Choose a later step with --at.")
    advice = 'Take that event out, or all of them with --set "events=[]".'
    for key, (path, value) in read_changes(world, event.set).items():
        for each in off:
            if value and path[: len(each)] == each:
                raise InputError(
                    f"an event at step {event.at:,} sets {'.'.join(map(str, each))}, which an "
                    f"assay keeps off. {advice}"
                )
        if path[:2] == ("organisms", "learners") and not world.start.from_:
            raise InputError(
                f"an event at step {event.at:,} sets {key}, which would miss the specimens, since "
                f"each has a label of its own. Let it set organisms.{path[-1]}. Or: {advice}"
            )


def check_room(assay: Scenario, n_specimens: int) -> None:
    """Refuse an assay unless every copy finds room in every run. A lack would favour the first."""
    from alife.world.beginning.start import begin  # which loads the kernels
    from alife.world.editing.events import make_happen

    scenario = next(iter(variants(assay))).scenario  # knock-outs all have the same shape
    names = [RELEASE.format(n + 1) for n in range(n_specimens)]
    for seed in range(scenario.seed, scenario.seed + scenario.replicates):
        world = begin(scenario, seed)
        for event in scenario.events:
            if world.step not in steps_of(event) or event.before_log:
                continue
            happenings = make_happen(world, event)
            if event.name in names and event.place and happenings[0].organisms < event.place.n:
                assert event.place.specimen
                raise InputError(
                    f"with seed {seed} there is room for only {happenings[0].organisms:,} of the "
                    f"{event.place.n:,} copies of {event.place.specimen.name}. Lower --n, or "
                    "choose a larger --band or world."
                )
