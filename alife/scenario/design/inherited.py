"""Combine a sweep or a sample with the one that a scenario inherits."""

from collections.abc import Mapping, Sequence
from typing import Any

from alife.errors import InputError
from alife.scenario.design.sample import flattened_keys
from alife.scenario.design.sweep import CROSS, column_of, crossed_sweeps, is_off, swept_values
from alife.scenario.keys.described import Key
from alife.scenario.keys.scenario import DESIGN_KEYS
from alife.scenario.reading.layers import get_key, overlay
from alife.scenario.written import place_of
from alife.values import as_flag, plain_key

INHERIT = "inherit_sweep"
# These steer the loading of a scenario, and a Scenario does not have them.
LOADING_KEYS = {
    "extends": Key(
        "a scenario's name or path",
        "Another scenario, from which this one takes every key that it leaves out, apart from "
        "`name` and `description`. A path starts from this file's folder.",
    ),
    INHERIT: Key(
        "`true` or `false`",
        "Whether this scenario keeps the sweep, sample or search of the one that it extends. A "
        "sweep or a sample of its own then [adds to that one](scenarios.md#inherited-sweeps).",
        default="`true`",
    ),
}


def design_of(layers: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Combine the sweeps and samples of a scenario and of the scenarios that it extends.

    `layers` has the keys of each scenario, with the inherited ones first. The result has the keys
    `sweep` and `sample`, less either that no scenario gives.
    """
    design: dict[str, Any] = {}
    for layer in layers:
        if not _inherits(layer):
            design = dict.fromkeys(design)
        for key, value in layer.items():
            if (kind := plain_key(str(key).partition(".")[0])) in DESIGN_KEYS:
                old, new = design.get(kind), get_key(overlay({}, {key: value}), kind)
                combine = _both_sweeps if kind == "sweep" else _both_samples
                design[kind] = combine(old, new) if _can_combine(old, new) else new
    return design


def without_inherit_key(layer: Mapping[str, Any]) -> dict[str, Any]:
    """Return a scenario's keys without `inherit_sweep`, so that they can be validated.

    Like `extends`, that key only steers loading, and a Scenario does not have it.
    """
    return {key: value for key, value in layer.items() if plain_key(key) != INHERIT}


def _inherits(layer: Mapping[str, Any]) -> bool:
    given = get_key(layer, INHERIT)
    try:
        return given is None or as_flag(given)
    except ValueError as error:
        raise InputError(f"{place_of(given)}{INHERIT}: {error}") from None


def _can_combine(old: Any, new: Any) -> bool:
    """Tell whether a scenario's sweep or sample adds to the one that it inherits, or replaces it.

    True means that it adds to it. A malformed one replaces it, and is refused later.
    """
    return bool(old and new) and not is_off(old) and isinstance(new, Mapping | list | tuple)


def _both_sweeps(old: Any, new: Any) -> Any:
    """Combine an inherited sweep with a new one, and return the result as a `sweep` value.

    Two dicts of swept keys merge key by key. A list of named variants is crossed with the other
    sweeps, which gives every combination of their variants.
    """
    sweeps = crossed_sweeps(old)
    for sweep in crossed_sweeps(new):
        grids = [n for n, each in enumerate(sweeps) if isinstance(each, Mapping)]
        if sweep in sweeps:
            continue
        if grids and isinstance(sweep, Mapping):
            sweeps[grids[-1]] = _by_key(swept_values(sweeps[grids[-1]]), swept_values(sweep))
        else:
            sweeps.append(sweep)
    return sweeps[0] if len(sweeps) == 1 else {CROSS: sweeps}


def _both_samples(old: Any, new: Any) -> Any:
    if not (isinstance(old, Mapping) and isinstance(new, Mapping)):
        return new
    merged, keys = _by_key(old, new), [get_key(each, "keys") for each in (old, new)]
    if not all(isinstance(each, Mapping) for each in keys):
        return merged
    return _by_key(merged, {"keys": _by_key(*map(flattened_keys, keys))})


def _by_key(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    pairs = {
        column_of(str(key)): (key, value) for each in (old, new) for key, value in each.items()
    }
    return dict(pairs.values())
