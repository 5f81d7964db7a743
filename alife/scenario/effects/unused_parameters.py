"""Refuse a parameter that no formula uses.

As with any key, one that was of use where it was written is never refused, since a later document
is free to replace the formulas that read it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from alife.errors import InputError, suggest
from alife.scenario.design.sweep import Variant, variants
from alife.scenario.effects.idle import has_no_effect
from alife.scenario.effects.judging import keys_given
from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.arithmetic import parameter_name
from alife.scenario.reading.formulas import PARAMETERS, parameters_in_use
from alife.scenario.reading.layers import is_spelled_out
from alife.scenario.written import place_of

Layer = Mapping[str, Any]


def check_parameters(
    layers: Sequence[Layer],
    scenario: Scenario,
    varied: Sequence[tuple[Layer, Variant]],
    as_of: Callable[[int], Scenario | None],
) -> None:
    """Refuse each parameter that a document or a variant gives, and that no formula uses.

    `varied` pairs each variant's overrides with the variant. `as_of(n)` is the scenario that the
    layers up to that one make, if it is valid.
    """
    worlds = [scenario, *(variant.scenario for _, variant in varied)]
    if not any(world.parameters for world in worlds):
        return
    used = _used_in(worlds)
    for n, layer in enumerate(layers):
        keys = [] if is_spelled_out(layer) else _unused(layer, used)
        if keys and any(layers[n + 1 :]):
            if (then := as_of(n)) is None:
                continue
            with suppress(InputError):  # that sweep may only fit the later documents
                keys = _unused(layer, used | parameters_in_use(then))
                keys = _unused(
                    layer, used | _used_in([then, *(v.scenario for v in variants(then))])
                )
        for key in keys:
            raise _refusal(key, used)
    setters: dict[str, list[Scenario]] = {}
    for layer, variant in varied:
        for key in keys_given(layer, (PARAMETERS,)):
            setters.setdefault(key, []).append(variant.scenario)
    for key, each in setters.items():
        check_keys_are_used([key], each)


def check_keys_are_used(keys: Iterable[str], worlds: Iterable[Scenario]) -> None:
    """Refuse any of these dotted keys that names a parameter which none of the worlds uses."""
    used = _used_in(worlds)
    for key in _unused(dict.fromkeys(keys), used):
        raise _refusal(key, used)


def _used_in(worlds: Iterable[Scenario]) -> set[str]:
    return {name for world in worlds for name in parameters_in_use(world)}


def _name_in(key: str) -> str:
    with suppress(ValueError):
        return parameter_name(key.partition(".")[2])
    return key.partition(".")[2]


def _unused(layer: Layer, used: set[str]) -> list[str]:
    return [k for k in keys_given(layer, (PARAMETERS,)) if "." in k and _name_in(k) not in used]


def _refusal(key: str, used: set[str]) -> InputError:
    name = _name_in(key)
    hint = suggest(name, sorted(used))
    fix = f"Write ={name} in place of a number, or leave it out."
    reason = f"no formula uses it. {hint if hint.startswith('Did') else fix}"
    return InputError(place_of(key) + has_no_effect(key, reason))
