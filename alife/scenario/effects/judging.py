"""Refusing a key that has no effect in any variant of the scenario that gives it.

A key that had an effect where it was written is never refused, since a later document is free to
overrule it: `--set organisms=false` makes any world bare, whatever light its regions have.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from alife.errors import InputError
from alife.scenario.design.columns import column_of
from alife.scenario.design.sweep import Variant
from alife.scenario.effects.given import keys_given
from alife.scenario.effects.idle import SECTIONS, IdleKeys, has_no_effect
from alife.scenario.reading.layers import flattened, is_spelled_out
from alife.scenario.schema.climates import Band
from alife.scenario.schema.geography import Region
from alife.scenario.schema.notes import Notes, Overruled
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import held_at
from alife.scenario.written import place_of
from alife.values import KeyPath

Layer = Mapping[str, Any]
Judge = Callable[[Scenario], IdleKeys]

_OF_FOUNDERS = ("start.founder_levels", "start.founder_energy")
_DETAILS = {
    "organisms": ("start.founders", *_OF_FOUNDERS, "log.organisms"),
    "start.founders": _OF_FOUNDERS,
}


def check_effects(
    layers: Sequence[Layer],
    varied: Sequence[tuple[Layer, Variant]],
    beneath: Scenario,
    as_of: Callable[[int], Scenario | None],
    earlier: Notes,
) -> tuple[Overruled, ...]:
    """Refuse what has no effect, and return what has none if the regions cover the whole map.

    `varied` has each variant after its own keys. `beneath` holds the values that the layers start
    from, and `as_of(n)` is the scenario that the layers up to that one make, if it is valid.
    `earlier` are the notes of a Scenario that is the first layer.
    """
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
    """Tell whether it may be refused if all its keys are written in one document."""
    judge, usual = _judge(is_covered=True), Scenario()
    keys = [*keys_given(scenario.model_dump(), SECTIONS), "climate"]
    return any(_if_idle(key, [scenario], usual, judge) for key in keys)


def _judge(is_covered: bool) -> Judge:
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
    everywhere, as_of = [variant.scenario for _, variant in varied], cache(as_of)
    for n, layer in enumerate(layers):
        carried = [each.key for each in earlier.overruled] if n == 0 else []
        for key in carried if is_spelled_out(layer) else _keys_to_judge(layer):
            if idle := _if_idle(key, everywhere, beneath, judge):
                then = as_of(n) if any(layers[n + 1 :]) else None
                if not any(layers[n + 1 :]) or (then and _if_idle(key, [then], beneath, judge)):
                    yield idle
    # A named variant answers for its own keys, and the variants of a grid share theirs.
    setters: dict[str, list[Scenario]] = {}
    for layer, variant in varied:
        for key in _keys_to_judge(layer):
            setters.setdefault(key, []).append(variant.scenario)
    yield from filter(None, (_if_idle(*each, beneath, judge) for each in setters.items()))


def _keys_to_judge(layer: Layer) -> list[str]:
    """A document that itself switches the organisms or founders off may keep their details."""
    keys = keys_given(layer, SECTIONS)
    excused = {detail for key in keys for detail in _DETAILS.get(column_of(key), ())}
    return [key for key in keys if column_of(key) not in excused]


def _if_idle(
    key: str, worlds: Sequence[Scenario], beneath: Scenario, judge: Judge
) -> Overruled | None:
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
    """To spell out the value that a key would have anyway asks for nothing."""
    value, owner = held_at(world, path), held_at(world, path[:-1])
    if isinstance(owner, Band | Region):
        entries = held_at(beneath, path[:-2]) or ()
        blank = type(owner).model_construct(name=owner.name)
        usual = next((each for each in entries if each.name == owner.name), blank)
        return value is None or value == getattr(usual, str(path[-1]))
    return value is None or value == held_at(beneath, path)


def _idle_plans(worlds: Sequence[Scenario], judge: Judge) -> Iterator[Overruled]:
    """Events and seasons are an experiment, so it is no excuse that they were inherited."""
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
