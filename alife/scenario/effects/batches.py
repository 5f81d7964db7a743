"""Finding what has an effect in a single world, and none in a batch of runs."""

from collections.abc import Mapping, Sequence
from typing import Any

from alife.errors import InputError
from alife.scenario.design.inherited import INHERIT, design_of
from alife.scenario.design.sweep import keys_always_swept
from alife.scenario.effects.given import keys_given, section_of
from alife.scenario.reading.layers import is_spelled_out
from alife.scenario.schema.notes import Notes
from alife.scenario.schema.scenario import DESIGN_KEYS, Scenario

_SWEEPABLE = tuple(Scenario.model_fields.keys() - DESIGN_KEYS)


def keys_overswept(
    layers: Sequence[Mapping[str, Any]], scenario: Scenario, earlier: Notes
) -> tuple[str, ...]:
    """Return the keys that a document gives and its inherited sweep sets in every variant."""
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
    """Tell whether a document's key can switch an inherited sweep off."""
    is_of_design = section_of(key) in (*DESIGN_KEYS, INHERIT)
    return is_of_design and not isinstance(value, Mapping | list | tuple) and "." not in key


def unchosen_steps(
    layers: Sequence[Mapping[str, Any]], scenario: Scenario, earlier: Notes
) -> int | None:
    """Return `steps` if it is a default or inherited, and the events were given without it."""
    for layer in reversed(layers):
        if is_spelled_out(layer):
            return earlier.unchosen_steps
        if "steps" in (sections := set(map(section_of, layer))):
            return None
        if "events" in sections:
            return scenario.steps
    return None
