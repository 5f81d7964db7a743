"""Refuse a key that has no effect in any variant of the scenario that gives it.

A key that had an effect where it was written is never refused, since a later document is free to
overrule it: `--set organisms=false` makes any world bare, whatever light its regions have. A key
that has no effect only in a batch of runs is recorded in the scenario's Notes, for the batch to
refuse.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from alife.errors import InputError
from alife.scenario.design.inherited import INHERIT, design_of
from alife.scenario.design.sweep import Variant, column_of, keys_always_swept
from alife.scenario.effects.idle import SECTIONS, IdleKeys, has_no_effect
from alife.scenario.effects.removals import check_removals
from alife.scenario.keys.climates import Band
from alife.scenario.keys.geography import Region
from alife.scenario.keys.notes import Notes, Overruled
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.reading.layers import flattened, is_spelled_out, names_of
from alife.scenario.timeline.changes import scenario_value_at
from alife.scenario.written import located_like, place_of
from alife.values import KeyPath, plain_key

Layer = Mapping[str, Any]
Judge = Callable[[Scenario], IdleKeys]

_OF_FOUNDERS = ("start.founder_levels", "start.founder_energy")
_DETAILS = {
    "organisms": ("start.founders", *_OF_FOUNDERS, "log.organisms"),
    "start.founders": _OF_FOUNDERS,
}
_SWEEPABLE = tuple(Scenario.model_fields.keys() - DESIGN_KEYS)


def section_of(key: str) -> str:
    return plain_key(str(key).partition(".")[0]).rstrip("+ ")


def keys_given(layer: Mapping[str, Any], sections: tuple[str, ...]) -> list[str]:
    """List as dotted keys all that one scenario file or override sets in the named sections."""
    return [
        leaf
        for key, value in layer.items()
        if section_of(key) in sections
        for leaf in _leaves(located_like(key, str(key)), value)
    ]


def _leaves(key: str, value: Any) -> Iterator[str]:
    if isinstance(value, list | tuple) and value and all(isinstance(v, Mapping) for v in value):
        value = dict(zip(names_of(value), value, strict=True))
    if not isinstance(value, Mapping) or not value:
        yield key
        return
    for part, inner in value.items():
        yield from _leaves(located_like(part, f"{key}.{part}"), inner)


def keys_overridden_by_sweep(
    layers: Sequence[Mapping[str, Any]], scenario: Scenario, earlier: Notes
) -> tuple[str, ...]:
    """Return the keys that a scenario sets in vain, since an inherited sweep always sets them."""
    found = list(earlier.always_swept)
    for n, layer in enumerate(layers):
        inherited = design_of([*layers[:n], {k: v for k, v in layer.items() if _is_switch(k, v)}])
        if any(inherited.values()) and (keys := keys_given(layer, _SWEEPABLE)):
            before = scenario.model_copy(update=dict.fromkeys(DESIGN_KEYS) | inherited)
            try:
                found += keys_always_swept(before, keys)
            except InputError:  # that sweep does not fit this scenario, and has been replaced
                continue
    return tuple(keys_always_swept(scenario, found)) if found else ()


def _is_switch(key: str, value: Any) -> bool:
    """Tell whether a scenario's key and value can switch an inherited sweep or sample off.

    Examples are `sweep: false` and `inherit_sweep: false`.
    """
    is_of_design = section_of(key) in (*DESIGN_KEYS, INHERIT)
    return is_of_design and not isinstance(value, Mapping | list | tuple) and "." not in key


def unchosen_steps(
    layers: Sequence[Mapping[str, Any]], scenario: Scenario, earlier: Notes
) -> int | None:
    """Return a scenario's `steps` if the file with its events left that key unset, or else None.

    Such a number is a default or is inherited, so the events' author may not have noticed it.
    """
    for layer in reversed(layers):
        if is_spelled_out(layer):
            return earlier.unchosen_steps
        if "steps" in (sections := set(map(section_of, layer))):
            return None
        if "events" in sections:
            return scenario.steps
    return None


def check_effects(
    layers: Sequence[Layer],
    varied: Sequence[tuple[Layer, Variant]],
    beneath: Scenario,
    as_of: Callable[[int], Scenario | None],
    earlier: Notes,
) -> tuple[Overruled, ...]:
    """Refuse a scenario's keys that have no effect, and return those that only its map can judge.

    Each Overruled that is returned names a key that has no effect if regions cover every cell.

    `layers` are the dicts of keys that were merged to make the scenario, and `beneath` holds the
    values that they were laid over. `as_of(n)` is the scenario that the layers up to the nth make,
    if it is valid. `varied` pairs each variant's overrides with the variant. If the first layer
    came from a loaded Scenario, `earlier` has that one's notes.
    """
    check_removals(layers, [layer for layer, _ in varied], beneath)
    found: dict[bool, list[Overruled]] = {}
    for is_covered in (False, True):
        judge = _judge(is_covered)
        found[is_covered] = [*_idle_keys(layers, varied, beneath, as_of, earlier, judge)]
        if earlier.is_written or not all(is_spelled_out(each) for each in layers if each):
            found[is_covered] += _idle_plans([each.scenario for _, each in varied], judge)
        for each in found[False]:
            raise InputError(each.message)
        if not any(each.scenario.geography for _, each in varied):
            return ()
    return tuple(found[True])


def has_idle_keys(scenario: Scenario) -> bool:
    """Tell whether a scenario has a key that differs from its default and may have no effect.

    Such a scenario may be refused if all its keys are written out in one file.
    """
    judge, usual = _judge(is_covered=True), Scenario()
    keys = [*keys_given(scenario.model_dump(), SECTIONS), "climate"]
    return any(_verdict_if_idle(key, [scenario], usual, judge) for key in keys)


def _judge(is_covered: bool) -> Judge:
    """Return a function that gives a scenario's IdleKeys, which finds its keys that do nothing.

    The function makes only one for each scenario, and returns it again when asked again.
    """
    judges: dict[int, IdleKeys] = {}  # by identity, since a scenario with dicts has no hash
    return lambda each: judges.setdefault(id(each), IdleKeys(each, is_covered))


def _idle_keys(
    layers: Sequence[Layer],
    varied: Sequence[tuple[Layer, Variant]],
    beneath: Scenario,
    as_of: Callable[[int], Scenario | None],
    earlier: Notes,
    judge: Judge,
) -> Iterator[Overruled]:
    """Yield an Overruled for each key that a user has set and that has no effect in any variant.

    A key that had an effect until a later file or override overruled it is left out.
    """
    everywhere, as_of = [variant.scenario for _, variant in varied], cache(as_of)
    for n, layer in enumerate(layers):
        carried = [each.key for each in earlier.overruled] if n == 0 else []
        for key in carried if is_spelled_out(layer) else _keys_to_judge(layer):
            if idle := _verdict_if_idle(key, everywhere, beneath, judge):
                then = as_of(n) if any(layers[n + 1 :]) else None
                if not any(layers[n + 1 :]) or (
                    then and _verdict_if_idle(key, [then], beneath, judge)
                ):
                    yield idle
    # A named variant answers for its own keys, and the variants of a grid share theirs.
    setters: dict[str, list[Scenario]] = {}
    for layer, variant in varied:
        for key in _keys_to_judge(layer):
            setters.setdefault(key, []).append(variant.scenario)
    yield from filter(None, (_verdict_if_idle(*each, beneath, judge) for each in setters.items()))


def _keys_to_judge(layer: Layer) -> list[str]:
    """Return the dotted keys of one scenario file or override that must be shown to have an effect.

    If it sets `organisms` or `start.founders` as a whole, the keys that depend on that one, such as
    `start.founder_energy`, are excused.
    """
    keys = keys_given(layer, SECTIONS)
    excused = {detail for key in keys for detail in _DETAILS.get(column_of(key), ())}
    return [key for key in keys if column_of(key) not in excused]


def _verdict_if_idle(
    key: str, worlds: Sequence[Scenario], beneath: Scenario, judge: Judge
) -> Overruled | None:
    """Return a complaint, as an Overruled, if a key has no effect in any of these scenarios.

    Return None if it has an effect in one, or if in all of them it has the value that it would have
    if it were left out.
    """
    reason, is_usual = None, True
    for world in worlds:
        try:
            path = judge(world).path_of(key)
        except InputError:  # a later document has replaced its list, or switched its section off
            return None
        if not (reason := judge(world).why(path)):
            return None
        is_usual = is_usual and _is_usual(path, world, beneath)
    return None if is_usual or not reason else _verdict(key, reason, worlds)


def _is_usual(path: KeyPath, world: Scenario, beneath: Scenario) -> bool:
    """Tell whether a scenario's key is unset, or has the value that it would have if left out."""
    value, owner = scenario_value_at(world, path), scenario_value_at(world, path[:-1])
    if isinstance(owner, Band | Region):
        entries = scenario_value_at(beneath, path[:-2]) or ()
        blank = type(owner).model_construct(name=owner.name)
        usual = next((each for each in entries if each.name == owner.name), blank)
        return value is None or value == getattr(usual, str(path[-1]))
    return value is None or value == scenario_value_at(beneath, path)


def _idle_plans(worlds: Sequence[Scenario], judge: Judge) -> Iterator[Overruled]:
    """Yield an Overruled for each key that events set to no effect, and for seasons with none.

    They count even if the scenario has inherited them.
    """
    verdicts: dict[str, list[tuple[Scenario, str | None]]] = {}
    for world in worlds:
        changes = {tuple(flattened(event.set)) for event in world.events}
        changes |= {("seasons",)} if world.seasons and not world.start.from_ else set()
        for keys in sorted(changes):
            for key, reason in judge(world).among_changes(keys):
                verdicts.setdefault(key, []).append((world, reason))
    for key, pairs in verdicts.items():
        if all(reason for _, reason in pairs):
            yield _verdict(key, str(pairs[0][1]), [world for world, _ in pairs])


def _verdict(key: str, reason: str, worlds: Sequence[Scenario]) -> Overruled:
    by_map = {(world.geography, world.world): world for world in worlds}
    return Overruled(key, place_of(key) + has_no_effect(key, reason), tuple(by_map.values()))
