"""Expand a scenario's `sweep` or `sample` into its variants, and name each of them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from alife.errors import InputError
from alife.scenario.design.ranges import Range, is_pairs, is_range, read_pairs, read_range
from alife.scenario.design.sample import read_sample, sampled_name
from alife.scenario.keys.climates import preset_climate
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.reading.layers import get_key, is_entry, look_up, overlay
from alife.scenario.reading.messages import validate_keys
from alife.scenario.reading.named_files import relocate_files
from alife.scenario.timeline.event_checks import validate
from alife.scenario.timeline.trunk import Trunk, trunk_of
from alife.scenario.written import located_like, place_of
from alife.settings import non_default
from alife.values import describe, flag_or_none, plain_key

MAX_VARIANTS = 10_000
MAX_RUNS = 100_000
UNSWEPT = "base"
CROSS = "cross"  # the key of a sweep that combines several

_NOT_SWEEPABLE = {"name", "extends", "replicates", "inherit_sweep", *DESIGN_KEYS}
_NOT_SWEEPABLE |= {"formulas", *(f"start.{key}" for key in ("from", "variant", "step"))}


class Variant(NamedTuple):
    """A Variant is one scenario of a sweep or a sample, with its name and its swept values."""

    name: str
    values: dict[str, Any]  # for each swept key a number, a boolean or text
    scenario: Scenario


class _Grid(NamedTuple):
    """A _Grid is every combination of some keys' values: a whole sweep, or one entry of a list."""

    axes: dict[str, Sequence[Any] | Range]
    name: str = ""
    named_by: Sequence[str] | None = None  # the keys whose values follow the name; by default all

    @property
    def size(self) -> int:
        return prod(axis.n if isinstance(axis, Range) else len(axis) for axis in self.axes.values())


def variants(scenario: Scenario) -> list[Variant]:
    """Return every variant, validated. A scenario with no sweep or sample has one variant."""
    return [variant for _, variant in variants_with_keys(scenario)]


def variants_with_keys(scenario: Scenario) -> list[tuple[dict[str, Any], Variant]]:
    """Expand a scenario into its variants, and return an `(overrides, Variant)` pair for each.

    The overrides are the keys and values that the sweep or sample sets to make that variant.
    """
    base = scenario.model_dump(exclude=DESIGN_KEYS)
    grids, trunk = _grids(scenario, base), trunk_of(scenario)
    swept = {column_of(key): key for grid in grids for key in grid.axes}
    found: dict[str, tuple[dict[str, Any], Variant]] = {}
    for grid in grids:
        for layer in _layers(grid, base):
            own = _varied(base, layer, grid, trunk)
            given = {column_of(key): value for key, value in layer.items()}
            values = {name: column_value(own, key, given.get(name)) for name, key in swept.items()}
            name = _name(grid, values)
            if name in found:
                place = place_of(grid.name, *layer)
                raise InputError(
                    f'{place}sweep: "{name}" occurs twice. Remove one. If they differ, list the '
                    "variants, each with a `name` of its own."
                )
            found[name] = layer, Variant(name, values, own.with_notes(scenario.notes))
    spell_out_false([variant.values for _, variant in found.values()])
    return list(found.values())


def _varied(
    base: Mapping[str, Any], layer: Mapping[str, Any], grid: _Grid, trunk: Trunk | None
) -> Scenario:
    try:
        return validate(overlay(base, layer), trunk, layer)
    except InputError as error:
        if trunk is None:
            raise
        name = grid.name or ", ".join(f"{key}={_text(value)}" for key, value in layer.items())
        raise InputError(f'in the variant "{name}": {error}') from None


def varied(scenario: Scenario, base: Mapping[str, Any], layer: Mapping[str, Any]) -> Scenario:
    """Return a scenario with some keys overridden. `base` is its document, less its designs."""
    return validate(overlay(base, layer), trunk_of(scenario), layer).with_notes(scenario.notes)


def keys_always_swept(scenario: Scenario, keys: Iterable[str]) -> list[str]:
    """Return those of the given keys that a scenario's sweep or sample sets in every variant.

    Setting such a key anywhere else does nothing.
    """
    grids = _grids(scenario, scenario.model_dump(exclude=DESIGN_KEYS))
    set_by = [set(map(column_of, grid.axes)) for grid in grids]
    return [key for key in keys if all(column_of(key) in each for each in set_by)]


def keys_that_differ(one: Scenario, other: Scenario, keys: Iterable[str]) -> list[str]:
    first, second = one.model_dump(), other.model_dump()
    return [key for key in keys if look_up(first, key) != look_up(second, key)]


def is_off(design: Any) -> bool:
    return design is None or flag_or_none(design) is False


def _grids(scenario: Scenario, base: Mapping[str, Any]) -> list[_Grid]:
    sweep = scenario.sweep
    if not is_off(scenario.sample):
        return _sampled(scenario, base)
    if is_off(sweep):
        factors = [[_Grid({}, UNSWEPT)]]
    else:
        factors = [_grids_of(each) for each in crossed_sweeps(sweep)]
    _check_size(prod(sum(grid.size for grid in each) for each in factors), scenario.replicates)
    return factors[0] if len(factors) == 1 else [_crossed(each) for each in product(*factors)]


def crossed_sweeps(sweep: Any) -> list[Any]:
    """Return the sweeps listed under a sweep's `cross` key or, if it has none, `[sweep]`."""
    if not isinstance(sweep, Mapping) or (sweeps := get_key(sweep, CROSS)) is None:
        return [sweep]
    if len(sweep) > 1 or not isinstance(sweeps, list | tuple) or not sweeps:
        raise InputError(
            f"{place_of(*sweep)}sweep.{CROSS}: give a list of sweeps, and no other key beside it."
        )
    return list(sweeps)


def _grids_of(sweep: Any) -> list[_Grid]:
    if not isinstance(sweep, Mapping | list | tuple) or not sweep:
        raise InputError(
            f"{place_of(sweep)}sweep: it is empty, or is not a sweep. Give keys with lists of "
            "values, like {organisms.mutation: [0.01, 0.05]}, or a list of named variants."
        )
    if isinstance(sweep, Mapping):
        return [_Grid({key: _axis(key, given) for key, given in swept_values(sweep).items()})]
    return [_listed(entry) for entry in sweep]


def _crossed(grids: Sequence[_Grid]) -> _Grid:
    """Merge one grid from each of the sweeps listed under `cross` into a grid of all their keys.

    A grid stands for every combination of some keys' values. A variant of the merged grid is named
    by the grids' names, followed by its swept values. A key that would overwrite an earlier grid's
    is refused.
    """
    for first, second in combinations(grids, 2):
        for old, new in product(first.axes, second.axes):
            if _undoes(new, old, first.axes[old]):
                which = f'the variant "{first.name}"' if first.name else "a sweep"
                raise InputError(
                    f"{place_of(new)}sweep.{new}: this is crossed with {which}, which sets {old} "
                    "itself. Sweep another key or, to replace an inherited sweep, set "
                    "`inherit_sweep: false`."
                )
    axes = {key: axis for grid in grids for key, axis in grid.axes.items()}
    named_by = [key for grid in grids for key in grid.named_by or (() if grid.name else grid.axes)]
    return _Grid(axes, ", ".join(grid.name for grid in grids if grid.name), named_by)


def _undoes(new: str, old: str, old_values: Sequence[Any] | Range) -> bool:
    """Tell whether one swept key would overwrite another, when their two sweeps are combined.

    The key `new` overwrites `old` if it is the same key or a section that holds it. If it lies
    within `old` it only refines it, unless one of `old_values` switches that section off.
    """
    new, old = f"{column_of(new)}.", f"{column_of(old)}."
    return old.startswith(new) or (new.startswith(old) and any(map(is_off, old_values)))


def _sampled(scenario: Scenario, base: Mapping[str, Any]) -> list[_Grid]:
    sample = read_sample(scenario.sample, scenario.seed)
    if not is_off(scenario.sweep):
        raise InputError(
            f"{place_of(*scenario.sample)}sample: it takes the place of a sweep, and this scenario "
            "has both. Remove one, or turn an inherited one off with `sweep: false`."
        )
    for key in sample.ranges:
        check_sweepable(key, "sample.keys")
    _check_size(sample.n, scenario.replicates, "sample")
    points = sample.points(_whole_keys(sample.ranges, base))
    return [
        _Grid({key: [value] for key, value in point.items()}, sampled_name(index), ())
        for index, point in enumerate(points)
    ]


def _stands_for_many(key: str, given: Any) -> bool:
    return is_range(given) or is_pairs(key, given)


def _axis(key: str, given: Any) -> Sequence[Any] | Range:
    if is_range(given):
        return read_range(given, f"sweep.{key}", counted=True)
    if is_pairs(key, given):
        return read_pairs(given, f"sweep.{key}")
    if not isinstance(given, list | tuple) or not given:
        found = "an empty list" if isinstance(given, list | tuple) else describe(given)
        raise InputError(
            f"{place_of(key)}sweep.{key}: expected a list of values, not {found}. "
            "A range is written {from: 0, to: 1, n: 5}."
        )
    return given


def _listed(entry: Any) -> _Grid:
    """Parse one entry of a sweep that is written as a list of variants, and return its _Grid.

    The entry stands for one variant, or for several if it holds a range or `pairs` of learners.
    """
    keys = entry if isinstance(entry, Mapping) else {}
    name = get_key(keys, "name")
    overrides = swept_values(
        {key: value for key, value in keys.items() if plain_key(key) != "name"}
    )
    many = [key for key, given in overrides.items() if _stands_for_many(key, given)]
    if not isinstance(name, str | int | float) and not (many and name is None):
        raise InputError(
            f"{place_of(*keys, entry)}sweep: each variant in a list needs a name, like "
            "{name: calm, organisms.mutation: 0.01}."
        )
    axes = {key: _axis(key, given) if key in many else [given] for key, given in overrides.items()}
    return _Grid(axes, "" if name is None else located_like(name, str(name)), many or None)


def _name(grid: _Grid, values: Mapping[str, Any]) -> str:
    if grid.named_by is None:
        return str(grid.name) or ", ".join(f"{key}={_text(value)}" for key, value in values.items())
    parts = [
        values[key] if key == "organisms.learners" else f"{key}={_text(values[key])}"
        for key in map(column_of, grid.named_by)
    ]
    return ", ".join(filter(None, [str(grid.name), *parts]))


def _layers(grid: _Grid, base: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Return every combination of some swept keys' values, as one dict of overrides per variant."""
    whole = _whole_keys(grid.axes, base)
    axes = [
        axis.points(key in whole) if isinstance(axis, Range) else axis
        for key, axis in grid.axes.items()
    ]
    return [dict(zip(grid.axes, values, strict=True)) for values in product(*axes)]


def _whole_keys(axes: Mapping[str, Sequence[Any] | Range], base: Mapping[str, Any]) -> set[str]:
    """Return the keys that a sweep or a sample gives a range, and that take only whole numbers.

    To learn each key's type, the scenario is validated at both ends of the ranges.
    """
    ranges = {key: axis for key, axis in axes.items() if isinstance(axis, Range)}
    if not ranges:
        return set()
    trunk = trunk_of(validate_keys(base))
    firsts = {key: axis.first if isinstance(axis, Range) else axis[0] for key, axis in axes.items()}
    validate(overlay(base, firsts | {key: span.last for key, span in ranges.items()}), trunk)
    document = validate(overlay(base, firsts), trunk).model_dump()
    return {key for key in ranges if is_whole(look_up(document, key))}


def is_whole(value: Any) -> bool:
    """Tell whether a key holds a whole number, or a list of them as `organisms.speed` does."""
    return isinstance(value[0] if isinstance(value, list | tuple) else value, int)


def swept_values(nested: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten a sweep's nested keys into a dict by dotted key. Refuse any that cannot be swept."""
    flat: dict[str, Any] = {}
    for part, value in nested.items():
        key = located_like(part, f"{prefix}{part}")
        check_sweepable(key, "sweep")
        is_section = isinstance(value, Mapping) and value and not is_entry(value)
        if is_section and not _stands_for_many(key, value):
            flat |= swept_values(value, f"{key}.")
        else:
            flat[key] = value
    return flat


def check_sweepable(key: str, design: str) -> None:
    if {plain_key(key), plain_key(key).partition(".")[0]} & _NOT_SWEEPABLE:
        raise InputError(f"{place_of(key)}{design}.{key}: this key cannot be swept.")


def _check_size(n_variants: int, replicates: int, design: str = "sweep") -> None:
    if n_variants > MAX_VARIANTS:
        # Python refuses to print a number with thousands of digits.
        count = f"{n_variants:,}" if n_variants < 10**12 else "more than a trillion"
        raise InputError(
            f"{design}: {count} variants is over the limit of {MAX_VARIANTS:,}. "
            "Sweep fewer values, or split the batch."
        )
    if n_variants * replicates > MAX_RUNS:
        raise InputError(
            f"replicates: {replicates:,} for each variant makes {n_variants * replicates:,} runs, "
            f"over the limit of {MAX_RUNS:,}. Use fewer, or split the batch."
        )


def column_of(key: str) -> str:
    """Return the name of a swept key's column in the logs."""
    return ".".join(plain_key(part) for part in key.split("."))


def column_value(scenario: Scenario, key: str, given: Any) -> Any:
    """Return a swept key's value in one variant, as a number, boolean or text for a table."""
    section = scenario.model_dump(include={column_of(key).partition(".")[0]})
    document = relocate_files(section, lambda path: Path(path).name)
    value = look_up(_with_specimens_named(document), key)
    if column_of(key) == "mechanisms":
        value = [each | {"settings": non_default(each["name"], each["settings"])} for each in value]
        if not any(each["settings"] for each in value):
            return " + ".join(each["label"] for each in value) or "none"
    if column_of(key) == "organisms.settings" and value:
        value = {name: non_default(name, settings) for name, settings in value.items()}
    if value is None and isinstance(given, str | bool) and flag_or_none(given) is False:
        return False
    if not isinstance(value, Mapping | list):
        return value
    if given is None and isinstance(value, Mapping):  # a section that another variant turns off
        return True
    if isinstance(given, str | bool):  # a preset's name, or `true` for a whole section
        return flag_or_none(given) or str(given).lower()
    if column_of(key) == "climate" and (name := _preset_name(scenario)):
        return name
    value = _without_blanks(value)
    is_arena = column_of(key) == "organisms.learners"
    if is_arena and all("label" in rival or len(rival) == 1 for rival in value):
        return " vs ".join(rival.get("label", rival["name"]) for rival in value)
    return json.dumps(value, ensure_ascii=False)


def spell_out_false(cells: Sequence[dict[str, Any]]) -> None:
    """Replace False by "false" for each swept key that is a number in other variants.

    In a table's column of numbers, False would pass for 0. `cells` has a dict of each variant's
    swept values, and is changed in place.
    """
    numeric = {name for row in cells for name, value in row.items() if type(value) in (int, float)}
    for row in cells:
        row.update({name: "false" for name in numeric if row[name] is False})


def _preset_name(scenario: Scenario) -> str | None:
    bands = [band.model_dump() for band in scenario.climate]
    return next(
        (name for name in ("earth", "barren", "lush") if preset_climate(name) == bands), None
    )


def _with_specimens_named(node: Any) -> Any:
    if isinstance(node, Mapping):
        is_specimen = node.keys() >= {"format", "body"}
        return (
            node["name"] if is_specimen else {k: _with_specimens_named(v) for k, v in node.items()}
        )
    return [*map(_with_specimens_named, node)] if isinstance(node, list) else node


def _without_blanks(node: Any) -> Any:
    if isinstance(node, Mapping):
        return {key: _without_blanks(v) for key, v in node.items() if v not in (None, {}, [])}
    return [_without_blanks(item) for item in node] if isinstance(node, list) else node


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
