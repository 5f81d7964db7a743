"""Check the maps and events of a scenario that goes on from a stored world.

Without these checks, that world's own maps and unfinished events would silently overrule them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from alife.errors import InputError
from alife.scenario.design.sweep import UNSWEPT, Variant
from alife.scenario.reading.layers import flattened, is_entry
from alife.scenario.reading.named_files import find_file, relocate_maps
from alife.scenario.timeline.timeline import Timeline
from alife.scenario.timeline.trunk import Trunk, branch_timeline, is_stored_branch
from alife.values import plain_key

Layer = Mapping[str, Any]


def with_stored_maps(
    layers: Sequence[Layer], trunk: Trunk, files: dict[tuple[str, ...], str]
) -> list[dict[str, Any]]:
    """Make a scenario that goes on from a stored world name that world's maps, and not its own.

    Return a copy of each of `layers`, the dicts of keys that make the scenario, with each map's
    path replaced by the stored world's name for it. The original paths are added to `files`, so
    that their content can later be compared with the stored world's maps.
    """

    def note(keys: tuple[str, ...], path: str) -> str:
        stored = getattr(trunk.timeline.begun.geography, keys[-1], None)
        if stored is None:  # which is refused as a map that the world never had
            return path
        # A later document overrules an earlier one, but the variants of a sweep stand side by side.
        files[("sweep", path, keys[-1]) if keys[0] == "sweep" else keys[-1:]] = path
        return stored

    given = set(files.values())
    done = [dict(each) if is_stored_branch(each) else relocate_maps(each, note) for each in layers]
    files.update({keys: find_file(path) for keys, path in files.items() if path not in given})
    return done


def replaces_events(layer: Layer) -> bool:
    """Tell whether a scenario file or override replaces the whole list of inherited `events`.

    One that only adds to them or edits them does not.
    """
    return any(
        plain_key(key) == "events" and (not isinstance(value, Mapping) or is_entry(value, "at"))
        for key, value in layer.items()
    )


def check_ramps_are_meant(
    layers: Sequence[Layer], varied: Sequence[tuple[Layer, Variant]], trunk: Trunk
) -> None:
    """Refuse a variant that replaces a stored world's events while one of them is still at work.

    Such an event has begun a ramp, a gradual change of a key, which would go on without it.
    """
    for keys, variant in varied if trunk.timeline.ramps else ():
        if any(map(replaces_events, [*layers, keys])):
            which = "" if variant.name == UNSWEPT else f' in the variant "{variant.name}"'
            advice = f"set it{which} or list it in `start.hold`"
            check_ramps_have_events(branch_timeline(trunk, variant.scenario), trunk.step, advice)


def check_ramps_have_events(timeline: Timeline, step: int, how_to_end: str) -> None:
    """Refuse a ramp, a gradual change of a key, that goes on although its event has been removed.

    Removing a world's events usually means a control run, which such a ramp would spoil.
    """
    begun = [event for event in timeline.begun.events if event.at <= step]
    scripted = {key for event in begun for key in flattened(event.set)}
    for key, ramp in sorted(timeline.ramps.items()):
        if key not in scripted:
            event = f"{{at: {step}, over: {ramp.end - step}, set: {{{key}: {ramp.target}}}}}"
            raise InputError(
                f"events: the old events are replaced, but {key} is still on their ramp. To end "
                f"the ramp, {how_to_end}. To keep it, use `events+`, or list {event}."
            )
